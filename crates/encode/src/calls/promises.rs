//! Promises about a callee that its environment cannot be held to. The target may keep the source's, and not add any.

use llrefine_smt::Term;

use super::environment::Visit;
use super::permissions::Behaviour;
use crate::encoder::Encoder;
use crate::frame::{Effect, Guard};
use crate::memory::escape::Found;
use crate::tables::log::Data;
use crate::{Pointer, Promise, Role, Side};

impl<'a> Encoder<'a, '_> {
    /// What a call promises beyond the behaviours that are modelled.
    pub(super) fn promises(&self, visit: &Visit<'a, '_>, found: &Found, has_result: bool) -> Vec<Promise> {
        let attributes = &visit.site.attributes;
        let mut all = Vec::new();
        let mut add = |is_made: bool, what, detail: String, matters| {
            all.extend(is_made.then_some(Promise { what, detail, matters }));
        };
        for (index, it) in attributes.parameters.iter().enumerate().filter(|(_, it)| it.byval.is_none()) {
            let flags = [
                (it.noalias, "`noalias`"),
                (it.dead_on_unwind, "`dead_on_unwind`"),
                (has_result && visit.site.returns_read_only(index), "`captures(ret: read_provenance)`"),
            ];
            flags.into_iter().for_each(|(is_made, what)| add(is_made, what, index.to_string(), Term::TRUE));
            add(it.dead_on_return, "`dead_on_return`", format!("{index} {:?}", it.dead_bytes), Term::TRUE);
            let extent = it.dereferenceable.max(it.dereferenceable_or_null);
            add(it.writable && it.sret.is_none(), "`writable`", format!("{index} {extent}"), Term::TRUE);
            it.initializes.iter().for_each(|range| add(true, "`initializes`", format!("{index}{range:?}"), Term::TRUE));
        }
        add(
            attributes.function.nocreateundeforpoison && visit.site.intrinsic().is_none(),
            "`nocreateundeforpoison`",
            String::new(),
            Term::TRUE,
        );
        add(
            attributes.function.mustprogress && !attributes.function.willreturn,
            "`mustprogress`",
            String::new(),
            Term::TRUE,
        );
        for (index, it) in attributes.parameters.iter().enumerate() {
            let align = it.byval.map(|(_, natural)| it.align.unwrap_or(natural));
            add(align.is_some(), "another alignment for a `byval` copy", format!("{index} {align:?}"), Term::TRUE);
        }
        for (slot, is_found) in self.barred_slots(visit, found) {
            add(true, "`tail`", slot.to_string(), is_found);
        }
        // Which threads make the call together depends on the condition under which it is made.
        add(
            attributes.function.convergent,
            "a condition, despite `convergent`,",
            format!("{:?}", self.reach),
            Term::TRUE,
        );
        all
    }

    /// The slots that a callee could find though `tail`, on this call or one further out, bars it from them, and when.
    pub(super) fn barred_slots(&self, visit: &Visit<'a, '_>, found: &Found) -> Vec<(usize, Term)> {
        if ![Behaviour::Reads, Behaviour::Writes].into_iter().any(|it| visit.own.allows(None, it)) {
            return Vec::new();
        }
        let are_tail = self.frames[1..].iter().map(|callee| callee.tail).chain([visit.site.call.tail]);
        let slots = self.frames.iter().zip(are_tail).filter(|it| it.1).flat_map(|it| &it.0.stack);
        slots.filter_map(|&slot| Some((slot, *found.allocations.get(&slot)?))).collect()
    }

    /// A callee's accesses are not on record, so they cannot be held against a promise that the source did not make.
    pub fn unchecked_if_unrecorded(&mut self, pointer: Pointer, effect: Effect) {
        let t = self.t;
        let is_new = |guard: &Guard, of: fn(&llrefine_ir::ValueAttributes) -> bool| {
            of(&guard.attributes) && !guard.source.as_ref().is_some_and(of)
        };
        for (guard, based) in if self.side == Side::Target { self.guards_of(pointer.tags) } else { Vec::new() } {
            let kills_more = guard.attributes.dead_on_return
                && guard
                    .source
                    .as_ref()
                    .and_then(|it| it.dead_bytes)
                    .is_some_and(|old| guard.attributes.dead_bytes.is_none_or(|new| new > old));
            if kills_more || is_new(&guard, |it| it.dead_on_return) || is_new(&guard, |it| it.dead_on_unwind) {
                self.unchecked_obligation(t.and(based, effect.write), "what a callee writes is not modelled as dead");
            }
            let old = guard.source.as_ref().map_or(&[][..], |it| &it.initializes);
            for &(start, end) in guard.attributes.initializes.iter().filter(|range| !old.contains(range)) {
                let is_unwritten = |offset: i64| {
                    let byte = guard.pointer.plus(t, t.sint(self.context.address_width(), offset.into()));
                    t.not(self.is_surely_written(byte, 0, Some(guard.tag)))
                };
                let early = if end.abs_diff(start) > 256 { Term::TRUE } else { t.any((start..end).map(is_unwritten)) };
                self.unchecked_obligation(
                    t.all([based, effect.read, early]),
                    "a callee may read what the function `initializes` later",
                );
            }
        }
    }

    /// The callee cannot see what it `initializes`. Gives those ranges.
    pub(super) fn clear_initialised(&mut self, visit: &Visit<'a, '_>) -> Vec<(Pointer, Term)> {
        let (t, context, attributes) = (self.t, self.context, &visit.site.attributes);
        let mut ranges = Vec::new();
        for &(index, pointer) in &visit.pointers {
            let parameter = &attributes.parameters[index];
            let others = visit
                .pointers
                .iter()
                .filter(|other| other.0 != index)
                .map(|other| t.eq(other.1.object, pointer.object));
            let known = t.and(t.bool(visit.own.allows(None, Behaviour::Reads)), self.is_captured(pointer.object));
            let is_private = t.not(t.any(others.chain([known])));
            let is_private = t.and(
                is_private,
                t.bool(
                    attributes.function.nounwind
                        || parameter.dead_on_unwind
                        || !context.analysis.has_landing_pads && context.is_shared(pointer.object) == Term::FALSE,
                ),
            );
            for &(start, end) in &parameter.initializes {
                let start_at = pointer.plus(t, t.sint(context.address_width(), start.into()));
                let size = context.size(end.abs_diff(start));
                self.approximate(
                    t.not(is_private),
                    "`initializes` is not modelled where the callee has another way to the memory",
                );
                if is_private != Term::FALSE {
                    self.poke(start_at, &Data::Fill { size, byte: context.poison_byte() }, 1, is_private);
                }
                ranges.push((start_at, size));
            }
            if parameter.dead_on_return || parameter.dead_on_unwind && context.analysis.has_landing_pads {
                self.approximate(Term::TRUE, "`dead_on_return` and `dead_on_unwind` on a call are not modelled");
            }
        }
        ranges
    }

    /// A `tail` call does not access the caller's stack.
    pub(super) fn check_tail(&mut self, visit: &Visit<'a, '_>, index: usize, pointer: Pointer) {
        let may_access = [Behaviour::Reads, Behaviour::Writes].into_iter().any(|it| visit.own.allows(Some(index), it));
        if visit.site.call.tail && may_access {
            let on_stack = self.is_slot_of(self.frame(), pointer.object);
            let touches = self.context.does(&visit.environment_step, &format!("touches{index}"), Role::Common);
            self.ub(self.t.and(on_stack, touches), "tail", "the callee accesses the caller's stack");
            if self.side == Side::Source {
                self.approximate(
                    on_stack,
                    "a `tail` call is taken to be able to change the stack slot that it is passed",
                );
            }
        }
    }

    /// A callee may access what a `noalias` parameter points to by other means. The source's promise rules that out.
    pub(super) fn unchecked_new_noalias(&mut self, visit: &Visit<'a, '_>, accesses_outside: Term) {
        let guards = self.frames.iter().flat_map(|frame| &frame.guards);
        let new: Vec<_> = guards
            .filter(|guard| guard.attributes.noalias && guard.source.as_ref().is_none_or(|it| !it.noalias))
            .map(|guard| guard.tag)
            .collect();
        if (self.side == Side::Target || self.frames.len() > 1)
            && !new.is_empty()
            && (accesses_outside != Term::FALSE || !visit.pointers.is_empty())
        {
            self.unchecked_obligation(
                Term::TRUE,
                "what a callee does to the memory of this `noalias` parameter is not modelled",
            );
        }
    }
}
