//! The *region* rule: a fact about a few nodes, by one query to the solver.
//!
//! A node may be a set, so a query looks at members. Each use in the claim picks a member of its own, which covers
//! every member of the target's value. A fact holds of all members, so it may be stated for any picks. The source's uses
//! may pick among the target's picks, and a claim fails only if each way that is tried does.

use std::rc::Rc;

use llrefine_encode::operation::{Meaning, OBJECT_WIDTH, provenance};
use llrefine_encode::{Lane, Value};
use llrefine_ir::{CastOp, Constant, ConstantKind, Op, Type};
use llrefine_semantics::Axis;
use llrefine_smt::{Answer, Bv, Solver, Sort, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cuts::SELECTOR_WIDTH;
use super::facts::{Context, Fact};
use super::goal::{Goal, Refusal};
use super::graph::{Node, NodeId, OperationId};
use super::scalable::in_one_lane;
use super::state::Simulation;

/// The most uses of nodes in one query, lanes in one value, and members of one set for which facts are stated.
const USE_LIMIT: usize = 20_000;
const LANE_LIMIT: u64 = 64;
const WORLD_LIMIT: usize = 4;

/// What a query takes into account. Any choice is sound.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    /// The nodes that are taken for what they compute. Any other is taken to be anything.
    pub expanded: FxHashSet<NodeId>,
    /// The contexts whose last facts are used. One within an arm counts if the join is listed too.
    pub facts: std::collections::BTreeSet<Context>,
    /// Whether to leave out what follows from nodes being defined.
    pub is_bare: bool,
}

/// Which members of the sets below a node are used.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    /// A new one for each use.
    Target,
    /// For each use, that of the target's use with the same rank.
    Source,
    /// The one with this rank, for all uses.
    World(usize),
}

struct Query<'s, 'a> {
    simulation: &'s mut Simulation<'a>,
    context: Context,
    focus: &'s Focus,
    variables: usize,
    uses: usize,
    picks: FxHashMap<NodeId, Vec<Value>>,
    /// How many uses of each set the target and the source have made.
    ranks: [FxHashMap<NodeId, usize>; 2],
    worlds: FxHashMap<(NodeId, usize), Value>,
    /// The computed nodes that were met and are known to be defined.
    defined: Vec<NodeId>,
    premises: Vec<Term>,
    /// What the source takes `undef` for, where the type fits.
    guess: Option<(NodeId, Value)>,
}

impl Simulation<'_> {
    /// Adds a fact that the solver proves.
    pub fn by_query(&mut self, goal: &mut Goal, fact: Fact, focus: &Focus, solver: &mut Solver) -> Result<(), Refusal> {
        let t = self.premises.t;
        let query = Query {
            simulation: self,
            context: goal.context,
            focus,
            variables: 0,
            uses: 0,
            picks: FxHashMap::default(),
            ranks: Default::default(),
            worlds: FxHashMap::default(),
            defined: Vec::new(),
            premises: Vec::new(),
            guess: None,
        };
        let failure = query.failure(&fact).ok_or(Refusal::Inapplicable("a claim that the solver cannot be asked"))?;
        let is_refuted = match self.is_refuted.get(&failure) {
            Some(&known) => known,
            None => match solver.check(t, failure) {
                Answer::Unknown(_) => return Err(Refusal::Inapplicable("a claim that the solver left open")),
                answer => *self.is_refuted.entry(failure).or_insert(answer == Answer::Unsat),
            },
        };
        if !is_refuted {
            return Err(Refusal::Unproved(fact));
        }
        self.learn(goal, fact);
        Ok(())
    }

    fn meaning(&mut self, operation: OperationId, operands: &[NodeId]) -> Option<Rc<Meaning>> {
        let is_number =
            |&node: &NodeId| matches!(self.graph.as_constant(node).map(|it| &it.kind), Some(ConstantKind::Bits(_)));
        let constants = operands.iter().map(|it| Some(*it).filter(is_number)).collect();
        let (graph, premises) = (&self.graph, self.premises);
        let meaning = self.meanings.entry((operation, constants)).or_insert_with_key(|(_, constants)| {
            let constants: Vec<_> = constants.iter().map(|it| graph.as_constant((*it)?).cloned()).collect();
            // An intrinsic may be declared on one side only.
            let mut hosts = premises.subjects.into_iter().filter(|_| !graph.makes_choice(operation));
            let operation = in_one_lane(graph.operation(operation))?;
            hosts.find_map(|host| Meaning::new(premises.t, premises.reading, host, &operation, &constants)).map(Rc::new)
        });
        meaning.clone()
    }
}

