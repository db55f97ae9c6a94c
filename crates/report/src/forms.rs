//! The verdicts on one fold at several types.

use llrefine_check::{FunctionResult, Resource, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A sentence names at most so many runs of types for one outcome.
const MOST_RUNS: usize = 8;

/// A fold at one type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Form {
    /// The integer or float type, such as `i8`.
    #[serde(rename = "type")]
    pub ty: String,
    /// For a vector form, how many lanes it has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lanes: Option<u32>,
    /// What became of it.
    pub outcome: FormOutcome,
    /// Why, in one line.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// Wall time.
    pub seconds: f64,
}

/// What became of a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FormOutcome {
    /// It has a counterexample.
    Incorrect,
    /// It is proved.
    Correct,
    /// It is proved, since its source is always undefined or poison.
    Vacuous,
    /// It ran out of time, or was not tried because narrower ones did.
    OutOfTime,
    /// It is `bounded`, `unsupported`, or `unknown` for another reason.
    Undecided,
    /// The fold cannot be written at this type.
    Invalid,
}

impl Form {
    /// The form of a type with a result.
    pub fn new(ty: &str, lanes: Option<u32>, result: &FunctionResult) -> Self {
        let outcome = match result.verdict {
            Verdict::Correct if result.vacuous || result.always_poison => FormOutcome::Vacuous,
            Verdict::Correct => FormOutcome::Correct,
            Verdict::Incorrect => FormOutcome::Incorrect,
            _ if matches!(result.exhausted, Some(Resource::Time | Resource::Budget)) => FormOutcome::OutOfTime,
            _ => FormOutcome::Undecided,
        };
        Self { seconds: result.seconds, ..Self::unchecked(ty, lanes, outcome, &result.reason) }
    }

    /// One that was not checked.
    pub fn unchecked(ty: &str, lanes: Option<u32>, outcome: FormOutcome, reason: &str) -> Self {
        Self { ty: ty.to_owned(), lanes, outcome, reason: reason.to_owned(), seconds: 0.0 }
    }

    /// Such as `i8` or `<4 x i8>`.
    pub fn name(&self) -> String {
        self.lanes.map_or_else(|| self.ty.clone(), |lanes| format!("<{lanes} x {}>", self.ty))
    }

    /// Its width, if it is of integers.
    pub fn width(&self) -> Option<u32> {
        self.ty.strip_prefix('i')?.parse().ok()
    }
}

/// The forms with one outcome, such as `i1 to i16, i32`.
fn listed(forms: &[Form], outcome: FormOutcome) -> Option<String> {
    let is_next = |one: &Form, other: &Form| {
        (one.outcome, one.lanes) == (other.outcome, other.lanes)
            && one.width().is_some_and(|it| Some(it + 1) == other.width())
    };
    let is_last = |form: &Form| forms.iter().rfind(|it| it.lanes == form.lanes) == Some(form);
    let name = |run: &[Form]| match run {
        [first, _, .., last] if outcome == FormOutcome::OutOfTime && is_last(last) => {
            format!("{} and up", first.name())
        }
        [first, _, .., last] => format!("{} to {}", first.name(), last.name()),
        _ => run.iter().map(Form::name).collect::<Vec<_>>().join(", "),
    };
    let mut runs: Vec<_> = forms.chunk_by(is_next).filter(|run| run[0].outcome == outcome).map(name).collect();
    if runs.len() > MOST_RUNS {
        runs.splice(MOST_RUNS.., ["and more".to_owned()]);
    }
    (!runs.is_empty()).then(|| runs.join(", "))
}

/// Such as `proved for i1 to i16; i17 and up ran out of time`.
pub(crate) fn sentence(forms: &[Form]) -> String {
    let clauses = [
        (FormOutcome::Incorrect, "fails for ", ""),
        (FormOutcome::Correct, "proved for ", ""),
        (FormOutcome::Vacuous, "vacuous for ", ""),
        (FormOutcome::OutOfTime, "", " ran out of time"),
        (FormOutcome::Undecided, "not decided for ", ""),
        (FormOutcome::Invalid, "it cannot be written for ", ""),
    ];
    let clause = |(outcome, before, after)| Some(format!("{before}{}{after}", listed(forms, outcome)?));
    clauses.into_iter().filter_map(clause).collect::<Vec<_>>().join("; ")
}

#[cfg(test)]
mod tests {
    use super::FormOutcome::*;
    use super::*;

    fn of(outcome: impl Fn(u32) -> FormOutcome, widths: impl IntoIterator<Item = u32>) -> String {
        sentence(&Vec::from_iter(
            widths.into_iter().map(|it| Form::unchecked(&format!("i{it}"), None, outcome(it), "")),
        ))
    }

    #[test]
    fn a_range_never_covers_a_width_that_was_not_checked() {
        let slow = |width| if width > 16 { OutOfTime } else { Correct };
        assert_eq!(of(slow, 1..=64), "proved for i1 to i16; i17 and up ran out of time");
        assert_eq!(of(slow, [4, 8, 16, 32]), "proved for i4, i8, i16; i32 ran out of time");
        assert_eq!(
            of(|it| if it == 4 { Incorrect } else { Correct }, 1..=6),
            "fails for i4; proved for i1 to i3, i5, i6"
        );
    }
}
