//! Holding what happens against the attributes of the running functions.
//!
//! A pointer carries one tag for each restricted parameter that it is based on, so an access knows whose promises it
//! falls under. Whatever an inner function does is held against the functions around it as well.

use llrefine_ir::{self as ir, ValueAttributes};
use llrefine_semantics::Axis;
use llrefine_semantics::axes::nofree::Freeing;
use llrefine_smt::{Term, TermSet};

use crate::calls::permissions::Part;
use crate::encoder::Encoder;
use crate::execution::NumberCapture;
use crate::frame::{Effect, Frame, Guard};
use crate::memory::object;
use crate::{Access, Cause, CauseKind, Lane, Pointer, Provenance, Side};

const READS_WRITE_ONLY: &str = "a callee may read memory that is promised to be only written";

/// A promise about memory that an access falls under.
struct Limit {
    /// When it does.
    applies: Term,
    /// When it would, but for an object that may be new.
    waived: Term,
    allowed: ir::Access,
    keyword: &'static str,
    /// The first step of the promising function.
    since: usize,
}

impl Guard {
    /// Says that a part of the parameter is captured, and by which route.
    pub fn complaint(&self, part: Part, route: &str) -> String {
        let part = match part {
            Part::Nullness => "nullness",
            Part::Address => "address",
            Part::ReadProvenance => "read provenance",
            Part::Provenance => "provenance",
        };
        format!("the {part} of {} is captured {route}, which breaks `captures`", self.name)
    }
}

impl Encoder<'_, '_> {
    /// When an object was made by a frame or its callees.
    pub fn is_own(&self, frame: &Frame<'_>, object: Term) -> Term {
        self.for_allocation(object, |index| {
            self.t.bool(self.context.objects.borrow().place(self.side, index) >= Some(frame.first_allocation))
        })
    }

    /// When an object is a stack slot that neither a return nor `llvm.stackrestore` has released.
    pub fn is_on_stack(&self, object: Term) -> Term {
        self.for_allocation(object, |index| {
            let is_in_frame = self.frames.iter().any(|frame| frame.stack.contains(&index));
            let released = self.state.memory.local(index).map_or(Term::FALSE, |local| local.released);
            self.t.and(self.t.bool(is_in_frame), self.t.not(released))
        })
    }

    /// When an object is one of a frame's own slots, which are all that `tail` on its calls speaks of.
    pub fn is_slot_of(&self, frame: &Frame<'_>, object: Term) -> Term {
        self.for_allocation(object, |index| self.t.bool(frame.stack.contains(&index)))
    }

    /// The promises of the outermost `depth` frames that cover an access.
    fn limits(&self, pointer: Pointer, depth: usize, reads_only: bool) -> Vec<Limit> {
        let (t, context) = (self.t, self.context);
        let mut limits = Vec::new();
        for (position, frame) in self.frames[..depth].iter().enumerate() {
            let (effects, since) = (frame.attributes.function.memory, frame.first_step);
            if effects != ir::MemoryEffects::default() {
                let exempt = t.or(
                    self.is_own(frame, pointer.object),
                    t.and(t.bool(reads_only), context.is_constant(pointer.object)),
                );
                let is_argument = frame.argument_tag.map_or(Term::FALSE, |tag| context.has_tag(pointer.tags, tag));
                let is_errno =
                    t.and(t.bool(effects.errno != effects.other), context.is_object(pointer.object, object::ERRNO));
                let classes = [
                    (is_argument, effects.argument),
                    (t.and(t.not(is_argument), is_errno), effects.errno),
                    (t.not(t.or(is_argument, is_errno)), effects.other),
                ];
                let is_new = t.and(t.not(is_argument), self.may_be_from_callee(frame, pointer.object));
                limits.extend(classes.map(|(class, allowed)| Limit {
                    applies: t.all([t.not(exempt), t.not(is_new), class]),
                    waived: t.all([t.not(exempt), is_new, class]),
                    allowed,
                    keyword: "memory",
                    since,
                }));
            }
            for guard in &frame.guards {
                let allowed = guard.attributes.access;
                let keyword = if allowed.read {
                    "readonly"
                } else if allowed.write {
                    "writeonly"
                } else {
                    "readnone"
                };
                let applies = context.has_tag(pointer.tags, guard.tag);
                limits.push(Limit { applies, waived: Term::FALSE, allowed, keyword, since });
            }
            if frame.tail {
                let applies = self.is_slot_of(&self.frames[position - 1], pointer.object);
                limits.push(Limit { applies, waived: Term::FALSE, allowed: ir::Access::NONE, keyword: "tail", since });
            }
        }
        limits.retain(|limit| limit.allowed != ir::Access::ANY && limit.applies != Term::FALSE);
        limits
    }

