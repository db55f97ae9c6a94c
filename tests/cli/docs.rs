//! The output shown in the documentation is the tool's. `BLESS=1 ./dev test --test cli docs` rewrites it.

use std::fs;

use crate::support::*;

const START: &str = "<!-- output: llrefine ";
const END: &str = "<!-- end -->";

fn output(arguments: &str) -> String {
    let run = Run::of(Folder::with(&[]).command(arguments).current_dir(project()));
    assert!(!run.stdout.is_empty(), "llrefine {arguments}: {}", run.stderr);
    run.stdout
}

fn assert_current(file: &str, fresh: &str) {
    if std::env::var_os("BLESS").is_some() {
        fs::write(project().join(file), fresh).unwrap();
    }
    let written = fs::read_to_string(project().join(file)).unwrap();
    let difference = written.lines().zip(fresh.lines()).find(|(old, new)| old != new);
    assert!(written == fresh, "{file} is out of date: {difference:?}. Run BLESS=1 ./dev test --test cli docs");
}

/// Runs the command in each `<!-- output: llrefine ... -->` again, and puts its output before the next `<!-- end -->`.
fn assert_outputs_are_current(file: &str) {
    let page = fs::read_to_string(project().join(file)).unwrap();
    let mut parts = page.split(START);
    let mut fresh = parts.next().unwrap().to_owned();
    assert_ne!(fresh, page, "{file} shows no output");
    for part in parts {
        let (arguments, rest) = part.split_once(" -->").unwrap();
        let mut shown = output(arguments);
        if !arguments.contains("--format markdown") {
            shown = format!("```console\n$ llrefine {arguments}\n{shown}```\n");
        }
        fresh += &format!("{START}{arguments} -->\n{shown}{END}{}", rest.split_once(END).unwrap().1);
    }
    assert_current(file, &fresh);
}

#[test]
fn the_readme_shows_a_real_counterexample() {
    assert_outputs_are_current("README.md");
}

#[test]
fn the_rules_and_matrices_are_the_tools() {
    assert_outputs_are_current("docs/semantics.md");
    assert_outputs_are_current("docs/compare.md");
    assert_outputs_are_current("docs/proposals.md");
}

#[test]
fn the_workbench_examples_are_the_tools() {
    assert_outputs_are_current("docs/workbench.md");
}

#[test]
fn the_fold_is_taken_from_idea_to_proof() {
    assert_outputs_are_current("docs/folds.md");
}

#[test]
fn the_published_schemas_are_the_tools() {
    assert_current("docs/report.schema.json", &output("schema report"));
    assert_current("docs/comparison.schema.json", &output("schema comparison"));
}
