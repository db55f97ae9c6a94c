//! Two functions of scalars without branches or memory, as one graph of operations.

use llrefine_ir::{BinaryOp, CastOp, FastMath, Flags, FloatKind, FloatOp, FloatPredicate, IntPredicate};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Int(u32),
    Float(FloatKind),
}

/// A constant, in a form that means the same at any width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Signed(i64),
    Width,
    LastBit,
    Least,
    Greatest,
    /// The bits of a `double`.
    Float(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Input(usize),
    Literal(Literal),
    Binary(BinaryOp, Flags),
    Compare(IntPredicate, Flags),
    Cast(CastOp, Flags),
    Select,
    Freeze,
    Assume,
    /// By name, with the last argument of `abs`, `ctlz` and `cttz`.
    Intrinsic(&'static str, bool),
    /// The flag of `sadd.with.overflow` and the like, by the first part of the name.
    Overflows(&'static str),
    Float(FloatOp, FastMath),
    FloatIntrinsic(&'static str, FastMath),
    Negate(FastMath),
    FloatCompare(FloatPredicate, FastMath),
    /// `llvm.is.fpclass`.
    Class(u16),
}

/// A position in [`Fold::nodes`].
pub type Id = usize;

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub ty: Ty,
    pub operands: Vec<Id>,
    /// With its `%`.
    pub name: Option<String>,
}

#[derive(Clone)]
pub struct Input {
    pub node: Id,
    /// Whether it stands for a constant.
    pub is_constant: bool,
    pub noundef: bool,
}

/// One function's instructions, and its result.
#[derive(Clone, Default)]
pub struct Side {
    pub instructions: Vec<Id>,
    pub result: Id,
}

#[derive(Clone, Default)]
pub struct Fold {
    pub nodes: Vec<Node>,
    pub inputs: Vec<Input>,
    pub source: Side,
    pub target: Side,
    /// The width of its integers, if they have only one besides `i1`. Any other can then take its place.
    pub width: Option<u32>,
}

pub fn ones(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

pub fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)).cast_signed() >> (64 - width)
}

impl Literal {
    pub fn of(bits: u64, width: u32) -> Self {
        let named = [Self::Least, Self::Greatest, Self::LastBit, Self::Width].into_iter();
        named.filter(|_| width > 4).find(|it| it.bits(width) == bits).unwrap_or(Self::Signed(signed(bits, width)))
    }

    pub fn bits(self, width: u32) -> u64 {
        ones(width)
            & match self {
                Self::Signed(value) => value.cast_unsigned(),
                Self::Width => width.into(),
                Self::LastBit => (width - 1).into(),
                Self::Least => 1 << (width - 1),
                Self::Greatest => ones(width) >> 1,
                Self::Float(bits) => bits,
            }
    }

    /// Whether it is one of the constants that folds single out, which any width has.
    pub fn is_special(self) -> bool {
        !matches!(self, Self::Signed(..-1 | 2..))
    }
}

impl Fold {
    pub fn add(&mut self, op: Op, ty: Ty, operands: &[Id]) -> Id {
        self.nodes.push(Node { op, ty, operands: operands.to_vec(), name: None });
        self.nodes.len() - 1
    }

    pub fn add_input(&mut self, name: String, ty: Ty, is_constant: bool, noundef: bool) -> Id {
        self.nodes.push(Node { op: Op::Input(self.inputs.len()), ty, operands: Vec::new(), name: Some(name) });
        self.inputs.push(Input { node: self.nodes.len() - 1, is_constant, noundef });
        self.nodes.len() - 1
    }

    /// The bits in a node's values when the fold has some width. A float is held as a `double`.
    pub fn bits(&self, id: Id, width: u32) -> u32 {
        match self.nodes[id].ty {
            Ty::Int(own) if Some(own) == self.width => width,
            Ty::Int(own) => own,
            Ty::Float(_) => 64,
        }
    }

    /// The width at which it was written.
    pub fn own_width(&self) -> u32 {
        self.width.unwrap_or(0)
    }

    /// Some nodes and all that they use, each after its operands.
    pub fn ordered(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        fn visit(fold: &Fold, id: Id, order: &mut Vec<Id>) {
            if !order.contains(&id) {
                fold.nodes[id].operands.iter().for_each(|&operand| visit(fold, operand, order));
                order.push(id);
            }
        }
        let mut order = Vec::new();
        roots.into_iter().for_each(|root| visit(self, root, &mut order));
        order
    }

    pub fn nodes_of(&self, side: &Side) -> Vec<Id> {
        self.ordered(side.instructions.iter().copied().chain([side.result]))
    }

    pub fn literals(&self, side: &Side) -> Vec<(Id, Literal)> {
        let literal = |id: Id| if let Op::Literal(it) = self.nodes[id].op { Some((id, it)) } else { None };
        self.nodes_of(side).into_iter().filter_map(literal).collect()
    }

    /// Whether it is plain what the fold is at another width.
    pub fn has_any_width(&self) -> bool {
        let is_neutral = |id: Id| match self.nodes[id].op {
            Op::Literal(literal) => literal.is_special(),
            Op::Intrinsic(name, _) => name != "bswap",
            _ => true,
        };
        self.width.is_some()
            && [&self.source, &self.target].iter().all(|it| self.nodes_of(it).into_iter().all(is_neutral))
    }

    /// The positions of the inputs that stand for constants.
    pub fn constants(&self) -> Vec<usize> {
        (0..self.inputs.len()).filter(|&it| self.inputs[it].is_constant).collect()
    }
}
