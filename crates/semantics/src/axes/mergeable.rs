//! `mergeable`: a proposed attribute for functions that write memory, yet only on their first call.

use llrefine_smt::{Term, Terms};

use crate::axis::{Axis, Variants};

/// A reading of the string attribute `"mergeable"`.
pub trait Mergeable: Send + Sync {
    /// When a call repeats an earlier one, given when an earlier call with equal arguments has returned.
    fn repeats(&self, terms: &Terms, called_before: Term) -> Term;
}

struct Off;

impl Mergeable for Off {
    fn repeats(&self, _: &Terms, _: Term) -> Term {
        Term::FALSE
    }
}

struct On;

impl Mergeable for On {
    fn repeats(&self, _: &Terms, called_before: Term) -> Term {
        called_before
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "The attribute means nothing.";
    variants.define(Axis::MERGEABLE, "off", rule, Box::new(Off));
    let rule = "After a call to a `\"mergeable\"` function has returned, a call with equal arguments returns the same value and has no effect.";
    variants.define(Axis::MERGEABLE, "on", rule, Box::new(On));
}
