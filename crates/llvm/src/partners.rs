//! Two modules, read so that a symbol has one name and one nature on both sides.
//!
//! A pass renumbers unnamed globals, merges constants and functions, and marks a variable constant. Each adjustment keeps a module's
//! meaning, or makes of the source something that refines it, whatever the other module holds. That is only a hint.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use llrefine_ir::{Function, Global, Linkage, Module, Op, References, change};

type Name = Arc<str>;

/// How a module is to differ from its text.
#[derive(Default, PartialEq)]
pub struct Adjustments {
    /// One-to-one, and only of symbols that no other module can name.
    pub renamed: BTreeMap<Name, Name>,
    /// Constants and functions that give way to an equal one.
    pub merged: BTreeMap<Name, Name>,
    /// Private variables to take as constant, if they are only ever read.
    pub constant: BTreeSet<Name>,
}

fn is_unnamed(name: &str) -> bool {
    name.bytes().all(|it| it.is_ascii_digit())
}

/// The symbols that a symbol's code or contents name, in order.
fn mentions<'m>(module: &'m Module, name: &str) -> Vec<&'m str> {
    let code = module.function(name).into_iter().flat_map(|it| it.instructions()).flat_map(|it| it.op.operands());
    let initializer = module.globals.get(name).and_then(|it| it.initializer.as_ref());
    let contents = initializer.or(module.aliases.get(name).map(|it| &it.target));
    code.flat_map(|it| it.symbols()).chain(contents.into_iter().flat_map(|it| it.symbols())).collect()
}

/// An instruction's text without the numbers that stand for names, attribute groups and metadata.
fn without_numbering(text: &str) -> String {
    let parts = text.split_inclusive(['@', '%', '#', '!']);
    parts.map(|part| part.trim_start_matches(|it: char| it.is_ascii_digit())).collect()
}

/// What two partners have in common: a type, and if `is_strict` also their contents as far as is cheap to tell.
fn shape(module: &Module, name: &str, is_strict: bool) -> String {
    match (module.function(name), module.globals.get(name)) {
        (Some(it), _) if is_strict => {
            it.instructions().fold(it.signature(), |all, it| all + &without_numbering(&it.text))
        }
        (Some(it), _) => it.signature(),
        (_, Some(it)) => {
            format!("{:?} {:?}", it.size, it.initializer.as_ref().filter(|it| is_strict && it.symbols().is_empty()))
        }
        _ => String::new(),
    }
}

/// The symbols that some others lead to.
fn reached<'m>(module: &'m Module, roots: &[&'m str]) -> BTreeSet<&'m str> {
    let (mut seen, mut pending) = (BTreeSet::new(), roots.to_vec());
    while let Some(name) = pending.pop() {
        pending.extend(mentions(module, name).into_iter().filter(|it| seen.insert(*it)));
    }
    seen
}

/// For each of the target's unnamed symbols, the source's that it stands for, or else a name that is new.
///
/// Passes keep symbols in their order, so those of one shape are paired in order if both sides have equally many. A wrong
/// guess would blame the pass, so the rest stay apart.
fn unnamed_partners(modules @ [source, target]: [&Module; 2]) -> BTreeMap<Name, Name> {
    let mut open =
        modules.map(|it| BTreeSet::from_iter(it.symbols.keys().map(|name| &**name).filter(|name| is_unnamed(name))));
    if open[1].is_empty() {
        return BTreeMap::new();
    }
    let named = target.symbols.keys().filter(|it| !is_unnamed(it) && source.symbols.contains_key(*it));
    let named = Vec::from_iter(named.map(|it| &**it));
    let mut scopes = vec![open.clone(), modules.map(|it| reached(it, &named))];
    scopes.extend(named.iter().map(|user| modules.map(|it| BTreeSet::from_iter(mentions(it, user)))));
    let mut partners = BTreeMap::new();
    // By contents within each scope, and then by type alone within the two widest.
    for (scope, is_strict) in scopes.iter().map(|it| (it, true)).chain(scopes[..2].iter().map(|it| (it, false))) {
        let mut groups = BTreeMap::<_, [Vec<&str>; 2]>::new();
        for side in 0..2 {
            let mut names = Vec::from_iter(scope[side].iter().filter(|it| open[side].contains(*it)));
            names.sort_by_key(|it| it.len());
            for &name in names {
                groups.entry(shape(modules[side], name, is_strict)).or_default()[side].push(name);
            }
        }
        for [old, new] in groups.into_values().filter(|[old, new]| old.len() == new.len()) {
            for (old, new) in old.into_iter().zip(new) {
                open[0].remove(old);
                open[1].remove(new);
                partners.insert(Name::from(new), Name::from(old));
            }
        }
    }
    // A quotation mark is escaped in any real name.
    partners.extend(
        open[1]
            .iter()
            .filter(|it| source.symbols.contains_key(**it))
            .map(|&it| (it.into(), format!("{it}\"new").into())),
    );
    partners.retain(|new, old| new != old);
    partners
}

/// The source's private constants that the target has dropped for an equal one. LangRef lets `unnamed_addr` constants be
/// merged with each other, and with one whose address is significant.
fn merged_constants<'m>([source, target]: [&'m Module; 2]) -> BTreeMap<Name, Name> {
    let is_plain = |it: &&Global| {
        let symbol = &source.symbols[&it.name];
        let is_own =
            matches!(it.linkage, Linkage::Internal | Linkage::External) && !symbol.properties.contains_key("comdat");
        is_own
            && it.constant
            && it.initializer.is_some()
            && !it.thread_local
            && !it.externally_initialized
            && symbol.section.is_empty()
            && symbol.metadata.is_empty()
            && source.assembly.is_empty()
    };
    let (gone, kept): (Vec<_>, Vec<_>) =
        source.globals.values().filter(is_plain).partition(|it| !target.symbols.contains_key(&it.name));
    let mut survivors = HashMap::<_, Vec<_>>::new();
    for it in kept {
        survivors.entry((&it.initializer, it.address_space)).or_default().push((&it.name, it.unnamed_addr));
    }
    let merge = |it: &'m Global| {
        // A wrong guess between two would blame the pass.
        let [(survivor, is_free)] = &mut survivors.get_mut(&(&it.initializer, it.address_space))?[..] else {
            return None;
        };
        let may_merge = it.linkage == Linkage::Internal && (it.unnamed_addr || std::mem::take(is_free));
        may_merge.then(|| (it.name.clone(), Name::clone(survivor)))
    };
    gone.into_iter().filter_map(merge).collect()
}

