//! `nonnull`, `align`, `range` and `dereferenceable`: what follows when a value breaks its attribute.

use llrefine_smt::{Term, Terms};

use crate::axis::{Axis, Variants};

/// What breaking an attribute leads to. Start from [`Consequence::NONE`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Consequence {
    /// When the value becomes poison.
    pub poison: Term,
    /// When the program has undefined behavior.
    pub ub: Term,
    /// Whether an undef or poison value is undefined behavior too.
    pub must_be_defined: bool,
    /// On an argument, when the call does nothing and its result is poison.
    pub skips_call: Term,
}

impl Consequence {
    /// Nothing follows.
    pub const NONE: Self =
        Self { poison: Term::FALSE, ub: Term::FALSE, must_be_defined: false, skips_call: Term::FALSE };
}

/// A reading of an attribute on a parameter, a result, a call site or a load.
pub trait ValueAttribute: Send + Sync {
    /// `violated` holds when the value is null, misaligned, out of range or not dereferenceable.
    fn consequence(&self, terms: &Terms, violated: Term) -> Consequence;
}

struct Poison;

impl ValueAttribute for Poison {
    fn consequence(&self, _: &Terms, violated: Term) -> Consequence {
        Consequence { poison: violated, ..Consequence::NONE }
    }
}

struct Ub;

impl ValueAttribute for Ub {
    fn consequence(&self, _: &Terms, violated: Term) -> Consequence {
        Consequence { ub: violated, must_be_defined: true, ..Consequence::NONE }
    }
}

const UB: &str = "A violating, undef or poison value is immediate UB.";

/// Gives an axis the two usual readings.
pub(crate) fn define(variants: &mut Variants, axis: Axis<dyn ValueAttribute>) {
    variants.define(axis, "poison", "A violating value becomes poison.", Box::new(Poison));
    variants.define(axis, "ub", UB, Box::new(Ub));
}

pub(crate) fn register(variants: &mut Variants) {
    [Axis::NONNULL, Axis::ALIGN, Axis::RANGE].into_iter().for_each(|axis| define(variants, axis));
    variants.define(Axis::DEREFERENCEABLE, "ub", UB, Box::new(Ub));
    let rule = "A violating value becomes poison. Nothing is promised beyond the point where it is checked.";
    variants.define(Axis::DEREFERENCEABLE, "poison", rule, Box::new(Poison));
}
