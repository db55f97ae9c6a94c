//! Where the model of a pair says less than LLVM does, or allows more.

use std::collections::HashSet;

use llrefine_smt::Term;

use super::runs::Runs;
use crate::memory::object::TAG_WIDTH;
use crate::{Allocation, Annotation, Argument, Interaction, Pointer, Promise, Side, View};

/// Failures that no run of the two functions alone shows.
pub struct OutsideFailures {
    /// When there is one, the target's step, and in words.
    pub certain: Vec<(Term, usize, &'static str)>,
    /// When the model cannot rule one out, and in words. No proof stands while one can arise.
    pub possible: Vec<(Term, String)>,
}

impl Runs<'_, '_> {
    /// What the target does wrong that only a caller, a callee or another thread could show.
    pub fn outside_failures(&self) -> OutsideFailures {
        let t = self.context.t;
        let mut certain = [self.target.exposures.clone(), self.false_invariants(), self.torn_stores()].concat();
        let mut possible = self.unchecked_obligations();
        for (is_new, typed) in self.uncovered_types() {
            possible.push((is_new, "the target gives memory a type on a path where the source does not".into()));
            if self.context.settings.exact_aliasing {
                let why = "the target's `!tbaa` tag rules out a type that the caller may access this memory as";
                certain.push((t.and(is_new, self.is_type_false(&typed)), typed.access.step, why));
            }
        }
        OutsideFailures { certain, possible }
    }

    fn unchecked_obligations(&self) -> Vec<(Term, String)> {
        let (t, mut found) =
            (self.context.t, [&self.target.unchecked_obligations[..], &self.source.unchecked_obligations].concat());
        let lists =
            [(&self.source.events, &self.target.events, true), (&self.source.queries, &self.target.queries, false)];
        for (old, new, is_ordered) in lists {
            for (call, promise) in new.iter().flat_map(|call| call.promises.iter().map(move |it| (call, it))) {
                let is_same = |it: &Promise| (it.what, &it.detail) == (promise.what, &promise.detail);
                let alike = old.iter().filter(|it| it.signature == call.signature && it.promises.iter().any(is_same));
                let is_twin = |it: &Interaction| it.reach == call.reach && (!is_ordered || it.key == call.key);
                if promise.matters != Term::FALSE && !alike.clone().any(is_twin) {
                    let made = alike.map(|it| t.and(it.reach, t.implies(t.bool(is_ordered), t.eq(it.key, call.key))));
                    let why = format!("the target adds {} to {}, which is not modelled", promise.what, call.title);
                    found.push((t.all([call.reach, promise.matters, t.not(t.any(made))]), why));
                }
            }
        }
        if !self.target.events.is_empty() {
            let why = "the target reads through a `noalias` parameter what the source accesses another way";
            found.push((self.context.borrowed_protection(self.source, self.target), why.into()));
        }
        found.push((self.newly_shared_slots(), "two slots with new lifetimes may come to share an address".into()));
        found.extend(self.new_promises());
        found.extend(self.unchecked_thread_obligations().map(|(when, why)| (when, why.into())));
        found
    }

    /// When two of the target's slots lie in one place, which the source's cannot, and the source may compare the two.
    fn newly_shared_slots(&self) -> Term {
        let (context, t, mut found) = (self.context, self.context.t, Vec::new());
        let objects = context.objects.borrow();
        let slots = objects.allocations[Side::Target as usize].iter().filter(|it| !it.is_heap());
        for new in slots.filter(|_| context.analysis.source_compares) {
            for other in new.reuses.iter().filter_map(|&index| objects.get(Side::Target, index)) {
                let [one, two] = [new, other].map(|it| objects.get(Side::Source, it.index));
                if let Some((one, two)) = one.zip(two)
                    && !one.reuses.contains(&two.index)
                    && !two.reuses.contains(&one.index)
                {
                    let starts_in = |a: &Allocation, b: &Allocation| t.ult(t.sub(a.address, b.address), b.size);
                    found.push(t.all([one.reach, two.reach, t.or(starts_in(new, other), starts_in(other, new))]));
                }
            }
        }
        t.any(found)
    }

