//! Float literals. LLVM 22 takes a decimal only if it is exact, and bits only in forms that later releases do not print.

use llrefine_ir::FloatKind;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, FloatConvert, Round, Status};

pub fn kind_named(word: &str) -> Option<FloatKind> {
    use FloatKind::*;
    [Half, BFloat, Float, Double, X86Fp80, Fp128, PpcFp128].into_iter().find(|kind| kind.name() == word)
}

/// The bits of a literal. There are none if it overflows, or underflows to zero.
fn parse<F: Float>(literal: &str) -> Option<u128> {
    let unsigned = literal.trim_start_matches(['+', '-']);
    let payload = |prefix| {
        let payload = u128::from_str_radix(unsigned.strip_prefix(prefix)?.strip_suffix(')')?, 16).ok()?;
        (payload >> (F::PRECISION - 2) == 0).then_some(payload)
    };
    let magnitude = match unsigned {
        "inf" => F::INFINITY,
        "qnan" => F::NAN,
        _ if unsigned.starts_with("nan") => F::qnan(Some(payload("nan(0x")?)),
        _ if unsigned.starts_with("snan") => F::snan(Some(payload("snan(0x").filter(|&it| it != 0)?)),
        _ => {
            let parsed = F::from_str_r(unsigned, Round::NearestTiesToEven).ok().filter(|_| unsigned.contains('.'))?;
            let vanishes = parsed.value.is_zero() && parsed.status != Status::OK;
            (!vanishes && parsed.value.is_finite()).then_some(parsed.value)?
        }
    };
    Some(if literal.starts_with('-') { -magnitude } else { magnitude }.to_bits())
}

fn bits(kind: FloatKind, literal: &str) -> Option<u128> {
    if let Some(digits) = literal.strip_prefix("f0x") {
        return u128::from_str_radix(digits, 16).ok().filter(|_| digits.len() * 4 == kind.width() as usize);
    }
    match kind {
        FloatKind::Half => parse::<Half>(literal),
        FloatKind::BFloat => parse::<BFloat>(literal),
        FloatKind::Float => parse::<Single>(literal),
        FloatKind::Double => parse::<Double>(literal),
        FloatKind::X86Fp80 => parse::<X87DoubleExtended>(literal),
        FloatKind::Fp128 => parse::<Quad>(literal),
        FloatKind::PpcFp128 => parse::<DoubleDouble>(literal),
    }
}

fn widened<F: Float + FloatConvert<Double>>(bits: u128) -> u128 {
    F::from_bits(bits).convert(&mut false).value.to_bits()
}

/// The number that LLVM 22 writes in hexadecimal for a literal of any form.
pub fn digits(kind: FloatKind, literal: &str) -> Option<u128> {
    if let Some(old) = literal.strip_prefix("0x").filter(|it| !it.contains('.')) {
        return u128::from_str_radix(old.trim_start_matches(['H', 'K', 'L', 'M', 'R']), 16).ok();
    }
    let bits = bits(kind, literal)?;
    Some(match kind {
        // Converting would make a signalling NaN quiet.
        FloatKind::Float if Single::from_bits(bits).is_nan() => {
            bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29
        }
        FloatKind::Float => widened::<Single>(bits),
        FloatKind::Fp128 | FloatKind::PpcFp128 => bits.rotate_left(64),
        _ => bits,
    })
}

pub fn spell(kind: FloatKind, digits: u128) -> String {
    match kind {
        FloatKind::Half => format!("0xH{digits:04X}"),
        FloatKind::BFloat => format!("0xR{digits:04X}"),
        FloatKind::Float | FloatKind::Double => format!("0x{digits:016X}"),
        FloatKind::X86Fp80 => format!("0xK{digits:020X}"),
        FloatKind::Fp128 => format!("0xL{digits:032X}"),
        FloatKind::PpcFp128 => format!("0xM{digits:032X}"),
    }
}

/// Whether a number is a float literal that LLVM 22 refuses for this type.
pub fn is_new(kind: FloatKind, literal: &str) -> bool {
    let unsigned = literal.trim_start_matches(['+', '-']);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
        return true;
    }
    let is_inexact = |widened: fn(u128) -> u128| bits(kind, literal).map(widened) != bits(FloatKind::Double, literal);
    literal.contains('.')
        && (unsigned.starts_with("0x")
            || match kind {
                FloatKind::Half => is_inexact(widened::<Half>),
                FloatKind::BFloat => is_inexact(widened::<BFloat>),
                FloatKind::Float => is_inexact(widened::<Single>),
                FloatKind::Double => false,
                FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => true,
            })
}