    fn breaks(&mut self, limit: &Limit, effect: Effect) {
        let t = self.t;
        let is_beyond =
            t.or(t.and(effect.write, t.bool(!limit.allowed.write)), t.and(effect.read, t.bool(!limit.allowed.read)));
        let why = "whether `memory(...)` covers an object that a callee has allocated is not modelled";
        self.approximate(t.and(limit.waived, is_beyond), why);
        if !limit.allowed.write {
            self.ub(
                t.and(limit.applies, effect.write),
                limit.keyword,
                "it writes memory that an attribute says is not written",
            );
        }
        if limit.allowed == ir::Access::NONE {
            self.ub(
                t.and(limit.applies, effect.read),
                limit.keyword,
                "it reads memory that an attribute says is not read",
            );
        }
    }

    /// Whether one poison byte makes all that the current instruction reads poison.
    fn loads_one_scalar(&self) -> bool {
        let loaded = self.instruction().filter(|it| !matches!(it.op, ir::Op::Call(_))).and_then(|it| it.result);
        loaded.is_some_and(|id| {
            matches!(self.function().locals[id.0].ty, ir::Type::Int(_) | ir::Type::Float(_) | ir::Type::Ptr(_))
        })
    }

    /// When some byte of an access satisfies a test. For a long one that is left unchecked.
    fn any_byte(&mut self, access: &Access, applies: Term, test: impl Fn(&mut Self, Pointer) -> Term) -> Term {
        let t = self.t;
        match self.t.as_u64(access.size) {
            Some(size) if size <= 64 => {
                let bytes: Vec<_> = (0..size).map(|offset| test(self, access.pointer.at(t, offset))).collect();
                let some = t.and(applies, t.any(bytes.iter().copied()));
                if !access.writes && !self.loads_one_scalar() {
                    let why = "a read of which only a part is promised to be written first is not modelled";
                    self.leave_open(t.and(some, t.not(t.all(bytes))), why);
                }
                some
            }
            _ => {
                self.unchecked_obligation(
                    applies,
                    "a long read of memory that is promised to be written first is not modelled",
                );
                Term::FALSE
            }
        }
    }

    /// A pointer that comes from a number may be based on an argument in a way that its tags do not show. The source is
    /// given the benefit of the doubt, or its `memory(argmem: ...)` might wrongly make an access undefined.
    pub fn as_if_from_argument(&mut self, pointer: Pointer) -> Pointer {
        let (t, context, mut tags) = (self.t, self.context, pointer.tags);
        let is_known = t.not(t.is_zero(t.bvor(self.state.exposed_tags, self.state.escaped_tags)));
        let is_forged = context.is_object(pointer.object, object::ANY);
        let may_be_based = t.and(is_forged, t.or(t.bool(context.analysis.has_bytes), is_known));
        for frame in &self.frames {
            let ir::MemoryEffects { argument, other, .. } = frame.attributes.function.memory;
            if let Some(tag) = frame.argument_tag.filter(|_| argument.or(other) == argument && argument != other) {
                tags = t.ite(may_be_based, t.bvor(tags, t.int(t.width(tags), 1 << tag)), tags);
            }
        }
        self.approximate(t.ne(tags, pointer.tags), crate::ops::pointer::UNKNOWN_BASE);
        if self.side == Side::Source { Pointer { tags, ..pointer } } else { pointer }
    }

