//! Effects, which the two sides have together.
//!
//! This is the *same* rule for one instruction. Every instruction keeps refinement: given refined operands and memory,
//! and no more promises, whatever the target's does refines something that the source's can do.

use llrefine_encode::Side;
use llrefine_encode::operation::{Computation, Operation};
use llrefine_encode::slots::lifetime_marker;
use llrefine_ir::{BlockId, Metadata, Op, Scope, Type, tbaa};

use super::access::AccessId;
use super::aliasing::Span;
use super::facts::Fact;
use super::goal::{Goal, Refusal, ensure};
use super::graph::{Clobber, Node, NodeId};
use super::program::{Cases, Effect, Instruction, Point};
use super::promises::are_implied;
use super::state::Simulation;

/// How many writes back a call is followed that cannot see them.
const PASSED_WRITES: usize = 64;

/// What is left to prove after an effect.
pub enum Sequel {
    /// Nothing, since the function ends.
    Ends,
    /// The goal, which has moved on.
    Returns,
    /// That, and this goal at the landing pads.
    MayUnwind(Box<Goal>),
}

/// Whether the `!tbaa` tags of two accesses promise that they share no byte.
pub(super) fn types_exclude(one: &Metadata, other: &Metadata) -> bool {
    one.unmodelled
        .get("tbaa")
        .zip(other.unmodelled.get("tbaa"))
        .is_some_and(|(one, other)| !tbaa::may_alias(one, other))
}

impl Effect {
    fn is_weakened_to(&self, other: &Self) -> bool {
        (self.library.as_deref(), other.library.as_deref()) == (Some("memcmp"), Some("bcmp"))
    }
}

