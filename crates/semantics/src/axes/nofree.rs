//! `nofree`: whether the attribute also speaks for other threads.

use llrefine_smt::{Term, Terms};

use crate::axis::{Axis, Variants};

/// Who frees an object that existed before a call, while the call runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Freeing {
    /// The function does, directly or through its callees.
    pub by_function: Term,
    /// Another thread does, which the function synchronises with.
    pub by_other_thread: Term,
}

impl Freeing {
    /// The two conditions.
    pub fn new(by_function: Term, by_other_thread: Term) -> Self {
        Self { by_function, by_other_thread }
    }
}

/// A reading of `nofree`, on a function or on a parameter.
pub trait NoFree: Send + Sync {
    /// When the promise is broken.
    fn is_broken(&self, terms: &Terms, freeing: Freeing) -> Term;
}

struct Weak;

impl NoFree for Weak {
    fn is_broken(&self, _: &Terms, freeing: Freeing) -> Term {
        freeing.by_function
    }
}

struct Strong;

impl NoFree for Strong {
    fn is_broken(&self, terms: &Terms, freeing: Freeing) -> Term {
        terms.or(freeing.by_function, freeing.by_other_thread)
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "The function itself frees nothing that existed before the call. Unless it is `nosync`, another thread \
                may meanwhile free any object captured before or by the call.";
    variants.define(Axis::NOFREE, "weak", rule, Box::new(Weak));
    let rule = "Nothing that existed before the call is freed by anyone during it.";
    variants.define(Axis::NOFREE, "strong", rule, Box::new(Strong));
}
