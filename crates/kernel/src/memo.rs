//! The *memo* rule: a recursive function that keeps its results in a table is `"mergeable"` if its body is, given that
//! its recursive calls are.
//!
//! The function has one argument, and accesses only that argument's slot of each table, so a call with another argument
//! leaves the slot alone. It makes no choice and stores nothing before it recurses, so a nested call with the same
//! argument never returns. A recursive call that returns is therefore one to an unknown function that touches none of
//! the slot, and that is `"mergeable"` by induction on the order in which calls return.

use std::sync::Arc;

use llrefine_encode::classify::{makes_choice, may_be_set, number};
use llrefine_ir::{
    Access, Callee, CastOp, Constant, ConstantKind, Function, FunctionAttributes, GepStep, Instruction, Linkage, Local,
    MemoryEffects, Module, Op, Operand, Ordering, Subject, Type, ValueId, keeps_to_itself, named_by,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Claim, Proof, Rejection};

struct Body<'m> {
    subject: Subject<'m>,
    definitions: FxHashMap<ValueId, &'m Op>,
}

impl<'m> Body<'m> {
    fn new(subject: Subject<'m>) -> Self {
        let definitions = subject.function.instructions().filter_map(|it| Some((it.result?, &it.op))).collect();
        Self { subject, definitions }
    }

    fn definition(&self, operand: &Operand) -> Option<&'m Op> {
        if let Operand::Value(id) = operand { self.definitions.get(id).copied() } else { None }
    }

    fn recurses(&self, op: &Op) -> bool {
        matches!(op, Op::Call(call) if call.callee_name() == Some(&self.subject.function.name))
    }

    /// [`makes_choice`], which is `None` for what does more than compute a value.
    fn makes_choice(&self, op: &Op) -> Option<bool> {
        let name = if let Op::Call(call) = op { call.callee_name() } else { None };
        makes_choice(op, name.and_then(|name| self.subject.module.function(name)?.intrinsic.as_deref()))
    }

    fn is_on_stack(&self, pointer: &Operand) -> bool {
        matches!(self.definition(pointer), Some(Op::Alloca { .. }))
    }

    /// Whether an operand is the one argument, perhaps widened.
    fn is_key(&self, operand: &Operand) -> bool {
        match self.definition(operand) {
            Some(Op::Cast { op: CastOp::ZExt | CastOp::SExt, value, .. }) => self.is_key(value),
            _ => *operand == Operand::Value(ValueId(0)) && self.subject.function.parameter_count == 1,
        }
    }

    /// The variable that an access is to, and the size of its slots if the access lies within the argument's.
    fn slot(&self, pointer: &Operand, ty: &Type) -> Option<(&'m str, Option<u64>)> {
        let Subject { module, function } = self.subject;
        let (base, steps, never_wraps) = match self.definition(pointer) {
            Some(Op::Gep { base, steps, flags, .. }) => (base, &steps[..], flags.nusw),
            _ => (pointer, &[][..], false),
        };
        let Operand::Constant(base) = base else { return None };
        let ConstantKind::Global(name) = &base.kind else { return None };
        let (name, mut end, mut strides) = (&*module.globals.get(name)?.name, module.layout.store_size(ty), Vec::new());
        for step in steps {
            match step {
                GepStep::Field { offset, .. } => end = end.saturating_add(*offset),
                GepStep::Index { index, stride } if self.is_key(index) && !stride.scalable => {
                    strides.push(stride.bytes)
                }
                GepStep::Index { index, .. } => end = if number(index) == Some(0) { end } else { u64::MAX },
            }
        }
        // Two arguments must not come to one slot by wrapping.
        let is_narrow = |stride: u64| {
            matches!(function.locals[0].ty, Type::Int(..=32))
                && stride < 1 << 30
                && module.layout.pointer(0).index_width == 64
        };
        let fits = |&stride: &u64| strides.len() == 1 && end <= stride && (never_wraps || is_narrow(stride));
        Some((name, strides.first().copied().filter(fits)))
    }

    /// Whether all that it accesses is its own stack, constants and the argument's slot of each table.
    fn keeps_to_its_slots(&self) -> bool {
        let (Subject { module, function }, mut strides) = (self.subject, FxHashMap::default());
        function.instructions().all(|it| {
            let (pointer, mode, ty) = match (&it.op, it.result) {
                (Op::Load { pointer, mode }, Some(id)) => (pointer, mode, &function.locals[id.0].ty),
                (Op::Store { pointer, mode, value }, _) => (pointer, mode, function.type_of(value)),
                (Op::Call(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Fence { .. }, _) => {
                    return self.recurses(&it.op) || self.makes_choice(&it.op).is_some();
                }
                _ => return true,
            };
            let is_in_slot = |(name, stride): (&'m str, Option<u64>)| {
                module.globals[name].constant || stride.is_some() && *strides.entry(name).or_insert(stride) == stride
            };
            let is_plain = !mode.volatile && mode.ordering == Ordering::NotAtomic;
            is_plain && (self.is_on_stack(pointer) || self.slot(pointer, ty).is_some_and(is_in_slot))
        })
    }

    fn writes_table(&self, op: &Op) -> bool {
        match op {
            Op::Store { pointer, .. } => !self.is_on_stack(pointer),
            Op::Call(_) => !self.recurses(op) && self.makes_choice(op).is_none(),
            _ => matches!(op, Op::AtomicRmw { .. } | Op::CmpXchg { .. }),
        }
    }

    fn recurses_after_store(&self) -> bool {
        let blocks = &self.subject.function.blocks;
        let from_store = |block: &'m llrefine_ir::Block| {
            Some(&block.instructions[block.instructions.iter().position(|it| self.writes_table(&it.op))?..])
        };
        let (mut pending, mut seen) = (Vec::from_iter(blocks.iter().filter_map(from_store)), FxHashSet::default());
        while let Some(instructions) = pending.pop() {
            if instructions.iter().any(|it| self.recurses(&it.op)) {
                return true;
            }
            let successors = instructions.last().into_iter().flat_map(|it| it.op.successors());
            pending.extend(successors.filter(|it| seen.insert(it.0)).map(|it| &blocks[it.0].instructions[..]));
        }
        false
    }

    fn is_deterministic(&self) -> bool {
        let is_set = |operand: &Operand| matches!(operand, Operand::Constant(it) if may_be_set(it));
        self.subject.function.instructions().all(|Instruction { op, .. }| {
            self.makes_choice(op) != Some(true)
                && !matches!(op, Op::Alloca { .. })
                && !op.operands().into_iter().any(is_set)
        })
    }
}

