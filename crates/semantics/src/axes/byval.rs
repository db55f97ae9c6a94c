//! `byval`: whether attributes describe the original, the hidden copy, or the making of it.

use llrefine_smt::{Term, Terms};

use crate::axis::{Axis, Variants};

/// A reading of how attributes apply to a `byval` argument.
pub trait ByVal: Send + Sync {
    /// When the caller is charged with a read of the original, given when the callee reads its copy.
    fn caller_reads_original(&self, terms: &Terms, copy_is_read: Term) -> Term;
    /// Whether the callee's attributes count making the copy as a read through the parameter.
    fn callee_reads_to_copy(&self) -> bool;
    /// Whether a call site's attributes describe the original rather than the copy.
    fn call_site_describes_original(&self) -> bool;
    /// Whether the callee's `memory(...)` treats the copy as one of its locals.
    fn copy_is_local(&self) -> bool;
    /// Whether `captures` speaks of the copy, which the callee may capture. Otherwise it always holds.
    fn may_be_captured(&self) -> bool;
}

struct ExcludeCopy;

impl ByVal for ExcludeCopy {
    fn caller_reads_original(&self, _: &Terms, copy_is_read: Term) -> Term {
        copy_is_read
    }
    fn callee_reads_to_copy(&self) -> bool {
        false
    }
    fn call_site_describes_original(&self) -> bool {
        false
    }
    fn copy_is_local(&self) -> bool {
        false
    }
    fn may_be_captured(&self) -> bool {
        true
    }
}

struct IncludeCopy;

impl ByVal for IncludeCopy {
    fn caller_reads_original(&self, _: &Terms, _: Term) -> Term {
        Term::TRUE
    }
    fn callee_reads_to_copy(&self) -> bool {
        true
    }
    fn call_site_describes_original(&self) -> bool {
        false
    }
    fn copy_is_local(&self) -> bool {
        false
    }
    fn may_be_captured(&self) -> bool {
        false
    }
}

struct Split;

impl ByVal for Split {
    fn caller_reads_original(&self, _: &Terms, _: Term) -> Term {
        Term::TRUE
    }
    fn callee_reads_to_copy(&self) -> bool {
        false
    }
    fn call_site_describes_original(&self) -> bool {
        true
    }
    fn copy_is_local(&self) -> bool {
        true
    }
    fn may_be_captured(&self) -> bool {
        false
    }
}

pub(crate) fn register(variants: &mut Variants) {
    let rule = "Attributes cover the callee's accesses to the copy, not making it. The caller is charged with a read \
                of the original only if the copy is read.";
    variants.define(Axis::BYVAL, "exclude-copy", rule, Box::new(ExcludeCopy));
    let rule =
        "Attributes cover the accesses to the copy and making it, which is a read. The argument is never captured.";
    variants.define(Axis::BYVAL, "include-copy", rule, Box::new(IncludeCopy));
    let rule = "Call-site attributes describe the original, which is always read and never captured. The callee's \
                parameter attributes describe the copy, and its `memory(...)` treats the copy as a local.";
    variants.define(Axis::BYVAL, "split", rule, Box::new(Split));
}
