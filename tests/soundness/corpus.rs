//! The corpus as a source of questions whose answers are known without its labels.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use llrefine::{Shortcut, Verdict};

use crate::referee::{self, hold, verdicts};
use crate::{Tally, check, guarded, is_decided, options, pairs_wanted};

/// Each file's name and text.
pub fn files() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus");
    let paths = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        (path.strip_prefix(&root).unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
    };
    paths.filter(|path| path.to_string_lossy().ends_with(".srctgt.ll")).map(read).collect()
}

/// The default semantics, and each that the file has a verdict for.
fn semantics_in(text: &str) -> BTreeSet<&str> {
    let named = text.lines().filter_map(|line| Some(line.strip_prefix("; EXPECT(")?.split_once(')')?.0));
    named.chain(["llvm-22"]).collect()
}

fn assert_mostly_decided(tally: &Tally) {
    let decided = tally.decided();
    assert!(decided > 0 && decided * 4 >= tally.counts.values().sum::<u64>() * 3, "too few are decided");
}

#[test]
fn every_function_refines_itself() {
    let mut tally = Tally::default();
    for (name, text) in files() {
        for semantics in semantics_in(&text) {
            let options = options(semantics, &[Shortcut::Identity]);
            let results = guarded(|| llrefine::check_modules(text.as_bytes(), text.as_bytes(), &options));
            for result in results.unwrap_or_else(|error| panic!("{name} under {semantics}: {error}")) {
                tally.count(result.verdict.name());
                if result.verdict == Verdict::Incorrect {
                    tally
                        .disagreements
                        .push(format!("{name} @{} under {semantics}: {}", result.function, result.reason));
                }
            }
        }
    }
    tally.conclude("Corpus functions against themselves, without the identity shortcut");
    assert_mostly_decided(&tally);
}

#[test]
fn the_interpreter_agrees_on_the_corpus() {
    let mut tally = Tally::default();
    for (name, text) in files() {
        let module = llrefine_llvm::read(text.as_bytes(), &name).unwrap();
        let pairs = llrefine_check::pair_within(&module).unwrap();
        for semantics in semantics_in(&text) {
            let mut options = referee::options(semantics, &[]);
            options.timeout = Duration::from_millis(200);
            for (pair, result) in pairs.iter().zip(verdicts([&module; 2], &pairs, &options).unwrap()) {
                hold([&module; 2], pair, (&result, &options), &mut tally, || format!("; {name}"));
            }
        }
    }
    tally.conclude("Corpus pairs against the interpreter");
    assert!(tally.of("correct: held against concrete runs") * 2 > tally.of("correct"));
    assert!(tally.of("incorrect: replayed, and found by the interpreter alone") * 3 > tally.of("incorrect"));
}

#[test]
fn no_shortcut_reverses_a_verdict() {
    let mut tally = Tally::default();
    // The quick run takes turns with the shortcuts, and the long one tries each on every file.
    let stride = if pairs_wanted() < 10_000 { 4 } else { 1 };
    for (index, (name, text)) in files().into_iter().enumerate() {
        for semantics in semantics_in(&text) {
            let results = |disabled: &[Shortcut]| {
                let mut options = options(semantics, disabled);
                (options.timeout, options.budget) = (Duration::from_millis(200), None);
                check(&text, &options)
                    .unwrap_or_else(|error| panic!("{name} under {semantics}, without {disabled:?}: {error}"))
            };
            let usual = results(&[]);
            if !usual.iter().any(|result| is_decided(result.verdict)) {
                tally.count("undecided with every shortcut");
                continue;
            }
            for &shortcut in Shortcut::ALL.iter().skip(index % stride).step_by(stride) {
                for (usual, slow) in usual.iter().zip(results(&[shortcut])) {
                    let is_compared = is_decided(usual.verdict) && is_decided(slow.verdict);
                    tally.count(if is_compared { slow.verdict.name() } else { "undecided on either path" });
                    if is_compared && usual.verdict != slow.verdict {
                        let (function, verdict, shortcut) = (slow.function, slow.verdict, shortcut.name());
                        tally
                            .disagreements
                            .push(format!("{name} @{function} under {semantics}: {verdict} without {shortcut}"));
                    }
                }
            }
        }
    }
    tally.conclude("Corpus pairs with each shortcut off");
    assert_mostly_decided(&tally);
}
