//! Looking for inputs on which no choice of the source's explains what the target does.
//!
//! The question has alternating quantifiers, but the solver never sees one. Each of the source's choices is replaced by
//! a guess, so that an unsatisfiable query is a proof. A model is held against all of the source's choices, and one
//! that explains it becomes the next guess.

mod choices;
mod guess;
mod inputs;
mod minimise;
mod units;

use std::collections::{BTreeMap, VecDeque};

use llrefine_encode::{World, mark};
use llrefine_smt::{Answer, Bv, Evaluator, Model, Term, TermMap, TermSet, Undecided};

use crate::Shortcut;
use crate::effort::Effort;
use choices::Chooser;
pub(crate) use inputs::Inputs;

/// The most times that a query is asked again with another guess.
const GUESS_LIMIT: usize = 200;

/// A refinement question.
pub(crate) struct Problem {
    /// What may be taken for granted, such as the source being defined.
    pub premise: Term,
    /// The ways to fail, each with its batch.
    pub ways: Vec<(Term, usize)>,
    /// Terms that show the target's values, which the source may want to imitate.
    pub hints: Vec<Term>,
    /// Whether the source must keep to the first guess at the choices that it makes for the whole execution.
    pub is_committed: bool,
}

pub(crate) enum Finding {
    Proof,
    /// Inputs and choices of the target's that no choice of the source's explains.
    Failure(Model),
    Open(Undecided),
}

pub(crate) struct Search<'a, 'e, 'o> {
    world: &'a World<'a>,
    effort: &'e mut Effort<'o>,
    chooser: Chooser<'a>,
    /// The problem as it was given.
    problem: Problem,
    /// The premise and the ways under the first guess, and under later ones that concern one way alone.
    premise: Term,
    ways: Vec<Term>,
    /// For each way, its group if the source's choices tie it to others.
    ties: Vec<Option<usize>>,
    /// A group's whole failure under each later guess.
    instances: BTreeMap<Option<usize>, Vec<Term>>,
    /// The facts about addresses that models have broken so far.
    lemmas: Vec<Term>,
    /// Whether some input is known to satisfy the premise.
    premise_is_possible: bool,
}

impl<'a, 'e, 'o> Search<'a, 'e, 'o> {
    pub fn new(world: &'a World<'a>, effort: &'e mut Effort<'o>, mut problem: Problem) -> Self {
        let t = world.t;
        let chooser = Chooser::new(world, std::mem::take(&mut problem.hints), problem.is_committed);
        problem.ways = units::units(t, &problem.ways);
        let roots: Vec<_> = problem.ways.iter().map(|way| way.0).chain([problem.premise]).collect();
        let open = problem.ways.iter_mut().map(|way| &mut way.0).chain([&mut problem.premise]);
        open.zip(t.substitute(&roots, &chooser.commitments())).for_each(|(open, committed)| *open = committed);
        let mut ways = t.substitute(&roots, chooser.first_guess());
        let premise = ways.pop().expect("the premise is the last root");
        let known: TermSet = t.conjuncts(premise).into_iter().collect();
        for way in ways.iter_mut().filter(|way| premise == Term::FALSE || known.contains(&t.not(**way))) {
            *way = Term::FALSE;
        }
        let ties =
            if problem.is_committed { vec![None; ways.len()] } else { units::ties(t, problem.premise, &problem.ways) };
        let (instances, lemmas, premise_is_possible) = (BTreeMap::new(), Vec::new(), premise == Term::TRUE);
        Self { world, effort, chooser, problem, premise, ways, ties, instances, lemmas, premise_is_possible }
    }

    /// The source's choices under the first guess.
    pub fn first_guess(&self) -> &TermMap<Term> {
        self.chooser.first_guess()
    }

    /// The failure under the first guess.
    fn guessed(&self) -> Term {
        let t = self.world.t;
        t.and(self.premise, t.any(self.ways.iter().copied()))
    }

    /// Whether rewriting alone has shown that the first guess never fails.
    pub fn is_trivial(&self) -> bool {
        self.guessed() == Term::FALSE
    }

    /// The failure in some ways, with the source's choices left open.
    fn open(&self, ways: impl IntoIterator<Item = usize>) -> Term {
        let t = self.world.t;
        t.and(self.problem.premise, t.any(ways.into_iter().map(|index| self.problem.ways[index].0)))
    }

    fn whole(&self) -> Term {
        self.open(0..self.ways.len())
    }

