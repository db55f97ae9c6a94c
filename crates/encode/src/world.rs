//! What the two sides of one check share.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use llrefine_ir::{Function, Layout, Subject};
use llrefine_semantics::Reading;
use llrefine_smt::{Bv, Term, Terms};

use crate::choice::Choices;
use crate::encoder::Encoder;
use crate::environment::Symbols;
use crate::memory::log::Log;
use crate::memory::object::Objects;
use crate::survey::Survey;
use crate::undef::Undefs;
use crate::{Execution, Value};

/// The marks on variables, which say who chooses them.
pub mod mark {
    /// An argument, or a choice of the environment.
    pub const INPUT: u8 = 1;
    /// Stands for "any value, at each use". None is left in a finished formula.
    pub const PLACEHOLDER: u8 = 2;
    /// The target chooses it, once for the whole execution.
    pub const TARGET: u8 = 4;
    /// The source chooses it, once for the whole execution, knowing the inputs and the target's choices.
    pub const SOURCE: u8 = 8;
    /// Chosen after the source's choices: what an observer sees of the target's undef, or the byte that it looks at.
    pub const PROBE: u8 = 16;
    /// Chosen last: the member of one of the source's undef sets that answers a probe.
    pub const ANSWER: u8 = 32;
    /// Also set on the address of an allocation.
    pub const ADDRESS: u8 = 64;
}

/// One of the two functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Side {
    Source,
    Target,
}

/// Why a function was not encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It uses a construct that is not modelled.
    Unsupported {
        /// The construct, in words.
        what: String,
        /// The instruction that has it, and its function.
        place: Option<String>,
    },
    /// An undef set is too large to spell out.
    TooManyUses,
    /// It is too large in this respect.
    Limit(String),
    /// The deadline passed.
    Timeout,
}

impl std::fmt::Display for Stop {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unsupported { what, place: Some(place) } => write!(out, "{what}, in {place}"),
            Self::Unsupported { what, place: None } | Self::Limit(what) => out.write_str(what),
            Self::TooManyUses => out.write_str("too many uses of one undef value meet in one expression"),
            Self::Timeout => out.write_str("timeout"),
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Stop>;

pub(crate) fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Stop::Unsupported { what: what.into(), place: None })
}

/// How to encode a pair.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Whether inputs may be undef.
    pub undef_inputs: bool,
    /// Whether inputs may be poison.
    pub poison_inputs: bool,
    /// Whether an undef input may be any set, where the semantics has that. A counterexample must be confirmed without.
    pub partial_sets: bool,
    /// Whether a call to a definition runs its body.
    pub inline: bool,
    /// The definitions that stay opaque even so.
    pub opaque: Vec<String>,
    /// How many times a loop may go round, and how deep recursion may go.
    pub unroll: u32,
    /// How many more times it may go round while it is certain to.
    pub certain_iterations: u32,
    /// Whether the source copies the target's choice wherever the two plainly correspond. That is sound for a proof,
    /// but a counterexample must be confirmed without it.
    pub copy_choices: bool,
    /// Whether aligned accesses overlap cell by cell.
    pub cells: bool,
    /// Constants for some of the integer arguments, by position.
    pub fixed_arguments: Vec<Option<Bv>>,
    /// Whether the target is called twice in a row.
    pub repeat_target: bool,
    /// The most instructions that a side may run.
    pub step_limit: usize,
    /// When to give up.
    pub deadline: Instant,
}

impl Settings {
    /// The kinds of input that are taken not to occur, in sentences.
    pub fn assumptions(&self) -> impl Iterator<Item = String> + use<> {
        let kinds = [(self.undef_inputs, "No input is undef."), (self.poison_inputs, "No input is poison.")];
        kinds.into_iter().filter(|kind| !kind.0).map(|kind| kind.1.to_owned())
    }

    /// All inputs, opaque calls and one iteration of each loop.
    pub fn new(deadline: Instant) -> Self {
        Self {
            undef_inputs: true,
            poison_inputs: true,
            partial_sets: true,
            inline: false,
            opaque: Vec::new(),
            unroll: 1,
            certain_iterations: 0,
            copy_choices: true,
            cells: true,
            fixed_arguments: Vec::new(),
            repeat_target: false,
            step_limit: 400_000,
            deadline,
        }
    }
}

/// The inputs, objects and environment of one encoding of a pair.
pub struct World<'a> {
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
    pub(crate) survey: Survey<'a>,
    pub(crate) arguments: Vec<Value>,
    pub(crate) symbols: RefCell<Symbols>,
    pub(crate) undefs: RefCell<Undefs>,
    pub(crate) partial_sets: RefCell<crate::partial::PartialSets>,
    pub(crate) choices: RefCell<Choices>,
    pub(crate) objects: RefCell<Objects<'a>>,
    pub(crate) log: RefCell<Log>,
}

impl<'a> World<'a> {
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
        let mut world = Self {
            t,
            survey: Survey::new(subjects, settings.inline),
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
        world.arguments =
            (0..source.function.parameter_count).map(|index| world.argument(index)).collect::<Result<_>>()?;
        Ok(world)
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
        self.survey.address_width
    }

    /// Whether the source loads a pointer.
    pub fn loads_pointers(&self) -> bool {
        self.survey.loads_pointers
    }

    /// The byte at `position`, where every aligned word of memory holds `address`.
    pub fn byte_of_pointer(&self, address: &Bv, position: &Bv) -> Bv {
        let size = self.layout.pointer(0).width.div_ceil(8);
        let index = position.to_u64().and_then(|it| u32::try_from(it % u64::from(size)).ok()).unwrap_or(0);
        address.lshr_by(8 * if self.layout.big_endian { size - 1 - index } else { index }).trunc(8)
    }

    /// Runs the target. It goes first, because the source's choices may depend on it.
    ///
    /// # Errors
    /// See [`Stop`].
    pub fn run_target(&'a self) -> Result<Execution<'a>> {
        let target = Encoder::new(self, Side::Target, None, &[]).run()?;
        let arguments = target.events.iter().flat_map(|event| &event.arguments).map(crate::Argument::lanes);
        target.returns.iter().map(|exit| &exit.value[..]).chain(arguments).for_each(|value| self.look_ahead(value));
        self.t.begin_second_side();
        Ok(target)
    }

    /// Runs the source. `partners` gives, for each of its allocations in order, the target's allocation that it stands
    /// for. Those beyond the list are paired by name and size.
    ///
    /// # Errors
    /// See [`Stop`].
    pub fn run_source<'r>(&'a self, target: &'r Execution<'a>, partners: &'r [Option<usize>]) -> Result<Execution<'a>> {
        self.choices.borrow_mut().forget_source();
        self.objects.borrow_mut().forget_source();
        let mut source = Encoder::new(self, Side::Source, Some(target), partners).run()?;
        source.faults.extend(target.excluded_inputs.iter().map(|&excluded| (excluded, 0)));
        if !source.allocators.is_empty() && !target.allocators.is_subset(&source.allocators) {
            source.doubts.push((Term::TRUE, "the target uses another allocator than the source does".into()));
        }
        crate::ops::float::licence::doubt_new_licences(self.t, target, &mut source);
        crate::ops::float::guess::improve_guesses(self, target, &source);
        Ok(source)
    }

    /// Whether calls to a definition run its body.
    pub(crate) fn runs_body(&self, callee: &Function) -> bool {
        self.settings.inline && !self.settings.opaque.iter().any(|name| **name == *callee.name)
    }

    pub(crate) fn size(&self, bytes: u64) -> Term {
        self.t.int(self.address_width(), bytes.into())
    }
}
