//! Objects that a callee or another thread allocates while the function runs, which `nofree` and `memory(...)` may not
//! speak of.

use llrefine_semantics::Axis;
use llrefine_smt::{Sort, Term};

use crate::Role;
use crate::encoder::Encoder;
use crate::frame::Frame;
use crate::history::Arrival;
use crate::tables::objects::Storage;

impl Encoder<'_, '_> {
    pub fn note_arrival(&mut self, from_callee: Term, from_thread: Term) {
        let asks = |it: &llrefine_ir::FunctionAttributes| it.nofree || it.memory != Default::default();
        if self.frames.iter().any(|frame| asks(&frame.attributes.function)) {
            let [from_callee, from_thread] = [from_callee, from_thread].map(|it| self.t.and(self.reach, it));
            self.arrivals.push(Arrival { step: self.step, from_callee, from_thread });
        }
    }

    /// When a callee may have allocated an object since a frame began. Were its body encoded, the object would be the frame's.
    pub fn may_be_from_callee(&self, frame: &Frame<'_>, object: Term) -> Term {
        let (t, context) = (self.t, self.context);
        let has_called = t.any(self.arrivals.iter().filter(|it| it.step >= frame.first_step).map(|it| it.from_callee));
        if has_called == Term::FALSE || t.as_u64(object).is_some() {
            return Term::FALSE;
        }
        let is_new = context.observe("object.is_new".into(), Role::Rare, &[object], Sort::Bool);
        t.all([has_called, context.is_shared_heap(object), is_new])
    }

    /// When an argument points to an object, or a value does that was computed before any of some arrivals.
    fn was_seen_before(&self, arrivals: &[&Arrival], object: Term) -> Term {
        let (t, context) = (self.t, self.context);
        let points = |value: &[crate::Lane]| {
            t.any(value.iter().filter_map(|lane| Some(t.eq(context.member(lane.provenance?.object), object))))
        };
        let mut seen: Vec<_> = context.arguments().iter().map(|value| points(value)).collect();
        let (mut arrivals, mut has_arrived) = (arrivals.iter().peekable(), Term::FALSE);
        for (index, step) in self.run.steps.iter().enumerate() {
            while let Some(arrival) = arrivals.next_if(|it| it.step <= index) {
                has_arrived = t.any([has_arrived, arrival.from_callee, arrival.from_thread]);
            }
            seen.extend(step.result.iter().map(|(_, value)| t.all([step.reach, t.not(has_arrived), points(value)])));
        }
        t.any(seen)
    }

    /// When the `nofree` of the frame at some depth leaves the function free to free an object, which it does if `frees`.
    pub fn is_beyond_nofree(&mut self, depth: usize, object: Term, frees: Term) -> Term {
        let (t, context, frame) = (self.t, self.context, &self.frames[depth]);
        let is_own = self.is_own(frame, object);
        let arrivals: Vec<_> = self.arrivals.iter().filter(|it| it.step >= frame.first_step).collect();
        let is_supplied = t.and(is_own, self.has_storage(object, &[Storage::Supplied]));
        // A constant is a symbol, or stands for whichever objects a callee frees out of sight.
        let is_foreign = t.and(t.bool(t.as_u64(object).is_none()), context.is_shared_heap(object));
        if arrivals.is_empty() || frees == Term::FALSE || t.or(is_supplied, is_foreign) == Term::FALSE {
            return is_own;
        }
        let [is_new, is_of_thread] = ["object.is_new", "object.is_of_thread"]
            .map(|it| context.observe(it.into(), Role::Rare, &[object], Sort::Bool));
        let from_thread = t.and(is_of_thread, t.any(arrivals.iter().map(|it| it.from_thread)));
        let from_callee = t.and(t.not(is_of_thread), t.any(arrivals.iter().map(|it| it.from_callee)));
        let was_seen = self.was_seen_before(&arrivals, object);
        let is_forbidden = match from_thread {
            Term::FALSE => Term::FALSE,
            _ => context.reading.of(Axis::NOFREE_SCOPE).is_broken(t, from_thread),
        };
        let is_new = t.and(is_foreign, is_new);
        self.approximate(t.all([frees, is_new, was_seen]), "an object is taken to be younger than a pointer to it");
        let is_young = t.all([is_new, t.not(was_seen), t.or(from_callee, from_thread)]);
        t.and(t.or(is_own, is_young), t.not(t.and(is_forbidden, t.or(is_supplied, is_young))))
    }
}
