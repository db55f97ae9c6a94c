//! "Binary Operations" and "Bitwise Binary Operations" on integers, and `icmp`.

use llrefine_ir::{BinaryOp, Flags, IntPredicate, Operand, Type};

use crate::bits::{fits_signed, fits_unsigned, ones, sign_bit, signed, small, wrap};
use crate::machine::{Computed, Fault, Machine, poison_if};
use crate::stop::{Result, Stop, cause};
use crate::value::{Scalar, Value};

/// The wrapped result of `add`, `sub` or `mul`, and whether it overflows as an unsigned and as a signed number.
#[inline]
pub(crate) fn overflowing(op: BinaryOp, a: u128, b: u128, width: u32) -> (u128, bool, bool) {
    let (x, y) = (signed(a, width), signed(b, width));
    let (wrapped, unsigned, signed) = match op {
        BinaryOp::Add => (a.wrapping_add(b), a.checked_add(b), x.checked_add(y)),
        BinaryOp::Sub => (a.wrapping_sub(b), a.checked_sub(b), x.checked_sub(y)),
        _ => (a.wrapping_mul(b), a.checked_mul(b), x.checked_mul(y)),
    };
    (wrapped & ones(width), !fits_unsigned(unsigned, width), !fits_signed(signed, width))
}

#[inline]
pub(crate) fn binary(op: BinaryOp, flags: Flags, a: u128, b: u128, width: u32) -> Computed {
    use BinaryOp::*;
    let bits = match op {
        Add | Sub | Mul => {
            let (result, unsigned, signed) = overflowing(op, a, b, width);
            poison_if(flags.nuw && unsigned, "nuw", "the result overflows as an unsigned number")?;
            poison_if(flags.nsw && signed, "nsw", "the result overflows as a signed number")?;
            result
        }
        UDiv | URem | SDiv | SRem if b == 0 => return Err(Fault::Undefined(cause("", "division by zero"))),
        // "Overflow also leads to undefined behavior", of `srem` too.
        SDiv | SRem if a == sign_bit(width) && b == ones(width) => {
            return Err(Fault::Undefined(cause("", "the division overflows")));
        }
        UDiv => {
            poison_if(flags.exact && !a.is_multiple_of(b), "exact", "the division leaves a remainder")?;
            a / b
        }
        SDiv => {
            let (x, y) = (signed(a, width), signed(b, width));
            poison_if(flags.exact && x % y != 0, "exact", "the division leaves a remainder")?;
            wrap(x / y, width)
        }
        URem => a % b,
        SRem => wrap(signed(a, width) % signed(b, width), width),
        Shl | LShr | AShr if b >= width.into() => {
            return Err(Fault::Poison(cause("", "the shift amount is not less than the width")));
        }
        Shl => {
            let result = a << b & ones(width);
            poison_if(flags.nuw && result >> b != a, "nuw", "the shift drops a bit that is set")?;
            poison_if(
                flags.nsw && signed(result, width) >> b != signed(a, width),
                "nsw",
                "the shift drops a bit that differs from the sign",
            )?;
            result
        }
        LShr | AShr => {
            poison_if(flags.exact && a >> b << b != a, "exact", "the shift drops a bit that is set")?;
            if op == LShr { a >> b } else { wrap(signed(a, width) >> b, width) }
        }
        And => a & b,
        Or => {
            poison_if(flags.disjoint && a & b != 0, "disjoint", "the operands have a bit in common")?;
            a | b
        }
        Xor => a ^ b,
    };
    Ok(bits.into())
}

