//! Proving a pair for every trip count.
//!
//! Each loop is cut, and corresponding loops start from one arbitrary state. If the real states are among those that
//! this stands for, on entry and after every step, then the loop-free pair that is left decides refinement.

use llrefine_encode::induction::{Home, Part, Plan};
use llrefine_encode::{Settings, Side, World, mark};
use llrefine_smt::{Term, TermMap, Terms};

use super::candidates::{Use, candidates};
use super::houdini::Invariants;
use super::matching::{Couple, match_slots};
use super::obligations::{ENTRY, Flaw, LATCH, Remedy, control_flaws, must_end, state_flaws};
use super::outline::Outline;
use super::shapes::{Shape, shapes};
use super::site::{Site, sites};
use super::widen::{Draft, partners};
use crate::attempt::{Attempt, Conclusion, Task, committed, run_both};
use crate::effort::Effort;
use crate::failure::Runs;
use crate::search::{Finding, Search};

/// The most times that one plan is amended.
const AMENDMENTS: usize = 40;
/// The most facts that a report shows for one loop.
const SHOWN: usize = 6;

pub(super) fn prove(effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings) -> Option<Attempt> {
    let mut tried = Vec::new();
    // A loop with a small fixed trip count may be cut like any other, or unrolled within those that are cut.
    for certain_iterations in [0, 20] {
        let settings = Settings { unroll: 1, certain_iterations, step_limit: 100_000, ..settings.clone() };
        let outlines = encoded(effort, task, &settings, |_, runs| {
            Ok([runs.source, runs.target]
                .map(|run| run.loops.iter().filter(|it| it.exceeds).map(Outline::new).collect::<Vec<_>>()))
        });
        let mut outlines = outlines.ok()?;
        outlines.iter_mut().for_each(|side| side.sort_by(|one, other| one.place.cmp(&other.place)));
        let keys: Vec<Vec<_>> = outlines.iter().map(|side| side.iter().map(|it| it.key.clone()).collect()).collect();
        if keys.iter().all(Vec::is_empty) || keys == tried {
            return None;
        }
        tried = keys;
        for Shape { plan, thorough } in shapes(&outlines) {
            let draft = Draft { plan, variables: 0, rejected: Vec::new() };
            let mut proof = Proof { draft, outlines: &outlines, thorough, refuted: Vec::new(), is_matched: false };
            match effort.within(0.5, |effort| proof.run(effort, task, &settings)) {
                Ok(attempt) => return Some(attempt),
                Err(reason) => effort.count(reason),
            }
        }
    }
    None
}

/// Why a plan gives no proof, as the name of a counter.
type Failure = &'static str;
const GAVE_UP: Failure = "induction gave up";

fn encoded<T>(
    effort: &mut Effort<'_>,
    task: Task<'_>,
    settings: &Settings,
    work: impl FnOnce(&mut Effort<'_>, Runs<'_, '_>) -> Result<T, Failure>,
) -> Result<T, Failure> {
    effort.count("encodings");
    let (terms, settings) = (effort.new_terms(), Settings { deadline: effort.solver.deadline(), ..settings.clone() });
    let world = World::new(&terms, task.reading, task.source, task.target, settings).map_err(|_| GAVE_UP)?;
    let (source, target) = run_both(&world, &mut Vec::new()).map_err(|_| GAVE_UP)?;
    work(effort, Runs { world: &world, source: &source, target: &target })
}

struct Proof<'o> {
    draft: Draft,
    outlines: &'o [Vec<Outline>; 2],
    thorough: bool,
    refuted: Vec<Couple>,
    /// Whether every slot that may have a partner has one.
    is_matched: bool,
}

