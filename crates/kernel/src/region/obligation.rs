//! Refuting a question with alternating quantifiers by instances of it, each of which has none.
//!
//! A failure is an input and choices of the target's such that, whatever the source chooses (`SOURCE`), an observer can
//! look (`PROBE`) in a way that no member of the source's sets answers (`ANSWER`). That implies each instance at terms
//! for the source's two kinds, as long as every other `SOURCE` choice meets an observer of its own. So if instances
//! contradict each other, there is no failure. A choice that a witness leaves out stays free, which only asks for more.

use std::collections::{BTreeMap, HashSet};

use llrefine_encode::{PairContext, mark};
use llrefine_smt::{Answer, Model, Solver, Term, TermMap, TermSet};

use super::units;
use crate::Rejection;

/// A term for each choice of the source's.
pub type Witness = TermMap<Term>;

/// Can the premise hold together with one of the ways?
#[derive(Clone, PartialEq, Eq)]
pub struct Question {
    pub premise: Term,
    pub failures: Vec<Term>,
}

/// A piece of the ways that shares no answer with another, so that it can have instances of its own.
pub struct Part {
    /// Its condition, with the source's choices open.
    pub open: Term,
    /// Its condition under the first witness and, unless it is tied, under the later ones.
    pub instance: Term,
    /// Its group, if `SOURCE` choices bear on it. A group shares them with no other, and has its instances as a whole.
    pub tie: Option<usize>,
    /// The first of the question's ways that it comes from.
    pub origin: usize,
}

pub struct Obligation<'a> {
    context: &'a PairContext<'a>,
    question: Question,
    /// The premise under the witnesses so far.
    premise: Term,
    parts: Vec<Part>,
    /// Each group's whole failure under the later witnesses.
    instances: BTreeMap<Option<usize>, Vec<Term>>,
    /// Each way in which the `SOURCE` choices were made, with its copies of the probes. The first has the originals.
    observers: Vec<(Witness, TermMap<Term>)>,
    /// The facts about addresses that models have broken so far.
    lemmas: Vec<Term>,
    refuted: HashSet<(Term, Option<usize>)>,
}

impl<'a> Obligation<'a> {
    pub fn new(context: &'a PairContext<'a>, question: Question, first: &Witness) -> Result<Self, Rejection> {
        let (t, observers) = (context.t, vec![(admit(context, first)?, TermMap::default())]);
        let units = units::units(t, &question.failures);
        let roots: Vec<_> = units.iter().map(|unit| unit.0).chain([question.premise]).collect();
        let instances = t.substitute(&roots, first);
        let premise = instances[units.len()];
        let known: TermSet = t.conjuncts(premise).into_iter().collect();
        let ties = units::ties(t, question.premise, &units);
        let part = |((&(open, origin), instance), tie): ((&(Term, usize), Term), Option<usize>)| {
            let is_excluded = premise == Term::FALSE || known.contains(&t.not(instance));
            Part { open, instance: if is_excluded { Term::FALSE } else { instance }, tie, origin }
        };
        let parts = units.iter().zip(instances).zip(ties).map(part).collect();
        let (instances, lemmas, refuted) = Default::default();
        Ok(Self { context, question, premise, parts, instances, observers, lemmas, refuted })
    }

