//! Bit-vector constants of any width.

use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};

/// A bit-vector constant. Operations have their SMT-LIB meaning and need operands of one width.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bv {
    width: u32,
    bits: Bits,
}

/// `Big` is used exactly when the width exceeds 128, so equal values have equal representations.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Bits {
    Small(u128),
    Big(Arc<BigUint>),
}

/// The low `width` bits set, saturating at 128.
#[inline]
pub(crate) fn mask(width: u32) -> u128 {
    if width >= 128 { u128::MAX } else { (1 << width) - 1 }
}

fn big_mask(width: u32) -> BigUint {
    (BigUint::from(1u8) << width) - 1u8
}

impl Bv {
    /// The low `width` bits of `value`.
    #[inline]
    pub fn new(width: u32, value: u128) -> Self {
        let bits = if width <= 128 { Bits::Small(value & mask(width)) } else { Bits::Big(Arc::new(value.into())) };
        Self { width, bits }
    }

    /// `value` in two's complement, truncated or sign-extended.
    pub fn from_i128(width: u32, value: i128) -> Self {
        Self::new(128, value.cast_unsigned()).resize(width, true)
    }

    /// The low `width` bits of `value`.
    pub fn from_big(width: u32, value: &BigUint) -> Self {
        if width <= 128 {
            let mut digits = value.iter_u64_digits().map(u128::from);
            let low = digits.next().unwrap_or(0);
            return Self::new(width, low | (digits.next().unwrap_or(0) << 64));
        }
        let value = if value.bits() > width.into() { value & big_mask(width) } else { value.clone() };
        Self { width, bits: Bits::Big(Arc::new(value)) }
    }

    /// One bit, which is how a model holds a Boolean.
    #[inline]
    pub fn from_bool(value: bool) -> Self {
        Self::new(1, value.into())
    }

    /// No bit set.
    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    /// Every bit set.
    pub fn ones(width: u32) -> Self {
        if width <= 128 { Self::new(width, u128::MAX) } else { Self::from_big(width, &big_mask(width)) }
    }

    /// Only bit `index` set.
    pub fn power_of_two(width: u32, index: u32) -> Self {
        Self::new(width, 1).shl_by(index)
    }

    /// The most negative value.
    pub fn signed_min(width: u32) -> Self {
        Self::power_of_two(width, width - 1)
    }

    /// The most positive value.
    pub fn signed_max(width: u32) -> Self {
        Self::signed_min(width).not()
    }

    /// The number of bits.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The unsigned value.
    pub fn to_big(&self) -> BigUint {
        match &self.bits {
            Bits::Small(value) => (*value).into(),
            Bits::Big(value) => (**value).clone(),
        }
    }

