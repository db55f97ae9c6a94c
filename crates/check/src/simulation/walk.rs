//! Aligning the two sides. The source leads, since its undefined behavior is what excuses the target.
//!
//! Nothing here relies on names or on the order of blocks: the target follows wherever the facts say that it goes.

use llrefine_encode::Side::{Source, Target};
use llrefine_kernel::simulation::{
    Cases, Effect, Fact, Goal, Input, Instruction, Node, NodeId, Point, Refusal, Sequel, Simulation, Variable,
};

use super::prover::Strength;
use super::shape::kind_of;
use super::target::Urgency;
use super::walker::{Active, Agenda, Failure, OUT_OF_STEP, Path, SIDES, Walker, points};

/// How often the source may go round a loop between two cut points: one that has none, and one that has.
const UNROLLED_LAPS: u32 = 130;
const STRIDE_LAPS: u32 = 16;
/// How often a loop that only the source has is unrolled before it is cut.
const LONE_LAPS: u32 = 2;

const OUT_OF_TIME: Refusal = Refusal::Inapplicable("the time for a simulation ran out");

/// What became of a path.
enum Progress {
    Continues,
    /// It has been dealt with, or put on the agenda.
    Done,
    NeedsCut,
}

impl Walker<'_, '_, '_> {
    /// Walks from a path until every path has ended or has left the source's loop. Gives those that have left.
    pub fn walk(&mut self, start: Path, region: Option<usize>) -> Result<Vec<Path>, Failure> {
        let mut agenda = Agenda { region, ..Agenda::default() };
        self.drive(start, &mut agenda)?;
        while let Some((_, paths)) = agenda.waiting.pop_first() {
            for path in self.meet(paths) {
                // What follows a vector loop is walked once its relation has settled.
                if self.active.last().is_some_and(|it| it.is_stale) && self.is_in_lanes() {
                    return Ok(Vec::new());
                }
                self.drive(path, &mut agenda)?;
            }
        }
        Ok(agenda.exits)
    }

    /// Puts a path on the agenda, now that the source has come to it from a block of this rank.
    pub fn park(&self, mut path: Path, from: usize, agenda: &mut Agenda) {
        let (shape, point) = (&self.shapes[0], path.goal.point(Source));
        let rank = shape.rank[point.block.0];
        if agenda.region.is_some_and(|region| !shape.is_within(point.block, region)) {
            return agenda.exits.push(path);
        }
        let key = match shape.loop_at(point).filter(|_| rank <= from && shape.is_header(point)) {
            Some(index) => {
                path.laps += 1;
                (shape.loops[index].end, usize::MAX - rank)
            }
            None => (rank, point.step),
        };
        agenda.waiting.entry(key).or_default().push(path);
    }

    /// Joins paths with the source at one point, as far as their targets can be brought to one.
    fn meet(&mut self, mut paths: Vec<Path>) -> Vec<Path> {
        let point = paths[0].goal.point(Source);
        let is_cut_here = self.active.iter().any(|it| it.cut.relation().points[0] == point);
        let has_no_cut = self.shapes[0].loop_at(point).is_some_and(|region| !self.is_cut(region));
        if self.shapes[0].is_header(point) || is_cut_here || has_no_cut {
            for path in &mut paths {
                drop(self.catch_up(path, Urgency::Keen));
                while self.merge_stores(path) && self.catch_up(path, Urgency::Keen).is_ok() {}
                self.open_ranges(path);
            }
        }
        // On some of the paths to an unrolled loop, the target has done the odd iteration already.
        let may_be_ahead = self.prover.has_strides
            && has_no_cut
            && self.shapes[0].is_header(point)
            && paths.iter().any(|it| it.laps == 0);
        if paths.len() == 1 || may_be_ahead || self.lessons.late_joins.contains(&point.block) {
            return paths;
        }
        paths.iter_mut().for_each(|path| self.claim_loads(path));
        let place = |this: &Self, path: &Path| {
            let point = path.goal.point(Target);
            (this.shapes[1].rank[point.block.0], point.step)
        };
        let mut groups = std::collections::BTreeMap::<_, Vec<Path>>::new();
        paths.into_iter().for_each(|path| groups.entry(place(self, &path)).or_default().push(path));
        let mut stuck = Vec::new();
        while let Some((_, group)) = groups.pop_first() {
            for mut path in group {
                let is_behind = !groups.is_empty() || !path.goal.pending().is_empty();
                if is_behind && self.target_step(&mut path, Urgency::Keen) == Ok(true) {
                    groups.entry(place(self, &path)).or_default().push(path);
                } else {
                    stuck.push(path);
                }
            }
        }
        stuck.sort_by_key(|path| place(self, path));
        let is_closing = |path: &Path| self.active.iter().any(|it| it.cut.relation().points == points(&path.goal));
        let are_together = |one: &Path, other: &Path| {
            one.at_header == other.at_header
                && self.prover.simulation.can_join(&one.goal, &other.goal)
                && !is_closing(one)
        };
        let sizes: Vec<_> = stuck.chunk_by(are_together).map(<[_]>::len).collect();
        let mut stuck = stuck.into_iter();
        sizes.into_iter().flat_map(|size| self.join(stuck.by_ref().take(size).collect())).collect()
    }

    fn join(&mut self, paths: Vec<Path>) -> Vec<Path> {
        let goals: Vec<_> = paths.iter().filter(|_| paths.len() > 1).map(|path| path.goal.clone()).collect();
        let selector = self.prover.simulation.graph.next();
        let Ok(mut goal) = self.prover.simulation.join(&goals) else { return paths };
        self.selectors.insert(selector, goal.point(Source).block);
        self.prover.samples.select(&self.prover.simulation, goal.context());
        for side in SIDES {
            let mut new: Vec<_> = goal
                .values(side)
                .iter()
                .filter(|it| *it.1 > selector)
                .map(|(&variable, &node)| (variable, node))
                .collect();
            new.sort_unstable();
            for (variable, node) in new {
                if side == Source {
                    self.follow_target(&mut goal, variable, node)
                } else {
                    self.adopt(&mut goal, variable)
                }
            }
        }
        self.pair_leftovers(&mut goal, selector);
        vec![Path { goal, laps: paths.iter().map(|it| it.laps).max().unwrap_or(0), ..paths[0].clone() }]
    }

    /// A pass may have given a phi what a condition says of its value, which the samples cannot know.
    fn pair_leftovers(&mut self, goal: &mut Goal, selector: NodeId) {
        let [old, new] = [(Source, Target), (Target, Source)].map(|(side, other)| {
            let is_lone = |node| node > selector && !self.prover.is_by(other, node);
            let mut lone: Vec<_> =
                goal.values(side).iter().map(|(&it, &node)| (it, node)).filter(|it| is_lone(it.1)).collect();
            lone.sort_unstable();
            lone
        });
        let strength = if self.lessons.has_exit_values { Strength::Full } else { Strength::Guess };
        for &(variable, node) in &new {
            let graph = &self.prover.simulation.graph;
            let [theirs, own] =
                [&old, &new].map(|all| Vec::from_iter(all.iter().filter(|it| graph.have_one_type(it.1, node))));
            // Passes keep the order of the phis that they leave.
            if let Some((&&(_, other), _)) = theirs.iter().zip(&own).find(|it| it.1.0 == variable)
                && theirs.len() == own.len()
                && self.prover.by_arms(goal, &Fact::Refines(node, other), strength, 1)
                && self.prover.simulation.replace(goal, Target, variable, other).is_ok()
            {
                self.prover.note(Target, other);
            }
        }
    }

    /// Lets the source go on from a join with a `select` that the target has computed ahead of it.
    fn follow_target(&mut self, goal: &mut Goal, variable: Variable, joined: NodeId) {
        let early = self.prover.forerunner(goal, joined);
        let early = early.filter(|&it| self.prover.simulation.replace(goal, Source, variable, it).is_ok());
        self.prover.note(Source, early.unwrap_or(joined));
    }

    fn drive(&mut self, mut path: Path, agenda: &mut Agenda) -> Result<(), Failure> {
        loop {
            let here = points(&path.goal);
            if here[0].step.is_multiple_of(256) && self.prover.is_spent() {
                return Err(Failure { points: here, refusal: OUT_OF_TIME, redo: None });
            }
            if !self.prover.unproved_flags.is_empty()
                && let Some(redo) = self.bound_flagged()
            {
                return Err(Failure { points: here, refusal: OUT_OF_STEP, redo: Some(redo) });
            }
            if let Err(refusal) = self.close_ranges(&mut path).and_then(|()| self.finish_lap(&mut path)) {
                return self.fail(&mut path.goal, refusal);
            }
            let here = points(&path.goal);
            path.arrival = path.arrival.or(Some(here[0])).filter(|_| path.at_header);
            let progress = match self.active.iter().rposition(|it| it.cut.relation().points == here) {
                Some(depth) if path.laps > 0 && (path.at_header || !self.shapes[1].is_header(here[1])) => {
                    let is_settled =
                        |this: &Self, goal: &Goal| goal.has_pending(&this.active[depth].cut.relation().pending);
                    let settled = if is_settled(self, &path.goal) { Ok(()) } else { self.drop_stores(&mut path.goal) };
                    let settled = if is_settled(self, &path.goal) { Ok(()) } else { settled };
                    settled.and_then(|()| self.come_round(depth, &mut path.goal)).map(|()| Progress::Done)
                }
                _ if self.wants_cut(&mut path) => Ok(Progress::NeedsCut),
                _ if self.wants_split(&mut path) => self.target_branches(&mut path, OUT_OF_STEP, agenda),
                _ => match self.move_cut(&mut path) {
                    Some(redo) => return Err(Failure { points: here, refusal: OUT_OF_STEP, redo: Some(redo) }),
                    None => self.source_step(&mut path, agenda),
                },
            };
            match progress {
                Ok(Progress::Continues) => {}
                Ok(Progress::Done) => return Ok(()),
                Ok(Progress::NeedsCut) => return self.enter_loop(path, agenda),
                Err(refusal) => return self.fail(&mut path.goal, refusal),
            }
        }
    }

    /// If the source is back at a cut point, tries hard to bring the target there. Refuses if an invariant might.
    fn finish_lap(&mut self, path: &mut Path) -> Result<(), Refusal> {
        let is_back = |it: &Active| {
            it.cut.relation().points[0] == path.goal.point(Source)
                && self.shapes[1].is_header(it.cut.relation().points[1])
        };
        if path.at_header || path.laps != 1 || self.is_in_lanes() || !self.active.last().is_some_and(is_back) {
            return Ok(());
        }
        let fact = match (self.catch_up(path, Urgency::Forced), self.prover.simulation.next(&path.goal, Target)) {
            (Err(_), Instruction::Branch(input, _)) => Fact::Defined(path.goal.value(Target, *input)?),
            (Err(Refusal::Unproved(fact)), _) => fact,
            _ => return Ok(()),
        };
        if self.lacks_invariants(&fact) { Err(Refusal::Unproved(fact)) } else { Ok(()) }
    }

    /// Whether a loop of the source's is being walked from a cut point.
    fn is_cut(&self, region: usize) -> bool {
        self.active.iter().any(|it| it.region == region)
    }

    /// Whether a loop of the source's is being walked with the target at this point.
    fn is_paired(&self, region: usize, goal: &Goal) -> bool {
        self.active.iter().any(|it| it.region == region && it.cut.relation().points[1] == goal.point(Target))
    }

    fn wants_cut(&mut self, path: &mut Path) -> bool {
        let [source, target] = points(&path.goal);
        let Some(region) = self.shapes[0].loop_at(source).filter(|&it| !self.is_paired(it, &path.goal)) else {
            return false;
        };
        let (is_header, is_cut) = (self.shapes[0].is_header(source), self.is_cut(region));
        if path.at_header {
            let is_settled = self.are_stores_dead(&path.goal) || self.lessons.peeled.contains(&target);
            let is_due = is_cut || path.laps > 0 || !self.lessons.delayed.contains(&target);
            return is_settled
                && is_due
                && !(self.prover.has_strides
                    && !is_cut
                    && path.laps == 0
                    && self.is_a_lap_ahead(&mut path.goal, region))
                && self.cut_point(region, target).map_or(is_header || !is_cut, |wanted| source == wanted);
        }
        // The source has gone round twice while the target stood still.
        is_header
            && !is_cut
            && path.last_lap.replace(target) == Some(target)
            && path.laps >= LONE_LAPS
            && path.goal.pending().is_empty()
    }

    /// Where to cut a loop of the source's, if that is known. One that the target has rotated is cut after its test.
    fn cut_point(&self, region: usize, header: Point) -> Option<Point> {
        let tests_last = self.shapes[1]
            .loop_at(header)
            .is_some_and(|it| self.shapes[1].after_test(it).is_none() && self.shapes[1].tests_last(it));
        let [old, new] = [&self.shapes[0].program, &self.shapes[1].program];
        let is_same_test = old.blocks[old.nest.loops[region].header.0].len() == new.blocks[header.block.0].len()
            && self.shapes[1].is_exiting(header.block)
            && !new.nest.successors[header.block.0].contains(&header.block);
        let is_rotated = tests_last && !is_same_test;
        self.lessons
            .cut_points
            .get(&(region, header))
            .copied()
            .or_else(|| self.shapes[0].after_test(region).filter(|_| is_rotated))
    }

    /// The target is back at its header, and the source is about to do more. So the source is cut in the wrong place.
    /// Gives the serial number of the walk to repeat.
    fn move_cut(&mut self, path: &mut Path) -> Option<usize> {
        let ([source, target], arrival) = (points(&path.goal), path.arrival?);
        let does_more = match self.shapes[0].program.at(source) {
            // An unrolled loop drops tests.
            Instruction::Branch(..) => self.shapes[0].is_exiting(source.block) && !self.is_in_lanes(),
            step => matches!(step, Instruction::Store { .. } | Instruction::Effect(_)),
        };
        let depth = self.active.iter().rposition(|it| it.cut.relation().points[1] == target).filter(|_| does_more)?;
        let region = self.active[depth].region;
        let is_new =
            self.shapes[0].loop_at(arrival) == Some(region) && !self.lessons.cut_points.contains_key(&(region, target));
        // The target may have threaded a jump over a branch.
        let is_new = is_new && self.decided_edge(&mut path.goal, Source, Some(Strength::Quick)).is_none();
        is_new.then(|| self.lessons.cut_points.insert((region, target), arrival))?;
        Some(self.lessons.plans[&self.active[depth].cut.relation().points].serial - 1)
    }

    /// Whether the source is entering a loop while the target waits at a branch, which may choose between copies of it.
    fn wants_split(&mut self, path: &mut Path) -> bool {
        let [source, target] = points(&path.goal);
        let is_entering = self.shapes[0].is_header(source)
            && !self.shapes[0].loop_at(source).is_some_and(|region| self.is_cut(region));
        let Instruction::Branch(_, edges) = self.shapes[1].program.at(target) else { return false };
        let needed = if self.lessons.is_unrolled { 1 } else { edges.len() };
        let chooses = edges.iter().filter(|edge| self.shapes[1].leads_to_loop(edge.to)).count() >= needed;
        // An unrolled loop may end although the source's goes on.
        let goes_round = |it: &Active| {
            let [old, new] = it.cut.relation().points;
            old == source && edges.iter().any(|edge| edge.to == new.block)
        };
        // What a vector loop leaves over may go to a narrower one.
        let is_between = || self.is_in_lanes() && self.shapes[0].is_header(source) && self.strides(target).is_empty();
        // A loop that is split by its counter's range hands over to the next part.
        let hands_over = || {
            self.shapes[0].loops.len() < self.shapes[1].loops.len()
                && !self.prover.has_strides
                && path.laps > 0
                && self.active.iter().any(goes_round)
                && edges.iter().all(|edge| self.shapes[1].leads_to_loop(edge.to))
        };
        !path.at_header
            && (self.lessons.splits_early && chooses && (is_entering || is_between())
                || hands_over()
                || self.lessons.is_unrolled
                    && (path.laps > 1 || self.prover.has_strides && !self.prover.has_lanes)
                    && path.laps >= self.lanes()
                    && self.active.iter().any(goes_round))
    }

    fn source_step(&mut self, path: &mut Path, agenda: &mut Agenda) -> Result<Progress, Refusal> {
        let (program, point, fuel) =
            (self.prover.simulation.program(Source), path.goal.point(Source), self.lookup_fuel());
        let is_cut = self.shapes[0].loop_at(point).is_some_and(|region| self.is_cut(region));
        let most = match is_cut && self.shapes[0].is_header(point) {
            true if self.lessons.is_unrolled || self.prover.has_lanes => STRIDE_LAPS,
            true => LONE_LAPS,
            false => UNROLLED_LAPS,
        };
        if path.laps > most && path.laps > self.lanes() {
            return Err(OUT_OF_STEP);
        }
        // Where no loop has gone, a target that is left behind is stuck, and the reason is plainest now.
        let keeps_loops = self.shapes[0].loops.len() == self.shapes[1].loops.len() && !self.lessons.is_unrolled;
        let is_behind = !is_cut && path.laps > 0 && !path.at_header && !path.goal.pending().is_empty();
        if keeps_loops && is_behind && self.shapes[0].is_header(point) {
            match self.catch_up(path, Urgency::Forced) {
                Err(refusal) => return self.target_branches(path, refusal, agenda),
                Ok(()) if path.at_header => return Ok(Progress::Continues),
                Ok(()) => {}
            }
        }
        let instruction = program.at(point);
        match instruction {
            Instruction::Unreachable => return self.prover.simulation.discharge(&path.goal).map(|()| Progress::Done),
            Instruction::Jump(_) => return self.source_jumps(path.clone(), 0, agenda).map(|()| Progress::Done),
            Instruction::Branch(input, _) => return self.source_branches(path, *input, agenda),
            Instruction::Effect(effect) => return self.source_effect(path, effect, agenda),
            Instruction::Load { .. } => {
                let load = |kernel: &mut Simulation<'_>, goal: &mut Goal| kernel.source_accesses(goal, fuel);
                // A target that loads several lanes at once makes its stores after all of them.
                let is_behind = self.prover.has_strides
                    && matches!(self.prover.simulation.next(&path.goal, Target), Instruction::Load { .. });
                if is_behind {
                    self.prover.apply(&mut path.goal, Strength::Full, load)?;
                } else if load(&mut self.prover.simulation, &mut path.goal).is_err() {
                    return self.force_stores(path, agenda);
                }
            }
            &Instruction::Store { pointer, .. } => {
                // A target that has kept its stores must make one before the source overwrites it.
                let pointer = path.goal.value(Source, pointer)?;
                if self.shapes[1].store_count == self.shapes[0].store_count
                    && !self.prover.has_strides
                    && path.goal.pending().iter().any(|it| it.pointer == pointer)
                {
                    drop(self.catch_up(path, Urgency::Keen));
                }
                self.prover.simulation.source_accesses(&mut path.goal, fuel)?;
                if path.range_loop.is_some() {
                    // The target's loads must come before memory moves on.
                    drop(self.catch_up(path, Urgency::Idle));
                    self.cover_ranges(&mut path.goal);
                }
                while !path.goal.pending().is_empty() && self.target_step(path, Urgency::Idle) == Ok(true) {}
            }
            &Instruction::TouchSome(_, length) => {
                let length = path.goal.value(Source, length)?;
                // A target that makes more of the pointers has found that the length is not zero.
                if self.catch_up(path, Urgency::Idle).is_err() {
                    self.prover.prove(&mut path.goal, &Fact::Among(length, Cases::not_zero()), Strength::Guess);
                }
                self.prover.simulation.step(&mut path.goal, Source)?;
            }
            _ => self.prover.simulation.step(&mut path.goal, Source)?,
        }
        if let Some(variable) = instruction.result() {
            let mut node = path.goal.value(Source, Input::Variable(variable))?;
            if let Some(early) = self.early_outcome(&path.goal, node)
                && self.prover.simulation.choose_outcome(&mut path.goal, node, early).is_ok()
            {
                self.prover.simulation.replace(&mut path.goal, Source, variable, early)?;
                node = early;
            }
            self.loads.extend(matches!(instruction, Instruction::Load { .. }).then_some((node, point)));
            self.prover.note(Source, node);
        }
        Ok(Progress::Continues)
    }

    /// An outcome that the target already has of the same operation. It may have had another on another path.
    fn early_outcome(&self, goal: &Goal, node: NodeId) -> Option<NodeId> {
        let cause =
            |it| if let Node::Outcome { of, .. } = self.prover.simulation.graph.node(it) { Some(*of) } else { None };
        let latest = *self.early_outcomes.get(&cause(node)?)?;
        Some(goal.values(Target).values().copied().filter(|&it| cause(it) == cause(node)).max().unwrap_or(latest))
    }

    fn source_jumps(&mut self, mut path: Path, edge: usize, agenda: &mut Agenda) -> Result<(), Refusal> {
        let from = self.shapes[0].rank[path.goal.point(Source).block.0];
        self.prover.simulation.jump(&mut path.goal, Source, edge)?;
        self.park(path, from, agenda);
        Ok(())
    }

    fn source_branches(&mut self, path: &mut Path, input: Input, agenda: &mut Agenda) -> Result<Progress, Refusal> {
        let was_at_header = path.at_header;
        // A target that has to wait does so until the branch has told more.
        drop(self.catch_up(path, Urgency::Idle));
        while self.merge_stores(path) && self.catch_up(path, Urgency::Idle).is_ok() {}
        if path.at_header && !was_at_header {
            return Ok(Progress::Continues);
        }
        let condition = path.goal.value(Source, input)?;
        self.adopt_condition(&mut path.goal, condition);
        let kernel = &self.prover.simulation;
        // An unrolled loop has dropped all of the source's tests but the last.
        let is_dropped = !self.prover.has_lanes
            && path.laps + 1 < self.lanes()
            && self.active.last().is_some_and(|it| self.shapes[0].is_latch(path.goal.point(Source).block, it.region))
            && self.shapes[0].is_exiting(path.goal.point(Source).block);
        let theirs = match kernel.next(&path.goal, Target) {
            Instruction::Branch(input, _) if !path.at_header && !is_dropped => Some(path.goal.value(Target, *input)?),
            _ => None,
        };
        let is_related = theirs.is_some_and(|it| self.prover.samples.are_related(&kernel.graph, it, condition));
        let is_ground =
            kernel.graph.operands(condition).iter().all(|&it| self.prover.samples.is_fixed(&kernel.graph, it));
        let are_exits =
            SIDES.into_iter().all(|side| self.shapes[side as usize].is_exiting(path.goal.point(side).block));
        let is_switch = kernel.next(&path.goal, Source).edges().len() > 2;
        let strength = match () {
            () if theirs == Some(condition) => None,
            () if is_dropped => Some(Strength::Guess),
            () if is_related || is_switch => is_ground.then_some(Strength::Quick),
            () if self.prover.is_by(Target, condition) || are_exits && theirs.is_some() => Some(Strength::Quick),
            () => Some(Strength::Guess),
        };
        // The source goes no further with a condition that is poison.
        if strength == Some(Strength::Guess) {
            self.prover.simulation.foresee(&mut path.goal, 1, 0);
        }
        let ways = match self.decided_edge(&mut path.goal, Source, strength) {
            Some(edge) => vec![(edge, path.goal.clone())],
            None => self.prover.simulation.split(&path.goal, Source)?.into_iter().enumerate().collect(),
        };
        // To take a branch on one arm alone would keep apart the paths that the target has made a `select` of.
        let theirs = theirs.filter(|&it| is_related || are_exits || !self.prover.awaits_join(it));
        let mut answered = Vec::new();
        for (edge, goal) in ways {
            if self.prover.is_spent() {
                return Err(OUT_OF_TIME);
            }
            let mut way = Path { goal, ..*path };
            let strength = if is_related || are_exits { Strength::Full } else { Strength::Quick };
            if let Some(answer) = theirs.and_then(|_| self.decided_edge(&mut way.goal, Target, Some(strength))) {
                self.target_jumps(&mut way, answer)?;
            } else if let Some(theirs) = theirs.filter(|_| are_exits) {
                // Two tests that end their loops most likely agree, for a reason that an invariant must give.
                let claim = Fact::Refines(theirs, condition);
                // The loop for what unrolling leaves over ends before the source's does.
                let is_led = |at| self.prover.has_strides && self.lessons.plans[&at].leading.is_some();
                let is_partial =
                    self.is_in_lanes() || self.active.last().is_some_and(|it| is_led(it.cut.relation().points));
                if !is_partial && self.lacks_invariants(&claim) {
                    return Err(Refusal::Unproved(claim));
                }
            }
            answered.push((edge, way));
        }
        answered.into_iter().try_for_each(|(edge, way)| self.source_jumps(way, edge, agenda)).map(|()| Progress::Done)
    }

    /// Splits a path at a branch of the target's that the source's facts do not decide.
    fn target_branches(&mut self, path: &mut Path, refusal: Refusal, agenda: &mut Agenda) -> Result<Progress, Refusal> {
        if !matches!(self.prover.simulation.next(&path.goal, Target), Instruction::Branch(..)) {
            return Err(refusal);
        }
        let split = |this: &mut Self, goal: &mut Goal| {
            this.prover.apply(goal, Strength::Full, |kernel, goal| kernel.split(goal, Target))
        };
        for (edge, goal) in self.with_foresight(&mut path.goal, Urgency::Forced, split)?.into_iter().enumerate() {
            let mut way = Path { goal, ..*path };
            self.specialise(&mut way.goal);
            self.target_jumps(&mut way, edge)?;
            agenda
                .waiting
                .entry((self.shapes[0].rank[way.goal.point(Source).block.0], way.goal.point(Source).step))
                .or_default()
                .push(way);
        }
        Ok(Progress::Done)
    }

    /// The source cannot go on while the target waits at a header.
    fn cut_here(&mut self, path: &mut Path) -> Result<Progress, Refusal> {
        if !self.are_stores_dead(&path.goal) {
            self.drop_stores(&mut path.goal)?;
        }
        match self.shapes[0].loop_at(path.goal.point(Source)) {
            _ if path.laps > 0 && self.active.iter().any(|it| it.cut.relation().points == points(&path.goal)) => {
                Ok(Progress::Continues)
            }
            Some(region) if !self.is_paired(region, &path.goal) => Ok(Progress::NeedsCut),
            _ => Err(OUT_OF_STEP),
        }
    }

    /// The source reads what it may have stored, so the target must have stored that too.
    fn force_stores(&mut self, path: &mut Path, agenda: &mut Agenda) -> Result<Progress, Refusal> {
        let pending = path.goal.pending().len();
        while pending > 0 && path.goal.pending().len() == pending {
            match self.target_step(path, Urgency::Forced) {
                Ok(true) => {}
                _ if self.merge_stores(path) || self.drop_stores(&mut path.goal).is_ok() => {}
                Ok(false) => return Err(Refusal::Inapplicable("a store that only the source makes")),
                Err(refusal) => return self.target_branches(path, refusal, agenda),
            }
        }
        if pending == 0 { Err(Refusal::Inapplicable("an access of no fixed size")) } else { Ok(Progress::Continues) }
    }

    fn drop_stores(&mut self, goal: &mut Goal) -> Result<(), Refusal> {
        let mut kept = 0;
        while kept < goal.pending().len() {
            let rule = |kernel: &mut Simulation<'_>, goal: &mut Goal| {
                kernel.drop_store(goal, kept, super::walker::LOOKUP_FUEL)
            };
            let is_dropped = match rule(&mut self.prover.simulation, goal) {
                Err(Refusal::Unproved(Fact::Refines(..))) if kept == 0 => {
                    self.prover.apply(goal, Strength::Quick, rule).is_ok()
                }
                outcome => outcome.is_ok(),
            };
            kept += usize::from(!is_dropped);
        }
        if kept == 0 { Ok(()) } else { Err(Refusal::Inapplicable("a store that only the source makes")) }
    }

    /// Takes an effect of the source's alone, if the target has made it in advance or is about to store what it writes.
    fn stands_alone(&mut self, path: &mut Path, effect: &Effect) -> bool {
        let is_fill = effect.is_plain_transfer && self.shapes[1].transfer_count < self.shapes[0].transfer_count;
        if !is_fill && (effect.repeats.is_none() || self.shapes[1].looped_calls >= self.shapes[0].looped_calls) {
            return false;
        }
        drop(self.catch_up(path, Urgency::Idle));
        let (kernel, goal) = (&mut self.prover.simulation, &mut path.goal);
        match *kernel.program(Target).at(goal.point(Target)) {
            Instruction::Store { value, .. } if is_fill => {
                goal.value(Target, value).and_then(|it| kernel.source_fills(goal, &kernel.graph.ty(it).clone())).is_ok()
            }
            Instruction::Effect(ref theirs) if theirs.op == effect.op => false,
            _ => {
                let operands: Vec<_> = effect.operands.iter().flat_map(|&it| goal.value(Source, it)).collect();
                kernel.known_result(goal, effect, &operands).is_some() && kernel.skip_effect(goal).is_ok()
            }
        }
    }

    /// Takes a guard of the source's alone, if it holds and the target does not have it here.
    fn passes_guard(&mut self, path: &mut Path) -> bool {
        drop(self.catch_up(path, Urgency::Keen));
        let is_met = matches!(self.prover.simulation.next(&path.goal, Target), Instruction::Effect(it) if it.is_guard);
        (path.at_header || !is_met)
            && self.prover.apply(&mut path.goal, Strength::Guess, |kernel, goal| kernel.skip_effect(goal)).is_ok()
    }

    fn source_effect(&mut self, path: &mut Path, effect: &Effect, agenda: &mut Agenda) -> Result<Progress, Refusal> {
        if effect.is_plain_transfer && path.range_loop.is_some() {
            return self.cover_by_transfer(&mut path.goal).map(|()| Progress::Continues);
        } else if self.stands_alone(path, effect) || effect.is_guard && self.passes_guard(path) {
            return Ok(Progress::Continues);
        }
        let count = |side: usize| self.shapes[side].dispensable.get(&kind_of(effect));
        let may_be_gone = effect.is_dispensable && count(0) > count(1);
        let caught_up = self.catch_up(path, if may_be_gone { Urgency::Keen } else { Urgency::Forced });
        if self.merge_stores(path) {
            return Ok(Progress::Continues);
        }
        let shared = match caught_up {
            Err(refusal) if !may_be_gone => return self.target_branches(path, refusal, agenda),
            Ok(()) if path.at_header && !may_be_gone => return self.cut_here(path),
            Ok(()) if !path.at_header => {
                // The effect may let the stores that are left wait.
                drop(self.drop_stores(&mut path.goal));
                self.prover.apply(&mut path.goal, Strength::Full, |kernel, goal| kernel.share_effect(goal))
            }
            _ => Err(Refusal::Unproved(Fact::Absurd)),
        };
        match shared {
            Ok(Sequel::Ends) => return Ok(Progress::Done),
            Ok(Sequel::Returns) => {}
            Ok(Sequel::MayUnwind(goal)) => {
                let at_header = self.shapes[1].is_header(goal.point(Target));
                let from = self.shapes[0].rank[path.goal.point(Source).block.0];
                self.park(Path { goal: *goal, at_header, ..*path }, from, agenda);
            }
            Err(_)
                if effect.is_dispensable
                    && (may_be_gone || effect.result.is_none() && matches!(shared, Err(Refusal::Inapplicable(_)))) =>
            {
                // A slot that is about to end takes the stores to it along.
                drop(self.drop_stores(&mut path.goal));
                self.prover.simulation.skip_effect(&mut path.goal)?;
            }
            Err(refusal) => return Err(refusal),
        }
        Ok(Progress::Continues)
    }
}
