//! The meaning of each operator on constants.

use smallvec::SmallVec;

use crate::Bv;
use crate::node::Op;

/// The value of an interpreted operator. Constant folding and the evaluator share it.
#[inline]
pub(crate) fn compute<'a>(op: Op, width: u32, mut operands: impl Iterator<Item = &'a Bv>) -> Bv {
    let a = operands.next().expect("an operator has an operand");
    let mut next = || operands.next().expect("too few operands");
    match op {
        Op::Not | Op::BvNot => a.not(),
        Op::And => Bv::from_bool(!a.is_zero() && operands.all(|b| !b.is_zero())),
        Op::Eq => Bv::from_bool(a == next()),
        Op::Ult => Bv::from_bool(a.ult(next())),
        Op::Slt => Bv::from_bool(a.slt(next())),
        Op::MulOverflows { signed } => Bv::from_bool(a.mul_overflows(next(), signed)),
        Op::Ite => [next(), next()][usize::from(a.is_zero())].clone(),
        Op::Add => operands.fold(a.clone(), |a, b| a.add(b)),
        Op::Mul => operands.fold(a.clone(), |a, b| a.mul(b)),
        Op::BvAnd => operands.fold(a.clone(), |a, b| a.and(b)),
        Op::BvOr => operands.fold(a.clone(), |a, b| a.or(b)),
        Op::BvXor => operands.fold(a.clone(), |a, b| a.xor(b)),
        Op::Concat => operands.fold(a.clone(), |a, b| a.concat(b)),
        Op::Udiv => a.udiv(next()),
        Op::Urem => a.urem(next()),
        Op::Sdiv => a.sdiv(next()),
        Op::Srem => a.srem(next()),
        Op::Shl => a.shl(next()),
        Op::Lshr => a.lshr(next()),
        Op::Ashr => a.ashr(next()),
        Op::Extract { low } => a.extract(low + width - 1, low),
        Op::Sext => a.sext(width),
        Op::Float(op, format, rounding) => {
            op.evaluate_rounded(format, rounding, &std::iter::once(a).chain(operands).collect::<SmallVec<[_; 3]>>())
        }
        Op::OrNan(format) if !format.is_nan(a) => a.clone(),
        Op::OrNan(format) => Some(next()).filter(|nan| format.is_nan(nan)).cloned().unwrap_or_else(|| format.nan()),
        Op::Const | Op::Var | Op::Apply(_) => unreachable!("{op:?} is not an interpreted operator"),
    }
}
