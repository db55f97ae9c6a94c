//! `ordered-load`: whether `memory(...)` counts an ordered atomic load as a write.

use llrefine_smt::{Term, Terms};

use crate::axis::{Axis, Variants};

/// A reading of what an ordered load does to memory.
pub trait OrderedLoad: Send + Sync {
    /// When `memory(...)` is charged with a write, given when an ordered load runs.
    fn writes(&self, terms: &Terms, loads: Term) -> Term;
}

struct Write;

impl OrderedLoad for Write {
    fn writes(&self, _: &Terms, loads: Term) -> Term {
        loads
    }
}

struct Read;

impl OrderedLoad for Read {
    fn writes(&self, _: &Terms, _: Term) -> Term {
        Term::FALSE
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "For `memory(...)`, an ordered load also writes its location.";
    variants.define(Axis::ORDERED_LOAD, "write", rule, Box::new(Write));
    let rule = "For `memory(...)`, an ordered load only reads.";
    variants.define(Axis::ORDERED_LOAD, "read", rule, Box::new(Read));
}
