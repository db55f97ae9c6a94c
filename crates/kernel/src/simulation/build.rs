//! The nodes that rules compute for themselves.

use std::sync::Arc;

use llrefine_ir::{
    BinaryOp, CastOp, Constant, ConstantKind, Flags, GepStep, IntPredicate, Op, Operand, Size, Type, ValueId,
};
use num_bigint::BigUint;

use super::facts::Fact;
use super::graph::NodeId;
use super::program::Cases;
use super::state::Simulation;

pub(super) const FIRST: Operand = Operand::Value(ValueId(0));
pub(super) const SECOND: Operand = Operand::Value(ValueId(1));
const THIRD: Operand = Operand::Value(ValueId(2));

impl Simulation<'_> {
    pub fn index_type(&self) -> Type {
        Type::Int(self.premises.subjects[0].module.layout.pointer(0).index_width)
    }

    pub(super) fn bits(&mut self, ty: Type, bits: impl Into<BigUint>) -> NodeId {
        self.graph.constant(Arc::new(Constant { ty, kind: ConstantKind::Bits(bits.into()) }))
    }

    pub(super) fn pure(&mut self, op: Op, operands: &[NodeId], result: Type) -> NodeId {
        self.graph.compute(op, operands, result).expect("integer and address arithmetic makes no choice")
    }

    pub(super) fn arithmetic(&mut self, op: BinaryOp, operands: [NodeId; 2]) -> NodeId {
        let ty = self.graph.ty(operands[0]).clone();
        self.pure(Op::Binary { op, flags: Flags::default(), left: FIRST, right: SECOND }, &operands, ty)
    }

    pub(super) fn cast(&mut self, op: CastOp, value: NodeId, ty: Type) -> NodeId {
        self.pure(Op::Cast { op, flags: Flags::default(), fast_math: Default::default(), value: FIRST }, &[value], ty)
    }

    pub(super) fn compare(&mut self, predicate: IntPredicate, operands: [NodeId; 2]) -> NodeId {
        self.pure(Op::ICmp { predicate, flags: Flags::default(), left: FIRST, right: SECOND }, &operands, Type::Int(1))
    }

    pub(super) fn comparison(&mut self, predicate: IntPredicate, operands: [NodeId; 2]) -> Fact {
        Fact::Among(self.compare(predicate, operands), Cases::boolean(true))
    }

    pub(super) fn select(&mut self, operands: [NodeId; 3]) -> NodeId {
        let op = Op::Select { fast_math: Default::default(), condition: FIRST, then: SECOND, otherwise: THIRD };
        self.pure(op, &operands, self.graph.ty(operands[1]).clone())
    }

    /// A pointer so many bytes on.
    pub(super) fn moved(&mut self, start: NodeId, offset: NodeId) -> NodeId {
        let steps = vec![GepStep::Index { index: SECOND, stride: Size { bytes: 1, scalable: false } }];
        self.pure(
            Op::Gep { flags: Flags::default(), base: FIRST, steps, in_range: None },
            &[start, offset],
            Type::Ptr(0),
        )
    }
}
