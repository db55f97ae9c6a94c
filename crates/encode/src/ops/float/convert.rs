//! Conversions, and the operations that take a float apart or scale it.

use llrefine_ir::{CastOp, FastMath, Type};
use llrefine_smt::{Bv, FloatOp, Format, Rounding, Term, Terms};

use super::nan::Origin;
use super::number::{Kind, exponent, is_finite};
use super::operation::Mode;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{ChoiceKind, Lane, Value};

/// A number rounded toward zero to an integer of `width` bits, and when it fits.
fn truncated(t: &Terms, format: Format, number: Term, width: u32, signed: bool) -> (Term, Term) {
    let (number, fraction, bias) = (t.float_number(format, number), format.significand - 1, format.greatest_exponent());
    let (magnitude, negative) = (t.float_magnitude(number), t.is_negative(number));
    let bound = |value: &Bv, rounding| {
        t.float_magnitude(t.constant(FloatOp::FromUnsigned.evaluate_rounded(format, rounding, &[value])))
    };
    // A number fits if its magnitude is below the first integer that does not.
    let power = Bv::power_of_two(width + 1, width - u32::from(signed));
    let below_least = if signed { power.add(&Bv::new(width + 1, 1)) } else { Bv::new(1, 1) };
    let fits = t.ult(magnitude, t.ite(negative, bound(&below_least, Rounding::Up), bound(&power, Rounding::Up)));

    let wide = (fraction + width).max(format.exponent + 1);
    let mantissa = t.zext(t.concat(t.ones(1), t.trunc(magnitude, fraction)), wide);
    let power = t.sub(exponent(t, format, number), t.sint(format.exponent, bias.into()));
    let shift = t.zext(t.trunc(power, (width.ilog2() + 1).min(format.exponent)), wide);
    let integer = t.extract(t.shl(mantissa, shift), fraction + width - 1, fraction);
    let integer = t.ite(t.ult(magnitude, t.float_magnitude(t.constant(format.one()))), t.zero(width), integer);
    (if signed { t.ite(negative, t.neg(integer), integer) } else { integer }, fits)
}

/// A format with the same precision, in which every number stays normal however far `ldexp` must move it.
fn roomy(format: Format) -> Format {
    Format { exponent: format.exponent + 3, ..format }
}

/// A number with another exponent field.
fn with_exponent(t: &Terms, format: Format, number: Term, exponent: Term) -> Term {
    t.concat_all(&[t.float_sign(number), exponent, t.trunc(number, format.significand - 1)])
}

/// `number` times two to the signed `power`.
pub(super) fn scaled(t: &Terms, format: Format, number: Term, power: Term, rounding: Rounding) -> Term {
    let is_normal = |power: &i64| power.unsigned_abs() < format.greatest_exponent().unsigned_abs();
    if let Some(power) = t.as_const(power).and_then(|power| power.to_i64()).filter(is_normal) {
        return t.float_rounded(FloatOp::Mul, format, rounding, &[t.constant(format.power_of_two(power)), number]);
    }
    let (wide, width) = (roomy(format), t.width(power).max(32));
    // Beyond this distance, every number overflows or vanishes.
    let far = i128::from(2 * format.greatest_exponent() + i64::from(format.significand) + 2);
    let (power, least, greatest) = (t.sext(power, width), t.sint(width, -far), t.sint(width, far));
    let power = t.ite(t.slt(power, least), least, t.ite(t.slt(greatest, power), greatest, power));
    let widened = t.float(FloatOp::Convert(wide), format, &[number]);
    let moved = with_exponent(t, wide, widened, t.add(exponent(t, wide, widened), t.trunc(power, wide.exponent)));
    let moves = t.all([is_finite(t, format, number), t.not(t.float_is_zero(format, number)), t.not(t.is_zero(power))]);
    t.ite(moves, t.float_rounded(FloatOp::Convert(format), wide, rounding, &[moved]), t.float_number(format, number))
}

impl Encoder<'_, '_> {
    pub fn float_cast(&mut self, op: CastOp, flags: FastMath, value: &[Lane], from: &Type, to: &Type) -> Result<Value> {
        value.iter().map(|&lane| self.convert(op, lane, from, to, Mode::new(flags))).collect()
    }

    pub(super) fn convert(&mut self, op: CastOp, lane: Lane, from: &Type, to: &Type, mode: Mode) -> Result<Lane> {
        let t = self.t;
        Ok(match op {
            CastOp::UiToFp | CastOp::SiToFp => {
                let op = if op == CastOp::SiToFp { FloatOp::FromSigned } else { FloatOp::FromUnsigned };
                let kind = Kind::of(to)?;
                let number = mode.rounded(t, |rounding| t.float_rounded(op, kind.format, rounding, &[lane.bits]));
                self.note_licence(mode.flags, None);
                self.flagged(kind, Lane::new(kind.pack(t, number), lane.poison), mode.flags)
            }
            CastOp::FpToUi | CastOp::FpToSi => {
                let (kind, width) = (Kind::of(from)?, self.context.layout.width(to.scalar()));
                let operand = self.take(kind, lane, mode);
                let (bits, fits) = truncated(t, kind.format, operand.bits, width, op == CastOp::FpToSi);
                Lane::new(
                    bits,
                    t.or(operand.poison, self.poison(t.not(fits), "", "the value does not fit the integer")),
                )
            }
            _ => {
                let (old, new) = (Kind::of(from)?, Kind::of(to)?);
                let (operand, op) = (self.take(old, lane, mode), FloatOp::Convert(new.format));
                let number = mode.rounded(t, |rounding| t.float_rounded(op, old.format, rounding, &[operand.bits]));
                self.note_licence(mode.flags, None);
                self.give(new, number, Origin::new(old.format, &[operand]), mode)
            }
        })
    }

