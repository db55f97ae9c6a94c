//! The instructions and intrinsics that only compute a value, a file for each family.

mod aggregate;
mod cast;
pub(crate) mod float;
pub(crate) mod integer;
pub(crate) mod integer_intrinsic;
mod matrix;
pub(crate) mod pointer;
mod vector_intrinsic;
mod x86;
