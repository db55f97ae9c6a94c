//! The pipelines in the `; RUN: opt ...` lines of an LLVM regression test.

use std::collections::HashSet;

use crate::engine::Pipeline;

/// Programs that pass a module on with its meaning unchanged.
const CONVERTERS: [&str; 3] = ["llvm-as", "llvm-dis", "cat"];
/// Programs that show that the file need not be a valid module as it stands.
const FOR_INVALID_IR: [&str; 3] = ["not", "split-file", "sed"];
/// Far more than any real line has. Each `opt` in a pipe runs those before it again.
const MOST_STAGES: usize = 16;

/// Options about input and output, which llrefine supplies itself.
const PLUMBING: [&str; 6] = ["S", "f", "disable-output", "", "2>&1", "<"];

/// A test is data. Options and passes that start so would let it run a program, or write to a path in the IR.
const REFUSED_STARTS: [&str; 7] =
    ["exec-on-ir-change", "print-changed", "dot-", "insert-gcov-profiling", "polly-show", "polly-export", "polly-dot"];
/// Those with a word that starts so would open a viewer, load code, or wait for another program.
const REFUSED_WORDS: [&str; 3] = ["view", "plugin", "interactive"];

/// The pipelines that can be run, and why each other `opt` cannot.
pub fn pipelines(commands: &[(usize, String)]) -> (Vec<Pipeline>, Vec<String>) {
    let (mut pipelines, mut skipped) = (Vec::new(), Vec::new());
    for (number, command) in commands {
        for pipe in split(command) {
            if let Err(cause) = follow(&pipe, *number, &mut pipelines) {
                skipped.push(format!("the RUN line on line {number} {cause}"));
            }
        }
    }
    let mut seen = HashSet::new();
    pipelines.retain(|pipeline: &Pipeline| seen.insert(pipeline.name.clone()));
    skipped.dedup();
    (pipelines, skipped)
}

pub fn expects_invalid_ir(commands: &[(usize, String)]) -> bool {
    let mut stages = commands.iter().flat_map(|(_, command)| split(command)).flatten();
    stages.any(|stage| stage.split_whitespace().next().is_some_and(|program| FOR_INVALID_IR.contains(&program)))
}

