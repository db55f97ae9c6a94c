//! Finding choices of the source's that explain a model.
//!
//! The source chooses first (`SOURCE`), then an observer looks at the target's undef values and memory (`PROBE`), and
//! last the source answers from its own undef values (`ANSWER`). So each guess at the first kind gets its own probes.

use llrefine_encode::{Choice, PairContext, Role, Runs, Side, mark};
use llrefine_kernel::region::{Obligation, Witness};
use llrefine_smt::{Answer, Bv, Evaluator, Model, Sort, Term, TermMap, TermSet, Undecided};

use super::guess::Guesser;
use super::inputs::{Inputs, of_roles};
use crate::budget::Budget;

pub(super) struct Chooser<'a> {
    context: &'a PairContext<'a>,
    guesser: Guesser<'a>,
    choices: Vec<Choice>,
    first: TermMap<Term>,
}

/// The marks of the source's choices.
pub(super) const OPEN: u8 = mark::SOURCE | mark::ANSWER;

impl<'a> Chooser<'a> {
    pub fn new(runs: Runs<'a, '_>) -> Self {
        let (context, guesser) = (runs.context, Guesser::new(runs));
        let (choices, mut first) = (context.choices(Side::Source), TermMap::default());
        for choice in &choices {
            first.insert(choice.variable, guesser.best(choice, &first));
        }
        Self { context, guesser, choices, first }
    }

    pub fn first_guess(&self) -> &TermMap<Term> {
        &self.first
    }

    /// Whether a failure depends on choices that the source makes once for all ways.
    pub fn is_tied(&self, failure: Term) -> bool {
        self.context.t.marks(failure) & mark::SOURCE != 0
    }

    fn of_kind(&self, kind: u8) -> impl Iterator<Item = &Choice> {
        self.choices.iter().filter(move |choice| self.context.t.marks(choice.variable) & kind != 0)
    }

    /// The model as one observer's probes see it.
    fn seen_by(&self, probes: &TermMap<Term>, model: &Model) -> Model {
        let mut seen = model.clone();
        for (&probe, &copy) in probes {
            seen.set(probe, model.eval(self.context.t, copy));
        }
        seen
    }

    /// The terms that say where a failure's objects lie. The first guess may fold some of them out of the failure.
    pub fn layout(&self, failure: Term) -> Vec<Term> {
        let mut places = of_roles(self.context, failure, &[Role::Placement, Role::Low, Role::High, Role::Lookup]);
        places.push(failure);
        self.context.t.substitute(&places, &self.first)
    }

    /// When the source's choices explain a model for every observer so far.
    fn explanation(&self, obligation: &Obligation<'_>, failure: Term, model: &mut Model) -> Term {
        let (context, t) = (self.context, self.context.t);
        let placed = if self.is_tied(failure) { context.source_placement_is_valid(failure) } else { Term::TRUE };
        let roots = [self.layout(failure), t.substitute(&[placed], &self.first)].concat();
        Inputs::complete(context, &roots, model);
        let mut looks = vec![model.clone()];
        let probes = t.variables(&[failure], mark::PROBE);
        if self.is_tied(failure) && !probes.is_empty() {
            looks.extend(
                obligation.observers()[1..].iter().rev().take(3).map(|(_, probes)| self.seen_by(probes, model)),
            );
            // One choice can imitate any one look at an undef value, but not two different ones.
            for change in [|old: Bv| old.not(), |old: Bv| old.xor(&Bv::new(old.width(), 1))] {
                let mut other = model.clone();
                probes.iter().for_each(|&probe| other.set(probe, change(model.eval(t, probe))));
                looks.push(other);
            }
        }
        let explains = |(index, look): (usize, &Model)| {
            let explained = t.specialize(&[t.and(placed, t.not(failure))], look, OPEN);
            let answers = if index == 0 { Vec::new() } else { t.variables(&explained, mark::ANSWER) };
            let renaming = answers.into_iter().map(|old| (old, t.marked_var("answer", t.sort(old), mark::ANSWER)));
            t.substitute(&explained, &renaming.collect())[0]
        };
        t.all(looks.iter().enumerate().map(explains))
    }

