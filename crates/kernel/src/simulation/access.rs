//! What an access promises.

use llrefine_encode::origins::Origin;
use llrefine_ir::Metadata;

/// What an instruction says about the memory that it accesses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub origin: Origin,
    pub promises: Metadata,
    /// Whether the pointer comes from outside before anything can have found a slot that later escapes.
    pub(super) misses_slots: bool,
    /// Whether it is a callee's or the start of a lifetime, after which the bytes may be accessed as another type.
    pub(super) retypes: bool,
    /// The static slot that the pointer is based on.
    pub slot: Option<llrefine_ir::ValueId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AccessId(pub(super) usize);
