//! Checks the rewriter against the evaluator and Z3, and those two against each other.

mod floats;
mod fuzz;
mod random;
mod rules;
mod solver;
mod table;

use std::time::{Duration, Instant};

use llrefine_smt::{Answer, Config, Solver, SolverConfig, Term, Terms};

fn distant_deadline() -> Instant {
    Instant::now() + Duration::from_secs(600)
}

fn without_rewriting() -> Terms {
    Terms::new(Config { rewrite: false })
}

/// Z3's own answer, with no shortcut taken.
fn ask_z3(terms: &Terms, formula: Term) -> Answer {
    Solver::new(SolverConfig::plain(distant_deadline())).check(terms, formula)
}

/// How many seeds a fuzz test tries. `FUZZ_SCALE` multiplies it for a longer run.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("FUZZ_SCALE").map_or(1, |scale| scale.parse().expect("FUZZ_SCALE is a number"))
}
