//! Loops: stating a cut point, walking from it, and doing so again until its relation holds each time round.

use std::collections::BTreeMap;

use llrefine_encode::Side::Target;
use llrefine_ir::BinaryOp;
use llrefine_kernel::simulation::{Goal, Instruction, Point, Refusal};

use super::build;
use super::plan::{Form, Key, Plan, Role};
use super::prover::Strength;
use super::relation::State;
use super::walker::{Active, Agenda, Failure, OUT_OF_STEP, Path, Walker, points};

/// How often one loop is walked from one entry.
const ROUND_LIMIT: usize = 60;

impl Walker<'_, '_, '_> {
    /// Does some work with the plan of a pair of cut points.
    fn with_plan<T>(&mut self, at: [Point; 2], work: impl FnOnce(&mut Self, &mut Plan) -> T) -> T {
        let mut plan = self.lessons.plans.remove(&at).unwrap_or_default();
        let result = work(self, &mut plan);
        self.lessons.plans.insert(at, plan);
        result
    }

    /// The source's loads whose contents may be known all through a loop.
    fn cells(&self, plan: &Plan, path: &Path, region: usize) -> Vec<Point> {
        let (own, theirs) = (&self.shapes[0].loops[region], self.shapes[1].loop_at(path.goal.point(Target)));
        let has_fewer = theirs.is_none_or(|it| self.shapes[1].loops[it].loads.len() < own.loads.len());
        let mut cells: Vec<_> =
            own.loads.iter().filter(|_| has_fewer).chain(&self.lessons.followed_loads).copied().collect();
        cells.retain(|it| own.writes && !plan.refuted_cells.contains(it));
        cells.sort_by_key(|it| (self.shapes[0].rank[it.block.0], it.step));
        cells.dedup();
        cells
    }

    /// If the two loops assign as many variables with each value on entry, guesses that those stay equal.
    pub fn pair_variables(&mut self, plan: &mut Plan, at: [Point; 2], region: usize, entry: &State) {
        plan.roles.extend(entry.contains_key(&Key::Laps).then_some((Key::Memory, Role::Free)));
        let Some(theirs) = self.shapes[1].loop_at(at[1]) else { return };
        let (own, theirs, mut classes) =
            (&self.shapes[0].loops[region], &self.shapes[1].loops[theirs], BTreeMap::<_, Vec<_>>::new());
        for (&key, &node) in entry {
            // An unrolled loop has reached the same values in fewer steps.
            let mut known = classes.keys().copied().filter(|_| self.lessons.is_unrolled);
            let node = known.find(|&it| self.prover.agree(it, node)).unwrap_or(node);
            match key {
                Key::Source(it) if own.assigned.contains(&it) => classes.entry(node).or_default().push(key),
                Key::Target(it) if theirs.assigned.contains(&it) => classes.entry(node).or_default().push(key),
                Key::Memory if own.writes && theirs.writes => plan.roles.extend([(key, Role::Free)]),
                Key::Life if own.frees && theirs.writes => plan.roles.extend([(key, Role::Free)]),
                _ => {}
            }
        }
        if classes.values().all(|keys| 2 * keys.iter().filter(|it| matches!(it, Key::Target(_))).count() == keys.len())
        {
            // Rotation reverses the phis, and those of promoted slots may go anywhere. Other passes keep their order.
            let is_slot =
                |key: &Key| matches!(key, Key::Source(it) if it.0 >= self.shapes[0].program.function.locals.len());
            for keys in classes.into_values() {
                let (old, new) = keys.split_at(keys.len() / 2);
                for (position, &partner) in old.iter().enumerate() {
                    let leader =
                        if self.shapes[0].is_header(at[0]) && !old.iter().any(is_slot) { partner } else { old[0] };
                    let role = |key| if key == leader { Role::Free } else { Role::Follows(leader, Form::Same) };
                    plan.roles.extend([partner, new[position]].map(|key| (key, role(key))));
                }
            }
        }
    }

    /// The state on entry, with a plan that fits it.
    fn fit_entry(&mut self, plan: &mut Plan, path: &mut Path, region: usize) -> State {
        loop {
            let cells = self.cells(plan, path, region);
            let entry = self.state_of(&mut path.goal, &cells);
            // Contents that the target does not have are of no use.
            let is_held = |node| {
                self.prover.is_by(Target, node)
                    || self.prover.simulation.graph.as_constant(node).is_some()
                    || path.goal.values(Target).values().any(|&it| it == node)
            };
            let useless: Vec<_> =
                cells.into_iter().filter(|&it| entry.get(&Key::Cell(it)).is_some_and(|&node| !is_held(node))).collect();
            if useless.is_empty() {
                let has_lanes = self.prover.has_lanes && !self.strides(path.goal.point(Target)).is_empty();
                match std::mem::replace(&mut plan.has_started, true) {
                    false if has_lanes => self.pair_lanes(plan, points(&path.goal), region, &entry),
                    false
                        if !self.prover.has_lanes
                            && self.follow_leader(plan, &path.goal, points(&path.goal), region, &entry).is_some() => {}
                    false if !plan.is_careful => self.pair_variables(plan, points(&path.goal), region, &entry),
                    _ => {}
                }
                plan.relates_counters |= has_lanes;
                if has_lanes || self.needs_rank(points(&path.goal)) {
                    plan.bounded.extend(entry.keys());
                }
                if plan.leading.is_none() && plan.tracking.is_empty() && !self.prover.has_lanes {
                    self.count_with_pointers(plan, points(&path.goal), region, &entry);
                    self.count_together(plan, region, &entry);
                }
                if !plan.bounded.is_empty() || !plan.tracking.is_empty() {
                    self.look_ahead(&mut path.goal);
                }
                while self.fit_roles(plan, &mut path.goal, &entry, &entry, false) == Ok(true) {}
                while self.fit_invariants(plan, &mut path.goal, region, &entry, &entry) {}
                return entry;
            }
            plan.refuted_cells.extend(useless);
        }
    }

    pub fn enter_loop(&mut self, mut path: Path, agenda: &mut Agenda) -> Result<(), Failure> {
        let at = points(&path.goal);
        let region = self.shapes[0].loop_at(at[0]).expect("a cut point is in a loop of the source's");
        self.serial += 1;
        let serial = self.serial;
        // Each way into an unrolled loop has its own relation.
        if let Some(plan) = self.lessons.plans.get_mut(&at)
            && let Some(leader) = plan.leading
        {
            plan.bounded.remove(&leader);
            plan.reset();
        }
        // The two sides may have come apart on a path that the source cannot take.
        let is_taken = self.active.iter().any(|it| it.cut.relation().points[1] == at[1]);
        let is_doubtful = is_taken || path.laps > 0 && self.lessons.is_unrolled;
        if is_doubtful
            && self.prover.apply(&mut path.goal, Strength::Full, |kernel, goal| kernel.discharge(goal)).is_ok()
        {
            return Ok(());
        }
        if self.prover.has_lanes && self.strides(at[1]).is_empty() {
            self.resume(&mut path.goal, region);
        }
        for _ in 0..ROUND_LIMIT {
            self.prover.budget.count("loop rounds");
            let stated = self.with_plan(at, |this, plan| {
                plan.serial = serial;
                let entry = this.fit_entry(plan, &mut path, region);
                let (relation, owners) = this.relation(plan, &path.goal, &entry, region).ok_or(OUT_OF_STEP)?;
                this.lessons.forwards_loads |= entry.keys().any(|key| matches!(key, Key::Cell(_)));
                let (cut, goal) = this.prover.simulation.cut(relation)?;
                let arguments: Vec<_> = owners.iter().map(|key| entry[key]).collect();
                this.prover
                    .apply(&mut path.goal, Strength::Full, |kernel, goal| kernel.close(goal, &cut, &arguments))?;
                let free = owners.iter().position(|&key| key == Key::Laps).map(|it| cut.relation().parameters[it]);
                let laps = free.or(entry.get(&Key::Laps).copied());
                Ok((Active { cut, region, entry, owners, laps, is_stale: false }, goal))
            });
            let goal = match stated {
                Ok((active, goal)) => {
                    self.active.push(active);
                    goal
                }
                Err(refusal) => return self.fail(&mut path.goal, refusal),
            };
            let mut start = Path { range_loop: path.range_loop, ..Path::new(goal) };
            // The target may have split the loop into one within another.
            if let Instruction::Jump(edge) = self.shapes[1].program.at(at[1])
                && edge.to != at[1].block
                && self.shapes[1].is_header(Point { block: edge.to, step: 0 })
                && !self.shapes[0].jumps_to_header(at[0].block)
            {
                drop(self.target_jumps(&mut start, 0));
            }
            let walked = self.walk(start, Some(region));
            let Active { is_stale, entry, .. } = self.active.pop().expect("the walk leaves the cut point in place");
            match walked {
                Err(failure) if failure.redo.is_none_or(|redo| redo < serial) => return Err(failure),
                Ok(exits) if !is_stale => {
                    self.relations.insert(at, self.describe(at, region, &entry));
                    let from = self.shapes[0].loops[region].end;
                    exits.into_iter().for_each(|exit| self.park(Path { laps: path.laps, ..exit }, from, agenda));
                    return Ok(());
                }
                _ => {}
            }
        }
        Err(Failure { points: at, refusal: OUT_OF_STEP, redo: None })
    }

    /// A path is back at the cut point at this depth. Either it is dealt with, or the plan changes.
    pub fn come_round(&mut self, depth: usize, goal: &mut Goal) -> Result<(), Refusal> {
        let (entry, region) = (self.active[depth].entry.clone(), self.active[depth].region);
        let mut cells: Vec<_> =
            entry.keys().filter_map(|key| if let Key::Cell(load) = key { Some(*load) } else { None }).collect();
        cells.sort_by_key(|it| (self.shapes[0].rank[it.block.0], it.step));
        let mut now = self.state_of(goal, &cells);
        if let Some(laps) = self.active[depth].laps {
            let graph = &mut self.prover.simulation.graph;
            let one = build::number(graph, &self.offset_type, 1);
            now.extend(one.and_then(|one| build::binary(graph, BinaryOp::Add, laps, one)).map(|it| (Key::Laps, it)));
        }
        let is_weaker = self.with_plan(points(goal), |this, plan| {
            let is_weaker = this.fit_roles(plan, goal, &entry, &now, true).map_err(Refusal::Unproved)?;
            let strays = !this.prover.simulation.keeps_frame(this.active[depth].cut.relation().memory, goal.memory());
            let is_weaker = is_weaker || strays && !std::mem::replace(&mut plan.is_unframed, true);
            Ok(this.fit_invariants(plan, goal, region, &entry, &now)
                || is_weaker
                || !this.fit_rank(plan, goal, depth, &now))
        })?;
        let active = &mut self.active[depth];
        active.is_stale |= is_weaker;
        if active.is_stale {
            return Ok(());
        }
        let arguments = active.owners.iter().map(|key| now.get(key).copied()).collect::<Option<Vec<_>>>();
        let arguments = arguments.ok_or(OUT_OF_STEP)?;
        self.prover.apply(goal, Strength::Full, |kernel, goal| kernel.close(goal, &active.cut, &arguments))
    }
}
