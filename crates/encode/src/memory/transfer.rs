//! `memcpy`, `memmove` and `memset`, with lengths that need not be constants.

use llrefine_ir::{self as ir, Type};
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::memory::bytes::as_len;
use crate::stop::Result;
use crate::tables::byte::Byte;
use crate::tables::log::Data;
use crate::{Lane, Pointer};

/// Up to this many bytes are spelt out one by one.
const SMALL: u64 = 64;

impl Encoder<'_, '_> {
    /// Runs `body` with the length in the address width and the pointers, unless the length is zero.
    pub fn with_length<const N: usize>(
        &mut self,
        length: Lane,
        pointers: [(Lane, &Type); N],
        body: impl FnOnce(&mut Self, Term, [Pointer; N]) -> Result<()>,
    ) -> Result<()> {
        let t = self.t;
        let length = self.defined(&[length], "", "the length is poison or undef")[0].bits;
        let size = t.resize(length, self.context.address_width(), false);
        self.ub(t.ne(t.resize(size, t.width(length), false), length), "", "the length exceeds the address space");
        self.when(t.not(t.is_zero(size)), |this| {
            let pointers = pointers.map(|(lane, ty)| this.accessed_pointer(lane, ty));
            body(this, size, pointers)
        })
    }

    /// Copies at least one byte. Each pointer comes with the alignment that it is known to have.
    pub fn copy(&mut self, to: (Pointer, u64), from: (Pointer, u64), size: Term, may_overlap: bool) -> Result<()> {
        let t = self.t;
        let (source, unreadable) = self.access(from.0, size, 1, ir::Access::READ);
        let (destination, _) = self.access(to.0, size, 1, ir::Access::WRITE);
        if !may_overlap {
            let overlap = self.context.overlap((destination, size), (source, size));
            self.ub(t.and(overlap, t.ne(destination.address, source.address)), "", "the two ranges overlap");
        }
        let padding = self.padding(destination, source, size)?;
        self.transfer((destination, to.1), (source, from.1), size)?;
        for (start, bytes) in padding {
            self.poke(start, &Data::Bytes(bytes.into()), 1, Term::TRUE);
        }
        if unreadable != Term::FALSE {
            self.poke(destination, &Data::Fill { size, byte: self.context.poison_byte() }, 1, unreadable);
        }
        Ok(())
    }

    /// Copies bytes, with no check.
    pub fn transfer(&mut self, to: (Pointer, u64), from: (Pointer, u64), size: Term) -> Result<()> {
        self.unchecked_if_boxed(from.0.object);
        match self.t.as_u64(size) {
            Some(0) => {}
            Some(count) if count <= SMALL => {
                let bytes = self.peek(from.0, as_len(count), from.1)?;
                self.write_bytes(to.0, bytes, to.1);
            }
            _ => {
                let snapshot = self.snapshot(from.0, from.1)?;
                self.note_copied(to.0, from.0);
                self.poke(to.0, &Data::Copy { size, from: snapshot }, to.1, Term::TRUE);
            }
        }
        Ok(())
    }

    /// Sets at least one byte.
    pub fn fill(&mut self, (pointer, align): (Pointer, u64), value: Lane, size: Term) {
        let byte: Byte = self.context.bytes_of(&[value], &Type::Int(8))[0];
        let (pointer, _) = self.access(pointer, size, 1, ir::Access::WRITE);
        let data = match self.t.as_u64(size) {
            Some(count) if count <= SMALL => Data::Bytes(vec![byte; as_len(count)].into()),
            _ => Data::Fill { size, byte },
        };
        self.poke(pointer, &data, align, Term::TRUE);
    }
}
