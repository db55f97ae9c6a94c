//! A running function, and the edges that it has yet to follow.

use std::collections::BTreeSet;
use std::rc::Rc;

use llrefine_ir::{self as ir, Attributes, BlockId, Function, LoopNest, ValueAttributes, ValueId};
use llrefine_smt::{Term, Terms};

use crate::memory::State;
use crate::{Pointer, Value};

/// The tag of every pointer argument of the function being checked. The tags below it are for single parameters.
pub(crate) const ARGUMENT_TAG: u32 = 63;

/// A pointer parameter whose attributes restrict the pointers based on it.
#[derive(Clone)]
pub(crate) struct Guard {
    pub tag: u32,
    pub name: Rc<str>,
    pub attributes: ValueAttributes,
    /// The attributes of the source's parameter, if this is the target's.
    pub source: Option<ValueAttributes>,
    pub pointer: Pointer,
}

/// One iteration of a loop, by the steps at which they began.
#[derive(Clone, Copy, Default)]
pub(crate) struct Round {
    pub entered: usize,
    pub began: usize,
}

pub(crate) struct Frame<'a> {
    pub function: &'a Function,
    /// The function's attributes, with those of its call site.
    pub attributes: Rc<Attributes>,
    pub nest: Rc<LoopNest>,
    pub values: Vec<Option<Value>>,
    /// For a value that outlives its loop, the last one computed.
    pub latest: Vec<Option<Value>>,
    /// The edges into each block that have yet to be followed.
    pub pending: Vec<Vec<Edge>>,
    pub block: BlockId,
    /// How many edges have left each loop.
    pub loop_exits: Vec<usize>,
    /// The latest iteration of each loop.
    pub rounds: Vec<Round>,
    /// The step of its instruction that is running.
    pub step: usize,
    pub returns: Vec<Edge>,
    pub unwinds: Vec<Edge>,
    pub guards: Vec<Guard>,
    /// The tag of its pointer arguments, if `memory(...)` tells them apart.
    pub argument_tag: Option<u32>,
    /// How many allocations, accesses and steps came before it.
    pub first_allocation: usize,
    pub first_access: usize,
    pub first_step: usize,
    /// Its stack slots and `byval` copies.
    pub stack: Vec<usize>,
    pub starts_dead: BTreeSet<ValueId>,
    /// The objects of its `dereferenceable` parameters, and when each counts.
    pub protected: Vec<Protected>,
    /// Whether it was called with `tail`.
    pub tail: bool,
}

/// When some memory is read, and when it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Effect {
    pub read: Term,
    pub write: Term,
}

impl Effect {
    pub fn when(t: &Terms, kind: ir::Access, when: Term) -> Self {
        Self { read: t.and(t.bool(kind.read), when), write: t.and(t.bool(kind.write), when) }
    }
}

/// Control passing to a block, or out of a function.
#[derive(Clone)]
pub(crate) struct Edge {
    pub reach: Term,
    pub state: State,
    /// The values for the block's phis, or the one result.
    pub values: Vec<Value>,
}

/// An object that an attribute keeps from being freed.
#[derive(Clone, Copy)]
pub(crate) struct Protected {
    pub object: Term,
    pub when: Term,
    /// Whether the attribute is `nofreeobj`. What `dereferenceable` promises depends on the semantics.
    pub is_certain: bool,
}
