//! A fact by cases on the arms of a join. In each, the joined values are that arm's, and its facts hold.

use super::facts::{Context, Fact};
use super::goal::{Goal, Refusal, Trail, ensure};
use super::graph::NodeId;
use super::state::Simulation;

/// How many operations deep a fact is rewritten for an arm, and how many of those after the join come along.
const DEPTH: u32 = 6;
const LATER_FACTS: usize = 24;

/// A case of a goal, in which only lemmas count.
pub struct Arm {
    pub goal: Goal,
    /// The goal's origin, and the context of the one that it is a case of.
    stated: (usize, Context),
    join: Context,
    position: usize,
}

impl Simulation<'_> {
    fn fact_in_arm(&mut self, fact: &Fact, arm: (NodeId, usize)) -> Fact {
        let mut fact = fact.clone();
        fact.nodes_mut().into_iter().for_each(|node| *node = self.graph.in_arm(*node, arm, DEPTH));
        fact
    }

    /// The case in which the join that ends a context picks this arm, and what a fact comes to there.
    pub fn arm(&mut self, goal: &Goal, fact: &Fact, join: Context, position: usize) -> Option<(Arm, Fact)> {
        let Fact::Arms(selector, arms) = self.facts.last(join).filter(|_| self.facts.extends(goal.context, join))?
        else {
            return None;
        };
        let (arm, context) = ((*selector, position), *arms.get(position)?);
        let is_about_values =
            |it: &&Fact| matches!(it, Fact::Among(..) | Fact::Defined(_) | Fact::NotFalse(_) | Fact::Accessed { .. });
        let later = self.facts.since(goal.context, join).map(|it| it.1).filter(is_about_values);
        let later: Vec<_> = later.take(LATER_FACTS).cloned().collect();
        // With no variables and no choices, no step can tell the case more than it would tell the goal.
        let mut case = Goal {
            origin: self.derivations.state(),
            values: Default::default(),
            open: Vec::new(),
            trails: [Trail::NONE; 2],
            pending: goal.pending.clone(),
            ranges: goal.ranges.clone(),
            context,
            ..*goal
        };
        for known in later.iter().rev() {
            let known = self.fact_in_arm(known, arm);
            self.learn(&mut case, known);
        }
        Some((Arm { stated: (case.origin, goal.context), goal: case, join, position }, self.fact_in_arm(fact, arm)))
    }

    /// Adds a fact that is known in each arm that can be taken.
    pub fn by_arms(&mut self, goal: &mut Goal, fact: Fact, arms: &[Arm]) -> Result<(), Refusal> {
        let Some(Fact::Arms(selector, all)) = arms.first().and_then(|it| self.facts.last(it.join)).cloned() else {
            return Err(Refusal::Inapplicable("no join"));
        };
        let is_about_values =
            matches!(fact, Fact::Refines(..) | Fact::Defined(_) | Fact::Among(..) | Fact::NotFalse(_) | Fact::Absurd);
        ensure(all.len() == arms.len() && is_about_values, "an arm that is left out")?;
        for (position, Arm { goal: case, stated, join, position: own }) in arms.iter().enumerate() {
            let is_case = (*stated, *join, *own) == ((case.origin, goal.context), arms[0].join, position);
            let has_stayed = (case.points, case.memory, case.life, &case.pending)
                == (goal.points, goal.memory, goal.life, &goal.pending)
                && case.values.iter().all(|it| it.is_empty())
                && case.trails.iter().all(|it| !it.has_jumped);
            ensure(is_case && has_stayed, "a case of another goal")?;
            let own = self.fact_in_arm(&fact, (selector, position));
            self.require(case, Fact::Absurd).or_else(|_| self.require(case, own))?;
        }
        self.learn(goal, fact);
        Ok(())
    }
}
