//! Facts that follow from others with no solver. Every operation keeps refinement, which is all that these use.

use llrefine_encode::operation::Computation;
use llrefine_ir::{FastMath, FloatOp, Op};

use super::facts::Fact;
use super::goal::{Goal, Refusal, ensure};
use super::graph::{Node, NodeId};
use super::state::Simulation;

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
                let Computation::Instruction(Op::Float { op: FloatOp::Add | FloatOp::Mul, fast_math, .. }) =
                    self.graph.operation(*operation).computation
                else {
                    return None;
                };
                (fast_math == FastMath::default()).then(|| zipped(own, &[theirs[1], theirs[0]]))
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
