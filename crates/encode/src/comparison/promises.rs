//! Promises that are not modelled. The target may keep the source's on the same bytes or the same operation.

use std::collections::{HashMap, HashSet};

use llrefine_ir::tbaa;
use llrefine_smt::{Sort, Term};

use super::runs::Runs;
use crate::{Access, AllocatorCall, Anchor, Annotation, GroupRoot, Lane, PairContext, Promised, Side};

/// Whether whatever `new` promises, `old` promises too.
fn implies(old: &Promised<'_>, new: &Promised<'_>) -> bool {
    match (old, new) {
        (Promised::Node("tbaa", old), Promised::Node("tbaa", new)) => tbaa::implies(old, new),
        (Promised::Group(_), Promised::Group(GroupRoot::Barrier)) => true,
        _ => old == new,
    }
}

/// Where an access is, in terms that do not depend on the address of an allocation, and whether it writes.
fn place(context: &PairContext<'_>, side: Side, access: &Access) -> (Option<usize>, Term, bool) {
    let (index, address) = (context.allocation_of(access.pointer), access.pointer.address);
    (index, index.map_or(address, |it| context.offset(address, context.allocation(side, it).address)), access.writes)
}

impl Runs<'_, '_> {
    /// When `access` is made, and one of its bytes is in none of `others`.
    pub(super) fn is_uncovered<'x>(&self, access: &Access, others: impl IntoIterator<Item = &'x Access>) -> Term {
        let t = self.context.t;
        let offset = self.context.probe("byte", Sort::Bv(self.context.address_width()));
        let covers = |other: &Access| {
            let distance = t.sub(access.pointer.address, other.pointer.address);
            let whole = t.and(t.ule(access.size, other.size), t.ule(distance, t.sub(other.size, access.size)));
            t.and(other.reach, if whole == Term::TRUE { whole } else { t.ult(t.add(distance, offset), other.size) })
        };
        t.all([access.reach, t.ult(offset, access.size), t.not(t.any(others.into_iter().map(covers)))])
    }

    /// When the target reads back a pointer that it has stored with `!captures`, and so may not use freely.
    fn reloaded_captures(&self) -> Term {
        let (t, accesses) = (self.context.t, &self.target.accesses);
        t.any(self.target.annotations.iter().filter_map(|it| match (&it.promised, &it.anchor) {
            (Promised::Node("captures", _), &Anchor::Access(store)) => Some(t.any(
                accesses[store..].iter().filter(|it| !it.writes).map(|read| self.context.meet(&accesses[store], read)),
            )),
            _ => None,
        }))
    }

    /// When the target makes such a promise and the source does not, and in words.
    pub(super) fn new_promises(&self) -> Vec<(Term, String)> {
        let mut found = self.new_annotations();
        for new in &self.target.invariant_loads {
            let why = "the target adds `!invariant.load`, and what the caller writes later is not modelled";
            found.push((self.is_uncovered(new, &self.source.invariant_loads), why.into()));
        }
        found.push((self.reloaded_captures(), "the target reads back a pointer that `!captures` restricts".into()));
        found.push((
            self.new_unrepeatable_bodies(),
            "the target calls a `norecurse` function that may be running".into(),
        ));
        found.push((
            self.writes_after_invariants(),
            "the target writes after `llvm.invariant.start`, which is not modelled".into(),
        ));
        found.push((self.new_selectors(), "the target resumes with another selector, which a caller may test".into()));
        found.push((self.new_allocators(), "the target uses another allocator than the source does".into()));
        found.push((self.new_allocator_arguments(), "an allocator's arguments change, which is not modelled".into()));
        let (old, new) = (self.source, self.target);
        let why = "the target gives away a number made from a parameter, which may break `captures`";
        found.push((self.new_number_captures(), why.into()));
        if (old.casts_address_spaces || new.casts_address_spaces) && old.observed_addresses != new.observed_addresses {
            found.push((Term::TRUE, "the effect of `addrspacecast` on an address is not modelled".into()));
        }
        found
    }

    /// When the target writes an object after such a call, and the source has no such write.
    fn writes_after_invariants(&self) -> Term {
        let t = self.context.t;
        let [olds, news] = [self.source, self.target].map(|run| {
            let later = |&(reach, object, step): &(Term, Term, usize)| {
                let writes = run.accesses.iter().filter(move |it| it.writes && it.step > step);
                writes.map(move |it| {
                    (t.all([reach, it.reach, t.eq(it.pointer.object, object)]), it.pointer, it.size, it.events)
                })
            };
            run.unenforced_invariants.iter().flat_map(later).collect::<Vec<_>>()
        });
        let olds: HashSet<_> = olds.into_iter().collect();
        t.any(news.iter().filter(|it| !olds.contains(it)).map(|it| it.0))
    }

    /// When only the target enters a `norecurse` function of the source's module, which may have led to this one.
    fn new_unrepeatable_bodies(&self) -> Term {
        let (t, module) = (self.context.t, self.context.subject(Side::Source).module);
        t.any(self.target.unrepeatable_bodies.iter().map(|&(reach, name)| {
            let olds = self.source.unrepeatable_bodies.iter().filter(|it| it.1 == name).map(|it| it.0);
            let is_old = module.function(name).is_some_and(|it| it.attributes.function.norecurse);
            t.all([t.bool(is_old), reach, t.not(t.any(olds))])
        }))
    }

    /// When a number of the target's captures a part of a parameter, and none of the source's does.
    fn new_number_captures(&self) -> Term {
        let t = self.context.t;
        t.any(self.target.number_captures.iter().map(|new| {
            let alike =
                self.source.number_captures.iter().filter(|old| (old.address, old.part) == (new.address, new.part));
            t.and(new.reach, t.not(t.any(alike.map(|old| old.reach))))
        }))
    }

    fn new_annotations(&self) -> Vec<(Term, String)> {
        let (t, source, target) = (self.context.t, self.source, self.target);
        let [old_places, new_places] = [Side::Source, Side::Target].map(|side| {
            let mut places = HashMap::<_, Vec<_>>::new();
            for (index, access) in self.of(side).accesses.iter().enumerate().filter(|_| !target.annotations.is_empty())
            {
                places.entry(place(self.context, side, access)).or_default().push(index);
            }
            places
        });
        let mut found = Vec::new();
        for new in &target.annotations {
            let alike = source.annotations.iter().filter(|old| implies(&old.promised, &new.promised));
            let is_new = match &new.anchor {
                Anchor::Values(values) => {
                    let same = |old: &Annotation<'_>| match &old.anchor {
                        Anchor::Values(old_values)
                            if old_values.iter().map(|&it| t.sort(it)).eq(values.iter().map(|&it| t.sort(it))) =>
                        {
                            t.and(old.reach, t.all(old_values.iter().zip(values).map(|(&old, &new)| t.eq(old, new))))
                        }
                        _ => Term::FALSE,
                    };
                    t.and(new.reach, t.not(t.any(alike.map(same))))
                }
                &Anchor::Access(index) => {
                    let promising: Vec<_> = alike
                        .filter_map(|old| if let Anchor::Access(it) = old.anchor { Some(it) } else { None })
                        .collect();
                    let access = &target.accesses[index];
                    let place = place(self.context, Side::Target, access);
                    let (olds, news) = (old_places.get(&place).map_or(&[][..], Vec::as_slice), &new_places[&place]);
                    // It stands for the source's access with the same rank at that place, or else for any of them.
                    let rank = news.iter().position(|&it| it == index).filter(|_| olds.len() == news.len());
                    let originals = rank.map_or(olds, |rank| &olds[rank..=rank]);
                    self.is_promise_new(access, originals, &promising)
                }
            };
            found.push((is_new, format!("the target adds {}, which is not modelled", new.promised.title())));
        }
        found
    }

    /// When an access promises more than the source's. Of those, it may stand for `originals`, and `promising` imply it.
    fn is_promise_new(&self, access: &Access, originals: &[usize], promising: &[usize]) -> Term {
        let (t, old) = (self.context.t, &self.source.accesses);
        let (strong, weak): (Vec<_>, Vec<_>) = originals.iter().partition(|it| promising.contains(it));
        let is_twin = |&it: &usize| (old[it].reach, old[it].size) == (access.reach, access.size);
        let stands_for_weaker = t.and(access.reach, t.any(weak.iter().map(|&it: &usize| old[it].reach)));
        if strong.iter().any(is_twin) {
            return stands_for_weaker;
        }
        let alike = promising.iter().map(|&it| &old[it]).filter(|it| it.writes == access.writes);
        t.or(stands_for_weaker, self.is_uncovered(access, alike))
    }

    /// When the target resumes with a selector that is neither its pad's nor the source's.
    fn new_selectors(&self) -> Term {
        let (context, t) = (self.context, self.context.t);
        t.any(self.target.resumed.iter().map(|&(reach, new)| {
            let landed = self.target.landings.iter().map(|&(reach, selector)| (reach, Lane::defined(selector)));
            let allowed = landed.chain(self.source.resumed.iter().copied());
            t.and(reach, t.not(t.any(allowed.map(|(reach, old)| t.and(reach, t.not(context.differs(&[old], &[new])))))))
        }))
    }

    /// When the target makes or frees an object with an allocator that the source does not use for it.
    fn new_allocators(&self) -> Term {
        let (t, old, new) = (self.context.t, &self.source.allocators, &self.target.allocators);
        if old.is_empty() || old.len() == 1 && new.keys().all(|family| old.contains_key(family)) {
            return Term::FALSE;
        }
        t.any(new.iter().flat_map(|(family, uses)| {
            uses.iter().map(move |&(reach, object)| {
                let alike = old.get(family).into_iter().flatten().map(|it| t.and(it.0, t.eq(it.1, object)));
                t.and(reach, t.not(t.any(alike)))
            })
        }))
    }

    /// When the target adds `!invariant.load` to memory that the caller is free to write afterwards.
    pub(super) fn false_invariants(&self) -> Vec<(Term, usize, &'static str)> {
        let (context, t, source) = (self.context, self.context.t, self.source);
        let is_false = |new: &Access| {
            // A load that is only moved above its condition is left undecided.
            let is_read = t.or(t.bool(source.invariant_loads.is_empty()), self.is_read_by_source(new));
            let is_open = t.and(context.is_shared(new.pointer.object), t.not(context.is_confined(new.pointer.object)));
            let is_new = self.is_uncovered(new, &source.invariant_loads);
            let why = "the target promises that memory never changes, though the caller may write it afterwards";
            (t.all([is_read, is_open, is_new]), new.step, why)
        };
        let has_starts = source.annotations.iter().any(|it| it.promised == Promised::Invariant);
        self.target.invariant_loads.iter().filter(|_| !has_starts).map(is_false).collect()
    }

    /// An argument that is neither a size nor an alignment may mean anything, so it must stay as it is.
    fn new_allocator_arguments(&self) -> Term {
        let (t, old) = (self.context.t, &self.source.allocator_calls);
        let has_requests = old.iter().any(|it| it.freed.is_none() && !it.others.is_empty());
        let is_new = |new: &AllocatorCall<'_>| {
            let same = |old: &AllocatorCall<'_>| {
                let frees_same = old.freed.zip(new.freed).map_or(Term::TRUE, |(old, new)| t.eq(old, new));
                t.all([old.reach, frees_same, t.not(self.context.differs(&old.others, &new.others))])
            };
            let sorts = |it: &AllocatorCall<'_>| it.others.iter().map(|lane| t.sort(lane.bits)).collect::<Vec<_>>();
            let alike = old.iter().filter(|old| old.name == new.name && sorts(old) == sorts(new));
            t.and(new.reach, t.not(t.any(alike.map(same))))
        };
        let matters = |new: &&AllocatorCall<'_>| !new.others.is_empty() || has_requests && new.freed.is_none();
        t.any(self.target.allocator_calls.iter().filter(matters).map(is_new))
    }
}
