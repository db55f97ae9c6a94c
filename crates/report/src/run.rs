//! The report of one whole run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Command, Entry, Finding, Settings, Shard, Tool};
use crate::{Results, Summary, Unusable};

/// The results of `llrefine check`, `gate` or `merge`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The version of this format.
    pub schema: u32,
    /// One result for each function, pipeline and semantics, in the order of the files.
    #[schemars(with = "Vec<Entry>")]
    pub results: Results,
    /// The files that gave no result.
    pub unusable: Vec<Unusable>,
    /// The failures in the baseline that no longer fail.
    pub fixed: Vec<Finding>,
    /// The totals.
    pub summary: Summary,
    /// The command that ran.
    pub command: Command,
    /// What ran it.
    pub tool: Tool,
    /// What it was asked.
    pub settings: Settings,
    /// Which part of the corpus this is, unless it is all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// What Markdown adds to the report of a `check`.
    #[serde(skip)]
    pub paste: Option<Paste>,
}

/// What a reader needs to repeat a check.
#[derive(Debug)]
pub struct Paste {
    /// As it would be typed.
    pub command: String,
    /// The name and text of each input, if they are short and hold both sides.
    pub files: Vec<(String, String)>,
}

impl Report {
    /// The sentences that qualify its totals.
    pub(crate) fn caveats(&self) -> Vec<String> {
        let gaps = self.summary.gaps.iter().map(|(gap, &functions)| gap.describe(functions));
        self.settings.caveats().into_iter().map(str::to_owned).chain(self.summary.idle.advice()).chain(gaps).collect()
    }
}
