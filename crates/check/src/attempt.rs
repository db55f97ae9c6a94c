//! One encoding of a pair, and what can be concluded from it.

use std::collections::BTreeSet;

use llrefine_encode::{PairContext, Runs, Settings, Stop, Subject, Variation};
use llrefine_kernel::region::{FailureCondition, FailureKind, Obligation, Partners, Question, Region};
use llrefine_kernel::{Claim, Proof, Rejection};
use llrefine_semantics::Reading;
use llrefine_smt::{Model, Term, Undecided};

use crate::budget::Budget;
use crate::concrete::Guide;
use crate::search::{Finding, Search};
use crate::{Counterexample, explain, partners, second_opinion};

const LATE_UB: &str = "the source has undefined behavior only after an event that the target does not have";
const PARTLY_UNDEF: &str = "the target may differ on an input that is only partly undef, such as `or undef, 1`";
const PRIVATE_CONTENTS: &str = "a private variable is left with other contents, and whether that shows is not modelled";
/// How often the allocations are paired anew for one counterexample.
const REPAIRS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) enum Conclusion {
    Proved {
        proof: Proof,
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

impl From<Rejection> for Conclusion {
    fn from(rejection: Rejection) -> Self {
        match rejection {
            Rejection::Stopped(stop) => Self::Stopped(stop),
            rejection => Self::Open(rejection.to_string()),
        }
    }
}

impl From<(String, Counterexample)> for Conclusion {
    fn from((reason, counterexample): (String, Counterexample)) -> Self {
        Self::Refuted(reason, Box::new(counterexample))
    }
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
    /// The body would be proved if no input were undef.
    pub hinges_on_undef: bool,
    /// How many terms, steps and conjuncts it took.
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
            hinges_on_undef: false,
            work: 0,
        }
    }

    pub fn resting_on(runs: Runs<'_, '_>, conclusion: Conclusion) -> Self {
        // Each event that may not return is a way out, whose condition has a conjunct for every earlier one.
        let exits = runs.target.events.iter().filter(|event| event.may_stop).count();
        let work = runs.context.t.len() + runs.source.steps.len() + runs.target.steps.len() + exits * exits;
        let mut attempt = Self { work, ..Self::new(conclusion) };
        for run in [runs.source, runs.target] {
            attempt.assumptions.extend(run.assumptions.iter().map(ToString::to_string));
            attempt.opaque_bodies.extend(run.opaque_bodies.iter().map(|&name| name.to_owned()));
        }
        attempt
    }

    pub fn proof(&self) -> Option<&Proof> {
        if let Conclusion::Proved { proof, .. } = &self.conclusion { Some(proof) } else { None }
    }

    pub fn is_decided(&self) -> bool {
        matches!(self.conclusion, Conclusion::Proved { .. } | Conclusion::Refuted(..))
    }

    pub fn is_answer(&self) -> bool {
        self.is_decided() || matches!(self.conclusion, Conclusion::Bounded(_))
    }
}

/// A pair, with how to read it and what to show.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub source: Subject<'a>,
    pub target: Subject<'a>,
    pub reading: &'a Reading<'a>,
    pub claim: Claim,
}

impl<'a> Task<'a> {
    pub fn subjects(self) -> [Subject<'a>; 2] {
        [self.source, self.target]
    }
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
    /// The failure may come from not holding the source to its promises about aliasing.
    ExactAliasing,
    /// The failure may come from holding the source to the target's choices.
    Exactly,
    /// The failure may come from holding the source to the members of an input that the target picks.
    WhollyUndef,
    /// The failure may come from how the allocations were paired.
    Repair(Partners),
    /// The interpreter has yet to see this counterexample.
    Replay(Box<(String, Counterexample, Guide)>),
}

pub(crate) fn varied(settings: &Settings, variation: Variation) -> Settings {
    let only_refutes = variation.only_refutes();
    Settings {
        variation: Some(variation),
        partial_sets: settings.partial_sets && !only_refutes,
        undef_inputs: settings.undef_inputs && (!only_refutes || variation == Variation::TwoValuedInputs),
        ..settings.clone()
    }
}

/// Encodes a pair in the usual way, and if the model is what leaves it open, in the variations that may help.
pub(crate) fn attempt(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings, depth: Depth) -> Attempt {
    let mut variations = Vec::new();
    let usual = encode(budget, task, settings, depth, &mut variations);
    let is_open = matches!(usual.conclusion, Conclusion::Open(_)) && task.claim == Claim::Refinement;
    for variation in variations.into_iter().filter(|_| is_open) {
        let (only_refutes, settings) = (variation.only_refutes(), varied(settings, variation));
        let share = if only_refutes { 0.15 } else { 0.7 };
        let other = budget.within(share, |budget| encode(budget, task, &settings, depth, &mut Vec::new()));
        let is_progress = other.is_answer() || matches!(other.conclusion, Conclusion::Tested);
        if matches!(other.conclusion, Conclusion::Refuted(..)) || is_progress && !only_refutes {
            return other;
        }
    }
    usual
}

