//! Plain accesses beside acquires and releases. One may move into a critical section, and never out of one.
//!
//! Nothing orders an access before an acquire with the writes that the acquire shows, nor one after a release with the
//! reads that the release allows. Where they meet they race, and a racing read gives undef, so the source may as well
//! behave as if the access had been made inside.

use llrefine_ir::{Instruction, Op, Type};
use llrefine_smt::{Sort, Term};

use crate::encoder::Encoder;
use crate::memory::bytes::as_len;
use crate::orderings::is_ordered;
use crate::stop::Result;
use crate::tables::byte::Byte;
use crate::tables::log::Data;
use crate::tables::symbols::EnvironmentStep;
use crate::{Access, ChoiceKind, Pointer, Role, Side, Step, Value};

/// The longest store that is followed past an acquire.
const BYTE_LIMIT: u64 = 256;

impl Encoder<'_, '_> {
    /// When the target's event with this key is only an acquire, if it makes an access just after that and not before.
    fn sinks(&self, key: Term, pointer: Pointer, writes: bool) -> Term {
        let Some(target) = self.target.filter(|it| !it.barriers.is_empty() && self.context.settings.copy_choices)
        else {
            return Term::FALSE;
        };
        let is_made = |events| {
            target
                .accesses
                .iter()
                .any(|it| (it.pointer.address, it.writes, it.events) == (pointer.address, writes, events))
        };
        if is_made(key) || !is_made(self.count(key, Term::TRUE)) {
            return Term::FALSE;
        }
        let acquires = target.barriers.iter().filter(|it| it.key == key && it.acquires && !it.releases);
        let sinks = self.t.any(acquires.map(|it| it.reach));
        self.context.choices.borrow_mut().copied |= sinks != Term::FALSE;
        sinks
    }

    /// An object's life ends, which races with any access that is not ordered before that.
    pub(super) fn note_ending(&mut self, object: Term) {
        let pointer = Pointer { object, ..self.some_pointer(0, self.context.no_provenance().tags) };
        let ending = self.access_here(pointer, self.context.size(1), true);
        self.run.endings.extend((ending.shared != Term::FALSE).then_some(ending));
    }

    /// A load that is no event.
    pub(super) fn unordered_load(&mut self, pointer: Pointer, ty: &Type, align: u64) -> Result<Value> {
        let (key, is_plain) = (self.state.events, self.atomic_size(self.context.size(1)) == 0);
        let sinks = if is_plain { self.sinks(key, pointer, false) } else { Term::FALSE };
        if sinks == Term::FALSE {
            return self.read_value(pointer, ty, align);
        }
        let (state, retypings) = (self.state.clone(), self.run.retypings.len());
        self.when(sinks, |this| this.acquire(&this.thread_step(key), "the load"))?;
        self.run.retypings.truncate(retypings);
        let value = self.read_value(pointer, ty, align);
        self.state = state;
        value
    }

    /// The source's stores that the target makes after the acquire with this key, and the bytes that they have left.
    pub(super) fn stores_to_sink(&mut self, key: Term) -> Result<Vec<(Access, Vec<Byte>)>> {
        let recent = self.run.accesses.iter().filter(|it| it.events == key && it.writes && it.atomic_size == 0);
        let mut found = Vec::new();
        for write in recent.copied().collect::<Vec<_>>() {
            let reach = self.t.all([write.reach, self.reach, self.sinks(key, write.pointer, true)]);
            if let Some(size) = self.t.as_u64(write.size).filter(|&size| size <= BYTE_LIMIT && reach != Term::FALSE) {
                let reach = self.t.and(reach, self.is_alive(write.pointer.object));
                found.push((Access { reach, ..write }, self.peek(write.pointer, as_len(size), 1)?));
            }
        }
        Ok(found)
    }

    pub(super) fn store_again(&mut self, stores: Vec<(Access, Vec<Byte>)>) {
        for (write, bytes) in stores {
            let is_freed = self.t.and(write.reach, self.t.not(self.is_alive(write.pointer.object)));
            self.ub(is_freed, "", "another thread frees an object while this one stores to it");
            self.poke(write.pointer, &Data::Bytes(bytes.into()), 1, write.reach);
            self.run.movable_writes.push(Access { epoch: self.state.epoch, ..write });
        }
    }

    /// A thread that sees a release of the source's learns nothing from the bytes that are stored right after it.
    pub fn hide_racing_writes(&mut self) {
        let t = self.t;
        let releases = self.run.barriers.iter().filter(|it| self.side == Side::Source && it.releases && !it.acquires);
        for release in releases.cloned().collect::<Vec<_>>() {
            let (next, step) = (self.count(release.key, Term::TRUE), self.run.events[release.event].step);
            for write in self.run.accesses.iter().filter(|it| it.step > step && it.writes && it.atomic_size == 0) {
                let reach = t.all([release.reach, write.reach, t.eq(write.events, next)]);
                if reach != Term::FALSE {
                    let range = [reach, write.pointer.object, self.position_of(write.pointer), write.size];
                    self.run.events[release.event].view.blind.ranges.push(range);
                    let epoch = t.sub(release.epoch, t.int(t.width(release.epoch), 1));
                    self.run.movable_writes.push(Access { reach, epoch, ..*write });
                }
            }
        }
    }

