//! `!tbaa` and `!tbaa.struct`.
//!
//! Two accesses that share a byte, one of them a write, are undefined behavior if their tags do not alias. Memory can be
//! reused, so that ends where the environment may write the byte or its lifetime starts again.

use std::collections::{BTreeSet, HashMap};

use llrefine_ir::{Instruction, Node, Op, tbaa};
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::execution::{Retyping, TypedAccess};
use crate::stop::Result;
use crate::tables::byte::Byte;
use crate::{Access, Execution, PairContext, Pointer, Side, Stop};

/// The most pairs of accesses that may conflict. Each costs about ten terms.
const PAIR_LIMIT: usize = 60_000;
/// The longest copy whose padding is spelt out.
const COPY_LIMIT: u64 = 4096;

/// The tag of an instruction, if its accesses are held to it. A tag that says "constant" has a meaning only on a load.
pub(crate) fn tag_of(instruction: &Instruction) -> Option<&Node> {
    let tag = instruction.metadata.as_ref()?.unmodelled.get("tbaa")?;
    (!tbaa::is_immutable(tag)? || matches!(instruction.op, Op::Load { .. })).then_some(tag)
}

/// The `!tbaa.struct` of a copy. LangRef gives it no meaning anywhere else.
pub(crate) fn layout_of(instruction: &Instruction) -> Option<&Node> {
    let Op::Call(call) = &instruction.op else { return None };
    let copies = call.callee_name().is_some_and(|it| it.starts_with("llvm.memcpy") || it.starts_with("llvm.memmove"));
    if copies { instruction.metadata.as_ref()?.unmodelled.get("tbaa.struct") } else { None }
}

impl PairContext<'_> {
    pub(crate) fn is_retyped(&self, retyping: &Retyping, pointer: Pointer) -> Term {
        match retyping {
            Retyping::Written(visitor) => self.t.and(visitor.reach, self.effect_on(visitor, pointer).write),
            &Retyping::Restarted(when, object) => self.t.and(when, self.t.eq(object, pointer.object)),
        }
    }

    /// The allocations that anything outside a run may get to access.
    pub(crate) fn escaping(&self, side: Side, run: &Execution<'_>) -> BTreeSet<usize> {
        let is_captured = |it: &&Access| it.shared != self.is_shared(it.pointer.object);
        let objects: BTreeSet<_> = run.accesses.iter().filter(is_captured).map(|it| it.pointer.object).collect();
        let captured = objects.into_iter().flat_map(|it| self.candidates(side, it).allocations().collect::<Vec<_>>());
        run.escapes.iter().map(|it| it.1).chain(captured).collect()
    }
}

