//! Code that has moved between functions, by outlining, cloning or inlining. It must keep what its function fixed.

use super::interface::{abi_mismatch, call_change, header_change};
use crate::references::with_callees;
use crate::{Function, Op, Subject, named_by};

/// The definitions that only the target has, and that it leads to directly or by way of others.
fn new_callees<'m>(source: Subject<'_>, Subject { module, function }: Subject<'m>) -> Vec<&'m Function> {
    let (mut found, mut pending) = (Vec::<&Function>::new(), vec![function]);
    while let Some(caller) = pending.pop() {
        let named = named_by(caller).into_iter().filter(|&it| !source.module.symbols.contains_key(it));
        for callee in named.filter_map(|it| module.function(it)).filter(|it| it.is_definition()) {
            if found.iter().all(|it| it.name != callee.name) {
                found.push(callee);
                pending.push(callee);
            }
        }
    }
    found
}

/// Whether a new function may hold code of one of the source's. It makes no claim that only a check of its own would test.
fn may_hold(origin: Subject<'_>, new: Subject<'_>) -> bool {
    let [before, after] = [origin, new].map(|it| &it.function.attributes.function);
    header_change(origin, new).is_none()
        && before.strictfp == after.strictfp
        && (after.speculatable <= before.speculatable && after.nocallback <= before.nocallback)
}

pub(super) fn moved_code_change(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    let added = new_callees(source, target);
    let pads = |it: &Function| {
        it.instructions().filter(|it| matches!(it.op, Op::LandingPad { .. } | Op::Dispatch { .. })).count()
    };
    let has_new_pads = || {
        pads(source.function) < pads(target.function)
            || !named_by(source.function).is_subset(&named_by(target.function))
    };
    let holders = added
        .iter()
        .copied()
        .chain(target.function.personality.as_ref().filter(|_| has_new_pads()).map(|_| target.function));
    let personalities: Vec<_> = holders.filter_map(|it| it.personality.as_ref()).collect();
    if added.is_empty() && personalities.is_empty() {
        return None;
    }
    let origins = with_callees(source);
    if origins.iter().filter_map(|it| it.personality.as_ref()).any(|old| personalities.iter().any(|&new| new != old)) {
        return Some("the personality function".into());
    }
    added.into_iter().find_map(|function| {
        let new = Subject { function, ..target };
        let has_origin = origins.iter().any(|&function| may_hold(Subject { function, ..source }, new));
        let header = (!has_origin).then(|| format!("the attributes of the code in @{}", function.name));
        header.or_else(|| call_change(source, new)).or_else(|| abi_mismatch(source, new))
    })
}