    /// What the read that has just been made sees, if another thread may write there with nothing to order the two.
    ///
    /// That may begin on entry or at a release. The thread writes atomically, so only a plain read gives undef.
    pub(super) fn raced(&mut self, bytes: Vec<Byte>) -> Vec<Byte> {
        let (t, context) = (self.t, self.context);
        let is_unordered = |it: &Instruction| matches!(&it.op, Op::Load { mode, .. } if !is_ordered(mode.ordering));
        let (Some(&load), true) = (self.run.accesses.last(), self.instruction().is_some_and(is_unordered)) else {
            return bytes;
        };
        let has_writer = self.has_racing_writer(load.pointer.object);
        if has_writer == Term::FALSE && !context.analysis.orderings.may_race {
            return bytes;
        }
        let (object, start) = (load.pointer.object, self.position_of(load.pointer));
        let is_given = |index| self.state.memory.local(index).map_or(Term::FALSE, |it| it.captured_for_writing);
        let is_closed = t.any([load.private, context.is_constant(object), context.is_confined(object)]);
        let is_open = t.and(t.or(context.is_shared(object), self.for_allocation(object, is_given)), t.not(is_closed));
        let is_open = t.or(t.and(t.bool(context.analysis.orderings.may_race), is_open), has_writer);
        if is_open == Term::FALSE {
            return bytes;
        }
        let releases =
            self.run.barriers.iter().filter(|it| it.releases).map(|it| (it.reach, self.count(it.key, Term::TRUE)));
        let beginnings: Vec<_> = releases.chain([(Term::TRUE, t.zero(t.width(load.events)))]).collect();
        let races = |offset: u64| {
            let position = t.add(start, context.size(offset));
            let begins = |key| context.observe("races".into(), Role::Rare, &[object, position, key], Sort::Bool);
            t.and(is_open, t.any(beginnings.iter().map(|&(reach, key)| t.and(reach, begins(key)))))
        };
        let races: Vec<_> = (0..bytes.len() as u64).map(races).collect();
        let is_raced = t.any(races.iter().copied());
        self.approximate(t.and(has_writer, is_raced), "which threads can race on a private variable is not modelled");
        if self.side == Side::Target {
            self.remark(is_raced, || "another thread writes what the target loads, and nothing orders the two".into());
            self.run.races.push(Access { reach: t.and(load.reach, is_raced), ..load });
        }
        let is_plain = load.atomic_size == 0;
        let seen = |((offset, byte), races): ((u64, Byte), Term)| {
            if is_plain {
                return context.undef_when(races, byte);
            }
            let change = self.choose(ChoiceKind::Other, t.add(load.pointer.address, context.size(offset)), t.zero(8));
            Byte { bits: t.ite(races, t.bvxor(byte.bits, change), byte.bits), ..byte }
        };
        (0..).zip(bytes).zip(races).map(seen).collect()
    }

    /// A write that an acquire shows races with the source's plain accesses since its last release. What it has stored
    /// there is undef, and so was what it loaded. That holds if the operation `releases` too, since no thread can both see it
    /// and be seen by it. A proof leans only on a store since the last synchronisation, before a plain acquire.
    pub(super) fn note_racing_accesses(
        &mut self,
        environment_step: &EnvironmentStep,
        epoch: Term,
        releases: bool,
    ) -> Result<()> {
        let (t, context) = (self.t, self.context);
        let is_plain =
            |it: &&Access| self.side == Side::Source && self.run.is_unordered(it) && it.shared != Term::FALSE;
        for access in self.run.accesses.iter().filter(is_plain).copied().collect::<Vec<_>>() {
            let Some(size) = t.as_u64(access.size).filter(|&size| size <= BYTE_LIMIT) else { continue };
            let (object, start) = (access.pointer.object, self.position_of(access.pointer));
            let is_closed = t.any([access.private, context.is_constant(object), context.is_confined(object)]);
            let is_unreleased =
                t.eq(epoch, self.run.epoch_after(t, access.epoch, access.step..self.step, |it| !it.releases));
            let is_open = t.all([access.reach, is_unreleased, context.is_shared(object), t.not(is_closed)]);
            let races = (0..size).map(|offset| {
                context.picks_byte(environment_step, "writes", object, t.add(start, context.size(offset)))
            });
            let Step { function, instruction, .. } = self.run.steps[access.step];
            if is_open != Term::FALSE && access.writes && !releases && (access.epoch, access.atomic_size) == (epoch, 0)
            {
                let bytes = self.peek(access.pointer, as_len(size), 1)?.into_iter().zip(races);
                self.poke(
                    access.pointer,
                    &Data::Bytes(bytes.map(|(byte, races)| context.undef_when(races, byte)).collect()),
                    1,
                    is_open,
                );
            } else if is_open != Term::FALSE && instruction.and_then(|it| it.result).is_none_or(|it| function.uses(it))
            {
                self.approximate(
                    t.and(is_open, t.any(races)),
                    "a write that an acquire shows would race with an earlier access of the source's",
                );
            }
        }
        Ok(())
    }
}
