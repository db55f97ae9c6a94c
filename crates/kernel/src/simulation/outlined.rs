//! The *outlined* rule: the target with the bodies of its new private callees in place of their calls.
//!
//! Inlining drops a callee's promises and chooses for its slots, which the target may not do. So the callee has neither, and
//! the result then means just what the target does.

use llrefine_encode::operation::call_attributes;
use llrefine_encode::{Side, Subject};
use llrefine_ir::{Attributes, BlockId, FunctionAttributes, Instruction, Linkage, Op, Type, ValueAttributes};

use super::rewrite::Rewrite;

fn is_exact(caller @ Subject { function, .. }: Subject<'_>, site: &Instruction) -> Option<bool> {
    let Op::Call(call) = &site.op else { return None };
    let ty = site.result.map_or(&Type::Void, |id| &function.locals[id.0].ty);
    let (callee, Attributes { function: flags, result, parameters, .. }) = call_attributes(caller, call, ty);
    let (callee, own) = (callee?, &function.attributes.function);
    let returns = callee.instructions().any(|it| matches!(it.op, Op::Return(_)));
    let implied = FunctionAttributes {
        nounwind: flags.nounwind && own.nounwind,
        noreturn: flags.noreturn && !returns,
        mustprogress: own.mustprogress,
        strings: own.strings.clone(),
        outside: own.outside.clone(),
        ..FunctionAttributes::default()
    };
    let is_plain = |it: &Instruction| {
        let has_scopes = it.metadata.as_ref().is_some_and(|it| it.alias_scopes.len() + it.noalias_scopes.len() > 0);
        !has_scopes && !matches!(it.op, Op::Alloca { .. })
    };
    Some(
        callee.linkage == Linkage::Internal
            && (flags == implied && call.attributes.convention == callee.attributes.convention)
            && parameters.iter().chain([&result]).all(|it| *it == ValueAttributes::default())
            && (call.invoke.is_none() && !call.tail && site.metadata.is_none() && call.fast_math == Default::default())
            && callee.instructions().all(is_plain),
    )
}

impl<'a> Rewrite<'a> {
    /// Inlines the target's calls to functions that the source lacks, if there are any that can be.
    pub fn without_outlining(originals @ [source, target]: [Subject<'a>; 2]) -> Option<Self> {
        let is_new = |it: &Instruction| matches!(&it.op, Op::Call(call) if call.callee_name().is_some_and(|it| !source.module.symbols.contains_key(it)));
        let mut calls = Vec::new();
        for (index, block) in target.function.blocks.iter().enumerate() {
            let own = block.instructions.iter().enumerate();
            let own = own.filter(|(_, it)| is_new(it) && is_exact(target, it) == Some(true));
            calls.extend(own.map(|(position, _)| (BlockId(index), position)));
        }
        let mut this = (!calls.is_empty()).then(|| Self::new(originals))?;
        this.inline_on(Side::Target, &calls).then_some(this)
    }
}