/// The source's private functions that the target has dropped for an equal one, though their addresses are taken. LangRef
/// lets two identical `unnamed_addr` functions be merged.
fn merged_functions([source, target]: [&Module; 2]) -> BTreeMap<Name, Name> {
    let references = References::new(source);
    let is_plain = |it: &&Function| {
        let symbol = &source.symbols[&it.name];
        // One could come to call the other.
        let may_recur = it.attributes.function.norecurse && it.instructions().any(|it| matches!(it.op, Op::Call(_)));
        matches!(it.linkage, Linkage::Internal | Linkage::External)
            && it.is_definition()
            && it.unnamed_addr
            && !may_recur
            && !symbol.properties.contains_key("comdat")
            && (symbol.section.is_empty() && symbol.metadata.is_empty() && symbol.constants.is_empty())
            && source.assembly.is_empty()
    };
    let (gone, kept): (Vec<_>, Vec<_>) =
        source.functions.iter().filter(is_plain).partition(|it| !target.symbols.contains_key(&it.name));
    let key = |it: &Function| {
        let space = source.symbols[&it.name].properties.get("addrspace");
        (it.instructions().map(|it| it.op.clone()).collect::<Vec<_>>(), it.align, space)
    };
    let gone: Vec<_> = gone
        .into_iter()
        .filter(|it| it.linkage == Linkage::Internal && references.is_address_taken(&it.name))
        .collect();
    let mut survivors = HashMap::<_, Vec<_>>::new();
    for it in kept.into_iter().take_while(|_| !gone.is_empty()) {
        survivors.entry(key(it)).or_default().push(it);
    }
    let merge = |it: &Function| match survivors.get(&key(it))?[..] {
        [survivor] if change::same_code(it, survivor) => Some((it.name.clone(), survivor.name.clone())),
        _ => None,
    };
    gone.into_iter().filter_map(merge).collect()
}

/// The source's functions in which the target does not bear a merge out, each with the symbol that went. The target may
/// have relied on two symbols staying apart, and then lost its last use of one.
pub fn doubtful_merges([source, target]: [&Module; 2], merged: &BTreeMap<Name, Name>) -> BTreeMap<Name, Name> {
    let doubt = |function: &Function| {
        let [old, new] = [source, target].map(|module| mentions(module, &function.name));
        let (gone, _) = old.iter().filter_map(|&name| merged.get_key_value(name)).find(|(_, survivor)| {
            let stands_for_it = |name: &&&str| **name == &***survivor || merged.get(**name) == Some(survivor);
            old.iter().filter(stands_for_it).count() > new.iter().filter(stands_for_it).count()
        })?;
        Some((merged.get(&function.name).unwrap_or(&function.name).clone(), gone.clone()))
    };
    source.functions.iter().filter_map(doubt).collect()
}

/// What would bring the target's names into line with the source's.
pub fn for_target(modules: [&Module; 2]) -> Adjustments {
    let is_readable = modules.iter().flat_map(|it| &it.functions).all(|it| it.unread_syntax().is_none());
    Adjustments {
        renamed: if is_readable { unnamed_partners(modules) } else { BTreeMap::new() },
        ..Adjustments::default()
    }
}

/// What the target seems to have done to the source's variables.
pub fn for_source(modules @ [source, target]: [&Module; 2]) -> Adjustments {
    if source.functions.iter().any(|it| it.unread_syntax().is_some()) {
        return Adjustments::default();
    }
    let becomes_constant = |it: &&Global| {
        it.linkage == Linkage::Internal
            && !it.constant
            && !it.externally_initialized
            && source.assembly.is_empty()
            && source.symbols[&it.name].section.is_empty()
            && target.globals.get(&it.name).is_some_and(|new| new.constant)
    };
    let constant = source.globals.values().filter(becomes_constant).map(|it| it.name.clone()).collect();
    let merged = merged_constants(modules).into_iter().chain(merged_functions(modules)).collect();
    Adjustments { merged, constant, ..Adjustments::default() }
}
