//! Bringing the source back into step with the target at each event.
//!
//! A change to the control flow gives everything after it other terms, though little else has changed. Where a small
//! proof shows that the source comes to an event just when the target does, the source goes on with the target's terms.

use llrefine_smt::{Sort, Term};

use crate::encoder::Encoder;
use crate::memory::object;
use crate::value::join;
use crate::{Argument, Interaction, Value, View};

/// With fewer events than this, the whole query is as cheap.
pub const FEW_EVENTS: usize = 4;
/// How many of the target's events are tried for one of the source's.
const CANDIDATES: usize = 2;
/// Anchoring stops once this many events have had no partner, and one more for every two that have.
const PATIENCE: usize = 3;

/// Tries briefly to prove that two terms are equal.
pub type Prover<'p> = &'p mut dyn FnMut(Term, Term) -> bool;

#[derive(Default)]
pub(crate) struct Anchors<'p> {
    pub prover: Option<Prover<'p>>,
    /// The steps of the target's events that have a partner.
    taken: std::collections::BTreeSet<usize>,
    failures: usize,
}

impl Encoder<'_, '_> {
    /// Called before an event with this title.
    pub fn anchor(&mut self, title: &str, arguments: &[Value]) {
        let (t, world) = (self.t, self.world);
        let Some(target) = self.target.filter(|it| it.events.len() >= FEW_EVENTS) else { return };
        if self.anchors.prover.is_none() || self.anchors.failures >= PATIENCE + self.anchors.taken.len() / 2 {
            return;
        }
        let mut candidates: Vec<_> =
            target.events.iter().filter(|it| it.title == title && !self.anchors.taken.contains(&it.step)).collect();
        let differences = |event: &Interaction| {
            let is_same = |(own, other): (&Value, &Argument)| own == other.lanes();
            arguments.iter().zip(&event.arguments).filter(|&pair| !is_same(pair)).count()
        };
        candidates.sort_by_key(|event| (event.reach != self.reach, differences(event)));

        let any = world.named("anchor".into(), "object", Sort::Bv(object::WIDTH - 1), crate::Role::Object);
        let moment = |reach, events, hidden_writes, life| {
            let alive = t.to_bv(world.is_alive(life, t.zext(any, object::WIDTH)));
            let all = join(t, [events, hidden_writes, alive, t.ones(1)]);
            t.ite(reach, all, t.zero(t.width(all)))
        };
        let state = &self.state;
        let own = (self.reach, state.events, state.hidden_writes, state.memory.life);
        for Interaction { reach, view: View { events, hidden_writes, memory, .. }, step, .. } in
            candidates.into_iter().take(CANDIDATES)
        {
            let theirs = (*reach, *events, *hidden_writes, memory.life);
            let prover = self.anchors.prover.as_mut().expect("there is a prover");
            if own == theirs
                || prover(moment(own.0, own.1, own.2, own.3), moment(theirs.0, theirs.1, theirs.2, theirs.3))
            {
                (self.reach, self.state.events, self.state.hidden_writes, self.state.memory.life) = theirs;
                self.anchors.taken.insert(*step);
                return;
            }
        }
        self.anchors.failures += 1;
    }
}
