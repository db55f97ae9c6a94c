//! A function in the form that the rules work on: assignments to variables, with phis as copies on edges, and with each
//! attribute of a value as a step of its own.

use std::rc::Rc;

use llrefine_ir::{Attributes, BlockId, BlockUses, Function, LoopNest, Metadata, Op, Type, live_variables};
use num_bigint::BigUint;

use super::access::AccessId;
use super::graph::{Clobber, NodeId, OperationId};

/// The function's values come first, under their own numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(pub usize);

/// Some integers, or all the others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cases {
    pub listed: Rc<[BigUint]>,
    pub is_complement: bool,
}

impl Cases {
    pub fn boolean(value: bool) -> Self {
        Self { listed: Rc::new([u8::from(value).into()]), is_complement: false }
    }

    pub fn not_zero() -> Self {
        Self { is_complement: true, ..Self::boolean(false) }
    }

    pub fn contains(&self, value: &BigUint) -> bool {
        self.listed.contains(value) != self.is_complement
    }
}

/// The place before a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    pub block: BlockId,
    pub step: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Variable(Variable),
    Constant(NodeId),
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: BlockId,
    /// When a branch takes it.
    pub cases: Cases,
    /// These happen at once.
    pub copies: Vec<(Variable, Input)>,
}

/// The length of a call, which accesses memory unless that is zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct Length {
    /// Its place among the arguments, and those of the pointers.
    pub position: usize,
    pub pointers: &'static [usize],
    /// Whether it accesses that many bytes through each, and not just the first.
    pub is_whole: bool,
}

/// Anything that the two sides must do together: a call, an `alloca`, an atomic or volatile access, a return.
#[derive(Clone, Debug)]
pub struct Effect {
    pub result: Option<(Variable, Type)>,
    /// The instruction with no operands, attributes, `tail` or successors.
    pub op: Op,
    pub operands: Vec<Input>,
    /// Those of a call and its callee that are not steps of their own.
    pub attributes: Attributes,
    /// For a call to a definition that is sure to be the one that runs, those of the call alone. The callee's own verdict
    /// answers for the rest.
    pub site: Option<Attributes>,
    /// For such a call, the operation of the attributes that the callee has put its result through.
    pub guarantee: Option<OperationId>,
    /// For such a call, the one value that the callee returns.
    pub constant: Option<NodeId>,
    pub promises: Metadata,
    pub is_tail: bool,
    /// Whether it cannot reach the function's stack.
    pub hides_stack: bool,
    /// The static slots that its operands are based on.
    pub given_slots: Vec<llrefine_ir::ValueId>,
    pub unwinds_to: Option<Edge>,
    /// For a static `alloca`, its size.
    pub slot_size: Option<u64>,
    /// For an `alloca`, whether it waits for `llvm.lifetime.start`.
    pub starts_dead: bool,
    /// Whether it may write what other code can reach.
    pub writes_escaped: bool,
    /// The operands that it may write through, each with how many bytes.
    pub writes: Vec<(usize, Option<u64>, AccessId)>,
    /// What a call which only computes may read through its operands, if it reads nothing else.
    pub(super) reads: Option<Vec<AccessId>>,
    pub may_free: bool,
    pub(super) sized: Option<Length>,
    /// The library function that it calls.
    pub(super) library: Option<String>,
    /// The operands that the callee does nothing with.
    pub(super) ignored: Vec<usize>,
    /// Whether it is an `llvm.memset` or `llvm.memcpy` that does what its name says and promises no more.
    pub is_plain_transfer: bool,
    /// What such a `memcpy` reads.
    pub copies: Option<AccessId>,
    /// Whether it is `llvm.experimental.guard`, which returns only if its first operand is true, and then has done nothing.
    pub is_guard: bool,
    /// Whether it is a call that accesses no memory and does not unwind.
    pub(super) is_blind: bool,
    /// If a second call with the same operands may give the same result, whether memory must be the same too.
    pub repeats: Option<bool>,
    /// Whether a run that leaves it out, and takes any result, is at least as defined.
    pub is_dispensable: bool,
}

impl Effect {
    /// One that changes no memory and promises nothing.
    pub(super) fn new(op: Op, operands: Vec<Input>, result: Option<(Variable, Type)>) -> Self {
        Self {
            result,
            op,
            operands,
            attributes: Attributes::default(),
            site: None,
            guarantee: None,
            constant: None,
            promises: Metadata::default(),
            is_tail: false,
            hides_stack: false,
            given_slots: Vec::new(),
            unwinds_to: None,
            slot_size: None,
            starts_dead: false,
            writes_escaped: false,
            writes: Vec::new(),
            reads: None,
            may_free: false,
            sized: None,
            library: None,
            ignored: Vec::new(),
            is_plain_transfer: false,
            copies: None,
            is_guard: false,
            is_blind: false,
            repeats: None,
            is_dispensable: false,
        }
    }

