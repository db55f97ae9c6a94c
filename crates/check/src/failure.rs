//! The ways in which the target's execution can fail to refine the source's.

use llrefine_encode::{Access, Difference, Execution, Exit, Interaction, Mismatch, Promise, Promised, Side, World};
use llrefine_semantics::Axis;
use llrefine_smt::{Sort, Term, TermSet};

/// What goes wrong. Events, queries and accesses are given by their places in the execution's lists.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// The target is UB at this step.
    Ub(usize),
    /// One side has an event that the other lacks.
    LoneEvent(Side, usize),
    /// Two corresponding events, the source's first, differ in an argument.
    Argument([usize; 2], Option<Difference>),
    /// The target makes a call that writes nothing, and the source does not.
    LoneQuery(usize),
    /// The two end in different ways.
    Outcome,
    Poison,
    Value(Difference),
    /// Memory differs at these corresponding events, or else at the end.
    Memory(Option<[usize; 2]>, Mismatch),
    /// A constant that the environment can read has other contents.
    Constant(String),
    NewStore(usize),
    /// The environment frees, at this step, what the target has moved to the stack.
    StackFree(usize),
    /// The target does something at this step, or at its end, that it claims not to.
    Claim(Option<usize>, &'static str),
    /// Not a failure, but the model cannot rule one out.
    Doubt(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Way {
    pub condition: Term,
    pub kind: Kind,
}

impl Kind {
    /// Ways of one batch go to the solver together. The earlier batches explain a failure better.
    pub fn batch(&self) -> usize {
        match self {
            Self::Ub(_) | Self::StackFree(_) | Self::Claim(..) => 0,
            Self::LoneEvent(..)
            | Self::Argument(..)
            | Self::LoneQuery(_)
            | Self::Outcome
            | Self::Memory(Some(_), _) => 1,
            Self::Poison => 2,
            Self::Value(_) => 3,
            Self::Memory(None, _) | Self::Constant(_) | Self::NewStore(_) => 4,
            Self::Doubt(_) => 5,
        }
    }

    pub fn doubt(&self) -> Option<&str> {
        if let Self::Doubt(why) = self { Some(why) } else { None }
    }
}

/// The two executions of one encoding.
#[derive(Clone, Copy)]
pub(crate) struct Runs<'a, 'r> {
    pub world: &'a World<'a>,
    pub source: &'r Execution<'a>,
    pub target: &'r Execution<'a>,
}

impl<'a, 'r> Runs<'a, 'r> {
    pub fn of(&self, side: Side) -> &'r Execution<'a> {
        if side == Side::Source { self.source } else { self.target }
    }

    /// When the source has no undefined behavior.
    pub fn source_is_defined(&self) -> Term {
        let t = self.world.t;
        t.all(self.source.faults.iter().map(|&(fault, _)| t.not(fault)))
    }

    /// When the source returns a value that is wholly poison.
    pub fn source_returns_poison(&self) -> Term {
        let (t, exit) = (self.world.t, self.source.returns.as_ref().filter(|exit| !exit.value.is_empty()));
        exit.map_or(Term::FALSE, |exit| t.and(exit.reach, t.all(exit.value.iter().map(|lane| lane.poison))))
    }

    /// When the encoding follows the target to its end.
    fn target_is_followed(&self) -> Term {
        self.world.t.not(self.world.t.or(self.target.exceeds_bound, self.target.pauses))
    }

    /// Every way to fail, given that the source is defined and stays within the bound.
    pub fn ways(&self) -> Vec<Way> {
        let mut ways = Vec::new();
        let add = &mut |condition, kind| ways.extend((condition != Term::FALSE).then_some(Way { condition, kind }));
        let excused: TermSet = self.source.faults.iter().map(|&(fault, _)| fault).collect();
        for &(fault, step) in self.target.faults.iter().filter(|(fault, _)| !excused.contains(fault)) {
            add(fault, Kind::Ub(step));
        }
        let on_heap: Vec<_> =
            self.world.allocations(Side::Source).iter().filter(|it| it.is_heap()).map(|it| it.index).collect();
        for &(freed, _, step) in self.target.stack_frees.iter().filter(|(_, slot, _)| on_heap.contains(slot)) {
            add(freed, Kind::StackFree(step));
        }
        self.events(add);
        self.queries(add);
        self.outcomes(add);
        self.new_stores(add);
        for (name, differs) in self.world.changed_constants(self.source, self.target) {
            add(differs, Kind::Constant(name));
        }
        self.doubts(add);
        ways
    }

    fn events(&self, add: &mut impl FnMut(Term, Kind)) {
        let (t, old, new) = (self.world.t, &self.source.events, &self.target.events);
        let mut matched = vec![Vec::new(); old.len()];
        let is_twin = |one: &Interaction, other: &Interaction| {
            (one.reach, one.key) == (other.reach, other.key) && one.signature == other.signature
        };
        let has_twin: Vec<_> = old.iter().map(|source| new.iter().any(|target| is_twin(source, target))).collect();
        for (index, target) in new.iter().enumerate() {
            // A side has at most one event with each key, so a twin is the only possible partner.
            let partners: Vec<_> = match old.iter().position(|source| is_twin(source, target)) {
                Some(twin) => vec![twin],
                None => (0..old.len()).filter(|&it| !has_twin[it] && old[it].signature == target.signature).collect(),
            };
            let mut found = Vec::new();
            for partner in partners {
                let source = &old[partner];
                let same = t.eq(source.key, target.key);
                let both = t.all([source.reach, target.reach, same]);
                if both != Term::FALSE {
                    found.push(t.and(source.reach, same));
                    matched[partner].push(t.and(target.reach, same));
                    self.compare_events([partner, index], both, add);
                }
            }
            add(t.and(target.reach, t.not(t.any(found))), Kind::LoneEvent(Side::Target, index));
        }
        for (index, (source, matched)) in old.iter().zip(matched).enumerate() {
            let lone = t.all([source.reach, t.not(t.any(matched)), self.target_is_followed()]);
            add(lone, Kind::LoneEvent(Side::Source, index));
        }
    }

    fn compare_events(&self, places: [usize; 2], both: Term, add: &mut impl FnMut(Term, Kind)) {
        let (world, t) = (self.world, self.world.t);
        let (source, target) = (&self.source.events[places[0]], &self.target.events[places[1]]);
        for (old, new) in source.arguments.iter().zip(&target.arguments) {
            let (differs, difference) = world.argument_difference(old, new);
            add(t.and(both, differs), Kind::Argument(places, difference));
        }
        for mismatch in world.memory_mismatches(&source.view, (Side::Target, &target.view), false) {
            add(t.and(both, mismatch.condition), Kind::Memory(Some(places), mismatch));
        }
    }

    /// A callee may have undefined behavior, so the target may call it only as the source does.
    fn queries(&self, add: &mut impl FnMut(Term, Kind)) {
        let (world, t) = (self.world, self.world.t);
        for (index, target) in self.target.queries.iter().enumerate().filter(|(_, query)| !query.speculatable) {
            let mut partners: Vec<_> =
                self.source.queries.iter().filter(|it| it.signature == target.signature).collect();
            partners.sort_by_key(|source| source.key != target.key);
            let mut lone = target.reach;
            for source in partners {
                if t.and(lone, source.reach) != Term::FALSE {
                    lone = t.and(lone, t.implies(source.reach, world.query_differs(source, Side::Target, target)));
                }
            }
            add(lone, Kind::LoneQuery(index));
        }
    }

    fn outcomes(&self, add: &mut impl FnMut(Term, Kind)) {
        let (world, t) = (self.world, self.world.t);
        let reach = |exit: &Option<Exit>| exit.as_ref().map_or(Term::FALSE, |exit| exit.reach);
        let endings = |run: &Execution<'_>| [reach(&run.returns), reach(&run.unwinds), run.diverges];
        for (old, new) in endings(self.source).into_iter().zip(endings(self.target)) {
            if old != new {
                add(t.all([old, t.not(new), self.target_is_followed()]), Kind::Outcome);
            }
        }
        for exits in [(&self.source.returns, &self.target.returns), (&self.source.unwinds, &self.target.unwinds)] {
            let (Some(source), Some(target)) = exits else { continue };
            let both = t.and(source.reach, target.reach);
            let difference = world.difference(&source.value, &target.value);
            add(t.and(both, difference.poison), Kind::Poison);
            let leak = "the target does not free an object that the source frees, and leaks are not modelled";
            add(t.and(both, world.leaks(&source.view, &target.view)), Kind::Doubt(leak.into()));
            add(t.and(both, difference.value), Kind::Value(difference));
            for mismatch in world.memory_mismatches(&source.view, (Side::Target, &target.view), false) {
                add(t.and(both, mismatch.condition), Kind::Memory(None, mismatch));
            }
        }
    }

    fn new_stores(&self, add: &mut impl FnMut(Term, Kind)) {
        let (world, t) = (self.world, self.world.t);
        let key = |it: &Access| (it.reach, it.pointer.object, it.pointer.address, it.size, it.epoch);
        let old: Vec<_> = self.source.accesses.iter().filter(|access| access.writes).collect();
        let twins: std::collections::HashSet<_> = old.iter().map(|&access| key(access)).collect();
        for (index, new) in self.target.accesses.iter().enumerate() {
            if !new.writes || new.shared == Term::FALSE || twins.contains(&key(new)) {
                continue;
            }
            let reading = world.reading.of(Axis::NEW_STORES);
            if reading.is_forbidden(t, Term::TRUE) == Term::FALSE {
                return;
            }
            let offset = world.probe("written", Sort::Bv(world.address_width()));
            let covers = |pointer: llrefine_encode::Pointer, size| {
                let distance = t.sub(new.pointer.address, pointer.address);
                let whole = t.and(t.ule(new.size, size), t.ule(distance, t.sub(size, new.size)));
                let byte = if whole == Term::TRUE { whole } else { t.ult(t.add(distance, offset), size) };
                t.and(t.eq(pointer.object, new.pointer.object), byte)
            };
            let written =
                old.iter().map(|it| t.all([it.reach, t.eq(it.epoch, new.epoch), covers(it.pointer, it.size)]));
            let undisturbed = t.or(t.is_zero(new.epoch), world.is_exclusive(new.pointer));
            let writable =
                self.source.writable.iter().map(|&(pointer, size)| t.and(undisturbed, covers(pointer, size)));
            let introduced =
                t.all([new.reach, new.shared, t.ult(offset, new.size), t.not(t.any(written.chain(writable)))]);
            add(reading.is_forbidden(t, introduced), Kind::NewStore(index));
        }
    }

    fn doubts(&self, add: &mut impl FnMut(Term, Kind)) {
        let t = self.world.t;
        for (doubt, why) in self.target.doubts.iter().chain(&self.source.doubts) {
            add(*doubt, Kind::Doubt(why.clone()));
        }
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
                    add(t.all([call.reach, promise.matters, t.not(t.any(made))]), Kind::Doubt(why));
                }
            }
        }
        if !self.target.events.is_empty() {
            let why = "the target reads through a `noalias` parameter what the source accesses another way";
            add(self.world.borrowed_protection(self.source, self.target), Kind::Doubt(why.into()));
        }
        self.new_promises().into_iter().for_each(|(when, why)| add(when, Kind::Doubt(why)));
        self.thread_doubts().into_iter().for_each(|(when, why)| add(when, Kind::Doubt(why.into())));
    }

    /// When a counterexample may be spurious, and why.
    pub fn approximations(&self) -> Vec<(Term, String)> {
        let mut found = [&self.source.approximations[..], &self.target.approximations].concat();
        let excuse = |it: &llrefine_encode::Annotation<'_>| {
            (
                it.reach,
                format!("the source's `!{}` is not modelled, and might excuse the difference", it.promised.kind()),
            )
        };
        found.extend(
            self.source.annotations.iter().filter(|it| !matches!(it.promised, Promised::Scopes(..))).map(excuse),
        );
        let moved = self.moved_into_critical_section();
        found.extend(
            (moved != Term::FALSE).then(|| (moved, "moving an access into a critical section is not modelled".into())),
        );
        found
    }
}