/// Whether calls with other arguments cannot change what a second call finds, so that two calls in a row say all.
pub(crate) fn keeps_calls_apart(subject: Subject<'_>) -> bool {
    let body = Body::new(subject);
    subject.function.parameter_count == 0
        || !subject.function.instructions().any(|it| body.writes_table(&it.op))
        || body.keeps_to_its_slots()
}

fn is_defined(constant: &Constant) -> bool {
    match &constant.kind {
        ConstantKind::Aggregate(elements) => elements.iter().all(|it| is_defined(it)),
        kind => matches!(kind, ConstantKind::Bits(_) | ConstantKind::Zero | ConstantKind::Bytes(_)),
    }
}

/// A recursive function, with an unknown `"mergeable"` function in the place of its recursive calls.
pub struct Memoised<'m> {
    original: Subject<'m>,
    unfolded: Module,
    /// If `unfolded` takes for granted that no value is undef or poison, a copy that must also keep it so.
    checked: Option<Module>,
}

impl<'m> Memoised<'m> {
    /// The ways to apply the rule, of which any one will do. The tables may also be the `twin`'s.
    pub fn ways(original @ Subject { module, function }: Subject<'m>, twin: &str) -> Vec<Self> {
        let (body, name) = (Body::new(original), format!("{} again", function.name));
        let applies = function.instructions().any(|it| body.recurses(&it.op))
            && function.linkage != Linkage::Interposable
            && !function.variadic
            && !module.symbols.contains_key(&*name)
            && keeps_to_itself(original, twin)
            && body.keeps_to_its_slots()
            && body.is_deterministic()
            && !body.recurses_after_store();
        if !applies {
            return Vec::new();
        }
        let (index, last) = (module.function_index[&function.name], module.functions.len());
        let plain = unfold(original, &body, name.into());
        // An argument that is undef or poison has no slot, so it takes no part in what the tables hold.
        let (mut assuming, mut tables) =
            (plain.clone(), named_by(function).into_iter().filter_map(|it| module.globals.get(it)));
        if !tables.all(|it| !it.externally_initialized && it.initializer.as_deref().is_some_and(is_defined)) {
            return vec![Self { original, unfolded: plain, checked: None }];
        }
        assuming.functions[last].attributes.result.noundef = function.result != Type::Void;
        let own = &mut assuming.functions[index];
        own.attributes.parameters.iter_mut().for_each(|it| it.noundef = true);
        let loads =
            own.blocks.iter_mut().flat_map(|it| &mut it.instructions).filter(|it| matches!(it.op, Op::Load { .. }));
        loads.for_each(|it| it.metadata.get_or_insert_default().value.noundef = true);
        let mut checked = assuming.clone();
        require_defined(&mut checked.functions[index], &assuming.functions[last].name);
        vec![
            Self { original, unfolded: assuming, checked: Some(checked) },
            Self { original, unfolded: plain, checked: None },
        ]
    }

