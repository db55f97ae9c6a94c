//! When two accesses conflict, and `noalias` parameters.

use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::frame::{Frame, Guard};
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

    /// When both accesses are made, and share a byte.
    pub(crate) fn meet(&self, one: &Access, other: &Access) -> Term {
        match self.overlap((one.pointer, one.size), (other.pointer, other.size)) {
            Term::FALSE => Term::FALSE,
            overlap => self.t.all([one.reach, other.reach, overlap]),
        }
    }

    /// [`Self::meet`], where one of them writes.
    pub(crate) fn conflict(&self, one: &Access, other: &Access) -> Term {
        if one.writes || other.writes { self.meet(one, other) } else { Term::FALSE }
    }

    pub(crate) fn has_tag(&self, tags: Term, tag: u32) -> Term {
        self.t.bit(tags, tag)
    }

    /// The tags of the source's `noalias` parameters, or of those that are also never written through.
    pub(crate) fn noalias_tags(&self, only_unwritten: bool) -> u64 {
        self.noalias_tags_of(|_, it| !(only_unwritten && it.access.write))
    }

    /// The tags of those that may reach another thread which has synchronised only with an earlier release.
    pub(crate) fn weakly_published_tags(&self) -> u64 {
        let is_early = self.unpublished_slots().is_some();
        self.noalias_tags_of(|position, _| is_early && self.analysis.published_parameters.contains(&position))
    }

    fn noalias_tags_of(&self, is_wanted: impl Fn(usize, &llrefine_ir::ValueAttributes) -> bool) -> u64 {
        let function = self.subject(Side::Source).function;
        let pointers = function.attributes.parameters.iter().enumerate();
        let tagged = pointers.filter(|it| function.locals[it.0].ty.is_pointer()).zip(0..crate::frame::ARGUMENT_TAG);
        tagged
            .filter(|&((position, it), _)| it.noalias && it.byval.is_none() && is_wanted(position, it))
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

impl Encoder<'_, '_> {
    /// When some tags are those of a `noalias` parameter of the source's that nobody else has been given.
    pub fn is_private(&self, tags: Term) -> Term {
        let t = self.t;
        t.not(t.is_zero(t.bvand(tags, self.noalias_mask(t.zero(t.width(tags))))))
    }

    /// The stores that `writable` has implied since a frame began.
    pub fn stored_back(&self, frame: &Frame<'_>) -> impl Iterator<Item = &Access> {
        let first = frame.first_step;
        self.run.stored_back.iter().filter(move |it| it.step >= first)
    }

    /// Another thread may modify what a `noalias` parameter of the target's alone leads to, if the function deals with any.
    pub fn check_noalias_against_threads(&mut self, guard: &Guard) {
        if guard.attributes.noalias && guard.source.as_ref().is_some_and(|it| !it.noalias) {
            let (t, synchronises) = (self.t, !self.run.barriers.is_empty());
            let exposed = self.run.accesses.iter().filter(|it| synchronises || it.atomic_size > 0);
            let when = t.any(exposed.map(|it| t.and(it.reach, self.context.has_tag(it.pointer.tags, guard.tag))));
            self.unchecked_obligation(when, "another thread may break the target's `noalias`");
        }
    }

    /// Holds a new access against the earlier ones.
    ///
    /// LLVM moves a read past the conditions that kept it from conflicting, which LangRef neither allows nor forbids. So
    /// a conflict in the target refutes only a promise that the source did not make.
    pub fn check_noalias(&mut self, access: &Access) {
        let (t, context) = (self.t, self.context);
        let mut conflicts = Vec::new();
        for frame in &self.frames {
            for guard in frame.guards.iter().filter(|guard| guard.attributes.noalias) {
                let based = |access: &Access| context.has_tag(access.pointer.tags, guard.tag);
                for earlier in self.stored_back(frame).chain(&self.run.accesses[frame.first_access..]) {
                    let differ = t.xor(based(earlier), based(access));
                    if differ != Term::FALSE {
                        conflicts.push(t.and(differ, context.conflict(earlier, access)));
                    }
                }
            }
        }
        for conflict in conflicts {
            if self.side == Side::Target && context.analysis.aliasing.source_has_noalias {
                self.unchecked_obligation(conflict, "the target may break `noalias`");
            } else {
                self.ub(conflict, "noalias", "memory that is modified is accessed both ways");
            }
        }
    }

    /// Notes which reads take part in a conflict of the target's.
    pub fn note_conflicting_reads(&mut self, conflict: Term, accesses: impl IntoIterator<Item = Access>) {
        if self.side == Side::Target && conflict != Term::FALSE {
            self.run.conflicting_reads.extend(accesses.into_iter().filter(|it| !it.writes).map(|it| (conflict, it)));
        }
    }
}
