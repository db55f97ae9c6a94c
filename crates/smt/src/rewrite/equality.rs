//! Equalities.

use super::linear::Linear;
use crate::node::{Args, Op};
use crate::{Bv, Sort, Term, Terms};

/// Moving summands across builds new adders, so longer equations move only if something cancels.
const MOVED_SUMMANDS: usize = 3;

impl Terms {
    pub(super) fn rewrite_eq(&self, a: Term, b: Term) -> Term {
        let (a, b) = self.ordered(a, b);
        let rewritten = match self.sort(a) {
            _ if a == b => Some(Term::TRUE),
            Sort::Bool => self.boolean_eq(a, b),
            _ if self.plainly_differ(a, b) => Some(Term::FALSE),
            Sort::Bv(1) if !self.is_const(a) => Some(self.eq(self.to_bool(a), self.to_bool(b))),
            Sort::Bv(1) if self.as_u64(a) == Some(0) => Some(self.not(self.to_bool(b))),
            Sort::Bv(1) => self.operand_of(Op::BvNot, b).map(|bit| self.not(self.to_bool(bit))),
            Sort::Bv(_) => (self.eq_of_pieces(a, b))
                .or_else(|| self.eq_of_choice(a, b))
                .or_else(|| self.eq_of_choice(b, a))
                .or_else(|| self.eq_of_quotient(a, b))
                .or_else(|| self.eq_of_bitwise(a, b))
                .or_else(|| self.eq_of_sums(a, b)),
        };
        rewritten.unwrap_or_else(|| self.intern(Op::Eq, Sort::Bool, &[a, b]))
    }

    fn plainly_differ(&self, a: Term, b: Term) -> bool {
        self.facts(a).zip(self.facts(b)).is_some_and(|(a, b)| a.is_disjoint(b))
    }

    fn boolean_eq(&self, a: Term, b: Term) -> Option<Term> {
        if let Some(value) = self.as_bool(a) {
            return Some(self.with_polarity(b, value));
        }
        let ((x, x_positive), (y, y_positive)) = (self.atom(a), self.atom(b));
        if !x_positive || !y_positive {
            return Some(self.with_polarity(self.eq(x, y), x_positive == y_positive));
        }
        match self.view(b) {
            (Op::Eq, &[x, other]) | (Op::Eq, &[other, x]) if x == a => Some(other),
            _ => None,
        }
    }

    /// Splits concatenations and extensions where both sides come apart for free.
    fn eq_of_pieces(&self, a: Term, b: Term) -> Option<Term> {
        match (self.view(a), self.view(b)) {
            ((Op::Const | Op::Concat, _), (Op::Concat, _)) => {
                let mut cuts = self.cuts(&[a, b]);
                cuts.retain(|&mut cut| self.splits_at(a, cut) && self.splits_at(b, cut));
                let equal = |ends: &[u32]| self.eq(self.between(a, ends), self.between(b, ends));
                (cuts.len() > 2).then(|| self.all(cuts.windows(2).map(equal)))
            }
            ((Op::Sext, &[x]), (Op::Sext, &[y])) => {
                let width = self.width(x).max(self.width(y));
                Some(self.eq(self.sext(x, width), self.sext(y, width)))
            }
            ((Op::Const, _), (Op::Sext, &[y])) => {
                let narrow = self.trunc(a, self.width(y));
                Some(self.and(self.eq(self.sext(narrow, self.width(a)), a), self.eq(narrow, y)))
            }
            _ => None,
        }
    }

    /// Compares the arms of `choice` when one of those comparisons is immediate.
    fn eq_of_choice(&self, choice: Term, other: Term) -> Option<Term> {
        let (condition, a, b) = self.as_ite(choice)?;
        let (x, y) = match self.as_ite(other) {
            Some((tested, x, y)) if tested == condition => (x, y),
            _ => (other, other),
        };
        let immediate = |a, x| a == x || (self.is_const(x) && self.plainly_differ(a, x));
        (immediate(a, x) || immediate(b, y)).then(|| self.ite(condition, self.eq(a, x), self.eq(b, y)))
    }

