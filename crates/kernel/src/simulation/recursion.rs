//! The *tail* rule: the source goes back to its start in place of a last call to itself.
//!
//! As with inlining, this leaves out the promises of the inner call. An operation that is associative and commutative may
//! follow the call. It then loses its flags, and combines into an accumulator that every return takes in.

use std::collections::BTreeSet;
use std::sync::Arc;

use llrefine_encode::Subject;
use llrefine_encode::classify::makes_choice;
use llrefine_encode::operation::call_attributes;
use llrefine_encode::origins::{Origin, Origins, static_slots};
use llrefine_encode::slots::lifetime_marker;
use llrefine_ir::{
    BinaryOp, BlockId, Constant, ConstantKind, Flags, Function, Instruction, Local, LoopNest, Op, Operand, Type,
    ValueId,
};
use num_bigint::BigUint;

use super::inline::{can_move, line, phi, split};
use super::rewrite::Rewrite;

struct Site {
    block: BlockId,
    /// The position of the call, and of the operation that takes in its result with the other operand of that.
    call: usize,
    total: Option<(usize, BinaryOp, Operand)>,
    arguments: Vec<Operand>,
}

/// What a block returns, itself or by a jump to one that does nothing else.
fn returned(function: &Function, block: BlockId) -> Option<Option<&Operand>> {
    let to = match &function.blocks[block.0].instructions.last()?.op {
        Op::Return(value) => return Some(value.as_ref()),
        Op::Jump(to) => to,
        _ => return None,
    };
    match &function.blocks[to.0].instructions[..] {
        [only] if only.op == Op::Return(None) => Some(None),
        [first, last] if last.op == Op::Return(Some(Operand::Value(first.result?))) => {
            let Op::Phi { incoming, .. } = &first.op else { return None };
            Some(Some(&incoming.iter().find(|it| it.0 == block)?.1))
        }
        _ => None,
    }
}

fn site(subject @ Subject { function, .. }: Subject<'_>, block: BlockId) -> Option<Site> {
    use BinaryOp::{Add, And, Mul, Or, SDiv, SRem, UDiv, URem, Xor};
    let (_, body) = function.blocks[block.0].instructions.split_last()?;
    let is_harmless =
        |op: &Op| makes_choice(op, None).is_some() && !matches!(op, Op::Binary { op: SDiv | SRem | UDiv | URem, .. });
    let ends_slot = |op: &Op| matches!(lifetime_marker(op), Some((false, _)));
    let position = body.iter().rposition(|it| !is_harmless(&it.op) && !ends_slot(&it.op))?;
    let (Op::Call(call), result) = (&body[position].op, body[position].result.map(Operand::Value)) else { return None };
    let (callee, attributes) =
        call_attributes(subject, call, result.as_ref().map_or(&Type::Void, |it| function.type_of(it)));
    let is_usual = callee?.name == function.name
        && (call.bundles.is_empty() && call.arguments.len() == function.parameter_count)
        && attributes.parameters.iter().all(|it| it.byval.is_none() && it.unsupported.is_empty());
    let value = returned(function, block).filter(|_| is_usual)?;
    let uses =
        |value: &Operand| body[position..].iter().flat_map(|it| it.op.operands()).filter(|it| *it == value).count();
    let site = |total| Site { block, call: position, total, arguments: call.arguments.clone() };
    if value == result.as_ref() {
        return result.is_none_or(|it| uses(&it) == 0).then(|| site(None));
    }
    let (result, at) =
        (result?, (position..body.len()).find(|&at| body[at].result.map(Operand::Value).as_ref() == value)?);
    let Op::Binary { op: op @ (Add | Mul | And | Or | Xor), left, right, .. } = &body[at].op else { return None };
    let other = if *left == result { right } else { left };
    ([left, right].contains(&&result) && uses(&result) == 1 && uses(value?) == 0)
        .then(|| site(Some((at, *op, other.clone()))))
}

/// Whether a slot may be alive at a call, so that the callee's could not be in its place.
fn may_be_alive(function: &Function, slot: ValueId, site: &Site) -> bool {
    let after = |instructions: &[Instruction], before: bool| {
        let mut markers = instructions.iter().rev().filter_map(|it| lifetime_marker(&it.op));
        markers.find(|it| *it.1 == Operand::Value(slot)).map_or(before, |it| it.0)
    };
    let (mut seen, mut pending) = (BTreeSet::new(), vec![(BlockId(0), false)]);
    while let Some(state @ (block, is_alive)) = pending.pop() {
        let instructions = &function.blocks[block.0].instructions;
        if seen.insert(state) {
            let successors = instructions.last().into_iter().flat_map(|it| it.op.successors());
            pending.extend(successors.map(|to| (to, after(instructions, is_alive))));
        }
    }
    let earlier = &function.blocks[site.block.0].instructions[..site.call];
    [false, true].into_iter().any(|it| seen.contains(&(site.block, it)) && after(earlier, it))
}

