//! Overflow tests and bit counts, built from the primitive operations.

use crate::node::Op;
use crate::{Bv, Term, Terms};

impl Terms {
    /// Whether `a + b` wraps as unsigned.
    pub fn uadd_overflows(&self, a: Term, b: Term) -> Term {
        let (a, b) = self.ordered(a, b);
        if self.is_const(a) {
            return self.ult(self.bvnot(a), b);
        }
        if self.config().rewrite && self.unsigned_range(a).1.ule(&self.unsigned_range(b).1.not()) {
            return Term::FALSE;
        }
        self.ult(self.add(a, b), a)
    }

    /// Whether `a - b` wraps as unsigned.
    pub fn usub_overflows(&self, a: Term, b: Term) -> Term {
        self.ult(a, b)
    }

    /// Whether `a + b` wraps as signed.
    pub fn sadd_overflows(&self, a: Term, b: Term) -> Term {
        let width = self.common_width(a, b);
        let (a, b) = self.ordered(a, b);
        match self.value(a) {
            Some(k) if k.is_negative() => self.slt(b, self.constant(Bv::signed_min(width).sub(k))),
            Some(k) => self.slt(self.constant(Bv::signed_max(width).sub(k)), b),
            None if self.corners_fit(a, b, Bv::add) => Term::FALSE,
            None => self.and(self.same_sign(a, b), self.not(self.same_sign(a, self.add(a, b)))),
        }
    }

    /// Whether `a - b` wraps as signed.
    pub fn ssub_overflows(&self, a: Term, b: Term) -> Term {
        let width = self.common_width(a, b);
        let (min, max) = (Bv::signed_min(width), Bv::signed_max(width));
        match (self.value(a), self.value(b)) {
            (_, Some(k)) if k.is_negative() => self.slt(self.constant(max.add(k)), a),
            (_, Some(k)) => self.slt(a, self.constant(min.add(k))),
            (Some(k), _) if k.is_negative() => self.slt(self.constant(k.sub(&min)), b),
            (Some(k), _) => self.slt(b, self.constant(k.sub(&max))),
            _ if self.corners_fit(a, b, Bv::sub) => Term::FALSE,
            _ => self.not(self.or(self.same_sign(a, b), self.same_sign(a, self.sub(a, b)))),
        }
    }

    /// Whether `a * b` wraps as unsigned.
    pub fn umul_overflows(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::MulOverflows { signed: false }, a, b)
    }

    /// Whether `a * b` wraps as signed.
    pub fn smul_overflows(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::MulOverflows { signed: true }, a, b)
    }

    fn same_sign(&self, a: Term, b: Term) -> Term {
        self.eq(self.is_negative(a), self.is_negative(b))
    }

    /// Whether `operation` stays in the signed range at the extremes of both operands, and so everywhere.
    pub(crate) fn corners_fit(&self, a: Term, b: Term, operation: fn(&Bv, &Bv) -> Bv) -> bool {
        let width = self.width(a);
        let corners = |term| <[Bv; 2]>::from(self.signed_range(term));
        let fits =
            |x: &Bv, y: &Bv| operation(x, y).sext(2 * width) == operation(&x.sext(2 * width), &y.sext(2 * width));
        self.config().rewrite && corners(a).iter().all(|x| corners(b).iter().all(|y| fits(x, y)))
    }

    /// The number of set bits, at the width of `term`.
    pub fn popcount(&self, term: Term) -> Term {
        let width = self.width(term);
        if let Some(value) = self.value(term) {
            return self.int(width, value.popcount().into());
        }
        // A balanced tree keeps the adders narrow.
        let mut counts: Vec<Term> = (0..width).map(|i| self.extract(term, i, i)).collect();
        while counts.len() > 1 {
            let wider = self.width(counts[0]) + 1;
            let sum = |pair: &[Term]| pair.iter().fold(self.zero(wider), |sum, &n| self.add(sum, self.zext(n, wider)));
            counts = counts.chunks(2).map(sum).collect();
        }
        self.resize(counts[0], width, false)
    }

    /// The number of zeros above the highest set bit; the width for zero.
    pub fn leading_zeros(&self, term: Term) -> Term {
        self.first_set_bit(term, |count| self.width(term) - 1 - count)
    }

    /// The number of zeros below the lowest set bit; the width for zero.
    pub fn trailing_zeros(&self, term: Term) -> Term {
        self.first_set_bit(term, |count| count)
    }

    /// The least `count` for which the bit at `position(count)` is set.
    fn first_set_bit(&self, term: Term, position: impl Fn(u32) -> u32) -> Term {
        let width = self.width(term);
        if let Some(value) = self.value(term) {
            return self.int(width, (0..width).find(|&count| value.bit(position(count))).unwrap_or(width).into());
        }
        let number = |count: u32| self.int(width.ilog2() + 1, count.into());
        let step = |later, count| self.ite(self.bit(term, position(count)), number(count), later);
        self.zext((0..width).rev().fold(number(width), step), width)
    }
}
