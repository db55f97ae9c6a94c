//! "Conversion Operations".

use llrefine_ir::{CastOp, FastMath, Flags, Operand, Type};

use crate::bits::{ones, sign_bit, signed, small, wrap};
use crate::machine::{Machine, poison_if};
use crate::stop::{Result, cause, unmodelled};
use crate::value::{Member, Provenance, Scalar, Value};

impl<'m> Machine<'m, '_> {
    #[inline]
    pub(super) fn cast(
        &mut self,
        ty: &'m Type,
        op: CastOp,
        flags: Flags,
        fast_math: FastMath,
        value: &'m Operand,
    ) -> Result<Value> {
        let source = self.type_of(value);
        let (from, to) = (self.width(source)?, self.width(ty)?);
        match op {
            CastOp::Trunc => self.lanewise(ty, [value], |this, operand @ [it]| {
                let may_be_poison = || (flags.nuw || flags.nsw) && it.varying() >> (to - u32::from(flags.nsw)) != 0;
                this.apply(
                    operand,
                    || (it.varying() & ones(to), may_be_poison()),
                    |[Member { bits, .. }]| {
                        let short = bits & ones(to);
                        poison_if(flags.nuw && short != bits, "nuw", "a dropped bit is set")?;
                        poison_if(
                            flags.nsw && signed(short, to) != signed(bits, from),
                            "nsw",
                            "a dropped bit differs from the sign",
                        )?;
                        Ok(short.into())
                    },
                )
            }),
            CastOp::ZExt => self.lanewise(ty, [value], |this, operand @ [it]| {
                this.apply(
                    operand,
                    || (it.varying(), flags.nneg && it.varying() >= sign_bit(from)),
                    |[member]| {
                        poison_if(flags.nneg && member.bits >= sign_bit(from), "nneg", "the operand is negative")?;
                        Ok(member.bits.into())
                    },
                )
            }),
            CastOp::SExt => self.lanewise(ty, [value], |_, [it]| Ok(it.map_bits(|bits| wrap(signed(bits, from), to)))),
            CastOp::FpTrunc | CastOp::FpExt | CastOp::FpToUi | CastOp::FpToSi | CastOp::UiToFp | CastOp::SiToFp => {
                self.float_cast(ty, op, flags, fast_math, value)
            }
            CastOp::PtrToInt | CastOp::PtrToAddr => {
                self.require_integral(source)?;
                let exposes = op == CastOp::PtrToInt;
                self.lanewise(ty, [value], |this, [it]| Ok(this.address(it, to.min(from), exposes)))
            }
            CastOp::IntToPtr => {
                self.require_integral(ty)?;
                self.lanewise(ty, [value], |_, [it]| {
                    Ok(it.map_bits(|bits| bits & ones(to)).map_provenance(|_| Provenance::WILD))
                })
            }
            CastOp::BitCast => {
                let lanes = self.operand(value)?;
                if source.holds_bytes() || ty.holds_bytes() {
                    return self.reinterpret(&lanes, source, ty);
                }
                self.regroup(&lanes, from, to)
            }
            // "The optional `nonnull` flag asserts that `ptrval` is not the null value of its source address space."
            CastOp::AddrSpaceCast => self.lanewise(ty, [value], |this, [it]| match () {
                () if it.is_poison() => Ok(it.clone()),
                () if flags.nonnull && *it == Scalar::default() => {
                    Ok(this.poison(cause("nonnull", "the pointer is null")))
                }
                () => unmodelled("`addrspacecast`"),
            }),
        }
    }

    fn require_integral(&self, ty: &Type) -> Result<()> {
        match ty.scalar() {
            Type::Ptr(space) if self.module.layout.pointer(*space).non_integral => {
                unmodelled("the address of a non-integral pointer")
            }
            _ => Ok(()),
        }
    }

    /// "The conversion is done as if the value had been stored to memory and read back." So lane zero has the least
    /// significant bits on a little-endian target, and the most significant on a big-endian one.
    pub fn regroup(&mut self, lanes: &[Scalar], from: u32, to: u32) -> Result<Value> {
        if from == to {
            return Ok(lanes.iter().cloned().collect());
        }
        let (total, mut ordered) = (small(lanes.len()) * from, lanes.to_vec());
        if self.memory.big_endian {
            ordered.reverse();
        }
        let mut result = Value::new();
        for start in (0..total).step_by(to as usize) {
            let piece = |lane: u32| {
                let (drop, raise) = (start.saturating_sub(lane * from), (lane * from).saturating_sub(start));
                ordered[lane as usize].map_bits(|bits| bits >> drop << raise & ones(to))
            };
            let pieces: Vec<_> = (start / from..(start + to).div_ceil(from)).map(piece).collect();
            self.require_untied(&pieces)?;
            result.push(pieces.iter().fold(Scalar::default(), |all, piece| all.join(piece)));
        }
        if !to.is_multiple_of(from) {
            lanes.iter().for_each(|lane| self.tie(lane));
        }
        if self.memory.big_endian {
            result.reverse();
        }
        Ok(result)
    }
}
