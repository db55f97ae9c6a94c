//! The calls into Z3. A query arrives as SMT-LIB, so a dumped file is exactly what was solved.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use z3::ast::{BV, Bool, Int};
use z3::{Params, SatResult, StatisticsValue, Tactic};

use super::answer::Undecided;
use super::smtlib::{Logic, Name};
use crate::{Bv, Sort, Term, TermMap};

/// The oldest Z3 that the bindings support.
pub const MINIMUM_Z3: (u32, u32, u32) = (4, 13, 3);

/// Z3's SMT core starts four times as fast as its SAT solver but scales worse, so it gets a short trial first.
const TRIAL_RESOURCES: u64 = 100_000;

/// The version of the Z3 library that this process loaded.
pub fn z3_version() -> (u32, u32, u32) {
    let text = z3::full_version().trim_start_matches("Z3");
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
    let mut next = || numbers.next().unwrap_or(0);
    (next(), next(), next())
}

/// Makes Z3 give up when it has allocated this much. Z3 has one such limit for the whole process.
///
/// A context keeps what it had allocated when it ran out. Solvers without a budget share one for each
/// thread, so after "out of memory" their later queries may fail too, and the process should be replaced.
pub fn set_memory_limit(megabytes: u64) {
    z3::set_global_param("memory_max_size", &megabytes.min(u32::MAX.into()).to_string());
}

pub(super) struct Request<'a> {
    pub script: &'a str,
    pub logic: Logic,
    /// The declared constants whose values to read.
    pub wanted: Vec<(Term, Sort)>,
    pub timeout: Duration,
    pub resources: Option<u64>,
    /// Z3's search depends on what its context has seen, so this asks for a fresh one.
    pub reproducible: bool,
}

/// The outcome, and the resource units that it took.
pub(super) fn solve(request: &Request<'_>) -> (Result<Option<Values>, Undecided>, u64) {
    if request.reproducible { z3::with_z3_config(&z3::Config::new(), || run(request)) } else { run(request) }
}

fn run(request: &Request<'_>) -> (Result<Option<Values>, Undecided>, u64) {
    let started = Instant::now();
    let attempt = |solver: &z3::Solver, resources| attempt(solver, request, started, resources);
    let first = pipeline(if request.logic.floats { &["qffp"] } else { &["simplify", "smt"] });
    first.from_string(request.script);
    let assertions = first.get_assertions();
    if assertions.is_empty() {
        return (Err(Undecided::Other("Z3 could not read the query, and may be out of memory".into())), 0);
    }
    let trial = TRIAL_RESOURCES + 4 * request.script.len() as u64;
    if request.logic.floats || request.logic.functions || request.resources.is_some_and(|left| left <= trial) {
        return attempt(&first, request.resources);
    }
    let (outcome, used) = attempt(&first, Some(trial));
    if outcome.is_ok() || started.elapsed() >= request.timeout {
        return (outcome, used);
    }
    drop(first);
    let second = pipeline(&["simplify", "bit-blast", "aig", "sat"]);
    assertions.iter().for_each(|assertion| second.assert(assertion));
    let (outcome, more) = attempt(&second, request.resources.map(|left| left.saturating_sub(used)));
    (outcome, used + more)
}

fn pipeline(steps: &[&str]) -> z3::Solver {
    steps[1..].iter().fold(Tactic::new(steps[0]), |before, step| before.and_then(&Tactic::new(step))).solver()
}

fn attempt(
    solver: &z3::Solver,
    request: &Request<'_>,
    started: Instant,
    resources: Option<u64>,
) -> (Result<Option<Values>, Undecided>, u64) {
    // Z3 reads both zero and the maximum as no limit.
    let limit = |amount: u128| u32::try_from(amount).unwrap_or(u32::MAX).clamp(1, u32::MAX - 1);
    let mut params = Params::new();
    params.set_u32("timeout", limit(request.timeout.saturating_sub(started.elapsed()).as_millis() + 1));
    if let Some(resources) = resources {
        params.set_u32("rlimit", limit(resources.into()));
    }
    params.set_bool("ctrl_c", false);
    solver.set_params(&params);
    let before = resources_used(solver);
    let result = solver.check();
    let used = resources_used(solver).saturating_sub(before);
    let outcome = match result {
        SatResult::Unsat => Ok(None),
        SatResult::Sat => solver
            .get_model()
            .map(|model| Some(values(&model, request)))
            .ok_or(Undecided::Other("Z3 gave no model".into())),
        SatResult::Unknown => Err(explain(&solver.get_reason_unknown().unwrap_or_default())),
    };
    (outcome, used)
}

/// The count since the context was made.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "Z3 reports a large count as a double")]
fn resources_used(solver: &z3::Solver) -> u64 {
    match solver.get_statistics().value("rlimit count") {
        Some(StatisticsValue::UInt(count)) => count.into(),
        Some(StatisticsValue::Double(count)) => count as u64,
        None => 0,
    }
}

/// Z3 gives its reason as text only.
fn explain(reason: &str) -> Undecided {
    if reason.contains("memory") || reason.contains("memout") {
        Undecided::Memory
    } else if reason.contains("resource") {
        Undecided::Budget
    } else if reason.contains("timeout") || reason.contains("canceled") {
        Undecided::Timeout
    } else {
        Undecided::Other(format!("Z3 gave up: {reason}"))
    }
}

fn values(model: &z3::Model, request: &Request<'_>) -> Values {
    let read = |name: String, sort| match sort {
        Sort::Bool => model.get_const_interp(&Bool::new_const(name))?.as_bool().map(Bv::from_bool),
        Sort::Bv(width) if request.logic.integers => {
            let digits = model.get_const_interp(&Int::new_const(name))?.to_string();
            Some(Bv::from_big(width, &digits.parse().ok()?))
        }
        Sort::Bv(width) => numeral(&model.get_const_interp(&BV::new_const(name, width))?, width),
    };
    request.wanted.iter().filter_map(|&(term, sort)| Some((term, read(Name(term).to_string(), sort)?))).collect()
}

fn numeral(value: &BV, width: u32) -> Option<Bv> {
    if let Some(small) = value.as_u64() {
        return Some(Bv::new(width, small.into()));
    }
    let text = value.to_string();
    let (radix, digits) = text.strip_prefix("#x").map(|digits| (16, digits)).or(Some(2).zip(text.strip_prefix("#b")))?;
    Some(Bv::from_big(width, &BigUint::parse_bytes(digits.as_bytes(), radix)?))
}

/// Z3's values for the variables, applications and opaque terms of a query.
pub(crate) type Values = TermMap<Bv>;
