//! Plain loads and stores.
//!
//! The source stores first, and the target then makes the same store. Each load of the target's is covered by an access
//! of the source's with the same pointer and promises, or reads an object about which nothing is promised.

use llrefine_encode::Side;
use llrefine_encode::classify::{may_read_what_it_writes, number_in};
use llrefine_encode::origins::Origin;
use llrefine_encode::slots::{lifetime_marker, survives_memory};
use llrefine_ir::{Metadata, Op, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{Access, AccessId};
use super::facts::{Context, Fact};
use super::goal::{Goal, Refusal, Write, ensure};
use super::graph::{Node, NodeId};
use super::program::{Effect, Instruction};
use super::state::Simulation;

/// How many operations deep a pointer is rewritten for the arms of a join.
const ARM_DEPTH: u32 = 4;

/// How many stores a load of the target's may come after the source's.
const PASSED_STORES: usize = 16;

/// Some bytes, and what the source says about accessing them.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub pointer: NodeId,
    pub size: Option<u64>,
    pub access: Option<AccessId>,
}

/// Whether a scalar has no spare bits, so that bytes refine what is loaded from them as that type and stored again.
pub(super) fn is_whole_bytes(ty: &Type) -> bool {
    matches!(ty, Type::Int(width) if width % 8 == 0) || matches!(ty, Type::Ptr(_) | Type::Float(_))
}

impl From<&Write> for Span {
    fn from(write: &Write) -> Self {
        Self { pointer: write.pointer, size: Some(write.size), access: Some(write.access) }
    }
}

/// A search back through memory for the value that a load reads.
struct Lookup<'t> {
    context: Context,
    ty: &'t Type,
    /// How many more memories it may look at.
    fuel: usize,
    found: FxHashMap<(Context, NodeId, NodeId), NodeId>,
}