impl Simulation<'_> {
    /// Takes one of the target's scopes or domains for one of the source's, unless either is taken.
    fn identify(&mut self, source: u32, target: u32) -> bool {
        let known = [self.scopes[0].get(&source), self.scopes[1].get(&target)];
        if known == [None, None] {
            self.scopes[0].insert(source, target);
            self.scopes[1].insert(target, source);
        }
        self.scopes[1].get(&target) == Some(&source)
    }

    fn keeps_scopes(&mut self, source: &[Scope], target: &[Scope]) -> bool {
        let mut same =
            |(old, new): (&Scope, &Scope)| self.identify(old.id, new.id) && self.identify(old.domain, new.domain);
        target.is_empty() || source.len() == target.len() && source.iter().zip(target).all(&mut same)
    }

    /// Checks that the target's metadata promises no more than the source's.
    fn keeps_promises(&mut self, source: &Metadata, target: &Metadata) -> Result<(), Refusal> {
        let Metadata { value, invariant_load, mustprogress: _, alias_scopes, noalias_scopes, callees, unmodelled } =
            target;
        let is_kept = (*value == source.value || *value == Default::default())
            && *invariant_load <= source.invariant_load
            && (callees.is_empty() || *callees == source.callees)
            && unmodelled.iter().all(|(kind, new)| {
                source.unmodelled.get(kind).is_some_and(|old| old == new || kind == "tbaa" && tbaa::implies(old, new))
            })
            && self.keeps_scopes(&source.alias_scopes, alias_scopes)
            && self.keeps_scopes(&source.noalias_scopes, noalias_scopes);
        ensure(is_kept, "a new promise about memory")
    }

    pub(super) fn keeps_access_promises(&mut self, source: AccessId, target: AccessId) -> Result<(), Refusal> {
        let [source, target] = [source, target].map(|access| self.access(access).promises.clone());
        self.keeps_promises(&source, &target)
    }

    /// Whether the source's next effect ends the lifetime of a slot that some bytes lie in.
    pub(super) fn is_about_to_end(&self, goal: &Goal, bytes: Span) -> bool {
        let Instruction::Effect(effect) = self.next(goal, Side::Source) else { return false };
        match &effect.op {
            Op::Call(call) if call.callee_name().is_some_and(|name| name.starts_with("llvm.lifetime.end")) => {
                let (slot, base) =
                    (bytes.access.and_then(|it| self.access(it).slot), self.graph.base_and_offset(bytes.pointer).0);
                slot.is_some_and(|it| effect.given_slots == [it])
                    || self.slots.contains_key(&base) && goal.value(Side::Source, effect.operands[0]) == Ok(base)
            }
            op => matches!(op, Op::Return(_) | Op::Resume(_)) && self.is_in_slot(bytes),
        }
    }

    fn are_alike(&mut self, goal: &Goal, source: &Effect, target: &Effect) -> Result<(), Refusal> {
        let is_same = match (&source.op, &target.op) {
            // The source may place its slot wherever the target's is.
            (Op::Alloca { size, align, .. }, Op::Alloca { size: new_size, align: new_align, .. }) => {
                size == new_size
                    && align <= new_align
                    && source.starts_dead >= target.starts_dead
                    && source.slot_size == target.slot_size
            }
            (Op::Call(old), Op::Call(new)) if source.is_weakened_to(target) => {
                **new == llrefine_ir::Call { callee: new.callee.clone(), ..(**old).clone() }
            }
            (old, new) => old == new,
        };
        let ty = |effect: &'_ Effect| effect.result.as_ref().map(|result| result.1.clone());
        ensure(
            is_same && ty(source) == ty(target) && source.operands.len() == target.operands.len(),
            "another effect",
        )?;
        ensure(source.unwinds_to.is_some() == target.unwinds_to.is_some(), "a call that is caught on one side only")?;
        ensure(!target.is_tail || source.is_tail || source.hides_stack, "a new `tail`")?;
        let mut attributes = target.attributes.clone();
        // The declaration of a library function says nothing of how it was compiled.
        if source.is_weakened_to(target)
            && attributes.function.strings.is_empty()
            && attributes.function.outside.is_empty()
        {
            attributes.function.strings.clone_from(&source.attributes.function.strings);
            attributes.function.outside.clone_from(&source.attributes.function.outside);
        }
        // An exception that the source does not catch breaks its own `nounwind`.
        if source.unwinds_to.is_none() && self.programs[0].function.attributes.function.nounwind {
            attributes.function.nounwind = source.attributes.function.nounwind;
        }
        // A call whose length is not zero accesses the first byte anyway.
        for (sized, &index) in source.sized.iter().flat_map(|sized| sized.pointers.iter().map(move |it| (sized, it))) {
            let (old, new) = (&source.attributes.parameters[index], &mut attributes.parameters[index]);
            if (old.dereferenceable, new.dereferenceable) == (0, 1) && !new.writable {
                let length = goal.value(Side::Source, source.operands[sized.position])?;
                self.require(goal, Fact::Among(length, Cases::not_zero()))?;
                new.dereferenceable = 0;
            }
        }
        let has_same_site = source.site.is_some() && source.site == target.site;
        ensure(are_implied(&source.attributes, &attributes) || has_same_site, "a change to the attributes of a call")?;
        self.keeps_promises(&source.promises, &target.promises)
    }

    /// Both sides have their next effect.
    pub fn share_effect(&mut self, goal: &mut Goal) -> Result<Sequel, Refusal> {
        let programs = self.programs.clone();
        let [Instruction::Effect(source), Instruction::Effect(target)] =
            [0, 1].map(|side| programs[side].at(goal.points[side]))
        else {
            return Err(Refusal::Inapplicable("another effect"));
        };
        let operands = self.check_effect(goal, source, target)?;
        if matches!(source.op, Op::Return(_) | Op::Resume(_)) {
            self.derivations.derive(goal, Vec::new(), false);
            return Ok(Sequel::Ends);
        }
        let mut unwound = None;
        if let Some((old, new)) = source.unwinds_to.as_ref().zip(target.unwinds_to.as_ref()) {
            let unwound = unwound.insert(self.restate(goal));
            self.follow(unwound, Side::Source, old)?;
            self.follow(unwound, Side::Target, new)?;
            // Which exceptions land depends on the clauses, so the pads must be alike whatever comes of that goal.
            self.have_like_pads(unwound)?;
        }
        let call = self.as_call(goal, source, &operands);
        self.take_effect(goal, source, &operands);
        if let Some(unwound) = &mut unwound {
            let returned = self.restate(goal);
            self.derivations.derive(goal, vec![returned.origin, unwound.origin], false);
            (unwound.memory, unwound.life) = (goal.memory, goal.life);
            *goal = returned;
        }
        let result =
            source.result.as_ref().map(|(_, ty)| self.graph.symbol(ty, matches!(source.op, Op::Alloca { .. })));
        // The symbol stands for the target's result, which has been through its callee's attributes.
        let result = result.map(|it| target.guarantee.map_or(it, |guarantee| self.graph.apply(guarantee, [it].into())));
        let result = source.constant.or(result);
        let own = result.map(|it| if source.is_weakened_to(target) { self.ordered_difference(goal, it) } else { it });
        if let Some((call, result)) = call.zip(own) {
            self.learn(goal, Fact::Returned { call, result });
        }
        self.zeroed.extend(own.filter(|_| source.library.as_deref() == Some("calloc")).map(|it| (goal.memory, it)));
        let callee = if let Op::Call(call) = &source.op { call.callee_name() } else { None };
        let callee = callee.and_then(|name| self.premises.subjects[0].module.function(name));
        let is_outside = callee.is_some_and(|it| !it.is_definition() && it.intrinsic.is_none());
        self.inputs.extend(result.filter(|_| is_outside && source.attributes.parameters.iter().all(|it| !it.returned)));
        if let (Some(result), Some(size), Op::Alloca { align, .. }) = (result, target.slot_size, &target.op) {
            self.slots.insert(result, (size, *align));
        }
        for (side, effect, result) in [(Side::Source, source, own), (Side::Target, target, result)] {
            Self::advance(goal, side, effect.result.as_ref().map(|it| it.0).zip(result));
        }
        Ok(unwound.map_or(Sequel::Returns, |unwound| Sequel::MayUnwind(Box::new(unwound))))
    }

    /// A node that stands for a call which only computes, together with all that its result may depend on.
    pub(super) fn as_call(&mut self, goal: &Goal, effect: &Effect, operands: &[NodeId]) -> Option<NodeId> {
        let memory = if effect.repeats? { Some(self.memory_read(goal, effect)?) } else { None };
        let operands: Box<[_]> = operands.iter().copied().chain(memory).collect();
        let types = operands.iter().map(|&it| self.graph.ty(it).clone()).collect();
        let (computation, result) = (Computation::Instruction(effect.op.clone()), effect.result.as_ref()?.1.clone());
        // As an operation that makes a choice, it is opaque to queries.
        let operation = self.graph.intern(Operation { computation, operands: types, result }, true);
        Some(self.graph.apply(operation, operands))
    }

    /// The oldest memory in which a call finds what it does now. There is none if it may see a pending store.
    fn memory_read(&self, goal: &Goal, effect: &Effect) -> Option<NodeId> {
        let Some(reads) = &effect.reads else { return goal.pending.is_empty().then_some(goal.memory) };
        // A callee may go either way from its pointer, so only the objects count.
        let misses = |write: AccessId| {
            let written = self.access(write);
            !written.retypes && reads.iter().all(|&it| self.access(it).origin.excludes(&written.origin))
        };
        let before = |&later: &NodeId| match *self.graph.node(later) {
            Node::Write { memory, access, .. } if misses(access) => Some(memory),
            Node::Framed { memory, ref frame, .. } if frame.effects == Clobber::Nothing => {
                frame.writes.iter().all(|it| misses(it.0)).then_some(memory)
            }
            _ => None,
        };
        let earlier = std::iter::successors(Some(goal.memory), before).take(PASSED_WRITES);
        earlier.last().filter(|_| goal.pending.iter().all(|it| misses(it.access)))
    }

    fn have_like_pads(&self, goal: &Goal) -> Result<(), Refusal> {
        let pad = |side: usize| {
            let mut ops =
                self.programs[side].function.blocks[goal.points[side].block.0].instructions.iter().map(|it| &it.op);
            ops.find(|op| !matches!(op, Op::Phi { .. }))
        };
        ensure(matches!(pad(0), Some(Op::LandingPad { .. })) && pad(0) == pad(1), "another landing pad")
    }

    /// Threads make a call together if they come to one site in the same iterations, so sites stay one to one.
    fn keeps_convergence(&mut self, goal: &Goal) -> bool {
        let nesting = |side: usize| {
            let nest = &self.programs[side].nest;
            (nest.loops.len(), nest.loops_around(goal.points[side].block).count())
        };
        let is_alike = self.rewrite.is_none() && nesting(0) == nesting(1);
        let mut is_paired =
            |side: usize| *self.convergent_sites[side].entry(goal.points[side]).or_insert(goal.points) == goal.points;
        is_alike && is_paired(0) && is_paired(1)
    }

    /// Gives the source's operands.
    fn check_effect(&mut self, goal: &Goal, source: &Effect, target: &Effect) -> Result<Vec<NodeId>, Refusal> {
        ensure(goal.pending.is_empty() || self.spares_stores(goal, source), "a store that only the source makes")?;
        ensure(goal.ranges.is_empty(), "a call that only the target makes")?;
        self.are_alike(goal, source, target)?;
        if source.attributes.function.convergent {
            ensure(self.keeps_convergence(goal), "a convergent call that is copied, merged or in other loops")?;
        }
        let [was_bound, is_bound] =
            [0, 1].map(|side| self.programs[side].must_progress[goal.points[side].block.0].is_some());
        let ends = source.attributes.function.willreturn || self.programs[0].function.attributes.function.mustprogress;
        ensure(
            was_bound || !is_bound || ends || !matches!(source.op, Op::Call(_)),
            "a call that must end only in the target",
        )?;
        // A source that returns poison or undef keeps `returned`, and what refines that might not.
        let returned = self.programs[1].function.attributes.parameters.iter().position(|it| it.returned);
        if let (Op::Return(_), Some(index), &[result]) = (&target.op, returned, &target.operands[..]) {
            let (result, argument) = (goal.value(Side::Target, result)?, self.arguments[index]);
            self.require(goal, Fact::Refines(result, argument))?;
            self.require(goal, Fact::Refines(argument, result))?;
        }
        let operand = |(position, (&old, &new))| {
            let old = goal.value(Side::Source, old)?;
            let new = if target.ignored.contains(&position) { old } else { goal.value(Side::Target, new)? };
            self.require(goal, Fact::Refines(new, old)).map(|()| old)
        };
        source.operands.iter().zip(&target.operands).enumerate().map(operand).collect()
    }

    fn take_effect(&mut self, goal: &mut Goal, effect: &Effect, operands: &[NodeId]) {
        if effect.repeats.is_some() && !effect.writes_escaped && !effect.may_free {
            return;
        }
        let after = Node::Effect { memory: goal.memory, clobber: effect.clobber(), serial: self.graph.next() };
        goal.memory = self.graph.add(after, &Type::Void, true);
        for &(position, size, access) in &effect.writes {
            let is_fill =
                |byte: &NodeId| effect.is_plain_transfer && size.is_some() && *self.graph.ty(*byte) == Type::Int(8);
            let value = operands.get(1).copied().filter(is_fill);
            let write = Node::Write { memory: goal.memory, pointer: operands[position], size, value, access };
            goal.memory = self.graph.add(write, &Type::Void, true);
            self.ends.extend(matches!(lifetime_marker(&effect.op), Some((false, _))).then_some(goal.memory));
        }
        if effect.may_free {
            goal.life = self.graph.symbol(&Type::Void, true);
        }
    }

    fn earlier_result(&mut self, goal: &Goal, effect: &Effect, operands: &[NodeId]) -> Option<NodeId> {
        let call = self.as_call(goal, effect, operands)?;
        let mut known = self.facts.similar(goal.context, &Fact::Returned { call, result: call });
        known.find_map(|(_, fact)| if let Fact::Returned { result, .. } = *fact { Some(result) } else { None })
    }

    /// A result that the source's call may have.
    pub fn known_result(&mut self, goal: &Goal, effect: &Effect, operands: &[NodeId]) -> Option<NodeId> {
        let earlier = self.earlier_result(goal, effect, operands);
        let is_strlen = effect.library.as_deref() == Some("strlen");
        let measured =
            effect.result.as_ref().filter(|_| is_strlen).and_then(|it| self.constant_length(operands[0], &it.1));
        effect.constant.or(measured).or(earlier)
    }

    /// The target makes a call that only computes, ahead of a source that is sure to, and may then get the same result.
    pub fn target_calls_early(&mut self, goal: &mut Goal) -> Result<(), Refusal> {
        const ALONE: Refusal = Refusal::Inapplicable("a call that only the target makes");
        let programs = self.programs.clone();
        let Instruction::Effect(target) = programs[1].at(goal.point(Side::Target)) else { return Err(ALONE) };
        let operands: Vec<_> =
            target.operands.iter().map(|&it| goal.value(Side::Target, it)).collect::<Result<_, _>>()?;
        // If it never returned, the target's loop might owe progress that the source's does not.
        let (true, Some((to, ty))) = (target.is_dispensable && goal.ranges.is_empty(), &target.result) else {
            return Err(ALONE);
        };
        // Only the source's call says what it may read in terms of the source's objects.
        let blocks = programs[0].blocks.iter().enumerate();
        let mut steps =
            blocks.flat_map(|(block, steps)| (0..steps.len()).map(move |step| Point { block: BlockId(block), step }));
        let foreseen = steps.find_map(|point| match programs[0].at(point) {
            Instruction::Effect(source) if source.op == target.op => {
                let call = self.as_call(goal, source, &operands)?;
                self.knows(goal.context, &Fact::Calls(call, point)).then_some((source, call))
            }
            _ => None,
        });
        let (source, call) = foreseen.ok_or(ALONE)?;
        // The source's variables do not yet hold what they will at that point.
        ensure(source.attributes.parameters == target.attributes.parameters, "a change to the attributes of a call")?;
        self.are_alike(goal, source, target)?;
        let result = self.graph.symbol(ty, false);
        self.learn(goal, Fact::Returned { call, result });
        Self::advance(goal, Side::Target, Some((*to, result)));
        Ok(())
    }

    /// The source leaves out an `alloca`, the end of a lifetime, a guard that holds, or a call that only computes a value.
    pub fn skip_effect(&mut self, goal: &mut Goal) -> Result<(), Refusal> {
        let program = self.program(Side::Source);
        let Instruction::Effect(effect) = program.at(goal.point(Side::Source)) else {
            return Err(Refusal::Inapplicable("a step of another kind"));
        };
        let operands: Vec<_> =
            effect.operands.iter().map(|&it| goal.value(Side::Source, it)).collect::<Result<_, _>>()?;
        if effect.is_guard {
            self.require(goal, Fact::Among(operands[0], Cases::boolean(true)))?;
        }
        let known = self.known_result(goal, effect, &operands);
        // A call that has returned once may do so again.
        let may_go = effect.is_dispensable || effect.is_guard || self.earlier_result(goal, effect, &operands).is_some();
        ensure(may_go, "an effect that only the source has")?;
        let result =
            effect.result.as_ref().map(|(to, ty)| (*to, known.unwrap_or_else(|| self.graph.symbol(ty, false))));
        Self::advance(goal, Side::Source, result);
        Ok(())
    }
}
