//! `; EXPECT: verdict` and `; EXPECT(spec): verdict` lines.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail, ensure};
use llrefine_check::Verdict;
use llrefine_semantics::{Registry, Semantics};
use regex_lite::Regex;

use super::lit;
use crate::input::Input;

/// The worst verdict that a file's functions should have under one semantics.
pub struct Expectation {
    /// As the line spells it. `None` stands for the run's own semantics.
    pub spec: Option<String>,
    pub semantics: Semantics,
    pub verdict: Verdict,
}

/// A line's comment, without its semicolons.
fn comment(line: &str) -> Option<&str> {
    let mut is_quoted = false;
    let start = line.find(|c| {
        is_quoted ^= c == '"';
        c == ';' && !is_quoted
    })?;
    Some(line[start..].trim_start_matches([';', ' ', '\t']).trim_end())
}

/// The spec and the verdict, if a comment states them beyond doubt.
fn directive(comment: &str) -> Option<(Option<&str>, Verdict)> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^expect\b\s*(?:\(([^()]*)\))?\s*:?\s*(\w+)\s*(?:;.*)?$").expect("the pattern is valid")
    });
    let parts = FORM.captures(comment)?;
    let verdict = Verdict::ALL.into_iter().find(|verdict| verdict.name().eq_ignore_ascii_case(&parts[2]))?;
    Some((parts.get(1).map(|spec| spec.as_str().trim()), verdict))
}

fn resembles(word: &str, model: &str) -> bool {
    word.len().abs_diff(model.len()) <= 1 && strsim::osa_distance(&word.to_ascii_lowercase(), model) <= 1
}

/// Whether a comment that is no directive was meant as one. Prose may start with the word too.
fn is_attempt(keyword: &str, rest: &str) -> bool {
    let words: Vec<_> = rest.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_verdict = |word: &&str| Verdict::ALL.iter().any(|verdict| resembles(word, verdict.name()));
    let is_punctuated = rest.trim_start().starts_with([':', '(']);
    if keyword.eq_ignore_ascii_case("expect") {
        keyword == "EXPECT"
            || is_punctuated && (words.len() <= 1 || words.iter().any(is_verdict))
            || rest.starts_with('(') && rest.contains(':')
            || (words.len() == 1 || rest.contains(':')) && words.last().is_some_and(is_verdict)
    } else {
        (words.len() == 1 || rest.starts_with('(')) && words.last().is_some_and(is_verdict)
    }
}

/// The words that a test's `RUN` lines make FileCheck look for.
fn file_check_prefixes(text: &str) -> HashSet<String> {
    static OPTION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"-check-prefix(?:es)?[= ]+["']?([-\w,]+)"#).expect("the pattern is valid"));
    let commands = lit::directives(text, "RUN:");
    let lists = commands.iter().flat_map(|(_, command)| OPTION.captures_iter(command)).filter_map(|it| it.get(1));
    lists.flat_map(|list| list.as_str().split(',')).map(str::to_owned).collect()
}

fn read(file: &Input, registry: &Registry, run: &Semantics, found: &mut Vec<Expectation>) -> Result<()> {
    let text = file.comments();
    let prefixes = file_check_prefixes(&text);
    for (number, comment) in (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, comment(line)?))) {
        let end = comment.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).unwrap_or(comment.len());
        let (keyword, rest) = comment.split_at(end);
        if !keyword.to_ascii_lowercase().starts_with("expect") && !resembles(keyword, "expect") {
            continue;
        }
        let place = format!("{}:{number}", file.name);
        let Some((spec, verdict)) = directive(comment) else {
            if prefixes.contains(keyword) && !rest.starts_with('(') || !is_attempt(keyword, rest) {
                continue;
            }
            let verdicts = Verdict::ALL.map(Verdict::name).join(", ");
            bail!("{place}: `{comment}` is not `EXPECT: VERDICT` or `EXPECT(SPEC): VERDICT`, with one of {verdicts}");
        };
        let semantics = spec.map_or_else(|| Ok(run.clone()), |spec| registry.parse(spec)).context(place.clone())?;
        match found.iter().find(|earlier| earlier.spec.as_deref() == spec) {
            Some(earlier) => {
                ensure!(earlier.verdict == verdict, "{place}: an earlier line expects {}", earlier.verdict)
            }
            None => found.push(Expectation { spec: spec.map(str::to_owned), semantics, verdict }),
        }
    }
    Ok(())
}

/// The expectations in the one or two modules of a file. One is always for the run's semantics: `correct` by default.
pub fn expectations(modules: &[Arc<Input>], registry: &Registry, run: &Semantics) -> Result<Vec<Expectation>> {
    let mut found = Vec::new();
    modules.iter().try_for_each(|module| read(module, registry, run, &mut found))?;
    // A line that names the run's semantics knows better than one that names none.
    if found.iter().any(|it| it.spec.is_some() && it.semantics.settings() == run.settings()) {
        found.retain(|it| it.spec.is_some());
    } else if found.iter().all(|it| it.spec.is_some()) {
        found.insert(0, Expectation { spec: None, semantics: run.clone(), verdict: Verdict::Correct });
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
            match expectations(&[Arc::new(Input { name: "a.ll".into(), bytes: text.into() })], &registry, &run) {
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
