//! Every form that each symbol has had. State 0 is the module as it was read, and step N leads to state N.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::item::{HEADER, Item, Kind, Name, assemble, is_fast};
use super::snapshot::Snapshot;

/// What a pass is given to work on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A function or one of its loops.
    Function,
    /// Functions that call each other.
    Scc,
    Module,
}

/// What one pass did.
pub struct Change {
    pub pass: String,
    pub scope: Scope,
    /// It may hold items that have not changed.
    pub items: Snapshot,
    /// `None` if `items` is the whole module.
    pub removed: Option<Vec<Name>>,
}

pub struct Step {
    pub pass: String,
    pub scope: Scope,
    /// The symbols to check: those that have changed, and the functions that name a changed variable or declaration.
    pub roots: Vec<Name>,
    /// The changed symbols that the module uses other than by calling them.
    pub taken: HashSet<Name>,
    /// The private functions with a new first line that are only ever called, each with whether it gets `fastcc` there and
    /// on every call.
    pub only_called: HashMap<Name, bool>,
}

struct Symbol {
    name: Name,
    /// Each with the first state that has it. `None` stands for no symbol.
    versions: Vec<(usize, Option<Item>)>,
}

#[derive(Default)]
pub struct History {
    /// In the order of their first appearance.
    symbols: Vec<Symbol>,
    positions: HashMap<Name, usize>,
    /// The symbols that name each symbol in the latest state.
    users: HashMap<Name, BTreeSet<Name>>,
    /// The first is no step, but the making of state 0.
    steps: Vec<Step>,
}

impl History {
    pub fn states(&self) -> usize {
        self.steps.len()
    }

    pub fn step(&self, number: usize) -> &Step {
        &self.steps[number]
    }

