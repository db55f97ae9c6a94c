//! A small pair is refuted before a simulation is tried, so the corpus alone would hide a wrong one.

use std::path::Path;
use std::time::Instant;

use llrefine_kernel::{Claim, module};
use llrefine_semantics::{Reading, Registry};

use crate::attempt::Task;
use crate::budget::Budget;
use crate::{Options, pair_modules, pair_within};

/// Whether each function of a case has a simulation.
fn is_simulated(files: &[&Path], spec: &str) -> bool {
    let read = |file: &&Path| llrefine_llvm::read(&std::fs::read(file).unwrap(), "case").unwrap();
    let modules: Vec<_> = files.iter().map(read).collect();
    let (source, target) = (&modules[0], &modules[modules.len() - 1]);
    let options = Options { budget: Some(200_000), ..Options::new(Registry::builtin().parse(spec).unwrap()) };
    let pairs = if let [both] = &modules[..] { pair_within(both) } else { pair_modules(source, target) };
    pairs.unwrap().iter().all(|pair| {
        module::subjects([source, target], [&pair.source, &pair.target]).is_some_and(|[source, target]| {
            let task = Task { source, target, reading: &Reading::new(&options.semantics), claim: Claim::Refinement };
            module::forbidden_change(source, target).is_none()
                && super::prove(&mut Budget::new(&options, pair.name(), Instant::now()), task, super::Patience::Full)
                    .is_ok()
        })
    })
}

#[test]
fn no_incorrect_case_of_the_corpus_has_a_simulation() {
    let (mut wrong, mut refused, mut proved) = (Vec::new(), 0, 0);
    for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../corpus")) {
        let file = entry.unwrap().into_path();
        let twin = file.to_str().unwrap().strip_suffix(".src.ll").map(|stem| format!("{stem}.tgt.ll"));
        if twin.is_none() && !file.to_str().unwrap().ends_with(".srctgt.ll") {
            continue;
        }
        let files: Vec<_> = [&*file].into_iter().chain(twin.as_ref().map(Path::new)).collect();
        for line in std::fs::read_to_string(&file).unwrap().lines() {
            let Some((spec, verdict)) = line.strip_prefix("; EXPECT").and_then(|it| it.split_once(": ")) else {
                continue;
            };
            let spec = spec.trim_matches(['(', ')']);
            match verdict {
                "correct" => proved += usize::from(is_simulated(&files, spec)),
                "incorrect" if is_simulated(&files, spec) => wrong.push(format!("{} under `{spec}`", file.display())),
                "incorrect" => refused += 1,
                _ => {}
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(refused > 200 && proved > 30, "{refused} refusals, and {proved} proofs");
}
