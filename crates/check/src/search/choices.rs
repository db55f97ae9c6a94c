//! Finding choices of the source's that explain a model.
//!
//! The source chooses first (`SOURCE`), then an observer looks at the target's undef values and memory (`PROBE`), and
//! last the source answers from its own undef values (`ANSWER`). So each guess at the first kind gets its own probes.

use llrefine_encode::{Choice, Role, Side, World, mark};
use llrefine_smt::{Answer, Bv, Evaluator, Model, Sort, Term, TermMap, TermSet, Undecided};

use super::guess::Guesser;
use super::inputs::{Inputs, of_roles};
use crate::effort::Effort;

/// One guess at the source's first choices, and the probes that look at its outcome.
struct Group {
    chosen: Vec<Term>,
    probes: TermMap<Term>,
}

pub(super) struct Chooser<'a> {
    world: &'a World<'a>,
    guesser: Guesser<'a>,
    choices: Vec<Choice>,
    first: TermMap<Term>,
    groups: Vec<Group>,
    /// The marks of the choices that may differ from the first guess.
    pub open: u8,
}

impl<'a> Chooser<'a> {
    pub fn new(world: &'a World<'a>, hints: Vec<Term>, is_committed: bool) -> Self {
        let (guesser, choices) = (Guesser::new(world, hints), world.choices(Side::Source));
        let mut first = TermMap::default();
        for choice in &choices {
            let guess = guesser.suggested(choice, &first).next().unwrap_or_else(|| guesser.zero(choice.variable));
            first.insert(choice.variable, guess);
        }
        let open = if is_committed { mark::ANSWER } else { mark::SOURCE | mark::ANSWER };
        let mut chooser = Self { world, guesser, choices, first, groups: Vec::new(), open };
        chooser.groups.push(Group { chosen: chooser.early(&chooser.first), probes: TermMap::default() });
        chooser
    }

    pub fn first_guess(&self) -> &TermMap<Term> {
        &self.first
    }

    /// The choices that are not open.
    pub fn commitments(&self) -> TermMap<Term> {
        self.of_kind(mark::SOURCE & !self.open).map(|choice| (choice.variable, self.first[&choice.variable])).collect()
    }

    /// Whether a failure depends on open choices that the source makes once for all ways.
    pub fn is_tied(&self, failure: Term) -> bool {
        self.world.t.marks(failure) & mark::SOURCE & self.open != 0
    }

    fn of_kind(&self, kind: u8) -> impl Iterator<Item = &Choice> {
        self.choices.iter().filter(move |choice| self.world.t.marks(choice.variable) & kind != 0)
    }

    fn early(&self, guess: &TermMap<Term>) -> Vec<Term> {
        self.of_kind(mark::SOURCE).map(|choice| guess[&choice.variable]).collect()
    }

    /// The model as one group's probes see it.
    fn seen_by(&self, group: &Group, model: &Model) -> Model {
        let mut seen = model.clone();
        for (&probe, &copy) in &group.probes {
            seen.set(probe, model.eval(self.world.t, copy));
        }
        seen
    }

    /// The terms that say where a failure's objects lie. The first guess may fold some of them out of the failure.
    fn layout(&self, failure: Term) -> Vec<Term> {
        let mut places = of_roles(self.world, failure, &[Role::Placement, Role::Low, Role::High, Role::Lookup]);
        places.push(failure);
        self.world.t.substitute(&places, &self.first)
    }

    /// The facts about addresses that a model breaks, once it has been held against the source's choices. Where there
    /// are any, it means nothing that the source has no explanation.
    pub fn broken_layout(&self, failure: Term, model: &Model) -> Vec<Term> {
        self.world.broken_facts(&self.layout(failure), model)
    }

