//! The state of one search for a simulation.

use std::collections::{BTreeMap, BTreeSet};

use llrefine_encode::Side;
use llrefine_ir::{BlockId, Type};
use llrefine_kernel::simulation::{Cut, Goal, Input, NodeId, Point, Refusal};
use rustc_hash::FxHashMap;

use super::plan::{Key, Plan};
use super::prover::Prover;
use super::shape::Shape;

/// How many memories a load looks back through, once loads are forwarded at all.
pub(super) const LOOKUP_FUEL: usize = 400;

pub(super) const OUT_OF_STEP: Refusal = Refusal::Inapplicable("a loop that is out of step");

/// A goal, and where the search stands with it.
#[derive(Clone)]
pub(super) struct Path {
    pub goal: Goal,
    /// Whether the target has come to a loop's header. It waits there for a cut point.
    pub at_header: bool,
    /// Where the source was when the target came there.
    pub arrival: Option<Point>,
    /// How often the source has gone round a loop since the last cut point, and where the target was the last time.
    pub laps: u32,
    pub last_lap: Option<Point>,
    /// The source's loop whose stores the target has made in advance.
    pub range_loop: Option<usize>,
}

impl Path {
    pub fn new(goal: Goal) -> Self {
        Self { goal, at_header: false, arrival: None, laps: 0, last_lap: None, range_loop: None }
    }
}

/// Where and why a walk ended.
#[derive(Debug)]
pub(super) struct Failure {
    pub points: [Point; 2],
    pub refusal: Refusal,
    /// If something has been learnt, the serial number of the earliest loop to walk again. Zero is the whole function.
    pub redo: Option<usize>,
}

/// A cut point whose loop is being walked.
pub(super) struct Active {
    pub cut: Cut,
    /// The source's loop.
    pub region: usize,
    pub entry: BTreeMap<Key, NodeId>,
    /// What each of the cut's parameters is the value of.
    pub owners: Vec<Key>,
    /// How often the loop has gone round, if the relation counts that.
    pub laps: Option<NodeId>,
    /// Whether the plan has changed since the cut was stated.
    pub is_stale: bool,
}

/// The paths that wait to be walked within one of the source's loops, or within the function.
#[derive(Default)]
pub(super) struct Agenda {
    pub region: Option<usize>,
    /// By the rank of the source's block. A back edge comes after the rest of its loop, the inner loops' first.
    pub waiting: BTreeMap<(usize, usize), Vec<Path>>,
    pub exits: Vec<Path>,
}

/// What failures have taught the search.
#[derive(Default)]
pub(super) struct Lessons {
    pub forwards_loads: bool,
    /// Whether the target takes over a value of the source's only if that is no more poisonous.
    pub adopts_exactly: bool,
    /// Whether the target computes after a loop what the source's counts up to.
    pub has_exit_values: bool,
    /// Whether a loop that only the source has needs a rank.
    pub ranks: bool,
    /// Whether the target takes a branch that it waits at before the source enters a loop, as it must after unswitching.
    pub splits_early: bool,
    /// Whether the target's loops are so much longer that it has unrolled one. The leftover iterations may be in no loop.
    pub is_unrolled: bool,
    /// The target's headers that have no cut point until the loop has gone round once.
    pub peeled: BTreeSet<Point>,
    /// The target's headers at which it waits until the source has gone round once, having peeled the loop itself.
    pub delayed: BTreeSet<Point>,
    /// The source's loads whose contents are followed round every loop.
    pub followed_loads: BTreeSet<Point>,
    /// The source's blocks at which paths stay apart.
    pub late_joins: BTreeSet<BlockId>,
    /// Where the source is cut, for a loop of its own and a header of the target's, if not as soon as it can be.
    pub cut_points: FxHashMap<(usize, Point), Point>,
    pub plans: FxHashMap<[Point; 2], Plan>,
}

pub(super) struct Walker<'a, 'e, 'o> {
    pub prover: Prover<'a, 'e, 'o>,
    pub shapes: [Shape<'a>; 2],
    pub lessons: Lessons,
    /// The callees that may be inlined once a walk fails at a call to one.
    pub definitions: BTreeSet<String>,
    /// The integer that a pointer moves by.
    pub offset_type: Type,
    pub active: Vec<Active>,
    /// What holds at each pair of cut points of this walk, in words.
    pub relations: BTreeMap<[Point; 2], Vec<String>>,
    /// How many loops have been entered.
    pub serial: usize,
    /// The cut points and the variable of each parameter.
    pub parameters: FxHashMap<NodeId, ([Point; 2], Key)>,
    /// The source's step that made each load.
    pub loads: FxHashMap<NodeId, Point>,
    /// The source's block at each selector.
    pub selectors: FxHashMap<NodeId, BlockId>,
    /// The outcomes that the target had before the source, by their operations.
    pub early_outcomes: FxHashMap<NodeId, NodeId>,
}

pub(super) const SIDES: [Side; 2] = [Side::Source, Side::Target];

pub(super) fn points(goal: &Goal) -> [Point; 2] {
    SIDES.map(|side| goal.point(side))
}

impl<'a, 'e, 'o> Walker<'a, 'e, 'o> {
    pub fn new(prover: Prover<'a, 'e, 'o>) -> Self {
        let shapes = SIDES.map(|side| Shape::new(prover.simulation.program(side)));
        let is_unrolled = shapes[0].looped_steps() * 5 < shapes[1].looped_steps() * 4;
        let lessons = Lessons {
            is_unrolled,
            peeled: shapes[1]
                .spent_headers()
                .filter(|_| shapes[0].spent_headers().count() < shapes[1].spent_headers().count())
                .collect(),
            forwards_loads: shapes[0].load_count != shapes[1].load_count,
            splits_early: is_unrolled || shapes[0].loops.len() < shapes[1].loops.len(),
            ..Lessons::default()
        };
        let (parameters, loads, selectors, early_outcomes) = Default::default();
        Self {
            offset_type: prover.simulation.index_type(),
            prover,
            shapes,
            lessons,
            definitions: BTreeSet::new(),
            active: Vec::new(),
            relations: BTreeMap::new(),
            serial: 0,
            parameters,
            loads,
            selectors,
            early_outcomes,
        }
    }

    /// How many bytes the source stores for a value.
    pub fn size_of(&self, value: Input) -> Option<u64> {
        let kernel = &self.prover.simulation;
        let ty = match value {
            Input::Constant(node) => kernel.graph.ty(node),
            Input::Variable(it) => &self.shapes[0].program.function.locals.get(it.0)?.ty,
        };
        kernel.size_of(ty).ok()
    }

    /// Whether the target may have removed all the pending stores, as dead ones to slots.
    pub fn are_stores_dead(&self, goal: &Goal) -> bool {
        let is_removable = |access| {
            self.shapes[1].store_count < self.shapes[0].store_count
                && self.prover.simulation.access(access).slot.is_some()
        };
        goal.pending().iter().all(|it| is_removable(it.access))
    }

    pub fn lookup_fuel(&self) -> usize {
        if self.lessons.forwards_loads { LOOKUP_FUEL } else { 0 }
    }
}
