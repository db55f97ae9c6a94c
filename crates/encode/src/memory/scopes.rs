//! Alias scopes and access groups, on the function's own accesses and on its calls.
//!
//! A callee picks the bytes that it reads and writes, alike on the two sides, so it can be held to them too.

use std::rc::Rc;

use llrefine_ir::{Metadata, Node, NodeOperand, Scope};
use llrefine_smt::{Sort, Term};

use crate::encoder::Encoder;
use crate::execution::Visitor;
use crate::frame::{Effect, Frame, Round};
use crate::history::{Footprint, Touch};
use crate::tables::symbols::EnvironmentStep;
use crate::{Access, PairContext, Pointer, Role, Side};

/// Up to this many bytes of an access are held against a callee one by one.
const BYTE_LIMIT: u64 = 64;

/// The access groups in a node, which is one or lists some.
fn groups(node: &Node) -> Vec<&Node> {
    let inner = node.operands().iter().filter_map(|it| if let NodeOperand::Node(it) = it { Some(it) } else { None });
    if node.distinct().is_some() { vec![node] } else { inner.flat_map(groups).collect() }
}

/// The running iterations of the loops that list one of an instruction's access groups as parallel.
fn parallel_rounds(frame: &Frame<'_>, metadata: &Metadata) -> Vec<Round> {
    let Some(own) = metadata.unmodelled.get("llvm.access.group").map(groups) else { return Vec::new() };
    let is_parallel = |&index: &usize| {
        let info = &frame.nest.loops[index];
        let latches = info.blocks.iter().filter(|block| frame.nest.successors[block.0].contains(&info.header));
        let mut listed = latches.filter_map(|block| {
            let last = frame.function.blocks[block.0].instructions.last()?;
            last.metadata.as_ref()?.unmodelled.get("llvm.loop.parallel_accesses")
        });
        listed.any(|it| groups(it).iter().any(|group| own.contains(group)))
    };
    frame.nest.loops_around(frame.block).filter(is_parallel).map(|index| frame.rounds[index]).collect()
}

impl PairContext<'_> {
    /// When a visitor may read and write through to where a pointer points.
    pub(crate) fn effect_on(&self, visitor: &Visitor, pointer: Pointer) -> Effect {
        let t = self.t;
        let named = visitor.reaches.iter().map(|reach| {
            let meant = reach.object.map_or_else(|| self.is_shared(pointer.object), |it| t.eq(it, pointer.object));
            (t.and(meant, t.is_zero(t.bvand(pointer.tags, reach.noalias_mask))), reach.reads, reach.writes)
        });
        let found =
            visitor.locals.iter().map(|(index, it)| (self.is_allocation(pointer.object, *index), it.read, it.write));
        let (reads, writes): (Vec<_>, Vec<_>) =
            named.chain(found).map(|(meant, read, write)| (t.and(meant, read), t.and(meant, write))).unzip();
        Effect { read: t.any(reads), write: t.and(t.any(writes), t.not(self.is_constant(pointer.object))) }
    }

    /// When the environment reads or writes one byte in a step, if it may. `act` is `reads` or `writes`.
    pub(crate) fn picks_byte(
        &self,
        environment_step: &EnvironmentStep,
        act: &str,
        object: Term,
        position: Term,
    ) -> Term {
        self.outcome(environment_step, &format!("{act}_byte"), Role::Common, &[object, position], Sort::Bool)
    }
}