    /// Whether it is certain that nothing explains a model.
    pub fn is_unexplained(
        &self,
        budget: &mut Budget<'_>,
        obligation: &Obligation<'_>,
        failure: Term,
        model: &mut Model,
    ) -> bool {
        // A part that the first guess always fails folds the others away, and their inputs need values too.
        Inputs::complete(self.context, &Vec::from_iter(obligation.parts().iter().map(|it| it.instance)), model);
        let explanation = self.explanation(obligation, failure, model);
        budget.solver.check(self.context.t, explanation) == Answer::Unsat
            && self.context.broken_facts(&self.layout(failure), model).is_empty()
    }

    /// A guess that explains the model. It is `None` if nothing does.
    pub fn explain(
        &self,
        budget: &mut Budget<'_>,
        obligation: &Obligation<'_>,
        failure: Term,
        model: &mut Model,
    ) -> Result<Option<Witness>, Undecided> {
        let t = self.context.t;
        let mut explanation = self.explanation(obligation, failure, model);
        let mut guess = TermMap::default();
        let mut look = model.clone();
        if !self.choose(budget, mark::SOURCE, explanation, &mut look, &mut guess)? {
            return Ok(None);
        }
        if self.is_tied(failure) {
            if let Some((_, probes)) = obligation.observers().iter().find(|(chosen, _)| *chosen == guess) {
                look = self.seen_by(probes, &look);
            }
            explanation = t.specialize(&t.substitute(&[t.not(failure)], &guess), &look, mark::ANSWER)[0];
        }
        if !self.choose(budget, mark::ANSWER, explanation, &mut look, &mut guess)? {
            if !self.is_tied(failure) {
                return Ok(None);
            }
            guess.extend(self.of_kind(mark::ANSWER).map(|it| (it.variable, self.first[&it.variable])));
        }
        Ok(Some(guess))
    }

    /// Adds terms for the choices of one kind to `guess`, under which `explanation` holds. Says whether there are any.
    fn choose(
        &self,
        budget: &mut Budget<'_>,
        kind: u8,
        explanation: Term,
        model: &mut Model,
        guess: &mut TermMap<Term>,
    ) -> Result<bool, Undecided> {
        let t = self.context.t;
        let relevant: TermSet = t.variables(&[explanation], kind).into_iter().collect();
        if explanation == Term::FALSE {
            return Ok(false);
        }
        let mut values = Model::default();
        if !relevant.is_empty() {
            let suggested = self.among_suggestions(explanation, &relevant, model);
            values = match budget.solver.check_within(t, suggested, 0.1) {
                Answer::Sat(values) => values,
                Answer::Unsat | Answer::Unknown(_) => match budget.solver.check(t, explanation) {
                    Answer::Sat(values) => values,
                    Answer::Unsat => return Ok(false),
                    Answer::Unknown(reason) => return Err(reason),
                },
            };
        } else if kind == mark::ANSWER && budget.solver.check(t, explanation) == Answer::Unsat {
            return Ok(false);
        }
        let mut evaluator = Evaluator::new(t, &[explanation]);
        let mut fits = |variable: Term, value: Bv, values: &mut Model| {
            let old = values.eval(t, variable);
            values.set(variable, value);
            evaluator.run(values, &mut |missing| Inputs::zero(t, missing));
            evaluator.holds(explanation) || {
                values.set(variable, old);
                false
            }
        };
        for choice in self.of_kind(kind) {
            let variable = choice.variable;
            let term = if relevant.contains(&variable) {
                let found = values.eval(t, variable);
                self.guesser.generalise(choice, guess, model, &found, &mut |value| fits(variable, value, &mut values))
            } else {
                self.guesser.best(choice, guess)
            };
            guess.insert(variable, term);
        }
        Ok(true)
    }

    /// The explanation, with each choice held to the values of the encoder's suggestions.
    fn among_suggestions(&self, explanation: Term, relevant: &TermSet, model: &Model) -> Term {
        let t = self.context.t;
        let limited = self.choices.iter().filter(|choice| relevant.contains(&choice.variable)).map(|choice| {
            let suggested: Vec<_> = self.guesser.suggested(choice, &self.first).collect();
            let is = |value: Bv| match t.sort(choice.variable) {
                Sort::Bool => t.eq(choice.variable, t.bool(!value.is_zero())),
                Sort::Bv(_) => t.eq(choice.variable, t.constant(value)),
            };
            t.any(model.eval_all(t, &suggested).into_iter().map(is))
        });
        t.all(limited.chain([explanation]))
    }
}
