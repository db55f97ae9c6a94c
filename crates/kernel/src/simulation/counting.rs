//! What follows from a counting loop of the source's coming to its end.
//!
//! Its test is a branch, which has undefined behavior unless all members of the counter and of the bound agree. A counter
//! that passes every value, or stops only on equality, therefore shows that neither is partly undef. The loop has no
//! effects, so as in [`Simulation::foresee`] nothing can be observed before that.

use std::collections::BTreeSet;

use llrefine_encode::Side;
use llrefine_encode::operation::Computation;
use llrefine_ir::IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use llrefine_ir::{BinaryOp, CastOp, Loop, Op, Type};
use num_bigint::BigUint;

use super::facts::Fact;
use super::goal::Goal;
use super::graph::{NodeId, OperationId};
use super::program::{Input, Instruction, Program, Variable};
use super::state::Simulation;

/// A variable that one constant is added to each time round.
struct Counter {
    now: Variable,
    next: Variable,
    addition: (OperationId, NodeId),
    step: i64,
    may_wrap: bool,
}

/// The lap in which a counter meets its bound, before or after a step. A step of one cannot miss it.
struct LastLap {
    counter: Variable,
    bound: NodeId,
    step: Option<NodeId>,
}

fn steps<'p>(program: &'p Program<'_>, own: &'p Loop) -> impl Iterator<Item = &'p Instruction> {
    own.blocks.iter().flat_map(|block| &program.blocks[block.0]).map(|step| &step.0)
}

/// How often a loop's code assigns a variable.
fn assignments(program: &Program<'_>, own: &Loop, variable: Variable) -> usize {
    let edges = steps(program, own).flat_map(Instruction::edges).filter(|edge| own.blocks.contains(&edge.to));
    let copied = edges.flat_map(|edge| &edge.copies).map(|copy| copy.0);
    copied.chain(steps(program, own).filter_map(Instruction::result)).filter(|&it| it == variable).count()
}

