//! Loads and stores: when they are allowed, and which log they go to.

use std::rc::Rc;

use llrefine_ir::{self as ir, AccessMode, Constant, ConstantKind, Linkage, Op, Operand, Type};
use llrefine_smt::{Sort, Term};

use crate::encoder::Encoder;
use crate::history::Footprint;
use crate::memory::bytes::as_len;
use crate::memory::object;
use crate::memory::typed::tag_of;
use crate::stop::{Result, unsupported};
use crate::tables::byte::Byte;
use crate::tables::log::{Data, Node, NodeId, Place, Snapshot};
use crate::tables::objects::Storage;
use crate::value::members;
use crate::{Access, Lane, Pointer, Role, Value};

const SPARE_BITS: &str = "a store leaves the spare bits of its last byte open";
/// The largest load or store.
const BYTE_LIMIT: u64 = 1 << 17;

impl<'a> Encoder<'a, '_> {
    /// Gives a pointer from `inttoptr` the object that holds `address`.
    fn resolve_at(&mut self, pointer: Pointer, address: Term) -> Pointer {
        let (t, context) = (self.t, self.context);
        let is_any = context.is_object(pointer.object, object::ANY);
        if is_any == Term::FALSE {
            return pointer;
        }
        let found = context.observe("object.at".into(), Role::Lookup, &[address], Sort::Bv(object::WIDTH - 1));
        let mut found = t.zext(found, object::WIDTH);
        // A slot outside its lifetime can still be read, unless a live object has taken its place.
        for wants_live in [false, true] {
            for (index, local) in self.state.memory.each_local() {
                let id = context.allocation_id(index);
                let counts = if wants_live { local.alive } else { t.and(t.not(local.alive), self.is_on_stack(id)) };
                let known = t.and(counts, t.or(local.exposed, local.captured));
                if known != Term::FALSE {
                    let allocation = context.allocation(self.side, index);
                    let inside = t.ult(context.offset(address, allocation.address), allocation.size);
                    found = t.ite(t.and(known, inside), id, found);
                }
            }
        }
        Pointer { object: t.ite(is_any, found, pointer.object), ..pointer }
    }

    pub fn resolve(&mut self, pointer: Pointer) -> Pointer {
        self.resolve_at(pointer, pointer.address)
    }

    /// When addresses derived from one pointer all lie within its object, or just past it.
    pub fn are_in_bounds(&mut self, pointers: &[Pointer]) -> Term {
        let t = self.t;
        let (first, last) = (pointers[0], pointers[pointers.len() - 1].address);
        let is_any = self.context.is_object(first.object, object::ANY);
        let object = if is_any != Term::FALSE {
            self.resolve_at(first, t.ite(t.ult(last, first.address), last, first.address)).object
        } else {
            first.object
        };
        let null_is_valid = self.null_is_valid(first.space);
        let (context, side) = (self.context, self.side);
        let have_room = |size| {
            let size = context.size(size);
            t.all(pointers.iter().map(|&it| context.contains(side, Pointer { object, ..it }, size, null_is_valid)))
        };
        let inside = have_room(0);
        if is_any != Term::FALSE && side == crate::Side::Source {
            // The end of one object may be the start of the next, which such a pointer would then reach as well.
            let at_end = t.all([is_any, inside, t.not(have_room(1))]);
            self.approximate(at_end, "which object a result of `inttoptr` is based on at an object's end is open");
        }
        inside
    }

    /// Combines what holds of each allocation that an object may be.
    pub fn for_allocation(&self, object: Term, holds: impl Fn(usize) -> Term) -> Term {
        let candidates = self.context.candidates(self.side, object);
        self.t.any(
            candidates.allocations().map(|index| self.t.and(self.context.is_allocation(object, index), holds(index))),
        )
    }

    pub fn has_storage(&self, object: Term, wanted: &[Storage]) -> Term {
        self.for_allocation(object, |index| {
            self.t.bool(wanted.contains(&self.context.allocation(self.side, index).storage))
        })
    }

    pub fn is_alive(&self, object: Term) -> Term {
        let (t, memory) = (self.t, &self.state.memory);
        let own = self.for_allocation(object, |index| memory.local(index).map_or(Term::FALSE, |local| local.alive));
        match self.context.is_shared(object) {
            Term::FALSE => own,
            shared => t.or(own, t.and(shared, self.context.is_alive(memory.life, object))),
        }
    }

    /// When other threads may know an object.
    pub fn is_captured(&self, object: Term) -> Term {
        let own = self
            .for_allocation(object, |index| self.state.memory.local(index).map_or(Term::FALSE, |local| local.captured));
        self.t.or(self.context.is_shared(object), own)
    }

    pub fn is_dereferenceable(&mut self, pointer: Pointer, size: Term) -> Term {
        let pointer = self.resolve(pointer);
        self.t.and(
            self.is_alive(pointer.object),
            self.context.contains(self.side, pointer, size, self.null_is_valid(pointer.space)),
        )
    }

    /// The same, where the function says so.
    pub fn is_present(&mut self, pointer: Pointer, size: Term) -> Term {
        if self.run.barriers.iter().any(|it| it.releases) {
            let resolved = self.resolve(pointer);
            self.run.presences.push(self.access_here(resolved, size, false));
        }
        self.is_dereferenceable(pointer, size)
    }

    pub fn is_misaligned(&self, address: Term, align: u64) -> Term {
        let low = align.trailing_zeros().min(self.t.width(address));
        if low == 0 { Term::FALSE } else { self.t.not(self.t.is_zero(self.t.trunc(address, low))) }
    }

    /// Checks and records an access of at least one byte. Gives the pointer with its object, and when a read is poison.
    pub fn access(&mut self, pointer: Pointer, size: Term, align: u64, kind: ir::Access) -> (Pointer, Term) {
        let pointer = self.as_if_from_argument(pointer);
        let (t, pointer) = (self.t, self.resolve(pointer));
        let inside = self.context.contains(self.side, pointer, size, self.null_is_valid(pointer.space));
        self.ub(t.not(inside), "", "the access is outside the pointer's object");
        let dead = t.not(self.is_alive(pointer.object));
        // LangRef makes one exception: a stack slot outside its lifetime reads as poison.
        let excused = if kind.write { Term::FALSE } else { t.and(dead, self.is_on_stack(pointer.object)) };
        self.ub(t.and(dead, t.not(excused)), "", "the object is not alive");
        self.ub(self.is_misaligned(pointer.address, align), "align", "the address is not aligned");
        if kind.write {
            self.ub(self.context.is_unwritable(self.side, pointer.object), "", "the object is constant");
            self.check_new_constants(pointer.object, Term::TRUE);
        }
        if self.instruction().is_some_and(|it| matches!(&it.op, Op::Call(call) if call.tail && self.is_builtin(call))) {
            self.ub(self.is_slot_of(self.frame(), pointer.object), "tail", "it accesses the caller's stack");
        }
        let unreadable = self.record_access(pointer, size, kind);
        (pointer, t.or(self.poison(excused, "", "the stack slot is outside its lifetime"), unreadable))
    }

    pub fn access_here(&self, pointer: Pointer, size: Term, writes: bool) -> Access {
        let (atomic_size, shared) = (self.atomic_size(size), self.is_captured(pointer.object));
        let (epoch, events) = (self.state.epoch, self.state.events);
        let private = self.is_private(pointer.tags);
        Access {
            reach: self.reach,
            pointer,
            size,
            writes,
            atomic_size,
            shared,
            private,
            epoch,
            events,
            step: self.step,
        }
    }

    /// Holds an access against the promises of the running functions. Gives when a read is poison.
    pub fn record_access(&mut self, pointer: Pointer, size: Term, kind: ir::Access) -> Term {
        let access = self.access_here(pointer, size, kind.write);
        let unreadable = self.check_access_attributes(&access, kind);
        self.tell_access(pointer, size, kind);
        self.check_noalias(&access);
        self.check_scopes(&Footprint::Bytes(access));
        self.check_ranges(pointer, size);
        self.note_types(access);
        self.run.accesses.push(access);
        unreadable
    }

    /// The logs that hold what a pointer points to now.
    pub fn snapshot(&mut self, pointer: Pointer, align: u64) -> Result<Snapshot> {
        let (t, context) = (self.t, self.context);
        let mut candidates = context.candidates(self.side, pointer.object);
        for &name in context.analysis.compared_constants.iter().filter(|_| candidates.foreign) {
            candidates.known.insert(context.global(self.side, name)?.id);
        }
        let (mut parts, mut shared) = (Vec::new(), candidates.foreign);
        for &id in &candidates.known {
            let node = match object::allocation_index(id) {
                Some(index) => self.state.memory.local(index).map(|local| local.contents),
                None => self.table(id)?,
            };
            match node.zip(context.known_extent(self.side, id)) {
                Some((node, (base, _))) => {
                    let (when, place) =
                        (context.is_object(pointer.object, id), self.place_in(id, base, pointer, align));
                    parts.push((when, self.affordable(node, place.position, when), place));
                }
                None => shared |= id != object::NONE && id < object::ANY,
            }
        }
        if shared {
            let place = Place { object: pointer.object, position: pointer.address, tags: pointer.tags, align };
            let constant = context.is_constant(pointer.object);
            if candidates.foreign {
                let named =
                    t.and(context.is_named_constant(pointer.object), t.not(t.any(parts.iter().map(|part| part.0))));
                self.approximate(
                    named,
                    "a constant's contents are not modelled when a pointer from outside leads to it",
                );
            }
            if constant != Term::FALSE {
                parts.push((constant, self.run.entry.shared, place));
            }
            if constant != Term::TRUE {
                parts.push((Term::TRUE, self.state.memory.shared, place));
            }
        }
        Ok(Snapshot(parts.into()))
    }

    fn place_in(&self, id: u64, base: Term, pointer: Pointer, align: u64) -> Place {
        Place {
            object: self.context.object_id(id),
            position: self.context.offset(pointer.address, base),
            tags: pointer.tags,
            align,
        }
    }

    /// The contents of a constant global, if they are known.
    pub fn table(&mut self, id: u64) -> Result<Option<NodeId>> {
        if let Some(&node) = self.tables.get(&id) {
            return Ok(node);
        }
        let global = self.context.global_by_id(id).and_then(|global| self.module.globals.get(global.name));
        let global = global.filter(|global| {
            let is_fixed = self.context.analysis.confined.get(&*global.name).is_some_and(|it| it.keeps_initializer);
            (global.constant || is_fixed) && !global.externally_initialized && global.linkage != Linkage::Interposable
        });
        let node = match global.and_then(|global| global.initializer.as_deref()) {
            None => None,
            Some(Constant { kind: ConstantKind::Zero, .. }) => {
                Some(Node::Uniform(self.context.plain_byte(self.t.zero(8))))
            }
            Some(initializer) => {
                // The table serves every later read too, so what is noted about it must not depend on this path.
                let reach = std::mem::replace(&mut self.reach, Term::TRUE);
                let table = self.lay_out(initializer);
                self.reach = reach;
                Some(Node::Table(table?))
            }
        };
        let node = node.map(|node| self.context.add_node(node));
        self.tables.insert(id, node);
        Ok(node)
    }

    fn byte_count(&self, ty: &Type) -> Result<usize> {
        match self.context.layout.store_size(ty) {
            size if size > BYTE_LIMIT => unsupported(format!("values of over {BYTE_LIMIT} bytes")),
            size => Ok(as_len(size)),
        }
    }

    /// Bytes as they are now, with no check.
    pub fn peek(&mut self, pointer: Pointer, count: usize, align: u64) -> Result<Vec<Byte>> {
        let snapshot = self.snapshot(pointer, align)?;
        Ok(self.context.read_snapshot(&snapshot, self.context.size(0), count))
    }

    /// Changes bytes, with no check.
    pub fn poke(&mut self, pointer: Pointer, data: &Data, align: u64, when: Term) {
        let (t, context) = (self.t, self.context);
        let candidates = context.candidates(self.side, pointer.object);
        let write = |previous, when, place| context.add_node(Node::Write { previous, when, place, data: data.clone() });
        for index in candidates.allocations() {
            let id = object::ANY + 1 + index as u64;
            let place = self.place_in(id, context.allocation(self.side, index).address, pointer, align);
            let when = t.and(when, context.is_object(pointer.object, id));
            self.state.memory.update_local(index, |local| local.contents = write(local.contents, when, place));
        }
        if candidates.may_be_shared() {
            let place = Place { object: pointer.object, position: pointer.address, tags: pointer.tags, align };
            self.state.memory.shared = write(self.state.memory.shared, when, place);
        }
    }

    /// A checked load of any type.
    pub fn read_value(&mut self, pointer: Pointer, ty: &Type, align: u64) -> Result<Value> {
        let (t, count) = (self.t, self.context.lanes(ty).and_then(|_| self.byte_count(ty))?);
        if count == 0 {
            return self.poison_value(ty);
        }
        let (pointer, poison) = self.access(pointer, self.context.size(count as u64), align, ir::Access::READ);
        let bytes = self.peek(pointer, count, align)?;
        self.note_punning(&bytes, ty);
        if ty.holds_pointer() {
            self.unchecked_if_boxed(pointer.object);
        }
        let bytes = self.raced(bytes);
        self.assume_own_type(pointer, ty, align)?;
        let value: Value =
            self.context.value_of(&bytes, ty).into_iter().map(|lane| lane.or_poison(t, poison)).collect();
        if self.context.leaves_spare_bits() {
            let has_spare_bits = self.context.bytes_and_spare_bits(&self.context.member_of(&value), ty).1;
            self.approximate(has_spare_bits, SPARE_BITS);
            // The encoding fills equal values alike, and two stores need not.
            let is_whole = |(member, _): &(&Type, u64)| self.context.layout.width(member.scalar()).is_multiple_of(8);
            let reads_them = members(ty, 0).iter().any(is_whole) && self.context.mentions_spare_bits(&value);
            self.unchecked_obligation(t.bool(reads_them && self.side == crate::Side::Target), SPARE_BITS);
        }
        // Where a store clears the spare bits, undef in them may make the value poison.
        let source = self.context.subject(crate::Side::Source).function;
        let is_loaded = |it: &ir::Instruction| {
            it.result.is_some_and(|id| source.locals[id.0].ty == *ty) && matches!(it.op, Op::Load { .. })
        };
        let is_odd = matches!(ty.scalar(), Type::Int(width) if !width.is_multiple_of(8));
        if self.side == crate::Side::Target
            && is_odd
            && !self.context.leaves_spare_bits()
            && !source.instructions().any(is_loaded)
        {
            let bits: Vec<_> = bytes.iter().map(|it| it.bits).collect();
            let has_undef = t.any(bytes.iter().map(|it| it.undef).chain([self.context.has_undef(&bits)]));
            self.unchecked_obligation(has_undef, "undef in the spare bits of a byte is not modelled");
        }
        self.note_read_only_copies(&value);
        if matches!(ty, Type::Int(_)) && self.context.analysis.moves_pointers && !self.context.needs_whole_pointers() {
            self.note_number(value[0].bits, bytes[0].provenance);
        }
        let value = self.with_origins(value, ty);
        if t.as_u64(self.state.exposed_tags) == Some(0) {
            return Ok(value);
        }
        let based = self.based_on_exposed(value.clone(), ty);
        let tags = |lane: &Lane| Some(lane.provenance?.tags);
        let gains = value.iter().zip(&based).filter_map(|(old, new)| Some(t.ne(tags(old)?, tags(new)?)));
        self.approximate(
            t.any(gains),
            "which parameter a number that is loaded as a pointer is based on is not modelled",
        );
        Ok(based)
    }

    /// `bitcast` to or from bytes, which is a store and a load.
    pub fn reinterpret(&mut self, value: &[Lane], from: &Type, to: &Type) -> Value {
        let bytes = self.context.bytes_of(value, from);
        self.note_punning(&bytes, to);
        self.based_on_exposed(self.context.value_of(&bytes, to), to)
    }

    /// LLVM 22's LangRef does not say what becomes of a pointer that is loaded as something else, or the reverse.
    pub(super) fn note_punning(&mut self, bytes: &[Byte], ty: &Type) {
        let (t, context) = (self.t, self.context);
        let (mut punned, mut torn, mut spare) = (Vec::new(), Vec::new(), Vec::new());
        for (member, offset) in members(ty, 0).into_iter().filter(|it| !it.0.holds_bytes()) {
            let bytes = &bytes[as_len(offset)..][..as_len(context.layout.store_size(member))];
            spare.extend(
                bytes.iter().filter(|_| !context.layout.width(member.scalar()).is_multiple_of(8)).map(|it| it.undef),
            );
            for lane in bytes.chunks(as_len(context.layout.store_size(member.scalar()))) {
                let plain = |byte: &Byte| context.has_no_object(byte.provenance.object);
                let numbers = &lane[member.is_pointer().into()..];
                punned.extend(numbers.iter().map(|byte| t.not(plain(byte))));
                self.run.read_as_numbers.extend(numbers.iter().map(|byte| byte.provenance.object));
                if member.is_pointer() && context.needs_whole_pointers() && self.side == crate::Side::Target {
                    let why = "the order of the bytes of a pointer is not modelled";
                    self.unchecked_obligation(
                        t.and(t.bool(context.are_out_of_order(lane)), t.not(plain(&lane[0]))),
                        why,
                    );
                }
                if !member.is_pointer() && context.needs_whole_pointers() {
                    self.observe_address(lane[0].provenance);
                } else if !member.is_pointer() && (context.analysis.has_bytes || !self.state.stored.is_empty()) {
                    // It may be a `ptrtoint`, as `opt` takes it to be.
                    lane.chunk_by(|one, next| one.provenance == next.provenance)
                        .for_each(|it| self.expose(it[0].provenance));
                }
                for cell in lane.chunks(as_len(context.analysis.granule)) {
                    torn.extend(cell.iter().map(|byte| t.xor(byte.poison, cell[0].poison)));
                }
            }
        }
        let is_punned = t.and(t.bool(!context.needs_whole_pointers()), t.any(punned));
        self.approximate(is_punned, "loading part of a pointer as something else is not modelled");
        let is_supplied = |undef: &Term| *undef != Term::TRUE;
        self.approximate(
            t.any(spare.into_iter().filter(is_supplied)),
            "undef in the spare bits of a byte is not modelled",
        );
        self.approximate(t.any(torn), "it needs poison in only a part of what the functions always access whole");
    }

    /// A checked store of any type.
    pub fn write_value(&mut self, pointer: Pointer, value: Value, ty: &Type, align: u64) -> Result<()> {
        let count = self.byte_count(ty)?;
        if count == 0 {
            return Ok(());
        }
        let (pointer, _) = self.access(pointer, self.context.size(count as u64), align, ir::Access::WRITE);
        if self.side == crate::Side::Source && !self.context.layout.width(ty.scalar()).is_multiple_of(8) {
            let is_undef = self.context.has_undef(&value.iter().map(|lane| lane.bits).collect::<Vec<_>>());
            self.approximate(is_undef, "undef in the spare bits of a byte is not modelled");
        }
        self.note_number_captures(&value);
        // One load may take bytes from several stores, whose undef choices are independent.
        let fills_object = self.t.as_u64(pointer.object).and_then(|id| self.context.known_extent(self.side, id));
        let is_shaped = value.iter().all(|lane| self.context.shape_of(lane.bits).is_some());
        let is_alone = is_shaped || fills_object.is_some_and(|(_, size)| size == self.context.size(count as u64));
        let value = if is_alone { value } else { self.context.freshen_undef(value, &mut self.stored_undefs)? };
        let (bytes, has_spare_bits) = self.context.bytes_and_spare_bits(&value, ty);
        self.approximate(has_spare_bits, SPARE_BITS);
        self.write_bytes(pointer, bytes, align);
        Ok(())
    }

    /// Changes bytes, and keeps track of the pointers among them.
    pub fn write_bytes(&mut self, pointer: Pointer, bytes: Vec<Byte>, align: u64) {
        self.note_stored(pointer, &bytes);
        self.poke(pointer, &Data::Bytes(Rc::from(bytes)), align, Term::TRUE);
    }

    pub fn load(&mut self, operand: &'a Operand, mode: &AccessMode, ty: &'a Type) -> Result<Value> {
        let pointer = self.accessed_operand(operand)?;
        let mode = &self.modelled_mode(Some(pointer), mode, ir::Access::READ);
        let value = if self.is_observable(pointer, mode) {
            self.observable_load(pointer, mode, ty)?
        } else {
            self.unordered_load(pointer, ty, mode.align)?
        };
        let Some(metadata) = self.instruction().and_then(|instruction| instruction.metadata.as_ref()) else {
            return Ok(value);
        };
        if metadata.invariant_load || self.instruction().and_then(tag_of).and_then(ir::tbaa::is_immutable) == Some(true)
        {
            self.promise_invariant(pointer, self.byte_count(ty)?, mode.align)?;
        }
        self.join_group(operand, mode.align)?;
        self.constrain(value, ty, &metadata.value)
    }

    pub fn store(&mut self, value: &'a Operand, operand: &'a Operand, mode: &AccessMode) -> Result<()> {
        let (ty, pointer) = (self.type_of(value), self.accessed_operand(operand)?);
        let (value, mode) = (self.operand(value)?, &self.modelled_mode(Some(pointer), mode, ir::Access::WRITE));
        if self.is_observable(pointer, mode) {
            // Only a plain store counts for `initializes`.
            self.unchecked_if_unrecorded(pointer, crate::frame::Effect { read: Term::TRUE, write: Term::FALSE }, &[]);
            self.observable_store(pointer, value, ty, mode)?;
        } else {
            self.write_value(pointer, value.clone(), ty, mode.align)?;
            let atomic = self.run.accesses.last().filter(|it| it.step == self.step && it.atomic_size > 0);
            self.run.unordered_stores.extend(atomic.map(|&access| (access, value.clone())));
            if mode.ordering == ir::Ordering::Unordered {
                self.publish_unordered(pointer, &value)?;
            }
        }
        self.join_group(operand, mode.align)
    }

    /// The lane for a pointer.
    pub fn lane_of(&self, pointer: Pointer) -> Lane {
        let bits = self.t.resize(pointer.address, self.context.layout.pointer(pointer.space).width, false);
        Lane {
            bits,
            poison: Term::FALSE,
            provenance: Some(crate::Provenance { object: pointer.object, tags: pointer.tags }),
        }
    }
}
