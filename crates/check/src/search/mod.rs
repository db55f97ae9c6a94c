//! Looking for inputs on which no choice of the source's explains what the target does.
//!
//! The question has alternating quantifiers, but the solver never sees one. Each of the source's choices is replaced by
//! a guess, so that an unsatisfiable query is a proof. A model is held against all of the source's choices, and one
//! that explains it becomes the next guess.

mod choices;
mod guess;
mod inputs;
mod minimise;

use std::collections::{BTreeMap, VecDeque};

use llrefine_encode::{PairContext, Runs, mark};
use llrefine_kernel::region::{FailureCondition, FailureKind, Obligation, Question};
use llrefine_smt::{Answer, Bv, Evaluator, Model, Term, TermMap, TermSet, Undecided};

use crate::Shortcut;
use crate::budget::Budget;
use choices::{Chooser, OPEN};
pub(crate) use inputs::Inputs;

/// The most times that a query is asked again with another guess.
const GUESS_LIMIT: usize = 200;

pub(crate) enum Finding {
    /// The solver has refuted every part of the obligation.
    Refuted,
    /// Inputs and choices of the target's that no choice of the source's explains.
    Failure(Model),
    Open(Undecided),
}

pub(crate) struct Search<'a, 'e, 'o> {
    context: &'a PairContext<'a>,
    budget: &'e mut Budget<'o>,
    chooser: Chooser<'a>,
    /// The kernel's record of the guesses so far, and of what they have refuted.
    pub obligation: Obligation<'a>,
    /// The batch of each of the question's ways.
    batches: Vec<usize>,
    /// Whether some input is known to satisfy the premise.
    premise_is_possible: bool,
}

/// Ways of one batch go to the solver together. The earlier batches explain a failure better.
pub(crate) fn batch(kind: &FailureKind) -> usize {
    match kind {
        FailureKind::Ub(_) | FailureKind::StackFree(_) | FailureKind::Claim(..) => 0,
        FailureKind::LoneEvent(..)
        | FailureKind::Argument(..)
        | FailureKind::LoneQuery(_)
        | FailureKind::Outcome
        | FailureKind::Memory(Some(_), _) => 1,
        FailureKind::Poison => 2,
        FailureKind::Value(_) => 3,
        FailureKind::Memory(None, _) | FailureKind::Constant(_) | FailureKind::NewStore(_) => 4,
        FailureKind::UncheckedObligation(_) => 5,
    }
}

impl<'a, 'e, 'o> Search<'a, 'e, 'o> {
    /// `ways` says what the question's first ways are.
    pub fn new(
        runs: Runs<'a, '_>,
        budget: &'e mut Budget<'o>,
        question: Question,
        failures: &[FailureCondition],
    ) -> Self {
        let (context, chooser) = (runs.context, Chooser::new(runs));
        let mut batches: Vec<_> = failures.iter().map(|failure| batch(&failure.kind)).collect();
        batches.resize(question.failures.len(), 0);
        let obligation = Obligation::new(context, question, chooser.first_guess()).expect("a guess is admissible");
        Self { context, budget, chooser, premise_is_possible: obligation.premise() == Term::TRUE, obligation, batches }
    }

    /// The source's choices under the first guess.
    pub fn first_guess(&self) -> &TermMap<Term> {
        self.chooser.first_guess()
    }

    /// Whether rewriting alone has shown that the first guess never fails.
    pub fn is_trivial(&self) -> bool {
        self.obligation.guessed() == Term::FALSE
    }

    fn whole(&self) -> Term {
        self.obligation.open(0..self.obligation.parts().len())
    }

    /// Runs both functions on boundary and random inputs.
    pub fn test(&mut self) -> Option<Model> {
        let (t, formula) = (self.context.t, self.obligation.guessed());
        if formula == Term::FALSE || !self.budget.options.uses(Shortcut::Testing) {
            return None;
        }
        let mut evaluator = Evaluator::new(t, &[formula, self.obligation.premise()]);
        let mut inputs = Inputs::new(self.context, formula);
        let mut explained = 0;
        for _ in 0..inputs.affordable_runs() {
            let mut model = inputs.run(&mut evaluator);
            self.premise_is_possible |= evaluator.holds(self.obligation.premise());
            if !evaluator.holds(formula) || !self.context.broken_facts(&[formula], &model).is_empty() {
                continue;
            }
            if self.is_confirmed(&mut model) {
                self.budget.count("refuted by testing");
                return Some(model);
            }
            explained += 1;
            if explained == 2 {
                break;
            }
        }
        None
    }

