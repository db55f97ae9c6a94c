//! `nsz`: which zeros may change their sign.

use llrefine_smt::{Term, Terms};

use crate::axis::{Axis, Variants};

/// A reading of the fast-math flag `nsz`. A zero operand may always change its sign.
pub trait NoSignedZeros: Send + Sync {
    /// When the sign of the result may flip, given when the result is a zero.
    fn result_may_flip(&self, terms: &Terms, is_zero: Term) -> Term;
}

struct OperandsAndResult;

impl NoSignedZeros for OperandsAndResult {
    fn result_may_flip(&self, _: &Terms, is_zero: Term) -> Term {
        is_zero
    }
}

struct Operands;

impl NoSignedZeros for Operands {
    fn result_may_flip(&self, _: &Terms, _: Term) -> Term {
        Term::FALSE
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "The sign of a zero operand or a zero result is arbitrary.";
    variants.define(Axis::NSZ, "operands-and-result", rule, Box::new(OperandsAndResult));
    let rule = "Only the sign of a zero operand is arbitrary. A minimum or maximum of two zeros is one of them.";
    variants.define(Axis::NSZ, "operands", rule, Box::new(Operands));
}
