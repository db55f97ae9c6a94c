//! The pipelines in the `; RUN: opt ...` lines of an LLVM regression test.

use crate::engine::Pipeline;

/// Words that end `opt`'s part of a line.
const SEPARATORS: [&str; 4] = ["|", "&&", "||", ";"];

/// Options about input and output, which llrefine supplies itself.
const PLUMBING: [&str; 6] = ["S", "f", "disable-output", "", "2>&1", "<"];

/// A test is data. These options would let it load code, run a program or read more options.
const REFUSED: [&str; 5] = ["load", "exec-on-ir-change", "print-changed", "view-", "dot-"];

/// The pipelines that can be run, and why each other `opt` line cannot.
pub fn pipelines(text: &str) -> (Vec<Pipeline>, Vec<String>) {
    let (mut pipelines, mut skipped) = (Vec::new(), Vec::new());
    for (number, command) in commands(text) {
        match pipeline(&command) {
            Ok(Some(pipeline)) if !pipelines.contains(&pipeline) => pipelines.push(pipeline),
            Ok(_) => {}
            Err(cause) => skipped.push(format!("the RUN line on line {number} {cause}")),
        }
    }
    (pipelines, skipped)
}

/// Each command with its first line's number. A backslash continues it on the next `RUN` line.
fn commands(text: &str) -> Vec<(usize, String)> {
    let mut commands: Vec<(usize, String)> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let comment = line.trim_start().strip_prefix(';').unwrap_or_default();
        let Some(part) = comment.trim_start_matches([';', ' ', '\t']).strip_prefix("RUN:") else { continue };
        match commands.last_mut() {
            Some((_, command)) if command.ends_with('\\') => {
                command.pop();
                command.extend([" ", part.trim()]);
            }
            _ => commands.push((number, part.trim().to_owned())),
        }
    }
    commands
}

/// Puts spaces around the pipes and semicolons outside quotes, which need none in a shell.
fn separate(command: &str) -> String {
    let mut quote = None;
    let spaced = |c: char| {
        match (quote, c) {
            (None, '|' | ';') => return format!(" {c} "),
            (None, '\'' | '"') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
        c.to_string()
    };
    command.chars().map(spaced).collect()
}

fn pipeline(command: &str) -> Result<Option<Pipeline>, String> {
    if !command.split_whitespace().any(|word| word == "opt") {
        return Ok(None);
    }
    let words = shlex::split(&separate(command)).ok_or("has an unclosed quote")?;
    let mut words = words.into_iter().take_while(|word| !SEPARATORS.contains(&word.as_str()));
    if words.next().as_deref() != Some("opt") {
        return Err("does not start with opt".to_owned());
    }
    let (mut arguments, mut reads_the_test) = (Vec::new(), false);
    while let Some(word) = words.next() {
        let option = word.trim_start_matches('-');
        if matches!(word.as_str(), "%s" | "<%s") {
            reads_the_test = true;
        } else if matches!(option, "o" | ">" | "2>") {
            words.next();
        } else if PLUMBING.contains(&option) || ["o=", ">", "2>"].iter().any(|prefix| option.starts_with(prefix)) {
        } else if word.contains('%') {
            return Err(format!("needs lit to expand `{word}`"));
        } else if word.starts_with('@') || word.contains('/') || REFUSED.iter().any(|it| option.starts_with(it)) {
            return Err(format!("has `{word}`, which could reach outside the test"));
        } else {
            arguments.push(word);
        }
    }
    if !reads_the_test {
        return Err("does not give opt the test itself".to_owned());
    }
    let names: Vec<_> =
        arguments.iter().map(|it| it.trim_start_matches('-').strip_prefix("passes=").unwrap_or(it)).collect();
    match names.is_empty() {
        true => Err("runs no pass".to_owned()),
        false => Ok(Some(Pipeline { name: names.join(" "), arguments })),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_and_output_are_dropped_and_lines_are_joined() {
        let (found, skipped) = pipelines(
            "; RUN: opt < %s -passes='loop(licm<a;b>),dce' -S \\\r\n\
             ; RUN:   -mtriple x86_64 -o %t 2>&1|FileCheck %s\r\n\
             ; RUN: llc %s\n\
             ;RUN: opt -S --passes=gvn <%s >%t; opt %t\n\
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
                assert!(!argument.contains(['/', '%']) && !argument.starts_with('@') && !argument.starts_with("-load"));
            }
        });
    }
}
