//! The verdict on one named pair, from the attempts at it or at its callers.

use std::collections::BTreeSet;

use llrefine_encode::{Settings, Stop, is_library_function, lost_allocator};
use llrefine_ir::{Function, Instruction, Linkage, Module, Op, change, entry_points};
use llrefine_kernel::{Claim, Proof, module};
use llrefine_semantics::Reading;
use llrefine_smt::Undecided;

use crate::attempt::{Attempt, Conclusion, Task};
use crate::budget::Budget;
use crate::simulation::{self, Patience};
use crate::{
    Counterexample, FunctionResult, Obligation, Pair, Resource, Shortcut, Trace, Verdict, claims, context, strategy,
};

pub(crate) struct Judge<'a, 'e, 'o> {
    pub modules: [&'a Module; 2],
    pub reading: &'a Reading<'a>,
    pub budget: &'e mut Budget<'o>,
}

impl<'a> Judge<'a, '_, '_> {
    pub fn judge(&mut self, pair: &'a Pair) -> FunctionResult {
        let name = pair.name();
        if let Some(change) = change::exported_change(self.modules, name, is_library_function) {
            return FunctionResult::new(name, Verdict::Unknown, change);
        }
        if let Some(proof) = self.in_context(pair) {
            return self.correct(name, proof, "checked with what its callers pass");
        }
        let alone = self.task(&pair.source, &pair.target).map(|task| {
            let attempt = self.alone(task, &strategy::settings(self.budget));
            self.result(name, attempt)
        });
        if let Some(result) = alone.as_ref().filter(|it| it.verdict <= Verdict::Bounded || pair.source != pair.target) {
            return result.clone();
        }
        let callers = entry_points(self.modules, name).filter(|_| pair.source == pair.target);
        match (alone, callers) {
            (Some(alone), Some(callers)) if alone.verdict != Verdict::Unsupported && !callers.is_empty() => {
                self.through(name, &callers)
            }
            (Some(alone), Some(_)) if alone.verdict == Verdict::Incorrect => {
                match module::through_callers(self.modules, name, &[]) {
                    Ok(proof) => self.correct(name, proof, "nothing can call it, and the target has emptied it"),
                    Err(_) => Self::uncalled(alone, name),
                }
            }
            (Some(alone), _) => alone,
            (None, Some(callers)) => self.inlined(name, &callers).unwrap_or_else(|| self.through(name, &callers)),
            (None, None) => self.one_sided(pair),
        }
    }

    fn in_context(&mut self, pair: &Pair) -> Option<Proof> {
        let task = self.task(&pair.source, &pair.target).filter(|_| pair.source == pair.target)?;
        if !self.budget.options.uses(Shortcut::Simulation)
            || !context::seems_to_need_it(task.source.function, task.target.function)
            || change::bound_callee(self.modules[0], task.target).is_some()
        {
            return None;
        }
        self.budget.within(0.7, |budget| context::prove(budget, self.modules, self.reading, pair.name()))
    }

    /// A difference in code that never runs is no counterexample. The modules may be excerpts, so it is no proof either.
    fn uncalled(result: FunctionResult, name: &str) -> FunctionResult {
        let reason = format!("nothing can call @{name}, but if it is called {}", result.reason);
        FunctionResult::new(&result.function, Verdict::Unknown, reason)
    }

