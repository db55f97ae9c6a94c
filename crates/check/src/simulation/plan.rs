//! A guess at the relation that holds at a pair of cut points. It starts as strong as it can be, and only weakens.

use std::collections::{BTreeMap, BTreeSet};

use llrefine_ir::{CastOp, IntPredicate};
use llrefine_kernel::simulation::{NodeId, OperationId, Point, Variable};
use rustc_hash::FxHashSet;

/// Something that has a value at a cut point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Key {
    /// How often the loop has gone round. It is kept while the source covers a range.
    Laps,
    /// How many bytes of the range at this position are covered.
    Covered(usize),
    Source(Variable),
    /// What the source's load at this point would read.
    Cell(Point),
    /// The value of the pending store at this position.
    Stored(usize),
    Target(Variable),
    Memory,
    Life,
}

/// How one value follows from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Same,
    Cast(CastOp),
    /// It has moved so many times as far since the loop was entered, the other being cast first if need be.
    Affine(Option<CastOp>, i64),
    /// It is an operation on the other and on constants, which stand where the list has them.
    Apply(OperationId, Vec<Option<NodeId>>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// It is what it was on entry.
    Unchanged,
    /// It is a parameter of the relation.
    Free,
    Follows(Key, Form),
    /// It is what an operation makes of several of the target's parameters, as a sum is of its lanes.
    Combines(OperationId, Vec<Key>),
}

/// What a value is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Bound {
    Constant(i64),
    Value(Key),
    Entry(Key),
    /// One less than a value. Zero then stands for all of a counter's range.
    Before(Key),
    /// That of a range.
    Length(NodeId),
}

/// How a pointer comes to its end. The source has `(end - pointer - back) / size + 1` iterations to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Laps {
    pub size: i64,
    pub back: i64,
    /// How many of them the target does at a time.
    pub lanes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Invariant {
    Defined(Key),
    NotPoison(Key),
    /// Unless it is poison.
    Compares(Key, IntPredicate, Bound),
    /// One of the target's values is zero just where one of the source's is.
    ZeroWith(Key, Key),
    /// A pointer has the object that it had on entry.
    KeepsObject(Key),
    /// It has moved by a multiple of this.
    Strides(Key, u32),
    /// A pointer is a whole number of the target's iterations short of the second key.
    Remains([Key; 2], Laps),
    /// Unless it is poison, it has moved so many times as far as the second key, after it has been widened if there is a cast.
    Tracks(Key, Key, i64, Option<CastOp>),
}

#[derive(Default)]
pub(super) struct Plan {
    /// The serial number of the latest walk of the loop.
    pub serial: usize,
    /// Whatever is not here is unchanged.
    pub roles: BTreeMap<Key, Role>,
    pub refuted_roles: FxHashSet<(Key, Role)>,
    /// The parameters that may be undef.
    pub sets: BTreeSet<Key>,
    /// The values for which invariants are wanted.
    pub bounded: BTreeSet<Key>,
    pub refuted_invariants: FxHashSet<Invariant>,
    pub refuted_cells: BTreeSet<Point>,
    /// The counter that moves by one for each of the source's iterations, and how the others seem to follow it.
    pub leading: Option<Key>,
    pub tracking: Vec<Invariant>,
    /// Whether one of the source's counters may follow from another.
    pub relates_counters: bool,
    /// Whether it must start with everything unchanged, even if the two loops look alike.
    pub is_careful: bool,
    pub has_started: bool,
    /// Whether memory may change in ways that the source's loop does not show.
    pub is_unframed: bool,
    /// How many of the possible ranks have been refuted.
    pub refuted_ranks: usize,
}

impl Plan {
    pub fn role(&self, key: Key) -> &Role {
        self.roles.get(&key).unwrap_or(&Role::Unchanged)
    }

    /// The key that another follows in the end.
    pub fn leader(&self, mut key: Key) -> Key {
        while let Role::Follows(other, _) = self.role(key) {
            key = *other;
        }
        key
    }

    /// Whether something changes that has no partner on the other side.
    pub fn is_hasty(&self) -> bool {
        self.roles.keys().any(|&key| !self.is_shared(key))
    }

    /// Whether a value has a partner on the other side.
    pub fn is_shared(&self, key: Key) -> bool {
        let is_across = |other: &&Key| matches!(other, Key::Target(_)) != matches!(key, Key::Target(_));
        let combines = |(&total, role): (&Key, &Role)| matches!(role, Role::Combines(_, lanes) if total == key || lanes.contains(&key));
        matches!(key, Key::Memory | Key::Life)
            || self.roles.iter().any(combines)
            || self.roles.keys().filter(is_across).any(|&other| self.leader(other) == self.leader(key))
            || self.leading == Some(self.leader(key))
    }

    /// Starts again from the strongest relation, now that more can be proved.
    pub fn reset(&mut self) {
        *self = Self {
            serial: self.serial,
            bounded: std::mem::take(&mut self.bounded),
            relates_counters: self.relates_counters,
            is_careful: self.is_careful,
            is_unframed: self.is_unframed,
            ..Self::default()
        };
    }
}
