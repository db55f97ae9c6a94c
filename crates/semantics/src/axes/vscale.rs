//! `vscale`: its values in a function with no `vscale_range`.

use crate::axis::{Axis, Variants};

/// A reading of `llvm.vscale`.
pub trait Vscale: Send + Sync {
    /// Whether it is always a power of two.
    fn is_power_of_two(&self) -> bool;
}

struct Any;

impl Vscale for Any {
    fn is_power_of_two(&self) -> bool {
        false
    }
}

struct PowerOfTwo;

impl Vscale for PowerOfTwo {
    fn is_power_of_two(&self) -> bool {
        true
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "Without `vscale_range`, `vscale` is any positive number.";
    variants.define(Axis::VSCALE, "any", rule, Box::new(Any));
    let rule = "It is always a power of two.";
    variants.define(Axis::VSCALE, "power-of-two", rule, Box::new(PowerOfTwo));
}
