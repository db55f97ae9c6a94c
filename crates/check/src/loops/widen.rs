//! Making a plan admit everything that its loops are seen to change.

use llrefine_encode::induction::{Cut, Home, Part, Plan, Slot, SlotPlan};
use llrefine_encode::{Lane, Side, mark};
use llrefine_ir::{Op, Type};
use llrefine_smt::Term;

use super::site::share_variables;
use crate::failure::Runs;

/// The most slots that one allocation is split into.
const CELL_LIMIT: usize = 24;

/// A plan under construction.
pub(super) struct Draft {
    pub plan: Plan,
    /// The next number for a variable.
    pub variables: usize,
    /// Slots in memory that turned out not to hold one value.
    pub rejected: Vec<Home>,
}

impl Draft {
    pub fn slot(&mut self, side: Side, cut: &Cut, slot: &Slot) -> &mut SlotPlan {
        let slots = &mut self.plan.loops[side as usize].get_mut(&cut.key).expect("a cut has a plan").slots;
        let known = slots.iter().position(|known| known.home == slot.plan.home).unwrap_or(slots.len());
        slots.extend((known == slots.len()).then(|| slot.plan.clone()));
        &mut slots[known]
    }

    pub fn fresh_variable(&mut self) -> Option<usize> {
        self.variables += 1;
        Some(self.variables)
    }

    /// Adds a slot in the source's memory, unless it has been tried.
    pub fn add_cell(&mut self, cut: &Cut, home: Home) -> bool {
        let slots = &mut self.plan.loops[0].get_mut(&cut.key).expect("a cut has a plan").slots;
        let is_new = !self.rejected.contains(&home) && slots.iter().all(|slot| slot.home != home);
        slots.extend(is_new.then_some(SlotPlan {
            home,
            variable: None,
            poison: false,
            looser: false,
            set: false,
            moves: false,
        }));
        is_new
    }

    /// Says whether the plan had to change. With `eager`, whatever looks like undef is taken to be.
    pub fn widen(&mut self, runs: Runs<'_, '_>, eager: bool) -> Result<bool, &'static str> {
        let summary = |plan: &Plan| {
            let slots: Vec<_> = plan.loops.iter().flatten().flat_map(|(_, it)| it.slots.clone()).collect();
            (slots, plan.groups.iter().map(|it| (it.parts.clone(), it.undef_bytes)).collect::<Vec<_>>())
        };
        let before = summary(&runs.world.settings.plan);
        for side in [Side::Source, Side::Target] {
            for cut in &runs.of(side).cuts {
                self.widen_parts(runs, side, cut)?;
                (0..cut.slots.len()).for_each(|index| self.widen_slot(runs, side, cut, index, eager));
            }
        }
        for (old, new) in runs.source.cuts.iter().flat_map(|old| runs.target.cuts.iter().map(move |new| (old, new))) {
            for (one, other) in partners(old, new).filter(|_| share_variables(old, new)) {
                let arrivals = [Some((&old.entry, &new.entry)), old.latch.as_ref().zip(new.latch.as_ref())];
                let poison = |value: &[Lane]| value.iter().map(|lane| lane.poison).collect::<Vec<_>>();
                let differs =
                    arrivals.iter().flatten().any(|(old, new)| poison(&old.values[one]) != poison(&new.values[other]));
                let [source, target] = [(Side::Source, old, one), (Side::Target, new, other)]
                    .map(|(side, cut, at)| self.slot(side, cut, &cut.slots[at]).clone());
                for (side, cut, at) in [(Side::Source, old, one), (Side::Target, new, other)] {
                    let own = self.slot(side, cut, &cut.slots[at]);
                    (own.set, own.moves) = (source.set || target.set, source.moves || target.moves);
                    own.looser |= differs && source.poison && target.poison;
                }
            }
        }
        Ok(summary(&self.plan) != before)
    }

    fn widen_parts(&mut self, runs: Runs<'_, '_>, side: Side, cut: &Cut) -> Result<(), &'static str> {
        let world = runs.world;
        let is_common = |index| {
            [Side::Source, Side::Target].iter().all(|&side| world.allocations(side).iter().any(|it| it.index == index))
        };
        for part in world.changed_parts(side, runs.of(side), cut)? {
            let group = &self.plan.groups[cut.group];
            let shared = match part {
                _ if group.parts.contains_key(&part) => group.parts[&part],
                Part::Contents(index) | Part::Alive(index) | Part::Capture(index) => group.paired && is_common(index),
                Part::Tags => group.paired,
                Part::Holds(..) | Part::Published(_) | Part::PublishedTags(_) => false,
                Part::Memory | Part::Life | Part::Events | Part::Hidden | Part::Epoch if group.paired => true,
                Part::Memory if group.endless => false,
                _ => return Err("a loop that only one side has writes memory or has events"),
            };
            if let (Part::Contents(index), Side::Source, false) = (part, side, shared)
                && cells(runs, cut, index).into_iter().fold(false, |added, home| self.add_cell(cut, home) | added)
            {
                continue;
            }
            let group = &mut self.plan.groups[cut.group];
            group.parts.insert(part, shared);
            group.undef_bytes |= runs.target.has_undef_bytes;
        }
        Ok(())
    }

    fn widen_slot(&mut self, runs: Runs<'_, '_>, side: Side, cut: &Cut, index: usize, eager: bool) {
        let (t, slot, head) = (runs.world.t, &cut.slots[index], &cut.head.values[index]);
        let latch = cut.latch.as_ref().map_or(head, |latch| &latch.values[index]);
        if slot.plan.variable.is_none() && latch == head {
            return;
        }
        let variable = self.slot(side, cut, slot).variable.or_else(|| self.fresh_variable());
        let (plan, lanes) = (self.slot(side, cut, slot), cut.entry.values[index].iter().chain(latch));
        plan.variable = variable;
        plan.poison |= lanes.clone().any(|lane| lane.poison != Term::FALSE);
        plan.set |= eager
            && side == Side::Target
            && lanes.flat_map(|lane| lane.terms()).any(|it| t.marks(it) & mark::PLACEHOLDER != 0);
        plan.moves |= head.iter().zip(latch).any(|(head, latch)| head.provenance != latch.provenance);
    }
}

