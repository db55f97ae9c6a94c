//! The record of the floating-point operations that one side runs.

use llrefine_ir::FastMath;
use llrefine_smt::{FloatOp, Term, TermMap, TermSet};

use crate::Lane;
use crate::ops::float::number::Kind;

/// A choice whose top bit flips a sign.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flip {
    pub variable: Term,
    /// The magnitude of the result.
    pub anchor: Term,
    /// The sign when it is not flipped.
    pub sign: Term,
}

/// An operation with a licence. Negation has no `op`.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub op: Option<FloatOp>,
    pub operands: Vec<Lane>,
    pub flags: FastMath,
}

/// The floating-point work of one side.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    /// The magnitude of every result, with the licences that it is computed under.
    pub computed: TermMap<u8>,
    /// Each computation: the result, the licences and when.
    pub uses: Vec<(Term, u8, Term)>,
    /// The licences on any instruction.
    pub anywhere: u8,
    /// By [`Encoder::key`] of the result.
    pub(crate) nodes: TermMap<Node>,
    /// The keys of the values that go through `llvm.arithmetic.fence` and are then used.
    pub fenced: TermSet,
    pub(crate) order: Vec<(Kind, Term)>,
    pub(crate) flips: Vec<Flip>,
}
