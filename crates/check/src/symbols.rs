//! Changes to a module's symbols that no function's encoding sees. Each stands in the way of a proof.

use std::collections::BTreeSet;

use llrefine_encode::Subject;
use llrefine_ir::{Linkage, Module};

use crate::references::named_by;

fn linkage(module: &Module, name: &str) -> Option<Linkage> {
    let variable = || module.globals.get(name).map(|it| it.linkage);
    module.function(name).map(|it| it.linkage).or_else(variable).or_else(|| Some(module.aliases.get(name)?.linkage))
}

/// What has changed about a symbol that both modules have, apart from a body or an initialiser.
fn change([source, target]: [&Module; 2], name: &str) -> Option<String> {
    let (old, new) = linkage(source, name).zip(linkage(target, name))?;
    let variables = source.globals.get(name).zip(target.globals.get(name));
    let functions = source.function(name).zip(target.function(name));
    let aliasee = |module: &Module| module.aliases.get(name).map(|alias| alias.target.clone());
    let what = match variables {
        _ if old != new && old != Linkage::Internal => "linkage",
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
        let initializer = source.module.globals.get(name).and_then(|it| it.initializer.as_ref());
        let contents = initializer.or(source.module.aliases.get(name).map(|alias| &alias.target));
        pending.extend(contents.into_iter().flat_map(|constant| constant.symbols()));
    }
    None
}

/// What other modules would see changed about one of the source's variables or aliases.
pub(crate) fn exported_change(modules @ [source, target]: [&Module; 2], name: &str) -> Option<String> {
    let variable = source.globals.get(name);
    let is_defined = variable.is_some_and(|it| it.initializer.is_some()) || source.aliases.contains_key(name);
    let own = linkage(source, name)
        .filter(|&it| is_defined && it != Linkage::Internal && !matches!(name, "llvm.used" | "llvm.compiler.used"))?;
    match variable.zip(target.globals.get(name)) {
        _ if linkage(target, name).is_none() => {
            (own != Linkage::Equivalent).then(|| format!("the target has no definition of @{name}"))
        }
        Some((old, new)) if (&old.initializer, old.constant) != (&new.initializer, new.constant) => {
            Some(format!("a change to the exported variable @{name} is not modelled"))
        }
        _ => change(modules, name),
    }
}
