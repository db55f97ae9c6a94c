//! What `check --suggest` adds to a result.

use llrefine_check::Verdict;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Changes to a transform, each of which has been checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Advice {
    /// For an incorrect transform, the ways to put it right. Any one of them is enough.
    pub repairs: Vec<Repair>,
    /// For a correct transform, flags and attributes that the target could carry as well, all at once.
    pub additions: Vec<Change>,
    /// Whether every candidate was tried before time ran out.
    pub complete: bool,
}

/// Changes that together leave no counterexample.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Repair {
    /// What to do.
    pub changes: Vec<Change>,
    /// The verdict afterwards: `correct`, or for a loop perhaps `bounded`.
    pub verdict: Verdict,
}

/// One change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// Its kind.
    pub action: Action,
    /// Such as ``drop `nsw` from the target``.
    pub description: String,
    /// The line of IR that is new or changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
}

/// A kind of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Drop or weaken a flag, an attribute or metadata in the target.
    Drop,
    /// Freeze a value in the target.
    Freeze,
    /// Apply the transform only where the source has `noundef` or `"not_poison"`.
    Require,
    /// Adopt another variant of the semantics.
    Adopt,
    /// Add a flag or an attribute to the target.
    Add,
}

impl Advice {
    /// The advice as lines of text, for a result with this verdict.
    pub(crate) fn lines(&self, verdict: Verdict) -> Vec<String> {
        let heading = match (verdict, self.repairs.len() + self.additions.len()) {
            (Verdict::Incorrect, 0) => "No repair was found.",
            (Verdict::Incorrect, _) => "Repairs, each of them checked",
            (_, 0) => "No other flag or attribute was found that the target could carry.",
            (_, _) => "The target stays correct with all of these",
        };
        let mut lines = vec![heading.to_owned()];
        for (number, Repair { changes, verdict }) in (1..).zip(&self.repairs) {
            for (index, change) in changes.iter().enumerate() {
                let lead = if index == 0 { format!("{number:>3}.") } else { "     and".to_owned() };
                lines.push(format!("{lead} {}", change.description));
                lines.extend(change.line.iter().map(|line| format!("       {line}")));
            }
            lines.extend((*verdict != Verdict::Correct).then(|| format!("     The verdict is then only {verdict}.")));
        }
        lines.extend(self.additions.iter().map(|change| format!("  {}", change.description)));
        lines.extend((!self.complete).then(|| "Time ran out before every change was tried.".to_owned()));
        lines
    }
}
