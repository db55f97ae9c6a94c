//! The caller's objects that are freed during an event, by its callee or by another thread.

use llrefine_ir::{MemoryEffects, ValueAttributes};

use crate::host::Key;
use crate::machine::Machine;
use crate::memory::objects::{Backing, Kind};
use crate::stop::{Result, undefined, unmodelled};

impl Machine<'_, '_> {
    /// Whether the calls in progress promise that neither this thread nor another frees anything.
    fn promises_no_free(&self) -> bool {
        let calls = &self.permissions.calls;
        calls.iter().any(|call| call.has(|it| it.nofree))
            && self.rules.own_free_breaks_nofree()
            && (calls.iter().any(|call| call.has(|it| it.nosync)) || self.rules.other_thread_breaks_nofree())
    }

    /// Whether nothing but `nofree` and `nofreeobj` may speak against freeing an object.
    fn is_freeable(&self, number: u32) -> bool {
        let is_lasting = |it: &ValueAttributes| {
            it.writable
                || it.sret.is_some()
                || it.dereferenceable + it.dereferenceable_or_null > 0 && self.rules.stays_dereferenceable()
        };
        let object = &self.memory.objects[number as usize];
        object.kind == Kind::Foreign
            && object.is_visible
            && self.is_unguarded(number)
            && self.permissions.effects() == MemoryEffects::default()
            && self.permissions.live.iter().all(|it| it.object != number || !it.has(is_lasting))
    }

    /// The first run that gets here settles which objects go, and all others must bear that.
    pub(super) fn free_during(&mut self, event: usize, may_free: bool) -> Result<()> {
        let is_candidate = |this: &Self, number| this.is_freeable(number) && !this.is_kept(number);
        if !self.decides(&Key::Frees { event }, may_free && self.permissions.effects() == MemoryEffects::default())? {
            return Ok(());
        }
        let candidates = self.shared.iter().filter(|it| may_free && is_candidate(self, it.1.object));
        let mut chosen: Vec<_> = candidates.map(|it| *it.0).collect();
        chosen.retain(|_| !self.promises_no_free());
        chosen.sort_unstable();
        let Some(world) = self.world.as_deref_mut() else { return Ok(()) };
        if !world.is_sealed {
            world.freed.entry(event).or_insert(chosen);
        }
        for shared in world.freed.get(&event).cloned().unwrap_or_default() {
            let own = self.shared.get(&shared).map(|it| it.object);
            if self.promises_no_free() || own.is_some_and(|it| self.is_kept(it)) {
                return undefined("", "an object is freed during the call, in spite of `nofree` or `nofreeobj`");
            }
            let Some(number) = own.filter(|&it| may_free && self.is_freeable(it)) else {
                return unmodelled("the freeing of an object by a callee");
            };
            self.memory.reset(number, Backing::Unknown);
            self.memory.objects[number as usize].is_live = false;
        }
        Ok(())
    }
}
