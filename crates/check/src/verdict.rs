//! The verdict on one named pair, from the attempts at it or at its callers.

use std::collections::BTreeSet;

use llrefine_encode::{Settings, Stop, Subject};
use llrefine_ir::{Function, Linkage, Module};
use llrefine_semantics::Reading;

use crate::attempt::{Attempt, Conclusion, Goal, Task};
use crate::effort::Effort;
use crate::pairing::signature;
use crate::references::References;
use crate::{
    Counterexample, FunctionResult, Obligation, Pair, Shortcut, Trace, Verdict, claims, fixed, module, strategy,
    symbols,
};

pub(crate) struct Judge<'a, 'e, 'o> {
    pub modules: [&'a Module; 2],
    pub reading: &'a Reading<'a>,
    pub effort: &'e mut Effort<'o>,
}

impl<'a> Judge<'a, '_, '_> {
    pub fn judge(&mut self, pair: &'a Pair) -> FunctionResult {
        let name = pair.name();
        if let Some(change) = symbols::exported_change(self.modules, name) {
            return FunctionResult::new(name, Verdict::Unknown, change);
        }
        let alone = self.task(&pair.source, &pair.target).map(|task| {
            let attempt = self.alone(task, &strategy::settings(self.effort));
            self.result(name, attempt)
        });
        if let Some(result) = alone.as_ref().filter(|it| it.verdict <= Verdict::Bounded || pair.source != pair.target) {
            return result.clone();
        }
        let callers = module::entry_points(self.modules, name).filter(|_| pair.source == pair.target);
        match (alone, callers) {
            (Some(alone), Some(callers)) if alone.verdict != Verdict::Unsupported && !callers.is_empty() => {
                if self.may_recur_despite_claim(name) {
                    let reason = "the target claims `norecurse`, which neither its callers nor its callees imply";
                    return FunctionResult::new(name, Verdict::Unknown, reason);
                }
                self.through(name, &callers)
            }
            (Some(alone), Some(_)) if alone.verdict == Verdict::Incorrect => Self::uncalled(alone, name),
            (Some(alone), _) => alone,
            (None, Some(callers)) => self.through(name, &callers),
            (None, None) => self.one_sided(pair),
        }
    }

    /// A difference in code that never runs is no counterexample. The modules may be excerpts, so it is no proof either.
    fn uncalled(result: FunctionResult, name: &str) -> FunctionResult {
        let reason = format!("nothing can call @{name}, but if it is called {}", result.reason);
        FunctionResult::new(&result.function, Verdict::Unknown, reason)
    }

    /// A run of one caller cannot show that a function is not entered again through another.
    fn may_recur_despite_claim(&self, name: &str) -> bool {
        let target = self.modules[1];
        let claims = |module: &Module, name| module.function(name).is_some_and(|it| it.attributes.function.norecurse);
        let stays_out = |instruction: &llrefine_ir::Instruction| {
            let llrefine_ir::Op::Call(call) = &instruction.op else { return true };
            let callee = call.callee_name().and_then(|it| target.function(it)).map(|it| &it.attributes.function);
            callee.is_some_and(|it| it.norecurse || it.nocallback)
        };
        claims(target, name)
            && !claims(self.modules[0], name)
            && !References::new(target).users(name).all(|user| user.is_some_and(|it| claims(target, it)))
            && !target.function(name).is_some_and(|it| it.instructions().all(stays_out))
    }

