//! Memory: objects and their bytes, the accesses to them, and the promises that restrict those.

mod access;
pub(crate) mod aliasing;
mod allocation;
mod bytes;
pub(crate) mod objects;
pub(crate) mod permissions;
mod promises;

pub(crate) use access::Mode;
