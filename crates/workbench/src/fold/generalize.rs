//! From a correct fold with literals to one over symbolic constants.

use std::collections::HashSet;
use std::fmt::Write;
use std::time::Instant;

use anyhow::{Context, Result};
use llrefine_check::Pair;
use llrefine_ir::{FastMath, Flags};
use llrefine_semantics::Semantics;
use rayon::prelude::*;

use super::condition::expression;
use super::evaluate::{Machine, Outcome};
use super::points::{Point, Scope};
use super::precondition::{Guarded, NARROW, Prover, infer};
use super::sketch::{Fold, Id, Literal, Op, Ty};
use super::terms::{Bank, Term};
use crate::Checker;
use crate::modules::Modules;

/// How many choices of the target's constants are scored, on how many points at each width, with how many trials.
const MOST_CHOICES: usize = 2500;
const POINTS: usize = 256;
const TRIALS: usize = 24;
/// A choice must hold at so many times more points to make up for one more unit of cost.
const COST_FACTOR: f64 = 1.12;
/// How many of the best choices go on to the search for a precondition.
const FINALISTS: usize = 3;

/// Which of the source's literals become symbols.
#[derive(Clone, Copy)]
struct Plan {
    /// Zero, minus one and the like stay as they are.
    keeps_special: bool,
    /// Equal literals become one symbol.
    shares: bool,
}

/// A fold with symbols in its source, and the values that they had.
struct Symbolic {
    fold: Fold,
    instance: Point,
    symbols: Vec<usize>,
}

impl Symbolic {
    fn new(literal: &Fold, plan: Plan) -> Self {
        let (mut fold, width) = (literal.clone(), literal.own_width());
        let (mut instance, mut symbols) = (vec![0; fold.inputs.len()], Vec::<(Ty, Literal, usize)>::new());
        let taken: HashSet<_> = fold.nodes.iter().filter_map(|it| it.name.clone()).collect();
        let mut names = (1..).map(|number| format!("%c{number}")).filter(|name| !taken.contains(name));
        for (id, value) in literal.literals(&literal.source) {
            let ty = fold.nodes[id].ty;
            if !matches!(ty, Ty::Int(2..)) || plan.keeps_special && value.is_special() && value != Literal::Width {
                continue;
            }
            let index = match symbols.iter().find(|it| plan.shares && (it.0, it.1) == (ty, value)) {
                Some(known) => known.2,
                None => {
                    fold.add_input(names.next().unwrap_or_default(), ty, true, true);
                    instance.push(value.bits(fold.bits(id, width)));
                    symbols.push((ty, value, instance.len() - 1));
                    instance.len() - 1
                }
            };
            redirect(&mut fold, id, |fold| fold.inputs[index].node);
        }
        Self {
            fold,
            instance: Point { width, inputs: instance },
            symbols: symbols.into_iter().map(|it| it.2).collect(),
        }
    }

    /// For each of the target's literals, the terms that had its value, the simplest first.
    fn candidates(&mut self, points: &[Point]) -> Vec<(Id, Vec<(u32, Id)>)> {
        let (fold, points) = (&mut self.fold, [std::slice::from_ref(&self.instance), points].concat());
        let mut literals = fold.literals(&fold.target);
        literals.retain(|it| matches!(fold.nodes[it.0].ty, Ty::Int(2..)));
        let of_literal = |(id, literal): (Id, Literal)| {
            let (value, mut seen, mut found) =
                (literal.bits(fold.bits(id, self.instance.width)), HashSet::new(), Vec::new());
            let bank = Bank::new(fold, &self.symbols, fold.nodes[id].ty, &points);
            let mut offer = |fold: &Fold, term: &Term| {
                let is_general = |&it: &Id| !matches!(fold.nodes[it].op, Op::Literal(own) if !own.is_special());
                let fits = term.values[0] == Some(value) && fold.ordered([term.id]).iter().all(is_general);
                found.extend(fits.then(|| (term.cost, term.id, term.values.clone())));
                fits
            };
            bank.terms.iter().for_each(|term| _ = offer(fold, term));
            bank.each_larger(fold, &mut offer);
            found.sort_by_key(|it| (it.0, it.1));
            (id, found.into_iter().filter_map(|(cost, id, values)| seen.insert(values).then_some((cost, id))).collect())
        };
        literals.into_iter().map(of_literal).collect()
    }