    /// The pair of these names, if both are definitions of one type.
    fn task(&self, source: &str, target: &str) -> Option<Task<'a>> {
        let subject = |module: &'a Module, name| {
            Some(Subject { module, function: module.function(name).filter(|it| it.is_definition())? })
        };
        let (source, target) = (subject(self.modules[0], source)?, subject(self.modules[1], target)?);
        let task = Task { source, target, reading: self.reading, goal: Goal::Refinement };
        (signature(source.function) == signature(target.function)).then_some(task)
    }

    fn alone(&mut self, task: Task<'a>, settings: &Settings) -> Attempt {
        let (options, change) = (self.effort.options, fixed::forbidden_change(task.source, task.target));
        if options.uses(Shortcut::Identity)
            && change.is_none()
            && !options.always_check_vacuity
            && module::is_unchanged(task.source, task.target)
        {
            self.effort.count("unchanged");
            return Attempt::new(Conclusion::Proved { vacuous: false });
        }
        if let Some(refuted) = abi_change(task.source.function, task.target.function) {
            return Attempt::new(refuted);
        }
        let attempt = strategy::decide(self.effort, task, settings);
        match (&attempt.conclusion, change) {
            (Conclusion::Refuted(..) | Conclusion::Stopped(Stop::Unsupported { .. }), _) => attempt,
            (_, Some(change)) => Attempt::new(Conclusion::Open(change)),
            (Conclusion::Proved { .. } | Conclusion::Bounded(_), None) => {
                claims::unproved(self.effort, task, settings).unwrap_or(attempt)
            }
            (_, None) => attempt,
        }
    }

    /// A private function may rely on its callers, so they are checked with the bodies of all private functions.
    fn through(&mut self, name: &str, callers: &BTreeSet<&str>) -> FunctionResult {
        let [source, target] = self.modules;
        let is_public = |function: &&Function| function.is_definition() && function.linkage != Linkage::Internal;
        let opaque =
            source.functions.iter().chain(&target.functions).filter(is_public).map(|it| it.name.to_string()).collect();
        let mut settings = Settings { inline: true, opaque, ..strategy::settings(self.effort) };
        let mut worst = FunctionResult::new(name, Verdict::Correct, "no code that remains calls it");
        for (index, &caller) in callers.iter().enumerate() {
            let Some(task) = self.task(caller, caller) else { continue };
            let mut attempt = self.alone(task, &settings);
            if !attempt.is_decided() && !attempt.opaque_bodies.is_empty() {
                let opaque = std::mem::take(&mut settings.opaque);
                attempt = self.alone(task, &settings);
                settings.opaque = opaque;
            }
            // A private function has no verdict to lean on but this one.
            let is_private = |it: &&String| !source.function(it).is_some_and(|it| is_public(&it));
            let skipped = attempt.opaque_bodies.iter().filter(is_private).map(String::as_str);
            if let Some(callee) = module::changed(self.modules, skipped).first() {
                attempt = Attempt::new(Conclusion::Open(format!("the body of @{callee} was not followed")));
            }
            let mut result = self.result(name, attempt);
            result.reason = match result.verdict {
                Verdict::Correct => "checked through its callers".into(),
                _ => format!("in its caller @{caller}: {}", result.reason),
            };
            if result.verdict == Verdict::Incorrect && module::entry_points(self.modules, caller).is_some() {
                result = Self::uncalled(result, caller);
            }
            (result.vacuous, result.always_poison) = (false, false);
            if index == 0 || result.verdict > worst.verdict {
                std::mem::swap(&mut worst, &mut result);
            }
            for (all, more) in [(&mut worst.assumptions, result.assumptions), (&mut worst.relies_on, result.relies_on)]
            {
                *all = BTreeSet::from_iter(all.drain(..).chain(more)).into_iter().collect();
            }
        }
        worst
    }

    fn one_sided(&self, pair: &Pair) -> FunctionResult {
        let name = pair.name();
        let defined = |side: usize, name: &str| self.modules[side].function(name).filter(|it| it.is_definition());
        let is_gone = || {
            self.modules[1].function(name).is_none() && References::new(self.modules[1]).users(name).next().is_none()
        };
        let (verdict, reason) = match (defined(0, &pair.source), defined(1, &pair.target)) {
            (Some(_), None) if pair.source == pair.target && self.modules[0].symbols[name].discardable && is_gone() => {
                (Verdict::Correct, "the target drops it, which its linkage allows once nothing uses it".into())
            }
            (Some(_), None) => (Verdict::Unknown, format!("the target has no definition of @{}", pair.target)),
            (None, _) => (Verdict::Unknown, format!("the source has no definition of @{}", pair.source)),
            (Some(_), Some(_)) => (Verdict::Unknown, "its signature changes, and its address is taken".into()),
        };
        FunctionResult::new(name, verdict, reason)
    }

    fn result(&self, name: &str, attempt: Attempt) -> FunctionResult {
        let mut result = FunctionResult::new(name, Verdict::Unknown, "");
        match attempt.conclusion {
            Conclusion::Proved { vacuous } => {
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
        if result.verdict > Verdict::Bounded {
            return result;
        }
        let options = self.effort.options;
        let narrowed = [(options.undef_inputs, "No input is undef."), (options.poison_inputs, "No input is poison.")];
        result.assumptions =
            narrowed.iter().filter(|it| !it.0).map(|it| it.1.to_owned()).chain(attempt.assumptions).collect();
        result.invariants = attempt.invariants;
        let changed = module::changed(self.modules, attempt.opaque_bodies.iter().map(String::as_str));
        let is_checked =
            |callee: &&str| *callee != name && self.modules[0].function(callee).is_some_and(Function::is_definition);
        // A callee that has not changed answers for the variables and declarations that have.
        let is_affected = |callee: &&str| {
            let is_definition = |name: &&str| self.modules[0].function(name).is_some_and(Function::is_definition);
            !changed.iter().all(is_definition) && !module::changed(self.modules, [*callee]).iter().all(is_definition)
        };
        let affected = attempt.opaque_bodies.iter().map(String::as_str).filter(is_affected);
        let callees: BTreeSet<_> = changed.iter().copied().chain(affected).filter(is_checked).collect();
        result.relies_on = callees.into_iter().map(str::to_owned).collect();
        result
    }
}

/// A caller that is compiled for the source cannot call a target with another ABI.
fn abi_change(source: &Function, target: &Function) -> Option<Conclusion> {
    let (old, new) = (&source.attributes, &target.attributes);
    let abi = |it: &llrefine_ir::ValueAttributes| (it.abi.clone(), it.byval.map(|(size, _)| size));
    let changed = old.parameters.iter().zip(&new.parameters).position(|(old, new)| abi(old) != abi(new));
    let reason = match changed {
        _ if old.convention != new.convention => "the calling conventions differ".to_owned(),
        _ if abi(&old.result) != abi(&new.result) => "the ABI attributes of the results differ".to_owned(),
        Some(index) => format!("the ABI attributes of {} differ", source.locals[index].name),
        None => return None,
    };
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
