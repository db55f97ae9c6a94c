//! Guessing which of the target's carried values is which of the source's, from names and from concrete runs.

use llrefine_encode::induction::{Cut, Home, LoopKey};
use llrefine_encode::{Side, Value, mark};
use llrefine_smt::{Evaluator, Term, TermSet};

use super::outline::stem;
use super::site::{Site, simulate};
use super::widen::{Draft, partners};
use crate::failure::Runs;

/// A slot of the source's and one in a loop of the target's.
pub(super) type Couple = (Home, LoopKey, Home);

pub(super) fn couple(source: &Cut, one: usize, target: &Cut, other: usize) -> Couple {
    (source.slots[one].plan.home.clone(), target.key.clone(), target.slots[other].plan.home.clone())
}

struct Contender<'r> {
    site: &'r Site<'r>,
    slots: [usize; 2],
    /// The two values on entry and after one step, each time with when control is there.
    looks: Vec<(Term, [Value; 2])>,
    score: i64,
    is_refuted: bool,
}

/// Lets slots that look alike share a variable. Says whether there were any.
pub(super) fn match_slots(draft: &mut Draft, runs: Runs<'_, '_>, sites: &[Site<'_>], refuted: &[Couple]) -> bool {
    let world = runs.world;
    // A slot in memory that is always written before it is read carries nothing.
    let results = runs.source.steps.iter().flat_map(|step| &step.result).flat_map(|result| &result.1);
    let read: TermSet =
        world.t.variables(&results.map(|lane| lane.bits).collect::<Vec<_>>(), mark::INPUT).into_iter().collect();
    let is_live = |cut: &Cut, slot| cut.variables.iter().any(|it| it.1 == slot && read.contains(&it.0));
    let mut contenders = Vec::new();
    for (site, (old, new)) in sites.iter().filter_map(|site| Some((site, site.both()?))) {
        let taken: Vec<_> = partners(old, new).collect();
        for (one, other) in (0..old.slots.len()).flat_map(|one| (0..new.slots.len()).map(move |other| (one, other))) {
            let (source, target) = (&old.slots[one], &new.slots[other]);
            if source.ty != target.ty
                || !is_live(old, one)
                || target.plan.variable.is_none()
                || taken.iter().any(|taken| taken.0 == one || taken.1 == other)
                || refuted.contains(&couple(old, one, new, other))
            {
                continue;
            }
            let arrivals = [
                Some((site.entered, (&old.entry, &new.entry))),
                Some(site.repeats).zip(old.latch.as_ref().zip(new.latch.as_ref())),
            ];
            let looks: Vec<_> = (arrivals.into_iter().flatten())
                .map(|(when, (old, new))| {
                    (when, [world.member_of(&old.values[one]), world.member_of(&new.values[other])])
                })
                .collect();
            let (old_name, new_name) = (stem(&source.name), stem(&target.name));
            let is_namesake =
                old_name == new_name || new_name.strip_prefix(old_name).is_some_and(|rest| rest.starts_with('.'));
            let score = 200 * i64::from(is_namesake && old_name.parse::<u32>().is_err()) + i64::from(one == other);
            contenders.push(Contender { site, slots: [one, other], looks, score, is_refuted: false });
        }
    }
    if contenders.is_empty() {
        return false;
    }
    let defined = runs.source_is_defined();
    let lanes = contenders.iter().flat_map(|it| &it.looks).flat_map(|look| look.1.iter().flatten());
    let shown: Vec<_> = lanes.flat_map(|lane| [lane.bits, lane.poison]).chain([defined]).collect();
    simulate(world, sites, &shown, |state: &Evaluator| {
        for contender in &mut contenders {
            for (position, (when, [old, new])) in contender.looks.iter().enumerate() {
                let agree = old
                    .iter()
                    .zip(new)
                    .all(|(old, new)| state.holds(old.poison) || state.value(old.bits) == state.value(new.bits));
                let is_real = state.holds(*when) && state.holds(defined);
                contender.score += match (agree, is_real) {
                    (true, _) => i64::from(!old.iter().any(|lane| state.holds(lane.poison))),
                    (false, false) => 0,
                    (false, true) => -10,
                };
                // Later on, the two may differ through a choice or through memory, which the runs do not follow.
                let is_first = position == 0 && std::ptr::eq(contender.site, &sites[0]);
                contender.is_refuted |= is_first
                    && is_real
                    && !agree
                    && old.iter().all(|lane| world.t.marks(lane.bits) & mark::SOURCE == 0);
            }
        }
    });
    contenders.retain(|contender| !contender.is_refuted);
    contenders.sort_by_key(|contender| std::cmp::Reverse(contender.score));
    let mut matched: Vec<Couple> = Vec::new();
    for Contender { site, slots: [one, other], .. } in contenders {
        let Some((old, new)) = site.both() else { continue };
        let couple = couple(old, one, new, other);
        if matched.iter().all(|it| it.1 != couple.1 || it.0 != couple.0 && it.2 != couple.2) {
            let variable = draft.slot(Side::Source, old, &old.slots[one]).variable;
            draft.slot(Side::Target, new, &new.slots[other]).variable = variable;
            matched.push(couple);
        }
    }
    !matched.is_empty()
}
