//! The values and memories of both sides, as one hash-consed graph.
//!
//! A node stands for a set of values, since each use of undef picks afresh. An operation on sets is its image, with
//! every operand picking on its own.

use std::sync::Arc;

use indexmap::IndexSet;
use llrefine_encode::classify::{makes_choice, may_be_set, numbered};
use llrefine_encode::operation::{Computation, Operation};
use llrefine_ir::{BinaryOp, Constant, ConstantKind, GepStep, IntPredicate, Op, Operand, Size, Type};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::access::AccessId;

/// Operands are older than their users, and so have smaller numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OperationId(usize);

/// What effects may write, other than through their operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Clobber {
    #[default]
    Nothing,
    /// What other code can reach, the function's stack aside.
    OffStack,
    Escaped,
}

/// The changes that may be made to memory, any number of times.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// What each kind of write says, and its pointer and size if those are always the same.
    pub writes: Vec<(AccessId, Option<(NodeId, u64)>)>,
    pub effects: Clobber,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// Anything: an argument, the result of an effect, or what a loop carries round.
    Symbol {
        serial: usize,
        is_parameter: bool,
    },
    Constant(Arc<Constant>),
    Apply(OperationId, Box<[NodeId]>),
    /// One outcome of an operation that makes a choice each time it runs, such as `freeze` or `fadd`.
    Outcome {
        of: NodeId,
        serial: usize,
    },
    /// The arm whose position is the selector's value. The last arm stands for all greater values.
    Join {
        selector: NodeId,
        arms: Box<[NodeId]>,
    },
    /// What memory holds at a distance from a pointer.
    Load {
        memory: NodeId,
        base: NodeId,
        offset: u64,
    },
    /// Memory after a write. A `memset` has its byte for a value. Any other effect has none, and may have no size.
    Write {
        memory: NodeId,
        pointer: NodeId,
        size: Option<u64>,
        value: Option<NodeId>,
        access: AccessId,
    },
    /// Memory after an effect, before the writes through its operands.
    Effect {
        memory: NodeId,
        clobber: Clobber,
        serial: NodeId,
    },
    /// A parameter that is any memory which the changes of a frame can make of an older one.
    Framed {
        memory: NodeId,
        frame: Box<Frame>,
        serial: usize,
    },
}

pub struct Graph {
    nodes: IndexSet<(Node, usize), FxBuildHasher>,
    is_single: Vec<bool>,
    types: IndexSet<Type, FxBuildHasher>,
    /// Each operation, and whether it makes a choice.
    operations: IndexSet<(Operation, bool), FxBuildHasher>,
    has_undef: bool,
    /// The offsets that fit in an index of the first address space.
    offset_mask: u64,
}

