//! The runs of corresponding loops, side by side, and concrete executions that go round them.

use llrefine_encode::induction::{Arrival, Cut};
use llrefine_encode::{Side, World};
use llrefine_smt::{Evaluator, Model, Term, TermMap};

use crate::failure::Runs;
use crate::search::Inputs;

/// How many terms one simulation may evaluate.
const WORK: usize = 400_000;

/// A cut of the source's with one of the target's, or one of them alone.
pub(super) struct Site<'r> {
    pub cuts: [Option<&'r Cut>; 2],
    /// When every cut of the site is reached.
    pub entered: Term,
    /// When every one comes back.
    pub repeats: Term,
    /// What each variable stands for on entry and after one step. One that both sides have is the target's.
    pub first: TermMap<Term>,
    pub next: TermMap<Term>,
}

impl<'r> Site<'r> {
    fn new(world: &World<'_>, cuts: [Option<&'r Cut>; 2]) -> Self {
        let (t, each) = (world.t, || cuts.into_iter().flatten());
        let meanings = |at: fn(&Cut) -> &Arrival| {
            let own = |cut: &'r Cut| {
                cut.variables.iter().map(move |&(variable, slot, lane, field)| {
                    let term = at(cut).values[slot][lane].terms().nth(field).expect("the lane has the field");
                    (variable, world.member(term))
                })
            };
            each().flat_map(own).collect()
        };
        Self {
            cuts,
            entered: t.all(each().map(|cut| cut.entry.reach)),
            repeats: t.all(each().map(|cut| cut.latch.as_ref().map_or(Term::FALSE, |latch| latch.reach))),
            first: meanings(|cut| &cut.entry),
            next: meanings(|cut| cut.latch.as_ref().unwrap_or(&cut.head)),
        }
    }

    pub fn each(&self) -> impl Iterator<Item = (Side, &'r Cut)> + use<'r> {
        [Side::Source, Side::Target].into_iter().zip(self.cuts).filter_map(|(side, cut)| Some((side, cut?)))
    }

    pub fn both(&self) -> Option<(&'r Cut, &'r Cut)> {
        self.cuts[0].zip(self.cuts[1])
    }
}

pub(super) fn share_variables(one: &Cut, other: &Cut) -> bool {
    (one.group, one.ordinal) == (other.group, other.ordinal)
}

/// Every site, in an order in which control can reach them.
pub(super) fn sites<'r>(runs: Runs<'_, 'r>) -> Vec<Site<'r>> {
    let is_paired = |cut: &Cut| runs.world.settings.plan.groups[cut.group].paired;
    let mut all: Vec<[Option<&Cut>; 2]> = Vec::new();
    for old in &runs.source.cuts {
        all.extend((!is_paired(old)).then_some([Some(old), None]));
        all.extend(runs.target.cuts.iter().filter(|new| share_variables(old, new)).map(|new| [Some(old), Some(new)]));
    }
    for new in runs.target.cuts.iter().filter(|cut| !is_paired(cut)) {
        let is_later = |[_, other]: &[Option<&Cut>; 2]| other.is_some_and(|other| other.entry.step > new.entry.step);
        all.insert(all.iter().position(is_later).unwrap_or(all.len()), [None, Some(new)]);
    }
    all.into_iter().map(|cuts| Site::new(runs.world, cuts)).collect()
}

/// Runs the loops on test inputs, and shows `observe` each state. Memory stays as it is drawn at each cut.
pub(super) fn simulate<'a>(
    world: &'a World<'a>,
    sites: &[Site<'_>],
    shown: &[Term],
    mut observe: impl FnMut(&Evaluator),
) {
    let t = world.t;
    let mut roots = shown.to_vec();
    for site in sites {
        roots.extend(site.first.values().chain(site.next.values()).chain([&site.entered, &site.repeats]));
    }
    let (mut evaluator, size) = (Evaluator::new(t, &roots), t.subterms(&roots).len());
    let mut inputs = Inputs::new(world, t.any(sites.iter().map(|site| site.repeats)));
    let mut runs = (WORK / size).clamp(8 * sites.len() + 8, 400);
    while runs > 0 {
        runs -= 1;
        let mut model: Model = inputs.run(&mut evaluator);
        let mut advance = |values: &TermMap<Term>, evaluator: &mut Evaluator| {
            values.iter().for_each(|(&variable, &term)| model.set(variable, evaluator.value(term)));
            inputs.extend(evaluator, &mut model);
            runs = runs.saturating_sub(1);
        };
        let mut unsettled = 0;
        for _ in 0..10 {
            sites[unsettled..].iter().for_each(|site| advance(&site.first, &mut evaluator));
            observe(&evaluator);
            let Some(index) = sites.iter().position(|site| evaluator.holds(site.repeats)) else { break };
            advance(&sites[index].next, &mut evaluator);
            // Sites that share the variables just set must keep them.
            let shares = |other: &Site<'_>| {
                other.cuts[0].zip(sites[index].cuts[0]).is_some_and(|(one, other)| std::ptr::eq(one, other))
            };
            unsettled = index + 1 + sites[index + 1..].iter().take_while(|&other| shares(other)).count();
        }
    }
}
