//! What the model cannot say about a finished pair of executions.

mod limits;
mod promises;
pub(crate) mod runs;
mod threads;