    /// Holds one of the function's own accesses against the promises. Gives when a read is poison.
    pub fn check_access_attributes(&mut self, access: &Access, kind: ir::Access) -> Term {
        let (t, pointer) = (self.t, access.pointer);
        let mut unreadable = Vec::new();
        let limits = self.limits(pointer, self.frames.len(), !kind.write);
        let is_under = |allowed| t.any(limits.iter().filter(|it| it.allowed == allowed).map(|it| it.applies));
        let is_under_both = t.all([t.bool(kind.read), is_under(ir::Access::READ), is_under(ir::Access::WRITE)]);
        self.unchecked_if_new(is_under_both, "a read of memory that is both read-only and write-only is not modelled");
        for limit in limits {
            self.breaks(&limit, Effect::when(t, kind, Term::TRUE));
            if kind.read && limit.allowed == ir::Access::WRITE {
                let early = self.any_byte(access, limit.applies, |this, byte| {
                    this.is_unwritten(byte, limit.since, None, limit.applies)
                });
                unreadable.push(self.poison(early, "", "write-only memory is read before it is written"));
            }
        }
        if kind.read {
            self.check_byval_original_attributes(pointer.object, Term::TRUE, self.frames.len());
        }
        let is_volatile =
            matches!(self.instruction().map(|it| &it.op), Some(ir::Op::Store { mode, .. }) if mode.volatile);
        if kind.read || access.atomic_size > 0 || is_volatile {
            let early = self.precedes_initialisation(access);
            let why = "memory that the function `initializes` is first written by a volatile or atomic access";
            self.ub(t.and(early, t.bool(kind.write)), "", why);
            let why = "memory that the function `initializes` is read before it is written";
            unreadable.push(self.poison(t.and(early, t.bool(kind.read)), "", why));
        }
        t.any(unreadable)
    }

    /// When an access has a byte that a running function `initializes` and has not yet written.
    pub fn precedes_initialisation(&mut self, access: &Access) -> Term {
        let (t, mut early) = (self.t, Term::FALSE);
        let guards =
            self.frames.iter().flat_map(|frame| frame.guards.iter().map(|guard| (guard.clone(), frame.first_step)));
        for (guard, since) in guards.filter(|(guard, _)| !guard.attributes.initializes.is_empty()).collect::<Vec<_>>() {
            let based = self.context.has_tag(access.pointer.tags, guard.tag);
            let is_early = |this: &mut Self, byte| {
                let matters = t.and(based, this.is_initialised_by(&guard, byte));
                this.is_unwritten(byte, since, Some(guard.tag), matters)
            };
            early = t.or(early, self.any_byte(access, based, is_early));
        }
        early
    }

    fn is_initialised_by(&self, guard: &Guard, byte: Pointer) -> Term {
        let (t, width) = (self.t, self.context.address_width());
        let offset = t.sub(byte.address, guard.pointer.address);
        let within = |&(start, end): &(i64, i64)| {
            t.and(t.sle(t.sint(width, start.into()), offset), t.slt(offset, t.sint(width, end.into())))
        };
        t.any(guard.attributes.initializes.iter().map(within))
    }

    /// Reading a `byval` copy may count as its callers reading the original.
    fn check_byval_original_attributes(&mut self, object: Term, when: Term, within: usize) {
        for index in self.context.candidates(self.side, object).allocations() {
            if let Some((original, depth)) =
                self.context.allocation(self.side, index).original.filter(|it| it.1 < within)
            {
                let read = self.t.and(when, self.context.is_allocation(object, index));
                let read = self.context.reading.of(Axis::BYVAL).caller_reads_original(self.t, read);
                self.check_outer_attributes(original, Effect { read, write: Term::FALSE }, depth);
            }
        }
    }