impl Proof<'_> {
    fn run(&mut self, effort: &mut Effort<'_>, task: Task<'_>, settings: &Settings) -> Result<Attempt, Failure> {
        for _ in 0..AMENDMENTS {
            let plan: Plan = self.draft.plan.clone();
            if let Some(attempt) =
                encoded(effort, task, &Settings { plan, ..settings.clone() }, |effort, runs| self.step(effort, runs))?
            {
                return Ok(attempt);
            }
        }
        Err(GAVE_UP)
    }

    /// Proves the pair with the plan as it is, or amends the plan.
    fn step(&mut self, effort: &mut Effort<'_>, runs: Runs<'_, '_>) -> Result<Option<Attempt>, Failure> {
        let (world, t) = (runs.world, runs.world.t);
        if self.draft.widen(runs, !self.thorough)? {
            self.is_matched = false;
            return Ok(None);
        }
        let sites = sites(runs);
        if !std::mem::replace(&mut self.is_matched, true) && match_slots(&mut self.draft, runs, &sites, &self.refuted) {
            return Ok(None);
        }
        let wanted = |site| if self.thorough { candidates(runs, site, must_end(world, site)) } else { Vec::new() };
        let mut invariants = Invariants { runs, sites: &sites, candidates: sites.iter().map(wanted).collect() };
        if self.thorough {
            invariants.test();
            invariants.settle(effort).map_err(|_| GAVE_UP)?;
        }
        let premise = invariants.premise(sites.len());
        let mut stages: Vec<_> = sites
            .iter()
            .enumerate()
            .map(|(index, site)| (invariants.premise(index), state_flaws(world, site, ENTRY)))
            .collect();
        let definitions = invariants.definitions();
        let simplified = t.substitute(&[premise], &definitions)[0];
        let at_latches = sites.iter().flat_map(|site| state_flaws(world, site, LATCH)).collect();
        stages.push((simplified, rewritten(t, at_latches, &definitions)));
        stages.push((premise, control_flaws(runs)));
        for (premise, flaws) in stages {
            let remedies = remedies(effort, runs, premise, flaws)?;
            if !remedies.is_empty() {
                return remedies.into_iter().try_for_each(|remedy| self.amend(runs, remedy)).map(|()| None);
            }
        }
        let ends = |(site, candidates): (_, &Vec<super::candidates::Candidate>)| {
            !must_end(world, site) || candidates.iter().any(|it| it.usage == Use::Rank)
        };
        if !sites.iter().zip(&invariants.candidates).all(ends) {
            return Err("induction found no reason for a loop to end");
        }
        let ways =
            rewritten(t, runs.ways().iter().map(|way| (way.condition, way.kind.batch())).collect(), &definitions);
        let mut search =
            Search::new(world, effort, committed(runs, t.and(simplified, t.not(runs.source.pauses)), ways));
        if search.test().is_some() || !matches!(search.solve(), Finding::Proof) {
            return Err("induction found too weak an invariant");
        }
        // Unrolling shows it just as well if the source is always UB, and does not rest on the invariants.
        if Search::new(world, effort, committed(runs, premise, [])).is_vacuous() {
            return Err("induction found no defined execution");
        }
        let mut attempt = Attempt::resting_on(runs, Conclusion::Proved { vacuous: false });
        attempt.always_poison = crate::attempt::is_always_poison(effort, runs);
        let plan = &world.settings.plan;
        let has_sets = plan.loops.iter().flatten().flat_map(|it| &it.1.slots).any(|slot| slot.set);
        if (has_sets || plan.groups.iter().any(|group| group.undef_bytes)) && !world.has_partial_sets() {
            attempt.assumptions.insert("What a loop carries round is one value, wholly undef or poison.".into());
        }
        for line in
            sites.iter().zip(&invariants.candidates).map(|(site, candidates)| self.describe(world, site, candidates))
        {
            attempt.invariants.extend((!attempt.invariants.contains(&line)).then_some(line));
        }
        Ok(Some(attempt))
    }

    fn amend(&mut self, runs: Runs<'_, '_>, remedy: Remedy) -> Result<(), Failure> {
        let draft = &mut self.draft;
        self.is_matched = false;
        match remedy {
            Remedy::None => return Err("induction found the loops out of step"),
            Remedy::Separate(_) if !self.thorough && self.refuted.len() >= 4 => {
                return Err("induction needs invariants");
            }
            Remedy::Separate(couple) => {
                let variable = draft.fresh_variable();
                let slots = draft.plan.loops[1].get_mut(&couple.1).into_iter().flat_map(|plan| &mut plan.slots);
                slots.filter(|slot| slot.home == couple.2).for_each(|slot| slot.variable = variable);
                self.refuted.push(couple);
            }
            Remedy::Widen(key, home) => {
                let slots = draft.plan.loops[1].get_mut(&key).into_iter().flat_map(|plan| &mut plan.slots);
                slots.filter(|slot| slot.home == home).for_each(|slot| slot.set = true);
            }
            Remedy::Reject(home) => {
                draft.plan.loops[0].values_mut().for_each(|plan| plan.slots.retain(|slot| slot.home != home));
                draft.rejected.push(home);
            }
            // The target may keep in a register what the source keeps in memory.
            Remedy::Unshare(group, Part::Memory) => {
                let cuts = runs.source.cuts.iter().filter(|cut| cut.group == group);
                let stores = cuts.flat_map(|cut| {
                    let outline = self.outlines[0].iter().find(|outline| outline.key == cut.key);
                    outline
                        .into_iter()
                        .flat_map(|it| &it.stores)
                        .map(move |&(block, at)| (cut, Home::Stored(block, at)))
                });
                let fewer = |side: usize| self.outlines[side].iter().map(|it| it.stores.len()).sum::<usize>();
                if fewer(1) >= fewer(0) || !stores.fold(false, |added, (cut, home)| draft.add_cell(cut, home) | added) {
                    return Err("induction found memory out of step");
                }
            }
            Remedy::Unshare(_, Part::Life) => return Err("induction found memory out of step"),
            Remedy::Unshare(group, part) => draft.plan.groups[group].parts.extend([(part, false)]),
        }
        Ok(())
    }

    fn describe(&self, world: &World<'_>, site: &Site<'_>, candidates: &[super::candidates::Candidate]) -> String {
        let header = |(side, cut): (Side, &llrefine_encode::induction::Cut)| {
            let outline = self.outlines[side as usize].iter().find(|outline| outline.key == cut.key);
            format!("%{}{}", outline.map_or("", Outline::header), if side == Side::Target { "'" } else { "" })
        };
        let mut facts = Vec::new();
        if let Some((old, new)) = site.both() {
            facts.extend(
                partners(old, new).map(|(one, other)| format!("{} = {}'", old.slots[one].name, new.slots[other].name)),
            );
            let has_memory = world.settings.plan.groups[old.group].parts.contains_key(&Part::Memory);
            facts.extend(has_memory.then(|| "memory is the same".to_owned()));
        }
        let mut found: Vec<&str> = Vec::new();
        for text in candidates.iter().filter(|it| it.usage != Use::Rank).map(|it| it.text.as_str()) {
            found.extend(found.iter().all(|known| !text.starts_with(known)).then_some(text));
        }
        facts.extend(found.iter().take(SHOWN).map(|&text| text.to_owned()));
        facts.extend((found.len() > SHOWN).then(|| format!("and {} more", found.len() - SHOWN)));
        facts.extend(candidates.iter().find(|it| it.usage == Use::Rank).map(|it| it.text.clone()));
        let facts = if facts.is_empty() { "nothing is needed".into() } else { facts.join("; ") };
        format!("at {}: {facts}", site.each().map(header).collect::<Vec<_>>().join(" and "))
    }
}

