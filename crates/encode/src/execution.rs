//! What one side does, as terms over the inputs and its choices.

use std::collections::{BTreeMap, BTreeSet};

use std::rc::Rc;

use llrefine_ir::{Block, Instruction, Op, Ordering, Type};
use llrefine_smt::{Term, Terms};

use crate::frame::Effect;
use crate::ops::float::ledger::Ledger;
use crate::tables::log::{Reach, Snapshot};
use crate::tables::symbols::EnvironmentStep;
use crate::{Assumption, Memory, Pointer, Value, View};

/// Whether a cause makes poison or undefined behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CauseKind {
    Poison,
    Ub,
}

/// One way in which an instruction goes wrong.
#[derive(Clone, Debug)]
pub struct Cause {
    /// What it makes.
    pub kind: CauseKind,
    /// When, given that the instruction runs.
    pub condition: Term,
    /// The word in the instruction that is responsible, or nothing.
    pub keyword: &'static str,
    /// Why.
    pub message: std::borrow::Cow<'static, str>,
}

/// One run of an instruction, or the entry to a function.
#[derive(Clone, Debug)]
pub struct Step<'a> {
    /// When it runs.
    pub reach: Term,
    /// The instruction, or the function's header.
    pub text: &'a str,
    /// The instruction, unless this is the entry to a function.
    pub instruction: Option<&'a Instruction>,
    /// The function that it is in.
    pub function: &'a llrefine_ir::Function,
    /// Its block, if it is the first instruction there.
    pub enters: Option<&'a Block>,
    /// How many calls deep it is.
    pub depth: u32,
    /// Its result.
    pub result: Option<(&'a Type, Value)>,
    /// How it may go wrong.
    pub causes: Vec<Cause>,
    /// What the environment may do here: when, and in words.
    pub remarks: Vec<(Term, String)>,
}

/// Leaving a function by returning or by unwinding.
#[derive(Clone, Debug)]
pub struct Exit {
    /// When it happens.
    pub reach: Term,
    /// The result, or the exception.
    pub value: Value,
    /// The memory, and what the caller can see of it.
    pub view: View,
}

/// A part of a parameter that a number holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NumberCapture {
    pub reach: Term,
    /// The parameter's address.
    pub address: Term,
    pub part: crate::calls::permissions::Part,
}

/// What the environment is handed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// A value.
    Value(Value),
    /// The contents of memory: where, how many bytes, and whether the callee may read them.
    Copy(Snapshot, u64, bool),
}

impl Argument {
    /// The lanes of a value.
    pub fn lanes(&self) -> &[crate::Lane] {
        if let Self::Value(value) = self { value } else { &[] }
    }
}

/// A call to the environment, a volatile access or an ordered atomic.
#[derive(Clone, Debug)]
pub struct Interaction {
    /// When it happens.
    pub reach: Term,
    /// For an event, how many events came before it. For a call that writes nothing, which outcome it has.
    pub key: Term,
    /// Two interactions can correspond only if this is equal. It covers the types and the ABI.
    pub signature: String,
    /// What to call it in a report.
    pub title: String,
    /// The callee, if it may be called through a pointer, and then the arguments.
    pub arguments: Vec<Argument>,
    /// The memory that it can read.
    pub view: View,
    /// Whether making it is always safe.
    pub speculatable: bool,
    /// Whether what follows it may never run.
    pub may_stop: bool,
    /// What it promises that is not modelled.
    pub promises: Vec<Promise>,
    /// Whether it can read state that no view shows.
    pub reads_hidden_state: bool,
    /// How many of [`Execution::faults`] come before anything that the callee does.
    pub(crate) earlier_faults: usize,
    /// Its place in [`Execution::steps`].
    pub step: usize,
}

/// An attribute of a call that the model cannot hold the callee to.
#[derive(Clone, Debug)]
pub struct Promise {
    /// The attribute, as a report names it.
    pub what: &'static str,
    /// Which argument and which bytes it is about.
    pub detail: String,
    /// When it could be broken.
    pub matters: Term,
}

