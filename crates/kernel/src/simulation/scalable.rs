//! What holds of scalable vectors whatever `vscale` is. In a query one lane, which may be any, stands for all of them.

use llrefine_encode::operation::{Computation, Operation};
use llrefine_ir::{GepStep, Op, Type};

use super::graph::{Graph, NodeId};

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
            Op::Binary { .. }
                | Op::ICmp { .. }
                | Op::FCmp { .. }
                | Op::FNeg { .. }
                | Op::Cast { .. }
                | Op::Select { .. }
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

impl Graph {
    /// The operands of a node that is a call to an intrinsic whose name starts so.
    fn as_call_to(&self, node: NodeId, start: &str) -> Option<&[NodeId]> {
        let (Op::Call(call), operands) = self.as_instruction(node)? else { return None };
        call.callee_name()?.starts_with(start).then_some(operands)
    }

    /// An older node that is just the same as one which only moves lanes, for every `vscale`.
    pub(super) fn without_moves(&self, node: NodeId) -> Option<NodeId> {
        if let Some(&[vector]) = self.as_call_to(node, "llvm.vector.reverse.") {
            let is_splat = matches!(self.as_instruction(vector), Some((Op::Shuffle { mask, .. }, _))
                if mask.iter().all(|&it| it == Some(0)));
            return if is_splat { Some(vector) } else { Some(self.as_call_to(vector, "llvm.vector.reverse.")?[0]) };
        }
        let &[whole, from] = self.as_call_to(node, "llvm.vector.extract.")? else { return None };
        let &[_, part, to] = self.as_call_to(whole, "llvm.vector.insert.")? else { return None };
        let end = u64::try_from(self.as_integer(to)?).ok()?.checked_add(self.ty(part).lane_count())?;
        (from == to && self.have_one_type(part, node) && end <= self.ty(whole).lane_count()).then_some(part)
    }
}
