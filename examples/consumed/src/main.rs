//! llrefine with a whole new axis, added from outside through the public API.
//!
//! A pointer that is passed as a `"consumed"` argument hands its object to the callee. The two readings differ on
//! whether the caller may still read it.
//!
//! ```sh
//! ./dev cargo run --package llrefine-consumed -- compare examples/consumed/cases --axis consumed
//! ```

use std::process::ExitCode;

use llrefine::semantics::extension::{Access, Call, Extension, Step};
use llrefine::semantics::{Registry, SpecError, Term};

#[derive(Clone)]
struct Consumed {
    may_read: bool,
    /// The objects that have been handed over, each with when it was.
    given: Vec<(Term, Term)>,
}

impl Consumed {
    fn boxed(may_read: bool) -> Box<dyn Extension> {
        Box::new(Self { may_read, given: Vec::new() })
    }

    fn forbid(&self, step: &mut Step<'_>, object: Term, deed: &str) {
        let t = step.terms;
        let is_given = t.any(self.given.iter().map(|&(when, given)| t.and(when, t.eq(given, object))));
        step.undefined(is_given, format!("it {deed} an object that has been \"consumed\""));
    }
}

impl Extension for Consumed {
    fn on_call(&mut self, step: &mut Step<'_>, call: &Call<'_>) {
        let t = step.terms;
        for argument in call.arguments.iter().filter(|it| it.attributes.contains_key("consumed")) {
            for (lane, object) in argument.lanes.iter().filter_map(|lane| Some((lane, lane.object?))) {
                let is_object = t.not(t.or(lane.poison, t.is_zero(lane.bits)));
                self.given.push((t.and(step.reach, is_object), object));
            }
        }
    }

    fn on_access(&mut self, step: &mut Step<'_>, access: &Access) {
        if access.writes || !self.may_read {
            self.forbid(step, access.object, if access.writes { "writes" } else { "reads" });
        }
    }

    fn on_free(&mut self, step: &mut Step<'_>, object: Term) {
        self.forbid(step, object, "frees");
    }
}

fn main() -> Result<ExitCode, SpecError> {
    let mut registry = Registry::builtin();
    let about = "What the module may do with an object after it has passed it as \"consumed\".";
    let gone = ("gone", "To read, write or free it is UB.", Consumed::boxed(false));
    let axis = registry.add_axis("consumed", about, &["consumed"], gone)?;
    registry.add_variant(axis, "readable", "To write or free it is UB.", Consumed::boxed(true))?;
    Ok(llrefine::cli::main(registry))
}
