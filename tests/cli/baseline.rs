//! Known failures.

use crate::support::*;

const UPDATE: &str = "--baseline ci/known.jsonl --update-baseline";

fn adopted() -> Folder {
    let folder = Folder::with(&[
        ("c/b.srctgt.ll", &wrong()),
        ("c/a.srctgt.ll", UNSUPPORTED),
        ("c/broken.srctgt.ll", "define"),
        ("ci/known.jsonl", ""),
    ]);
    folder.run(&format!("gate c {UPDATE}")).exits(0);
    folder
}

#[test]
fn the_file_is_versioned_sorted_and_relative_to_itself() {
    let folder = adopted();
    let expected = r#"{"llrefine_baseline":1}
{"file":"../c/a.srctgt.ll","function":"src","verdict":"unsupported"}
{"file":"../c/b.srctgt.ll","function":"src","verdict":"incorrect"}
{"file":"../c/broken.srctgt.ll"}
"#;
    assert_eq!(folder.read("ci/known.jsonl"), expected);
    folder.write("ci/known.jsonl", format!("\u{feff}{}", expected.replace('\n', "\r\n")));
    Run::of(folder.command("gate . --baseline ../ci/known.jsonl").current_dir(folder.path("c"))).exits(0);
}

#[test]
fn a_new_or_worse_failure_fails_and_a_fixed_one_is_reported() {
    let folder = adopted();
    folder.write("llrefine.toml", "[gate]\nbaseline = \"ci/known.jsonl\"");
    folder.write("c/b.srctgt.ll", right());
    folder.run("gate c").exits(0).prints("fixed ../c/b.srctgt.ll: @src was incorrect");
    folder.write("c/a.srctgt.ll", wrong());
    folder.write("c/new.srctgt.ll", wrong());
    folder.run("gate c").exits(1).prints("failed c/a.srctgt.ll").prints("failed c/new.srctgt.ll");
}

#[test]
fn an_update_keeps_what_it_did_not_look_at_unless_the_file_is_gone() {
    let folder = adopted();
    folder.write("c/b.srctgt.ll", right());
    std::fs::remove_file(folder.path("c/broken.srctgt.ll")).unwrap();
    folder.run(&format!("gate c/b.srctgt.ll {UPDATE}")).exits(0);
    let known = folder.read("ci/known.jsonl");
    assert_eq!((known.lines().count(), known.contains("a.srctgt.ll")), (2, true), "{known}");
}

#[test]
fn a_baseline_that_cannot_be_read_is_left_alone() {
    let folder = adopted();
    let cases = [
        ("{\"llrefine_baseline\":2}\n", "known.jsonl:1: this llrefine reads version 1, not version 2"),
        ("{\"llrefine_baseline\":1}\n<<<<<<< HEAD\n", "known.jsonl:2: "),
        ("my notes\n", "known.jsonl:1: this is not a baseline"),
    ];
    for (text, message) in cases {
        folder.write("ci/known.jsonl", text);
        folder.run(&format!("gate c {UPDATE}")).refuses(message);
        assert_eq!(folder.read("ci/known.jsonl"), text);
    }
    folder.run("gate c --baseline absent").refuses("--update-baseline creates it");
    folder.run("gate c --update-baseline").refuses("needs --baseline");
}
