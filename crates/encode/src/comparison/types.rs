//! What the target's `!tbaa` tags mean for its callers and callees.
//!
//! Their accesses may conflict with the function's. If each typed byte of the target's is one of the source's, between the
//! same retypings and with a tag that promises as much, then a conflict with the target is one with the source.

use std::collections::HashMap;

use llrefine_ir::{Node, tbaa};
use llrefine_smt::Term;

use super::runs::Runs;
use crate::execution::TypedAccess;
use crate::{Access, Execution, Side};

/// The bits in a count of retypings.
const ERA_WIDTH: u32 = 20;

impl<'a> Runs<'a, '_> {
    /// How often the memory of an access may have changed its type before it.
    fn era(&self, run: &Execution<'_>, typed: &TypedAccess<'_>) -> Term {
        let t = self.context.t;
        let retypings = run.retypings[..typed.retypings].iter();
        retypings.fold(t.zero(ERA_WIDTH), |era, it| {
            t.add(era, t.zext(t.to_bv(self.context.is_retyped(it, typed.access.pointer)), ERA_WIDTH))
        })
    }

    /// The target's typed accesses that others can see, each with when the source's do not cover it.
    pub(super) fn uncovered_types(&self) -> Vec<(Term, TypedAccess<'a>)> {
        let (context, t) = (self.context, self.context.t);
        let key = |it: &TypedAccess<'_>| {
            (it.access.reach, it.access.pointer.address, it.access.size, it.access.events, it.retypings)
        };
        let mut twins = HashMap::<_, Vec<_>>::new();
        self.source.typed.iter().for_each(|old| twins.entry(key(old)).or_default().push(old));
        let (escaping, mut implied, mut found) =
            (context.escaping(Side::Target, self.target), HashMap::new(), Vec::new());
        let mut old_eras = vec![None; self.source.typed.len()];
        for new in &self.target.typed {
            let mut covers = |old: &TypedAccess<'a>| {
                old.access.writes >= new.access.writes
                    && *implied.entry((old.tag, new.tag)).or_insert_with(|| tbaa::implies(old.tag, new.tag))
            };
            let object = new.access.pointer.object;
            let escaped = escaping.iter().map(|&index| context.is_allocation(object, index));
            let is_seen = t.and(t.any(escaped.chain([context.is_shared(object)])), t.not(context.is_constant(object)));
            if is_seen == Term::FALSE || twins.get(&key(new)).is_some_and(|all| all.iter().any(|old| covers(old))) {
                continue;
            }
            let (era, mut originals) = (self.era(self.target, new), Vec::new());
            for (old, old_era) in self.source.typed.iter().zip(&mut old_eras) {
                if covers(old) && t.eq(old.access.pointer.object, object) != Term::FALSE {
                    let same_era = t.eq(era, *old_era.get_or_insert_with(|| self.era(self.source, old)));
                    originals.push(Access { reach: t.and(old.access.reach, same_era), ..old.access });
                }
            }
            found.push((t.and(is_seen, self.is_uncovered(&new.access, &originals)), *new));
        }
        found
    }

    /// When a caller could access a byte of one of the target's accesses as a type that only the source allows.
    pub(super) fn is_type_false(&self, new: &TypedAccess<'_>) -> Term {
        let (context, t, old) = (self.context, self.context.t, &self.source.typed);
        let has_byte_without = |is_excluded: &dyn Fn(&Node) -> bool| {
            self.is_uncovered(&new.access, old.iter().filter(|it| is_excluded(it.tag)).map(|it| &it.access))
        };
        // The caller may use a type of its own beside the new one, or one of the source's.
        let sibling = has_byte_without(&|tag| tag == new.tag || !tbaa::implies(new.tag, tag));
        let mut rivals: Vec<_> = old.iter().map(|it| it.tag).filter(|tag| !tbaa::may_alias(tag, new.tag)).collect();
        rivals.sort_by_cached_key(|it| it.fingerprint());
        rivals.dedup();
        let rival = t.any(rivals.into_iter().map(|rival| has_byte_without(&|tag| !tbaa::may_alias(tag, rival))));
        // A read that is only moved above its condition is left undecided.
        let is_moved = !new.access.writes && old.iter().any(|it| tbaa::implies(it.tag, new.tag));
        let is_made = if is_moved { self.is_read_by_source(&new.access) } else { Term::TRUE };
        let object = new.access.pointer.object;
        t.all([context.is_shared(object), t.not(context.is_confined(object)), is_made, t.or(sibling, rival)])
    }

    /// When the target's aliasing metadata is broken by a read that the source does not make. LLVM keeps the metadata on
    /// some reads that it moves above their conditions.
    pub(super) fn moved_reads(&self) -> Term {
        let t = self.context.t;
        let reads = self.target.conflicting_reads.iter().filter(|_| self.context.analysis.aliasing.source_has_metadata);
        t.any(reads.map(|(conflict, read)| {
            t.all([*conflict, self.context.is_shared(read.pointer.object), t.not(self.is_read_by_source(read))])
        }))
    }
}
