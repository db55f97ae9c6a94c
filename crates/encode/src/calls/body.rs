//! A call that runs the callee's body.

use std::rc::Rc;

use llrefine_ir::{Function, Instruction, Op, Type};
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use crate::Value;
use crate::calls::library::known;
use crate::calls::site::{Site, allocator_attributes, has_body};
use crate::calls::va_list::uses_extra_arguments;
use crate::encoder::Encoder;
use crate::history::Descent;
use crate::stop::Result;

impl<'a> Encoder<'a, '_> {
    /// Whether a call repeats one that is still running. If so, this path runs for ever.
    fn recurs_for_ever(&mut self, descent: &Descent) -> bool {
        // Only in the second round has the whole cycle run under the attributes of each of its calls.
        let mut rounds = (0..self.descents.len()).filter(|&depth| self.descents[depth] == *descent);
        let Some(earlier) = rounds.nth(1) else { return false };
        let cycle = &self.frames[earlier + 1..];
        let bound_to_progress = cycle.iter().filter(|frame| frame.attributes.function.mustprogress).count();
        if bound_to_progress == cycle.len() {
            self.ub(Term::TRUE, "", "the recursion goes on for ever with no effect, which breaks `mustprogress`");
        } else if bound_to_progress > 0 {
            return false;
        }
        self.remark(self.reach, || "the call repeats one that is still running, so it never returns".into());
        self.diverge(Term::TRUE);
        true
    }

    /// The callee, if its body is to be run.
    pub(super) fn body_to_run(&self, site: &Site<'a>) -> Option<&'a Function> {
        let is_plain = !site.call.involves_runtime();
        site.callee.filter(|it| is_plain && self.context.runs_body(it) && has_body(it) && !uses_extra_arguments(it))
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
        let calls = |it: &Instruction| matches!(&it.op, Op::Call(call) if !call.callee_name().is_some_and(|it| it.starts_with("llvm.")));
        if callee.attributes.function.norecurse && callee.instructions().any(calls) {
            self.run.unrepeatable_bodies.push((self.reach, &callee.name));
        }
        let unforeseen = (self.context.choices.borrow().count, self.run.queries.len());
        let descent =
            Descent { call: site.call, callee, arguments: arguments.clone(), state: self.state.clone(), unforeseen };
        if self.recurs_for_ever(&descent) {
            self.reach = Term::FALSE;
            return self.poison_value(ty);
        }
        if site.is_builtin && known::is_redefined(callee) {
            self.approximate(Term::TRUE, format!("the optimiser may take {} for the library's function", site.title()));
        }
        if depth > self.context.settings.unroll as usize {
            self.run.exceeds_bound = self.t.or(self.run.exceeds_bound, self.reach);
            self.reach = Term::FALSE;
            return self.poison_value(ty);
        }
        let why = format!("what {} promises to allocate is not held against its body", site.title());
        self.unchecked_obligation(self.t.bool(!allocator_attributes(&site.attributes).is_empty()), why);
        let mut attributes = Rc::clone(&site.attributes);
        for index in (0..callee.parameter_count).filter(|&index| site.attributes.parameters[index].byval.is_some()) {
            self.check_byval_site_attributes(site, index);
            if self.context.reading.of(Axis::BYVAL).call_site_describes_original() {
                let (merged, declared) =
                    (&mut Rc::make_mut(&mut attributes).parameters[index], &callee.attributes.parameters[index]);
                (merged.access, merged.captures) = (declared.access, declared.captures);
            }
        }
        self.read_originals(site, &arguments);
        let step = self.step;
        self.descents.push(descent);
        let ending = self.run_body(callee, attributes, arguments, site.call.tail)?;
        self.descents.pop();
        self.step = step;
        if self.follow(ending.unwinds).is_some() {
            self.throw(Term::TRUE, site.call.invoke)?;
        }
        self.follow(ending.returns).map_or_else(|| self.poison_value(ty), |values| Ok(values.concat()))
    }
}
