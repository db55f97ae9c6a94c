//! The list of axes, and a choice of one variant on each.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use llrefine_ir::{Definition, Meaning, Module};

use crate::axes::byval::ByVal;
use crate::axes::deref_scope::DerefScope;
use crate::axes::fence::Fence;
use crate::axes::mergeable::Mergeable;
use crate::axes::new_stores::NewStores;
use crate::axes::nofree::{NoFree, NoFreeScope};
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
use crate::defined::Defined;
use crate::extension::Extension;

pub(crate) const DEFAULT_PRESET: &str = "llvm-22";

macro_rules! axes {
    ($($constant:ident: $trait:ident, $name:literal, $about:literal;)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Position { $($constant),* }
        $(impl Axis<dyn $trait> {
            #[doc = $about]
            pub const $constant: Self = Self { index: Position::$constant as usize, implemented: PhantomData };
        })*
        /// The name and subject of each built-in axis, by index.
        pub(crate) const AXES: &[(&str, &str)] = &[$(($name, $about)),*];
    };
}

axes! {
    NONNULL: ValueAttribute, "nonnull", "What a null `nonnull` pointer leads to.";
    ALIGN: ValueAttribute, "align", "What a misaligned `align` pointer leads to.";
    RANGE: ValueAttribute, "range", "What an integer outside its `range` leads to.";
    DEREFERENCEABLE: ValueAttribute, "dereferenceable", "What a dangling `dereferenceable` pointer leads to.";
    DEREF_SCOPE: DerefScope, "deref-scope", "How long a `dereferenceable` parameter stays so.";
    NOFREE: NoFree, "nofree", "Whether `nofree` speaks for other threads.";
    NOFREE_SCOPE: NoFreeScope, "nofree-scope", "Whether `nofree` covers what another thread allocates during the call.";
    BYVAL: ByVal, "byval", "What the attributes of a `byval` argument describe.";
    MERGEABLE: Mergeable, "mergeable", "Whether the attribute `\"mergeable\"` has a meaning.";
    ORDERED_LOAD: OrderedLoad, "ordered-load", "Whether an ordered atomic load counts as a write.";
    FENCE: Fence, "fence", "Which memory a fence counts as accessing.";
    UNDEF: Unspecified, "undef", "Whether undef exists.";
    UNINIT_LOAD: Unspecified, "uninit-load", "What uninitialised memory holds.";
    SELECT: Select, "select", "Whose poison reaches the result of a `select`.";
    BRANCH_ON_POISON: Branch, "branch-on-poison", "What a branch on poison or undef does.";
    NEW_STORES: NewStores, "new-stores", "Whether the target may introduce stores.";
    NSZ: NoSignedZeros, "nsz", "Which zeros may change their sign under `nsz`.";
    VOLATILE: Volatile, "volatile", "Whether a volatile access may trap, or synchronises.";
    ODD_STORES: OddStores, "odd-stores", "What a store leaves in the bits that its type does not fill.";
    PUNNING: Punning, "punning", "The provenance of a pointer that is loaded from other bytes.";
    VSCALE: Vscale, "vscale", "Whether `vscale` is a power of two.";
}

#[derive(Clone)]
pub(crate) struct Setting {
    pub axis: Arc<str>,
    pub variant: Arc<Variant>,
    pub is_default: bool,
}

impl Setting {
    fn names(&self) -> (String, String) {
        (self.axis.to_string(), self.variant.name.clone())
    }
}

/// One variant on each axis. [`crate::Registry::parse`] makes one.
#[derive(Clone)]
pub struct Semantics {
    /// By axis.
    pub(crate) chosen: Vec<Setting>,
    pub(crate) defined: Arc<Defined>,
}

impl Semantics {
    /// The shortest spec that gives this semantics.
    pub fn spec(&self) -> String {
        let changed = self.chosen.iter().filter(|it| !it.is_default);
        let settings: Vec<_> = changed.map(|it| format!("{}={}", it.axis, it.variant.name)).collect();
        if settings.is_empty() { DEFAULT_PRESET.to_owned() } else { settings.join(",") }
    }

    /// The variant on every axis.
    pub fn settings(&self) -> BTreeMap<String, String> {
        self.chosen.iter().map(Setting::names).collect()
    }

    /// The attributes that have been added to LLVM's or redefined, each with the name of its axis.
    #[doc(hidden)]
    pub fn definitions(&self) -> impl Iterator<Item = (&Definition, &str)> {
        self.defined.attributes.iter().map(|it| (&it.definition, &*self.chosen[it.axis].axis))
    }

    /// A module in which those have their meanings. One that this has given is given back as it is.
    #[doc(hidden)]
    pub fn prepare<'m>(&self, module: &'m Module) -> Cow<'m, Module> {
        let mut module = Cow::Borrowed(module);
        if module.defined.is_none() && !self.defined.attributes.is_empty() {
            let in_force =
                |it: &crate::defined::Attribute| match self.chosen[it.axis].variant.encoder.downcast_ref::<Box<bool>>()
                {
                    Some(is_on) if !**is_on => Definition { meaning: Meaning::Nothing, ..it.definition.clone() },
                    _ => it.definition.clone(),
                };
            module.to_mut().define(&Vec::from_iter(self.defined.attributes.iter().map(in_force)));
        }
        module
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
    consulted: Vec<Cell<bool>>,
}

impl<'a> Reading<'a> {
    /// Starts with no axis consulted.
    pub fn new(semantics: &'a Semantics) -> Self {
        Self { semantics, consulted: vec![Cell::new(false); semantics.chosen.len()] }
    }

    /// The variant chosen on an axis.
    pub fn of<T: ?Sized + 'static>(&self, axis: Axis<T>) -> &'a T {
        self.consulted[axis.index].set(true);
        let encoder = self.semantics.chosen[axis.index].variant.encoder.downcast_ref::<Box<T>>();
        encoder.expect("an axis holds variants of its own trait only")
    }

    /// The axis of an attribute that a user has defined by a condition.
    pub fn axis_of(&self, attribute: &str) -> Axis<dyn ValueAttribute> {
        let index = self.semantics.chosen.iter().position(|it| *it.axis == *attribute);
        Axis { index: index.expect("a condition comes from the registry that has its axis"), implemented: PhantomData }
    }

    /// Consults the axis of each alias that a prepared module has had.
    pub fn note_aliases(&self, module: &Module) {
        for it in &self.semantics.defined.attributes {
            let is_used = module.defined.as_ref().is_some_and(|used| used.contains(&it.definition.name));
            if is_used && matches!(it.definition.meaning, Meaning::Alias(..)) {
                self.consulted[it.axis].set(true);
            }
        }
    }

    /// The extensions that have a say in some prepared modules.
    pub fn extensions(&self, modules: &[&Module]) -> Vec<&'a dyn Extension> {
        let is_used = |name: &Arc<str>| modules.iter().flat_map(|it| &it.defined).any(|used| used.contains(name));
        let all = self.semantics.defined.extensions.iter();
        let active = all.filter(|(_, attributes)| attributes.is_empty() || attributes.iter().any(is_used));
        active.map(|&(index, _)| self.of(Axis::<dyn Extension> { index, implemented: PhantomData })).collect()
    }

    /// The variant of each axis consulted so far.
    pub fn consulted(&self) -> BTreeMap<String, String> {
        self.semantics.chosen.iter().zip(&self.consulted).filter(|it| it.1.get()).map(|it| it.0.names()).collect()
    }
}
