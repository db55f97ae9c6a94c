//! What may not change in the header of a function, or in how it calls others.

use std::collections::{BTreeMap, BTreeSet};

use super::symbols::attribute_change;
use crate::references::with_callees;
use crate::{Call, Function, FunctionAttributes, Module, Op, Subject, ValueAttributes};

pub(super) fn calls(function: &Function) -> impl Iterator<Item = &Call> {
    function.instructions().filter_map(|it| if let Op::Call(call) = &it.op { Some(&**call) } else { None })
}

pub(super) fn callee<'m>(module: &'m Module, call: &Call) -> Option<&'m Function> {
    module.function(call.callee_name()?)
}

/// Whether a call or its callee has an attribute.
pub(super) fn is_marked(module: &Module, call: &Call, has: fn(&FunctionAttributes) -> bool) -> bool {
    has(&call.attributes.function) || callee(module, call).is_some_and(|it| has(&it.attributes.function))
}

pub(super) fn header_change(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    let (old, new) = (source.function, target.function);
    let is_convergent = |call| is_marked(target.module, call, |it| it.convergent);
    let gains_role = |(old, new): (&ValueAttributes, &ValueAttributes)| {
        new.allocalign && !old.allocalign || new.allocptr && !old.allocptr
    };
    let [old_data, new_data] = [source, target].map(|it| {
        let symbol = &it.module.symbols[&it.function.name];
        (&symbol.constants, &symbol.metadata, &symbol.section, symbol.properties.contains_key("prefix"))
    });
    if old.personality.as_ref().zip(new.personality.as_ref()).is_some_and(|(old, new)| old != new) {
        Some("the personality function".into())
    } else if old.attributes.function.convergent && !new.attributes.function.convergent && calls(new).any(is_convergent)
    {
        Some("`convergent` on a function that makes a convergent call".into())
    } else if old.attributes.parameters.iter().zip(&new.attributes.parameters).any(gains_role) {
        Some("`allocalign` or `allocptr`".into())
    } else if old_data != new_data {
        Some("the function's section, metadata, prefix or prologue".into())
    } else {
        attribute_change(&old.attributes, &new.attributes)
    }
}

/// Each of the target's calls must have the fixed parts of a call that it may stand for.
pub(super) fn call_change(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    let is_plain = |it: Subject<'_>| calls(it.function).all(|call| call.fixed_parts().is_empty());
    if is_plain(source) && is_plain(target) {
        return None;
    }
    let mut known = BTreeMap::<_, BTreeSet<_>>::new();
    for call in with_callees(source).into_iter().flat_map(calls) {
        known.entry(call.callee_name()).or_default().insert(call.fixed_parts());
    }
    calls(target.function).find_map(|call| {
        // A call to a new callee may be one that was indirect.
        let (parts, originals) = (call.fixed_parts(), known.get(&call.callee_name()).or(known.get(&None)));
        let is_kept = originals.map_or(parts.is_empty(), |it| it.contains(&parts));
        let changed = parts.iter().chain(originals.into_iter().flatten().flatten()).next();
        changed.filter(|_| !is_kept).map(|part| format!("`{part}` on a call"))
    })
}

/// A direct call whose ABI attributes are not its callee's may be undefined, so the target may have one only if the source
/// does. LLVM itself leaves them off the library calls that it makes up.
pub(super) fn abi_mismatch(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    let differs = |module, call: &Call| {
        let declared = callee(module, call).filter(|it| !it.name.starts_with("llvm.")).map(|it| &it.attributes);
        declared.is_some_and(|declared| {
            let values = call.attributes.parameters.iter().zip(&declared.parameters);
            // The encoder has a meaning for these two, unless the callee is new.
            let is_new = call.callee_name().is_some_and(|it| !source.module.symbols.contains_key(it));
            values.chain([(&call.attributes.result, &declared.result)]).any(|(own, theirs)| {
                own.abi != theirs.abi || is_new && (own.byval, own.sret) != (theirs.byval, theirs.sret)
            })
        })
    };
    let mismatched = calls(target.function).filter(|call| differs(target.module, call));
    let callees = Some(BTreeSet::from_iter(mismatched.filter_map(Call::callee_name))).filter(|it| !it.is_empty())?;
    let mut always_matched = BTreeMap::new();
    for call in with_callees(source).into_iter().flat_map(calls) {
        *always_matched.entry(call.callee_name()).or_insert(true) &= !differs(source.module, call);
    }
    let is_defined = |name| target.module.function(name).is_some_and(Function::is_definition);
    let changed =
        callees.into_iter().find(|&name| always_matched.get(&Some(name)).copied().unwrap_or(is_defined(name)));
    changed.map(|name| format!("the ABI attributes of a call to @{name}"))
}