impl<'a> Encoder<'a, '_> {
    /// `llvm.experimental.noalias.scope.decl`.
    pub fn declare_scopes(&mut self) {
        let scopes = self.instruction().into_iter().flat_map(|it| &it.metadata).flat_map(|it| &it.alias_scopes);
        let reach = self.reach;
        self.promises.declarations.extend(scopes.map(|&scope| (scope, reach)));
    }

    /// The frames whose running instructions have scopes or an access group. What a body does falls under its call's.
    fn excluding_frames(&self) -> impl Iterator<Item = (&Frame<'a>, &'a Metadata)> {
        let metadata = |frame: &Frame<'a>| self.run.steps[frame.step].instruction?.metadata.as_deref();
        self.frames.iter().filter_map(move |frame| Some((frame, metadata(frame).filter(|it| it.excludes_others())?)))
    }

    pub fn is_under_scopes(&self) -> bool {
        self.excluding_frames().next().is_some()
    }

    /// Holds bytes that a call copies or frees against the scopes.
    pub fn touch(&mut self, pointer: Pointer, size: Term, writes: bool) {
        if self.is_under_scopes() && self.t.as_u64(size) != Some(0) {
            let access = Access {
                reach: self.t.and(self.reach, self.t.not(self.t.is_zero(size))),
                ..self.access_here(pointer, size, writes)
            };
            self.check_scopes(&Footprint::Bytes(access));
        }
    }

    /// Holds a new footprint against the earlier ones.
    pub fn check_scopes(&mut self, footprint: &Footprint) {
        let touch = |(frame, metadata): (&Frame<'a>, &'a Metadata)| Touch {
            footprint: footprint.clone(),
            metadata,
            frame: frame.first_step,
            step: frame.step,
            declarations: self.promises.declarations.len(),
            rounds: parallel_rounds(frame, metadata),
        };
        for later in self.excluding_frames().map(touch).collect::<Vec<_>>() {
            let mut rivals = Vec::new();
            for earlier in self.promises.touches.iter().filter(|it| it.frame == later.frame && it.step != later.step) {
                let is_earlier_round =
                    |old: &Round| later.rounds.iter().any(|new| old.entered == new.entered && old.began != new.began);
                match self.scopes_exclude(earlier, later.metadata) {
                    _ if earlier.rounds.iter().any(is_earlier_round) => {
                        rivals.push((earlier.footprint.clone(), Term::TRUE, "!llvm.access.group"));
                    }
                    Term::FALSE => {}
                    excluded => rivals.push((earlier.footprint.clone(), excluded, "!noalias")),
                }
            }
            for (earlier, excluded, keyword) in rivals {
                let conflict = self.footprints_conflict(&earlier, footprint, excluded);
                let own = |it: &Footprint| if let Footprint::Bytes(access) = it { Some(*access) } else { None };
                self.note_conflicting_reads(conflict, [&earlier, footprint].into_iter().filter_map(own));
                self.ub(conflict, keyword, "memory that is modified is accessed where the metadata rules that out");
            }
            self.promises.touches.push(later);
        }
    }

    /// When the `!noalias` of one covers the `!alias.scope` of the other in some domain, with no declaration between.
    fn scopes_exclude(&self, earlier: &Touch<'_>, later: &Metadata) -> Term {
        let (t, since) = (self.t, &self.promises.declarations[earlier.declarations..]);
        let excludes = |noalias: &[Scope], scopes: &[Scope]| {
            let is_covered = |scope: &Scope| match noalias.contains(scope) {
                true => t.not(t.any(since.iter().filter(|it| it.0 == *scope).map(|it| it.1))),
                false => Term::FALSE,
            };
            t.any(scopes.iter().map(|own| t.all(scopes.iter().filter(|it| it.domain == own.domain).map(is_covered))))
        };
        let earlier = earlier.metadata;
        t.or(
            excludes(&later.noalias_scopes, &earlier.alias_scopes),
            excludes(&earlier.noalias_scopes, &later.alias_scopes),
        )
    }

    fn footprints_conflict(&mut self, earlier: &Footprint, later: &Footprint, excluded: Term) -> Term {
        let (t, context) = (self.t, self.context);
        match (earlier, later) {
            (Footprint::Bytes(earlier), Footprint::Bytes(later)) => t.and(excluded, context.conflict(earlier, later)),
            (Footprint::Bytes(access), Footprint::Callee(visitor, readers))
            | (Footprint::Callee(visitor, readers), Footprint::Bytes(access)) => {
                self.callee_conflicts(visitor, readers, &Access { reach: t.and(access.reach, excluded), ..*access })
            }
            (Footprint::Callee(earlier, _), Footprint::Callee(later, _)) => {
                self.callees_conflict(earlier, later, excluded)
            }
        }
    }

    fn callee_conflicts(&mut self, visitor: &Visitor, readers: &[EnvironmentStep], access: &Access) -> Term {
        let (t, context) = (self.t, self.context);
        let (effect, both) = (context.effect_on(visitor, access.pointer), t.and(visitor.reach, access.reach));
        let (read, write) = (t.and(effect.read, t.bool(access.writes)), effect.write);
        if t.and(both, t.or(read, write)) == Term::FALSE {
            return Term::FALSE;
        }
        let offsets = match t.as_u64(access.size) {
            Some(size) if size <= BYTE_LIMIT => (0..size).map(|offset| context.size(offset)).collect(),
            // The same byte on both sides, which is any one of them.
            _ => {
                let why = "alias scopes on a call are not modelled against a long access";
                self.approximate(t.all([t.bool(self.side == Side::Source), both, t.or(read, write)]), why);
                let sort = Sort::Bv(context.address_width());
                vec![context.outcome(
                    &visitor.environment_step,
                    "offset",
                    Role::Integer,
                    &[access.pointer.address, access.size],
                    sort,
                )]
            }
        };
        let (object, start) = (access.pointer.object, self.position_of(access.pointer));
        let is_touched = |offset| {
            let picks = |step, act| context.picks_byte(step, act, object, t.add(start, offset));
            let is_read = if read == Term::FALSE { read } else { t.any(readers.iter().map(|it| picks(it, "reads"))) };
            let is_written = if write == Term::FALSE { write } else { picks(&visitor.environment_step, "writes") };
            t.and(t.ult(offset, access.size), t.or(t.and(read, is_read), t.and(write, is_written)))
        };
        t.and(both, t.any(offsets.into_iter().map(is_touched)))
    }

    /// Whether two callees touch one byte is theirs to say, and no counterexample rests on it.
    fn callees_conflict(&mut self, earlier: &Visitor, later: &Visitor, excluded: Term) -> Term {
        let t = self.t;
        let may_write = |it: &Visitor| it.reaches.iter().any(|reach| reach.writes != Term::FALSE);
        if !may_write(earlier) && !may_write(later) {
            return Term::FALSE;
        }
        let mut steps = [&earlier.environment_step, &later.environment_step];
        steps.sort_by_key(|it| Rc::clone(&it.family));
        let aspect = format!("meets {}", steps[1].family);
        let meet = self.context.outcome(steps[0], &aspect, Role::Rare, steps[1].key.as_slice(), Sort::Bool);
        let both = t.and(earlier.reach, excluded);
        let why = "what alias scopes say of two calls is not modelled";
        self.approximate(t.and(both, t.or(t.bool(self.side == Side::Source), meet)), why);
        t.and(both, meet)
    }

    /// Where a pointer is in its log: the offset in an allocation, and otherwise the address.
    pub fn position_of(&self, pointer: Pointer) -> Term {
        let context = self.context;
        context.candidates(self.side, pointer.object).allocations().fold(pointer.address, |rest, index| {
            let offset = context.offset(pointer.address, context.allocation(self.side, index).address);
            self.t.ite(context.is_allocation(pointer.object, index), offset, rest)
        })
    }
}
