//! The next step after a verdict: repairs for an incorrect transform, and more flags for a correct one.

mod additions;
mod guards;
mod repairs;
mod text;

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::Result;
use llrefine_check::{FunctionResult, Pair, Verdict};
use llrefine_ir::{Definition, Place};
use llrefine_report::{Action, Advice, Change, Precondition, Repair};
use llrefine_semantics::{Registry, Semantics};
use rayon::prelude::*;

use crate::fold::Fold;
use crate::fold::precondition::{Prover, infer};
use crate::{Checker, Modules, minimise};
use text::{Body, Edit, Line, apply};

/// The most repairs of one kind that are worth reading.
const MOST_REPAIRS: usize = 4;

impl Modules {
    fn body(&self, module: usize, name: &str) -> Option<Body<'_>> {
        Body::find(module, &self.texts[module], self.lowered[module].function(name)?)
    }

    /// The declarations of what a target calls, if they are the target's alone.
    fn callees(&self, target: &Body) -> Vec<Line<'_>> {
        let [_, text] = &self.texts[..] else { return Vec::new() };
        let words = target.instructions.iter().flat_map(Line::words).map(|(_, word)| word);
        let names: HashSet<_> = words.filter(|word| word.starts_with('@') && !word.starts_with("@llvm.")).collect();
        let is_called = |line: &Line| line.words().iter().any(|(_, word)| names.contains(word));
        Line::all(1, text).filter(|line| line.text.starts_with("declare ") && is_called(line)).collect()
    }
}

/// One function pair that has been checked, and the means to check it again.
pub struct Question<'q> {
    /// Verifies each suggestion.
    pub checker: &'q dyn Checker,
    /// The modules that hold the pair.
    pub modules: &'q Modules,
    /// The two functions.
    pub pair: &'q Pair,
    /// The semantics that it was checked under.
    pub semantics: &'q Semantics,
    /// The variants that could be adopted.
    pub registry: &'q Registry,
    /// No check starts after this.
    pub deadline: Instant,
}

/// Advice on an incorrect result or on a proof that is not vacuous. There is none for any other.
pub fn advise(question: &Question, result: &FunctionResult) -> Result<Option<Advice>> {
    let Question { modules, pair, .. } = question;
    let bodies = modules.body(0, &pair.source).zip(modules.body(modules.texts.len() - 1, &pair.target));
    let Some((source, target)) = bodies else { return Ok(None) };
    let adviser = Adviser { question, out_of_time: AtomicBool::new(false) };
    let (repairs, additions) = match result.verdict {
        Verdict::Incorrect => {
            // The rest may use up the time on arithmetic that no edit of theirs can mend.
            let precondition = Vec::from_iter(adviser.precondition(&source)?);
            let (repairs, flags) = (adviser.repairs(&source, &target)?, adviser.flags(&source, &target)?);
            ([repairs, flags, precondition, adviser.adoptions(result)?].concat(), Vec::new())
        }
        Verdict::Correct if !result.vacuous => (Vec::new(), adviser.additions(&target)?),
        _ => return Ok(None),
    };
    Ok(Some(Advice { repairs, additions, complete: !adviser.out_of_time.into_inner() }))
}

struct Adviser<'q> {
    question: &'q Question<'q>,
    out_of_time: AtomicBool,
}

fn repair(changes: Vec<Change>, verdict: Verdict) -> Repair {
    Repair { changes, verdict, precondition: None }
}

fn changes(edits: Vec<Edit>) -> Vec<Change> {
    edits.into_iter().map(|edit| edit.change).collect()
}

