//! What a running side remembers of its earlier calls and accesses.

use std::rc::Rc;

use llrefine_ir::{Function, GepStep, Metadata, Operand, Scope};
use llrefine_smt::Term;

use crate::execution::Visitor;
use crate::frame::Round;
use crate::memory::State;
use crate::tables::byte::Byte;
use crate::tables::log::NodeId;
use crate::tables::symbols::EnvironmentStep;
use crate::{Access, Pointer, Value};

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

/// The memory that one run of an instruction touches.
#[derive(Clone)]
pub(crate) enum Footprint {
    Bytes(Access),
    /// A callee, and the steps that pick which bytes it reads.
    Callee(Rc<Visitor>, Rc<[EnvironmentStep]>),
}

/// A footprint that falls under alias scopes or an access group.
pub(crate) struct Touch<'a> {
    pub footprint: Footprint,
    pub metadata: &'a Metadata,
    /// The first step of the frame, and the step of the instruction in it that has the metadata.
    pub frame: usize,
    pub step: usize,
    /// How many declarations of scopes came before it.
    pub declarations: usize,
    /// The loops that it is parallel in.
    pub rounds: Vec<Round>,
}

/// Bytes that stay as they are whenever a condition holds.
#[derive(Clone)]
pub(crate) struct Invariant {
    pub when: Term,
    pub pointer: Pointer,
    pub align: u64,
    pub bytes: Vec<Byte>,
}

/// An access with `!invariant.group`.
pub(crate) struct GroupMember<'a> {
    /// The pointer, and the step that defined it.
    pub root: (&'a Operand, usize),
    pub object: Term,
    pub reach: Term,
    pub bytes: Vec<Byte>,
}

/// The promises so far that later accesses must keep.
#[derive(Default)]
pub(crate) struct Promises<'a> {
    /// Each declaration of a scope, which starts a new one, and when it runs.
    pub declarations: Vec<(Scope, Term)>,
    pub touches: Vec<Touch<'a>>,
    pub invariants: Vec<Invariant>,
    /// The caller's objects after each of the function's own writes, and when that is made.
    pub written: Vec<(Term, NodeId)>,
    pub group_members: Vec<GroupMember<'a>>,
    /// Each constant with `inrange`, with where its range starts and the size.
    pub ranges: Vec<(*const GepStep, Pointer, Term)>,
}

/// A step after which the function may come by an object that is younger than its own call.
pub(crate) struct Arrival {
    pub step: usize,
    /// When a callee may have allocated one, and when another thread may have.
    pub from_callee: Term,
    pub from_thread: Term,
}
