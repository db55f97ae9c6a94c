//! Proving the facts that the kernel's rules ask for.

use std::time::{Duration, Instant};

use llrefine_encode::Side;
use llrefine_ir::Op;
use llrefine_kernel::simulation::{Context, Fact, Focus, Goal, Graph, Node, NodeId, Refusal, Simulation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::focus::{ACROSS_LANES, Authors, BOTH, REACHES, focus, is_tracking};
use super::samples::{Sample, Samples};
use crate::budget::Budget;

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// The fact is a guess, and the proof can go on without it.
    Quick,
    /// It is one of many that might be invariants.
    Guess,
    Full,
}

/// What to do about a query that takes long.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    /// Give up. The claim may well be false, which tests show sooner.
    Short,
    Full,
}

/// How many of the source's values are tried for one of the target's.
const CANDIDATES: usize = 2;
/// How many of the source's last values are searched for a twin.
const RECENT: usize = 16;
/// How many operations deep two nodes are compared operand by operand.
const CONGRUENCE_DEPTH: u32 = 400;
/// How many operations may lie between a fact and a join that it is proved by cases on, and the most cases in all.
const ARM_DISTANCE: u32 = 4;
const CASE_LIMIT: usize = 48;
/// How many facts back the conditions are sought that may make a path impossible.
const CONDITIONS_SEEN: usize = 50;
/// However short the time-out, a query gets about what it takes Z3 to answer an easy one.
const LEAST_QUERY_TIME: Duration = Duration::from_millis(40);

/// A failure often has a lesson in it, so the first hard query does not end a search.
const HARD_QUERY_LIMIT: usize = 3;
const FORGIVEN_LIMIT: usize = 12;

/// How many operations may lie between a pointer and a test for overlap.
const ADDRESS_DEPTH: u32 = 8;

fn speaks_of_addresses(graph: &Graph, node: NodeId, depth: u32) -> bool {
    let operands = graph.as_instruction(node).filter(|_| depth > 0).map_or(&[][..], |it| it.1);
    graph.ty(node).is_pointer() || operands.iter().any(|&it| speaks_of_addresses(graph, it, depth - 1))
}

/// Whether a node is computed from a loop's parameter.
fn varies(graph: &Graph, node: NodeId, depth: u32) -> bool {
    let operands = graph.as_instruction(node).map_or(&[][..], |it| it.1);
    matches!(graph.node(node), Node::Symbol { is_parameter: true, .. })
        || operands.iter().any(|&it| depth == 0 || varies(graph, it, depth - 1))
}

pub(super) struct Prover<'a, 'e, 'o> {
    pub simulation: Simulation<'a>,
    pub budget: &'e mut Budget<'o>,
    pub samples: Samples,
    patience: Patience,
    /// How many queries that a proof needs have been too much for [`Patience::Short`].
    pub hard_queries: usize,
    /// How many of them a lesson has made up for.
    forgiven: usize,
    /// Whether the target's vectors have been split.
    pub has_lanes: bool,
    /// Whether its new alias scopes have become tests of addresses.
    pub has_bounds: bool,
    /// Whether lanes or unrolling make the target do several iterations at a time.
    pub has_strides: bool,
    /// The target's values whose new flags may need an invariant.
    pub unproved_flags: Vec<NodeId>,
    /// The facts that [`Self::by_conditions`] has proved. They tell a query nothing new.
    implied: FxHashSet<Context>,
    /// The product of the numbers of arms in the joins that the current proof is within.
    cases: usize,
    authors: Authors,
    /// The source's nodes, by their samples.
    lookalikes: FxHashMap<Sample, Vec<NodeId>>,
    /// The same, in the order in which the source has come by them.
    recent: Vec<NodeId>,
    /// The newest `select` with each sample.
    selects: FxHashMap<Sample, NodeId>,
    /// How many reaches have failed for a fact.
    failures: FxHashMap<(Context, Fact), usize>,
}

