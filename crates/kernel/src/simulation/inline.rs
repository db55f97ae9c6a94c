//! The *inline* rule: a call gives way to a copy of its callee's body.
//!
//! The result refines the function that it is made from. It leaves out the callee's promises, which only add undefined
//! behavior, and it makes choices that the original could make: a slot has the same address in each call.

use std::sync::Arc;

use llrefine_encode::classify::{is_portable, makes_choice, take_constraints};
use llrefine_encode::operation::call_attributes;
use llrefine_encode::origins::static_slots;
use llrefine_encode::slots::lifetime_marker;
use llrefine_encode::{Side, Subject};
use llrefine_ir::{
    Attributes, Block, BlockId, Call, Callee, Constant, ConstantKind, FastMath, Function, FunctionAttributes,
    Instruction, Linkage, Local, Module, Op, Operand, Size, TailKind, Type, ValueAttributes, ValueId,
};

use super::goal::{Refusal, ensure};
use super::rewrite::Rewrite;

/// How the other intrinsics start whose meaning does not depend on the frame that they are called from.
const FRAMELESS: [&str; 8] =
    ["memcpy", "memmove", "memset", "lifetime.", "assume", "trap", "prefetch", "experimental.noalias."];

/// What makes the copy behind a `byval` parameter.
const COPY: &str = "llvm.memcpy.p0.p0.i64";

/// Whether each instruction of a callee means the same in its caller.
pub(super) fn can_move(module: &Module, callee: &Function, caller: &Function) -> bool {
    let is_scalar = |ty: &Type| matches!(ty, Type::Void | Type::Int(_) | Type::Ptr(_) | Type::Float(_));
    let passes_vectors = callee.instructions().any(|it| {
        let result = it.result.map(|id| &callee.locals[id.0].ty);
        matches!(&it.op, Op::Call(call) if !call.arguments.iter().map(|it| callee.type_of(it)).chain(result).all(is_scalar))
    });
    let context = |it: &Function| {
        let flags = &it.attributes.function;
        let is_usual = flags.unsupported.is_empty() && !flags.naked && !flags.returns_twice && !flags.convergent;
        // The processor matters only to its own intrinsics, which do not move, and to how vectors are passed.
        let mut strings = flags.strings.clone();
        strings.retain(|key, _| passes_vectors || key != "target-features" && key != "target-cpu");
        is_usual.then_some((strings, flags.null_pointer_is_valid, flags.strictfp, flags.vscale_range))
    };
    let is_movable = |op: &Op| match op {
        Op::Call(call) => {
            let intrinsic = call.callee_name().and_then(|name| module.function(name)?.intrinsic.as_deref());
            let is_known =
                |name: &str| makes_choice(op, Some(name)).is_some() || FRAMELESS.iter().any(|it| name.starts_with(it));
            let is_intrinsic = call.callee_name().is_some_and(|name| name.starts_with("llvm."));
            call.tail_kind != TailKind::MustTail
                && call.labels.is_empty()
                && (!is_intrinsic || intrinsic.is_some_and(is_known))
        }
        op => !matches!(op, Op::Dispatch { .. } | Op::IndirectJump { .. } | Op::Unsupported { .. }),
    };
    let is_plain = |it: &&Operand| !matches!(it, Operand::Constant(it) if !is_portable(it));
    let ops = || callee.instructions().map(|it| &it.op);
    callee.is_definition()
        && !callee.variadic
        && matches!(callee.linkage, Linkage::External | Linkage::Internal | Linkage::Equivalent)
        && module.symbols[&callee.name].constants.is_empty()
        && context(callee).is_some_and(|own| Some(own) == context(caller))
        && callee.personality.as_ref().zip(caller.personality.as_ref()).is_none_or(|(one, other)| one == other)
        && ops().filter(|op| matches!(op, Op::Alloca { .. })).count() == static_slots(callee).count()
        && ops().all(|op| is_movable(op) && op.operands().iter().all(is_plain))
}