    /// What must be proved.
    pub fn premises<'s>(&'s self) -> Vec<(Claim, [Subject<'s>; 2])> {
        let index = self.original.module.function_index[&self.original.function.name];
        let subject = |module: &'s Module| Subject { module, function: &module.functions[index] };
        let keeps_defined = self.checked.iter().map(|it| (Claim::Refinement, [subject(&self.unfolded), subject(it)]));
        keeps_defined.chain([(Claim::Repeatable, [subject(&self.unfolded); 2])]).collect()
    }

    /// That the function is repeatable, from the proofs of the premises.
    pub fn conclude(&self, proofs: &[Proof]) -> Result<Proof, Rejection> {
        let mut proof = Proof::about(Claim::Repeatable, [self.original; 2]);
        self.premises().into_iter().try_for_each(|(claim, pair)| proof.rely_on(&Proof::about(claim, pair), proofs))?;
        Ok(proof)
    }
}

/// The module, with a last function of some name that takes the recursive calls.
fn unfold(Subject { module, function }: Subject<'_>, body: &Body<'_>, name: Arc<str>) -> Module {
    let (mut module, mut stand_in) = (module.clone(), function.clone());
    let memory =
        MemoryEffects { argument: Access::NONE, inaccessible: Access::ANY, errno: Access::NONE, other: Access::NONE };
    let (strings, none) = ([("mergeable".to_owned(), String::new())].into(), FunctionAttributes::default());
    stand_in.attributes.function =
        FunctionAttributes { memory, strings, nounwind: true, nosync: true, nofree: true, nocallback: true, ..none };
    (stand_in.name, stand_in.linkage, stand_in.blocks) = (Arc::clone(&name), Linkage::External, Vec::new());
    stand_in.locals.truncate(function.parameter_count);
    module.symbols.insert(Arc::clone(&name), module.symbols[&function.name].clone());
    module.function_index.insert(Arc::clone(&name), module.functions.len());
    module.functions.push(stand_in);

    let own = &mut module.functions[module.function_index[&function.name]];
    (own.attributes.function.memory.inaccessible, own.attributes.function.hidden_memory) =
        (Access::ANY, [Access::ANY; 3]);
    let callee = Operand::Constant(Arc::new(Constant { ty: Type::Ptr(0), kind: ConstantKind::Global(name) }));
    for instruction in own.blocks.iter_mut().flat_map(|it| &mut it.instructions).filter(|it| body.recurses(&it.op)) {
        if let Op::Call(call) = &mut instruction.op {
            (call.callee, call.attributes.function) = (Callee::Pointer(callee.clone()), FunctionAttributes::default());
            instruction.metadata.iter_mut().for_each(|it| it.unmodelled.clear());
        }
    }
    module
}

/// Makes it undefined behavior to return, store or pass to the stand-in anything that is undef or poison.
fn require_defined(function: &mut Function, stand_in: &str) {
    function.attributes.result.noundef = function.result != Type::Void;
    for index in 0..function.blocks.len() {
        for mut instruction in std::mem::take(&mut function.blocks[index].instructions) {
            let mut reload = None;
            match &mut instruction.op {
                Op::Call(call) if call.callee_name() == Some(stand_in) => {
                    call.attributes.parameters.iter_mut().for_each(|it| it.noundef = true);
                }
                Op::Store { value, pointer, mode } => {
                    let (op, result) =
                        (Op::Load { pointer: pointer.clone(), mode: mode.clone() }, ValueId(function.locals.len()));
                    function.locals.push(Local { name: "%stored".into(), ty: function.type_of(value).clone() });
                    let load =
                        reload.insert(Instruction { result: Some(result), op, metadata: None, text: String::new() });
                    load.metadata.get_or_insert_default().value.noundef = true;
                }
                _ => {}
            }
            function.blocks[index].instructions.extend([instruction].into_iter().chain(reload));
        }
    }
}