impl<'a, 'e, 'o> Prover<'a, 'e, 'o> {
    pub fn new(simulation: Simulation<'a>, budget: &'e mut Budget<'o>, patience: Patience) -> Self {
        let (authors, lookalikes, selects, failures) = Default::default();
        Self {
            simulation,
            budget,
            samples: Samples::default(),
            patience,
            hard_queries: 0,
            forgiven: 0,
            has_lanes: false,
            has_bounds: false,
            has_strides: false,
            unproved_flags: Vec::new(),
            cases: 1,
            implied: FxHashSet::default(),
            authors,
            lookalikes,
            recent: Vec::new(),
            selects,
            failures,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.hard_queries >= self.forgiven + HARD_QUERY_LIMIT || self.budget.solver.exhausted().is_some()
    }

    /// Whether it is worth going on with a new lesson, for want of which the hard queries may have failed.
    pub fn tries_again(&mut self) -> bool {
        self.forgiven = self.hard_queries.min(FORGIVEN_LIMIT);
        !self.is_spent()
    }

    /// Forgets who computed what, for a fresh walk.
    pub fn forget(&mut self) {
        self.authors.clear();
        self.lookalikes.clear();
        self.recent.clear();
        self.selects.clear();
    }

    pub fn agree(&mut self, one: NodeId, other: NodeId) -> bool {
        self.samples.agree(&self.simulation.graph, one, other)
    }

    pub fn is_by(&self, side: Side, node: NodeId) -> bool {
        self.authors.get(&node).is_some_and(|sides| sides >> side as u8 & 1 == 1)
    }

    /// Records that a side has a value.
    pub fn note(&mut self, side: Side, node: NodeId) {
        if !self.is_by(side, node) && side == Side::Source {
            self.lookalikes.entry(self.samples.of(&self.simulation.graph, node)).or_default().push(node);
            self.recent.push(node);
        }
        if !self.is_by(side, node) && matches!(self.simulation.graph.as_instruction(node), Some((Op::Select { .. }, _)))
        {
            self.selects.insert(self.samples.of(&self.simulation.graph, node), node);
        }
        *self.authors.entry(node).or_default() |= 1 << side as u8;
    }

    /// Whether a condition compares a `select` that only the target has computed.
    pub fn awaits_join(&self, condition: NodeId) -> bool {
        let graph = &self.simulation.graph;
        let is_early = |&it: &NodeId| {
            matches!(graph.as_instruction(it), Some((Op::Select { .. }, _))) && !self.is_by(Side::Source, it)
        };
        matches!(graph.as_instruction(condition), Some((Op::ICmp { .. }, operands)) if operands.iter().any(is_early))
    }

    /// A `select` of the target's alone that refines a joined value of the source's.
    pub fn forerunner(&mut self, goal: &mut Goal, joined: NodeId) -> Option<NodeId> {
        let select = *self.selects.get(&self.samples.of(&self.simulation.graph, joined))?;
        (!self.is_by(Side::Source, select) && self.prove(goal, &Fact::Refines(select, joined), Strength::Quick))
            .then_some(select)
    }

    /// A recent value of the source's that one of the target's refines. With `exactly`, the reverse holds too.
    pub fn counterpart(&mut self, goal: &mut Goal, node: NodeId, exactly: bool) -> Option<NodeId> {
        let graph = &self.simulation.graph;
        let alike = self.lookalikes.get(&self.samples.of(graph, node))?.iter().rev().take(4 * CANDIDATES);
        let mut alike: Vec<_> =
            alike.copied().filter(|&it| graph.have_one_type(it, node) && graph.as_constant(it).is_none()).collect();
        // Conditions agree by chance, so one that the target already has is not the one.
        let is_condition = *graph.ty(node) == llrefine_ir::Type::Int(1);
        alike.retain(|&it| !is_condition || !self.is_by(Side::Target, it));
        alike.sort_by_cached_key(|&it| {
            let is_congruent = self.simulation.congruent_operands(node, it, false).is_some();
            (self.samples.distance(graph, node, it), !is_congruent, self.authors.get(&it) == Some(&BOTH))
        });
        alike.into_iter().take(CANDIDATES).find(|&other| {
            // The target has most likely added a flag, and this is where it is easiest to prove.
            let is_twin = self.simulation.graph.operands(node) == self.simulation.graph.operands(other)
                && self.samples.distance(&self.simulation.graph, node, other) <= 1;
            let is_refined =
                self.prove(goal, &Fact::Refines(node, other), if is_twin { Strength::Full } else { Strength::Quick });
            self.unproved_flags.extend((is_twin && !is_refined).then_some(node));
            is_refined && (!exactly || self.prove(goal, &Fact::Refines(other, node), Strength::Quick))
        })
    }

    /// A recent value of the source's that one of the target's refines, though the samples differ. The two may be equal only
    /// on this path, and it is the same operation on a shared operand that gives them away.
    pub fn near_twin(&mut self, goal: &mut Goal, node: NodeId) -> Option<NodeId> {
        let is_shared =
            |it: NodeId| self.authors.get(&it) == Some(&BOTH) && self.simulation.graph.as_constant(it).is_none();
        let is_near = |&&other: &&NodeId| {
            let pairs = self.simulation.congruent_operands(node, other, false).unwrap_or_default();
            let [(new, old)] = pairs.iter().filter(|it| it.0 != it.1).collect::<Vec<_>>()[..] else { return false };
            let is_computed = |it| self.simulation.graph.as_instruction(it).is_some() && !is_shared(it);
            pairs.iter().any(|it| it.0 == it.1 && is_shared(it.0)) && is_computed(*new) && is_computed(*old)
        };
        let lone = self.recent.iter().rev().take(RECENT).filter(|&&it| !self.is_by(Side::Target, it));
        let other = *{ lone }.find(is_near)?;
        (!self.agree(node, other) && self.prove(goal, &Fact::Refines(node, other), Strength::Guess)).then_some(other)
    }

    /// Applies a rule, proving what it asks for.
    pub fn apply<T>(
        &mut self,
        goal: &mut Goal,
        strength: Strength,
        mut rule: impl FnMut(&mut Simulation<'a>, &mut Goal) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        loop {
            match rule(&mut self.simulation, goal) {
                Err(Refusal::Unproved(fact))
                    if !self.simulation.knows(goal.context(), &fact) && self.prove(goal, &fact, strength) => {}
                outcome => return outcome,
            }
        }
    }

    /// Makes a fact part of a goal, if it can.
    pub fn prove(&mut self, goal: &mut Goal, fact: &Fact, strength: Strength) -> bool {
        self.prove_within(goal, fact, strength, CONGRUENCE_DEPTH)
    }

    fn prove_within(&mut self, goal: &mut Goal, fact: &Fact, strength: Strength, depth: u32) -> bool {
        if self.simulation.knows(goal.context(), fact) {
            return true;
        }
        let (key, wanted) = ((goal.context(), fact.clone()), strength as usize + 2);
        let tried = self.failures.get(&key).copied().unwrap_or(0);
        if tried >= wanted || self.is_spent() {
            return false;
        }
        let is_proved = match *fact {
            Fact::Refines(one, other) if !self.simulation.graph.have_one_type(one, other) => false,
            Fact::Refines(one, other) => {
                self.by_choosing(goal, (one, other), strength, depth)
                    || self.simulation.by_reassociation(goal, one, other).is_ok()
                    || self.by_congruence(goal, (one, other), Some(Strength::Quick), depth)
                    || self.by_queries(goal, fact, tried..1, strength)
                    || (strength == Strength::Full || self.agree(one, other)) && self.by_arms(goal, fact, strength, 1)
                    || self.has_strides
                        && !self.has_lanes
                        && tried == 0
                        && self.agree(one, other)
                        && self.by_conditions(goal, fact)
                    || self.by_queries(goal, fact, tried.max(1)..2, strength)
                    || strength == Strength::Full && self.by_congruence(goal, (one, other), None, depth)
                    || self.by_queries(goal, fact, tried.max(2)..wanted.min(3), strength)
                    || strength == Strength::Full && self.by_arms(goal, fact, strength, ARM_DISTANCE)
                    || self.by_queries(goal, fact, tried.max(3)..wanted, strength)
            }
            _ => {
                self.by_refinement(goal, fact, Strength::Quick, depth)
                    || self.has_strides && tried == 0 && self.by_conditions(goal, fact)
                    || self.by_queries(goal, fact, tried..wanted.min(2), strength)
                    || strength == Strength::Full && self.by_refinement(goal, fact, strength, depth)
                    || strength > Strength::Quick && self.by_arms(goal, fact, strength, ARM_DISTANCE)
                    || self.by_queries(goal, fact, tried.max(2)..wanted, strength)
            }
        };
        if !is_proved {
            self.failures.extend([(key, wanted), ((goal.context(), fact.clone()), wanted)]);
        }
        is_proved
    }

    fn by_choosing(&mut self, goal: &mut Goal, (one, other): (NodeId, NodeId), strength: Strength, depth: u32) -> bool {
        let graph = &self.simulation.graph;
        let (&Node::Outcome { of: own, .. }, &Node::Outcome { of, .. }) = (graph.node(one), graph.node(other)) else {
            return false;
        };
        goal.open_outcomes().contains(&other)
            && self.prove_within(goal, &Fact::Refines(own, of), strength, depth)
            && self.simulation.choose_outcome(goal, other, one).is_ok()
    }

    /// The newest join that has a value at most so many operations below a fact, or below the last conditions.
    fn nearest_join(&self, context: Context, fact: &Fact, distance: u32) -> Option<(Context, usize)> {
        let (graph, facts) = (&self.simulation.graph, self.simulation.facts());
        let conditions = facts
            .all(context)
            .take(CONDITIONS_SEEN)
            .filter(|it| matches!(it.1, Fact::Among(..)) && *fact == Fact::Absurd);
        let (mut level, mut newest): (Vec<_>, _) =
            (conditions.take(2).flat_map(|it| it.1.nodes()).chain(fact.nodes()).collect(), None);
        for _ in 0..distance {
            let selectors = level.iter().filter_map(|&it| {
                if let Node::Join { selector, .. } = graph.node(it) { Some(*selector) } else { None }
            });
            newest = newest.max(selectors.max());
            level = level
                .iter()
                .filter(|&&it| matches!(graph.node(it), Node::Apply(..)))
                .flat_map(|&it| graph.operands(it))
                .collect();
        }
        match facts.similar(context, &Fact::Arms(newest?, [].into())).next()? {
            (join, Fact::Arms(_, arms)) => Some((join, arms.len())),
            _ => None,
        }
    }

    pub fn by_arms(&mut self, goal: &mut Goal, fact: &Fact, strength: Strength, distance: u32) -> bool {
        let join = self.nearest_join(goal.context(), fact, distance).filter(|it| self.cases * it.1 <= CASE_LIMIT);
        let Some((join, count)) = join.filter(|_| !matches!(fact, Fact::Safe(_) | Fact::Aligned(..) | Fact::Apart(..)))
        else {
            return false;
        };
        self.cases *= count;
        let prove = |position| {
            let (mut arm, own) = self.simulation.arm(goal, fact, join, position)?;
            let is_proved =
                self.prove(&mut arm.goal, &own, strength) || self.prove(&mut arm.goal, &Fact::Absurd, Strength::Quick);
            is_proved.then_some(arm)
        };
        let arms: Option<Vec<_>> = (0..count).map(prove).collect();
        self.cases /= count;
        arms.is_some_and(|arms| self.simulation.by_arms(goal, fact.clone(), &arms).is_ok())
    }

    /// With a strength, only operands that look equal are tried.
    fn by_congruence(
        &mut self,
        goal: &mut Goal,
        (one, other): (NodeId, NodeId),
        strength: Option<Strength>,
        depth: u32,
    ) -> bool {
        [false, true].into_iter().any(|swapped| {
            let Some(pairs) = self.simulation.congruent_operands(one, other, swapped).filter(|_| depth > 0) else {
                return false;
            };
            let unlike = pairs.iter().filter(|&&(own, theirs)| !self.agree(own, theirs)).count();
            let is_computed = matches!(self.simulation.graph.node(one), Node::Apply(..));
            (unlike == 0 || strength.is_none() && unlike == 1 && is_computed)
                && pairs.into_iter().all(|(own, theirs)| {
                    self.prove_within(goal, &Fact::Refines(own, theirs), strength.unwrap_or(Strength::Full), depth - 1)
                })
                && self.simulation.by_congruence(goal, one, other, swapped).is_ok()
        })
    }

    /// The same fact may be known of a value of the source's.
    fn by_refinement(&mut self, goal: &mut Goal, fact: &Fact, strength: Strength, depth: u32) -> bool {
        let (Fact::Defined(node) | Fact::Among(node, _)) = *fact else { return false };
        let alike = self.lookalikes.get(&self.samples.of(&self.simulation.graph, node)).into_iter().flatten().rev();
        let is_known = |&other: &NodeId| {
            let mut known = fact.clone();
            *known.nodes_mut()[0] = other;
            self.simulation.graph.as_constant(other).is_none() && self.simulation.knows(goal.context(), &known)
        };
        let mut alike: Vec<_> = alike.take(8 * CANDIDATES).copied().filter(is_known).collect();
        let is_condition = *self.simulation.graph.ty(node) == llrefine_ir::Type::Int(1);
        alike.retain(|&other| !is_condition || self.simulation.congruent_operands(node, other, false).is_some());
        alike.into_iter().take(1).any(|other| {
            self.prove_within(goal, &Fact::Refines(node, other), strength, depth)
                && self.simulation.by_refinement(goal, fact.clone(), other).is_ok()
        })
    }

    /// Each lane adds facts about its pointers, which would crowd out the few conditions that a vector loop rests on.
    fn by_conditions(&mut self, goal: &mut Goal, fact: &Fact) -> bool {
        let (kernel, is_bare) = (&self.simulation, matches!(fact, Fact::Apart(..)));
        let moves = || self.has_bounds && fact.nodes().into_iter().any(|it| varies(&kernel.graph, it, ADDRESS_DEPTH));
        let is_bare = is_bare && !moves();
        let is_wanted = |entry, known: &Fact| match *known {
            _ if self.implied.contains(&entry) => false,
            // The ranges were tested before the loop, and so was their least length.
            Fact::Among(node, _) if is_bare && self.has_bounds => !varies(&kernel.graph, node, ADDRESS_DEPTH),
            Fact::Among(node, _) if is_bare => speaks_of_addresses(&kernel.graph, node, ADDRESS_DEPTH),
            Fact::Among(..) | Fact::NotFalse(_) | Fact::Arms(..) => !is_bare,
            _ => is_tracking(kernel, known),
        };
        let focus = Focus { is_bare, ..focus(kernel, &self.authors, goal.context(), fact, ACROSS_LANES, is_wanted) };
        self.budget.count("region queries");
        let query = |budget: &mut Budget<'_>| self.simulation.by_query(goal, fact.clone(), &focus, &mut budget.solver);
        let is_proved = self.budget.within(0.12, query).is_ok();
        self.implied.extend(is_proved.then_some(goal.context()));
        is_proved
    }

    fn by_queries(
        &mut self,
        goal: &mut Goal,
        fact: &Fact,
        reaches: std::ops::Range<usize>,
        strength: Strength,
    ) -> bool {
        for level in reaches {
            if self.is_spent() {
                break;
            }
            let is_wanted = |entry, known: &Fact| !self.implied.contains(&entry) && !matches!(known, Fact::Apart(..));
            let focus = focus(&self.simulation, &self.authors, goal.context(), fact, REACHES[level], is_wanted);
            let share = if (strength, self.patience) == (Strength::Full, Patience::Full) { 0.12 } else { 0.02 };
            let left = self.budget.solver.deadline().saturating_duration_since(Instant::now());
            let least =
                if self.budget.options.budget.is_some() { 0.0 } else { LEAST_QUERY_TIME.div_duration_f64(left) };
            let share = least.clamp(share, 1.0);
            self.budget.count("region queries");
            let outcome = self
                .budget
                .within(share, |budget| self.simulation.by_query(goal, fact.clone(), &focus, &mut budget.solver));
            match outcome {
                Ok(()) => return true,
                // To look further would be harder still.
                Err(Refusal::Inapplicable(_)) if strength < Strength::Full => break,
                Err(Refusal::Inapplicable(_)) => {
                    self.hard_queries += usize::from(self.patience == Patience::Short);
                }
                Err(Refusal::Unproved(_)) => {}
            }
        }
        false
    }
}
