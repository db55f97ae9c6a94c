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

/// A call to a function of the math library that has `reassoc`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MathCall {
    pub name: &'static str,
    pub operand: Lane,
    pub flags: FastMath,
}

/// The bits by which a result with `!fpmath` differs from the exact one.
#[derive(Clone, Debug)]
pub(crate) struct Error {
    /// That of the exact result.
    pub key: Term,
    pub accuracy: llrefine_ir::Node,
    pub bits: Term,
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
    /// By the key of the result. There is no call where the same value is also computed without the flag, or is fenced.
    pub(crate) calls: TermMap<Option<MathCall>>,
    pub(crate) errors: Vec<Error>,
}