/// Starts with the cheapest encoding, and makes it more exact until a failure can be trusted.
fn encode(
    budget: &mut Budget<'_>,
    task: Task<'_>,
    settings: &Settings,
    depth: Depth,
    variations: &mut Vec<Variation>,
) -> Attempt {
    let mut settings = Settings { deadline: budget.solver.deadline(), ..settings.clone() };
    let (mut partners, mut repairs) = (Vec::new(), 0);
    loop {
        let terms = budget.new_terms();
        let context = match PairContext::new(&terms, task.reading, task.source, task.target, settings.clone()) {
            Ok(context) => context,
            Err(stop) => return Attempt::new(Conclusion::Stopped(stop)),
        };
        budget.count("encodings");
        if variations.is_empty() {
            *variations = context.helpful_variations();
        }
        // Unless a counterexample has shown better, allocations are paired as they escape.
        let mut by_escapes = None;
        let region = Region::new(&context, task.claim, &partners, |runs| {
            by_escapes = if partners.is_empty() { partners::by_escapes(runs) } else { None };
            by_escapes.clone()
        });
        let region = match region {
            Ok(region) => region,
            Err(rejection) => return Attempt::new(rejection.into()),
        };
        partners = by_escapes.unwrap_or(partners);
        let runs = region.runs();
        match conclude(budget, &region, depth) {
            Step::Done(Conclusion::Bounded(_)) if !settings.partial_sets => {
                return Attempt::resting_on(runs, Conclusion::Open(PARTLY_UNDEF.into()));
            }
            Step::ExactAliasing => settings.exact_aliasing = true,
            Step::WhollyUndef => {
                settings.partial_sets = false;
                variations.push(Variation::TwoValuedInputs);
            }
            Step::Done(conclusion @ Conclusion::Proved { vacuous: false, .. }) if task.claim == Claim::Refinement => {
                return Attempt {
                    always_poison: is_always_poison(budget, runs),
                    ..Attempt::resting_on(runs, conclusion)
                };
            }
            Step::Done(conclusion) => return Attempt::resting_on(runs, conclusion),
            Step::Replay(found) => {
                let reviewed = second_opinion::review(budget, (task.subjects(), task.reading, task.claim), *found);
                return Attempt::resting_on(runs, reviewed.map_or_else(Conclusion::Open, Conclusion::from));
            }
            Step::Exactly => settings.copy_choices = false,
            Step::Repair(_) if repairs == REPAIRS => {
                return Attempt::resting_on(runs, Conclusion::Open(partners::UNCLEAR.into()));
            }
            Step::Repair(better) => (partners, repairs) = (better, repairs + 1),
        }
    }
}

/// Whether the source is known to return poison wherever it is defined and ends.
fn is_always_poison(budget: &mut Budget<'_>, runs: Runs<'_, '_>) -> bool {
    let (t, poison) = (runs.context.t, runs.source_returns_poison());
    let otherwise = t.and(runs.source_is_defined(), t.not(poison));
    poison != Term::FALSE && Search::new(runs, budget, question(otherwise, &[]), &[]).is_vacuous()
}

fn question(premise: Term, failures: &[FailureCondition]) -> Question {
    Question { premise, failures: failures.iter().map(|failure| failure.condition).collect() }
}

fn conclude(budget: &mut Budget<'_>, region: &Region<'_>, depth: Depth) -> Step {
    let (runs, is_whole) = (region.runs(), region.exceeds_bound() == Term::FALSE);
    let mut search = Search::new(runs, budget, region.within_bound(), region.failures());
    let finding = match search.test() {
        Some(model) => Finding::Failure(model),
        None if is_whole && search.is_trivial() => Finding::Refuted,
        None if depth == Depth::Testing || !is_whole && depth == Depth::UnlessBounded => {
            return Step::Done(Conclusion::Tested);
        }
        None => search.solve(),
    };
    Step::Done(match finding {
        Finding::Open(reason) => Conclusion::Undecided(reason),
        Finding::Failure(_) if runs.context.skipped_aliasing() => return Step::ExactAliasing,
        Finding::Failure(_) if runs.context.copied_choices() => return Step::Exactly,
        Finding::Failure(_) if runs.context.restricted_source() => return Step::WhollyUndef,
        Finding::Failure(model) => return refute(budget, region, model),
        Finding::Refuted if is_whole => proved(region.conclude(&[&search.obligation]), &mut search),
        Finding::Refuted => {
            let within = search.obligation;
            judge_bound(budget, region, &within)
        }
    })
}