impl Simulation<'_> {
    /// The instruction in a loop that alone gives a variable its value. In SSA form it has run before each use.
    fn definition<'p>(
        &self,
        program: &'p Program<'_>,
        own: &'p Loop,
        input: Input,
    ) -> Option<(Op, OperationId, &'p [Input])> {
        let Input::Variable(variable) = input else { return None };
        let Instruction::Apply { operation, operands, .. } =
            steps(program, own).find(|it| it.result() == Some(variable))?
        else {
            return None;
        };
        let Computation::Instruction(op) = &self.graph.operation(*operation).computation else { return None };
        (assignments(program, own, variable) == 1).then(|| (op.clone(), *operation, &operands[..]))
    }

    /// The counter that an input is, before or after its addition.
    fn counter(&self, program: &Program<'_>, own: &Loop, input: Input) -> Option<Counter> {
        let back = steps(program, own).flat_map(Instruction::edges).find(|edge| edge.to == own.header)?;
        let &(now, next) = back.copies.iter().find(|&&(now, next)| input == next || input == Input::Variable(now))?;
        let (Op::Binary { op: BinaryOp::Add, flags, .. }, operation, &[from, Input::Constant(step)]) =
            self.definition(program, own, next)?
        else {
            return None;
        };
        let Input::Variable(next) = next else { return None };
        let (addition, step, may_wrap) = ((operation, step), self.graph.as_integer(step)?, !flags.nsw && !flags.nuw);
        (from == Input::Variable(now) && assignments(program, own, now) == 1).then_some(Counter {
            now,
            next,
            addition,
            step,
            may_wrap,
        })
    }

    /// What follows if the source is at the header of a counting loop, and its last lap if that is sure to come.
    fn counted(&mut self, goal: &Goal) -> Option<(Vec<Fact>, Option<LastLap>)> {
        let (program, point) = (self.program(Side::Source), goal.point(Side::Source));
        let (nest, flags) = (&program.nest, &program.function.attributes.function);
        let own = &nest.loops[nest.loop_of[point.block.0]?];
        (point.step == 0 && own.header == point.block).then_some(())?;
        let only = |leads: &dyn Fn(&llrefine_ir::BlockId) -> bool| {
            let mut found = own.blocks.iter().filter(|block| nest.successors[block.0].iter().any(leads));
            found.next().filter(|_| found.next().is_none()).copied()
        };
        let (latch, exiting) = (only(&|to| *to == own.header)?, only(&|to| !own.blocks.contains(to))?);
        let must_end = |block: usize| flags.mustprogress || flags.willreturn || program.must_progress[block].is_some();
        let is_plain = own.reducible
            && (exiting == latch || exiting == own.header)
            && nest.loop_of[exiting.0] == nest.loop_of[own.header.0]
            && own.blocks.iter().all(|it| nest.loop_of[it.0] == nest.loop_of[own.header.0] || must_end(it.0))
            && !steps(&program, own).any(|it| matches!(it, Instruction::Effect(_)));
        let Instruction::Branch(test, edges) = &program.blocks[exiting.0].last().filter(|_| is_plain)?.0 else {
            return None;
        };
        let stays_if = match &edges[..] {
            [one, other] => (if own.blocks.contains(&one.to) { one } else { other }).cases.contains(&1_u8.into()),
            _ => return None,
        };
        let (Op::ICmp { predicate, .. }, comparison, &[left, right]) = self.definition(&program, own, *test)? else {
            return None;
        };
        // A `switch` on the test may list both of its values.
        (edges[0].cases.contains(&1_u8.into()) != edges[0].cases.contains(&0_u8.into())).then_some(())?;
        let is_fixed = |input| !matches!(input, Input::Variable(it) if assignments(&program, own, it) > 0);
        let (moving, bound, is_swapped) = if is_fixed(right) { (left, right, false) } else { (right, left, true) };
        let bound = goal.value(Side::Source, bound).ok().filter(|_| is_fixed(bound))?;
        let narrowed = match self.definition(&program, own, moving) {
            Some((Op::Cast { op: CastOp::Trunc, .. }, _, &[wide])) => Some(wide),
            _ => None,
        };
        let counter = self.counter(&program, own, narrowed.unwrap_or(moving))?;
        let start = goal.value(Side::Source, Input::Variable(counter.now)).ok()?;
        // Which way the counter goes towards the bound while the loop goes on.
        let towards = match (predicate, stays_if) {
            (Ne, true) | (Eq, false) => {
                let ends = counter.step % 2 != 0 || counter.step != 0 && !counter.may_wrap || must_end(own.header.0);
                let facts = [bound].into_iter().chain(narrowed.is_none().then_some(start)).map(Fact::Defined).collect();
                let step = Some(counter.addition.1).filter(|_| moving == Input::Variable(counter.next));
                let last = LastLap { counter: counter.now, bound, step };
                return ends
                    .then_some((facts, (narrowed.is_none() && counter.step.unsigned_abs() == 1).then_some(last)));
            }
            (Slt | Ult, true) | (Sge | Uge, false) => 1,
            (Sgt | Ugt, true) | (Sle | Ule, false) => -1,
            (Sle | Ule, true) | (Sgt | Ugt, false) if must_end(own.header.0) => 1,
            (Sge | Uge, true) | (Slt | Ult, false) if must_end(own.header.0) => -1,
            _ => return None,
        };
        (narrowed.is_none() && counter.step == if is_swapped { -towards } else { towards }).then_some(())?;
        // If the first test ends the loop, nothing more follows.
        let is_after = moving == Input::Variable(counter.next);
        let first =
            if is_after { self.graph.apply(counter.addition.0, [start, counter.addition.1].into()) } else { start };
        let test = self.graph.apply(comparison, if is_swapped { [bound, first] } else { [first, bound] }.into());
        let ty = self.graph.ty(bound).clone();
        let zero = self.bits(ty.clone(), 0_u8);
        let unless_ended =
            |value| Fact::Defined(self.select(if stays_if { [test, value, zero] } else { [test, zero, value] }));
        let mut facts: Vec<_> = [bound, start].map(unless_ended).into();
        // A loop that goes on when the two are equal would never end with the last value for its bound.
        if let (true, &Type::Int(width)) = (matches!(predicate, Sle | Ule | Sge | Uge) == stays_if, &ty) {
            let half = BigUint::from(1_u8) << (width - 1);
            let least = if matches!(predicate, Slt | Sle | Sgt | Sge) { half.clone() } else { BigUint::ZERO };
            let last = if counter.step < 0 { least } else { (least + &half * 2_u8 - 1_u8) % (half * 2_u8) };
            let last = self.bits(ty, last);
            facts.push(self.comparison(Ne, [bound, last]));
        }
        Some((facts, None))
    }

    /// Adds the facts that follow if the source is at the header of a counting loop.
    pub(super) fn count_on(&mut self, goal: &mut Goal) {
        for fact in self.counted(goal).into_iter().flat_map(|it| it.0) {
            self.learn(goal, fact);
        }
    }

    /// The source at the start of its loop's last lap, with all that the loop may have changed forgotten. Only its
    /// points, its values and its memory have moved on.
    pub(super) fn in_last_lap(&mut self, goal: &Goal) -> Option<Goal> {
        let LastLap { counter, bound, step } = self.counted(goal)?.1?;
        let (program, mut ahead) = (self.program(Side::Source), goal.clone());
        let own = &program.nest.loops[program.nest.loop_of[goal.point(Side::Source).block.0]?];
        let variables: BTreeSet<_> = ahead.values[0].keys().copied().collect();
        for variable in variables.into_iter().filter(|&it| assignments(&program, own, it) > 0) {
            let ty = self.graph.ty(ahead.values[0][&variable]).clone();
            ahead.values[0].insert(variable, self.graph.symbol(&ty, false));
        }
        ahead.values[0].insert(counter, step.map_or(bound, |it| self.arithmetic(BinaryOp::Sub, [bound, it])));
        (ahead.memory, ahead.pending) = (self.graph.symbol(&Type::Void, true), Vec::new());
        Some(ahead)
    }
}