impl Query<'_, '_> {
    /// When the context holds and the fact does not.
    fn failure(mut self, fact: &Fact) -> Option<Term> {
        let t = self.simulation.premises.t;
        let broken = match *fact {
            Fact::Refines(target, source) if self.simulation.graph.have_one_type(target, source) => {
                let new = self.value(target, Look::Target)?;
                self.guess = Some((target, new.clone()));
                // All lanes must get by with the same picks.
                let worlds = if self.simulation.graph.ty(target).is_scalable() { 0 } else { self.world_count() };
                let looks = (0..worlds).map(Look::World).chain([Look::Source]);
                let ways = looks.map(|look| self.value(source, look).map(|old| self.differs(&old, &new)));
                t.all(ways.collect::<Option<Vec<_>>>()?)
            }
            Fact::Defined(_)
            | Fact::Among(..)
            | Fact::NotFalse(_)
            | Fact::Safe(_)
            | Fact::Aligned(..)
            | Fact::Apart(..) => t.not(self.holds(fact, Look::Target)?),
            Fact::Absurd => Term::TRUE,
            _ => return None,
        };
        if broken == Term::FALSE {
            return Some(broken);
        }
        let (focus, context) = (self.focus, self.context);
        for &entry in focus.facts.iter().rev() {
            if self.simulation.facts.extends(context, entry) {
                let holds = self.entry(entry);
                self.premises.push(holds);
            }
        }
        while let Some(node) = self.defined.pop().filter(|_| !focus.is_bare) {
            let holds = self.in_each_world(&Fact::Defined(node));
            self.premises.push(holds);
        }
        let formula = t.all(self.premises.iter().copied().chain([broken]));
        let extents = t.applications(&[formula]).into_iter().filter_map(|it| {
            let object = *t.as_apply(it)?.1.first().filter(|&&it| t.sort(it) == Sort::Bv(OBJECT_WIDTH + 1))?;
            Some(t.not(self.extent(t.trunc(object, OBJECT_WIDTH))?.1))
        });
        Some(t.all(extents.chain([formula])))
    }

    fn world_count(&self) -> usize {
        self.picks.values().map(Vec::len).max().unwrap_or(1).min(WORLD_LIMIT)
    }

    /// The two ends of an object, and when it cannot lie there.
    fn extent(&self, name: Term) -> Option<(Value, Term)> {
        let (t, layout) = (self.simulation.premises.t, &self.simulation.premises.subjects[0].module.layout);
        let pointer = Lane { provenance: Some(provenance(t, name)), ..Lane::defined(t.zero(layout.pointer(0).width)) };
        Some(self.simulation.extent.as_ref()?.apply(t, &[vec![pointer]]))
    }

    fn null_is_valid(&self) -> bool {
        self.simulation.premises.subjects[0].function.attributes.function.null_pointer_is_valid
    }

    /// When one member of the target's value does not refine one of the source's.
    fn differs(&self, source: &[Lane], target: &[Lane]) -> Term {
        let t = self.simulation.premises.t;
        let lane = |(old, new): (&Lane, &Lane)| {
            let is_null = t.and(t.bool(self.simulation.has_one_null), t.is_zero(new.bits));
            let strays =
                old.provenance.zip(new.provenance).map_or(Term::FALSE, |(old, new)| t.ne(old.object, new.object));
            t.and(t.not(old.poison), t.any([new.poison, t.ne(old.bits, new.bits), t.and(strays, t.not(is_null))]))
        };
        t.any(source.iter().zip(target).map(lane))
    }

