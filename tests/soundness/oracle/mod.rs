//! Refinement by brute force, from LangRef alone: it uses none of llrefine's crates.
//!
//! In every world, each run of the target must refine some run of the source, unless one of those is UB.

mod arithmetic;
mod run;
mod value;
mod world;

use run::{Behavior, Event, run};
use world::{FIRST_ALLOCA, Fact, Question, World};

use crate::pairs::{Function, Pair};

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
        let Some(allowed) = self.runs(&self.pair.source)? else { return Ok(()) };
        self.is_vacuous = false;
        'runs: for target in self.runs(&self.pair.target)?.ok_or(Halt::Fails)? {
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

    /// The events of every run, or `None` if some run is UB.
    fn runs(&mut self, function: &Function) -> Result<Option<Vec<Vec<Event>>>, Halt> {
        let (mut runs, mut choices) = (Vec::new(), Vec::new());
        while self.work < WORK_LIMIT {
            let behavior: Behavior = run(function, (&self.world, self.pair.cell), &mut choices, &mut self.work)?;
            let Some(events) = behavior else { return Ok(None) };
            runs.push(events);
            while choices.pop_if(|(chosen, count)| *chosen + 1 == *count).is_some() {}
            let Some((chosen, _)) = choices.last_mut() else { return Ok(Some(runs)) };
            *chosen += 1;
        }
        Err(Halt::TooLarge)
    }

    fn refines(&self, target: &[Event], source: &[Event]) -> Result<bool, Question> {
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
