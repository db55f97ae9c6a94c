//! Which encodings of a pair to try, and in what order.

use llrefine_encode::{Settings, Stop, TOO_MANY_USES};

use crate::attempt::{Attempt, Conclusion, Depth, Task, attempt};
use crate::effort::Effort;
use crate::{Shortcut, loops};

pub(crate) fn settings(effort: &Effort<'_>) -> Settings {
    Settings {
        undef_inputs: effort.options.undef_inputs,
        poison_inputs: effort.options.poison_inputs,
        copy_choices: effort.options.uses(Shortcut::CopyChoices),
        cells: effort.options.uses(Shortcut::Cells),
        ..Settings::new(effort.solver.deadline())
    }
}

/// Takes calls to definitions as opaque first, and runs their bodies if that settles nothing.
pub(crate) fn decide(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let first = with_undef(effort, task, settings);
    if first.is_answer() || settings.inline || first.opaque_bodies.is_empty() || effort.solver.exhausted().is_some() {
        return first;
    }
    let second = with_undef(effort, task, &Settings { inline: true, ..settings.clone() });
    if matches!(second.conclusion, Conclusion::Stopped(Stop::Unsupported(_))) { first } else { second }
}

/// Where undef makes the encoding too large, summaries may give a proof, and plain inputs a counterexample.
fn with_undef(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let found = with_loops(effort, task, settings);
    if !matches!(&found.conclusion, Conclusion::Stopped(Stop::Limit(why)) if why == TOO_MANY_USES) {
        return found;
    }
    let plain = Settings { undef_inputs: false, ..settings.clone() };
    let tested = attempt(effort, task, &plain, Depth::Testing);
    if matches!(tested.conclusion, Conclusion::Refuted(..)) {
        return tested;
    }
    if effort.options.uses(Shortcut::Summaries) {
        effort.count("summarised encodings");
        let summarised =
            effort.within(0.7, |effort| with_loops(effort, task, &Settings { summaries: true, ..settings.clone() }));
        if summarised.is_answer() {
            return summarised;
        }
    }
    Some(with_loops(effort, task, &plain))
        .filter(|it| matches!(it.conclusion, Conclusion::Refuted(..)))
        .unwrap_or(found)
}

fn with_loops(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let first = attempt(effort, task, settings, Depth::UnlessBounded);
    if matches!(first.conclusion, Conclusion::Tested) { loops::decide(effort, task, settings) } else { first }
}
