//! Loops that are cut instead of unrolled, for a proof by induction.
//!
//! At a cut, whatever the loop changes is replaced by variables, which corresponding loops share. The body is run once
//! from there, and the path ends when it comes back. A [`Plan`] says what changes and what is shared. It is only a
//! guess: each [`Cut`] records what is needed to check it.

mod parts;
mod run;
mod slots;

use std::collections::{BTreeMap, BTreeSet};

use llrefine_ir::{BlockId, Function, Type, ValueId};
use llrefine_smt::Term;

use crate::memory::State;
use crate::{Pointer, Value};

/// A loop, as reached through some calls.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LoopKey {
    /// The place of each call in its function: the block, and the position in it.
    pub calls: Vec<(BlockId, usize)>,
    /// The loop's index in its nest.
    pub index: usize,
}

/// Where a loop keeps a value from one iteration to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    /// An SSA value.
    Value(ValueId),
    /// Bytes of an allocation of the source's: how many came before it, the offset and the type.
    Local(usize, u64, Type),
    /// What the store at this block and position writes, if the address does not change.
    Stored(BlockId, usize),
}

/// How one carried value changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotPlan {
    /// Where it is.
    pub home: Home,
    /// Its number among the group's variables, if it changes at all. Slots with one number hold one value.
    pub variable: Option<usize>,
    /// Whether it may be poison.
    pub poison: bool,
    /// Whether the source's may be poison while the target's is not.
    pub looser: bool,
    /// Whether it may be a set of values.
    pub set: bool,
    /// Whether its provenance changes.
    pub moves: bool,
}

/// Some state that is not a value. Allocations are given by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// The contents of the caller's objects.
    Memory,
    /// Their lifetimes.
    Life,
    /// The count of events.
    Events,
    /// The count of writes to hidden state.
    Hidden,
    /// The count of synchronisation points.
    Epoch,
    /// Which tags have escaped.
    Tags,
    /// The contents of an allocation.
    Contents(usize),
    /// Whether it is alive.
    Alive(usize),
    /// Whether it is captured.
    Capture(usize),
    /// Whether it holds, at this offset, a pointer that matters to what the environment can reach.
    Holds(usize, u64),
    /// A pointer to an allocation is stored in a place that varies, so the allocation counts as captured.
    Published(usize),
    /// The same for pointers with these tags.
    PublishedTags(u64),
}

/// What corresponding loops have in common.
#[derive(Clone, Debug, Default)]
pub struct GroupPlan {
    /// Whether it has loops on both sides.
    pub paired: bool,
    /// Whether its one loop is taken to run for ever once it goes round.
    pub endless: bool,
    /// The parts that change, and whether the two sides share each.
    pub parts: BTreeMap<Part, bool>,
    /// Whether memory may hold undef.
    pub undef_bytes: bool,
}

/// How to cut one loop.
#[derive(Clone, Debug)]
pub struct LoopPlan {
    /// Its place in [`Plan::groups`].
    pub group: usize,
    /// Where to cut. Every iteration passes through it. Without it, the header.
    pub block: Option<BlockId>,
    /// How many iterations come before the cut.
    pub peel: u32,
    /// How many iterations make one step.
    pub stride: u32,
    /// A carried value that is not listed is taken not to change.
    pub slots: Vec<SlotPlan>,
}

/// How to cut the loops of a pair. Those that it does not name are unrolled.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// For the source and the target.
    pub loops: [BTreeMap<LoopKey, LoopPlan>; 2],
    /// The groups.
    pub groups: Vec<GroupPlan>,
}

/// Control at a cut.
#[derive(Clone, Debug)]
pub struct Arrival {
    /// When it is there.
    pub reach: Term,
    /// The value of each slot.
    pub values: Vec<Value>,
    /// For each slot in memory, when its value does not tell all about its bytes.
    pub lossy: Vec<Term>,
    /// How many steps came before.
    pub step: usize,
    pub(crate) state: State,
}

/// A carried value.
#[derive(Clone, Debug)]
pub struct Slot {
    /// How it was treated.
    pub plan: SlotPlan,
    /// What to call it.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Where it is, if in memory.
    pub pointer: Option<Pointer>,
}

/// What it takes for a loop that runs for ever to be undefined behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    /// It never is.
    Optional,
    /// It has no events.
    Effects,
    /// Nothing more.
    Termination,
}

/// One run of a loop that is cut.
#[derive(Clone, Debug)]
pub struct Cut {
    /// The loop.
    pub key: LoopKey,
    /// Its group.
    pub group: usize,
    /// How many runs of the loop came before. Runs with one group and ordinal share their variables.
    pub ordinal: usize,
    /// The carried values.
    pub slots: Vec<Slot>,
    /// The state on first getting there.
    pub entry: Arrival,
    /// The state that stands for any iteration.
    pub head: Arrival,
    /// The state one step after `head`, if the loop can go round.
    pub latch: Option<Arrival>,
    /// The variables in `head`, each with its slot and lane, and what it is: the index into [`crate::Lane::terms`].
    pub variables: Vec<(Term, usize, usize, usize)>,
    /// What the loop promises.
    pub progress: Progress,
}

/// A loop that a side has come to.
#[derive(Clone, Debug)]
pub struct Visit<'a> {
    /// The loop.
    pub key: LoopKey,
    /// Its function.
    pub function: &'a Function,
    /// The function's loops.
    pub nest: std::rc::Rc<llrefine_ir::LoopNest>,
    /// When it is first reached.
    pub reach: Term,
    /// Whether it may go past the bound, when it is unrolled.
    pub exceeds: bool,
}

/// The cuts that may have been passed.
pub(crate) type Stage = std::rc::Rc<BTreeSet<usize>>;
