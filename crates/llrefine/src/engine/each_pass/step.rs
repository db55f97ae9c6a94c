//! The check of one symbol in one step.

use std::sync::Arc;

use anyhow::Result;
use llrefine_check::{FunctionResult, Verdict};
use llrefine_ir::change::ASSEMBLY;
use llrefine_llvm::symbol_name;
use llrefine_report::Gap;
use llrefine_semantics::Semantics;

use crate::engine::Engine;
use crate::history::{HEADER, History, Item, Name, Scope, Slice, Step, slice, whole, without_gap};
use crate::input::Input;
use crate::worker::{Effort, Pairing, Subject};

/// A module with at most so many symbols is read in less time than a failed check takes.
const SMALL_MODULE: usize = 2000;
/// A small function has at most so many lines.
const SMALL_FUNCTION: usize = 40;

#[derive(Clone)]
pub struct Checked {
    pub result: FunctionResult,
    /// It comes from the cache.
    pub reused: bool,
    /// The known fault of LLVM's without which it would be proved.
    pub gap: Option<Gap>,
}

/// The name under which a symbol is checked and reported.
pub fn pair_name(name: &str) -> String {
    if name == HEADER { ASSEMBLY.to_owned() } else { symbol_name(name) }
}

#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub engine: &'a Engine,
    pub file: &'a str,
    pub history: &'a History,
    pub semantics: &'a Semantics,
}

impl Checker<'_> {
    fn subject(&self, Slice { source, target, .. }: Slice, step: usize, pairing: Pairing) -> Subject {
        let pass = &self.history.step(step).pass;
        let input =
            |when, text: String| Arc::new(Input { name: format!("{} {when} {pass}", self.file), bytes: text.into() });
        Subject::new(input("before", source), Some(input("after", target)), pairing)
    }

    /// The whole modules on either side of a step.
    pub fn whole(&self, step: usize) -> Subject {
        self.subject(whole(self.history, step), step, Pairing::Usual)
    }

    fn check_in(&self, modules: Slice, name: &Name, step: usize, effort: Effort) -> Option<Checked> {
        let subject = self.subject(modules, step, Pairing::Step { name: pair_name(name), effort });
        let check = || -> Result<_> {
            let (pairs, mut stored) = self.engine.open(&subject)?;
            let mut known = stored.remove(&0).unwrap_or_default();
            let outcome = pairs.first().map(|info| self.engine.outcome(&subject, 0, info, self.semantics, &mut known));
            Ok(outcome.transpose()?.map(|it| Checked { result: it.result, reused: it.reused, gap: None }))
        };
        // A pass may leave invalid IR for a later one to mend.
        check().unwrap_or_else(|error| {
            let reason = format!("{error:#}").lines().next().unwrap_or_default().to_owned();
            Some(Checked {
                result: FunctionResult::new(pair_name(name), Verdict::Unknown, reason),
                reused: false,
                gap: None,
            })
        })
    }

    /// How hard a second try at a step is. Only a small function often gives way to much more time, as when it is vectorised.
    pub fn second_effort(&self, name: &Name, step: usize) -> Effort {
        let is_small = |item: &&Item| item.text.lines().nth(SMALL_FUNCTION).is_none();
        if self.history.around(name, step).iter().flatten().any(is_small) { Effort::Full } else { Effort::Longer }
    }

    /// A variable that other modules see no change in has no result.
    pub fn check(&self, name: &Name, step: usize, effort: Effort) -> Option<Checked> {
        let (part, Step { pass, scope, .. }) = (slice(self.history, name, step), self.history.step(step));
        // These proofs nearly always need the callers of a function, or the other users of a variable.
        let looks_around = *scope == Scope::Module && (part.exports_state || pass == "IPSCCPPass");
        if looks_around && self.history.names().len() <= SMALL_MODULE {
            return self.check_in(whole(self.history, step), name, step, effort);
        }
        let excused = without_gap(&part, pass);
        let mut checked = self.check_part(part, name, step, effort)?;
        if let Some((gap, modules)) = excused.filter(|_| checked.result.verdict != Verdict::Correct) {
            // A counterexample gets no second try, and must not be taken for a new fault for want of time.
            let is_last = checked.result.verdict == Verdict::Incorrect;
            let rest = self.check_in(modules, name, step, if is_last { Effort::Full } else { effort })?.result;
            checked.gap = (rest.verdict == Verdict::Correct).then_some(gap);
            checked.result.seconds += rest.seconds;
        }
        Some(checked)
    }

    /// Tries a slice, and then the whole module if that may know better.
    fn check_part(&self, part: Slice, name: &Name, step: usize, effort: Effort) -> Option<Checked> {
        let (is_exact, exports_state) = (part.is_exact, part.exports_state);
        let first = self.check_in(part, name, step, effort)?;
        let scope = self.history.step(step).scope;
        let may_know_better = match first.result.verdict {
            Verdict::Correct => false,
            Verdict::Incorrect => true,
            _ if first.result.exhausted.is_some() => scope == Scope::Module && effort != Effort::Quick,
            _ => exports_state || scope != Scope::Function,
        };
        if is_exact || !may_know_better {
            return Some(first);
        }
        let mut second = self.check_in(whole(self.history, step), name, step, effort)?;
        second.result.seconds += first.result.seconds;
        second.reused &= first.reused;
        Some(second)
    }
}
