//! On generated pairs, the encoder never contradicts the interpreter.

use std::collections::{BTreeSet, HashSet};
use std::hash::BuildHasher;

use llrefine::{Registry, Shortcut, Verdict};
use llrefine_check::{pair_modules, pair_within};
use llrefine_ir::{Class, Namespace};

use crate::referee::{hold, options, verdicts};
use crate::{Tally, first_seed, pairs, pairs_wanted, rows};

/// This many seeds share their settings.
const BATCH: u64 = 16;

/// The modelled rows that no generated pair has, since the interpreter has no meaning for them.
const BEYOND_THE_INTERPRETER: &[&str] = &["deopt", "elementtype", "funclet", "strictfp"];

/// The ways in which a proof can be made, each with the counter that shows it.
const RULES: &[(&str, &str)] = &[("identity", "unchanged"), ("simulation", "simulations"), ("region", "encodings")];

/// The shortcuts that are off for a batch. Tests and enumeration settle most narrow pairs before Z3 sees them.
fn disabled(seed: u64) -> &'static [Shortcut] {
    match seed / BATCH % 32 {
        0 | 8 | 16 | 24 => &[Shortcut::Testing, Shortcut::Exhaustive],
        4 => &[Shortcut::Testing, Shortcut::Exhaustive, Shortcut::Rewriting],
        12 | 28 => &[Shortcut::CopyChoices],
        _ => &[],
    }
}

/// Each preset in turn, and now and then one variant on its own.
fn semantics(seed: u64) -> String {
    let (registry, turn) = (Registry::builtin(), usize::try_from(seed / BATCH).unwrap());
    let presets: Vec<_> = registry.presets().into_iter().map(|it| it.name.clone()).collect();
    let axes = registry.axes();
    let variants: Vec<_> =
        axes.iter().flat_map(|axis| axis.variants[1..].iter().map(|it| format!("{}={}", axis.name, it.name))).collect();
    let period = presets.len() + 2;
    match turn % period {
        0 => presets[0].clone(),
        1 => variants[turn / period % variants.len()].clone(),
        place => presets[place - 2].clone(),
    }
}

/// Gives `work` each seed in turn. About two in three make a pair that is new and is decided.
fn each_seed(title: &str, mut work: impl FnMut(u64, &llrefine::Options, &mut Tally)) -> Tally {
    let (mut tally, mut start) = (Tally::default(), first_seed());
    while start < first_seed() + pairs_wanted() * 3 / 2 {
        let (seeds, options) =
            (start..(start + 1).next_multiple_of(BATCH), options(&semantics(start), disabled(start)));
        start = seeds.end;
        seeds.for_each(|seed| work(seed, &options, &mut tally));
    }
    tally.conclude(&format!("{title}, seeds {} to {}", first_seed(), start - 1));
    let is_balanced = tally.of("correct").min(tally.of("incorrect")) * 5 >= tally.decided();
    assert!(is_balanced || pairs_wanted() < 1000, "each verdict should have a fifth of the pairs");
    tally
}

#[test]
fn narrow_integers_agree_with_the_interpreter() {
    let mut seen = HashSet::new();
    let tally = each_seed("Pairs over narrow integers", |seed, options, tally| {
        let pair = pairs::generate(seed);
        let text = pairs::module([&pair]);
        if pair.source == pair.target || !seen.insert(seen.hasher().hash_one(&text)) {
            return;
        }
        let module = llrefine_llvm::read(text.as_bytes(), "generated").unwrap();
        let (pairs, case) =
            (pair_within(&module).unwrap(), || format!("; Seed {seed}, without {:?}\n{text}", options.disabled));
        match verdicts([&module; 2], &pairs, options) {
            Ok(results) => _ = hold([&module; 2], &pairs[0], (&results[0], options), tally, case),
            Err(error) => tally.disagreements.push(format!("; {error}\n{}", case())),
        }
    });
    assert!(tally.of("undecided") * 10 <= tally.decided(), "too many pairs are undecided");
}

fn modelled_rows() -> BTreeSet<&'static str> {
    let spaces = [
        Namespace::Attribute,
        Namespace::LaterAttribute,
        Namespace::StringAttribute,
        Namespace::Metadata,
        Namespace::LoopProperty,
        Namespace::Bundle,
    ];
    let modelled = spaces.into_iter().flat_map(Namespace::entries).filter(|it| it.1 == Class::Modelled);
    modelled.map(|it| it.0).chain(["tbaa"]).collect()
}

/// How often a module spells a row's name.
fn mentions(text: &str, row: &str) -> usize {
    let words = text.split(|it: char| !it.is_alphanumeric() && !"_.-".contains(it));
    // The nodes at the end are the same in every module, so a loop property counts where a branch refers to it.
    let row = if row == "llvm.loop.mustprogress" { "llvm.loop" } else { row };
    words.filter(|word| row.strip_suffix('*').map_or(*word == row, |prefix| word.starts_with(prefix))).count()
}

#[test]
fn every_row_agrees_with_the_interpreter() {
    let (mut seen, names) = (HashSet::new(), modelled_rows());
    let tally = each_seed("Pairs over the rows of the table", |seed, options, tally| {
        let texts = rows::generate(seed);
        // A few pairs stay unchanged, for the identity rule.
        if texts[0] == texts[1] && !seed.is_multiple_of(25) || !seen.insert(seen.hasher().hash_one(&texts)) {
            return;
        }
        let [Ok(source), Ok(target)] = texts.each_ref().map(|it| llrefine_llvm::read(it.as_bytes(), "generated"))
        else {
            return tally.count("skipped: LLVM rejects it");
        };
        let (modules, pairs) = ([&source, &target], pair_modules(&source, &target).unwrap());
        let case =
            || format!("; Seed {seed}, without {:?}\n; Source\n{}\n; Target\n{}", options.disabled, texts[0], texts[1]);
        let results = match verdicts(modules, &pairs, options) {
            Ok(results) => results,
            Err(error) => return tally.disagreements.push(format!("; {error}\n{}", case())),
        };
        let (pair, result) = pairs.iter().zip(&results).find(|it| it.0.source == "f").unwrap();
        if !hold(modules, pair, (result, options), tally, case) {
            return;
        }
        for row in &names {
            match texts.each_ref().map(|text| mentions(text, row)) {
                [0, 0] => continue,
                [old, new] if old != new => tally.count(format!("row {row}, added or dropped")),
                _ => {}
            }
            tally.count(format!("row {row}"));
        }
        let rule = RULES.iter().find(|rule| result.verdict == Verdict::Correct && result.stats.contains_key(rule.1));
        rule.into_iter().for_each(|rule| tally.count(format!("rule {}", rule.0)));
        tally.count(format!("semantics {}", options.semantics.spec()));
    });
    assert!(tally.of("undecided") * 2 <= tally.decided(), "too many pairs are undecided");
    if pairs_wanted() >= 1000 {
        let missed: Vec<_> = names.into_iter().filter(|row| tally.of(&format!("row {row}")) == 0).collect();
        assert_eq!(missed, BEYOND_THE_INTERPRETER, "these rows have no pair");
        RULES.iter().for_each(|(rule, _)| assert_ne!(tally.of(&format!("rule {rule}")), 0, "no proof by {rule}"));
    }
}
