//! Calls: to intrinsics, to library functions, to bodies, and to the environment.

pub(crate) mod body;
mod builtin;
mod byval;
mod elision;
mod environment;
mod freeing;
mod hints;
mod indirect;
mod intrinsic;
pub(crate) mod library;
pub(crate) mod mergeable;
pub(crate) mod permissions;
mod promises;
mod query;
mod recursion;
pub(crate) mod resolve;
mod result;
pub(crate) mod site;
pub(crate) mod va_list;
pub(crate) mod variadic;

use llrefine_ir::{Call, Op, Type};
use llrefine_smt::Term;

use crate::Value;
use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::{Result, unsupported};

impl<'a> Encoder<'a, '_> {
    pub fn call(&mut self, call: &'a Call, ty: &'a Type) -> Result<Value> {
        let site = self.site(call, call.callee_name().and_then(|name| self.module.function(name)));
        let arguments = self.operand_list(&call.arguments)?;
        self.call_each_callee(&site, arguments, ty)
    }

    fn call_site(&mut self, site: &Site<'a>, mut arguments: Vec<Value>, ty: &'a Type) -> Result<Value> {
        let (t, call) = (self.t, site.call);
        if let Some(name) = site.attributes.function.unsupported.first().map(String::as_str).or(site
            .attributes
            .function
            .returns_twice
            .then_some("returns_twice"))
        {
            return unsupported(format!("the attribute `{name}`"));
        }
        if call.attributes.has_unknown_keywords() || site.callee.is_some_and(|it| it.attributes.has_unknown_keywords())
        {
            self.approximate(Term::TRUE, "an attribute of a call is not known, and might excuse the difference");
        }
        if site.callee.is_some_and(|callee| callee.attributes.convention != call.attributes.convention)
            && !site.intrinsic().is_some_and(intrinsic::takes_any_convention)
        {
            self.ub(Term::TRUE, "call", "the calling convention is not the callee's");
        }
        if call.callee_name().is_some_and(|name| site.callee.is_none() && self.module.function(name).is_some()) {
            self.approximate(Term::TRUE, "a call whose type is not the callee's is not modelled");
        }
        self.note_fixed_parts(call);
        let mut skipped = Term::FALSE;
        for (index, (argument, operand)) in arguments.iter_mut().zip(&call.arguments).enumerate() {
            if argument.is_empty() {
                continue;
            }
            for attributes in site.layers(Some(index)) {
                let constrained =
                    self.constrain_argument(std::mem::take(argument), self.type_of(operand), attributes)?;
                (*argument, skipped) = (constrained.value, t.or(skipped, constrained.skips_call));
            }
        }
        let run = |this: &mut Self| {
            let step = this.step;
            this.tell_call(site.callee.map(|it| &*it.name), &site.attributes, &arguments);
            let mut value = this.call_with(site, arguments, ty)?;
            this.step = step;
            if site.attributes.function.noreturn {
                this.ub(Term::TRUE, "", "the call returns, which breaks `noreturn`");
                this.reach = Term::FALSE;
            }
            let metadata = this
                .instruction()
                .and_then(|instruction| instruction.metadata.as_ref())
                .map(|metadata| &metadata.value);
            // `noundef` sees the poison that the metadata makes.
            for attributes in metadata.into_iter().chain(site.layers(None)) {
                value = this.constrain(value, ty, attributes)?;
            }
            this.protect_result(site, &value, ty);
            Ok(value)
        };
        if skipped == Term::FALSE { run(self) } else { self.either(t.not(skipped), run, self.poison_value(ty)?) }
    }

    /// No counterexample may rest on a change to what is not modelled about a call.
    fn note_fixed_parts(&mut self, call: &Call) {
        let parts = call.fixed_parts();
        let Some(part) = parts.first() else { return };
        let others = self.context.subjects[1 - self.side as usize].function.instructions();
        let mut is_changed = others.filter_map(|it| match &it.op {
            Op::Call(other) if other.callee == call.callee => {
                Some(other.forwards == call.forwards && other.fixed_parts() != parts)
            }
            _ => None,
        });
        if is_changed.next().is_none_or(|first| first || is_changed.any(|it| it)) {
            self.approximate(Term::TRUE, format!("`{part}` on a call is not modelled"));
        }
    }

    fn call_with(&mut self, site: &Site<'a>, arguments: Vec<Value>, ty: &'a Type) -> Result<Value> {
        if !site.is_ordinary() {
            self.approximate(
                self.t.bool(site.is_library(self.module)),
                "an unusual call to a library function is not modelled",
            );
        } else if let Some(value) = self.argument_list_call(site, &arguments, ty)? {
            return Ok(value);
        } else if let Some(name) = site.intrinsic() {
            let first_access = self.run.accesses.len();
            if let Some(value) = self.intrinsic(name, site, &arguments, ty)? {
                self.check_intrinsic_attributes(site, first_access, ty);
                return Ok(value);
            }
        } else if let Some(value) = self.allocator_call(site, &arguments, ty)? {
            self.check_allocator_attributes(site);
            return Ok(value);
        } else if let Some(value) = self.library_call(site, &arguments, ty)? {
            return Ok(value);
        }
        let excluded = self.fast_math_arguments(site.call.fast_math, &site.call.arguments, &arguments);
        let value = self.merging(site, arguments, ty, |this, arguments| match this.body_to_run(site) {
            Some(callee) => this.call_body(callee, site, arguments, ty),
            None => this.call_environment(site, arguments, ty),
        })?;
        let value = value.into_iter().map(|lane| lane.or_poison(self.t, excluded)).collect();
        self.fast_math_result(site.call.fast_math, ty, value)
    }
}
