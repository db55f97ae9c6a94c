//! A call that only repeats the writes of the call just before it.
//!
//! If the callee cannot read what it writes, it sees the same as before, so the source may do the same as before.

use llrefine_ir::Type;
use llrefine_smt::Term;

use crate::Value;
use crate::calls::permissions::Permissions;
use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::memory::State;
use crate::world::Result;

/// A call that has returned, and how it left things.
pub(crate) struct Written<'a> {
    site: (&'a str, std::rc::Rc<llrefine_ir::Attributes>),
    arguments: Vec<Value>,
    reach: Term,
    state: State,
    result: Value,
}

impl<'a> Encoder<'a, '_> {
    /// Calls the environment, unless that would change nothing and the target does not.
    pub(super) fn call_unless_repeated(
        &mut self,
        site: &Site<'a>,
        arguments: Vec<Value>,
        ty: &'a Type,
    ) -> Result<Value> {
        let (t, attributes) = (self.t, &site.attributes);
        let is_plain =
            site.callee.is_some_and(|callee| !callee.variadic && callee.intrinsic.is_none() && !callee.is_definition())
                && site.call.bundles.is_empty()
                && !attributes.function.convergent
                && !attributes.result.noalias
                && attributes.parameters.iter().all(|parameter| parameter.byval.is_none());
        // In a loop the call is what shows progress.
        let is_straight = self.frames.len() == 1 && self.frame().nest.loops_around(self.frame().block).next().is_none();
        let is_idempotent = is_plain
            && is_straight
            && self.world.survey.families[site.name].may_be_merged()
            && Permissions::of(attributes, site.call, self.function()).is_blind_to_own_writes();
        let Some(target) = self.target.filter(|_| is_idempotent) else {
            return self.call_environment(site, arguments, ty);
        };
        let title = format!("the call to {}", site.title());
        let is_kept = target.events.iter().any(|event| event.key == self.state.events && event.title == title);
        let own = (site.name, attributes.clone());
        let repeats = |last: &&Written<'_>| {
            (&last.site, &last.arguments, &last.state) == (&own, &arguments, &self.state)
                && t.and(self.reach, t.not(last.reach)) == Term::FALSE
        };
        if let Some(last) = self.last_write.as_ref().filter(|_| !is_kept).filter(repeats) {
            let result = last.result.clone();
            if !attributes.function.nosync {
                self.assume("A callee that cannot read what it writes makes no volatile access.");
            }
            return Ok(result);
        }
        let result = self.call_environment(site, arguments.clone(), ty)?;
        let (reach, state) = (self.reach, self.state.clone());
        self.last_write = Some(Written { site: own, arguments, reach, state, result: result.clone() });
        Ok(result)
    }
}
