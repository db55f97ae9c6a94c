//! Nodes that neither side computes, for relations and invariants.

use std::sync::Arc;

use llrefine_ir::{
    BinaryOp, CastOp, Constant, ConstantKind, Flags, GepStep, IntPredicate, Op, Operand, Size, Type, ValueId,
};
use llrefine_kernel::simulation::{Graph, NodeId};
use num_bigint::BigInt;

const FIRST: Operand = Operand::Value(ValueId(0));
const SECOND: Operand = Operand::Value(ValueId(1));

/// An integer, or null.
pub(super) fn number(graph: &mut Graph, ty: &Type, value: i64) -> Option<NodeId> {
    let kind = match ty {
        Type::Int(width) => {
            ConstantKind::Bits((BigInt::from(value) & ((BigInt::from(1) << width) - 1_u8)).into_parts().1)
        }
        Type::Ptr(_) if value == 0 => ConstantKind::Zero,
        _ => return None,
    };
    Some(graph.constant(Arc::new(Constant { ty: ty.clone(), kind })))
}

pub(super) fn binary(graph: &mut Graph, op: BinaryOp, left: NodeId, right: NodeId) -> Option<NodeId> {
    let ty =
        Some(graph.ty(left).clone()).filter(|ty| matches!(ty, Type::Int(_)) && graph.have_one_type(left, right))?;
    graph.compute(Op::Binary { op, flags: Flags::default(), left: FIRST, right: SECOND }, &[left, right], ty)
}

pub(super) fn compare(graph: &mut Graph, predicate: IntPredicate, left: NodeId, right: NodeId) -> Option<NodeId> {
    let is_scalar = matches!(graph.ty(left), Type::Int(_) | Type::Ptr(_)) && graph.have_one_type(left, right);
    is_scalar.then(|| {
        graph.compute(
            Op::ICmp { predicate, flags: Flags::default(), left: FIRST, right: SECOND },
            &[left, right],
            Type::Int(1),
        )
    })?
}

/// The casts that can turn one integer type into another. `None` leaves it as it is.
pub(super) fn casts(from: &Type, to: &Type) -> &'static [Option<CastOp>] {
    match (from, to) {
        (Type::Int(from), Type::Int(to)) if from < to => &[Some(CastOp::SExt), Some(CastOp::ZExt)],
        (Type::Int(from), Type::Int(to)) if from > to => &[Some(CastOp::Trunc)],
        (Type::Int(_), Type::Int(_)) => &[None],
        _ => &[],
    }
}

pub(super) fn cast(graph: &mut Graph, op: Option<CastOp>, value: NodeId, ty: &Type) -> Option<NodeId> {
    match op {
        _ if !casts(graph.ty(value), ty).contains(&op) => None,
        None => Some(value),
        Some(op) => graph.compute(
            Op::Cast { op, flags: Flags::default(), fast_math: Default::default(), value: FIRST },
            &[value],
            ty.clone(),
        ),
    }
}

pub(super) fn address(graph: &mut Graph, value: NodeId, ty: &Type) -> Option<NodeId> {
    let op = Op::Cast { op: CastOp::PtrToInt, flags: Flags::default(), fast_math: Default::default(), value: FIRST };
    graph.compute(op, &[value], ty.clone())
}

/// An integer or a pointer plus a distance.
pub(super) fn moved(graph: &mut Graph, start: NodeId, distance: NodeId) -> Option<NodeId> {
    let ty = graph.ty(start).clone();
    if !matches!(ty, Type::Ptr(_)) {
        return binary(graph, BinaryOp::Add, start, distance);
    }
    let steps = vec![GepStep::Index { index: SECOND, stride: Size { bytes: 1, scalable: false } }];
    graph.compute(Op::Gep { flags: Flags::default(), base: FIRST, steps, in_range: None }, &[start, distance], ty)
}

pub(super) fn first_lane(graph: &mut Graph, vector: NodeId) -> Option<NodeId> {
    let (zero, ty) = (number(graph, &Type::Int(32), 0)?, graph.ty(vector).scalar().clone());
    graph.compute(Op::ExtractElement { vector: FIRST, index: SECOND }, &[vector, zero], ty)
}
