//! Integer arithmetic, comparison and `select`.

use llrefine_ir::{BinaryOp, Flags, IntPredicate, Operand};
use llrefine_semantics::Axis;
use llrefine_smt::{Bv, Term, Terms};

use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{Lane, Value};

pub(crate) fn compare(t: &Terms, predicate: IntPredicate, a: Term, b: Term) -> Term {
    match predicate {
        IntPredicate::Eq => t.eq(a, b),
        IntPredicate::Ne => t.ne(a, b),
        IntPredicate::Ugt => t.ult(b, a),
        IntPredicate::Uge => t.ule(b, a),
        IntPredicate::Ult => t.ult(a, b),
        IntPredicate::Ule => t.ule(a, b),
        IntPredicate::Sgt => t.slt(b, a),
        IntPredicate::Sge => t.sle(b, a),
        IntPredicate::Slt => t.slt(a, b),
        IntPredicate::Sle => t.sle(a, b),
    }
}

/// When a shift amount is not below the width.
pub(crate) fn shifts_too_far(t: &Terms, amount: Term) -> Term {
    let width = t.width(amount);
    t.ult(t.int(width, (width - 1).into()), amount)
}

impl<'a> Encoder<'a, '_> {
    pub fn binary(&mut self, op: BinaryOp, flags: Flags, left: Lane, right: Lane) -> Lane {
        use BinaryOp::*;
        let (t, a, b) = (self.t, left.bits, right.bits);
        let mut poison = vec![left.poison, right.poison];
        let bits = match op {
            Add => t.add(a, b),
            Sub => t.sub(a, b),
            Mul => t.mul(a, b),
            UDiv => t.udiv(a, b),
            SDiv => t.sdiv(a, b),
            URem => t.urem(a, b),
            SRem => t.srem(a, b),
            Shl => t.shl(a, b),
            LShr => t.lshr(a, b),
            AShr => t.ashr(a, b),
            And => t.bvand(a, b),
            Or => t.bvor(a, b),
            Xor => t.bvxor(a, b),
        };
        match op {
            UDiv | URem | SDiv | SRem => {
                self.check_division(matches!(op, SDiv | SRem), left, right);
                poison.pop();
            }
            Shl | LShr | AShr => {
                poison.push(self.poison(shifts_too_far(t, b), "", "the shift amount is not below the width"))
            }
            Add | Sub | Mul | And | Or | Xor => {}
        }
        poison.push(self.flag(flags.nsw, "nsw", "the result overflows as a signed number", |t| match op {
            Add => t.sadd_overflows(a, b),
            Sub => t.ssub_overflows(a, b),
            Mul => t.smul_overflows(a, b),
            _ => t.ne(t.ashr(bits, b), a),
        }));
        poison.push(self.flag(flags.nuw, "nuw", "the result wraps as an unsigned number", |t| match op {
            Add => t.uadd_overflows(a, b),
            Sub => t.usub_overflows(a, b),
            Mul => t.umul_overflows(a, b),
            _ => t.ne(t.lshr(bits, b), a),
        }));
        poison.push(self.flag(flags.exact, "exact", "the result is not exact", |t| match op {
            UDiv => t.not(t.is_zero(t.urem(a, b))),
            SDiv => t.not(t.is_zero(t.srem(a, b))),
            _ => t.ne(t.shl(bits, b), a),
        }));
        poison.push(
            self.flag(flags.disjoint, "disjoint", "the operands share a set bit", |t| t.not(t.is_zero(t.bvand(a, b)))),
        );
        Lane::new(bits, t.any(poison))
    }

    pub fn check_division(&mut self, signed: bool, dividend: Lane, divisor: Lane) {
        let (t, width) = (self.t, self.t.width(divisor.bits));
        self.ub(divisor.poison, "", "the divisor is poison");
        self.ub(t.is_zero(divisor.bits), "", "the divisor is zero");
        if signed {
            // A poison dividend may stand for the least value.
            let least = t.or(dividend.poison, t.eq(dividend.bits, t.constant(Bv::signed_min(width))));
            self.ub(t.and(least, t.eq(divisor.bits, t.ones(width))), "", "the signed quotient overflows");
        }
    }

    pub fn icmp(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        left: &'a Operand,
        right: &'a Operand,
    ) -> Result<Value> {
        let (t, ty) = (self.t, self.type_of(left).scalar());
        let [left, right] = self.operands([left, right])?;
        let lane = |(&left, &right): (&Lane, &Lane)| {
            let is_signed =
                matches!(predicate, IntPredicate::Sgt | IntPredicate::Sge | IntPredicate::Slt | IntPredicate::Sle);
            let tests_for_null = |other: Lane| t.as_u64(other.bits) == Some(0) && !is_signed && !flags.samesign;
            let (a, b) = (
                self.compared_bits(left, tests_for_null(right), ty),
                self.compared_bits(right, tests_for_null(left), ty),
            );
            let signs = self.flag(flags.samesign, "samesign", "the operands have different signs", |t| {
                t.xor(t.is_negative(a), t.is_negative(b))
            });
            Lane::new(t.to_bv(compare(t, predicate, a, b)), t.any([left.poison, right.poison, signs]))
        };
        Ok(left.iter().zip(&right).map(lane).collect())
    }

    pub fn select(&mut self, operands: [&'a Operand; 3]) -> Result<Value> {
        let (t, reading) = (self.t, self.context.reading.of(Axis::SELECT));
        let [conditions, then, otherwise] = self.operands(operands)?;
        let lane = |(index, (&then, &otherwise)): (usize, (&Lane, &Lane))| {
            let condition = conditions[index.min(conditions.len() - 1)];
            let holds = t.to_bool(condition.bits);
            let poison = t.or(condition.poison, reading.poison(t, holds, then.poison, otherwise.poison));
            Lane { poison, ..Lane::select(t, holds, then, otherwise) }
        };
        Ok(then.iter().zip(&otherwise).enumerate().map(lane).collect())
    }
}
