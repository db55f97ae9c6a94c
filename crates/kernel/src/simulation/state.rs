//! A proof under construction: how it starts and how it ends.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use llrefine_encode::captures::keeps_to_captures;
use llrefine_encode::operation::Meaning;
use llrefine_encode::{Side, Subject};
use llrefine_ir::{BlockId, CastOp, Constant, ConstantKind, Op, Type, ValueId};
use llrefine_semantics::{Axis, Reading};
use llrefine_smt::{Sort, Term, TermMap, Terms};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::access::{Access, AccessId};
use super::facts::{Context, Fact, Facts};
use super::goal::{Goal, Refusal, Trail, ensure};
use super::graph::{Graph, NodeId, OperationId};
use super::inference;
use super::lower::lower;
use super::program::{Instruction, Point, Program, Variable};
use super::progress::Derivations;
use super::rewrite::Rewrite;
use crate::{Claim, Proof};

/// What is to be proved, and under which readings.
#[derive(Clone, Copy)]
pub struct Premises<'a> {
    pub t: &'a Terms,
    pub reading: &'a Reading<'a>,
    /// The source and the target.
    pub subjects: [Subject<'a>; 2],
    /// Whether arguments may be undef.
    pub undef_inputs: bool,
}

/// An operation with those of its operands that are constants.
type MeaningKey = (OperationId, Vec<Option<NodeId>>);

pub struct Simulation<'a> {
    pub graph: Graph,
    /// The source's loads that are taken to read a table, or past the end of a lifetime, if they can. Any set is sound.
    pub lookups: FxHashSet<Point>,
    /// The memories that the end of a lifetime has made.
    pub(super) ends: FxHashSet<NodeId>,
    pub(super) premises: Premises<'a>,
    pub(super) rewrite: Option<&'a Rewrite<'a>>,
    pub(super) programs: [Rc<Program<'a>>; 2],
    pub(super) facts: Facts,
    pub(super) accesses: IndexSet<Access, FxBuildHasher>,
    pub(super) derivations: Derivations,
    /// The size and the alignment of each static slot.
    pub(super) slots: FxHashMap<NodeId, (u64, u64)>,
    /// The memory after each `calloc`, with its result.
    pub(super) zeroed: FxHashSet<(NodeId, NodeId)>,
    pub(super) arguments: Vec<NodeId>,
    /// The arguments, and the results of calls to other code.
    pub(super) inputs: FxHashSet<NodeId>,
    pub(super) life_on_entry: NodeId,
    /// Which alias scope or domain of the other side each of the source's and of the target's has been taken for.
    pub(super) scopes: [FxHashMap<u32, u32>; 2],
    /// The pair of sites that each convergent call of the source's and of the target's belongs to.
    pub(super) convergent_sites: [FxHashMap<Point, [Point; 2]>; 2],
    /// Whether `inbounds` means the bounds of one object. A pointer from `inttoptr` has none of its own.
    pub(super) has_bounds: bool,
    /// Whether provenance makes no difference at address zero, since no step can move a pointer on from there.
    pub(super) has_one_null: bool,
    pub(super) meanings: FxHashMap<MeaningKey, Option<Rc<Meaning>>>,
    pub(super) extent: Option<Meaning>,
    /// Queries number their variables from zero, so a region that recurs gives the same formula.
    pub(super) variables: FxHashMap<(usize, Sort), Term>,
    pub(super) is_refuted: TermMap<bool>,
    first: Goal,
}

impl<'a> Simulation<'a> {
    /// Starts a proof, with these slots of the source's promoted.
    pub fn new(premises: Premises<'a>, promoted: &[ValueId]) -> Result<Self, Refusal> {
        Self::start(premises, None, promoted)
    }

    /// The same for a rewritten pair, which takes the place of the premises' own.
    pub fn after(premises: Premises<'a>, rewrite: &'a Rewrite<'a>, promoted: &[ValueId]) -> Result<Self, Refusal> {
        Self::start(Premises { subjects: rewrite.subjects(), ..premises }, Some(rewrite), promoted)
    }

