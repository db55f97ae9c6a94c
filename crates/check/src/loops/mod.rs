//! Pairs with loops or recursion.

use llrefine_encode::Settings;

use crate::attempt::{Attempt, Conclusion, Depth, Task, attempt};
use crate::effort::Effort;

/// The bound, unless the user gives one.
const USUAL_BOUND: u32 = 4;

pub(crate) fn decide(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings) -> Attempt {
    let unroll = effort.options.unroll.unwrap_or(USUAL_BOUND);
    let found = attempt(effort, task, &Settings { unroll, certain_iterations: 64, ..settings.clone() }, Depth::Always);
    debug_assert!(!matches!(found.conclusion, Conclusion::Tested));
    found
}
