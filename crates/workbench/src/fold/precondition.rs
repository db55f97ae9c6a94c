//! Finds a condition under which a fold is correct: learns one from points, and adds the points that refute it.

use std::time::Instant;

use anyhow::Result;
use llrefine_check::{FunctionResult, Pair, Verdict};
use llrefine_report::Coverage;
use llrefine_semantics::Semantics;
use rayon::prelude::*;

use super::condition::Condition;
use super::cover::{self, MOST_POINTS};
use super::evaluate::{Machine, Outcome, rounded};
use super::points::{Point, Scope};
use super::sketch::{Fold, Id, Op, Ty, ones};
use crate::Checker;

/// The width at which all values of three constants can be tried.
pub(super) const NARROW: u32 = 4;
/// The widths at which a condition is proved, besides the fold's own.
const WIDTHS: [u32; 4] = [NARROW, 8, 16, 32];
/// How many points each width has, and how many values of the other inputs are tried at each.
const POINTS: usize = 4096;
const TRIALS: usize = 256;
/// So many bits of constants are enumerated to see whether a condition is the weakest.
const MOST_ENUMERATED: u32 = 16;
/// How many conditions are tried, and how many of the points that refute one are learnt.
const ROUNDS: usize = 8;
const LESSONS: usize = 12;

/// Checks sketches.
pub struct Prover<'p> {
    pub checker: &'p dyn Checker,
    pub semantics: &'p Semantics,
    /// No check starts after this.
    pub deadline: Instant,
}

/// Whether a result is a proof that says something.
pub fn is_proof(result: &FunctionResult) -> bool {
    result.verdict == Verdict::Correct && !result.vacuous && !result.always_poison
}

impl Prover<'_> {
    pub fn check(&self, fold: &Fold, width: u32) -> Result<Option<FunctionResult>> {
        if Instant::now() >= self.deadline {
            return Ok(None);
        }
        let pair = Pair { source: "src".into(), target: "tgt".into() };
        let results = self.checker.check(&[fold.print(width, None)], &pair, std::slice::from_ref(self.semantics))?;
        Ok(results.into_iter().flatten().next())
    }

    pub fn proves(&self, fold: &Fold, width: u32) -> Result<bool> {
        Ok(self.check(fold, width)?.is_some_and(|it| is_proof(&it)))
    }

    /// The widths at which a fold is proved, given that it is at its own.
    pub fn widths(&self, fold: &Fold) -> Result<Vec<u32>> {
        let others =
            WIDTHS.into_par_iter().with_max_len(1).filter(|&it| fold.has_any_width() && it != fold.own_width());
        let proved = others.map(|width| Ok(self.proves(fold, width)?.then_some(width))).collect::<Result<Vec<_>>>()?;
        let mut widths: Vec<_> = proved.into_iter().flatten().chain(fold.width).collect();
        widths.sort_unstable();
        Ok(widths)
    }
}

/// A fold with a condition under which it is proved, where no input is undef.
pub struct Guarded {
    /// Its source starts with the `llvm.assume`.
    pub fold: Fold,
    pub assumption: Id,
    pub sentence: String,
    pub coverage: Coverage,
    pub pins_an_input: bool,
    pub cases: usize,
}

impl Fold {
    pub fn with_noundef(&self, is_wanted: impl Fn(&super::sketch::Input) -> bool) -> Self {
        let mut fold = self.clone();
        fold.inputs.iter_mut().for_each(|input| input.noundef |= is_wanted(input));
        fold
    }
}

/// At most `count` items, from all over a list.
fn spread(points: &[Point], count: usize) -> Vec<Point> {
    let mut points = points.to_vec();
    fastrand::Rng::with_seed(0).shuffle(&mut points);
    // Each width has its turn, however few of its points are of this kind.
    let mut turns = std::collections::HashMap::<u32, usize>::new();
    let mut turn = |point: Point| (*turns.entry(point.width).and_modify(|it| *it += 1).or_default(), point);
    let mut ranked: Vec<_> = points.into_iter().map(&mut turn).collect();
    ranked.sort_by_key(|it| it.0);
    ranked.into_iter().take(count).map(|it| it.1).collect()
}

/// The values that a counterexample gives the inputs in a scope.
fn point_of(fold: &Fold, scope: &Scope, width: u32, result: &FunctionResult) -> Option<Point> {
    let mut inputs = vec![0; fold.inputs.len()];
    for &index in &scope.inputs {
        let (text, node) = (&result.counterexample.as_ref()?.inputs.get(index)?.value, fold.inputs[index].node);
        inputs[index] = match fold.nodes[node].ty {
            Ty::Int(1) => text.parse::<bool>().ok()?.into(),
            Ty::Int(_) => text.parse::<i64>().ok()?.cast_unsigned() & ones(fold.bits(node, width)),
            ty @ Ty::Float(_) => rounded(text.split(' ').next()?.parse().ok()?, ty).to_bits(),
        };
    }
    Some(Point { width, inputs })
}

