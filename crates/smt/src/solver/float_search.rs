//! Deciding a formula with floats while every operation is still opaque. Their circuits are the last resort.

use super::abstraction::is_expensive;
use super::query::replay;
use super::smtlib::Query;
use super::{Limit, Solver, float_lemmas, simulate};
use crate::node::Op;
use crate::{Evaluator, Model, Term, Terms};

/// How many spurious models are answered by the true results at their inputs.
const ROUNDS: usize = 6;

impl Solver {
    /// A model or the certainty that there is none, if either is found cheaply. `assertions` gains lemmas.
    pub(super) fn search_floats(
        &mut self,
        terms: &Terms,
        formula: Term,
        assertions: &mut Vec<Term>,
        limit: Limit,
    ) -> Option<Option<Model>> {
        let mut floats = terms.subterms(&[formula]);
        floats.retain(|&term| matches!(terms.op(term), Op::Float(..)));
        let (mut evaluator, opaque) = (Evaluator::new(terms, &[formula]), &|term| is_expensive(terms, term));
        for round in (0..ROUNDS).take_while(|_| !floats.is_empty()) {
            self.count("float rounds", 1);
            let Some(values) = self.ask(terms, Query { assertions: assertions.clone(), opaque }, limit).ok()? else {
                return Some(None);
            };
            let model = replay(terms, &mut evaluator, &values);
            if evaluator.holds(formula) {
                return Some(Some(model));
            }
            let is_as_run = |&term: &Term| terms.eq(term, terms.constant(evaluator.value(term)));
            let at_point =
                |term: &Term| terms.implies(terms.all(terms.args(*term).iter().map(is_as_run)), is_as_run(term));
            assertions.extend(floats.iter().map(at_point));
            // The model usually has the right flags and choices, and only unlucky numbers.
            if let Some(model) = simulate::sample_near(terms, formula, &values) {
                return Some(Some(model));
            }
            // Floats that fail anywhere usually fail on zeros, infinities or NaNs, where the lemmas are exact.
            if round == 0 {
                let special = terms.all(floats.iter().map(|&term| float_lemmas::is_settled(terms, term)));
                let query = Query { assertions: [&assertions[..], &[special]].concat(), opaque };
                if let Ok(Some(values)) = self.ask(terms, query, self.share_of(limit, 0.5)) {
                    let model = replay(terms, &mut evaluator, &values);
                    if evaluator.holds(formula) {
                        return Some(Some(model));
                    }
                }
            }
        }
        None
    }
}
