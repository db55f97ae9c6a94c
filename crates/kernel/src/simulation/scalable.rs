//! Scalable vectors in a query. One lane, which may be any, stands for all of them, whatever `vscale` is.

use llrefine_encode::operation::{Computation, Operation};
use llrefine_ir::{GepStep, Op, Type};

/// What an operation does in one lane of its scalable vectors, if it has any and does the same in each.
pub(super) fn in_one_lane(operation: &Operation) -> Option<Operation> {
    let types = || operation.operands.iter().chain([&operation.result]);
    if !types().any(Type::is_scalable) {
        return Some(operation.clone());
    }
    let is_lanewise = match &operation.computation {
        Computation::Instruction(Op::Gep { steps, .. }) => {
            steps.iter().all(|it| !matches!(it, GepStep::Index { stride, .. } if stride.scalable))
        }
        Computation::Instruction(op) => matches!(
            op,
            Op::Binary { .. } | Op::ICmp { .. } | Op::FCmp { .. } | Op::FNeg { .. } | Op::Cast { .. } | Op::Select { .. }
        ),
        Computation::Attributes(attributes) => attributes.conditions.is_empty(),
        Computation::Inexact(..) => false,
    };
    let count = operation.result.lane_count();
    let fits = |ty: &Type| !matches!(ty, Type::Vector { .. }) || ty.is_scalable() && ty.lane_count() == count;
    let narrow = |ty: &Type| match ty {
        Type::Vector { element, .. } => Type::Vector { element: element.clone(), len: 1, scalable: false },
        scalar => scalar.clone(),
    };
    (is_lanewise && operation.result.is_scalable() && types().all(fits)).then(|| Operation {
        computation: operation.computation.clone(),
        operands: operation.operands.iter().map(narrow).collect(),
        result: narrow(&operation.result),
    })
}
