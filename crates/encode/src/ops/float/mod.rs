//! Floating point. The instructions are here, and each rule that they share has a file.

mod accuracy;
mod algebra;
mod constrained;
mod convert;
mod denormal;
mod extremum;
pub(crate) mod guess;
mod identities;
mod intrinsic;
pub(crate) mod ledger;
pub(crate) mod licence;
mod loose;
pub(crate) mod math;
mod nan;
mod number;
mod operation;
mod reassociate;

use llrefine_ir::{FastMath, FloatOp, FloatPredicate, Operand, RmwOp, Type};
use llrefine_smt::{self as smt, Term};

use crate::encoder::Encoder;
use crate::ops::float::number::Kind;
use crate::ops::float::operation::Mode;
use crate::stop::Result;
use crate::{Lane, Value};

/// The lanes at each position. A scalar argument applies at every position.
fn positions(arguments: &[Value]) -> impl Iterator<Item = Vec<Lane>> {
    let count = arguments.iter().map(Vec::len).max().unwrap_or(0);
    (0..count).map(|index| arguments.iter().map(|argument| argument[index.min(argument.len() - 1)]).collect())
}

impl<'a> Encoder<'a, '_> {
    pub fn float_binary(
        &mut self,
        op: FloatOp,
        flags: FastMath,
        left: &'a Operand,
        right: &'a Operand,
    ) -> Result<Value> {
        let op = match op {
            FloatOp::Add => smt::FloatOp::Add,
            FloatOp::Sub => smt::FloatOp::Sub,
            FloatOp::Mul => smt::FloatOp::Mul,
            FloatOp::Div => smt::FloatOp::Div,
            FloatOp::Rem => smt::FloatOp::Rem,
        };
        let (kind, mut operands) = (Kind::of(self.type_of(left))?, [left, right]);
        if matches!(op, smt::FloatOp::Add | smt::FloatOp::Mul) {
            // The order decides how undef values are renamed apart, so both spellings must have the same one.
            let mut rank = |operand| Ok(self.operand(operand)?.iter().map(|lane| lane.bits).max());
            if rank(right)? < rank(left)? {
                operands.reverse();
            }
        }
        positions(&self.operands(operands)?).map(|lanes| self.arithmetic(op, kind, &lanes, Mode::new(flags))).collect()
    }

    pub fn float_negate(&mut self, flags: FastMath, operand: &'a Operand) -> Result<Value> {
        let (kind, value) = (Kind::of(self.type_of(operand))?, self.operand(operand)?);
        Ok(value.into_iter().map(|lane| self.negate(kind, lane, flags)).collect())
    }

    pub fn float_compare(
        &mut self,
        predicate: FloatPredicate,
        flags: FastMath,
        left: &'a Operand,
        right: &'a Operand,
    ) -> Result<Value> {
        let (kind, operands) = (Kind::of(self.type_of(left))?, self.operands([left, right])?);
        Ok(positions(&operands).map(|lanes| self.compare(predicate, kind, &lanes, flags)).collect())
    }

    fn compare(&mut self, predicate: FloatPredicate, kind: Kind, lanes: &[Lane], flags: FastMath) -> Lane {
        let mode = Mode::new(FastMath { nsz: false, ..flags });
        let [a, b] = [lanes[0], lanes[1]].map(|lane| self.take(kind, lane, mode));
        let holds = number::compare(self.t, kind.format, predicate, a.bits, b.bits);
        self.note_licence(FastMath { reassoc: flags.reassoc, ..FastMath::default() }, Some(holds));
        Lane::new(self.t.to_bv(holds), self.t.or(a.poison, b.poison))
    }

    /// Applies the flags of a `select`, `phi` or `call` to its result.
    pub fn fast_math_result(&mut self, flags: FastMath, ty: &Type, mut value: Value) -> Result<Value> {
        self.note_licence(flags, None);
        if flags.nnan || flags.ninf || flags.nsz {
            for (lane, scalar) in value.iter_mut().zip(ty.lanes()) {
                *lane = self.flagged(Kind::of(scalar)?, *lane, flags);
            }
        }
        Ok(value)
    }

    /// When `nnan` or `ninf` on a call makes its result poison on account of an argument.
    pub fn fast_math_arguments(&mut self, flags: FastMath, operands: &'a [Operand], arguments: &[Value]) -> Term {
        let mut excluded = Vec::new();
        for (operand, value) in operands.iter().zip(arguments).filter(|_| flags.nnan || flags.ninf) {
            if let Ok(kind) = Kind::of(self.type_of(operand)) {
                excluded.extend(value.iter().map(|lane| self.excluded(kind, kind.unpack(self.t, lane.bits), flags)));
            }
        }
        self.t.any(excluded)
    }

    /// When a float is in one of the classes of `llvm.is.fpclass`.
    pub fn float_in_class(&mut self, bits: Term, ty: &Type, classes: u16) -> Result<Term> {
        let kind = Kind::of(ty)?;
        self.approximate(kind.is_irregular(self.t, bits), number::IRREGULAR);
        Ok(number::in_class(self.t, kind.format, kind.unpack(self.t, bits), classes))
    }

    /// The value that a floating-point `atomicrmw` stores.
    pub fn float_update(&mut self, op: RmwOp, old: &[Lane], value: &[Lane], ty: &Type) -> Result<Value> {
        let (kind, mode) = (Kind::of(ty)?, Mode::new(FastMath::default()));
        let update = |(&old, &value): (&Lane, &Lane)| {
            let name = match op {
                RmwOp::FAdd => return self.arithmetic(smt::FloatOp::Add, kind, &[old, value], mode),
                RmwOp::FSub => return self.arithmetic(smt::FloatOp::Sub, kind, &[old, value], mode),
                RmwOp::FMax => "maxnum",
                RmwOp::FMin => "minnum",
                RmwOp::FMaximum => "maximum",
                RmwOp::FMinimum => "minimum",
                RmwOp::FMaximumNum => "maximumnum",
                RmwOp::FMinimumNum => "minimumnum",
                _ => unreachable!("{op:?} is an integer operation"),
            };
            Ok(self.extremum(name, kind, [old, value], mode))
        };
        old.iter().zip(value).map(update).collect()
    }
}
