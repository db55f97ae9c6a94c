//! Concrete runs of a pair in the interpreter, which shares no meaning with the encoder. They replay each
//! counterexample, and find others where no proof comes.

mod callees;
mod compare;
mod coverage;
mod endless;
mod hunt;
mod inputs;
mod replay;
mod report;
mod trial;

pub use hunt::{Findings, Hunt};
pub(crate) use replay::{Guide, Hint, Replayed, Stakes, replay};
