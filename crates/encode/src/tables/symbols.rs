//! The inputs, and the functions that stand for the environment.

use std::rc::Rc;

use llrefine_smt::{Sort, Symbol, Term, TermMap};
use rustc_hash::FxHashMap;

/// What an input stands for. Testing and minimising use it to pick plausible values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The bits of an integer.
    Integer,
    /// The bits of a float.
    Float,
    /// The address in a pointer.
    Address,
    /// The object of a pointer.
    Object,
    /// The object that holds an address.
    Lookup,
    /// A byte of memory. The last argument is its address.
    Byte,
    /// Whether a value is poison.
    Poison,
    /// Whether a value is undef.
    Undef,
    /// The size of an object.
    Size,
    /// The first address of an object.
    Low,
    /// The address just past an object.
    High,
    /// The address of a global or an allocation, without the low bits that alignment fixes.
    Placement,
    /// Something unusual that the environment may do, such as unwinding.
    Rare,
    /// Something that the environment commonly does, such as reading memory.
    Common,
}

#[derive(Default)]
pub(crate) struct Symbols {
    pub by_name: FxHashMap<(String, Sort), Symbol>,
    pub roles: FxHashMap<Symbol, Role>,
    /// The functions that describe the state on entry.
    pub on_entry: rustc_hash::FxHashSet<Symbol>,
    pub variables: TermMap<Role>,
}

/// One act of the environment, such as a call. Equal steps have equal outcomes on the two sides.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EnvironmentStep {
    /// The callee or the kind of event.
    pub family: Rc<str>,
    /// Which one it is. The entry to the function has none.
    pub key: Option<Term>,
    /// The allocations that the environment may hand back, and when.
    pub known: Rc<[(usize, Term)]>,
    /// The tags that the pointers it hands back may have.
    pub tags: Term,
}