impl Simulation<'_> {
    pub fn size_of(&self, ty: &Type) -> Result<u64, Refusal> {
        let size = self.premises.subjects[0].module.layout.store_size(ty);
        ensure(size > 0 && !matches!(ty, Type::Vector { scalable: true, .. }), "an access of no fixed size")
            .map(|()| size)
    }

    /// Whether two spans share no byte, unless the source has undefined behavior. One of them is written.
    pub(super) fn are_disjoint(&self, one: Span, other: Span) -> bool {
        let [(base, start), (other_base, other_start)] = [one, other].map(|it| self.graph.base_and_offset(it.pointer));
        if base == other_base {
            return one.size.zip(other.size).is_some_and(|(size, other_size)| {
                self.graph.distance(start, other_start) >= size && self.graph.distance(other_start, start) >= other_size
            });
        }
        let misses = |span: Span, base| {
            span.access.is_some_and(|it| self.access(it).misses_slots) && self.slots.contains_key(&base)
        };
        self.object(base).zip(self.object(other_base)).is_some()
            || misses(one, other_base)
            || misses(other, base)
            || one.access.zip(other.access).is_some_and(|(one, other)| {
                let (one, other) = (self.access(one), self.access(other));
                one.origin.excludes(&other.origin) || super::effects::types_exclude(&one.promises, &other.promises)
            })
    }

    /// Checks that the source's access shares no byte with its earlier store, if need be by their addresses.
    fn require_apart(&self, goal: &Goal, earlier: &Write, later: Span) -> Result<(), Refusal> {
        if self.are_disjoint(earlier.into(), later) {
            return Ok(());
        }
        let size = later.size.ok_or(Refusal::Inapplicable("an access of no fixed size"))?;
        let (pointers, sizes) = ([earlier.pointer, later.pointer], [earlier.size, size]);
        // Both pointers are defined, so an index that they share moves them equally far.
        match pointers.map(|it| self.graph.as_element(it)) {
            [Some((one, index, start)), Some((other, same, next))] if index == same => {
                let gap = self.graph.distance(start, next);
                let is_plain = one == other && gap >= sizes[0] && self.graph.distance(next, start) >= sizes[1];
                if is_plain { Ok(()) } else { self.require(goal, Fact::Apart([one, other], sizes, gap)) }
            }
            _ => self.require(goal, Fact::Apart(pointers, sizes, 0)),
        }
    }

    pub(super) fn is_in_slot(&self, bytes: Span) -> bool {
        bytes.access.is_some_and(|it| self.access(it).slot.is_some())
            || self.slots.contains_key(&self.graph.base_and_offset(bytes.pointer).0)
    }

    fn start_together(&self, one: NodeId, other: NodeId) -> bool {
        self.graph.base_and_offset(one) == self.graph.base_and_offset(other)
    }

    /// The number that a load reads from a constant variable.
    fn initial_value(&mut self, pointer: NodeId, ty: &Type) -> Option<NodeId> {
        let (base, offset) = self.graph.base_and_offset(pointer);
        Some(self.graph.constant(number_in(self.as_global(base)?, offset, ty)?))
    }

    /// The value of `read` in `memory`, if a store, an earlier load or a fact gives it.
    fn available(&mut self, lookup: &mut Lookup<'_>, mut memory: NodeId, read: Span) -> Option<NodeId> {
        let origin = read.access.map(|it| &self.access(it).origin);
        let is_constant = matches!(origin, Some(Origin::Global { is_constant: true, .. }));
        if let Some(constant) = self.initial_value(read.pointer, lookup.ty) {
            return Some(constant);
        }
        loop {
            if let Some(value) = self.graph.find_load(memory, read.pointer, lookup.ty) {
                return Some(value);
            }
            lookup.fuel = lookup.fuel.checked_sub(1)?;
            memory = match *self.graph.node(memory) {
                Node::Write { memory, pointer, size, access, .. }
                    if is_constant || self.are_disjoint(read, Span { pointer, size, access: Some(access) }) =>
                {
                    memory
                }
                // One byte is written whole or not at all, so to store what a load would have read changes nothing for it.
                Node::Write { memory, pointer, value: Some(value), .. }
                    if *lookup.ty == Type::Int(8) && !self.start_together(pointer, read.pointer) =>
                {
                    return self.available(lookup, memory, read).filter(|&earlier| earlier == value);
                }
                Node::Write { pointer, size: Some(size @ 2..), value: Some(byte), .. }
                    if *self.graph.ty(byte) == Type::Int(8) =>
                {
                    let [(base, start), (same, offset)] =
                        [pointer, read.pointer].map(|it| self.graph.base_and_offset(it));
                    let end = self.graph.distance(start, offset).checked_add(read.size?)?;
                    return self.repeated(byte, lookup.ty.clone(), read.size?).filter(|_| base == same && end <= size);
                }
                Node::Write { pointer, value, .. } => {
                    let layout = &self.premises.subjects[0].module.layout;
                    let is_whole = self.start_together(pointer, read.pointer) && survives_memory(layout, lookup.ty);
                    return value.filter(|&value| is_whole && self.graph.ty(value) == lookup.ty);
                }
                Node::Effect { memory, clobber, .. } if is_constant || self.is_out_of_reach(read, clobber) => memory,
                Node::Framed { memory: start, ref frame, .. } if is_constant || self.is_spared(read, memory, frame) => start,
                Node::Join { selector, ref arms } => {
                    let (arms, mut values) = (arms.clone(), Vec::new());
                    // Where the selector picks an arm, that arm's facts hold.
                    let (outer, like) = (lookup.context, Fact::Arms(selector, [].into()));
                    let (entry, contexts) = match self.facts.similar(outer, &like).next() {
                        Some((entry, Fact::Arms(_, contexts))) => (entry, contexts.to_vec()),
                        _ => (outer, Vec::new()),
                    };
                    if let Some(&known) = lookup.found.get(&(entry, memory, read.pointer)) {
                        return Some(known);
                    }
                    for (arm, &memory) in arms.iter().enumerate() {
                        let pointer = self.graph.in_arm(read.pointer, (selector, arm), ARM_DEPTH);
                        lookup.context = contexts.get(arm).copied().unwrap_or(outer);
                        let value = self.available(lookup, memory, Span { pointer, ..read });
                        lookup.context = outer;
                        values.push(value?);
                    }
                    let value = self.graph.join(selector, values.into());
                    lookup.found.insert((entry, memory, read.pointer), value);
                    return Some(value);
                }
                _ => {
                    let like = Fact::Holds { memory, pointer: memory, value: memory, access: read.access? };
                    return self.facts.similar(lookup.context, &like).find_map(|(_, fact)| match *fact {
                        Fact::Holds { pointer, value, access, .. } if Some(access) == read.access => {
                            (self.start_together(pointer, read.pointer) && self.graph.ty(value) == lookup.ty)
                                .then_some(value)
                        }
                        _ => None,
                    });
                }
            };
        }
    }

    /// What a load reads from `memory`, looking back through at most `fuel` earlier ones. With an `access`, this holds
    /// for a load of the source's that makes its promises.
    pub fn read(
        &mut self,
        goal: &Goal,
        memory: NodeId,
        (pointer, ty): (NodeId, &Type),
        access: Option<AccessId>,
        fuel: usize,
    ) -> NodeId {
        let mut lookup = Lookup { context: goal.context, ty, fuel, found: FxHashMap::default() };
        let found = self
            .size_of(ty)
            .ok()
            .and_then(|size| self.available(&mut lookup, memory, Span { pointer, size: Some(size), access }));
        found.unwrap_or_else(|| self.graph.load(memory, pointer, ty))
    }

    /// Adds the fact that a load of the source's from the goal's memory would read what [`Self::read`] finds.
    pub fn note_contents(&mut self, goal: &mut Goal, place: (NodeId, &Type), access: AccessId, fuel: usize) -> NodeId {
        let (memory, value) = (goal.memory, self.read(goal, goal.memory, place, Some(access), fuel));
        self.learn(goal, Fact::Holds { memory, pointer: place.0, value, access });
        value
    }

    pub(super) fn note_access(&mut self, goal: &mut Goal, pointer: NodeId, size: u64, align: u64) {
        self.learn(goal, Fact::Defined(pointer));
        // To move a pointer by one distance keeps its members apart.
        let mut moved = pointer;
        while let Some((Op::Gep { .. }, &[base, ref indices @ ..])) = self.graph.as_instruction(moved)
            && !self.graph.is_single(base)
            && indices.iter().all(|&it| self.graph.is_single(it))
            && !self.knows(goal.context, &Fact::Defined(base))
        {
            self.learn(goal, Fact::Defined(base));
            moved = base;
        }
        self.learn(goal, Fact::Accessed { pointer, size, align, life: goal.life });
    }

    /// The source loads or stores.
    pub fn source_accesses(&mut self, goal: &mut Goal, fuel: usize) -> Result<(), Refusal> {
        match self.next(goal, Side::Source).clone() {
            Instruction::Load { to, pointer, ty, align, access } => {
                let (pointer, size) = (goal.value(Side::Source, pointer)?, self.size_of(&ty)?);
                let span = Span { pointer, size: Some(size), access: Some(access) };
                self.learn(goal, Fact::Defined(pointer));
                let last = goal.pending.iter().rposition(|write| self.start_together(write.pointer, pointer));
                let later = &goal.pending[last.map_or(0, |it| it + 1)..];
                later.iter().try_for_each(|write| self.require_apart(goal, write, span))?;
                let value = match last.map(|it| &goal.pending[it]) {
                    Some(write) => {
                        let layout = &self.premises.subjects[0].module.layout;
                        let is_whole = *self.graph.ty(write.value) == ty;
                        ensure(is_whole && survives_memory(layout, &ty), "a load of what only the source has stored")?;
                        write.value
                    }
                    None => {
                        let value = self.read(goal, goal.memory, (pointer, &ty), Some(access), fuel);
                        self.learn(goal, Fact::Loaded { memory: goal.memory, pointer, value, align, access });
                        value
                    }
                };
                self.note_access(goal, pointer, size, align);
                Self::advance(goal, Side::Source, Some((to, value)));
            }
            Instruction::Store { pointer, value, align, access } => {
                let [pointer, value] = [goal.value(Side::Source, pointer)?, goal.value(Side::Source, value)?];
                let size = self.size_of(self.graph.ty(value))?;
                goal.pending.retain(|earlier| !self.start_together(earlier.pointer, pointer) || earlier.size > size);
                goal.pending.push(Write { pointer, value, size, align, access });
                self.note_access(goal, pointer, size, align);
                Self::advance(goal, Side::Source, None);
            }
            _ => return Err(Refusal::Inapplicable("a step of another kind")),
        }
        Ok(())
    }

    /// The pending store at this position, if it can be made before the earlier ones.
    pub(super) fn first_pending(&self, goal: &Goal, position: usize) -> Result<Write, Refusal> {
        let write = goal.pending.get(position).ok_or(Refusal::Inapplicable("a store that only the target makes"))?;
        goal.pending[..position].iter().try_for_each(|earlier| self.require_apart(goal, earlier, write.into()))?;
        Ok(*write)
    }

    /// The target makes the source's pending store at this position.
    pub fn target_stores(&mut self, goal: &mut Goal, position: usize) -> Result<(), Refusal> {
        let Instruction::Store { pointer, value, align, access } = *self.next(goal, Side::Target) else {
            return Err(Refusal::Inapplicable("a step of another kind"));
        };
        let (write, value) = (self.first_pending(goal, position)?, goal.value(Side::Target, value)?);
        ensure(self.graph.have_one_type(value, write.value), "a store of another type")?;
        self.require(goal, Fact::Refines(goal.value(Side::Target, pointer)?, write.pointer))?;
        self.require(goal, Fact::Refines(value, write.value))?;
        if align > write.align {
            self.require(goal, Fact::Aligned(write.pointer, align))?;
        }
        self.keeps_access_promises(write.access, access)?;
        self.spares_ranges(goal, (&write).into(), true)?;
        self.commit(goal, position);
        Self::advance(goal, Side::Target, None);
        Ok(())
    }

    /// Makes a pending store part of the shared memory.
    pub(super) fn commit(&mut self, goal: &mut Goal, position: usize) {
        let Write { pointer, value, size, access, .. } = goal.pending.remove(position);
        let written = Node::Write { memory: goal.memory, pointer, size: Some(size), value: Some(value), access };
        goal.memory = self.graph.add(written, &Type::Void, true);
    }

    /// The target stores what the last store has left there, which the source has made too. With no effect since, the bytes
    /// can still be written, and no other thread can be looking.
    pub fn target_stores_again(&mut self, goal: &mut Goal) -> Result<(), Refusal> {
        let Instruction::Store { pointer, value, align, access } = *self.next(goal, Side::Target) else {
            return Err(Refusal::Inapplicable("a step of another kind"));
        };
        let (own, stored) = (goal.value(Side::Target, pointer)?, goal.value(Side::Target, value)?);
        let Node::Write { pointer, value: Some(held), access: theirs, .. } = *self.graph.node(goal.memory) else {
            return Err(Refusal::Inapplicable("a store that only the target makes"));
        };
        ensure(self.graph.have_one_type(stored, held) && goal.ranges.is_empty(), "a store that only the target makes")?;
        self.require(goal, Fact::Refines(own, pointer))?;
        let held = self.read(goal, goal.memory, (pointer, &self.graph.ty(held).clone()), None, 1);
        self.require(goal, Fact::Refines(stored, held))?;
        self.require(goal, Fact::Aligned(pointer, align))?;
        self.keeps_access_promises(theirs, access)?;
        Self::advance(goal, Side::Target, None);
        Ok(())
    }

    /// Drops a pending store that writes what memory already holds, or to a slot that is about to end.
    pub fn drop_store(&mut self, goal: &mut Goal, position: usize, fuel: usize) -> Result<(), Refusal> {
        let write = goal.pending.get(position).ok_or(Refusal::Inapplicable("a store that only the target makes"))?;
        if !self.is_about_to_end(goal, write.into()) {
            let Write { pointer, value, access, .. } = self.first_pending(goal, position)?;
            // The bytes that are left unwritten would become undef.
            let parameters = &self.premises.subjects[0].function.attributes.parameters;
            ensure(parameters.iter().all(|it| it.initializes.is_empty()), "a store that may initialise")?;
            let ty = self.graph.ty(value).clone();
            ensure(is_whole_bytes(&ty), "a store with padding")?;
            let held = self.read(goal, goal.memory, (pointer, &ty), Some(access), fuel);
            self.require(goal, Fact::Refines(held, value))?;
        }
        goal.pending.remove(position);
        Ok(())
    }

    /// Whether only a few stores have come since a load of the source's from an earlier memory, all of which miss it.
    pub fn is_undisturbed(
        &self,
        goal: &Goal,
        earlier: NodeId,
        (pointer, ty): (NodeId, &Type),
        access: AccessId,
    ) -> bool {
        let read = Span { pointer, size: self.size_of(ty).ok(), access: Some(access) };
        let before = |&later: &NodeId| match *self.graph.node(later) {
            Node::Write { memory, pointer, size, access, .. } if later > earlier => {
                self.are_disjoint(read, Span { pointer, size, access: Some(access) }).then_some(memory)
            }
            _ => None,
        };
        std::iter::successors(Some(goal.memory), before).take(PASSED_STORES).any(|it| it == earlier)
    }

    /// The target loads. `cover` ends with the source's access, and without one the object must be plain to see.
    pub fn target_loads(&mut self, goal: &mut Goal, cover: Option<Context>, fuel: usize) -> Result<(), Refusal> {
        let Instruction::Load { to, pointer, ty, align, access } = self.next(goal, Side::Target).clone() else {
            return Err(Refusal::Inapplicable("a step of another kind"));
        };
        let (own, size) = (goal.value(Side::Target, pointer)?, self.size_of(&ty)?);
        ensure(cover.is_none_or(|it| self.facts.extends(goal.context, it)), "a fact of another goal")?;
        let (pointer, aligned, loaded) = match cover.and_then(|it| self.facts.last(it)) {
            Some(&Fact::Loaded { memory, pointer, value, align, access })
                if *self.graph.ty(value) == ty && self.is_undisturbed(goal, memory, (pointer, &ty), access) =>
            {
                (pointer, align, Some((value, access)))
            }
            Some(&Fact::Accessed { pointer, size: whole, align, life }) if life == goal.life && size <= whole => {
                (pointer, align, None)
            }
            None if self.is_readable(goal, own, size) => {
                self.require(goal, Fact::Defined(own))?;
                (own, 1, None)
            }
            _ => return Err(Refusal::Inapplicable("a load that only the target makes")),
        };
        self.spares_ranges(goal, Span { pointer, size: Some(size), access: loaded.map(|it| it.1) }, false)?;
        self.require(goal, Fact::Refines(own, pointer))?;
        if align > aligned {
            self.require(goal, Fact::Aligned(pointer, align))?;
        }
        let value = match loaded {
            Some((value, theirs)) => self.keeps_access_promises(theirs, access).map(|()| value)?,
            None => {
                ensure(self.access(access).promises == Metadata::default(), "a new promise about memory")?;
                ensure(
                    cover.is_none() || may_read_what_it_writes(&self.programs[0].function.attributes),
                    "a new load in a function that may not read",
                )?;
                self.read(goal, goal.memory, (pointer, &ty), None, fuel)
            }
        };
        Self::advance(goal, Side::Target, Some((to, value)));
        Ok(())
    }

    /// Whether some bytes lie in a slot, a variable or a `dereferenceable` argument, and reading them breaks no promise.
    fn is_readable(&self, goal: &Goal, pointer: NodeId, size: u64) -> bool {
        let (base, offset) = self.graph.base_and_offset(pointer);
        let attributes = &self.premises.subjects[0].function.attributes;
        let (memory, is_shareable) = (attributes.function.memory, attributes.parameters.iter().all(|it| !it.noalias));
        let whole = match (self.as_global(base), self.arguments.iter().position(|&it| it == base)) {
            (Some(global), _) => {
                global.size.filter(|_| !global.thread_local && (global.constant || is_shareable && memory.other.read))
            }
            (_, Some(index)) => {
                let (own, (t, reading)) = (&attributes.parameters[index], (self.premises.t, self.premises.reading));
                let is_ub = || {
                    reading.of(llrefine_semantics::Axis::DEREFERENCEABLE).consequence(t, llrefine_smt::Term::TRUE).ub
                };
                let is_allowed =
                    is_shareable && own.access.and(memory.argument).read && goal.life == self.life_on_entry;
                (is_allowed && own.dereferenceable > 0 && is_ub() == llrefine_smt::Term::TRUE)
                    .then_some(own.dereferenceable)
            }
            // A slot outside its lifetime reads as poison.
            _ => self.slots.get(&base).map(|slot| slot.0),
        };
        whole.is_some_and(|whole| offset.checked_add(size).is_some_and(|end| end <= whole))
    }

    /// Adds the facts that the source meets on every path from here, before any effect and within `fuel` steps.
    ///
    /// Undefined behavior that is certain to come, with nothing to observe on the way, excuses what the target does now.
    pub fn foresee(&mut self, goal: &mut Goal, mut fuel: usize, lookup_fuel: usize) {
        for fact in self.facts_ahead(goal.clone(), &mut fuel, lookup_fuel).unwrap_or_else(|| vec![Fact::Absurd]) {
            self.learn(goal, fact);
        }
    }

    /// The start or the end of a slot's lifetime, as a store of no known value. Nothing else can observe it.
    fn as_store(&mut self, goal: &Goal, effect: &Effect) -> Option<Write> {
        let (Some(_), &[(position, _, access)]) = (lifetime_marker(&effect.op), &effect.writes[..]) else {
            return None;
        };
        let pointer = goal.value(Side::Source, effect.operands[position]).ok()?;
        let &(size, align) = self.slots.get(&pointer)?;
        Some(Write { pointer, value: self.graph.symbol(&Type::Void, true), size, align, access })
    }

    /// Whether the pending stores may as well come after an effect.
    pub(super) fn spares_stores(&mut self, goal: &Goal, effect: &Effect) -> bool {
        let is_hidden = |write: &Write| {
            let Access { origin, slot, .. } = self.access(write.access);
            effect.hides_stack && self.is_in_slot(write.into())
                || matches!(origin, Origin::Own { escapes: false, .. }) && slot.is_some_and(|it| !effect.given_slots.contains(&it))
        };
        goal.pending.iter().all(is_hidden)
            || self
                .as_store(goal, effect)
                .is_some_and(|own| goal.pending.iter().all(|it| self.are_disjoint(it.into(), (&own).into())))
    }

    /// There is none if every path has undefined behavior. The stores on the way stay pending.
    fn facts_ahead(&mut self, mut ahead: Goal, fuel: &mut usize, lookup_fuel: usize) -> Option<Vec<Fact>> {
        let (program, start, mut later) = (self.program(Side::Source), ahead.context, Some(Vec::new()));
        self.count_on(&mut ahead);
        while let Some(left) = fuel.checked_sub(1) {
            *fuel = left;
            let taken = match program.at(ahead.point(Side::Source)) {
                Instruction::Unreachable => return None,
                Instruction::Effect(effect) => {
                    let Some(write) = self.as_store(&ahead, effect) else { break };
                    ahead.pending.push(write);
                    Self::advance(&mut ahead, Side::Source, None);
                    Ok(())
                }
                Instruction::Load { .. } | Instruction::Store { .. } => self.source_accesses(&mut ahead, lookup_fuel),
                Instruction::Jump(_) => self.jump(&mut ahead, Side::Source, 0).map(|()| self.count_on(&mut ahead)),
                Instruction::Branch(..) => {
                    let Ok(ways) = self.ways(&mut ahead, Side::Source) else { break };
                    let known = ways.iter().position(|way| self.knows(ahead.context, way));
                    later = None;
                    for (position, fact) in
                        ways.into_iter().enumerate().filter(|way| known.is_none_or(|it| it == way.0))
                    {
                        let mut way = ahead.clone();
                        self.learn(&mut way, fact);
                        let followed = self.jump(&mut way, Side::Source, position).is_ok();
                        let own = if followed { self.facts_ahead(way, fuel, lookup_fuel) } else { Some(Vec::new()) };
                        later = match (later, own) {
                            (Some(common), Some(own)) => {
                                let own: FxHashSet<_> = own.into_iter().collect();
                                Some(common.into_iter().filter(|fact| own.contains(fact)).collect::<Vec<_>>())
                            }
                            (only, None) | (None, only) => only,
                        };
                    }
                    break;
                }
                _ => self.step(&mut ahead, Side::Source),
            };
            if taken.is_err() {
                break;
            }
        }
        let mut facts: Vec<_> = self.facts.since(ahead.context, start).map(|(_, fact)| fact.clone()).collect();
        facts.reverse();
        facts.extend(later?);
        Some(facts)
    }
}
