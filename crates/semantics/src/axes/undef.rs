//! `undef` and `uninit-load`: what stands for a value that was never given one.

use llrefine_smt::{Term, Terms};

use crate::axis::{Axis, Variants};

/// When a value is undef, and when it is poison.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Indeterminate {
    /// Each use may see any value.
    pub undef: Term,
    /// It is poison.
    pub poison: Term,
}

impl Indeterminate {
    /// The two conditions.
    pub fn new(undef: Term, poison: Term) -> Self {
        Self { undef, poison }
    }
}

/// A reading of the constant `undef`, or of uninitialised memory.
pub trait Unspecified: Send + Sync {
    /// What the value is, given when it is unspecified.
    fn meaning(&self, terms: &Terms, unspecified: Term) -> Indeterminate;

    /// Whether an undef input may be any set of values, such as `or undef, 1`, rather than all of them.
    fn inputs_may_be_partial(&self) -> bool {
        true
    }

    /// Whether the copies that a `shufflevector` makes of an undef lane have one value.
    fn splat_has_one_value(&self) -> bool {
        true
    }
}

struct Undef;

impl Unspecified for Undef {
    fn meaning(&self, _: &Terms, unspecified: Term) -> Indeterminate {
        Indeterminate::new(unspecified, Term::FALSE)
    }
}

struct Whole;

impl Unspecified for Whole {
    fn meaning(&self, terms: &Terms, unspecified: Term) -> Indeterminate {
        Undef.meaning(terms, unspecified)
    }

    fn inputs_may_be_partial(&self) -> bool {
        false
    }

    fn splat_has_one_value(&self) -> bool {
        false
    }
}

struct Poison;

impl Unspecified for Poison {
    fn meaning(&self, _: &Terms, unspecified: Term) -> Indeterminate {
        Indeterminate::new(Term::FALSE, unspecified)
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "An input may be any set of values, such as `or undef, 1`, and each use chooses afresh.";
    variants.define(Axis::UNDEF, "on", rule, Box::new(Undef));
    let rule =
        "An input is one value or wholly undef, and each use of undef chooses afresh, as does each lane of a shuffle.";
    variants.define(Axis::UNDEF, "whole", rule, Box::new(Whole));
    let rule = "No input is undef, and the constant and uninitialised memory are poison.";
    variants.define(Axis::UNDEF, "off", rule, Box::new(Poison));
    let rule = "Uninitialised memory is undef, so the caller's memory and the results of calls may be undef too.";
    variants.define(Axis::UNINIT_LOAD, "undef", rule, Box::new(Undef));
    let rule = "Uninitialised memory is poison, and neither the caller's memory nor the result of a call is undef.";
    variants.define(Axis::UNINIT_LOAD, "poison", rule, Box::new(Poison));
}
