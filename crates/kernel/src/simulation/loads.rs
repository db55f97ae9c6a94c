//! Plain loads.
//!
//! Each load of the target's is covered by an access of the source's with the same pointer and promises, or reads an
//! object about which nothing is promised.

use llrefine_encode::Side;
use llrefine_encode::classify::{may_read_what_it_writes, number_in};
use llrefine_encode::origins::Origin;
use llrefine_encode::slots::survives_memory;
use llrefine_ir::{Constant, ConstantKind, GepStep, IntPredicate, Metadata, Op, Size, Type, tbaa};

use super::access::AccessId;
use super::aliasing::Span;
use super::build::{FIRST, SECOND};
use super::facts::{Context, Fact};
use super::goal::{Goal, Refusal, Write, ensure};
use super::graph::{Clobber, Node, NodeId};
use super::program::Instruction;
use super::state::Simulation;

/// How many stores a load of the target's may come after the source's.
const PASSED_STORES: usize = 16;

/// The most elements in a table that a `switch` has become.
const TABLE_LIMIT: u64 = 64;

impl Simulation<'_> {
    pub(super) fn note_access(&mut self, goal: &mut Goal, pointer: NodeId, size: u64, align: u64) {
        self.learn_defined(goal, pointer);
        self.learn(goal, Fact::Accessed { pointer, size, align, life: goal.life });
    }

    /// The source loads or stores.
    pub fn source_accesses(&mut self, goal: &mut Goal, fuel: usize) -> Result<(), Refusal> {
        let looks_up = self.lookups.contains(&goal.point(Side::Source));
        if looks_up && self.source_looks_up(goal).is_ok() {
            return Ok(());
        }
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
                        looks_up.then(|| self.read_past_ends(goal, span, &ty, fuel)).flatten().unwrap_or_else(|| {
                            let value = self.read(goal, goal.memory, (pointer, &ty), Some(access), fuel);
                            self.learn(goal, Fact::Loaded { memory: goal.memory, pointer, value, align, access });
                            value
                        })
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

    /// The source loads from a short constant array. Unless that is undefined behavior, its index is in range.
    fn source_looks_up(&mut self, goal: &mut Goal) -> Result<(), Refusal> {
        const OTHER: Refusal = Refusal::Inapplicable("a load from something other than a table");
        let Instruction::Load { to, pointer, ty, align, access } = self.next(goal, Side::Source).clone() else {
            return Err(OTHER);
        };
        let (pointer, size) = (goal.value(Side::Source, pointer)?, self.size_of(&ty)?);
        let (value, is_element) = self.table_entry(pointer, &ty).ok_or(OTHER)?;
        let cannot_wrap =
            matches!(self.graph.as_instruction(pointer), Some((Op::Gep { flags, .. }, _)) if flags.inbounds);
        ensure(cannot_wrap, "an index that may wrap")?;
        self.learn(goal, is_element);
        self.learn(goal, Fact::Loaded { memory: goal.memory, pointer, value, align, access });
        self.note_access(goal, pointer, size, align);
        Self::advance(goal, Side::Source, Some((to, value)));
        Ok(())
    }

    /// Whether a load of the source's from an earlier memory is of a constant, or only a few stores that miss it have come since.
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
        matches!(self.access(access).origin, Origin::Global { is_constant: true, .. })
            || std::iter::successors(Some(goal.memory), before).take(PASSED_STORES).any(|it| it == earlier)
    }

    /// The target loads. `cover` ends with the source's access, and without one the object must be plain to see.
    pub fn target_loads(&mut self, goal: &mut Goal, cover: Option<Context>, fuel: usize) -> Result<(), Refusal> {
        let Instruction::Load { to, pointer, ty, align, access } = self.next(goal, Side::Target).clone() else {
            return Err(Refusal::Inapplicable("a step of another kind"));
        };
        let (own, size) = (goal.value(Side::Target, pointer)?, self.size_of(&ty)?);
        ensure(cover.is_none_or(|it| self.facts.extends(goal.context, it)), "a fact of another goal")?;
        let is_readable = cover.is_none() && self.is_readable(goal, own, size);
        let (mut is_typed, entry) =
            (false, if cover.is_none() && !is_readable { self.table_entry(own, &ty) } else { None });
        let (pointer, aligned, loaded) = match cover.and_then(|it| self.facts.last(it)) {
            Some(&Fact::Loaded { memory, pointer, value, align, access })
                if *self.graph.ty(value) == ty && self.is_undisturbed(goal, memory, (pointer, &ty), access) =>
            {
                (pointer, align, Some((value, access)))
            }
            // Whatever the load conflicts with, so does the source's, as long as the bytes cannot have changed their type.
            Some(&Fact::Loaded { memory, pointer, value, align, access: theirs })
                if *self.graph.ty(value) == ty
                    && self.keeps_types(goal, memory)
                    && self.is_alive(goal, pointer, size) =>
            {
                let Metadata { unmodelled, .. } = &self.access(access).promises;
                let tag = unmodelled.get("tbaa").filter(|it| tbaa::is_immutable(it) == Some(false));
                let only = Metadata {
                    unmodelled: tag.map(|it| ("tbaa".into(), it.clone())).into_iter().collect(),
                    ..Metadata::default()
                };
                ensure(self.access(access).promises == only, "a new promise about memory")?;
                self.keeps_access_promises(theirs, access)?;
                is_typed = true;
                (pointer, align, None)
            }
            Some(&Fact::Accessed { pointer, size: whole, align, life }) if life == goal.life && size <= whole => {
                (pointer, align, None)
            }
            None if is_readable || entry.is_some() => {
                self.require(goal, Fact::Defined(own))?;
                entry.iter().try_for_each(|it| self.require(goal, it.1.clone()))?;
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
                ensure(is_typed || self.access(access).promises == Metadata::default(), "a new promise about memory")?;
                ensure(
                    cover.is_none() || may_read_what_it_writes(&self.programs[0].function.attributes),
                    "a new load in a function that may not read",
                )?;
                entry.map_or_else(|| self.read(goal, goal.memory, (pointer, &ty), None, fuel), |it| it.0)
            }
        };
        Self::advance(goal, Side::Target, Some((to, value)));
        Ok(())
    }

    /// Whether only the function's own stores and transfers have come since an earlier memory.
    pub fn keeps_types(&self, goal: &Goal, earlier: NodeId) -> bool {
        self.comes_from(goal.memory, &[earlier], Clobber::Nothing, |access, _| !self.access(access).retypes)
    }

    fn is_alive(&self, goal: &Goal, pointer: NodeId, size: u64) -> bool {
        let mut known = self.facts.similar(goal.context, &Fact::Accessed { pointer, size, align: 1, life: goal.life });
        known.any(|it| matches!(*it.1, Fact::Accessed { size: whole, life, .. } if life == goal.life && size <= whole))
    }

    /// What a pointer into a short constant array of numbers leads to, and the fact that its index is that of an element.
    pub fn table_entry(&mut self, pointer: NodeId, ty: &Type) -> Option<(NodeId, Fact)> {
        let (Op::Gep { steps, .. }, &[table, ref leading @ .., index]) = self.graph.as_instruction(pointer)? else {
            return None;
        };
        let (size, is_index) = (self.size_of(ty).ok()?, |it: &GepStep| matches!(it, GepStep::Index { .. }));
        let counts_elements = steps.iter().all(is_index)
            && matches!(steps.last()?, GepStep::Index { stride, .. } if *stride == Size { bytes: size, scalable: false })
            && leading.iter().all(|&it| self.graph.as_integer(it) == Some(0))
            && matches!((self.graph.ty(pointer), self.graph.ty(index)), (Type::Ptr(0), Type::Int(8..)));
        let variable = self.as_global(table).filter(|it| !it.thread_local && counts_elements)?;
        let count = Some(variable.size? / size).filter(|count| (1..=TABLE_LIMIT).contains(count))?;
        let elements = (0..count).map(|index| number_in(variable, index * size, ty)).collect::<Option<_>>()?;
        let vector = Type::Vector { element: ty.clone().into(), len: count.try_into().ok()?, scalable: false };
        let vector = self.graph.constant(Constant { ty: vector, kind: ConstantKind::Aggregate(elements) }.into());
        let value = self.pure(Op::ExtractElement { vector: FIRST, index: SECOND }, &[vector, index], ty.clone());
        let count = self.bits(self.graph.ty(index).clone(), count);
        Some((value, self.comparison(IntPredicate::Ult, [index, count])))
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
}
