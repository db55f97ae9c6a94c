//! What follows from a value having just one member.

use llrefine_ir::{BinaryOp, CastOp, GepStep, IntPredicate, Op, Type};
use llrefine_semantics::Axis;

use super::facts::Fact;
use super::goal::Goal;
use super::graph::NodeId;
use super::state::Simulation;

impl Simulation<'_> {
    /// The operands whose members an operation keeps apart, whatever the others are.
    fn kept_apart(&self, node: NodeId) -> Vec<NodeId> {
        let Some((op, operands)) = self.graph.as_instruction(node) else { return Vec::new() };
        match (op, self.graph.ty(node)) {
            (Op::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor, .. }, _)
            | (Op::Cast { op: CastOp::ZExt | CastOp::SExt, .. }, _) => operands.to_vec(),
            (Op::Gep { flags, steps, .. }, &Type::Ptr(space)) => {
                let room = self.premises.subjects[0].module.layout.pointer(space).index_width;
                let strides = steps.iter().filter_map(|it| match it {
                    GepStep::Index { stride, .. } => Some(stride),
                    GepStep::Field { .. } => None,
                });
                let cannot_wrap = |(stride, index): &(&llrefine_ir::Size, &NodeId)| {
                    let (&Type::Int(width), 1.., false) = (self.graph.ty(**index), stride.bytes, stride.scalable)
                    else {
                        return false;
                    };
                    flags.nusw && width <= room || width.saturating_add(stride.bytes.trailing_zeros()) <= room
                };
                strides.zip(&operands[1..]).filter(cannot_wrap).map(|it| *it.1).chain([operands[0]]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Adds that a value is defined. Each operand picks on its own, so those that are kept apart are defined too.
    pub(super) fn learn_defined(&mut self, goal: &mut Goal, value: NodeId) {
        self.learn(goal, Fact::Defined(value));
        let mut pending = self.kept_apart(value);
        while let Some(node) = pending.pop() {
            if !self.graph.is_single(node) && !self.knows(goal.context, &Fact::Defined(node)) {
                self.learn(goal, Fact::Defined(node));
                pending.extend(self.kept_apart(node));
            }
        }
    }

    /// Whether a node is a number that has others on both sides, in the order of a predicate.
    fn lies_between(&self, predicate: IntPredicate, node: NodeId) -> bool {
        use IntPredicate::{Sge, Sgt, Sle, Slt};
        let (Some(number), &Type::Int(width)) = (self.graph.as_integer(node), self.graph.ty(node)) else {
            return false;
        };
        let greatest = i64::MAX >> (64 - width);
        let ends = if matches!(predicate, Sge | Sgt | Sle | Slt) { [!greatest, greatest] } else { [0, -1] };
        !ends.contains(&number)
    }

    /// An input that is one value or all of them is not the latter if a comparison of it is defined, and could go both ways.
    pub(super) fn learn_from_test(&mut self, goal: &mut Goal, test: NodeId) {
        let Some((&Op::ICmp { predicate, .. }, &[mut input, other])) = self.graph.as_instruction(test) else { return };
        // To add a constant takes all values to all values.
        while let Some((Op::Gep { .. } | Op::Binary { op: BinaryOp::Add, .. }, &[from, step])) =
            self.graph.as_instruction(input)
            && self.graph.as_integer(step).is_some()
        {
            input = from;
        }
        if (matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) || self.lies_between(predicate, other))
            && self.inputs.contains(&input)
            && !self.premises.reading.of(Axis::UNDEF).inputs_may_be_partial()
        {
            self.learn(goal, Fact::Defined(input));
        }
    }
}