    pub fn premise(&self) -> Term {
        self.premise
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn instances(&self) -> impl Iterator<Item = Term> {
        self.instances.values().flatten().copied()
    }

    pub fn observers(&self) -> &[(Witness, TermMap<Term>)] {
        &self.observers
    }

    /// The failure in some parts, with the source's choices open.
    pub fn open(&self, parts: impl IntoIterator<Item = usize>) -> Term {
        self.context.t.and(self.question.premise, self.context.t.any(parts.into_iter().map(|it| self.parts[it].open)))
    }

    /// The failure that a witness for one part must explain: its own, or its whole group's.
    pub fn open_around(&self, part: usize) -> Term {
        match self.parts[part].tie {
            None => self.open([part]),
            tie => self.open((0..self.parts.len()).filter(|&other| self.parts[other].tie == tie)),
        }
    }

    /// The failure in any part, under the witnesses for the parts alone.
    pub fn guessed(&self) -> Term {
        self.context.t.and(self.premise, self.context.t.any(self.parts.iter().map(|part| part.instance)))
    }

    /// Adds the instance of [`Self::open_around`] at another witness.
    pub fn instantiate(&mut self, part: usize, witness: &Witness) -> Result<(), Rejection> {
        let (context, t, chosen) = (self.context, self.context.t, admit(self.context, witness)?);
        let (instance, tie) = (t.substitute(&[self.open_around(part)], witness)[0], self.parts[part].tie);
        if tie.is_none() {
            self.parts[part].instance = t.and(self.parts[part].instance, instance);
            self.premise = t.and(self.premise, t.substitute(&[self.question.premise], witness)[0]);
            return Ok(());
        }
        let observer = self.observers.iter().position(|it| it.0 == chosen).unwrap_or_else(|| {
            self.observers.push((chosen, TermMap::default()));
            self.observers.len() - 1
        });
        let copies = &mut self.observers[observer].1;
        if observer > 0 {
            for probe in t.variables(&[instance], mark::PROBE) {
                copies.entry(probe).or_insert_with(|| context.probe("probe", t.sort(probe)));
            }
        }
        self.instances.entry(tie).or_default().push(t.substitute(&[instance], copies)[0]);
        Ok(())
    }

    /// The failure in some parts under every witness so far. The instances are those of the first part's group.
    pub fn query(&self, parts: &[usize]) -> Term {
        let (t, tie) = (self.context.t, parts.first().and_then(|&first| self.parts[first].tie));
        let failure = t.and(self.premise, t.any(parts.iter().map(|&it| self.parts[it].instance)));
        t.all(self.instances.get(&tie).into_iter().flatten().copied().chain([failure]))
    }

    /// Asks the solver for a model of [`Self::query`]. Without one, the parts in the first one's group are refuted.
    pub fn refute(&mut self, solver: &mut Solver, parts: &[usize]) -> Answer {
        let answer = self.satisfy(solver, self.query(parts));
        if answer == Answer::Unsat {
            self.refuted.extend(parts.iter().map(|&it| (self.parts[it].instance, self.parts[parts[0]].tie)));
        }
        answer
    }

    /// A model of any formula, in which the objects are laid out as they can be.
    pub fn satisfy(&mut self, solver: &mut Solver, formula: Term) -> Answer {
        let t = self.context.t;
        loop {
            let query = t.all([formula, self.context.facts(formula)].into_iter().chain(self.lemmas.iter().copied()));
            match solver.check(t, query) {
                Answer::Sat(model) if self.learn_layout(&[query], &model) => {}
                answer => return answer,
            }
        }
    }

    /// Keeps the facts about the objects in some terms that a model breaks, and says whether there are any.
    pub fn learn_layout(&mut self, roots: &[Term], model: &Model) -> bool {
        let known = self.lemmas.len();
        self.lemmas.extend(self.context.broken_facts(roots, model));
        self.lemmas.len() > known
    }

    pub fn is_refuted(&self, part: usize) -> bool {
        let Part { instance, tie, .. } = self.parts[part];
        self.refuted.contains(&(instance, tie)) || self.context.t.and(self.premise, instance) == Term::FALSE
    }

    pub(super) fn refutes(&self, context: &PairContext<'_>, question: &Question) -> bool {
        std::ptr::addr_eq(self.context, context)
            && self.question == *question
            && (self.guessed() == Term::FALSE || (0..self.parts.len()).all(|part| self.is_refuted(part)))
    }
}

/// The `SOURCE` choices of a witness, if each of its terms mentions only what its choice may depend on.
fn admit(context: &PairContext<'_>, witness: &Witness) -> Result<Witness, Rejection> {
    let (t, mut chosen) = (context.t, Witness::default());
    for (&choice, &term) in witness {
        let kind = t.marks(choice);
        if !t.is_var(choice) || kind & (mark::SOURCE | mark::ANSWER) == 0 || t.sort(choice) != t.sort(term) {
            return Err(Rejection::NotAChoice);
        } else if kind & mark::SOURCE == 0 {
            continue;
        } else if t.marks(term) & (mark::PLACEHOLDER | mark::PROBE | mark::ANSWER) != 0 {
            return Err(Rejection::Foresight);
        } else if kind & mark::ADDRESS != 0 && !context.may_place(choice, term) {
            return Err(Rejection::Misplaced);
        }
        chosen.insert(choice, term);
    }
    Ok(chosen)
}
