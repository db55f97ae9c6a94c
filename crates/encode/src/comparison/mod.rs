//! What the model cannot say about a finished pair of executions.

pub(crate) mod limits;
mod promises;
pub(crate) mod runs;
mod threads;
mod types;
