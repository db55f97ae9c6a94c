//! An interpreter of LLVM IR that detects undefined behavior. It is a second reading of LangRef, and shares only the
//! IR and the axes with the encoder.
//!
//! A [`Host`] makes each choice that the semantics leaves open. Where there are too many alternatives to offer, a value
//! says which of its bits could have been otherwise. Whatever has no meaning here stops the run as
//! [`Stop::Unmodelled`], and is never guessed.

pub mod bits;
mod calls;
mod host;
mod ieee;
mod instructions;
mod intrinsics;
mod library;
mod machine;
mod memory;
mod outcome;
mod rules;
mod run;
mod show;
mod stop;
mod value;
mod world;

pub use host::{Datum, Extent, Familiarity, Host, Key, Owner, Request, Space, Traced};
pub use machine::{Config, Program};
pub use memory::objects::{Byte, Kind, Memory, Object};
pub use outcome::{Action, Argument, Ending, Event, Run, View, Write};
pub use rules::Rules;
pub use run::Caller;
pub use show::{Printer, parse_scalar, show_number, show_offset};
pub use stop::{Cause, Origin, Site, Stop};
pub use value::{Member, Provenance, Scalar, Unlisted, Value};
pub use world::{Entry, Shared, World};
