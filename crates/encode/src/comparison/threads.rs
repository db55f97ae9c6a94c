//! What other threads or devices could tell, beyond the order and the arguments of events.

use std::collections::{HashMap, HashSet};

use llrefine_ir::Op;
use llrefine_smt::Term;

use super::runs::Runs;
use crate::orderings::may_commute;
use crate::{Access, Execution, Interaction, Lane};

/// The bits in a count of loads.
const COUNT_WIDTH: u32 = 20;

impl<'r> Runs<'_, 'r> {
    /// The accesses of one side that the other does not make in just the same way.
    fn unmatched(own: &'r Execution<'_>, other: &Execution<'_>) -> Vec<&'r Access> {
        let key = |it: &Access| (it.reach, it.pointer, it.size, it.writes, it.epoch, it.atomic_size);
        let others: HashSet<_> = other.accesses.iter().map(key).collect();
        own.accesses.iter().filter(|it| it.shared != Term::FALSE && !others.contains(&key(it))).collect()
    }

    /// When the source stores to one byte on both sides of a release, and acquires nothing after it. A thread that sees the
    /// first store is then not ordered before the second. The encoding hides only a store that follows a plain release at
    /// once.
    pub(super) fn stores_around_release(&self) -> Term {
        let (context, t, mut found) = (self.context, self.context.t, Vec::new());
        let stores =
            || self.source.accesses.iter().filter(|it| it.writes && it.atomic_size == 0 && it.shared != Term::FALSE);
        for barrier in self.source.barriers.iter().filter(|it| it.releases) {
            let step = self.source.events[barrier.event].step;
            for later in stores().filter(|it| it.step > step) {
                let is_hidden = t.and(
                    t.bool(!barrier.acquires),
                    t.eq(later.events, t.add(barrier.key, t.int(t.width(barrier.key), 1))),
                );
                let epoch = self.source.epoch_after(t, barrier.epoch, step + 1..later.step, |it| !it.acquires);
                let is_again = t.any(stores().filter(|it| it.step < step).map(|it| context.meet(it, later)));
                found.push(t.all([barrier.reach, t.not(is_hidden), t.eq(later.epoch, epoch), is_again]));
            }
        }
        t.any(found)
    }

    /// When the target may race, tear or fault where the source does not, and in words.
    pub(super) fn unchecked_thread_obligations(&self) -> [(Term, &'static str); 7] {
        let t = self.context.t;
        [
            (self.reads_after_release(), "the target reads after a release what another thread may then write or free"),
            (self.endings_before_acquire(), "the target frees before an acquire what another thread may still use"),
            (t.any(self.weakened_atomics().map(|it| it.0)), "the target splits an atomic access or makes it plain"),
            (
                t.bool(self.context.analysis.orderings.narrows_unordered),
                "the target narrows the scope of an atomic access",
            ),
            (self.repeated_atomic_loads(), "the target repeats an atomic load, and may see two values"),
            (self.invented_atomic_stores(), "the target stores a value atomically that the source never stores"),
            (self.stray_volatiles(), "a volatile access of the target's may be outside a live object"),
        ]
    }

    fn endings_before_acquire(&self) -> Term {
        let (t, mut found) = (self.context.t, Vec::new());
        for acquire in self.target.barriers.iter().filter(|it| it.acquires) {
            let is_before = |it: &Access| t.and(it.reach, t.ule(it.events, acquire.key));
            for new in &self.target.endings {
                let olds = self
                    .source
                    .endings
                    .iter()
                    .map(|old| t.and(is_before(old), t.eq(old.pointer.object, new.pointer.object)));
                found.push(t.all([acquire.reach, is_before(new), new.shared, t.not(t.any(olds))]));
            }
        }
        t.any(found)
    }

    fn reads_after_release(&self) -> Term {
        let (t, mut found) = (self.context.t, Vec::new());
        let keys: HashMap<_, _> = self.source.events.iter().map(|it| (it.step, it.key)).collect();
        for release in self.target.barriers.iter().filter(|it| it.releases) {
            let is_after = |it: &Access| t.ule(release.epoch, it.epoch);
            let reads = Self::unmatched(self.target, self.source).into_iter().filter(|it| !it.writes);
            let claims = self.target.presences.iter().map(|it| (it, &self.source.presences[..]));
            for (read, claimed) in reads.map(|it| (it, &[][..])).chain(claims) {
                // An atomic access may be the very one that hands the object over, to be written or freed.
                let covers = |it: &Access| {
                    let key = keys.get(&it.step);
                    t.and(is_after(it), key.map_or(Term::TRUE, |&key| t.ule(read.events, key)))
                };
                let later = self.source.accesses.iter().chain(claimed);
                let later: Vec<_> = later.map(|it| Access { reach: t.and(it.reach, covers(it)), ..*it }).collect();
                let is_used = t.any(self.source.accesses.iter().map(|old| self.context.meet(old, read)));
                let is_open = t.and(read.shared, t.not(read.private));
                found.push(t.all([release.reach, is_after(read), is_open, is_used, self.is_uncovered(read, &later)]));
            }
            for query in self.target.queries.iter().filter(|it| it.view.reads_memory() || it.reads_hidden_state) {
                let is_after = |events| t.ult(release.key, events);
                let alike = self.source.queries.iter().filter(|it| it.signature == query.signature);
                let is_made = t.any(alike.map(|it| t.and(it.reach, is_after(it.view.events))));
                found.push(t.all([release.reach, query.reach, is_after(query.view.events), t.not(is_made)]));
            }
        }
        t.any(found)
    }

    /// When the source accesses the bytes of one of the target's accesses in the same way, with an atomic size that fits.
    fn source_meets(&self, new: &Access, fits: impl Fn(u64) -> bool) -> Term {
        let alike = self.source.accesses.iter().filter(|old| old.writes == new.writes && fits(old.atomic_size));
        self.context.t.any(alike.map(|old| self.context.meet(old, new)))
    }

    /// When an access is to bytes that another thread may share, and that the source accesses only in larger atomic pieces.
    fn is_weaker_than_source(&self, new: &Access, size: u64) -> Term {
        let t = self.context.t;
        match self.source_meets(new, |old| old > size) {
            Term::FALSE => Term::FALSE,
            meets => {
                let is_variable = t.not(self.context.is_constant(new.pointer.object));
                t.all([new.shared, is_variable, meets, t.not(self.source_meets(new, |old| old <= size))])
            }
        }
    }

    /// An atomic access may go, but what takes its place must be atomic too.
    fn weakened_atomics(&self) -> impl Iterator<Item = (Term, &'r Access)> {
        let has_atomics = self.source.accesses.iter().any(|it| it.atomic_size > 0);
        let news = if has_atomics { Self::unmatched(self.target, self.source) } else { Vec::new() };
        news.into_iter().map(|new| (self.is_weaker_than_source(new, new.atomic_size), new))
    }

    pub(super) fn torn_stores(&self) -> Vec<(Term, usize, &'static str)> {
        let (context, t) = (self.context, self.context.t);
        let why = "another thread can see this store half done, where the source's is atomic";
        let is_open = |it: &Access| t.not(t.or(it.private, context.is_confined(it.pointer.object)));
        let stores = self.weakened_atomics().filter(|(_, new)| new.writes);
        stores.map(|(when, new)| (t.and(when, is_open(new)), new.step, why)).collect()
    }

    fn repeated_atomic_loads(&self) -> Term {
        let (context, t) = (self.context, self.context.t);
        let loads =
            |run: &'r Execution<'_>| Vec::from_iter(run.accesses.iter().filter(|it| !it.writes && it.atomic_size > 0));
        let (olds, news) = (loads(self.source), loads(self.target));
        let key = |it: &&Access| (it.reach, it.pointer, it.size);
        if olds.iter().map(key).eq(news.iter().map(key)) {
            return Term::FALSE;
        }
        t.any(news.iter().map(|new| {
            let count = |all: &[&Access]| {
                all.iter().fold(t.zero(COUNT_WIDTH), |sum, it| {
                    t.add(sum, t.zext(t.to_bv(context.meet(it, new)), COUNT_WIDTH))
                })
            };
            t.and(self.is_weaker_than_source(new, 0), t.ult(count(&olds), count(&news)))
        }))
    }

    fn invented_atomic_stores(&self) -> Term {
        let (context, t) = (self.context, self.context.t);
        t.any(self.target.unordered_stores.iter().map(|(new, value)| {
            let shape = |value: &[Lane]| Vec::from_iter(value.iter().map(|lane| t.sort(lane.bits)));
            let alike = self.source.unordered_stores.iter().filter(|old| shape(&old.1) == shape(value));
            let same = alike.map(|(old, stored)| {
                t.all([
                    old.reach,
                    t.eq(old.pointer.address, new.pointer.address),
                    t.not(context.differs(stored, value)),
                ])
            });
            t.and(self.is_weaker_than_source(new, 0), t.not(t.any(same)))
        }))
    }

    /// When a write that races with a load of the target's would disturb the source too.
    pub(super) fn source_races(&self) -> Term {
        let (context, t, mut found) = (self.context, self.context.t, Vec::new());
        for race in &self.target.races {
            let releases = || {
                self.target
                    .barriers
                    .iter()
                    .filter(|it| it.releases)
                    .map(|it| (t.and(it.reach, t.ule(it.epoch, race.epoch)), it))
            };
            // An atomic load bears an atomic write of the value that is there already.
            for old in
                self.source.accesses.iter().filter(|old| old.writes || old.atomic_size == 0 || race.atomic_size > 0)
            {
                let is_ordered =
                    t.any(releases().map(|(is_earlier, it)| t.and(is_earlier, t.ult(old.epoch, it.epoch))));
                found.push(t.and(context.meet(old, race), t.not(is_ordered)));
            }
            for query in self.source.queries.iter().filter(|it| it.view.reads_memory()) {
                let is_ordered =
                    t.any(releases().map(|(is_earlier, it)| t.and(is_earlier, t.ule(query.view.events, it.key))));
                found.push(t.all([race.reach, query.reach, t.not(is_ordered)]));
            }
            found.extend(self.source.invariant_loads.iter().map(|old| context.meet(old, race)));
        }
        t.any(found)
    }

    /// When a plain read of the source's meets bytes that an atomic or volatile read finds changed. The plain one may be
    /// moved to either side of it, so it may give the old bytes or the new.
    pub(super) fn reads_of_unordered_changes(&self) -> Term {
        let (context, t, source, mut found) = (self.context, self.context.t, self.source, Vec::new());
        let is_volatile = |it: &Access| {
            source.steps[it.step].instruction.is_some_and(|it| matches!(&it.op, Op::Load { mode, .. } if mode.volatile))
        };
        let reads = source.accesses.iter().filter(|it| !it.writes && source.is_unordered(it) && !is_volatile(it));
        for change in &source.unordered_changes {
            found.extend(reads.clone().map(|read| context.meet(read, change)));
            for query in &source.queries {
                let sees = t.or(query.view.everything, context.is_handed(&query.view, change.pointer.object));
                found.push(t.all([change.reach, query.reach, sees]));
            }
        }
        t.any(found)
    }

    /// When the first two events that are out of step are to different locations, and may change places.
    pub(super) fn commuted_atomics(&self) -> Term {
        let (t, olds, news) = (self.context.t, &self.source.events, &self.target.events);
        let address = |it: &Interaction| it.arguments.first().and_then(|it| it.lanes().first()).map(|lane| lane.bits);
        let is_same =
            |old: &Interaction, new: &Interaction| old.signature == new.signature && address(old) == address(new);
        let op = |run: &'r Execution<'_>, it: &Interaction| run.steps[it.step].instruction.map(|it| &it.op);
        let Some(index) = olds.iter().zip(news).position(|(old, new)| !is_same(old, new)) else { return Term::FALSE };
        let (first, second) = (&olds[index], &news[index]);
        let are_swapped =
            olds[index..].iter().any(|old| is_same(old, second)) && news[index..].iter().any(|new| is_same(first, new));
        let commute = op(self.source, first)
            .zip(op(self.target, second))
            .is_some_and(|(first, second)| may_commute(first, second));
        match address(first).zip(address(second)).filter(|_| are_swapped && commute) {
            Some((one, other)) => t.ne(one, other),
            None => Term::FALSE,
        }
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
                let outside = |old: &Access| t.and(t.not(is_inside(old)), self.context.meet(old, new));
                let olds =
                    self.source.accesses.iter().filter(|old| old.writes == new.writes && self.source.is_unordered(old));
                found.push(t.all([barrier.reach, is_inside(new), t.any(olds.map(outside))]));
            }
            for new in &self.target.endings {
                let outside = |old: &Access| {
                    t.all([old.reach, t.not(is_inside(old)), t.eq(old.pointer.object, new.pointer.object)])
                };
                found.push(t.all([
                    barrier.reach,
                    new.reach,
                    is_inside(new),
                    t.any(self.source.endings.iter().map(outside)),
                ]));
            }
            let is_inside = |it: &Interaction| t.eq(t.ult(barrier.key, it.view.events), t.bool(barrier.acquires));
            for new in &self.target.queries {
                let olds = || self.source.queries.iter().filter(|old| old.signature == new.signature);
                let was_inside = t.any(olds().map(|old| t.and(old.reach, is_inside(old))));
                let was_made = t.any(olds().map(|old| old.reach));
                found.push(t.all([barrier.reach, new.reach, is_inside(new), was_made, t.not(was_inside)]));
            }
        }
        t.any(found)
    }
}
