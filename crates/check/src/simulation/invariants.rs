//! Facts that may hold each time round a loop. Those that a state breaks are dropped, until the rest imply themselves.

use std::collections::BTreeSet;

use llrefine_encode::operation::Computation;
use llrefine_ir::IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use llrefine_ir::{BinaryOp, Op, Type};
use llrefine_kernel::simulation::{Fact, Goal, Input, Instruction, Point};

use super::build;
use super::plan::{Bound, Form, Invariant, Key, Plan, Role};
use super::prover::Strength;
use super::relation::{State, key_of};
use super::samples::signed;
use super::walker::{SIDES, Walker, points};

/// The most bounds for one value, and how many instructions may lie between it and a comparison with one.
const BOUND_LIMIT: usize = 5;
const DISTANCE: u32 = 3;
/// The steps that a value is guessed to move in.
const STRIDES: [u32; 3] = [2, 4, 8];

impl Walker<'_, '_, '_> {
    /// The keys that an input of a side is computed from, within a few instructions.
    pub fn sources_of(&self, side: usize, input: Input, entry: &State, distance: u32) -> Vec<Key> {
        let Input::Variable(variable) = input else { return Vec::new() };
        let (key, shape) = (key_of(SIDES[side], variable), &self.shapes[side]);
        if entry.contains_key(&key) {
            return vec![key];
        }
        let Some(point) = shape.definitions.get(&variable).copied().flatten().filter(|_| distance > 0) else {
            return Vec::new();
        };
        match shape.program.at(point) {
            Instruction::Load { .. } => {
                Some(Key::Cell(point)).filter(|it| side == 0 && entry.contains_key(it)).into_iter().collect()
            }
            step @ (Instruction::Apply { .. } | Instruction::Copy { .. }) => {
                step.inputs().into_iter().flat_map(|it| self.sources_of(side, it, entry, distance - 1)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What the two loops compare a value with, or something that follows from it.
    pub fn bounds(&self, plan: &Plan, key: Key, at: [Point; 2], region: usize, entry: &State) -> Vec<Bound> {
        let leader = |key| plan.leader(key);
        let (graph, mut found) = (&self.prover.simulation.graph, Vec::new());
        for (side, region) in [Some(region), self.shapes[1].loop_at(at[1])].into_iter().enumerate() {
            for &point in region.iter().flat_map(|&it| &self.shapes[side].loops[it].comparisons) {
                let [left, right] = self.shapes[side].program.at(point).inputs()[..] else { continue };
                for (own, other) in [(left, right), (right, left)] {
                    if self.sources_of(side, own, entry, DISTANCE).into_iter().any(|it| leader(it) == key) {
                        found.extend(if let Input::Constant(node) = other {
                            graph.as_integer(node).map(Bound::Constant)
                        } else {
                            None
                        });
                        found.extend(
                            self.sources_of(side, other, entry, 1)
                                .into_iter()
                                .filter(|&it| leader(it) != key)
                                .map(Bound::Value),
                        );
                    }
                }
            }
        }
        // A test of bounds compares addresses that follow from the counter, and does not limit it.
        let is_pointer = |key| entry.get(&key).is_some_and(|&it| graph.ty(it).is_pointer());
        found.retain(|it| {
            !self.prover.has_bounds || !matches!(*it, Bound::Value(end) if is_pointer(end) != is_pointer(key))
        });
        let mut seen = BTreeSet::new();
        found.retain(|bound| {
            seen.insert(match *bound {
                Bound::Value(key) if *plan.role(key) == Role::Unchanged => (Some(entry[&key]), None),
                Bound::Value(key) => (None, Some(Bound::Value(leader(key)))),
                other => (None, Some(other)),
            })
        });
        found.truncate(BOUND_LIMIT);
        found
    }

    /// The masks and divisors that the source's loop applies last to one of its variables.
    fn ceilings(&self, key: Key, region: usize) -> impl Iterator<Item = i64> {
        let (shape, graph) = (&self.shapes[0], &self.prover.simulation.graph);
        shape.back_copies(region).filter(move |it| Key::Source(it.0) == key).filter_map(|(_, next)| {
            let Input::Variable(next) = next else { return None };
            let Instruction::Apply { operation, operands, .. } = shape.program.at((*shape.definitions.get(&next)?)?)
            else {
                return None;
            };
            let Input::Constant(constant) = *operands.last()? else { return None };
            match graph.operation(*operation).computation {
                Computation::Instruction(Op::Binary { op: BinaryOp::And, .. }) => graph.as_integer(constant),
                Computation::Instruction(Op::Binary { op: BinaryOp::URem, .. }) => {
                    graph.as_integer(constant)?.checked_sub(1)
                }
                _ => None,
            }
        })
    }

    /// The invariants that a plan still has.
    pub fn invariants(&self, plan: &Plan, at: [Point; 2], region: usize, entry: &State) -> Vec<Invariant> {
        let (mut found, strides) = (plan.tracking.clone(), self.strides(at[1]));
        for &key in plan.bounded.iter().filter(|&&key| *plan.role(key) == Role::Free && entry.contains_key(&key)) {
            let graph = &self.prover.simulation.graph;
            let is_set = plan.refuted_invariants.contains(&Invariant::Defined(key));
            let is_integer = matches!(graph.ty(entry[&key]), Type::Int(_));
            found.push(if is_set && is_integer { Invariant::NotPoison(key) } else { Invariant::Defined(key) });
            // A value that is only tested for zero may have become any other that is not zero.
            if is_integer && matches!(key, Key::Target(_)) && !plan.is_shared(key) {
                let is_twin = |it: &Key| matches!(it, Key::Source(_)) && entry[it] == entry[&key];
                let twins = entry.keys().copied().filter(is_twin).filter(|&it| *plan.role(it) == Role::Free);
                found.extend(twins.take(1).map(|it| Invariant::ZeroWith(key, it)));
            }
            let start = graph.as_integer(entry[&key]).map_or(Bound::Entry(key), Bound::Constant);
            let mut compare = |predicates: &[_], bound| {
                found.extend(predicates.iter().map(|&it| Invariant::Compares(key, it, bound)))
            };
            match graph.ty(entry[&key]) {
                &Type::Int(width @ ..=64) if plan.leading == Some(key) => {
                    // The bytes of so many iterations fit in one object.
                    for (_, role) in plan.roles.iter().filter(|it| matches!(it.0, Key::Covered(_))) {
                        if let Role::Follows(_, Form::Affine(_, size @ 1..)) = role {
                            compare(&[Ule], Bound::Constant((i64::MAX >> (64 - width)) / size));
                        }
                    }
                    for bound in self.bounds(plan, key, at, region, entry) {
                        match bound {
                            Bound::Value(end)
                                if plan.refuted_invariants.contains(&Invariant::Compares(key, Ult, bound)) =>
                            {
                                compare(&[Ule], Bound::Before(end))
                            }
                            _ => compare(&[Ult], bound),
                        }
                    }
                    found.extend(strides.iter().map(|&step| Invariant::Strides(key, step)));
                }
                // A vector loop counts in whole steps towards a multiple of its step.
                Type::Int(2..) if !strides.is_empty() && plan.leading.is_none() => {
                    let bounds = self.bounds(plan, key, at, region, entry);
                    if bounds.is_empty() {
                        continue;
                    }
                    bounds.into_iter().for_each(|bound| compare(&[Ult], bound));
                    found.extend(strides.iter().map(|&step| Invariant::Strides(key, step)));
                }
                &Type::Int(width @ 2..) => {
                    // Counting on from these would wrap.
                    compare(&[Ne], Bound::Constant(-1));
                    compare(&[Ne], Bound::Constant(i64::MAX >> 64_u32.saturating_sub(width)));
                    compare(&[Sge, Sgt, Ne], Bound::Constant(0));
                    compare(&[Sge, Sle, Uge, Ule], start);
                    self.ceilings(key, region).for_each(|it| compare(&[Ule], Bound::Constant(it)));
                    // What the target newly says of its result.
                    let [old, new] = [0, 1].map(|side| &self.shapes[side].program.function.attributes.result.ranges);
                    for range in new.iter().filter(|_| old != new && width <= 64) {
                        let [low, high] =
                            [&range.low, &range.high].map(|it| signed(it.iter_u64_digits().next().unwrap_or(0), width));
                        compare(&[Sge, Uge], Bound::Constant(low));
                        compare(&[Slt, Ult], Bound::Constant(high));
                    }
                    if *graph.ty(entry[&key]) == Type::Int(64) {
                        compare(&[Ule], Bound::Constant(u32::MAX.into()));
                        compare(&[Sle], Bound::Constant(i32::MAX.into()));
                        compare(&[Sge], Bound::Constant(i32::MIN.into()));
                    }
                    for bound in self.bounds(plan, key, at, region, entry) {
                        compare(&[Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge, Ne], bound);
                    }
                    let steps = STRIDES.into_iter().chain(self.own_stride(key, region));
                    found.extend(steps.map(|step| Invariant::Strides(key, step)));
                }
                Type::Ptr(_) => {
                    compare(&[Ne], Bound::Constant(0));
                    for bound in self.bounds(plan, key, at, region, entry) {
                        compare(&[Ult, Ule, Ne], bound);
                    }
                    found.extend(self.lessons.has_exit_values.then_some(Invariant::KeepsObject(key)));
                }
                _ => {}
            }
        }
        let mut seen = plan.refuted_invariants.clone();
        found.retain(|&it| seen.insert(it));
        found
    }

    /// What an invariant says of a state.
    pub fn as_fact(&mut self, invariant: Invariant, entry: &State, state: &State) -> Option<Fact> {
        let graph = &mut self.prover.simulation.graph;
        Some(match invariant {
            Invariant::Tracks(key, leader, step, widening) => {
                self.tracks([key, leader], (step, widening), entry, state)?
            }
            Invariant::Remains(keys, laps) => self.remains(keys, laps, state)?,
            Invariant::Defined(key) => Fact::Defined(*state.get(&key)?),
            Invariant::KeepsObject(key) => {
                let (now, start) = (*state.get(&key)?, *entry.get(&key)?);
                let [to, from] = [now, start].map(|it| build::address(graph, it, &self.offset_type));
                let distance = build::binary(graph, BinaryOp::Sub, to?, from?)?;
                Fact::Refines(build::moved(graph, start, distance)?, now)
            }
            Invariant::ZeroWith(key, other) => {
                let zero = build::number(graph, &graph.ty(*state.get(&key)?).clone(), 0)?;
                let [new, old] = [key, other].map(|it| build::compare(graph, Eq, *state.get(&it)?, zero));
                Fact::Refines(new?, old?)
            }
            Invariant::NotPoison(key) => {
                let zero = build::number(graph, &graph.ty(*state.get(&key)?).clone(), 0)?;
                Fact::Among(
                    build::compare(graph, Uge, state[&key], zero)?,
                    llrefine_kernel::simulation::Cases::boolean(true),
                )
            }
            Invariant::Compares(key, predicate, bound) => {
                let (mut value, is_signed) = (*state.get(&key)?, matches!(predicate, Sge | Sgt | Sle | Slt));
                let ty = graph.ty(value).clone();
                let mut bound = match bound {
                    Bound::Constant(number) => build::number(graph, &ty, number)?,
                    Bound::Value(key) => *state.get(&key)?,
                    Bound::Entry(key) => *entry.get(&key)?,
                    Bound::Before(key) => {
                        let (end, ty) = (*state.get(&key)?, graph.ty(*state.get(&key)?).clone());
                        let back = build::number(graph, &ty, -1)?;
                        build::binary(graph, BinaryOp::Add, end, back)?
                    }
                    Bound::Length(node) => node,
                };
                if let (&Type::Int(own), &Type::Int(theirs)) = (&ty, graph.ty(bound))
                    && own != theirs
                {
                    let narrow = if own < theirs { &mut value } else { &mut bound };
                    let op = if is_signed { llrefine_ir::CastOp::SExt } else { llrefine_ir::CastOp::ZExt };
                    *narrow = build::cast(graph, Some(op), *narrow, &Type::Int(own.max(theirs)))?;
                }
                Fact::NotFalse(build::compare(graph, predicate, value, bound)?)
            }
            Invariant::Strides(key, step) => {
                let ty = graph.ty(*state.get(&key)?).clone();
                let (op, by) = if step.is_power_of_two() { (BinaryOp::And, step - 1) } else { (BinaryOp::URem, step) };
                let by = build::number(graph, &ty, by.into())?;
                let [now, before] = [state, entry].map(|it| build::binary(graph, op, it[&key], by));
                Fact::NotFalse(build::compare(graph, Eq, now?, before?)?)
            }
        })
    }

    /// Drops the invariants that are not proved of a state. Says whether there were any.
    pub fn fit_invariants(
        &mut self,
        plan: &mut Plan,
        goal: &mut Goal,
        region: usize,
        entry: &State,
        now: &State,
    ) -> bool {
        let invariants = self.invariants(plan, points(goal), region, entry);
        let keys = entry.keys().filter(|_| !invariants.is_empty());
        let general: State = keys.filter_map(|&key| Some((key, self.planned(plan, key, entry, now)?))).collect();
        let refuted = plan.refuted_invariants.len();
        for invariant in invariants {
            // Two members of a set need not compare in any way.
            let is_hopeless = matches!(invariant, Invariant::Compares(key, _, Bound::Entry(_)) | Invariant::Strides(key, _)
                if !self.prover.simulation.graph.is_single(entry[&key]) && plan.refuted_invariants.contains(&Invariant::Defined(key)));
            if is_hopeless
                || !self
                    .as_fact(invariant, entry, &general)
                    .is_some_and(|fact| self.prover.prove(goal, &fact, Strength::Guess))
            {
                plan.refuted_invariants.insert(invariant);
            }
        }
        plan.refuted_invariants.len() > refuted
    }
}
