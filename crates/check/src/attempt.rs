//! One encoding of a pair, and what can be concluded from it.

use std::collections::BTreeSet;

use llrefine_encode::{Execution, Settings, Side, Stop, Subject, World, mark};
use llrefine_semantics::Reading;
use llrefine_smt::{Model, Term, Undecided};

use crate::effort::Effort;
use crate::failure::{Runs, Way};
use crate::search::{Finding, Problem, Search};
use crate::{Counterexample, causality, claims, explain, partners};

const PARTLY_UNDEF: &str = "the target may differ on an input that is only partly undef, such as `or undef, 1`";
/// How often the allocations are paired anew for one counterexample.
const REPAIRS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) enum Conclusion {
    Proved {
        vacuous: bool,
    },
    /// There is no counterexample within this many iterations, which is at least one.
    Bounded(u32),
    /// There is no counterexample among the runs in which no loop goes round, which says too little.
    Uniterated,
    /// No defined execution ends within this many iterations.
    Unfinished(u32),
    Undecided(Undecided),
    Refuted(String, Box<Counterexample>),
    /// The loops go past the bound, and only tests were run.
    Tested,
    Open(String),
    Stopped(Stop),
}

/// A conclusion, and what it rests on.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub conclusion: Conclusion,
    pub assumptions: BTreeSet<String>,
    pub invariants: Vec<String>,
    /// For a proof, the source returns nothing but poison.
    pub always_poison: bool,
    /// The definitions whose bodies were not run.
    pub opaque_bodies: BTreeSet<String>,
    /// Where a simulation got stuck, and on what.
    pub failed_region: Option<String>,
    /// How many terms and steps it took.
    pub work: usize,
}

impl Attempt {
    pub fn new(conclusion: Conclusion) -> Self {
        Self {
            conclusion,
            assumptions: BTreeSet::new(),
            invariants: Vec::new(),
            always_poison: false,
            opaque_bodies: BTreeSet::new(),
            failed_region: None,
            work: 0,
        }
    }

    pub fn resting_on(runs: Runs<'_, '_>, conclusion: Conclusion) -> Self {
        let work = runs.world.t.len() + runs.source.steps.len() + runs.target.steps.len();
        let mut attempt = Self { work, ..Self::new(conclusion) };
        for run in [runs.source, runs.target] {
            attempt.assumptions.extend(run.assumptions.iter().cloned());
            attempt.opaque_bodies.extend(run.opaque_bodies.iter().map(|&name| name.to_owned()));
        }
        attempt
    }

    pub fn is_decided(&self) -> bool {
        matches!(self.conclusion, Conclusion::Proved { .. } | Conclusion::Refuted(..))
    }

    pub fn is_answer(&self) -> bool {
        self.is_decided() || matches!(self.conclusion, Conclusion::Bounded(_))
    }
}

/// What is to be shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Refinement,
    /// The target is safe to call anywhere.
    Speculatable,
}

/// A pair, with how to read it and what to show.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub source: Subject<'a>,
    pub target: Subject<'a>,
    pub reading: &'a Reading<'a>,
    pub goal: Goal,
}

/// When the solver is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Never.
    Testing,
    /// Only if no loop can go past the bound.
    UnlessBounded,
    Always,
}

enum Step {
    Done(Conclusion),
    /// The failure may come from holding the source to the target's choices.
    Exactly,
    /// The failure may come from holding the source to the members of an input that the target picks.
    WhollyUndef,
    /// The failure may come from how the allocations were paired.
    Repair(Vec<Option<usize>>),
}

