//! A whole axis from another crate: hooks that the encoder calls as it goes through a function.
//!
//! The encoder follows all paths at once, and comes to an instruction after all that can run before it. So a hook gets
//! terms, and [`Step::reach`] says on which inputs its instruction runs. An extension keeps what it needs in its own
//! fields, each fact with the `reach` under which it arose.
//!
//! The hooks run for a pair if either module has one of the axis's attributes, or the axis has none. Such a pair is
//! always encoded whole, with the bodies of its callees, and the interpreter does not run it.

use std::collections::BTreeMap;

use llrefine_smt::{Term, Terms};

/// The attributes of any extension that stand in one place, each with its value or an empty string.
pub type Attributes = BTreeMap<String, String>;

/// One lane of a value. A term of an undef value stands for all its members.
#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    /// A number, the bits of a float, or an address.
    pub bits: Term,
    /// When it is poison.
    pub poison: Term,
    /// For a pointer, the number of its object.
    pub object: Option<Term>,
}

/// An argument or a result, after LLVM's own attributes have been applied.
#[derive(Clone, Debug)]
pub struct Operand<'a> {
    /// Its scalars, with vectors and aggregates flattened.
    pub lanes: Vec<Scalar>,
    /// Those of the call site and of the function together.
    pub attributes: &'a Attributes,
}

/// A function that is called or entered.
#[derive(Clone, Debug)]
pub struct Call<'a> {
    /// Its name without the `@`, unless the call is indirect.
    pub callee: Option<&'a str>,
    /// Those of the call site and of the function together.
    pub attributes: &'a Attributes,
    /// In order.
    pub arguments: Vec<Operand<'a>>,
}

/// Bytes that are read or written by an instruction, an intrinsic or a library function that is modelled.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// The first byte's address.
    pub address: Term,
    /// The number of their object.
    pub object: Term,
    /// How many there are.
    pub size: Term,
    /// Whether they are read.
    pub reads: bool,
    /// Whether they are written.
    pub writes: bool,
}

/// What a hook says of its instruction.
#[derive(Clone, Debug)]
pub enum Finding {
    /// See [`Step::undefined`].
    Undefined(Term, String),
    /// See [`Step::unchecked`].
    Unchecked(Term, String),
}

/// The instruction at which a hook is called.
#[non_exhaustive]
pub struct Step<'a> {
    /// Builds terms.
    pub terms: &'a Terms,
    /// When the instruction runs.
    pub reach: Term,
    /// What the hooks have said of it so far.
    pub findings: Vec<Finding>,
}

impl<'a> Step<'a> {
    /// One of which nothing has been said.
    pub fn new(terms: &'a Terms, reach: Term) -> Self {
        Self { terms, reach, findings: Vec::new() }
    }

    /// The instruction is undefined behavior if it runs and `condition` holds.
    pub fn undefined(&mut self, condition: Term, message: impl Into<String>) {
        self.findings.push(Finding::Undefined(condition, message.into()));
    }

    /// It may be, and the hook cannot tell. No verdict then rests on such a run.
    pub fn unchecked(&mut self, condition: Term, reason: impl Into<String>) {
        self.findings.push(Finding::Unchecked(condition, reason.into()));
    }
}

/// A variant of an axis from [`crate::Registry::add_axis`]. Each run of a side starts with a clone of it.
#[allow(unused_variables)]
pub trait Extension: Fresh + Send + Sync {
    /// A body starts: that of the function being checked, or of a callee that has one.
    fn on_entry(&mut self, step: &mut Step<'_>, function: &Call<'_>) {}

    /// Anything is called. What a callee without a body does is not told, so this hook must answer for it.
    fn on_call(&mut self, step: &mut Step<'_>, call: &Call<'_>) {}

    /// Memory is accessed.
    fn on_access(&mut self, step: &mut Step<'_>, access: &Access) {}

    /// A deallocation function frees the object with this number.
    fn on_free(&mut self, step: &mut Step<'_>, object: Term) {}

    /// A body ends, with a result or else by unwinding. A body may end in several places.
    fn on_return(&mut self, step: &mut Step<'_>, result: Option<&Operand<'_>>) {}
}

/// Any [`Extension`] that is `Clone` has this.
pub trait Fresh {
    /// A clone.
    fn fresh(&self) -> Box<dyn Extension>;
}

impl<T: Extension + Clone + 'static> Fresh for T {
    fn fresh(&self) -> Box<dyn Extension> {
        Box::new(self.clone())
    }
}
