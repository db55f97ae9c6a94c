//! One question for Z3: which terms to assert, and which to leave without a definition.

use std::collections::BTreeMap;
use std::time::Instant;

use super::answer::Undecided;
use super::backend::{self, Request, Values};
use super::integers::Products;
use super::smtlib::{self, Logic, Query};
use super::{Limit, Solver};
use crate::node::Op;
use crate::{Bv, Evaluator, FloatOp, Model, Term, Terms};

/// Beyond this many pairs of applications, or of lemmas, congruence is left to Z3.
const ACKERMANN_PAIRS: usize = 60_000;
const ACKERMANN_LEMMAS: usize = 4_000;

impl Solver {
    pub(super) fn solve_exactly(
        &mut self,
        terms: &Terms,
        formula: Term,
        limit: Limit,
    ) -> Result<Option<Model>, Undecided> {
        let values = self.ask(terms, Query { assertions: vec![formula], opaque: &|_| false }, limit)?;
        Ok(values.map(|values| replay(terms, &mut Evaluator::new(terms, &[formula]), &values)))
    }

    /// Values that satisfy `query`, if there are any.
    pub(super) fn ask(
        &mut self,
        terms: &Terms,
        mut query: Query<'_>,
        limit: Limit,
    ) -> Result<Option<Values>, Undecided> {
        self.within(limit)?;
        let mut defined = terms.reachable(&query.assertions, |term| !(query.opaque)(term));
        defined.retain(|&term| !(query.opaque)(term));
        // Z3's circuit for a remainder is exponential in the width of the exponent.
        if defined
            .iter()
            .any(|&term| matches!(terms.op(term), Op::Float(FloatOp::Rem, format, _) if format.exponent > 8))
        {
            return Err(Undecided::Other("floating-point remainder is too wide to solve".into()));
        }
        let lemmas = ackermann_lemmas(terms, &defined);
        let logic = Logic {
            functions: lemmas.is_none(),
            integers: false,
            floats: defined.iter().any(|&term| matches!(terms.op(term), Op::Float(..))),
        };
        query.assertions.extend(lemmas.into_iter().flatten());
        self.send(terms, smtlib::script(terms, &query, logic), logic, limit)
    }

    /// The answer, if integer arithmetic gives one. A spurious model shows that it never will, and clears `is_hopeful`.
    pub(super) fn solve_as_integers(
        &mut self,
        terms: &Terms,
        formula: Term,
        products: Products,
        limit: Limit,
        is_hopeful: &mut bool,
    ) -> Option<Option<Model>> {
        if !*is_hopeful || self.within(limit).is_err() {
            return None;
        }
        let script = super::integers::script(terms, formula, products);
        let values = self.send(terms, script, Logic { functions: true, floats: false, integers: true }, limit).ok()?;
        let mut evaluator = Evaluator::new(terms, &[formula]);
        let model = values.map(|values| replay(terms, &mut evaluator, &values));
        *is_hopeful = model.is_none() || evaluator.holds(formula);
        self.count(if *is_hopeful { "solved as integers" } else { "spurious integer models" }, 1);
        is_hopeful.then_some(model)
    }

    pub(super) fn send(
        &mut self,
        terms: &Terms,
        (script, declared): (String, Vec<Term>),
        logic: Logic,
        limit: Limit,
    ) -> Result<Option<Values>, Undecided> {
        self.count("z3 queries", 1);
        // The query is saved first, since the worker may be killed while Z3 is at it.
        self.dump(&script, "")?;
        let started = Instant::now();
        let (outcome, used) = backend::solve(&Request {
            script: &script,
            logic,
            wanted: declared.iter().map(|&term| (term, terms.sort(term))).collect(),
            timeout: limit.deadline.saturating_duration_since(Instant::now()),
            resources: limit.resources.map(|ceiling| ceiling - self.spent),
            reproducible: self.config.budget.is_some(),
        });
        let answer = outcome
            .as_ref()
            .map_or_else(Undecided::to_string, |found| if found.is_some() { "sat" } else { "unsat" }.into());
        self.dump(&script, &format!("; {answer} after {} ms and {used} units\n", started.elapsed().as_millis()))?;
        self.spent += used;
        self.count("z3 resources", used);
        outcome.map_err(|reason| self.within(limit).err().unwrap_or(reason))
    }

