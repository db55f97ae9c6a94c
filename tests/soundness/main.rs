//! llrefine's verdicts, held against the interpreter, against `lli` and against each other.
//!
//! `SOUNDNESS_PAIRS` and `SOUNDNESS_SEED` set how much is generated, and what. `SOUNDNESS_MILLISECONDS` is the time
//! for one generated pair. `./dev soundness` is the long run.

mod corpus;
mod edits;
mod execution;
mod faults;
mod generated;
mod pairs;
mod referee;
mod rows;

use std::collections::BTreeMap;
use std::time::Duration;

use llrefine::{FunctionResult, Options, Registry, Shortcut, Verdict};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

fn pairs_wanted() -> u64 {
    setting("SOUNDNESS_PAIRS", 1200)
}

/// The seed of the first case. Each later case takes the next, so any one can be run alone.
fn first_seed() -> u64 {
    setting("SOUNDNESS_SEED", 1)
}

fn options(semantics: &str, disabled: &[Shortcut]) -> Options {
    let mut options = Options::new(Registry::builtin().parse(semantics).unwrap());
    options.disabled.extend(disabled);
    (options.timeout, options.budget) = (Duration::from_secs(5), Some(2_000_000));
    options
}

/// Makes an error of a panic, so that the caller can say which case it was.
fn guarded<T>(work: impl FnOnce() -> Result<T, llrefine::Error>) -> Result<T, String> {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    outcome.map_err(|_| "llrefine panicked")?.map_err(|error| error.to_string())
}

fn check(module: &str, options: &Options) -> Result<Vec<FunctionResult>, String> {
    guarded(|| llrefine::check_within(module.as_bytes(), options))
}

fn is_decided(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Correct | Verdict::Incorrect)
}

/// What one test has seen.
#[derive(Default)]
struct Tally {
    counts: BTreeMap<String, u64>,
    disagreements: Vec<String>,
}

impl Tally {
    fn count(&mut self, what: impl Into<String>) {
        *self.counts.entry(what.into()).or_default() += 1;
    }

    fn of(&self, what: &str) -> u64 {
        self.counts.get(what).copied().unwrap_or(0)
    }

    fn decided(&self) -> u64 {
        self.of("correct") + self.of("incorrect")
    }

    /// Prints the counts, and fails with the shortest disagreements if there are any.
    #[expect(clippy::print_stdout, reason = "the counts are the result of a long run")]
    fn conclude(&mut self, title: &str) {
        let counts: Vec<_> = self.counts.iter().map(|(what, count)| format!("{count:>9}  {what}\n")).collect();
        println!("\n{title}\n{}{:>9}  disagreements", counts.concat(), self.disagreements.len());
        self.disagreements.sort_by_key(String::len);
        self.disagreements.truncate(50);
        assert!(self.disagreements.is_empty(), "\n{}", self.disagreements.join("\n"));
    }
}