/// Which bits of the result can vary with the operands' unlisted members, and whether it can be poison.
fn bound(op: BinaryOp, flags: Flags, width: u32, [a, b]: [&Scalar; 2]) -> (u128, bool) {
    let (x, y, has_flags) = (a.varying(), b.varying(), flags != Flags::default());
    let [may_a, may_b] = [a.bits | x, b.bits | y];
    match op {
        BinaryOp::And => (x & may_b | y & may_a, false),
        BinaryOp::Or => ((x | y) & !(a.bits & !x) & !(b.bits & !y), flags.disjoint && may_a & may_b != 0),
        BinaryOp::Xor => (x | y, false),
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if y == 0 && b.bits < width.into() => {
            let shifted = binary(op, Flags::default(), x, b.bits, width).map_or(ones(width), |it| it.bits);
            let dropped = match op {
                BinaryOp::Shl => !(ones(width) >> b.bits >> u32::from(flags.nsw)),
                _ => ones(small(b.bits)),
            };
            (shifted, has_flags && x & dropped != 0)
        }
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => (ones(width), has_flags || may_b >= width.into()),
        // Carries go only upwards.
        BinaryOp::Add | BinaryOp::Sub => (ones(width) & !ones((x | y).trailing_zeros()), has_flags),
        BinaryOp::Mul => {
            let fixed = (x.trailing_zeros() + may_b.trailing_zeros()).min(y.trailing_zeros() + may_a.trailing_zeros());
            (ones(width) & !ones(fixed), has_flags)
        }
        BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem => (ones(width), has_flags),
    }
}

pub(crate) fn holds(predicate: IntPredicate, a: u128, b: u128, width: u32) -> bool {
    match predicate {
        IntPredicate::Eq => a == b,
        IntPredicate::Ne => a != b,
        IntPredicate::Ugt => a > b,
        IntPredicate::Uge => a >= b,
        IntPredicate::Ult => a < b,
        IntPredicate::Ule => a <= b,
        IntPredicate::Sgt => signed(a, width) > signed(b, width),
        IntPredicate::Sge => signed(a, width) >= signed(b, width),
        IntPredicate::Slt => signed(a, width) < signed(b, width),
        IntPredicate::Sle => signed(a, width) <= signed(b, width),
    }
}

impl<'m> Machine<'m, '_> {
    #[inline]
    pub fn binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        width: u32,
        operands @ [a, b]: [&Scalar; 2],
    ) -> Result<Scalar> {
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        if (is_signed || matches!(op, BinaryOp::UDiv | BinaryOp::URem)) && !(a.is_plain() && b.is_plain()) {
            let may_be = |it: &Scalar, bits| it.is_poison() || it.members().iter().any(|member| member.bits == bits);
            // Poison may be replaced by any value, so it is undefined wherever some value would be.
            if may_be(b, 0) || is_signed && may_be(b, ones(width)) && may_be(a, sign_bit(width)) {
                let reason = if may_be(b, 0) { "the divisor may be zero" } else { "the division may overflow" };
                return Err(Stop::Undefined(cause("", reason), b.origin().or(a.origin())).into());
            }
            if b.unlisted() != Default::default()
                || is_signed && may_be(b, ones(width)) && a.unlisted() != Default::default()
            {
                self.doubt("a division whose operands have too many members to list")?;
            }
        }
        self.apply(operands, || bound(op, flags, width, operands), |[a, b]| binary(op, flags, a.bits, b.bits, width))
    }

    /// "If the operands are pointer typed, the address bits of the pointers are compared as if they were integers."
    #[inline]
    pub(super) fn icmp(
        &mut self,
        ty: &Type,
        predicate: IntPredicate,
        flags: Flags,
        operands: [&'m Operand; 2],
    ) -> Result<Value> {
        let operand_type = self.type_of(operands[0]);
        let (width, is_pointer) = (self.address_width(operand_type)?, operand_type.is_pointer());
        self.lanewise(ty, operands, |this, operands @ [a, b]| {
            this.host.compared(this.frame.site, [a.bits, b.bits], width);
            let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
            let differ = || is_equality && (a.bits ^ b.bits) & ones(width) & !(a.varying() | b.varying()) != 0;
            let result = this.apply(
                operands,
                || (u128::from(!differ()), flags.samesign),
                |members| {
                    let [a, b] = members.map(|it| it.bits & ones(width));
                    poison_if(
                        flags.samesign && (a ^ b) & sign_bit(width) != 0,
                        "samesign",
                        "the operands differ in sign",
                    )?;
                    Ok(u128::from(holds(predicate, a, b, width)).into())
                },
            )?;
            Ok(if is_pointer { this.compared_pointers(predicate, flags, operands, result) } else { result })
        })
    }
}
