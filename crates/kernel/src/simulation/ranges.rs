//! A `memset` or `memcpy` that the target makes at once, and the source store by store.
//!
//! The target's memory is then the shared one with the rest of each [`Range`] written. Nothing may touch that rest, and no
//! effect may happen, until the source has covered it. So whatever undefined behavior the target's call has, the source
//! has it too before anything can be observed.

use std::sync::Arc;

use llrefine_encode::Side;
use llrefine_encode::operation::Computation;
use llrefine_ir::{BinaryOp, CastOp, Constant, ConstantKind, IntPredicate, Layout, Op, Type};
use num_bigint::BigUint;

use super::access::AccessId;
use super::aliasing::{Span, is_whole_bytes};
use super::facts::{Context, Fact};
use super::goal::{Goal, Range, Refusal, Write, ensure};
use super::graph::{Node, NodeId};
use super::program::Instruction;
use super::state::Simulation;

const MISFIT: &str = "a store that is no part of the target's call";

/// One of a range's pointers, the source's pointer and access for a part of it, and the access that the range expects.
type Part = (NodeId, NodeId, AccessId, Option<AccessId>);

/// The constant of a type whose bytes all have one value.
pub(super) fn filled(layout: &Layout, byte: u8, ty: &Type) -> Option<Constant> {
    let size = layout.store_size(ty);
    let kind = match ty {
        _ if u64::from(layout.width(ty.scalar())) * ty.lane_count() != 8 * size => return None,
        Type::Int(_) | Type::Float(_) => ConstantKind::Bits(BigUint::from_bytes_le(&vec![byte; size.try_into().ok()?])),
        Type::Ptr(0) | Type::Vector { .. } if byte == 0 && !matches!(ty.scalar(), Type::Ptr(1..)) => ConstantKind::Zero,
        _ => return None,
    };
    Some(Constant { ty: ty.clone(), kind })
}