    /// The last fact of a context. One that cannot be stated is left out.
    fn entry(&mut self, entry: Context) -> Term {
        let t = self.simulation.premises.t;
        let (selector, arms) = match self.simulation.facts.last(entry).cloned() {
            Some(Fact::Arms(selector, arms)) => (selector, arms),
            fact => return fact.map_or(Term::TRUE, |fact| self.in_each_world(&fact)),
        };
        let mut cases = Vec::new();
        for &arm in arms.iter() {
            let own = self.simulation.facts.since(arm, self.simulation.facts.parent(entry)).map(|it| it.0);
            let own: Vec<_> = own.filter(|it| self.focus.facts.contains(it)).collect();
            cases.push(t.all(own.into_iter().map(|entry| self.entry(entry)).collect::<Vec<_>>()));
        }
        self.select(selector, cases, |picks, then, otherwise| t.ite(picks, then, otherwise)).unwrap_or(Term::TRUE)
    }

    fn select<T>(&mut self, selector: NodeId, mut arms: Vec<T>, choose: impl Fn(Term, T, T) -> T) -> Option<T> {
        let (t, last) = (self.simulation.premises.t, arms.pop()?);
        // Any greater value picks the last arm too, so a few bits are enough.
        let width = (arms.len().max(1).ilog2() + 1).min(SELECTOR_WIDTH);
        let key = (selector, usize::MAX);
        let bits = match self.worlds.get(&key) {
            Some(known) => known[0].bits,
            None => self.variable(Sort::Bv(width)),
        };
        self.worlds.insert(key, vec![Lane::defined(bits)]);
        let picks = |index: usize| t.eq(bits, t.int(t.width(bits), index as u128));
        Some(arms.into_iter().enumerate().rev().fold(last, |rest, (index, arm)| choose(picks(index), arm, rest)))
    }

    fn in_each_world(&mut self, fact: &Fact) -> Term {
        let stated: Vec<_> = (0..self.world_count()).filter_map(|rank| self.holds(fact, Look::World(rank))).collect();
        self.simulation.premises.t.all(stated)
    }

    /// The one member of a defined node, and when it is defined as far as two looks show.
    fn only_member(&mut self, node: NodeId, look: Look) -> Option<(Value, Term)> {
        let t = self.simulation.premises.t;
        let (one, other) = match look {
            Look::World(_) => (self.value(node, look)?, self.value(node, Look::World(0))?),
            _ => (self.value(node, look)?, self.value(node, look)?),
        };
        let agree =
            one.iter().zip(&other).flat_map(|(one, other)| one.terms().zip(other.terms())).map(|(a, b)| t.eq(a, b));
        let is_defined = t.all(agree.chain(one.iter().map(|lane| t.not(lane.poison))));
        Some((one, is_defined))
    }

