//! Why LLVM could not take this reading: inlining a function would change what a call means.

use std::process::Command;

const CASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../corpus/nonnull/inline-conditional-load.srctgt.ll");

fn run(arguments: &[&str]) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_llrefine-poison-result")).args(arguments).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn inlining_a_conditional_load_becomes_incorrect() {
    assert_eq!(run(&["check", CASE]).0, Some(0));
    let (code, report) = run(&["check", CASE, "--semantics", "nonnull=poison-result"]);
    assert_eq!(code, Some(1), "{report}");
    assert!(report.contains("ptr %p = null"), "{report}");
}

#[test]
fn the_variant_has_the_whole_command_line() {
    let (_, matrix) = run(&["compare", CASE, "--axis", "nonnull"]);
    assert!(matrix.contains("to nonnull=poison-result breaks 1 transform"), "{matrix}");
    assert!(run(&["semantics"]).1.contains("A null argument makes the call do nothing"));
}
