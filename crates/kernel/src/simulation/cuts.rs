//! Where paths meet: joins, which are exact, and cut points, which generalise.

use llrefine_encode::Side;
use llrefine_ir::{IntPredicate, Op, Operand, Type, ValueId};
use rustc_hash::FxHashMap;

use super::facts::{Context, Fact};
use super::goal::{Goal, Range, Refusal, Trail, Write, ensure};
use super::graph::{Node, NodeId};
use super::program::{Cases, Input, Point, Variable};
use super::state::Simulation;

/// The bits of a selector, which bound the number of goals in a join.
pub(super) const SELECTOR_WIDTH: u32 = 16;

/// Two states at a pair of cut points, for any values of some parameters.
#[derive(Clone, Debug)]
pub struct Relation {
    pub points: [Point; 2],
    /// Symbols from [`super::Graph::parameter`].
    pub parameters: Vec<NodeId>,
    pub values: [FxHashMap<Variable, NodeId>; 2],
    pub memory: NodeId,
    pub life: NodeId,
    /// The stores that the target has yet to make. Their pointers are older than the parameters.
    pub pending: Vec<Write>,
    /// The calls that the source has yet to catch up with. Only how much is covered may depend on the parameters.
    pub ranges: Vec<Range>,
    /// The facts from above. They are older than the parameters.
    pub inherited: Context,
    pub invariants: Vec<Fact>,
    /// An unsigned integer that may shrink each time round.
    pub rank: Option<NodeId>,
}

/// A relation that has been stated as a goal.
pub struct Cut {
    relation: Relation,
    origin: usize,
    context: Context,
}

impl Cut {
    pub fn relation(&self) -> &Relation {
        &self.relation
    }
}