    /// The signed value.
    pub fn to_signed_big(&self) -> BigInt {
        BigInt::from_biguint(if self.is_negative() { Sign::Minus } else { Sign::Plus }, self.abs().to_big())
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        match &self.bits {
            Bits::Small(value) => Some(*value),
            Bits::Big(value) => u128::try_from(&**value).ok(),
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        let magnitude = i128::from(self.abs().to_u64()?);
        (if self.is_negative() { -magnitude } else { magnitude }).try_into().ok()
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u128() == Some(0)
    }

    /// Whether the unsigned value is one.
    pub fn is_one(&self) -> bool {
        self.to_u128() == Some(1)
    }

    /// Whether every bit is set.
    pub fn is_ones(&self) -> bool {
        self.popcount() == self.width
    }

    /// Whether the top bit is set.
    pub fn is_negative(&self) -> bool {
        self.bit(self.width - 1)
    }

    /// Bit `index`, counted from the least significant.
    pub fn bit(&self, index: u32) -> bool {
        match &self.bits {
            Bits::Small(value) => index < 128 && (value >> index) & 1 == 1,
            Bits::Big(value) => value.bit(index.into()),
        }
    }

    /// The number of set bits.
    pub fn popcount(&self) -> u32 {
        match &self.bits {
            Bits::Small(value) => value.count_ones(),
            Bits::Big(value) => self.clamp_to_width(value.count_ones()),
        }
    }

    /// The number of zeros above the highest set bit; the width for zero.
    pub fn leading_zeros(&self) -> u32 {
        match &self.bits {
            Bits::Small(value) => value.leading_zeros() - (128 - self.width),
            Bits::Big(value) => self.width - self.clamp_to_width(value.bits()),
        }
    }

    /// The number of zeros below the lowest set bit; the width for zero.
    pub fn trailing_zeros(&self) -> u32 {
        match &self.bits {
            Bits::Small(value) => value.trailing_zeros().min(self.width),
            Bits::Big(value) => self.clamp_to_width(value.trailing_zeros().unwrap_or(u64::MAX)),
        }
    }

    /// The exponent, if the unsigned value is a power of two.
    pub fn exact_log2(&self) -> Option<u32> {
        (self.popcount() == 1).then(|| self.trailing_zeros())
    }

    fn clamp_to_width(&self, count: u64) -> u32 {
        u32::try_from(count).map_or(self.width, |count| count.min(self.width))
    }

    /// The value as a shift amount. Every amount from the width up has the same effect.
    pub(crate) fn shift_amount(&self) -> u32 {
        self.clamp_to_width(self.to_u64().unwrap_or(u64::MAX))
    }

    #[inline]
    fn zip(
        &self,
        other: &Self,
        small: impl FnOnce(u128, u128) -> u128,
        big: impl FnOnce(&BigUint, &BigUint) -> BigUint,
    ) -> Self {
        assert_eq!(self.width, other.width, "operands differ in width");
        match (&self.bits, &other.bits) {
            (Bits::Small(a), Bits::Small(b)) => Self::new(self.width, small(*a, *b)),
            _ => Self::from_big(self.width, &big(&self.to_big(), &other.to_big())),
        }
    }

    /// Wrapping addition.
    pub fn add(&self, other: &Self) -> Self {
        self.zip(other, u128::wrapping_add, |a, b| a + b)
    }

    /// Wrapping subtraction.
    pub fn sub(&self, other: &Self) -> Self {
        self.zip(other, u128::wrapping_sub, |a, b| a + (BigUint::from(1u8) << self.width) - b)
    }

    /// Wrapping multiplication.
    pub fn mul(&self, other: &Self) -> Self {
        self.zip(other, u128::wrapping_mul, |a, b| a * b)
    }

    /// Wrapping negation.
    pub fn neg(&self) -> Self {
        Self::zero(self.width).sub(self)
    }

    /// The magnitude of the signed value, to be read as unsigned.
    pub fn abs(&self) -> Self {
        self.negate_if(self.is_negative())
    }

    fn negate_if(&self, condition: bool) -> Self {
        if condition { self.neg() } else { self.clone() }
    }

    /// Unsigned division; all ones for a zero divisor.
    pub fn udiv(&self, other: &Self) -> Self {
        if other.is_zero() { Self::ones(self.width) } else { self.zip(other, |a, b| a / b, |a, b| a / b) }
    }

    /// Unsigned remainder; the dividend for a zero divisor.
    pub fn urem(&self, other: &Self) -> Self {
        if other.is_zero() { self.clone() } else { self.zip(other, |a, b| a % b, |a, b| a % b) }
    }

    /// Signed division, rounding toward zero.
    pub fn sdiv(&self, other: &Self) -> Self {
        self.abs().udiv(&other.abs()).negate_if(self.is_negative() != other.is_negative())
    }

    /// Signed remainder, with the sign of the dividend.
    pub fn srem(&self, other: &Self) -> Self {
        self.abs().urem(&other.abs()).negate_if(self.is_negative())
    }

    /// The multiplicative inverse of an odd value.
    pub(crate) fn inverse(&self) -> Self {
        // Newton's iteration doubles the number of correct low bits each time.
        let two = Self::new(self.width, 2);
        (0..=self.width.ilog2()).fold(self.clone(), |guess, _| guess.mul(&two.sub(&self.mul(&guess))))
    }

    /// Bitwise and.
    pub fn and(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & b, |a, b| a & b)
    }

