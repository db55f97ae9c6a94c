//! Refinement proofs and counterexamples.

mod attempt;
mod budget;
mod claims;
mod concrete;
mod context;
mod dependents;
mod explain;
mod hints;
mod loops;
mod options;
mod outcome;
mod pairing;
mod partners;
mod scalable;
mod search;
mod second_opinion;
mod simulation;
mod strategy;
mod verdict;

use std::time::Instant;

use llrefine_ir::Module;
use llrefine_semantics::Reading;

pub use concrete::{Findings, Hunt};
pub use dependents::weaken_dependents;
pub use llrefine_encode::{is_library_function, may_be_library_function};
pub use options::{Options, Shortcut};
pub use outcome::*;
pub use pairing::{Pair, PairingError, pair_modules, pair_within};

/// Decides whether the target function of a pair refines the source function.
///
/// A proof may rely on the verdicts of other functions, which [`weaken_dependents`] takes into account.
pub fn check(source: &Module, target: &Module, pair: &Pair, options: &Options) -> FunctionResult {
    let (started, reading) = (Instant::now(), Reading::new(&options.semantics));
    let mut budget = budget::Budget::new(options, pair.name(), started);
    // One module that holds both functions must stay one.
    let own = (!std::ptr::eq(source, target)).then(|| options.semantics.prepare(target));
    let source = &*options.semantics.prepare(source);
    let target = own.as_deref().unwrap_or(source);
    [source, target].into_iter().for_each(|module| reading.note_aliases(module));
    let mut result = scalable::for_each_vscale(&mut budget, [source, target], pair, |budget, modules| {
        verdict::Judge { modules, reading: &reading, budget }.judge(pair)
    });
    let functions = source.function(&pair.source).zip(target.function(&pair.target));
    result.unchanged = functions.is_some_and(|(source, target)| llrefine_ir::change::same_code(source, target));
    result.hints = hints::about([(source, &pair.source), (target, &pair.target)], &options.semantics);
    result.semantics = reading.consulted();
    result.seconds = started.elapsed().as_secs_f64();
    if options.stats {
        result.stats = budget.stats();
    }
    result
}
