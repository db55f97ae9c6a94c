//! Division, remainder and shifts.

use crate::node::Op;
use crate::{Bv, Term, Terms};

impl Terms {
    pub(super) fn rewrite_unsigned_division(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        let (zero, ones) = (self.zero(width), self.ones(width));
        let pick = |quotient: &dyn Fn() -> Term, remainder: &dyn Fn() -> Term| {
            Some(if op == Op::Udiv { quotient() } else { remainder() })
        };
        let unless_by_zero = |quotient| self.ite(self.is_zero(b), ones, quotient);
        if b == zero {
            return pick(&|| ones, &|| a);
        }
        if let Some(shift) = self.value(b).and_then(Bv::exact_log2) {
            return pick(&|| self.lshr(a, self.int(width, shift.into())), &|| self.bvand(a, self.add(b, ones)));
        }
        if let Some(amount) = self.as_shifted_one(b) {
            return pick(&|| unless_by_zero(self.lshr(a, amount)), &|| self.bvand(a, self.add(b, ones)));
        }
        if a == zero || a == b {
            return pick(&|| unless_by_zero(self.int(width, (a == b).into())), &|| zero);
        }
        let (a_max, (b_min, b_max)) = (self.unsigned_range(a).1, self.unsigned_range(b));
        if a_max.ult(&b_min) {
            return pick(&|| zero, &|| a);
        }
        if b_min.is_negative() {
            let below = self.ult(a, b);
            return pick(&|| self.ite(below, zero, self.int(width, 1)), &|| self.ite(below, a, self.sub(a, b)));
        }
        // A divider's size is quadratic in its width.
        let needed = width - a_max.or(&b_max).leading_zeros();
        if needed == width || needed == 0 {
            return None;
        }
        let narrow = self.zext(self.binary(op, self.trunc(a, needed), self.trunc(b, needed)), width);
        pick(&|| unless_by_zero(narrow), &|| narrow)
    }

    pub(super) fn rewrite_signed_division(&self, op: Op, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        if self.known_sign(a) == Some(false) && self.known_sign(b) == Some(false) {
            return Some(if op == Op::Sdiv { self.udiv(a, b) } else { self.urem(a, b) });
        }
        if op == Op::Srem && (a == b || self.as_u64(a) == Some(0)) {
            return Some(self.zero(width));
        }
        let k = self.value(b)?;
        let quotient = match k.exact_log2() {
            Some(shift) if shift == width - 1 => self.zext(self.to_bv(self.eq(a, b)), width),
            Some(shift) => {
                let bias = self.ite(self.is_negative(a), self.add(b, self.ones(width)), self.zero(width));
                self.ashr(self.add(a, bias), self.int(width, shift.into()))
            }
            None if k.is_negative() => {
                let by_magnitude = self.binary(op, a, self.neg(b));
                return Some(if op == Op::Sdiv { self.neg(by_magnitude) } else { by_magnitude });
            }
            None => return None,
        };
        Some(if op == Op::Sdiv { quotient } else { self.sub(a, self.mul(quotient, b)) })
    }

    pub(super) fn rewrite_shift(&self, op: Op, a: Term, amount: Term) -> Option<Term> {
        let width = self.width(a);
        if self.value(a).is_some_and(|k| k.is_zero() || (op == Op::Ashr && k.is_ones())) {
            return Some(a);
        }
        let shift = self.unsigned_range(amount).0.shift_amount();
        if shift < width && !self.is_const(amount) {
            return (op == Op::Ashr && self.known_sign(a) == Some(false)).then(|| self.lshr(a, amount));
        }
        Some(match op {
            Op::Ashr => self.sext(self.extract(a, width - 1, shift.min(width - 1)), width),
            _ if shift == width => self.zero(width),
            Op::Lshr => self.zext(self.extract(a, width - 1, shift), width),
            _ => self.mul(a, self.constant(Bv::power_of_two(width, shift))),
        })
    }
}