    /// Whether it only tells the optimiser something, and does nothing that could be observed.
    pub(super) fn is_marker(&self) -> bool {
        let markers = ["llvm.sideeffect", "llvm.pseudoprobe", "llvm.donothing"];
        matches!(&self.op, Op::Call(it) if it.bundles.is_empty() && it.callee_name().is_some_and(|it| markers.contains(&it)))
            && self.unwinds_to.is_none()
    }

    pub fn clobber(&self) -> Clobber {
        match (self.writes_escaped, self.hides_stack) {
            (false, _) => Clobber::Nothing,
            (true, true) => Clobber::OffStack,
            (true, false) => Clobber::Escaped,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Instruction {
    Copy {
        to: Variable,
        from: Input,
    },
    Apply {
        to: Variable,
        operation: OperationId,
        operands: Vec<Input>,
    },
    /// It is undefined behavior unless the value is defined, and among the cases if there are any.
    Require(Input, Option<Cases>),
    /// The next effect has undefined behavior unless the pointer leads into an object, and accesses so many bytes.
    Touch(Input, u64),
    /// The next effect accesses as many bytes through the first as the second says.
    TouchSome(Input, Input),
    Load {
        to: Variable,
        pointer: Input,
        ty: Type,
        align: u64,
        access: AccessId,
    },
    Store {
        pointer: Input,
        value: Input,
        align: u64,
        access: AccessId,
    },
    Effect(Box<Effect>),
    Jump(Edge),
    Branch(Input, Vec<Edge>),
    Unreachable,
}

impl Instruction {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Effect(effect) => effect.unwinds_to.as_slice(),
            _ => &[],
        }
    }

    pub fn inputs(&self) -> Vec<Input> {
        match self {
            Self::Copy { from: only, .. }
            | Self::Require(only, _)
            | Self::Touch(only, _)
            | Self::Load { pointer: only, .. }
            | Self::Branch(only, _) => vec![*only],
            Self::Store { pointer, value, .. } | Self::TouchSome(pointer, value) => vec![*pointer, *value],
            Self::Apply { operands, .. } => operands.clone(),
            Self::Effect(effect) => effect.operands.clone(),
            Self::Jump(_) | Self::Unreachable => Vec::new(),
        }
    }

    pub fn result(&self) -> Option<Variable> {
        match self {
            Self::Copy { to, .. } | Self::Apply { to, .. } | Self::Load { to, .. } => Some(*to),
            Self::Effect(effect) => effect.result.as_ref().map(|result| result.0),
            _ => None,
        }
    }
}

pub struct Program<'a> {
    pub function: &'a Function,
    pub nest: LoopNest,
    /// The steps of each block, each with the position of the instruction that it comes from.
    pub blocks: Vec<Vec<(Instruction, usize)>>,
    /// The variables that each block or a later one may read, its phis among them. Any other can be forgotten.
    pub(super) live: Vec<Vec<usize>>,
    /// The outermost loop around each block that must make progress.
    pub(super) must_progress: Vec<Option<usize>>,
}

impl<'a> Program<'a> {
    pub fn at(&self, point: Point) -> &Instruction {
        &self.blocks[point.block.0][point.step].0
    }

    pub(super) fn new(function: &'a Function, nest: LoopNest, blocks: Vec<Vec<(Instruction, usize)>>) -> Self {
        // Each edge with copies is a block of its own, after the real ones.
        let mut uses = vec![BlockUses::default(); blocks.len()];
        let variable = |input: &Input| if let Input::Variable(it) = input { Some(it.0) } else { None };
        for (index, block) in blocks.iter().enumerate() {
            let mut own = BlockUses::default();
            for (instruction, _) in block {
                own.reads
                    .extend(instruction.inputs().iter().filter_map(variable).filter(|it| !own.assigns.contains(it)));
                own.assigns.extend(instruction.result().map(|it| it.0));
                for edge in instruction.edges() {
                    own.successors.push(if edge.copies.is_empty() { edge.to.0 } else { uses.len() });
                    uses.extend((!edge.copies.is_empty()).then(|| BlockUses {
                        reads: edge.copies.iter().filter_map(|copy| variable(&copy.1)).collect(),
                        assigns: edge.copies.iter().map(|copy| copy.0.0).collect(),
                        successors: vec![edge.to.0],
                    }));
                }
            }
            uses[index] = own;
        }
        let marked = |block| nest.loops_around(BlockId(block)).filter(|&it| nest.loops[it].mustprogress).last();
        let must_progress = (0..blocks.len()).map(marked).collect();
        Self { function, live: live_variables(&uses), must_progress, nest, blocks }
    }
}
