//! `select` and `branch-on-poison`: how poison passes through a decision.

use llrefine_smt::{Term, Terms};

use crate::axis::{Axis, Variants};

/// A reading of `select`. A poison condition always gives poison.
pub trait Select: Send + Sync {
    /// When the arms make the result poison, given the condition and when each arm is poison.
    fn poison(&self, terms: &Terms, condition: Term, then: Term, otherwise: Term) -> Term;
}

struct ChosenArm;

impl Select for ChosenArm {
    fn poison(&self, terms: &Terms, condition: Term, then: Term, otherwise: Term) -> Term {
        terms.ite(condition, then, otherwise)
    }
}

struct EitherArm;

impl Select for EitherArm {
    fn poison(&self, terms: &Terms, _: Term, then: Term, otherwise: Term) -> Term {
        terms.or(then, otherwise)
    }
}

/// A reading of `br` and `switch` on a poison or undef condition.
pub trait Branch: Send + Sync {
    /// When it is undefined behavior, given when the condition is poison or undef. Otherwise any side may be taken.
    fn ub(&self, terms: &Terms, ill_defined: Term) -> Term;
}

struct Ub;

impl Branch for Ub {
    fn ub(&self, _: &Terms, ill_defined: Term) -> Term {
        ill_defined
    }
}

struct Nondet;

impl Branch for Nondet {
    fn ub(&self, _: &Terms, _: Term) -> Term {
        Term::FALSE
    }
}

pub(crate) fn register(variants: &mut Variants) {
    variants.define(
        Axis::SELECT,
        "chosen-arm",
        "Only the chosen arm's poison reaches the result.",
        Box::new(ChosenArm),
    );
    variants.define(Axis::SELECT, "either-arm", "Poison in either arm reaches the result.", Box::new(EitherArm));
    variants.define(Axis::BRANCH_ON_POISON, "ub", "Branching on poison or undef is immediate UB.", Box::new(Ub));
    variants.define(Axis::BRANCH_ON_POISON, "nondet", "Branching on poison or undef takes any side.", Box::new(Nondet));
}
