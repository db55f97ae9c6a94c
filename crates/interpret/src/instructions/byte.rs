//! The byte type: casts, `bitextract` and `bitinsert`. A value has a lane for each byte, in the order of memory.
//!
//! A byte is poison as a whole, so whatever would make only some of its bits poison is not modelled.

use std::ops::Range;

use llrefine_ir::{Call, Operand, Type};

use crate::bits::{index, ones, small};
use crate::machine::Machine;
use crate::stop::{Result, cause, unmodelled};
use crate::value::{Provenance, Scalar, Value};

impl<'m> Machine<'m, '_> {
    /// "The conversion is done as if the value had been stored to memory and read back."
    pub(super) fn reinterpret(&mut self, lanes: &[Scalar], from: &'m Type, to: &'m Type) -> Result<Value> {
        let mut bytes = self.encode(from, lanes)?;
        self.decode(to, &mut bytes)
    }

    /// The one pointer that a value is, or that its bytes make up.
    pub fn pointer_in(&mut self, ty: &'m Type, value: &Value) -> Result<Option<Scalar>> {
        let is_next = |(at, lane): (u8, &Scalar)| {
            lane.is_plain() && lane.position() == Some(at) && lane.provenance == value[0].provenance
        };
        Ok(match ty {
            Type::Ptr(_) => value.first().filter(|it| it.is_plain()).cloned(),
            Type::Vector { .. }
                if small(value.len()) == self.module.layout.pointer(0).width / 8 && (0..).zip(value).all(is_next) =>
            {
                self.reinterpret(value, ty, &Type::Ptr(0))?.pop()
            }
            _ => None,
        })
    }

    /// The result of a call that stands for `bitextract` or `bitinsert`.
    #[inline]
    pub(super) fn bit_range(&mut self, call: &'m Call, ty: &'m Type) -> Result<Option<Value>> {
        let (name, source, inserted, offset) = match &call.arguments[..] {
            [source, offset] => ("llvm.bitextract", source, None, offset),
            [source, inserted, offset] => ("llvm.bitinsert", source, Some(inserted), offset),
            _ => return Ok(None),
        };
        if call.callee_name() != Some(name) || self.module.function(name).is_some() {
            return Ok(None);
        }
        let (whole, part) = (self.type_of(source), inserted.map_or(ty, |it| self.type_of(it)));
        let is_bytes =
            |ty: &Type| matches!(ty, Type::Vector { element, .. } if **element == Type::Byte { element_width: None });
        let is_scalar = is_bytes(part) || matches!(part, Type::Int(_) | Type::Float(_) | Type::Ptr(_));
        if !is_bytes(whole) || !is_scalar || *self.type_of(offset) != Type::Int(32) {
            return unmodelled(format!("`{}` on {whole} and {part}", &name["llvm.".len()..]));
        }
        let (mut lanes, offset) = (self.operand(source)?, self.scalar(offset)?);
        let start = index(offset.bits);
        let bits = start..start + self.width(part)? as usize * index(part.lane_count());
        // "If `offset + bitwidth(ty)` is greater than `bitwidth(source)`, poison value is returned."
        if offset.is_poison() || offset.is_plain() && bits.end > 8 * lanes.len() {
            let poison = self.poison(cause("", "the offset is poison, or the bits lie past the end"));
            return Ok(Some(Value::from_elem(poison, self.lanes(ty)?.len())));
        }
        if !offset.is_plain() {
            return unmodelled("an offset with several members");
        }
        // "Bit 0 is the least significant bit."
        let (first, last) = (bits.start / 8, bits.end.div_ceil(8));
        let covered = if self.memory.big_endian { lanes.len() - last..lanes.len() - first } else { first..last };
        let (covered, bits) = (&mut lanes[covered], bits.start % 8..bits.end - 8 * first);
        let Some(inserted) = inserted else { return self.extract_bits(covered, bits, ty).map(Some) };
        self.insert_bits(covered, bits, inserted)?;
        Ok(Some(lanes))
    }

    /// Some bytes as one integer.
    fn joined(&mut self, lanes: &[Scalar]) -> Result<Scalar> {
        if lanes.len() > size_of::<u128>() || lanes.iter().any(|it| it.provenance != Provenance::NONE) {
            return unmodelled("bits that straddle the bytes of a pointer, or so many bytes");
        }
        Ok(self.regroup(lanes, 8, 8 * small(lanes.len()))?.swap_remove(0))
    }

    fn extract_bits(&mut self, lanes: &[Scalar], bits: Range<usize>, ty: &'m Type) -> Result<Value> {
        if bits == (0..8 * lanes.len()) {
            let mut bytes: Vec<_> = lanes.iter().map(|lane| self.memory.split(lane, 8)(0)).collect();
            return self.decode(ty, &mut bytes);
        }
        if !matches!(ty, Type::Int(_) | Type::Float(_)) {
            return unmodelled("a pointer or bytes that start inside a byte");
        }
        Ok(self.joined(lanes)?.map_bits(|all| all >> bits.start & ones(small(bits.len()))).into())
    }

    fn insert_bits(&mut self, lanes: &mut [Scalar], bits: Range<usize>, inserted: &'m Operand) -> Result<()> {
        let (ty, value) = (self.type_of(inserted), self.operand(inserted)?);
        if bits == (0..8 * lanes.len()) {
            for (lane, byte) in lanes.iter_mut().zip(self.encode(ty, &value)?) {
                *lane = self.byte_lane(byte)?;
            }
            return Ok(());
        }
        let (old, new) = (self.joined(lanes)?, &value[0]);
        if value.len() > 1 || !old.is_plain() || !new.is_plain() || new.provenance != Provenance::NONE {
            return unmodelled("poison, undef or a pointer in part of a byte");
        }
        let all = old.bits & !(ones(small(bits.len())) << bits.start) | new.bits << bits.start;
        let cut = self.regroup(&[all.into()], 8 * small(lanes.len()), 8)?;
        lanes.clone_from_slice(&cut);
        Ok(())
    }
}
