//! The axes, asked about concrete cases. Each is consulted only when a run depends on it.

use std::cell::OnceCell;

use llrefine_semantics::axes::nofree::Freeing;
use llrefine_semantics::axes::undef::Unspecified;
use llrefine_semantics::axes::value_attribute::ValueAttribute;
use llrefine_semantics::{Axis, Reading, Term, Terms};

use crate::stop::{Origin, cause};
use crate::value::Scalar;

/// What follows when a value breaks an attribute.
#[derive(Clone, Copy)]
pub(crate) struct Breach {
    pub poison: bool,
    pub undefined: bool,
    /// Undef and poison are undefined behavior too.
    pub must_be_defined: bool,
    pub skips_call: bool,
}

/// How attributes apply to a `byval` argument.
#[derive(Clone, Copy)]
pub(crate) struct ByValue {
    pub caller_always_reads: bool,
    pub callee_reads_to_copy: bool,
    pub call_site_describes_original: bool,
    pub copy_is_local: bool,
}

/// A semantics, as the interpreter needs it.
pub struct Rules<'a> {
    reading: &'a Reading<'a>,
    terms: OnceCell<Terms>,
}

fn term(holds: bool) -> Term {
    if holds { Term::TRUE } else { Term::FALSE }
}

impl<'a> Rules<'a> {
    /// The axes that runs consult are recorded in `reading`.
    pub fn new(reading: &'a Reading<'a>) -> Self {
        Self { reading, terms: OnceCell::new() }
    }

    fn terms(&self) -> &Terms {
        self.terms.get_or_init(|| Terms::new(Default::default()))
    }

    fn is_poison(&self, axis: Axis<dyn Unspecified>) -> bool {
        self.reading.of(axis).meaning(self.terms(), Term::TRUE).poison == Term::TRUE
    }

    /// Whether the constant `undef` is poison, so that no input is undef.
    pub fn undef_is_poison(&self) -> bool {
        self.is_poison(Axis::UNDEF)
    }

    /// Whether an input may be a set such as `or undef, 1`.
    pub fn inputs_may_be_partial(&self) -> bool {
        !self.undef_is_poison() && self.reading.of(Axis::UNDEF).inputs_may_be_partial()
    }

    /// Whether uninitialised memory is poison, so that neither memory nor a call's result is undef.
    pub fn uninitialised_is_poison(&self) -> bool {
        self.is_poison(Axis::UNINIT_LOAD) || self.undef_is_poison()
    }

    /// The value of memory that has not been written.
    pub fn uninitialised(&self, width: u32) -> Scalar {
        let origin = Origin { site: None, cause: cause("", "the memory is uninitialised") };
        if self.uninitialised_is_poison() { Scalar::poison(origin) } else { Scalar::undef(width) }
    }

    /// Whether the target may not write where the source does not.
    pub fn forbids_new_stores(&self) -> bool {
        self.reading.of(Axis::NEW_STORES).is_forbidden(self.terms(), Term::TRUE) == Term::TRUE
    }

    pub(crate) fn breach(&self, axis: Axis<dyn ValueAttribute>) -> Breach {
        let it = self.reading.of(axis).consequence(self.terms(), Term::TRUE);
        Breach {
            poison: it.poison == Term::TRUE,
            undefined: it.ub == Term::TRUE,
            must_be_defined: it.must_be_defined,
            skips_call: it.skips_call == Term::TRUE,
        }
    }

    pub(crate) fn axis_of(&self, attribute: &str) -> Axis<dyn ValueAttribute> {
        self.reading.axis_of(attribute)
    }

    pub(crate) fn select_is_poison(&self, condition: bool, then: bool, otherwise: bool) -> bool {
        self.reading.of(Axis::SELECT).poison(self.terms(), term(condition), term(then), term(otherwise)) == Term::TRUE
    }

    pub(crate) fn branch_on_poison_is_undefined(&self) -> bool {
        self.reading.of(Axis::BRANCH_ON_POISON).ub(self.terms(), Term::TRUE) == Term::TRUE
    }

    pub(crate) fn stays_dereferenceable(&self) -> bool {
        self.reading.of(Axis::DEREF_SCOPE).ub_when_freed(self.terms(), Term::TRUE) == Term::TRUE
            && self.breach(Axis::DEREFERENCEABLE).undefined
    }

    pub(crate) fn own_free_breaks_nofree(&self) -> bool {
        self.reading.of(Axis::NOFREE).is_broken(self.terms(), Freeing::new(Term::TRUE, Term::FALSE)) == Term::TRUE
    }

    pub(crate) fn other_thread_breaks_nofree(&self) -> bool {
        self.reading.of(Axis::NOFREE).is_broken(self.terms(), Freeing::new(Term::FALSE, Term::TRUE)) == Term::TRUE
    }

    pub(crate) fn is_extended(&self, module: &llrefine_ir::Module) -> bool {
        !self.reading.extensions(&[module]).is_empty()
    }

    pub(crate) fn fence_hides(&self) -> bool {
        self.reading.of(Axis::FENCE).hides_in_inaccessible_memory()
    }

    pub(crate) fn any_volatile_may_trap(&self) -> bool {
        self.reading.of(Axis::VOLATILE).any_may_trap()
    }

    pub(crate) fn volatile_synchronises(&self) -> bool {
        self.reading.of(Axis::VOLATILE).synchronises()
    }

    pub(crate) fn clears_spare_bits(&self) -> bool {
        self.reading.of(Axis::ODD_STORES).clears_spare_bits()
    }

    /// Whether provenance survives only in all the bytes of a pointer, and never in a number.
    pub fn needs_whole_pointer(&self) -> bool {
        self.reading.of(Axis::PUNNING).needs_whole_pointer()
    }

    pub(crate) fn vscale_is_power_of_two(&self) -> bool {
        self.reading.of(Axis::VSCALE).is_power_of_two()
    }

    pub(crate) fn ordered_load_writes(&self) -> bool {
        self.reading.of(Axis::ORDERED_LOAD).writes(self.terms(), Term::TRUE) == Term::TRUE
    }

    pub(crate) fn zero_result_may_flip(&self) -> bool {
        self.reading.of(Axis::NSZ).result_may_flip(self.terms(), Term::TRUE) == Term::TRUE
    }

    pub(crate) fn calls_merge(&self) -> bool {
        self.reading.of(Axis::MERGEABLE).repeats(self.terms(), Term::TRUE) == Term::TRUE
    }

    pub(crate) fn by_value(&self) -> ByValue {
        let it = self.reading.of(Axis::BYVAL);
        ByValue {
            caller_always_reads: it.caller_reads_original(self.terms(), Term::FALSE) == Term::TRUE,
            callee_reads_to_copy: it.callee_reads_to_copy(),
            call_site_describes_original: it.call_site_describes_original(),
            copy_is_local: it.copy_is_local(),
        }
    }
}
