//! What a run asks of whoever started it: choices, and the inputs that stand for the rest of the program.

use std::sync::Arc;

use llrefine_ir::Type;

use crate::bits::ones;
use crate::stop::{Cause, Origin, Site, cause};
use crate::value::{Scalar, Unlisted};

/// The object that an input points into.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// One of the caller's, by a number that the host picks.
    Foreign(u64),
    /// A global variable or a function.
    Symbol(Arc<str>),
}

/// One scalar of input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Datum {
    /// A number, or a pointer with no provenance.
    Bits(u128),
    /// An address in a foreign object, or an offset from a symbol.
    Pointer(Owner, u64),
    /// Every value.
    Undef,
    /// Each use picks one of these.
    Set(Vec<u128>),
    /// Poison.
    Poison,
}

impl Datum {
    /// The scalar, unless it has provenance.
    pub(crate) fn number(&self, width: u32) -> Option<Scalar> {
        Some(match self {
            Self::Bits(bits) => (bits & ones(width)).into(),
            Self::Undef => Scalar::undef(width),
            Self::Set(members) => {
                Scalar::set(members.iter().map(|bits| (bits & ones(width)).into()).collect(), Unlisted::NONE)
            }
            Self::Poison => Scalar::poison(Origin { site: None, cause: cause("", "an input is poison") }),
            Self::Pointer(..) => return None,
        })
    }
}

/// Memory whose contents are an input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// An object as the function finds it.
    Entry(Owner),
    /// An object as the callee of the event at this position leaves it.
    After(usize, Owner),
    /// What the callee of an event leaves behind one of its arguments.
    Written {
        /// The event's position in the run.
        event: usize,
        /// The argument's position in the call.
        argument: usize,
    },
}

/// Names an input in the same way for any function that runs in the same world.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Key {
    Argument {
        index: usize,
        lane: usize,
    },
    Memory {
        space: Space,
        offset: i32,
    },
    /// The result of the event at this position, or the exception that it throws.
    Result {
        event: usize,
        lane: usize,
    },
    /// The result of a callee with no effects, by a hash of the callee and its arguments.
    Query {
        hash: u64,
        lane: usize,
    },
    /// Whether the event at this position throws.
    Throws {
        event: usize,
    },
    /// Whether the event at this position overwrites the object of an argument, or else all other shared objects.
    Overwrites {
        event: usize,
        argument: Option<usize>,
    },
    /// Whether the caller's objects are freed during the event at this position, as far as they may be.
    Frees {
        event: usize,
    },
    Vscale,
}

/// A need for an input that no run in this world has had before.
pub struct Request<'a> {
    /// Which one.
    pub key: &'a Key,
    /// A scalar type.
    pub ty: &'a Type,
    /// Its bits.
    pub width: u32,
    /// The instruction that needs it.
    pub site: Site,
    /// Which lane of that instruction's result it is, if it is one.
    pub lane: Option<usize>,
    /// It must point to an object that nothing else points to.
    pub is_fresh: bool,
}

/// Where a foreign object lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Its addresses so far.
    pub bounds: std::ops::Range<u64>,
    /// The addresses to which it may grow until the world is sealed.
    pub room: std::ops::Range<u64>,
}

/// How far a function's name says what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Familiarity {
    /// Only its attributes or its body do.
    Unknown,
    /// It is a function of the C library that does input or output, so any result will do, but one call may stand for
    /// another.
    Stream,
    /// An optimiser may know more than its attributes or its body say.
    Known,
}

/// One instruction of a traced run.
pub struct Traced<'a> {
    /// Which one.
    pub site: Site,
    /// How many calls deep it is.
    pub depth: usize,
    /// Its result as a user reads it.
    pub value: Option<&'a str>,
    /// Poison that begins here.
    pub poison: Option<Cause>,
}

/// Makes the choices of a run, supplies its inputs and watches it.
pub trait Host {
    /// One of `count` alternatives, all of which the semantics allows. There are at least two.
    fn choose(&mut self, count: usize) -> usize;

    /// Any bits, for a lane of a `freeze` that has too many alternatives to list.
    fn arbitrary(&mut self, site: Site, lane: usize) -> u128;

    /// An input. Only a run in a [`crate::World`] asks.
    fn input(&mut self, _request: &Request<'_>) -> Datum {
        Datum::Bits(0)
    }

    /// The place of the foreign object that an input has named.
    fn extent(&mut self, _object: u64) -> Extent {
        Extent { bounds: 0..0, room: 0..0 }
    }

    /// What is known of a callee from its name.
    fn familiarity(&self, _callee: &str) -> Familiarity {
        Familiarity::Unknown
    }

    /// Control passes from a terminator to a block.
    fn jumped(&mut self, _from: Site, _to: usize) {}

    /// Two integers or addresses are compared.
    fn compared(&mut self, _site: Site, _operands: [u128; 2], _width: u32) {}

    /// An instruction has run, if [`crate::Config::trace`] is set.
    fn traced(&mut self, _step: &Traced<'_>) {}

    /// The program writes to standard output (1) or standard error (2).
    fn output(&mut self, _stream: u8, _bytes: &[u8]) {}
}
