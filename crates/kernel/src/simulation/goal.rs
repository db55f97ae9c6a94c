//! Goals, and why a rule may not apply to one.

use llrefine_encode::Side;
use rustc_hash::FxHashMap;

use super::access::AccessId;
use super::facts::{Context, Fact};
use super::graph::NodeId;
use super::program::{Input, Point, Variable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The rule applies once this is a fact of the goal.
    Unproved(Fact),
    /// The rule does not apply, because of this.
    Inapplicable(&'static str),
}

pub(super) fn ensure(condition: bool, otherwise: &'static str) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(Refusal::Inapplicable(otherwise)) }
}

/// A store that the source has made and the target has yet to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    pub pointer: NodeId,
    pub value: NodeId,
    pub size: u64,
    pub align: u64,
    pub access: AccessId,
}

impl Write {
    /// Whether two stores differ in their values at most.
    pub fn is_like(&self, other: &Self) -> bool {
        *self == Self { value: self.value, ..*other }
    }
}

/// A `memset` or `memcpy` that the target has made, and the source has made in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub to: NodeId,
    /// The byte that it fills with, or the pointer that it copies from.
    pub from: NodeId,
    pub length: NodeId,
    /// How many bytes the source has stored, counting from the start or, if it `descends`, from the end.
    pub covered: NodeId,
    pub descends: bool,
    /// What the source's stores and loads say, where that is settled in advance.
    pub accesses: [Option<AccessId>; 2],
    /// What the target's call says.
    pub(super) promised: AccessId,
}

/// How a side has moved since its goal was stated.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trail {
    pub has_jumped: bool,
    /// Whether it has stayed within one loop that must make progress.
    pub stays_bound: bool,
}

impl Trail {
    pub const NONE: Self = Self { has_jumped: false, stays_bound: true };
}

/// From these two states the target refines the source, in every valuation of the symbols that satisfies the context.
///
/// A rule that changes a goal in place leaves one that implies it. So any copy may be carried on in its place.
#[derive(Clone, Debug)]
pub struct Goal {
    /// The stated goal that this one implies.
    pub(super) origin: usize,
    pub(super) trails: [Trail; 2],
    pub(super) points: [Point; 2],
    pub(super) values: [FxHashMap<Variable, NodeId>; 2],
    pub(super) memory: NodeId,
    /// It changes whenever an object may have been freed.
    pub(super) life: NodeId,
    /// The source's memory is the shared one after these.
    pub(super) pending: Vec<Write>,
    /// The target's memory is the shared one after the rest of these.
    pub(super) ranges: Vec<Range>,
    /// The outcomes that the source may still choose to suit the target.
    pub(super) open: Vec<NodeId>,
    pub(super) context: Context,
}

impl Goal {
    pub fn point(&self, side: Side) -> Point {
        self.points[side as usize]
    }

    pub fn values(&self, side: Side) -> &FxHashMap<Variable, NodeId> {
        &self.values[side as usize]
    }

    pub fn value(&self, side: Side, input: Input) -> Result<NodeId, Refusal> {
        match input {
            Input::Constant(node) => Ok(node),
            Input::Variable(it) => {
                self.values(side).get(&it).copied().ok_or(Refusal::Inapplicable("a variable with no value"))
            }
        }
    }

    pub fn memory(&self) -> NodeId {
        self.memory
    }

    pub fn life(&self) -> NodeId {
        self.life
    }

    pub fn pending(&self) -> &[Write] {
        &self.pending
    }

    /// Whether the pending stores are these, but for their values.
    pub fn has_pending(&self, writes: &[Write]) -> bool {
        self.pending.len() == writes.len() && self.pending.iter().zip(writes).all(|(own, other)| own.is_like(other))
    }

    pub fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    pub fn open_outcomes(&self) -> &[NodeId] {
        &self.open
    }

    pub fn context(&self) -> Context {
        self.context
    }
}
