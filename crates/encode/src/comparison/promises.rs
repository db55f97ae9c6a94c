//! Promises that are not modelled. The target may keep the source's on the same bytes or the same operation.

use std::collections::HashMap;

use llrefine_ir::tbaa;
use llrefine_smt::{Sort, Term};

use super::runs::Runs;
use crate::{Access, AllocatorCall, Anchor, Annotation, Execution, Promised};

/// Whether whatever `new` promises, `old` promises too.
fn implies(old: &Promised<'_>, new: &Promised<'_>) -> bool {
    match (old, new) {
        (Promised::Node("tbaa", old), Promised::Node("tbaa", new)) => tbaa::implies(old, new),
        (Promised::Scopes(old, before), Promised::Scopes(new, after)) => {
            let mut all = new.alias_scopes.iter().chain(&new.noalias_scopes);
            (new.alias_scopes.is_empty() || new.alias_scopes == old.alias_scopes)
                && new.noalias_scopes.iter().all(|scope| old.noalias_scopes.contains(scope))
                && all.all(|scope| before.get(scope) == after.get(scope))
        }
        _ => old == new,
    }
}

/// A side's accesses by their addresses and whether they write, in order.
fn by_place(run: &Execution<'_>) -> HashMap<(Term, bool), Vec<usize>> {
    let mut places = HashMap::<_, Vec<_>>::new();
    for (index, access) in run.accesses.iter().enumerate() {
        places.entry((access.pointer.address, access.writes)).or_default().push(index);
    }
    places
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

    /// When the target makes such a promise and the source does not, and in words.
    pub(super) fn new_promises(&self) -> Vec<(Term, String)> {
        let mut found = self.new_annotations();
        for new in &self.target.invariant_loads {
            let why = "the target adds `!invariant.load`, and what the caller writes later is not modelled";
            found.push((self.is_uncovered(new, &self.source.invariant_loads), why.into()));
        }
        found.push((self.new_allocator_arguments(), "an allocator's arguments change, which is not modelled".into()));
        let (old, new) = (self.source, self.target);
        let why = "the target gives away a number made from a parameter, which may break `captures`";
        found.push((self.new_number_captures(), why.into()));
        if (old.casts_address_spaces || new.casts_address_spaces) && old.observed_addresses != new.observed_addresses {
            found.push((Term::TRUE, "the effect of `addrspacecast` on an address is not modelled".into()));
        }
        found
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
        // Scopes are modelled exactly, but for calls.
        let is_on_call =
            |it: &Annotation<'_>| matches!((&it.promised, &it.anchor), (Promised::Scopes(..), Anchor::Values(_)));
        let checks_scopes = target.annotations.iter().any(is_on_call);
        let is_checked = |it: &&Annotation<'_>| checks_scopes || !matches!(it.promised, Promised::Scopes(..));
        let [old_places, new_places] = [source, target].map(by_place);
        let mut found = Vec::new();
        for new in target.annotations.iter().filter(is_checked) {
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
                    let place = (access.pointer.address, access.writes);
                    let (olds, news) = (old_places.get(&place).map_or(&[][..], Vec::as_slice), &new_places[&place]);
                    // It stands for the source's access with the same rank at that place, or else for any of them.
                    let rank = news.iter().position(|&it| it == index).filter(|_| olds.len() == news.len());
                    let originals = rank.map_or(olds, |rank| &olds[rank..=rank]);
                    self.is_promise_new(access, originals, &promising)
                }
            };
            found.push((is_new, format!("the target adds `!{}`, which is not modelled", new.promised.kind())));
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

    /// An argument that is neither a size nor a constant alignment may mean anything, so it must stay as it is.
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
