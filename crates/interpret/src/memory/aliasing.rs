//! What earlier accesses have promised through `!tbaa`, `!alias.scope` and `!noalias`.

use llrefine_ir::{Metadata, Node, Scope, tbaa};
use rustc_hash::FxHashMap;

use crate::bits::small;

/// How an access stands with the earlier ones to the same byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Conflict {
    None,
    /// They may not alias, but a call lies between that may have put another object there.
    AcrossCall,
    Certain,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Tagged {
    tag: u32,
    is_write: bool,
    is_before_call: bool,
}

/// The sets of tags that bytes have been accessed with, numbered so that a byte needs only a number. Zero is the empty set.
#[derive(Default)]
pub(crate) struct Tags<'m> {
    tags: Vec<&'m Node>,
    tag_numbers: FxHashMap<&'m Node, u32>,
    sets: Vec<Vec<Tagged>>,
    set_numbers: FxHashMap<Vec<Tagged>, u32>,
    steps: FxHashMap<(u32, Tagged), (u32, Conflict)>,
}

impl<'m> Tags<'m> {
    pub fn number(&mut self, tag: &'m Node) -> u32 {
        *self.tag_numbers.entry(tag).or_insert_with(|| {
            self.tags.push(tag);
            small(self.tags.len() - 1)
        })
    }

    /// The set after one more access.
    pub fn step(&mut self, set: u32, tag: u32, is_write: bool, is_after_call: bool) -> (u32, Conflict) {
        let key = (set, Tagged { tag, is_write, is_before_call: is_after_call });
        if let Some(&known) = self.steps.get(&key) {
            return known;
        }
        let mut all = set.checked_sub(1).map_or_else(Vec::new, |set| self.sets[set as usize].clone());
        all.iter_mut().for_each(|earlier| earlier.is_before_call |= is_after_call);
        let conflict = |earlier: &Tagged| match () {
            () if !is_write && !earlier.is_write => Conflict::None,
            () if tbaa::may_alias(self.tags[tag as usize], self.tags[earlier.tag as usize]) => Conflict::None,
            () if earlier.is_before_call => Conflict::AcrossCall,
            () => Conflict::Certain,
        };
        let conflict = all.iter().map(conflict).max().unwrap_or(Conflict::None);
        all.push(Tagged { tag, is_write, is_before_call: false });
        all.sort_unstable();
        all.dedup();
        let next = *self.set_numbers.entry(all).or_insert_with_key(|all| {
            self.sets.push(all.clone());
            small(self.sets.len())
        });
        self.steps.insert(key, (next, conflict));
        (next, conflict)
    }
}

struct Scoped<'m> {
    metadata: &'m Metadata,
    is_write: bool,
    /// The step of its instruction, which is that of the call for an access inside one.
    step: u64,
}

/// The accesses with alias scopes in one call of a function.
#[derive(Default)]
pub(crate) struct Scopes<'m> {
    /// The step at which each scope was last declared, which starts a new instance of it.
    declared: FxHashMap<Scope, u64>,
    accesses: FxHashMap<(u32, u64), Vec<Scoped<'m>>>,
}

impl<'m> Scopes<'m> {
    pub fn declare(&mut self, scopes: &[Scope], step: u64) {
        self.declared.extend(scopes.iter().map(|&scope| (scope, step)));
    }

    /// Records an access to a byte, and says whether it breaks a promise.
    pub fn conflicts(&mut self, byte: (u32, u64), metadata: &'m Metadata, is_write: bool, step: u64) -> bool {
        // "For some domain, the set of scopes with that domain in one instruction's `alias.scope` list is a subset of
        // the set of scopes for that domain in another instruction's `noalias` list."
        let excludes = |one: &Metadata, other: &Metadata, since: u64| {
            let is_excluded = |scope: &Scope| {
                other.noalias_scopes.contains(scope) && self.declared.get(scope).is_none_or(|&at| at < since)
            };
            let scopes = &one.alias_scopes;
            scopes.iter().any(|any| scopes.iter().filter(|it| it.domain == any.domain).all(is_excluded))
        };
        let earlier = self.accesses.entry(byte).or_default();
        let found = earlier.iter().any(|it| {
            (is_write || it.is_write)
                && it.step != step
                && (excludes(it.metadata, metadata, it.step) || excludes(metadata, it.metadata, it.step))
        });
        earlier.retain(|it| !std::ptr::eq(it.metadata, metadata) || it.is_write != is_write);
        earlier.push(Scoped { metadata, is_write, step });
        found
    }
}