    fn holds(&mut self, fact: &Fact, look: Look) -> Option<Term> {
        let t = self.simulation.premises.t;
        let aligned = |bits, align: u64| t.is_zero(t.bvand(bits, t.int(t.width(bits), (align - 1).into())));
        Some(match *fact {
            Fact::Defined(node) => self.only_member(node, look)?.1,
            // One case leaves room for one member only.
            Fact::Among(node, ref cases) => {
                let is_one = cases.listed.len() == 1 && !cases.is_complement;
                let (value, is_defined) =
                    if is_one { (self.value(node, look)?, Term::TRUE) } else { self.only_member(node, look)? };
                let [Lane { bits, poison, provenance: None }] = value[..] else { return None };
                let listed =
                    t.any(cases.listed.iter().map(|case| t.eq(bits, t.constant(Bv::from_big(t.width(bits), case)))));
                t.all([is_defined, t.not(poison), t.xor(listed, t.bool(cases.is_complement))])
            }
            Fact::NotFalse(node) if *self.simulation.graph.ty(node) == Type::Int(1) => {
                let lane = self.value_of_each(node, look)?[0];
                t.or(lane.poison, t.to_bool(lane.bits))
            }
            Fact::Safe(node) => {
                let Node::Apply(operation, operands) = self.simulation.graph.node(node).clone() else { return None };
                let values: Vec<_> =
                    operands.iter().map(|&operand| self.value(operand, look)).collect::<Option<_>>()?;
                let meaning = self.simulation.meaning(operation, &operands)?;
                let is_safe = t.not(meaning.apply(t, &values).1);
                // An attribute that makes a violation undefined behavior makes undef so too, which one member does not show.
                let is_attribute = self.simulation.graph.as_instruction(node).is_none();
                let is_strict = meaning.may_fault() && is_attribute && look == Look::Target;
                t.and(is_safe, if is_strict { self.only_member(operands[0], look)?.1 } else { Term::TRUE })
            }
            Fact::Aligned(node, align) if align.is_power_of_two() => {
                let (value, is_defined) = self.only_member(node, look)?;
                t.and(is_defined, aligned(value.first()?.bits, align))
            }
            Fact::Apart(nodes, sizes, distance)
                if nodes.iter().all(|&it| *self.simulation.graph.ty(it) == Type::Ptr(0)) =>
            {
                let [one, other] = [self.value(nodes[0], look)?[0], self.value(nodes[1], look)?[0]];
                let width = self.simulation.premises.subjects[0].module.layout.pointer(0).index_width;
                // How far the first bytes lie after the second.
                let gap = t.sub(t.trunc(t.sub(one.bits, other.bits), width), t.int(width, distance.into()));
                let fit = sizes.iter().all(|&size| u128::from(size) >> width == 0);
                let [first, second] = sizes.map(|size| t.int(width, size.into()));
                t.all([t.bool(fit), t.ule(second, gap), t.ule(gap, t.sub(t.zero(width), first))])
            }
            Fact::Accessed { pointer, align, .. } if *self.simulation.graph.ty(pointer) == Type::Ptr(0) => {
                let (value, is_defined) = self.only_member(pointer, look)?;
                let is_real = t.and(t.not(t.is_zero(value[0].bits)), t.not(t.is_zero(value[0].provenance?.object)));
                let mut has_real_base = Term::TRUE;
                // Even without bounds, `inbounds` does not lead away from null.
                if let Some((Op::Gep { flags, .. }, &[base, ..])) = self.simulation.graph.as_instruction(pointer)
                    && flags.inbounds
                    && !self.simulation.has_bounds
                {
                    has_real_base = t.not(t.is_zero(self.value(base, look)?[0].bits));
                }
                t.all([
                    is_defined,
                    aligned(value[0].bits, align),
                    t.or(t.bool(self.null_is_valid()), t.and(is_real, has_real_base)),
                ])
            }
            Fact::Refines(target, source) if self.is_one_value(source) => {
                let (new, old) = (self.value(target, look)?, self.value(source, Look::World(0))?);
                t.not(self.differs(&old, &new))
            }
            Fact::Absurd => Term::FALSE,
            _ => return None,
        })
    }

    fn is_one_value(&self, node: NodeId) -> bool {
        self.simulation.graph.is_single(node) || self.simulation.knows(self.context, &Fact::Defined(node))
    }

    fn variable(&mut self, sort: Sort) -> Term {
        self.variables += 1;
        let (t, number) = (self.simulation.premises.t, self.variables);
        *self.simulation.variables.entry((number, sort)).or_insert_with(|| t.var(&format!("v{number}"), sort))
    }