    /// `llvm.fptosi.sat` and `llvm.fptoui.sat`.
    pub(super) fn saturating(&mut self, kind: Kind, lane: Lane, width: u32, signed: bool) -> Lane {
        let (t, operand) = (self.t, self.take(kind, lane, Mode::new(FastMath::default())));
        let (bits, fits) = truncated(t, kind.format, operand.bits, width, signed);
        let limits = if signed { [Bv::signed_min, Bv::signed_max] } else { [Bv::zero, Bv::ones] };
        let [least, greatest] = limits.map(|limit| t.constant(limit(width)));
        let limit = t.ite(t.is_negative(t.float_number(kind.format, operand.bits)), least, greatest);
        let bits = t.ite(t.float_is_nan(kind.format, operand.bits), t.zero(width), t.ite(fits, bits, limit));
        Lane::new(bits, operand.poison)
    }

    /// `llvm.lround` and `llvm.lrint`, whose result is any one value if it does not fit.
    pub(super) fn nearest_integer(&mut self, kind: Kind, lane: Lane, width: u32, mode: Mode) -> Lane {
        let (t, operand) = (self.t, self.take(kind, lane, mode));
        let rounded = mode.rounded(t, |rounding| t.float(FloatOp::Round(rounding), kind.format, &[operand.bits]));
        let (bits, fits) = truncated(t, kind.format, rounded, width, true);
        Lane::new(self.unspecified_unless(fits, bits), operand.poison)
    }

    fn unspecified_unless(&mut self, specified: Term, bits: Term) -> Term {
        let t = self.t;
        if specified == Term::TRUE { bits } else { t.ite(specified, bits, self.choose(ChoiceKind::Other, bits, bits)) }
    }

    /// `llvm.ldexp`.
    pub(super) fn scale(&mut self, kind: Kind, lane: Lane, power: Lane, mode: Mode) -> Lane {
        let (t, operand) = (self.t, self.take(kind, lane, mode));
        let number = mode.rounded(t, |rounding| scaled(t, kind.format, operand.bits, power.bits, rounding));
        self.note_licence(mode.flags, Some(t.float_magnitude(number)));
        self.give(kind, number, Origin::new(kind.format, &[operand]), mode).or_poison(t, power.poison)
    }

    /// `llvm.frexp`: the fraction and the exponent.
    pub(super) fn decompose(&mut self, kind: Kind, lane: Lane, width: u32, mode: Mode) -> [Lane; 2] {
        let (t, format, wide) = (self.t, kind.format, roomy(kind.format));
        let operand = self.take(kind, lane, mode);
        let number = t.float_number(format, operand.bits);
        let (finite, zero) = (is_finite(t, format, number), t.float_is_zero(format, number));
        let widened = t.float(FloatOp::Convert(wide), format, &[number]);
        let half = |format: Format| exponent(t, format, t.constant(format.power_of_two(-1)));
        let fraction = t.concat_all(&[t.float_sign(number), half(format), t.trunc(widened, format.significand - 1)]);
        let fraction = t.ite(t.and(finite, t.not(zero)), fraction, number);
        let power = t.resize(t.sub(exponent(t, wide, widened), half(wide)), width, true);
        let power = self.unspecified_unless(finite, t.ite(t.or(zero, t.not(finite)), t.zero(width), power));
        [self.give(kind, fraction, Origin::new(format, &[operand]), mode), Lane::new(power, operand.poison)]
    }

    /// `llvm.modf`: the fractional and the integral part.
    pub(super) fn split_integral(&mut self, kind: Kind, lane: Lane, mode: Mode) -> [Lane; 2] {
        let (t, format, operand) = (self.t, kind.format, self.take(kind, lane, mode));
        let number = t.float_number(format, operand.bits);
        let integral = t.float(FloatOp::Round(Rounding::TowardZero), format, &[number]);
        let rest = t.float(FloatOp::Sub, format, &[number, integral]);
        let rest = t.ite(t.float_is_infinite(format, number), t.zero(format.width()), rest);
        self.note_licence(mode.flags, Some(t.float_magnitude(rest)));
        [t.float_with_sign(rest, t.float_sign(number)), integral]
            .map(|part| self.give(kind, part, Origin::new(format, &[operand]), mode))
    }
}
