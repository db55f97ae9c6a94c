//! Holds the encoder's verdict on a pair against concrete runs in the interpreter.

use std::time::{Duration, Instant};

use llrefine::{FunctionResult, Options, Shortcut, Verdict};
use llrefine_check::{Hunt, Pair, check, weaken_dependents};
use llrefine_ir::{Module, Subject};
use llrefine_semantics::Reading;

use crate::{Tally, guarded, is_decided, setting};

/// The options for a generated pair. With no hunting, each verdict is the encoder's own.
pub fn options(semantics: &str, disabled: &[Shortcut]) -> Options {
    let mut options = crate::options(semantics, disabled);
    // A budget would cost a new Z3 context for each query.
    (options.timeout, options.budget) = (Duration::from_millis(setting("SOUNDNESS_MILLISECONDS", 500)), None);
    options.disabled.insert(Shortcut::Hunting);
    options.stats = true;
    options
}

pub fn verdicts(
    [source, target]: [&Module; 2],
    pairs: &[Pair],
    options: &Options,
) -> Result<Vec<FunctionResult>, String> {
    guarded(|| {
        let mut results: Vec<_> = pairs.iter().map(|pair| check(source, target, pair, options)).collect();
        weaken_dependents(&mut results);
        Ok(results)
    })
}

/// Counts a result, or a disagreement under `case`. Says whether it is decided, and the interpreter has had its say.
pub fn hold(
    modules: [&Module; 2],
    pair: &Pair,
    (result, options): (&FunctionResult, &Options),
    tally: &mut Tally,
    case: impl Fn() -> String,
) -> bool {
    let mut object = |objection: String| {
        tally.disagreements.push(format!("; {objection}\n; Semantics {}\n{}", options.semantics.spec(), case()))
    };
    if result.reason.contains("llrefine has a bug") {
        object(result.reason.clone());
        return false;
    }
    let subject = |side: usize, name: &str| {
        Some(Subject { module: modules[side], function: modules[side].function(name).filter(|it| it.is_definition())? })
    };
    let Some(subjects) = subject(0, &pair.source)
        .zip(subject(1, &pair.target))
        .filter(|it| is_decided(result.verdict) && it.0.function.signature() == it.1.function.signature())
    else {
        tally.count("undecided");
        return false;
    };
    let (size, deadline) = (subjects.0.function.instructions().count() as u64, Instant::now() + Duration::from_secs(2));
    let hunt = Hunt { patience: 20_000 + 500 * size, steps: 1_000_000, deadline, is_pedantic: true, seed: 0 };
    let findings = hunt.run(subjects.into(), &Reading::new(&options.semantics));
    let is_replayed = result.stats.contains_key("counterexamples replayed");
    let detail = match (result.verdict, &findings.failure) {
        (Verdict::Correct, Some(_)) if result.assumptions.iter().any(|it| it.contains("defined callee")) => {
            "under an assumption about a defined callee that is false"
        }
        (Verdict::Correct, Some((reason, counterexample))) => {
            let inputs: Vec<_> = counterexample.inputs.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
            object(format!(
                "@{} is correct, but on ({}) {reason}. {}",
                result.function,
                inputs.join(", "),
                counterexample.story.join(" ")
            ));
            return false;
        }
        (Verdict::Correct, None) if findings.compared == 0 => "the interpreter has found no defined run",
        (Verdict::Correct, None) => "held against concrete runs",
        (_, Some(_)) if is_replayed => "replayed, and found by the interpreter alone",
        (_, None) if is_replayed => "replayed",
        (_, Some(_)) => "not replayed, but found by the interpreter alone",
        (_, None) => "neither replayed nor found by the interpreter",
    };
    tally.count(result.verdict.name());
    tally.count(format!("{}: {detail}", result.verdict));
    if result.verdict == Verdict::Correct { findings.compared > 0 } else { is_replayed || findings.failure.is_some() }
}