impl Simulation<'_> {
    /// Whether two goals differ in their values and facts at most.
    pub fn can_join(&self, one: &Goal, other: &Goal) -> bool {
        (one.points, &one.ranges) == (other.points, &other.ranges)
            && one.has_pending(&other.pending)
            && one
                .pending
                .iter()
                .zip(&other.pending)
                .all(|(one, other)| self.graph.have_one_type(one.value, other.value))
    }

    /// One goal in place of several at the same points. Each is the case of it in which a new selector picks that arm.
    pub fn join(&mut self, goals: &[Goal]) -> Result<Goal, Refusal> {
        let first = goals.first().ok_or(Refusal::Inapplicable("a join of nothing"))?;
        let is_alike = goals.iter().all(|it| self.can_join(it, first));
        ensure(is_alike && goals.len() < 1 << SELECTOR_WIDTH, "goals at other points")?;
        let (mut joined, selector) = (self.restate(first), self.graph.symbol(&Type::Int(SELECTOR_WIDTH), true));
        for side in 0..2 {
            joined.values[side].retain(|variable, value| {
                let arms: Option<Box<_>> = goals.iter().map(|goal| goal.values[side].get(variable).copied()).collect();
                arms.map(|arms| *value = self.graph.join(selector, arms)).is_some()
            });
        }
        for (position, write) in joined.pending.iter_mut().enumerate() {
            write.value = self.graph.join(selector, goals.iter().map(|goal| goal.pending[position].value).collect());
        }
        joined.memory = self.graph.join(selector, goals.iter().map(|goal| goal.memory).collect());
        joined.life = self.graph.join(selector, goals.iter().map(|goal| goal.life).collect());
        joined.open.retain(|outcome| goals.iter().all(|goal| goal.open.contains(outcome)));
        let common = goals.iter().fold(first.context, |common, goal| self.facts.common(common, goal.context));
        let arms = Fact::Arms(selector, goals.iter().map(|goal| goal.context).collect());
        joined.context = self.facts.extend(common, Some(arms), self.graph.next());
        goals.iter().for_each(|goal| self.derivations.derive(goal, vec![joined.origin], false));
        Ok(joined)
    }

    /// States a relation as a goal. Stating proves nothing: only [`Self::close`] leads to it.
    pub fn cut(&mut self, relation: Relation) -> Result<(Cut, Goal), Refusal> {
        let mut parameters = relation.parameters.clone();
        parameters.sort_unstable();
        let is_fresh = |&it: &NodeId| {
            matches!(self.graph.node(it), Node::Symbol { is_parameter: true, .. } | Node::Framed { .. })
                && self.graph.operands(it).iter().all(|&older| older < parameters[0])
                && it >= self.facts.horizon(relation.inherited)
        };
        ensure(
            parameters.iter().all(is_fresh) && parameters.is_sorted_by(|a, b| a < b),
            "a parameter that is not new",
        )?;
        ensure(!relation.invariants.iter().any(|it| matches!(it, Fact::Arms(..))), "a join as an invariant")?;
        let horizon = self.facts.horizon(relation.inherited);
        ensure(relation.pending.iter().all(|it| it.pointer < horizon), "a store whose place changes")?;
        let mut places = relation.ranges.iter().flat_map(|it| [it.to, it.from, it.length]);
        ensure(
            places.all(|it| !relation.parameters.iter().any(|&parameter| it >= parameter)),
            "a range whose place changes",
        )?;
        let mut goal = Goal {
            origin: self.derivations.state(),
            trails: [Trail::NONE; 2],
            points: relation.points,
            values: relation.values.clone(),
            memory: relation.memory,
            life: relation.life,
            pending: relation.pending.clone(),
            ranges: relation.ranges.clone(),
            open: Vec::new(),
            context: self.facts.extend(relation.inherited, None, self.graph.next()),
        };
        let context = goal.context;
        relation.invariants.iter().for_each(|fact| self.learn(&mut goal, fact.clone()));
        Ok((Cut { relation, origin: goal.origin, context }, goal))
    }

    /// What a node of a cut comes to when its parameters have these values.
    pub fn instance(
        &mut self,
        cut: &Cut,
        node: NodeId,
        arguments: &mut FxHashMap<NodeId, NodeId>,
    ) -> Result<NodeId, Refusal> {
        let oldest = self.facts.horizon(cut.relation.inherited);
        self.graph.substitute(node, oldest, arguments).ok_or(Refusal::Inapplicable("a parameter within an effect"))
    }

    /// [`Self::instance`] for a fact.
    pub fn instance_of_fact(
        &mut self,
        cut: &Cut,
        fact: &Fact,
        arguments: &mut FxHashMap<NodeId, NodeId>,
    ) -> Result<Fact, Refusal> {
        let mut fact = fact.clone();
        for node in fact.nodes_mut() {
            *node = self.instance(cut, *node, arguments)?;
        }
        Ok(fact)
    }

    /// The fact that a rank is smaller than it was.
    pub fn shrinks(&mut self, now: NodeId, before: NodeId) -> Option<Fact> {
        let [left, right] = [0, 1].map(|index| Operand::Value(ValueId(index)));
        let op = Op::ICmp { predicate: IntPredicate::Ult, flags: Default::default(), left, right };
        let is_integer = matches!(self.graph.ty(before), Type::Int(_)) && self.graph.have_one_type(now, before);
        let less = is_integer.then(|| self.graph.compute(op, &[now, before], Type::Int(1)))??;
        Some(Fact::Among(less, Cases::boolean(true)))
    }

    /// Deals with a goal that is the cut's, when the parameters have these values.
    pub fn close(&mut self, goal: &Goal, cut: &Cut, arguments: &[NodeId]) -> Result<(), Refusal> {
        let relation = &cut.relation;
        ensure(goal.points == relation.points && goal.has_pending(&relation.pending), "a goal at other points")?;
        ensure(self.facts.extends(goal.context, relation.inherited), "facts of another goal")?;
        ensure(arguments.len() == relation.parameters.len(), "too few arguments")?;
        for (&parameter, &argument) in relation.parameters.iter().zip(arguments) {
            ensure(self.graph.have_one_type(parameter, argument), "values of two types")?;
            ensure(self.keeps_frame(parameter, argument), "a write that the loop was not to make")?;
            if self.graph.is_single(parameter) && !self.graph.is_single(argument) {
                self.require(goal, Fact::Defined(argument))?;
            }
        }
        let arguments = &mut relation.parameters.iter().copied().zip(arguments.iter().copied()).collect();
        let shared = [self.instance(cut, relation.memory, arguments)?, self.instance(cut, relation.life, arguments)?];
        ensure(shared == [goal.memory, goal.life], "another memory")?;
        for side in [Side::Source, Side::Target] {
            for (&variable, &general) in &relation.values[side as usize] {
                let (own, general) =
                    (goal.value(side, Input::Variable(variable))?, self.instance(cut, general, arguments)?);
                self.require(
                    goal,
                    if side == Side::Source { Fact::Refines(general, own) } else { Fact::Refines(own, general) },
                )?;
            }
        }
        for (own, general) in goal.pending.iter().zip(&relation.pending) {
            let general = self.instance(cut, general.value, arguments)?;
            self.require(goal, Fact::Refines(general, own.value))?;
        }
        ensure(goal.ranges.len() == relation.ranges.len(), "a goal with other ranges")?;
        for (own, general) in goal.ranges.iter().zip(&relation.ranges) {
            ensure(*own == Range { covered: own.covered, ..*general }, "a goal with other ranges")?;
            // A count of bytes is defined, so what refines it is equal to it.
            let general = self.instance(cut, general.covered, arguments)?;
            self.require(goal, Fact::Defined(own.covered))?;
            self.require(goal, Fact::Refines(general, own.covered))?;
        }
        for fact in &relation.invariants {
            let fact = self.instance_of_fact(cut, fact, arguments)?;
            self.require(goal, fact)?;
        }
        let mut shrinks = false;
        if let Some(rank) = relation.rank.filter(|_| self.facts.extends(goal.context, cut.context)) {
            let now = self.instance(cut, rank, arguments)?;
            shrinks = self.shrinks(now, rank).is_some_and(|fact| self.knows(goal.context, &fact));
        }
        // A range cannot be covered for ever.
        let mut ranges = goal.ranges.iter().zip(&relation.ranges);
        shrinks |=
            self.facts.extends(goal.context, cut.context) && ranges.any(|(own, general)| self.has_grown(own, general));
        self.derivations.derive(goal, vec![cut.origin], shrinks);
        Ok(())
    }
}
