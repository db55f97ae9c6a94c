//! The order of the checks. Steps run in parallel, and functions are settled one by one, each after what it leads to.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use llrefine_check::Verdict;
use rayon::prelude::*;

use super::chain::{Chain, conclude};
use super::step::{Checked, Checker, pair_name};
use crate::engine::{Outcome, Progress};
use crate::history::{Name, Reliance, reach};
use crate::worker::Effort;

/// What is known of one symbol. Whichever thread first needs a part works it out.
#[derive(Default)]
struct Progression {
    first_tries: Vec<(usize, OnceLock<Option<Checked>>)>,
    chain: OnceLock<Chain>,
}

pub struct Schedule<'a> {
    checker: Checker<'a>,
    symbols: HashMap<&'a Name, Progression>,
    /// By the names that results use.
    names: HashMap<String, &'a Name>,
}

/// The functions that have been settled.
#[derive(Default)]
struct Settlement<'a> {
    count: usize,
    reached: HashSet<&'a Name>,
    /// For steps that are worse than `bounded`, and for all that are not `correct`.
    reliance: [Reliance; 2],
    outcomes: Vec<(Outcome, Option<usize>)>,
}

impl<'a> Schedule<'a> {
    /// `checked` has the first tries that have been made already.
    pub fn new(checker: Checker<'a>, mut checked: HashMap<(Name, usize), Option<Checked>>) -> Self {
        let (history, mut symbols) = (checker.history, HashMap::<_, Progression>::new());
        for step in 1..history.states() {
            for root in &history.step(step).roots {
                let known = checked.remove(&(root.clone(), step)).map_or_else(OnceLock::new, OnceLock::from);
                symbols.entry(root).or_default().first_tries.push((step, known));
            }
        }
        Self { checker, symbols, names: history.names().map(|name| (pair_name(name), name)).collect() }
    }

    fn first_try(&self, name: &Name, index: usize) -> Option<&Checked> {
        let (step, known) = &self.symbols[name].first_tries[index];
        known.get_or_init(|| self.checker.check(name, *step, Effort::Quick)).as_ref()
    }

    /// Steps that the first try left open get a second, until one has spent its time in vain. The function can
    /// then have no proof, and a pass that defeats one step tends to defeat many.
    fn chain(&self, name: &Name) -> &Chain {
        const NONE: &Chain = &Vec::new();
        let Some(Progression { first_tries, chain }) = self.symbols.get(name) else { return NONE };
        let (mut is_hopeful, quick) = (true, Effort::Quick.share(self.checker.engine.pool.timeout()).as_secs_f64());
        let is_open =
            |it: &Checked| matches!(it.result.verdict, Verdict::Bounded | Verdict::Unknown) && it.gap.is_none();
        let link = |(index, &(step, _)): (usize, &(usize, _))| {
            let first = self.first_try(name, index)?;
            if !is_hopeful || !is_open(first) {
                is_hopeful &= first.result.verdict != Verdict::Incorrect || first.gap.is_some();
                return Some((step, first.clone()));
            }
            let mut second = self.checker.check(name, step, self.checker.second_effort(name, step))?;
            is_hopeful = !is_open(&second) || second.result.seconds < quick;
            second.result.seconds += first.result.seconds;
            Some((step, second))
        };
        chain.get_or_init(|| first_tries.iter().enumerate().filter_map(link).collect())
    }

    /// The symbols that these lead to around one step, each with its verdict on that step if it has one.
    fn verdicts_at(&self, step: usize, mut pending: Vec<&'a Name>) -> Vec<(Verdict, &'a Name)> {
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        while let Some(name) = pending.pop() {
            if seen.insert(name) {
                pending.extend(
                    self.checker.history.around(name, step).into_iter().flatten().flat_map(|it| it.mentions.keys()),
                );
                if let Some((_, Checked { result, .. })) = self.chain(name).iter().find(|link| link.0 == step) {
                    pending.extend(result.relies_on.iter().filter_map(|name| self.names.get(name)));
                    found.push((result.verdict, name));
                }
            }
        }
        found
    }

