//! Deciding formulas: the cheap strategies first, and Z3 for what they leave.

mod abstraction;
mod answer;
mod backend;
mod cases;
mod congruence;
mod context;
mod exhaustive;
mod float_lemmas;
mod float_search;
mod integers;
mod local_search;
mod products;
mod query;
mod simulate;
mod smtlib;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

pub use answer::{Answer, Undecided};
pub use backend::{MINIMUM_Z3, set_memory_limit, z3_version};

use self::integers::Products;
use crate::{Model, Sort, Term, Terms};

/// Z3 resource units for a first try in each kind of arithmetic, and what each node of the formula adds to them.
const INTEGER_TRIAL: u64 = 100_000;
const BIT_TRIAL: u64 = 300_000;
const TRIAL_PER_NODE: u64 = 150;
/// With this many nodes, a trial costs more than congruence.
const LARGE: usize = 1500;

/// The limits of a [`Solver`], and a switch for each shortcut.
#[derive(Clone, Debug)]
pub struct SolverConfig {
    /// When every query gives up.
    pub deadline: Instant,
    /// Z3 resource units for all queries together. With a budget, only the deadline depends on the clock.
    pub budget: Option<u64>,
    /// A directory and a file stem under which each query to Z3 is saved as SMT-LIB.
    pub dump: Option<(PathBuf, String)>,
    /// Whether to try wide multiplication, division and floats as uninterpreted functions first.
    pub abstraction: bool,
    /// Whether to enumerate the inputs, or the outcomes of the comparisons, when there are few.
    pub exhaustive: bool,
    /// Whether to simplify each conjunct under the others.
    pub context: bool,
    /// Whether to try a large formula with all operators as uninterpreted functions first.
    pub congruence: bool,
    /// Whether to try sums and comparisons as integer arithmetic.
    pub integers: bool,
    /// Whether to split a hard formula on a condition that much of it depends on.
    pub cases: bool,
    /// Whether to try a few boundary and random inputs first.
    pub sampling: bool,
    /// Whether to seek a model by changing one input at a time.
    pub local_search: bool,
}

impl SolverConfig {
    /// Every shortcut on, with no budget and no dump.
    pub fn new(deadline: Instant) -> Self {
        Self {
            abstraction: true,
            exhaustive: true,
            context: true,
            sampling: true,
            local_search: true,
            cases: true,
            integers: true,
            congruence: true,
            ..Self::plain(deadline)
        }
    }

    /// Every shortcut off, so that Z3 sees each formula as it is.
    pub fn plain(deadline: Instant) -> Self {
        Self {
            deadline,
            budget: None,
            dump: None,
            abstraction: false,
            exhaustive: false,
            context: false,
            sampling: false,
            local_search: false,
            cases: false,
            integers: false,
            congruence: false,
        }
    }
}

/// Where a piece of work must stop.
#[derive(Clone, Copy)]
struct Limit {
    deadline: Instant,
    /// A ceiling for [`Solver::spent`].
    resources: Option<u64>,
}

/// The limits that a solver had before it was narrowed.
pub struct Allowance(Limit);

/// Decides formulas, sharing one deadline and one budget among them.
pub struct Solver {
    config: SolverConfig,
    spent: u64,
    /// How many case splits the current query is within.
    depth: u32,
    stats: BTreeMap<&'static str, u64>,
}

impl Solver {
    /// A solver. Z3 starts only when a query reaches it.
    pub fn new(config: SolverConfig) -> Self {
        Self { config, spent: 0, depth: 0, stats: BTreeMap::new() }
    }

    /// Decides whether `formula` can be true.
    pub fn check(&mut self, terms: &Terms, formula: Term) -> Answer {
        self.check_within(terms, formula, 1.0)
    }

    /// Like [`Solver::check`], using at most `share` of the remaining budget, or time if there is no budget.
    pub fn check_within(&mut self, terms: &Terms, formula: Term, share: f64) -> Answer {
        assert_eq!(terms.sort(formula), Sort::Bool, "a formula is a Boolean");
        self.count("queries", 1);
        let limit = self.share_of(Limit { deadline: self.config.deadline, resources: self.config.budget }, share);
        match self.decide(terms, formula, limit) {
            Ok(None) => Answer::Unsat,
            Ok(Some(mut model)) => match simulate::complete(terms, formula, &mut model) {
                true => Answer::Sat(model),
                false => Answer::Unknown(Undecided::Other("the solver's model does not satisfy the query".into())),
            },
            Err(reason) => Answer::Unknown(reason),
        }
    }

    /// Holds the queries that follow to `share` of what is left, until [`Solver::restore`] is given the result.
    pub fn narrow(&mut self, share: f64) -> Allowance {
        let whole = Limit { deadline: self.config.deadline, resources: self.config.budget };
        let part = self.share_of(whole, share);
        (self.config.deadline, self.config.budget) = (part.deadline, part.resources);
        Allowance(whole)
    }

    /// Undoes [`Solver::narrow`].
    pub fn restore(&mut self, Allowance(whole): Allowance) {
        (self.config.deadline, self.config.budget) = (whole.deadline, whole.resources);
    }

