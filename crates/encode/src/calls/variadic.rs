//! `va_arg` and its intrinsics, where the function never looks into a `va_list` itself.
//!
//! The list then holds a cursor. What is found there, and where the cursor goes next, is up to the caller.

use std::collections::BTreeMap;

use llrefine_ir::{Call, ConstantKind, Function, Op, Operand, Type};
use llrefine_smt::Sort;

use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::environment::Occasion;
use crate::world::Result;
use crate::{Lane, Role, Value};

/// No target has a smaller `va_list`.
const CURSOR_WIDTH: u32 = 16;
const CURSOR: Type = Type::Int(CURSOR_WIDTH);

/// `start`, `copy`, `arg` or `end`.
fn operation(call: &Call) -> Option<&str> {
    call.callee_name()?.strip_prefix("llvm.va_")?.split('.').next()
}

/// Whether a function may read its variadic arguments, or pass them on with `musttail`.
pub(super) fn uses_extra_arguments(function: &Function) -> bool {
    let does = |call: &Call| operation(call) == Some("start") || call.forwards;
    function.variadic && function.instructions().any(|it| matches!(&it.op, Op::Call(call) if does(call)))
}

/// Whether each list is an `alloca` with no other use, and the target's are as large as the source's.
pub(crate) fn has_opaque_lists(source: &Function, target: &Function) -> bool {
    smallest_list(source).zip(smallest_list(target)).is_some_and(|(old, new)| old <= new)
}

fn smallest_list(function: &Function) -> Option<u64> {
    let slot = |it: &llrefine_ir::Instruction| match &it.op {
        Op::Alloca { size, count: Operand::Constant(count), .. } => {
            let is_single = matches!(&count.kind, ConstantKind::Bits(count) if count.bits() == 1);
            it.result.filter(|_| is_single).map(|id| (id, size.bytes))
        }
        _ => None,
    };
    let (mut lists, mut unused) = (Vec::new(), function.instructions().filter_map(slot).collect::<BTreeMap<_, _>>());
    for instruction in function.instructions() {
        match &instruction.op {
            Op::Call(call) if operation(call).is_some() => lists.extend(&call.arguments),
            Op::Call(call) if call.callee_name().is_some_and(|name| name.starts_with("llvm.lifetime.")) => {}
            op => {
                for operand in op.operands() {
                    if let Operand::Value(id) = operand {
                        unused.remove(id);
                    }
                }
            }
        }
    }
    lists.into_iter().try_fold(u64::MAX, |least, list| match list {
        Operand::Value(id) => Some(least.min(*unused.get(id)?)),
        Operand::Constant(_) => None,
    })
}

impl<'a> Encoder<'a, '_> {
    /// The result of an operation on a list, or `None` if the call is not one or the lists are not opaque.
    pub(super) fn argument_list_call(
        &mut self,
        site: &Site<'a>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Option<Value>> {
        let (t, world) = (self.t, self.world);
        let is_modelled = world.survey.argument_lists_are_opaque && self.frames.len() == 1;
        let Some(operation) = operation(site.call).filter(|_| is_modelled) else { return Ok(None) };
        let list = |index: usize| world.pointer(arguments[index][0], self.type_of(&site.call.arguments[index]));
        let (list, read) = (list(0), list(arguments.len() - 1));
        let mut result = Vec::new();
        let next = match operation {
            "start" => vec![Lane::defined(t.zero(CURSOR_WIDTH))],
            "end" => self.poison_value(&CURSOR)?,
            "copy" | "arg" => {
                let cursor = self.read_value(read, &CURSOR, 1)?;
                let mut cursor = self.defined(&cursor, "", "the argument list is not open");
                if operation == "arg" {
                    let family = format!("va_arg.{ty}");
                    let occasion = Occasion { key: Some(cursor[0].bits), ..world.entry_occasion(&family) };
                    self.ub(world.does(&occasion, "missing", Role::Rare), "", "no argument of this type is left");
                    result = world.supplied(&occasion, "argument", ty, false)?;
                    cursor[0].bits = world.outcome(&occasion, "next", Role::Integer, &[], Sort::Bv(CURSOR_WIDTH));
                }
                cursor
            }
            _ => return Ok(None),
        };
        self.write_value(list, next, &CURSOR, 1)?;
        Ok(Some(result))
    }
}
