//! Vectorised code: which of the target's vectors to split into lanes, and what holds in a loop over them.

use std::collections::{BTreeMap, BTreeSet};

use llrefine_encode::Side::{Source, Target};
use llrefine_encode::Subject;
use llrefine_ir::{IntPredicate, Op, Type};
use llrefine_kernel::simulation::{Cases, Fact, Goal, Input, Instruction, OperationId, Point, Rewrite, Variable};
use rustc_hash::FxHashSet;

use super::build;
use super::plan::{Form, Key, Plan, Role};
use super::prover::Strength;
use super::relation::State;
use super::walker::Walker;

/// The most lanes in a vector that is split.
const LANE_LIMIT: u64 = 64;
/// A vector loop does the work of at most 128 iterations at a time.
const STRIDE_LIMIT: u32 = 128;

/// Unrolling a loop adds at least this many steps.
const UNROLLED_STEPS: usize = 10;

/// The vector types that a function loads or stores, or carries round in a phi.
fn held(Subject { function, .. }: Subject<'_>) -> FxHashSet<&Type> {
    let types = function.instructions().filter_map(|it| match &it.op {
        Op::Store { value, .. } => Some(function.type_of(value)),
        Op::Load { .. } | Op::Phi { .. } => Some(&function.locals[it.result?.0].ty),
        _ => None,
    });
    types.filter(|ty| matches!(ty, Type::Vector { scalable: false, .. })).collect()
}

