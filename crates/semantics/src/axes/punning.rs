//! `punning`: what becomes of bytes that are loaded as a pointer and were not stored as one.

use crate::axis::{Axis, Variants};

/// A reading of a load of a pointer, or of a cast from bytes to one.
pub trait Punning: Send + Sync {
    /// Whether the result has provenance only if all of its bytes come from a pointer to one object.
    fn needs_whole_pointer(&self) -> bool;
}

struct IntToPtr;

impl Punning for IntToPtr {
    fn needs_whole_pointer(&self) -> bool {
        false
    }
}

struct NoProvenance;

impl Punning for NoProvenance {
    fn needs_whole_pointer(&self) -> bool {
        true
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "An integer that is loaded as a pointer is cast as by `inttoptr`. A pointer loaded as an integer refutes nothing.";
    variants.define(Axis::PUNNING, "inttoptr", rule, Box::new(IntToPtr));
    let rule =
        "Anything but a whole pointer loads with no provenance, and a pointer loaded as an integer is its address.";
    variants.define(Axis::PUNNING, "no-provenance", rule, Box::new(NoProvenance));
}
