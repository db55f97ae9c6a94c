//! On generated pairs, llrefine never contradicts the oracle.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::time::Duration;

use llrefine::{FunctionResult, Shortcut, Verdict};

use crate::oracle::{self, Judgement};
use crate::pairs::{self, Pair};
use crate::{Tally, check, first_seed, is_decided, options, pairs_wanted, setting};

/// This many seeds share a module, and so the cost of starting LLVM and Z3.
const BATCH: u64 = 64;

/// The shortcuts that are off for a batch. Tests and enumeration settle most narrow pairs before Z3 sees them.
fn disabled(seed: u64) -> &'static [Shortcut] {
    match seed / BATCH % 32 {
        0 | 8 | 16 | 24 => &[Shortcut::Testing, Shortcut::Exhaustive],
        4 => &[Shortcut::Testing, Shortcut::Exhaustive, Shortcut::Rewriting],
        12 | 28 => &[Shortcut::CopyChoices],
        _ => &[],
    }
}

struct Case {
    seed: u64,
    pair: Pair,
    text: String,
    judgement: Judgement,
}

/// A pair that is new, that changes something, and that the oracle can decide.
fn case(seed: u64, seen: &mut HashSet<u64>, tally: &mut Tally) -> Option<Case> {
    let pair = pairs::generate(seed);
    let text = pairs::module([&pair]);
    if pair.source == pair.target || !seen.insert(seen.hasher().hash_one(&text)) {
        return None;
    }
    match oracle::judge(&pair) {
        Judgement::TooLarge => tally.count("skipped: too many cases for the oracle"),
        // Random code is often UB, and few such pairs teach anything.
        Judgement::Vacuous if !seed.is_multiple_of(15) => {}
        judgement => return Some(Case { seed, pair, text, judgement }),
    }
    None
}

fn results(cases: &[Case]) -> Vec<Result<FunctionResult, String>> {
    let Some(first) = cases.first() else { return Vec::new() };
    let mut options = options("llvm-22", disabled(first.seed));
    // A budget would cost a new Z3 context for each query.
    (options.timeout, options.budget) = (Duration::from_millis(setting("SOUNDNESS_MILLISECONDS", 500)), None);
    options.stats = true;
    match check(&pairs::module(cases.iter().map(|case| &case.pair)), &options) {
        Ok(results) => results.into_iter().map(Ok).collect(),
        Err(error) if cases.len() == 1 => vec![Err(error)],
        Err(_) => cases.chunks(1).flat_map(results).collect(),
    }
}

fn needs_partial_input(text: &str) -> bool {
    check(text, &options("undef=whole", &[])).is_ok_and(|results| results[0].verdict == Verdict::Correct)
}

fn compare(Case { seed, text, judgement, .. }: &Case, result: Result<FunctionResult, String>, tally: &mut Tally) {
    let (expected, world) = match judgement {
        Judgement::Fails(world) => (Verdict::Incorrect, format!("; It fails where {world}\n")),
        _ => (Verdict::Correct, String::new()),
    };
    let objection = match result {
        Ok(result) if result.verdict == expected => {
            tally.count(expected.name());
            let features = [
                (result.stats.contains_key("z3 queries"), "a query to Z3"),
                (matches!(judgement, Judgement::Vacuous), "a source that is always UB"),
                (text.contains("declare"), "calls"),
                (text.contains("freeze"), "freeze"),
                (text.contains("latch"), "loops"),
                (text.contains("load") || text.contains("store"), "memory"),
            ];
            return features.iter().filter(|it| it.0).for_each(|it| tally.count(format!("{expected}, with {}", it.1)));
        }
        // The oracle's inputs are one value or all of them.
        Ok(result) if result.verdict == Verdict::Incorrect && needs_partial_input(text) => {
            return tally.count("incorrect on a partly undef input");
        }
        Ok(result) if !is_decided(result.verdict) => {
            tally.count("undecided");
            return tally.count(format!("undecided, {expected} by the oracle: {}: {}", result.verdict, result.reason));
        }
        Ok(result) => format!("llrefine says {}: {}", result.verdict, result.reason),
        Err(error) => error,
    };
    let heading = format!("; EXPECT: {expected}\n; Seed {seed}, without {:?}: {objection}", disabled(*seed));
    tally.disagreements.push(format!("{heading}\n{world}{text}"));
}

#[test]
fn verdicts_agree_with_the_oracle() {
    let (mut tally, mut seen) = (Tally::default(), HashSet::new());
    let (wanted, mut start) = (pairs_wanted(), first_seed());
    while tally.decided().max(tally.of("undecided")).max(tally.disagreements.len() as u64) < wanted {
        let seeds = start..(start + 1).next_multiple_of(BATCH);
        start = seeds.end;
        let cases: Vec<_> = seeds.filter_map(|seed| case(seed, &mut seen, &mut tally)).collect();
        let results = results(&cases);
        assert_eq!(results.len(), cases.len());
        cases.iter().zip(results).for_each(|(case, result)| compare(case, result, &mut tally));
    }
    tally.conclude(&format!("Generated pairs against the oracle, seeds {} to {}", first_seed(), start - 1));
    assert!(tally.of("undecided") * 10 <= tally.decided(), "too many pairs are undecided");
    let is_balanced = tally.of("correct").min(tally.of("incorrect")) * 4 >= tally.decided();
    assert!(is_balanced || wanted < 1000, "each verdict should have a quarter of the pairs");
}
