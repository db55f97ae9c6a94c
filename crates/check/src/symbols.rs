//! Changes to a module's symbols that no function's encoding sees. Each stands in the way of a proof.

use std::collections::BTreeSet;

use llrefine_encode::Subject;
use llrefine_ir::{Linkage, Module};

use crate::references::named_by;

/// The name under which a change to `module asm` is reported.
const ASSEMBLY: &str = "module asm";

/// What has changed about a symbol that both modules have, apart from a body or an initialiser.
fn change([source, target]: [&Module; 2], name: &str) -> Option<String> {
    let (old, new) = source.symbols.get(name).zip(target.symbols.get(name))?;
    let variables = source.globals.get(name).zip(target.globals.get(name));
    let functions = source.function(name).zip(target.function(name));
    let aliasee = |module: &Module| module.aliases.get(name).map(|alias| alias.target.clone());
    let what = match variables {
        _ if (old.properties.get("linkage"), &old.section) != (new.properties.get("linkage"), &new.section) => {
            "linkage"
        }
        _ if aliasee(source) != aliasee(target) => "meaning",
        _ if functions.is_some_and(|(old, new)| new.align < old.align) => "alignment",
        Some((old, new)) if new.align < old.align => "alignment",
        Some((old, new)) if (old.thread_local, old.address_space) != (new.thread_local, new.address_space) => "storage",
        Some((old, new))
            if (old.externally_initialized, old.initializer.is_some())
                != (new.externally_initialized, new.initializer.is_some()) =>
        {
            "definition"
        }
        _ => return None,
    };
    Some(format!("a change to the {what} of @{name} is not modelled"))
}

/// The first such change to a function, or to a symbol that it names or can find in a variable.
pub(crate) fn change_around(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    if source.function.personality.as_ref().zip(target.function.personality.as_ref()).is_some_and(|(a, b)| a != b) {
        return Some("a change of personality function is not modelled".into());
    }
    let modules = [source.module, target.module];
    let mut pending: Vec<_> = [source, target].into_iter().flat_map(|it| named_by(it.function)).collect();
    pending.push(&source.function.name);
    let mut seen = BTreeSet::new();
    while let Some(name) = pending.pop().filter(|_| !std::ptr::eq(modules[0], modules[1])) {
        if !seen.insert(name) {
            continue;
        }
        if let Some(change) = change(modules, name) {
            return Some(change);
        }
        pending.extend(held_by(source.module, name));
    }
    None
}

/// The symbols in a variable's initialiser, or in an alias.
fn held_by<'m>(module: &'m Module, name: &str) -> Vec<&'m str> {
    let initializer = module.globals.get(name).and_then(|it| it.initializer.as_ref());
    let contents = initializer.or(module.aliases.get(name).map(|alias| &alias.target));
    contents.into_iter().flat_map(|constant| constant.symbols()).collect()
}

/// The names for which [`exported_change`] finds something.
pub(crate) fn exported_changes(modules @ [source, target]: [&Module; 2]) -> BTreeSet<&str> {
    let names = source.symbols.keys().chain(target.symbols.keys()).map(|name| &**name).chain([ASSEMBLY]);
    names.filter(|name| exported_change(modules, name).is_some()).collect()
}

/// What the linker or other modules would see changed, under a name that is not a function's.
pub(crate) fn exported_change<'m>(modules @ [source, target]: [&'m Module; 2], name: &'m str) -> Option<String> {
    if name == ASSEMBLY && source.assembly != target.assembly {
        return Some("a change to the module's assembly is not modelled".into());
    }
    if std::ptr::eq(source, target) || modules.iter().any(|module| module.function(name).is_some()) {
        return None;
    }
    match (source.symbols.get(name), target.symbols.get(name)) {
        (Some(old), None) => return (!old.discardable).then(|| format!("the target has no definition of @{name}")),
        // A new symbol matters only if the linker gathers it up.
        (None, Some(new)) if name.starts_with("llvm.") || !new.section.is_empty() => {
            return Some(format!("the source has no definition of @{name}"));
        }
        (Some(_), Some(_)) if source.globals.get(name).is_none_or(|it| it.linkage != Linkage::Internal) => {}
        _ => return None,
    }
    let (mut seen, mut pending) = (BTreeSet::new(), vec![name]);
    while let Some(held) = pending.pop() {
        let [old, new] = modules.map(|module| module.globals.get(held).map(|it| (&it.initializer, it.constant)));
        if old.zip(new).is_some_and(|(old, new)| old != new) {
            return Some(format!("a change to the variable @{held}, which other modules can read, is not modelled"));
        } else if let Some(change) = change(modules, held) {
            return Some(change);
        }
        pending.extend(held_by(source, held).into_iter().filter(|&next| seen.insert(next)));
    }
    None
}
