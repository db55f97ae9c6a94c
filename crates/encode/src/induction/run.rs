//! Running a loop up to its cut, and once round from there.

use std::rc::Rc;

use llrefine_ir::{BlockId, Loop, Region};
use llrefine_smt::Term;

use super::{Cut, LoopKey, LoopPlan, Progress, Visit};
use crate::encoder::Encoder;
use crate::world::Result;
use crate::{Side, Stop};

impl<'a> Encoder<'a, '_> {
    /// Records that a loop of the running function is reached, and gives its place among the visits.
    pub fn visit_loop(&mut self, index: usize) -> usize {
        let key = LoopKey { calls: self.frames.iter().filter_map(|frame| frame.called_at).collect(), index };
        self.run.loops.iter().position(|visit| visit.key == key).unwrap_or_else(|| {
            let (function, nest) = (self.function(), Rc::clone(&self.frame().nest));
            let reach = self.t.any(self.frame().pending[nest.loops[index].header.0].iter().map(|edge| edge.reach));
            self.run.loops.push(Visit { key, function, nest, reach, exceeds: false });
            self.run.loops.len() - 1
        })
    }

    pub fn cut_loop(&mut self, key: LoopKey, info: &Loop, plan: &'a LoopPlan) -> Result<()> {
        let block = plan.block.unwrap_or(info.header);
        let position = info.body.iter().position(|&region| region == Region::Block(block));
        let is_reducible = self.frame().nest.loops_around(info.header).all(|it| self.frame().nest.loops[it].reducible);
        let Some((before, after)) = position.filter(|_| is_reducible).map(|at| info.body.split_at(at)) else {
            return Err(Stop::Limit("an irreducible loop is not proved by induction".into()));
        };
        let go_round = |this: &mut Self, times: u32| {
            (0..times).try_for_each(|_| this.run_regions(after).and_then(|()| this.run_regions(before)))
        };
        self.run_regions(before)?;
        go_round(self, plan.peel)?;
        let arrival = self.arrive(block);
        let Some(phis) = self.follow(arrival) else { return Ok(()) };
        let ordinal = self.run.cuts.iter().filter(|cut| cut.key == key).count();
        let slots = self.find_slots(info, block, plan)?;
        let entry = self.arrival(&slots, block, &phis)?;
        let mut cut = Cut {
            key,
            group: plan.group,
            ordinal,
            slots,
            head: entry.clone(),
            entry,
            latch: None,
            variables: Vec::new(),
            progress: self.progress(info),
        };
        self.begin_step(&self.function().header, None)?;
        self.forget_parts(&cut)?;
        let phis = self.forget_slots(&mut cut, block, phis)?;
        cut.head.state = self.state.clone();
        let place = self.run.cuts.len();
        self.run.cuts.push(cut);
        self.check_promises();
        let edge = self.edge(Term::TRUE, phis);
        self.frame_mut().pending[block.0].extend(edge);

        let (unwinds, diverges) = (self.frame().unwinds.len(), self.run.diverges);
        go_round(self, plan.stride)?;
        let stops = self.run.diverges != diverges && self.progress(info) == Progress::Effects;
        if self.world.settings.plan.groups[plan.group].endless && (self.frame().unwinds.len() != unwinds || stops) {
            return Err(Stop::Limit("a call may end a loop that has no exit".into()));
        }
        if info.blocks.iter().any(|&other| other != block && !self.frame().pending[other.0].is_empty()) {
            return Err(Stop::Limit("an iteration can avoid the cut".into()));
        }
        let arrival = self.arrive(block);
        if let Some(phis) = self.follow(arrival) {
            let slots = self.run.cuts[place].slots.clone();
            self.check_invariants()?;
            self.run.cuts[place].latch = Some(self.arrival(&slots, block, &phis)?);
            let group = &self.world.settings.plan.groups[plan.group];
            if group.endless {
                self.spin(info, Term::TRUE);
            } else if !group.paired {
                self.run.pauses = self.t.or(self.run.pauses, self.reach);
            }
        }
        Ok(())
    }

    /// What a loop of the running function promises. An inner loop that runs for ever stops the outer ones too.
    pub fn progress(&self, info: &Loop) -> Progress {
        let frame = self.frame();
        let is_marked = frame.nest.loops_around(info.header).any(|index| frame.nest.loops[index].mustprogress);
        match () {
            () if self.frames.iter().any(|frame| frame.attributes.function.willreturn) => Progress::Termination,
            () if is_marked || frame.attributes.function.mustprogress => Progress::Effects,
            () => Progress::Optional,
        }
    }

    /// Some promises relate accesses in different iterations, which a cut loop does not have side by side.
    fn check_promises(&mut self) {
        self.scoped.forget_accesses();
        if self.side == Side::Source {
            return;
        }
        let guards: Vec<_> = self.frames.iter().flat_map(|frame| &frame.guards).collect();
        let promises = |it: &llrefine_ir::ValueAttributes| [it.noalias, it.dead_on_return, it.dead_on_unwind];
        let is_new = |guard: &&crate::frame::Guard| {
            let old = guard.source.as_ref().map(promises).unwrap_or_default();
            promises(&guard.attributes).into_iter().zip(old).any(|(new, old)| new && !old)
        };
        let has_scopes =
            self.function().instructions().flat_map(|it| &it.metadata).any(|it| !it.noalias_scopes.is_empty());
        if guards.iter().any(is_new) || has_scopes && !self.world.survey.source_has_scopes {
            self.doubt(Term::TRUE, "a new promise about aliasing is not followed from one iteration to the next");
        }
    }

    /// The place of the current instruction in its function.
    pub fn position(&self) -> Option<(BlockId, usize)> {
        let (block, instruction) = (self.frames.last()?.block, self.instruction()?);
        let mut instructions = self.function().blocks[block.0].instructions.iter();
        Some((block, instructions.position(|other| std::ptr::eq(other, instruction))?))
    }
}
