//! The state of a run, and what every instruction needs: operands, choices and poison.

use std::cell::OnceCell;
use std::time::Instant;

use llrefine_ir::{Call, Function, Instruction, Module, Op, Operand, Type, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bits::WIDEST;
use crate::host::Host;
use crate::memory::aliasing::{Scopes, Tags};
use crate::memory::objects::Memory;
use crate::memory::permissions::Permissions;
use crate::outcome::{Action, Event, Write};
use crate::rules::Rules;
use crate::stop::{Cause, Origin, Result, Site, Stop, unmodelled};
use crate::value::{Member, Provenance, Scalar, Unlisted, Value};
use crate::world::World;

/// The most scalars in one value.
const MOST_LANES: u64 = 1 << 16;
/// A few milliseconds' worth.
const STEPS_BETWEEN_CLOCKS: u64 = 1 << 16;

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// The most instructions to run. A bulk operation counts one for every 8 bytes.
    pub steps: u64,
    /// The most bytes that the interpreter may use for the program's memory and stack.
    pub memory: u64,
    /// Whether the run must stand for all that the function may do, given the host's choices. Otherwise it need only be
    /// one thing that the function may do. A source needs the first, and a target the second.
    pub covers_all: bool,
    /// Whether to tell the host of each instruction.
    pub trace: bool,
    /// A long run that is still going at this time stops as if it had run out of steps.
    pub deadline: Option<Instant>,
}

/// What a function's attributes say of its floats.
#[derive(Clone, Copy)]
pub(crate) struct FloatMode {
    /// Subnormals may be taken as zero.
    pub flushes: bool,
    /// Subnormal operands must be taken as zero: those of other formats, and those of `float`.
    pub flushes_operands: [bool; 2],
    /// It has an attribute such as `"no-nans-fp-math"`.
    pub is_lax: bool,
}

/// A module, with what its runs have worked out about it.
pub struct Program<'m> {
    /// The module.
    pub module: &'m Module,
    /// By function, the `alloca`s that have a `llvm.lifetime.start`.
    scoped_slots: Vec<OnceCell<FxHashSet<ValueId>>>,
    float_modes: Vec<OnceCell<FloatMode>>,
}

impl<'m> Program<'m> {
    /// Takes time in proportion to the number of functions.
    pub fn new(module: &'m Module) -> Self {
        let count = module.functions.len();
        Self { module, scoped_slots: vec![OnceCell::new(); count], float_modes: vec![OnceCell::new(); count] }
    }

    pub(crate) fn float_mode(&self, function: u32) -> FloatMode {
        *self.float_modes[function as usize].get_or_init(|| {
            let attributes = &self.module.functions[function as usize].attributes;
            let mut modes = attributes.function.strings.iter().filter(|it| it.0.starts_with("denormal-fp-math"));
            let flushes = modes.any(|it| it.1.split(',').any(|mode| mode != "ieee"));
            let mode = |key: &str| attributes.function.strings.get(key);
            let flushes_operands =
                [mode("denormal-fp-math"), mode("denormal-fp-math-f32").or(mode("denormal-fp-math"))].map(|it| {
                    matches!(it.and_then(|it| it.rsplit(',').next()), Some("preserve-sign" | "positive-zero"))
                });
            FloatMode { flushes, flushes_operands, is_lax: !attributes.promises().is_empty() }
        })
    }

    pub(crate) fn starts_dead(&self, function: u32, slot: ValueId) -> bool {
        let started = |instruction: &Instruction| match &instruction.op {
            Op::Call(call) if call.callee_name().is_some_and(|name| name.starts_with("llvm.lifetime.start")) => {
                if let Some(Operand::Value(slot)) = call.arguments.last() {
                    Some(*slot)
                } else {
                    None
                }
            }
            _ => None,
        };
        let find = || self.module.functions[function as usize].instructions().filter_map(started).collect();
        self.scoped_slots[function as usize].get_or_init(find).contains(&slot)
    }
}

