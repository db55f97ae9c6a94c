//! What must be shown for a plan to be right, and how to mend it when it is not.

use llrefine_encode::induction::{Arrival, Cut, Home, LoopKey, Part, Progress};
use llrefine_encode::{Side, World};
use llrefine_smt::Term;

use super::matching::{Couple, couple};
use super::site::{Site, share_variables};
use super::widen::partners;
use crate::failure::Runs;

#[derive(Clone, Debug)]
pub(super) enum Remedy {
    None,
    /// Two slots do not hold the same value.
    Separate(Couple),
    /// A part of a group is not the same on the two sides.
    Unshare(usize, Part),
    /// A slot in the source's memory does not hold one value.
    Reject(Home),
    /// A slot of the target's may be undef.
    Widen(LoopKey, Home),
}

/// When a plan is wrong.
pub(super) type Flaw = (Term, Remedy);

type Moment = fn(&Cut) -> Option<&Arrival>;
pub(super) const ENTRY: Moment = |cut| Some(&cut.entry);
pub(super) const LATCH: Moment = |cut| cut.latch.as_ref();

/// The ways in which the state at a moment is not one that the head stands for.
pub(super) fn state_flaws(world: &World<'_>, site: &Site<'_>, moment: Moment) -> Vec<Flaw> {
    let (t, mut flaws) = (world.t, Vec::new());
    for (side, cut) in site.each() {
        flaws.extend(own_flaws(world, side, cut, moment));
    }
    let Some((old, new)) = site.both() else { return flaws };
    let Some((source, target)) = moment(old).zip(moment(new)) else { return flaws };
    let both = t.and(source.reach, target.reach);
    for (one, other) in partners(old, new) {
        let (before, after) = (&source.values[one], &target.values[other]);
        let retagged = world.member_of(before).into_iter().zip(world.member_of(after)).filter_map(|(before, after)| {
            let (tags, others) = before.provenance.zip(after.provenance).filter(|_| old.slots[one].plan.moves)?;
            Some(t.and(t.not(before.poison), t.ne(tags.tags, others.tags)))
        });
        let differs = t.any(retagged.chain([world.differs(before, after)]));
        flaws.push((t.and(both, differs), Remedy::Separate(couple(old, one, new, other))));
    }
    for (&part, _) in world.settings.plan.groups[old.group].parts.iter().filter(|(_, shared)| **shared) {
        flaws.push((t.and(both, world.part_differs(part, (old, source), target)), Remedy::Unshare(old.group, part)));
    }
    flaws
}

fn own_flaws(world: &World<'_>, side: Side, cut: &Cut, moment: Moment) -> Vec<Flaw> {
    let (t, Some(at)) = (world.t, moment(cut)) else { return Vec::new() };
    let mut flaws = Vec::new();
    for ((slot, value), &lossy) in cut.slots.iter().zip(&at.values).zip(&at.lossy) {
        flaws.push((t.and(at.reach, lossy), Remedy::Reject(slot.plan.home.clone())));
        // The source may settle on one member of a set, but the target has them all.
        if side == Side::Target && slot.plan.variable.is_some() && !slot.plan.set {
            flaws
                .push((t.and(at.reach, world.is_undef(value)), Remedy::Widen(cut.key.clone(), slot.plan.home.clone())));
        }
    }
    flaws
}

/// The ways in which the two sides do not pass their cuts together.
pub(super) fn control_flaws(runs: Runs<'_, '_>) -> Vec<Flaw> {
    let (t, groups) = (runs.world.t, &runs.world.settings.plan.groups);
    let mut flaws = vec![runs.source.exceeds_bound, runs.target.exceeds_bound];
    let is_running = t.not(t.or(runs.source.pauses, runs.target.pauses));
    for (own, others) in [(runs.source, runs.target), (runs.target, runs.source)] {
        for (index, cut) in own.cuts.iter().enumerate().filter(|(_, cut)| groups[cut.group].paired) {
            let rivals = own.cuts[..index].iter().filter(|other| share_variables(cut, other));
            flaws.extend(rivals.map(|other| t.and(cut.entry.reach, other.entry.reach)));
            for (moment, at) in [ENTRY, LATCH].into_iter().filter_map(|moment| Some((moment, moment(cut)?))) {
                let partners = others.cuts.iter().filter(|other| share_variables(cut, other)).filter_map(moment);
                flaws.push(t.all([is_running, at.reach, t.not(t.any(partners.map(|other| other.reach)))]));
            }
        }
    }
    flaws.into_iter().map(|flaw| (flaw, Remedy::None)).collect()
}

/// Whether the proof needs the site's loops to end.
pub(super) fn must_end(world: &World<'_>, site: &Site<'_>) -> bool {
    let progress = |cut: &Cut| match cut.progress {
        Progress::Effects if !world.settings.plan.groups[cut.group].parts.contains_key(&Part::Events) => {
            Progress::Termination
        }
        progress => progress,
    };
    site.repeats != Term::FALSE
        && site.each().all(|(_, cut)| !world.settings.plan.groups[cut.group].endless)
        && match site.cuts {
            [Some(source), Some(target)] => progress(target) > progress(source),
            [Some(source), None] => progress(source) != Progress::Termination,
            [None, _] => true,
        }
}
