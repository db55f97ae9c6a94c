//! Values as bytes: how they are laid out, and how inputs and initialisers come to be in memory.

use llrefine_ir::{Constant, ConstantKind, Type};
use smallvec::SmallVec;

use super::objects::{Backing, Byte, Kind};
use crate::bits::{WIDEST, index, ones, small};
use crate::host::{Datum, Owner, Request};
use crate::machine::Machine;
use crate::outcome::Write;
use crate::stop::{Result, cause, unmodelled};
use crate::value::{Member, Provenance, Scalar, Unlisted, Value};

pub(crate) type Bytes = SmallVec<[Byte; 16]>;

const BYTE: Type = Type::Int(8);

impl<'m> Machine<'m, '_> {
    /// The bytes of an object, with no check.
    pub fn read_bytes(&mut self, object: u32, address: u64, len: u64) -> Result<Bytes> {
        let (mut bytes, backing) = (Bytes::new(), self.memory.objects[object as usize].backing);
        while (bytes.len() as u64) < len {
            let at = address + bytes.len() as u64;
            let cells = self.memory.cells(object, at, len - bytes.len() as u64);
            bytes.extend(cells.iter().zip(at..).map(|(cell, at)| backing.under(cell.byte, at)));
        }
        for (byte, at) in bytes.iter_mut().zip(address..).filter(|it| *it.0 == Byte::Unset) {
            let Backing::Initialiser(constant) = backing else {
                return unmodelled(format!("the contents of @{}", self.memory.objects[object as usize].name));
            };
            if self.memory.cells(object, at, 1)[0].byte == Byte::Unset {
                self.initialise(object, constant, self.memory.objects[object as usize].base, at)?;
            }
            *byte = self.memory.cells(object, at, 1)[0].byte;
        }
        Ok(bytes)
    }

    /// Overwrites bytes of an object, with no check.
    pub fn write_bytes(&mut self, object: u32, address: u64, bytes: &[Byte]) -> Result<()> {
        let it = &self.memory.objects[object as usize];
        let (shared, backing, site) = (it.shared, it.backing, self.frame.site);
        let (mut done, mut is_invariant) = (0, false);
        while done < bytes.len() {
            let at = address + done as u64;
            for (cell, address) in self.memory.cells(object, at, (bytes.len() - done) as u64).iter_mut().zip(at..) {
                if let Some(shared) = shared.filter(|_| !cell.is_dirty) {
                    let before = backing.under(cell.byte, address);
                    self.writes.push((object, Write { object: shared, address, before, after: before, site }));
                }
                is_invariant |= cell.is_invariant && cell.byte != bytes[done];
                (cell.byte, cell.is_written, cell.is_dirty) = (bytes[done], true, true);
                done += 1;
            }
        }
        if is_invariant { self.doubt("a write to memory that `!invariant.load` has read") } else { Ok(()) }
    }

    /// The changes to shared objects since the last time that they were taken.
    pub fn take_writes(&mut self) -> Vec<Write> {
        let mut writes = Vec::new();
        for (object, write) in std::mem::take(&mut self.writes) {
            if self.memory.objects[object as usize].is_live {
                let cell = &mut self.memory.cells(object, write.address, 1)[0];
                cell.is_dirty = false;
                writes.push(Write { after: cell.byte, ..write });
            }
        }
        self.memory.used += size_of_val(writes.as_slice()) as u64;
        writes
    }

    /// Puts in place the part of an initialiser, which starts at `start`, that holds the address `wanted`.
    fn initialise(&mut self, object: u32, constant: &'m Constant, start: u64, wanted: u64) -> Result<()> {
        let offset = wanted - start;
        let mut bytes = Bytes::new();
        let mut at = wanted;
        match (&constant.kind, &constant.ty) {
            (ConstantKind::Zero, _) => bytes.push(Byte::Bits(0)),
            (ConstantKind::Undef, _) => bytes.push(Byte::Uninitialised),
            (ConstantKind::Bytes(text), _) if index(offset) < text.len() => bytes.push(Byte::Bits(text[index(offset)])),
            (ConstantKind::Aggregate(elements), Type::Array { stride, len, .. }) if offset < stride * len => {
                return self.initialise(object, &elements[index(offset / stride)], wanted - offset % stride, wanted);
            }
            (ConstantKind::Aggregate(elements), Type::Struct { fields, .. }) if !fields.is_empty() => {
                let field = fields.partition_point(|field| field.offset <= offset) - 1;
                return self.initialise(object, &elements[field], start + fields[field].offset, wanted);
            }
            _ if offset >= self.module.layout.store_size(&constant.ty) => bytes.push(Byte::Uninitialised),
            _ => {
                let value = self.constant(constant)?;
                (bytes, at) = (self.encode(&constant.ty, &value)?, start);
            }
        }
        for (byte, at) in bytes.into_iter().zip(at..) {
            let cell = &mut self.memory.cells(object, at, 1)[0];
            if cell.byte == Byte::Unset {
                cell.byte = byte;
            }
        }
        Ok(())
    }

    /// Where each scalar of a type starts, with its type. Lanes that do not fill whole bytes count as one integer.
    fn places(&self, ty: &'m Type, start: usize, out: &mut Vec<(usize, &'m Type)>) -> Result<()> {
        match ty {
            _ if ty.lane_count() == 0 => {}
            Type::Array { element, len, stride } => {
                (0..*len).try_for_each(|at| self.places(element, start + index(at * stride), out))?;
            }
            Type::Struct { fields, .. } => {
                fields.iter().try_for_each(|field| self.places(&field.ty, start + index(field.offset), out))?;
            }
            Type::Vector { element, len, .. } if self.width(ty)?.is_multiple_of(8) => {
                let stride = self.width(ty)? as usize / 8;
                out.extend((0..*len as usize).map(|lane| (start + lane * stride, &**element)));
            }
            _ => out.push((start, ty)),
        }
        Ok(())
    }

    fn packed_width(&self, ty: &Type) -> Result<u32> {
        let total = self.width(ty)?.saturating_mul(small(ty.lane_count()));
        if total > WIDEST { unmodelled(format!("{ty} in memory")) } else { Ok(total) }
    }

    /// Whether a type does not fill its bytes, and is stored as if by a `zext`. The layout of a vector stays unspecified.
    pub(super) fn is_zero_extended(&self, ty: &Type) -> bool {
        matches!(ty, Type::Int(width) if !width.is_multiple_of(8)) && self.rules.clears_spare_bits()
    }

    /// "When writing a value of a type like `i20` with a size that is not an integral number of bytes, it is unspecified
    /// what happens to the extra bits." Zeros are one thing that may happen.
    fn split_stored(&mut self, ty: &Type, scalar: &Scalar, width: u32) -> impl Fn(u8) -> Byte + use<> {
        let (whole, own) = (width.next_multiple_of(8), scalar.unlisted());
        if whole == width || !self.config.covers_all || scalar.is_poison() || self.is_zero_extended(ty) {
            return self.memory.split(scalar, width);
        }
        let unlisted = Unlisted { bits: own.bits | ones(whole) & !ones(width), undef: true, ..own };
        self.memory.split(&Scalar::set(scalar.members().into_vec(), unlisted), width)
    }

    /// The bytes that a store writes. "Padding is filled with undef."
    pub fn encode(&mut self, ty: &'m Type, value: &[Scalar]) -> Result<Bytes> {
        if let (Type::Int(_) | Type::Float(_) | Type::Ptr(_), [scalar]) = (ty, value) {
            let width = self.width(ty)?;
            return Ok((0..).take(width.div_ceil(8) as usize).map(self.split_stored(ty, scalar, width)).collect());
        }
        let (mut places, mut rest) = (Vec::new(), value);
        self.places(ty, 0, &mut places)?;
        let mut bytes = Bytes::from_elem(Byte::Uninitialised, index(self.module.layout.store_size(ty)));
        for (start, ty) in places {
            let lanes;
            (lanes, rest) = rest.split_at(index(ty.lane_count()));
            if lanes.len() > 1 && lanes.iter().any(|lane| !lane.is_plain()) {
                return unmodelled("poison or undef in lanes that share a byte");
            }
            let width = self.packed_width(ty)?;
            let packed = self.regroup(lanes, self.width(ty)?, width)?;
            let split = self.split_stored(ty, &packed[0], width);
            (0..).take(width.div_ceil(8) as usize).for_each(|at| bytes[start + usize::from(at)] = split(at));
        }
        Ok(bytes)
    }

    /// The value that a load gives. Inputs among the bytes are filled in, at the types that are read.
    pub fn decode(&mut self, ty: &'m Type, bytes: &mut [Byte]) -> Result<Value> {
        if matches!(ty, Type::Int(_) | Type::Float(_) | Type::Ptr(_)) {
            return Ok(self.decode_lane(ty, self.width(ty)?, bytes, Some(0))?.into());
        }
        let (mut places, mut value) = (Vec::new(), Value::new());
        self.places(ty, 0, &mut places)?;
        for (start, ty) in places {
            let width = self.packed_width(ty)?;
            let bytes = &mut bytes[start..][..width.div_ceil(8) as usize];
            if !matches!(ty, Type::Vector { .. }) {
                value.push(self.decode_lane(ty, width, bytes, Some(value.len()))?);
                continue;
            }
            let packed = self.decode_scalar(&Type::Int(width), width, bytes, None)?;
            if !packed.is_plain() {
                return unmodelled("poison or undef in lanes that share a byte");
            }
            value.extend(self.regroup(&[packed], width, self.width(ty)?)?);
        }
        Ok(value)
    }

    #[inline]
    fn decode_lane(&mut self, ty: &Type, width: u32, bytes: &mut [Byte], lane: Option<usize>) -> Result<Scalar> {
        if let Type::Byte { .. } = ty {
            self.fill(&BYTE, 8, bytes, lane)?;
            return self.byte_lane(bytes[0]);
        }
        if !self.is_zero_extended(ty) {
            return self.decode_scalar(ty, width, bytes, lane);
        }
        // "A non-byte-sized load behaves like a byte-sized load followed by a `trunc nuw` operation."
        self.fill(ty, width, bytes, lane)?;
        let whole = self.decode_scalar(ty, width.next_multiple_of(8), bytes, lane)?;
        let short = whole.map_bits(|bits| bits & ones(width));
        Ok(match (whole.bits | whole.varying()) > ones(width) {
            true if whole.is_plain() => self.poison(cause("", "a bit that the type does not fill is set")),
            true => self.loosen(short, Unlisted { poison: true, ..Unlisted::NONE }, "spare bits that are undef"),
            false => short,
        })
    }

    /// "The byte type represents raw memory data in SSA registers."
    pub fn byte_lane(&mut self, byte: Byte) -> Result<Scalar> {
        if let Byte::Pointer { bits, index, provenance } = byte {
            return Ok(Scalar::pointer_part(bits, index, provenance));
        }
        let lane = self.memory.scalar(byte).unwrap_or_else(|| self.uninitialised(8));
        if lane.provenance != Provenance::NONE {
            return unmodelled("a byte of a pointer with several members");
        }
        if matches!(byte, Byte::Special { scalar, .. } if self.memory.specials[scalar as usize].1 > 8) {
            self.tie(&lane);
        }
        Ok(lane)
    }

    /// The provenance of bytes that are not one whole pointer, or are not read as one.
    fn punned(&mut self, ty: &Type, bits: u128, bytes: &[Byte], whole: Option<Provenance>) -> Result<Provenance> {
        if !self.rules.needs_whole_pointer() {
            // LangRef leaves open what becomes of provenance in an integer. Here it survives a copy, and nothing else.
            for byte in bytes {
                if let Byte::Pointer { provenance, .. } = *byte {
                    self.expose(provenance);
                }
            }
            return Ok(whole.unwrap_or(if ty.is_pointer() && bits != 0 { Provenance::WILD } else { Provenance::NONE }));
        }
        // "The result is a pointer with the address given by the integer value of the input, and without provenance."
        self.note("bytes that are read as a pointer, or a pointer that is read as a number");
        let object = |(at, byte): (u8, &Byte)| match *byte {
            Byte::Pointer { index, provenance, .. } if index == at => Some(provenance.object),
            _ => None,
        };
        let mut objects = (0..).zip(bytes).map(object);
        let first = objects.next().flatten();
        if ty.is_pointer() && first.is_some() && objects.all(|it| it == first) {
            return unmodelled("whether the bytes of pointers to one object are those of one pointer");
        }
        Ok(Provenance::NONE)
    }

    fn decode_scalar(&mut self, ty: &Type, width: u32, bytes: &mut [Byte], lane: Option<usize>) -> Result<Scalar> {
        let len = small(bytes.len());
        let (mut bits, mut is_number) = (0, true);
        for (position, byte) in (0..).zip(&*bytes) {
            match *byte {
                Byte::Bits(part) => bits |= u128::from(part) << self.memory.shift(position, len),
                Byte::Pointer { bits: part, .. } => {
                    (bits, is_number) = (bits | u128::from(part) << self.memory.shift(position, len), false);
                }
                Byte::Unread { .. } => {
                    self.fill(ty, width, bytes, lane)?;
                    return self.decode_scalar(ty, width, bytes, lane);
                }
                Byte::Unset | Byte::Uninitialised | Byte::Special { .. } => {
                    return self.decode_special(ty, width, bytes, lane);
                }
            }
        }
        if bits > ones(width) {
            self.doubt("a load of a type that does not fill its bytes, from bytes that another type has written")?;
        }
        let (bits, is_pointer) = (bits & ones(width), matches!(ty, Type::Ptr(_)));
        let whole = match bytes[0] {
            Byte::Pointer { provenance, .. } if len * 8 == self.module.layout.pointer(0).width => {
                let is_next = |(at, byte): (u8, &Byte)| matches!(*byte, Byte::Pointer { index, provenance: own, .. } if index == at && own == provenance);
                (0..).zip(&*bytes).all(is_next).then_some(provenance)
            }
            _ => None,
        };
        if is_pointer && let Some(provenance) = whole {
            return Ok(Member { bits, provenance }.into());
        }
        if is_number && (!is_pointer || bits == 0) {
            return Ok(bits.into());
        }
        let mut scalar = Scalar::from(Member { bits, provenance: self.punned(ty, bits, bytes, whole)? });
        for byte in &*bytes {
            if let Byte::Pointer { provenance, .. } = *byte {
                self.note("a pointer that is read as a number");
                if self.memory.object(provenance).is_some_and(|it| it.kind != Kind::Foreign) {
                    scalar = self.loosen(scalar, Unlisted::bits(ones(width)), "the address of an object");
                }
            }
        }
        Ok(scalar)
    }

    /// Poison that comes from uninitialised memory begins at the load.
    fn uninitialised(&self, width: u32) -> Scalar {
        let value = self.rules.uninitialised(width);
        value.origin().map_or(value, |origin| self.poison(origin.cause))
    }

    #[cold]
    fn decode_special(&mut self, ty: &Type, width: u32, bytes: &mut [Byte], lane: Option<usize>) -> Result<Scalar> {
        if bytes.iter().all(|byte| *byte == Byte::Uninitialised) {
            return Ok(self.uninitialised(width));
        }
        self.fill(ty, width, bytes, lane)?;
        let follows = |one: &Byte, next: &Byte| match (*one, *next) {
            (Byte::Special { index, scalar }, next) => next == Byte::Special { index: index + 1, scalar },
            (one, next) => one == Byte::Uninitialised && next == one,
        };
        let (len, mut position, mut pieces) = (small(bytes.len()), 0, Vec::new());
        for group in bytes.chunk_by(follows) {
            let count = small(group.len());
            let lowest = |first: u32, len| self.memory.shift(first, len).min(self.memory.shift(first + count - 1, len));
            let piece = match group[0] {
                Byte::Special { index, scalar } => {
                    let (whole, own) = &self.memory.specials[scalar as usize];
                    if count == len && *own == width && (whole.provenance == Provenance::NONE || ty.is_pointer()) {
                        return Ok(if width.is_multiple_of(8) {
                            whole.clone()
                        } else {
                            whole.map_bits(|bits| bits & ones(width))
                        });
                    }
                    let shift = lowest(index.into(), own.div_ceil(8));
                    whole.map_bits(|bits| bits >> shift & ones(8 * count)).map_provenance(|_| whole.provenance)
                }
                other => self.memory.scalar(other).unwrap_or_else(|| self.uninitialised(8 * count)),
            };
            if piece.provenance != Provenance::NONE && !piece.is_poison() {
                if ty.is_pointer() && !bytes.iter().any(|&it| self.memory.scalar(it).is_some_and(|it| it.is_poison())) {
                    return unmodelled("part of a pointer beside undef");
                }
                self.doubt("part of a pointer beside undef")?;
            }
            let shift = self.memory.shift(position, len).min(self.memory.shift(position + count - 1, len));
            pieces.push(piece.map_bits(|bits| bits << shift & ones(width)));
            position += count;
        }
        self.require_untied(&pieces)?;
        let joined = pieces.iter().fold(Scalar::default(), |all, piece| all.join(piece));
        self.tie(&joined);
        Ok(joined)
    }

    /// Replaces the inputs among some bytes by what they hold.
    pub fn fill(&mut self, ty: &Type, width: u32, bytes: &mut [Byte], lane: Option<usize>) -> Result<()> {
        if let Byte::Unread { space, offset } = bytes[0]
            && bytes.iter().zip(offset..).all(|(byte, offset)| *byte == Byte::Unread { space, offset })
        {
            self.request_memory(space, offset, ty, width, lane);
        }
        let mut last = None;
        for byte in bytes {
            let Byte::Unread { space, offset } = *byte else { continue };
            let known = |this: &Self| this.world.as_deref()?.byte(space, offset);
            let found = known(self).or_else(|| {
                self.request_memory(space, offset, &BYTE, 8, None);
                known(self)
            });
            let Some(((entry, index), world)) = found.zip(self.world.as_deref()) else {
                return unmodelled("memory as an input");
            };
            let split = match last.take() {
                Some((same, split)) if same == entry => split,
                _ => {
                    let (datum, width) = (world.entries()[entry].datum.clone(), world.entries()[entry].width);
                    let scalar = self.datum(&datum, width)?;
                    self.memory.split(&scalar, width)
                }
            };
            *byte = split(index);
            last = Some((entry, split));
        }
        Ok(())
    }

    fn request_memory(&mut self, space: u32, offset: i32, ty: &Type, width: u32, lane: Option<usize>) {
        if let Some(world) = self.world.as_deref_mut().filter(|world| world.byte(space, offset).is_none()) {
            let (key, site) = (&world.memory_key(space, offset), self.frame.site);
            world.fill(space, offset, &Request { key, ty, width, site, lane, is_fresh: false }, self.host);
        }
    }

    /// An input as a scalar.
    pub fn datum(&mut self, datum: &Datum, width: u32) -> Result<Scalar> {
        let pointer = match datum {
            Datum::Bits(_) | Datum::Undef | Datum::Set(_) | Datum::Poison => {
                return Ok(datum.number(width).unwrap_or_default());
            }
            Datum::Pointer(Owner::Foreign(number), address) => self.foreign_pointer(*number, *address)?,
            Datum::Pointer(Owner::Symbol(name), offset) => {
                let start = self.symbol(name)?;
                Member { bits: (start.bits + u128::from(*offset)) & ones(width), ..start }
            }
        };
        if pointer.bits > ones(width) { unmodelled("a narrow pointer as an input") } else { Ok(pointer.into()) }
    }
}
