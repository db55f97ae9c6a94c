//! `volatile`: what a volatile access may do besides accessing memory.

use crate::axis::{Axis, Variants};

/// A reading of `volatile`. A volatile store may always stop the program.
pub trait Volatile: Send + Sync {
    /// Whether every other volatile access may stop it too.
    fn any_may_trap(&self) -> bool;

    /// Whether a volatile access breaks `nosync`.
    fn synchronises(&self) -> bool;

    /// Whether it may capture its pointer's provenance, and not only its address.
    fn captures_provenance(&self) -> bool;
}

struct Synchronises;

impl Volatile for Synchronises {
    fn any_may_trap(&self) -> bool {
        false
    }

    fn synchronises(&self) -> bool {
        true
    }

    fn captures_provenance(&self) -> bool {
        true
    }
}

struct MayTrap;

impl Volatile for MayTrap {
    fn any_may_trap(&self) -> bool {
        true
    }

    fn synchronises(&self) -> bool {
        false
    }

    fn captures_provenance(&self) -> bool {
        false
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule =
        "A volatile access breaks `nosync` and captures its pointer, and only a volatile store may stop the program.";
    variants.define(Axis::VOLATILE, "synchronises", rule, Box::new(Synchronises));
    let rule = "Any volatile access may stop the program, and none breaks `nosync` or captures provenance.";
    variants.define(Axis::VOLATILE, "may-trap", rule, Box::new(MayTrap));
}
