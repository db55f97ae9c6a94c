//! What other threads or devices could tell, beyond the order and the arguments of events.

use std::collections::HashSet;

use llrefine_smt::Term;

use super::runs::Runs;
use crate::{Access, Execution};

impl<'r> Runs<'_, 'r> {
    /// The accesses of one side that the other does not make in just the same way.
    fn unmatched(own: &'r Execution<'_>, other: &Execution<'_>) -> Vec<&'r Access> {
        let key = |it: &Access| (it.reach, it.pointer, it.size, it.writes, it.epoch, it.atomic_size);
        let others: HashSet<_> = other.accesses.iter().map(key).collect();
        own.accesses.iter().filter(|it| it.shared != Term::FALSE && !others.contains(&key(it))).collect()
    }

    /// When both accesses are made, and share a byte.
    fn meet(&self, one: &Access, other: &Access) -> Term {
        let overlap = self.context.overlap((one.pointer, one.size), (other.pointer, other.size));
        self.context.t.all([one.reach, other.reach, overlap])
    }

    /// When the target may race, tear or fault where the source does not, and in words.
    pub(super) fn unchecked_thread_obligations(&self) -> [(Term, &'static str); 3] {
        [
            (self.reads_after_release(), "the target reads after a release what another thread may then write"),
            (self.weakened_atomics(), "the target splits an atomic access or makes it plain"),
            (self.stray_volatiles(), "a volatile access of the target's may be outside a live object"),
        ]
    }

    fn reads_after_release(&self) -> Term {
        let (t, mut found) = (self.context.t, Vec::new());
        for release in self.target.barriers.iter().filter(|it| it.releases) {
            let is_after = |it: &Access| t.ule(release.epoch, it.epoch);
            let later: Vec<_> =
                self.source.accesses.iter().map(|it| Access { reach: t.and(it.reach, is_after(it)), ..*it }).collect();
            for read in Self::unmatched(self.target, self.source).into_iter().filter(|it| !it.writes) {
                let is_used = t.any(self.source.accesses.iter().map(|old| self.meet(old, read)));
                let is_open = t.and(read.shared, t.not(self.context.is_exclusive(read.pointer)));
                found.push(t.all([release.reach, is_after(read), is_open, is_used, self.is_uncovered(read, &later)]));
            }
            for query in self.target.queries.iter().filter(|it| it.view.reads_memory()) {
                let is_after = |events| t.ult(release.key, events);
                let alike = self.source.queries.iter().filter(|it| it.signature == query.signature);
                let is_made = t.any(alike.map(|it| t.and(it.reach, is_after(it.view.events))));
                found.push(t.all([release.reach, query.reach, is_after(query.view.events), t.not(is_made)]));
            }
        }
        t.any(found)
    }

    /// An atomic access may go, but what takes its place must be atomic too.
    fn weakened_atomics(&self) -> Term {
        let t = self.context.t;
        let is_weakened = |old: &&Access| {
            let alike = || self.target.accesses.iter().filter(|new| new.writes == old.writes);
            let is_whole = |new: &&Access| new.atomic_size >= old.atomic_size;
            let replaced = t.any(alike().filter(|new| !is_whole(new)).map(|new| self.meet(old, new)));
            t.all([old.shared, replaced, self.is_uncovered(old, alike().filter(is_whole))])
        };
        if self.source.accesses.iter().all(|it| it.atomic_size == 0) {
            return Term::FALSE;
        }
        t.any(Self::unmatched(self.source, self.target).iter().filter(|it| it.atomic_size > 0).map(is_weakened))
    }

    fn stray_volatiles(&self) -> Term {
        let (t, mut found) = (self.context.t, Vec::new());
        for new in &self.target.volatile_accesses {
            for old in self.source.volatile_accesses.iter().filter(|old| old.is_valid != new.is_valid) {
                found.push(t.all([t.eq(old.key, new.key), old.reach, new.reach, old.is_valid, t.not(new.is_valid)]));
            }
        }
        t.any(found)
    }

    /// When the target has moved an access down past an acquire or up past a release, which LLVM allows.
    pub(super) fn moved_into_critical_section(&self) -> Term {
        let (t, mut found) = (self.context.t, Vec::new());
        for barrier in self.target.barriers.iter().filter(|it| it.acquires != it.releases) {
            let is_inside = |it: &Access| t.eq(t.ule(barrier.epoch, it.epoch), t.bool(barrier.acquires));
            for new in Self::unmatched(self.target, self.source) {
                let outside = |old: &Access| t.and(t.not(is_inside(old)), self.meet(old, new));
                let olds = self.source.accesses.iter().filter(|old| old.writes == new.writes && old.atomic_size == 0);
                found.push(t.all([barrier.reach, is_inside(new), t.any(olds.map(outside))]));
            }
        }
        t.any(found)
    }
}
