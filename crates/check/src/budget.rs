//! The time, the solver and the counters of one check.

use std::collections::BTreeMap;
use std::time::Instant;

use llrefine_smt::{Config, Solver, SolverConfig, Terms};

use crate::{Options, Shortcut};

pub(crate) struct Budget<'o> {
    pub options: &'o Options,
    pub solver: Solver,
    counters: BTreeMap<&'static str, u64>,
}

impl<'o> Budget<'o> {
    pub fn new(options: &'o Options, name: &str, started: Instant) -> Self {
        // Some time is kept back for reporting what was found.
        let deadline = started + options.timeout.min(std::time::Duration::from_secs(1 << 30)).mul_f64(0.97);
        let config = SolverConfig {
            budget: options.budget,
            dump: options.dump_smt.clone().map(|folder| (folder, name.to_owned())),
            abstraction: options.uses(Shortcut::Abstraction),
            exhaustive: options.uses(Shortcut::Exhaustive),
            context: options.uses(Shortcut::Context),
            sampling: options.uses(Shortcut::Testing),
            integers: options.uses(Shortcut::Integers),
            congruence: options.uses(Shortcut::Congruence),
            local_search: options.uses(Shortcut::LocalSearch),
            cases: options.uses(Shortcut::Cases),
            deadline,
        };
        Self { options, solver: Solver::new(config), counters: BTreeMap::new() }
    }

    pub fn new_terms(&self) -> Terms {
        Terms::new(Config { rewrite: self.options.uses(Shortcut::Rewriting) })
    }

    pub fn count(&mut self, counter: &'static str) {
        *self.counters.entry(counter).or_default() += 1;
    }

    /// Does some work with at most `share` of what is left.
    pub fn within<T>(&mut self, share: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.solver.narrow(share);
        let result = work(self);
        self.solver.restore(whole);
        result
    }

    pub fn stats(&self) -> BTreeMap<String, u64> {
        let mut stats = self.solver.stats();
        stats.extend(self.counters.iter().map(|(&name, &count)| (name.to_owned(), count)));
        stats
    }
}
