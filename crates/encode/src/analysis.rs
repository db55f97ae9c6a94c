//! What must be known about both functions before either is encoded.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use std::sync::Arc;

use llrefine_ir::{
    Access, BlockId, Call, Captures, ConstantKind, Function, LoopNest, MemoryEffects, Metadata, Op, Operand,
    References, Type, ValueAttributes, ValueId,
};

use crate::Subject;
use crate::calls::library::known;
use crate::calls::permissions::{Behaviour, Permissions};
use crate::calls::site::{attributes_at, callee_of, has_arity, has_body};
use crate::calls::va_list;
use crate::confined::{self, Confined};
use crate::lending::{Slot, lent_arguments};
use crate::orderings::{Orderings, publishes_weakly};
use crate::origins::{Origin, Origins, static_slots};
use crate::value::{LANE_LIMIT, members};

/// The calls of one callee, on both sides.
pub(crate) struct Family {
    /// What every call site allows.
    pub always: Permissions,
    /// What some call site allows.
    pub ever: Permissions,
    /// The definitions that may run during a call, unless any may. It is worked out only if there are confined variables.
    pub runs: Option<BTreeSet<Arc<str>>>,
    /// On each side, how many sites may write, and how many there are.
    sites: [(usize, usize); 2],
}

impl Family {
    /// Whether the target may have dropped a call because the callee cannot read what it writes.
    pub fn may_be_merged(&self) -> bool {
        let sees_own_writes =
            [(Behaviour::Reads, Behaviour::Writes), (Behaviour::ReadsHidden, Behaviour::WritesHidden)]
                .into_iter()
                .any(|(reads, writes)| self.ever.allows(None, reads) && self.ever.allows(None, writes));
        (1..self.sites[0].0).contains(&self.sites[1].0) && !sees_own_writes && !self.ever.updates_an_argument()
    }

    pub fn has_changed_in_number(&self) -> bool {
        self.sites[0].1 != self.sites[1].1
    }

    /// Whether a site that writes nothing may stand for one that writes, so that both must be events.
    pub fn all_are_events(&self) -> bool {
        self.sites[0].0 != self.sites[1].0 && self.sites[0].1 == self.sites[1].1
    }
}

/// Which promises about aliasing the pair makes.
pub(crate) struct Aliasing {
    /// Whether the source has `noalias` parameters, or scopes that may stand for them.
    pub source_has_noalias: bool,
    /// Whether it has those, type tags or access groups.
    pub source_has_metadata: bool,
    pub has_scoped_calls: bool,
    /// Whether an encoding with exact aliasing differs from one without.
    pub is_costly: bool,
}

impl Aliasing {
    fn new(bodies: &[Vec<&Function>; 2]) -> Self {
        let any = |side: usize, holds: &dyn Fn(&Op, &Metadata) -> bool| {
            let mut all = bodies[side].iter().flat_map(|it| it.instructions());
            all.any(|it| it.metadata.as_ref().is_some_and(|metadata| holds(&it.op, metadata)))
        };
        let has_tags = |_: &Op, it: &Metadata| it.unmodelled.keys().any(|kind| kind.starts_with("tbaa"));
        let is_scoped_call =
            |op: &Op, it: &Metadata| it.excludes_others() && matches!(op, Op::Call(call) if !call.declares_scopes());
        let starts_invariant = |op: &Op| matches!(op, Op::Call(it) if it.callee_name().is_some_and(|it| it.starts_with("llvm.invariant.start")));
        let has_invariants = any(0, &|_, it| it.invariant_load)
            || bodies[0].iter().flat_map(|it| it.instructions()).any(|it| starts_invariant(&it.op));
        let source_has_noalias = any(0, &|_, it| !it.noalias_scopes.is_empty())
            || bodies[0].iter().any(|function| function.attributes.parameters.iter().any(|it| it.noalias));
        let has_scoped_calls = any(0, &is_scoped_call) || any(1, &is_scoped_call);
        Self {
            source_has_noalias,
            source_has_metadata: source_has_noalias || any(0, &|op, it| has_tags(op, it) || it.excludes_others()),
            has_scoped_calls,
            is_costly: has_scoped_calls || has_invariants || any(0, &has_tags) || any(1, &has_tags),
        }
    }
}

