//! Learning from a step that could not be taken: a region gains facts, and then it grows.

use llrefine_encode::Side::{Source, Target};
use llrefine_encode::slots::lifetime_marker;
use llrefine_ir::{BlockId, Function, Op};
use llrefine_kernel::simulation::{Fact, Goal, Instruction, Node, NodeId, Point, Refusal};
use rustc_hash::FxHashSet;

use super::plan::{Key, Plan};
use super::prover::Strength;
use super::walker::{Active, Failure, SIDES, Walker, points};

/// How many nodes below a failed claim are searched for its cause.
const CONE_LIMIT: usize = 120;
/// How many recent conditions count as part of a failure, and how many joins one failure may put off.
const CONDITIONS: usize = 2;
const LATE_JOIN_LIMIT: usize = 6;
/// How many recent conditions may test an element of a table, where the target tests its index.
const LOOKUP_CONDITIONS: usize = 8;
/// How many loops may be peeled.
const PEEL_LIMIT: usize = 4;

impl Walker<'_, '_, '_> {
    /// The values below some roots, the nearest first. It does not go into memory.
    fn cone(&self, mut nodes: Vec<NodeId>) -> Vec<NodeId> {
        let (graph, mut seen, mut next) = (&self.prover.simulation.graph, FxHashSet::default(), 0);
        while let Some(&node) = nodes.get(next).filter(|_| next < CONE_LIMIT) {
            next += 1;
            if !matches!(
                graph.node(node),
                Node::Load { .. } | Node::Write { .. } | Node::Effect { .. } | Node::Framed { .. }
            ) {
                nodes.extend(graph.operands(node).into_iter().filter(|&it| seen.insert(it)));
            }
        }
        nodes
    }

    /// Whether a fact speaks of a parameter that has no invariants yet. `plan` is that of the cut points `at`.
    pub fn could_bound(&self, plan: &Plan, at: [Point; 2], fact: &Fact) -> bool {
        self.cone(fact.nodes()).iter().filter_map(|it| self.parameters.get(it)).any(|&(own, key)| {
            let plan = if own == at { plan } else { &self.lessons.plans[&own] };
            !plan.bounded.contains(&key) && !matches!(key, Key::Memory | Key::Life)
        })
    }

    /// [`Self::could_bound`], while no plan is being changed.
    pub fn lacks_invariants(&self, fact: &Fact) -> bool {
        self.active
            .last()
            .map(|it| it.cut.relation().points)
            .is_some_and(|at| self.could_bound(&self.lessons.plans[&at], at, fact))
    }

    /// Deals with a goal that a rule has refused, if nothing satisfies it. Otherwise learns what it can.
    pub fn fail(&mut self, goal: &mut Goal, refusal: Refusal) -> Result<(), Failure> {
        if self.prover.apply(goal, Strength::Full, |kernel, goal| kernel.discharge(goal)).is_ok() {
            return Ok(());
        }
        let at = points(goal);
        let redo = if self.surplus_call(at[0]).is_some() { None } else { self.learn(goal, &refusal) };
        let redo = redo.filter(|_| self.prover.tries_again());
        Err(Failure { points: at, refusal, redo })
    }

    /// The place of the source's call at a point, if the target has fewer calls to that definition.
    pub fn surplus_call(&self, point: Point) -> Option<(BlockId, usize)> {
        let [old, new] = [0, 1].map(|side| self.shapes[side].program.function);
        let position = self.shapes[0].program.blocks[point.block.0][point.step].1;
        let Op::Call(call) = &old.blocks[point.block.0].instructions[position].op else { return None };
        let count = |it: &Function| {
            it.instructions().filter(|it| matches!(&it.op, Op::Call(other) if other.callee == call.callee)).count()
        };
        (self.definitions.contains(call.callee_name()?) && (1..count(old)).contains(&count(new)))
            .then_some((point.block, position))
    }

    /// Gives the serial number of the earliest loop that the lesson concerns.
    fn learn(&mut self, goal: &Goal, refusal: &Refusal) -> Option<usize> {
        let kernel = &self.prover.simulation;
        let mut roots = if let Refusal::Unproved(fact) = refusal { fact.nodes() } else { Vec::new() };
        let own = self.cone(roots.clone());
        for side in SIDES.into_iter().filter(|&side| !matches!(kernel.next(goal, side), Instruction::Effect(_))) {
            roots.extend(kernel.next(goal, side).inputs().into_iter().filter_map(|it| goal.value(side, it).ok()));
        }
        roots.extend(goal.pending().iter().flat_map(|write| [write.pointer, write.value]));
        let recent = || kernel.facts().all(goal.context()).map(|it| it.1);
        roots.extend(recent().filter(|it| matches!(it, Fact::Among(..))).take(CONDITIONS).flat_map(Fact::nodes));
        let last_join = recent().find_map(|it| if let Fact::Arms(selector, _) = it { Some(*selector) } else { None });
        let operands = kernel.next(goal, Source).inputs().into_iter().filter_map(|it| goal.value(Source, it).ok());
        let tests = recent().filter(|it| matches!(it, Fact::Among(..))).take(LOOKUP_CONDITIONS).flat_map(Fact::nodes);
        let conditions = self.cone(roots.iter().copied().chain(tests).collect());
        let (wide, operands) = (self.cone(roots), self.cone(operands.collect()));
        let target = self.active.last().map(|it| it.cut.relation().points[1]);
        let keeps_stores = !goal.pending().is_empty() && target == Some(goal.point(Target));
        if keeps_stores && let Some(redo) = self.peel(&[]) {
            return Some(redo);
        }
        // The source may have run ahead of a target that is stuck, so the claim's own nodes come first.
        let claimed = if matches!(refusal, Refusal::Unproved(Fact::Refines(..))) { &own[..] } else { &[] };
        let is_paired = claimed
            .iter()
            .filter_map(|it| self.parameters.get(it))
            .all(|(at, key)| self.lessons.plans[at].is_shared(*key));
        self.follow_loads(claimed)
            .or_else(|| self.relate_exit_value(refusal))
            .or_else(|| is_paired.then(|| self.bound(claimed)).flatten())
            .or_else(|| self.follow_loads(&wide))
            .or_else(|| self.replan(&wide, |plan, _| plan.is_hasty() && !std::mem::replace(&mut plan.is_careful, true)))
            .or_else(|| self.relate_counters(&wide))
            .or_else(|| self.bound(&own))
            .or_else(|| self.bound(&wide))
            .or_else(|| self.look_up(&conditions))
            .or_else(|| matches!(refusal, Refusal::Unproved(Fact::Defined(_))).then(|| self.bound(&operands)).flatten())
            .or_else(|| (!std::mem::replace(&mut self.lessons.adopts_exactly, true)).then_some(0))
            .or_else(|| self.follow_loads(&operands))
            .or_else(|| self.look_past_ends(claimed))
            .or_else(|| self.follow(claimed.iter().filter_map(|it| self.loads.get(it).copied()).collect()))
            .or_else(|| self.replan(&own, |plan, _| !std::mem::replace(&mut plan.relates_counters, true)))
            .or_else(|| self.cut_at_header())
            .or_else(|| self.peel(&wide))
            .or_else(|| self.enter_early(goal))
            .or_else(|| self.put_off_join(own.iter().chain(&last_join)))
    }

    /// Asks for invariants on the values below flags that the target has added in vain.
    pub fn bound_flagged(&mut self) -> Option<usize> {
        let flagged = std::mem::take(&mut self.prover.unproved_flags);
        self.bound(&self.cone(flagged))
    }

    /// A loop that seemed to be rotated may only have had its latch merged.
    fn cut_at_header(&mut self) -> Option<usize> {
        let Active { cut, region, .. } = self.active.last()?;
        let ([source, target], header) = (cut.relation().points, self.shapes[0].program.nest.loops[*region].header);
        let is_new = !self.shapes[0].is_header(source) && !self.lessons.cut_points.contains_key(&(*region, target));
        is_new.then(|| self.lessons.cut_points.insert((*region, target), Point { block: header, step: 0 })).map(|_| 0)
    }

    /// The target may have folded code from before a loop into its first iteration.
    fn enter_early(&mut self, goal: &Goal) -> Option<usize> {
        let [source, target] = points(goal);
        let is_ahead = self.shapes[1].is_header(target) && self.shapes[0].loop_at(source).is_none();
        (is_ahead && self.lessons.peeled.len() < PEEL_LIMIT && self.lessons.peeled.insert(target)).then_some(0)
    }

    /// Keeps apart the paths that one of these selectors has joined.
    fn put_off_join<'n>(&mut self, nodes: impl Iterator<Item = &'n NodeId>) -> Option<usize> {
        let has_room = self.lessons.late_joins.len() < LATE_JOIN_LIMIT;
        let mut blocks = nodes.filter_map(|it| self.selectors.get(it));
        blocks.any(|&block| has_room && self.lessons.late_joins.insert(block)).then_some(0)
    }

    /// The loads in a cone that only the source makes.
    fn lone_loads(&self, cone: &[NodeId]) -> Vec<Point> {
        let is_lone = |&&node: &&NodeId| self.prover.is_by(Source, node) && !self.prover.is_by(Target, node);
        cone.iter().filter(is_lone).filter_map(|it| self.loads.get(it).copied()).collect()
    }

    /// The target may have forwarded a value past the end of a lifetime.
    fn look_past_ends(&mut self, cone: &[NodeId]) -> Option<usize> {
        let (loads, known) = (self.lone_loads(cone), self.prover.simulation.lookups.len());
        let mut instructions = self.shapes[0].program.function.instructions();
        if instructions.any(|it| lifetime_marker(&it.op).is_some()) {
            self.prover.simulation.lookups.extend(loads);
        }
        (self.prover.simulation.lookups.len() > known).then_some(0)
    }

    /// A load that only the source makes may read what was known before.
    fn follow_loads(&mut self, cone: &[NodeId]) -> Option<usize> {
        self.follow(self.lone_loads(cone))
    }

    /// Has the contents that some of the source's loads read followed round every loop.
    fn follow(&mut self, loads: Vec<Point>) -> Option<usize> {
        let known = (self.lessons.forwards_loads, self.lessons.followed_loads.len());
        self.lessons.forwards_loads |= !loads.is_empty();
        self.lessons.followed_loads.extend(loads);
        let is_new = known != (self.lessons.forwards_loads, self.lessons.followed_loads.len());
        is_new.then(|| self.lessons.plans.values_mut().for_each(Plan::reset)).map(|()| 0)
    }

    /// The target may know what a constant table holds.
    fn look_up(&mut self, cone: &[NodeId]) -> Option<usize> {
        let kernel = &mut self.prover.simulation;
        let known = kernel.lookups.len();
        for &node in cone {
            if let (&Node::Load { base: pointer, .. }, Some(&point)) = (kernel.graph.node(node), self.loads.get(&node))
                && kernel.table_entry(pointer, &kernel.graph.ty(node).clone()).is_some()
            {
                kernel.lookups.insert(point);
            }
        }
        (kernel.lookups.len() > known).then_some(0)
    }

    /// Changes the plans of the parameters in a cone, where `change` says that it has.
    fn replan(&mut self, cone: &[NodeId], change: impl Fn(&mut Plan, Key) -> bool) -> Option<usize> {
        let parameters =
            cone.iter().filter_map(|it| self.parameters.get(it)).filter(|it| !matches!(it.1, Key::Memory | Key::Life));
        let mut changed: Vec<_> = parameters
            .filter(|(at, key)| self.lessons.plans.get_mut(at).is_some_and(|plan| change(plan, *key)))
            .map(|it| it.0)
            .collect();
        changed.dedup();
        let redo = changed.iter().map(|at| self.lessons.plans[at].serial).min()?;
        // What later loops have given up may have been for want of this.
        self.lessons.plans.values_mut().filter(|plan| plan.serial >= redo).for_each(Plan::reset);
        Some(redo)
    }

    /// More may hold once a loop has gone round, such as its own test, or a store that the target puts off until it ends.
    fn peel(&mut self, cone: &[NodeId]) -> Option<usize> {
        let causes = cone.iter().filter_map(|it| self.parameters.get(it)).map(|it| it.0);
        let mut headers = causes.chain(self.active.last().map(|it| it.cut.relation().points)).map(|at| at[1]);
        let header = headers.find(|it| self.shapes[1].is_header(*it) && !self.lessons.peeled.contains(it))?;
        let [old, new] = [0, 1].map(|side| self.shapes[side].program.blocks.len());
        let may_be_ahead = old < new && !cone.is_empty() && !self.lessons.delayed.remove(&header);
        let headers = if may_be_ahead { &mut self.lessons.delayed } else { &mut self.lessons.peeled };
        (headers.len() < PEEL_LIMIT).then(|| headers.insert(header))?;
        self.lessons.plans.values_mut().for_each(Plan::reset);
        Some(0)
    }

    fn bound(&mut self, cone: &[NodeId]) -> Option<usize> {
        self.replan(cone, |plan, key| plan.bounded.insert(key))
    }

    /// The target may compute what a counter has come to after its loop, from the number of iterations.
    fn relate_exit_value(&mut self, refusal: &Refusal) -> Option<usize> {
        let &Refusal::Unproved(Fact::Refines(new, old)) = refusal else { return None };
        let (kept, mut lost) = (self.cone(vec![new]), self.cone(vec![old]));
        let has_ended = |at| self.active.iter().all(|it| it.cut.relation().points != at);
        lost.retain(|it| !kept.contains(it) && self.parameters.get(it).is_some_and(|it| has_ended(it.0)));
        let redo = self.replan(&lost, |plan, _| !std::mem::replace(&mut plan.relates_counters, true));
        self.lessons.has_exit_values |= redo.is_some();
        redo
    }

    /// A counter that only one side has may follow from another.
    fn relate_counters(&mut self, cone: &[NodeId]) -> Option<usize> {
        self.replan(cone, |plan, key| !plan.is_shared(key) && !std::mem::replace(&mut plan.relates_counters, true))
    }
}