pub(crate) fn attempt(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings, depth: Depth) -> Attempt {
    let mut settings = Settings { deadline: effort.solver.deadline(), ..settings.clone() };
    let (mut partners, mut repairs, mut is_proof_lost) = (Vec::new(), 0, false);
    loop {
        let terms = effort.new_terms();
        let world = match World::new(&terms, task.reading, task.source, task.target, settings.clone()) {
            Ok(world) => world,
            Err(stop) => return Attempt::new(Conclusion::Stopped(stop)),
        };
        effort.count("encodings");
        let (source, target) = match run_both(&world, &mut partners) {
            Ok(both) => both,
            Err(stop) => return Attempt::new(Conclusion::Stopped(stop)),
        };
        let runs = Runs { world: &world, source: &source, target: &target };
        match conclude(effort, runs, task.goal, depth) {
            Step::Done(Conclusion::Proved { .. } | Conclusion::Bounded(_)) if is_proof_lost => {
                return Attempt::resting_on(runs, Conclusion::Open(PARTLY_UNDEF.into()));
            }
            Step::WhollyUndef => (settings.partial_sets, is_proof_lost) = (false, true),
            Step::Done(conclusion @ Conclusion::Proved { vacuous: false }) if task.goal == Goal::Refinement => {
                return Attempt {
                    always_poison: is_always_poison(effort, runs),
                    ..Attempt::resting_on(runs, conclusion)
                };
            }
            Step::Done(conclusion) => return Attempt::resting_on(runs, conclusion),
            Step::Exactly => settings.copy_choices = false,
            Step::Repair(_) if repairs == REPAIRS => {
                return Attempt::resting_on(runs, Conclusion::Open(partners::UNCLEAR.into()));
            }
            Step::Repair(better) => (partners, repairs) = (better, repairs + 1),
        }
    }
}

/// Whether the source is known to return poison wherever it is defined and ends.
pub(crate) fn is_always_poison(effort: &mut Effort<'_>, runs: Runs<'_, '_>) -> bool {
    let (t, poison) = (runs.world.t, runs.source_returns_poison());
    let otherwise = t.all([runs.source_is_defined(), t.not(runs.source.pauses), t.not(poison)]);
    poison != Term::FALSE && Search::new(runs.world, effort, problem(runs, otherwise, [])).is_vacuous()
}

/// The source's and the target's executions. Without `partners`, allocations are paired as they escape.
pub(crate) fn run_both<'a>(
    world: &'a World<'a>,
    partners: &mut Vec<Option<usize>>,
) -> Result<(Execution<'a>, Execution<'a>), Stop> {
    let target = world.run_target()?;
    let mut source = world.run_source(&target, partners)?;
    if partners.is_empty()
        && let Some(better) = partners::by_escapes(Runs { world, source: &source, target: &target })
    {
        *partners = better;
        source = world.run_source(&target, partners)?;
    }
    Ok((source, target))
}

fn problem<'w>(runs: Runs<'_, '_>, premise: Term, ways: impl IntoIterator<Item = &'w Way>) -> Problem {
    let ways = ways.into_iter().map(|way| (way.condition, way.kind.batch()));
    Problem { is_committed: false, ..committed(runs, premise, ways) }
}

/// One of several problems that must all be solved with the same choices of the source's.
pub(crate) fn committed(runs: Runs<'_, '_>, premise: Term, ways: impl IntoIterator<Item = (Term, usize)>) -> Problem {
    let has_choices = !runs.world.choices(Side::Source).is_empty();
    let results = runs.target.steps.iter().filter(|_| has_choices).flat_map(|step| &step.result).flat_map(|it| &it.1);
    let lanes = runs.world.arguments().iter().flatten().chain(results);
    let mut hints: Vec<_> = lanes.map(|lane| lane.bits).collect();
    hints.extend(runs.world.choices(Side::Target).iter().map(|choice| choice.variable));
    Problem { premise, ways: ways.into_iter().collect(), hints, is_committed: true }
}

fn conclude(effort: &mut Effort<'_>, runs: Runs<'_, '_>, goal: Goal, depth: Depth) -> Step {
    let (world, t) = (runs.world, runs.world.t);
    let ways = if goal == Goal::Refinement { runs.ways() } else { claims::unsafe_ways(runs) };
    if world.overran.get() {
        return Step::Done(Conclusion::Stopped(Stop::Timeout));
    }
    let ((defined, unclear), exceeds) = match goal {
        Goal::Refinement => (causality::premise(runs, &ways), runs.source.exceeds_bound),
        Goal::Speculatable => ((Term::TRUE, Term::FALSE), Term::FALSE),
    };
    let premise = t.and(defined, t.not(exceeds));
    let exceeds = t.or(exceeds, runs.target.exceeds_bound);
    let mut search = Search::new(world, effort, problem(runs, premise, &ways));
    let finding = match search.test() {
        Some(model) => Finding::Failure(model),
        None if exceeds == Term::FALSE && search.is_trivial() => Finding::Proof,
        None if depth == Depth::Testing || exceeds != Term::FALSE && depth == Depth::UnlessBounded => {
            return Step::Done(Conclusion::Tested);
        }
        None => search.solve(),
    };
    Step::Done(match finding {
        Finding::Open(reason) => Conclusion::Undecided(reason),
        Finding::Failure(_) if world.copied_choices() => return Step::Exactly,
        Finding::Failure(_) if world.restricted_source() => return Step::WhollyUndef,
        Finding::Failure(model) => return refute(effort, runs, (premise, unclear), &ways, model),
        Finding::Proof if exceeds == Term::FALSE => Conclusion::Proved { vacuous: search.is_vacuous() },
        Finding::Proof => judge_bound(effort, runs, defined, &ways, exceeds),
    })
}

