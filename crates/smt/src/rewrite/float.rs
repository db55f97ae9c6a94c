//! Floating-point identities. Each is exact because every NaN result is the same NaN.

use crate::node::{Args, Op};
use crate::{Bv, FloatOp, Format, Sort, Term, Terms};

impl Terms {
    pub(super) fn rewrite_float(&self, op: FloatOp, format: Format, args: &[Term]) -> Option<Term> {
        let is_nan = |&arg: &Term| self.is_const(arg) && self.float_is_nan(format, arg) == Term::TRUE;
        if !op.takes_integer() && args.iter().any(is_nan) {
            return Some(self.constant(op.result(format).nan()));
        }
        let sign = Bv::signed_min(format.width());
        let two = format.one().add(&Bv::power_of_two(format.width(), format.significand - 1));
        match (op, args) {
            (FloatOp::Add | FloatOp::Mul | FloatOp::Fma, &[a, b, ..]) if self.ordered(a, b) != (a, b) => {
                let mut swapped = Args::from_slice(args);
                swapped.swap(0, 1);
                Some(self.build(Op::Float(op, format), Sort::Bv(format.width()), &swapped))
            }
            (FloatOp::Sub, &[a, b]) => Some(self.float(FloatOp::Add, format, &[a, self.float_negate(b)])),
            (FloatOp::Add, &[k, x]) => (*self.value(k)? == sign).then(|| self.quieted(format, x)),
            (FloatOp::Mul, &[k, x]) => match self.value(k)? {
                k if *k == format.one() => Some(self.quieted(format, x)),
                k if *k == format.one().or(&sign) => Some(self.quieted(format, self.float_negate(x))),
                k => (*k == two).then(|| self.float(FloatOp::Add, format, &[x, x])),
            },
            (FloatOp::Div, &[x, k]) => {
                Some(self.float(FloatOp::Mul, format, &[self.constant(exact_reciprocal(format, self.value(k)?)?), x]))
            }
            (FloatOp::Fma, &[k, x, y]) if self.value(k) == Some(&format.one()) => {
                Some(self.float(FloatOp::Add, format, &[x, y]))
            }
            (FloatOp::Fma, &[x, y, k]) if self.value(k) == Some(&sign) => {
                Some(self.float(FloatOp::Mul, format, &[x, y]))
            }
            (FloatOp::Round(_), &[x]) => {
                matches!(self.op(x), Op::Float(FloatOp::Round(_), inner) if inner == format).then_some(x)
            }
            (FloatOp::Convert(to), &[x]) if to == format => Some(self.quieted(format, x)),
            (FloatOp::FromSigned, &[x]) if self.known_sign(x) == Some(false) => {
                Some(self.float(FloatOp::FromUnsigned, format, &[x]))
            }
            (FloatOp::FromSigned, &[x]) => Some(self.float(op, format, &[self.operand_of(Op::Sext, x)?])),
            (FloatOp::FromUnsigned, &[x]) => {
                let needed = (self.width(x) - self.unsigned_range(x).1.leading_zeros()).max(1);
                (needed < self.width(x)).then(|| self.float(op, format, &[self.trunc(x, needed)]))
            }
            _ => None,
        }
    }

    pub(crate) fn float_is_nan(&self, format: Format, term: Term) -> Term {
        let magnitude = format.width() - 1;
        self.ult(self.constant(format.infinity().trunc(magnitude)), self.trunc(term, magnitude))
    }

    fn float_negate(&self, term: Term) -> Term {
        self.bvxor(term, self.constant(Bv::signed_min(self.width(term))))
    }

    /// `term` as the result of an operation that changes no number.
    fn quieted(&self, format: Format, term: Term) -> Term {
        self.ite(self.float_is_nan(format, term), self.constant(format.nan()), term)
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
