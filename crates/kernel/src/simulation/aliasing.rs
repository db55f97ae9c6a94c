//! When two accesses share no byte.

use llrefine_ir::{GepStep, Op, Type};

use super::access::AccessId;
use super::facts::Fact;
use super::goal::{Goal, Refusal, Write, ensure};
use super::graph::NodeId;
use super::state::Simulation;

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

impl Simulation<'_> {
    pub fn size_of(&self, ty: &Type) -> Result<u64, Refusal> {
        let size = self.premises.subjects[0].module.layout.store_size(ty);
        ensure(size > 0 && !ty.is_scalable(), "an access of no fixed size").map(|()| size)
    }

    /// Whether two spans share no byte, unless the source has undefined behavior. One of them is written.
    pub(super) fn are_disjoint(&self, one: Span, other: Span) -> bool {
        // Both pointers are defined, so an index that they share moves them equally far.
        let [(base, index, start), (other_base, same, next)] = [one, other].map(|it| self.graph.as_element(it.pointer));
        if (base, index) == (other_base, same) {
            return one.size.zip(other.size).is_some_and(|(size, other_size)| {
                self.graph.distance(start, next) >= size && self.graph.distance(next, start) >= other_size
            });
        }
        let [base, other_base] = [one, other].map(|it| self.graph.base_and_offset(it.pointer).0);
        let misses = |span: Span, base| {
            span.access.is_some_and(|it| self.access(it).misses_slots) && self.slots.contains_key(&base)
        };
        self.object(base).zip(self.object(other_base)).is_some()
            || self.lies_beyond(one, other)
            || self.lies_beyond(other, one)
            || misses(one, other_base)
            || misses(other, base)
            || one.access.zip(other.access).is_some_and(|(one, other)| {
                let (one, other) = (self.access(one), self.access(other));
                one.origin.excludes(&other.origin) || super::effects::types_exclude(&one.promises, &other.promises)
            })
    }

    /// Whether steps that cannot wrap have taken a span past the end of another, or past that of the other's slot.
    fn lies_beyond(&self, span: Span, other: Span) -> bool {
        let Some((size, other_size)) = span.size.zip(other.size) else { return false };
        let (mut root, mut least, mut is_inside) = (span.pointer, 0_u64, self.has_bounds);
        while let Some((Op::Gep { flags, steps, .. }, operands)) = self.graph.as_instruction(root)
            && flags.nuw
            && *self.graph.ty(root) == Type::Ptr(0)
        {
            let mut indices = operands[1..].iter().map(|&it| u32::try_from(self.graph.as_integer(it)?).ok());
            for step in steps {
                least = least.saturating_add(match step {
                    GepStep::Field { offset, .. } => *offset,
                    GepStep::Index { stride, .. } => {
                        stride.bytes.saturating_mul(indices.next().flatten().unwrap_or(0).into())
                    }
                });
            }
            (root, is_inside) = (operands[0], is_inside && flags.inbounds);
        }
        let [(base, start), (other_base, other_start)] = [root, other.pointer].map(|it| self.graph.base_and_offset(it));
        let is_small = least <= u16::MAX.into() || self.index_type() == Type::Int(64);
        let reach = if is_inside { least.saturating_add(size) } else { size };
        is_small && base == other_base && self.graph.distance(start, other_start).saturating_add(other_size) <= least
            || is_small && self.slots.get(&other_base).is_some_and(|slot| slot.0 < reach)
    }

    /// Checks that the source's access shares no byte with its earlier store, if need be by their addresses.
    pub(super) fn require_apart(&self, goal: &Goal, earlier: &Write, later: Span) -> Result<(), Refusal> {
        if self.are_disjoint(earlier.into(), later) {
            return Ok(());
        }
        let size = later.size.ok_or(Refusal::Inapplicable("an access of no fixed size"))?;
        let (pointers, sizes) = ([earlier.pointer, later.pointer], [earlier.size, size]);
        match pointers.map(|it| self.graph.as_element(it)) {
            [(one, index @ Some(_), start), (other, same, next)] if index == same => {
                self.require(goal, Fact::Apart([one, other], sizes, self.graph.distance(start, next)))
            }
            _ => self.require(goal, Fact::Apart(pointers, sizes, 0)),
        }
    }

    pub(super) fn is_in_slot(&self, bytes: Span) -> bool {
        bytes.access.is_some_and(|it| self.access(it).slot.is_some())
            || self.slots.contains_key(&self.graph.base_and_offset(bytes.pointer).0)
    }

    pub(super) fn start_together(&self, one: NodeId, other: NodeId) -> bool {
        self.graph.base_and_offset(one) == self.graph.base_and_offset(other)
    }
}
