//! Plain stores. The source stores first, and the target then makes the same store.

use llrefine_encode::Side;
use llrefine_encode::origins::Origin;
use llrefine_encode::slots::lifetime_marker;
use llrefine_ir::Type;

use super::access::Access;
use super::aliasing::is_whole_bytes;
use super::facts::Fact;
use super::goal::{Goal, Refusal, Write, ensure};
use super::graph::Node;
use super::program::{Effect, Instruction};
use super::state::Simulation;

impl Simulation<'_> {
    /// The source makes a short `memset`, or a `memcpy` from a constant, as one store of this type.
    pub fn source_fills(&mut self, goal: &mut Goal, ty: &Type) -> Result<(), Refusal> {
        const OTHER: Refusal = Refusal::Inapplicable("a store that only the target makes");
        let program = self.program(Side::Source);
        let Instruction::Effect(effect) = program.at(goal.point(Side::Source)) else { return Err(OTHER) };
        let (true, &[(0, Some(size), access)]) = (effect.is_plain_transfer, &effect.writes[..]) else {
            return Err(OTHER);
        };
        let [pointer, from] =
            [goal.value(Side::Source, effect.operands[0])?, goal.value(Side::Source, effect.operands[1])?];
        let value =
            if self.graph.ty(from).is_pointer() { self.initial_value(from, ty) } else { self.repeated(from, ty) };
        let value = value.filter(|_| self.size_of(ty) == Ok(size) && is_whole_bytes(ty)).ok_or(OTHER)?;
        goal.pending.push(Write { pointer, value, size, align: 1, access });
        self.note_access(goal, pointer, size, 1);
        Self::advance(goal, Side::Source, None);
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
            ensure(is_whole_bytes(ty.scalar()), "a store with padding")?;
            let held = self.read(goal, goal.memory, (pointer, &ty), Some(access), fuel);
            self.require(goal, Fact::Refines(held, value))?;
        }
        goal.pending.remove(position);
        Ok(())
    }

    /// The start or the end of a slot's lifetime, as a store of no known value. Nothing else can observe it.
    pub(super) fn as_store(&mut self, goal: &Goal, effect: &Effect) -> Option<Write> {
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
                || matches!(origin, Origin::Own { escapes: false, .. })
                    && slot.is_some_and(|it| !effect.given_slots.contains(&it))
        };
        effect.is_blind
            || goal.pending.iter().all(is_hidden)
            || self
                .as_store(goal, effect)
                .is_some_and(|own| goal.pending.iter().all(|it| self.are_disjoint(it.into(), (&own).into())))
    }
}