    /// The folds with the most promising constants in the target, each with those constants.
    fn finalists(&mut self) -> Vec<(Fold, Vec<Id>)> {
        let scope = Scope::new(&self.fold, self.symbols.clone(), TRIALS);
        let source_only = Fold { target: self.fold.source.clone(), ..self.fold.clone() };
        let widths = if source_only.has_any_width() { vec![NARROW, 8] } else { vec![self.instance.width; 1] };
        let points: Vec<_> =
            widths.iter().flat_map(|&it| scope.points(&self.fold, it, 2 * POINTS / widths.len())).collect();
        let candidates = self.candidates(&points[points.len().saturating_sub(POINTS)..]);
        let mut choices = vec![(0, Vec::new())];
        for (_, terms) in &candidates {
            let longer = |(cost, ids): &(u32, Vec<Id>)| {
                terms.iter().map(|it| (cost + it.0, [&ids[..], &[it.1]].concat())).collect::<Vec<_>>()
            };
            choices = choices.iter().flat_map(longer).collect();
            choices.sort();
            choices.truncate(MOST_CHOICES);
        }
        let choose = |fold: &mut Fold, ids: &[Id]| {
            fold.target = self.fold.target.clone();
            for &id in &self.fold.target.instructions {
                fold.nodes[id].operands.clone_from(&self.fold.nodes[id].operands);
            }
            candidates.iter().zip(ids).for_each(|(&(literal, _), &term)| redirect(fold, literal, |_| term));
        };
        let score = |fold: &mut Fold, (cost, ids): &(u32, Vec<Id>)| {
            choose(fold, ids);
            let mut machine = Machine::new(fold);
            let valid = points.iter().filter(|it| scope.outcome(fold, &mut machine, it) == Outcome::Valid);
            valid.count() as f64 / COST_FACTOR.powf((*cost).into())
        };
        let scores: Vec<_> = choices.par_iter().map_init(|| self.fold.clone(), score).collect();
        let mut ranked: Vec<_> = scores.into_iter().zip(choices).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        let finalist = |(_, (_, ids)): (f64, (u32, Vec<Id>))| {
            let mut fold = self.fold.clone();
            choose(&mut fold, &ids);
            (fold, ids)
        };
        ranked.into_iter().take(FINALISTS).map(finalist).collect()
    }
}

/// Makes whatever uses a literal use another node.
fn redirect(fold: &mut Fold, literal: Id, to: impl Fn(&Fold) -> Id) {
    let to = to(fold);
    for id in [&fold.source, &fold.target].map(|side| fold.nodes_of(side)).concat() {
        fold.nodes[id].operands.iter_mut().filter(|it| **it == literal).for_each(|it| *it = to);
    }
    [&mut fold.source.result, &mut fold.target.result].into_iter().filter(|it| **it == literal).for_each(|it| *it = to);
}

/// An operation without each of its flags in turn, and that flag's name.
fn weaker(op: Op) -> Vec<(Op, &'static str)> {
    let integer = |it: Flags| {
        let all = [
            Flags { nuw: false, ..it },
            Flags { nsw: false, ..it },
            Flags { exact: false, ..it },
            Flags { disjoint: false, ..it },
            Flags { nneg: false, ..it },
            Flags { samesign: false, ..it },
        ];
        all.into_iter().zip(["nuw", "nsw", "exact", "disjoint", "nneg", "samesign"])
    };
    let float = |it: FastMath| {
        [FastMath { nnan: false, ..it }, FastMath { ninf: false, ..it }, FastMath { nsz: false, ..it }]
            .into_iter()
            .zip(["nnan", "ninf", "nsz"])
    };
    let all: Vec<_> = match op {
        Op::Binary(own, flags) => integer(flags).map(|(it, name)| (Op::Binary(own, it), name)).collect(),
        Op::Compare(own, flags) => integer(flags).map(|(it, name)| (Op::Compare(own, it), name)).collect(),
        Op::Cast(own, flags) => integer(flags).map(|(it, name)| (Op::Cast(own, it), name)).collect(),
        Op::Float(own, flags) => float(flags).map(|(it, name)| (Op::Float(own, it), name)).collect(),
        Op::Negate(flags) => float(flags).map(|(it, name)| (Op::Negate(it), name)).collect(),
        _ => Vec::new(),
    };
    all.into_iter().filter(|it| it.0 != op).collect()
}

