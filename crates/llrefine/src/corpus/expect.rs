//! `; EXPECT: verdict` and `; EXPECT(spec): verdict` lines.

use anyhow::{Context, Result, ensure};
use llrefine_check::Verdict;
use llrefine_semantics::{Registry, Semantics};

use crate::input::Input;

/// The worst verdict that a file's functions should have under one semantics.
pub struct Expectation {
    /// As the line spells it. `None` stands for the run's own semantics.
    pub spec: Option<String>,
    pub semantics: Semantics,
    pub verdict: Verdict,
}

/// The spec and the rest of the line, if it is an `EXPECT` line.
fn directive(line: &str) -> Option<(Option<&str>, &str)> {
    let rest = line.trim_start().strip_prefix(';')?.trim_start_matches(';').trim_start().strip_prefix("EXPECT")?;
    let (spec, rest) = match rest.trim_start().strip_prefix('(') {
        Some(inside) => inside.split_once(')').map(|(spec, rest)| (Some(spec.trim()), rest))?,
        None => (None, rest),
    };
    Some((spec, rest.trim_start().strip_prefix(':')?.trim()))
}

/// A file's expectations. Without a line, it should be `correct` under the run's semantics.
pub fn expectations(file: &Input, registry: &Registry, run: &Semantics) -> Result<Vec<Expectation>> {
    let text = file.text();
    // A regression test may use the word as a FileCheck prefix.
    let for_file_check = text.lines().any(|line| line.contains("RUN:") && line.contains("EXPECT"));
    let mut found: Vec<Expectation> = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|_| !for_file_check) {
        let Some((spec, word)) = directive(line) else { continue };
        let place = || format!("{}:{number}", file.name);
        let verdict = Verdict::ALL.into_iter().find(|verdict| verdict.name() == word).with_context(|| {
            format!("{}: `{word}` is not one of {}", place(), Verdict::ALL.map(Verdict::name).join(", "))
        })?;
        let semantics = spec.map_or_else(|| Ok(run.clone()), |spec| registry.parse(spec)).with_context(place)?;
        match found.iter().find(|earlier| earlier.spec.as_deref() == spec) {
            Some(earlier) => {
                ensure!(earlier.verdict == verdict, "{}: an earlier line expects {}", place(), earlier.verdict)
            }
            None => found.push(Expectation { spec: spec.map(str::to_owned), semantics, verdict }),
        }
    }
    if found.is_empty() {
        found.push(Expectation { spec: None, semantics: run.clone(), verdict: Verdict::Correct });
    }
    // A line that names the run's semantics knows better than one that names none.
    if found.iter().any(|it| it.spec.is_some() && it.semantics.settings() == run.settings()) {
        found.retain(|it| it.spec.is_some());
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_gives_expectations_or_an_error_with_its_line() {
        let registry = Registry::builtin();
        let run = registry.parse("").unwrap();
        crate::fuzz::texts_of("\n; EXPECT`\n; EXPECT(`nonnull=ub`alive2`undef`): `: `correct`incorrect", |text| {
            match expectations(&Input { name: "a.ll".into(), bytes: text.into() }, &registry, &run) {
                Ok(found) => assert!(!found.is_empty()),
                Err(error) => assert!(error.to_string().starts_with("a.ll:")),
            }
        });
    }

    #[test]
    fn any_spec_that_parses_has_a_spelling_that_parses_to_the_same() {
        let registry = Registry::builtin();
        crate::fuzz::texts_of("nonnull=ub,`alive2,`undef`=`off`,`nofree=weak,`llvm-22", |text| {
            match registry.parse(text) {
                Ok(semantics) => {
                    assert_eq!(registry.parse(&semantics.spec()).unwrap().settings(), semantics.settings())
                }
                Err(error) => assert!(error.to_string().starts_with("unknown ")),
            }
        });
    }
}
