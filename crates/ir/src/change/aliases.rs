//! The provers take an alias for its aliasee. Some aliases need not be that.

use std::collections::BTreeSet;

use super::code::same_code;
use crate::{Function, Linkage, Module, Op, Operand, Subject, named_by};

/// The symbols that a function does more with than call them, or load and store at them.
fn observed_by(function: &Function) -> BTreeSet<&str> {
    let operands = function.instructions().flat_map(|it| match &it.op {
        Op::Call(call) => call.arguments.iter().collect(),
        Op::Load { .. } => Vec::new(),
        Op::Store { value, .. } => vec![value],
        op => op.operands(),
    });
    operands.flat_map(Operand::symbols).collect()
}

/// An alias, and each symbol on the way from it to a definition.
fn chain<'m>(module: &'m Module, alias: &'m str) -> Vec<&'m str> {
    let (mut found, mut next) = (vec![alias], 0);
    while let Some(name) = found.get(next) {
        found.extend(module.aliases.get(*name).into_iter().flat_map(|it| it.target.symbols()));
        next += 1;
    }
    found
}

/// An `unnamed_addr` alias may have another address than its aliasee, and the linker may replace an aliasee but not its alias.
pub(super) fn alias_change(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    if source.module.aliases.is_empty() && target.module.aliases.is_empty()
        || same_code(source.function, target.function)
    {
        return None;
    }
    let (named, observed) =
        ([source, target].map(|it| named_by(it.function)), [source, target].map(|it| observed_by(it.function)));
    let is_loose = |module: &Module, name: &str| {
        module.aliases.contains_key(name) && module.symbols[name].properties.contains_key("unnamed_addr")
    };
    // Another name for the same definition is in use.
    let has_twin = |module: &Module, alias: &str, sets: &[BTreeSet<&str>; 2]| {
        let root = chain(module, alias).pop();
        sets.iter().flatten().any(|&it| it != alias && chain(module, it).pop() == root)
    };
    let loose = observed[1].iter().find(|&&name| {
        chain(target.module, name).iter().any(|it| is_loose(target.module, it))
            && (!observed[0].contains(name) || has_twin(target.module, name, &observed))
    });
    let mut aliases = [source, target]
        .into_iter()
        .zip(&named)
        .flat_map(|(it, names)| names.iter().map(move |name| (it.module, name)));
    let split = aliases.find(|&(module, name)| {
        chain(module, name)[1..].iter().any(|it| module.linkage(it) == Some(Linkage::Interposable))
            && (named[0].contains(name) != named[1].contains(name) || has_twin(module, name, &named))
    });
    loose.or(split.map(|it| it.1)).map(|name| format!("the uses of the alias @{name}"))
}