pub(crate) struct PairAnalysis<'a> {
    pub address_width: u32,
    /// Whether some object may lie at address zero.
    pub null_is_valid: bool,
    /// Whether some function restricts the memory that it accesses, so that it matters what a callee really does.
    pub restricted: bool,
    /// The functions that a call through a pointer on one side may have become on the other.
    pub likely_callees: Vec<&'a str>,
    /// The functions whose addresses the pair takes, if it calls through pointers.
    pub taken_functions: BTreeSet<&'a str>,
    /// The blocks whose addresses each function takes, in order, unless anything else may take them too.
    pub labels: [Vec<BlockId>; 2],
    pub has_landing_pads: bool,
    /// Whether the target stores a type that does not fill its bytes.
    pub target_leaves_spare_bits: bool,
    pub has_pointers: bool,
    pub loads_pointers: bool,
    /// Whether either side has a value of a byte type.
    pub has_bytes: bool,
    /// Whether either side does, or loads or stores a pointer.
    pub moves_pointers: bool,
    /// Whether either side has an `inttoptr` instruction.
    pub has_integer_pointers: bool,
    /// Whether the source casts a pointer to an integer.
    pub source_exposes: bool,
    /// Whether it does that, or compares two pointers of which neither is null.
    pub source_compares: bool,
    /// The size that divides every access and its alignment.
    pub granule: u64,
    pub orderings: Orderings,
    /// If either side [`publishes_weakly`], the `alloca`s that no other thread can come to have.
    pub unpublished_slots: Option<HashSet<*const Op>>,
    /// If so, the positions of the source's `noalias` parameters that another thread can come to have.
    pub published_parameters: Vec<usize>,
    /// Whether the source has fast-math flags on arithmetic.
    pub source_has_licences: bool,
    /// Whether it has an attribute such as `"no-nans-fp-math"`.
    pub source_has_float_promises: bool,
    pub aliasing: Aliasing,
    pub lent_arguments: HashMap<*const Call, Vec<Slot>>,
    pub confined: BTreeMap<&'a str, Confined<'a>>,
    /// The library functions that the two sides have different numbers of calls to.
    pub changed_library_calls: BTreeSet<&'a str>,
    /// The constant globals that a pointer is compared with. The optimiser may then know what it points to.
    pub compared_constants: BTreeSet<&'a str>,
    /// Whether every `va_list` is a stack slot that only `va_arg` and its intrinsics look into.
    pub argument_lists_are_opaque: bool,
    pub families: BTreeMap<&'a str, Family>,
}

/// Whether a parameter's attributes say anything about the pointers based on it.
pub(crate) fn restricts(attributes: &ValueAttributes) -> bool {
    attributes.access != Access::ANY
        || attributes.captures != Captures::default()
        || attributes.noalias
        || attributes.nofree
        || attributes.dead_on_return
        || attributes.dead_on_unwind
        || !attributes.initializes.is_empty()
}

