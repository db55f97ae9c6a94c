//! `odd-stores`: the spare bits in the last byte of a type such as `i20`.

use crate::axis::{Axis, Variants};

/// A reading of a store that does not fill its bytes. A load is poison unless the spare bits are as a store leaves them.
pub trait OddStores: Send + Sync {
    /// Whether it writes zeros to the spare bits.
    fn clears_spare_bits(&self) -> bool;
}

struct Unspecified;

impl OddStores for Unspecified {
    fn clears_spare_bits(&self) -> bool {
        false
    }
}

struct ZeroExtend;

impl OddStores for ZeroExtend {
    fn clears_spare_bits(&self) -> bool {
        true
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "The spare bits of a stored `i20` are unspecified.";
    variants.define(Axis::ODD_STORES, "unspecified", rule, Box::new(Unspecified));
    let rule = "They are zeros, and a load that finds others gives poison.";
    variants.define(Axis::ODD_STORES, "zero-extend", rule, Box::new(ZeroExtend));
}
