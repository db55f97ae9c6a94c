//! What a load reads, as far as the stores, loads and facts before it show.

use llrefine_encode::classify::number_in;
use llrefine_encode::origins::Origin;
use llrefine_encode::slots::survives_memory;
use llrefine_ir::{CastOp, Type};
use rustc_hash::FxHashMap;

use super::access::AccessId;
use super::aliasing::Span;
use super::facts::{Context, Fact};
use super::goal::Goal;
use super::graph::{Node, NodeId};
use super::state::Simulation;

/// How many operations deep a pointer is rewritten for the arms of a join.
const ARM_DEPTH: u32 = 4;

/// A search back through memory for the value that a load reads.
struct Lookup<'t> {
    context: Context,
    ty: &'t Type,
    /// How many more memories it may look at.
    fuel: usize,
    /// Whether it may give a value where the load reads a dead slot, and so poison.
    passes_ends: bool,
    found: FxHashMap<(Context, NodeId, NodeId), NodeId>,
}

impl Simulation<'_> {
    /// The number that a load reads from a constant variable.
    pub(super) fn initial_value(&mut self, pointer: NodeId, ty: &Type) -> Option<NodeId> {
        let (base, offset) = self.graph.base_and_offset(pointer);
        Some(self.graph.constant(number_in(self.as_global(base)?, offset, ty)?))
    }

    /// What a load of some type makes of a stored value. An integer and a float of one width have the same bytes.
    fn reinterpreted(&mut self, stored: NodeId, ty: &Type) -> Option<NodeId> {
        let (own, layout) = (self.graph.ty(stored), &self.premises.subjects[0].module.layout);
        match (own, ty) {
            _ if own == ty => Some(stored),
            (Type::Int(_), Type::Float(_)) | (Type::Float(_), Type::Int(_))
                if layout.width(own) == layout.width(ty) =>
            {
                Some(self.cast(CastOp::BitCast, stored, ty.clone()))
            }
            _ => None,
        }
    }

    /// The value of `read` in a memory, if an invariant gives it. That may rest on the flags of its very pointer.
    fn noted(&self, lookup: &Lookup<'_>, memory: NodeId, read: Span) -> Option<NodeId> {
        let like = Fact::Holds { memory, pointer: memory, value: memory, access: read.access? };
        self.facts.similar(lookup.context, &like).find_map(|(_, fact)| match *fact {
            Fact::Holds { pointer, value, access, .. } if Some(access) == read.access => {
                (pointer == read.pointer && self.graph.ty(value) == lookup.ty).then_some(value)
            }
            _ => None,
        })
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
            let is_parameter = matches!(self.graph.node(memory), Node::Symbol { .. } | Node::Framed { .. });
            if is_parameter && let Some(value) = self.noted(lookup, memory, read) {
                return Some(value);
            }
            lookup.fuel = lookup.fuel.checked_sub(1)?;
            if self.zeroed.contains(&(memory, self.graph.base_and_offset(read.pointer).0)) {
                let zero = self.bits(Type::Int(8), 0_u8);
                return self.repeated(zero, lookup.ty);
            }
            memory = match *self.graph.node(memory) {
                Node::Write { memory: before, .. } if lookup.passes_ends && self.ends.contains(&memory) => before,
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
                    return self.repeated(byte, lookup.ty).filter(|_| base == same && end <= size);
                }
                Node::Write { pointer, value, .. } => {
                    let layout = &self.premises.subjects[0].module.layout;
                    let is_whole = self.start_together(pointer, read.pointer) && survives_memory(layout, lookup.ty);
                    return value.filter(|_| is_whole).and_then(|value| self.reinterpreted(value, lookup.ty));
                }
                Node::Effect { memory, clobber, .. } if is_constant || self.is_out_of_reach(read, clobber) => memory,
                Node::Framed { memory: start, ref frame, .. } if is_constant || self.is_spared(read, memory, frame) => {
                    start
                }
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
                _ => return None,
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
        let mut lookup = Lookup { context: goal.context, ty, fuel, passes_ends: false, found: FxHashMap::default() };
        let found = self
            .size_of(ty)
            .ok()
            .and_then(|size| self.available(&mut lookup, memory, Span { pointer, size: Some(size), access }));
        found.unwrap_or_else(|| self.graph.load(memory, pointer, ty))
    }

    /// A value that refines what a load of the source's reads, though it may not be what the target's would.
    pub(super) fn read_past_ends(&mut self, goal: &Goal, read: Span, ty: &Type, fuel: usize) -> Option<NodeId> {
        let mut lookup = Lookup { context: goal.context, ty, fuel, passes_ends: true, found: FxHashMap::default() };
        self.available(&mut lookup, goal.memory, read)
    }

    /// Adds the fact that a load of the source's from the goal's memory would read what [`Self::read`] finds.
    pub fn note_contents(&mut self, goal: &mut Goal, place: (NodeId, &Type), access: AccessId, fuel: usize) -> NodeId {
        let (memory, value) = (goal.memory, self.read(goal, goal.memory, place, Some(access), fuel));
        self.learn(goal, Fact::Holds { memory, pointer: place.0, value, access });
        value
    }
}
