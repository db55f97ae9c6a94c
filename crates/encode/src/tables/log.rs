//! The nodes of the graph of writes.

use std::collections::BTreeMap;
use std::rc::Rc;

use llrefine_smt::Term;
use rustc_hash::FxHashMap;

use crate::tables::byte::Byte;
use crate::tables::symbols::EnvironmentStep;

/// An initialiser as bytes. Its padding is zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table {
    pub plain: Vec<u8>,
    /// The bytes that are not plain numbers, such as undef or part of a pointer.
    pub special: BTreeMap<usize, Byte>,
}

/// A state of some memory. Equal histories have equal ids, on the two sides too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(pub(crate) usize);

/// Where bytes start within a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub object: Term,
    /// The address in the caller's memory, or the offset in an allocation or a constant.
    pub position: Term,
    pub tags: Term,
    /// What the address is known to be a multiple of. It is, or the program has undefined behavior.
    pub align: u64,
}

/// Memory as it was at some moment: alternatives, each with its condition. The last needs none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Snapshot(pub(crate) Rc<[(Term, NodeId, Place)]>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Data {
    Bytes(Rc<[Byte]>),
    Fill { size: Term, byte: Byte },
    Copy { size: Term, from: Snapshot },
}

/// Some objects that the environment may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reach {
    /// One object, or all.
    pub object: Option<Term>,
    /// When it may change them.
    pub writes: Term,
    /// When it has seen their contents. Then it could write back what it leaves alone, so every byte counts as written.
    pub reads: Term,
    /// What is accessed through these tags stays as it is, because of `noalias`.
    pub noalias_mask: Term,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// Whatever the environment put there.
    Supplied(EnvironmentStep),
    Uniform(Byte),
    Table(Table),
    /// A table whose bytes are left open.
    OpaqueTable(NodeId),
    Write {
        previous: NodeId,
        when: Term,
        place: Place,
        data: Data,
    },
    /// In a log of contents, the environment writes. In a log of lifetimes, it frees.
    Clobber {
        previous: NodeId,
        environment_step: EnvironmentStep,
        reaches: Rc<[Reach]>,
    },
    Free {
        previous: NodeId,
        when: Term,
        object: Term,
    },
    Merge {
        condition: Term,
        then: NodeId,
        otherwise: NodeId,
    },
}

#[derive(Default)]
pub(crate) struct Log {
    pub nodes: Vec<Rc<Node>>,
    pub ids: FxHashMap<Rc<Node>, NodeId>,
    pub reads: FxHashMap<(NodeId, Place, usize), Rc<[Byte]>>,
    pub alive: FxHashMap<(NodeId, Term), Term>,
}
