//! What must stay the same, so that reduction does not drift to another bug.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use llrefine_check::{FunctionResult, Obligation, Step};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::engine::Outcome;

/// The failure travels in one command-line argument, whose length is limited.
const MOST_CULPRITS: usize = 50;

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub function: String,
    obligation: Obligation,
    needs_undef: bool,
    /// Digests of instructions, of which the target must still run one, if there are any.
    culprits: BTreeSet<String>,
}

/// A digest of an instruction, whatever its values are called.
fn shape(instruction: &str) -> String {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"%[-\w$.]+|%"[^"]*"|[!#]\d+"#).expect("the pattern is valid"));
    blake3::hash(NAME.replace_all(instruction.trim(), "").as_bytes()).to_hex()[..16].to_owned()
}

impl Failure {
    /// No pass ties the two sides of a plain pair together, so any two functions that differ would do for a failure.
    /// Its target must keep an instruction that the source lacks: the one where the fault begins, if it is known.
    pub fn of(Outcome { result, listing, .. }: &Outcome, is_plain_pair: bool) -> Option<Self> {
        let found = result.counterexample.as_ref()?;
        let mut culprits = BTreeSet::new();
        if is_plain_pair {
            let shared: BTreeSet<_> = listing.source.lines().map(shape).collect();
            let is_new = |step: &&Step| !step.text.starts_with(';') && !shared.contains(&shape(&step.text));
            let (noted, others): (Vec<_>, Vec<_>) =
                found.target.steps.iter().filter(is_new).partition(|step| step.note.is_some());
            let steps = if noted.is_empty() { others } else { noted };
            culprits.extend(steps.iter().take(MOST_CULPRITS).map(|step| shape(&step.text)));
        }
        let (function, obligation) = (result.function.clone(), found.obligation);
        Some(Self { function, obligation, needs_undef: found.needs_undef, culprits })
    }

    pub fn is_in(&self, result: &FunctionResult) -> bool {
        result.function == self.function
            && result.counterexample.as_ref().is_some_and(|found| {
                let runs_a_culprit = found.target.steps.iter().any(|step| self.culprits.contains(&shape(&step.text)));
                found.obligation == self.obligation
                    && (self.needs_undef || !found.needs_undef)
                    && (self.culprits.is_empty() || runs_a_culprit)
            })
    }
}