    /// When the source's choices explain a model for every observer so far.
    fn explanation(&self, failure: Term, model: &mut Model) -> Term {
        let (world, t) = (self.world, self.world.t);
        let placed = if self.is_tied(failure) { world.source_placement_is_valid(failure) } else { Term::TRUE };
        let roots = [self.layout(failure), t.substitute(&[placed], &self.first)].concat();
        Inputs::complete(world, &roots, model);
        let mut looks = vec![model.clone()];
        let probes = t.variables(&[failure], mark::PROBE);
        if self.is_tied(failure) && !probes.is_empty() {
            looks.extend(self.groups[1..].iter().rev().take(3).map(|group| self.seen_by(group, model)));
            // One choice can imitate any one look at an undef value, but not two different ones.
            for change in [|old: Bv| old.not(), |old: Bv| old.xor(&Bv::new(old.width(), 1))] {
                let mut other = model.clone();
                probes.iter().for_each(|&probe| other.set(probe, change(model.eval(t, probe))));
                looks.push(other);
            }
        }
        let explains = |(index, look): (usize, &Model)| {
            let explained = t.specialize(&[t.and(placed, t.not(failure))], look, self.open);
            let answers = if index == 0 { Vec::new() } else { t.variables(&explained, mark::ANSWER) };
            let renaming = answers.into_iter().map(|old| (old, t.marked_var("answer", t.sort(old), mark::ANSWER)));
            t.substitute(&explained, &renaming.collect())[0]
        };
        t.all(looks.iter().enumerate().map(explains))
    }

    /// Whether it is certain that nothing explains a model.
    pub fn is_unexplained(&self, effort: &mut Effort<'_>, failure: Term, model: &mut Model) -> bool {
        let explanation = self.explanation(failure, model);
        effort.solver.check(self.world.t, explanation) == Answer::Unsat && self.broken_layout(failure, model).is_empty()
    }

    /// The failure under a guess that explains the model, and that guess. It is `None` if nothing does.
    pub fn explain(
        &mut self,
        effort: &mut Effort<'_>,
        failure: Term,
        model: &mut Model,
    ) -> Result<Option<(Term, TermMap<Term>)>, Undecided> {
        let t = self.world.t;
        let mut explanation = self.explanation(failure, model);
        let mut guess = TermMap::default();
        let mut look = model.clone();
        let mut group = 0;
        if !self.choose(effort, mark::SOURCE, explanation, &mut look, &mut guess)? {
            return Ok(None);
        }
        if self.is_tied(failure) {
            let chosen = self.early(&guess);
            group = self.groups.iter().position(|group| group.chosen == chosen).unwrap_or(self.groups.len());
            match self.groups.get(group) {
                Some(group) => look = self.seen_by(group, &look),
                None => self.groups.push(Group { chosen, probes: TermMap::default() }),
            }
            explanation = t.specialize(&t.substitute(&[t.not(failure)], &guess), &look, mark::ANSWER)[0];
        }
        if !self.choose(effort, mark::ANSWER, explanation, &mut look, &mut guess)? {
            if !self.is_tied(failure) {
                return Ok(None);
            }
            guess.extend(self.of_kind(mark::ANSWER).map(|it| (it.variable, self.first[&it.variable])));
        }
        let instance = t.substitute(&[failure], &guess)[0];
        let copies = &mut self.groups[group].probes;
        for probe in t.variables(&[instance], mark::PROBE).into_iter().filter(|_| group > 0) {
            copies.entry(probe).or_insert_with(|| self.world.probe("probe", t.sort(probe)));
        }
        Ok(Some((t.substitute(&[instance], copies)[0], guess)))
    }

    /// Adds terms for the choices of one kind to `guess`, under which `explanation` holds. Says whether there are any.
    fn choose(
        &self,
        effort: &mut Effort<'_>,
        kind: u8,
        explanation: Term,
        model: &mut Model,
        guess: &mut TermMap<Term>,
    ) -> Result<bool, Undecided> {
        let t = self.world.t;
        let relevant: TermSet = t.variables(&[explanation], kind).into_iter().collect();
        if explanation == Term::FALSE {
            return Ok(false);
        }
        let mut values = Model::default();
        if !relevant.is_empty() {
            let suggested = self.among_suggestions(explanation, &relevant, model);
            values = match effort.solver.check_within(t, suggested, 0.1) {
                Answer::Sat(values) => values,
                Answer::Unsat | Answer::Unknown(_) => match effort.solver.check(t, explanation) {
                    Answer::Sat(values) => values,
                    Answer::Unsat => return Ok(false),
                    Answer::Unknown(reason) => return Err(reason),
                },
            };
        } else if kind == mark::ANSWER && effort.solver.check(t, explanation) == Answer::Unsat {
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
                self.guesser.suggested(choice, guess).next().unwrap_or_else(|| self.guesser.zero(variable))
            };
            guess.insert(variable, term);
        }
        Ok(true)
    }

    /// The explanation, with each choice held to the values of the encoder's suggestions.
    fn among_suggestions(&self, explanation: Term, relevant: &TermSet, model: &Model) -> Term {
        let t = self.world.t;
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
