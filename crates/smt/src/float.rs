//! Floating-point operations on bit patterns, and their exact evaluation in any IEEE-style format.

use num_bigint::{BigInt, BigUint, Sign};

use crate::Bv;

/// An IEEE-style format, with the widths that SMT-LIB uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Format {
    /// Bits of exponent.
    pub exponent: u32,
    /// Bits of precision, counting the hidden bit.
    pub significand: u32,
}

/// A direction for rounding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rounding {
    /// To nearest, ties to even.
    NearestEven,
    /// To nearest, ties away from zero.
    NearestAway,
    /// Toward zero.
    TowardZero,
    /// Toward positive infinity.
    Up,
    /// Toward negative infinity.
    Down,
}

impl Rounding {
    /// Every direction.
    pub const ALL: [Self; 5] = [Self::NearestEven, Self::NearestAway, Self::TowardZero, Self::Up, Self::Down];

    /// Whether it treats a number and its negation alike.
    pub(crate) fn is_symmetric(self) -> bool {
        !matches!(self, Self::Up | Self::Down)
    }
}

/// An operation whose exact result is rounded once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatOp {
    /// `a + b`.
    Add,
    /// `a - b`.
    Sub,
    /// `a * b`.
    Mul,
    /// `a / b`.
    Div,
    /// C's `fmod`, which has the sign of `a`.
    Rem,
    /// `a * b + c`, rounded once.
    Fma,
    /// The square root.
    Sqrt,
    /// An integral value in the same format.
    Round(Rounding),
    /// Conversion to this format.
    Convert(Format),
    /// Conversion from a signed integer of any width.
    FromSigned,
    /// Conversion from an unsigned integer of any width.
    FromUnsigned,
}

impl FloatOp {
    pub(crate) fn arity(self) -> usize {
        match self {
            Self::Sqrt | Self::Round(_) | Self::Convert(_) | Self::FromSigned | Self::FromUnsigned => 1,
            Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Rem => 2,
            Self::Fma => 3,
        }
    }

    pub(crate) fn takes_integer(self) -> bool {
        matches!(self, Self::FromSigned | Self::FromUnsigned)
    }

    pub(crate) fn result(self, format: Format) -> Format {
        if let Self::Convert(to) = self { to } else { format }
    }

    /// The result on constant operands, rounded to nearest with ties to even.
    pub fn evaluate(self, format: Format, args: &[&Bv]) -> Bv {
        self.evaluate_rounded(format, Rounding::NearestEven, args)
    }

    /// The result on constant operands.
    pub fn evaluate_rounded(self, format: Format, rounding: Rounding, args: &[&Bv]) -> Bv {
        let arg = |index: usize| format.decode(args[index]);
        let exact = match self {
            Self::Add => arg(0).add(arg(1), rounding),
            Self::Sub => arg(0).add(arg(1).negated(), rounding),
            Self::Mul => arg(0).mul(arg(1)),
            Self::Div => arg(0).div(arg(1), format.significand),
            Self::Rem => arg(0).rem(arg(1)),
            Self::Fma => arg(0).mul(arg(1)).add(arg(2), rounding),
            Self::Sqrt => arg(0).sqrt(format.significand),
            Self::Round(rounding) => arg(0).round(rounding),
            Self::Convert(_) => arg(0),
            Self::FromSigned => Real::Finite(args[0].is_negative(), args[0].abs().to_big(), 0),
            Self::FromUnsigned => Real::Finite(false, args[0].to_big(), 0),
        };
        self.result(format).encode(exact, rounding)
    }
}

impl Format {
    /// IEEE binary16.
    pub const HALF: Self = Self { exponent: 5, significand: 11 };
    /// The top half of binary32.
    pub const BFLOAT: Self = Self { exponent: 8, significand: 8 };
    /// IEEE binary32.
    pub const SINGLE: Self = Self { exponent: 8, significand: 24 };
    /// IEEE binary64.
    pub const DOUBLE: Self = Self { exponent: 11, significand: 53 };
    /// The x87 extended format without its explicit integer bit, so 79 bits wide.
    pub const X87: Self = Self { exponent: 15, significand: 64 };
    /// IEEE binary128.
    pub const QUAD: Self = Self { exponent: 15, significand: 113 };

    /// The width of a bit pattern.
    pub fn width(self) -> u32 {
        self.exponent + self.significand
    }

