//! Runs with constant integer arguments, where a loop can be followed for as long as it goes on.

use llrefine_encode::Settings;
use llrefine_ir::{Local, Type};
use llrefine_smt::Bv;

use crate::attempt::{Attempt, Conclusion, Depth, Task, attempt};
use crate::budget::Budget;

/// The value of the arguments, and the most iterations, in each round.
const ROUNDS: [(u32, u32); 3] = [(37, 150), (300, 1200), (12_000, 20_000)];
/// How many terms and steps a round may be expected to take, for each second of the time-out.
const WORK_PER_SECOND: f64 = 60_000.0;

pub(super) fn counterexample(budget: &mut Budget<'_>, task: Task<'_>, settings: &Settings) -> Option<Attempt> {
    let parameters = task.source.function.parameters();
    let integers = parameters.iter().filter(|parameter| matches!(parameter.ty, Type::Int(2..))).count();
    // Either every integer is the count, or the first is where the counting starts.
    (0..integers.clamp(1, 2)).find_map(|pattern| {
        let mut earlier: Option<f64> = None;
        for (count, certain_iterations) in ROUNDS {
            let mut starts_low = pattern == 1;
            let fixed = |parameter: &Local| match parameter.ty {
                Type::Int(width @ 2..) => {
                    Some(Bv::new(width, if std::mem::take(&mut starts_low) { 0 } else { count.into() }))
                }
                _ => None,
            };
            let fixed_arguments = parameters.iter().map(fixed).collect();
            let settings =
                Settings { fixed_arguments, unroll: 2, certain_iterations, undef_inputs: false, ..settings.clone() };
            budget.count("deep runs");
            let found = attempt(budget, task, &settings, Depth::Testing);
            match found.conclusion {
                Conclusion::Refuted(..) => return Some(found),
                Conclusion::Stopped(_) => break,
                _ => {}
            }
            // A round that would be cut short finds nothing. Nested loops and stores make the work grow faster than the count.
            let work = found.work as f64;
            let growth = earlier.replace(work).map_or(24.0, |earlier| (work / earlier).powf(1.7));
            if work * growth > WORK_PER_SECOND * budget.options.timeout.as_secs_f64() {
                break;
            }
        }
        None
    })
}
