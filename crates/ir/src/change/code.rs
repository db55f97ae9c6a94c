//! Which definitions differ between two modules.

use std::collections::{BTreeMap, BTreeSet};

use super::symbols::{self, IsLibrary};
use crate::{Function, Global, Module, Subject, ValueAttributes, named_by};

/// Whether two definitions differ in nothing but names.
pub fn same_code(one: &Function, other: &Function) -> bool {
    let same_block = |(one, other): (&crate::Block, &crate::Block)| {
        let parts = |it: &'_ crate::Instruction| (it.result, it.metadata.clone());
        one.instructions.len() == other.instructions.len()
            && one
                .instructions
                .iter()
                .zip(&other.instructions)
                .all(|(one, other)| one.op == other.op && parts(one) == parts(other))
    };
    (&one.result, one.parameter_count, one.variadic, &one.attributes, &one.personality)
        == (&other.result, other.parameter_count, other.variadic, &other.attributes, &other.personality)
        && one.locals.iter().map(|local| &local.ty).eq(other.locals.iter().map(|local| &local.ty))
        && one.blocks.len() == other.blocks.len()
        && one.blocks.iter().zip(&other.blocks).all(same_block)
}

/// The symbols that differ between the modules, among `names` and whatever those that do not differ lead to.
pub fn changed<'m>(
    [source, target]: [&'m Module; 2],
    names: impl IntoIterator<Item = &'m str>,
    is_library: IsLibrary,
) -> BTreeSet<&'m str> {
    let (mut seen, mut found, mut pending) = (BTreeSet::new(), BTreeSet::new(), Vec::from_iter(names));
    while let Some(name) = pending.pop().filter(|_| !std::ptr::eq(source, target)) {
        if !seen.insert(name) {
            continue;
        }
        if differs([source, target], name, is_library) {
            found.insert(name);
        } else {
            pending.extend(leads_to(source, name));
        }
    }
    found
}

fn differs([source, target]: [&Module; 2], name: &str, is_library: IsLibrary) -> bool {
    let same_function = match (source.function(name), target.function(name)) {
        (Some(old), Some(new)) => old.linkage == new.linkage && old.align == new.align && same_code(old, new),
        (old, new) => old.is_none() && new.is_none(),
    };
    // `symbols::change` says whether `unnamed_addr` may come or go.
    let variable = |module: &Module| module.globals.get(name).map(|it| Global { unnamed_addr: false, ..it.clone() });
    !same_function
        || symbols::change([source, target], name, is_library).is_some()
        || variable(source) != variable(target)
        || source.aliases.get(name) != target.aliases.get(name)
}

fn leads_to<'m>(module: &'m Module, name: &str) -> impl Iterator<Item = &'m str> {
    module.function(name).into_iter().flat_map(named_by).chain(symbols::held_by(module, name))
}

/// The definitions that lead to nothing that has changed, found in one walk of the source.
pub fn untouched(modules @ [source, _]: [&Module; 2], is_library: IsLibrary) -> Vec<&str> {
    if symbols::module_change(modules).is_some() {
        return Vec::new();
    }
    let (names, mut users) = (source.symbols.keys().map(|name| &**name), BTreeMap::<_, Vec<_>>::new());
    for name in names.clone() {
        leads_to(source, name).for_each(|used| users.entry(used).or_default().push(name));
    }
    let mut pending: Vec<_> = names.clone().filter(|name| differs(modules, name, is_library)).collect();
    let mut touched = BTreeSet::new();
    while let Some(name) = pending.pop() {
        touched.insert(name);
        pending.extend(users.remove(name).unwrap_or_default());
    }
    names.filter(|name| !touched.contains(name) && source.function(name).is_some_and(Function::is_definition)).collect()
}

/// An unnamed symbol that either function can reach, if the modules do not number theirs alike. One number may then stand
/// for two unrelated things.
pub fn renumbered<'m>(subjects: [Subject<'m>; 2]) -> Option<&'m str> {
    let [old, new] = subjects.map(|Subject { module, .. }| {
        let numbers = (0..).map(|it: usize| it.to_string()).take_while(|it| module.symbols.contains_key(&**it));
        let kind = |name: String| {
            (module.function(&name).map(Function::signature), module.globals.get(&*name).map(|it| it.size))
        };
        numbers.map(kind).collect::<Vec<_>>()
    });
    if old == new || subjects[1].module.has_partners {
        return None;
    }
    subjects
        .into_iter()
        .flat_map(|it| reached(it.module, [&*it.function.name].into()))
        .find(|name| name.parse::<usize>().is_ok())
}

/// A symbol for whose sake a source, or a function that it can reach, has been [refined](Module::refined).
pub fn refined_for(source: Subject<'_>) -> Option<&str> {
    let refined = Some(&source.module.refined).filter(|it| !it.is_empty())?;
    reached(source.module, [&*source.function.name].into()).find_map(|name| Some(&**refined.get(name)?))
}

/// Some symbols, and those that they lead to.
pub(super) fn reached<'m>(module: &'m Module, mut seen: BTreeSet<&'m str>) -> impl Iterator<Item = &'m str> {
    let mut pending = Vec::from_iter(seen.iter().copied());
    std::iter::from_fn(move || {
        let name = pending.pop()?;
        pending.extend(leads_to(module, name).filter(|&it| seen.insert(it)));
        Some(name)
    })
}

/// Whether nothing has changed in a function or in anything that it can reach.
pub fn is_unchanged(source: Subject<'_>, target: Subject<'_>, is_library: IsLibrary) -> bool {
    same_code(source.function, target.function)
        && changed([source.module, target.module], named_by(source.function), is_library).is_empty()
}

/// Why a caller that is compiled for the source cannot call the target, in words.
pub fn abi_change(source: &Function, target: &Function) -> Option<String> {
    let (old, new) = (&source.attributes, &target.attributes);
    let abi = |it: &ValueAttributes| (it.abi.clone(), it.byval.map(|(size, _)| size));
    if old.convention != new.convention {
        Some("the calling conventions differ".into())
    } else if abi(&old.result) != abi(&new.result) {
        Some("the ABI attributes of the results differ".into())
    } else {
        let index = old.parameters.iter().zip(&new.parameters).position(|(old, new)| abi(old) != abi(new))?;
        Some(format!("the ABI attributes of {} differ", source.locals[index].name))
    }
}