    /// Positive infinity.
    pub fn infinity(self) -> Bv {
        Bv::ones(self.exponent).zext(self.width()).shl_by(self.significand - 1)
    }

    /// The positive quiet NaN with no payload.
    pub fn nan(self) -> Bv {
        self.infinity().or(&Bv::power_of_two(self.width(), self.significand - 2))
    }

    /// The number one.
    pub fn one(self) -> Bv {
        Bv::signed_max(self.exponent).zext(self.width()).shl_by(self.significand - 1)
    }

    /// Two to a power, which must give a normal number.
    pub fn power_of_two(self, power: i64) -> Bv {
        self.one().add(&Bv::from_i128(self.width(), power.into()).shl_by(self.significand - 1))
    }

    /// The exponent of the greatest number, which is also the bias.
    pub fn greatest_exponent(self) -> i64 {
        (1 << (self.exponent - 1)) - 1
    }

    /// Whether a bit pattern is a NaN.
    pub fn is_nan(self, bits: &Bv) -> bool {
        self.infinity().ult(&bits.and(&Bv::signed_max(self.width())))
    }

    /// Whether every number of `other` is one of this format too.
    pub fn includes(self, other: Self) -> bool {
        self.exponent >= other.exponent && self.significand >= other.significand
    }

    /// The exponent of the smallest subnormal.
    pub(crate) fn least_exponent(self) -> i64 {
        3 - (1 << (self.exponent - 1)) - i64::from(self.significand)
    }

    fn decode(self, bits: &Bv) -> Real {
        let fraction = bits.trunc(self.significand - 1);
        let exponent = bits.extract(self.width() - 2, self.significand - 1);
        if exponent.is_ones() {
            return if fraction.is_zero() { Real::Infinite(bits.is_negative()) } else { Real::Nan };
        }
        let field = exponent.zext(64).to_i64().expect("an exponent is narrow");
        let mantissa = Bv::from_bool(field != 0).concat(&fraction);
        Real::Finite(bits.is_negative(), mantissa.to_big(), self.least_exponent() + field.max(1) - 1)
    }

    fn encode(self, value: Real, rounding: Rounding) -> Bv {
        let (negative, magnitude) = match value {
            Real::Nan => return self.nan(),
            Real::Infinite(negative) => (negative, self.infinity().to_big()),
            Real::Finite(negative, mantissa, _) if mantissa.bits() == 0 => (negative, mantissa),
            Real::Finite(negative, mantissa, exponent) => {
                let top = exponent + mantissa.bits().cast_signed();
                let unit = (top - i64::from(self.significand)).max(self.least_exponent());
                let rounded = shift_rounding(mantissa, unit - exponent, rounding, negative);
                let away = if negative { Rounding::Up } else { Rounding::Down };
                let stays_finite = rounding == Rounding::TowardZero || rounding == away;
                let greatest = self.infinity().to_big() - u8::from(stays_finite);
                // Adding lets the hidden bit, and any carry out of it, raise the exponent field.
                let field = BigUint::from((unit - self.least_exponent()).unsigned_abs());
                (negative, ((field << (self.significand - 1)) + rounded).min(greatest))
            }
        };
        Bv::from_bool(negative).concat(&Bv::from_big(self.width() - 1, &magnitude))
    }
}

/// `magnitude / 2^shift`, rounded as a number with the given sign.
fn shift_rounding(magnitude: BigUint, shift: i64, rounding: Rounding, negative: bool) -> BigUint {
    let distance = shift.unsigned_abs();
    if shift <= 0 {
        return magnitude << distance;
    }
    let half = magnitude.bit(distance - 1);
    let below_half = magnitude.trailing_zeros().is_some_and(|zeros| zeros < distance - 1);
    let away = match rounding {
        Rounding::NearestEven => half && (below_half || magnitude.bit(distance)),
        Rounding::NearestAway => half,
        Rounding::TowardZero => false,
        Rounding::Up => !negative && (half || below_half),
        Rounding::Down => negative && (half || below_half),
    };
    (magnitude >> distance) + u8::from(away)
}

/// An unrounded value. The flag is the sign, and a finite magnitude is `mantissa * 2^exponent`.
enum Real {
    Nan,
    Infinite(bool),
    Finite(bool, BigUint, i64),
}

