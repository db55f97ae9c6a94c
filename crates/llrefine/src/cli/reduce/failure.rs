//! What must stay the same, so that reduction does not drift to another bug.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use llrefine_check::{FunctionResult, Obligation, Step, Trace};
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
    /// For the source and the target, shapes of instructions of which one must still matter, if there are any.
    culprits: [BTreeSet<String>; 2],
}

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"%[-\w$.]+|%"[^"]*"|[!#]\d+"#).expect("the pattern is valid"));

/// A digest of an instruction, whatever its values are called.
fn shape(instruction: &str) -> String {
    blake3::hash(NAME.replace_all(instruction.trim(), "").as_bytes()).to_hex()[..16].to_owned()
}

/// The steps that a run's effects and outcome depend on, last first.
fn live_steps(run: &Trace) -> impl Iterator<Item = &Step> {
    let mut used = BTreeSet::new();
    run.steps.iter().rev().filter(move |step| {
        let mut names = NAME.find_iter(&step.text).map(|name| name.as_str());
        let result = if step.text.starts_with('%') { names.next() } else { None };
        let is_live = !step.text.starts_with(';') && (step.note.is_some() || result.is_none_or(|it| used.contains(it)));
        if is_live {
            used.extend(names);
        }
        is_live
    })
}

/// The instructions of a run that the other function lacks: those where the fault begins, or failing that, those that
/// compute something.
fn culprits(run: &Trace, other: &str) -> BTreeSet<String> {
    let shared: BTreeSet<_> = other.lines().map(shape).collect();
    let own: Vec<_> = live_steps(run).filter(|step| !shared.contains(&shape(&step.text))).collect();
    let rank = |step: &Step| (step.note.is_some(), step.value.is_some());
    let best = own.iter().map(|step| rank(step)).max();
    own.iter().filter(|step| Some(rank(step)) == best).take(MOST_CULPRITS).map(|step| shape(&step.text)).collect()
}

impl Failure {
    /// No pass ties the two sides of a plain pair together, so any two functions that differ would do for a failure.
    /// Each must therefore keep an instruction that the other lacks.
    pub fn of(Outcome { result, listing, .. }: &Outcome, is_plain_pair: bool) -> Option<Self> {
        let found = result.counterexample.as_ref()?;
        let culprits = if is_plain_pair {
            [culprits(&found.source, &listing.target), culprits(&found.target, &listing.source)]
        } else {
            Default::default()
        };
        let (function, obligation) = (result.function.clone(), found.obligation);
        Some(Self { function, obligation, needs_undef: found.needs_undef, culprits })
    }

    pub fn is_in(&self, result: &FunctionResult) -> bool {
        let keeps = |(culprits, run): (&BTreeSet<_>, _)| {
            culprits.is_empty() || live_steps(run).any(|step| culprits.contains(&shape(&step.text)))
        };
        result.function == self.function
            && result.counterexample.as_ref().is_some_and(|found| {
                found.obligation == self.obligation
                    && (self.needs_undef || !found.needs_undef)
                    && self.culprits.iter().zip([&found.source, &found.target]).all(keeps)
            })
    }
}
