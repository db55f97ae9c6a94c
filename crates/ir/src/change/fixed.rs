//! What every proof needs besides the meaning of the two bodies: nothing has changed that the table says may not.

use std::collections::{BTreeSet, HashSet};

use super::aliases::alias_change;
use super::exposure::{base_change, exposure_change};
use super::interface::{abi_mismatch, call_change, callee, calls, header_change, is_marked};
use super::moved::moved_code_change;
use super::symbols::{self, IsLibrary, module_change};
use crate::references::with_callees;
use crate::{
    Access, Call, Class, Constant, ConstantKind, Function, Instruction, Module, Namespace, Op, Operand, Subject,
    named_by, unknown_keywords,
};

/// The first change in or around a pair that its class does not allow, in words. No proof stands if there is one.
///
/// It covers the modules, the two headers, the calls and fixed metadata in the bodies, and every symbol that the bodies
/// name or can find in a variable. It leaves to the prover what is modelled, promises in metadata, and initialisers.
pub fn forbidden_change(source: Subject<'_>, target: Subject<'_>, is_library: IsLibrary) -> Option<String> {
    if let Some(word) = source.function.unread_syntax().or(target.function.unread_syntax()) {
        return Some(format!("{word} is not modelled"));
    }
    let what = module_change([source.module, target.module])
        .or_else(|| header_change(source, target))
        .or_else(|| call_change(source, target))
        .or_else(|| abi_mismatch(source, target))
        .or_else(|| moved_code_change(source, target))
        .or_else(|| duplicated_call(source, target))
        .or_else(|| unknown_word_change(source, target))
        .or_else(|| stray_promise(source.function, target.function))
        .or_else(|| metadata_change(source.function, target.function))
        .or_else(|| exposure_change(source, target))
        .or_else(|| base_change(source.function, target.function))
        .or_else(|| alias_change(source, target))
        .or_else(|| range_change(source, target))
        .or_else(|| hidden_memory_change(source, target));
    what.map(|what| format!("a change to {what} is not modelled"))
        .or_else(|| symbols::change_around(source, target, is_library))
}

fn duplicated_call(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    let count = |module, functions: &[&Function]| {
        functions.iter().flat_map(|it| calls(it)).filter(|call| is_marked(module, call, |it| it.noduplicate)).count()
    };
    let new = count(target.module, &[target.function]);
    (new > 1 && new > count(source.module, &with_callees(source))).then(|| "the number of `noduplicate` calls".into())
}

/// An unknown word on a call or on a parameter may mean anything for a call's arguments, so the calls to that callee must
/// stay as they are, and in their order.
fn unknown_word_change(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    let is_unknown = |module, call: &Call| {
        let parameters = callee(module, call).into_iter().flat_map(|it| &it.attributes.parameters);
        call.attributes.has_unknown_keywords()
            || parameters.flat_map(|it| unknown_keywords(&it.strings)).next().is_some()
    };
    let marked =
        [source, target].into_iter().flat_map(|it| calls(it.function).filter(move |call| is_unknown(it.module, call)));
    let callees: BTreeSet<_> = marked.map(Call::callee_name).collect();
    let [old, new] = [source, target].map(|it| {
        let affected = calls(it.function).filter(|call| callees.contains(&call.callee_name()));
        affected.map(|call| (call.callee_name(), call.fixed_parts())).collect::<Vec<_>>()
    });
    (old != new).then(|| "the calls with an unknown attribute or flag".into())
}

/// Promises that have a meaning here only on loads and stores may not multiply on calls and fences.
fn stray_promise(source: &Function, target: &Function) -> Option<String> {
    let is_stray = |it: &&Instruction| match (&it.op, &it.metadata) {
        (Op::Call(_), Some(it)) => it.invariant_load || it.unmodelled.contains_key("invariant.group"),
        (Op::Fence { .. }, Some(it)) => !it.noalias_scopes.is_empty(),
        _ => false,
    };
    let [old, new] = [source, target].map(|it| it.instructions().filter(is_stray).count());
    (new > old).then(|| "the metadata of a call or a fence".into())
}

fn metadata_change(source: &Function, target: &Function) -> Option<String> {
    let [old, new] = [source, target].map(|function| {
        let all = function.instructions().flat_map(|it| &it.metadata).flat_map(|it| &it.unmodelled);
        all.filter(|(kind, _)| Namespace::Metadata.class(kind) == Class::Fixed).collect::<HashSet<_>>()
    });
    let changed = old.symmetric_difference(&new).map(|it| it.0).min().map(|kind| format!("`!{kind}`"));
    changed.or_else(|| {
        (barriers_handed_out(target) < barriers_handed_out(source)).then(|| "the pointers of `!invariant.group`".into())
    })
}

