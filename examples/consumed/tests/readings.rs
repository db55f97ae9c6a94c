//! The axis has the whole command line, in every worker.

use std::process::Command;

fn succeeds(arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_llrefine-consumed"));
    let output = command.args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{printed}");
    printed
}

#[test]
fn the_cases_have_their_verdicts() {
    succeeds("gate cases --no-cache --jobs 3");
    assert!(succeeds("compare cases --axis consumed").contains("to consumed=readable breaks 1 transform"));
}

#[test]
fn a_search_tells_the_readings_apart() {
    let witness = succeeds("distinguish consumed=gone consumed=readable --first --time-limit 3600");
    assert!(witness.contains("it reads an object that has been \"consumed\""), "{witness}");
}