/// A read or write by the function itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// When it happens.
    pub reach: Term,
    /// Where it starts.
    pub pointer: Pointer,
    /// How many bytes.
    pub size: Term,
    /// Whether it writes.
    pub writes: bool,
    /// How many bytes at a time it accesses atomically, or zero.
    pub atomic_size: u64,
    /// When other threads can see the object.
    pub shared: Term,
    /// When it is through a `noalias` parameter of the source's that nobody else has been given.
    pub private: Term,
    /// How many synchronisation points came before it.
    pub epoch: Term,
    /// How many events came before it.
    pub events: Term,
    /// Its place in [`Execution::steps`].
    pub step: usize,
}

/// What a callee or another thread may read and write in one step.
#[derive(Clone, Debug)]
pub(crate) struct Visitor {
    pub reach: Term,
    pub environment_step: EnvironmentStep,
    pub reaches: Vec<Reach>,
    /// The allocations that it finds by itself.
    pub locals: Vec<(usize, Effect)>,
}

/// After this, some memory may hold another type.
#[derive(Clone, Debug)]
pub(crate) enum Retyping {
    Written(Rc<Visitor>),
    /// A lifetime starts: when, and the object.
    Restarted(Term, Term),
}

/// An access with a `!tbaa` tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypedAccess<'a> {
    pub access: Access,
    pub tag: &'a llrefine_ir::Node,
    /// How many of [`Execution::retypings`] come before it.
    pub retypings: usize,
}

/// What stands behind the pointer of an access with `!invariant.group`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupRoot {
    /// The group is the caller's too.
    Parameter(usize),
    /// `llvm.launder.invariant.group`, which starts a group.
    Barrier,
    /// Anything else.
    Other,
}

/// A promise that the encoding does not hold an instruction to in full.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Promised<'a> {
    /// Metadata, with its kind.
    Node(&'a str, &'a llrefine_ir::Node),
    /// `!invariant.group`.
    Group(GroupRoot),
    /// `llvm.invariant.start`.
    Invariant,
}

impl Promised<'_> {
    /// Such as `` `!tbaa` ``.
    pub fn title(&self) -> String {
        match self {
            Self::Node(kind, _) => format!("`!{kind}`"),
            Self::Group(_) => "`!invariant.group`".into(),
            Self::Invariant => "`llvm.invariant.start`".into(),
        }
    }
}

/// What a promise is about.
#[derive(Clone, Debug)]
pub enum Anchor {
    /// This one of [`Execution::accesses`].
    Access(usize),
    /// The operation that these terms identify.
    Values(Vec<Term>),
}

/// A promise on one run of an instruction.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Annotation<'a> {
    pub reach: Term,
    pub promised: Promised<'a>,
    pub anchor: Anchor,
    /// Whether the function itself is held to it, so that only what it means for a caller is left out.
    pub is_enforced: bool,
}

/// An atomic operation or a fence that synchronises.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Barrier {
    pub reach: Term,
    /// How many events came before it.
    pub key: Term,
    /// The [`Access::epoch`] that it starts.
    pub epoch: Term,
    /// Its place in [`Execution::events`].
    pub event: usize,
    pub acquires: bool,
    pub releases: bool,
}

/// A volatile load or store.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct VolatileAccess {
    pub reach: Term,
    /// The count of events that identifies it.
    pub key: Term,
    /// When its bytes are in a live object.
    pub is_valid: Term,
}

/// A family of allocators, and the other pointers that it is given.
pub(crate) type Allocator = (String, Vec<Term>);

/// A call that allocates or frees.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct AllocatorCall<'a> {
    pub reach: Term,
    pub name: &'a str,
    /// The object, if the call only frees.
    pub freed: Option<Term>,
    /// The arguments that have no meaning here.
    pub others: Value,
}

