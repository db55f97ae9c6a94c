//! The IR of LLVM 23 and later, which LLVM 22 reads once it has been translated.
//!
//! The translation replaces tokens and moves no line. What LLVM 22 cannot express is carried in something that it can:
//!
//! | What | Carried as |
//! |---|---|
//! | An attribute | A string attribute that starts with [`llrefine_ir::CARRIED`] |
//! | A type | A pointer in an address space of its own, which the data layout gives the type's size |
//! | An instruction | The instruction without its new flags, or else a call to null, with its words in an attachment's name |
//! | A body with an unknown instruction or type | One `unreachable`, with the whole text in an attachment's name |
//!
//! Lowering gives each its true meaning, and [`Translation::restore`] turns printed text back.

pub mod carrier;
mod detect;
mod edits;
mod floats;
mod function;
pub mod intrinsics;
mod layout;
mod module;
mod restore;
pub mod tokens;
mod values;
mod vocabulary;

pub use detect::{NewerSyntax, newer_syntax};
pub use module::{Leniency, Translation};
pub use vocabulary::byte_width;
