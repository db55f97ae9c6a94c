//! A call through a pointer that may lead to a function which the pair names.

use llrefine_ir::{Call, Callee, Type};

use crate::Value;
use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::value::select;

impl<'a> Encoder<'a, '_> {
    /// Makes a direct call to each likely callee when the pointer is its address, and an indirect call otherwise.
    pub(super) fn call_each_callee(&mut self, site: &Site<'a>, arguments: Vec<Value>, ty: &'a Type) -> Result<Value> {
        let (t, context, call, step) = (self.t, self.context, site.call, self.step);
        self.check_listed_callees(call)?;
        let (Callee::Pointer(operand), None) = (&call.callee, call.callee_name()) else {
            return self.call_site(site, arguments, ty);
        };
        let address = self.pointer_operand(operand)?.address;
        let (mut known, mut result) = (Vec::new(), self.poison_value(ty)?);
        for callee in context.analysis.likely_callees.iter().filter_map(|name| self.module.function(name)) {
            let pointer = context.global_pointer(self.side, &callee.name, self.type_of(operand))?;
            let meant = t.eq(address, context.pointer(pointer, self.type_of(operand)).address);
            let direct = self.site(call, Some(callee));
            if direct.callee.is_none() {
                self.approximate(meant, "a call whose type is not the callee's is not modelled");
                continue;
            }
            let meant = t.and(meant, t.not(t.any(known.iter().copied())));
            result = self.either(meant, |this| this.call_site(&direct, arguments.clone(), ty), result)?;
            known.push(meant);
            self.step = step;
        }
        let unknown = t.not(t.any(known));
        let is_unfollowed =
            |name: &&str| !context.analysis.likely_callees.contains(name) && self.module.function(name).is_some();
        for name in context.analysis.taken_functions.iter().copied().filter(is_unfollowed).collect::<Vec<_>>() {
            let pointer = context.global_pointer(self.side, name, self.type_of(operand))?;
            let meant = t.eq(address, context.pointer(pointer, self.type_of(operand)).address);
            self.approximate(meant, format!("a call through a pointer to @{name} was not followed"));
        }
        let other = self.either(unknown, |this| this.call_site(site, arguments, ty), result.clone())?;
        Ok(select(t, unknown, &other, &result))
    }

    /// `!callees`.
    fn check_listed_callees(&mut self, call: &'a Call) -> Result<()> {
        let listed = self.instruction().and_then(|it| it.metadata.as_ref()).map_or(&[][..], |it| &it.callees);
        let (Callee::Pointer(operand), [_, ..]) = (&call.callee, listed) else { return Ok(()) };
        let (t, address) = (self.t, self.pointer_operand(operand)?.address);
        let mut matches = Vec::new();
        for callee in listed {
            matches.push(t.eq(address, self.context.pointer(self.constant(callee)?[0], &callee.ty).address));
        }
        self.ub(t.not(t.any(matches)), "!callees", "the callee is not one of those listed");
        Ok(())
    }
}
