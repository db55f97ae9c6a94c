//! Terms for the source's choices. A term that works on one input often works on all, where a constant would not.

use llrefine_encode::{Choice, ChoiceKind, PairContext, Runs, Side, mark};
use llrefine_smt::{Bv, Model, Sort, Term, TermMap};

/// The most values of the target's that are tried for one choice.
const HINT_LIMIT: usize = 200;

pub(super) struct Guesser<'a> {
    context: &'a PairContext<'a>,
    /// Terms that show the target's values, which the source may want to imitate.
    hints: Vec<Term>,
}

impl<'a> Guesser<'a> {
    pub fn new(runs: Runs<'a, '_>) -> Self {
        let context = runs.context;
        let steps = if context.choices(Side::Source).is_empty() { &[] } else { &runs.target.steps[..] };
        let results = steps.iter().flat_map(|step| &step.result).flat_map(|it| &it.1);
        let mut hints: Vec<_> = context.arguments().iter().flatten().chain(results).map(|lane| lane.bits).collect();
        hints.extend(context.choices(Side::Target).iter().map(|choice| choice.variable));
        Self { context, hints }
    }

    /// The guess to make before any model has been seen. An address with no suggestion is left to the solver.
    pub fn best(&self, choice: &Choice, earlier: &TermMap<Term>) -> Term {
        let fallback = || if choice.kind == ChoiceKind::Address { choice.variable } else { self.zero(choice.variable) };
        self.suggested(choice, earlier).next().unwrap_or_else(fallback)
    }

    fn zero(&self, variable: Term) -> Term {
        self.literal(variable, &Bv::zero(self.context.t.width(variable)))
    }

    fn literal(&self, variable: Term, value: &Bv) -> Term {
        let t = self.context.t;
        if t.sort(variable) == Sort::Bool { t.bool(!value.is_zero()) } else { t.constant(value.clone()) }
    }

    /// A term with the earlier choices filled in, if the choice may depend on everything in it.
    fn admit(&self, choice: &Choice, term: Term, earlier: &TermMap<Term>) -> Option<Term> {
        let t = self.context.t;
        if term == choice.variable {
            return Some(term);
        }
        let open = mark::SOURCE | mark::ANSWER;
        let term = self.context.member(term);
        let term = if t.marks(term) & open == 0 { term } else { t.substitute(&[term], earlier)[0] };
        let unseen =
            if t.marks(choice.variable) & mark::SOURCE == 0 { mark::ANSWER } else { mark::ANSWER | mark::PROBE };
        // An address that is left to the solver stands for itself.
        let is_settled = |term| t.variables(&[term], open).iter().all(|other| earlier.get(other) == Some(other));
        (t.sort(term) == t.sort(choice.variable) && t.marks(term) & unseen == 0 && is_settled(term)).then_some(term)
    }

    /// The encoder's suggestions, best first.
    pub fn suggested(&self, choice: &Choice, earlier: &TermMap<Term>) -> impl Iterator<Item = Term> {
        choice.guesses.iter().filter_map(move |&guess| self.admit(choice, guess, earlier))
    }

    /// A term whose value in the model `fits`, as `found` does. The last value to fit is the one chosen.
    pub fn generalise(
        &self,
        choice: &Choice,
        earlier: &TermMap<Term>,
        model: &mut Model,
        found: &Bv,
        fits: &mut dyn FnMut(Bv) -> bool,
    ) -> Term {
        let (t, variable) = (self.context.t, choice.variable);
        let mut first_fit = |candidates: Vec<Term>| {
            let values = model.eval_all(t, &candidates);
            candidates.into_iter().zip(values).find(|(_, value)| fits(value.clone())).map(|(term, _)| term)
        };
        if let Some(term) = first_fit(self.suggested(choice, earlier).collect()) {
            return term;
        }
        if choice.kind == ChoiceKind::Address {
            let cleared = found.lshr_by(12.min(found.width() / 2)).shl_by(12.min(found.width() / 2));
            let value = if fits(cleared.clone()) { cleared } else { found.clone() };
            let spare = self.context.spare_placement(variable, &value).unwrap_or(variable);
            let high = t.variables(&[spare], mark::ADDRESS)[0];
            model.set(high, value.lshr_by(value.width() - t.width(high)).trunc(t.width(high)));
            return spare;
        }
        let admitted =
            |terms: Vec<Term>| terms.into_iter().filter_map(|term| self.admit(choice, term, earlier)).collect();
        let width = t.width(variable);
        let constants = [Bv::zero, Bv::ones, |width| Bv::new(width, 1), Bv::signed_min, Bv::signed_max];
        let hints = self.hints.iter().rev().copied().filter(|&hint| t.sort(hint) == t.sort(variable)).take(HINT_LIMIT);
        (first_fit(admitted(self.solutions(choice))))
            .or_else(|| first_fit(constants.map(|make| self.literal(variable, &make(width))).to_vec()))
            .or_else(|| first_fit(admitted(hints.collect())))
            .unwrap_or_else(|| self.literal(variable, found))
    }

    /// Terms that may make the choice's goals come true, by undoing what the source does to it.
    fn solutions(&self, choice: &Choice) -> Vec<Term> {
        let (t, variable) = (self.context.t, choice.variable);
        let mut found = Vec::new();
        for &(term, wanted) in choice.goals.iter().filter(|(term, _)| t.sort(*term) != Sort::Bool) {
            found.extend(t.solve_for(variable, term, wanted));
        }
        // The later choices that a solution mentions are taken to be zero.
        let later = t.variables(&found, mark::ANSWER).into_iter().filter(|&other| other >= variable);
        t.substitute(&found, &later.map(|other| (other, self.zero(other))).collect())
    }
}