    fn dump(&self, script: &str, outcome: &str) -> Result<(), Undecided> {
        let Some((directory, stem)) = &self.config.dump else { return Ok(()) };
        // The stem may be a function's name, which can hold any character.
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_");
        let path = directory.join(format!("{stem}-{:03}.smt2", self.stats["z3 queries"]));
        std::fs::create_dir_all(directory)
            .and_then(|()| std::fs::write(&path, format!("{script}(check-sat)\n{outcome}")))
            .map_err(|error| Undecided::Other(format!("cannot write {}: {error}", path.display())))
    }
}

/// Runs `evaluator` on the inputs in `values`, and returns them as a model.
pub(super) fn replay(terms: &Terms, evaluator: &mut Evaluator, values: &Values) -> Model {
    let mut model = Model::default();
    evaluator.run_with(|term, input| {
        model.get_or_choose(input, || values.get(&term).cloned().unwrap_or_else(|| Bv::zero(terms.width(term))))
    });
    model
}

/// That `a` and `b` are equal if `a_args` and `b_args` are.
pub(super) fn congruence(terms: &Terms, (a, a_args): (Term, &[Term]), (b, b_args): (Term, &[Term])) -> Term {
    match terms.all(a_args.iter().zip(b_args).map(|(&x, &y)| terms.eq(x, y))) {
        Term::FALSE => Term::TRUE,
        same => terms.implies(same, terms.eq(a, b)),
    }
}

/// Congruence spelt out, unless that is too long. The rewriter settles most pairs, and the rest is plain SAT.
fn ackermann_lemmas(terms: &Terms, defined: &[Term]) -> Option<Vec<Term>> {
    let mut groups = BTreeMap::<_, Vec<Term>>::new();
    for &term in defined {
        if let Op::Apply(symbol) = terms.op(term) {
            groups.entry(symbol).or_default().push(term);
        }
    }
    if groups.values().map(|group| group.len() * group.len() / 2).sum::<usize>() > ACKERMANN_PAIRS {
        return None;
    }
    let mut lemmas = Vec::new();
    for group in groups.values() {
        for (index, &a) in group.iter().enumerate() {
            let pairs = group[..index].iter().map(|&b| congruence(terms, (a, terms.args(a)), (b, terms.args(b))));
            lemmas.extend(pairs.filter(|&lemma| lemma != Term::TRUE));
            if lemmas.len() > ACKERMANN_LEMMAS {
                return None;
            }
        }
    }
    Some(lemmas)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Config, SolverConfig, Sort};

    /// A false lemma would refute the inputs that break it, and a missing fact would leave a value open.
    #[test]
    fn the_facts_about_products_give_each_term_its_value_and_no_other() {
        let (t, values) = (Terms::new(Config { rewrite: false }), [1, 2, 6, 8, 13, 15]);
        let inputs @ [x, y, z] = [(); 3].map(|()| t.var("x", Sort::Bv(4)));
        let deadline = Instant::now() + Duration::from_secs(3600);
        let (mut solver, limit) = (Solver::new(SolverConfig::plain(deadline)), Limit { deadline, resources: None });
        for [quotient, remainder] in [[Op::Udiv, Op::Urem], [Op::Sdiv, Op::Srem]] {
            let (div, rem) = (|a, b| t.binary(quotient, a, b), |a, b| t.binary(remainder, a, b));
            let (xy, yz) = (t.mul(x, y), t.mul(y, z));
            let overflows = t.to_bv(if quotient == Op::Udiv { t.umul_overflows(x, y) } else { t.smul_overflows(x, y) });
            let plain = [div(x, y), rem(x, y), div(x, z), rem(y, z), overflows];
            let nested = [div(plain[0], z), rem(plain[1], z), rem(x, yz), div(xy, z), div(xy, yz)];
            for number in 0..values.len().pow(3) {
                let chosen = [1, 6, 36].map(|it| Bv::new(4, values[number / it % 6]));
                let known: Values = inputs.into_iter().zip(chosen).collect();
                let model = replay(&t, &mut Evaluator::new(&t, &inputs), &known);
                let right = |all: &[Term]| t.all(all.iter().map(|&it| t.eq(it, t.constant(model.eval(&t, it)))));
                let (given, plain, nested) = (right(&inputs), right(&plain), right(&nested));
                let mut is_refuted = |formula| {
                    solver.solve_as_integers(&t, t.and(given, formula), Products::Exact, limit, &mut true) == Some(None)
                };
                assert!(!is_refuted(t.and(plain, nested)) && is_refuted(t.not(plain)), "{known:?}");
            }
        }
    }
}
