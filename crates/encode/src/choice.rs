//! Non-deterministic choices, and guesses at how the source should make them.

use llrefine_smt::{Sort, Term};

use crate::tables::choices::{Choice, ChoiceKind};
use crate::{PairContext, Side, mark};

impl PairContext<'_> {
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