/// The pipes between `;`, `&&` and `||`, and the stages of each between `|`.
fn split(command: &str) -> Vec<Vec<String>> {
    let (mut pipes, mut stages, mut stage, mut quote) = (Vec::new(), Vec::new(), String::new(), None);
    let mut characters = command.chars().peekable();
    while let Some(c) = characters.next() {
        let is_doubled = quote.is_none() && matches!(c, '|' | '&') && characters.next_if_eq(&c).is_some();
        if is_doubled || quote.is_none() && matches!(c, '|' | ';') {
            stages.push(std::mem::take(&mut stage));
            if is_doubled || c == ';' {
                pipes.push(std::mem::take(&mut stages));
            }
            continue;
        }
        stage.push(c);
        match (quote, c) {
            (None | Some('"'), '\\') => stage.extend(characters.next()),
            (None, '\'' | '"') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
    }
    stages.push(stage);
    pipes.push(stages);
    pipes
}

/// Adds a pipeline for each `opt` in a pipe, as far as what it reads can be traced to the test.
fn follow(stages: &[String], line: usize, pipelines: &mut Vec<Pipeline>) -> Result<(), String> {
    let runs_opt = |stage: &String| !stage.contains("FileCheck") && stage.split_whitespace().any(|word| word == "opt");
    let Some(last) = stages.iter().rposition(runs_opt) else { return Ok(()) };
    if last >= MOST_STAGES {
        return Err(format!("has over {MOST_STAGES} programs in a pipe"));
    }
    let (mut carries_the_test, mut earlier) = (false, None::<Pipeline>);
    for stage in &stages[..=last] {
        let words = shlex::split(stage).ok_or("has an unclosed quote")?;
        let Some((program, words)) = words.split_first() else { continue };
        if program != "opt" && !CONVERTERS.contains(&program.as_str()) {
            return Err(if runs_opt(stage) {
                "does not start with opt".to_owned()
            } else {
                format!("gives opt the output of `{program}`")
            });
        }
        let (arguments, names_the_test) = arguments(words)?;
        if names_the_test {
            (carries_the_test, earlier) = (true, None);
        }
        if !carries_the_test {
            return Err("does not give opt the test itself".to_owned());
        }
        let names = arguments.iter().map(|it| it.trim_start_matches('-').strip_prefix("passes=").unwrap_or(it));
        let name = names.collect::<Vec<_>>().join(" ");
        if program == "opt" && !matches!(name.trim(), "" | "-passes" | "--passes") {
            let name = earlier.as_ref().map_or_else(|| name.clone(), |earlier| format!("{} | {name}", earlier.name));
            let pipeline =
                Pipeline { name, arguments, line: Some(line), earlier: earlier.map(Box::new), is_of_unit: false };
            pipelines.push(pipeline.clone());
            earlier = Some(pipeline);
        }
    }
    earlier.map(drop).ok_or_else(|| "runs no pass".to_owned())
}

/// A program's arguments without its input and output, and whether its input is the test.
fn arguments(words: &[String]) -> Result<(Vec<String>, bool), String> {
    let (mut words, mut arguments, mut names_the_test) = (words.iter(), Vec::new(), false);
    while let Some(word) = words.next() {
        let option = word.trim_start_matches('-');
        if matches!(word.as_str(), "%s" | "<%s") {
            names_the_test = true;
        } else if matches!(option, "o" | ">" | "2>") {
            words.next();
        } else if PLUMBING.contains(&option) || ["o=", ">", "2>"].iter().any(|prefix| option.starts_with(prefix)) {
        } else if word.contains('%') {
            return Err(format!("needs lit to expand `{word}`"));
        } else if reaches_outside(word) {
            return Err(format!("has `{word}`, which could reach outside the test"));
        } else {
            arguments.push(word.clone());
        }
    }
    Ok((arguments, names_the_test))
}

pub fn reaches_outside(word: &str) -> bool {
    // A word may be an option, a pipeline, or an option with a pipeline as its value.
    let names = match word.trim_start_matches('-').split_once('=') {
        Some(("passes" | "p", pipeline)) => pipeline,
        Some((option, _)) if word.starts_with('-') && !option.starts_with("passes-ep-") => option,
        _ => word,
    };
    let is_refused = |name: &str| {
        let name = name.trim_start_matches('-');
        name == "load"
            || REFUSED_STARTS.iter().any(|start| name.starts_with(start))
            || name.split('-').any(|part| REFUSED_WORDS.iter().any(|start| part.starts_with(start)))
    };
    let mut names = names.split(|c: char| !c.is_alphanumeric() && c != '-');
    word.starts_with('@') || word.contains('/') || word.contains("..") || names.any(is_refused)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pipelines(text: &str) -> (Vec<Pipeline>, Vec<String>) {
        super::pipelines(&crate::corpus::lit::directives(text, "RUN:"))
    }

    #[test]
    fn input_and_output_are_dropped_and_lines_are_joined() {
        let (found, skipped) = pipelines(
            "; RUN: opt < %s -passes='loop(licm<a;b>),dce' -S \\\r\n\
             ; RUN:   -mtriple x86_64 -o %t 2>&1|FileCheck %s\r\n\
             ; RUN: llc %s\n\
             ;RUN: opt -S --passes=gvn <%s >%t; cat %t\n\
             ; RUN: opt --passes=gvn %s -disable-output",
        );
        assert_eq!(skipped, [""; 0]);
        assert_eq!(found[0].arguments, ["-passes=loop(licm<a;b>),dce", "-mtriple", "x86_64"]);
        assert_eq!(found.iter().map(|it| &it.name).collect::<Vec<_>>(), ["loop(licm<a;b>),dce -mtriple x86_64", "gvn"]);
    }

    #[test]
    fn a_line_that_cannot_be_followed_says_why() {
        let causes = [
            ("not opt %s -passes=gvn", "does not start with opt"),
            ("opt %t -passes=gvn", "needs lit to expand `%t`"),
            ("opt %s -load-pass-plugin=a.so", "has `-load-pass-plugin=a.so`, which could reach outside the test"),
            ("opt %s -pass-remarks-output=../a", "has `-pass-remarks-output=../a`, which could reach outside the test"),
            ("opt %s -passes='gvn", "has an unclosed quote"),
            ("opt -S %s", "runs no pass"),
            ("opt -passes='' %s", "runs no pass"),
            ("sed s/a/b/ %s | opt -passes=gvn", "gives opt the output of `sed`"),
        ];
        for (command, cause) in causes {
            let skipped = vec![format!("the RUN line on line 2 {cause}")];
            assert_eq!(pipelines(&format!("\n; RUN: {command}")), (Vec::new(), skipped));
        }
    }

    #[test]
    fn no_line_gives_opt_a_path_or_a_plug_in() {
        let words = "\n; RUN: ` opt ` -passes=dce` -o ` -load` ../a` @a` %s` %t`|`;` > ` -S`\\\n; RUN:";
        crate::fuzz::texts_of(words, |text| {
            for argument in pipelines(&format!("; RUN: opt %s {text}")).0.into_iter().flat_map(|it| it.arguments) {
                assert!(!argument.contains(['/', '%']) && !argument.starts_with('@') && argument != "-load");
            }
        });
    }
}
