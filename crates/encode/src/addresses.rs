//! What the target may give away of an address that it newly promises not to capture.
//!
//! Looking at an address captures it only if the result shows, which is not modelled. So each look is an unchecked
//! obligation.

use llrefine_ir::{Op, Type};
use llrefine_smt::Term;

use crate::calls::permissions::Part;
use crate::encoder::Encoder;
use crate::frame::Guard;
use crate::{Access, Pointer, Provenance, Side};

const WHY: &str = "the target may capture an address that it promises not to";

impl Encoder<'_, '_> {
    /// The guards that newly forbid capturing a part of a pointer with these tags, and when each applies.
    fn forbidding(&self, tags: Term, part: Part) -> Vec<(Guard, Term)> {
        let is_new = |guard: &Guard| {
            !part.is_in(guard.attributes.captures.other)
                && guard.source.as_ref().is_none_or(|it| part.is_in(it.captures.other))
        };
        let guards = if self.side == Side::Target { self.guards_of(self.context.member(tags)) } else { Vec::new() };
        guards.into_iter().filter(|it| is_new(&it.0)).collect()
    }

    pub fn observe_address(&mut self, provenance: Provenance) {
        for (_, based) in self.forbidding(provenance.tags, Part::Address) {
            self.unchecked_obligation(based, WHY);
        }
    }

    /// A pointer is tested for being null. At an offset from the parameter, that tells more than whether this is null.
    pub fn observe_nullness(&mut self, provenance: Provenance, address: Term) {
        let t = self.t;
        for (guard, based) in self.forbidding(provenance.tags, Part::Address) {
            self.unchecked_obligation(t.and(based, t.ne(address, guard.pointer.address)), WHY);
        }
        for (Guard { attributes, .. }, based) in self.forbidding(provenance.tags, Part::Nullness) {
            // A pointer that is dereferenceable or null gives nothing away by being compared with null.
            if attributes.dereferenceable.max(attributes.dereferenceable_or_null) == 0 && !attributes.nonnull {
                self.unchecked_obligation(based, WHY);
            }
        }
    }

    /// A pointer with these tags starts at a place in memory.
    pub fn note_stored_address(&mut self, place: Pointer, tags: Term) {
        let based = self.t.any(self.forbidding(tags, Part::Address).into_iter().map(|it| it.1));
        if based != Term::FALSE {
            let stored =
                self.access_here(place, self.context.size(self.context.layout.store_size(&Type::Ptr(0))), true);
            self.run.stored_addresses.push(Access { reach: self.t.and(stored.reach, based), ..stored });
        }
    }

    /// The tags follow a stored pointer only while it is loaded and stored whole. Anything else that touches its bytes may
    /// learn them or leave some behind, and so may a callee that is given their object or its contents.
    pub fn check_stored_addresses(&mut self) {
        let (t, context, run) = (self.t, self.context, &self.run);
        let is_of_pointer = |it: &Access| {
            let step = &run.steps[it.step];
            match step.instruction.map(|it| (&it.op, it.result)) {
                Some((Op::Load { .. }, Some(id))) => matches!(step.function.locals[id.0].ty, Type::Ptr(_)),
                Some((Op::Store { value, .. }, _)) => matches!(step.function.type_of(value), Type::Ptr(_)),
                _ => false,
            }
        };
        let mut found = Vec::new();
        for stored in &run.stored_addresses {
            for later in run.accesses.iter().filter(|it| it.step > stored.step) {
                let is_whole = t.and(t.bool(is_of_pointer(later)), t.eq(later.pointer.address, stored.pointer.address));
                found.push(t.and(context.meet(stored, later), t.not(is_whole)));
            }
            for call in run.events.iter().chain(&run.queries).filter(|it| it.step > stored.step) {
                let is_given = t.any(call.view.handed.iter().map(|it| t.eq(it.0, stored.pointer.object)));
                found.push(t.all([
                    stored.reach,
                    call.reach,
                    t.or(is_given, t.and(stored.shared, call.view.everything)),
                ]));
            }
        }
        let when = t.any(found);
        self.run.unchecked_obligations.extend((when != Term::FALSE).then(|| (when, WHY.into())));
    }
}
