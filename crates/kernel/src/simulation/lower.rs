//! The *rewrite* rule: a function as a [`Program`] with the same meaning, or a source with less undefined behavior.

use std::cell::OnceCell;
use std::sync::Arc;

use indexmap::IndexSet;
use llrefine_encode::Subject;
use llrefine_encode::classify::{is_portable, makes_choice, numbered, take_constraints};
use llrefine_encode::operation::{Computation, Operation};
use llrefine_encode::origins::{Origin, Origins, static_slots};
use llrefine_encode::slots::{Slots, lifetime_marker, slot_size};
use llrefine_ir::{
    self as ir, BlockId, Constant, ConstantKind, FastMath, LoopNest, Metadata, Op, Operand, Ordering, Type,
    ValueAttributes, ValueId,
};
use llrefine_semantics::{Axis, Reading};
use llrefine_smt::{Term, Terms};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::access::{Access, AccessId};
use super::goal::{Refusal, ensure};
use super::graph::Graph;
use super::program::{Cases, Edge, Effect, Input, Instruction, Program, Variable};

pub(super) struct Lowering<'a, 'k> {
    pub subject: Subject<'a>,
    pub t: &'k Terms,
    pub reading: &'k Reading<'k>,
    pub graph: &'k mut Graph,
    accesses: &'k mut IndexSet<Access, FxBuildHasher>,
    pub origins: Origins<'a>,
    slots: Slots,
    cells: FxHashMap<(ValueId, u64), Variable>,
    pub static_slots: FxHashSet<ValueId>,
    starts_dead: FxHashSet<ValueId>,
    variables: usize,
    pub taken_blocks: OnceCell<Option<Vec<BlockId>>>,
    /// Whether either side has `inttoptr` or `ptrtoaddr`. Exposing an object is then an effect.
    forges: bool,
    /// The attributes of inlined parameters and results.
    inlined: Option<&'a FxHashMap<ValueId, ValueAttributes>>,
    /// The current block, and the position in it.
    pub place: (BlockId, usize),
    steps: Vec<(Instruction, usize)>,
}

pub(super) type Lowered<T> = Result<T, Refusal>;

pub(super) fn lower<'a>(
    subject: Subject<'a>,
    (promoted, forges, inlined): (&[ValueId], bool, Option<&'a FxHashMap<ValueId, ValueAttributes>>),
    (t, reading): (&Terms, &Reading<'_>),
    graph: &mut Graph,
    accesses: &mut IndexSet<Access, FxBuildHasher>,
) -> Lowered<Program<'a>> {
    ensure(reading.extensions(&[subject.module]).is_empty(), "an axis from another crate")?;
    let (function, nest, mut slots) = (subject.function, LoopNest::new(subject.function), Slots::of_any_size(subject));
    slots.retain(promoted);
    let places = slots.cells.iter().flat_map(|(&slot, cells)| cells.keys().map(move |&offset| (slot, offset)));
    let cells: FxHashMap<_, _> = places.zip((function.locals.len()..).map(Variable)).collect();
    let started = function.instructions().filter_map(|it| match lifetime_marker(&it.op)? {
        (true, Operand::Value(slot)) => Some(*slot),
        _ => None,
    });
    let mut this = Lowering {
        subject,
        t,
        reading,
        graph,
        accesses,
        origins: Origins::new(subject, &nest),
        slots,
        variables: function.locals.len() + cells.len(),
        taken_blocks: OnceCell::new(),
        cells,
        forges,
        inlined,
        static_slots: static_slots(function).filter_map(|it| it.result).collect(),
        starts_dead: started.collect(),
        place: (BlockId(0), 0),
        steps: Vec::new(),
    };
    ensure(!function.catches_faults(), "structured exception handling")?;
    for (index, attributes) in function.attributes.parameters.iter().enumerate() {
        this.constrain_variable(Variable(index), &mut attributes.clone())?;
    }
    let mut blocks = Vec::new();
    for (index, block) in function.blocks.iter().enumerate() {
        for (position, instruction) in
            block.instructions.iter().enumerate().filter(|_| nest.is_reachable(BlockId(index)))
        {
            this.place = (BlockId(index), position);
            this.instruction(instruction)?;
        }
        blocks.push(std::mem::take(&mut this.steps));
    }
    Ok(Program::new(function, nest, blocks))
}