impl<'a> Encoder<'a, '_> {
    /// The size and the fields of the current copy, if its `!tbaa.struct` is modelled.
    pub fn copied_fields(&self, size: Term) -> Option<(u64, Vec<tbaa::Field<'a>>)> {
        let size = self.t.as_u64(size).filter(|&size| size <= COPY_LIMIT)?;
        let mut fields = tbaa::fields(layout_of(self.instruction()?)?)?;
        fields.retain_mut(|(offset, length, _)| {
            *length = size.saturating_sub(*offset).min(*length);
            *length > 0
        });
        Some((size, fields))
    }

    /// Notes the types of an access of the current instruction's.
    pub fn note_types(&mut self, access: Access) {
        let retypings = self.run.retypings.len();
        let whole = self.instruction().and_then(tag_of).map(|tag| (access, tag));
        let fields = self.copied_fields(access.size).into_iter().flat_map(|it| it.1).map(|(offset, size, tag)| {
            (Access { pointer: access.pointer.at(self.t, offset), size: self.context.size(size), ..access }, tag)
        });
        let typed: Vec<_> = fields.chain(whole).map(|(access, tag)| TypedAccess { access, tag, retypings }).collect();
        self.run.typed.extend(typed);
    }

    /// A slot's lifetime starts. That matters only if it has had a type.
    pub fn note_restart(&mut self, object: Term) {
        if self.run.typed.iter().any(|it| self.t.eq(it.access.pointer.object, object) != Term::FALSE) {
            self.run.retypings.push(Retyping::Restarted(self.reach, object));
        }
    }

    /// The gaps between the fields of a copy need not be preserved. Gives each as it is about to be left.
    pub fn padding(&mut self, to: Pointer, from: Pointer, size: Term) -> Result<Vec<(Pointer, Vec<Byte>)>> {
        let Some((size, fields)) = self.copied_fields(size) else { return Ok(Vec::new()) };
        let (t, open) = (self.t, self.context.uninitialised_byte());
        let is_gap = |at: &u64| fields.iter().all(|&(offset, length, _)| !(offset..offset + length).contains(at));
        let (gaps, mut found) = ((0..size).filter(is_gap).collect::<Vec<_>>(), Vec::new());
        for gap in gaps.chunk_by(|one, next| one + 1 == *next) {
            let (start, count) = (gap[0], gap.len());
            if self.side == Side::Source && open.poison != Term::TRUE {
                let is_poison = t.any(self.peek(to.at(t, start), count, 1)?.iter().map(|byte| byte.poison));
                self.approximate(is_poison, "poison that a copy leaves in padding is not modelled");
            }
            let left = |copied: &Byte| Byte { poison: t.or(open.poison, copied.poison), ..open };
            found.push((to.at(t, start), self.peek(from.at(t, start), count, 1)?.iter().map(left).collect()));
        }
        Ok(found)
    }

    /// Holds the typed accesses of the whole run against each other.
    ///
    /// Without exact aliasing the source is not held to its tags. The target's are then covered by the source's, so only
    /// the objects that it keeps to itself are left.
    pub fn check_types(&mut self) -> Result<()> {
        let (t, context, is_exact) = (self.t, self.context, self.context.settings.exact_aliasing);
        if self.run.typed.is_empty() || !is_exact && self.side == Side::Source {
            return Ok(());
        }
        let escaping = context.escaping(self.side, &self.run);
        let may_be_private = |it: &TypedAccess<'_>| {
            context.candidates(self.side, it.access.pointer.object).allocations().any(|it| !escaping.contains(&it))
        };
        let typed: Vec<_> = self.run.typed.iter().copied().filter(|it| is_exact || may_be_private(it)).collect();
        let (mut may_alias, mut pairs) = (HashMap::new(), 0);
        for (index, later) in typed.iter().enumerate() {
            let (mut seen, mut is_retyped, mut conflicts) = (later.retypings, Term::FALSE, Vec::new());
            for earlier in typed[..index].iter().rev() {
                let between = self.run.retypings[earlier.retypings..seen].iter();
                is_retyped = t.any(between.map(|it| context.is_retyped(it, later.access.pointer)).chain([is_retyped]));
                seen = earlier.retypings;
                if t.and(later.access.reach, t.not(is_retyped)) == Term::FALSE {
                    break;
                }
                let tags = (earlier.tag, later.tag);
                if earlier.access.step != later.access.step
                    && !*may_alias.entry(tags).or_insert_with(|| tbaa::may_alias(tags.0, tags.1))
                {
                    let conflict = t.and(context.conflict(&earlier.access, &later.access), t.not(is_retyped));
                    conflicts.extend((conflict != Term::FALSE).then_some((conflict, earlier.access)));
                }
            }
            pairs += conflicts.len();
            if pairs > PAIR_LIMIT {
                return Err(Stop::Limit("the encoding is too large".into()));
            }
            for &(conflict, earlier) in &conflicts {
                self.note_conflicting_reads(conflict, [earlier, later.access]);
            }
            let message = "memory that is modified is accessed as two types that do not alias";
            self.fault_at(later.access.step, t.any(conflicts.iter().map(|it| it.0)), "!tbaa", message);
        }
        Ok(())
    }
}