/// A call of a definition.
pub(crate) struct Frame<'m> {
    pub function: &'m Function,
    /// The instruction that is running.
    pub site: Site,
    /// By [`ValueId`].
    pub values: Vec<Value>,
    /// Its stack slots, oldest first.
    pub slots: Vec<u32>,
    /// The instruction that called it.
    pub call: Option<&'m Call>,
    /// Whether the call has an entry in [`Permissions::calls`].
    pub is_restricted: bool,
    /// The depth of the innermost `norecurse` function, this one included.
    pub norecurse: Option<usize>,
    pub scopes: Scopes<'m>,
}

impl<'m> Frame<'m> {
    pub fn new(module: &'m Module, index: u32) -> Self {
        let function = &module.functions[index as usize];
        Self {
            function,
            site: Site { function: index, block: 0, index: 0 },
            values: std::iter::repeat_with(Value::new).take(function.locals.len()).collect(),
            slots: Vec::new(),
            call: None,
            is_restricted: false,
            norecurse: None,
            scopes: Scopes::default(),
        }
    }

    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + self.values.len() * size_of::<Value>()) as u64
    }
}

/// What an operation on well-defined operands may give besides a member.
pub(crate) enum Fault {
    Poison(Cause),
    Undefined(Cause),
}

pub(crate) type Computed = std::result::Result<Member, Fault>;

pub(crate) fn poison_if(holds: bool, keyword: &'static str, message: &'static str) -> std::result::Result<(), Fault> {
    if holds { Err(Fault::Poison(Cause { keyword, message })) } else { Ok(()) }
}

pub(crate) struct Machine<'m, 'h> {
    pub module: &'m Module,
    pub program: &'h Program<'m>,
    pub rules: &'h Rules<'h>,
    pub host: &'h mut dyn Host,
    /// Without one the module is a whole program.
    pub world: Option<&'h mut World>,
    pub config: Config,
    pub frame: Frame<'m>,
    /// Outermost first.
    pub callers: Vec<Frame<'m>>,
    pub memory: Memory<'m>,
    pub permissions: Permissions<'m>,
    pub tags: Tags<'m>,
    pub symbols: FxHashMap<&'m str, Member>,
    /// The run's own number for each object of the world that it has met.
    pub shared: FxHashMap<u32, Provenance>,
    pub next_address: u64,
    pub events: Vec<Event<'m>>,
    pub queried: Vec<Action<'m>>,
    /// The space that now backs each shared object that a callee has overwritten.
    pub overwritten: FxHashMap<u32, u32>,
    /// Each with the run's own number for its object.
    pub writes: Vec<(u32, Write)>,
    /// The exception that the next `landingpad` takes.
    pub exception: Option<Scalar>,
    /// The calls of unknown functions so far.
    pub epoch: u32,
    pub steps: u64,
    /// The step after which to look at the limit and the clock again.
    pub checkpoint: u64,
    pub latitude: Option<&'static str>,
    /// Some value has had lanes that vary together, which a set for each lane cannot say.
    pub has_tied_lanes: bool,
}

