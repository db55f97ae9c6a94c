//! Plain accesses beside acquires and releases. One may move into a critical section, and never out of one.
//!
//! Nothing orders an access before an acquire with the writes that the acquire shows, nor one after a release with the
//! reads that the release allows. Where they meet they race, and a racing read gives undef, so the source may as well
//! behave as if the access had been made inside.

use llrefine_ir::Type;
use llrefine_smt::{Sort, Term};

use crate::encoder::Encoder;
use crate::memory::bytes::as_len;
use crate::stop::Result;
use crate::tables::byte::Byte;
use crate::tables::log::Data;
use crate::value::select;
use crate::{Access, Pointer, Role, Side, Value, Variation};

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

    /// A load that is no event.
    pub(super) fn unordered_load(&mut self, pointer: Pointer, ty: &Type, align: u64) -> Result<Value> {
        let (key, is_plain) = (self.state.events, self.atomic_size(self.context.size(1)) == 0);
        let sinks = if is_plain { self.sinks(key, pointer, false) } else { Term::FALSE };
        if sinks == Term::FALSE {
            let value = self.read_value(pointer, ty, align)?;
            return self.raced(value, ty);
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

    /// What the load that has just been made gives, if another thread may write the same value there meanwhile.
    fn raced(&mut self, value: Value, ty: &Type) -> Result<Value> {
        let (t, context) = (self.t, self.context);
        let may_race = self.side == Side::Target && context.has_variation(Variation::Races);
        let Some(&load) = self.run.accesses.last().filter(|it| may_race && it.step == self.step) else {
            return Ok(value);
        };
        let object = load.pointer.object;
        let is_given = self
            .for_allocation(object, |it| self.state.memory.local(it).map_or(Term::FALSE, |it| it.captured_for_writing));
        let is_closed =
            t.any([context.is_exclusive(load.pointer), context.is_constant(object), context.is_confined(object)]);
        let races = context.observe("races".into(), Role::Rare, &[load.pointer.address, load.epoch], Sort::Bool);
        let races = t.all([races, t.or(context.is_shared(object), is_given), t.not(is_closed)]);
        self.remark(races, || "another thread writes what the target loads, and nothing orders the two".into());
        self.run.races.push(Access { reach: t.and(load.reach, races), ..load });
        let undef = self.undef_value(ty)?;
        let undef = context
            .freshen_undef(undef, &mut context.placeholders(&crate::value::terms_of(&value)).into_iter().collect())?;
        Ok(select(t, races, &undef, &value))
    }
}
