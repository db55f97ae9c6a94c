//! `nofree` and `nofree-scope`: whether the attribute also speaks for other threads, and of their new objects.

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

/// A reading of which objects a `nofree` function may free. It may always free those that it has allocated.
pub trait NoFreeScope: Send + Sync {
    /// When the promise is broken, given when it frees an object that another thread allocated after the call began.
    fn is_broken(&self, terms: &Terms, frees_new_object: Term) -> Term;
}

struct Existing;

impl NoFreeScope for Existing {
    fn is_broken(&self, _: &Terms, _: Term) -> Term {
        Term::FALSE
    }
}

struct AllButOwn;

impl NoFreeScope for AllButOwn {
    fn is_broken(&self, _: &Terms, frees_new_object: Term) -> Term {
        frees_new_object
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "A `nofree` function may free an object that another thread allocated after the call began.";
    variants.define(Axis::NOFREE_SCOPE, "existing", rule, Box::new(Existing));
    let rule = "It may free only what it or its callees allocated.";
    variants.define(Axis::NOFREE_SCOPE, "all-but-own", rule, Box::new(AllButOwn));
    let rule = "The function itself frees nothing that existed before the call. Unless it is `nosync`, another thread \
                may meanwhile free any object captured before or by the call.";
    variants.define(Axis::NOFREE, "weak", rule, Box::new(Weak));
    let rule = "Nothing that existed before the call is freed by anyone during it.";
    variants.define(Axis::NOFREE, "strong", rule, Box::new(Strong));
}
