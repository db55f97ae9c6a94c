//! Refinement by brute force, from LangRef alone: it uses none of llrefine's crates.
//!
//! In every world, each run of the target must refine some run of the source. A run that reaches UB allows anything
//! after its last call that might not have returned.

mod arithmetic;
mod run;
mod value;
mod world;

use run::{Behavior, Event, run};
use world::{FIRST_ALLOCA, Fact, Question, World};

use crate::pairs::{Callee, Function, Pair};

/// How many operations one pair may take.
const WORK_LIMIT: u64 = 100_000;

enum Halt {
    Fails,
    Asks(Question),
    TooLarge,
}

impl From<Question> for Halt {
    fn from(question: Question) -> Self {
        Self::Asks(question)
    }
}

pub enum Judgement {
    /// The source may be UB in every world.
    Vacuous,
    Refines,
    /// Describes a world in which the target does not refine the source.
    Fails(String),
    TooLarge,
}

pub fn judge(pair: &Pair) -> Judgement {
    let mut search = Search { pair, world: World::default(), work: 0, is_vacuous: true };
    match search.in_every_world() {
        Ok(()) if search.is_vacuous => Judgement::Vacuous,
        Ok(()) => Judgement::Refines,
        Err(Halt::Fails) => Judgement::Fails(format!("{:?}", search.world.answers)),
        Err(Halt::Asks(_) | Halt::TooLarge) => Judgement::TooLarge,
    }
}

struct Search<'p> {
    pair: &'p Pair,
    world: World,
    work: u64,
    is_vacuous: bool,
}

/// The events that UB does not undo: those up to the last call that might not have returned.
fn before_ub(run: &Behavior) -> &[Event] {
    let last = run.events.iter().rposition(|event| event.callee != Some(Callee::Note));
    &run.events[..last.map_or(0, |last| last + 1)]
}

/// Whether nothing can keep a run from UB.
fn is_doomed(run: &Behavior) -> bool {
    run.is_undefined && before_ub(run).is_empty()
}

impl Search<'_> {
    fn in_every_world(&mut self) -> Result<(), Halt> {
        let outcome = self.in_this_world();
        let Err(Halt::Asks(Question(fact, answers))) = outcome else { return outcome };
        for answer in 0..answers {
            self.world.answers.push((fact, answer));
            self.in_every_world()?;
            self.world.answers.pop();
        }
        Ok(())
    }

    fn in_this_world(&mut self) -> Result<(), Halt> {
        let allowed = self.runs(&self.pair.source)?;
        if allowed.iter().any(is_doomed) {
            return Ok(());
        }
        self.is_vacuous = false;
        'runs: for target in self.runs(&self.pair.target)? {
            for source in &allowed {
                self.work += 1;
                if self.refines(&target, source)? {
                    continue 'runs;
                }
            }
            return Err(Halt::Fails);
        }
        Ok(())
    }

    /// Every run, or as far as one that is doomed.
    fn runs(&mut self, function: &Function) -> Result<Vec<Behavior>, Halt> {
        let (mut runs, mut choices) = (Vec::new(), Vec::new());
        while self.work < WORK_LIMIT {
            runs.push(run(function, (&self.world, self.pair.cell), &mut choices, &mut self.work)?);
            while choices.pop_if(|(chosen, count)| *chosen + 1 == *count).is_some() {}
            match choices.last_mut() {
                Some((chosen, _)) if !runs.last().is_some_and(is_doomed) => *chosen += 1,
                _ => return Ok(runs),
            }
        }
        Err(Halt::TooLarge)
    }

    fn refines(&self, target: &Behavior, source: &Behavior) -> Result<bool, Question> {
        if source.is_undefined {
            let before = before_ub(source);
            return target.events.get(..before.len()).map_or(Ok(false), |events| self.events_refine(events, before));
        }
        Ok(!target.is_undefined && self.events_refine(&target.events, &source.events)?)
    }

    fn events_refine(&self, target: &[Event], source: &[Event]) -> Result<bool, Question> {
        let matches = |(new, old): (&Event, &Event)| {
            // Another thread may be reading a cell that the source leaves alone.
            let adds_store = new.written.iter().any(|(cell, _)| old.written.iter().all(|it| it.0 != *cell));
            new.callee == old.callee && new.value.refines(old.value) && !adds_store
        };
        if target.len() != source.len() || !target.iter().zip(source).all(matches) {
            return Ok(false);
        }
        for (new, old) in target.iter().zip(source) {
            // The allocas die at the return.
            for &(cell, allowed) in old.written.iter().filter(|it| old.callee.is_some() || it.0 < FIRST_ALLOCA) {
                let initial = || self.world.value(Fact::Contents { cell, epoch: old.epoch }, self.pair.cell);
                if !new.written.iter().find(|it| it.0 == cell).map_or_else(initial, |it| Ok(it.1))?.refines(allowed) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