/// In how many ways the result of `llvm.launder.invariant.group` or its sibling may get out: by a call, a store or a
/// return. Without the barrier, whoever gets the pointer would join the group of the old one.
fn barriers_handed_out(function: &Function) -> usize {
    let is_barrier =
        |op: &Op| matches!(op, Op::Call(it) if it.callee_name().is_some_and(|it| it.contains(".invariant.group")));
    let fresh = function
        .pointers_from(function.instructions().filter(|it| is_barrier(&it.op)).filter_map(|it| it.result).collect());
    let is_fresh = |operand: &Operand| matches!(operand, Operand::Value(id) if fresh.contains(id));
    let hands_out = |op: &Op| match op {
        Op::Store { value, .. } | Op::Return(Some(value)) => is_fresh(value),
        Op::Call(call) => !is_barrier(op) && call.arguments.iter().any(is_fresh),
        _ => false,
    };
    if fresh.is_empty() { 0 } else { function.instructions().filter(|it| hands_out(&it.op)).count() }
}

/// The addresses in an operand, each with whether it has `inrange`.
fn addresses<'m>(constant: &'m Constant, found: &mut HashSet<(&'m Constant, bool)>) {
    match &constant.kind {
        ConstantKind::Expression(op) => match &**op {
            Op::Gep { in_range: Some(_), .. } => found.extend([(constant, true)]),
            op => op.operands().into_iter().for_each(|operand| {
                if let Operand::Constant(inner) = operand {
                    addresses(inner, found);
                }
            }),
        },
        ConstantKind::Aggregate(elements) => elements.iter().for_each(|it| addresses(it, found)),
        ConstantKind::Splat(element) => addresses(element, found),
        ConstantKind::Global(_) => found.extend([(constant, false)]),
        _ => {}
    }
}

/// The target may use a pointer with `inrange` if the source has it, and has no wider pointer that it could replace.
fn range_change(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    fn used_by<'m>(module: &'m Module, functions: &[&'m Function]) -> HashSet<(&'m Constant, bool)> {
        let mut found = HashSet::new();
        for operand in functions.iter().flat_map(|it| it.instructions()).flat_map(|it| it.op.operands()) {
            if let Operand::Constant(constant) = operand {
                addresses(constant, &mut found);
            }
        }
        // A variable or an alias may hold one too.
        let (mut pending, mut seen, mut held) =
            (Vec::from_iter(functions.iter().flat_map(|it| named_by(it))), HashSet::new(), HashSet::new());
        while let Some(name) = pending.pop() {
            let initializer = module.globals.get(name).and_then(|it| it.initializer.as_deref());
            if let Some(contents) =
                initializer.or(module.aliases.get(name).map(|it| &*it.target)).filter(|_| seen.insert(name))
            {
                addresses(contents, &mut held);
                pending.extend(contents.symbols());
            }
        }
        found.extend(held.into_iter().filter(|it| it.1));
        found
    }
    fn address(constant: &Constant) -> Option<(&Operand, &[crate::GepStep])> {
        let ConstantKind::Expression(op) = &constant.kind else { return None };
        if let Op::Gep { base, steps, .. } = &**op { Some((base, steps)) } else { None }
    }
    let new: Vec<_> = used_by(target.module, &[target.function]).into_iter().filter(|it| it.1).collect();
    if new.is_empty() {
        return None;
    }
    let old = used_by(source.module, &with_callees(source));
    let is_kept = |new: &(&Constant, bool)| {
        let is_rival = |&(other, has_range): &(&Constant, bool)| {
            other != new.0 && other.symbols() == new.0.symbols() && (!has_range || address(other) == address(new.0))
        };
        old.contains(new) && !old.iter().any(is_rival)
    };
    (!new.iter().all(is_kept)).then(|| "`inrange`".into())
}

/// The encoder takes `inaccessiblemem` and the `target_mem` locations as one. What the target says of each alone must
/// follow from what the source says, or from the calls in its body.
fn hidden_memory_change(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    let allows = |wide: Access, narrow: Access| wide.and(narrow) == narrow;
    let effect = |module, call: &Call, location: usize| {
        let declared = callee(module, call).map_or(Access::ANY, |it| it.attributes.function.hidden_memory[location]);
        declared.and(call.attributes.function.hidden_memory[location])
    };
    let is_volatile = |op: &Op| match op {
        Op::Load { mode, .. } | Op::Store { mode, .. } | Op::AtomicRmw { mode, .. } | Op::CmpXchg { mode, .. } => {
            mode.volatile
        }
        _ => false,
    };
    let (old, new) = (&source.function.attributes.function, &target.function.attributes.function);
    let holds = |location: usize| {
        let claim = new.hidden_memory[location];
        let body_keeps_to_it = || {
            let is_within = |call| allows(claim, effect(target.module, call, location));
            calls(target.function).all(is_within)
                && (location > 0 || !target.function.instructions().any(|it| is_volatile(&it.op)))
        };
        let site_holds = |call: &Call| {
            let (own, all) = (call.attributes.function.hidden_memory[location], call.attributes.function.memory);
            let follows = |it: Access| allows(own, it.and(all.inaccessible));
            let mut originals = calls(source.function).filter(|it| it.callee == call.callee);
            follows(
                callee(target.module, call).map_or(Access::ANY, |it| it.attributes.function.hidden_memory[location]),
            ) || originals.any(|it| follows(effect(source.module, it, location)))
        };
        (allows(claim, old.hidden_memory[location].and(new.memory.inaccessible)) || body_keeps_to_it())
            && calls(target.function).all(site_holds)
    };
    (!(0..new.hidden_memory.len()).all(holds)).then(|| "`inaccessiblemem` or `target_mem` alone".into())
}