    /// Works out what a symbol, and all that it leads to, rest on.
    fn spread(&self, name: &'a Name, settlement: &mut Settlement<'a>) {
        let (history, mut edges, mut results) = (self.checker.history, Vec::new(), Vec::new());
        for user in reach(history, vec![name], &mut settlement.reached) {
            for (item, end) in history.versions(user) {
                edges.extend(item.mentions.keys().map(|used| (user, used, end)));
            }
            for &(step, Checked { ref result, .. }) in self.chain(user) {
                results.push((result.verdict, user, (step, user)));
                // A private function that is checked with its callers rests, at that step, on their callees too.
                let is_named =
                    |name: &Name| history.around(user, step).iter().flatten().any(|it| it.mentions.contains_key(name));
                let others = result.relies_on.iter().filter_map(|name| self.names.get(name).copied());
                let verdicts = self.verdicts_at(step, others.filter(|name| !is_named(name)).collect());
                results.extend(verdicts.into_iter().map(|(verdict, origin)| (verdict, user, (step, origin))));
            }
        }
        for (reliance, best) in settlement.reliance.iter_mut().zip([Verdict::Bounded, Verdict::Correct]) {
            let failures = results.iter().filter(|it| it.0 > best);
            reliance.settle(
                &edges,
                failures.map(|&(_, user, (step, origin))| ((step, origin.clone()), user.clone())).collect(),
            );
        }
    }

    fn settle(&self, name: &'a Name, settlement: &mut Settlement<'a>, tell: &dyn Fn(&Outcome)) {
        self.spread(name, settlement);
        let taint = settlement.reliance.iter().find_map(|reliance| reliance.taint(name));
        let weakest = taint.and_then(|(step, origin)| self.chain(origin).iter().find(|link| link.0 == *step));
        let chain = self.chain(name);
        if self.checker.history.definition(name).is_some() || !chain.is_empty() {
            let concluded = conclude(self.checker, name, chain, weakest.map(|(step, it)| (*step, &it.result)));
            tell(&concluded.0);
            settlement.outcomes.push(concluded);
        }
        settlement.count += 1;
    }

    /// The outcomes of these symbols, each with the step that it blames.
    pub fn run(
        &self,
        wanted: &[&'a Name],
        progress: &Progress,
        settled: &(dyn Fn(&Outcome) + Sync),
    ) -> Vec<(Outcome, Option<usize>)> {
        // A task is a symbol's first try at a step or, after the last of those, its chain.
        let (mut tasks, mut groups, mut reached) = (Vec::new(), Vec::new(), HashSet::new());
        for &name in wanted {
            let mut group = reach(self.checker.history, vec![name], &mut reached);
            group.retain(|name| self.symbols.contains_key(name));
            for &name in &group {
                tasks.extend((0..self.symbols[name].first_tries.len()).map(Some).chain([None]).map(|it| (name, it)));
            }
            groups.push(group);
        }
        progress.expect(tasks.iter().filter(|task| task.1.is_some()).count());
        let (next, waiting) = (AtomicUsize::new(0), Mutex::new((Settlement::default(), groups)));
        let settle_ready = |(settlement, groups): &mut (Settlement<'a>, Vec<Vec<&'a Name>>)| {
            while let Some(group) = groups.get_mut(settlement.count) {
                while group.pop_if(|name| self.symbols[name].chain.get().is_some()).is_some() {}
                if !group.is_empty() {
                    break;
                }
                self.settle(wanted[settlement.count], settlement, &|outcome| progress.suspend(|| settled(outcome)));
            }
        };
        (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).for_each(|_| {
            loop {
                waiting.try_lock().iter_mut().for_each(|waiting| settle_ready(waiting));
                match tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
                    Some(&(name, Some(index))) => {
                        self.first_try(name, index);
                        progress.advance();
                    }
                    Some(&(name, None)) => _ = self.chain(name),
                    None => break,
                }
            }
        });
        let mut waiting = waiting.into_inner().expect("no thread panics with this lock");
        settle_ready(&mut waiting);
        waiting.0.outcomes
    }
}
