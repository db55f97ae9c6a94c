//! Promises that relate one access to the others: `noalias`, alias scopes and `!invariant.load`.

use llrefine_ir::Scope;
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::stop::Result;
use crate::tables::byte::Byte;
use crate::{Access, Execution, PairContext, Pointer, Side};

impl PairContext<'_> {
    /// When two non-empty ranges within their objects share a byte.
    pub fn overlap(&self, (first, first_size): (Pointer, Term), (second, second_size): (Pointer, Term)) -> Term {
        let t = self.t;
        let starts_in = |inner: Pointer, outer: Pointer, size| t.ult(t.sub(inner.address, outer.address), size);
        match t.eq(first.object, second.object) {
            Term::FALSE => Term::FALSE,
            same => t.and(same, t.or(starts_in(first, second, second_size), starts_in(second, first, first_size))),
        }
    }

    pub(crate) fn has_tag(&self, tags: Term, tag: u32) -> Term {
        self.t.bit(tags, tag)
    }

    /// The tags of the source's `noalias` parameters, or of those that are also never written through.
    pub(crate) fn noalias_tags(&self, only_unwritten: bool) -> u64 {
        let function = self.subject(Side::Source).function;
        let pointers = function
            .parameters()
            .iter()
            .zip(&function.attributes.parameters)
            .filter(|(local, _)| local.ty.is_pointer());
        let tagged = pointers.zip(0..crate::frame::ARGUMENT_TAG);
        tagged
            .filter(|((_, it), _)| it.noalias && it.byval.is_none() && !(only_unwritten && it.access.write))
            .map(|(_, tag)| 1 << tag)
            .sum()
    }

    /// When the target relies on `noalias` to keep callees from bytes that the source does not protect in that way.
    pub fn borrowed_protection(&self, source: &Execution<'_>, target: &Execution<'_>) -> Term {
        let t = self.t;
        let known: std::collections::HashSet<_> = source.accesses.iter().map(|access| access.pointer).collect();
        let is_borrowed = |read: &Access| {
            let touches = |is_protected: bool| {
                t.any(source.accesses.iter().map(|old| {
                    let applies = t.and(old.reach, t.eq(self.is_exclusive(old.pointer), t.bool(is_protected)));
                    t.and(applies, self.overlap((old.pointer, old.size), (read.pointer, read.size)))
                }))
            };
            t.all([read.reach, self.is_exclusive(read.pointer), touches(false), t.not(touches(true))])
        };
        let is_new =
            |it: &&Access| !it.writes && !known.contains(&it.pointer) && self.is_exclusive(it.pointer) != Term::FALSE;
        t.any(target.accesses.iter().filter(is_new).map(is_borrowed))
    }

    /// When a pointer is based on a `noalias` parameter of the source.
    pub fn is_exclusive(&self, pointer: Pointer) -> Term {
        let t = self.t;
        t.not(t.is_zero(t.bvand(pointer.tags, t.int(t.width(pointer.tags), self.noalias_tags(false).into()))))
    }
}

/// Whether one access's `!noalias` covers the other's `!alias.scope` in some domain.
fn excludes(noalias: &[Scope], scopes: &[Scope], is_current: impl Fn(&Scope) -> bool) -> bool {
    let covered = |domain| {
        scopes.iter().filter(|scope| scope.domain == domain).all(|scope| noalias.contains(scope) && is_current(scope))
    };
    scopes.iter().any(|scope| covered(scope.domain))
}

