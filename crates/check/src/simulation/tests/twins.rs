//! The cases in `tests/twins`: a valid pair for each rule of the kernel's, and the edits that the rule must refuse.
//!
//! | Line | Meaning |
//! |---|---|
//! | `== NAME` | Starts a case. What precedes the first belongs to each. A name that ends in `(whole)` gets a verdict |
//! | `fn HEADER` | The header of the bodies that follow, with `@_` for `@src` or `@tgt` |
//! | `src BODY`, `tgt BODY`, `def BODY` | A function, with `; ` between its lines, perhaps after `HEADER {; ` |
//! | `before`, `after` | Start what only the source's module has, and what only the target's has |
//! | `tgt = EDITS`, `after = EDITS` | The source's function or module, edited |
//! | `; under SPEC` | The semantics |
//! | `; within UNITS` | A larger budget for the solver |
//! | `+ EDITS` | A twin that is proved too |
//! | `- EDITS` | A twin that is `incorrect` |
//! | `? EDITS` | A twin that the rule must refuse, though there may be no counterexample |
//!
//! Any other line is IR. Edits are joined by ` && `. `OLD => NEW` changes the last `OLD`, `^OLD => NEW` the last before
//! the target, and `*OLD => NEW` each.

use super::{Case, only_cases, project};
use crate::Verdict;

fn edited(mut text: String, edits: &str) -> Result<String, String> {
    for edit in edits.split(" && ").filter(|it| !it.is_empty()) {
        let (marked, new) = edit.split_once(" =>").ok_or("no arrow")?;
        let (old, new) = (marked.trim_start_matches(['*', '^']), new.trim_start());
        let target = text.rfind("\ntgt ").or_else(|| text.rfind("\nafter")).filter(|_| marked.starts_with('^'));
        let start = text[..target.unwrap_or(text.len())].rfind(old).ok_or_else(|| format!("no `{old}`"))?;
        if marked.starts_with('*') {
            text = text.replace(old, new);
        } else {
            text.replace_range(start..start + old.len(), new);
        }
    }
    Ok(text)
}

/// A case with the header of each function and the text of each copy written out.
fn written_out<'t>(lines: impl Iterator<Item = &'t str>) -> Result<String, String> {
    let (mut text, mut header) = (String::new(), "");
    for line in lines {
        let (key, rest) = line.split_once(' ').unwrap_or((line, ""));
        let copy = |start: &str| {
            let (_, original) = text.rsplit_once(start).ok_or("nothing to copy")?;
            edited(original.to_owned(), rest.trim_start_matches('=').trim_start())
        };
        let line = match (key, rest.starts_with('=')) {
            ("fn", _) => {
                header = rest;
                continue;
            }
            ("tgt", true) => format!("tgt {}", copy("\nsrc ")?),
            ("after", true) => format!("after{}", copy("\nbefore")?),
            ("src" | "tgt" | "def", _) if !rest.contains(" {; ") => format!("{key} {header} {{; {rest}"),
            _ => line.to_owned(),
        };
        text += &format!("\n{line}");
    }
    Ok(text)
}

fn read(text: &str) -> Result<Case, String> {
    let (mut modules, mut shared) = (vec![String::new()], String::new());
    for line in text.lines() {
        let last = modules.len() - 1;
        match line.split_once(' ').unwrap_or((line, "")) {
            (key @ ("src" | "tgt" | "def"), rest) => {
                let function = rest.replace("@_", &format!("@{key}")).replacen("{; ", "{; entry:; ", 1);
                modules[last] += &format!("define {}\n}}\n", function.replace("; ", "\n"));
            }
            ("before", _) => shared = std::mem::take(&mut modules[0]),
            ("target", _) => modules[last].insert_str(0, &format!("{line}\n")),
            ("after", _) => modules.push(String::new()),
            _ => modules[last] += &format!("{line}\n"),
        }
    }
    let modules: Vec<_> = modules.into_iter().map(|own| shared.clone() + &own).collect();
    let spec = text.lines().rev().find_map(|line| line.strip_prefix("; under ")).unwrap_or_default();
    let mut case = Case::new(&Vec::from_iter(modules.iter().map(String::as_str)), spec).map_err(|it| it.to_string())?;
    case.options.budget =
        text.lines().find_map(|line| line.strip_prefix("; within ")?.parse().ok()).or(case.options.budget);
    Ok(case)
}

/// Gives `judge` each case and twin that is checked whole, or each that is not, with its mark.
fn assert_each(is_taken: impl Fn(bool, &str) -> bool, judge: impl Fn(&Case, &str) -> Result<(), String>) {
    let (only, mut faults, mut count) = (only_cases(), Vec::new(), 0);
    for entry in std::fs::read_dir(project().join("crates/check/tests/twins")).unwrap() {
        let file = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let (prelude, blocks) = file.split_once("\n== ").unwrap();
        for (name, block) in blocks.split("\n== ").filter_map(|it| it.split_once('\n')) {
            if only.as_ref().is_some_and(|only| only.iter().all(|it| it != name)) {
                continue;
            }
            let is_twin = |line: &&str| ["+ ", "- ", "? "].iter().any(|mark| line.starts_with(mark));
            let (twins, lines): (Vec<_>, Vec<_>) = block.lines().partition(is_twin);
            let text = written_out(prelude.lines().chain(lines));
            count += 1;
            for (mark, edits) in ["+ "].into_iter().chain(twins).filter_map(|it| it.split_once(' ')) {
                if is_taken(name.ends_with("(whole)"), mark)
                    && let Err(why) = text.clone().and_then(|it| judge(&read(&edited(it, edits)?)?, mark))
                {
                    faults.push(format!("{name}: {mark} {edits}: {why}"));
                }
            }
        }
    }
    assert!(count > 0 && faults.is_empty(), "of {count} cases:\n{}", faults.join("\n"));
}

#[test]
fn each_rule_proves_its_cases_and_refuses_their_twins() {
    assert_each(
        |is_whole, _| !is_whole,
        |case, mark| match (case.simulates_all(), mark) {
            (outcome, "+") => outcome,
            (Ok(()), _) => Err("it has a simulation".into()),
            (Err(_), _) => Ok(()),
        },
    );
}

#[test]
fn the_verdicts_are_as_marked() {
    let judge = |case: &Case, mark: &str| match (case.verdict(), mark) {
        (Verdict::Correct, "+") | (Verdict::Incorrect, "-") => Ok(()),
        (verdict, "?") if verdict != Verdict::Correct => Ok(()),
        (verdict, _) => Err(format!("it is {verdict}")),
    };
    // A check needs the deep stack that a worker has.
    let thread = std::thread::Builder::new().stack_size(1 << 28);
    thread.spawn(move || assert_each(|is_whole, mark| is_whole || mark == "-", judge)).unwrap().join().unwrap();
}
