//! If-then-else, and operations on trees of constants.

use super::boolean::Assumed;
use crate::node::{Args, Op};
use crate::{Bv, Sort, Term, Terms};

/// Comparing two trees visits the product of their leaves.
const COMPARED_LEAVES: u32 = 64;

impl Terms {
    pub(super) fn rewrite_ite(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        if a == b {
            return Some(a);
        }
        if let Some(positive) = self.operand_of(Op::Not, condition) {
            return Some(self.ite(positive, b, a));
        }
        let (then, otherwise) = (self.assuming(condition, a), self.assuming(self.not(condition), b));
        if (then, otherwise) != (a, b) {
            return Some(self.ite(condition, then, otherwise));
        }
        let specific = match self.sort(a) {
            Sort::Bool => self.boolean_ite(condition, a, b),
            Sort::Bv(1) => self.one_bit_ite(condition, a, b),
            Sort::Bv(_) => self.compared_arms(condition, a, b).or_else(|| self.factor_known_ends(condition, a, b)),
        };
        specific.or_else(|| self.merge_conditions(condition, a, b))
    }

    /// `arm`, simplified at its root where `condition` holds.
    fn assuming(&self, condition: Term, arm: Term) -> Term {
        let decide = |term| Assumed::new(self, &[condition]).decide(term);
        if self.sort(arm) == Sort::Bool
            && let Some(known) = decide(arm)
        {
            return self.bool(known);
        }
        match self.as_ite(arm) {
            Some((inner, a, b)) => decide(inner).map_or(arm, |holds| if holds { a } else { b }),
            None => arm,
        }
    }

    fn boolean_ite(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        Some(match (a, b) {
            (Term::TRUE, _) => self.or(condition, b),
            (Term::FALSE, _) => self.and(self.not(condition), b),
            (_, Term::TRUE) => self.implies(condition, a),
            (_, Term::FALSE) => self.and(condition, a),
            _ if a == self.not(b) => self.eq(condition, a),
            _ if self.op(a) == Op::Not => self.not(self.ite(condition, self.not(a), self.not(b))),
            _ => return None,
        })
    }

    /// Logic on single bits is done on Booleans, so only a conversion remains as an `ite`.
    fn one_bit_ite(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        let one = self.int(1, 1);
        match self.view(condition) {
            _ if !self.is_const(a) || !self.is_const(b) => {
                Some(self.to_bv(self.ite(condition, self.to_bool(a), self.to_bool(b))))
            }
            (Op::Eq, &[k, bit]) if k == one => Some(if a == one { bit } else { self.bvnot(bit) }),
            _ => None,
        }
    }

    /// A choice between the two terms that the condition compares.
    fn compared_arms(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        let (op, &[x, y]) = self.view(condition) else { return None };
        match op {
            _ if (x, y) != (a, b) && (x, y) != (b, a) => None,
            Op::Eq => Some(b),
            // A minimum or maximum can test either way round.
            Op::Ult | Op::Slt if x > y && !self.is_const(y) => Some(self.ite(self.predicate(op, y, x), b, a)),
            _ => None,
        }
    }

    /// Moves out constant bits at either end, so that a choice of extensions is the extension of a choice.
    fn factor_known_ends(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        self.node(a).sliceable_leaves.and(self.node(b).sliceable_leaves)?;
        if self.op(a) != Op::Concat && self.op(b) != Op::Concat {
            return None;
        }
        let (facts, width) = (self.facts(a)?.union(self.facts(b)?), self.width(a));
        let (above, below) = (facts.known_above(), facts.known().trailing_ones());
        if above + below == 0 || above + below >= width {
            return None;
        }
        let (known, high) = (Bv::new(width, facts.ones), width - above - 1);
        let mut pieces = Args::new();
        pieces.extend((above > 0).then(|| self.constant(known.extract(width - 1, high + 1))));
        pieces.push(self.ite(condition, self.extract(a, high, below), self.extract(b, high, below)));
        pieces.extend((below > 0).then(|| self.constant(known.trunc(below))));
        Some(self.concat_all(&pieces))
    }

    /// Two nested choices that share an arm are one choice.
    fn merge_conditions(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        [(condition, a, b), (self.not(condition), b, a)].into_iter().find_map(|(outer, nested, shared)| {
            let (inner, x, y) = self.as_ite(nested)?;
            let (inner, other) = if y == shared { (inner, x) } else { (x == shared).then(|| (self.not(inner), y))? };
            Some(self.ite(self.and(outer, inner), other, shared))
        })
    }

    /// Applies `op` at the leaves when every operand is a tree of constants.
    pub(super) fn lift_constant_trees(&self, op: Op, sort: Sort, args: &[Term]) -> Option<Term> {
        let count = |product: u32, &arg: &Term| Some(product.saturating_mul(self.node(arg).constant_leaves?.into()));
        let leaves = args.iter().try_fold(1, count)?;
        let mut conditions = args.iter().filter_map(|&arg| Some(self.as_ite(arg)?.0));
        let condition = conditions.next()?;
        // A predicate leaves only logic on the conditions. Any other result would be a larger tree.
        if conditions.any(|other| other != condition) && (sort != Sort::Bool || leaves > COMPARED_LEAVES) {
            return None;
        }
        let side = |holds: bool| {
            let arm = |&arg: &Term| match self.as_ite(arg) {
                Some((tested, a, b)) if tested == condition => [b, a][usize::from(holds)],
                _ => arg,
            };
            self.build(op, sort, &args.iter().map(arm).collect::<Args>())
        };
        Some(self.ite(condition, side(true), side(false)))
    }
}
