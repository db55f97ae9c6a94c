//! Loops that count differently on the two sides: an unrolled one, what it leaves over, and one that has become a call.
//!
//! One counter leads. It moves by one for each of the source's iterations, and the source's own counters track it.

use llrefine_encode::Side::Target;
use llrefine_ir::IntPredicate::{Eq, Ugt, Ule, Ult};
use llrefine_ir::{BinaryOp, CastOp, Type};
use llrefine_kernel::simulation::{Fact, Goal, Input, Instruction, Point};

use super::build;
use super::plan::{Bound, Form, Invariant, Key, Laps, Plan, Role};
use super::relation::{POINTER_DEPTH, State};
use super::samples::{signed, width};
use super::walker::Walker;

/// How many instructions may lie between a counter and the branch that tests it.
const TEST_DISTANCE: u32 = 4;

impl Walker<'_, '_, '_> {
    /// The source's phis as they will be after one more iteration, as far as that is plain.
    fn next_state(&mut self, region: usize, now: &State) -> State {
        let (copies, mut next): (Vec<_>, _) = (self.shapes[0].back_copies(region).collect(), now.clone());
        for (phi, input) in copies {
            match self.recompute(now, input, POINTER_DEPTH) {
                Some(value) => next.insert(Key::Source(phi), value),
                None => next.remove(&Key::Source(phi)),
            };
        }
        next
    }

    /// The constant by which an input of the source's seems to move between two states.
    fn step_between(&mut self, input: Input, [now, next]: [&State; 2]) -> Option<i64> {
        let ends = [self.recompute(now, input, POINTER_DEPTH)?, self.recompute(next, input, POINTER_DEPTH)?];
        let graph = &self.prover.simulation.graph;
        let ([before, after], ty) = (ends.map(|it| self.prover.samples.of(graph, it)), graph.ty(ends[0]));
        let mut moves = before.iter().zip(after).map(|(&before, after)| signed(after.wrapping_sub(before), width(ty)));
        moves
            .next()
            .filter(|&first| first != 0 && moves.all(|it| it == first) && matches!(ty, Type::Int(_) | Type::Ptr(_)))
    }

    /// The constant by which an input of the source's seems to move each time round a loop.
    pub fn step_of(&mut self, goal: &mut Goal, input: Input, region: usize) -> Option<i64> {
        let now = self.state_of(goal, &[]);
        let next = self.next_state(region, &now);
        self.step_between(input, [&now, &next])
    }

    /// The source's phis that move by a constant each time round, with that constant.
    pub fn source_counters(&mut self, region: usize, entry: &State) -> Vec<(Key, i64)> {
        let (phis, next): (Vec<_>, _) =
            (self.shapes[0].back_copies(region).map(|it| it.0).collect(), self.next_state(region, entry));
        let step = |phi| Some((Key::Source(phi), self.step_between(Input::Variable(phi), [entry, &next])?));
        phis.into_iter().filter_map(step).collect()
    }

    /// Whether the target has come to its header with the values that the source's counters will have one iteration on.
    pub fn is_a_lap_ahead(&mut self, goal: &mut Goal, region: usize) -> bool {
        let Some(theirs) = self.shapes[1].loop_at(goal.point(Target)) else { return false };
        let now = self.state_of(goal, &[]);
        let phis: Vec<_> =
            self.shapes[1].back_copies(theirs).filter_map(|it| now.get(&Key::Target(it.0)).copied()).collect();
        let (counters, next) = (self.source_counters(region, &now), self.next_state(region, &now));
        let mut is_met = |state: &State, key| phis.iter().any(|&it| self.prover.agree(it, state[&key]));
        !counters.is_empty() && counters.into_iter().all(|(key, _)| !is_met(&now, key) && is_met(&next, key))
    }

    /// The phi that the target's loop tests last.
    pub fn tested_counter(&self, header: Point, entry: &State) -> Option<Key> {
        let (shape, region) = (&self.shapes[1], self.shapes[1].loop_at(header)?);
        let mut last =
            shape.program.nest.loops[region].blocks.iter().filter_map(|it| shape.program.blocks[it.0].last());
        let test = last.find_map(|step| match &step.0 {
            Instruction::Branch(test, edges) if edges.iter().any(|it| it.to == header.block) => Some(*test),
            _ => None,
        })?;
        let is_counter = |key: &Key| {
            matches!(key, Key::Target(it) if shape.loops[region].assigned.contains(it))
                && matches!(self.prover.simulation.graph.ty(entry[key]), Type::Int(_))
        };
        self.sources_of(1, test, entry, TEST_DISTANCE).into_iter().find(is_counter)
    }

    /// How many bytes of a range each iteration stores.
    fn bytes_per_lap(&self, goal: &Goal, position: usize, region: usize) -> Option<i64> {
        let program = &self.shapes[0].program;
        let steps = program.nest.loops[region].blocks.iter().flat_map(|block| &program.blocks[block.0]);
        let is_part = |access| Some(access) == goal.ranges()[position].accesses[0];
        let sizes = steps.filter_map(|step| match step.0 {
            Instruction::Store { value, access, .. } if is_part(access) => Some(self.size_of(value)),
            Instruction::Effect(ref own) => own.writes.first().filter(|it| is_part(it.2)).map(|it| it.1),
            _ => None,
        });
        sizes.sum::<Option<u64>>()?.try_into().ok()
    }

    /// Starts a plan around a leading counter, if the two loops call for one.
    pub fn follow_leader(
        &mut self,
        plan: &mut Plan,
        goal: &Goal,
        at: [Point; 2],
        region: usize,
        entry: &State,
    ) -> Option<()> {
        let phis =
            |side: usize| self.shapes[side].loop_at(at[side]).map_or(0, |it| self.shapes[side].back_copies(it).count());
        let has_extra = phis(0) < phis(1);
        let is_reshaped = self.prover.has_strides && (has_extra || !self.strides(at[1]).is_empty());
        let mut leader = match goal.ranges() {
            [] => self.tested_counter(at[1], entry).filter(|_| is_reshaped)?,
            _ => Key::Laps,
        };
        let counters = self.source_counters(region, entry);
        let mut others = entry.clone();
        if has_extra {
            others.remove(&leader);
        }
        self.pair_variables(plan, at, region, &others);
        if let Key::Target(_) = leader {
            let twin = counters.iter().find(|&&(key, step)| {
                step == 1 && self.prover.agree(entry[&key], entry[&leader]) && *plan.role(key) == Role::Free
            });
            plan.roles.entry(leader).or_insert(twin.map_or(Role::Free, |it| Role::Follows(it.0, Form::Same)));
            leader = plan.leader(leader);
        }
        plan.roles.insert(leader, Role::Free);
        plan.tracking.clear();
        for (position, range) in goal.ranges().iter().enumerate() {
            // A loop that tests first comes to its header once more.
            let order =
                if self.shapes[0].after_test(region).is_some() && self.shapes[0].is_header(at[0]) { Ule } else { Ult };
            plan.tracking.push(Invariant::Compares(Key::Covered(position), order, Bound::Length(range.length)));
            let size = self.bytes_per_lap(goal, position, region)?;
            plan.roles.insert(Key::Covered(position), Role::Follows(leader, Form::Affine(None, size)));
        }
        for &(key, _) in &counters {
            plan.roles.entry(key).or_insert(Role::Free);
        }
        for (key, step) in counters.into_iter().filter(|it| it.0 != leader) {
            let [own, wide] = [key, leader].map(|it| self.prover.simulation.graph.ty(entry[&it]));
            let widenings =
                build::casts(own, wide).iter().copied().filter(|it| matches!(it, Some(CastOp::SExt | CastOp::ZExt)));
            plan.tracking.extend(widenings.chain([None]).map(|it| Invariant::Tracks(key, leader, step, it)));
        }
        (plan.leading, plan.relates_counters) = (Some(leader), true);
        plan.bounded.insert(leader);
        Some(())
    }

    /// The target may work out one of the source's counters from another that moves by one.
    pub fn count_together(&mut self, plan: &mut Plan, region: usize, entry: &State) {
        let counters = if plan.relates_counters { self.source_counters(region, entry) } else { Vec::new() };
        let is_unit = |it: &&(Key, i64)| it.1.abs() == 1 && !self.prover.simulation.graph.ty(entry[&it.0]).is_pointer();
        let Some(&(leader, unit)) = counters.iter().find(is_unit) else { return };
        for &(key, step) in counters.iter().filter(|it| it.0 != leader) {
            let tracks = step.checked_mul(unit).map(|ratio| Invariant::Tracks(key, leader, ratio, None));
            plan.tracking.extend([Invariant::Defined(key), Invariant::Defined(leader)].into_iter().chain(tracks));
        }
    }

    /// An unrolled loop that counts with a pointer has dropped the tests that what is left to do decides.
    pub fn count_with_pointers(&mut self, plan: &mut Plan, at: [Point; 2], region: usize, entry: &State) {
        let Some(lanes) = self.strides(at[1]).pop_last().filter(|it| it.is_power_of_two()) else { return };
        for (key, size) in self.source_counters(region, entry) {
            if !self.prover.simulation.graph.ty(entry[&key]).is_pointer() || !size.unsigned_abs().is_power_of_two() {
                continue;
            }
            for bound in self.bounds(plan, key, at, region, entry) {
                let Bound::Value(end) = bound else { continue };
                let remains = [size.abs(), 1].map(|back| Invariant::Remains([key, end], Laps { size, back, lanes }));
                let order = Invariant::Compares(key, if size > 0 { Ult } else { Ugt }, bound);
                plan.tracking.extend([Invariant::Defined(key), order].into_iter().chain(remains));
            }
        }
    }

    /// The claim that the iterations between a pointer and its end come to a multiple of the lanes.
    pub fn remains(&mut self, keys: [Key; 2], Laps { size, back, lanes }: Laps, state: &State) -> Option<Fact> {
        let (graph, ty) = (&mut self.prover.simulation.graph, &self.offset_type);
        let pointers = [*state.get(&keys[0])?, *state.get(&keys[1])?];
        let [now, end] = pointers.map(|it| graph.ty(it).is_pointer().then(|| build::address(graph, it, ty))?);
        let [low, high] = if size > 0 { [now?, end?] } else { [end?, now?] };
        let [back, mask] =
            [back, size.checked_abs()?.checked_mul((lanes - 1).into())?].map(|it| build::number(graph, ty, it));
        let distance = build::binary(graph, BinaryOp::Sub, high, low)?;
        let left = build::binary(graph, BinaryOp::Sub, distance, back?)?;
        let left = build::binary(graph, BinaryOp::And, left, mask?)?;
        Some(Fact::NotFalse(build::compare(graph, Eq, left, mask?)?))
    }

    /// The claim that a counter has moved `step` times as far as the leader.
    pub fn tracks(
        &mut self,
        [key, leader]: [Key; 2],
        (step, widening): (i64, Option<CastOp>),
        entry: &State,
        state: &State,
    ) -> Option<Fact> {
        let (graph, starts) = (&mut self.prover.simulation.graph, [*entry.get(&key)?, *entry.get(&leader)?]);
        if widening.is_some() {
            let ty = graph.ty(starts[1]).clone();
            let [start, now] = [starts[0], *state.get(&key)?].map(|it| build::cast(graph, widening, it, &ty));
            let expected = self.formed(&Form::Affine(None, step), *state.get(&leader)?, [start?, starts[1]])?;
            return Some(Fact::NotFalse(build::compare(&mut self.prover.simulation.graph, Eq, now?, expected)?));
        }
        let counted = if graph.ty(starts[0]).is_pointer() { &self.offset_type } else { graph.ty(starts[0]) };
        let cast = *build::casts(graph.ty(starts[1]), counted).iter().find(|it| **it != Some(CastOp::SExt))?;
        let expected = self.formed(&Form::Affine(cast, step), *state.get(&leader)?, starts)?;
        Some(Fact::Refines(expected, *state.get(&key)?))
    }
}
