//! Refinement proofs and counterexamples.

mod options;
mod outcome;
mod pairing;

use llrefine_ir::Module;

pub use options::{Options, Shortcut};
pub use outcome::*;
pub use pairing::{Pair, PairingError, pair_modules, pair_within};

/// Decides whether the target function of a pair refines the source function.
pub fn check(_: &Module, _: &Module, pair: &Pair, options: &Options) -> FunctionResult {
    let _ = options.uses(Shortcut::Identity);
    FunctionResult::new(pair.name(), Verdict::Unknown, "there is no proof strategy")
}