/// There is no failure within the bound. That is a proof if no defined execution goes past it.
fn judge_bound(effort: &mut Effort<'_>, runs: Runs<'_, '_>, defined: Term, ways: &[Way], exceeds: Term) -> Conclusion {
    let (world, t) = (runs.world, runs.world.t);
    // One choice of the source's must both avoid every failure and stay within the bound.
    let is_tied = t.marks(t.or(exceeds, t.not(defined))) & mark::SOURCE != 0;
    let proved = effort.within(0.3, |effort| {
        let mut strict = problem(runs, defined, ways.iter().filter(|_| is_tied));
        strict.ways.push((exceeds, 0));
        let mut search = Search::new(world, effort, strict);
        (search.test().is_none() && matches!(search.solve(), Finding::Proof)).then(|| search.is_vacuous())
    });
    if let Some(vacuous) = proved {
        return Conclusion::Proved { vacuous };
    }
    let bound = world.settings.unroll;
    match Search::new(world, effort, problem(runs, t.and(defined, t.not(exceeds)), [])).possibility(0.5) {
        Ok(true) if bound == 0 => Conclusion::Uniterated,
        Ok(true) => Conclusion::Bounded(bound),
        Ok(false) => Conclusion::Unfinished(bound),
        Err(reason) => Conclusion::Undecided(reason),
    }
}

/// There is no proof. Looks for a counterexample that rests on no approximation.
fn refute(
    effort: &mut Effort<'_>,
    runs: Runs<'_, '_>,
    (premise, unclear): (Term, Term),
    ways: &[Way],
    model: Model,
) -> Step {
    let (world, t) = (runs.world, runs.world.t);
    let mut approximations = runs.approximations();
    approximations.extend((unclear != Term::FALSE).then(|| (unclear, causality::UNCLEAR.to_owned())));
    let premise = t.and(premise, t.not(t.any(approximations.iter().map(|it| it.0))));
    let real: Vec<_> = ways.iter().filter(|way| way.kind.doubt().is_none()).cloned().collect();
    let share = if runs.source.opaque_bodies.is_empty() && runs.target.opaque_bodies.is_empty() { 1.0 } else { 0.1 };
    effort.within(share, |effort| {
        let mut search = Search::new(world, effort, problem(runs, premise, &real));
        let is_exact = approximations.is_empty() && real.len() == ways.len();
        let found = if is_exact {
            Some(model.clone())
        } else {
            let numbers = [&runs.source.read_as_numbers[..], &runs.target.read_as_numbers].concat();
            let plain = search.without_provenance(model.clone(), &numbers);
            search.adopt(plain).or_else(|| search.adopt(model.clone())).or_else(|| search.test())
        };
        let Finding::Failure(found) = found.map_or_else(|| search.solve(), Finding::Failure) else {
            let doubts = ways.iter().filter_map(|way| Some((way.condition, way.kind.doubt()?)));
            let excuses: Vec<_> =
                doubts.chain(approximations.iter().map(|(when, why)| (*when, why.as_str()))).collect();
            let conditions = t.substitute(&excuses.iter().map(|it| it.0).collect::<Vec<_>>(), search.first_guess());
            let culprit = model.eval_all(t, &conditions).iter().position(|holds| holds.is_one()).unwrap_or(0);
            return Step::Done(Conclusion::Open(excuses[culprit].1.to_owned()));
        };
        let found = search.minimise(found);
        match partners::objection(runs, &real, &found, search.first_guess()) {
            Some(partners::Objection::Better(partners)) => return Step::Repair(partners),
            Some(partners::Objection::Unclear) => return Step::Done(Conclusion::Open(partners::UNCLEAR.into())),
            None => {}
        }
        Step::Done(match explain::counterexample(runs, (premise, &real), found, search.first_guess()) {
            Some((reason, counterexample)) => Conclusion::Refuted(reason, Box::new(counterexample)),
            None => Conclusion::Open("a counterexample was found, but it did not replay".into()),
        })
    })
}