fn blocks_mut(op: &mut Op) -> Vec<&mut BlockId> {
    match op {
        Op::Jump(to) => vec![to],
        Op::Branch { then, otherwise, .. } => vec![then, otherwise],
        Op::Switch { default, cases, .. } => cases.iter_mut().map(|it| &mut it.1).chain([default]).collect(),
        Op::Phi { incoming, .. } => incoming.iter_mut().map(|it| &mut it.0).collect(),
        Op::Call(call) => call.invoke.iter_mut().flat_map(|(normal, pad)| [normal, pad]).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn line(result: Option<ValueId>, op: Op) -> Instruction {
    Instruction { result, op, metadata: None, text: String::new() }
}

pub(super) fn phi(result: ValueId, incoming: Vec<(BlockId, Operand)>) -> Instruction {
    line(Some(result), Op::Phi { fast_math: FastMath::default(), incoming })
}

/// A call to `llvm.lifetime.start` or its `end`.
fn marker(which: &str, slot: ValueId) -> Instruction {
    intrinsic(&format!("llvm.lifetime.{which}.p0"), vec![(Operand::Value(slot), None)])
}

fn integer(width: u32, value: u64) -> Operand {
    Operand::Constant(Arc::new(Constant { ty: Type::Int(width), kind: ConstantKind::Bits(value.into()) }))
}

/// A call with these arguments, each with its alignment.
fn intrinsic(name: &str, arguments: Vec<(Operand, Option<u64>)>) -> Instruction {
    let name = ConstantKind::Global(name.into());
    let parameters = arguments.iter().map(|it| ValueAttributes { align: it.1, ..Default::default() }).collect();
    let call = Call {
        callee: Callee::Pointer(Operand::Constant(Arc::new(Constant { ty: Type::Ptr(0), kind: name }))),
        arguments: arguments.into_iter().map(|it| it.0).collect(),
        variadic: None,
        attributes: Attributes { parameters, ..Attributes::default() },
        bundles: Vec::new(),
        tail: false,
        tail_kind: TailKind::None,
        forwards: false,
        fast_math: FastMath::default(),
        invoke: None,
        labels: Vec::new(),
    };
    line(None, Op::Call(Box::new(call)))
}

/// What attributes say of a value alone.
fn constraints(attributes: &ValueAttributes) -> ValueAttributes {
    ValueAttributes { noundef: attributes.noundef, ..take_constraints(&mut attributes.clone()) }
}

/// Gives the phis of a block the entries that they have for one predecessor for another too.
fn add_edge(function: &mut Function, to: BlockId, like: BlockId, from: BlockId) {
    for instruction in &mut function.blocks[to.0].instructions {
        let Op::Phi { incoming, .. } = &mut instruction.op else { break };
        let value = incoming.iter().find(|it| it.0 == like).map(|it| it.1.clone());
        incoming.retain(|it| it.0 != from);
        incoming.extend(value.map(|value| (from, value)));
    }
}

/// Moves the instructions of a block, from a position on, to a new block.
pub(super) fn split(function: &mut Function, block: BlockId, position: usize) -> BlockId {
    let (new, instructions) =
        (BlockId(function.blocks.len()), function.blocks[block.0].instructions.split_off(position));
    let successors = instructions.last().map(|it| it.op.successors()).unwrap_or_default();
    function.blocks.push(Block { name: function.blocks[block.0].name.clone(), instructions });
    for successor in successors {
        for it in function.blocks[successor.0].instructions.iter_mut().filter(|it| matches!(it.op, Op::Phi { .. })) {
            blocks_mut(&mut it.op).into_iter().filter(|from| **from == block).for_each(|from| *from = new);
        }
    }
    new
}

impl Rewrite<'_> {
    /// Inlines those of the source's calls that can be, each given by its block and its position there, in ascending order.
    /// Says whether there were any.
    pub fn inline_all(&mut self, calls: &[(BlockId, usize)]) -> bool {
        self.inline_on(Side::Source, calls)
    }

    pub(super) fn inline_on(&mut self, side: Side, calls: &[(BlockId, usize)]) -> bool {
        // To inline a call moves what follows it in its block. Slots are hoisted once no position is needed any more.
        let inlined: Vec<_> =
            calls.iter().rev().filter_map(|&(block, position)| self.inline(side, block, position).ok()).collect();
        let has_changed = !inlined.is_empty();
        self.functions[side as usize].blocks[0].instructions.splice(..0, inlined.into_iter().flatten());
        has_changed
    }

    /// Gives the callee's `alloca`s, which belong at the start of the function.
    fn inline(&mut self, side: Side, block: BlockId, position: usize) -> Result<Vec<Instruction>, Refusal> {
        let (module, function) = (self.originals[side as usize].module, &self.functions[side as usize]);
        let site = function.blocks.get(block.0).and_then(|it| it.instructions.get(position)).cloned();
        let Some(Instruction { result, op: Op::Call(call), .. }) = site else {
            return Err(Refusal::Inapplicable("no call"));
        };
        let ty = result.map_or(&Type::Void, |id| &function.locals[id.0].ty);
        let (callee, attributes) = call_attributes(Subject { module, function }, &call, ty);
        let callee = callee.filter(|it| it.parameter_count == call.arguments.len() && can_move(module, it, function));
        let callee = callee
            .and_then(|it| module.function(&it.name))
            .ok_or(Refusal::Inapplicable("a callee that cannot be inlined"))?;
        let pad = call.invoke.filter(|_| !attributes.function.nounwind).map(|(_, pad)| pad);
        // Some readings of `byval` do not charge the caller with a read, which must therefore break none of its promises.
        let Attributes { function: FunctionAttributes { memory, .. }, parameters, .. } = &function.attributes;
        let may_read = memory.argument.read && memory.other.read && parameters.iter().all(|it| it.access.read);
        let is_copied = |index: usize| {
            let copy = callee.attributes.parameters[index].byval;
            may_read
                && copy.is_some()
                && copy == call.attributes.parameters[index].byval
                && *function.type_of(&call.arguments[index]) == Type::Ptr(0)
                && module.function(COPY).is_some()
        };
        let copied: Vec<_> = (0..callee.parameter_count).filter(|&index| is_copied(index)).collect();
        let is_usual = call.bundles.is_empty()
            && call.labels.is_empty()
            && call.tail_kind != TailKind::MustTail
            && attributes.parameters.iter().filter(|it| it.byval.is_some()).count() == copied.len()
            && attributes.parameters.iter().all(|it| it.unsupported.is_empty())
            && (pad.is_none()
                || !callee.instructions().any(|it| matches!(it.op, Op::LandingPad { .. } | Op::Resume(_))));
        ensure(is_usual, "an unusual call")?;

        let (function, mut kept) = (&mut self.functions[side as usize], Vec::new());
        self.rereads_attributes = true;
        let after = split(function, block, position);
        let (entry, first_value) = (BlockId(function.blocks.len()), function.locals.len());
        let own = |id: ValueId| ValueId(first_value + id.0);
        function.blocks[block.0].instructions.push(line(None, Op::Jump(entry)));
        function
            .locals
            .extend(callee.locals.iter().map(|it| Local { name: format!("{}.i", it.name), ty: it.ty.clone() }));
        function.personality = function.personality.take().or_else(|| callee.personality.clone());
        function.attributes.function.mustprogress &= attributes.function.mustprogress || attributes.function.willreturn;

        let slots: Vec<_> = static_slots(callee).filter_map(|it| it.result).collect();
        let is_started =
            |slot| callee.instructions().any(|it| lifetime_marker(&it.op) == Some((true, &Operand::Value(slot))));
        let unmarked: Vec<_> = slots.into_iter().filter(|&slot| !is_started(slot)).map(own).collect();
        let (mut hoisted, mut returns, mut arguments) = (Vec::new(), Vec::new(), call.arguments.clone());
        let (mut copies, mut copying) = (Vec::new(), Vec::new());
        for (index, (bytes, align)) in
            copied.iter().filter_map(|&index| Some((index, callee.attributes.parameters[index].byval?)))
        {
            let (slot, size) = (own(ValueId(index)), Size { bytes, scalable: false });
            let original = std::mem::replace(&mut arguments[index], Operand::Value(slot));
            let ends = [(Operand::Value(slot), Some(align)), (original, call.attributes.parameters[index].align)];
            copies.insert(0, line(Some(slot), Op::Alloca { size, count: integer(32, 1), align }));
            copying.extend([
                marker("start", slot),
                intrinsic(COPY, [ends, [(integer(64, bytes), None), (integer(1, 0), None)]].concat()),
            ]);
        }
        for (index, original) in callee.blocks.iter().enumerate() {
            let mut instructions = Vec::new();
            if index == 0 {
                // The arguments take the parameters' places, so these only keep what it is undefined behavior to break.
                for (index, it) in
                    attributes.parameters.iter().enumerate().filter(|it| it.1.noundef && it.1.byval.is_none())
                {
                    instructions.push(phi(own(ValueId(index)), vec![(block, call.arguments[index].clone())]));
                    kept.push((own(ValueId(index)), constraints(it)));
                }
                instructions.append(&mut copying);
                instructions.extend(unmarked.iter().map(|&slot| marker("start", slot)));
            }
            for mut instruction in original.instructions.iter().cloned() {
                instruction.result = instruction.result.map(own);
                blocks_mut(&mut instruction.op).into_iter().for_each(|it| it.0 += entry.0);
                for operand in instruction.op.operands_mut() {
                    if let Operand::Value(id) = *operand {
                        *operand = arguments.get(id.0).cloned().unwrap_or(Operand::Value(own(id)));
                    }
                }
                // A scope belongs to one run of the callee.
                for metadata in instruction.metadata.iter_mut() {
                    (metadata.alias_scopes, metadata.noalias_scopes) = Default::default();
                }
                match &mut instruction.op {
                    Op::Alloca { .. } => {
                        hoisted.push(instruction);
                        continue;
                    }
                    Op::Call(inner) if inner.declares_scopes() => continue,
                    Op::Call(inner) => {
                        inner.tail &= call.tail && copied.is_empty();
                        inner.attributes.function.nounwind |= attributes.function.nounwind && inner.invoke.is_none();
                    }
                    Op::Return(value) => {
                        returns.extend(value.take().map(|value| (BlockId(entry.0 + index), value)));
                        let ending = unmarked.iter().copied().chain(copies.iter().filter_map(|it| it.result));
                        instructions.extend(ending.map(|slot| marker("end", slot)));
                        instruction.op = Op::Jump(after);
                    }
                    _ => {}
                }
                instructions.push(instruction);
            }
            function.blocks.push(Block { name: format!("{}.i", original.name), instructions });
        }
        let onward = call.invoke.map(|(normal, _)| line(None, Op::Jump(normal)));
        function.blocks[after.0].instructions.splice(..1, result.map(|id| phi(id, returns)).into_iter().chain(onward));
        kept.extend(result.map(|id| (id, constraints(&attributes.result))));
        if side == Side::Source {
            self.constraints.extend(kept);
        }
        pad.into_iter().for_each(|pad| catch_calls(module, function, entry, (after, pad)));
        Ok([hoisted, copies].concat())
    }
}

/// Makes each call that may unwind, from a block on, land where the `invoke` that was in `site` did.
fn catch_calls(module: &Module, function: &mut Function, first: BlockId, (site, pad): (BlockId, BlockId)) {
    let mut block = first;
    while let Some(Block { instructions, .. }) = function.blocks.get(block.0) {
        let may_unwind = |it: &Instruction| {
            let ty = it.result.map_or(&Type::Void, |id| &function.locals[id.0].ty);
            matches!(&it.op, Op::Call(call) if lifetime_marker(&it.op).is_none()
                && !call_attributes(Subject { module, function }, call, ty).1.function.nounwind)
        };
        if let Some(position) = instructions.iter().position(may_unwind) {
            let rest = split(function, block, position + 1);
            if let Op::Call(call) = &mut function.blocks[block.0].instructions[position].op {
                (call.invoke, call.tail, call.tail_kind) = (Some((rest, pad)), false, TailKind::None);
            }
            add_edge(function, pad, site, block);
        }
        block.0 += 1;
    }
}
