//! Finding the callee and the attributes of a call in the running function.

use std::rc::Rc;

use llrefine_ir::{Call, Function};

use crate::Subject;
use crate::calls::site::{Site, attributes_at, callee_of, has_arity, has_body, is_builtin, with_callee};
use crate::encoder::Encoder;

impl<'a> Encoder<'a, '_> {
    /// A call, as one to `named` if that is given.
    pub(super) fn site(&self, call: &'a Call, named: Option<&'a Function>) -> Site<'a> {
        let result = self
            .instruction()
            .and_then(|it| it.result)
            .map_or(&llrefine_ir::Type::Void, |id| &self.function().locals[id.0].ty);
        let fits = |callee: &&Function| {
            has_arity(callee, call)
                && callee.result == *result
                && callee
                    .parameters()
                    .iter()
                    .zip(&call.arguments)
                    .all(|(parameter, argument)| parameter.ty == *self.type_of(argument))
        };
        let (callee, caller) = (named.filter(fits), Subject { module: self.module, function: self.function() });
        let attributes = match callee {
            None => with_callee(caller, call, None),
            Some(callee) if self.context.runs_body(callee) && has_body(callee) => {
                with_callee(caller, call, Some(callee))
            }
            Some(_) => attributes_at(self.context.subjects, caller, call, callee),
        };
        Site {
            call,
            callee,
            name: named.map(|named| &*named.name).or(call.callee_name()).unwrap_or(""),
            attributes: Rc::new(attributes),
            is_builtin: is_builtin(caller.function, call, callee),
        }
    }

    /// Whether the accesses made at a call are made by us, on behalf of an intrinsic or a library function.
    pub fn is_builtin(&self, call: &Call) -> bool {
        callee_of(self.module, call).is_some_and(|callee| !has_body(callee))
    }
}