/// The places of the slots that share a variable.
pub(super) fn partners<'c>(source: &'c Cut, target: &'c Cut) -> impl Iterator<Item = (usize, usize)> + 'c {
    source.slots.iter().enumerate().filter_map(|(one, slot)| {
        Some((
            one,
            target
                .slots
                .iter()
                .position(|other| slot.plan.variable.is_some() && other.plan.variable == slot.plan.variable)?,
        ))
    })
}

/// The values that the source keeps in an allocation, as its loads and stores from the cut on show them.
fn cells(runs: Runs<'_, '_>, cut: &Cut, index: usize) -> Vec<Home> {
    let (world, t, allocations) = (runs.world, runs.world.t, runs.world.allocations(Side::Source));
    let Some(place) = allocations.iter().position(|allocation| allocation.index == index) else { return Vec::new() };
    let mut found: Vec<(u64, u64, Type)> = Vec::new();
    let later = runs.source.accesses.iter().filter(|access| access.step >= cut.entry.step);
    for access in later.filter(|access| world.allocation_of(access.pointer) == Some(index)) {
        let step = &runs.source.steps[access.step];
        let ty = match step.instruction.map(|it| &it.op) {
            Some(Op::Load { .. }) => step.result.as_ref().map(|(ty, _)| *ty),
            Some(Op::Store { value, .. }) => Some(step.function.type_of(value)),
            _ => None,
        };
        let offset = t.as_u64(t.sub(access.pointer.address, allocations[place].address));
        if let (Some(ty), Some(offset), Some(size)) = (ty, offset, t.as_u64(access.size))
            && found.iter().all(|&(start, length, _)| {
                start.saturating_add(length) <= offset || offset.saturating_add(size) <= start
            })
        {
            found.push((offset, size, ty.clone()));
        }
    }
    found.into_iter().take(CELL_LIMIT).map(|(offset, _, ty)| Home::Local(place, offset, ty)).collect()
}
