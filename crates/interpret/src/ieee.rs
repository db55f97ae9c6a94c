//! IEEE-754 arithmetic on bit patterns, in the default environment. The bits of a NaN result mean nothing here.

use std::cmp::Ordering;

use llrefine_ir::{FloatKind, FloatOp};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use crate::bits::{low64, ones, sign_bit, signed, wrap};

/// A format other than `ppc_fp128`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Format(FloatKind);

macro_rules! in_format {
    ($format:expr, $F:ident => $body:expr) => {
        match $format.0 {
            FloatKind::Half => {
                type $F = Half;
                $body
            }
            FloatKind::BFloat => {
                type $F = BFloat;
                $body
            }
            FloatKind::Float => {
                type $F = Single;
                $body
            }
            FloatKind::Double => {
                type $F = Double;
                $body
            }
            FloatKind::X86Fp80 => {
                type $F = X87DoubleExtended;
                $body
            }
            FloatKind::Fp128 | FloatKind::PpcFp128 => {
                type $F = Quad;
                $body
            }
        }
    };
}

impl Format {
    pub const DOUBLE: Self = Self(FloatKind::Double);

    pub fn new(kind: FloatKind) -> Option<Self> {
        (kind != FloatKind::PpcFp128).then_some(Self(kind))
    }

    pub fn width(self) -> u32 {
        self.0.width()
    }

    pub fn sign(self) -> u128 {
        sign_bit(self.width())
    }

    /// The bits after the binary point. The highest is a NaN's quiet bit.
    pub fn fraction(self) -> u32 {
        crate::bits::small(in_format!(self, F => F::PRECISION)) - 1
    }

    /// The NaN with a zero payload.
    pub fn preferred_nan(self) -> u128 {
        in_format!(self, F => F::NAN.to_bits())
    }

    /// Whether an operation could give these bits. Only `x86_fp80` has others.
    pub fn is_canonical(self, bits: u128) -> bool {
        self.0 != FloatKind::X86Fp80 || (bits >> 64 & ones(15) != 0) == (bits >> 63 & 1 == 1)
    }

    /// The bit of `llvm.is.fpclass` for a value.
    pub fn class(self, bits: u128) -> u16 {
        let rank = in_format!(self, F => match F::from_bits(bits) {
            it if it.is_nan() => return if it.is_signaling() { 1 } else { 2 },
            it if it.is_zero() => 0,
            it if it.is_denormal() => 1,
            it if it.is_infinite() => 3,
            _ => 2,
        });
        if bits & self.sign() == 0 { 64 << rank } else { 32 >> rank }
    }

    pub fn is_nan(self, bits: u128) -> bool {
        self.class(bits) & 3 != 0
    }

    pub fn is_signalling(self, bits: u128) -> bool {
        self.class(bits) == 1
    }

    pub fn is_infinite(self, bits: u128) -> bool {
        self.class(bits) & 516 != 0
    }

    pub fn is_subnormal(self, bits: u128) -> bool {
        self.class(bits) & 144 != 0
    }

    pub fn is_zero(self, bits: u128) -> bool {
        bits & !self.sign() == 0
    }

    pub fn arithmetic(self, op: FloatOp, a: u128, b: u128) -> u128 {
        in_format!(self, F => {
            let (a, b) = (F::from_bits(a), F::from_bits(b));
            match op {
                FloatOp::Add => a + b,
                FloatOp::Sub => a - b,
                FloatOp::Mul => a * b,
                FloatOp::Div => a / b,
                FloatOp::Rem => a.c_fmod(b),
            }.value.to_bits()
        })
    }

    pub fn fma(self, a: u128, b: u128, c: u128) -> u128 {
        in_format!(self, F => F::from_bits(a).mul_add(F::from_bits(b), F::from_bits(c)).value.to_bits())
    }

    pub fn compare(self, a: u128, b: u128) -> Option<Ordering> {
        in_format!(self, F => F::from_bits(a).partial_cmp(&F::from_bits(b)))
    }

    pub fn round(self, bits: u128, round: Round) -> u128 {
        in_format!(self, F => F::from_bits(bits).round_to_integral(round).value.to_bits())
    }

    pub fn scale(self, bits: u128, exponent: i32) -> u128 {
        in_format!(self, F => F::from_bits(bits).scalbn(exponent).to_bits())
    }

    pub fn convert(self, bits: u128, to: Self) -> u128 {
        in_format!(self, F => in_format!(to, G => FloatConvert::<G>::convert(F::from_bits(bits), &mut false).value.to_bits()))
    }

    /// Rounds towards zero and saturates. The flag says whether the number fits.
    pub fn to_integer(self, bits: u128, width: u32, is_signed: bool) -> (u128, bool) {
        // Going through the widest integers keeps clear of the library's corner cases at narrow ones.
        let (is_negative, whole) = (bits & self.sign() != 0, self.round(bits, Round::TowardZero) & !self.sign());
        let magnitude = in_format!(self, F => F::from_bits(whole).to_u128(128));
        let limit = match (is_signed, is_negative) {
            (true, true) => sign_bit(width),
            (true, false) => ones(width - 1),
            (false, true) => 0,
            (false, false) => ones(width),
        };
        let fits = !magnitude.status.contains(Status::INVALID_OP) && magnitude.value <= limit;
        let value = if self.is_nan(bits) {
            0
        } else if fits {
            magnitude.value
        } else {
            limit
        };
        (if is_negative { wrap(value.cast_signed().wrapping_neg(), width) } else { value }, fits)
    }

    pub fn of_integer(self, bits: u128, width: u32, is_signed: bool) -> u128 {
        in_format!(self, F => if is_signed { F::from_i128(signed(bits, width)) } else { F::from_u128(bits) }.value.to_bits())
    }

    /// The nearest `double`.
    pub fn to_host(self, bits: u128) -> f64 {
        f64::from_bits(low64(self.convert(bits, Self::DOUBLE)))
    }

    pub fn of_host(self, value: f64) -> u128 {
        Self::DOUBLE.convert(value.to_bits().into(), self)
    }

    pub fn parse(self, text: &str) -> Option<u128> {
        in_format!(self, F => text.parse::<F>().ok().map(Float::to_bits))
    }
}