fn rewritten<T>(t: &Terms, conditions: Vec<(Term, T)>, definitions: &TermMap<Term>) -> Vec<(Term, T)> {
    let (terms, rest): (Vec<_>, Vec<_>) = conditions.into_iter().unzip();
    t.substitute(&terms, definitions).into_iter().zip(rest).collect()
}

/// What to do about the flaws that one failing input shows. There is none if the flaws are proved absent.
fn remedies(
    effort: &mut Effort<'_>,
    runs: Runs<'_, '_>,
    premise: Term,
    mut flaws: Vec<Flaw>,
) -> Result<Vec<Remedy>, Failure> {
    let t = runs.world.t;
    flaws.retain(|flaw| flaw.0 != Term::FALSE);
    if flaws.is_empty() {
        return Ok(Vec::new());
    }
    let batch = |remedy: &Remedy| usize::from(matches!(remedy, Remedy::Unshare(..)));
    let mut search =
        Search::new(runs.world, effort, committed(runs, premise, flaws.iter().map(|flaw| (flaw.0, batch(&flaw.1)))));
    let model = match search.test().map_or_else(|| search.solve(), Finding::Failure) {
        Finding::Proof => return Ok(Vec::new()),
        Finding::Open(_) => return Err(GAVE_UP),
        Finding::Failure(model) => model,
    };
    let conditions = t.substitute(&flaws.iter().map(|flaw| flaw.0).collect::<Vec<_>>(), search.first_guess());
    let mut shown: Vec<_> =
        flaws.into_iter().zip(model.eval_all(t, &conditions)).filter(|it| it.1.is_one()).map(|it| it.0).collect();
    // A flaw that depends on the source's undef may show only because of a poor guess, so it comes last and alone.
    let is_certain = |flaw: &Flaw| t.marks(flaw.0) & mark::ANSWER == 0;
    shown.sort_by_key(|flaw| {
        (!matches!(flaw.1, Remedy::Widen(..) | Remedy::Reject(_)), batch(&flaw.1), !is_certain(flaw))
    });
    let Some(first) = shown.first().map(|flaw| std::mem::discriminant(&flaw.1)) else { return Err(GAVE_UP) };
    let count = shown.iter().take_while(|flaw| std::mem::discriminant(&flaw.1) == first && is_certain(flaw)).count();
    Ok(shown.into_iter().take(count.max(1)).map(|flaw| flaw.1).collect())
}
