//! Two executions side by side.

use llrefine_smt::Term;

use crate::{Access, Execution, PairContext, Side};

/// The two executions of one encoding.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Runs<'a, 'r> {
    pub context: &'a PairContext<'a>,
    pub source: &'r Execution<'a>,
    pub target: &'r Execution<'a>,
}

impl<'a, 'r> Runs<'a, 'r> {
    /// One side's execution.
    pub fn of(&self, side: Side) -> &'r Execution<'a> {
        if side == Side::Source { self.source } else { self.target }
    }

    /// When the source has no undefined behavior.
    pub fn source_is_defined(&self) -> Term {
        let t = self.context.t;
        t.all(self.source.faults.iter().map(|&(fault, _)| t.not(fault)))
    }

    /// When the source returns a value that is wholly poison.
    pub fn source_returns_poison(&self) -> Term {
        let (t, exit) = (self.context.t, self.source.returns.as_ref().filter(|exit| !exit.value.is_empty()));
        exit.map_or(Term::FALSE, |exit| t.and(exit.reach, t.all(exit.value.iter().map(|lane| lane.poison))))
    }

    /// When the source makes a read that an access of the target's plainly stands for.
    pub(super) fn is_read_by_source(&self, access: &Access) -> Term {
        let is_original = |it: &&Access| !it.writes && it.pointer.address == access.pointer.address;
        self.context.t.any(self.source.accesses.iter().filter(is_original).map(|it| it.reach))
    }

    /// When the encoding follows the target to its end.
    pub fn target_is_followed(&self) -> Term {
        self.context.t.not(self.target.exceeds_bound)
    }
}