    /// Runs both functions on boundary and random inputs.
    pub fn test(&mut self) -> Option<Model> {
        let (t, formula) = (self.world.t, self.guessed());
        if formula == Term::FALSE || !self.effort.options.uses(Shortcut::Testing) {
            return None;
        }
        let mut evaluator = Evaluator::new(t, &[formula, self.premise]);
        let mut inputs = Inputs::new(self.world, formula);
        let mut explained = 0;
        for _ in 0..inputs.affordable_runs() {
            let mut model = inputs.run(&mut evaluator);
            self.premise_is_possible |= evaluator.holds(self.premise);
            if !evaluator.holds(formula) || !self.world.broken_facts(&[formula], &model).is_empty() {
                continue;
            }
            if self.is_confirmed(&mut model) {
                self.effort.count("refuted by testing");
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
        let formula = self.guessed();
        let holds = Inputs::complete(self.world, &[formula], &mut model).holds(formula);
        (holds && self.world.broken_facts(&[formula], &model).is_empty() && self.is_confirmed(&mut model))
            .then_some(model)
    }

    /// A model in which the bytes with these objects, where the environment supplies them, are no part of a pointer.
    pub fn without_provenance(&self, mut model: Model, objects: &[Term]) -> Model {
        let t = self.world.t;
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
        let state = Inputs::complete(self.world, &supplied.iter().map(|it| it.0).collect::<Vec<_>>(), &mut model);
        for (term, (symbol, at)) in supplied {
            model.set_entry(symbol, at.iter().map(|&it| state.value(it)).collect(), Bv::zero(t.width(term)));
        }
        model
    }

    /// Whether no choice of the source's explains a model of the first guess.
    fn is_confirmed(&mut self, model: &mut Model) -> bool {
        let whole = self.whole();
        self.world.t.marks(whole) & self.chooser.open == 0
            || self.effort.within(0.1, |effort| self.chooser.is_unexplained(effort, whole, model))
    }

    /// Settles the problem with the solver.
    pub fn solve(&mut self) -> Finding {
        let t = self.world.t;
        let mut batches = BTreeMap::<_, Vec<usize>>::new();
        let mut seen = std::collections::HashSet::new();
        for (index, (&way, &tie)) in self.ways.iter().zip(&self.ties).enumerate() {
            if way != Term::FALSE && seen.insert((way, tie)) && t.and(self.premise, way) != Term::FALSE {
                batches.entry((self.problem.ways[index].1, tie)).or_default().push(index);
            }
        }
        // A hard part must not keep an easy counterexample from being found, so each first gets a share.
        let mut pending: VecDeque<_> = batches.into_values().map(|it| (it, false)).collect();
        let mut open = None;
        while let Some((part, is_retry)) = pending.pop_front() {
            let share = match pending.len() {
                0 if is_retry || part.len() == 1 => 1.0,
                _ if is_retry => 0.6,
                _ => 0.2,
            };
            let whole = self.effort.solver.narrow(share);
            let finding = self.solve_part(&part);
            let ran_out = self.effort.solver.exhausted().is_some();
            self.effort.solver.restore(whole);
            match finding {
                Finding::Proof => {}
                Finding::Failure(_) => return finding,
                Finding::Open(_) if self.effort.solver.exhausted().is_some() => return finding,
                Finding::Open(_) if part.len() > 1 => {
                    pending.extend(part.chunks(part.len().div_ceil(8)).map(|piece| (piece.to_vec(), false)));
                }
                Finding::Open(_) if ran_out && !is_retry => pending.push_back((part, true)),
                Finding::Open(reason) => open = Some(reason),
            }
        }
        open.map_or(Finding::Proof, Finding::Open)
    }

    fn solve_part(&mut self, part: &[usize]) -> Finding {
        let t = self.world.t;
        let tie = self.ties[part[0]];
        let is_tied = tie.is_some();
        for round in 0..GUESS_LIMIT {
            let failure = t.and(self.premise, t.any(part.iter().map(|&index| self.ways[index])));
            let failure = t.all(self.instances.get(&tie).into_iter().flatten().copied().chain([failure]));
            // The search for a rule may be long, and must not hide a counterexample that needs no undef.
            if round == 3
                && let Some(model) = self.without(failure, &[llrefine_encode::Role::Undef], 0.2)
            {
                return Finding::Failure(model);
            }
            let mut model = match self.satisfy(failure) {
                Answer::Unsat => return Finding::Proof,
                Answer::Unknown(reason) => return Finding::Open(reason),
                Answer::Sat(model) => model,
            };
            self.premise_is_possible = true;
            let failing = model.eval_all(t, &part.iter().map(|&index| self.ways[index]).collect::<Vec<_>>());
            let failing = part.iter().zip(failing).filter(|(_, fails)| fails.is_one()).map(|(&index, _)| index);
            for index in failing.take(if is_tied { 1 } else { 8 }).collect::<Vec<_>>() {
                let group = (0..self.ways.len()).filter(|&other| self.ties[other] == tie);
                let open = if is_tied { self.open(group) } else { self.open([index]) };
                if t.marks(open) & self.chooser.open == 0 {
                    return Finding::Failure(model);
                }
                match self.chooser.explain(self.effort, open, &mut model) {
                    Ok(None) => {
                        let broken = self.chooser.broken_layout(open, &model);
                        if broken.is_empty() {
                            return Finding::Failure(model);
                        }
                        self.lemmas.extend(broken);
                    }
                    Ok(Some((instance, _))) if is_tied => self.instances.entry(tie).or_default().push(instance),
                    Ok(Some((instance, guess))) => {
                        self.ways[index] = t.and(self.ways[index], instance);
                        self.premise = t.and(self.premise, t.substitute(&[self.problem.premise], &guess)[0]);
                    }
                    Err(reason) => return Finding::Open(reason),
                }
                self.effort.count("guesses refined");
            }
        }
        Finding::Open(Undecided::Other("no general rule was found for the source's undef or other choices".into()))
    }

    /// A failure that satisfies `formula`, with every input of some roles false.
    fn without(&mut self, formula: Term, roles: &[llrefine_encode::Role], share: f64) -> Option<Model> {
        let t = self.world.t;
        let flags = inputs::of_roles(self.world, formula, roles);
        let answer = self.satisfy_within(t.and(formula, t.not(t.any(flags))), share);
        let Answer::Sat(mut model) = answer else { return None };
        self.is_confirmed(&mut model).then_some(model)
    }

    /// [`Self::satisfy`] with at most `share` of what is left.
    pub fn satisfy_within(&mut self, query: Term, share: f64) -> Answer {
        let whole = self.effort.solver.narrow(share);
        let answer = self.satisfy(query);
        self.effort.solver.restore(whole);
        answer
    }

    /// A model in which the objects are laid out as they can be.
    fn satisfy(&mut self, query: Term) -> Answer {
        let (world, t) = (self.world, self.world.t);
        let mut query = t.all([query, world.facts(query)].into_iter().chain(self.lemmas.iter().copied()));
        loop {
            let answer = self.effort.solver.check(t, query);
            let Answer::Sat(model) = &answer else { return answer };
            let broken = world.broken_facts(&[query], model);
            if broken.is_empty() {
                return answer;
            }
            if let Some(reason) = self.effort.solver.exhausted() {
                return Answer::Unknown(reason);
            }
            self.effort.count("layout lemmas");
            query = t.all(broken.iter().copied().chain([query]));
            self.lemmas.extend(broken);
        }
    }

    /// Whether the premise can hold. The solver gets at most `share` of what is left.
    pub fn possibility(&mut self, share: f64) -> Result<bool, Undecided> {
        if self.premise_is_possible || self.premise == Term::FALSE {
            return Ok(self.premise_is_possible);
        }
        let mut evaluator = Evaluator::new(self.world.t, &[self.premise]);
        let mut inputs = Inputs::new(self.world, self.premise);
        let runs = inputs.affordable_runs();
        let satisfies = |_| {
            let model = inputs.run(&mut evaluator);
            evaluator.holds(self.premise) && self.world.broken_facts(&[self.premise], &model).is_empty()
        };
        if (0..runs).any(satisfies) {
            return Ok(true);
        }
        let answer = self.satisfy_within(self.premise, share);
        if let Answer::Unknown(reason) = answer { Err(reason) } else { Ok(answer != Answer::Unsat) }
    }

    /// Whether the premise is known to fail on every input.
    pub fn is_vacuous(&mut self) -> bool {
        self.possibility(if self.effort.options.always_check_vacuity { 1.0 } else { 0.005 }) == Ok(false)
    }
}

/// Whether a model makes some input of `roots` undef.
pub(crate) fn has_undef_input(world: &World<'_>, roots: &[Term], model: &Model) -> bool {
    let is_undef = |role| role == Some(llrefine_encode::Role::Undef);
    let mut arguments = world.t.variables(roots, mark::INPUT).into_iter().filter(|&it| is_undef(world.role_of(it)));
    arguments.any(|flag| model.holds(world.t, flag))
        || model.entries().any(|(symbol, _, value)| is_undef(world.role_of_symbol(symbol)) && value.is_one())
}