struct Search<'s> {
    fold: &'s Fold,
    scope: Scope,
    widths: Vec<u32>,
    valid: Vec<Point>,
    invalid: Vec<Point>,
}

/// Whether a condition holds at a point.
fn holds(condition: &mut Machine<'_>, point: &Point) -> bool {
    matches!(condition.run(0, &point.inputs, point.width), Ok(Some(1)))
}

impl Search<'_> {
    /// The valid points that a condition covers, by enumeration at the greatest width that allows it.
    fn coverage(&self, condition: &mut Machine<'_>) -> Coverage {
        let (fold, scope, mut machine) = (self.fold, &self.scope, Machine::new(self.fold));
        let enumerated = self.widths.iter().copied().filter(|&it| scope.can_enumerate(fold, it, MOST_ENUMERATED)).max();
        let mut counts = [0_u64; 2];
        match enumerated {
            Some(width) => {
                let valid =
                    scope.all_points(fold, width).filter(|it| scope.outcome(fold, &mut machine, it) == Outcome::Valid);
                valid.for_each(|point| counts[usize::from(holds(condition, &point))] += 1);
            }
            None => self.valid.iter().for_each(|point| counts[usize::from(holds(condition, point))] += 1),
        }
        let [missed, covered] = counts;
        Coverage {
            covered,
            valid: covered + missed,
            enumerated: enumerated.is_some(),
            width: enumerated.filter(|&it| it > 0),
        }
    }

    fn run(mut self, prover: &Prover<'_>, anchor: Option<&Point>) -> Result<Option<Guarded>> {
        let valid = [anchor.into_iter().cloned().collect(), spread(&self.valid, MOST_POINTS - 1)].concat();
        let mut invalid = spread(&self.invalid, MOST_POINTS - ROUNDS * LESSONS);
        for _ in (0..ROUNDS).take_while(|_| Instant::now() < prover.deadline) {
            let mut fold = self.fold.clone();
            let found = cover::find(&mut fold, &self.scope.inputs, [&valid, &invalid], anchor.is_some());
            let Some((test, condition)): Option<(_, Condition)> =
                found.and_then(|it| Some((it.add_to(&mut fold)?, it)))
            else {
                break;
            };
            let assumption = fold.add(Op::Assume, Ty::Int(1), &[test]);
            fold.source.instructions.insert(0, assumption);
            let mut machine = Machine::of_node(&fold, test);
            let admitted: Vec<_> = self.invalid.iter().filter(|it| holds(&mut machine, it)).cloned().collect();
            if !admitted.is_empty() {
                invalid.extend(spread(&admitted, LESSONS));
                continue;
            }
            let Some(result) = prover.check(&fold.with_noundef(|_| true), fold.own_width())? else { break };
            if is_proof(&result) {
                let (coverage, sentence) = (self.coverage(&mut machine), condition.sentence(&fold));
                let (pins_an_input, cases) = (condition.pins_an_input(&fold), condition.cases.len());
                return Ok(Some(Guarded { fold, assumption, sentence, coverage, pins_an_input, cases }));
            }
            // A point that was taken for valid leaves no condition to find, so it ends the search.
            let Some(point) = point_of(&fold, &self.scope, fold.own_width(), &result).filter(|it| !valid.contains(it))
            else {
                break;
            };
            self.valid.retain(|it| *it != point);
            invalid.push(point);
        }
        Ok(None)
    }
}

/// A condition on some inputs under which a fold holds for all values of the others. It holds at `anchor`, if given.
pub fn infer(fold: &Fold, inputs: Vec<usize>, anchor: Option<&Point>, prover: &Prover<'_>) -> Result<Option<Guarded>> {
    let (scope, own) = (Scope::new(fold, inputs, TRIALS), fold.own_width());
    let mut widths = if fold.has_any_width() { vec![NARROW, 8, own] } else { vec![own] };
    widths.dedup();
    let points: Vec<_> = widths.iter().flat_map(|&width| scope.points(fold, width, POINTS)).collect();
    let outcomes: Vec<_> = points
        .par_iter()
        .map_init(|| Machine::new(fold), |machine, point| scope.outcome(fold, machine, point))
        .collect();
    let with =
        |outcome| points.iter().zip(&outcomes).filter(|it| *it.1 == outcome).map(|it| it.0.clone()).collect::<Vec<_>>();
    let (valid, invalid) = (with(Outcome::Valid), with(Outcome::Invalid));
    if scope.inputs.is_empty() || valid.is_empty() || invalid.is_empty() {
        return Ok(None);
    }
    Search { fold, scope, widths, valid, invalid }.run(prover, anchor)
}