impl<'a> PairAnalysis<'a> {
    pub fn new(subjects: [Subject<'a>; 2], inline: bool) -> Self {
        let layout = &subjects[0].module.layout;
        let (likely_callees, taken_functions) = likely_callees(subjects, inline);
        let bodies = subjects.map(|subject| bodies(subject, inline, &likely_callees));
        let ops = |side: usize| {
            bodies[side].iter().flat_map(|function| function.instructions()).map(|instruction| &instruction.op)
        };
        let functions = || bodies.iter().flatten();
        let is_weak = functions().any(|it| publishes_weakly(it));

        let mut spaces = BTreeSet::from([0]);
        for types in functions().map(|it| types_in(it)) {
            spaces.extend(types.filter_map(|ty| if let Type::Ptr(space) = ty.scalar() { Some(*space) } else { None }));
        }
        let has_bytes = functions().any(|it| it.result.holds_bytes() || types_in(it).any(Type::holds_bytes));
        let mut analysis = Self {
            has_bytes,
            has_pointers: functions().any(|it| it.locals.iter().any(|local| local.ty.holds_pointer())),
            moves_pointers: has_bytes || functions().any(|it| moves_pointers(it)),
            address_width: spaces.iter().map(|&space| layout.pointer(space).index_width).max().unwrap_or(64),
            null_is_valid: spaces.len() > 1
                || functions().any(|function| function.attributes.function.null_pointer_is_valid),
            restricted: functions().any(|function| {
                let attributes = &function.attributes;
                attributes.function.memory != MemoryEffects::default()
                    || attributes.parameters.iter().any(|parameter| parameter.access != Access::ANY)
            }) || functions().count() > 2,
            likely_callees,
            taken_functions,
            loads_pointers: bodies[0].iter().any(|function| {
                let loads = function.instructions().filter(|it| matches!(it.op, Op::Load { .. }));
                loads.filter_map(|it| it.result).any(|id| function.locals[id.0].ty.holds_pointer())
            }),
            labels: private_labels(subjects),
            target_leaves_spare_bits: bodies[1].iter().any(|function| {
                let is_odd = |&(ty, _): &(&Type, u64)| {
                    !(ty.lane_count() * u64::from(layout.width(ty.scalar()))).is_multiple_of(8)
                };
                function.instructions().any(|it| match &it.op {
                    Op::Store { value, .. } => {
                        function.type_of(value).lane_count() <= LANE_LIMIT
                            && members(function.type_of(value), 0).iter().any(is_odd)
                    }
                    _ => false,
                })
            }),
            source_exposes: ops(0).any(exposes),
            source_compares: ops(0).any(exposes) || bodies[0].iter().any(|it| compares_pointers(it)),
            has_landing_pads: ops(0)
                .chain(ops(1))
                .any(|op| matches!(op, Op::LandingPad { .. } | Op::Resume(_) | Op::Dispatch { .. })),
            has_integer_pointers: ops(0)
                .chain(ops(1))
                .any(|op| matches!(op, Op::Cast { op: llrefine_ir::CastOp::IntToPtr, .. })),
            granule: functions().flat_map(|function| granules(subjects[0], function)).min().unwrap_or(1),
            orderings: Orderings::new(&bodies),
            published_parameters: if is_weak { escaping_parameters(subjects[0]) } else { Vec::new() },
            unpublished_slots: is_weak.then(|| private_slots(subjects, &bodies)),
            source_has_licences: ops(0).any(|op| match op {
                Op::Float { fast_math, .. } | Op::FNeg { fast_math, .. } => *fast_math != Default::default(),
                Op::FCmp { fast_math, .. } => fast_math.reassoc,
                Op::Call(call) => call.fast_math != Default::default(),
                _ => false,
            }),
            source_has_float_promises: bodies[0].iter().any(|it| !it.attributes.promises().is_empty()),
            aliasing: Aliasing::new(&bodies),
            lent_arguments: lent_arguments(subjects),
            confined: confined::variables(subjects, &bodies),
            changed_library_calls: known::changed_calls([ops(0), ops(1)]),
            compared_constants: (ops(0).chain(ops(1)).filter(|op| matches!(op, Op::ICmp { .. })))
                .flat_map(|op| op.operands().into_iter().flat_map(Operand::symbols))
                .filter(|&name| subjects.iter().all(|it| it.module.globals.get(name).is_some_and(|it| it.constant)))
                .collect(),
            argument_lists_are_opaque: functions().count() == 2
                && va_list::has_opaque_lists(bodies[0][0], bodies[1][0]),
            families: BTreeMap::new(),
        };
        for (side, callers) in bodies.iter().enumerate() {
            for caller in callers {
                for instruction in caller.instructions() {
                    if let Op::Call(call) = &instruction.op {
                        analysis.add_sites(subjects, side, caller, call);
                    }
                }
            }
        }
        analysis
    }

    fn add_sites(&mut self, subjects: [Subject<'a>; 2], side: usize, caller: &Function, call: &'a Call) {
        let module = subjects[side].module;
        let mut callees = vec![(call.callee_name().unwrap_or(""), callee_of(module, call))];
        if is_indirect(call) {
            let likely = self.likely_callees.iter().filter_map(|&name| Some((name, module.function(name)?)));
            callees.extend(
                likely.filter(|(_, callee)| has_arity(callee, call)).map(|(name, callee)| (name, Some(callee))),
            );
        }
        for (name, callee) in callees {
            self.add_site(
                name,
                side,
                Permissions::of(
                    &attributes_at(subjects, Subject { module, function: caller }, call, callee),
                    call,
                    caller,
                ),
            );
            let runs = (!self.confined.is_empty())
                .then(|| confined::definitions_run(Subject { module, function: caller }, call))
                .flatten();
            let family = self.families.get_mut(name).expect("the site was added");
            family.runs = family.runs.take().zip(runs).map(|(known, more)| &known | &more);
        }
    }

    fn add_site(&mut self, name: &'a str, side: usize, own: Permissions) {
        let family = self.families.entry(name).or_insert_with(|| Family {
            always: own.clone(),
            ever: own.clone(),
            runs: Some(BTreeSet::new()),
            sites: [(0, 0); 2],
        });
        family.always = family.always.meet(&own);
        family.ever = family.ever.join(&own);
        family.sites[side].0 += usize::from(own.writes());
        family.sites[side].1 += 1;
    }
}

fn private_slots(subjects: [Subject<'_>; 2], bodies: &[Vec<&Function>; 2]) -> HashSet<*const Op> {
    let mut found = HashSet::new();
    for (Subject { module, .. }, functions) in subjects.into_iter().zip(bodies) {
        for &function in functions {
            let origins = Origins::new(Subject { module, function }, &LoopNest::new(function));
            let stays = |slot| matches!(origins.of(&Operand::Value(slot)), Origin::Own { escapes: false, .. });
            let slots = static_slots(function).filter(|it| it.result.is_some_and(stays));
            found.extend(slots.map(|it| std::ptr::from_ref(&it.op)));
        }
    }
    found
}

fn escaping_parameters(subject @ Subject { function, .. }: Subject<'_>) -> Vec<usize> {
    let origins = Origins::new(subject, &LoopNest::new(function));
    let escapes = |&it: &usize| matches!(origins.of(&Operand::Value(ValueId(it))), Origin::Own { escapes: true, .. });
    (0..function.parameters().len()).filter(escapes).collect()
}

fn private_labels(subjects: [Subject<'_>; 2]) -> [Vec<BlockId>; 2] {
    let labels = |function: &Function, owner: &Function| {
        let label = |operand: &Operand| match operand {
            Operand::Constant(it) => match &it.kind {
                ConstantKind::Label(name, block) if *name == owner.name => Some(*block),
                _ => None,
            },
            Operand::Value(_) => None,
        };
        function.instructions().flat_map(|it| it.op.operands()).filter_map(label).collect::<Vec<_>>()
    };
    let is_private = |Subject { module, function }: &Subject<'_>| {
        let mut others = module.functions.iter().filter(|it| it.name != function.name);
        !References::new(module).is_address_taken(&function.name) && others.all(|it| labels(it, function).is_empty())
    };
    let mut found = subjects.map(|it| labels(it.function, it.function));
    for own in &mut found {
        let mut seen = BTreeSet::new();
        own.retain(|&block| seen.insert(block));
    }
    if found.iter().all(Vec::is_empty) || subjects.iter().all(is_private) { found } else { Default::default() }
}

fn exposes(op: &Op) -> bool {
    let is_expression_that_does = |operand: &Operand| match operand {
        Operand::Constant(it) => {
            matches!(&it.kind, ConstantKind::Expression(op) if exposes(op))
        }
        Operand::Value(_) => false,
    };
    matches!(op, Op::Cast { op: llrefine_ir::CastOp::PtrToInt, .. })
        || op.operands().into_iter().any(is_expression_that_does)
}

/// The types of a function's values and constants.
fn types_in(function: &Function) -> impl Iterator<Item = &Type> {
    let operands = function.instructions().flat_map(|instruction| instruction.op.operands());
    function.locals.iter().map(|local| &local.ty).chain(operands.map(|operand| function.type_of(operand)))
}

fn moves_pointers(function: &Function) -> bool {
    function.instructions().any(|it| match &it.op {
        Op::Load { .. } => it.result.is_some_and(|id| function.locals[id.0].ty.holds_pointer()),
        Op::Store { value, .. } | Op::AtomicRmw { value, .. } | Op::CmpXchg { new: value, .. } => {
            function.type_of(value).holds_pointer()
        }
        Op::Call(call) => call.callee_name().is_some_and(|name| name.starts_with("llvm.masked.")),
        _ => false,
    })
}

fn compares_pointers(function: &Function) -> bool {
    let is_null = |operand: &Operand| matches!(operand, Operand::Constant(it) if it.kind == ConstantKind::Zero);
    function.instructions().any(|it| match &it.op {
        Op::ICmp { left, right, .. } => function.type_of(left).is_pointer() && !is_null(left) && !is_null(right),
        _ => false,
    })
}

fn is_indirect(call: &Call) -> bool {
    call.callee_name().is_none() && matches!(call.callee, llrefine_ir::Callee::Pointer(_))
}

/// The most callees that are told apart at a call through a pointer.
const CALLEE_LIMIT: usize = 8;

/// The functions that one side calls directly more often than the other, and then those whose addresses are taken.
fn likely_callees<'a>(subjects: [Subject<'a>; 2], inline: bool) -> (Vec<&'a str>, BTreeSet<&'a str>) {
    let (mut balance, mut indirect, mut taken) = (BTreeMap::<&str, i64>::new(), Vec::new(), BTreeSet::new());
    for (subject, sign) in subjects.into_iter().zip([1, -1]) {
        for instruction in bodies(subject, inline, &[]).into_iter().flat_map(Function::instructions) {
            let mut operands = instruction.op.operands();
            match &instruction.op {
                Op::Call(call) if is_indirect(call) => indirect.push(&**call),
                Op::Call(call) if call.callee_name().is_some() => {
                    *balance.entry(call.callee_name().unwrap_or("")).or_default() += sign;
                    operands.remove(0);
                }
                _ => {}
            }
            let mut names: Vec<_> = operands.into_iter().flat_map(Operand::symbols).collect();
            names.extend(instruction.metadata.iter().flat_map(|it| &it.callees).flat_map(|it| it.symbols()));
            let tables =
                names.iter().filter_map(|&name| subject.module.globals.get(name)).filter(|global| global.constant);
            names.extend(
                tables.filter_map(|table| table.initializer.as_deref()).flat_map(|it| it.symbols()).collect::<Vec<_>>(),
            );
            taken.extend(names.into_iter().filter(|name| subject.module.function(name).is_some()));
        }
    }
    if indirect.is_empty() {
        return (Vec::new(), BTreeSet::new());
    }
    let fits = |name: &&str| {
        let mut callees = subjects.iter().filter_map(|subject| subject.module.function(name));
        callees.any(|callee| callee.intrinsic.is_none() && indirect.iter().any(|call| has_arity(callee, call)))
    };
    let unbalanced = balance.into_iter().filter(|&(_, excess)| excess != 0).map(|(name, _)| name).filter(fits);
    let mut seen = BTreeSet::new();
    (unbalanced.chain(taken.iter().copied()).filter(|&name| seen.insert(name)).take(CALLEE_LIMIT).collect(), taken)
}

/// The function, and when inlining every definition that it may call.
fn bodies<'a>(subject: Subject<'a>, inline: bool, likely_callees: &[&str]) -> Vec<&'a Function> {
    let mut found = vec![subject.function];
    let mut seen = BTreeSet::from([&subject.function.name]);
    let likely = likely_callees.iter().filter_map(|name| subject.module.function(name));
    found.extend(likely.filter(|callee| inline && has_body(callee) && seen.insert(&callee.name)));
    let mut next = 0;
    while inline && let Some(&function) = found.get(next) {
        next += 1;
        for instruction in function.instructions() {
            if let Op::Call(call) = &instruction.op {
                found.extend(
                    callee_of(subject.module, call).filter(|callee| has_body(callee) && seen.insert(&callee.name)),
                );
            }
        }
    }
    found
}

/// For each access, the greatest power of two that divides its size and its alignment.
fn granules<'a>(subject: Subject<'a>, function: &'a Function) -> impl Iterator<Item = u64> {
    let layout = &subject.module.layout;
    let granule = |ty: &Type, align: u64| 1 << (layout.store_size(ty.scalar()) | align).trailing_zeros();
    function.instructions().filter_map(move |instruction| match &instruction.op {
        Op::Load { mode, .. } => instruction.result.map(|result| granule(&function.locals[result.0].ty, mode.align)),
        Op::Store { value, mode, .. } => Some(granule(function.type_of(value), mode.align)),
        _ => None,
    })
}
