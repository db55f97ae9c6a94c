//! Which encodings of a pair to try, and in what order.

use llrefine_encode::{Settings, Stop};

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
    let is_settled = first.is_decided() || matches!(first.conclusion, Conclusion::Bounded(_));
    if is_settled || settings.inline || first.opaque_bodies.is_empty() || effort.solver.exhausted().is_some() {
        return first;
    }
    let second = with_undef(effort, task, &Settings { inline: true, ..settings.clone() });
    if matches!(second.conclusion, Conclusion::Stopped(Stop::Unsupported(_))) { first } else { second }
}

/// Where undef inputs make the encoding too large, a counterexample without them may still be found.
fn with_undef(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let found = with_loops(effort, task, settings);
    if settings.undef_inputs && matches!(found.conclusion, Conclusion::Stopped(Stop::Limit(_))) {
        let plain = with_loops(effort, task, &Settings { undef_inputs: false, ..settings.clone() });
        if matches!(plain.conclusion, Conclusion::Refuted(..)) {
            return plain;
        }
    }
    found
}

fn with_loops(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let first = attempt(effort, task, settings, Depth::UnlessBounded);
    if matches!(first.conclusion, Conclusion::Tested) { loops::decide(effort, task, settings) } else { first }
}
