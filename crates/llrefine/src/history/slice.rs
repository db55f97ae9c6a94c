//! The small pair of modules in which one symbol's step is checked.
//!
//! A proof about a slice holds in the whole module, because the slice promises less. A function that is left out becomes
//! a declaration, which may do whatever its attributes allow. It has its old attributes on both sides, so no two proofs of
//! one step rest on each other's claims. Whatever the rest of the module may use has its address exported. The reverse is
//! not so: a counterexample in a slice may be impossible in the module.

use std::collections::{BTreeMap, BTreeSet};

use llrefine_llvm::{symbol_name, words};

use super::item::{HEADER, Item, Kind, Name, assemble};
use super::timeline::{History, Step};
use super::tokens::{Token, tokens};

/// Inlining is followed only while it adds less than this many times the text of the caller's two forms.
const MOST_GROWTH: usize = 20;

/// The two modules of a step.
pub struct Slice {
    pub source: String,
    pub target: String,
    /// It has lost nothing that a check could use.
    pub is_exact: bool,
    /// It has lost what the module does with a private variable that may be written, or that has changed.
    pub exports_state: bool,
}

/// The target of a step, without what private functions gain that only a use other than a matching call could tell:
/// `fastcc` and `unnamed_addr`. The module has no such use, so it means the same.
fn without_unseen_changes(text: String, step: &Step) -> String {
    if step.only_called.is_empty() {
        return text;
    }
    let restore = |line: &str| {
        let is_called = |token: &Token<'_>| token.sigil == b'@' && line[token.span.end..].starts_with('(');
        let is_made_fast = tokens(line).find(is_called).and_then(|it| step.only_called.get(it.name));
        let is_unseen = |word| is_made_fast.is_some_and(|&it| word == "unnamed_addr" || it && word == "fastcc");
        words(line).filter(|&word| !is_unseen(word)).collect::<Vec<_>>().join(" ") + "\n"
    };
    text.lines().map(restore).collect()
}

/// The whole modules on either side of a step.
pub fn whole(history: &History, step: usize) -> Slice {
    let target = without_unseen_changes(history.module(step), history.step(step));
    Slice { source: history.module(step - 1), target, is_exact: true, exports_state: false }
}

/// The root, and the callees that its calls may have been replaced with.
fn inlined<'h>(history: &'h History, root: &'h Name, step: usize) -> BTreeSet<&'h Name> {
    let [Some(old), Some(new)] = history.around(root, step) else { return BTreeSet::from([root]) };
    let (mut bodies, mut room) = (BTreeSet::from([root]), MOST_GROWTH * (old.text.len() + new.text.len()));
    let (mut calls, mut pending) = (BTreeMap::<&Name, usize>::new(), vec![(old, 1)]);
    while let Some((caller, copies)) = pending.pop() {
        for (name, mention) in &caller.mentions {
            let count = calls.entry(name).or_default();
            *count = count.saturating_add(mention.count.saturating_mul(copies));
            let gone = count.saturating_sub(new.mentions.get(name).map_or(0, |mention| mention.count));
            if let Some(callee) = history.at(name, step - 1).filter(|it| it.is_definition() && it.text.len() <= room)
                && gone > 0
                && bodies.insert(name)
            {
                room -= callee.text.len();
                pending.push((callee, gone));
            }
        }
    }
    bodies
}

/// Whether only a function's body can show that other threads act on memory which its `memory(...)` leaves out.
fn may_hide_synchronisation(function: &Item) -> bool {
    let has = |test: fn(&str) -> bool| words(function.head()).any(test);
    has(|it| it.starts_with("memory(") && !it.starts_with("memory(readwrite")) && !has(|it| it == "nosync")
}

pub fn slice(history: &History, root: &Name, step: usize) -> Slice {
    let header = Name::from(HEADER);
    let mut bodies = inlined(history, root, step);
    let (mut kept, mut declared) = (BTreeMap::new(), BTreeMap::new());
    let mut pending = Vec::from_iter(bodies.iter().copied().chain([&header]));
    while let Some(name) = pending.pop() {
        if kept.contains_key(name) || declared.contains_key(name) && !bodies.contains(name) {
            continue;
        }
        let sides = history.around(name, step);
        // A declaration with the name of a library function would promise more than the definition does.
        if let [Some(old), Some(_)] = sides
            && old.is_definition()
            && !bodies.contains(name)
            && !may_hide_synchronisation(old)
            && !llrefine_check::may_be_library_function(&symbol_name(name))
            && let Some(declaration) = old.declaration()
        {
            declared.insert(name, declaration);
            continue;
        }
        declared.remove(name);
        kept.insert(name, sides);
        for (named, mention) in sides.into_iter().flatten().flat_map(|item| &item.mentions) {
            if mention.needs_body {
                bodies.insert(named);
            }
            pending.push(named);
        }
    }

    let is_exported = |name: &Name, item: &Item| item.is_private() || history.step(step).taken.contains(name);
    let exported = |side: usize| {
        let is_wanted = |name, sides: &[Option<&Item>; 2]| sides.iter().flatten().any(|item| is_exported(name, item));
        let wanted = kept.iter().enumerate().filter(move |&(_, (name, sides))| is_wanted(name, sides));
        wanted.filter_map(move |(number, (name, sides))| Some((number, name, sides[side]?)))
    };
    let side = |side: usize| {
        let items = kept.iter().filter_map(|(&name, sides)| Some((&**name, sides[side]?)));
        let mut text = assemble(items.chain(declared.iter().map(|(&name, item)| (&**name, item))));
        for (number, name, item) in exported(side) {
            text += &format!("@llrefine.exported.{number} = constant {} @{name}\n", item.pointer_type());
        }
        text
    };
    let has_new_head = |name: &Name| matches!(kept[name], [Some(old), Some(new)] if old.head() != new.head());
    Slice {
        source: side(0),
        target: without_unseen_changes(side(1), history.step(step)),
        is_exact: declared.is_empty() && exported(0).chain(exported(1)).next().is_none(),
        exports_state: exported(0)
            .any(|(_, name, item)| item.is_mutable() || item.kind == Kind::Variable && has_new_head(name)),
    }
}
