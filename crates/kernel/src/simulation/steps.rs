//! The steps that one side takes alone. Where the source would have undefined behavior the goal holds, so its steps
//! add facts. The target's steps need them.

use llrefine_encode::Side;
use llrefine_encode::operation::Computation;
use llrefine_ir::{BinaryOp, Op};
use rustc_hash::FxHashSet;

use super::facts::Fact;
use super::goal::{Goal, Refusal, ensure};
use super::graph::{Node, NodeId, OperationId};
use super::program::{Cases, Edge, Input, Instruction, Point, Variable};
use super::state::Simulation;

impl Simulation<'_> {
    fn may_fault(&self, operation: OperationId) -> bool {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        matches!(
            self.graph.operation(operation).computation,
            Computation::Attributes(_) | Computation::Instruction(Op::Binary { op: SDiv | SRem | UDiv | URem, .. })
        )
    }

    /// Adds a fact on the source's word, or checks it for the target.
    fn rely_on(&mut self, goal: &mut Goal, side: Side, fact: Fact) -> Result<(), Refusal> {
        match side {
            Side::Source => self.learn(goal, fact),
            Side::Target => self.require(goal, fact)?,
        }
        Ok(())
    }

    pub(super) fn advance(goal: &mut Goal, side: Side, result: Option<(Variable, NodeId)>) {
        goal.values[side as usize].extend(result);
        goal.points[side as usize].step += 1;
    }

    /// The node for the operation that a side is about to compute.
    fn application(&mut self, goal: &Goal, side: Side) -> Result<NodeId, Refusal> {
        let Instruction::Apply { operation, operands, .. } = self.next(goal, side) else {
            return Err(Refusal::Inapplicable("a step of another kind"));
        };
        let operands = operands.iter().map(|&operand| goal.value(side, operand)).collect::<Result<_, _>>()?;
        Ok(self.graph.apply(*operation, operands))
    }

    /// Takes a step that touches no memory and does not branch. An operation that makes a choice has a new outcome.
    pub fn step(&mut self, goal: &mut Goal, side: Side) -> Result<(), Refusal> {
        let result = match *self.next(goal, side) {
            Instruction::Copy { to, from } => Some((to, goal.value(side, from)?)),
            Instruction::Apply { to, operation, .. } => {
                let mut value = self.application(goal, side)?;
                if self.may_fault(operation) {
                    self.rely_on(goal, side, Fact::Safe(value))?;
                }
                if self.graph.makes_choice(operation) {
                    value = self.graph.outcome(value);
                    goal.open.extend((side == Side::Source).then_some(value));
                }
                Some((to, self.graph.without_moves(value).unwrap_or(value)))
            }
            Instruction::Require(input, ref cases) => {
                let value = goal.value(side, input)?;
                let fact = cases.clone().map_or(Fact::Defined(value), |cases| Fact::Among(value, cases));
                self.rely_on(goal, side, fact)?;
                None
            }
            // The effect that follows answers for the target's.
            Instruction::Touch(..) | Instruction::TouchSome(..) if side == Side::Target => None,
            Instruction::TouchSome(pointer, length) => {
                let (pointer, length) = (goal.value(side, pointer)?, goal.value(side, length)?);
                self.learn(goal, Fact::Defined(length));
                if self.knows(goal.context, &Fact::Among(length, Cases::not_zero())) {
                    self.note_access(goal, pointer, 1, 1);
                }
                None
            }
            Instruction::Touch(input, size) => {
                self.learn(goal, Fact::Accessed { pointer: goal.value(side, input)?, size, align: 1, life: goal.life });
                None
            }
            _ => return Err(Refusal::Inapplicable("a step of another kind")),
        };
        Self::advance(goal, side, result);
        Ok(())
    }

    /// The source settles an open outcome as another that it could have had, which then refines it.
    pub fn choose_outcome(&mut self, goal: &mut Goal, open: NodeId, chosen: NodeId) -> Result<(), Refusal> {
        let (&Node::Outcome { of: own, .. }, &Node::Outcome { of, .. }) =
            (self.graph.node(open), self.graph.node(chosen))
        else {
            return Err(Refusal::Inapplicable("no outcome"));
        };
        self.require(goal, Fact::Refines(of, own))?;
        // Outcomes must not come to be chosen in terms of each other.
        self.settle_outcomes(goal, chosen);
        ensure(goal.open.contains(&open), "an outcome that is settled")?;
        goal.open.retain(|&other| other != open);
        self.learn(goal, Fact::Refines(chosen, open));
        Ok(())
    }

    /// The *replace* rule: the source may go on with a value that refines its own, and the target with one that its own
    /// refines.
    pub fn replace(&mut self, goal: &mut Goal, side: Side, variable: Variable, value: NodeId) -> Result<(), Refusal> {
        let old = goal.value(side, Input::Variable(variable))?;
        self.require(goal, if side == Side::Source { Fact::Refines(value, old) } else { Fact::Refines(old, value) })?;
        goal.values[side as usize].insert(variable, value);
        Ok(())
    }

    /// Follows a jump, or the edge of a branch at this position.
    pub fn jump(&mut self, goal: &mut Goal, side: Side, position: usize) -> Result<(), Refusal> {
        let edge = match self.next(goal, side) {
            Instruction::Jump(edge) => edge,
            Instruction::Branch(value, edges) if position < edges.len() => {
                self.require(goal, Fact::Among(goal.value(side, *value)?, edges[position].cases.clone()))?;
                &edges[position]
            }
            _ => return Err(Refusal::Inapplicable("a step of another kind")),
        };
        self.follow(goal, side, edge)
    }

    pub(super) fn follow(&self, goal: &mut Goal, side: Side, edge: &Edge) -> Result<(), Refusal> {
        let copied: Vec<_> =
            edge.copies.iter().map(|&(to, from)| Ok((to, goal.value(side, from)?))).collect::<Result<_, _>>()?;
        let (program, index) = (&self.programs[side as usize], side as usize);
        goal.values[index].extend(copied);
        goal.values[index].retain(|variable, _| program.live[edge.to.0].binary_search(&variable.0).is_ok());
        if goal.values[index].capacity() > 4 * goal.values[index].len() + 64 {
            goal.values[index].shrink_to_fit();
        }
        let [from, to] = [goal.points[index].block, edge.to].map(|block| program.must_progress[block.0]);
        goal.trails[index].has_jumped = true;
        goal.trails[index].stays_bound &= from == to && to.is_some();
        goal.points[index] = Point { block: edge.to, step: 0 };
        Ok(())
    }

    /// The fact under which each edge of a branch is taken. One of them holds.
    pub(super) fn ways(&mut self, goal: &mut Goal, side: Side) -> Result<Vec<Fact>, Refusal> {
        let Instruction::Branch(input, edges) = self.next(goal, side) else {
            return Err(Refusal::Inapplicable("a step of another kind"));
        };
        let value = goal.value(side, *input)?;
        let ways = edges.iter().map(|edge| Fact::Among(value, edge.cases.clone())).collect();
        self.rely_on(goal, side, Fact::Defined(value))?;
        self.learn_from_test(goal, value);
        self.settle_outcomes(goal, value);
        Ok(ways)
    }

    /// One goal for each edge of a branch, with the fact that it is taken.
    pub fn split(&mut self, goal: &Goal, side: Side) -> Result<Vec<Goal>, Refusal> {
        let mut goal = goal.clone();
        let ways = self.ways(&mut goal, side)?;
        let way = |fact| {
            let mut way = self.restate(&goal);
            self.learn(&mut way, fact);
            way
        };
        let ways: Vec<_> = ways.into_iter().map(way).collect();
        self.derivations.derive(&goal, ways.iter().map(|way| way.origin).collect(), false);
        Ok(ways)
    }

    /// Gives up the choice of each open outcome that has a bearing on a value. The ways of a split could otherwise each
    /// choose it differently.
    fn settle_outcomes(&self, goal: &mut Goal, value: NodeId) {
        let Some(&oldest) = goal.open.iter().min() else { return };
        let (mut seen, mut pending) = (FxHashSet::default(), vec![value]);
        while let Some(node) = pending.pop() {
            if node < oldest || !seen.insert(node) {
                continue;
            }
            // A selector or an effect's result may depend on anything before it.
            if matches!(self.graph.node(node), Node::Symbol { .. } | Node::Framed { .. }) {
                goal.open.retain(|&outcome| outcome > node);
            }
            pending.extend(self.graph.operands(node));
        }
        goal.open.retain(|outcome| !seen.contains(outcome));
    }

    /// Deals with a goal in which the source has undefined behavior, or that nothing satisfies.
    pub fn discharge(&mut self, goal: &Goal) -> Result<(), Refusal> {
        if !matches!(self.next(goal, Side::Source), Instruction::Unreachable) {
            self.require(goal, Fact::Absurd)?;
        }
        self.derivations.derive(goal, Vec::new(), false);
        Ok(())
    }
}