    /// When a counterexample may be spurious, and why.
    pub fn approximations(&self) -> Vec<(Term, String)> {
        let mut found = [&self.source.approximations[..], &self.target.approximations].concat();
        let excuse = |it: &Annotation<'_>| {
            (it.reach, format!("the source's {} is not modelled, and might excuse the difference", it.promised.title()))
        };
        found.extend(self.source.annotations.iter().filter(|it| !it.is_enforced).map(excuse));
        let others = [
            (self.moved_reads(), "the target keeps aliasing metadata on a read that the source does not make"),
            (self.moved_exclusive_stores(), "moving a store to `noalias` memory past a call is not modelled"),
            (
                self.rearranged_quiet_calls(),
                "moving or dropping a call whose writes do not matter there is not modelled",
            ),
            (self.queries_past_allocators(), "what a callee can tell of an allocator's state is not modelled"),
            (self.stores_around_release(), "a thread that sees a store at a release would race with a later one"),
            (self.lent_across_noalias(), "which bytes a callee accesses beside a `noalias` parameter is not modelled"),
            (
                self.reads_of_unordered_changes(),
                "a plain read may move past an atomic or volatile one that finds its bytes changed, which is not modelled",
            ),
            (self.commuted_atomics(), "reordering atomic operations is not modelled"),
            (
                self.source_races(),
                "the target uses a load that may race with another thread, where the source accesses those bytes too",
            ),
        ];
        found.extend(others.into_iter().filter(|it| it.0 != Term::FALSE).map(|(when, why)| (when, why.to_owned())));
        let gained = self.callee_gains_provenance();
        let why = "a callee is given a pointer that it could not use in the source, which is not modelled";
        found.extend((gained != Term::FALSE).then(|| (gained, why.into())));
        let moved = self.moved_into_critical_section();
        found.extend(
            (moved != Term::FALSE).then(|| (moved, "moving an access into a critical section is not modelled".into())),
        );
        if self.context.analysis.has_pointers || self.context.analysis.has_integer_pointers {
            let why =
                "two pointers to one address may differ, if the memory is reused or a caller restricts one of them";
            found.push((self.context.objects_may_overlap(), why.into()));
        }
        found
    }

    /// When the first event that is out of step is a call that touches only its arguments or hidden memory, and the target
    /// has made an independent one first, or has dropped it where the source writes that object again.
    fn rearranged_quiet_calls(&self) -> Term {
        let (t, olds, news) = (self.context.t, &self.source.events, &self.target.events);
        let objects = |it: &Interaction| it.view.handed.iter().map(|it| it.0).collect::<Vec<_>>();
        let is_same =
            |old: &Interaction, new: &Interaction| old.signature == new.signature && objects(old) == objects(new);
        let index = olds.iter().zip(news).take_while(|(old, new)| is_same(old, new)).count();
        let touches_hidden = |it: &Interaction| self.source.quiet_calls.get(&it.step).copied();
        let Some((first, is_hidden)) = olds.get(index).and_then(|it| Some((it, touches_hidden(it)?))) else {
            return Term::FALSE;
        };
        let is_handed = |object| t.any(objects(first).into_iter().map(|it| t.eq(it, object)));
        let earlier = olds[index..].iter().find(|old| news.get(index).is_some_and(|new| is_same(old, new)));
        let earlier = earlier.filter(|_| news[index..].iter().any(|new| is_same(first, new)));
        let independent = earlier.filter(|it| touches_hidden(it).is_some_and(|too| !(too && is_hidden)));
        let is_swapped = independent.map_or(Term::FALSE, |it| t.not(t.any(objects(it).into_iter().map(is_handed))));
        let writes = self.source.accesses.iter().filter(|it| it.writes).chain(&self.source.endings);
        let writes = writes.filter(|it| it.step > first.step).map(|it| t.and(it.reach, is_handed(it.pointer.object)));
        t.or(is_swapped, t.and(t.bool(!is_hidden && olds.len() > news.len()), t.any(writes)))
    }

    /// When two calls that read hidden memory have only calls to allocators between them.
    fn queries_past_allocators(&self) -> Term {
        let (t, mut found) = (self.context.t, Vec::new());
        let has_allocators = !self.source.allocator_calls.is_empty() || !self.target.allocator_calls.is_empty();
        for old in self.source.queries.iter().filter(|it| has_allocators && it.reads_hidden_state) {
            for new in self.target.queries.iter().filter(|new| new.signature == old.signature) {
                let differs = t.ne(old.view.hidden_writes, new.view.hidden_writes);
                found.push(t.all([old.reach, new.reach, t.eq(old.view.events, new.view.events), differs]));
            }
        }
        t.any(found)
    }

    /// When a store through a `noalias` parameter has changed places with a call that has no pointer based on that.
    ///
    /// A callee or a thread that could tell would break the source's promise, even if the source stores only later.
    fn moved_exclusive_stores(&self) -> Term {
        let (context, t, mut found) = (self.context, self.context.t, Vec::new());
        let [olds, news] = [self.source, self.target].map(|run| {
            let mut calls: Vec<_> = run.events.iter().chain(&run.queries).collect();
            calls.sort_by_key(|it| it.step);
            let stores = run.accesses.iter().filter(|it| it.writes && context.is_exclusive(it.pointer) != Term::FALSE);
            let stores: Vec<_> = stores.map(|it| (it, calls.partition_point(|call| call.step < it.step))).collect();
            (stores, calls)
        });
        let kept: HashSet<_> = olds.0.iter().map(|(it, place)| (it.pointer, it.size, place)).collect();
        for (new, place) in news.0.iter().filter(|(it, place)| !kept.contains(&(it.pointer, it.size, place))) {
            for (old, earlier) in olds.0.iter().filter(|it| it.1 != *place) {
                let passed = news.1.iter().take(*place.max(earlier)).skip(*place.min(earlier));
                let is_blind = |call: &&Interaction| {
                    t.implies(call.reach, t.not(t.is_zero(t.bvand(old.pointer.tags, call.view.noalias_mask))))
                };
                found.push(t.all(passed.map(is_blind).chain([context.meet(old, new)])));
            }
        }
        t.any(found)
    }