    fn start(premises: Premises<'a>, rewrite: Option<&'a Rewrite<'a>>, promoted: &[ValueId]) -> Result<Self, Refusal> {
        let Premises { t, reading, subjects, undef_inputs } = premises;
        let [source, target] = subjects.map(|subject| subject.function);
        let types = |side: usize| subjects[side].function.parameters().iter().map(|parameter| &parameter.ty);
        let is_alike = (&source.result, source.variadic) == (&target.result, target.variadic)
            && types(0).eq(types(1))
            && (source.personality == target.personality || target.personality.is_none())
            && inference::holds(subjects)
            && (source.attributes == target.attributes || !target.has_guards());
        ensure(is_alike, "a change to the function's attributes")?;
        let flags = &source.attributes.function;
        ensure(flags.unsupported.is_empty() && !flags.naked, "an unusual attribute")?;
        // Poison and undef capture nothing, so what refines them might.
        ensure(keeps_to_captures(subjects[1]), "a parameter that may be captured")?;
        if rewrite.is_some_and(|it| it.rereads_attributes) {
            let axes = [Axis::ALIGN, Axis::NONNULL, Axis::DEREFERENCEABLE, Axis::RANGE];
            let all = axes.map(|axis| reading.of(axis).consequence(t, Term::TRUE));
            let is_strict = t.or(all[0].poison, all[0].ub) == Term::TRUE;
            ensure(
                is_strict && all.iter().all(|it| it.skips_call == Term::FALSE),
                "an attribute that can skip a call",
            )?;
        }
        let layout = &subjects[0].module.layout;
        ensure(layout.pointer(0).index_width <= 64, "a very wide index")?;

        let has_undef = reading.of(Axis::UNDEF).meaning(t, Term::TRUE).undef != Term::FALSE;
        let (mut graph, mut accesses) = (Graph::new(has_undef, layout.pointer(0).index_width), IndexSet::default());
        let mut ops = source.instructions().chain(target.instructions()).map(|it| &it.op);
        let forges = ops.any(|op| matches!(op, Op::Cast { op: CastOp::IntToPtr | CastOp::PtrToAddr, .. }));
        let programs = [
            Rc::new(lower(
                subjects[0],
                (promoted, forges, rewrite.map(|it| &it.constraints)),
                (t, reading),
                &mut graph,
                &mut accesses,
            )?),
            Rc::new(lower(subjects[1], (&[], forges, None), (t, reading), &mut graph, &mut accesses)?),
        ];
        let parameters = source.parameters().iter().zip(&source.attributes.parameters);
        let arguments: Vec<_> =
            parameters.map(|(it, own)| graph.symbol(&it.ty, own.noundef || !undef_inputs)).collect();
        let values: FxHashMap<_, _> = (0..).map(Variable).zip(arguments.iter().copied()).collect();
        let [memory, life] = [(); 2].map(|()| graph.symbol(&Type::Void, true));
        let mut derivations = Derivations::default();
        let first = Goal {
            origin: derivations.state(),
            trails: [Trail::NONE; 2],
            points: [Point { block: BlockId(0), step: 0 }; 2],
            values: [values.clone(), values],
            memory,
            life,
            pending: Vec::new(),
            ranges: Vec::new(),
            open: Vec::new(),
            context: Facts::NONE,
        };
        let has_bounds = !graph.instructions().any(|op| matches!(op, Op::Cast { op: CastOp::IntToPtr, .. }));
        let has_one_null = !flags.null_pointer_is_valid
            && !graph.instructions().any(|op| matches!(op, Op::Gep { flags, .. } if !flags.inbounds));
        Ok(Self {
            facts: Facts::new(graph.next()),
            has_bounds,
            has_one_null,
            inputs: arguments.iter().copied().collect(),
            graph,
            lookups: FxHashSet::default(),
            ends: FxHashSet::default(),
            premises,
            rewrite,
            programs,
            accesses,
            derivations,
            slots: FxHashMap::default(),
            zeroed: FxHashSet::default(),
            arguments,
            life_on_entry: life,
            scopes: Default::default(),
            convergent_sites: Default::default(),
            meanings: FxHashMap::default(),
            extent: Meaning::extent(t, reading, subjects[0]),
            variables: FxHashMap::default(),
            is_refuted: TermMap::default(),
            first,
        })
    }