/// Drops each flag of the source's that the proof can do without, and names them.
fn drop_flags(fold: &mut Fold, prover: &Prover<'_>) -> Result<Vec<String>> {
    let mut dropped = Vec::new();
    for id in fold.source.instructions.clone() {
        for (_, flag) in weaker(fold.nodes[id].op) {
            let strong = fold.nodes[id].op;
            fold.nodes[id].op = weaker(strong).into_iter().find(|it| it.1 == flag).map_or(strong, |it| it.0);
            if prover.proves(fold, fold.own_width())? {
                dropped.push(format!("`{flag}` on {}", fold.nodes[id].name.as_deref().unwrap_or_default()));
            } else {
                fold.nodes[id].op = strong;
            }
        }
    }
    Ok(dropped)
}

/// A symbolic fold, the target's constants in it, and its precondition if it needs one.
struct Found {
    fold: Fold,
    constants: Vec<Id>,
    guard: Option<Guarded>,
    instance: Point,
    symbols: Vec<usize>,
}

impl Found {
    /// Whether its precondition undoes what was gained, or is hard to read.
    fn is_awkward(&self) -> bool {
        self.guard.as_ref().is_some_and(|it| it.pins_an_input || it.cases > 1)
    }

    fn describe(mut self, prover: &Prover<'_>) -> Result<String> {
        let (dropped, fold) = (drop_flags(&mut self.fold, prover)?, &self.fold);
        let value = |&index: &usize| {
            let (node, bits) = (fold.inputs[index].node, self.instance.inputs[index]);
            format!(
                "{} = {}",
                expression(fold, node, false),
                super::sketch::signed(bits, fold.bits(node, self.instance.width))
            )
        };
        let mut sentences =
            vec![format!("The given fold has {}.", self.symbols.iter().map(value).collect::<Vec<_>>().join(" and "))];
        let computed = self.constants.iter().filter(|&&id| !fold.nodes[id].operands.is_empty());
        sentences.extend(computed.map(|&id| format!("A constant of the target is {}.", expression(fold, id, false))));
        sentences.push(self.guard.map_or_else(
            || "It needs no precondition.".to_owned(),
            |it| format!("Holds when {}. {}", it.sentence, it.coverage.sentence()),
        ));
        sentences.extend((!dropped.is_empty()).then(|| format!("The source does not need {}.", dropped.join(" or "))));
        let widths: Vec<_> = prover.widths(fold)?.iter().map(|width| format!("i{width}")).collect();
        sentences.push(if widths.is_empty() {
            "Proved.".to_owned()
        } else {
            format!("Proved at {}.", widths.join(", "))
        });
        let mut text = String::new();
        sentences.iter().try_for_each(|sentence| writeln!(text, "; {sentence}"))?;
        Ok(text + &fold.print(fold.own_width(), None))
    }
}

fn attempt(mut symbolic: Symbolic, prover: &Prover<'_>) -> Result<Option<Found>> {
    for (fold, constants) in symbolic.finalists() {
        let guard = infer(&fold, symbolic.symbols.clone(), Some(&symbolic.instance), prover)?;
        let fold = guard.as_ref().map_or(fold, |it| it.fold.clone());
        if prover.proves(&fold, fold.own_width())? {
            return Ok(Some(Found { fold, constants, guard, instance: symbolic.instance, symbols: symbolic.symbols }));
        }
    }
    Ok(None)
}

/// Generalises a pair that is known to be correct, and gives a module with `@src` and `@tgt` under comments that describe
/// it. The error says why the pair is no fold with literals.
pub fn generalize(
    modules: &Modules,
    pair: &Pair,
    checker: &dyn Checker,
    semantics: &Semantics,
    deadline: Instant,
) -> Result<Option<String>> {
    let [source, target] = modules.subjects(pair).context("one side lacks the function")?;
    let literal =
        Fold::read(source, target).context("a fold to generalize is straight-line code on scalars, and this has")?;
    let (prover, mut tried, mut awkward) = (Prover { checker, semantics, deadline }, HashSet::new(), None);
    for (shares, keeps_special) in [(false, false), (true, false), (false, true), (true, true)] {
        let symbolic = Symbolic::new(&literal, Plan { keeps_special, shares });
        let is_new = tried.insert(symbolic.fold.print(literal.own_width(), None));
        anyhow::ensure!(
            keeps_special || !symbolic.symbols.is_empty(),
            "the source has no integer literal to generalize"
        );
        if is_new && !symbolic.symbols.is_empty() && Instant::now() < deadline {
            match attempt(symbolic, &prover)? {
                Some(found) if found.is_awkward() => awkward = Some(found),
                Some(found) => return found.describe(&prover).map(Some),
                None => {}
            }
        }
    }
    awkward.map(|found| found.describe(&prover)).transpose()
}
