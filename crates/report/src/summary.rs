//! The totals of a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use llrefine_check::{FunctionResult, Obligation, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Entry, Gap, Status, Unusable, count};

const MOST_ROWS: usize = 15;

/// Counts of results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// By verdict.
    pub verdicts: BTreeMap<Verdict, usize>,
    /// By what they mean for the gate.
    pub statuses: BTreeMap<Status, usize>,
    /// Those that fail the gate, by verdict.
    pub failures: BTreeMap<Verdict, usize>,
    /// By the pass that is blamed, or else by the pipeline.
    pub passes: BTreeMap<String, BTreeMap<Verdict, usize>>,
    /// Those that are not `correct`, by verdict and the kind of reason.
    pub reasons: BTreeMap<String, usize>,
    /// Those that a known fault of LLVM's accounts for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub gaps: BTreeMap<Gap, usize>,
    /// Proofs whose source is UB on every input.
    pub vacuous: usize,
    /// Proofs whose source always returns poison.
    #[serde(default)]
    pub always_poison: usize,
    /// Proofs that had nothing to prove.
    #[serde(flatten)]
    pub idle: Idle,
    /// Results under the semantics that an `EXPECT(spec)` line names, which need not be the run's.
    #[serde(default)]
    pub with_own_semantics: usize,
    /// Results under the preset of a later LLVM, because of their file's syntax or its `opt`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub presets: BTreeMap<String, usize>,
    /// Results that were reused.
    pub cached: usize,
    /// Files or `RUN` lines that gave no result, by what they mean for the gate.
    pub unusable: BTreeMap<Status, usize>,
}

/// Counts of the functions that a transform left alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Idle {
    /// Proofs of a function that did not change.
    pub unchanged: usize,
    /// Those of them whose source is `optnone`.
    pub optnone: usize,
}

impl Idle {
    /// Counts a result, if it is such a proof.
    pub fn add(&mut self, result: &FunctionResult, optnone: bool) {
        if result.unchanged && result.verdict == Verdict::Correct {
            self.unchanged += 1;
            self.optnone += usize::from(optnone);
        }
    }

    pub(crate) fn advice(&self) -> Option<String> {
        (self.optnone > 0).then(|| {
            format!(
                "Passes skip optnone functions, which left {} unchanged. \
                 Clang marks its -O0 output so, unless given -Xclang -disable-O0-optnone.",
                self.optnone
            )
        })
    }
}

/// A reason without the values or the place that belong to one result.
pub(crate) fn kind_of(result: &FunctionResult) -> &str {
    let reason = result.reason.as_str();
    match result.counterexample.as_ref().map(|found| found.obligation) {
        Some(Obligation::Value) => "the target returns another value",
        Some(Obligation::Undef) => "the target returns undef where the source does not",
        Some(Obligation::Memory) => "the target leaves other contents in memory, or adds a store",
        Some(Obligation::Events) => "the target makes other calls, volatile accesses or atomics",
        _ if reason.starts_with("it relies on @") => "it relies on a function that has no proof",
        _ => {
            let markers = [": ", ", in `", " in @", " at `", " in `", " (in "];
            &reason[..markers.iter().filter_map(|marker| reason.find(marker)).min().unwrap_or(reason.len())]
        }
    }
}

/// Such as `3 correct, 1 incorrect`.
pub(crate) fn tally(verdicts: &BTreeMap<Verdict, usize>) -> String {
    verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect::<Vec<_>>().join(", ")
}

impl Summary {
    /// Counts a result.
    pub fn add(&mut self, entry: &Entry) {
        let verdict = entry.result.verdict;
        *self.verdicts.entry(verdict).or_default() += 1;
        *self.statuses.entry(entry.status).or_default() += 1;
        if entry.status == Status::Failed {
            *self.failures.entry(verdict).or_default() += 1;
        }
        if let Some(pass) = entry.pass.as_ref().or(entry.passes.as_ref()) {
            *self.passes.entry(pass.clone()).or_default().entry(verdict).or_default() += 1;
        }
        if verdict != Verdict::Correct {
            let kind = entry.gap.map_or_else(|| kind_of(&entry.result), |gap| gap.name());
            *self.reasons.entry(format!("{verdict}: {kind}")).or_default() += 1;
        }
        entry.gap.into_iter().for_each(|gap| *self.gaps.entry(gap).or_default() += 1);
        self.vacuous += usize::from(entry.result.vacuous);
        self.always_poison += usize::from(entry.result.always_poison);
        self.idle.add(&entry.result, entry.optnone);
        self.with_own_semantics += usize::from(entry.spec.is_some());
        entry.preset.iter().for_each(|it| *self.presets.entry(it.spec.clone()).or_default() += 1);
        self.cached += usize::from(entry.cached);
    }

    /// Counts a file that gave no result.
    pub fn add_unusable(&mut self, file: &Unusable) {
        *self.unusable.entry(file.status).or_default() += 1;
    }

    /// How many results there are.
    pub fn total(&self) -> usize {
        self.verdicts.values().sum()
    }

    /// How many results and broken files fail the gate.
    pub fn failed(&self) -> usize {
        [&self.statuses, &self.unusable].iter().filter_map(|counts| counts.get(&Status::Failed)).sum()
    }

    /// The totals by verdict, on one line.
    pub(crate) fn totals(&self) -> String {
        let mut line = count(self.total(), "result");
        if self.total() > 0 {
            line += &format!(": {}", tally(&self.verdicts));
        }
        let asides = [
            (self.idle.unchanged, "unchanged"),
            (self.vacuous, "vacuous"),
            (self.always_poison, "always poison"),
            (self.with_own_semantics, "under an EXPECT line's semantics"),
            (self.cached, "reused"),
        ];
        let presets = self.presets.iter().map(|(preset, n)| format!("{n} under {preset}, for their syntax or opt"));
        let asides = asides.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}"));
        let asides: Vec<_> = asides.chain(presets).collect();
        if !asides.is_empty() {
            line += &format!(" ({})", asides.join(", "));
        }
        line
    }

    /// Whether the gate passes, and what it let through, on one line.
    pub(crate) fn decision(&self) -> String {
        let of = |status| self.statuses.get(&status).copied().unwrap_or(0);
        let parts = [
            (of(Status::Passed), "as expected"),
            (of(Status::Failed), "failed"),
            (of(Status::Known), "in the baseline"),
            (of(Status::Allowed), "allowed"),
            (self.unusable.values().sum(), "unusable"),
        ];
        let parts: Vec<_> = parts.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}")).collect();
        let word = if self.failed() == 0 { "passes" } else { "fails" };
        format!("The gate {word}: {}", if parts.is_empty() { "nothing to check".to_owned() } else { parts.join(", ") })
    }

    /// The commonest reasons first.
    pub(crate) fn top_reasons(&self) -> Vec<(&str, usize)> {
        let mut reasons: Vec<_> = self.reasons.iter().map(|(reason, &count)| (reason.as_str(), count)).collect();
        reasons.sort_by_key(|&(_, count)| Reverse(count));
        reasons.truncate(MOST_ROWS);
        reasons
    }

    /// The passes with the worst verdicts first, each with its tally.
    pub(crate) fn top_passes(&self) -> Vec<(&str, String)> {
        let mut passes: Vec<_> = self.passes.iter().collect();
        passes.sort_by_key(|(_, verdicts)| Reverse(verdicts.last_key_value()));
        passes.into_iter().take(MOST_ROWS).map(|(pass, verdicts)| (pass.as_str(), tally(verdicts))).collect()
    }
}
