//! Bit manipulation, overflow, saturation, minima, maxima and three-way comparison.

use llrefine_ir::{BinaryOp, Flags, IntPredicate};
use num_bigint::BigInt;

use crate::bits::{WIDEST, ones, sign_bit, signed, small, wrap};
use crate::calls::site::CallSite;
use crate::instructions::integer::{holds, overflowing};
use crate::machine::{Computed, Machine, poison_if};
use crate::stop::{Result, cause, unmodelled};
use crate::value::{Scalar, Value};

/// The nearest value to a result that has overflowed.
fn limit(is_signed: bool, is_low: bool, width: u32) -> u128 {
    match (is_signed, is_low) {
        (true, true) => sign_bit(width),
        (true, false) => ones(width - 1),
        (false, true) => 0,
        (false, false) => ones(width),
    }
}

/// The predicate under which a minimum or maximum is its first operand.
pub(super) fn preference(name: &str) -> Option<IntPredicate> {
    Some(match name {
        "smax" => IntPredicate::Sgt,
        "smin" => IntPredicate::Slt,
        "umax" => IntPredicate::Ugt,
        "umin" => IntPredicate::Ult,
        _ => return None,
    })
}

fn arithmetic(name: &str) -> BinaryOp {
    match &name[1..4] {
        "add" => BinaryOp::Add,
        "sub" => BinaryOp::Sub,
        _ => BinaryOp::Mul,
    }
}

