//! A `memset` or `memcpy` of the target's that stands for several of the source's stores, or for a loop of them.

use llrefine_encode::Side::{Source, Target};
use llrefine_kernel::simulation::{AccessId, Fact, Goal, Input, Instruction, Range, Refusal, Simulation};

use super::prover::Strength;
use super::target::Urgency;
use super::walker::{Path, Walker};

/// How many facts back the load is sought that a store copies.
const LOADS_SEEN: usize = 40;

impl Walker<'_, '_, '_> {
    fn is_at_transfer(&self, path: &Path) -> bool {
        !path.at_header
            && matches!(self.prover.simulation.next(&path.goal, Target), Instruction::Effect(it) if it.is_plain_transfer)
            && self.has_new_transfers()
    }

    fn has_new_transfers(&self) -> bool {
        let [old, new] = &self.shapes;
        new.transfer_count > old.transfer_count || new.looped_transfers < old.looped_transfers
    }

    /// Takes the source's next call as a part of a range, if it is one.
    pub fn cover_by_transfer(&mut self, goal: &mut Goal) -> Result<(), Refusal> {
        let mut outcome = Err(Refusal::Inapplicable("a call that only the target makes"));
        for index in 0..goal.ranges().len() {
            let rule = |kernel: &mut Simulation<'_>, goal: &mut Goal| kernel.cover_by_transfer(goal, index);
            outcome = outcome.or_else(|_| self.prover.apply(goal, Strength::Full, rule));
        }
        outcome
    }

    /// Whether a store seems to be the next part of a range.
    fn continues(&mut self, goal: &Goal, range: &Range, position: usize) -> bool {
        let write = goal.pending()[position];
        let next = self.prover.simulation.next_in_range(range, range.to, write.size);
        self.prover.agree(next, write.pointer) && !self.prover.agree(range.covered, range.length)
    }

    /// Takes the source's pending stores as parts of the ranges, as far as they seem to be.
    pub fn cover_ranges(&mut self, goal: &mut Goal) {
        for index in 0..goal.ranges().len() {
            let mut cover = |goal: &mut Goal, position: usize, strength| {
                let (range, write) = (goal.ranges()[index], goal.pending()[position]);
                let is_copied = |it: &(_, &Fact)| matches!(*it.1, Fact::Loaded { value, .. } if value == write.value);
                let load =
                    self.prover.simulation.facts().all(goal.context()).take(LOADS_SEEN).find(is_copied).map(|it| it.0);
                range.accesses[0].map_or_else(|| self.continues(goal, &range, position), |it| it == write.access)
                    && self
                        .prover
                        .apply(goal, strength, |kernel, goal| kernel.cover(goal, index, position, load))
                        .is_ok()
            };
            let mut cover_any =
                |goal: &mut Goal, strength| (0..goal.pending().len()).any(|it| cover(goal, it, strength));
            while cover_any(goal, Strength::Guess) || cover_any(goal, Strength::Full) {}
        }
    }

    /// If the target's next call makes some of the pending stores, lets it.
    pub fn merge_stores(&mut self, path: &mut Path) -> bool {
        if path.goal.pending().is_empty() || !path.goal.ranges().is_empty() || !self.is_at_transfer(path) {
            return false;
        }
        let mut goal = path.goal.clone();
        let is_open = self.prover.simulation.open_range(&mut goal, [None; 2], false).is_ok();
        self.cover_ranges(&mut goal);
        let is_merged = is_open
            && goal.pending().len() < path.goal.pending().len()
            && self.prover.apply(&mut goal, Strength::Full, |kernel, goal| kernel.close_ranges(goal)).is_ok();
        if is_merged {
            path.goal = goal;
        }
        is_merged
    }

    /// The store of the source's loop that the target's next call most likely stands for: its pointer, its access, and that
    /// of the load which it copies.
    fn store_for(&self, goal: &Goal, region: usize) -> Option<(Input, [Option<AccessId>; 2])> {
        let (shape, kernel) = (&self.shapes[0], &self.prover.simulation);
        let Instruction::Effect(call) = kernel.next(goal, Target) else { return None };
        let (is_copy, origin) = (
            kernel.graph.ty(goal.value(Target, call.operands[1]).ok()?).is_pointer(),
            &kernel.access(call.writes.first()?.2).origin,
        );
        let steps = shape.program.nest.loops[region].blocks.iter().flat_map(|block| &shape.program.blocks[block.0]);
        let stores = steps.filter_map(|step| match step.0 {
            Instruction::Store { pointer, value: Input::Variable(value), access, .. }
                if shape.loops[region].assigned.contains(&value) =>
            {
                let Instruction::Load { access: load, .. } = *shape.program.at((*shape.definitions.get(&value)?)?)
                else {
                    return None;
                };
                is_copy.then_some((pointer, [Some(access), Some(load)]))
            }
            Instruction::Store { pointer, access, .. } => (!is_copy).then_some((pointer, [Some(access), None])),
            Instruction::Effect(ref own) if own.is_plain_transfer && own.copies.is_some() == is_copy => {
                Some((own.operands[0], [Some(own.writes.first()?.2), own.copies]))
            }
            _ => None,
        });
        stores.min_by_key(|it| it.1[0].is_none_or(|it| kernel.access(it).origin != *origin))
    }

    /// The source is entering a loop. Lets the target make the calls that stand for the loop's stores.
    pub fn open_ranges(&mut self, path: &mut Path) {
        let point = path.goal.point(Source);
        let Some(region) = self.shapes[0].loop_at(point).filter(|_| self.shapes[0].is_header(point)) else { return };
        // The steps for a call's attributes come first, and may rest on the loop's first store.
        if self.has_new_transfers() && self.shapes[1].is_within_transfer(path.goal.point(Target)) {
            drop(self.catch_up(path, Urgency::Forced));
        }
        while self.is_at_transfer(path)
            && let Some((pointer, accesses)) = self.store_for(&path.goal, region)
            && let Some(step) = self.step_of(&mut path.goal, pointer, region)
            && self.prover.simulation.open_range(&mut path.goal, accesses, step < 0).is_ok()
        {
            path.range_loop = path.range_loop.or(Some(region));
            drop(self.catch_up(path, Urgency::Keen));
            self.cover_ranges(&mut path.goal);
        }
    }

    /// Once the source has left the loop, it must have stored all of the ranges.
    pub fn close_ranges(&mut self, path: &mut Path) -> Result<(), Refusal> {
        if path.range_loop.take_if(|it| !self.shapes[0].is_within(path.goal.point(Source).block, *it)).is_none() {
            return Ok(());
        }
        self.prover.apply(&mut path.goal, Strength::Full, |kernel, goal| kernel.close_ranges(goal))
    }
}
