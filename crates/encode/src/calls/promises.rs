//! Promises about a callee that its environment cannot be held to. The target may keep the source's, and not add any.

use std::collections::BTreeMap;

use llrefine_ir::{Components, Type};
use llrefine_smt::Term;

use super::environment::{Initialised, Visit};
use super::permissions::{Behaviour, Part};
use crate::encoder::Encoder;
use crate::frame::{Effect, Guard};
use crate::memory::escape::Found;
use crate::stop::Result;
use crate::tables::log::Data;
use crate::{Pointer, Promise, Provenance, Role, Side, Value};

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
            for part in [Part::Nullness, Part::Address] {
                let is_passed = visit.pointers.iter().any(|it| it.0 == index);
                let is_withheld = has_result && is_passed && !part.is_in(it.captures.returned);
                add(is_withheld, "a narrower `captures(ret: ...)`", format!("{index} {part:?}"), Term::TRUE);
            }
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
    /// Through this pointer, it writes the bytes in `initialised` first.
    pub fn unchecked_if_unrecorded(&mut self, pointer: Pointer, effect: Effect, initialised: &[Initialised]) {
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
                    let covers = |it: &Initialised| t.ult(t.sub(byte.address, it.start.address), it.size);
                    t.not(t.any(initialised.iter().map(covers).chain([self.is_surely_written(
                        byte,
                        0,
                        Some(guard.tag),
                    )])))
                };
                let early = if end.abs_diff(start) > 256 { Term::TRUE } else { t.any((start..end).map(is_unwritten)) };
                self.unchecked_obligation(
                    t.all([based, t.or(effect.read, effect.write), early]),
                    "a callee may read, or write atomically, what the function `initializes` later",
                );
            }
        }
    }

    /// The callee cannot see what it `initializes`. Gives those ranges.
    pub(super) fn clear_initialised(&mut self, visit: &Visit<'a, '_>, arguments: &[Value]) -> Result<Vec<Initialised>> {
        let (t, context, attributes) = (self.t, self.context, &visit.site.attributes);
        let mut ranges = Vec::new();
        let reads_around = visit.own.allows(None, Behaviour::Reads);
        let mut found = BTreeMap::new();
        if reads_around && attributes.parameters.iter().any(|it| !it.initializes.is_empty()) {
            let handed: Vec<_> = visit.pointers.iter().map(|it| (it.1.object, Term::TRUE)).collect();
            found = self.follow_pointers(&handed, true)?.stored;
        }
        for &(index, pointer) in &visit.pointers {
            let parameter = &attributes.parameters[index];
            let others = arguments.iter().enumerate().filter(|it| it.0 != index).flat_map(|it| it.1);
            let others = others.filter_map(|it| Some(t.eq(context.member(it.provenance?.object), pointer.object)));
            let is_found = self.for_allocation(pointer.object, |slot| found.get(&slot).copied().unwrap_or(Term::FALSE));
            let known = t.and(t.bool(reads_around), t.or(is_found, self.is_captured(pointer.object)));
            let is_private = t.not(t.any(others.chain([known])));
            let is_private = t.and(
                is_private,
                t.bool(
                    attributes.function.nounwind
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
                ranges.push(Initialised { argument: index, start: start_at, size });
            }
            if parameter.dead_on_return || parameter.dead_on_unwind && context.analysis.has_landing_pads {
                self.approximate(Term::TRUE, "`dead_on_return` and `dead_on_unwind` on a call are not modelled");
            }
        }
        Ok(ranges)
    }

    /// What a callee can tell of an address without taking its provenance, which is all that its outcome follows.
    pub(super) fn observe_argument(&mut self, visit: &Visit<'a, '_>, index: usize, pointer: Pointer, ty: &Type) {
        let (captures, provenance) = (
            visit.site.attributes.parameters[index].captures,
            Provenance { object: pointer.object, tags: pointer.tags },
        );
        // A result that is based on the argument has its tags.
        let is_followed = ty.is_pointer() && visit.own.allows(Some(index), Behaviour::Returns);
        let returned = if is_followed || *ty == Type::Void { Components::NONE } else { captures.returned };
        if returned.address {
            self.observe_address(provenance);
        } else if returned.address_is_null || captures.other.address_is_null && !captures.other.address {
            self.observe_nullness(provenance, pointer.address);
        }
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
    pub fn unchecked_new_noalias(&mut self, accesses: Term) {
        let is_new = |guard: &Guard| guard.attributes.noalias && guard.source.as_ref().is_none_or(|it| !it.noalias);
        if (self.side == Side::Target || self.frames.len() > 1)
            && self.frames.iter().flat_map(|it| &it.guards).any(is_new)
        {
            let why = "what a callee does to the memory of this `noalias` parameter is not modelled";
            self.unchecked_obligation(accesses, why);
            if self.side == Side::Source {
                self.approximate(accesses, why);
            }
        }
    }
}
