//! Turning a plan into a relation, and weakening it to fit the states that come to its cut points.

use std::collections::BTreeMap;

use llrefine_encode::Side::{self, Source, Target};
use llrefine_ir::{BinaryOp, CastOp, Op, Operand, Type};
use llrefine_kernel::simulation::{Fact, Goal, Input, Instruction, Node, NodeId, Point, Relation, Variable};
use rustc_hash::FxHashMap;

use super::build;
use super::plan::{Form, Key, Plan, Role};
use super::prover::Strength;
use super::samples::{signed, width};
use super::walker::{LOOKUP_FUEL, SIDES, Walker, points};

/// The value of each key in one state.
pub(super) type State = BTreeMap<Key, NodeId>;

/// How many instructions deep a load's pointer is worked out at a cut point.
pub(super) const POINTER_DEPTH: u32 = 12;

pub(super) fn key_of(side: Side, variable: Variable) -> Key {
    if side == Source { Key::Source(variable) } else { Key::Target(variable) }
}

/// The fact that a state's own value fits the one that a relation gives it.
fn fits(key: Key, own: NodeId, general: NodeId) -> Fact {
    if matches!(key, Key::Target(_)) { Fact::Refines(own, general) } else { Fact::Refines(general, own) }
}

impl Walker<'_, '_, '_> {
    /// What a variable of the source's would be if it were computed in a state.
    pub fn recompute(&mut self, state: &State, input: Input, depth: u32) -> Option<NodeId> {
        let variable = match input {
            Input::Constant(node) => return Some(node),
            Input::Variable(variable) => variable,
        };
        if let Some(&known) = state.get(&Key::Source(variable)) {
            return Some(known);
        }
        let (program, point) = (self.prover.simulation.program(Source), (*self.shapes[0].definitions.get(&variable)?)?);
        match program.at(point) {
            Instruction::Load { .. } => state.get(&Key::Cell(point)).copied(),
            Instruction::Copy { from, .. } => self.recompute(state, *from, depth.checked_sub(1)?),
            Instruction::Apply { operation, operands, .. }
                if !self.prover.simulation.graph.makes_choice(*operation) =>
            {
                let operands = operands
                    .iter()
                    .map(|&it| self.recompute(state, it, depth.checked_sub(1)?))
                    .collect::<Option<_>>()?;
                Some(self.prover.simulation.graph.apply(*operation, operands))
            }
            _ => None,
        }
    }

    /// The fact that a load of the source's would read `value` in a state.
    fn contents(&mut self, state: &State, load: Point, value: NodeId) -> Option<Fact> {
        let Instruction::Load { pointer, access, .. } = *self.shapes[0].program.at(load) else { return None };
        Some(Fact::Holds {
            memory: state[&Key::Memory],
            pointer: self.recompute(state, pointer, POINTER_DEPTH)?,
            value,
            access,
        })
    }

    /// A goal's values, with the contents of those of `cells` whose pointers it has. Cells come in program order.
    pub fn state_of(&mut self, goal: &mut Goal, cells: &[Point]) -> State {
        let values = SIDES
            .into_iter()
            .flat_map(|side| goal.values(side).iter().map(move |(&it, &node)| (key_of(side, it), node)));
        let mut state: State = values.chain([(Key::Memory, goal.memory()), (Key::Life, goal.life())]).collect();
        state.extend(goal.pending().iter().enumerate().map(|(position, write)| (Key::Stored(position), write.value)));
        state.extend(goal.ranges().iter().enumerate().map(|(position, range)| (Key::Covered(position), range.covered)));
        if let Some(range) = goal.ranges().first() {
            let graph = &mut self.prover.simulation.graph;
            state.extend(build::number(graph, &graph.ty(range.covered).clone(), 0).map(|zero| (Key::Laps, zero)));
        }
        for &load in cells {
            if let Some(Fact::Holds { pointer, access, .. }) = self.contents(&state, load, goal.memory())
                && let Instruction::Load { ty, .. } = self.prover.simulation.program(Source).at(load)
            {
                state.insert(
                    Key::Cell(load),
                    self.prover.simulation.note_contents(goal, (pointer, ty), access, LOOKUP_FUEL),
                );
            }
        }
        state
    }

    /// The value that a form gives, where the value that it follows is `now`. `starts` are the two on entry.
    pub fn formed(&mut self, form: &Form, now: NodeId, [own_start, start]: [NodeId; 2]) -> Option<NodeId> {
        let graph = &mut self.prover.simulation.graph;
        let ty = graph.ty(own_start).clone();
        let result = match *form {
            Form::Same => now,
            Form::Cast(op) => build::cast(graph, Some(op), now, &ty)?,
            Form::Affine(op, ratio) => {
                let counted = if ty.is_pointer() { self.offset_type.clone() } else { ty.clone() };
                let [now, start] = [build::cast(graph, op, now, &counted)?, build::cast(graph, op, start, &counted)?];
                let (gone, ratio) =
                    (build::binary(graph, BinaryOp::Sub, now, start)?, build::number(graph, &counted, ratio)?);
                let distance = build::binary(graph, BinaryOp::Mul, gone, ratio)?;
                build::moved(graph, own_start, distance)?
            }
            Form::Apply(operation, ref operands) => {
                graph.apply(operation, operands.iter().map(|it| it.unwrap_or(now)).collect())
            }
        };
        graph.have_one_type(result, own_start).then_some(result)
    }

    /// The value that a plan gives a key, where the free ones are as in `free`.
    pub fn planned(&mut self, plan: &Plan, key: Key, entry: &State, free: &State) -> Option<NodeId> {
        self.in_role(plan, key, plan.role(key), entry, free)
    }

    fn in_role(&mut self, plan: &Plan, key: Key, role: &Role, entry: &State, free: &State) -> Option<NodeId> {
        match role {
            Role::Unchanged => entry.get(&key).copied(),
            Role::Free => free.get(&key).copied(),
            Role::Follows(other, form) => {
                let now = self.planned(plan, *other, entry, free)?;
                self.formed(form, now, [*entry.get(&key)?, *entry.get(other)?])
            }
            Role::Combines(operation, lanes) => {
                let lanes: Vec<_> =
                    lanes.iter().map(|lane| free.get(lane).or(entry.get(lane)).copied()).collect::<Option<_>>()?;
                lanes
                    .into_iter()
                    .reduce(|total, lane| self.prover.simulation.graph.apply(*operation, [total, lane].into()))
            }
        }
    }

    /// The relation of a plan, and the key of each of its parameters.
    pub fn relation(&mut self, plan: &Plan, goal: &Goal, entry: &State, region: usize) -> Option<(Relation, Vec<Key>)> {
        let owners: Vec<_> = entry.keys().copied().filter(|&key| *plan.role(key) == Role::Free).collect();
        let is_framed = self.lessons.forwards_loads && !plan.is_unframed;
        let (mut free, mut frame) = (State::new(), is_framed.then(|| self.frame(goal, entry, region)));
        for &key in &owners {
            let ty = self.prover.simulation.graph.ty(entry[&key]).clone();
            let parameter = match frame.take_if(|_| key == Key::Memory) {
                Some(frame) => self.prover.simulation.graph.framed(entry[&key], frame),
                None => self.prover.simulation.graph.parameter(&ty, !plan.sets.contains(&key)),
            };
            self.parameters.insert(parameter, (points(goal), key));
            free.insert(key, parameter);
        }
        let general: State =
            entry.keys().map(|&key| Some((key, self.planned(plan, key, entry, &free)?))).collect::<Option<_>>()?;
        let (mut values, mut invariants) = (<[FxHashMap<_, _>; 2]>::default(), Vec::new());
        let (mut pending, mut ranges) = (goal.pending().to_vec(), goal.ranges().to_vec());
        for (&key, &node) in &general {
            match key {
                Key::Stored(position) => pending[position].value = node,
                Key::Source(variable) => values[0].extend([(variable, node)]),
                Key::Target(variable) => values[1].extend([(variable, node)]),
                Key::Cell(load) => invariants.push(self.contents(&general, load, node)?),
                Key::Covered(position) => ranges[position].covered = node,
                Key::Memory | Key::Life | Key::Laps => {}
            }
            if *plan.role(key) != Role::Unchanged {
                self.prover.note(if matches!(key, Key::Target(_)) { Target } else { Source }, node);
            }
        }
        for invariant in self.invariants(plan, points(goal), region, entry) {
            invariants.extend(self.as_fact(invariant, entry, &general));
        }
        let (memory, life, parameters) = (general[&Key::Memory], general[&Key::Life], free.into_values().collect());
        let rank = self.rank(plan, points(goal), region, entry, &general);
        Some((
            Relation {
                points: points(goal),
                parameters,
                values,
                memory,
                life,
                pending,
                ranges,
                inherited: goal.context(),
                invariants,
                rank,
            },
            owners,
        ))
    }

    /// Weakens the roles of a plan until they fit a state. Says whether it had to, or which fact needs more invariants.
    pub fn fit_roles(
        &mut self,
        plan: &mut Plan,
        goal: &mut Goal,
        entry: &State,
        now: &State,
        may_ask: bool,
    ) -> Result<bool, Fact> {
        let mut misfits = Vec::new();
        // A value that follows one of the target's comes after it.
        let mut keys: Vec<_> = entry.keys().copied().collect();
        keys.sort_by_key(|&key| matches!(plan.role(key), Role::Follows(Key::Target(_), _)));
        for key in keys {
            let Some(&own) = now.get(&key) else { continue };
            let general =
                self.planned(plan, key, entry, now).filter(|&it| self.prover.simulation.graph.have_one_type(it, own));
            if general == Some(own) {
                continue;
            }
            if let Some(general) =
                general.filter(|_| matches!(key, Key::Source(_) | Key::Stored(_) | Key::Covered(_) | Key::Target(_)))
            {
                let (fact, looks_true) = (fits(key, own, general), self.prover.agree(own, general));
                // Two of the source's values that differ at all had better be apart, as they are in the target.
                let is_twin =
                    matches!((key, plan.role(key)), (Key::Source(_), Role::Follows(Key::Source(_), Form::Same)));
                let is_needed = matches!(plan.role(key), Role::Combines(..))
                    || matches!(key, Key::Covered(_))
                    || self.prover.has_lanes
                        && matches!(plan.role(key), Role::Follows(Key::Target(_), Form::Affine(..)))
                    || !is_twin && !self.has_equal(key, own, now);
                if is_needed
                    && (looks_true
                        || *plan.role(key) != Role::Unchanged
                        || matches!(self.prover.simulation.graph.node(own), Node::Join { .. }))
                {
                    if self.prover.prove(goal, &fact, if looks_true { Strength::Full } else { Strength::Quick }) {
                        continue;
                    } else if looks_true && may_ask && self.could_bound(plan, points(goal), &fact) {
                        return Err(fact);
                    }
                }
            }
            plan.refuted_roles.insert((key, plan.role(key).clone()));
            plan.roles.insert(key, Role::Free);
            let role = self.next_role(plan, key, entry, now, |other| other < key);
            plan.roles.insert(key, role);
            misfits.push(key);
        }
        // What the source alone carries may be a function of what the target does.
        for &key in misfits.iter().filter(|key| matches!(key, Key::Source(_) | Key::Stored(_))) {
            if *plan.role(key) == Role::Free
                && !plan.roles.values().any(|it| matches!(it, Role::Follows(other, _) if *other == key))
            {
                let role = self.next_role(plan, key, entry, now, |other| matches!(other, Key::Target(_)));
                plan.roles.insert(key, role);
            }
        }
        let mut is_weaker = !misfits.is_empty();
        for (&key, &node) in now.iter().filter(|(key, _)| plan.roles.get(key) == Some(&Role::Free)) {
            let kernel = &self.prover.simulation;
            let is_single = |it| kernel.graph.is_single(it) || kernel.knows(goal.context(), &Fact::Defined(it));
            is_weaker |= !is_single(node) && plan.sets.insert(key);
        }
        Ok(is_weaker)
    }

    /// Whether a value is just what a variable of the other side's has come to.
    fn has_equal(&self, key: Key, value: NodeId, now: &State) -> bool {
        let is_target = |key: &Key| matches!(key, Key::Target(_));
        self.prover.simulation.graph.as_constant(value).is_none()
            && now.iter().any(|(other, &node)| node == value && is_target(other) != is_target(&key))
    }

    /// The strongest role that has not been refuted and that fits the samples of two states.
    fn next_role(&mut self, plan: &Plan, key: Key, entry: &State, now: &State, may_lead: impl Fn(Key) -> bool) -> Role {
        let is_value = |key| !matches!(key, Key::Memory | Key::Life | Key::Laps | Key::Covered(_));
        let (is_target, mut best) = (matches!(key, Key::Target(_)), None);
        for &other in now.keys().filter(|&&it| is_value(it) && is_value(key) && may_lead(it) && entry.contains_key(&it))
        {
            let is_across = is_target != matches!(other, Key::Target(_));
            match plan.role(other) {
                Role::Free => {}
                Role::Follows(Key::Source(_) | Key::Stored(_), _) if is_target && is_across => {}
                _ => continue,
            }
            for (cost, form) in self.forms(key, other, entry, now).into_iter().enumerate() {
                let is_allowed = match form {
                    Form::Same => is_across || [entry, now].iter().all(|it| it[&key] == it[&other]),
                    Form::Cast(op) => is_across && (op != CastOp::Trunc || plan.relates_counters),
                    Form::Affine(..) => plan.relates_counters && !matches!(key, Key::Cell(_)),
                    Form::Apply(..) => is_across,
                };
                let role = Role::Follows(other, form);
                if !is_allowed || plan.refuted_roles.contains(&(key, role.clone())) {
                    continue;
                }
                let values =
                    [entry, now].map(|state| Some((state[&key], self.in_role(plan, key, &role, entry, state)?)));
                let [Some(first), Some(second)] = values else { continue };
                let is_undefined = |it| {
                    self.prover.simulation.graph.as_constant(it).is_some_and(|it| {
                        matches!(it.kind, llrefine_ir::ConstantKind::Undef | llrefine_ir::ConstantKind::Poison)
                    })
                };
                let is_open = [first, second].map(|(own, general)| is_undefined(if is_target { general } else { own }));
                let unlike = [first, second]
                    .into_iter()
                    .zip(is_open)
                    .filter(|&((own, general), is_open)| !is_open && !self.prover.agree(own, general))
                    .count();
                let exact = [first, second].iter().filter(|(own, general)| own == general).count();
                // The samples know nothing of the facts, so a value that is the same in one state may be in the other.
                let is_plausible = unlike == 0
                    || unlike == 1
                        && exact == 1
                        && is_across
                        && (second.0 == second.1 || self.prover.simulation.graph.as_constant(first.0).is_none());
                let score = (unlike, !is_across, cost, 2 - exact);
                if is_plausible && best.as_ref().is_none_or(|(known, _)| score < *known) {
                    best = Some((score, role));
                }
            }
        }
        best.map_or(Role::Free, |it| it.1)
    }

    fn is_zero_extended(&self, variable: Variable) -> bool {
        let widens =
            |op: &Op| matches!(op, Op::Cast { op: CastOp::ZExt, value: Operand::Value(it), .. } if it.0 == variable.0);
        self.shapes[0].program.function.instructions().any(|it| widens(&it.op))
    }

    /// The ways in which one value might follow from another, the simplest first.
    fn forms(&mut self, key: Key, other: Key, entry: &State, now: &State) -> Vec<Form> {
        let graph = &mut self.prover.simulation.graph;
        let is_lane =
            matches!(graph.ty(entry[&other]), Type::Vector { element, .. } if **element == *graph.ty(entry[&key]));
        let lane = is_lane.then(|| build::first_lane(graph, entry[&other])).flatten();
        let graph = &self.prover.simulation.graph;
        let (ty, from, mut forms) = (graph.ty(entry[&key]), graph.ty(entry[&other]), vec![Form::Same]);
        if let Some(Node::Apply(operation, operands)) = lane.map(|it| graph.node(it)) {
            forms.push(Form::Apply(*operation, vec![None, Some(operands[1])]));
        }
        forms.extend(build::casts(from, ty).iter().flatten().map(|&op| Form::Cast(op)));
        if matches!(other, Key::Source(it) if self.is_zero_extended(it)) {
            forms[1..].reverse();
        }
        for state in [now, entry] {
            if let Node::Apply(operation, operands) = graph.node(state[&key]) {
                let operands = operands
                    .iter()
                    .map(|&it| if it == state[&other] { Some(None) } else { graph.as_constant(it).map(|_| Some(it)) });
                let operands = operands.collect::<Option<Vec<_>>>().filter(|it| it.contains(&None));
                forms.extend(operands.map(|it| Form::Apply(*operation, it)));
            }
        }
        let mut moved = |key| {
            let [before, after] = [entry, now].map(|state| self.prover.samples.of(graph, state[&key])[0]);
            signed(after.wrapping_sub(before), width(graph.ty(entry[&key])))
        };
        let (own, theirs) = (moved(key), moved(other));
        if own.checked_rem(theirs) == Some(0) && own != 0 {
            let counted = if ty.is_pointer() { &self.offset_type } else { ty };
            forms.extend(build::casts(from, counted).iter().map(|&op| Form::Affine(op, own / theirs)));
        }
        forms
    }
}
