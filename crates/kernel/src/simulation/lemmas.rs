//! Facts that follow from others with no solver. Every operation keeps refinement, which is all that these use.

use llrefine_encode::operation::Computation;
use llrefine_ir::{BinaryOp, FastMath, Flags, FloatOp, Op, Type};

use super::facts::Fact;
use super::goal::{Goal, Refusal, ensure};
use super::graph::{Node, NodeId, OperationId};
use super::state::Simulation;

/// The most operands in a tree that is reassociated.
const LEAF_LIMIT: usize = 512;

impl Simulation<'_> {
    /// The pairs of operands whose refinement gives that of two nodes. With `swapped`, two operands change places.
    pub fn congruent_operands(&self, one: NodeId, other: NodeId, swapped: bool) -> Option<Vec<(NodeId, NodeId)>> {
        let zipped = |own: &[NodeId], theirs: &[NodeId]| own.iter().copied().zip(theirs.iter().copied()).collect();
        let leaves_null = matches!(self.graph.as_instruction(one), Some((Op::Gep { flags, .. }, _)) if !flags.inbounds);
        match (self.graph.node(one), self.graph.node(other)) {
            _ if leaves_null && self.has_one_null => None,
            (Node::Apply(operation, own), Node::Apply(same, theirs)) if operation == same && !swapped => {
                Some(zipped(own, theirs))
            }
            (Node::Apply(operation, own), Node::Apply(same, theirs)) if operation == same => {
                // LangRef lets a NaN come from either operand.
                let fast_math = match self.graph.as_instruction(one)?.0 {
                    Op::Float { op: FloatOp::Add | FloatOp::Mul, fast_math, .. } => *fast_math,
                    Op::Call(call) if matches!(call.callee_name()?.split('.').nth(1)?, "fma" | "fmuladd") => {
                        call.fast_math
                    }
                    _ => return None,
                };
                (fast_math == FastMath::default())
                    .then(|| zipped(own, &[&[theirs[1], theirs[0]], &theirs[2..]].concat()))
            }
            (Node::Join { selector, arms }, Node::Join { selector: same, arms: theirs }) if selector == same => {
                Some(zipped(arms, theirs))
            }
            _ => None,
        }
    }

    /// Adds that one node refines another with the same operation, since its operands do.
    pub fn by_congruence(&mut self, goal: &mut Goal, one: NodeId, other: NodeId, swapped: bool) -> Result<(), Refusal> {
        let operands =
            self.congruent_operands(one, other, swapped).ok_or(Refusal::Inapplicable("another operation"))?;
        operands.into_iter().try_for_each(|(own, theirs)| self.require(goal, Fact::Refines(own, theirs)))?;
        self.learn(goal, Fact::Refines(one, other));
        Ok(())
    }

    /// An operation that is associative and commutative, with no flags, and whether it had any.
    pub fn associative(&self, operation: OperationId) -> Option<(Op, bool)> {
        use BinaryOp::{Add, And, Mul, Or, Xor};
        let Computation::Instruction(mut op) = self.graph.operation(operation).computation.clone() else { return None };
        let has_flags = match &mut op {
            Op::Binary { op: Add | Mul | And | Or | Xor, flags, .. } => std::mem::take(flags) != Flags::default(),
            Op::Call(call) if matches!(call.callee_name()?.split('.').nth(1)?, "smax" | "smin" | "umax" | "umin") => {
                false
            }
            _ => return None,
        };
        Some((op, has_flags))
    }

    fn associative_operation(&self, node: NodeId) -> Option<(Op, bool)> {
        if let Node::Apply(operation, _) = *self.graph.node(node) { self.associative(operation) } else { None }
    }

    /// What a tree of one operation combines. A maximum or minimum of two members of a set is a member, so it counts once.
    fn leaves(&self, root: NodeId, op: &Op, may_have_flags: bool) -> Option<Vec<NodeId>> {
        let (mut pending, mut leaves) = (vec![root], Vec::new());
        while let Some(node) = pending.pop() {
            match self.associative_operation(node) {
                _ if leaves.len() > LEAF_LIMIT => return None,
                Some((own, has_flags)) if own == *op && has_flags <= may_have_flags => {
                    pending.extend(self.graph.operands(node))
                }
                _ => leaves.push(node),
            }
        }
        leaves.sort_unstable();
        let picks_one = matches!((op, self.graph.ty(root)), (Op::Call(_), Type::Int(_)));
        leaves.dedup_by(|one, other| one == other && picks_one);
        Some(leaves)
    }

    /// Adds that one node refines another that combines the same values in another order. Flags only add poison.
    pub fn by_reassociation(&mut self, goal: &mut Goal, one: NodeId, other: NodeId) -> Result<(), Refusal> {
        let (op, _) = self.associative_operation(one).ok_or(Refusal::Inapplicable("another operation"))?;
        let leaves = self.leaves(one, &op, false);
        ensure(leaves.is_some() && leaves == self.leaves(other, &op, true), "other operands")?;
        self.learn(goal, Fact::Refines(one, other));
        Ok(())
    }

    /// Adds a fact about a node that refines `coarser`, of which the same holds.
    pub fn by_refinement(&mut self, goal: &mut Goal, fact: Fact, coarser: NodeId) -> Result<(), Refusal> {
        ensure(
            matches!(fact, Fact::Refines(..) | Fact::Defined(_) | Fact::Among(..) | Fact::Aligned(..)),
            "a fact that refinement may break",
        )?;
        let mut known = fact.clone();
        let finer = std::mem::replace(known.nodes_mut()[0], coarser);
        self.require(goal, Fact::Refines(finer, coarser))?;
        self.require(goal, known)?;
        self.learn(goal, fact);
        Ok(())
    }
}