impl<'m> Machine<'m, '_> {
    pub fn operand(&mut self, operand: &'m Operand) -> Result<Value> {
        match operand {
            Operand::Value(id) => Ok(match &self.frame.values[id.0][..] {
                [only] => only.clone().into(),
                lanes => lanes.iter().cloned().collect(),
            }),
            Operand::Constant(constant) => self.constant(constant),
        }
    }

    /// The first lane of an operand.
    #[inline]
    pub fn scalar(&mut self, operand: &'m Operand) -> Result<Scalar> {
        match operand {
            Operand::Value(id) => Ok(self.frame.values[id.0][0].clone()),
            Operand::Constant(constant) => self.scalar_constant(constant),
        }
    }

    pub fn type_of(&self, operand: &'m Operand) -> &'m Type {
        self.frame.function.type_of(operand)
    }

    /// The bits in each lane of a scalar or a vector.
    #[inline]
    pub fn width(&self, ty: &Type) -> Result<u32> {
        match ty {
            Type::Int(width @ ..=WIDEST) => Ok(*width),
            Type::Float(kind) => Ok(kind.width()),
            Type::Byte { .. } => Ok(8),
            Type::Ptr(_) if self.module.layout.width(ty) <= u64::BITS => Ok(self.module.layout.width(ty)),
            Type::Vector { element, scalable: false, .. } => self.width(element),
            _ => unmodelled(format!("the type {ty}")),
        }
    }

    /// The type and width of each lane.
    pub fn lanes(&self, ty: &'m Type) -> Result<Vec<(&'m Type, u32)>> {
        if ty.lane_count() > MOST_LANES || matches!(ty, Type::Vector { scalable: true, .. }) {
            return unmodelled(format!("the type {ty}"));
        }
        ty.lanes().into_iter().map(|lane| Ok((lane, self.width(lane)?))).collect()
    }

    pub fn poison(&self, cause: Cause) -> Scalar {
        Scalar::poison(Origin { site: Some(self.frame.site), cause })
    }

    pub fn choose(&mut self, count: usize) -> usize {
        if count > 1 { self.host.choose(count) } else { 0 }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.checkpoint || self.memory.used > self.config.memory { self.check_limits() } else { Ok(()) }
    }

    #[cold]
    fn check_limits(&mut self) -> Result<()> {
        let is_late = self.checkpoint > 0 && self.config.deadline.is_some_and(|deadline| Instant::now() > deadline);
        self.checkpoint = self.steps.saturating_add(STEPS_BETWEEN_CLOCKS).min(self.config.steps);
        match () {
            () if self.steps > self.config.steps || is_late => Err(Stop::Steps.into()),
            () if self.memory.used > self.config.memory => Err(Stop::Memory.into()),
            () => Ok(()),
        }
    }

    /// Notes that the environment could have acted in a way that no input of the world stands for.
    pub fn note(&mut self, latitude: &'static str) {
        self.latitude.get_or_insert(latitude);
    }

    /// The run goes on in one way that is allowed, but there may be others, undefined behavior among them.
    pub fn doubt(&mut self, latitude: &'static str) -> Result<()> {
        self.note(latitude);
        if self.config.covers_all { unmodelled(latitude) } else { Ok(()) }
    }

    /// A value that could also have been others.
    pub fn loosen(&mut self, scalar: Scalar, more: Unlisted, latitude: &'static str) -> Scalar {
        self.note(latitude);
        if !self.config.covers_all || scalar.is_poison() {
            return scalar;
        }
        let own = scalar.unlisted();
        let (undef, poison) = (own.undef || more.undef, own.poison || more.poison);
        Scalar::set(scalar.members().into_vec(), Unlisted { bits: own.bits | more.bits, undef, poison })
    }

    /// Undefined behavior if a scalar is poison or undef.
    pub fn require_defined(&mut self, scalar: &Scalar, cause: Cause) -> Result<()> {
        if scalar.is_poison() || scalar.is_undef() {
            return Err(Stop::Undefined(cause, scalar.origin()).into());
        }
        let unlisted = scalar.unlisted();
        if unlisted.undef || unlisted.poison { self.doubt("a value that may be undef or poison") } else { Ok(()) }
    }

    /// The one member of a scalar on which the rest of the run depends.
    #[inline]
    pub fn decisive(&mut self, scalar: &Scalar, cause: Cause) -> Result<Member> {
        if !scalar.is_plain() {
            self.require_defined(scalar, cause)?;
            self.doubt("a decision that rests on a choice with too many alternatives")?;
        }
        Ok(scalar.first())
    }

    /// Applies an operation to each way of picking from its operands. Poison in any operand is the result.
    ///
    /// Where not all members are listed, `bound` says which bits of the result can vary and whether it can be poison.
    #[inline]
    pub fn apply<const N: usize>(
        &mut self,
        operands: [&Scalar; N],
        bound: impl FnOnce() -> (u128, bool),
        operation: impl Fn([Member; N]) -> Computed,
    ) -> Result<Scalar> {
        if operands.iter().all(|it| it.is_plain()) {
            return operation(operands.map(Scalar::first)).map_or_else(|fault| self.fault(fault), |it| Ok(it.into()));
        }
        self.apply_to_sets(&operands, bound(), &|members| operation(std::array::from_fn(|index| members[index])))
    }

    #[cold]
    fn fault(&self, fault: Fault) -> Result<Scalar> {
        match fault {
            Fault::Poison(cause) => Ok(self.poison(cause)),
            Fault::Undefined(cause) => Err(Stop::Undefined(cause, None).into()),
        }
    }

    /// A set that holds poison is poison, since each use may pick that.
    pub fn apply_to_sets(
        &mut self,
        operands: &[&Scalar],
        (bits, may_be_poison): (u128, bool),
        operation: &dyn Fn(&[Member]) -> Computed,
    ) -> Result<Scalar> {
        if let Some(&poison) = operands.iter().find(|it| it.is_poison()) {
            return Ok(poison.clone());
        }
        let lists: Vec<_> = operands.iter().map(|it| it.members()).collect();
        let ways = lists.iter().map(|list| list.len()).product();
        self.spend(ways as u64)?;
        let (mut members, mut poison, mut picked) = (Vec::new(), None, Vec::new());
        for mut way in 0..ways {
            picked.clear();
            for list in &lists {
                picked.push(list[way % list.len()]);
                way /= list.len();
            }
            match operation(&picked) {
                Ok(member) => members.push(member),
                Err(Fault::Poison(cause)) => poison = Some(cause),
                Err(fault) => return self.fault(fault),
            }
        }
        if let Some(cause) = poison {
            return Ok(self.poison(cause));
        }
        if operands.iter().all(|it| it.unlisted() == Unlisted::NONE) {
            return Ok(Scalar::set(members, Unlisted::NONE));
        }
        self.note("an undef value with too many members to list");
        let undef = operands.iter().any(|it| it.is_undef() || it.unlisted().undef);
        let poison = may_be_poison || operands.iter().any(|it| it.unlisted().poison);
        Ok(Scalar::set(members, Unlisted { bits, undef, poison }))
    }

    /// Notes that several lanes of a result come from one scalar.
    pub fn tie(&mut self, scalar: &Scalar) {
        if scalar.is_undef() {
            self.has_tied_lanes = true;
            self.note("lanes that vary together");
        }
    }

    /// Makes sure that lanes which are about to be used together can be picked from one by one.
    pub fn require_untied<'s>(&self, lanes: impl IntoIterator<Item = &'s Scalar>) -> Result<()> {
        let is_tied = self.has_tied_lanes && lanes.into_iter().filter(|it| it.is_undef()).count() > 1;
        if is_tied { unmodelled("lanes that vary together") } else { Ok(()) }
    }

    /// Applies an operation to each lane of its operands. A scalar operand stands in every lane.
    #[inline]
    pub fn lanewise<const N: usize>(
        &mut self,
        ty: &Type,
        operands: [&'m Operand; N],
        mut operation: impl FnMut(&mut Self, [&Scalar; N]) -> Result<Scalar>,
    ) -> Result<Value> {
        if matches!(ty, Type::Int(_) | Type::Float(_) | Type::Ptr(_) | Type::Byte { .. }) {
            let mut scalars: [Scalar; N] = std::array::from_fn(|_| Scalar::default());
            for (scalar, operand) in scalars.iter_mut().zip(operands) {
                *scalar = self.scalar(operand)?;
            }
            return Ok(operation(self, scalars.each_ref())?.into());
        }
        let values = operands.into_iter().map(|it| self.operand(it)).collect::<Result<Vec<_>>>()?;
        self.each_lane(std::array::from_fn(|index| &values[index]), operation)
    }

    /// [`Self::lanewise`], on values.
    pub fn each_lane<const N: usize>(
        &mut self,
        values: [&Value; N],
        mut operation: impl FnMut(&mut Self, [&Scalar; N]) -> Result<Scalar>,
    ) -> Result<Value> {
        let len =
            if values.iter().any(|it| it.is_empty()) { 0 } else { values.iter().fold(1, |len, it| it.len().max(len)) };
        values.iter().filter(|it| it.len() == 1 && len > 1).for_each(|it| self.tie(&it[0]));
        self.spend(len as u64 / 4)?;
        (0..len).map(|lane| operation(self, values.map(|value| &value[lane.min(value.len() - 1)]))).collect()
    }
}
