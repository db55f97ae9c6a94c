//! What other threads may do without synchronising, beyond the events that both sides share.

use std::rc::Rc;

use llrefine_ir::{self as ir, Type};
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::memory::bytes::as_len;
use crate::stop::Result;
use crate::tables::byte::Byte;
use crate::tables::log::Data;
use crate::{Access, Lane, Pointer, Role, Side};

/// What the source's next atomic read would give if it missed other threads' stores.
pub(super) struct Recalled {
    pointer: Pointer,
    bytes: Vec<Byte>,
    /// When an earlier access lets the target know, or shows that such a store would race.
    matters: Term,
}

impl Encoder<'_, '_> {
    /// How many bytes the current atomic instruction reads.
    pub(super) fn size_read(&self) -> u64 {
        let result = self.instruction().and_then(|it| it.result).map(|id| &self.function().locals[id.0].ty);
        result.map_or(0, |ty| {
            self.context.layout.store_size(if let Type::Struct { fields, .. } = ty { &fields[0].ty } else { ty })
        })
    }

    pub(super) fn recall(&mut self, pointer: Pointer, kind: ir::Access, epoch: Term) -> Result<Option<Recalled>> {
        if self.side == Side::Target {
            return Ok(None);
        }
        let (t, context, pointer, size) = (self.t, self.context, self.resolve(pointer), self.size_read());
        // An update always reads the last store.
        let may_be_stale =
            !kind.write && self.instruction().and_then(|it| it.result).is_some_and(|id| self.function().uses(id));
        let meets = |it: &Access| {
            let is_racy = t.and(t.bool(it.atomic_size == 0), t.eq(it.epoch, epoch));
            let overlap = context.overlap((it.pointer, it.size), (pointer, context.size(size)));
            t.all([it.reach, t.or(t.bool(may_be_stale), is_racy), overlap])
        };
        Ok(match t.any(self.run.accesses.iter().map(meets)) {
            Term::FALSE => None,
            matters => Some(Recalled { pointer, bytes: self.peek(pointer, as_len(size), 1)?, matters }),
        })
    }

    /// Both sides are given one answer to a read, though the source could have had the older one.
    pub(super) fn note_missed_store(&mut self, Recalled { pointer, bytes, matters }: &Recalled) -> Result<()> {
        let has_changed = self.differs_from_memory(*pointer, bytes, 1)?;
        self.approximate(
            self.t.and(*matters, has_changed),
            "that an atomic read may miss another thread's store is not modelled",
        );
        Ok(())
    }

    fn differs_from_memory(&mut self, pointer: Pointer, bytes: &[Byte], align: u64) -> Result<Term> {
        let (t, held) = (self.t, self.peek(pointer, bytes.len(), align)?);
        let terms = |it: &Byte| [it.bits, it.poison, it.undef, it.provenance.object];
        let pairs = bytes.iter().flat_map(terms).zip(held.iter().flat_map(terms));
        Ok(self.context.member(t.any(pairs.map(|(one, other)| t.ne(one, other)))))
    }

    /// Another thread or a device has left these bytes, and nothing orders that with the function's plain reads.
    pub(super) fn change_unordered(
        &mut self,
        pointer: Pointer,
        bytes: Rc<[Byte]>,
        align: u64,
        when: Term,
    ) -> Result<()> {
        if self.side == Side::Source {
            let reach = self.t.all([self.reach, when, self.differs_from_memory(pointer, &bytes, align)?]);
            let access = self.access_here(pointer, self.context.size(bytes.len() as u64), true);
            self.run.unordered_changes.push(Access { reach, ..access });
        }
        self.poke(pointer, &Data::Bytes(bytes), align, when);
        Ok(())
    }

    /// Another thread may pick up the pointers in an `unordered` store.
    pub(super) fn publish_unordered(&mut self, place: Pointer, value: &[Lane]) -> Result<()> {
        let is_read = self.context.does(&self.context.entry_step("atomic"), "reads_unordered", Role::Rare);
        self.when(self.t.and(is_read, self.is_captured(place.object)), |this| {
            this.approximate(Term::TRUE, "what another thread does with an `unordered` store is not modelled");
            this.hand_over(value, Term::TRUE, Term::TRUE);
            Ok(())
        })
    }
}
