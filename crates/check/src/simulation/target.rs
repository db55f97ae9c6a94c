//! Bringing the target up to where the source has led.

use llrefine_encode::Side::{Source, Target};
use llrefine_kernel::simulation::{Context, Fact, Goal, Input, Instruction, Node, NodeId, Refusal, Variable};

use super::prover::Strength;
use super::walker::{Path, Walker, points};

/// How much the target's next step is worth.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    /// It may wait until the source has done the same.
    Idle,
    /// Paths or loops could be brought together.
    Keen,
    /// The source cannot go on without it.
    Forced,
}

impl Urgency {
    pub fn strength(self) -> Strength {
        if self == Self::Idle { Strength::Quick } else { Strength::Full }
    }
}

/// How many steps of the source's are looked ahead.
const FORESIGHT: usize = 1500;
/// How many facts back an access is sought that covers a load, and how many such accesses are tried.
const ACCESSES_SEEN: usize = 400;
const COVERS: usize = 4;

/// How many facts back and steps ahead a load is sought that the target has sunk past a join.
const SUNK_DISTANCE: usize = 40;

const WAITS: Refusal = Refusal::Inapplicable("a branch that only the target has");

impl Walker<'_, '_, '_> {
    /// Moves the target until it has an effect, comes to a loop's header, or has to wait.
    pub fn catch_up(&mut self, path: &mut Path, urgency: Urgency) -> Result<(), Refusal> {
        while self.target_step(path, urgency)? {}
        Ok(())
    }

    /// Moves the target on, if it has sunk a load that the source has made on this path alone.
    pub fn claim_loads(&mut self, path: &mut Path) {
        let unclaimed = |this: &Self, goal: &Goal| {
            let recent = this
                .prover
                .simulation
                .facts()
                .all(goal.context())
                .take(SUNK_DISTANCE)
                .take_while(|it| !matches!(it.1, Fact::Arms(..)));
            recent.filter(|it| matches!(*it.1, Fact::Loaded { memory, value, .. } if memory == goal.memory() && !this.prover.is_by(Target, value))).count()
        };
        let mut left = unclaimed(self, &path.goal);
        let Some(mut ahead) = (left > 0).then(|| path.clone()) else { return };
        for _ in 0..SUNK_DISTANCE {
            if left == 0 || self.target_step(&mut ahead, Urgency::Idle) != Ok(true) {
                return;
            } else if unclaimed(self, &ahead.goal) < left {
                (left, *path) = (left - 1, ahead.clone());
            }
        }
    }

    /// Says whether there was a step to take.
    pub fn target_step(&mut self, path: &mut Path, urgency: Urgency) -> Result<bool, Refusal> {
        let (program, goal) = (self.prover.simulation.program(Target), &mut path.goal);
        match program.at(goal.point(Target)) {
            _ if path.at_header => return Ok(false),
            Instruction::Effect(effect) => {
                let depth = |side: usize| self.shapes[side].program.nest.loops_around(points(goal)[side].block).count();
                let is_met = depth(0) <= depth(1)
                    && matches!(self.prover.simulation.next(goal, Source), Instruction::Effect(it) if it.op == effect.op);
                let may_be_hoisted =
                    effect.repeats.is_some() && self.shapes[1].looped_calls < self.shapes[0].looped_calls;
                let rule = |this: &mut Self, goal: &mut Goal| this.prover.simulation.target_calls_early(goal);
                return Ok(may_be_hoisted && !is_met && self.with_foresight(goal, urgency, rule).is_ok());
            }
            Instruction::Unreachable => return Err(Refusal::Unproved(Fact::Absurd)),
            Instruction::Jump(edge) if urgency < Urgency::Forced && self.is_too_early(goal, edge.to) => {
                return Ok(false);
            }
            Instruction::Jump(_) => self.target_jumps(path, 0)?,
            Instruction::Branch(..) => {
                let strength = [None, Some(Strength::Quick), Some(Strength::Full)][urgency as usize];
                let edge = self.decided_edge(goal, Target, strength).ok_or(WAITS)?;
                self.target_jumps(path, edge)?;
            }
            Instruction::Store { pointer, .. } => self.target_stores(goal, *pointer, urgency)?,
            &Instruction::Load { to, .. } => {
                // The source comes to a later lane by going round.
                let urgency = if urgency == Urgency::Keen && self.is_in_lanes() { Urgency::Idle } else { urgency };
                self.with_foresight(goal, urgency, |this, goal| this.target_loads(goal, urgency))?;
                self.prover.note(Target, goal.value(Target, Input::Variable(to))?);
            }
            other => {
                let step = |this: &mut Self, goal: &mut Goal| {
                    this.prover.apply(goal, urgency.strength(), |kernel, goal| kernel.step(goal, Target))
                };
                self.with_foresight(goal, urgency, step)?;
                if let Instruction::Apply { to, .. } = *other {
                    self.adopt(goal, to);
                }
            }
        }
        Ok(true)
    }

    /// Whether a block starts a loop with writes, while the source is still in an idle one that the target may have lost.
    fn is_too_early(&self, goal: &Goal, block: llrefine_ir::BlockId) -> bool {
        let ([old, new], header) = (&self.shapes, llrefine_kernel::simulation::Point { block, step: 0 });
        old.loops.len() + self.lessons.peeled.len() > new.loops.len()
            && new.is_header(header)
            && new.loop_at(header).is_some_and(|it| new.loops[it].writes)
            && old.loop_at(goal.point(Source)).is_some_and(|it| !old.loops[it].writes)
    }

    pub fn target_jumps(&mut self, path: &mut Path, edge: usize) -> Result<(), Refusal> {
        let (shape, from) = (&self.shapes[1], path.goal.point(Target).block);
        self.prover.simulation.jump(&mut path.goal, Target, edge)?;
        let to = path.goal.point(Target);
        let is_peeled = self.lessons.peeled.contains(&to) && shape.rank[from.0] < shape.rank[to.block.0];
        path.at_header = shape.is_header(to) && !is_peeled;
        Ok(())
    }

    /// The edge that a side's branch is known to take, or with a strength, proved to.
    pub fn decided_edge(
        &mut self,
        goal: &mut Goal,
        side: llrefine_encode::Side,
        strength: Option<Strength>,
    ) -> Option<usize> {
        let Instruction::Branch(input, edges) = self.prover.simulation.next(goal, side) else { return None };
        let value = goal.value(side, *input).ok()?;
        let ways: Vec<_> = edges.iter().map(|edge| Fact::Among(value, edge.cases.clone())).collect();
        // A switch most likely goes where the source's last condition has gone.
        let last = self
            .prover
            .simulation
            .facts()
            .all(goal.context())
            .find_map(|(_, fact)| if let Fact::Among(_, cases) = fact { Some(cases.clone()) } else { None });
        let mut order: Vec<_> = (0..ways.len()).collect();
        let likeliest = edges.iter().position(|edge| Some(&edge.cases) == last.as_ref());
        order.rotate_left(likeliest.unwrap_or(0));
        if let Some(&known) = order.iter().find(|&&edge| self.prover.simulation.knows(goal.context(), &ways[edge])) {
            return Some(known);
        }
        // A loop that does several iterations at a time may end whether or not the source's does.
        let may_go_both_ways =
            side == Target && self.is_in_lanes() && self.shapes[1].is_exiting(goal.point(Target).block);
        let strength = if may_go_both_ways { strength.min(Some(Strength::Quick)) } else { strength };
        let strengths = [Strength::Quick, Strength::Full].into_iter().filter(|&it| Some(it) <= strength);
        strengths
            .flat_map(|it| order.iter().map(move |&edge| (edge, it)))
            .find(|&(edge, it)| self.prover.prove(goal, &ways[edge], it))
            .map(|it| it.0)
    }

    /// Tries a step, and then again with what the source is certain to do next.
    pub fn with_foresight<T>(
        &mut self,
        goal: &mut Goal,
        urgency: Urgency,
        mut step: impl FnMut(&mut Self, &mut Goal) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let outcome = step(self, goal);
        if outcome.is_ok() || urgency == Urgency::Idle {
            return outcome;
        }
        // The source's later load must find the target's, not one from further back.
        if let Instruction::Load { pointer, ty, .. } = self.prover.simulation.next(goal, Target).clone() {
            self.prover.simulation.graph.load(goal.memory(), goal.value(Target, pointer)?, &ty);
        }
        let (before, fuel) = (goal.context(), self.lookup_fuel());
        self.prover.simulation.foresee(goal, FORESIGHT, fuel);
        self.prover.budget.count("looks ahead");
        if goal.context() == before { outcome } else { step(self, goal) }
    }

    /// Learns what the source is certain to do in the first iteration of its loop, such as to use its pointers.
    pub fn look_ahead(&mut self, goal: &mut Goal) {
        let steps = self.shapes[0].loop_at(goal.point(Source)).map_or(0, |it| self.shapes[0].length(it));
        self.prover.simulation.foresee(goal, steps.min(FORESIGHT), 0);
        if self.prover.has_bounds {
            self.prover.simulation.foresee_last_lap(goal, steps.min(FORESIGHT));
        }
    }

    /// Lets the target go on with a value of the source's, so that what follows is the same on both sides.
    pub fn adopt(&mut self, goal: &mut Goal, variable: Variable) {
        let Ok(mut node) = goal.value(Target, Input::Variable(variable)) else { return };
        if !self.prover.is_by(Source, node) {
            let is_outcome =
                if let Node::Outcome { of, .. } = *self.prover.simulation.graph.node(node) { Some(of) } else { None };
            let open =
                goal.open_outcomes().iter().copied().find(|&it| is_outcome.is_some() && self.prover.agree(it, node));
            let open = open.filter(|&it| self.prover.prove(goal, &Fact::Refines(node, it), Strength::Quick));
            let found = open.or_else(|| self.prover.counterpart(goal, node, self.lessons.adopts_exactly));
            match found.or_else(|| (!self.lessons.adopts_exactly).then(|| self.prover.near_twin(goal, node))?) {
                Some(other) if self.prover.simulation.replace(goal, Target, variable, other).is_ok() => node = other,
                _ => self.early_outcomes.extend(is_outcome.map(|of| (of, node))),
            }
        }
        self.prover.note(Target, node);
    }

    /// Lets the target branch on the source's condition, if it has regrouped that. With undef about, this is easier to prove
    /// now than that each way of the source's decides the target's.
    pub fn adopt_condition(&mut self, goal: &mut Goal, condition: NodeId) {
        let kernel = &self.prover.simulation;
        let &Instruction::Branch(input @ Input::Variable(variable), _) = kernel.next(goal, Target) else { return };
        let Ok(theirs) = goal.value(Target, input) else { return };
        let is_compound = matches!(kernel.graph.as_instruction(condition), Some((llrefine_ir::Op::Select { .. }, _)));
        // The samples cannot know what an earlier branch has settled.
        let is_folded = kernel.congruent_operands(theirs, condition, false).is_some_and(|pairs| {
            pairs.into_iter().all(|(new, old)| new == old || kernel.graph.as_constant(new).is_some())
        });
        if is_compound
            && !self.prover.is_by(Source, theirs)
            && (is_folded || !kernel.graph.is_single(condition) && self.prover.agree(theirs, condition))
            && self.prover.prove(goal, &Fact::Refines(theirs, condition), Strength::Guess)
        {
            drop(self.prover.simulation.replace(goal, Target, variable, condition));
        }
    }

    fn target_stores(&mut self, goal: &mut Goal, pointer: Input, urgency: Urgency) -> Result<(), Refusal> {
        let (pointer, mut outcome) =
            (goal.value(Target, pointer)?, Err(Refusal::Inapplicable("a store that only the target makes")));
        let mut positions: Vec<_> =
            (0..goal.pending().len()).map(|it| (!self.prover.agree(goal.pending()[it].pointer, pointer), it)).collect();
        positions.sort_unstable();
        for (_, position) in positions.into_iter().filter(|it| !it.0 || urgency == Urgency::Forced).take(COVERS) {
            let tried = self.prover.apply(goal, Strength::Full, |kernel, goal| kernel.target_stores(goal, position));
            if tried.is_ok() {
                return tried;
            }
            outcome = if matches!(outcome, Err(Refusal::Unproved(_))) { outcome } else { tried };
        }
        // A store that only one arm of the source's makes may have become a store of a `select`.
        let is_repeated = matches!(*self.prover.simulation.graph.node(goal.memory()), Node::Write { pointer: last, .. } if last == pointer);
        if is_repeated
            && urgency > Urgency::Idle
            && self.prover.apply(goal, Strength::Full, |kernel, goal| kernel.target_stores_again(goal)).is_ok()
        {
            return Ok(());
        }
        outcome
    }

    fn target_loads(&mut self, goal: &mut Goal, urgency: Urgency) -> Result<(), Refusal> {
        let Instruction::Load { pointer, ty, access, .. } = self.prover.simulation.next(goal, Target).clone() else {
            return Ok(());
        };
        let (pointer, memory, fuel) = (goal.value(Target, pointer)?, goal.memory(), self.lookup_fuel());
        let like = Fact::Loaded { memory, pointer, value: pointer, align: 1, access };
        let exact: Vec<_> =
            self.prover.simulation.facts().similar(goal.context(), &like).take(COVERS).map(|it| Some(it.0)).collect();
        let mut outcome = Err(Refusal::Inapplicable("a load that only the target makes"));
        let mut try_covers = |this: &mut Self, goal: &mut Goal, covers: Vec<Option<Context>>| {
            covers.into_iter().any(|cover| {
                let tried =
                    this.prover.apply(goal, Strength::Full, |kernel, goal| kernel.target_loads(goal, cover, fuel));
                if tried.is_ok() || !matches!(outcome, Err(Refusal::Unproved(_))) {
                    outcome = tried;
                }
                outcome.is_ok()
            })
        };
        if !try_covers(self, goal, exact) {
            let covers = self.covers(goal, (pointer, &ty), urgency);
            try_covers(self, goal, covers);
        }
        outcome
    }

    /// The source's accesses that may be to the same bytes as a load, the likeliest first.
    fn covers(
        &mut self,
        goal: &Goal,
        (pointer, ty): (NodeId, &llrefine_ir::Type),
        urgency: Urgency,
    ) -> Vec<Option<Context>> {
        let (kernel, mut found) = (&self.prover.simulation, Vec::new());
        let like = Fact::Accessed { pointer, size: 0, align: 1, life: goal.life() };
        let recent = kernel.facts().all(goal.context()).take(ACCESSES_SEEN);
        for (entry, fact) in recent.chain(kernel.facts().similar(goal.context(), &like).take(1)) {
            let (other, loaded) = match *fact {
                Fact::Loaded { memory, pointer, value, access, .. }
                    if kernel.graph.ty(value) == ty && kernel.is_undisturbed(goal, memory, (pointer, ty), access) =>
                {
                    (pointer, Some(value))
                }
                Fact::Loaded { memory, pointer: other, .. }
                    if other == pointer && urgency > Urgency::Idle && kernel.keeps_types(goal, memory) =>
                {
                    found.push((2, Some(entry)));
                    continue;
                }
                Fact::Accessed { pointer, life, .. } if life == goal.life() => (pointer, None),
                _ => continue,
            };
            let is_unclaimed = loaded.is_some_and(|it| !self.prover.is_by(Target, it));
            match (self.prover.samples.agree(&kernel.graph, other, pointer), loaded) {
                (true, Some(_)) => found.push((u8::from(!is_unclaimed), Some(entry))),
                (true, None) if urgency > Urgency::Idle => found.push((2, Some(entry))),
                (false, _) if is_unclaimed && urgency == Urgency::Forced => found.push((4, Some(entry))),
                _ => {}
            }
        }
        found.extend((urgency > Urgency::Idle).then_some((3, None)));
        // The source's earliest unclaimed load is the likeliest.
        found.sort_by_key(|&(likelihood, entry)| (likelihood, entry.filter(|_| likelihood == 4)));
        found.into_iter().take(COVERS + 1).map(|it| it.1).collect()
    }
}
