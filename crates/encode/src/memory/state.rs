//! What changes as a function runs, apart from its SSA values.

use std::rc::Rc;

use llrefine_smt::Term;

use crate::memory::object::TAG_WIDTH;
use crate::tables::log::{Node, NodeId};
use crate::{PairContext, Pointer, Value, value};

/// The bits in a count of events.
pub(crate) const COUNT_WIDTH: u32 = 40;

/// The state of one allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Local {
    pub contents: NodeId,
    pub alive: Term,
    /// When `llvm.stackrestore` has taken it off the stack for good.
    pub released: Term,
    /// When the environment may hold a pointer to it.
    pub captured: Term,
    /// When the environment may write through that pointer.
    pub captured_for_writing: Term,
    /// When its address has been taken as an integer.
    pub exposed: Term,
}

/// The contents and lifetimes of all objects at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    /// The contents of the caller's objects.
    pub(crate) shared: NodeId,
    /// Their lifetimes.
    pub(crate) life: NodeId,
    /// The function's allocations, by index.
    pub(crate) locals: Rc<Vec<Option<Local>>>,
}

impl Memory {
    pub(crate) fn local(&self, index: usize) -> Option<Local> {
        self.locals.get(index).copied().flatten()
    }

    pub(crate) fn each_local(&self) -> impl Iterator<Item = (usize, Local)> {
        self.locals.iter().enumerate().filter_map(|(index, local)| Some((index, (*local)?)))
    }

    pub(crate) fn set_local(&mut self, index: usize, local: Local) {
        let locals = Rc::make_mut(&mut self.locals);
        locals.resize(locals.len().max(index + 1), None);
        locals[index] = Some(local);
    }

    pub(crate) fn update_local(&mut self, index: usize, change: impl FnOnce(&mut Local)) {
        if let Some(mut local) = self.local(index) {
            change(&mut local);
            self.set_local(index, local);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct State {
    pub memory: Memory,
    /// How many events there have been.
    pub events: Term,
    /// How many of them may have changed memory that the module cannot see.
    pub hidden_writes: Term,
    /// How many of them may have synchronised with another thread.
    pub epoch: Term,
    /// The tags of the pointers that the environment may hold.
    pub escaped_tags: Term,
    /// Those of them that it may write or free through.
    pub writable_tags: Term,
    /// The tags of the pointers that have been cast to integers.
    pub exposed_tags: Term,
    /// Where a pointer to an allocation, or one with tags, may have been stored.
    pub stored: Rc<Vec<Pointer>>,
    /// The exception in flight.
    pub exception: Value,
    /// It grows whenever an extension may have changed its own state, so that this one is not taken for an earlier one.
    pub hooks_run: usize,
}

impl State {
    pub fn on_entry(context: &PairContext<'_>) -> Self {
        let root = context.add_node(Node::Supplied(context.entry_step("entry")));
        let (none, no_tags) = (context.t.zero(COUNT_WIDTH), context.t.zero(TAG_WIDTH));
        Self {
            memory: Memory { shared: root, life: root, locals: Rc::default() },
            events: none,
            hidden_writes: none,
            epoch: none,
            escaped_tags: no_tags,
            writable_tags: no_tags,
            exposed_tags: no_tags,
            stored: Rc::default(),
            exception: Vec::new(),
            hooks_run: 0,
        }
    }

    /// The environment gets pointers with these tags, to do anything with.
    pub fn escape(&mut self, context: &PairContext<'_>, tags: Term) {
        self.escape_when(context, tags, Term::TRUE, Term::TRUE);
    }

    /// The environment gets pointers with these tags for reading, for writing as well, or not at all.
    pub fn escape_when(&mut self, context: &PairContext<'_>, tags: Term, for_reading: Term, for_writing: Term) {
        let t = context.t;
        let grown = |old, when| t.bvor(old, t.ite(when, tags, t.zero(TAG_WIDTH)));
        self.escaped_tags = grown(self.escaped_tags, t.or(for_reading, for_writing));
        self.writable_tags = grown(self.writable_tags, for_writing);
    }

    pub fn select(context: &PairContext<'_>, condition: Term, then: &Self, otherwise: &Self) -> Self {
        let t = context.t;
        let pick = |field: fn(&Self) -> Term| t.ite(condition, field(then), field(otherwise));
        let local = |index| match (then.memory.local(index), otherwise.memory.local(index)) {
            (Some(then), Some(otherwise)) if then != otherwise => Some(Local {
                contents: context.merge_nodes(condition, then.contents, otherwise.contents),
                alive: t.ite(condition, then.alive, otherwise.alive),
                released: t.ite(condition, then.released, otherwise.released),
                captured: t.ite(condition, then.captured, otherwise.captured),
                captured_for_writing: t.ite(condition, then.captured_for_writing, otherwise.captured_for_writing),
                exposed: t.ite(condition, then.exposed, otherwise.exposed),
            }),
            (Some(only), None) => Some(Local { alive: t.and(condition, only.alive), ..only }),
            (None, Some(only)) => Some(Local { alive: t.and(t.not(condition), only.alive), ..only }),
            (same, _) => same,
        };
        let locals = if Rc::ptr_eq(&then.memory.locals, &otherwise.memory.locals) {
            Rc::clone(&then.memory.locals)
        } else {
            Rc::new((0..then.memory.locals.len().max(otherwise.memory.locals.len())).map(local).collect())
        };
        let mut stored = Rc::clone(&then.stored);
        if !Rc::ptr_eq(&then.stored, &otherwise.stored) {
            Rc::make_mut(&mut stored).extend(otherwise.stored.iter().filter(|place| !then.stored.contains(place)));
        }
        let exception = match (&then.exception[..], &otherwise.exception[..]) {
            (only, []) | ([], only) => only.to_vec(),
            (then, otherwise) => value::select(t, condition, then, otherwise),
        };
        Self {
            memory: Memory {
                shared: context.merge_nodes(condition, then.memory.shared, otherwise.memory.shared),
                life: context.merge_nodes(condition, then.memory.life, otherwise.memory.life),
                locals,
            },
            events: pick(|state| state.events),
            hooks_run: then.hooks_run.max(otherwise.hooks_run),
            hidden_writes: pick(|state| state.hidden_writes),
            epoch: pick(|state| state.epoch),
            escaped_tags: pick(|state| state.escaped_tags),
            writable_tags: pick(|state| state.writable_tags),
            exposed_tags: pick(|state| state.exposed_tags),
            stored,
            exception,
        }
    }
}