impl<'m> Machine<'m, '_> {
    /// Applies a function of the first `N` arguments and their width to each lane.
    fn integers<const N: usize>(
        &mut self,
        site: &CallSite<'m>,
        may_be_poison: bool,
        compute: impl Fn([u128; N], u32) -> Computed,
    ) -> Result<Value> {
        let width = self.width(self.type_of(&site.call.arguments[0]))?;
        let result = self.width(site.ty).unwrap_or(width);
        self.each_lane(std::array::from_fn(|index| &site.arguments[index]), |this, operands: [&Scalar; N]| {
            this.apply(operands, || (ones(result), may_be_poison), |members| compute(members.map(|it| it.bits), width))
        })
    }

    /// "Disabled lanes cannot produce undefined behaviour and always result in poison."
    fn masked_division(&mut self, op: BinaryOp, site: &CallSite<'m>) -> Result<Value> {
        let width = self.width(site.ty)?;
        self.each_lane([0, 1, 2].map(|index| &site.arguments[index]), |this, [a, b, mask]| match mask.bits {
            _ if !mask.is_plain() => unmodelled("a division whose mask is poison or undef"),
            0 => Ok(this.poison(cause("", "the mask switches the lane off"))),
            _ => this.binary(op, Flags::default(), width, [a, b]),
        })
    }

    pub(super) fn integer_intrinsic(&mut self, name: &str, site: &CallSite<'m>) -> Result<Option<Value>> {
        let is_signed = name.starts_with('s');
        let flag = || site.scalar(1).bits == 1;
        let number = |bits: u128| Ok(bits.into());
        if let Some(predicate) = preference(name) {
            let operands = [site.scalar(0).bits, site.scalar(1).bits];
            self.host.compared(self.frame.site, operands, self.width(site.ty)?);
            return self
                .integers(site, false, |[a, b], width| number(if holds(predicate, a, b, width) { a } else { b }))
                .map(Some);
        }
        Ok(Some(match name {
            "abs" => self.integers(site, flag(), |[a], width| {
                poison_if(flag() && a == sign_bit(width), "true", "the operand is the least signed value")?;
                number(wrap(signed(a, width).wrapping_abs(), width))
            })?,
            "scmp" | "ucmp" => {
                let result = self.width(site.ty)?;
                self.integers(site, false, |[a, b], width| {
                    let order = if is_signed { signed(a, width).cmp(&signed(b, width)) } else { a.cmp(&b) };
                    number(wrap(order as i128, result))
                })?
            }
            "bitreverse" => self.integers(site, false, |[a], width| number(a.reverse_bits() >> (WIDEST - width)))?,
            "bswap" => self.integers(site, false, |[a], width| number(a.swap_bytes() >> (WIDEST - width)))?,
            "ctpop" => self.integers(site, false, |[a], _| number(a.count_ones().into()))?,
            "ctlz" | "cttz" => self.integers(site, flag(), |[a], width| {
                poison_if(flag() && a == 0, "true", "the operand is zero")?;
                number(
                    if name == "ctlz" { a.leading_zeros() - (WIDEST - width) } else { a.trailing_zeros().min(width) }
                        .into(),
                )
            })?,
            // "The shift argument is treated as an unsigned amount modulo the element size of the arguments."
            "fshl" | "fshr" => self.integers(site, false, |[a, b, amount], width| {
                let amount = small(amount % u128::from(width));
                let left = if name == "fshl" { amount } else { width - amount };
                number(a.unbounded_shl(left) & ones(width) | b.unbounded_shr(width - left))
            })?,
            // "If the set bit positions in `mask` are p0, p1, ..., pk, then the result bit i equals bit pi of `val`."
            "pext" | "pdep" => self.integers(site, false, |[a, mask], width| {
                let positions = (0u32..).zip((0..width).filter(|position| mask >> position & 1 == 1));
                let moves = positions.map(|(low, high)| if name == "pext" { (high, low) } else { (low, high) });
                number(moves.fold(0, |bits, (from, to)| bits | (a >> from & 1) << to))
            })?,
            // "The upper N-bit half of the 2N-bit product."
            "smulh" | "umulh" => self.integers(site, false, |operands, width| {
                let [a, b] = operands.map(|it| if is_signed { BigInt::from(signed(it, width)) } else { it.into() });
                number(u128::try_from((a * b) >> width & BigInt::from(ones(width))).unwrap_or_default())
            })?,
            "masked.udiv" => self.masked_division(BinaryOp::UDiv, site)?,
            "masked.sdiv" => self.masked_division(BinaryOp::SDiv, site)?,
            "masked.urem" => self.masked_division(BinaryOp::URem, site)?,
            "masked.srem" => self.masked_division(BinaryOp::SRem, site)?,
            "sadd.with.overflow" | "uadd.with.overflow" | "ssub.with.overflow" | "usub.with.overflow"
            | "smul.with.overflow" | "umul.with.overflow" => {
                let mut value =
                    self.integers(site, false, |[a, b], width| number(overflowing(arithmetic(name), a, b, width).0))?;
                let flags = self.integers(site, false, |[a, b], width| {
                    let (_, unsigned, signed) = overflowing(arithmetic(name), a, b, width);
                    number(u128::from(if is_signed { signed } else { unsigned }))
                })?;
                value.iter().for_each(|lane| self.tie(lane));
                value.extend(flags.iter().map(|flag| flag.map_bits(|bits| bits & 1)));
                value
            }
            "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat" => self.integers(site, false, |[a, b], width| {
                let op = arithmetic(name);
                let (result, unsigned, signed) = overflowing(op, a, b, width);
                let is_low = if is_signed { a >= sign_bit(width) } else { op == BinaryOp::Sub };
                number(if is_signed && signed || !is_signed && unsigned {
                    limit(is_signed, is_low, width)
                } else {
                    result
                })
            })?,
            "sshl.sat" | "ushl.sat" => self.integers(site, true, |[a, b], width| {
                poison_if(b >= width.into(), "", "the shift amount is not less than the width")?;
                let result = a << b & ones(width);
                let is_kept = if is_signed { signed(result, width) >> b == signed(a, width) } else { result >> b == a };
                number(if is_kept { result } else { limit(is_signed, is_signed && a >= sign_bit(width), width) })
            })?,
            _ => return Ok(None),
        }))
    }
}