/// Whether the callee could have the caller's slots. Each must be dead by then, or out of its reach.
fn frees_slots(function: &Function, origins: &Origins<'_>, site: &Site) -> bool {
    static_slots(function).filter_map(|it| it.result).all(|slot| {
        let hidden = Origin::Own { root: slot, escapes: false };
        origins.of(&Operand::Value(slot)) == hidden && site.arguments.iter().all(|it| origins.of(it) != hidden)
            || !may_be_alive(function, slot, site)
    })
}

fn neutral(op: BinaryOp, ty: &Type) -> Option<Operand> {
    let &Type::Int(width) = ty else { return None };
    let bits = match op {
        BinaryOp::Mul => 1_u8.into(),
        BinaryOp::And => (BigUint::from(1_u8) << width) - 1_u8,
        _ => BigUint::ZERO,
    };
    Some(Operand::Constant(Arc::new(Constant { ty: ty.clone(), kind: ConstantKind::Bits(bits) })))
}

fn new_local(function: &mut Function, name: &str, ty: Type) -> ValueId {
    function.locals.push(Local { name: name.to_owned(), ty });
    ValueId(function.locals.len() - 1)
}

impl<'a> Rewrite<'a> {
    /// Turns the source's last calls to itself into jumps, if it has any.
    pub fn as_loop(originals @ [source, _]: [Subject<'a>; 2]) -> Option<Self> {
        // The start of its lifetime gives each call a slot that is as good as new.
        let slots = source.function.instructions().take_while(|it| matches!(it.op, Op::Alloca { .. })).count();
        let is_started = |slot| source.function.instructions().any(|it| lifetime_marker(&it.op) == Some((true, &slot)));
        let mut all = static_slots(source.function).filter_map(|it| it.result).map(Operand::Value);
        let are_marked = static_slots(source.function).count() == slots && all.all(is_started);
        (are_marked && can_move(source.module, source.function, source.function)).then_some(())?;
        let mut this = Self { rereads_attributes: true, ..Self::new(originals) };
        let function = &mut this.functions[0];
        let header = split(function, BlockId(0), slots);
        function.blocks[0].instructions.push(line(None, Op::Jump(header)));
        let first = function.locals.len();
        function.locals.extend_from_within(..function.parameter_count);
        for instruction in function.blocks.iter_mut().flat_map(|it| &mut it.instructions) {
            for operand in instruction.op.operands_mut() {
                if let Operand::Value(id) = operand
                    && id.0 < source.function.parameter_count
                {
                    id.0 += first;
                }
            }
            // A scope belongs to one run of the function.
            instruction.metadata.iter_mut().for_each(|it| (it.alias_scopes, it.noalias_scopes) = Default::default());
        }
        let mut sites: Vec<_> =
            (0..function.blocks.len()).filter_map(|it| site(Subject { function, ..source }, BlockId(it))).collect();
        let origins = Origins::new(Subject { function, ..source }, &LoopNest::new(function));
        sites.retain(|it| frees_slots(function, &origins, it));
        let op = sites.iter().find_map(|it| Some(it.total.as_ref()?.1));
        sites.retain(|it| it.total.as_ref().is_none_or(|it| Some(it.1) == op));
        let total = op.map(|op| (op, new_local(function, "the total", function.result.clone())));
        let combine =
            |(op, total), right| Op::Binary { op, flags: Flags::default(), left: Operand::Value(total), right };
        let mut totals = Vec::new();
        for Site { block, call, total: own, .. } in &sites {
            let instructions = &mut function.blocks[block.0].instructions;
            if let Some((total, (at, _, other))) = total.zip(own.as_ref()) {
                instructions[*at].op = combine(total, other.clone());
            }
            totals.extend(
                own.as_ref()
                    .map_or(total.map(|it| it.1), |it| instructions[it.0].result)
                    .map(|it| (*block, Operand::Value(it))),
            );
            instructions.remove(*call);
            *instructions.last_mut()? = line(None, Op::Jump(header));
        }
        let sides = (0..function.parameter_count).map(|index| {
            let passed = sites.iter().map(|it| (it.block, it.arguments[index].clone()));
            phi(ValueId(first + index), passed.chain([(BlockId(0), Operand::Value(ValueId(index)))]).collect())
        });
        function.blocks[header.0].instructions.splice(..0, sides);
        if let Some(total) = total {
            totals.push((BlockId(0), neutral(total.0, &function.result)?));
            function.blocks[header.0].instructions.insert(0, phi(total.1, totals));
            for block in 0..function.blocks.len() {
                let Op::Return(Some(value)) = function.blocks[block].instructions.last()?.op.clone() else { continue };
                let result = new_local(function, "the result", function.result.clone());
                function.blocks[block].instructions.pop();
                function.blocks[block].instructions.extend([
                    line(Some(result), combine(total, value)),
                    line(None, Op::Return(Some(Operand::Value(result)))),
                ]);
            }
        }
        (!sites.is_empty()).then_some(this)
    }
}