/// Everything that one side can do.
#[derive(Clone, Debug)]
pub struct Execution<'a> {
    /// Each way to have undefined behavior, with its place in `steps`.
    pub faults: Vec<(Term, usize)>,
    /// Returning, if it can.
    pub returns: Option<Exit>,
    /// Unwinding, if it can.
    pub unwinds: Option<Exit>,
    /// When it neither returns nor unwinds.
    pub diverges: Term,
    /// When a loop or recursion goes past the bound.
    pub exceeds_bound: Term,
    /// The interactions whose order matters.
    pub events: Vec<Interaction>,
    /// The calls that write nothing.
    pub queries: Vec<Interaction>,
    /// Its own reads and writes.
    pub accesses: Vec<Access>,
    /// When it runs the body of a `norecurse` function that makes calls, with that function's name.
    pub unrepeatable_bodies: Vec<(Term, &'a str)>,
    /// Each `llvm.invariant.start` that it is not held to: when, the object and the step.
    pub unenforced_invariants: Vec<(Term, Term, usize)>,
    /// Ranges that it may write although the source does not: the pointer and the size.
    pub writable: Vec<(Pointer, Term)>,
    /// The stores that its `writable` parameters imply on entry.
    pub stored_back: Vec<Access>,
    /// Each free, or end of a lifetime, of an object that other threads may know.
    pub endings: Vec<Access>,
    /// Where it stores a pointer whose address the target newly promises not to capture.
    pub stored_addresses: Vec<Access>,
    /// When one of its allocations is handed out, in program order.
    pub escapes: Vec<(Term, usize)>,
    /// The steps of the calls that may keep and write through every pointer passed, so that no object can stand for another.
    pub discerning_calls: BTreeSet<usize>,
    /// When the environment would free one of its stack slots if that were on the heap: the slot and the step.
    pub stack_frees: Vec<(Term, usize, usize)>,
    /// When the encoding allows more than LLVM does, so that a counterexample may be spurious, and why.
    pub approximations: Vec<(Term, String)>,
    /// When the target may break a promise that is not modelled, so that there is no proof, and why.
    pub unchecked_obligations: Vec<(Term, String)>,
    /// Its annotations that are not modelled.
    pub annotations: Vec<Annotation<'a>>,
    /// The loads that promise that memory which is not constant never changes.
    pub invariant_loads: Vec<Access>,
    /// The steps of the calls that return and touch only their arguments, each with whether it touches hidden memory too.
    pub(crate) quiet_calls: std::collections::HashMap<usize, bool>,
    /// The bytes that are said to be `dereferenceable`, each as a read at that moment.
    pub presences: Vec<Access>,
    pub(crate) typed: Vec<TypedAccess<'a>>,
    pub(crate) retypings: Vec<Retyping>,
    /// Each read that may break a promise about aliasing, and when it does.
    pub(crate) conflicting_reads: Vec<(Term, Access)>,
    /// When it does what another thread or a callee could show to be wrong: the step, and in words.
    pub(crate) exposures: Vec<(Term, usize, &'static str)>,
    /// Its writes as they would be if they were moved into a critical section.
    pub movable_writes: Vec<Access>,
    /// Its `unordered` stores, and what they store.
    pub(crate) unordered_stores: Vec<(Access, Value)>,
    /// The bytes that an atomic or volatile read changes without an acquire, each reached when they do change.
    pub(crate) unordered_changes: Vec<Access>,
    /// Each pointer that it hands to an opaque callee, when the callee may access its object, and when it may write it.
    pub(crate) lent: Vec<(Pointer, Term, Term)>,
    /// Its loads, each reached when another thread's write races with it.
    pub(crate) races: Vec<Access>,
    /// The types that it catches or asks about, each with its selector.
    pub(crate) selectors: BTreeSet<(Term, Term)>,
    /// When it enters a landing pad, and when it resumes, each with the selector.
    pub(crate) landings: Vec<(Term, Term)>,
    pub(crate) resumed: Vec<(Term, crate::Lane)>,
    /// Its acquires and releases.
    pub barriers: Vec<Barrier>,
    /// Its volatile loads and stores.
    pub volatile_accesses: Vec<VolatileAccess>,
    /// Its calls to allocators.
    pub allocator_calls: Vec<AllocatorCall<'a>>,
    /// Whether it runs an `addrspacecast`.
    pub casts_address_spaces: bool,
    /// The addresses that it compares or makes integers of, each with its address space.
    pub observed_addresses: BTreeSet<(u32, Term)>,
    /// Where it casts a parameter to a number, which holds a part that `captures` rules out.
    pub(crate) restricted_casts: Vec<NumberCapture>,
    /// Where it stores, passes or returns a number computed from such a cast.
    pub(crate) number_captures: Vec<NumberCapture>,
    /// The objects in the bytes that it loads as numbers. A counterexample needs them to be none.
    pub read_as_numbers: Vec<Term>,
    /// What the encoding takes for granted.
    pub assumptions: BTreeSet<Assumption>,
    /// The definitions that were called without running their bodies.
    pub opaque_bodies: BTreeSet<&'a str>,
    /// The contents of the constants in use whose initialisers differ between the two modules.
    pub(crate) changed_constants: BTreeMap<&'a str, Argument>,
    /// Every instruction that may run.
    pub steps: Vec<Step<'a>>,
    /// The memory on entry.
    pub entry: Memory,
    /// Each place that has been remembered, and the pointer stored there unless it was copied.
    pub(crate) stored_pointers: Vec<(Pointer, Option<crate::Provenance>)>,
    /// When each allocator makes or frees an object, and which.
    pub(crate) allocators: BTreeMap<Allocator, Vec<(Term, Term)>>,
    /// Conditions on the inputs that an assumption rules out.
    pub(crate) excluded_inputs: Vec<Term>,
    pub(crate) floats: Ledger,
}

impl Execution<'_> {
    pub(crate) fn new(entry: Memory) -> Self {
        Self {
            faults: Vec::new(),
            returns: None,
            unwinds: None,
            diverges: Term::FALSE,
            exceeds_bound: Term::FALSE,
            events: Vec::new(),
            queries: Vec::new(),
            accesses: Vec::new(),
            unrepeatable_bodies: Vec::new(),
            unenforced_invariants: Vec::new(),
            writable: Vec::new(),
            stored_back: Vec::new(),
            endings: Vec::new(),
            stored_addresses: Vec::new(),
            escapes: Vec::new(),
            discerning_calls: BTreeSet::new(),
            stack_frees: Vec::new(),
            approximations: Vec::new(),
            unchecked_obligations: Vec::new(),
            annotations: Vec::new(),
            invariant_loads: Vec::new(),
            presences: Vec::new(),
            quiet_calls: Default::default(),
            typed: Vec::new(),
            retypings: Vec::new(),
            conflicting_reads: Vec::new(),
            exposures: Vec::new(),
            movable_writes: Vec::new(),
            unordered_stores: Vec::new(),
            unordered_changes: Vec::new(),
            lent: Vec::new(),
            races: Vec::new(),
            selectors: BTreeSet::new(),
            landings: Vec::new(),
            resumed: Vec::new(),
            barriers: Vec::new(),
            volatile_accesses: Vec::new(),
            allocator_calls: Vec::new(),
            casts_address_spaces: false,
            observed_addresses: BTreeSet::new(),
            restricted_casts: Vec::new(),
            number_captures: Vec::new(),
            read_as_numbers: Vec::new(),
            assumptions: BTreeSet::new(),
            opaque_bodies: BTreeSet::new(),
            changed_constants: BTreeMap::new(),
            steps: Vec::new(),
            entry,
            stored_pointers: Vec::new(),
            allocators: BTreeMap::new(),
            excluded_inputs: Vec::new(),
            floats: Ledger::default(),
        }
    }

    /// Whether an access is plain or `unordered`, so that nothing but happens-before orders it with another thread's.
    pub(crate) fn is_unordered(&self, access: &Access) -> bool {
        let ordering = self.steps[access.step].instruction.and_then(|it| match &it.op {
            Op::Load { mode, .. } | Op::Store { mode, .. } => Some(mode.ordering),
            _ => None,
        });
        access.atomic_size == 0 || ordering == Some(Ordering::Unordered)
    }

    /// What an epoch becomes over some steps, if nothing synchronises in them but the barriers of one kind.
    pub(crate) fn epoch_after(
        &self,
        t: &Terms,
        epoch: Term,
        steps: std::ops::Range<usize>,
        is_of_kind: fn(&Barrier) -> bool,
    ) -> Term {
        let passed = self.barriers.iter().filter(|it| is_of_kind(it) && steps.contains(&self.events[it.event].step));
        passed.fold(epoch, |sum, it| t.add(sum, t.zext(t.to_bv(it.reach), t.width(sum))))
    }
}
