//! What the two sides of one check share.

use std::cell::{Cell, RefCell};

use llrefine_ir::{Function, Layout, Subject};
use llrefine_semantics::Reading;
use llrefine_smt::{Bv, Term, Terms};

use crate::Value;
use crate::analysis::PairAnalysis;
use crate::settings::{Settings, Variation};
use crate::side::Side;
use crate::stop::Result;
use crate::tables::choices::Choices;
use crate::tables::log::Log;
use crate::tables::objects::Objects;
use crate::tables::symbols::Symbols;
use crate::tables::undefs::{PartialSets, Undefs};

/// The inputs, objects and environment of one encoding of a pair.
pub struct PairContext<'a> {
    /// The term table.
    pub t: &'a Terms,
    /// How the pair is encoded.
    pub settings: Settings,
    /// The semantics.
    pub reading: &'a Reading<'a>,
    /// Whether the deadline cut a comparison of memories short. They were then taken to differ.
    pub overran: Cell<bool>,
    pub(crate) layout: &'a Layout,
    pub(crate) subjects: [Subject<'a>; 2],
    pub(crate) analysis: PairAnalysis<'a>,
    pub(crate) arguments: Vec<Value>,
    pub(crate) symbols: RefCell<Symbols>,
    pub(crate) undefs: RefCell<Undefs>,
    pub(crate) partial_sets: RefCell<PartialSets>,
    pub(crate) choices: RefCell<Choices>,
    pub(crate) objects: RefCell<Objects<'a>>,
    pub(crate) log: RefCell<Log>,
}

impl<'a> PairContext<'a> {
    /// Makes the inputs for a pair with equal signatures.
    ///
    /// # Errors
    /// A parameter's type is not modelled.
    pub fn new(
        t: &'a Terms,
        reading: &'a Reading<'a>,
        source: Subject<'a>,
        target: Subject<'a>,
        settings: Settings,
    ) -> Result<Self> {
        let subjects = [source, target];
        let mut context = Self {
            t,
            analysis: PairAnalysis::new(subjects, settings.inline),
            settings,
            reading,
            overran: Cell::new(false),
            layout: &source.module.layout,
            subjects,
            arguments: Vec::new(),
            symbols: RefCell::default(),
            undefs: RefCell::default(),
            partial_sets: RefCell::default(),
            choices: RefCell::default(),
            objects: RefCell::default(),
            log: RefCell::default(),
        };
        context.arguments =
            (0..source.function.parameter_count).map(|index| context.argument(index)).collect::<Result<_>>()?;
        Ok(context)
    }

    /// One of the two functions.
    pub fn subject(&self, side: Side) -> Subject<'a> {
        self.subjects[side as usize]
    }

    /// The value of each argument.
    pub fn arguments(&self) -> &[Value] {
        &self.arguments
    }

    /// The bytes that a load or store of a type touches.
    pub fn store_size(&self, ty: &llrefine_ir::Type) -> u64 {
        self.layout.store_size(ty)
    }

    /// The bits in an address.
    pub fn address_width(&self) -> u32 {
        self.analysis.address_width
    }

    /// Whether the source loads a pointer.
    pub fn loads_pointers(&self) -> bool {
        self.analysis.loads_pointers
    }

    /// The byte at `position`, where every aligned word of memory holds `address`.
    pub fn byte_of_pointer(&self, address: &Bv, position: &Bv) -> Bv {
        let size = self.layout.pointer(0).width.div_ceil(8);
        let index = position.to_u64().and_then(|it| u32::try_from(it % u64::from(size)).ok()).unwrap_or(0);
        address.lshr_by(8 * if self.layout.big_endian { size - 1 - index } else { index }).trunc(8)
    }

    /// Whether a failure may come from leaving out [`Settings::exact_aliasing`].
    pub fn skipped_aliasing(&self) -> bool {
        !self.settings.exact_aliasing && self.analysis.aliasing.is_costly
    }

    /// The variations that may settle what this encoding does not.
    pub fn helpful_variations(&self) -> Vec<Variation> {
        let analysis = &self.analysis;
        let all = [
            (Variation::ByContents, !analysis.lent_arguments.is_empty()),
            (Variation::LooseLicences, analysis.source_has_licences || analysis.source_has_float_promises),
            (Variation::LateSharing, analysis.unpublished_slots.is_some()),
        ];
        all.into_iter().filter_map(|(variation, helps)| helps.then_some(variation)).collect()
    }

    /// If allocations count as shared from the start, the `alloca`s that do not.
    pub(crate) fn unpublished_slots(&self) -> Option<&std::collections::HashSet<*const llrefine_ir::Op>> {
        if self.has_variation(Variation::LateSharing) { None } else { self.analysis.unpublished_slots.as_ref() }
    }

    pub(crate) fn has_variation(&self, variation: Variation) -> bool {
        self.settings.variation == Some(variation)
    }

    /// Whether calls to a definition run its body.
    pub(crate) fn runs_body(&self, callee: &Function) -> bool {
        self.settings.inline && !self.settings.opaque.iter().any(|name| **name == *callee.name)
    }

    pub(crate) fn size(&self, bytes: u64) -> Term {
        self.t.int(self.address_width(), bytes.into())
    }
}
