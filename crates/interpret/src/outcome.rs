//! What a run has done, as far as anything outside it can see.

use llrefine_ir::Type;

use crate::memory::objects::{Byte, Memory};
use crate::stop::{Site, Stop};
use crate::value::Value;

/// A change to a byte that the caller can see.
#[derive(Clone, Copy, Debug)]
pub struct Write {
    /// The object's number in the world.
    pub object: u32,
    /// The byte's address.
    pub address: u64,
    /// What it held at the previous event.
    pub before: Byte,
    /// What it holds now.
    pub after: Byte,
    /// The first instruction since then that wrote it.
    pub site: Site,
}

/// What an event does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action<'m> {
    /// A call of a declared function.
    Call(&'m str),
    /// A call of the caller's function at this address.
    IndirectCall(u64),
    /// Its argument is the pointer.
    VolatileLoad(&'m Type),
    /// Its arguments are the pointer and the value.
    VolatileStore,
}

/// An argument of an event.
#[derive(Clone, Debug)]
pub struct Argument<'m> {
    /// Its type.
    pub ty: &'m Type,
    /// Its value, after its attributes.
    pub value: Value,
    /// The first bytes that the callee can read through it, if it points to an object of the run's own or is `byval`.
    pub contents: Vec<Byte>,
    /// The callee gets a copy, and so cannot see the pointer.
    pub is_copied: bool,
}

/// Which objects of the world a callee can read.
#[derive(Clone, Debug)]
pub enum View {
    /// Each but these.
    AllBut(Vec<u32>),
    /// These alone.
    Only(Vec<u32>),
}

impl View {
    /// Whether it has an object.
    pub fn contains(&self, object: u32) -> bool {
        match self {
            Self::AllBut(hidden) => !hidden.contains(&object),
            Self::Only(seen) => seen.contains(&object),
        }
    }
}

/// A call or a volatile access that has an effect outside the function.
#[derive(Clone, Debug)]
pub struct Event<'m> {
    /// The instruction.
    pub site: Site,
    /// How many steps the run had taken.
    pub step: u64,
    /// What it does.
    pub action: Action<'m>,
    /// What it is given.
    pub arguments: Vec<Argument<'m>>,
    /// Whether it reads and writes inaccessible memory, and other memory. Two events that share one keep their order.
    pub channels: [bool; 2],
    /// It is a call into the C library, for which another may stand.
    pub is_library: bool,
    /// It would be defined for the callee never to return.
    pub may_halt: bool,
    /// The changes to memory since the previous event.
    pub writes: Vec<Write>,
    /// The objects that it can read.
    pub view: View,
    /// The objects of the world that it has overwritten.
    pub overwritten: Vec<u32>,
}

/// How a run ends.
#[derive(Clone, Debug)]
pub enum Ending {
    /// The function returns this.
    Returns(Value),
    /// The function throws this exception.
    Unwinds(Value),
    /// It does neither.
    Stops(Stop),
}

/// One run of one function.
pub struct Run<'m> {
    /// How it ends.
    pub ending: Ending,
    /// The last instruction, and then each call that was in progress.
    pub stack: Vec<Site>,
    /// The arguments, before their attributes.
    pub arguments: Vec<Value>,
    /// Its events in order. Only a run in a world has any.
    pub events: Vec<Event<'m>>,
    /// The callees that it has called without making an event of it.
    pub queried: Vec<Action<'m>>,
    /// The changes to memory since the last event.
    pub writes: Vec<Write>,
    /// Its objects as it leaves them.
    pub memory: Memory<'m>,
    /// How many instructions it has run.
    pub steps: u64,
    /// The first thing that could have gone another way, which the host was not asked about.
    pub latitude: Option<&'static str>,
}