fn proved(proof: Result<Proof, Rejection>, search: &mut Search<'_, '_, '_>) -> Conclusion {
    match proof {
        Ok(proof) => Conclusion::Proved { proof, vacuous: search.is_vacuous() },
        Err(Rejection::NarrowInputs) => Conclusion::Open(PARTLY_UNDEF.into()),
        Err(rejection) => rejection.into(),
    }
}

/// There is no failure within the bound. That is a proof if no defined execution goes past it.
fn judge_bound<'a>(budget: &mut Budget<'_>, region: &Region<'a>, within: &Obligation<'a>) -> Conclusion {
    let (runs, t) = (region.runs(), region.runs().context.t);
    let beyond = region.beyond_bound();
    let finishes = t.and(beyond.premise, t.not(region.exceeds_bound()));
    let whole = budget.within(0.3, |budget| {
        let mut search = Search::new(runs, budget, beyond, region.failures());
        let is_refuted = search.test().is_none() && matches!(search.solve(), Finding::Refuted);
        is_refuted.then(|| proved(region.conclude(&[within, &search.obligation]), &mut search))
    });
    let bound = runs.context.settings.unroll;
    whole.unwrap_or_else(|| match Search::new(runs, budget, question(finishes, &[]), &[]).possibility(0.5) {
        Ok(true) if bound == 0 => Conclusion::Uniterated,
        Ok(true) => Conclusion::Bounded(bound),
        Ok(false) => Conclusion::Unfinished(bound),
        Err(reason) => Conclusion::Undecided(reason),
    })
}

/// The failures, where a difference in a variable that nobody may be able to read is an unchecked obligation.
fn doubting_private_contents(context: &PairContext<'_>, failures: &[FailureCondition]) -> Vec<FailureCondition> {
    let (t, unshown, mut found) = (context.t, context.unshown_variables(), failures.to_vec());
    for (index, failure) in failures.iter().enumerate() {
        let FailureKind::Memory(_, mismatch) = &failure.kind else { continue };
        let is_private = t.any(unshown.iter().map(|&it| t.eq(it, mismatch.object)));
        if is_private != Term::FALSE {
            found[index].condition = t.and(failure.condition, t.not(is_private));
            let kind = FailureKind::UncheckedObligation(PRIVATE_CONTENTS.into());
            found.push(FailureCondition { condition: t.and(failure.condition, is_private), kind });
        }
    }
    found
}

/// There is no proof. Looks for a counterexample that rests on no approximation.
fn refute(budget: &mut Budget<'_>, region: &Region<'_>, model: Model) -> Step {
    let (runs, premise, unclear) = (region.runs(), region.within_bound().premise, region.unclear());
    let (t, failures) = (runs.context.t, doubting_private_contents(runs.context, region.failures()));
    let mut approximations = runs.approximations();
    approximations.extend((unclear != Term::FALSE).then(|| (unclear, LATE_UB.to_owned())));
    let premise = t.and(premise, t.not(t.any(approximations.iter().map(|it| it.0))));
    let real: Vec<_> =
        failures.iter().filter(|failure| failure.kind.unchecked_obligation().is_none()).cloned().collect();
    let share = if runs.source.opaque_bodies.is_empty() && runs.target.opaque_bodies.is_empty() { 1.0 } else { 0.1 };
    budget.within(share, |budget| {
        let mut search = Search::new(runs, budget, question(premise, &real), &real);
        let is_exact = approximations.is_empty() && real.len() == failures.len();
        let found = if is_exact {
            Some(model.clone())
        } else {
            let numbers = [&runs.source.read_as_numbers[..], &runs.target.read_as_numbers].concat();
            let plain = search.without_provenance(model.clone(), &numbers);
            search.adopt(plain).or_else(|| search.adopt(model.clone())).or_else(|| search.test())
        };
        let Finding::Failure(found) = found.map_or_else(|| search.solve(), Finding::Failure) else {
            let unchecked_obligations =
                failures.iter().filter_map(|failure| Some((failure.condition, failure.kind.unchecked_obligation()?)));
            let excuses: Vec<_> =
                unchecked_obligations.chain(approximations.iter().map(|(when, why)| (*when, why.as_str()))).collect();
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
        match explain::counterexample(runs, (premise, &real), found, search.first_guess()) {
            Some(found) => Step::Replay(Box::new(found)),
            None => Step::Done(Conclusion::Open("a counterexample was found, but it did not replay".into())),
        }
    })
}
