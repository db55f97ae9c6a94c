//! What a running side remembers of its earlier calls and accesses.

use std::collections::BTreeMap;

use llrefine_ir::{Function, Metadata, Scope};
use llrefine_smt::Term;

use crate::memory::State;
use crate::tables::byte::Byte;
use crate::{Pointer, Value};

/// A call whose body is running. If all of this comes round again, the recursion never ends.
#[derive(PartialEq)]
pub(crate) struct Descent {
    pub call: *const llrefine_ir::Call,
    pub callee: *const Function,
    pub arguments: Vec<Value>,
    pub state: State,
    /// How many choices and queries came before it. One in between might turn out otherwise the next time.
    pub unforeseen: (usize, usize),
}

/// A call that has returned.
pub(crate) struct Memo<'a> {
    pub callee: &'a str,
    pub returned: Term,
    pub arguments: Value,
    pub result: Value,
}

#[derive(Default)]
pub(crate) struct Scoped<'a> {
    /// How many times each scope has been declared. Each declaration starts a new one.
    pub generations: BTreeMap<Scope, u32>,
    /// The same, with how many loops were around the latest declaration.
    pub declarations: BTreeMap<Scope, (u32, usize)>,
    /// The accesses with scope metadata: the place in the list of accesses, the frame, and the generations then.
    pub accesses: Vec<(usize, usize, &'a Metadata, BTreeMap<Scope, u32>)>,
    /// The `!invariant.load`s: when, where, the alignment, and what they saw.
    pub invariants: Vec<(Term, Pointer, u64, Vec<Byte>)>,
}
