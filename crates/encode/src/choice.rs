//! Non-deterministic choices, and guesses at how the source should make them.

use llrefine_smt::{Sort, Term, TermMap};

use crate::{Side, World, mark};

/// What is being chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChoiceKind {
    /// The result of a `freeze`, or the side taken by a branch on poison.
    Freeze,
    /// A member of an undef set.
    Undef,
    /// The address of an allocation.
    Address,
    /// The sign and payload of a NaN.
    Nan,
    /// The sign of a zero.
    Sign,
    /// Anything else that LangRef leaves open.
    Other,
}

/// A variable that a side may set as it likes.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The variable.
    pub variable: Term,
    /// What it stands for.
    pub kind: ChoiceKind,
    /// For the source, promising terms, best first. They mention only earlier choices of the source.
    pub guesses: Vec<Term>,
    /// For the source, pairs of a term that mentions the variable and the target's term that it should equal.
    pub goals: Vec<(Term, Term)>,
    claimed: bool,
    /// Whether it is the guess for a choice about something else, which does not keep it from its real partner.
    suggested: bool,
}

impl Choice {
    pub(crate) fn new(variable: Term, kind: ChoiceKind, guesses: Vec<Term>) -> Self {
        Self { variable, kind, guesses, goals: Vec::new(), claimed: false, suggested: false }
    }
}

#[derive(Default)]
pub(crate) struct Choices {
    pub source: Vec<Choice>,
    pub target: Vec<Choice>,
    /// The target's choices by the operand that each is about. Equal anchors suggest corresponding choices.
    anchored: TermMap<Vec<usize>>,
    /// What the target's `freeze` makes of each operand.
    pub frozen: TermMap<Term>,
    /// Whether the source has copied a choice of the target's.
    pub copied: bool,
    /// How many choices the two sides have made or copied.
    pub count: usize,
}

impl Choices {
    pub fn forget_source(&mut self) {
        self.source.clear();
        self.copied = false;
        self.target.iter_mut().for_each(|choice| (choice.claimed, choice.suggested) = (false, false));
    }

    /// The target's choices of one kind about an operand.
    pub fn about(&self, kind: ChoiceKind, anchor: Term) -> impl Iterator<Item = usize> {
        self.anchored.get(&anchor).into_iter().flatten().copied().filter(move |&index| self.target[index].kind == kind)
    }
}

impl World<'_> {
    /// A side's choices, in the order made.
    pub fn choices(&self, side: Side) -> Vec<Choice> {
        let choices = self.choices.borrow();
        if side == Side::Source { choices.source.clone() } else { choices.target.clone() }
    }

    /// Whether the source was held to some of the target's choices.
    pub fn copied_choices(&self) -> bool {
        self.choices.borrow().copied
    }

    /// Makes a choice about `anchor`. `usual` has the sort wanted, and is the source's guess if it has no better one.
    pub(crate) fn choose(&self, side: Side, kind: ChoiceKind, anchor: Term, usual: Term) -> Term {
        let (t, sort) = (self.t, self.t.sort(usual));
        let choices = &mut *self.choices.borrow_mut();
        choices.count += 1;
        if side == Side::Target {
            let variable = t.marked_var("target.choice", sort, mark::TARGET);
            choices.anchored.entry(anchor).or_default().push(choices.target.len());
            choices.target.push(Choice::new(variable, kind, Vec::new()));
            return variable;
        }
        let fits = |index: &usize| t.sort(choices.target[*index].variable) == sort;
        let alike: Vec<_> = choices.about(kind, anchor).filter(fits).collect();
        let partner = alike.iter().find(|&&index| !choices.target[index].claimed).or(alike.first()).copied();
        let mut guesses = Vec::new();
        if let Some(partner) = partner {
            choices.target[partner].claimed = true;
            if self.settings.copy_choices {
                choices.copied = true;
                return choices.target[partner].variable;
            }
            guesses.push(choices.target[partner].variable);
        }
        // The target may have moved a freeze up to the operands.
        let pushed = if choices.frozen.is_empty() { usual } else { t.substitute(&[usual], &choices.frozen)[0] };
        guesses.extend((pushed != usual).then_some(pushed));
        let spare = |choice: &&mut Choice| {
            choice.kind == kind && !choice.claimed && !choice.suggested && t.sort(choice.variable) == sort
        };
        if guesses.is_empty()
            && let Some(next) = choices.target.iter_mut().find(spare)
        {
            next.suggested = true;
            guesses.push(next.variable);
        }
        guesses.push(usual);
        let variable = t.marked_var("source.choice", sort, mark::SOURCE);
        choices.source.push(Choice::new(variable, kind, guesses));
        variable
    }

    /// A value that an observer picks after the source has made its choices.
    pub fn probe(&self, name: &str, sort: Sort) -> Term {
        self.t.marked_var(name, sort, mark::PROBE)
    }
}
