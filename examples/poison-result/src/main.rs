//! llrefine with one more reading of `nonnull`, added from outside through the public API.
//!
//! ```sh
//! ./dev cargo run --package llrefine-poison-result -- compare corpus/nonnull --axis nonnull
//! ```

use std::process::ExitCode;

use llrefine::semantics::axes::value_attribute::{Consequence, ValueAttribute};
use llrefine::semantics::{Axis, Registry, SpecError, Term, Terms};

struct PoisonResult;

impl ValueAttribute for PoisonResult {
    fn consequence(&self, _: &Terms, violated: Term) -> Consequence {
        let mut consequence = Consequence::NONE;
        consequence.skips_call = violated;
        // A result, a load or a function's own parameter has no call to skip.
        consequence.poison = violated;
        consequence
    }
}

fn main() -> Result<ExitCode, SpecError> {
    let mut registry = Registry::builtin();
    let rule = "A null argument makes the call do nothing and return poison.";
    registry.add_variant(Axis::NONNULL, "poison-result", rule, Box::new(PoisonResult))?;
    Ok(llrefine::cli::main(registry))
}
