//! The check of one symbol in one step.

use std::sync::Arc;

use anyhow::Result;
use llrefine_check::{FunctionResult, Verdict};
use llrefine_ir::change::ASSEMBLY;
use llrefine_llvm::symbol_name;
use llrefine_semantics::Semantics;

use crate::engine::Engine;
use crate::history::{HEADER, History, Name, Scope, Slice, slice, whole};
use crate::input::Input;
use crate::worker::{Pairing, Subject};

/// A module with at most so many symbols is read in less time than a failed check takes.
const SMALL_MODULE: usize = 2000;

#[derive(Clone)]
pub struct Checked {
    pub result: FunctionResult,
    /// It comes from the cache.
    pub reused: bool,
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

    fn check_in(&self, modules: Slice, name: &Name, step: usize, is_hasty: bool) -> Option<Checked> {
        let subject = self.subject(modules, step, Pairing::Step { name: pair_name(name), is_hasty });
        let check = || -> Result<_> {
            let (pairs, mut stored) = self.engine.open(&subject)?;
            let mut known = stored.remove(&0).unwrap_or_default();
            let outcome = pairs.first().map(|info| self.engine.outcome(&subject, 0, info, self.semantics, &mut known));
            Ok(outcome.transpose()?.map(|it| Checked { result: it.result, reused: it.reused }))
        };
        // A pass may leave invalid IR for a later one to mend.
        check().unwrap_or_else(|error| {
            let reason = format!("{error:#}").lines().next().unwrap_or_default().to_owned();
            Some(Checked { result: FunctionResult::new(pair_name(name), Verdict::Unknown, reason), reused: false })
        })
    }

    /// Tries a slice, and then the whole module if that may know better. A variable that other modules see no change in
    /// has no result.
    pub fn check(&self, name: &Name, step: usize, is_hasty: bool) -> Option<Checked> {
        // Its proofs nearly always need the callers of a function, or the bodies of its callees.
        if self.history.step(step).pass == "IPSCCPPass" && self.history.names().len() <= SMALL_MODULE {
            return self.check_in(whole(self.history, step), name, step, is_hasty);
        }
        let part = slice(self.history, name, step);
        let (is_exact, exports_state) = (part.is_exact, part.exports_state);
        let first = self.check_in(part, name, step, is_hasty)?;
        let may_look_further = exports_state || self.history.step(step).scope != Scope::Function;
        let is_inlining = self.history.step(step).pass.contains("Inliner");
        match first.result.verdict {
            Verdict::Correct => return Some(first),
            _ if is_exact => return Some(first),
            Verdict::Incorrect => {}
            _ if may_look_further && (first.result.exhausted.is_none() || !is_hasty && !is_inlining) => {}
            _ => return Some(first),
        }
        let mut second = self.check_in(whole(self.history, step), name, step, is_hasty)?;
        second.result.seconds += first.result.seconds;
        second.reused &= first.reused;
        Some(second)
    }
}
