//! Floating-point identities. Each is exact because every NaN result is the same NaN.
//!
//! Signs move out of every operation that allows it, so that code which differs in negations shares its arithmetic.

use crate::node::{Args, Op};
use crate::{Bv, FloatOp, Format, Rounding, Term, Terms};

impl Terms {
    pub(super) fn rewrite_float(&self, op: FloatOp, format: Format, rounding: Rounding, args: &[Term]) -> Option<Term> {
        if op.takes_integer() {
            return self.rewrite_from_integer(op, format, rounding, args[0]);
        }
        let numbers: Args = args.iter().map(|&arg| self.float_number(format, arg)).collect();
        if numbers.iter().any(|&arg| self.value(arg).is_some_and(|value| format.is_nan(value))) {
            return Some(self.constant(op.result(format).nan()));
        }
        let is_exact = match op {
            FloatOp::Convert(to) => to.includes(format),
            _ => matches!(op, FloatOp::Rem | FloatOp::Round(_)),
        };
        let normal_rounding = if is_exact { Rounding::NearestEven } else { rounding };
        if *numbers != *args || normal_rounding != rounding {
            return Some(self.float_rounded(op, format, normal_rounding, &numbers));
        }
        (self.float_identity(op, format, rounding, args))
            .or_else(|| self.rewrite_float_width(op, format, rounding, args))
            .or_else(|| self.move_signs(op, format, rounding, args))
    }

    fn float_identity(&self, op: FloatOp, format: Format, rounding: Rounding, args: &[Term]) -> Option<Term> {
        let build = |op, args: &[Term]| Some(self.float_rounded(op, format, rounding, args));
        let is = |term, value: Bv| self.value(term) == Some(&value);
        let width = format.width();
        let neutral = || if rounding == Rounding::Down { Bv::zero(width) } else { Bv::signed_min(width) };
        // Ordering by magnitude keeps the order when a sign moves.
        let key = |term| (!self.is_const(term), self.float_magnitude(term), term);
        match (op, args) {
            (FloatOp::Add | FloatOp::Mul | FloatOp::Fma, &[a, b, ..]) if key(b) < key(a) => {
                let mut swapped = Args::from_slice(args);
                swapped.swap(0, 1);
                build(op, &swapped)
            }
            (FloatOp::Sub, &[a, b]) => build(FloatOp::Add, &[a, self.float_negate(b)]),
            (FloatOp::Add, &[k, x]) if is(k, neutral()) => Some(self.quieted(format, x)),
            (FloatOp::Add, &[x, y]) if x == y => build(FloatOp::Mul, &[self.constant(format.power_of_two(1)), x]),
            (FloatOp::Mul, &[k, x]) if is(k, format.one()) => Some(self.quieted(format, x)),
            (FloatOp::Div, &[x, k]) => {
                build(FloatOp::Mul, &[self.constant(exact_reciprocal(format, self.value(k)?)?), x])
            }
            (FloatOp::Fma, &[k, x, y]) if is(k, format.one()) => build(FloatOp::Add, &[x, y]),
            (FloatOp::Fma, &[x, y, k]) if is(k, neutral()) => build(FloatOp::Mul, &[x, y]),
            (FloatOp::Round(_), &[x]) => match self.op(self.resigned(x).map_or(x, |(whole, _)| whole)) {
                Op::Float(FloatOp::Round(_), inner, _) if inner == format => Some(self.quieted(format, x)),
                // Rounding an integer to nearest gives an integer or an infinity.
                Op::Float(FloatOp::FromSigned | FloatOp::FromUnsigned, inner, Rounding::NearestEven) => {
                    (inner == format).then_some(x)
                }
                _ => None,
            },
            (FloatOp::Convert(to), &[x]) if to == format => Some(self.quieted(format, x)),
            _ => None,
        }
    }

    fn move_signs(&self, op: FloatOp, format: Format, rounding: Rounding, args: &[Term]) -> Option<Term> {
        let sign = |index: usize| self.float_sign(args[index]);
        let sign = match op {
            FloatOp::Fma => {
                let (a, b) = (self.float_abs(args[0]), self.float_with_sign(args[1], self.bvxor(sign(0), sign(1))));
                return (a != args[0]).then(|| self.float_rounded(op, format, rounding, &[a, b, args[2]]));
            }
            _ if !rounding.is_symmetric() => return None,
            FloatOp::Mul | FloatOp::Div => self.bvxor(sign(0), sign(1)),
            FloatOp::Round(direction) if direction.is_symmetric() => sign(0),
            FloatOp::Rem | FloatOp::Convert(_) => sign(0),
            _ => return None,
        };
        let magnitudes: Args = args.iter().map(|&arg| self.float_abs(arg)).collect();
        (*magnitudes != *args).then(|| {
            let magnitude = self.float_rounded(op, format, rounding, &magnitudes);
            let magnitude = self.float_number(op.result(format), magnitude);
            self.quieted(op.result(format), self.float_with_sign(magnitude, sign))
        })
    }

    fn rewrite_from_integer(&self, op: FloatOp, format: Format, rounding: Rounding, x: Term) -> Option<Term> {
        let build = |op, x| Some(self.float_rounded(op, format, rounding, &[x]));
        match op {
            FloatOp::FromSigned if self.known_sign(x) == Some(false) => build(FloatOp::FromUnsigned, x),
            FloatOp::FromSigned => build(op, self.operand_of(Op::Sext, x)?),
            _ => {
                let needed = (self.width(x) - self.unsigned_range(x).1.leading_zeros()).max(1);
                if needed < self.width(x) { build(op, self.trunc(x, needed)) } else { None }
            }
        }
    }

    pub(super) fn rewrite_or_nan(&self, format: Format, number: Term, nan: Term) -> Option<Term> {
        let simpler = self.float_number(format, number);
        if simpler != number {
            return Some(self.float_or_nan(format, simpler, nan));
        }
        let (is_nan, preferred) = (self.float_is_nan(format, number), self.constant(format.nan()));
        match (is_nan, self.op(number)) {
            (Term::FALSE, _) => Some(number),
            (Term::TRUE, _) => Some(self.ite(self.float_is_nan(format, nan), nan, preferred)),
            (_, Op::Float(op, from, _)) if nan == preferred && op.result(from) == format => Some(number),
            _ => match self.as_ite(nan) {
                Some((condition, then, _)) if condition == is_nan => Some(self.float_or_nan(format, number, then)),
                Some((condition, _, otherwise)) if condition == self.not(is_nan) => {
                    Some(self.float_or_nan(format, number, otherwise))
                }
                _ => (self.float_number(format, nan) == number).then_some(nan),
            },
        }
    }

    /// `term` as the result of an operation that changes no number.
    pub(super) fn quieted(&self, format: Format, term: Term) -> Term {
        self.float_or_nan(format, term, self.constant(format.nan()))
    }
}

/// The reciprocal of a normal power of two, if it is normal too.
fn exact_reciprocal(format: Format, value: &Bv) -> Option<Bv> {
    let is_normal_power = |value: &Bv| {
        let exponent = value.extract(format.width() - 2, format.significand - 1);
        value.trunc(format.significand - 1).is_zero() && !exponent.is_zero() && !exponent.is_ones()
    };
    Some(FloatOp::Div.evaluate(format, &[&format.one(), value]))
        .filter(|r| is_normal_power(value) && is_normal_power(r))
}
