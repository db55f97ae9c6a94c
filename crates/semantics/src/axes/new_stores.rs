//! `new-stores`: whether the target may write memory that the source leaves alone.

use llrefine_smt::{Term, Terms};

use crate::axis::{Axis, Variants};

/// A reading of which stores a transform may introduce.
pub trait NewStores: Send + Sync {
    /// When refinement fails, given when the target writes a captured byte that the source does not.
    fn is_forbidden(&self, terms: &Terms, introduced: Term) -> Term;
}

struct Forbidden;

impl NewStores for Forbidden {
    fn is_forbidden(&self, _: &Terms, introduced: Term) -> Term {
        introduced
    }
}

struct Allowed;

impl NewStores for Allowed {
    fn is_forbidden(&self, _: &Terms, _: Term) -> Term {
        Term::FALSE
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "The target may write a captured byte only where the source does between the same synchronisation points, or `writable` allows it.";
    variants.define(Axis::NEW_STORES, "forbidden", rule, Box::new(Forbidden));
    let rule = "Only the contents of memory are compared.";
    variants.define(Axis::NEW_STORES, "allowed", rule, Box::new(Allowed));
}