impl<'a> Lowering<'a, '_> {
    pub fn push(&mut self, instruction: Instruction) {
        self.steps.push((instruction, self.place.1));
    }

    pub fn input(&mut self, operand: &Operand) -> Lowered<Input> {
        match operand {
            Operand::Value(id) => Ok(Input::Variable(Variable(id.0))),
            Operand::Constant(it) if is_portable(it) => Ok(Input::Constant(self.graph.constant(it.clone()))),
            Operand::Constant(it) => match &it.kind {
                ConstantKind::Label(function, block) => self.label(function, *block, &it.ty),
                _ => Err(Refusal::Inapplicable("an unusual constant")),
            },
        }
    }

    pub fn new_variable(&mut self) -> Variable {
        self.variables += 1;
        Variable(self.variables - 1)
    }

    /// An access with no promises of its own is not a load, a store or a transfer.
    pub fn access(&mut self, pointer: &Operand, promises: Option<&Metadata>) -> AccessId {
        let origin = self.origins.of(pointer);
        let misses_slots = matches!(origin, Origin::Outside | Origin::Unknown)
            && !self.static_slots.is_empty()
            && self.origins.hides_stack(&[pointer], self.place.0, self.place.1);
        let (slot, retypes, promises) =
            (self.slot_of(pointer), promises.is_none(), promises.cloned().unwrap_or_default());
        AccessId(self.accesses.insert_full(Access { origin, promises, misses_slots, retypes, slot }).0)
    }

    pub fn slot_of(&self, pointer: &Operand) -> Option<ValueId> {
        let Origin::Own { root, .. } = self.origins.of(pointer) else { return None };
        self.static_slots.get(&root).copied()
    }

    pub fn apply(&mut self, to: Variable, operation: Operation, operands: Vec<Input>, makes_choice: bool) {
        let operation = self.graph.intern(operation, makes_choice);
        self.push(Instruction::Apply { to, operation, operands });
    }

    /// Whether `dereferenceable` or its sibling makes it undefined behavior unless a pointer is defined.
    pub fn must_be_defined(&self, attributes: &ValueAttributes) -> bool {
        attributes.dereferenceable.max(attributes.dereferenceable_or_null) > 0 && attributes.byval.is_none() && {
            let consequence = self.reading.of(Axis::DEREFERENCEABLE).consequence(self.t, Term::TRUE);
            consequence.ub == Term::TRUE && consequence.must_be_defined
        }
    }

    /// Passes a value through the attributes that speak of it alone, and takes those out of `attributes`.
    pub fn constrain(&mut self, value: Input, ty: &Type, attributes: &mut ValueAttributes) -> Lowered<Input> {
        ensure(attributes.unsupported.is_empty(), "an unusual attribute")?;
        if attributes.byval.is_some() {
            return Ok(value);
        }
        let own = take_constraints(attributes);
        let axes = [
            (own.nonnull, Axis::NONNULL),
            (own.align.is_some(), Axis::ALIGN),
            (!own.ranges.is_empty(), Axis::RANGE),
            (attributes.dereferenceable.max(attributes.dereferenceable_or_null) > 0, Axis::DEREFERENCEABLE),
        ];
        let defined = own.conditions.iter().map(|it| self.reading.axis_of(&it.attribute));
        let mut readings =
            axes.into_iter().filter(|it| it.0).map(|it| it.1).chain(defined).map(|it| self.reading.of(it));
        ensure(
            !readings.any(|it| it.consequence(self.t, Term::TRUE).skips_call != Term::FALSE),
            "an attribute that can skip a call",
        )?;
        let may_become_poison = axes[3].0 && !self.must_be_defined(attributes);
        ensure(!may_become_poison || !attributes.noundef && !own.not_poison, "a pointer that may become poison")?;
        let mut constrained = value;
        if own != ValueAttributes::default() {
            let (to, computation) = (self.new_variable(), Computation::Attributes(own));
            self.apply(
                to,
                Operation { computation, operands: vec![ty.clone()], result: ty.clone() },
                vec![value],
                false,
            );
            constrained = Input::Variable(to);
        }
        if !std::mem::take(&mut attributes.noundef) && !self.must_be_defined(attributes) {
            return Ok(constrained);
        }
        // What is not poison has passed through unchanged.
        self.push(Instruction::Require(value, None));
        self.push(Instruction::Require(constrained, None));
        Ok(value)
    }

    /// [`Self::constrain`] in place.
    pub fn constrain_variable(&mut self, to: Variable, attributes: &mut ValueAttributes) -> Lowered<()> {
        let ty = &self.subject.function.locals[to.0].ty;
        // Otherwise the result is not just what was loaded or returned, with the other attributes applied.
        let is_result = to.0 >= self.subject.function.parameter_count;
        let is_plain = attributes.dereferenceable.max(attributes.dereferenceable_or_null) == 0;
        ensure(!is_result || is_plain || self.must_be_defined(attributes), "a result that may not be dereferenceable")?;
        let from = self.constrain(Input::Variable(to), ty, attributes)?;
        if !matches!(from, Input::Variable(same) if same == to) {
            self.push(Instruction::Copy { to, from });
        }
        Ok(())
    }

    pub fn edge(&mut self, to: BlockId, cases: Cases) -> Lowered<Edge> {
        let mut copies = Vec::new();
        for instruction in &self.subject.function.blocks[to.0].instructions {
            let (Op::Phi { incoming, .. }, Some(result)) = (&instruction.op, instruction.result) else { break };
            let (_, operand) =
                incoming.iter().find(|it| it.0 == self.place.0).expect("the verifier wants an entry for each edge");
            copies.push((Variable(result.0), self.input(operand)?));
        }
        Ok(Edge { to, cases, copies })
    }

    pub fn jump(&mut self, to: BlockId) -> Lowered<()> {
        let edge = self.edge(to, Cases::boolean(true))?;
        self.push(Instruction::Jump(edge));
        Ok(())
    }

    pub fn branch(&mut self, value: Input, ways: Vec<(BlockId, Cases)>) -> Lowered<()> {
        ensure(
            self.reading.of(Axis::BRANCH_ON_POISON).ub(self.t, Term::TRUE) == Term::TRUE,
            "a branch that may choose",
        )?;
        let edges = ways.into_iter().map(|(to, cases)| self.edge(to, cases)).collect::<Lowered<_>>()?;
        self.push(Instruction::Branch(value, edges));
        Ok(())
    }

    /// Gives each scalar of a promoted slot the value of uninitialised memory.
    fn reset(&mut self, slot: ValueId) {
        let meaning = self.reading.of(Axis::UNINIT_LOAD).meaning(self.t, Term::TRUE);
        let kind = if meaning.poison == Term::TRUE { ConstantKind::Poison } else { ConstantKind::Undef };
        for (offset, ty) in self.slots.cells[&slot].clone() {
            let from = Input::Constant(self.graph.constant(Arc::new(Constant { ty, kind: kind.clone() })));
            self.push(Instruction::Copy { to: self.cells[&(slot, offset)], from });
        }
    }

    fn promoted(&self, pointer: &Operand) -> Option<(ValueId, u64)> {
        if let Operand::Value(id) = pointer { self.slots.pointers.get(id).copied() } else { None }
    }

    fn instruction(&mut self, instruction: &'a ir::Instruction) -> Lowered<()> {
        let (op, function) = (&instruction.op, self.subject.function);
        let to = instruction.result.map(|id| Variable(id.0));
        let ty = to.map_or(&Type::Void, |it| &function.locals[it.0].ty);
        let mut promises = instruction.metadata.as_deref().cloned().unwrap_or_default();
        promises.mustprogress = false;
        let is_known = |kind: &str| matches!(kind, "tbaa" | "tbaa.struct" | "fpmath");
        ensure(promises.unmodelled.keys().all(|kind| is_known(kind)), "unusual metadata")?;
        ensure(instruction.promise_of_cast().is_none(), "a promise about an `inttoptr`")?;
        let mut constraints = std::mem::take(&mut promises.value);
        let is_plain = |mode: &ir::AccessMode| !mode.volatile && mode.ordering == Ordering::NotAtomic;
        let has_size = |pointer, ty: &Type| !ty.is_scalable() || self.promoted(pointer).is_some();
        match (op, to) {
            (Op::Alloca { .. } | Op::Gep { .. } | Op::Cast { .. }, Some(Variable(id)))
                if self.slots.pointers.contains_key(&ValueId(id)) =>
            {
                if self.slots.cells.contains_key(&ValueId(id)) {
                    self.reset(ValueId(id));
                }
            }
            (Op::Load { pointer, mode }, Some(to)) if is_plain(mode) && has_size(pointer, ty) => {
                let step = match self.promoted(pointer) {
                    Some(place) => Instruction::Copy { to, from: Input::Variable(self.cells[&place]) },
                    None => {
                        // These last as long as the promise of the load itself.
                        promises.value.dereferenceable = constraints.dereferenceable;
                        promises.value.dereferenceable_or_null = constraints.dereferenceable_or_null;
                        let access = self.access(pointer, Some(&promises));
                        Instruction::Load {
                            to,
                            pointer: self.input(pointer)?,
                            ty: ty.clone(),
                            align: mode.align,
                            access,
                        }
                    }
                };
                self.push(step);
                self.constrain_variable(to, &mut constraints)?;
            }
            (Op::Store { pointer, value, mode }, _) if is_plain(mode) && has_size(pointer, function.type_of(value)) => {
                let value = self.input(value)?;
                let step = match self.promoted(pointer) {
                    Some(place) => Instruction::Copy { to: self.cells[&place], from: value },
                    None => {
                        let access = self.access(pointer, Some(&promises));
                        Instruction::Store { pointer: self.input(pointer)?, value, align: mode.align, access }
                    }
                };
                self.push(step);
            }
            (Op::Phi { .. }, Some(to)) if self.inlined.is_some_and(|all| all.contains_key(&ValueId(to.0))) => {
                self.constrain_variable(
                    to,
                    &mut self.inlined.map(|all| all[&ValueId(to.0)].clone()).unwrap_or_default(),
                )?;
            }
            (Op::Phi { fast_math, .. }, _) if function.flags_of_phi(*fast_math) == FastMath::default() => {}
            (&Op::Phi { fast_math, .. }, Some(to)) => {
                let [condition, then, otherwise] = [0, 1, 2].map(|index| Operand::Value(ValueId(index)));
                let computation = Computation::Instruction(Op::Select { fast_math, condition, then, otherwise });
                let always =
                    self.graph.constant(Arc::new(Constant { ty: Type::Int(1), kind: ConstantKind::Bits(1_u8.into()) }));
                let operation =
                    Operation { computation, operands: vec![Type::Int(1), ty.clone(), ty.clone()], result: ty.clone() };
                self.apply(
                    to,
                    operation,
                    vec![Input::Constant(always), Input::Variable(to), Input::Variable(to)],
                    true,
                );
            }
            (Op::Cast { op: ir::CastOp::BitCast, value, .. }, Some(to)) if function.type_of(value) == ty => {
                let from = self.input(value)?;
                self.push(Instruction::Copy { to, from });
            }
            (Op::Jump(to), _) => self.jump(*to)?,
            (Op::Branch { condition, then, otherwise }, _) => {
                let condition = self.input(condition)?;
                self.branch(condition, vec![(*then, Cases::boolean(true)), (*otherwise, Cases::boolean(false))])?;
            }
            (Op::Switch { value, default, cases }, _) => {
                let mut cases: Vec<_> = cases.iter().filter(|case| case.1 != *default).cloned().collect();
                cases.sort();
                let rest = Cases { listed: cases.iter().map(|case| case.0.clone()).collect(), is_complement: true };
                cases.sort_by_key(|case| case.1);
                let way = |own: &[(_, BlockId)]| {
                    (
                        own[0].1,
                        Cases { listed: own.iter().map(|case| Clone::clone(&case.0)).collect(), is_complement: false },
                    )
                };
                let value = self.input(value)?;
                self.branch(
                    value,
                    cases.chunk_by(|one, other| one.1 == other.1).map(way).chain([(*default, rest)]).collect(),
                )?;
            }
            (Op::Unreachable, _) => self.push(Instruction::Unreachable),
            (Op::IndirectJump { address, destinations }, _) => self.jump_indirectly(address, destinations)?,
            (Op::Dispatch { .. } | Op::Unsupported { .. }, _) => {
                return Err(Refusal::Inapplicable("an unusual instruction"));
            }
            (Op::Call(call), _) => match lifetime_marker(op).and_then(|(_, pointer)| self.promoted(pointer)) {
                // A dead slot reads as poison, which undef refines.
                Some((slot, _)) => self.reset(slot),
                None => self.call(op, call, to.map(|to| (to, ty)), promises, constraints)?,
            },
            (_, Some(to)) if makes_choice(op, None).is_some() && !(self.forges && self.origins.exposes(op)) => {
                let accuracy = promises.unmodelled.remove("fpmath");
                ensure(promises == Metadata::default() && constraints == Default::default(), "unusual metadata")?;
                let operands = op.operands();
                let types = operands.iter().map(|operand| function.type_of(operand).clone()).collect();
                let inputs = operands.into_iter().map(|operand| self.input(operand)).collect::<Lowered<_>>()?;
                let chooses = accuracy.is_some() || makes_choice(op, None) == Some(true);
                let computation = match accuracy {
                    Some(accuracy) => Computation::Inexact(numbered(op, 0), accuracy),
                    None => Computation::Instruction(numbered(op, 0)),
                };
                self.apply(to, Operation { computation, operands: types, result: ty.clone() }, inputs, chooses);
            }
            _ => {
                promises.value = constraints;
                self.other_effect(instruction, to.map(|to| (to, ty.clone())), promises)?;
            }
        }
        Ok(())
    }

    fn other_effect(
        &mut self,
        instruction: &ir::Instruction,
        result: Option<(Variable, Type)>,
        promises: Metadata,
    ) -> Lowered<()> {
        let (op, function) = (&instruction.op, self.subject.function);
        let mut operands: Vec<_> = op.operands().into_iter().map(|it| self.input(it)).collect::<Lowered<_>>()?;
        if let Op::Return(Some(_)) = op {
            operands[0] = self.constrain(operands[0], &function.result, &mut function.attributes.result.clone())?;
        }
        let is_slot = matches!(op, Op::Alloca { .. });
        // An access that is not atomic shows nothing of other threads, and a volatile one changes only its own bytes.
        let is_local = is_slot
            || matches!(op, Op::Load { mode, .. } | Op::Store { mode, .. } if mode.ordering == Ordering::NotAtomic);
        let pointers = op.operands().into_iter().enumerate().filter(|(_, it)| function.type_of(it).is_pointer());
        let effect = Effect {
            hides_stack: self.origins.hides_stack(&op.operands(), self.place.0, self.place.1),
            given_slots: op.operands().into_iter().filter_map(|it| self.slot_of(it)).collect(),
            slot_size: slot_size(op).filter(|_| instruction.result.is_some_and(|it| self.static_slots.contains(&it))),
            starts_dead: instruction.result.is_some_and(|it| self.starts_dead.contains(&it)),
            writes_escaped: !is_local,
            writes: pointers.map(|(index, it)| (index, None, self.access(it, None))).collect(),
            may_free: !is_local,
            is_dispensable: is_slot,
            promises,
            ..Effect::new(numbered(op, 0), operands, result)
        };
        self.push(Instruction::Effect(Box::new(effect)));
        Ok(())
    }
}