    /// Any one value of a type.
    fn anything(&mut self, ty: &Type, may_be_poison: bool) -> Option<Value> {
        let (t, layout) = (self.simulation.premises.t, &self.simulation.premises.subjects[0].module.layout);
        let ty = if ty.is_scalable() { ty.scalar() } else { ty };
        let lane = |scalar: &Type| {
            let is_modelled = layout.width(scalar) > 0 && !matches!(scalar, Type::Ptr(1..) | Type::Byte { .. });
            let bits = is_modelled.then(|| self.variable(Sort::Bv(layout.width(scalar))))?;
            let poison = if may_be_poison { self.variable(Sort::Bool) } else { Term::FALSE };
            Some(Lane {
                bits,
                poison,
                provenance: scalar.is_pointer().then(|| provenance(t, self.variable(Sort::Bv(OBJECT_WIDTH)))),
            })
        };
        (1..=LANE_LIMIT).contains(&ty.lane_count()).then(|| ty.lanes())?.into_iter().map(lane).collect()
    }

    fn constant(&mut self, constant: &Constant, look: Look) -> Option<Value> {
        let (t, layout) = (self.simulation.premises.t, &self.simulation.premises.subjects[0].module.layout);
        let mut zero = |poison| {
            let none = provenance(t, t.zero(OBJECT_WIDTH));
            let is_plain = !(constant.ty.holds_pointer() && self.null_is_valid());
            let lanes = self.anything(&constant.ty, false).filter(|_| is_plain)?.into_iter();
            Some(
                lanes
                    .map(|it| Lane { bits: t.zero(t.width(it.bits)), poison, provenance: it.provenance.map(|_| none) })
                    .collect(),
            )
        };
        match &constant.kind {
            ConstantKind::Bits(bits) if layout.width(&constant.ty) > 0 => {
                Some(vec![Lane::defined(t.constant(Bv::from_big(layout.width(&constant.ty), bits)))])
            }
            ConstantKind::Zero => zero(Term::FALSE),
            ConstantKind::Splat(element) if constant.ty.is_scalable() => self.constant(element, look),
            ConstantKind::Poison => zero(Term::TRUE),
            ConstantKind::Undef => {
                let mut value: Value = zero(Term::FALSE)?;
                let guess = self.guess.as_ref().filter(|it| *self.simulation.graph.ty(it.0) == constant.ty);
                if look == Look::Target {
                    let any = self.anything(&constant.ty, false)?;
                    value.iter_mut().zip(any).for_each(|(lane, any)| lane.bits = any.bits);
                } else if let Some((_, guess)) = guess {
                    value.clone_from(guess);
                }
                let poison = self.simulation.premises.reading.of(Axis::UNDEF).meaning(t, Term::TRUE).poison;
                Some(value.into_iter().map(|lane| Lane { poison, ..lane }).collect())
            }
            ConstantKind::Aggregate(elements) if constant.ty.lane_count() <= LANE_LIMIT => {
                Some(elements.iter().map(|element| self.constant(element, look)).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    /// A node's value, where a node that is known to be one value needs no picks.
    fn value(&mut self, node: NodeId, look: Look) -> Option<Value> {
        let is_defined = self.simulation.knows(self.context, &Fact::Defined(node));
        let is_expanded = self.focus.expanded.contains(&node);
        let is_one =
            self.simulation.graph.is_single(node) || is_defined && !(is_expanded && matches!(look, Look::World(_)));
        let look = if is_one { Look::World(0) } else { look };
        let Look::World(rank) = look else { return self.value_of_each(node, look) };
        if let Some(known) = self.worlds.get(&(node, rank)) {
            return Some(known.clone());
        }
        let value = self.value_of_each(node, look)?;
        self.defined.extend((is_defined && rank == 0).then_some(node));
        self.worlds.insert((node, rank), value.clone());
        Some(value)
    }

    fn value_of_each(&mut self, node: NodeId, look: Look) -> Option<Value> {
        self.uses += 1;
        if self.uses > USE_LIMIT {
            return None;
        }
        let (t, is_expanded) = (self.simulation.premises.t, self.focus.expanded.contains(&node));
        match self.simulation.graph.node(node).clone() {
            Node::Constant(constant) => {
                if let Some(value) = self.constant(&constant, look) {
                    return Some(value);
                }
            }
            Node::Apply(operation, operands) if is_expanded => {
                let op = self.simulation.graph.as_instruction(node).map(|it| it.0);
                let needs_bounds = matches!(op, Some(Op::Gep { flags, .. }) if flags.inbounds);
                let is_forged = matches!(op, Some(Op::Cast { op: CastOp::IntToPtr, .. }));
                let meaning = self.simulation.meaning(operation, &operands);
                if let Some(meaning) = meaning.filter(|_| self.simulation.has_bounds || !needs_bounds) {
                    let operands: Vec<_> =
                        operands.iter().map(|&operand| self.value(operand, look)).collect::<Option<_>>()?;
                    let mut value = meaning.apply(t, &operands).0;
                    // A query names single objects, so it knows nothing of what such a pointer may access.
                    for lane in value.iter_mut().filter(|_| is_forged) {
                        lane.provenance = Some(provenance(t, self.variable(Sort::Bv(OBJECT_WIDTH))));
                    }
                    return Some(value);
                }
            }
            Node::Join { selector, arms } if is_expanded => {
                let arms = arms.iter().map(|&arm| self.value(arm, look)).collect::<Option<_>>()?;
                return self.select(selector, arms, |picks, then, otherwise| {
                    llrefine_encode::select(t, picks, &then, &otherwise)
                });
            }
            _ => {}
        }
        self.pick(node, look)
    }

    /// A member of a node that is taken to be anything.
    fn pick(&mut self, node: NodeId, look: Look) -> Option<Value> {
        let known = self.picks.get(&node).map_or(0, Vec::len);
        let mut next = |side: usize| {
            let rank = self.ranks[side].entry(node).or_default();
            std::mem::replace(rank, *rank + 1)
        };
        let rank = match look {
            Look::Target => next(0),
            Look::Source => next(1).min(known.saturating_sub(1)),
            Look::World(rank) => rank.min(known.saturating_sub(1)),
        };
        if rank == known {
            let mut value = self.new_pick(node)?;
            // A scalar that may be poison for one use may be so for all, and the target can do no worse than that.
            if let ([lane], Some([first, ..])) = (&mut value[..], self.picks.get(&node).map(Vec::as_slice))
                && !self.simulation.graph.ty(node).is_scalable()
            {
                lane.poison = first[0].poison;
            }
            self.picks.entry(node).or_default().push(value);
        }
        Some(self.picks[&node][rank].clone())
    }

    fn new_pick(&mut self, node: NodeId) -> Option<Value> {
        let (t, graph) = (self.simulation.premises.t, &self.simulation.graph);
        let frozen = match *graph.node(node) {
            Node::Outcome { of, .. } => {
                graph.as_instruction(of).filter(|it| matches!(it.0, Op::Freeze(_))).map(|it| it.1[0])
            }
            _ => None,
        };
        let is_defined = frozen.is_some() || self.simulation.knows(self.context, &Fact::Defined(node));
        let value = self.anything(&graph.ty(node).clone(), !is_defined)?;
        if let Some(operand) = frozen.filter(|_| self.focus.expanded.contains(&node)) {
            for (lane, member) in value.iter().zip(self.value(operand, Look::Target)?) {
                let same = Lane { poison: Term::FALSE, ..member }.terms().zip(lane.terms()).map(|(a, b)| t.eq(a, b));
                self.premises.push(t.or(member.poison, t.all(same)));
            }
        }
        if let Some((size, align)) = self.simulation.object(node) {
            let (address, name) = (value[0].bits, t.trunc(value[0].provenance?.object, OBJECT_WIDTH));
            let (width, ends) = (t.width(address), self.extent(name)?.0);
            self.premises
                .extend([t.is_zero(t.bvand(address, t.int(width, (align - 1).into()))), t.not(t.is_zero(name))]);
            self.premises.push(t.not(t.is_zero(address)));
            if t.width(ends[0].bits) == width {
                self.premises.extend([
                    t.eq(ends[0].bits, address),
                    t.ule(t.int(width, size.into()), t.sub(ends[1].bits, address)),
                ]);
            }
        }
        Some(value)
    }
}
