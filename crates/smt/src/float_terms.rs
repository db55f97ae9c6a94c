//! Building floating-point terms. A float is its bit pattern, and only arithmetic needs an operator of its own.

use crate::node::Op;
use crate::{FloatOp, Format, Rounding, Sort, Term, Terms};

/// How many nested `ite`s are searched for a choice of NaN.
const CHOICE_DEPTH: u32 = 4;

impl Terms {
    /// [`Self::float_rounded`] to nearest, ties to even.
    pub fn float(&self, op: FloatOp, format: Format, args: &[Term]) -> Term {
        self.float_rounded(op, format, Rounding::NearestEven, args)
    }

    /// A floating-point operation on bit patterns. Any NaN result is [`Format::nan`].
    ///
    /// `format` is that of the operands, or of the result where the operand is an integer.
    pub fn float_rounded(&self, op: FloatOp, format: Format, rounding: Rounding, args: &[Term]) -> Term {
        assert_eq!(args.len(), op.arity(), "wrong number of operands for {op:?}");
        for &arg in args {
            let fits = self.sort(arg) == Sort::Bv(format.width());
            assert!(fits || op.takes_integer() && self.sort(arg) != Sort::Bool, "the operand is not a {format:?}");
        }
        self.build(Op::Float(op, format, rounding), Sort::Bv(op.result(format).width()), args)
    }

    /// `number`, unless it is a NaN. Then it is `nan`, or [`Format::nan`] if that is no NaN.
    ///
    /// Unlike an `ite`, this lets arithmetic and comparisons see that the choice of NaN does not concern them.
    pub fn float_or_nan(&self, format: Format, number: Term, nan: Term) -> Term {
        assert_eq!(self.common_width(number, nan), format.width(), "the operands are not {format:?}");
        self.build(Op::OrNan(format), Sort::Bv(format.width()), &[number, nan])
    }

    /// A simpler term that is the same number as `term`, and some NaN when that is one.
    pub fn float_number(&self, format: Format, term: Term) -> Term {
        if self.config().rewrite { self.number_within(format, term, CHOICE_DEPTH) } else { term }
    }

    fn number_within(&self, format: Format, term: Term, depth: u32) -> Term {
        if let Some((condition, a, b)) = self.as_ite(term) {
            let arm = |arm| if depth == 0 { arm } else { self.number_within(format, arm, depth - 1) };
            let arms = (arm(a), arm(b));
            return if arms == (a, b) { term } else { self.ite(condition, arms.0, arms.1) };
        }
        match self.view(term) {
            (Op::OrNan(own), &[number, _]) if own == format => number,
            (Op::Concat | Op::BvXor, _) if depth > 0 => {
                let Some((whole, sign)) = self.resigned(term) else { return term };
                match self.number_within(format, whole, depth - 1) {
                    number if number == whole => self.float_with_sign(whole, sign),
                    number => {
                        let sign = self.substitute(&[sign], &[(whole, number)].into_iter().collect())[0];
                        self.float_with_sign(number, sign)
                    }
                }
            }
            _ => term,
        }
    }

    /// The term that `term` differs from in its top bit only, and that bit.
    pub(crate) fn resigned(&self, term: Term) -> Option<(Term, Term)> {
        let width = self.width(term);
        let whole = match self.view(term) {
            (Op::BvXor, &[k, whole]) if self.value(k)?.exact_log2() == Some(width - 1) => {
                return Some((whole, self.bvnot(self.float_sign(whole))));
            }
            _ => match self.view(self.trunc(term, width - 1)) {
                (Op::Extract { low: 0 }, &[whole]) => whole,
                _ => return None,
            },
        };
        (self.width(whole) == width).then(|| (whole, self.float_sign(term)))
    }

    /// The conversion and the integer, if `term` is an integer rounded to nearest.
    pub fn as_float_of_integer(&self, format: Format, term: Term) -> Option<(FloatOp, Term)> {
        let (Op::Float(op, own, Rounding::NearestEven), &[integer]) = self.view(term) else { return None };
        (op.takes_integer() && own == format).then_some((op, integer))
    }

    /// The sign, as one bit.
    pub fn float_sign(&self, term: Term) -> Term {
        self.extract(term, self.width(term) - 1, self.width(term) - 1)
    }

    /// Every bit but the sign.
    pub fn float_magnitude(&self, term: Term) -> Term {
        let whole = self.resigned(term).map_or(term, |(whole, _)| whole);
        self.trunc(whole, self.width(term) - 1)
    }

    /// `term` with another sign bit.
    pub fn float_with_sign(&self, term: Term, sign: Term) -> Term {
        self.concat(sign, self.float_magnitude(term))
    }

    /// `term` with its sign bit flipped.
    pub fn float_negate(&self, term: Term) -> Term {
        self.float_with_sign(term, self.bvnot(self.float_sign(term)))
    }

    /// `term` with its sign bit cleared.
    pub fn float_abs(&self, term: Term) -> Term {
        self.float_with_sign(term, self.zero(1))
    }

    /// Whether `term` is a NaN.
    pub fn float_is_nan(&self, format: Format, term: Term) -> Term {
        let term = self.float_number(format, term);
        if self.config().rewrite
            && let (Op::Float(op, from, _), args) = self.view(self.resigned(term).map_or(term, |(whole, _)| whole))
            && op.result(from) == format
        {
            match op {
                FloatOp::FromSigned | FloatOp::FromUnsigned => return Term::FALSE,
                FloatOp::Round(_) | FloatOp::Convert(_) => return self.has_nan_pattern(from, args[0]),
                _ => {}
            }
        }
        self.has_nan_pattern(format, term)
    }

    /// [`Self::float_is_nan`] as a test of the bits, which a lemma about an opaque term needs.
    pub(crate) fn has_nan_pattern(&self, format: Format, term: Term) -> Term {
        self.ult(self.float_magnitude(self.constant(format.infinity())), self.float_magnitude(term))
    }

    /// Whether `term` is an infinity.
    pub fn float_is_infinite(&self, format: Format, term: Term) -> Term {
        let magnitude = self.float_magnitude(self.float_number(format, term));
        self.eq(self.float_magnitude(self.constant(format.infinity())), magnitude)
    }

    /// Whether `term` is a zero of either sign.
    pub fn float_is_zero(&self, format: Format, term: Term) -> Term {
        self.is_zero(self.float_magnitude(self.float_number(format, term)))
    }
}