    /// Holds an access of unknown extent against the promises of the outermost `depth` frames.
    pub fn check_outer_attributes(&mut self, pointer: Pointer, effect: Effect, depth: usize) {
        self.check_new_constants(pointer.object, effect.write);
        for limit in self.limits(pointer, depth, true) {
            self.breaks(&limit, effect);
            if limit.allowed == ir::Access::WRITE {
                self.unchecked_if_new(self.t.and(limit.applies, effect.read), READS_WRITE_ONLY);
            }
        }
        self.check_byval_original_attributes(pointer.object, effect.read, depth);
    }

    /// An unchecked obligation about a promise of the function's, unless the source makes the same promises.
    pub fn unchecked_if_new(&mut self, condition: Term, why: &str) {
        let [source, target] = self.context.subjects.map(|subject| &subject.function.attributes);
        let alike = |(old, new): (&ValueAttributes, &ValueAttributes)| {
            (old.access, &old.initializes) == (new.access, &new.initializes)
        };
        let same = source.function.memory == target.function.memory
            && source.parameters.iter().zip(&target.parameters).all(alike);
        if self.side == Side::Source || !same || self.frames.len() > 1 {
            self.unchecked_obligation(condition, why);
        }
    }

    /// [`Self::check_outer_attributes`] for all frames.
    pub fn check_callee_attributes(&mut self, pointer: Pointer, kind: ir::Access, when: Term) {
        self.check_outer_attributes(pointer, Effect::when(self.t, kind, when), self.frames.len());
    }

    /// [`Self::check_callee_attributes`] against `memory(...)` alone.
    pub fn check_memory_attributes(&mut self, pointer: Pointer, effect: Effect) {
        for limit in self.limits(pointer, self.frames.len(), true).iter().filter(|limit| limit.keyword == "memory") {
            self.breaks(limit, effect);
        }
    }

    /// An access to memory that the module cannot see.
    pub fn check_hidden_memory_attributes(&mut self, effect: Effect) {
        for allowed in self.frames.iter().map(|frame| frame.attributes.function.memory.inaccessible).collect::<Vec<_>>()
        {
            self.breaks(
                &Limit { waived: Term::FALSE, applies: Term::TRUE, allowed, keyword: "memory", since: 0 },
                effect,
            );
            if allowed == ir::Access::WRITE {
                self.unchecked_if_new(effect.read, READS_WRITE_ONLY);
            }
        }
    }

    /// A pointer to some object of the caller's, for charging what a callee does out of sight.
    pub fn some_pointer(&self, object: u64, tags: Term) -> Pointer {
        Pointer { address: self.context.size(0), object: self.context.object_id(object), tags, space: 0 }
    }

    /// An object is freed, by the function or by another thread.
    pub fn check_free_attributes(&mut self, pointer: Pointer, by_function: Term, by_other_thread: Term) {
        let (t, context) = (self.t, self.context);
        let mut promised = Vec::new();
        for depth in 0..self.frames.len() {
            if self.frames[depth].attributes.function.nofree && t.or(by_function, by_other_thread) != Term::FALSE {
                promised.push(t.not(self.is_beyond_nofree(depth, pointer.object, by_function)));
            }
            let frame = &self.frames[depth];
            promised.extend(
                frame
                    .guards
                    .iter()
                    .filter(|guard| guard.attributes.nofree)
                    .map(|guard| context.has_tag(pointer.tags, guard.tag)),
            );
        }
        let promised = t.any(promised);
        if promised != Term::FALSE && t.or(by_function, by_other_thread) != Term::FALSE {
            let reading = context.reading.of(Axis::NOFREE);
            let own = reading.is_broken(t, Freeing::new(by_function, Term::FALSE));
            self.ub(
                t.and(promised, own),
                "",
                "an object that the function has not allocated is freed, which breaks `nofree`",
            );
            let any = reading.is_broken(t, Freeing::new(by_function, by_other_thread));
            self.ub(
                t.all([promised, any, t.not(own)]),
                "",
                "another thread frees an object meanwhile, which breaks strong `nofree`",
            );
        }
    }