use Real::{Finite, Infinite, Nan};

impl Real {
    fn is_zero(&self) -> bool {
        matches!(self, Finite(_, mantissa, _) if mantissa.bits() == 0)
    }

    /// A truncated result. One extra low bit records that something was lost, which is all rounding needs.
    fn truncated(negative: bool, mantissa: BigUint, exponent: i64, inexact: bool) -> Self {
        Finite(negative, (mantissa << 1u8) + u8::from(inexact), exponent - 1)
    }

    fn negated(self) -> Self {
        match self {
            Nan => Nan,
            Infinite(negative) => Infinite(!negative),
            Finite(negative, mantissa, exponent) => Finite(!negative, mantissa, exponent),
        }
    }

    fn add(self, other: Self, rounding: Rounding) -> Self {
        match (self, other) {
            (Nan, _) | (_, Nan) => Nan,
            (Infinite(s), Infinite(t)) if s != t => Nan,
            (Infinite(s), _) | (_, Infinite(s)) => Infinite(s),
            (Finite(s, a, e), Finite(t, b, f)) => {
                let unit = e.min(f);
                let signed = |negative, mantissa: BigUint, exponent: i64| {
                    BigInt::from_biguint(if negative { Sign::Minus } else { Sign::Plus }, mantissa << (exponent - unit))
                };
                let (sign, sum) = (signed(s, a, e) + signed(t, b, f)).into_parts();
                let zero_is_negative = if rounding == Rounding::Down { s || t } else { s && t };
                Finite(if sign == Sign::NoSign { zero_is_negative } else { sign == Sign::Minus }, sum, unit)
            }
        }
    }

    fn mul(self, other: Self) -> Self {
        let has_zero = self.is_zero() || other.is_zero();
        match (self, other) {
            (Nan, _) | (_, Nan) => Nan,
            (Finite(s, a, e), Finite(t, b, f)) => Finite(s != t, a * b, e + f),
            _ if has_zero => Nan,
            (Infinite(s) | Finite(s, ..), Infinite(t) | Finite(t, ..)) => Infinite(s != t),
        }
    }

    fn div(self, other: Self, precision: u32) -> Self {
        let (zero_dividend, zero_divisor) = (self.is_zero(), other.is_zero());
        match (self, other) {
            (Nan, _) | (_, Nan) | (Infinite(_), Infinite(_)) => Nan,
            _ if zero_dividend && zero_divisor => Nan,
            (Infinite(s), Finite(t, ..)) => Infinite(s != t),
            (Finite(s, ..), Infinite(t)) => Finite(s != t, BigUint::ZERO, 0),
            (Finite(s, ..), Finite(t, ..)) if zero_divisor => Infinite(s != t),
            (Finite(s, a, e), Finite(t, b, f)) => {
                let extra = 2 * i64::from(precision) + 2;
                let scaled = a << extra;
                let quotient = &scaled / &b;
                let inexact = &quotient * b != scaled;
                Self::truncated(s != t, quotient, e - f - extra, inexact)
            }
        }
    }

    fn rem(self, other: Self) -> Self {
        let zero_divisor = other.is_zero();
        match (self, other) {
            (Nan | Infinite(_), _) | (_, Nan) => Nan,
            _ if zero_divisor => Nan,
            (dividend, Infinite(_)) => dividend,
            (Finite(s, a, e), Finite(_, b, f)) => {
                let unit = e.min(f);
                Finite(s, (a << (e - unit)) % (b << (f - unit)), unit)
            }
        }
    }

    fn sqrt(self, precision: u32) -> Self {
        match self {
            _ if self.is_zero() => self,
            Nan | Infinite(true) | Finite(true, ..) => Nan,
            Infinite(false) => self,
            Finite(false, mantissa, exponent) => {
                let extra = 2 * i64::from(precision) + 4 + (exponent & 1);
                let scaled = mantissa << extra;
                let root = scaled.sqrt();
                let inexact = &root * &root != scaled;
                Self::truncated(false, root, (exponent - extra) / 2, inexact)
            }
        }
    }

    fn round(self, rounding: Rounding) -> Self {
        match self {
            Finite(negative, mantissa, exponent) if exponent < 0 => {
                Finite(negative, shift_rounding(mantissa, -exponent, rounding, negative), 0)
            }
            integral => integral,
        }
    }
}