/// Whether the target has vector accesses or phis and the source has none, so that only a split can relate the two.
pub(super) fn is_needed([source, _]: [Subject<'_>; 2]) -> bool {
    held(source).is_empty()
}

/// The pair with the target's new vectors split and its new alias scopes bounded, if it has either.
pub(super) fn split(subjects @ [source, target]: [Subject<'_>; 2]) -> Option<Rewrite<'_>> {
    let known: FxHashSet<_> = source.function.locals.iter().map(|it| &it.ty).chain(held(source)).collect();
    let is_new = |ty: &Type| ty.lane_count() <= LANE_LIMIT && !known.contains(ty);
    let bounds = super::bounds::of_new_scopes(subjects);
    let bounded = (!bounds.is_empty()).then(|| Rewrite::new(subjects).within_bounds(&bounds)).flatten();
    if !held(target).into_iter().any(is_new) {
        return bounded;
    }
    bounded.unwrap_or_else(|| Rewrite::new(subjects)).in_lanes(&is_new)
}

/// How a loop works out the next value of a phi.
#[derive(Clone, Copy)]
enum Update {
    Counts(i64),
    Computes(OperationId),
}

impl Walker<'_, '_, '_> {
    /// The phis of a side's loop whose next values come from one operation.
    fn updates(&self, side: usize, region: usize) -> BTreeMap<Variable, Update> {
        let (shape, graph) = (&self.shapes[side], &self.prover.simulation.graph);
        let update = |(phi, next): (Variable, Input)| {
            let Input::Variable(next) = next else { return None };
            let Instruction::Apply { operation, operands, .. } = shape.program.at((*shape.definitions.get(&next)?)?)
            else {
                return None;
            };
            // The copies of an unrolled loop may each take their own step.
            let earlier = |own: &&[Input]| {
                let &[Input::Variable(from), step] = *own else { return None };
                let Instruction::Apply { operation: same, operands, .. } =
                    shape.program.at((*shape.definitions.get(&from)?)?)
                else {
                    return None;
                };
                (same == operation && operands.get(1) == Some(&step)).then_some(&operands[..])
            };
            let count = std::iter::successors(Some(&operands[..]), earlier).take(STRIDE_LIMIT as usize).count();
            match operands[..] {
                // The step of a pointer is the size of an element.
                [_, Input::Constant(_)]
                    if !self.prover.has_lanes && graph.operation(*operation).result.is_pointer() =>
                {
                    Some((phi, Update::Counts(count.try_into().ok()?)))
                }
                [_, Input::Constant(step)] => {
                    Some((phi, Update::Counts(graph.as_integer(step)?.checked_mul(count.try_into().ok()?)?)))
                }
                _ => Some((phi, Update::Computes(*operation))),
            }
        };
        shape.back_copies(region).filter_map(update).collect()
    }

    /// The greatest power of two in the step of one of the source's counters.
    pub fn own_stride(&self, key: Key, region: usize) -> Option<u32> {
        let Key::Source(phi) = key else { return None };
        let Update::Counts(step) = *self.updates(0, region).get(&phi)? else { return None };
        1_u32.checked_shl(step.trailing_zeros()).filter(|&it| it > 1)
    }

    /// Whether the target has unrolled a loop, so that a counter takes a longer step than any of the source's.
    pub fn has_new_strides(&self) -> bool {
        let [old, new] = [0, 1].map(|side| {
            let updates = (0..self.shapes[side].loops.len()).flat_map(|it| self.updates(side, it).into_values());
            updates.filter(|it| matches!(it, Update::Counts(step) if step.unsigned_abs() > 1)).count()
        });
        old < new
            && (self.lessons.is_unrolled
                || self.shapes[0].looped_steps() + UNROLLED_STEPS <= self.shapes[1].looped_steps())
    }

    /// Whether a loop of the target's is as long as one of the source's, and counts in the same steps.
    fn is_kept(&self, region: usize) -> bool {
        let length = |side: usize, region| self.shapes[side].length(region);
        let steps = |side, region| -> BTreeSet<_> {
            let updates = self.updates(side, region).into_values();
            updates.filter_map(|it| if let Update::Counts(step) = it { Some(step) } else { None }).collect()
        };
        (0..self.shapes[0].loops.len()).any(|it| length(0, it) == length(1, region) && steps(0, it) == steps(1, region))
    }

    /// If the target's loop at a point does several iterations at a time, the steps that its counters may keep to.
    pub fn strides(&self, point: Point) -> BTreeSet<u32> {
        let region = self.shapes[1].loop_at(point).filter(|&it| self.prover.has_strides && !self.is_kept(it));
        let updates = region.into_iter().flat_map(|it| self.updates(1, it).into_values());
        let stride = |update| match update {
            Update::Counts(step) if self.prover.has_lanes => 1_u32.checked_shl(step.trailing_zeros()),
            Update::Counts(step) => step.unsigned_abs().try_into().ok(),
            Update::Computes(_) => None,
        };
        updates.filter_map(stride).filter(|it| (2..=STRIDE_LIMIT).contains(it)).collect()
    }

    /// How many iterations the target does at a time at the innermost cut point.
    pub fn lanes(&self) -> u32 {
        self.active.last().and_then(|it| self.strides(it.cut.relation().points[1]).pop_last()).unwrap_or(1)
    }

    pub fn is_in_lanes(&self) -> bool {
        self.lanes() > 1
    }

    /// Guesses that counters which start equal stay so, and that each total is spread over the lanes with its operation.
    pub fn pair_lanes(&mut self, plan: &mut Plan, at: [Point; 2], region: usize, entry: &State) {
        let steps = self.source_counters(region, entry);
        let (kernel, theirs) = (&self.prover.simulation, self.shapes[1].loop_at(at[1]).map(|it| self.updates(1, it)));
        let theirs = theirs.into_iter().flatten().map(|(phi, update)| (Key::Target(phi), update));
        let theirs: Vec<_> = theirs.filter(|it| entry.contains_key(&it.0)).collect();
        let kind = |operation| Some((kernel.associative(operation)?.0, &kernel.graph.operation(operation).result));
        plan.roles.extend(self.shapes[0].loops[region].writes.then_some((Key::Memory, Role::Free)));
        let mut counters = BTreeMap::new();
        for (phi, update) in self.updates(0, region) {
            let (key, mut lanes, mut combined) = (Key::Source(phi), Vec::new(), None);
            let Some(&start) = entry.get(&key) else { continue };
            for &(other, partner) in &theirs {
                match (update, partner) {
                    (Update::Counts(_), Update::Counts(_)) if entry[&other] == start => {
                        counters.extend([(key, Role::Free), (other, Role::Follows(key, Form::Same))]);
                    }
                    (Update::Computes(own), Update::Computes(lane))
                        if kind(own).is_some() && kind(own) == kind(lane) =>
                    {
                        lanes.push(other);
                        combined = Some(lane);
                    }
                    _ => {}
                }
            }
            plan.roles.extend(lanes.iter().map(|&lane| (lane, Role::Free)));
            plan.sets.extend(&lanes);
            plan.roles.extend(combined.map(|operation| (key, Role::Combines(operation, lanes))));
        }
        // A counter that starts elsewhere follows the target's count of the iterations.
        if let Some(index) = self.tested_counter(at[1], entry) {
            let leader = if let Some(&Role::Follows(twin, _)) = counters.get(&index) { twin } else { index };
            counters.entry(index).or_insert(Role::Free);
            for (key, step) in steps.into_iter().filter(|it| !plan.roles.contains_key(&it.0)) {
                let own = kernel.graph.ty(entry[&key]);
                let counted = if own.is_pointer() { &self.offset_type } else { own };
                if let Some(&cast) = build::casts(kernel.graph.ty(entry[&index]), counted).last() {
                    counters.entry(key).or_insert(Role::Follows(leader, Form::Affine(cast, step)));
                }
            }
        }
        // Any other phi may depend on the counters, in a way that only a first round from the entry shows.
        let is_unknown = |key: &Key| {
            let (side, variable) = match *key {
                Key::Source(it) => (0, it),
                Key::Target(it) => (1, it),
                _ => return false,
            };
            let own = self.shapes[side].loop_at(at[side]).map(|it| &self.shapes[side].loops[it]);
            own.is_some_and(|it| it.assigned.contains(&variable))
                && !counters.contains_key(key)
                && !plan.roles.contains_key(key)
        };
        if !entry.keys().any(is_unknown) {
            plan.roles.extend(counters);
        }
    }

    /// The loop for what is left over resumes with values that the target has worked out in advance. They are the source's.
    pub fn resume(&mut self, goal: &mut Goal, region: usize) {
        let Some(theirs) = self.shapes[1].loop_at(goal.point(Target)) else { return };
        let [old, new] =
            [(0, region), (1, theirs)].map(|it| Vec::from_iter(self.shapes[it.0].back_copies(it.1).map(|it| it.0)));
        if old.len() != new.len() {
            return;
        }
        for (own, partner) in old.into_iter().zip(new) {
            let values = goal.values(Source).get(&own).copied().zip(goal.values(Target).get(&partner).copied());
            if let Some((value, _)) = values.filter(|it| !self.prover.agree(it.0, it.1)) {
                drop(
                    self.prover
                        .apply(goal, Strength::Guess, |kernel, goal| kernel.replace(goal, Target, partner, value)),
                );
            }
        }
    }

    /// Once the target has found two values equal, the source goes on with the second if it is a constant, such as a
    /// stride of 1. Otherwise the target goes on with the source's counter in place of the end that it has come to.
    pub fn specialise(&mut self, goal: &mut Goal) {
        let kernel = &self.prover.simulation;
        let Some(Fact::Among(test, cases)) = kernel.facts().last(goal.context()) else { return };
        let Some((Op::ICmp { predicate, .. }, &[value, end])) = kernel.graph.as_instruction(*test) else { return };
        let equal = if *cases == Cases::boolean(true) { IntPredicate::Eq } else { IntPredicate::Ne };
        if *predicate != equal || !self.prover.has_lanes {
            return;
        }
        let is_number = kernel.graph.as_integer(end).is_some();
        let counter = goal.values(Source).values().copied().filter(|&it| self.prover.agree(it, value)).min();
        let change = if is_number { counter.map(|it| (Source, it, end)) } else { counter.map(|it| (Target, end, it)) };
        if let Some((side, old, new)) = change {
            let holders: BTreeSet<_> = goal.values(side).iter().filter(|it| *it.1 == old).map(|it| *it.0).collect();
            for variable in holders {
                drop(self.prover.apply(goal, Strength::Full, |kernel, goal| kernel.replace(goal, side, variable, new)));
            }
        }
    }
}