    /// The pair of these names, if both are definitions of one type.
    fn task(&self, source: &str, target: &str) -> Option<Task<'a>> {
        let [source, target] = module::subjects(self.modules, [source, target])?;
        Some(Task { source, target, reading: self.reading, claim: Claim::Refinement })
    }

    fn alone(&mut self, task: Task<'a>, settings: &Settings) -> Attempt {
        let options = self.budget.options;
        if let Some(word) = [task.source, task.target].iter().find_map(|it| it.function.unread_syntax()) {
            return Attempt::new(Conclusion::Stopped(Stop::Unsupported { what: word.to_owned(), place: None }));
        }
        if options.uses(Shortcut::Identity)
            && !options.always_check_vacuity
            && let Some(proof) = module::identity(task.source, task.target)
        {
            self.budget.count("unchanged");
            return Attempt::new(Conclusion::Proved { proof, vacuous: false });
        }
        let attempt = abi_change(task.source.function, task.target.function)
            .map_or_else(|| self.decide(task, settings), Attempt::new);
        if let Conclusion::Refuted(reason, _) = &attempt.conclusion
            && let Some(doubt) = doubt_about(task, reason)
        {
            Attempt::new(Conclusion::Open(doubt))
        } else if matches!(attempt.conclusion, Conclusion::Refuted(..) | Conclusion::Stopped(Stop::Unsupported { .. }))
        {
            attempt
        } else if let Some(change) = module::forbidden_change(task.source, task.target) {
            Attempt::new(Conclusion::Open(change))
        } else if attempt.is_answer() {
            claims::complete(self.budget, task, settings, attempt)
        } else {
            attempt
        }
    }

    /// Runs the body of a changed callee if the target promises more of it than its own verdict covers.
    fn decide(&mut self, task: Task<'a>, settings: &Settings) -> Attempt {
        let Some(callee) = change::bound_callee(self.modules[0], task.target) else {
            return strategy::decide(self.budget, task, settings);
        };
        let attempt =
            strategy::decide(self.budget, task, &Settings { inline: true, opaque: Vec::new(), ..settings.clone() });
        // What an alias or a pointer leads to is not run.
        let is_direct = |it: &Instruction| match &it.op {
            Op::Call(call) => call.callee_name().is_some_and(|name| task.target.module.function(name).is_some()),
            _ => true,
        };
        let skipped =
            change::changed(self.modules, attempt.opaque_bodies.iter().map(String::as_str), is_library_function);
        let is_followed = skipped.is_empty() && task.target.function.instructions().all(is_direct);
        if is_followed || !attempt.is_answer() || matches!(attempt.conclusion, Conclusion::Refuted(..)) {
            return attempt;
        }
        Attempt::new(Conclusion::Open(format!(
            "@{callee} has changed, and a call to it promises more than its header does"
        )))
    }

    /// A private function that has gone or come answers for nothing but its callers, which a simulation may prove without
    /// running every body below them.
    fn inlined(&mut self, name: &str, callers: &BTreeSet<&str>) -> Option<FunctionResult> {
        let proof = module::dropped(self.modules, name).or_else(|| module::added(self.modules, name))?;
        let tasks: Vec<_> = callers.iter().filter_map(|caller| self.task(caller, caller)).collect();
        if tasks.is_empty() || !self.budget.options.uses(Shortcut::Simulation) {
            return None;
        }
        let is_simulated =
            |task| self.budget.within(0.3, |budget| simulation::prove(budget, task, Patience::Short)).is_ok();
        let relies_on = tasks.iter().map(|it| it.source.function.name.to_string()).collect();
        let are_proved = tasks.into_iter().all(is_simulated);
        are_proved.then(|| FunctionResult { relies_on, ..self.correct(name, proof, "checked through its callers") })
    }

    /// A private function may rely on its callers, so they are checked with the bodies of all private functions.
    fn through(&mut self, name: &str, callers: &BTreeSet<&str>) -> FunctionResult {
        let [source, target] = self.modules;
        let is_public = |function: &&Function| function.is_definition() && function.linkage != Linkage::Internal;
        let opaque =
            source.functions.iter().chain(&target.functions).filter(is_public).map(|it| it.name.to_string()).collect();
        let mut settings = Settings { inline: true, opaque, ..strategy::settings(self.budget) };
        let (mut results, mut proofs) = (Vec::new(), Vec::new());
        for &caller in callers {
            let Some(task) = self.task(caller, caller) else { continue };
            let mut attempt = self.alone(task, &settings);
            if !attempt.is_decided() && !attempt.opaque_bodies.is_empty() {
                let opaque = std::mem::take(&mut settings.opaque);
                attempt = self.alone(task, &settings);
                settings.opaque = opaque;
            }
            if !matches!(attempt.conclusion, Conclusion::Refuted(..))
                && let Err(rejection) = module::check_private(self.modules, name, &attempt.opaque_bodies)
            {
                attempt = Attempt::new(rejection.into());
            }
            proofs.extend(attempt.proof().cloned());
            let mut result = self.result(name, attempt);
            result.reason = format!("in its caller @{caller}: {}", result.reason);
            if result.verdict == Verdict::Incorrect && entry_points(self.modules, caller).is_some() {
                result = Self::uncalled(result, caller);
            }
            results.push(result);
        }
        let first_worst = results.iter().rev().max_by_key(|it| it.verdict);
        let Some(mut worst) = first_worst.filter(|it| it.verdict != Verdict::Correct).cloned() else {
            let reason =
                if results.is_empty() { "no code that remains calls it" } else { "checked through its callers" };
            return match module::through_callers(self.modules, name, &proofs) {
                Ok(proof) => self.correct(name, proof, reason),
                Err(rejection) => FunctionResult::new(name, Verdict::Unknown, rejection.to_string()),
            };
        };
        let union = |list: fn(&FunctionResult) -> &Vec<String>| {
            results.iter().flat_map(list).cloned().collect::<BTreeSet<_>>().into_iter().collect()
        };
        (worst.assumptions, worst.relies_on) = (union(|it| &it.assumptions), union(|it| &it.relies_on));
        worst
    }

    fn one_sided(&self, pair: &Pair) -> FunctionResult {
        let name = pair.name();
        if pair.source == pair.target
            && let Some(proof) = module::dropped(self.modules, name)
        {
            return self.correct(name, proof, "the target drops its body, which its linkage allows");
        }
        let is_defined =
            |side: usize, name: &str| self.modules[side].function(name).is_some_and(Function::is_definition);
        let reason = match (is_defined(0, &pair.source), is_defined(1, &pair.target)) {
            (true, false) => format!("the target has no definition of @{}", pair.target),
            (false, _) => format!("the source has no definition of @{}", pair.source),
            (true, true) => "its signature changes, and its address is taken".into(),
        };
        FunctionResult::new(name, Verdict::Unknown, reason)
    }

    fn correct(&self, name: &str, proof: Proof, reason: &str) -> FunctionResult {
        let result = self.result(name, Attempt::new(Conclusion::Proved { proof, vacuous: false }));
        FunctionResult { reason: reason.into(), ..result }
    }

    fn result(&self, name: &str, mut attempt: Attempt) -> FunctionResult {
        let mut result = FunctionResult::new(name, Verdict::Unknown, "");
        result.exhausted = match attempt.conclusion {
            Conclusion::Tested | Conclusion::Stopped(Stop::Timeout) | Conclusion::Undecided(Undecided::Timeout) => {
                Some(Resource::Time)
            }
            Conclusion::Undecided(Undecided::Budget) => Some(Resource::Budget),
            Conclusion::Undecided(Undecided::Memory) => Some(Resource::Memory),
            _ => None,
        };
        match attempt.conclusion {
            Conclusion::Proved { proof, vacuous } => {
                assert_eq!(proof.claim(), Claim::Replacement, "a weaker claim gives no verdict");
                (attempt.assumptions, attempt.opaque_bodies) =
                    (proof.assumptions().clone(), proof.opaque_bodies().clone());
                (result.verdict, result.vacuous) = (Verdict::Correct, vacuous);
                result.always_poison = attempt.always_poison;
                result.reason = if vacuous { "the source has undefined behavior on every input" } else { "" }.into();
            }
            Conclusion::Bounded(bound) => {
                (result.verdict, result.bound) = (Verdict::Bounded, Some(bound));
                result.reason = format!("no counterexample within {bound} iterations of each loop");
            }
            Conclusion::Refuted(reason, counterexample) => {
                (result.verdict, result.reason, result.counterexample) =
                    (Verdict::Incorrect, reason, Some(*counterexample));
            }
            Conclusion::Stopped(stop @ Stop::Unsupported { .. }) => {
                (result.verdict, result.reason) = (Verdict::Unsupported, stop.to_string());
            }
            Conclusion::Stopped(stop) => result.reason = stop.to_string(),
            Conclusion::Open(reason) => result.reason = reason,
            Conclusion::Undecided(reason) => result.reason = reason.to_string(),
            Conclusion::Uniterated => {
                result.reason = "only the runs where no loop goes round again were checked".into()
            }
            Conclusion::Unfinished(bound) => result.reason = format!("no execution finishes within {bound} iterations"),
            Conclusion::Tested => result.reason = Stop::Timeout.to_string(),
        }
        if let Some(region) =
            attempt.failed_region.filter(|_| matches!(result.verdict, Verdict::Bounded | Verdict::Unknown))
        {
            result.reason = format!("{}; the proof stops at {region}", result.reason);
        }
        if attempt.hinges_on_undef {
            result.reason += "; only undef inputs stand in the way, which `noundef` or --no-undef-inputs rules out";
        }
        if result.verdict > Verdict::Bounded {
            return result;
        }
        attempt.assumptions.extend(strategy::settings(self.budget).assumptions());
        result.assumptions = attempt.assumptions.into_iter().collect();
        result.invariants = attempt.invariants;
        let changed =
            change::changed(self.modules, attempt.opaque_bodies.iter().map(String::as_str), is_library_function);
        let is_checked =
            |callee: &&str| *callee != name && self.modules[0].function(callee).is_some_and(Function::is_definition);
        // A callee that has not changed answers for the variables and declarations that have.
        let is_affected = |callee: &&str| {
            let is_definition = |name: &&str| self.modules[0].function(name).is_some_and(Function::is_definition);
            !changed.iter().all(is_definition)
                && !change::changed(self.modules, [*callee], is_library_function).iter().all(is_definition)
        };
        let affected = attempt.opaque_bodies.iter().map(String::as_str).filter(is_affected);
        let callees: BTreeSet<_> = changed.iter().copied().chain(affected).filter(is_checked).collect();
        result.relies_on = callees.into_iter().map(str::to_owned).collect();
        result
    }
}

/// Why a difference between two runs may not be the target's fault.
fn doubt_about(task: Task<'_>, difference: &str) -> Option<String> {
    let renumbered = |number| format!("@{number} has no name, and may have another number in the target");
    let refined = |name| format!("if @{name} has been split, merged or simplified as it seems, {difference}");
    let lost = |name| format!("the target says less of @{name} as an allocator, which is not modelled");
    (change::renumbered(task.subjects()).map(renumbered))
        .or_else(|| change::refined_for(task.source).map(refined))
        .or_else(|| lost_allocator(task.subjects()).map(lost))
}

/// A caller that is compiled for the source cannot call a target with another ABI.
fn abi_change(source: &Function, target: &Function) -> Option<Conclusion> {
    let reason = change::abi_change(source, target)?;
    let trace = |function: &Function| Trace {
        header: function.header.clone(),
        steps: Vec::new(),
        outcome: "is not run".into(),
    };
    let (inputs, story, source, target) = (Vec::new(), Vec::new(), trace(source), trace(target));
    let counterexample =
        Counterexample { obligation: Obligation::Abi, inputs, needs_undef: false, story, source, target };
    Some(Conclusion::Refuted(reason, Box::new(counterexample)))
}
