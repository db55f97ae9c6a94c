//! The memory model.
//!
//! A pointer is an address and an object. The contents of the caller's objects are one [`log`] of writes, and each
//! allocation of the function's own has its own, so that reading it never depends on what else is written.

pub(crate) mod access;
pub(crate) mod aliasing;
pub(crate) mod allocation;
mod atomic;
pub(crate) mod bytes;
mod compare;
mod confined;
pub(crate) mod escape;
mod facts;
mod globals;
mod invariant;
pub(crate) mod log;
mod masked;
pub(crate) mod object;
mod private;
mod ranges;
mod relaxed;
mod scopes;
mod sections;
pub(crate) mod state;
mod table;
mod transfer;
pub(crate) mod typed;
pub(crate) mod written;

pub(crate) use compare::Blindness;
pub use compare::{Mismatch, View};
pub use state::Memory;
pub(crate) use state::{Local, State};
