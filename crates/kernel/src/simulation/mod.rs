//! Proof by simulation, in time that follows the size of the change.
//!
//! A [`Goal`] says: from these two points, with these values, the target refines the source, whatever the symbols stand
//! for, as long as some facts hold. Each rule turns a goal into others that imply it, and [`Simulation::conclude`] gives
//! a proof once every goal that the first one leads to has been dealt with. The search picks the rules and their
//! arguments, which together are the witness. `docs/architecture.md` has the argument for each rule.
//!
//! Values are nodes of one hash-consed [`Graph`], so code that has not changed gives the same nodes on both sides and
//! needs no terms. The source's variables hold nodes that refine their real values, and the target's hold nodes that
//! their real values refine. The two sides share one memory, which lies between their real ones in the same way.

#![expect(missing_docs, reason = "a field is documented where its name does not say enough")]

mod access;
mod aliasing;
mod arms;
mod bounds;
mod build;
mod calls;
mod contents;
mod counting;
mod cuts;
mod definedness;
mod effects;
mod facts;
mod foresight;
mod frames;
mod goal;
mod graph;
mod inference;
mod inline;
mod labels;
mod lanes;
mod lemmas;
mod library;
mod loads;
mod lower;
mod outlined;
mod pieces;
mod program;
mod progress;
mod promises;
mod query;
mod ranges;
mod recursion;
mod rewrite;
mod scalable;
mod state;
mod steps;
mod stores;
mod transfers;
mod uses;

pub use access::{Access, AccessId};
pub use arms::Arm;
pub use bounds::{BOUNDS_TEST, Bounds, blocks_with};
pub use cuts::{Cut, Relation};
pub use effects::Sequel;
pub use facts::{Context, Fact, Facts};
pub use goal::{Goal, Range, Refusal, Write};
pub use graph::{Clobber, Frame, Graph, Node, NodeId, OperationId};
pub use program::{Cases, Edge, Effect, Input, Instruction, Point, Program, Variable};
pub use query::Focus;
pub use rewrite::Rewrite;
pub use state::{Premises, Simulation};
