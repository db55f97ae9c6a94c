//! One input, held against every choice of the source's.

use std::cell::RefCell;
use std::time::Instant;

use llrefine_interpret::{
    Caller, Config, Datum, Ending, Extent, Familiarity, Host, Program, Request, Rules, Run, Site, Stop, Traced, World,
};
use llrefine_ir::Subject;
use llrefine_semantics::Reading;
use rustc_hash::FxHashMap;

use super::callees::familiarity;
use super::compare::{Comparison, Difference, Outcome, new_store};
use super::endless::never_ends;

/// The interpreter's memory for one run.
const MEMORY: u64 = 192 << 20;

/// Where the inputs come from, and who watches. A side is 0 for the source and 1 for the target.
pub(super) trait Supply {
    fn input(&mut self, side: usize, request: &Request<'_>) -> Datum;
    fn extent(&mut self, object: u64) -> Extent;
    fn arbitrary(&mut self, site: Site, lane: usize) -> u128;
    /// Where the target's first run starts among `count` alternatives.
    fn lean(&mut self, _count: usize) -> usize {
        0
    }
    /// The event whose callee is to be tried as one that never returns.
    fn halt(&self) -> Option<usize> {
        None
    }
    fn started(&mut self, _side: usize) {}
    fn jumped(&mut self, _side: usize, _from: Site, _to: usize) {}
    fn compared(&mut self, _side: usize, _site: Site, _operands: [u128; 2], _width: u32) {}
    fn traced(&mut self, _side: usize, _step: &Traced<'_>) {}
}

/// The choices of one run, from which those of the next follow in depth-first order.
#[derive(Clone, Default)]
pub(super) struct Choices {
    /// How many alternatives have been tried, how many there are, and which came first.
    made: Vec<[usize; 3]>,
    next: usize,
}

impl Choices {
    /// Moves to the next sequence, if there is one.
    fn advance(&mut self) -> bool {
        self.made.truncate(self.next);
        while self.made.pop_if(|[tried, count, _]| *tried + 1 >= *count).is_some() {}
        self.made.last_mut().map(|[tried, ..]| *tried += 1).is_some()
    }
}

/// How much one trial may do.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// For all of the source's runs together.
    pub steps: u64,
    /// The most runs of the source and of the target.
    pub runs: [usize; 2],
    pub trace: bool,
    /// Whether a new store, or a broken promise about aliasing in the target, is a failure.
    pub is_pedantic: bool,
}

pub(super) enum Judgement<'m> {
    Fails(Box<Failure<'m>>),
    /// No failure. It is certain that there is none unless a reason is given.
    Refines(Option<String>),
    /// The source stops before anything can be compared.
    SourceStops(Box<Run<'m>>),
}

pub(super) struct Failure<'m> {
    /// With the source's first run.
    pub difference: Difference,
    pub runs: [Run<'m>; 2],
    /// Those of the target's run.
    pub choices: Choices,
}

pub(super) struct Trial<'m> {
    pub world: World,
    pub judgement: Judgement<'m>,
    /// Those of all runs.
    pub steps: u64,
    /// The source ran out of steps, though what it did before may have been compared.
    pub is_cut_short: bool,
    /// The source has made some event.
    pub has_events: bool,
}

pub(super) struct Pair<'m> {
    pub subjects: [Subject<'m>; 2],
    programs: [Program<'m>; 2],
    pub rules: Rules<'m>,
    callees: RefCell<FxHashMap<String, Familiarity>>,
    /// A run that is still going then stops as if it had run out of steps.
    pub deadline: Option<Instant>,
}

struct Driver<'a, 'm> {
    pair: &'a Pair<'m>,
    side: usize,
    supply: &'a mut dyn Supply,
    choices: &'a mut Choices,
}

impl Host for Driver<'_, '_> {
    fn choose(&mut self, count: usize) -> usize {
        let choices = &mut *self.choices;
        if choices.next == choices.made.len() {
            choices.made.push([0, count, if self.side == 1 { self.supply.lean(count) } else { 0 }]);
        }
        let [tried, _, first] = choices.made[choices.next];
        choices.next += 1;
        (first + tried) % count
    }
    fn arbitrary(&mut self, site: Site, lane: usize) -> u128 {
        if self.side == 1 { self.supply.arbitrary(site, lane) } else { 0 }
    }
    fn input(&mut self, request: &Request<'_>) -> Datum {
        self.supply.input(self.side, request)
    }
    fn extent(&mut self, object: u64) -> Extent {
        self.supply.extent(object)
    }
    fn familiarity(&self, callee: &str) -> Familiarity {
        let known = self.pair.callees.borrow().get(callee).copied();
        known.unwrap_or_else(|| {
            let found = familiarity(self.pair.subjects.map(|it| it.module), callee);
            *self.pair.callees.borrow_mut().entry(callee.to_owned()).or_insert(found)
        })
    }
    fn jumped(&mut self, from: Site, to: usize) {
        self.supply.jumped(self.side, from, to);
    }
    fn compared(&mut self, site: Site, operands: [u128; 2], width: u32) {
        self.supply.compared(self.side, site, operands, width);
    }
    fn traced(&mut self, step: &Traced<'_>) {
        self.supply.traced(self.side, step);
    }
}

impl<'m> Pair<'m> {
    pub fn new(subjects: [Subject<'m>; 2], reading: &'m Reading<'m>) -> Self {
        Self {
            subjects,
            programs: subjects.map(|it| Program::new(it.module)),
            rules: Rules::new(reading),
            callees: RefCell::default(),
            deadline: None,
        }
    }

    pub fn run(
        &self,
        side: usize,
        world: &mut World,
        supply: &mut dyn Supply,
        choices: &mut Choices,
        (steps, trace): (u64, bool),
    ) -> Run<'m> {
        let Subject { module, function } = self.subjects[side];
        let config = Config { steps, memory: MEMORY, covers_all: side == 0, trace, deadline: self.deadline };
        choices.next = 0;
        supply.started(side);
        let host = &mut Driver { pair: self, side, supply, choices };
        self.programs[side].run(module.function_index[&function.name], Caller::World(world), &self.rules, config, host)
    }

    pub fn try_input(&self, supply: &mut dyn Supply, limits: Limits) -> Trial<'m> {
        let mut trial = Trial {
            world: World::default(),
            judgement: Judgement::Refines(None),
            steps: 0,
            is_cut_short: false,
            has_events: false,
        };
        trial.world.halts_at = supply.halt();
        trial.judgement = match self.source_runs(&mut trial, supply, limits) {
            Ok(sources) => self.target_runs(&mut trial, sources, supply, limits),
            Err(judgement) => judgement,
        };
        trial
    }

    /// A run for each sequence of choices, all of them defined.
    ///
    /// What a source does before a call that need not return is defined, whatever comes later. So where a run goes
    /// wrong, the last such callee is made never to return.
    fn source_runs(
        &self,
        trial: &mut Trial<'m>,
        supply: &mut dyn Supply,
        limits: Limits,
    ) -> Result<Vec<Run<'m>>, Judgement<'m>> {
        let (mut runs, mut choices, mut left) = (Vec::new(), Choices::default(), limits.steps);
        loop {
            let halted_at = trial.world.halts_at;
            let run = self.run(0, &mut trial.world, supply, &mut choices, (left, limits.trace));
            trial.steps += run.steps.min(left);
            trial.has_events |= !run.events.is_empty();
            left = left.saturating_sub(run.steps);
            if let Ending::Stops(stop) = &run.ending
                && *stop != Stop::Halt
                && !(*stop == Stop::Steps && never_ends(self.subjects[0].function, &run.arguments))
            {
                trial.is_cut_short |= *stop == Stop::Steps;
                let earlier = &run.events[..run.events.len().min(halted_at.unwrap_or(usize::MAX))];
                let Some(last) = earlier.iter().rposition(|it| it.may_halt) else {
                    return Err(Judgement::SourceStops(Box::new(run)));
                };
                trial.world.halts_at = Some(last);
            } else if trial.world.halts_at == halted_at || runs.is_empty() {
                runs.push(run);
                if !choices.advance() {
                    return Ok(runs);
                }
                if runs.len() < limits.runs[0] {
                    continue;
                }
                return Err(Judgement::Refines(Some("more choices in the source than it can try".into())));
            }
            if trial.steps > 4 * limits.steps {
                return Err(Judgement::Refines(Some("a source that runs for too long".into())));
            }
            (runs, choices, left) = (Vec::new(), Choices::default(), limits.steps);
        }
    }

    fn target_runs(
        &self,
        trial: &mut Trial<'m>,
        mut sources: Vec<Run<'m>>,
        supply: &mut dyn Supply,
        limits: Limits,
    ) -> Judgement<'m> {
        trial.world.seal();
        let steps = 4 * sources.iter().map(|run| run.steps).max().unwrap_or(0) + 10_000;
        let mut choices = Choices::default();
        let mut vagueness = trial.world.halts_at.map(|_| "a callee that does not return".to_owned());
        for _ in 0..limits.runs[1] {
            let target = self.run(1, &mut trial.world, supply, &mut choices, (steps, limits.trace));
            trial.steps += target.steps.min(steps);
            let (mut first, mut explanation) = (None, None);
            for source in &sources {
                let host = &mut Driver { pair: self, side: 1, supply, choices: &mut Choices::default() };
                let outcome =
                    match Comparison::run([source, &target], self.subjects[0], &mut trial.world, &self.rules, host) {
                        // LLVM speculates accesses as if a broken promise about aliasing were only poison.
                        Outcome::Differs(Difference::Undefined)
                            if !limits.is_pedantic && matches!(target.ending, Ending::Stops(Stop::Aliasing(_))) =>
                        {
                            Outcome::Explained(Some("a promise about aliasing in the target"))
                        }
                        outcome @ Outcome::Explained(_) if limits.is_pedantic => {
                            new_store([source, &target], self.subjects[0].function, &self.rules)
                                .map_or(outcome, Outcome::Differs)
                        }
                        outcome => outcome,
                    };
                match outcome {
                    Outcome::Differs(difference) => first = first.or(Some(difference)),
                    Outcome::Explained(reason) => {
                        explanation = Some(reason);
                        break;
                    }
                }
            }
            match (explanation, first, &target.ending) {
                (None, Some(difference), _) => {
                    return Judgement::Fails(Box::new(Failure {
                        difference,
                        runs: [sources.swap_remove(0), target],
                        choices,
                    }));
                }
                (.., Ending::Stops(Stop::Unmodelled(what))) => vagueness = Some(what.clone()),
                (reason, ..) => vagueness = vagueness.or(reason.flatten().map(str::to_owned)),
            }
            if !choices.advance() {
                return Judgement::Refines(vagueness);
            }
            if trial.steps > 8 * limits.steps {
                break;
            }
        }
        Judgement::Refines(Some("more choices in the target than it can try".into()))
    }
}
