//! Term handles and the nodes behind them.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::facts::Facts;
use crate::{Bv, FloatOp, Format, Rounding};

/// A node of one [`Terms`](crate::Terms) table. A term is greater than each of its subterms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub(crate) u32);

impl Term {
    /// The Boolean constant true, in every table.
    pub const TRUE: Self = Self(0);
    /// The Boolean constant false, in every table.
    pub const FALSE: Self = Self(1);

    /// The position in the table, below [`Terms::len`](crate::Terms::len).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A fast map from terms.
pub type TermMap<V> = FxHashMap<Term, V>;
/// A fast set of terms.
pub type TermSet = FxHashSet<Term>;

/// The type of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Sort {
    /// A truth value.
    Bool,
    /// A bit-vector of this positive width.
    Bv(u32),
}

impl Sort {
    /// The width of a value of this sort in a model, where a Boolean is one bit.
    pub fn width(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Bv(width) => width,
        }
    }
}

/// An uninterpreted function of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub(crate) u32);

/// `And`, `Add`, `Mul`, `Concat` and the binary bitwise operators take two or more operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Op {
    Const,
    Var,
    Apply(Symbol),
    Not,
    /// A disjunction is the negation of a conjunction, so each Boolean rule is written once.
    And,
    Eq,
    Ult,
    Slt,
    MulOverflows {
        signed: bool,
    },
    Ite,
    Add,
    Mul,
    Udiv,
    Urem,
    Sdiv,
    Srem,
    Shl,
    Lshr,
    Ashr,
    BvNot,
    BvAnd,
    BvOr,
    BvXor,
    /// The sort gives the number of bits taken.
    Extract {
        low: u32,
    },
    /// The most significant piece comes first.
    Concat,
    Sext,
    Float(FloatOp, Format, Rounding),
    /// See [`Terms::float_or_nan`](crate::Terms::float_or_nan).
    OrNan(Format),
}

pub(crate) type Args = SmallVec<[Term; 4]>;

/// What identifies a compound term.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub op: Op,
    pub sort: Sort,
    pub args: Args,
}

pub(crate) struct Node {
    pub shape: Shape,
    pub marks: u8,
    /// The value of a constant.
    pub value: Option<Bv>,
    /// Present for bit-vectors of up to 128 bits.
    pub facts: Option<Facts>,
    /// The number of leaves, if this is a small `ite` tree of constants. A constant is one leaf.
    pub constant_leaves: Option<u8>,
    /// The same for a tree of constants and concatenations, which is cheap to slice.
    pub sliceable_leaves: Option<u8>,
}
