//! A call that runs the callee's body.

use std::rc::Rc;

use llrefine_ir::{Function, Type};
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use crate::Value;
use crate::calls::site::{Site, has_body};
use crate::calls::variadic::uses_extra_arguments;
use crate::encoder::Encoder;
use crate::world::Result;

impl<'a> Encoder<'a, '_> {
    /// The callee, if its body is to be run.
    pub(super) fn body_to_run(&self, site: &Site<'a>) -> Option<&'a Function> {
        let is_plain = site.call.bundles.iter().all(|bundle| bundle.tag == "funclet");
        site.callee.filter(|it| is_plain && self.world.runs_body(it) && has_body(it) && !uses_extra_arguments(it))
    }

    pub(super) fn call_body(
        &mut self,
        callee: &'a Function,
        site: &Site<'a>,
        arguments: Vec<Value>,
        ty: &'a Type,
    ) -> Result<Value> {
        let depth = self.frames.iter().filter(|frame| frame.function.name == callee.name).count();
        if depth > 0 {
            let cycle = self.frames.iter().skip_while(|frame| frame.function.name != callee.name);
            if cycle.into_iter().any(|frame| frame.attributes.function.norecurse) {
                self.ub(Term::TRUE, "", "the call is recursive, which breaks `norecurse`");
            }
        }
        if depth > self.world.settings.unroll as usize {
            self.run.exceeds_bound = self.t.or(self.run.exceeds_bound, self.reach);
            self.reach = Term::FALSE;
            return self.poison_value(ty);
        }
        let mut attributes = Rc::clone(&site.attributes);
        for index in (0..callee.parameter_count).filter(|&index| site.attributes.parameters[index].byval.is_some()) {
            self.charge_original_at_site(site, index);
            if self.world.reading.of(Axis::BYVAL).call_site_describes_original() {
                let (merged, declared) =
                    (&mut Rc::make_mut(&mut attributes).parameters[index], &callee.attributes.parameters[index]);
                (merged.access, merged.captures) = (declared.access, declared.captures);
            }
        }
        let step = self.step;
        let ending = self.run_body(callee, attributes, arguments, site.call.tail)?;
        self.step = step;
        if self.follow(ending.unwinds).is_some() {
            self.throw(Term::TRUE, site.call.invoke)?;
        }
        self.follow(ending.returns).map_or_else(|| self.poison_value(ty), |values| Ok(values.concat()))
    }
}
