//! Copies that are elided at a call, where the source passes a stack slot and the target other memory.
//!
//! A callee that captures nothing sees an argument's bytes, and not whose they are. So each side may as well lend it a new
//! slot with those bytes, and copy them back afterwards. The callee keeps within the slot, or the source is undefined.
//! That is the same as passing the memory itself if the callee has no other way to it.

use llrefine_ir as ir;
use llrefine_smt::Term;

use super::environment::Visit;
use super::permissions::Behaviour;
use super::site::Site;
use crate::analysis::Family;
use crate::encoder::Encoder;
use crate::frame::Effect;
use crate::lending::Slot;
use crate::memory::allocation::Request;
use crate::memory::bytes::as_len;
use crate::memory::escape::Found;
use crate::memory::object::TAG_WIDTH;
use crate::stop::Result;
use crate::tables::log::Data;
use crate::tables::objects::Storage;
use crate::{Pointer, Side, Value, Variation};

/// Up to this many bytes are searched for poison one by one.
const BYTE_LIMIT: u64 = 512;

/// A slot that stands in for an argument during one call.
pub(super) struct Loan {
    slot: Slot,
    original: Pointer,
    copy: Pointer,
    access: ir::Access,
}

impl<'a> Encoder<'a, '_> {
    /// The arguments with their stand-ins.
    pub(super) fn lend_copies(
        &mut self,
        site: &Site<'a>,
        family: &Family,
        mut arguments: Vec<Value>,
    ) -> Result<(Vec<Value>, Vec<Loan>)> {
        let (t, context, mut loans) = (self.t, self.context, Vec::new());
        let slots = context.analysis.lent_arguments.get(&std::ptr::from_ref(site.call));
        for &slot in slots.filter(|_| context.has_variation(Variation::ByContents)).into_iter().flatten() {
            let Slot { argument, align, .. } = slot;
            let may = |behaviour| family.ever.allows(Some(argument), behaviour);
            let (access, size) =
                (ir::Access { read: may(Behaviour::Reads), write: may(Behaviour::Writes) }, context.size(slot.size));
            let original = self.accessed_pointer(arguments[argument][0], self.type_of(&site.call.arguments[argument]));
            let original = self.resolve(original);
            let (name, contents) = (format!("%argument{argument}"), self.uninitialised());
            let request = Request {
                storage: Storage::Stack,
                name,
                size,
                align,
                space: original.space,
                contents,
                placement: None,
                mask: None,
            };
            let (copy, _) = self.allocate(request)?;
            self.transfer((copy, align), (original, 1), size)?;
            if self.side == Side::Target {
                if access.read {
                    let (_, unreadable) = self.access(original, size, align, ir::Access::READ);
                    self.poke(copy, &Data::Fill { size, byte: context.poison_byte() }, 1, unreadable);
                }
                let bytes = self.peek(copy, as_len(slot.size.min(BYTE_LIMIT)), align)?;
                let has_poison = t.or(t.any(bytes.iter().map(|byte| byte.poison)), t.bool(slot.size > BYTE_LIMIT));
                self.approximate(
                    has_poison,
                    "the target hands a callee memory that may hold poison, in place of a stack slot",
                );
                let is_barred = t.and(t.bool(site.call.tail), self.is_on_stack(original.object));
                self.unchecked_obligation(is_barred, "a `tail` call is handed a stack slot");
            }
            arguments[argument] = vec![self.lane_of(copy)];
            loans.push(Loan { slot, original, copy, access });
        }
        Ok((arguments, loans))
    }

    /// Copies back what the callee may have written.
    pub(super) fn return_copies(&mut self, visit: &Visit<'a, '_>, found: &Found, loans: Vec<Loan>) -> Result<()> {
        for loan in &loans {
            self.check_other_ways(visit, found, loan, &loans);
            let (size, align) = (self.context.size(loan.slot.size), loan.slot.align);
            if loan.access.write {
                if self.side == Side::Target {
                    self.unchecked_if_unrecorded(loan.original, Effect { read: Term::TRUE, write: Term::TRUE }, &[]);
                    self.access(loan.original, size, align, ir::Access::WRITE);
                }
                self.note_initialised(loan.original, size, Term::TRUE);
                self.transfer((loan.original, 1), (loan.copy, align), size)?;
            }
            let index = self.context.allocation_of(loan.copy).expect("the pointer is to the new allocation");
            self.state.memory.update_local(index, |local| local.alive = Term::FALSE);
        }
        Ok(())
    }

    fn check_other_ways(&mut self, visit: &Visit<'a, '_>, found: &Found, loan: &Loan, loans: &[Loan]) {
        let (t, context, Pointer { object, tags, .. }) = (self.t, self.context, loan.original);
        let is_found =
            self.for_allocation(object, |index| found.allocations.get(&index).copied().unwrap_or(Term::FALSE));
        let is_known = |mask| t.and(t.or(self.is_captured(object), is_found), t.is_zero(t.bvand(tags, mask)));
        let [is_readable, is_writable] =
            [Self::noalias_mask, Self::noalias_write_mask].map(|mask| is_known(mask(self, t.zero(TAG_WIDTH))));
        let is_variable = t.not(context.is_constant(object));
        let way = |behaviour, is_open| {
            let passed = visit
                .pointers
                .iter()
                .filter(|it| it.0 != loan.slot.argument && visit.own.allows(Some(it.0), behaviour));
            let objects = passed.map(|&(index, pointer)| {
                loans.iter().find(|it| it.slot.argument == index).map_or(pointer, |it| it.original).object
            });
            let outside = t.and(t.bool(visit.own.allows(None, behaviour)), is_open);
            t.and(is_variable, t.any(objects.map(|other| t.eq(other, object)).chain([outside])))
        };
        let (reads, writes) = (way(Behaviour::Reads, is_readable), way(Behaviour::Writes, is_writable));
        let shows = t.or(t.and(t.bool(loan.access.read), writes), t.and(t.bool(loan.access.write), reads));
        let by_thread = t.all([
            t.bool(visit.own.allows(None, Behaviour::Synchronises)),
            is_variable,
            if loan.access.write { is_readable } else { is_writable },
        ]);
        let is_unclear = t.any([shows, writes, by_thread]);
        let why = "a callee may have two ways to memory that it is handed in place of a copy";
        self.run.unchecked_obligations.push((t.and(self.reach, is_unclear), why.into()));
        if self.side == Side::Source || self.is_under_scopes() {
            self.approximate(is_unclear, why);
        } else {
            self.approximate(t.and(is_unclear, t.not(shows)), why);
            let why = "the callee is handed memory in place of a copy, and can tell because it has another way to it";
            self.run.exposures.push((t.and(self.reach, shows), self.step, why));
        }
    }
}
