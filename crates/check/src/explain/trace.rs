//! One side's run, step by step, with the places where poison and undefined behavior begin.

use llrefine_encode::Runs;
use llrefine_encode::{CauseKind, Execution, Side};
use llrefine_ir::{Op, Operand, ValueId};
use llrefine_smt::Term;

use super::values::Replay;
use crate::{Note, Step, Trace};

/// A longer run is shown by its two ends and its notes.
const LONGEST: usize = 120;

/// The terms that a trace shows.
pub(super) fn roots(run: &Execution<'_>, roots: &mut Vec<Term>) {
    for step in &run.steps {
        roots.push(step.reach);
        roots.extend(step.result.iter().flat_map(|(_, value)| value).flat_map(|lane| lane.terms()));
        roots.extend(step.causes.iter().map(|cause| cause.condition).chain(step.remarks.iter().map(|remark| remark.0)));
    }
    for exit in run.returns.iter().chain(&run.unwinds) {
        roots.extend(exit.value.iter().flat_map(|lane| lane.terms()).chain([exit.reach]));
    }
    roots.extend([run.diverges, run.exceeds_bound]);
}

pub(super) struct Told {
    pub trace: Trace,
    /// What the environment does.
    pub remarks: Vec<String>,
    /// Where the poison or undefined behavior that matters began.
    pub origin: Option<String>,
}

/// Tells a side's run. `blamed` is a step with what is wrong there.
pub(super) fn tell(runs: Runs<'_, '_>, replay: &Replay<'_>, side: Side, blamed: Option<(usize, &str)>) -> Told {
    let (run, function) = (runs.of(side), runs.context.subject(side).function);
    let mut told = Told { trace: Trace::default(), remarks: Vec::new(), origin: None };
    told.trace.header.clone_from(&function.header);
    let (mut steps, mut label, mut is_ub) = (Vec::new(), None, false);
    // Where the poison in each value of the outermost function began.
    let mut origins = std::collections::BTreeMap::<ValueId, String>::new();
    for (index, step) in run.steps.iter().enumerate().filter(|(_, step)| replay.holds(step.reach)) {
        label = step.enters.map(|block| block.name.clone()).or(label);
        told.remarks.extend(step.remarks.iter().filter(|it| replay.holds(it.0)).map(|it| it.1.clone()));
        let lanes = step.result.iter().flat_map(|(_, value)| value);
        let is_poison = lanes.clone().any(|lane| replay.holds(lane.poison));
        let cause = |kind| step.causes.iter().find(|cause| cause.kind == kind && replay.holds(cause.condition));
        let operands = step.instruction.filter(|_| step.depth == 0).map(|it| it.op.operands()).unwrap_or_default();
        let inherited = operands.into_iter().find_map(|operand| match operand {
            Operand::Value(id) => origins.get(id).cloned(),
            Operand::Constant(_) => None,
        });
        let is_hidden = step.instruction.is_none_or(|it| matches!(it.op, Op::Return(_) | Op::Call(_)));
        let poison = cause(CauseKind::Poison).filter(|_| inherited.is_none() && (is_poison || is_hidden));
        let note = |keyword: &str, message: String| Note {
            keyword: (!keyword.is_empty()).then(|| keyword.to_owned()),
            message,
        };
        let place = |cause: &llrefine_encode::Cause| {
            let flag =
                if cause.keyword.is_empty() { String::new() } else { format!(" because of `{}`", cause.keyword) };
            format!("Poison begins at `{}`{flag}: {}.", step.text, cause.message)
        };
        let origin = poison.map(place).or(inherited);
        if let Some(id) = step.instruction.and_then(|it| it.result).filter(|_| step.depth == 0) {
            origins.remove(&id);
            origins.extend(origin.clone().filter(|_| is_poison).map(|origin| (id, origin)));
        }
        let ub = cause(CauseKind::Ub);
        if ub.is_some() || is_hidden || blamed.is_some_and(|(at, _)| at == index) {
            told.origin = origin.or(told.origin);
        }
        let note = (ub.map(|cause| note(cause.keyword, format!("undefined behavior: {}", cause.message))))
            .or_else(|| blamed.filter(|&(at, _)| at == index).map(|(_, why)| note("", why.to_owned())))
            .or_else(|| poison.map(|cause| note(cause.keyword, format!("poison begins here: {}", cause.message))));
        if step.instruction.is_some() || step.depth > 0 || note.is_some() {
            let value = step.result.as_ref().filter(|_| ub.is_none()).map(|(ty, value)| replay.show(side, ty, value));
            steps.push(Step { label: label.take(), text: step.text.to_owned(), depth: step.depth, value, note });
        }
        is_ub = ub.is_some();
        if is_ub {
            break;
        }
    }
    told.trace.steps = shorten(steps);
    told.trace.outcome = match (&run.returns, &run.unwinds) {
        _ if is_ub => "undefined behavior".into(),
        (Some(exit), _) if replay.holds(exit.reach) => {
            format!("returns {}", replay.show(side, &function.result, &exit.value)).trim_end().to_owned()
        }
        (_, Some(exit)) if replay.holds(exit.reach) => "unwinds".into(),
        _ if replay.holds(run.exceeds_bound) => "goes on past the bound".into(),
        _ => "never returns".into(),
    };
    told
}

fn shorten(steps: Vec<Step>) -> Vec<Step> {
    let (count, mut kept, mut skipped, mut notes) = (steps.len(), Vec::new(), 0, 0);
    for (index, step) in steps.into_iter().enumerate() {
        notes += usize::from(step.note.is_some());
        if count > LONGEST && (LONGEST / 3..count - LONGEST / 3).contains(&index) && (step.note.is_none() || notes > 10)
        {
            skipped += 1;
            continue;
        }
        if skipped > 0 {
            kept.push(Step { text: format!("; {skipped} steps left out"), ..Step::default() });
            skipped = 0;
        }
        kept.push(step);
    }
    kept
}