    /// Every symbol that any state has.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.symbols.iter().map(|symbol| &symbol.name)
    }

    /// A symbol's place among [`Self::names`].
    pub fn position(&self, name: &str) -> usize {
        self.positions.get(name).copied().unwrap_or(usize::MAX)
    }

    fn versions_of(&self, name: &str) -> &[(usize, Option<Item>)] {
        self.positions.get(name).map_or(&[], |&position| &self.symbols[position].versions)
    }

    /// Each form of a symbol, with the step that ends it, or `usize::MAX`.
    pub fn versions(&self, name: &str) -> impl Iterator<Item = (&Item, usize)> {
        let versions = self.versions_of(name);
        let end = |index: usize| versions.get(index + 1).map_or(usize::MAX, |next| next.0);
        versions.iter().enumerate().filter_map(move |(index, (_, item))| Some((item.as_ref()?, end(index))))
    }

    pub fn at(&self, name: &str, state: usize) -> Option<&Item> {
        let versions = self.versions_of(name);
        versions[..versions.partition_point(|version| version.0 <= state)].last()?.1.as_ref()
    }

    /// A symbol before and after a step.
    pub fn around(&self, name: &str, step: usize) -> [Option<&Item>; 2] {
        [self.at(name, step - 1), self.at(name, step)]
    }

    /// A symbol's first form as a definition.
    pub fn definition(&self, name: &str) -> Option<&Item> {
        self.versions(name).map(|(item, _)| item).find(|item| item.is_definition())
    }

    /// The text of a whole state.
    pub fn module(&self, state: usize) -> String {
        assemble(self.names().filter_map(|name| Some((&**name, self.at(name, state)?))))
    }

    pub fn latest(&self, name: &str) -> Option<&Item> {
        self.at(name, usize::MAX)
    }

    fn users_of(&self, name: &str) -> impl Iterator<Item = &Name> {
        self.users.get(name).into_iter().flatten()
    }

    /// Gives a symbol its form in the state that is being made.
    fn set(&mut self, name: &Name, item: Option<Item>) {
        let position = *self.positions.entry(name.clone()).or_insert(self.symbols.len());
        if position == self.symbols.len() {
            self.symbols.push(Symbol { name: name.clone(), versions: Vec::new() });
        }
        let (state, versions) = (self.steps.len(), &mut self.symbols[position].versions);
        for named in versions.last().and_then(|last| last.1.as_ref()).into_iter().flat_map(|it| it.mentions.keys()) {
            self.users.entry(named.clone()).or_default().remove(name);
        }
        for named in item.iter().flat_map(|item| item.mentions.keys()) {
            self.users.entry(named.clone()).or_default().insert(name.clone());
        }
        versions.pop_if(|last| last.0 == state);
        versions.push((state, item));
    }

    /// Adds a state and returns its number, unless nothing has changed.
    pub fn apply(&mut self, Change { pass, scope, items, removed }: Change) -> Option<usize> {
        let removed = removed.unwrap_or_else(|| {
            let kept: HashSet<_> = items.iter().map(|(name, _)| name).collect();
            self.names().filter(|name| !kept.contains(name)).cloned().collect()
        });
        let (state, mut changed) = (self.steps.len(), Vec::new());
        let items = items.into_iter().map(|(name, item)| (name, Some(item)));
        for (name, item) in items.chain(removed.into_iter().map(|name| (name, None))) {
            let is_same = match (self.latest(&name), &item) {
                (Some(old), Some(new)) => old.is_same(new),
                (None, Some(new)) => state > 0 && scope != Scope::Module && new.is_emptied() && self.is_unused(&name),
                (old, None) => old.is_none(),
            };
            if !is_same {
                self.set(&name, item);
                changed.push(name);
            }
        }
        // The inliner empties a dead function, and deletes it many passes later. Should it stay, it comes back as new.
        for name in changed.iter().filter(|_| state > 0 && scope == Scope::Scc) {
            if self.latest(name).is_some_and(Item::is_emptied) && self.is_unused(name) {
                self.set(name, None);
            }
        }
        if changed.is_empty() && state > 0 {
            return None;
        }
        let changed = if state == 0 { Vec::new() } else { changed };
        let only_called =
            changed.iter().filter_map(|name| Some((name.clone(), self.only_called(name, state)?))).collect();
        let (roots, taken) = self.affected(changed, state);
        self.steps.push(Step { pass, scope, roots, taken, only_called });
        Some(state)
    }

    fn only_called(&self, name: &str, step: usize) -> Option<bool> {
        let [Some(old), Some(new)] = self.around(name, step) else { return None };
        let mentions = || self.users_of(name).filter_map(|user| self.latest(user)?.mentions.get(name));
        (new.is_definition() && new.is_private() && old.head() != new.head() && mentions().all(|it| !it.takes_address))
            .then(|| is_fast(new.head()) && !is_fast(old.head()) && mentions().all(|it| it.fast_calls == it.count))
    }

    fn is_unused(&self, name: &str) -> bool {
        self.users_of(name).next().is_none()
    }

    /// The roots and the taken addresses of the step that leads to the latest state.
    fn affected(&self, changed: Vec<Name>, step: usize) -> (Vec<Name>, HashSet<Name>) {
        let has_kind = |name: &str, kind| self.around(name, step).iter().flatten().any(|item| item.kind == kind);
        let takes = |user: &Name, name: &str| self.latest(user).is_some_and(|it| it.mentions[name].takes_address);
        let has_new_head =
            |name: &str| matches!(self.around(name, step), [Some(old), Some(new)] if old.head() != new.head());
        let is_taken = |name: &&Name| has_new_head(name) && self.users_of(name).any(|user| takes(user, name));
        let taken = changed.iter().filter(is_taken).cloned().collect();

        let is_data = |name: &&Name| [Kind::Header, Kind::Variable, Kind::Alias].iter().any(|&it| has_kind(name, it));
        let mut roots: Vec<_> = changed.iter().filter(is_data).collect();
        let (mut seen, mut pending) = (HashSet::new(), Vec::from_iter(&changed));
        if changed.iter().any(|name| &**name == HEADER) {
            pending.extend(self.names().filter(|name| has_kind(name, Kind::Definition)));
        }
        // A definition answers for itself, so its callers need no check.
        while let Some(name) = pending.pop() {
            if !seen.insert(name) {
                continue;
            } else if has_kind(name, Kind::Definition) {
                roots.push(name);
            } else {
                pending.extend(self.users_of(name));
                // An exported variable shows what it leads to.
                roots
                    .extend(self.latest(name).filter(|it| it.kind == Kind::Variable && !it.is_private()).map(|_| name));
            }
        }
        roots.sort_by_key(|name| self.position(name));
        roots.dedup();
        (roots.into_iter().cloned().collect(), taken)
    }
}
