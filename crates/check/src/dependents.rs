//! Proofs that rest on the verdicts of callees.

use crate::{FunctionResult, Verdict};

/// Makes each proof no stronger than the verdicts that it relies on. Call it with all results for one pair of modules.
///
/// Functions that rely on each other stay `correct`, by induction on the depth of calls.
pub fn weaken_dependents<'r>(results: impl IntoIterator<Item = &'r mut FunctionResult>) {
    let mut results: Vec<_> = results.into_iter().collect();
    let places: std::collections::BTreeMap<_, _> =
        results.iter().enumerate().map(|(index, result)| (result.function.clone(), index)).collect();
    let mut pending: Vec<_> = (0..results.len()).filter(|&index| results[index].verdict != Verdict::Correct).collect();
    let mut dependents = vec![Vec::new(); results.len()];
    for (index, result) in results.iter().enumerate() {
        result.relies_on.iter().filter_map(|name| places.get(name)).for_each(|&callee| dependents[callee].push(index));
    }
    while let Some(callee) = pending.pop() {
        let (name, verdict, bound) = (results[callee].function.clone(), results[callee].verdict, results[callee].bound);
        let weaker = if verdict == Verdict::Bounded { verdict } else { Verdict::Unknown };
        for &index in &dependents[callee] {
            let result = &mut *results[index];
            if result.verdict <= Verdict::Bounded && result.verdict < weaker {
                (result.verdict, result.bound, result.vacuous) = (weaker, bound, false);
                result.reason = format!("it relies on @{name}, which is {verdict}");
                pending.push(index);
            }
        }
    }
}
