//! The list of axes, and a choice of one variant on each.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::axes::byval::ByVal;
use crate::axes::deref_scope::DerefScope;
use crate::axes::mergeable::Mergeable;
use crate::axes::new_stores::NewStores;
use crate::axes::nofree::NoFree;
use crate::axes::nsz::NoSignedZeros;
use crate::axes::odd_stores::OddStores;
use crate::axes::ordered_load::OrderedLoad;
use crate::axes::poison_flow::{Branch, Select};
use crate::axes::punning::Punning;
use crate::axes::undef::Unspecified;
use crate::axes::value_attribute::ValueAttribute;
use crate::axes::volatile::Volatile;
use crate::axes::vscale::Vscale;
use crate::axis::{Axis, Variant};

pub(crate) const DEFAULT_PRESET: &str = "llvm-22";

macro_rules! axes {
    ($($index:literal $constant:ident: $trait:ident, $name:literal, $about:literal;)*) => {
        $(impl Axis<dyn $trait> {
            #[doc = $about]
            pub const $constant: Self = Self { index: $index, implemented: PhantomData };
        })*
        /// The name and subject of each axis, by index.
        pub(crate) const AXES: &[(&str, &str)] = &[$(($name, $about)),*];
    };
}

axes! {
    0 NONNULL: ValueAttribute, "nonnull", "What a null `nonnull` pointer leads to.";
    1 ALIGN: ValueAttribute, "align", "What a misaligned `align` pointer leads to.";
    2 RANGE: ValueAttribute, "range", "What an integer outside its `range` leads to.";
    3 DEREFERENCEABLE: ValueAttribute, "dereferenceable", "What a dangling `dereferenceable` pointer leads to.";
    4 DEREF_SCOPE: DerefScope, "deref-scope", "How long a `dereferenceable` parameter stays so.";
    5 NOFREE: NoFree, "nofree", "Whether `nofree` speaks for other threads.";
    6 BYVAL: ByVal, "byval", "What the attributes of a `byval` argument describe.";
    7 MERGEABLE: Mergeable, "mergeable", "Whether the attribute `\"mergeable\"` has a meaning.";
    8 ORDERED_LOAD: OrderedLoad, "ordered-load", "Whether an ordered atomic load counts as a write.";
    9 UNDEF: Unspecified, "undef", "Whether undef exists.";
    10 UNINIT_LOAD: Unspecified, "uninit-load", "What uninitialised memory holds.";
    11 SELECT: Select, "select", "Whose poison reaches the result of a `select`.";
    12 BRANCH_ON_POISON: Branch, "branch-on-poison", "What a branch on poison or undef does.";
    13 NEW_STORES: NewStores, "new-stores", "Whether the target may introduce stores.";
    14 NSZ: NoSignedZeros, "nsz", "Which zeros may change their sign under `nsz`.";
    15 VOLATILE: Volatile, "volatile", "Whether a volatile access may trap, or synchronises.";
    16 ODD_STORES: OddStores, "odd-stores", "What a store leaves in the bits that its type does not fill.";
    17 PUNNING: Punning, "punning", "The provenance of a pointer that is loaded from other bytes.";
    18 VSCALE: Vscale, "vscale", "Whether `vscale` is a power of two.";
}

/// One variant on each axis. [`crate::Registry::parse`] makes one.
#[derive(Clone)]
pub struct Semantics {
    /// By axis, with whether it is the default.
    pub(crate) chosen: Vec<(Arc<Variant>, bool)>,
}

impl Semantics {
    /// The shortest spec that gives this semantics.
    pub fn spec(&self) -> String {
        let changed = AXES.iter().zip(&self.chosen).filter(|(_, (_, default))| !default);
        let settings: Vec<_> = changed.map(|((axis, _), (variant, _))| format!("{axis}={}", variant.name)).collect();
        if settings.is_empty() { DEFAULT_PRESET.to_owned() } else { settings.join(",") }
    }

    /// The variant on every axis.
    pub fn settings(&self) -> BTreeMap<String, String> {
        self.settings_among(u32::MAX)
    }

    fn settings_among(&self, axes: u32) -> BTreeMap<String, String> {
        let all = AXES.iter().zip(&self.chosen).enumerate();
        all.filter(|(index, _)| axes >> index & 1 == 1)
            .map(|(_, ((axis, _), (variant, _)))| ((*axis).to_owned(), variant.name.clone()))
            .collect()
    }
}

impl fmt::Debug for Semantics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spec())
    }
}

/// A semantics in use by one check. It records which axes are consulted.
pub struct Reading<'a> {
    semantics: &'a Semantics,
    consulted: Cell<u32>,
}

impl<'a> Reading<'a> {
    /// Starts with no axis consulted.
    pub fn new(semantics: &'a Semantics) -> Self {
        Self { semantics, consulted: Cell::new(0) }
    }

    /// The variant chosen on an axis.
    pub fn of<T: ?Sized + 'static>(&self, axis: Axis<T>) -> &'a T {
        self.consulted.set(self.consulted.get() | 1 << axis.index);
        let encoder = self.semantics.chosen[axis.index].0.encoder.downcast_ref::<Box<T>>();
        encoder.expect("an axis holds variants of its own trait only")
    }

    /// The variant of each axis consulted so far.
    pub fn consulted(&self) -> BTreeMap<String, String> {
        self.semantics.settings_among(self.consulted.get())
    }
}
