//! `load` and `store`, and the conditions that every access must meet.

use llrefine_ir::{AccessMode, Metadata, Operand, Ordering, Type};

use super::bytes::Bytes;
use super::objects::{Backing, Byte, Cell, Kind};
use crate::bits::{index, low64};
use crate::host::Key;
use crate::machine::Machine;
use crate::outcome::Action;
use crate::stop::{Result, cause, undefined, unmodelled};
use crate::value::{Member, Provenance, Scalar, Value};

/// How an access is made.
#[derive(Clone, Copy)]
pub(crate) struct Mode<'m> {
    pub align: u64,
    /// It is neither volatile nor atomic.
    pub is_simple: bool,
    pub is_volatile: bool,
    pub metadata: Option<&'m Metadata>,
}

impl<'m> Mode<'m> {
    pub const PLAIN: Self = Self { align: 1, is_simple: true, is_volatile: false, metadata: None };

    pub fn of(mode: &AccessMode, metadata: Option<&'m Metadata>) -> Self {
        let is_simple = !mode.volatile && mode.ordering == Ordering::NotAtomic;
        Self { align: mode.align, is_simple, is_volatile: mode.volatile, metadata }
    }
}

impl<'m> Machine<'m, '_> {
    /// Whether a pointer is aligned wherever its object may have been put.
    pub fn is_aligned(&mut self, pointer: Member, align: u64) -> Result<bool> {
        if let Some(object) =
            self.memory.object(pointer.provenance).filter(|it| it.kind != Kind::Foreign && it.align < align)
        {
            match object.kind {
                _ if object.is_exposed => self.doubt("the alignment of an object")?,
                Kind::Stack => return Ok(false),
                _ if self.world.is_some() => return unmodelled("more alignment than an object is known to have"),
                _ => return Ok(false),
            }
        }
        Ok(low64(pointer.bits) & (align - 1) == 0)
    }

    /// Whether `null` may point to something.
    pub fn is_null_valid(&self, ty: &Type) -> bool {
        *ty.scalar() != Type::Ptr(0) || self.frame.function.attributes.function.null_pointer_is_valid
    }

    /// Checks that `len` bytes lie in the object that a pointer is based on.
    fn locate(&mut self, pointer: &Scalar, len: u64, mode: Mode<'m>) -> Result<Member> {
        let pointer = self.decisive(pointer, cause("", "the pointer is poison or undef"))?;
        let (pointer, address) = (self.resolve(pointer)?, low64(pointer.bits));
        let Some(object) = self.memory.object(pointer.provenance) else {
            let has_other_spaces =
                self.frame.function.locals.iter().any(|it| it.ty.is_pointer() && self.is_null_valid(&it.ty));
            return match () {
                () if mode.is_volatile || has_other_spaces || self.is_null_valid(&Type::Ptr(0)) || len == 0 => {
                    unmodelled("an access to an address outside every object")
                }
                () if address == 0 => undefined("", "the pointer is null"),
                () => undefined("", "the pointer is based on no object"),
            };
        };
        let is_vague = object.is_vague && !matches!(object.backing, Backing::Initialiser(_));
        if !address.checked_add(len).is_some_and(|end| self.reaches(pointer.provenance, address..end)) {
            return if is_vague || mode.is_volatile || len == 0 {
                unmodelled("an access past the known end of an object")
            } else {
                undefined("", "the access is out of bounds")
            };
        }
        if mode.is_volatile && !self.memory.objects[pointer.provenance.object as usize].is_live && self.world.is_some()
        {
            return unmodelled("a volatile access to a dead object");
        }
        if !self.is_aligned(pointer, mode.align)? {
            return undefined("align", "the pointer is misaligned");
        }
        Ok(pointer)
    }

    /// Reads bytes. Inputs among them are not filled in yet.
    pub fn read(&mut self, pointer: &Scalar, len: u64, mode: Mode<'m>) -> Result<(Member, Bytes)> {
        let pointer = self.locate(pointer, len, mode)?;
        self.spend(len / 8)?;
        self.reserve(len)?;
        let object = &self.memory.objects[pointer.provenance.object as usize];
        if !object.is_live {
            // "Loading from a stack object outside its lifetime is not undefined behavior and returns a poison value."
            if object.kind != Kind::Stack || object.is_popped {
                return undefined("", "the object has been freed");
            }
            let poison = self.poison(cause("", "the object is outside its lifetime"));
            return Ok((pointer, Bytes::from_elem(self.memory.split(&poison, 8)(0), index(len))));
        }
        let mut bytes = self.read_bytes(pointer.provenance.object, low64(pointer.bits), len)?;
        self.keep_promises(pointer, len, mode, Some(&mut bytes))?;
        Ok((pointer, bytes))
    }

    /// Refuses an access whose bytes alone would pass the limit on memory.
    pub fn reserve(&self, len: u64) -> Result<()> {
        let needed = len.saturating_mul(size_of::<Cell>() as u64);
        if needed > self.config.memory { Err(crate::Stop::Memory.into()) } else { Ok(()) }
    }

    /// Checks that `len` bytes may be written.
    pub fn writable(&mut self, pointer: &Scalar, len: u64, mode: Mode<'m>) -> Result<Member> {
        let pointer = self.locate(pointer, len, mode)?;
        self.spend(len / 8)?;
        let object = &self.memory.objects[pointer.provenance.object as usize];
        match () {
            () if object.is_constant && (mode.is_volatile || len == 0) => return unmodelled("a store to a constant"),
            () if object.is_constant => return undefined("", "the object is a constant"),
            () if !object.is_live => return undefined("", "the object has been freed, or is outside its lifetime"),
            () => {}
        }
        self.reserve(len)?;
        self.keep_promises(pointer, len, mode, None)?;
        Ok(pointer)
    }

    pub fn write(&mut self, pointer: &Scalar, bytes: &[Byte], mode: Mode<'m>) -> Result<()> {
        let pointer = self.writable(pointer, bytes.len() as u64, mode)?;
        self.write_bytes(pointer.provenance.object, low64(pointer.bits), bytes)
    }

    /// The cells of a scalar access that is plainly defined: it is to a live slot or variable of the run's own, within one
    /// page, and nothing has been promised about it. Most accesses of unoptimised code are so.
    #[inline]
    fn plain_cells(&mut self, pointer: &Scalar, ty: &Type, mode: Mode<'m>) -> Option<&mut [Cell]> {
        let len = match *ty {
            Type::Int(width @ (8 | 16 | 32 | 64)) => u64::from(width / 8),
            Type::Float(kind) => u64::from(kind.width() / 8),
            _ => return None,
        };
        let (object, address) = (self.memory.object(pointer.provenance)?, low64(pointer.bits));
        let is_plain = pointer.is_plain()
            && mode.metadata.is_none()
            && pointer.provenance.parameter == 0
            && self.permissions.calls.is_empty()
            && !self.memory.big_endian
            && object.is_live
            && !object.is_constant
            && !object.has_invariants
            && object.shared.is_none()
            && mode.align <= object.align
            && address.is_multiple_of(mode.align)
            && object.size.checked_sub(len).is_some_and(|last| address.wrapping_sub(object.base) <= last);
        is_plain.then(|| self.memory.cells(pointer.provenance.object, address, len)).filter(|it| it.len() as u64 == len)
    }

    pub fn read_value(&mut self, pointer: &Scalar, ty: &'m Type, mode: Mode<'m>) -> Result<Value> {
        let len = if let Type::Int(_) | Type::Float(_) | Type::Ptr(_) = ty {
            self.width(ty)?.div_ceil(8).into()
        } else {
            self.lanes(ty)?;
            self.module.layout.store_size(ty)
        };
        let (pointer, mut bytes) = self.read(pointer, len, mode)?;
        self.check_odd_width(ty, pointer, &bytes)?;
        let is_unread = |byte: &Byte| matches!(byte, Byte::Unread { .. });
        let unread = bytes.iter().any(is_unread).then(|| bytes.clone());
        let value = self.decode(ty, &mut bytes)?;
        // What has been filled in stays, so that the next load need not ask the world.
        for ((old, new), address) in unread.iter().flatten().zip(bytes).zip(low64(pointer.bits)..) {
            if is_unread(old) {
                self.memory.cells(pointer.provenance.object, address, 1)[0].byte = new;
            }
        }
        Ok(value)
    }

    /// "When loading a value of a type like `i20` with a size that is not an integral number of bytes, the result is
    /// undefined if the value was not originally written using a store of the same type."
    fn check_odd_width(&mut self, ty: &Type, pointer: Member, bytes: &[Byte]) -> Result<()> {
        let width = u64::from(self.module.layout.width(ty.scalar())) * ty.lane_count();
        if width.is_multiple_of(8) || !self.config.covers_all || self.is_zero_extended(ty) {
            return Ok(());
        }
        let object = &self.memory.objects[pointer.provenance.object as usize];
        let is_other = |(position, (byte, address)): (u8, (&Byte, u64))| match *byte {
            Byte::Special { index, scalar }
                if index == position && u64::from(self.memory.specials[scalar as usize].1) == width =>
            {
                false
            }
            _ => object.cell(address).is_some_and(|cell| cell.is_written),
        };
        if (0..=u8::MAX).zip(bytes.iter().zip(low64(pointer.bits)..)).any(is_other) {
            self.doubt("a load of an odd width from bytes that another type has written")?;
        }
        Ok(())
    }

    pub fn write_value(&mut self, pointer: &Scalar, ty: &'m Type, value: &[Scalar], mode: Mode<'m>) -> Result<()> {
        let bytes = self.encode(ty, value)?;
        self.write(pointer, &bytes, mode)
    }

    /// Whether an access is volatile, and to an address that is no memory. It is then an event, and nothing else.
    #[inline]
    fn is_device(&self, pointer: &Scalar, mode: Mode<'m>) -> bool {
        mode.is_volatile
            && self.world.is_some()
            && mode.metadata.is_none()
            && *pointer == Scalar::default()
            && self.permissions.effects() == Default::default()
            && self
                .permissions
                .calls
                .iter()
                .flat_map(|it| it.attributes)
                .flat_map(|it| &it.parameters)
                .all(|it| *it == Default::default())
    }

    /// "The location of memory pointed to is loaded."
    pub fn load(
        &mut self,
        ty: &'m Type,
        pointer: &'m Operand,
        mode: &AccessMode,
        metadata: Option<&'m Metadata>,
    ) -> Result<Value> {
        let (address, how) = (self.scalar(pointer)?, Mode::of(mode, metadata));
        let part = |bits: u128, cell: &Cell| {
            if let Byte::Bits(part) = cell.byte { Some(bits << 8 | u128::from(part)) } else { None }
        };
        let mut value = match self.plain_cells(&address, ty, how).and_then(|cells| cells.iter().try_rfold(0, part)) {
            Some(bits) => Scalar::from(bits).into(),
            None if self.is_device(&address, how) => {
                let (event, lanes) = (self.events.len(), self.lanes(ty)?.into_iter().enumerate());
                let input = |(lane, (ty, _))| self.input(&Key::Result { event, lane }, ty, Some(lane), false);
                lanes.map(input).collect::<Result<_>>()?
            }
            None => self.read_value(&address, ty, how)?,
        };
        if !how.is_simple {
            self.order(mode.ordering, mode.volatile, Some(&address))?;
            if mode.volatile {
                self.volatile(Action::VolatileLoad(ty), [(self.type_of(pointer), address.into())])?;
            }
        }
        if let Some(metadata) = metadata {
            self.constrain(ty, &mut value, &metadata.value)?;
        }
        Ok(value)
    }

    /// "The contents of memory are updated to contain `<value>` at the location specified by the `<pointer>` operand."
    pub fn store(
        &mut self,
        value: &'m Operand,
        pointer: &'m Operand,
        mode: &AccessMode,
        metadata: Option<&'m Metadata>,
    ) -> Result<()> {
        let (ty, stored, address, how) =
            (self.type_of(value), self.operand(value)?, self.scalar(pointer)?, Mode::of(mode, metadata));
        let is_number = matches!(&stored[..], [it] if it.is_plain() && it.provenance == Provenance::NONE);
        if is_number && let Some(cells) = self.plain_cells(&address, ty, how) {
            for (cell, bits) in cells.iter_mut().zip(stored[0].bits.to_le_bytes()) {
                (cell.byte, cell.is_written) = (Byte::Bits(bits), true);
            }
        } else if !self.is_device(&address, how) {
            self.write_value(&address, ty, &stored, how)?;
        }
        if !how.is_simple {
            self.order(mode.ordering, mode.volatile, None)?;
            if mode.volatile {
                self.volatile(Action::VolatileStore, [(self.type_of(pointer), address.into()), (ty, stored)])?;
            }
        }
        Ok(())
    }
}
