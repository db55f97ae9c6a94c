//! Conversions between integers, and `bitcast`.

use llrefine_ir::{CastOp, FastMath, Flags, Operand, Type};
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::stop::Result;
use crate::value::{any_poison, join, split};
use crate::{Lane, PairContext, Side, Value};

impl<'a> Encoder<'a, '_> {
    pub fn cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        fast_math: FastMath,
        operand: &'a Operand,
        ty: &'a Type,
    ) -> Result<Value> {
        let (t, from, width) = (self.t, self.type_of(operand), self.context.layout.width(ty.scalar()));
        let mut value = self.operand(operand)?;
        for lane in &mut value {
            let negative = self.flag(flags.nneg, "nneg", "the operand is negative", |t| t.is_negative(lane.bits));
            let null = self.flag(flags.nonnull, "nonnull", "the operand is null", |t| t.is_zero(lane.bits));
            *lane = lane.or_poison(t, t.or(negative, null));
        }
        let each = |convert: &mut dyn FnMut(Lane) -> Lane| Ok(value.iter().copied().map(convert).collect());
        match op {
            CastOp::Trunc => each(&mut |lane| {
                let (bits, wide) = (t.trunc(lane.bits, width), t.width(lane.bits));
                let nuw = self.flag(flags.nuw, "nuw", "a set bit is cut off", |t| t.ne(t.zext(bits, wide), lane.bits));
                let nsw =
                    self.flag(flags.nsw, "nsw", "the signed value changes", |t| t.ne(t.sext(bits, wide), lane.bits));
                Lane::new(bits, t.any([lane.poison, nuw, nsw]))
            }),
            CastOp::ZExt => each(&mut |lane| Lane::new(t.zext(lane.bits, width), lane.poison)),
            CastOp::SExt => each(&mut |lane| Lane::new(t.sext(lane.bits, width), lane.poison)),
            CastOp::BitCast if from.holds_bytes() || ty.holds_bytes() => Ok(self.reinterpret(&value, from, ty)),
            CastOp::BitCast if ty.is_pointer() => Ok(value),
            CastOp::BitCast => Ok(self.context.regroup(&value, width)),
            CastOp::PtrToInt | CastOp::PtrToAddr => {
                each(&mut |lane| self.pointer_to_integer(lane, from, op == CastOp::PtrToInt, width))
            }
            CastOp::IntToPtr => self.integer_to_pointer(operand, &value, ty),
            CastOp::AddrSpaceCast => each(&mut |lane| self.change_address_space(lane, from, ty)),
            CastOp::FpTrunc | CastOp::FpExt | CastOp::FpToUi | CastOp::FpToSi | CastOp::UiToFp | CastOp::SiToFp => {
                self.float_cast(op, fast_math, &value, from, ty)
            }
        }
    }

    /// `freeze` keeps the bits of a byte that are not poison, and here a byte is poison as a whole. So the source may
    /// choose a byte only if the target freezes that byte too.
    pub fn note_frozen_bytes(&mut self, value: &[Lane], ty: &Type) {
        let bytes =
            value.iter().zip(ty.lanes()).filter(|(lane, scalar)| scalar.holds_bytes() && lane.poison != Term::TRUE);
        for (&lane, _) in bytes {
            let frozen = &mut self.context.choices.borrow_mut().frozen_bytes;
            if self.side == Side::Target {
                frozen.push(lane);
            } else if !frozen.contains(&lane) {
                let is_poison = self.t.and(self.reach, self.context.member(lane.poison));
                self.run
                    .unchecked_obligations
                    .push((is_poison, "poison in only some bits of a byte is not modelled".into()));
            }
        }
    }
}

impl PairContext<'_> {
    /// The same bits in lanes of another width. A lane is poison if any lane that it overlaps is.
    pub(crate) fn regroup(&self, value: &[Lane], width: u32) -> Value {
        let (t, old) = (self.t, self.t.width(value[0].bits));
        if old == width {
            return value.to_vec();
        }
        let mut lanes = value.to_vec();
        if self.layout.big_endian {
            lanes.reverse();
        }
        let pieces = split(t, join(t, lanes.iter().map(|lane| lane.bits)), width);
        let lane = |(index, bits): (u32, _)| {
            let overlapped = (index * width / old) as usize..=((index * width + width - 1) / old) as usize;
            Lane::new(bits, any_poison(t, &lanes[overlapped]))
        };
        let mut regrouped: Value = (0..).zip(pieces).map(lane).collect();
        if self.layout.big_endian {
            regrouped.reverse();
        }
        regrouped
    }
}
