//! The simplest condition that holds at the most valid points, and at no invalid one.

use std::collections::HashMap;

use llrefine_ir::IntPredicate::{self, *};

use super::condition::{Atom, CLASSES, Condition};
use super::evaluate::{class, holds, overflows};
use super::points::Point;
use super::read::OVERFLOWS;
use super::sketch::{Fold, Ty};
use super::terms::{Bank, Term, types_of};

/// How many valid points there may be, and how many invalid ones.
pub const MOST_POINTS: usize = 64 * WORDS;
const WORDS: usize = 5;
const PREDICATES: [IntPredicate; 10] = [Eq, Ne, Ult, Ule, Uge, Ugt, Slt, Sge, Sgt, Sle];
/// How many conjunctions of each length are made longer.
const BEAMS: [usize; 2] = [120, 40];
/// What one unit of cost, and covering every valid point, are worth as shares of the valid points.
const COST_WEIGHT: f64 = 0.006;
const EXACT_WEIGHT: f64 = 0.12;
/// The share that another case must add, after its cost.
const LEAST_GAIN: f64 = 0.02;
/// A further case that leaves some valid points uncovered is worth reading only if it costs no more.
const SIMPLE: u32 = 4;
const MOST_CASES: usize = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Set([u64; WORDS]);

impl Set {
    fn of(members: impl Iterator<Item = bool>) -> Self {
        let mut set = Self::default();
        members.enumerate().for_each(|(at, is_in)| set.0[at / 64] |= u64::from(is_in) << (at % 64));
        set
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }

    fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }

    fn len(self) -> f64 {
        self.0.iter().map(|it| it.count_ones()).sum::<u32>().into()
    }
}

/// Atoms, and the points at which they all hold.
#[derive(Clone)]
struct Conjunction {
    atoms: Vec<Atom>,
    cost: u32,
    valid: Set,
    invalid: Set,
}

/// The atoms that tell points apart, the cheapest for each way to do so.
struct Pool<'p> {
    /// The valid ones come first.
    points: &'p [Point],
    valid: usize,
    atoms: HashMap<(Set, Set), Conjunction>,
}

impl Pool<'_> {
    fn offer(&mut self, atom: Atom, cost: u32, truth: impl Fn(usize) -> Option<bool>) {
        let [valid, invalid] = [0..self.valid, self.valid..self.points.len()]
            .map(|range| Set::of(range.map(|at| truth(at) == Some(true))));
        let is_useful = valid != Set::default() && invalid != Set::of((self.valid..self.points.len()).map(|_| true));
        // One that has no value at some valid point would divide by zero in a compiler.
        let is_total = || (0..self.valid).all(|at| truth(at).is_some());
        if is_useful && is_total() && self.atoms.get(&(valid, invalid)).is_none_or(|known| cost < known.cost) {
            self.atoms.insert((valid, invalid), Conjunction { atoms: vec![atom], cost, valid, invalid });
        }
    }

    fn offer_comparison(&mut self, predicate: IntPredicate, [a, b]: [&Term; 2], widths: &[u32]) {
        let truth = |at: usize| Some(holds(predicate, a.values[at]?, b.values[at]?, widths[at]));
        self.offer(Atom::Compare(predicate, a.id, b.id), 1 + a.cost + b.cost, truth);
    }

    fn fill(&mut self, fold: &mut Fold, inputs: &[usize], ty: Ty) {
        let bank = Bank::new(fold, inputs, ty, self.points);
        let (variables, leaves) = (&bank.terms[..bank.variables], &bank.terms[..bank.leaves]);
        let widths: Vec<_> = self.points.iter().map(|it| fold.bits(variables[0].id, it.width)).collect();
        for a in variables {
            match ty {
                Ty::Float(_) => CLASSES.iter().for_each(|&(mask, _)| {
                    self.offer(Atom::Class(mask, a.id), 2, |at| {
                        Some(class(f64::from_bits(a.values[at]?), ty) & mask != 0)
                    });
                }),
                Ty::Int(1) => {}
                Ty::Int(_) => {
                    for (b, (name, _)) in
                        variables.iter().filter(|b| b.id != a.id).flat_map(|b| OVERFLOWS.map(|it| (b, it)))
                    {
                        let truth = |at: usize| Some(!overflows(name, a.values[at]?, b.values[at]?, widths[at]));
                        self.offer(Atom::Fits(name, a.id, b.id), 2 + a.cost + b.cost, truth);
                    }
                }
            }
        }
        if !matches!(ty, Ty::Int(2..)) {
            return;
        }
        for a in variables.iter().chain(&bank.terms[bank.leaves..]) {
            for (b, predicate) in leaves.iter().flat_map(|b| PREDICATES.map(|it| (b, it))) {
                self.offer_comparison(predicate, [a, b], &widths);
            }
        }
        // A larger term is worth reading only in an atom that every valid point needs, and that rules out much.
        let (valid, all) = (self.valid, self.points.len());
        bank.each_larger(fold, |_, a| {
            let mut is_used = false;
            for b in leaves.iter().take(bank.variables + 4) {
                for predicate in [Eq, Ult, Ule, Uge, Sge, Sle] {
                    let is_true = |&at: &usize| {
                        a.values[at].zip(b.values[at]).is_some_and(|(a, b)| holds(predicate, a, b, widths[at]))
                    };
                    if (0..valid).all(|at| is_true(&at)) && 3 * (valid..all).filter(is_true).count() < 2 * (all - valid)
                    {
                        self.offer_comparison(predicate, [a, b], &widths);
                        is_used = true;
                    }
                }
            }
            is_used
        });
    }
}

