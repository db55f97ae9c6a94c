//! `deref-scope`: how long `dereferenceable` holds for a parameter.

use llrefine_smt::{Term, Terms};

use crate::axis::{Axis, Variants};

/// A reading of how long a parameter stays dereferenceable.
pub trait DerefScope: Send + Sync {
    /// When it is undefined behavior, given that `freed` holds if the object is freed before the call returns.
    fn ub_when_freed(&self, terms: &Terms, freed: Term) -> Term;
}

struct Function;

impl DerefScope for Function {
    fn ub_when_freed(&self, _: &Terms, freed: Term) -> Term {
        freed
    }
}

struct Entry;

impl DerefScope for Entry {
    fn ub_when_freed(&self, _: &Terms, _: Term) -> Term {
        Term::FALSE
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "Freeing the object before the call returns is UB.";
    variants.define(Axis::DEREF_SCOPE, "function", rule, Box::new(Function));
    let rule = "It holds on entry only, as it always does for results and metadata.";
    variants.define(Axis::DEREF_SCOPE, "entry", rule, Box::new(Entry));
}