    /// When the queries must stop.
    pub fn deadline(&self) -> Instant {
        self.config.deadline
    }

    /// Why no further query can be answered, once the time or the budget is used up.
    pub fn exhausted(&self) -> Option<Undecided> {
        self.within(Limit { deadline: self.config.deadline, resources: self.config.budget }).err()
    }

    /// How often each strategy ran or settled a query.
    pub fn stats(&self) -> BTreeMap<String, u64> {
        self.stats.iter().map(|(&name, &count)| (name.to_owned(), count)).collect()
    }

    /// A model if there is one. Each step keeps the formula equivalent, so the model needs no translation.
    fn decide(&mut self, terms: &Terms, mut formula: Term, limit: Limit) -> Result<Option<Model>, Undecided> {
        if let Some(holds) = terms.as_bool(formula) {
            return self.settled("solved by rewriting", holds.then(Model::default));
        }
        if self.config.context {
            formula = context::simplify(terms, formula);
            if let Some(holds) = terms.as_bool(formula) {
                return self.settled("solved by context", holds.then(Model::default));
            }
        }
        self.within(limit)?;
        if self.config.exhaustive && exhaustive::refutes_skeleton(terms, formula) {
            return self.settled("solved by truth table", None);
        }
        if self.config.exhaustive
            && let Some(found) = exhaustive::search(terms, formula)
        {
            return self.settled("solved by enumeration", found);
        }
        if self.config.sampling
            && let Some(model) = simulate::sample(terms, formula)
        {
            return self.settled("solved by sampling", Some(model));
        }
        if self.config.local_search
            && let Some(model) = local_search::search(terms, formula)
        {
            return self.settled("solved by local search", Some(model));
        }
        let nodes = terms.subterms(&[formula]);
        let is_large = nodes.len() >= LARGE;
        if self.config.cases && !is_large && cases::refutes_each_choice(terms, formula, 0) {
            return self.settled("solved by choices", None);
        }
        if is_large && self.refutes_by_congruence(terms, formula, self.share_of(limit, 0.5)) {
            return Ok(None);
        }
        // Each way to ask gets a short trial before any gets long.
        let mut as_integers = self.config.integers && integers::is_promising(terms, &nodes);
        let trial = |this: &Self, resources: u64| {
            let ceiling = this.spent + resources + TRIAL_PER_NODE * nodes.len() as u64;
            Limit { resources: Some(ceiling.min(limit.resources.unwrap_or(u64::MAX))), ..limit }
        };
        if let Some(found) =
            self.solve_as_integers(terms, formula, Products::Opaque, trial(self, INTEGER_TRIAL), &mut as_integers)
        {
            return Ok(found);
        }
        if let Ok(found) = self.solve_as_bits(terms, formula, trial(self, BIT_TRIAL)) {
            return Ok(found);
        }
        let mut has_products = self.config.integers && !is_large && products::is_promising(terms, &nodes);
        if let Some(found) =
            self.solve_as_integers(terms, formula, Products::Exact, self.share_of(limit, 0.3), &mut has_products)
        {
            return Ok(found);
        }
        if !is_large && self.refutes_by_congruence(terms, formula, self.share_of(limit, 0.25)) {
            return Ok(None);
        }
        if self.config.cases
            && let Some(found) = self.solve_by_cases(terms, formula, limit)
        {
            return found;
        }
        if let Some(found) =
            self.solve_as_integers(terms, formula, Products::Opaque, self.share_of(limit, 0.3), &mut as_integers)
        {
            return Ok(found);
        }
        self.solve_as_bits(terms, formula, limit)
    }

    fn solve_as_bits(&mut self, terms: &Terms, formula: Term, limit: Limit) -> Result<Option<Model>, Undecided> {
        if self.config.abstraction {
            self.solve_by_refinement(terms, formula, limit)
        } else {
            self.solve_exactly(terms, formula, limit)
        }
    }

    fn settled(&mut self, counter: &'static str, model: Option<Model>) -> Result<Option<Model>, Undecided> {
        self.count(counter, 1);
        Ok(model)
    }

    fn count(&mut self, counter: &'static str, amount: u64) {
        *self.stats.entry(counter).or_default() += amount;
    }

    /// The first `share` of what is left of `limit`.
    fn share_of(&self, limit: Limit, share: f64) -> Limit {
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        match limit.resources {
            Some(ceiling) => {
                #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "a fraction of a u64")]
                let part = (ceiling.saturating_sub(self.spent) as f64 * share) as u64;
                Limit { resources: Some(self.spent.saturating_add(part).min(ceiling)), ..limit }
            }
            None => {
                let left = limit.deadline.saturating_duration_since(Instant::now());
                Limit { deadline: limit.deadline - left.mul_f64(1.0 - share).min(left), ..limit }
            }
        }
    }

    /// Fails with the reason if `limit` has been reached.
    fn within(&self, limit: Limit) -> Result<(), Undecided> {
        if limit.resources.is_some_and(|ceiling| self.spent >= ceiling) {
            Err(Undecided::Budget)
        } else if Instant::now() >= limit.deadline {
            Err(Undecided::Timeout)
        } else {
            Ok(())
        }
    }
}
