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
        pending.extend(dependents[callee].iter().filter(|&&index| results[index].rely_on(&name, verdict, bound)));
    }
}

impl FunctionResult {
    /// Makes a proof or a bounded result no stronger than another function's verdict, and says whether that changed it.
    #[doc(hidden)]
    pub fn rely_on(&mut self, name: &str, verdict: Verdict, bound: Option<u32>) -> bool {
        let weaker = if verdict <= Verdict::Bounded { verdict } else { Verdict::Unknown };
        let is_weakened = self.verdict <= Verdict::Bounded && self.verdict < weaker;
        if is_weakened {
            (self.verdict, self.bound, self.vacuous) = (weaker, bound, false);
            self.reason = format!("it relies on @{name}, which is {verdict}");
        }
        is_weakened
    }
}