    /// A model from another search, if it shows a failure here too.
    pub fn adopt(&mut self, mut model: Model) -> Option<Model> {
        let formula = self.obligation.guessed();
        let holds = Inputs::complete(self.context, &[formula], &mut model).holds(formula);
        (holds && self.context.broken_facts(&[formula], &model).is_empty() && self.is_confirmed(&mut model))
            .then_some(model)
    }

    /// A model in which the bytes with these objects, where the environment supplies them, are no part of a pointer.
    pub fn without_provenance(&self, mut model: Model, objects: &[Term]) -> Model {
        let t = self.context.t;
        let (mut pending, mut seen, mut supplied) =
            (t.substitute(objects, self.first_guess()), TermSet::default(), Vec::new());
        while let Some(term) = pending.pop() {
            match (t.as_ite(term), t.as_apply(term)) {
                _ if !seen.insert(term) => {}
                (Some((_, then, otherwise)), _) => pending.extend([then, otherwise]),
                (_, Some(application)) => supplied.push((term, application)),
                _ => pending.extend(t.operands(term)),
            }
        }
        let state = Inputs::complete(self.context, &supplied.iter().map(|it| it.0).collect::<Vec<_>>(), &mut model);
        for (term, (symbol, at)) in supplied {
            model.set_entry(symbol, at.iter().map(|&it| state.value(it)).collect(), Bv::zero(t.width(term)));
        }
        model
    }

    /// Whether no choice of the source's explains a model of the first guess.
    fn is_confirmed(&mut self, model: &mut Model) -> bool {
        let whole = self.whole();
        self.context.t.marks(whole) & OPEN == 0
            || self.budget.within(0.1, |budget| self.chooser.is_unexplained(budget, &self.obligation, whole, model))
    }

    /// Settles the problem with the solver.
    pub fn solve(&mut self) -> Finding {
        let mut batches = BTreeMap::<_, Vec<usize>>::new();
        for (index, part) in self.obligation.parts().iter().enumerate() {
            batches.entry((self.batches[part.origin], part.tie)).or_default().push(index);
        }
        batches.values_mut().for_each(|batch| batch.retain(|&index| !self.obligation.is_refuted(index)));
        batches.retain(|_, batch| !batch.is_empty());
        // A hard part must not keep an easy counterexample from being found, so each first gets a share.
        let mut pending: VecDeque<_> = batches.into_values().map(|it| (it, false)).collect();
        let mut open = None;
        while let Some((mut part, is_retry)) = pending.pop_front() {
            part.retain(|&index| !self.obligation.is_refuted(index));
            if part.is_empty() {
                continue;
            }
            let share = match pending.len() {
                0 if is_retry || part.len() == 1 => 1.0,
                _ if is_retry => 0.6,
                _ => 0.2,
            };
            let whole = self.budget.solver.narrow(share);
            let finding = self.solve_part(&part);
            let ran_out = self.budget.solver.exhausted().is_some();
            self.budget.solver.restore(whole);
            match finding {
                Finding::Refuted => {}
                Finding::Failure(_) => return finding,
                Finding::Open(_) if self.budget.solver.exhausted().is_some() => return finding,
                Finding::Open(_) if part.len() > 1 => {
                    pending.extend(part.chunks(part.len().div_ceil(8)).map(|piece| (piece.to_vec(), false)));
                }
                Finding::Open(_) if ran_out && !is_retry => pending.push_back((part, true)),
                Finding::Open(reason) => open = Some(reason),
            }
        }
        match open {
            Some(reason) => Finding::Open(reason),
            None if (0..self.obligation.parts().len()).all(|it| self.obligation.is_refuted(it)) => Finding::Refuted,
            // A later guess has changed the premise, which no longer folds some part away.
            None => self.solve(),
        }
    }

