//! The contents of constant globals. They may be megabytes, so a byte becomes a term only when it is read.

use std::collections::BTreeMap;
use std::ops::Range;

use llrefine_ir::{Constant, ConstantKind, Type};
use llrefine_smt::{Sort, Term};

use crate::encoder::Encoder;
use crate::memory::bytes::as_len;
use crate::stop::{Result, unsupported};
use crate::tables::byte::Byte;
use crate::tables::log::{Node, NodeId, Table};
use crate::{PairContext, Role};

/// The largest initialiser that is read.
const TABLE_LIMIT: u64 = 1 << 26;
/// The most bytes that a read at a variable offset chooses among. Each costs a term.
const CHOICE_LIMIT: usize = 1 << 17;

impl PairContext<'_> {
    /// The part of a table that an offset may be in, going by its leading bits. Outside the table it does not matter.
    fn window(&self, table: &Table, offset: Term) -> Range<usize> {
        let mut window = 0..table.plain.len();
        while window.len() > 1 {
            let bit = (window.len() - 1).ilog2();
            match self.t.bit(offset, bit) {
                Term::TRUE => window.start += 1 << bit,
                Term::FALSE => window.end = window.start + (1 << bit),
                _ => break,
            }
        }
        window
    }

    pub(crate) fn table_byte(&self, table: &Table, offset: Term) -> Byte {
        let mut numbers = [None; 256];
        let mut byte = |at: usize| {
            let number = table.plain[at];
            let plain = || self.plain_byte(self.t.int(8, number.into()));
            table.special.get(&at).copied().unwrap_or_else(|| *numbers[usize::from(number)].get_or_insert_with(plain))
        };
        match self.t.as_u64(offset).map(as_len) {
            Some(at) if at < table.plain.len() => byte(at),
            Some(_) => self.poison_byte(),
            None => self.index_bytes(&self.window(table, offset).map(byte).collect::<Vec<_>>(), offset),
        }
    }

    /// A byte of a table of plain numbers, as some function of the offset. The table is one such function, so what is
    /// proved for all of them holds.
    pub(crate) fn opaque_table_byte(&self, table: NodeId, offset: Term) -> Byte {
        self.plain_byte(self.observe(format!("table.{}", table.0), Role::Integer, &[offset], Sort::Bv(8)))
    }
}

impl<'a> Encoder<'a, '_> {
    pub(crate) fn lay_out(&mut self, initializer: &'a Constant) -> Result<Table> {
        let size = self.context.layout.store_size(&initializer.ty);
        if size > TABLE_LIMIT {
            return unsupported(format!("constants of over {} MiB", TABLE_LIMIT >> 20));
        }
        let mut table = Table { plain: vec![0; as_len(size)], special: BTreeMap::new() };
        self.lay_out_at(&mut table, 0, initializer)?;
        Ok(table)
    }

    fn lay_out_at(&mut self, table: &mut Table, start: usize, constant: &'a Constant) -> Result<()> {
        let context = self.context;
        let place = start..start + as_len(context.layout.store_size(&constant.ty));
        match (&constant.kind, &constant.ty) {
            (ConstantKind::Zero, _) => {}
            (ConstantKind::Undef, _) => table.special.extend(place.zip(std::iter::repeat(context.undef_byte()))),
            (ConstantKind::Poison, _) => table.special.extend(place.zip(std::iter::repeat(context.poison_byte()))),
            (ConstantKind::Bytes(text), _) => table.plain[place].copy_from_slice(text),
            (ConstantKind::Bits(bits), ty @ (Type::Int(_) | Type::Float(_)))
                if matches!(context.layout.width(ty), 8 | 16 | 32 | 64) =>
            {
                let bytes = &mut table.plain[place];
                bytes.iter_mut().zip(bits.to_bytes_le()).for_each(|(byte, number)| *byte = number);
                if context.layout.big_endian {
                    bytes.reverse();
                }
            }
            (ConstantKind::Aggregate(elements), Type::Struct { fields, .. }) => {
                for (element, field) in elements.iter().zip(fields.iter()) {
                    self.lay_out_at(table, start + as_len(field.offset), element)?;
                }
            }
            (ConstantKind::Aggregate(elements), Type::Array { stride, .. }) => {
                for (index, element) in elements.iter().enumerate() {
                    self.lay_out_at(table, start + as_len(*stride) * index, element)?;
                }
            }
            (_, ty) => {
                for (at, byte) in place.zip(context.bytes_of(&self.constant(constant)?, ty)) {
                    let number = self.t.as_u64(byte.bits).and_then(|number| u8::try_from(number).ok());
                    match number {
                        Some(number) if byte == context.plain_byte(byte.bits) => table.plain[at] = number,
                        _ => _ = table.special.insert(at, byte),
                    }
                }
            }
        }
        Ok(())
    }

    /// What to read for a node at an offset: itself, unless it is a table with too many bytes to choose among.
    pub(crate) fn affordable(&mut self, node: NodeId, offset: Term, when: Term) -> NodeId {
        match &*self.context.node(node) {
            Node::Table(table)
                if table.special.is_empty() && self.context.window(table, offset).len() > CHOICE_LIMIT =>
            {
                let size = CHOICE_LIMIT >> 10;
                self.approximate(
                    when,
                    format!("what a variable offset finds in a table of over {size} KiB is not modelled"),
                );
                self.context.add_node(Node::OpaqueTable(node))
            }
            _ => node,
        }
    }
}
