//! `fence`: whether a function that touches only inaccessible memory may have a fence.

use crate::axis::{Axis, Variants};

/// A reading of what a fence means for `memory(...)`.
pub trait Fence: Send + Sync {
    /// Whether reading and writing inaccessible memory is enough for one. A caller must then expect other threads to
    /// see and change its memory during such a call.
    fn hides_in_inaccessible_memory(&self) -> bool;
}

struct AllMemory;

impl Fence for AllMemory {
    fn hides_in_inaccessible_memory(&self) -> bool {
        false
    }
}

struct Inaccessible;

impl Fence for Inaccessible {
    fn hides_in_inaccessible_memory(&self) -> bool {
        true
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "For `memory(...)`, a fence reads and writes the caller's memory, so it breaks \
                `memory(inaccessiblemem: readwrite)`.";
    variants.define(Axis::FENCE, "all-memory", rule, Box::new(AllMemory));
    let rule = "`memory(inaccessiblemem: readwrite)` allows a fence. Unless such a callee is `nosync`, other threads may \
                meanwhile read, write and free captured memory.";
    variants.define(Axis::FENCE, "inaccessible", rule, Box::new(Inaccessible));
}