/// The conjunction that is worth most, of those that hold at no invalid point. `open` has the valid points that count.
fn best_case(atoms: &[&Conjunction], open: Set, total: f64) -> Option<(f64, Conjunction)> {
    let worth = |valid: Set, cost: u32| {
        let bonus = if open.without(valid) == Set::default() { EXACT_WEIGHT } else { 0.0 };
        (valid.and(open).len() / total) + bonus - COST_WEIGHT * f64::from(cost)
    };
    let all = Set([u64::MAX; WORDS]);
    let mut beam = vec![Conjunction { atoms: Vec::new(), cost: 0, valid: all, invalid: all }];
    let mut best: Option<(f64, Conjunction)> = None;
    for width in BEAMS.into_iter().chain([0]) {
        let join = |one: &Conjunction, other: &Conjunction| Conjunction {
            atoms: [&one.atoms[..], &other.atoms].concat(),
            cost: one.cost + other.cost,
            valid: one.valid.and(other.valid),
            invalid: one.invalid.and(other.invalid),
        };
        let mut longer = Vec::new();
        for (start, atom) in beam.iter().flat_map(|start| atoms.iter().map(move |&atom| (start, atom))) {
            let (valid, invalid) = (start.valid.and(atom.valid), start.invalid.and(atom.invalid));
            let value = worth(valid, start.cost + atom.cost);
            if valid.and(open) == Set::default() || best.as_ref().is_some_and(|it| it.0 >= value) {
                continue;
            } else if invalid == Set::default() {
                best = Some((value, join(start, atom)));
            } else if width > 0 && invalid != start.invalid {
                // A start is as good as what it keeps, less what it has yet to rule out.
                longer.push((value - 0.6 * (invalid.len() / MOST_POINTS as f64).sqrt(), start, atom));
            }
        }
        longer.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut seen = std::collections::HashSet::new();
        beam = longer
            .into_iter()
            .map(|it| join(it.1, it.2))
            .filter(|it| seen.insert((it.valid, it.invalid)))
            .take(width)
            .collect();
    }
    best
}

/// If `is_anchored`, the condition holds at the first valid point.
pub fn find(
    fold: &mut Fold,
    inputs: &[usize],
    [valid, invalid]: [&[Point]; 2],
    is_anchored: bool,
) -> Option<Condition> {
    let points = [valid, invalid].concat();
    let mut pool = Pool { points: &points, valid: valid.len(), atoms: HashMap::new() };
    types_of(fold, inputs).into_iter().for_each(|ty| pool.fill(fold, inputs, ty));
    let mut atoms: Vec<_> = pool.atoms.values().collect();
    atoms.sort_by_key(|it| (it.cost, it.valid.0, it.invalid.0));
    let (mut open, mut condition) = (Set::of(valid.iter().map(|_| true)), Condition::default());
    let total = open.len();
    while condition.cases.len() < MOST_CASES && open != Set::default() {
        let is_first = condition.cases.is_empty();
        let usable = atoms.iter().copied().filter(|it| !is_first || !is_anchored || it.valid.0[0] & 1 == 1);
        let found = best_case(&usable.collect::<Vec<_>>(), open, total);
        let Some((_, case)) = found.filter(|it| {
            is_first || it.0 >= LEAST_GAIN && (it.1.cost <= SIMPLE || open.without(it.1.valid) == Set::default())
        }) else {
            break;
        };
        open = open.without(case.valid);
        condition.cases.push(case.atoms);
    }
    (!condition.cases.is_empty()).then_some(condition)
}
