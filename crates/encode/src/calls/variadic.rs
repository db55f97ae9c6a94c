//! `va_arg` and its intrinsics, where the function never looks into a `va_list` itself.
//!
//! The list then holds a cursor. What is found there, and where the cursor goes next, is up to the caller.

use llrefine_ir::Type;
use llrefine_smt::Sort;

use crate::calls::site::Site;
use crate::calls::va_list::operation;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::tables::symbols::EnvironmentStep;
use crate::{Lane, Role, Value};

/// No target has a smaller `va_list`.
const CURSOR_WIDTH: u32 = 16;
const CURSOR: Type = Type::Int(CURSOR_WIDTH);

impl<'a> Encoder<'a, '_> {
    /// The result of an operation on a list, or `None` if the call is not one or the lists are not opaque.
    pub(super) fn argument_list_call(
        &mut self,
        site: &Site<'a>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Option<Value>> {
        let (t, context) = (self.t, self.context);
        let is_modelled = context.analysis.argument_lists_are_opaque && self.frames.len() == 1;
        let Some(operation) = operation(site.call).filter(|_| is_modelled) else { return Ok(None) };
        let list = |index: usize| context.pointer(arguments[index][0], self.type_of(&site.call.arguments[index]));
        let (list, read) = (list(0), list(arguments.len() - 1));
        self.unchecked_obligation(t.bool(self.is_under_scopes()), "alias scopes on an argument list are not modelled");
        let mut result = Vec::new();
        let next = match operation {
            "start" => vec![Lane::defined(t.zero(CURSOR_WIDTH))],
            "end" => self.poison_value(&CURSOR)?,
            "copy" | "arg" => {
                let cursor = self.read_value(read, &CURSOR, 1)?;
                let mut cursor = self.defined(&cursor, "", "the argument list is not open");
                if operation == "arg" {
                    let family = format!("va_arg.{ty}");
                    let environment_step = EnvironmentStep { key: Some(cursor[0].bits), ..context.entry_step(&family) };
                    self.ub(
                        context.does(&environment_step, "missing", Role::Rare),
                        "",
                        "no argument of this type is left",
                    );
                    result = context.supplied(&environment_step, "argument", ty, false)?;
                    cursor[0].bits =
                        context.outcome(&environment_step, "next", Role::Integer, &[], Sort::Bv(CURSOR_WIDTH));
                }
                cursor
            }
            _ => return Ok(None),
        };
        self.write_value(list, next, &CURSOR, 1)?;
        Ok(Some(result))
    }
}
