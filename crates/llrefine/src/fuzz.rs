//! Random text, made of the right words in the wrong order, for the parsers that llrefine has of its own.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Runs a property on the same few thousand texts every time. `words` are separated by backticks.
pub fn texts_of(words: &'static str, property: impl Fn(&str)) {
    let noise = ["", " ", "\n", "\r\n", "\t", "\0", "é", "\u{feff}", "'", "\"", "\\", "(", ")", ",", "="];
    let word = prop_oneof![4 => select(Vec::from_iter(words.split('`'))), 1 => select(noise.to_vec())];
    let config = Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let run = TestRunner::new(config).run(&prop::collection::vec(word, 0..9), |words| {
        property(&words.concat());
        Ok(())
    });
    run.unwrap();
}