impl<'a> Encoder<'a, '_> {
    fn conflict(&self, earlier: &Access, later: &Access) -> Term {
        if !earlier.writes && !later.writes {
            return Term::FALSE;
        }
        self.t.and(earlier.reach, self.context.overlap((earlier.pointer, earlier.size), (later.pointer, later.size)))
    }

    /// LLVM moves a read past the conditions that kept it from conflicting, which LangRef neither allows nor
    /// forbids. So a conflict in the target refutes only a promise that the source did not make.
    fn aliasing_broken(&mut self, conflict: Term, keyword: &'static str) {
        if self.side == Side::Target && self.context.analysis.source_promises_aliasing {
            self.unchecked_obligation(conflict, format!("the target may break `{keyword}`"));
        } else {
            self.ub(conflict, keyword, "memory that is modified is accessed both ways");
        }
    }

    /// Holds a new access against the earlier ones.
    pub fn check_aliasing(&mut self, access: &Access) {
        let (t, context) = (self.t, self.context);
        let mut conflicts = Vec::new();
        for frame in &self.frames {
            for guard in frame.guards.iter().filter(|guard| guard.attributes.noalias) {
                let based = |access: &Access| context.has_tag(access.pointer.tags, guard.tag);
                for earlier in &self.run.accesses[frame.first_access..] {
                    let differ = t.xor(based(earlier), based(access));
                    if differ != Term::FALSE {
                        conflicts.push(t.and(differ, self.conflict(earlier, access)));
                    }
                }
            }
        }
        for conflict in conflicts {
            self.aliasing_broken(conflict, "noalias");
        }
        let metadata = self.instruction().and_then(|instruction| instruction.metadata.as_deref());
        let Some(own) = metadata.filter(|it| !it.alias_scopes.is_empty() || !it.noalias_scopes.is_empty()) else {
            return;
        };
        let frame = self.frame().first_step;
        let mut conflicts = Vec::new();
        for (index, _, other, generations) in self.scoped.accesses.iter().filter(|earlier| earlier.1 == frame) {
            let is_current = |scope: &Scope| generations.get(scope) == self.scoped.generations.get(scope);
            if self.run.accesses[*index].step != access.step
                && (excludes(&own.noalias_scopes, &other.alias_scopes, is_current)
                    || excludes(&other.noalias_scopes, &own.alias_scopes, is_current))
            {
                conflicts.push(self.conflict(&self.run.accesses[*index], access));
            }
        }
        self.scoped.accesses.push((self.run.accesses.len(), frame, own, self.scoped.generations.clone()));
        for conflict in conflicts {
            self.aliasing_broken(conflict, "!noalias");
        }
    }

    /// `llvm.experimental.noalias.scope.decl`.
    pub fn declare_scopes(&mut self) {
        for &scope in self.instruction().iter().flat_map(|it| &it.metadata).flat_map(|metadata| &metadata.alias_scopes)
        {
            *self.scoped.generations.entry(scope).or_default() += 1;
            let depth = self.frames.iter().map(|frame| frame.nest.loops_around(frame.block).count()).sum();
            self.scoped.declarations.insert(scope, (self.scoped.generations[&scope], depth));
        }
    }

    /// `!invariant.load`: the bytes are the same whenever they can be read.
    pub fn promise_invariant(&mut self, pointer: Pointer, count: usize, align: u64) -> Result<()> {
        let pointer = self.resolve(pointer);
        let now = self.peek(pointer, count, align)?;
        let current = std::mem::replace(&mut self.state.memory.shared, self.run.entry.shared);
        let on_entry = self.peek(pointer, count, align);
        self.state.memory.shared = current;
        self.ub(self.bytes_changed(&on_entry?, &now), "!invariant.load", "the memory has changed");
        let outlives =
            self.t.and(self.is_captured(pointer.object), self.t.not(self.context.is_constant(pointer.object)));
        let load = self.run.accesses.last().filter(|it| it.step == self.step);
        self.run.invariant_loads.extend(load.map(|load| Access { reach: self.t.and(self.reach, outlives), ..*load }));
        self.scoped.invariants.push((self.reach, pointer, align, now));
        Ok(())
    }

    /// Checks that what `!invariant.load`s saw is still there.
    pub fn check_invariants(&mut self) -> Result<()> {
        for (reach, pointer, align, seen) in self.scoped.invariants.clone() {
            let now = self.peek(pointer, seen.len(), align)?;
            let changed = self.t.all([reach, self.is_alive(pointer.object), self.bytes_changed(&seen, &now)]);
            self.ub(changed, "", "memory that an `!invariant.load` read has changed");
        }
        Ok(())
    }

    fn bytes_changed(&self, old: &[Byte], new: &[Byte]) -> Term {
        let t = self.t;
        let differs = |(old, new): (&Byte, &Byte)| {
            t.any([t.ne(old.bits, new.bits), t.ne(old.poison, new.poison), t.ne(old.undef, new.undef)])
        };
        self.context.member(t.any(old.iter().zip(new).map(differs)))
    }
}