impl Graph {
    pub(super) fn new(has_undef: bool, index_width: u32) -> Self {
        Self {
            nodes: IndexSet::default(),
            is_single: Vec::new(),
            types: IndexSet::default(),
            operations: IndexSet::default(),
            has_undef,
            offset_mask: u64::MAX >> 64_u32.saturating_sub(index_width),
        }
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0].0
    }

    /// A memory has the type `void`.
    pub fn ty(&self, id: NodeId) -> &Type {
        &self.types[self.nodes[id.0].1]
    }

    pub fn have_one_type(&self, one: NodeId, other: NodeId) -> bool {
        self.nodes[one.0].1 == self.nodes[other.0].1
    }

    /// Whether a node has one member, which may be poison, whatever the facts are.
    pub fn is_single(&self, id: NodeId) -> bool {
        self.is_single[id.0]
    }

    /// The number that the next new node gets.
    pub fn next(&self) -> NodeId {
        NodeId(self.nodes.len())
    }

    pub fn operation(&self, id: OperationId) -> &Operation {
        &self.operations[id.0].0
    }

    pub(super) fn instructions(&self) -> impl Iterator<Item = &Op> {
        self.operations
            .iter()
            .filter_map(|it| if let Computation::Instruction(op) = &it.0.computation { Some(op) } else { None })
    }

    pub fn makes_choice(&self, id: OperationId) -> bool {
        self.operations[id.0].1
    }

    /// The instruction that computes a node, and its operands.
    pub fn as_instruction(&self, id: NodeId) -> Option<(&Op, &[NodeId])> {
        let Node::Apply(operation, operands) = self.node(id) else { return None };
        let Computation::Instruction(op) = &self.operation(*operation).computation else { return None };
        Some((op, operands))
    }

    pub fn as_constant(&self, id: NodeId) -> Option<&Arc<Constant>> {
        if let Node::Constant(constant) = self.node(id) { Some(constant) } else { None }
    }

    /// The value of an integer constant of at most 64 bits, with its sign extended.
    pub fn as_integer(&self, id: NodeId) -> Option<i64> {
        let Constant { ty: Type::Int(width @ ..=64), kind: ConstantKind::Bits(bits) } = &**self.as_constant(id)? else {
            return None;
        };
        Some((u64::try_from(bits).ok()? << (64 - width)).cast_signed() >> (64 - width))
    }

    /// The result of comparing two constants that are not negative, which no flag can make poison.
    pub(super) fn as_decided(&self, id: NodeId) -> Option<bool> {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let (Op::ICmp { predicate, .. }, &[left, right]) = self.as_instruction(id)? else { return None };
        let [left, right] = [left, right].map(|it| self.as_integer(it).filter(|&number| number >= 0));
        let order = left?.cmp(&right?);
        Some(match predicate {
            Eq | Ne => order.is_eq() == (*predicate == Eq),
            Slt | Ult => order.is_lt(),
            Sle | Ule => order.is_le(),
            Sgt | Ugt => order.is_gt(),
            Sge | Uge => order.is_ge(),
        })
    }

    pub fn operands(&self, id: NodeId) -> Vec<NodeId> {
        match self.node(id) {
            Node::Symbol { .. } | Node::Constant(_) => Vec::new(),
            Node::Apply(_, operands) => operands.to_vec(),
            Node::Outcome { of: only, .. } | Node::Effect { memory: only, .. } => vec![*only],
            Node::Join { selector, arms } => [&[*selector], &arms[..]].concat(),
            Node::Load { memory, base, .. } => vec![*memory, *base],
            Node::Framed { memory, frame, .. } => {
                frame.writes.iter().filter_map(|it| Some(it.1?.0)).chain([*memory]).collect()
            }
            Node::Write { memory, pointer, value, .. } => [*memory, *pointer].into_iter().chain(*value).collect(),
        }
    }

    pub(super) fn add(&mut self, node: Node, ty: &Type, is_single: bool) -> NodeId {
        let ty = self.types.get_index_of(ty).unwrap_or_else(|| self.types.insert_full(ty.clone()).0);
        let (index, is_new) = self.nodes.insert_full((node, ty));
        if is_new {
            self.is_single.push(is_single || !self.has_undef);
        }
        NodeId(index)
    }

    pub(super) fn symbol(&mut self, ty: &Type, is_single: bool) -> NodeId {
        self.add(Node::Symbol { serial: self.nodes.len(), is_parameter: false }, ty, is_single)
    }

    /// A new symbol for a [`super::Relation`] to range over.
    pub fn parameter(&mut self, ty: &Type, is_single: bool) -> NodeId {
        self.add(Node::Symbol { serial: self.nodes.len(), is_parameter: true }, ty, is_single)
    }

    /// A new parameter for a memory that differs from an older one only as a frame allows.
    pub fn framed(&mut self, memory: NodeId, frame: Frame) -> NodeId {
        self.add(Node::Framed { memory, frame: frame.into(), serial: self.nodes.len() }, &Type::Void, true)
    }

    /// A constant expression gets the node that the instruction would.
    pub fn constant(&mut self, constant: Arc<Constant>) -> NodeId {
        if let ConstantKind::Expression(op) = &constant.kind
            && !matches!(**op, Op::Gep { in_range: Some(_), .. })
        {
            let node =
                |it: &Operand| if let Operand::Constant(it) = it { Some(self.constant(it.clone())) } else { None };
            let operands: Option<Vec<_>> = op.operands().into_iter().map(node).collect();
            if let Some(node) = operands.and_then(|it| self.compute(numbered(op, 0), &it, constant.ty.clone())) {
                return node;
            }
        }
        let (ty, is_single) = (constant.ty.clone(), !may_be_set(&constant));
        self.add(Node::Constant(constant), &ty, is_single)
    }

    pub(super) fn intern(&mut self, operation: Operation, makes_choice: bool) -> OperationId {
        OperationId(self.operations.insert_full((operation, makes_choice)).0)
    }

    /// The node for an instruction that is a function of its operands, which are numbered from zero.
    pub fn compute(&mut self, op: Op, operands: &[NodeId], result: Type) -> Option<NodeId> {
        (makes_choice(&op, None) == Some(false)).then(|| {
            let types = operands.iter().map(|&operand| self.ty(operand).clone()).collect();
            let operation =
                self.intern(Operation { computation: Computation::Instruction(op), operands: types, result }, false);
            self.apply(operation, operands.into())
        })
    }

    /// # Panics
    /// The operands do not have the operation's types.
    pub fn apply(&mut self, operation: OperationId, operands: Box<[NodeId]>) -> NodeId {
        let Operation { operands: types, result, .. } = self.operation(operation);
        assert!(operands.iter().map(|&operand| self.ty(operand)).eq(types), "an operation takes its own types");
        let (result, is_single) = (result.clone(), operands.iter().all(|&operand| self.is_single(operand)));
        self.add(Node::Apply(operation, operands), &result, is_single)
    }

    pub(super) fn outcome(&mut self, of: NodeId) -> NodeId {
        let is_single = self.is_single(of) || matches!(self.as_instruction(of), Some((Op::Freeze(_), _)));
        self.add(Node::Outcome { of, serial: self.nodes.len() }, &self.ty(of).clone(), is_single)
    }

    pub(super) fn join(&mut self, selector: NodeId, arms: Box<[NodeId]>) -> NodeId {
        if arms.iter().all(|&arm| arm == arms[0]) {
            return arms[0];
        }
        let (ty, is_single) = (self.ty(arms[0]).clone(), arms.iter().all(|&arm| self.is_single(arm)));
        self.add(Node::Join { selector, arms }, &ty, is_single)
    }

    /// A pointer without its constant offsets, and their sum. Where the pointer is well defined, the two give its address
    /// and its provenance.
    pub fn base_and_offset(&self, mut pointer: NodeId) -> (NodeId, u64) {
        let mut offset = 0_u64;
        while let Some((Op::Gep { steps, .. }, operands)) = self.as_instruction(pointer)
            && *self.ty(pointer) == Type::Ptr(0)
        {
            let mut indices = operands[1..].iter();
            let distance = steps.iter().try_fold(0_u64, |sum, step| match step {
                GepStep::Field { offset, .. } => Some(sum.wrapping_add(*offset)),
                GepStep::Index { stride, .. } if stride.scalable => None,
                GepStep::Index { stride, .. } => Some(
                    sum.wrapping_add(stride.bytes.wrapping_mul(self.as_integer(*indices.next()?)?.cast_unsigned())),
                ),
            });
            let Some(distance) = distance else { break };
            (pointer, offset) = (operands[0], offset.wrapping_add(distance));
        }
        (pointer, offset & self.offset_mask)
    }

    /// [`Self::base_and_offset`] that goes on through one variable index. It gives the base, that index less the constants
    /// added to it together with its stride, and the sum of all that is constant.
    pub(super) fn as_element(&self, pointer: NodeId) -> (NodeId, Option<(NodeId, u64)>, u64) {
        let (element, mut offset) = self.base_and_offset(pointer);
        let Some((Op::Gep { steps, .. }, &[base, mut index])) = self.as_instruction(element) else {
            return (element, None, offset);
        };
        let wraps_alike =
            *self.ty(index) == Type::Int(self.offset_mask.count_ones()) && *self.ty(element) == Type::Ptr(0);
        let (true, &[GepStep::Index { stride: Size { bytes, scalable: false }, .. }]) = (wraps_alike, &steps[..])
        else {
            return (element, None, offset);
        };
        let mut add = |count: i64| offset = offset.wrapping_add(bytes.wrapping_mul(count.cast_unsigned()));
        while let Some((Op::Binary { op: BinaryOp::Add, .. }, &[rest, step])) = self.as_instruction(index)
            && let Some(step) = self.as_integer(step)
        {
            add(step);
            index = rest;
        }
        let is_variable = self.as_integer(index).map(add).is_none();
        (base, is_variable.then_some((index, bytes)), offset)
    }

    /// How far one offset lies after another, as addresses wrap.
    pub(super) fn distance(&self, from: u64, to: u64) -> u64 {
        to.wrapping_sub(from) & self.offset_mask
    }

    pub fn load(&mut self, memory: NodeId, pointer: NodeId, ty: &Type) -> NodeId {
        self.load_at(memory, pointer, 0, ty)
    }

    fn load_at(&mut self, memory: NodeId, pointer: NodeId, further: u64, ty: &Type) -> NodeId {
        let (base, offset) = self.base_and_offset(pointer);
        self.add(Node::Load { memory, base, offset: offset.wrapping_add(further) & self.offset_mask }, ty, false)
    }

    /// [`Self::load`], if that node has been made.
    pub(super) fn find_load(&self, memory: NodeId, pointer: NodeId, ty: &Type) -> Option<NodeId> {
        let (base, offset) = self.base_and_offset(pointer);
        self.nodes.get_index_of(&(Node::Load { memory, base, offset }, self.types.get_index_of(ty)?)).map(NodeId)
    }

    /// A node with some symbols replaced, none of which is older than `oldest`. `done` starts as the replacements.
    ///
    /// There is none if a symbol occurs within an outcome or an effect, since those would then be other ones.
    pub fn substitute(&mut self, id: NodeId, oldest: NodeId, done: &mut FxHashMap<NodeId, NodeId>) -> Option<NodeId> {
        if id < oldest {
            return Some(id);
        } else if let Some(&known) = done.get(&id) {
            return Some(known);
        }
        let old = self.operands(id);
        let new: Vec<_> = old.iter().map(|&operand| self.substitute(operand, oldest, done)).collect::<Option<_>>()?;
        let result = match *self.node(id) {
            _ if old == new => id,
            Node::Apply(operation, _) => self.apply(operation, new.into()),
            Node::Join { .. } => self.join(new[0], new[1..].into()),
            Node::Load { offset, .. } => self.load_at(new[0], new[1], offset, &self.ty(id).clone()),
            _ => return None,
        };
        done.insert(id, result);
        Some(result)
    }

    /// What a computed node comes to where a selector picks this arm, looking `depth` operations down.
    pub fn in_arm(&mut self, id: NodeId, (selector, arm): (NodeId, usize), depth: u32) -> NodeId {
        match self.node(id).clone() {
            Node::Join { selector: own, arms } if own == selector => arms[arm],
            Node::Apply(operation, operands) if id > selector && depth > 0 => {
                let operands =
                    operands.iter().map(|&operand| self.in_arm(operand, (selector, arm), depth - 1)).collect();
                self.apply(operation, operands)
            }
            _ => id,
        }
    }
}
