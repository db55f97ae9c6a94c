//! The small expressions over some of a fold's inputs, each with its value at some points.

use std::collections::HashSet;
use std::hash::BuildHasher;

use llrefine_ir::{BinaryOp, CastOp, Flags};

use super::evaluate::Value;
use super::points::Point;
use super::sketch::{Fold, Id, Literal, Op, Ty};

const LITERALS: [Literal; 7] = [
    Literal::Signed(0),
    Literal::Signed(1),
    Literal::Signed(-1),
    Literal::Width,
    Literal::Least,
    Literal::LastBit,
    Literal::Greatest,
];

pub struct Term {
    pub id: Id,
    /// How hard it is to read.
    pub cost: u32,
    pub values: Vec<Value>,
}

/// The terms of one type that have at most one operation, no two with the same values.
pub struct Bank<'p> {
    pub points: &'p [Point],
    pub ty: Ty,
    pub terms: Vec<Term>,
    /// The first so many terms are the variables, then come the literals, and then those with one operand.
    pub variables: usize,
    pub leaves: usize,
    unary: usize,
    seen: HashSet<u64>,
}

fn binary(op: BinaryOp) -> Op {
    Op::Binary(op, Flags::default())
}

/// Each operation of two operands, with its cost and whether it commutes.
fn operations() -> impl Iterator<Item = (Op, u32, bool)> {
    use BinaryOp::*;
    let plain = [
        (And, 1),
        (Add, 1),
        (Sub, 1),
        (Or, 1),
        (Xor, 1),
        (Shl, 1),
        (LShr, 1),
        (Mul, 2),
        (URem, 2),
        (UDiv, 2),
        (AShr, 2),
        (SRem, 2),
        (SDiv, 2),
    ];
    let plain = plain.map(|(op, cost)| (binary(op), cost, matches!(op, Add | And | Or | Xor | Mul)));
    plain.into_iter().chain(["umin", "umax", "smin", "smax"].map(|name| (Op::Intrinsic(name, false), 3, true)))
}

const COUNTS: [(&str, u32); 4] = [("ctpop", 1), ("cttz", 2), ("ctlz", 2), ("abs", 2)];

impl<'p> Bank<'p> {
    pub fn new(fold: &mut Fold, inputs: &[usize], ty: Ty, points: &'p [Point]) -> Self {
        let mut bank = Self { points, ty, terms: Vec::new(), variables: 0, leaves: 0, unary: 0, seen: HashSet::new() };
        for &index in inputs {
            let id = fold.inputs[index].node;
            let input = Term { id, cost: 1, values: points.iter().map(|it| Some(it.inputs[index])).collect() };
            let casts = match (fold.nodes[id].ty, ty) {
                (own, _) if own == ty => {
                    bank.terms.push(input);
                    continue;
                }
                (Ty::Int(own @ 2..), Ty::Int(wanted @ 2..)) if own < wanted => &[CastOp::ZExt, CastOp::SExt][..],
                (Ty::Int(2..), Ty::Int(2..)) => &[CastOp::Trunc],
                _ => &[],
            };
            let cast = |&op| bank.make(fold, Op::Cast(op, Flags::default()), 1, &[&input]);
            let casts: Vec<_> = casts.iter().map(cast).collect();
            bank.terms.extend(casts);
        }
        bank.variables = bank.terms.len();
        if !matches!(ty, Ty::Int(2..)) {
            bank.leaves = bank.variables;
            bank.unary = bank.variables;
            return bank;
        }
        bank.seen.extend(bank.terms.iter().map(|it| bank.seen.hasher().hash_one(&it.values)).collect::<Vec<_>>());
        let own = [&fold.source, &fold.target].map(|side| fold.literals(side)).concat();
        let own = own.into_iter().filter(|it| fold.nodes[it.0].ty == ty).map(|it| it.1);
        for literal in LITERALS.into_iter().chain(own.collect::<Vec<_>>()) {
            let term = bank.make(fold, Op::Literal(literal), u32::from(literal != Literal::Signed(0)), &[]);
            bank.keep(term);
        }
        bank.leaves = bank.terms.len();
        for variable in 0..bank.variables {
            for (name, cost) in COUNTS {
                bank.keep(bank.make(fold, Op::Intrinsic(name, false), cost, &[&bank.terms[variable]]));
            }
        }
        bank.unary = bank.terms.len();
        for (op, cost, commutes) in operations() {
            for (a, b) in (0..bank.leaves).flat_map(|a| (0..bank.leaves).map(move |b| (a, b))).collect::<Vec<_>>() {
                if a.min(b) < bank.variables && (!commutes || a <= b) {
                    bank.keep(bank.make(fold, op, cost, &[&bank.terms[a], &bank.terms[b]]));
                }
            }
        }
        bank
    }

    fn make(&self, fold: &mut Fold, op: Op, cost: u32, operands: &[&Term]) -> Term {
        let id = fold.add(op, self.ty, &operands.iter().map(|it| it.id).collect::<Vec<_>>());
        let value = |(at, point): (usize, &Point)| {
            fold.apply(id, [0, 1, 2].map(|it| operands.get(it).map_or(Some(0), |it| it.values[at])), point.width)
                .ok()?
        };
        Term {
            id,
            cost: cost + operands.iter().map(|it| it.cost).sum::<u32>(),
            values: self.points.iter().enumerate().map(value).collect(),
        }
    }

    fn keep(&mut self, term: Term) {
        if self.seen.insert(self.seen.hasher().hash_one(&term.values)) {
            self.terms.push(term);
        }
    }

    /// Shows `visit` the terms with two operations, and those that join two counts. They are too many to keep, and `visit`
    /// says whether it has a use for one.
    pub fn each_larger(&self, fold: &mut Fold, mut visit: impl FnMut(&Fold, &Term) -> bool) {
        let mut offer = |op, cost, operands: &[&Term]| {
            let term = self.make(fold, op, cost, operands);
            if !visit(fold, &term) {
                fold.nodes.pop();
            }
        };
        // Zero, one and minus one are the literals that come up inside a larger term.
        let others = |position| {
            (0..self.leaves.min(self.variables + 3))
                .chain(self.leaves..if position < self.unary { self.unary } else { 0 })
        };
        for (position, inner) in self.terms.iter().enumerate().skip(self.leaves) {
            COUNTS.into_iter().for_each(|(name, cost)| offer(Op::Intrinsic(name, false), cost, &[inner]));
            for (op, cost, commutes) in operations().filter(|it| matches!(it.0, Op::Binary(..))) {
                for other in others(position).map(|it| &self.terms[it]) {
                    offer(op, cost, &[inner, other]);
                    if !commutes {
                        offer(op, cost, &[other, inner]);
                    }
                }
            }
        }
    }
}

/// The types of some inputs, each once.
pub fn types_of(fold: &Fold, inputs: &[usize]) -> Vec<Ty> {
    let types = inputs.iter().map(|&it| fold.nodes[fold.inputs[it].node].ty);
    types.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}
