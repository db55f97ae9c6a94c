//! A pair as the kernel has rewritten it, for a simulation to start from.

use std::sync::Arc;

use llrefine_encode::Subject;
use llrefine_encode::classify::{may_be_set, take_constraints};
use llrefine_encode::operation::call_attributes;
use llrefine_ir::{
    Attributes, Call, Constant, ConstantKind, Function, Instruction, Linkage, Op, Operand, References, Type,
    ValueAttributes, ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Claim;

pub struct Rewrite<'a> {
    pub(super) originals: [Subject<'a>; 2],
    pub(super) functions: [Function; 2],
    /// The attributes of inlined parameters and results, by the source's phis that stand for them.
    pub(super) constraints: FxHashMap<ValueId, ValueAttributes>,
    /// What a simulation of the rewritten pair shows of the original.
    pub(super) claim: Claim,
    /// Whether it takes the attributes of a call's values for promises that can be dropped, or `align` for that of an access.
    pub(super) rereads_attributes: bool,
}

impl<'a> Rewrite<'a> {
    pub fn new(originals: [Subject<'a>; 2]) -> Self {
        let functions = originals.map(|it| it.function.clone());
        Self {
            originals,
            functions,
            constraints: FxHashMap::default(),
            claim: Claim::Refinement,
            rereads_attributes: false,
        }
    }

    pub fn subjects(&self) -> [Subject<'_>; 2] {
        [0, 1].map(|side| Subject { module: self.originals[side].module, function: &self.functions[side] })
    }

    /// The *context* rule: a private function is compared only as the target's calls use it.
    ///
    /// A caller's simulation shows that each argument, after the target's attributes, refines the source's. So the source
    /// may be taken to have those attributes too, and a constant that every call passes. A result that no call uses may be
    /// anything, and so may the body if there is no call.
    pub fn in_context(originals @ [source, target]: [Subject<'a>; 2]) -> Option<Self> {
        let (name, references) = (&*target.function.name, originals.map(|it| References::new(it.module)));
        let is_private = |side: usize| {
            originals[side].function.linkage == Linkage::Internal && !references[side].is_address_taken(name)
        };
        let is_called = references[0].users(name).any(|caller| caller != Some(name));
        if !is_private(0)
            || !is_private(1)
            || !is_called
            || *source.function.name != *name
            || source.function.signature() != target.function.signature()
        {
            return None;
        }
        let (calls, is_result_used) = calls_to(target, &references[1])?;
        let mut this = Self { claim: Claim::InContext, ..Self::new(originals) };
        for (index, new) in target.function.attributes.parameters.iter().enumerate().filter(|it| it.1.byval.is_none()) {
            let old = &mut this.functions[0].attributes.parameters[index];
            old.nonnull |= new.nonnull;
            if !new.ranges.is_empty() {
                old.ranges.clone_from(&new.ranges);
            }
            let mut passed = calls.iter().map(|call| &call.arguments[index]);
            if let Some(first @ Operand::Constant(constant)) = passed.next()
                && !may_be_set(constant)
                && passed.all(|other| other == first)
                && originals.iter().all(|it| is_replaceable(it.function, index))
            {
                let all = this.functions.iter_mut().flat_map(|it| &mut it.blocks).flat_map(|it| &mut it.instructions);
                let uses = all.flat_map(|it| it.op.operands_mut()).filter(|it| **it == Operand::Value(ValueId(index)));
                uses.for_each(|operand| *operand = first.clone());
            }
        }
        let source = &mut this.functions[0];
        if calls.is_empty() {
            let only = Instruction { result: None, op: Op::Unreachable, metadata: None, text: String::new() };
            source.blocks.truncate(1);
            source.blocks[0].instructions = vec![only];
        } else if !is_result_used && source.attributes.parameters.iter().all(|it| !it.returned) {
            let poison =
                Operand::Constant(Arc::new(Constant { ty: source.result.clone(), kind: ConstantKind::Poison }));
            source.attributes.result = ValueAttributes::default();
            for last in source.blocks.iter_mut().filter_map(|it| it.instructions.last_mut()) {
                if let Op::Return(Some(value)) = &mut last.op {
                    *value = poison.clone();
                }
            }
        }
        Some(this)
    }
}

/// Whether a parameter is never poison, and a constant in its place falls under the same promises.
fn is_replaceable(function: &Function, index: usize) -> bool {
    let (memory, mut own) = (function.attributes.function.memory, function.attributes.parameters[index].clone());
    take_constraints(&mut own);
    own == ValueAttributes { noundef: true, abi: own.abi.clone(), ..ValueAttributes::default() }
        && (memory.argument == memory.other || !function.locals[index].ty.holds_pointer())
}

/// The calls to a function, if each has its type, and whether anything uses or constrains their results.
fn calls_to<'m>(
    Subject { module, function }: Subject<'m>,
    references: &References<'m>,
) -> Option<(Vec<&'m Call>, bool)> {
    let binds = |it: &Attributes| it.result != ValueAttributes::default() || it.parameters.iter().any(|it| it.returned);
    let (mut calls, mut is_used) = (Vec::new(), binds(&function.attributes));
    for caller in references.users(&function.name) {
        let caller = module.function(caller?)?;
        let used: FxHashSet<_> = caller.instructions().flat_map(|it| it.op.operands()).collect();
        for Instruction { result, op, metadata, .. } in caller.instructions() {
            let Op::Call(call) = op else { continue };
            if call.callee_name() == Some(&function.name) {
                let ty = result.map_or(&Type::Void, |id| &caller.locals[id.0].ty);
                call_attributes(Subject { module, function: caller }, call, ty).0?;
                calls.push((call.arguments.len() == function.parameter_count).then_some(&**call)?);
                is_used |= result.is_some_and(|id| used.contains(&Operand::Value(id)))
                    || binds(&call.attributes)
                    || metadata.is_some();
            }
        }
    }
    Some((calls, is_used))
}
