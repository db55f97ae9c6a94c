//! The globals and the allocations that have been met.

use std::collections::BTreeSet;

use llrefine_smt::Term;
use rustc_hash::FxHashMap;

use super::log::NodeId;
use crate::{Pointer, Side};

/// Where an allocation lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Stack,
    /// The copy behind a `byval` parameter.
    Copy,
    Heap,
    /// The `noalias` result of a call to the environment.
    Supplied,
}

/// The heap objects that have been freed when another is made, so that it may have their addresses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Vacated {
    /// The log that says which of the caller's objects are alive.
    pub life: NodeId,
    /// Allocations, and when they are dead.
    pub allocations: Vec<(usize, Term)>,
    /// The object that `realloc` is given.
    pub replaced: Option<Term>,
}

/// An object that a side creates.
#[derive(Clone, Debug)]
pub struct Allocation {
    /// Its number among the allocations. One of the source's shares it with its partner in the target.
    pub index: usize,
    /// The value that first points to it.
    pub name: String,
    /// Its first address.
    pub address: Term,
    /// The variable in its address.
    pub placement: Term,
    /// Its size in bytes.
    pub size: Term,
    /// When it is made.
    pub reach: Term,
    pub(crate) align: u64,
    /// The bits that its address may have, under an alignment that is not a constant.
    pub(crate) mask: Option<Term>,
    pub(crate) storage: Storage,
    /// When the allocator returns null instead.
    pub(crate) fails: Term,
    /// The allocations that are dead whenever this one comes to life, so that it may reuse their addresses.
    pub(crate) reuses: BTreeSet<usize>,
    /// Present exactly on the heap.
    pub(crate) vacated: Option<Vacated>,
    /// For a `byval` copy whose reads fall under the callers' attributes: the original, and how many callers there are.
    pub(crate) original: Option<(Pointer, usize)>,
}

impl Allocation {
    /// Whether it is on the heap.
    pub fn is_heap(&self) -> bool {
        matches!(self.storage, Storage::Heap | Storage::Supplied)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct GlobalObject<'a> {
    pub name: &'a str,
    pub id: u64,
    pub address: Term,
    pub placement: Term,
    pub size: Term,
    /// When an `extern_weak` symbol is missing.
    pub missing: Term,
    /// When a variable that is only declared here is defined as a constant.
    pub unwritable: Term,
}

#[derive(Default)]
pub(crate) struct Objects<'a> {
    pub globals: Vec<GlobalObject<'a>>,
    pub by_name: FxHashMap<&'a str, usize>,
    /// For each side, in the order made.
    pub allocations: [Vec<Allocation>; 2],
    /// For each side, the place in `allocations` of each index.
    pub places: [FxHashMap<usize, usize>; 2],
    /// Further places where the source could put an allocation: the place in its list, the address and its variable.
    pub spare_placements: Vec<(usize, Term, Term)>,
}

impl Objects<'_> {
    pub fn forget_source(&mut self) {
        self.allocations[Side::Source as usize].clear();
        self.places[Side::Source as usize].clear();
        self.spare_placements.clear();
    }

    pub fn add(&mut self, side: Side, allocation: Allocation) {
        self.places[side as usize].insert(allocation.index, self.allocations[side as usize].len());
        self.allocations[side as usize].push(allocation);
    }

    /// How many allocations the side made before this one.
    pub fn place(&self, side: Side, index: usize) -> Option<usize> {
        self.places[side as usize].get(&index).copied()
    }

    pub fn get(&self, side: Side, index: usize) -> Option<&Allocation> {
        Some(&self.allocations[side as usize][self.place(side, index)?])
    }
}
