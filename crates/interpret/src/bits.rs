//! Integers of up to 128 bits, held in the low bits of a `u128` whose other bits are zero.

/// The widest integer that the interpreter runs.
pub const WIDEST: u32 = 128;

/// The value with `width` bits set.
pub fn ones(width: u32) -> u128 {
    u128::MAX.checked_shr(WIDEST.saturating_sub(width)).unwrap_or(0)
}

/// The least signed value, which is also the sign bit.
pub fn sign_bit(width: u32) -> u128 {
    1 << (width - 1)
}

/// The bits read as a two's complement number.
pub fn signed(bits: u128, width: u32) -> i128 {
    (bits << (WIDEST - width)).cast_signed() >> (WIDEST - width)
}

/// The low `width` bits of a number.
pub fn wrap(number: i128, width: u32) -> u128 {
    number.cast_unsigned() & ones(width)
}

pub(crate) fn fits_signed(number: Option<i128>, width: u32) -> bool {
    number.is_some_and(|number| signed(wrap(number, width), width) == number)
}

pub(crate) fn fits_unsigned(number: Option<u128>, width: u32) -> bool {
    number.is_some_and(|number| number <= ones(width))
}

/// The low 64 bits.
#[expect(clippy::cast_possible_truncation, reason = "that is its job")]
pub fn low64(bits: u128) -> u64 {
    bits as u64
}

pub(crate) fn low8(bits: u128) -> u8 {
    bits.to_le_bytes()[0]
}

/// A count, saturated.
pub(crate) fn small(count: impl TryInto<u32>) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

/// An index, saturated.
pub(crate) fn index(position: impl TryInto<usize>) -> usize {
    position.try_into().unwrap_or(usize::MAX)
}
