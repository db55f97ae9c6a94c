//! Floating-point operations that give the same result in a narrower format.

use crate::node::{Args, Op};
use crate::{FloatOp, Format, Rounding, Term, Terms};

impl Terms {
    pub(super) fn rewrite_float_width(
        &self,
        op: FloatOp,
        format: Format,
        rounding: Rounding,
        args: &[Term],
    ) -> Option<Term> {
        match op {
            FloatOp::Convert(to) => {
                if let Some((from, narrow)) = self.widened(format, args[0]) {
                    return Some(self.float_rounded(op, from, rounding, &[narrow]));
                }
                if let Some((condition, a, b)) =
                    self.as_ite(args[0]).filter(|_| self.is_widened_choice(format, args[0], 3))
                {
                    let convert = |arm| self.float_rounded(op, format, rounding, &[arm]);
                    return Some(self.ite(condition, convert(a), convert(b)));
                }
                let (whole, sign) = self.resigned(args[0])?;
                let direct = self.computed_in(to, format, whole).filter(|_| rounding == Rounding::NearestEven)?;
                let direct = self.float_number(to, direct);
                let same_sign = [(self.float_sign(whole), self.float_sign(direct))].into_iter().collect();
                Some(self.quieted(to, self.float_with_sign(direct, self.substitute(&[sign], &same_sign)[0])))
            }
            // These are exact, so they commute with widening.
            FloatOp::Round(_) | FloatOp::Rem => {
                let (from, _) = args.iter().find_map(|&arg| self.widened(format, arg))?;
                let narrow: Args = args.iter().map(|&arg| self.narrowed(format, arg, from)).collect::<Option<_>>()?;
                let holds_its_integers = from.greatest_exponent() >= i64::from(from.significand);
                holds_its_integers.then(|| self.float(FloatOp::Convert(format), from, &[self.float(op, from, &narrow)]))
            }
            _ => None,
        }
    }

    /// Whether `term` chooses among constants and widened numbers, with at most `depth` levels of `ite`.
    fn is_widened_choice(&self, format: Format, term: Term, depth: u32) -> bool {
        match self.as_ite(term) {
            Some((_, a, b)) => {
                depth > 0 && [a, b].into_iter().all(|arm| self.is_widened_choice(format, arm, depth - 1))
            }
            None => self.is_const(term) || self.widened(format, term).is_some(),
        }
    }

    /// The narrower number that `term` was converted from, with the sign that it has now.
    fn widened(&self, format: Format, term: Term) -> Option<(Format, Term)> {
        let (whole, sign) = self.resigned(term)?;
        let (Op::Float(FloatOp::Convert(to), from, _), &[narrow]) = self.view(whole) else { return None };
        (to == format && format.includes(from)).then(|| (from, self.float_with_sign(narrow, sign)))
    }

    /// The same number in the format `to`, if it plainly fits.
    fn narrowed(&self, format: Format, term: Term, to: Format) -> Option<Term> {
        if let Some(value) = self.value(term) {
            let narrow = FloatOp::Convert(to).evaluate(format, &[value]);
            return (FloatOp::Convert(format).evaluate(to, &[&narrow]) == *value).then(|| self.constant(narrow));
        }
        if let Some((from, narrow)) = self.widened(format, term) {
            return to.includes(from).then(|| self.float(FloatOp::Convert(to), from, &[narrow]));
        }
        let (whole, sign) = self.resigned(term)?;
        let (op, integer) = self.exact_integer(format, whole).filter(|&(op, integer)| self.fits(op, integer, to))?;
        Some(self.float_with_sign(self.float(op, to, &[integer]), sign))
    }

    /// The conversion and the integer, if `term` is an integer that needed no rounding.
    fn exact_integer(&self, format: Format, term: Term) -> Option<(FloatOp, Term)> {
        self.as_float_of_integer(format, term).filter(|&(op, integer)| self.fits(op, integer, format))
    }

    fn fits(&self, op: FloatOp, integer: Term, format: Format) -> bool {
        let bits = self.width(integer) - u32::from(op == FloatOp::FromSigned);
        bits <= format.significand && i64::from(bits) <= format.greatest_exponent()
    }

    /// The operation `wide` done in the format `to`, if that is the same as rounding its result a second time.
    fn computed_in(&self, to: Format, format: Format, wide: Term) -> Option<Term> {
        if let Some((op, integer)) = self.exact_integer(format, wide) {
            return Some(self.float(op, to, &[integer]));
        }
        let (Op::Float(op, own, Rounding::NearestEven), args) = self.view(wide) else { return None };
        // The wide format must hold any product of narrow numbers without overflow or underflow.
        let covers = format.exponent >= to.exponent + 2 && format.least_exponent() <= 2 * to.least_exponent();
        let precision = |&arg: &Term| self.widened(format, arg).map_or(to.significand, |(from, _)| from.significand);
        let is_innocuous = match op {
            FloatOp::Mul => args.iter().map(precision).sum::<u32>() <= format.significand,
            // Figueroa's bound for double rounding.
            FloatOp::Add | FloatOp::Div | FloatOp::Sqrt => {
                let keeps_precision = to.least_exponent() - 2 > -format.greatest_exponent();
                format.significand >= 2 * to.significand + 2 && keeps_precision
            }
            _ => false,
        };
        if own != format || !covers || !is_innocuous {
            return None;
        }
        let narrow: Args = args.iter().map(|&arg| self.narrowed(format, arg, to)).collect::<Option<_>>()?;
        Some(self.float(op, to, &narrow))
    }
}