    fn solve_part(&mut self, part: &[usize]) -> Finding {
        let t = self.context.t;
        let is_tied = self.obligation.parts()[part[0]].tie.is_some();
        for round in 0..GUESS_LIMIT {
            // The search for a rule may be long, and must not hide a counterexample that needs no undef.
            if round == 3
                && let Some(model) = self.without(self.obligation.query(part), &[llrefine_encode::Role::Undef], 0.2)
            {
                return Finding::Failure(model);
            }
            let mut model = match self.obligation.refute(&mut self.budget.solver, part) {
                Answer::Unsat => return Finding::Refuted,
                Answer::Unknown(reason) => return Finding::Open(reason),
                Answer::Sat(model) => model,
            };
            self.premise_is_possible = true;
            let instances: Vec<_> = part.iter().map(|&index| self.obligation.parts()[index].instance).collect();
            let failing = part.iter().zip(model.eval_all(t, &instances)).filter(|(_, fails)| fails.is_one());
            for (&index, _) in failing.take(if is_tied { 1 } else { 8 }) {
                let open = self.obligation.open_around(index);
                if t.marks(open) & OPEN == 0 {
                    return Finding::Failure(model);
                }
                match self.chooser.explain(self.budget, &self.obligation, open, &mut model) {
                    // In an impossible layout it means nothing that the source has no explanation.
                    Ok(None) if self.obligation.learn_layout(&self.chooser.layout(open), &model) => {}
                    Ok(None) => return Finding::Failure(model),
                    Ok(Some(guess)) => {
                        if let Err(rejection) = self.obligation.instantiate(index, &guess) {
                            return Finding::Open(Undecided::Other(rejection.to_string()));
                        }
                    }
                    Err(reason) => return Finding::Open(reason),
                }
                self.budget.count("guesses refined");
            }
        }
        Finding::Open(Undecided::Other("no general rule was found for the source's undef or other choices".into()))
    }

    /// A failure that satisfies `formula`, with every input of some roles false.
    fn without(&mut self, formula: Term, roles: &[llrefine_encode::Role], share: f64) -> Option<Model> {
        let t = self.context.t;
        let flags = inputs::of_roles(self.context, formula, roles);
        let answer = self.satisfy_within(t.and(formula, t.not(t.any(flags))), share);
        let Answer::Sat(mut model) = answer else { return None };
        self.is_confirmed(&mut model).then_some(model)
    }

    /// A model in which the objects are laid out as they can be, found with at most `share` of what is left.
    fn satisfy_within(&mut self, query: Term, share: f64) -> Answer {
        let whole = self.budget.solver.narrow(share);
        let answer = self.obligation.satisfy(&mut self.budget.solver, query);
        self.budget.solver.restore(whole);
        answer
    }

    /// Whether the premise can hold. The solver gets at most `share` of what is left.
    pub fn possibility(&mut self, share: f64) -> Result<bool, Undecided> {
        if self.premise_is_possible || self.obligation.premise() == Term::FALSE {
            return Ok(self.premise_is_possible);
        }
        let mut evaluator = Evaluator::new(self.context.t, &[self.obligation.premise()]);
        let mut inputs = Inputs::new(self.context, self.obligation.premise());
        let runs = inputs.affordable_runs();
        let satisfies = |_| {
            let model = inputs.run(&mut evaluator);
            evaluator.holds(self.obligation.premise())
                && self.context.broken_facts(&[self.obligation.premise()], &model).is_empty()
        };
        if (0..runs).any(satisfies) {
            return Ok(true);
        }
        let answer = self.satisfy_within(self.obligation.premise(), share);
        if let Answer::Unknown(reason) = answer { Err(reason) } else { Ok(answer != Answer::Unsat) }
    }

    /// Whether the premise is known to fail on every input.
    pub fn is_vacuous(&mut self) -> bool {
        self.possibility(if self.budget.options.always_check_vacuity { 1.0 } else { 0.005 }) == Ok(false)
    }
}

/// Whether a model makes some input of `roots` undef.
pub(crate) fn has_undef_input(context: &PairContext<'_>, roots: &[Term], model: &Model) -> bool {
    let is_undef = |role| role == Some(llrefine_encode::Role::Undef);
    let mut arguments = context.t.variables(roots, mark::INPUT).into_iter().filter(|&it| is_undef(context.role_of(it)));
    arguments.any(|flag| model.holds(context.t, flag))
        || model.entries().any(|(symbol, _, value)| is_undef(context.role_of_symbol(symbol)) && value.is_one())
}
