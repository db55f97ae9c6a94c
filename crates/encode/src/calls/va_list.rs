//! How a function uses its `va_list`s.

use std::collections::BTreeMap;

use llrefine_ir::{Call, ConstantKind, Function, Op, Operand};

/// `start`, `copy`, `arg` or `end`.
pub(crate) fn operation(call: &Call) -> Option<&str> {
    call.callee_name()?.strip_prefix("llvm.va_")?.split('.').next()
}

/// Whether a function may read its variadic arguments, or pass them on with `musttail`.
pub(crate) fn uses_extra_arguments(function: &Function) -> bool {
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
