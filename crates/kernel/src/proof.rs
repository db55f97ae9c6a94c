//! The evidence behind a `correct` verdict.

/// The target of a pair refines its source.
#[derive(Clone, Debug)]
pub struct Proof(pub(crate) ());
