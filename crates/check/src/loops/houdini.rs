//! Dropping candidate invariants until those that remain hold on entry and imply themselves after a step.

use llrefine_smt::{Answer, Term, TermMap, TermSet, Undecided};

use super::candidates::{Candidate, Use};
use super::site::{Site, share_variables, simulate};
use crate::attempt::committed;
use crate::effort::Effort;
use crate::failure::Runs;
use crate::search::Search;

/// The sites with the candidates that each has left.
pub(super) struct Invariants<'a, 'r, 's> {
    pub runs: Runs<'a, 'r>,
    pub sites: &'s [Site<'r>],
    pub candidates: Vec<Vec<Candidate>>,
}

impl Invariants<'_, '_, '_> {
    /// What may be assumed by a check that has passed the first `count` sites and no other.
    ///
    /// Beyond a cut, the source runs from a state that is only known to be real once the cut's own checks have passed.
    pub fn premise(&self, count: usize) -> Term {
        let end = self.sites[count..].iter().filter_map(|site| Some(site.cuts[0]?.entry.step)).min();
        self.premise_until(count, end.unwrap_or(usize::MAX))
    }

    fn premise_until(&self, count: usize, end: usize) -> Term {
        let t = self.runs.world.t;
        let defined = self.runs.source.faults.iter().filter(|fault| fault.1 < end).map(|fault| t.not(fault.0));
        let assumed = self.sites.iter().zip(&self.candidates).take(count);
        t.all(defined.chain(assumed.map(|(site, all)| t.implies(site.entered, t.all(all.iter().map(|it| it.head))))))
    }

    /// Values for some of the unknowns at the heads, by the invariants. They make equal code on the two sides look equal.
    ///
    /// They hold only where a site is entered, so they may be used once the two sides are known to enter it together.
    pub fn definitions(&self) -> TermMap<Term> {
        let (t, mut found, mut used) = (self.runs.world.t, TermMap::default(), TermSet::default());
        if t.or(self.runs.source.pauses, self.runs.target.pauses) != Term::FALSE {
            return found;
        }
        let rivals = |site: &Site<'_>| {
            self.sites
                .iter()
                .filter(|other| other.each().zip(site.each()).any(|(one, other)| share_variables(one.1, other.1)))
                .count()
        };
        for (_, candidates) in self.sites.iter().zip(&self.candidates).filter(|(site, _)| rivals(site) == 1) {
            let mut all: Vec<_> = candidates.iter().flat_map(|candidate| &candidate.defines).collect();
            // A wide value that is defined by a narrow one gives that back when it is truncated.
            all.sort_by_key(|(unknown, _)| std::cmp::Reverse(t.width(*unknown)));
            for &(unknown, value) in all {
                let parts = t.subterms(&[value]);
                if !found.contains_key(&unknown)
                    && !used.contains(&unknown)
                    && parts.iter().all(|it| *it != unknown && !found.contains_key(it))
                {
                    found.insert(unknown, value);
                    used.extend(parts);
                }
            }
        }
        found
    }

    /// Drops the candidates that concrete runs break.
    pub fn test(&mut self) {
        let defined = self.runs.source_is_defined();
        let all = self.candidates.iter().flatten().filter(|it| it.usage != Use::Memory);
        let shown: Vec<_> = all.flat_map(|it| [it.first, it.next]).chain([defined]).collect();
        simulate(self.runs.world, self.sites, &shown, |state| {
            for (site, candidates) in self.sites.iter().zip(&mut self.candidates).filter(|_| state.holds(defined)) {
                let (entered, repeats) = (state.holds(site.entered), state.holds(site.repeats));
                candidates.retain(|it| {
                    it.usage == Use::Memory || (!entered || state.holds(it.first)) && (!repeats || state.holds(it.next))
                });
            }
        });
    }

    /// Drops candidates until the solver can prove the rest. Fails if time runs out.
    pub fn settle(&mut self, effort: &mut Effort<'_>) -> Result<(), Undecided> {
        let (world, t) = (self.runs.world, self.runs.world.t);
        let mut proved = TermSet::default();
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for (index, at_latch) in (0..self.sites.len()).flat_map(|index| [(index, false), (index, true)]) {
                let site = &self.sites[index];
                loop {
                    let premise = match site.cuts[0].and_then(|cut| cut.latch.as_ref()) {
                        _ if !at_latch => t.and(self.premise(index), site.entered),
                        Some(latch) => t.and(self.premise_until(self.sites.len(), latch.step), site.repeats),
                        None => t.and(self.premise(self.sites.len()), site.repeats),
                    };
                    let goals: Vec<_> =
                        self.candidates[index].iter().map(|it| if at_latch { it.next } else { it.first }).collect();
                    let query = t.and(premise, t.not(t.all(goals.iter().copied())));
                    if query == Term::FALSE || !proved.insert(query) {
                        break;
                    }
                    effort.count("invariant rounds");
                    let mut search = Search::new(world, effort, committed(self.runs, Term::TRUE, []));
                    let terms = t.substitute(&[&goals[..], &[premise]].concat(), search.first_guess());
                    let holding = holding(&mut search, t, terms[goals.len()], &terms[..goals.len()]);
                    effort.solver.exhausted().map_or(Ok(()), Err)?;
                    if !holding.contains(&false) {
                        break;
                    }
                    proved.remove(&query);
                    is_settled = false;
                    let mut holding = holding.into_iter();
                    self.candidates[index].retain(|_| holding.next() == Some(true));
                }
            }
        }
        Ok(())
    }
}

/// Which goals to keep. If that is all of them, they follow from the premise.
fn holding(search: &mut Search<'_, '_, '_>, t: &llrefine_smt::Terms, premise: Term, goals: &[Term]) -> Vec<bool> {
    match search.satisfy_within(t.and(premise, t.not(t.all(goals.iter().copied()))), 0.1) {
        Answer::Unsat => vec![true; goals.len()],
        Answer::Sat(model) => model.eval_all(t, goals).iter().map(|value| value.is_one()).collect(),
        Answer::Unknown(_) => {
            let share = 0.3 / goals.len() as f64;
            goals
                .iter()
                .map(|&goal| search.satisfy_within(t.and(premise, t.not(goal)), share.max(0.01)) == Answer::Unsat)
                .collect()
        }
    }
}