    /// When a callee of the source's is handed an object that is also reached another way, one of the two is through a
    /// `noalias` parameter, and one writes. The callee may then break the source's promise.
    fn lent_across_noalias(&self) -> Term {
        let (context, t, source, mut found) = (self.context, self.context.t, self.source, Vec::new());
        let exclusive = |pointer: Pointer| t.bvand(pointer.tags, t.int(TAG_WIDTH, context.noalias_tags(false).into()));
        let own = source.accesses.iter().map(|it| (it.pointer, it.reach, t.bool(it.writes)));
        for (index, &(pointer, reach, writes)) in source.lent.iter().enumerate() {
            for (other, is_made, also_writes) in own.clone().chain(source.lent[..index].iter().copied()) {
                let differs = t.ne(exclusive(pointer), exclusive(other));
                if differs != Term::FALSE {
                    let is_same = t.eq(pointer.object, other.object);
                    found.push(t.all([reach, is_made, differs, is_same, t.or(writes, also_writes)]));
                }
            }
            // A callee that reads all of memory is the other way, unless it has been given the parameter.
            for query in source.queries.iter().filter(|it| it.view.everything != Term::FALSE) {
                let is_closed = t.not(t.is_zero(t.bvand(pointer.tags, query.view.noalias_mask)));
                let is_outside = t.not(context.is_handed(&query.view, pointer.object));
                found.push(t.all([reach, writes, query.reach, is_closed, is_outside]));
            }
        }
        t.any(found)
    }

    /// When a call's arguments may refine the source's, and yet the callee can reach an object only in the target.
    ///
    /// The environment then uses what it has gained, though a real callee that did so would be UB in the source.
    fn callee_gains_provenance(&self) -> Term {
        let (t, mut found) = (self.context.t, Vec::new());
        for (olds, news) in [(&self.source.events, &self.target.events), (&self.source.queries, &self.target.queries)] {
            for new in news {
                let alike = olds.iter().filter(|old| old.signature == new.signature);
                let twin = alike.clone().find(|old| (old.reach, old.key) == (new.reach, new.key));
                for old in twin.map_or_else(|| alike.collect(), |twin| vec![twin]) {
                    let same = t.eq(old.key, new.key);
                    let gains = if same == Term::FALSE { same } else { self.gains_provenance(old, new) };
                    if gains != Term::FALSE {
                        let is_too_late = t.any(self.target.faults[..new.earlier_faults].iter().map(|fault| fault.0));
                        found.push(t.all([old.reach, new.reach, same, gains, t.not(is_too_late)]));
                    }
                }
            }
        }
        t.any(found)
    }

    fn gains_provenance(&self, source: &Interaction, target: &Interaction) -> Term {
        let (context, t) = (self.context, self.context.t);
        let (mut agrees, mut gains) = (Vec::new(), Vec::new());
        let [olds, news] = [source, target].map(|call| call.arguments.iter().flat_map(Argument::lanes));
        for (old, new) in olds.zip(news).filter(|(old, new)| old != new) {
            let is_undef = context.has_undef(&[old.bits]);
            let [old, new] = [old, new].map(|&lane| context.member_of(&[lane])[0]);
            agrees.push(t.or(old.poison, t.and(t.not(new.poison), t.or(is_undef, t.eq(old.bits, new.bits)))));
            let Some((before, after)) = old.provenance.zip(new.provenance) else { continue };
            let [had_none, has_none] = [before, after].map(|it| context.has_no_object(it.object));
            // A parameter brings its promises along even where it has no object.
            if has_none != Term::TRUE {
                let was_arbitrary = t.or(old.poison, t.and(is_undef, t.bool(had_none == Term::TRUE)));
                gains.push(t.and(t.not(new.poison), t.or(was_arbitrary, t.and(had_none, t.not(has_none)))));
            }
        }
        for (index, local) in target.view.memory.each_local() {
            let was_known = source.view.memory.local(index).map_or(Term::FALSE, |it| t.or(it.captured, it.exposed));
            gains.push(t.all([local.exposed, local.captured, t.not(was_known)]));
        }
        t.and(t.all(agrees), t.or(context.member(t.any(gains)), self.gains_through_memory(&source.view, &target.view)))
    }

    /// When a callee can find more in the target's memory, which yet refines the source's as far as the observer looks.
    fn gains_through_memory(&self, source: &View, target: &View) -> Term {
        let (context, t) = (self.context, self.context.t);
        let is_new = |(index, &found): (&usize, &Term)| {
            t.and(found, t.not(source.found.get(index).copied().unwrap_or(Term::FALSE)))
        };
        let is_unmasked = t.not(t.is_zero(t.bvand(source.noalias_mask, t.bvnot(target.noalias_mask))));
        let gains = context.member(t.any(target.found.iter().map(is_new).chain([is_unmasked])));
        if gains == Term::FALSE {
            return gains;
        }
        let mismatches = context.memory_mismatches(source, (Side::Target, target), false);
        t.and(gains, t.not(t.any(mismatches.into_iter().map(|it| it.condition))))
    }
}