    /// The goal that the target refines the source. Its memory is a new symbol, so no load is left from an earlier try.
    pub fn first_goal(&mut self) -> Goal {
        Goal { memory: self.graph.symbol(&Type::Void, true), ..self.first.clone() }
    }

    /// The proof, if every goal that the first leads to has been dealt with.
    pub fn conclude(&self) -> Result<Proof, Refusal> {
        let flags = &self.premises.subjects[0].function.attributes.function;
        self.derivations.check(flags.mustprogress || flags.willreturn)?;
        let subjects = self.premises.subjects;
        let (claim, originals) = self.rewrite.map_or((Claim::Refinement, subjects), |it| (it.claim, it.originals));
        crate::module::simulated(claim, originals, subjects).ok_or(Refusal::Inapplicable("a symbol that has changed"))
    }

    pub fn program(&self, side: Side) -> Rc<Program<'a>> {
        Rc::clone(&self.programs[side as usize])
    }

    /// The step that a side is about to take.
    pub fn next(&self, goal: &Goal, side: Side) -> &Instruction {
        self.programs[side as usize].at(goal.point(side))
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn access(&self, id: AccessId) -> &Access {
        &self.accesses[id.0]
    }

    pub(super) fn as_global(&self, node: NodeId) -> Option<&'a llrefine_ir::Global> {
        let ConstantKind::Global(name) = &self.graph.as_constant(node)?.kind else { return None };
        let module = self.premises.subjects.into_iter().map(|it| it.module).find(|it| it.symbols.contains_key(name))?;
        module.globals.get(name).filter(|it| it.linkage != llrefine_ir::Linkage::ExternWeak)
    }

    /// The size and the alignment of a static slot or a variable.
    pub fn object(&self, node: NodeId) -> Option<(u64, u64)> {
        self.slots.get(&node).copied().or_else(|| self.as_global(node).map(|it| (it.size.unwrap_or(0), it.align)))
    }

    /// Whether a fact is in a context, or plain to see.
    pub fn knows(&self, context: Context, fact: &Fact) -> bool {
        let kind = |node| self.graph.as_constant(node).map(|it: &Arc<Constant>| &it.kind);
        let is_plain = match *fact {
            Fact::Refines(one, other) => one == other,
            Fact::Defined(node) => {
                matches!(kind(node), Some(ConstantKind::Bits(_) | ConstantKind::Zero)) || self.object(node).is_some()
            }
            Fact::Among(node, ref cases) => {
                matches!(kind(node), Some(ConstantKind::Bits(bits)) if cases.contains(bits))
                    || self.graph.as_decided(node).is_some_and(|it| cases.contains(&u8::from(it).into()))
            }
            _ => false,
        };
        is_plain || self.facts.similar(context, fact).any(|(_, known)| known == fact)
    }

    pub(super) fn require(&self, goal: &Goal, fact: Fact) -> Result<(), Refusal> {
        if let Fact::Refines(one, other) = fact {
            ensure(self.graph.have_one_type(one, other), "values of two types")?;
        }
        if self.knows(goal.context, &fact) { Ok(()) } else { Err(Refusal::Unproved(fact)) }
    }

    pub(super) fn learn(&mut self, goal: &mut Goal, fact: Fact) {
        if !self.knows(goal.context, &fact) {
            goal.context = self.facts.extend(goal.context, Some(fact), self.graph.next());
        }
    }

    /// States a goal anew, so that it can be one of several that another follows from.
    pub(super) fn restate(&mut self, goal: &Goal) -> Goal {
        Goal { origin: self.derivations.state(), trails: [Trail::NONE; 2], ..goal.clone() }
    }
}
