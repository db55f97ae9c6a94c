//! Orderings and multiplication overflow. A comparison with a constant becomes `x < k` or its negation.

use crate::node::Op;
use crate::{Bv, Sort, Term, Terms};

impl Terms {
    pub(super) fn rewrite_less(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let (signed, width) = (op == Op::Slt, self.width(a));
        let less = |x: &Bv, y: &Bv| if signed { x.slt(y) } else { x.ult(y) };
        let range = |term| if signed { self.signed_range(term) } else { self.unsigned_range(term) };
        let ((a_min, a_max), (b_min, b_max)) = (range(a), range(b));
        if a == b || !less(&a_min, &b_max) {
            return Some(Term::FALSE);
        }
        if less(&a_max, &b_min) {
            return Some(Term::TRUE);
        }
        if width == 1 {
            let (clear, set) = if signed { (b, a) } else { (a, b) };
            return Some(self.and(self.is_zero(clear), self.to_bool(set)));
        }
        if signed && self.known_sign(a).is_some() && self.known_sign(a) == self.known_sign(b) {
            return Some(self.ult(a, b));
        }
        let one = Bv::new(width, 1);
        if let Some(k) = self.value(a) {
            return Some(self.not(self.predicate(op, b, self.constant(k.add(&one)))));
        }
        if let Some(narrowed) = self.narrow_comparison(op, a, b) {
            return Some(narrowed);
        }
        match self.value(b) {
            Some(k) if signed && k.is_zero() => Some(self.is_negative(a)),
            Some(k) if *k == a_min.add(&one) => Some(self.eq(a, self.constant(a_min))),
            Some(k) if *k == a_max => Some(self.ne(a, b)),
            Some(k) => self.less_than_constant(op, a, k),
            None => self.less_by_difference(op, a, b),
        }
    }

    /// Drops leading bits that cannot affect the order.
    fn narrow_comparison(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        let kept = match (self.view(a), self.view(b)) {
            ((Op::Sext, &[x]), (Op::Sext, &[y])) => self.width(x).max(self.width(y)),
            ((Op::Sext, &[x]), (Op::Const, _)) if self.sext(self.trunc(b, self.width(x)), width) == b => self.width(x),
            ((Op::Concat, &[top, ..]), (Op::Concat | Op::Const, _)) if op == Op::Ult && self.is_const(top) => {
                let shared = self.facts(a)?.union(self.facts(b)?).known_above().min(self.width(top));
                (shared > 0).then_some(width - shared)?
            }
            _ => return None,
        };
        Some(self.predicate(op, self.trunc(a, kept), self.trunc(b, kept)))
    }

    /// `a < k`, where `k` is above the least value.
    fn less_than_constant(&self, op: Op, a: Term, k: &Bv) -> Option<Term> {
        let width = self.width(a);
        let bound = self.constant(k.clone());
        match self.view(a) {
            (Op::BvNot, &[x]) => return Some(self.predicate(op, self.constant(k.not()), x)),
            (Op::Ite, &[condition, x, y]) if self.is_const(x) || self.is_const(y) => {
                return Some(self.ite(condition, self.predicate(op, x, bound), self.predicate(op, y, bound)));
            }
            (Op::Concat, [high @ .., low]) if self.is_const(*low) => {
                let (high, limit) = (self.concat_all(high), self.extract(bound, width - 1, self.width(*low)));
                let tie_is_less = self.value(*low)?.ult(&k.trunc(self.width(*low)));
                let less = |x, y| self.predicate(op, x, y);
                return Some(if tie_is_less { self.not(less(limit, high)) } else { less(high, limit) });
            }
            _ => {}
        }
        // These bounds test only the top bits, which is also what a mask or a shift would test.
        let top = |low| self.extract(a, width - 1, low);
        match (op, k.exact_log2(), k.neg().exact_log2()) {
            (Op::Ult, Some(low), _) => Some(self.is_zero(top(low))),
            (Op::Ult, _, Some(low)) => Some(self.ne(top(low), self.ones(width - low))),
            _ => None,
        }
    }

    fn less_by_difference(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        if let (Some(x), Some(y)) = (self.operand_of(Op::BvNot, a), self.operand_of(Op::BvNot, b)) {
            return Some(self.predicate(op, y, x));
        }
        if self.op(a) != Op::Add && self.op(b) != Op::Add {
            return None;
        }
        let difference = self.difference(a, b);
        if !difference.summands.is_empty() {
            return None;
        }
        // `b + d` is below `b` exactly when adding `d` passes the greatest value.
        let least = if op == Op::Slt { Bv::signed_min(self.width(a)) } else { Bv::zero(self.width(a)) };
        let wraps = self.not(self.predicate(op, b, self.constant(least.sub(&difference.constant))));
        Some(self.and(self.bool(!difference.constant.is_zero()), wraps))
    }

    pub(super) fn rewrite_mul_overflows(&self, signed: bool, a: Term, b: Term) -> Term {
        let (a, b) = self.ordered(a, b);
        let width = self.width(a);
        let (min, max) = (Bv::signed_min(width), Bv::signed_max(width));
        let outside = |low: Bv, high: Bv| self.or(self.slt(b, self.constant(low)), self.slt(self.constant(high), b));
        match self.value(a) {
            Some(k) if k.is_zero() => Term::FALSE,
            Some(k) if !signed => self.ult(self.constant(Bv::ones(width).udiv(k)), b),
            Some(k) if k.is_ones() => self.eq(b, self.constant(min)),
            Some(k) if k.is_negative() => outside(max.sdiv(k), min.sdiv(k)),
            Some(k) => outside(min.sdiv(k), max.sdiv(k)),
            None if signed && self.corners_fit(a, b, Bv::mul) => Term::FALSE,
            None if !signed && !self.unsigned_range(a).1.mul_overflows(&self.unsigned_range(b).1, false) => Term::FALSE,
            None => self.intern(Op::MulOverflows { signed }, Sort::Bool, &[a, b]),
        }
    }
}
