//! Changes to a module's symbols that no function's encoding sees. Each stands in the way of a proof.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use crate::{Attributes, Class, Function, Linkage, Module, Namespace, Subject, Symbol, named_by};

/// Whether LLVM knows a function by this name, so that what it may do does not rest on its declaration.
pub type IsLibrary = fn(&str) -> bool;

/// The name under which a change to `module asm` is reported.
pub const ASSEMBLY: &str = "module asm";

/// What has changed about the modules as wholes.
pub(super) fn module_change([source, target]: [&Module; 2]) -> Option<String> {
    let changed_key = |old: &BTreeMap<String, _>, new: &BTreeMap<String, Vec<crate::Node>>| {
        old.keys().chain(new.keys()).find(|&key| old.get(key) != new.get(key)).cloned()
    };
    if source.triple != target.triple {
        return Some("the target triple".into());
    }
    if !source.layout.agrees_with(&target.layout) {
        return Some("the data layout".into());
    }
    let flag = changed_key(&source.flags, &target.flags).map(|key| format!("the module flag \"{key}\""));
    flag.or_else(|| changed_key(&source.named_metadata, &target.named_metadata).map(|name| format!("`!{name}`")))
}

/// A fixed attribute that has changed, or a promise that is new.
pub(super) fn attribute_change(old: &Attributes, new: &Attributes) -> Option<String> {
    let [before, after] = [old, new].map(|it| BTreeSet::from_iter(it.fixed_parts()));
    let added = || new.promises().into_iter().find(|it| !old.promises().contains(it)).map(|it| format!("\"{it}\""));
    // It speaks of what happens after the call, which no run of the function shows.
    let added = || added().or_else(|| (new.result.nofreeobj && !old.result.nofreeobj).then(|| "nofreeobj".into()));
    before.symmetric_difference(&after).next().cloned().or_else(added).map(|part| format!("the attribute `{part}`"))
}

/// A property that has changed in a way that its class does not allow.
fn property_change(old: &Symbol, new: &Symbol) -> Option<&'static str> {
    let is_local = new.properties.get("linkage").is_some_and(|it| it == "internal");
    // A module that never looks at an address, nor gives it away, shows that it is not significant there.
    let is_insignificant = !old.is_address_observed || !new.is_address_observed;
    let is_allowed = |key: &str| match (Namespace::SymbolProperty.class(key), key) {
        _ if old.properties.get(key) == new.properties.get(key) => true,
        (Class::Promise, _) if !new.properties.contains_key(key) => true,
        (Class::Promise, "local_unnamed_addr") => is_insignificant || old.properties.contains_key("unnamed_addr"),
        (Class::Promise, "unnamed_addr") => is_insignificant && is_local,
        _ => false,
    };
    old.properties.keys().chain(new.properties.keys()).copied().find(|key| !is_allowed(key))
}

/// What the encoder does not see in a change to a declaration.
fn declaration_change(old: &Function, new: &Function, is_library: IsLibrary) -> Option<String> {
    let (before, after) = (&old.attributes.function, &new.attributes.function);
    let narrows = |(old, new): (&crate::Access, &crate::Access)| {
        let implied = old.and(after.memory.inaccessible);
        new.and(implied) != implied
    };
    if before.convergent && !after.convergent {
        Some("`convergent`".into())
    } else if before.hidden_memory.iter().zip(&after.hidden_memory).any(narrows) && !is_library(&new.name) {
        Some("`inaccessiblemem` or `target_mem`".into())
    } else {
        attribute_change(&old.attributes, &new.attributes)
    }
}

/// What has changed about a symbol that both modules have, apart from a body or an initialiser.
pub(super) fn change([source, target]: [&Module; 2], name: &str, is_library: IsLibrary) -> Option<String> {
    let (old, new) = source.symbols.get(name).zip(target.symbols.get(name))?;
    let variables = source.globals.get(name).zip(target.globals.get(name));
    let functions = source.function(name).zip(target.function(name));
    let aliasee = |module: &Module| module.aliases.get(name).map(|alias| alias.target.clone());
    let declarations = functions.filter(|(old, new)| !old.is_definition() && !new.is_definition());
    if let Some(what) = declarations.and_then(|(old, new)| declaration_change(old, new, is_library)) {
        return Some(format!("a change to {what} of @{name} is not modelled"));
    }
    let property = property_change(old, new);
    // Only the definition that is sure to be linked can make its symbol more aligned.
    let may_align = |change: Ordering, is_defined: bool, linkage| {
        let is_own = matches!(linkage, Linkage::External | Linkage::Internal) && !new.properties.contains_key("comdat");
        change.is_eq() || change.is_gt() && is_defined && is_own
    };
    let what = match variables {
        _ if property.is_some() => property?,
        _ if old.section != new.section => "section",
        _ if old.discardable != new.discardable => "linkage",
        _ if old.metadata != new.metadata => "metadata",
        _ if old.constants != new.constants => "prefix, prologue or resolver",
        _ if aliasee(source) != aliasee(target) => "meaning",
        _ if functions
            .is_some_and(|(old, new)| !may_align(new.align.cmp(&old.align), new.is_definition(), new.linkage)) =>
        {
            "alignment"
        }
        Some((old, new)) if !may_align(new.align.cmp(&old.align), new.initializer.is_some(), new.linkage) => {
            "alignment"
        }
        // A section may be walked as an array, which padding would break.
        Some((before, after)) if before.align != after.align && !new.section.is_empty() => "alignment",
        Some((old, new)) if (old.size, old.constant) != (new.size, new.constant) => "size or constness",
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
pub(super) fn change_around(source: Subject<'_>, target: Subject<'_>, is_library: IsLibrary) -> Option<String> {
    let modules = [source.module, target.module];
    let mut pending: Vec<_> = [source, target].into_iter().flat_map(|it| named_by(it.function)).collect();
    pending.push(&source.function.name);
    let mut seen = BTreeSet::new();
    while let Some(name) = pending.pop().filter(|_| !std::ptr::eq(modules[0], modules[1])) {
        if !seen.insert(name) {
            continue;
        }
        if let Some(change) = change(modules, name, is_library) {
            return Some(change);
        }
        pending.extend(held_by(source.module, name));
    }
    None
}

/// The symbols in a variable's initialiser, an alias, a resolver, or a function's prefix or prologue.
pub(super) fn held_by<'m>(module: &'m Module, name: &str) -> Vec<&'m str> {
    let initializer = module.globals.get(name).and_then(|it| it.initializer.as_ref());
    let contents = initializer.or(module.aliases.get(name).map(|alias| &alias.target));
    let data = module.symbols.get(name).into_iter().flat_map(|symbol| &symbol.constants);
    contents.into_iter().chain(data).flat_map(|constant| constant.symbols()).collect()
}

/// The names for which [`exported_change`] finds something.
pub fn exported_changes(modules @ [source, target]: [&Module; 2], is_library: IsLibrary) -> BTreeSet<&str> {
    let names = source.symbols.keys().chain(target.symbols.keys()).map(|name| &**name).chain([ASSEMBLY]);
    names.filter(|name| exported_change(modules, name, is_library).is_some()).collect()
}

/// What the linker or other modules would see changed, under a name that is not a function's.
pub fn exported_change<'m>(
    modules @ [source, target]: [&'m Module; 2],
    name: &'m str,
    is_library: IsLibrary,
) -> Option<String> {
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
        } else if let Some(change) = change(modules, held, is_library) {
            return Some(change);
        }
        pending.extend(held_by(source, held).into_iter().filter(|&next| seen.insert(next)));
    }
    None
}