    /// Bitwise or.
    pub fn or(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a | b, |a, b| a | b)
    }

    /// Bitwise exclusive or.
    pub fn xor(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    /// Bitwise complement.
    pub fn not(&self) -> Self {
        self.xor(&Self::ones(self.width))
    }

    /// Left shift.
    pub fn shl(&self, amount: &Self) -> Self {
        self.shl_by(amount.shift_amount())
    }

    /// Logical right shift.
    pub fn lshr(&self, amount: &Self) -> Self {
        self.lshr_by(amount.shift_amount())
    }

    /// Arithmetic right shift.
    pub fn ashr(&self, amount: &Self) -> Self {
        if self.is_negative() { self.not().lshr(amount).not() } else { self.lshr(amount) }
    }

    /// Left shift by a plain number.
    pub fn shl_by(&self, amount: u32) -> Self {
        match &self.bits {
            Bits::Small(value) => Self::new(self.width, value.checked_shl(amount).unwrap_or(0)),
            Bits::Big(value) => Self::from_big(self.width, &(&**value << amount.min(self.width))),
        }
    }

    /// Logical right shift by a plain number.
    pub fn lshr_by(&self, amount: u32) -> Self {
        match &self.bits {
            Bits::Small(value) => Self::new(self.width, value.checked_shr(amount).unwrap_or(0)),
            Bits::Big(value) => Self::from_big(self.width, &(&**value >> amount)),
        }
    }

    /// Unsigned less than.
    pub fn ult(&self, other: &Self) -> bool {
        assert_eq!(self.width, other.width, "operands differ in width");
        self.bits < other.bits
    }

    /// Unsigned less than or equal.
    pub fn ule(&self, other: &Self) -> bool {
        !other.ult(self)
    }

    /// Signed less than.
    pub fn slt(&self, other: &Self) -> bool {
        self.ult(other) != (self.is_negative() != other.is_negative())
    }

    /// Signed less than or equal.
    pub fn sle(&self, other: &Self) -> bool {
        !other.slt(self)
    }

    /// Whether the exact product does not fit.
    pub fn mul_overflows(&self, other: &Self, signed: bool) -> bool {
        let wide = 2 * self.width;
        self.resize(wide, signed).mul(&other.resize(wide, signed)) != self.mul(other).resize(wide, signed)
    }

    /// Bits `high` down to `low`, both included.
    pub fn extract(&self, high: u32, low: u32) -> Self {
        self.lshr_by(low).trunc(high - low + 1)
    }

    /// `self` above `low`.
    pub fn concat(&self, low: &Self) -> Self {
        let width = self.width + low.width;
        self.zext(width).shl_by(low.width).or(&low.zext(width))
    }

    /// Zero extension to `width`.
    pub fn zext(&self, width: u32) -> Self {
        self.resize(width, false)
    }

    /// Sign extension to `width`.
    pub fn sext(&self, width: u32) -> Self {
        self.resize(width, true)
    }

    /// The low `width` bits.
    pub fn trunc(&self, width: u32) -> Self {
        self.resize(width, false)
    }

    /// Truncation or extension, whichever reaches `width`.
    pub fn resize(&self, width: u32, signed: bool) -> Self {
        if signed && self.is_negative() {
            return self.not().resize(width, false).not();
        }
        match &self.bits {
            Bits::Small(value) => Self::new(width, *value),
            Bits::Big(value) => Self::from_big(width, value),
        }
    }
}

/// The unsigned value in decimal.
impl fmt::Display for Bv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.bits {
            Bits::Small(value) => value.fmt(f),
            Bits::Big(value) => value.fmt(f),
        }
    }
}

impl fmt::LowerHex for Bv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::LowerHex::fmt(&self.to_big(), f)
    }
}

impl fmt::Debug for Bv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self:#x}", self.width)
    }
}
