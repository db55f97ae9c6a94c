//! What `opt` is to do to a module.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// One run of `opt`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pipeline {
    /// Stands for it in reports and baselines.
    pub name: String,
    pub arguments: Vec<String>,
    /// The number of the `RUN` line that it comes from.
    pub line: Option<usize>,
    /// In `opt | opt`, the run that makes this one's source.
    pub earlier: Option<Box<Pipeline>>,
    /// It is what a build does to a translation unit, so it is checked pass by pass, and shards divide its functions.
    pub is_of_unit: bool,
}

impl Pipeline {
    /// From the value of `--passes`.
    pub fn new(passes: &str) -> Self {
        Self {
            name: passes.to_owned(),
            arguments: vec![format!("-passes={passes}")],
            line: None,
            earlier: None,
            is_of_unit: false,
        }
    }

    /// `opt` takes an empty pipeline and does nothing, so an unset shell variable would pass any gate.
    pub fn parse_flag(passes: &str) -> Result<String> {
        ensure!(!passes.trim().is_empty(), "the pipeline is empty, so nothing would be checked");
        Ok(passes.to_owned())
    }

    /// Its passes, as `--passes` takes them, and its other arguments.
    pub fn split(&self) -> (Option<String>, Vec<String>) {
        let (mut passes, mut others) = (None, Vec::new());
        let mut arguments = self.arguments.iter();
        while let Some(argument) = arguments.next() {
            let option = argument.trim_start_matches('-');
            match option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value))) {
                ("passes" | "p", value) => passes = value.map(str::to_owned).or_else(|| arguments.next().cloned()),
                ("O0" | "O1" | "O2" | "O3" | "Os" | "Oz", None) => passes = Some(format!("default<{option}>")),
                _ => others.push(argument.clone()),
            }
        }
        (passes, others)
    }
}