impl Adviser<'_> {
    /// The verdict after some edits, if it is a proof or at least bounded. Making the source always UB or poison is no repair.
    fn verdict(&self, edits: &[Edit], semantics: &Semantics) -> Result<Option<Verdict>> {
        let Question { checker, modules, pair, deadline, .. } = self.question;
        if Instant::now() >= *deadline {
            self.out_of_time.store(true, Ordering::Relaxed);
            return Ok(None);
        }
        // A proof is no stronger than the callees that it relies on.
        let (texts, mut pending) = (apply(&modules.texts, edits), vec![(*pair).clone()]);
        let (mut seen, mut worst) = (HashSet::from([pair.source.clone()]), Verdict::Correct);
        while let Some(next) = pending.pop() {
            let results = checker.check(&texts, &next, std::slice::from_ref(semantics))?;
            let is_good = |it: &FunctionResult| {
                it.verdict <= Verdict::Bounded
                    && !((it.vacuous || it.always_poison && !edits.iter().all(Edit::is_of_target)) && next == **pair)
            };
            let Some(result) = results.into_iter().flatten().next().filter(is_good) else { return Ok(None) };
            worst = worst.max(result.verdict);
            let callees = result.relies_on.into_iter().filter(|name| seen.insert(name.clone()));
            pending.extend(callees.map(|name| Pair { source: name.clone(), target: name }));
        }
        Ok(Some(worst))
    }

    fn defined(&self) -> Vec<&Definition> {
        // Aliases come first among the definitions, and are the last thing to suggest.
        Vec::from_iter(self.question.semantics.definitions().map(|it| it.0)).into_iter().rev().collect()
    }

    fn proves(&self, edits: &[Edit]) -> Result<bool> {
        Ok(self.verdict(edits, self.question.semantics)? == Some(Verdict::Correct))
    }

    /// The edits that are enough alone, with a verdict no worse than `worst`. Of alternatives, only the first is kept.
    fn enough_alone(&self, edits: &[Edit], worst: Verdict, most: usize) -> Result<Vec<(Edit, Verdict)>> {
        let mut found: Vec<(Edit, Verdict)> = Vec::new();
        for batch in edits.chunks(2 * rayon::current_num_threads()) {
            let is_open = |found: &[(Edit, _)], edit: &Edit| {
                found.len() < most
                    && found.iter().all(|(earlier, _)| edit.choice.is_none() || earlier.choice != edit.choice)
            };
            let open = batch.par_iter().with_max_len(1).filter(|edit| is_open(&found, edit));
            let verdicts =
                open.map(|edit| Ok((edit, self.verdict(std::slice::from_ref(edit), self.question.semantics)?)));
            for (edit, verdict) in verdicts.collect::<Result<Vec<_>>>()? {
                let verdict = verdict.filter(|&verdict| verdict <= worst && is_open(&found, edit));
                found.extend(verdict.map(|verdict| (edit.clone(), verdict)));
            }
        }
        Ok(found)
    }

    /// Some of the edits that are enough together, if all of them are, with none to spare.
    fn enough_together(&self, edits: Vec<Edit>) -> Result<Option<Repair>> {
        let Some(mut verdict) = self.verdict(&edits, self.question.semantics)? else { return Ok(None) };
        let needed = minimise(edits, |fewer| {
            let found = self.verdict(fewer, self.question.semantics)?.filter(|&found| found <= verdict);
            verdict = found.unwrap_or(verdict);
            Ok(found.is_some())
        })?;
        Ok(Some(repair(changes(needed), verdict)))
    }

    fn repairs(&self, source: &Body, target: &Body) -> Result<Vec<Repair>> {
        let callees = self.question.modules.callees(target);
        let mut lines: Vec<_> = [&target.header].into_iter().chain(&target.instructions).chain(&callees).collect();
        // A line that the transform left alone is the least likely to be at fault.
        let unchanged: HashSet<_> = source.instructions.iter().map(|line| line.text).collect();
        lines.sort_by_key(|line| unchanged.contains(line.text));
        let drops: Vec<_> = lines.into_iter().flat_map(|line| repairs::drops(line, &self.defined())).collect();
        let (freezes, operand_freezes) = repairs::freezes(target);
        let [not_poison, noundef] = ["\"not_poison\"", "noundef"].map(|it| repairs::requirements(source, it));
        // An attribute on a value of a type that it has no meaning for gives no verdict, and so no repair.
        let types = source.function.locals.iter().map(|it| &it.ty);
        let spell = |it: &Definition| types.clone().find_map(|ty| it.spelling(ty, Place::Argument));
        let own = self.defined().into_iter().filter_map(spell).flat_map(|it| repairs::requirements(source, &it));
        let not_poison = own.chain(not_poison).collect();

        let kinds = [
            (drops.clone(), &drops),
            ([operand_freezes, freezes.clone()].concat(), &freezes),
            ([not_poison, noundef.clone()].concat(), &noundef),
        ];
        let mut found = Vec::new();
        for (alone, together) in kinds {
            let alone = self.enough_alone(&alone, Verdict::Bounded, MOST_REPAIRS)?;
            if alone.is_empty() && together.len() > 1 {
                found.extend(self.enough_together(together.clone())?);
            }
            found.extend(alone.into_iter().map(|(edit, verdict)| repair(vec![edit.change], verdict)));
        }
        if found.is_empty() {
            found.extend(self.enough_together([noundef, freezes, drops].concat())?);
        }
        found.sort_by_key(|repair| (repair.verdict, repair.changes.len()));
        Ok(found)
    }

    /// Flags that the source could be asked to have: one, or else as few as will do of one family.
    fn flags(&self, source: &Body, target: &Body) -> Result<Vec<Repair>> {
        let all = guards::flags(source, target);
        let edits: Vec<_> = all.iter().map(|it| it.1.clone()).collect();
        let alone = self.enough_alone(&edits, Verdict::Bounded, MOST_REPAIRS)?;
        let mut found: Vec<_> = alone.into_iter().map(|(edit, verdict)| repair(vec![edit.change], verdict)).collect();
        let mut tried = HashSet::new();
        for family in guards::FAMILIES {
            let members: Vec<_> = (0..all.len()).filter(|&it| family.contains(&all[it].0)).collect();
            if found.is_empty() && members.len() > 1 && tried.insert(members.clone()) {
                found.extend(self.enough_together(members.iter().map(|&it| edits[it].clone()).collect())?);
            }
        }
        // Several flags read as one sentence.
        for change in found.iter_mut().flat_map(|it| it.changes.iter_mut().skip(1)) {
            change.description = change.description.replacen(guards::ONLY_WHEN, "", 1);
        }
        Ok(found)
    }

    /// A condition on the inputs that stand for constants, or failing that on more of them.
    fn precondition(&self, source: &Body) -> Result<Option<Repair>> {
        let Question { checker, modules, pair, semantics, deadline, .. } = *self.question;
        let Some(fold) = modules.subjects(pair).and_then(|[source, target]| Fold::read(source, target).ok()) else {
            return Ok(None);
        };
        let prover = Prover { checker, semantics, deadline };
        for (inputs, are_constants) in guards::scopes(&fold) {
            let found = infer(&fold, inputs, None, &prover)?;
            let Some(guarded) = found.filter(|it| are_constants || !it.pins_an_input) else { continue };
            // The fewer inputs need `noundef` the better, and the harder the proof.
            let (mut best, mut tried) = (None, HashSet::new());
            for defined in [fold.with_noundef(|_| true), fold.with_noundef(|it| it.is_constant), fold.clone()] {
                let required = guards::noundef(source, &defined);
                if !tried.insert(required.as_ref().map(|it| it.change.description.clone())) {
                    continue;
                }
                let edits = Vec::from_iter([guards::assumption(source, &guarded)].into_iter().chain(required));
                if !self.proves(&edits)? {
                    break;
                }
                best = Some((edits, defined));
            }
            let Some((edits, defined)) = best else { continue };
            let widths = prover.widths(&Fold { inputs: defined.inputs, ..guarded.fold })?;
            let precondition = Some(Precondition { condition: guarded.sentence, coverage: guarded.coverage, widths });
            return Ok(Some(Repair { precondition, ..repair(changes(edits), Verdict::Correct) }));
        }
        Ok(None)
    }

    /// The other variants under which the transform is right. Only an axis that was consulted can matter.
    fn adoptions(&self, result: &FunctionResult) -> Result<Vec<Repair>> {
        let Question { registry, semantics, .. } = self.question;
        let mut found = Vec::new();
        for axis in registry.axes() {
            let Some(current) = result.semantics.get(&axis.name) else { continue };
            for variant in axis.variants.iter().filter(|variant| variant.name != *current) {
                let setting = format!("{}={}", axis.name, variant.name);
                let verdict = self.verdict(&[], &registry.parse(&format!("{},{setting}", semantics.spec()))?)?;
                let change =
                    Change { action: Action::Adopt, description: format!("adopt the semantics {setting}"), line: None };
                found.extend(verdict.map(|verdict| repair(vec![change], verdict)));
            }
        }
        Ok(found)
    }

    /// Two additions that are each right can be wrong together, as `nonnull` and `noundef` often are.
    fn additions(&self, target: &Body) -> Result<Vec<Change>> {
        let alone = self.enough_alone(&additions::additions(target, &self.defined()), Verdict::Correct, usize::MAX)?;
        let all: Vec<_> = alone.into_iter().map(|(edit, _)| edit).collect();
        if all.len() < 2 || self.proves(&all)? {
            return Ok(changes(all));
        }
        let mut kept = all[..1].to_vec();
        for edit in &all[1..] {
            kept.push(edit.clone());
            if !self.proves(&kept)? {
                kept.pop();
            }
        }
        Ok(changes(kept))
    }
}