impl Simulation<'_> {
    /// The bytes that a range writes, and those that it reads.
    fn spans(&self, range: &Range) -> (Span, Option<Span>) {
        let span = |mut pointer, access| {
            // An attribute gives its operand or poison.
            while let Node::Apply(operation, operands) = self.graph.node(pointer)
                && matches!(self.graph.operation(*operation).computation, Computation::Attributes(_))
            {
                pointer = operands[0];
            }
            Span { pointer, size: self.graph.as_integer(range.length).and_then(|it| it.try_into().ok()), access }
        };
        let is_copy = self.graph.ty(range.from).is_pointer();
        (span(range.to, range.accesses[0]), is_copy.then(|| span(range.from, range.accesses[1])))
    }

    /// Checks that an access which both sides make is not disturbed by the ranges, and does not disturb them.
    pub(super) fn spares_ranges(&self, goal: &Goal, access: Span, writes: bool) -> Result<(), Refusal> {
        let spans = goal.ranges.iter().map(|it| self.spans(it));
        let mut spans = spans.flat_map(|(to, from)| from.filter(|_| writes).into_iter().chain([to]));
        ensure(spans.all(|it| self.are_disjoint(it, access)), "an access that may overlap the target's call")
    }

    /// The target makes its call. If `accesses` has them, the source will use just those to store and to load.
    pub fn open_range(
        &mut self,
        goal: &mut Goal,
        accesses: [Option<AccessId>; 2],
        descends: bool,
    ) -> Result<(), Refusal> {
        let program = self.program(Side::Target);
        let (operands, promised) = match program.at(goal.point(Side::Target)) {
            Instruction::Effect(effect)
                if effect.is_plain_transfer && self.has_bounds && effect.is_tail <= effect.hides_stack =>
            {
                (&effect.operands, effect.writes.first())
            }
            _ => return Err(Refusal::Inapplicable("a step of another kind")),
        };
        let [to, from, length] = [0, 1, 2].map(|index| goal.value(Side::Target, operands[index]));
        let (to, from, mut length, index) = (to?, from?, length?, self.index_type());
        ensure(
            *self.graph.ty(to) == Type::Ptr(0) && matches!(self.graph.ty(from), Type::Ptr(0) | Type::Int(8)),
            MISFIT,
        )?;
        if *self.graph.ty(length) != index {
            ensure(matches!((self.graph.ty(length), &index), (Type::Int(own), Type::Int(wide)) if own < wide), MISFIT)?;
            length = self.cast(CastOp::ZExt, length, index.clone());
        }
        let promised = promised.ok_or(Refusal::Inapplicable(MISFIT))?.2;
        let range = Range { to, from, length, covered: self.bits(index, 0_u8), descends, accesses, promised };
        let (written, read) = self.spans(&range);
        self.spares_ranges(goal, written, true)?;
        if let Some(read) = read {
            self.spares_ranges(goal, read, false)?;
            ensure(self.are_disjoint(written, read), "a copy whose two ranges may overlap")?;
        }
        goal.ranges.push(range);
        Self::advance(goal, Side::Target, None);
        Ok(())
    }

    /// Where the next `size` bytes of a range lie, counting from one of its two pointers.
    pub fn next_in_range(&mut self, range: &Range, start: NodeId, size: u64) -> NodeId {
        let mut offset = range.covered;
        if range.descends {
            let (rest, size) =
                (self.arithmetic(BinaryOp::Sub, [range.length, offset]), self.bits(self.index_type(), size));
            offset = self.arithmetic(BinaryOp::Sub, [rest, size]);
        }
        self.moved(start, offset)
    }

    /// The value of a type whose bytes all have one value.
    pub(super) fn repeated(&mut self, byte: NodeId, ty: &Type) -> Option<NodeId> {
        if *ty == Type::Int(8) {
            return Some(byte);
        }
        let constant =
            filled(&self.premises.subjects[0].module.layout, self.graph.as_integer(byte)?.to_le_bytes()[0], ty)?;
        Some(self.graph.constant(Arc::new(constant)))
    }

    /// The source's pending store at `position` is the next part of a range. A copy names the load of what it stores.
    pub fn cover(
        &mut self,
        goal: &mut Goal,
        index: usize,
        position: usize,
        load: Option<Context>,
    ) -> Result<(), Refusal> {
        let range = *goal.ranges.get(index).ok_or(Refusal::Inapplicable(MISFIT))?;
        let Write { pointer, value, size, access, .. } = self.first_pending(goal, position)?;
        let ty = self.graph.ty(value).clone();
        let mut parts = vec![(range.to, pointer, access, range.accesses[0])];
        match load.filter(|&it| self.facts.extends(goal.context, it)).and_then(|it| self.facts.last(it)) {
            // No store has touched those bytes since the call. They refine what is loaded from them and stored again.
            Some(&Fact::Loaded { memory, pointer, value: loaded, access, .. })
                if self.graph.ty(range.from).is_pointer() =>
            {
                ensure(memory == goal.memory && loaded == value && is_whole_bytes(&ty), MISFIT)?;
                parts.push((range.from, pointer, access, range.accesses[1]));
            }
            _ => {
                ensure(*self.graph.ty(range.from) == Type::Int(8), MISFIT)?;
                let filled = self.repeated(range.from, &ty).ok_or(Refusal::Inapplicable(MISFIT))?;
                self.require(goal, Fact::Refines(filled, value))?;
            }
        }
        self.require_next(goal, &range, parts, size)?;
        self.commit(goal, position);
        self.grow(goal, index, size);
        Ok(())
    }

    /// The source's next step is a `memset` or `memcpy` of a fixed length, and is the next part of a range.
    pub fn cover_by_transfer(&mut self, goal: &mut Goal, index: usize) -> Result<(), Refusal> {
        const OTHER: Refusal = Refusal::Inapplicable(MISFIT);
        let (range, program) = (*goal.ranges.get(index).ok_or(OTHER)?, self.program(Side::Source));
        let Instruction::Effect(effect) = program.at(goal.point(Side::Source)) else { return Err(OTHER) };
        let (true, &[(0, Some(size), access)]) = (effect.is_plain_transfer, &effect.writes[..]) else {
            return Err(OTHER);
        };
        let [to, from] = [goal.value(Side::Source, effect.operands[0])?, goal.value(Side::Source, effect.operands[1])?];
        ensure(goal.pending.is_empty() && self.graph.have_one_type(from, range.from), MISFIT)?;
        let mut parts = vec![(range.to, to, access, range.accesses[0])];
        match effect.copies {
            // No store has touched those bytes since the target's call.
            Some(read) => parts.push((range.from, from, read, range.accesses[1])),
            None => self.require(goal, Fact::Refines(range.from, from))?,
        }
        self.require_next(goal, &range, parts, size)?;
        let written = Node::Write { memory: goal.memory, pointer: to, size: Some(size), value: None, access };
        goal.memory = self.graph.add(written, &Type::Void, true);
        self.grow(goal, index, size);
        Self::advance(goal, Side::Source, None);
        Ok(())
    }

    /// Checks that the source's pointers are the next ones from the range's, and that its accesses are the expected ones.
    fn require_next(&mut self, goal: &Goal, range: &Range, parts: Vec<Part>, size: u64) -> Result<(), Refusal> {
        parts.into_iter().try_for_each(|(start, pointer, access, expected)| {
            ensure(expected.is_none_or(|it| it == access), MISFIT)?;
            self.keeps_access_promises(access, range.promised)?;
            let next = self.next_in_range(range, start, size);
            self.require(goal, Fact::Refines(next, pointer))
        })
    }

    fn grow(&mut self, goal: &mut Goal, index: usize, size: u64) {
        let [zero, size] = [0, size].map(|it| self.bits(self.index_type(), it));
        let covered = self.arithmetic(BinaryOp::Add, [goal.ranges[index].covered, size]);
        goal.ranges[index].covered = covered;
        // The bytes so far lie in one object, which is smaller than half of the address space.
        let fits = self.comparison(IntPredicate::Sge, [covered, zero]);
        self.learn(goal, fits);
    }

    /// Whether a range is an earlier one with more covered. Only [`Self::grow`] adds to a count.
    pub(super) fn has_grown(&self, now: &Range, before: &Range) -> bool {
        let earlier = |&node: &NodeId| match self.graph.as_instruction(node)? {
            (Op::Binary { op: BinaryOp::Add, .. }, &[rest, size]) => (self.graph.as_integer(size)? > 0).then_some(rest),
            _ => None,
        };
        let is_general = self.graph.as_constant(before.covered).is_none();
        is_general && std::iter::successors(earlier(&now.covered), earlier).any(|it| it == before.covered)
    }

    /// The source has covered every range.
    pub fn close_ranges(&mut self, goal: &mut Goal) -> Result<(), Refusal> {
        for range in goal.ranges.clone() {
            let is_whole = self.comparison(IntPredicate::Eq, [range.length, range.covered]);
            self.require(goal, is_whole)?;
        }
        goal.ranges.clear();
        Ok(())
    }
}
