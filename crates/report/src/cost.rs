//! What a proposal costs on real code: the steps of pipelines whose verdicts it changes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use llrefine_check::{FunctionResult, Obligation, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Listing, count};

/// The steps of the pipelines that were followed. A step is one pass's change to one function.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Cost {
    /// How many there are.
    pub steps: usize,
    /// How many consulted an axis on which the semantics differ, and so were checked again.
    pub checked_again: usize,
    /// One for each column.
    pub readings: Vec<ReadingCost>,
}

/// The steps under one semantics, and how they differ from those under the first.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct ReadingCost {
    /// The column's name.
    pub semantics: String,
    /// How many have each verdict.
    pub verdicts: BTreeMap<Verdict, usize>,
    /// By pass, how many it makes `incorrect` that are `correct` under the first.
    pub made_incorrect: BTreeMap<String, usize>,
    /// By pass, how many it makes `correct` that are `incorrect` under the first.
    pub made_correct: BTreeMap<String, usize>,
    /// How many were checked again, and are undecided under it or under the first. Any of them might differ too.
    pub undecided: usize,
    /// Those of both kinds, grouped.
    pub causes: Vec<Cause>,
}

/// The steps of one pass whose verdict a semantics changes for one reason.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Cause {
    /// The pass.
    pub pass: String,
    /// What the semantics makes them.
    pub verdict: Verdict,
    /// Why the example is `incorrect`, where it is.
    pub reason: String,
    /// How many steps there are.
    pub steps: usize,
    /// The row that the example comes from.
    pub row: String,
    /// Two modules if it has been reduced, and else the two functions.
    pub example: Listing,
    /// Whether it has been.
    pub is_reduced: bool,
}

impl Cause {
    /// What two `incorrect` results have in common if they have one cause.
    pub fn kind(result: &FunctionResult) -> Option<(Obligation, String)> {
        let obligation = result.counterexample.as_ref()?.obligation;
        // Other reasons differ in their values, and these only in the names that they give.
        let is_fixed = |word: &&str| obligation == Obligation::UndefinedBehavior && !word.contains(['%', '@']);
        Some((obligation, result.reason.split(' ').filter(is_fixed).collect()))
    }

    pub(crate) fn headline(&self, semantics: &str) -> String {
        let Self { pass, verdict, reason, row, .. } = self;
        let example = if self.is_reduced { "Reduced from" } else { "It could not be reduced from" };
        let reason =
            if *verdict == Verdict::Correct { format!("Otherwise {reason}") } else { format!("Under it {reason}") };
        format!("{semantics} makes {} of {pass} {verdict}. {reason}. {example} {row}.", count(self.steps, "step"))
    }
}

/// Some counts, each before its name, with the greatest first.
pub(crate) fn ranked<'n>(counts: impl IntoIterator<Item = (&'n String, &'n usize)>) -> Vec<String> {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|it| Reverse(it.1));
    counts.into_iter().map(|(name, count)| format!("{count} {name}")).collect()
}

impl Cost {
    /// Nothing yet, for columns of these names.
    pub fn new(columns: &[String]) -> Self {
        let reading = |name: &String| ReadingCost { semantics: name.clone(), ..ReadingCost::default() };
        Self { readings: columns.iter().map(reading).collect(), ..Self::default() }
    }

    /// Counts a step. It has a result for each column, with whether that was checked on its own.
    pub fn add(&mut self, pass: &str, results: &[FunctionResult], is_checked_again: &[bool]) {
        self.steps += 1;
        self.checked_again += usize::from(is_checked_again.contains(&true));
        for ((reading, result), &is_checked_again) in self.readings.iter_mut().zip(results).zip(is_checked_again) {
            *reading.verdicts.entry(result.verdict).or_default() += 1;
            match (results[0].verdict, result.verdict) {
                (Verdict::Correct, Verdict::Incorrect) => {
                    *reading.made_incorrect.entry(pass.to_owned()).or_default() += 1
                }
                (Verdict::Incorrect, Verdict::Correct) => {
                    *reading.made_correct.entry(pass.to_owned()).or_default() += 1
                }
                (Verdict::Correct, Verdict::Correct) | (Verdict::Incorrect, Verdict::Incorrect) => {}
                _ => reading.undecided += usize::from(is_checked_again),
            }
        }
    }

    pub(crate) fn paragraphs(&self) -> Vec<(String, Vec<String>)> {
        let tally = |it: &ReadingCost| {
            let verdicts: Vec<_> = it.verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
            format!("{}: {}", it.semantics, verdicts.join(", "))
        };
        let (steps, again) = (count(self.steps, "step"), self.checked_again);
        let opening = format!("Of {steps}, {again} consulted an axis that varies, and had to be checked again:");
        let mut paragraphs = vec![(opening, self.readings.iter().map(tally).collect())];
        for reading in &self.readings[1..] {
            let moving = format!("Moving from {} to {}", self.readings[0].semantics, reading.semantics);
            for (passes, verdict) in
                [(&reading.made_incorrect, Verdict::Incorrect), (&reading.made_correct, Verdict::Correct)]
            {
                let (steps, end) = (count(passes.values().sum(), "step"), if passes.is_empty() { '.' } else { ':' });
                paragraphs.push((format!("{moving} makes {steps} {verdict}{end}"), ranked(passes)));
            }
            let open = format!("It may change {} more, which one of the two leaves undecided.", reading.undecided);
            paragraphs.extend((reading.undecided > 0).then_some((open, Vec::new())));
        }
        paragraphs
    }
}
