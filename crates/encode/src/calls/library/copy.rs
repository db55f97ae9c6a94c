//! The functions that copy and fill strings and memory, with their fortified forms.

use llrefine_ir::Access;
use llrefine_smt::Term;

use super::Request;
use super::scan::OPEN_STEPS;
use crate::encoder::Encoder;
use crate::frame::Effect;
use crate::memory::allocation::Request as Allocation;
use crate::stop::Result;
use crate::tables::objects::Storage;
use crate::value::space_of;
use crate::{Lane, Pointer, Value};

impl<'a> Encoder<'a, '_> {
    pub(super) fn copy_call(&mut self, request: &Request<'a, '_>) -> Result<Option<Value>> {
        let (t, context) = (self.t, self.context);
        let unchecked = request.name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk"));
        let (name, count) =
            (unchecked.unwrap_or(request.name), request.arguments.len() - usize::from(unchecked.is_some()));
        let room = unchecked.map(|_| self.size_argument(request, count));
        if name.starts_with("st") {
            return self.copy_string(request, name, count, room);
        }
        let length = request.lane(count - 1);
        let size = self.size_argument(request, count - 1);
        self.check_room(room, size);
        let (to, from) = if name == "bcopy" { (1, 0) } else { (0, 1) };
        if let "memset" | "bzero" = name {
            let byte = Lane { bits: t.trunc(request.lane(1).bits, 8), ..request.lane(1) };
            let byte = if name == "bzero" { Lane::defined(t.zero(8)) } else { byte };
            self.with_length(length, [request.pointer(0)], |this, size, [to]| {
                this.fill((to, 1), byte, size);
                Ok(())
            })?;
        } else {
            self.with_length(length, [request.pointer(to), request.pointer(from)], |this, size, [to, from]| {
                this.copy((to, 1), (from, 1), size, matches!(name, "memmove" | "bcopy"))
            })?;
        }
        Ok(Some(match name {
            "bcopy" | "bzero" => Vec::new(),
            "mempcpy" => {
                let (start, lane) = (context.pointer(request.lane(0), request.result), request.lane(0));
                vec![self.lane_of(start.plus(t, size)).or_poison(t, lane.poison)]
            }
            _ => request.arguments[0].clone(),
        }))
    }

    /// A fortified function ends the program if it would write more than there is room for.
    fn check_room(&mut self, room: Option<Term>, size: Term) {
        let t = self.t;
        let Some(room) = room.filter(|&room| room != t.ones(t.width(room))) else { return };
        let overflows = t.ult(room, size);
        self.remark(overflows, || "the size check fails, which ends the program".into());
        self.diverge(overflows);
        self.reach = t.and(self.reach, t.not(overflows));
    }

    /// Whether it is worth taking apart a call on a string, rather than leaving it to the environment.
    pub(super) fn is_tractable(&mut self, start: Pointer) -> Result<bool> {
        let is_rewritten = !self.context.analysis.changed_library_calls.is_empty();
        Ok(is_rewritten || self.room_after(start) <= OPEN_STEPS || self.constant_string(start)?.is_some())
    }

    fn copy_string(
        &mut self,
        request: &Request<'a, '_>,
        name: &str,
        count: usize,
        room: Option<Term>,
    ) -> Result<Option<Value>> {
        let (t, context, duplicates) = (self.t, self.context, name.ends_with("dup"));
        let limit = (&name[3..4] == "n").then(|| self.size_argument(request, count - 1));
        let used = limit.map_or(Term::TRUE, |limit| t.not(t.is_zero(limit)));
        let from = self.pointer_argument(request, usize::from(!duplicates), used);
        if used != Term::FALSE && !self.is_tractable(from)? {
            return Ok(None);
        }
        let length = self.string_length(from, limit)?;
        if duplicates {
            return self.duplicate(request, from, length).map(Some);
        }
        let start = self.pointer_argument(request, 0, t.or(used, t.bool(name.ends_with("cat"))));
        let kept = if name.ends_with("cat") { self.string_length(start, None)? } else { context.size(0) };
        // `strncpy` pads to its limit, and the others write one terminator.
        let size = limit.filter(|_| name.ends_with("cpy")).unwrap_or(t.add(length, context.size(1)));
        self.check_room(room, t.add(kept, size));
        let to = start.plus(t, kept);
        if name.ends_with("cat") && (limit.is_some() || t.as_u64(length) == Some(0)) {
            // With nothing to add, the terminator is there already.
            self.when(t.not(t.is_zero(length)), |this| this.write_string(to, from, length, size))?;
        } else if limit.is_some() {
            self.write_string(to, from, length, size)?;
        } else {
            self.copy((to, 1), (from, 1), size, false)?;
        }
        let end = Lane { poison: request.lane(0).poison, ..self.lane_of(to.plus(t, length)) };
        let start = request.lane(0);
        Ok(Some(vec![if name.starts_with("stp") { Lane::select(t, used, end, start) } else { start }]))
    }

    /// Writes `size` bytes: `length` of them from `from`, and then zeros.
    pub(super) fn write_string(&mut self, to: Pointer, from: Pointer, length: Term, size: Term) -> Result<()> {
        let t = self.t;
        self.when(t.not(t.is_zero(length)), |this| this.copy((to, 1), (from, 1), length, false))?;
        self.when(t.ne(size, length), |this| {
            this.fill((to.plus(t, length), 1), Lane::defined(t.zero(8)), t.sub(size, length));
            Ok(())
        })
    }

    fn duplicate(&mut self, request: &Request<'a, '_>, from: Pointer, length: Term) -> Result<Value> {
        let (t, size) = (self.t, self.t.add(length, self.context.size(1)));
        self.check_hidden_memory_attributes(Effect::when(t, Access::ANY, Term::TRUE));
        let (name, contents, space) = (self.result_name(), self.uninitialised(), space_of(request.result));
        let allocation =
            Allocation { storage: Storage::Heap, name, size, align: 1, space, contents, placement: None, mask: None };
        let (copy, fails) = self.allocate(allocation)?;
        self.run.allocators.entry(("malloc".into(), Vec::new())).or_default().push((self.reach, copy.object));
        self.write_string(copy, from, length, size)?;
        let index = self.context.allocation_of(copy).expect("the pointer is to the new allocation");
        self.state.memory.update_local(index, |local| local.alive = t.not(fails));
        self.remark(fails, || "the allocation fails".into());
        Ok(vec![Lane::select(t, fails, self.zero_value(request.result)?[0], self.lane_of(copy))])
    }
}
