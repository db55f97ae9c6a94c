//! A function in its module: what has changed around it, and who must answer for it.

use std::collections::BTreeSet;

use llrefine_encode::Subject;
use llrefine_ir::{Function, Linkage, Module};

use crate::references::{self, References};
use crate::{FunctionResult, Verdict};

/// Whether two definitions differ in nothing but names.
pub(crate) fn same_code(one: &Function, other: &Function) -> bool {
    let same_block = |(one, other): (&llrefine_ir::Block, &llrefine_ir::Block)| {
        let parts = |it: &'_ llrefine_ir::Instruction| (it.result, it.metadata.clone());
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
pub(crate) fn changed<'m>(
    [source, target]: [&'m Module; 2],
    names: impl IntoIterator<Item = &'m str>,
) -> BTreeSet<&'m str> {
    let (mut seen, mut found, mut pending) = (BTreeSet::new(), BTreeSet::new(), Vec::from_iter(names));
    while let Some(name) = pending.pop().filter(|_| !std::ptr::eq(source, target)) {
        if !seen.insert(name) {
            continue;
        }
        let same_function = match (source.function(name), target.function(name)) {
            (Some(old), Some(new)) => old.linkage == new.linkage && old.align == new.align && same_code(old, new),
            (old, new) => old.is_none() && new.is_none(),
        };
        let (global, alias) = (source.globals.get(name), source.aliases.get(name));
        let same_symbol = crate::symbols::change([source, target], name).is_none();
        if same_function && same_symbol && global == target.globals.get(name) && alias == target.aliases.get(name) {
            pending.extend(source.function(name).into_iter().flat_map(references::named_by));
            let constants =
                global.and_then(|it| it.initializer.as_deref()).into_iter().chain(alias.map(|it| &*it.target));
            pending.extend(constants.flat_map(llrefine_ir::Constant::symbols));
        } else {
            found.insert(name);
        }
    }
    found
}

/// Whether nothing has changed in a function or in anything that it can reach.
pub(crate) fn is_unchanged(source: Subject<'_>, target: Subject<'_>) -> bool {
    same_code(source.function, target.function)
        && changed([source.module, target.module], references::named_by(source.function)).is_empty()
}

/// The definitions that a pair leads to, if every symbol that it leads to stands for the same thing on both sides, given
/// that those definitions refine their own sources.
pub(crate) fn shared_symbols(source: Subject<'_>, target: Subject<'_>) -> Option<BTreeSet<String>> {
    let modules = [source.module, target.module];
    let named: BTreeSet<_> = [source, target].iter().flat_map(|it| references::named_by(it.function)).collect();
    let changed = changed(modules, named.iter().copied());
    let is_defined = |name: &str| modules.map(|module| module.function(name).map(Function::is_definition));
    let is_shared = |name: &&str| match is_defined(name) {
        // Only one side can name it.
        _ if modules.iter().any(|module| !module.symbols.contains_key(*name)) => true,
        [Some(true), Some(true)] => source.function.name == target.function.name,
        kinds => kinds == [Some(false); 2],
    };
    let definitions = named.iter().chain(&changed).filter(|name| is_defined(name) == [Some(true); 2]);
    changed.iter().all(is_shared).then(|| definitions.map(|&name| name.to_owned()).collect())
}

/// The functions through which alone a function can be reached, or `None` if anything may call it.
pub(crate) fn entry_points<'m>(modules: [&'m Module; 2], name: &'m str) -> Option<BTreeSet<&'m str>> {
    let references = modules.map(References::new);
    let is_private = |name: &str| {
        (modules.iter().zip(&references)).all(|(module, references)| {
            let function = module.function(name);
            function.is_none_or(|it| it.linkage == Linkage::Internal && !references.is_address_taken(name))
        })
    };
    if !is_private(name) {
        return None;
    }
    let (mut seen, mut roots, mut pending) = (BTreeSet::from([name]), BTreeSet::new(), vec![name]);
    while let Some(callee) = pending.pop() {
        let callers: Vec<_> =
            references.iter().flat_map(|it| it.users(callee)).flatten().filter(|&it| it != callee).collect();
        let survives = modules.iter().all(|module| module.function(callee).is_some());
        // A private function that nobody calls is checked alone, so it answers for its callees too.
        if !is_private(callee) || callers.is_empty() && callee != name && survives {
            roots.insert(callee);
        } else {
            pending.extend(callers.into_iter().filter(|&caller| seen.insert(caller)));
        }
    }
    Some(roots)
}

/// Makes each proof no stronger than the verdicts that it relies on. Call it with all results for one pair of modules.
///
/// Functions that rely on each other stay `correct`, by induction on the depth of calls.
pub fn weaken_dependents<'r>(results: impl IntoIterator<Item = &'r mut FunctionResult>) {
    let mut results: Vec<_> = results.into_iter().collect();
    let places: std::collections::BTreeMap<_, _> =
        results.iter().enumerate().map(|(index, result)| (result.function.clone(), index)).collect();
    let mut pending: Vec<_> = (0..results.len()).filter(|&index| results[index].verdict != Verdict::Correct).collect();
    let mut dependents = vec![Vec::new(); results.len()];
    for (index, result) in results.iter().enumerate() {
        result.relies_on.iter().filter_map(|name| places.get(name)).for_each(|&callee| dependents[callee].push(index));
    }
    while let Some(callee) = pending.pop() {
        let (name, verdict, bound) = (results[callee].function.clone(), results[callee].verdict, results[callee].bound);
        let weaker = if verdict == Verdict::Bounded { verdict } else { Verdict::Unknown };
        for &index in &dependents[callee] {
            let result = &mut *results[index];
            if result.verdict <= Verdict::Bounded && result.verdict < weaker {
                (result.verdict, result.bound, result.vacuous) = (weaker, bound, false);
                result.reason = format!("it relies on @{name}, which is {verdict}");
                pending.push(index);
            }
        }
    }
}
