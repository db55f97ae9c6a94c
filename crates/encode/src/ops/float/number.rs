//! Formats, classes and order. All of these are tests of the bits.

use llrefine_ir::{FloatKind, FloatPredicate, Type};
use llrefine_smt::{Format, Term, Terms};

use crate::stop::{Result, unsupported};

pub(super) const IRREGULAR: &str = "an `x86_fp80` whose integer bit contradicts its exponent is not modelled";

/// A floating-point type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    /// The format of its unpacked values.
    pub format: Format,
}

impl Kind {
    /// The kind of a scalar, or of a vector's elements.
    pub fn of(ty: &Type) -> Result<Self> {
        let format = match ty.scalar() {
            Type::Float(FloatKind::Half) => Format::HALF,
            Type::Float(FloatKind::BFloat) => Format::BFLOAT,
            Type::Float(FloatKind::Float) => Format::SINGLE,
            Type::Float(FloatKind::Double) => Format::DOUBLE,
            Type::Float(FloatKind::X86Fp80) => Format::X87,
            Type::Float(FloatKind::Fp128) => Format::QUAD,
            other => return unsupported(format!("arithmetic on {other}")),
        };
        Ok(Self { format })
    }

    /// A value's bits in the IEEE layout. Only `x86_fp80` differs, by storing the integer bit.
    pub fn unpack(self, t: &Terms, bits: Term) -> Term {
        if self.format == Format::X87 { t.concat(t.extract(bits, 79, 64), t.trunc(bits, 63)) } else { bits }
    }

    /// The inverse of [`Self::unpack`].
    pub fn pack(self, t: &Terms, bits: Term) -> Term {
        if self.format != Format::X87 {
            return bits;
        }
        let integer = t.to_bv(t.not(t.is_zero(t.extract(bits, 77, 63))));
        t.concat_all(&[t.extract(bits, 78, 63), integer, t.trunc(bits, 63)])
    }

    /// When the bits are an encoding that no operation produces.
    pub fn is_irregular(self, t: &Terms, bits: Term) -> Term {
        if self.format == Format::X87 { t.eq(t.bit(bits, 63), t.is_zero(t.extract(bits, 78, 64))) } else { Term::FALSE }
    }
}

/// The exponent field.
pub(super) fn exponent(t: &Terms, format: Format, bits: Term) -> Term {
    t.extract(bits, format.width() - 2, format.significand - 1)
}

pub(super) fn is_subnormal(t: &Terms, format: Format, bits: Term) -> Term {
    let bits = t.float_number(format, bits);
    t.and(t.is_zero(exponent(t, format, bits)), t.not(t.float_is_zero(format, bits)))
}

pub(super) fn is_finite(t: &Terms, format: Format, bits: Term) -> Term {
    t.not(t.or(t.float_is_nan(format, bits), t.float_is_infinite(format, bits)))
}

pub(super) fn is_signalling(t: &Terms, format: Format, bits: Term) -> Term {
    t.and(t.float_is_nan(format, bits), t.not(t.bit(bits, format.significand - 2)))
}

/// `classes` has the bit order of `llvm.is.fpclass`.
pub(super) fn in_class(t: &Terms, format: Format, bits: Term, classes: u16) -> Term {
    let has = |bit: usize| t.bool(classes >> bit & 1 == 1);
    let number = t.float_number(format, bits);
    let (zero, subnormal) = (t.float_is_zero(format, number), is_subnormal(t, format, number));
    let normal = t.all([is_finite(t, format, number), t.not(zero), t.not(subnormal)]);
    let by_size = [t.float_is_infinite(format, number), normal, subnormal, zero].into_iter().enumerate();
    let signed = by_size.map(|(size, is)| t.and(is, t.ite(t.is_negative(number), has(2 + size), has(9 - size))));
    let nan = t.and(t.float_is_nan(format, number), t.ite(t.bit(bits, format.significand - 2), has(1), has(0)));
    t.any(signed.chain([nan]))
}

/// The order of numbers, with -0 below +0.
pub(super) fn is_below(t: &Terms, a: Term, b: Term) -> Term {
    let [x, y] = [a, b].map(|bits| t.float_magnitude(bits));
    let b_is_positive = t.not(t.is_negative(b));
    t.ite(t.is_negative(a), t.or(b_is_positive, t.ult(y, x)), t.and(b_is_positive, t.ult(x, y)))
}

pub(super) fn compare(t: &Terms, format: Format, predicate: FloatPredicate, a: Term, b: Term) -> Term {
    let [a, b] = [a, b].map(|bits| t.float_number(format, bits));
    let zeros = t.and(t.float_is_zero(format, a), t.float_is_zero(format, b));
    let less = |a, b| t.and(t.not(zeros), is_below(t, a, b));
    // A predicate and its inverse get complementary terms.
    let (outcome, inverted) = match (predicate.less, predicate.equal, predicate.greater) {
        (false, false, false) | (true, true, true) => (Term::FALSE, predicate.equal),
        (false, true, false) | (true, false, true) => (t.or(zeros, t.eq(a, b)), predicate.less),
        (true, false, false) | (false, true, true) => (less(a, b), predicate.equal),
        (false, false, true) | (true, true, false) => (less(b, a), predicate.equal),
    };
    let unordered = t.or(t.float_is_nan(format, a), t.float_is_nan(format, b));
    t.ite(unordered, t.bool(predicate.unordered), if inverted { t.not(outcome) } else { outcome })
}
