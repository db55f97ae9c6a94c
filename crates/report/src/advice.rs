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
    /// More about the change of the kind `precondition`, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precondition: Option<Precondition>,
}

/// A condition on the inputs, under which a transform is correct.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Precondition {
    /// Such as `%c is a power of two`.
    pub condition: String,
    /// How near it comes to the weakest one.
    pub coverage: Coverage,
    /// The integer widths at which the transform is then proved.
    pub widths: Vec<u32>,
}

/// Of the values of a condition's inputs for which the transform is correct and the source is defined, how many meet it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    /// Those that meet it.
    pub covered: u64,
    /// All of them.
    pub valid: u64,
    /// Whether every value was tried. If not, the counts are of a sample that favours boundary values.
    pub enumerated: bool,
    /// The width at which they were enumerated, if the transform has one integer type.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
}

impl Coverage {
    /// The counts in words.
    pub fn sentence(&self) -> String {
        let place = self.width.map(|width| format!(" at i{width}")).unwrap_or_default();
        let share = self.covered * 100 / self.valid.max(1);
        let share = if share == 0 { "under 1".to_owned() } else { share.to_string() };
        match (self.enumerated, self.covered == self.valid) {
            (true, true) => format!("That is exactly the weakest condition{place}."),
            (true, false) => format!("That covers {share}% of the valid inputs{place}."),
            (false, true) => format!("That covers all of a sample of {} valid inputs.", self.valid),
            (false, false) => format!("That covers {share}% of a sample of {} valid inputs.", self.valid),
        }
    }
}

impl Precondition {
    /// Its coverage and its widths in words.
    pub fn remark(&self) -> String {
        let widths: Vec<_> = self.widths.iter().map(|width| format!("i{width}")).collect();
        let proved = if widths.is_empty() { String::new() } else { format!(" Proved at {}.", widths.join(", ")) };
        self.coverage.sentence() + &proved
    }
}

/// One change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// Its kind.
    pub action: Action,
    /// Such as ``drop `nsw` from the target``.
    pub description: String,
    /// The line of IR that is new or changed. For a precondition, the lines to put at the start of the source.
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
    /// Apply the transform only where a condition on its inputs holds.
    Precondition,
    /// Apply the transform only where the source has a flag.
    Flag,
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
        for (number, Repair { changes, verdict, precondition }) in (1..).zip(&self.repairs) {
            for (index, change) in changes.iter().enumerate() {
                let lead = if index == 0 { format!("{number:>3}.") } else { "     and".to_owned() };
                lines.push(format!("{lead} {}", change.description));
                lines.extend(change.line.iter().flat_map(|it| it.lines()).map(|line| format!("       {line}")));
            }
            lines.extend(precondition.iter().map(|it| format!("     {}", it.remark())));
            lines.extend((*verdict != Verdict::Correct).then(|| format!("     The verdict is then only {verdict}.")));
        }
        lines.extend(self.additions.iter().map(|change| format!("  {}", change.description)));
        lines.extend((!self.complete).then(|| "Time ran out before every change was tried.".to_owned()));
        lines
    }
}