    /// Breaks a promise that some running function makes with a flag.
    pub fn check_function_attributes(
        &mut self,
        when: Term,
        promises: fn(&ir::FunctionAttributes) -> bool,
        message: &'static str,
    ) {
        if self.frames.iter().any(|frame| promises(&frame.attributes.function)) {
            self.ub(when, "", message);
        }
    }

    /// Synchronisation with another thread.
    pub fn check_sync_attributes(&mut self, when: Term) {
        self.check_function_attributes(
            when,
            |it| it.nosync,
            "it synchronises with another thread, which breaks `nosync`",
        );
    }

    /// The guards whose tags a pointer may have, and when it does.
    pub fn guards_of(&self, tags: Term) -> Vec<(Guard, Term)> {
        let guards = self.frames.iter().flat_map(|frame| &frame.guards);
        let based = guards
            .map(|guard| (guard, self.context.has_tag(tags, guard.tag)))
            .filter(|(_, based)| *based != Term::FALSE);
        based.map(|(guard, based)| (guard.clone(), based)).collect()
    }

    /// Parts of a pointer are captured, other than by being returned. `captured` says when, for a part.
    pub fn check_capture_attributes(&mut self, tags: Term, route: &str, captured: impl Fn(Part) -> Term) {
        let t = self.t;
        for (guard, based) in self.guards_of(tags) {
            let forbidden = Part::ALL.into_iter().filter(|part| !part.is_in(guard.attributes.captures.other));
            let broken: Vec<_> = forbidden.map(|part| (part, captured(part))).collect();
            // The first cause that holds is the one told, so the strongest part goes first. All make one fault.
            for &(part, when) in broken.iter().rev() {
                let condition = t.and(self.reach, self.context.member(t.and(based, when)));
                let message = guard.complaint(part, route).into();
                let cause = Cause { kind: CauseKind::Ub, condition, keyword: "", message };
                self.run.steps[self.step].causes.extend((condition != Term::FALSE).then_some(cause));
            }
            if let Some(&(weakest, _)) = broken.first() {
                self.ub(t.and(based, t.any(broken.iter().map(|it| it.1))), "", guard.complaint(weakest, route));
            }
        }
    }

    /// A pointer is cast to a number, which holds its address, and its provenance too if the cast `exposes` that.
    pub fn note_restricted_cast(&mut self, lane: Lane, provenance: Provenance, exposes: bool) {
        let (t, context) = (self.t, self.context);
        for (guard, based) in self.guards_of(context.member(provenance.tags)) {
            let reach = t.all([self.reach, based, t.not(context.member(lane.poison))]);
            let held = [Part::Address].into_iter().chain(exposes.then_some(Part::Provenance));
            let forbidden = held.filter(|part| !part.is_in(guard.attributes.captures.other));
            let cast = |part| NumberCapture { reach, address: guard.pointer.address, part };
            self.run.restricted_casts.extend(forbidden.map(cast));
        }
    }

    /// Some lanes are stored, passed or returned. The numbers among them capture the casts that they are computed from.
    ///
    /// An address that only picks a path or a place to load from is left out, so a check for overlap captures nothing.
    pub fn note_number_captures(&mut self, lanes: &[Lane]) {
        if self.run.restricted_casts.is_empty() {
            return;
        }
        let (t, mut flows) = (self.t, TermSet::default());
        let numbers = lanes.iter().filter(|lane| lane.provenance.is_none());
        let mut pending: Vec<_> = numbers.map(|lane| self.context.member(lane.bits)).collect();
        while let Some(term) = pending.pop() {
            if flows.insert(term) && t.as_apply(term).is_none() {
                pending.extend(&t.operands(term)[usize::from(t.as_ite(term).is_some())..]);
            }
        }
        let casts = self.run.restricted_casts.iter().filter(|cast| flows.contains(&cast.address));
        let captures = casts.map(|cast| NumberCapture { reach: t.and(cast.reach, self.reach), ..*cast });
        self.run.number_captures.extend(captures);
    }
}