    /// C's test for overflow, `x * y / x == y`.
    fn eq_of_quotient(&self, y: Term, quotient: Term) -> Option<Term> {
        let (Op::Udiv, &[product, x]) = self.view(quotient) else { return None };
        let fits =
            || self.ite(self.is_zero(x), self.eq(y, self.ones(self.width(y))), self.not(self.umul_overflows(x, y)));
        (product == self.mul(x, y)).then(fits)
    }

    fn eq_of_bitwise(&self, a: Term, b: Term) -> Option<Term> {
        let each_equal = |parts: &[Term]| self.all(parts.iter().map(|&part| self.eq(a, part)));
        match (self.value(a), self.view(b)) {
            (Some(k), (Op::BvOr, parts)) if k.is_zero() => Some(each_equal(parts)),
            (Some(k), (Op::BvAnd, parts)) if k.is_ones() => Some(each_equal(parts)),
            (Some(k), (Op::BvXor, &[x, y])) if k.is_zero() => Some(self.eq(x, y)),
            (Some(_), (Op::BvXor, [k, rest @ ..])) if self.is_const(*k) => {
                Some(self.eq(self.bvxor(a, *k), self.build(Op::BvXor, self.sort(a), rest)))
            }
            (None, _) if self.op(a) == Op::BvXor || self.op(b) == Op::BvXor => {
                let [left, right] = [a, b].map(|side| self.flattened(Op::BvXor, side, 16));
                let shared = *left.iter().find(|part| right.contains(part))?;
                Some(self.eq(self.bvxor(a, shared), self.bvxor(b, shared)))
            }
            _ => None,
        }
    }

    /// Rewrites `a - b = 0` with positive coefficients on each side and the constant on the second.
    fn eq_of_sums(&self, a: Term, b: Term) -> Option<Term> {
        let arithmetic =
            |term| matches!(self.op(term), Op::Add | Op::Mul | Op::BvNot | Op::Concat | Op::Extract { low: 0 });
        if !arithmetic(a) && !arithmetic(b) {
            return None;
        }
        let (width, mut sum) = (self.width(a), self.difference(a, b));
        let Some(shift) = sum.summands.iter().map(|summand| summand.1.trailing_zeros()).min() else {
            return Some(self.bool(sum.constant.is_zero()));
        };
        let count = sum.summands.len();
        if sum.constant.trailing_zeros() < shift {
            return Some(Term::FALSE);
        }
        if count > MOVED_SUMMANDS && count == self.linear(a).summands.len() + self.linear(b).summands.len() {
            return None;
        }
        if shift > 0 {
            let narrow = |value: &Bv| value.extract(width - 1, shift);
            let mut divided = Linear { constant: narrow(&sum.constant), ..Linear::zero(width - shift) };
            sum.summands.iter().for_each(|(atom, scale)| self.accumulate(&mut divided, *atom, &narrow(scale)));
            return Some(self.is_zero(self.sum(&divided)));
        }
        // Some coefficient is odd, so negating the equation flips its sign and this choice is canonical.
        let odd = &sum.summands.iter().find(|summand| summand.1.bit(0))?.1;
        if count == 1 {
            sum = sum.scaled(&odd.inverse());
        } else if odd.is_negative() {
            sum = sum.scaled(&Bv::ones(width));
        }
        let (mut left, mut right) =
            (Linear::zero(width), Linear { constant: sum.constant.neg(), ..Linear::zero(width) });
        for (atom, scale) in &sum.summands {
            if scale.is_negative() { right.add_atom(*atom, &scale.neg()) } else { left.add_atom(*atom, scale) }
        }
        let sides: Args = [left, right].iter().map(|side| self.sum(side)).collect();
        (self.ordered(sides[0], sides[1]) != (a, b)).then(|| self.eq(sides[0], sides[1]))
    }
}
