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
    let written = folder.read("ci/known.jsonl");
    let expected = r#"{"llrefine_baseline":2}
{"file":"../c/a.srctgt.ll","function":"src","verdict":"unsupported","digest":"a6b993945c0c62c6"}
{"file":"../c/b.srctgt.ll","function":"src","verdict":"incorrect","failure":"poison","digest":"7378a817e0d59034"}
{"file":"../c/broken.srctgt.ll","failure":"broken.srctgt.ll: expected type"}
"#;
    // Users' baselines hold these digests, so no release may change them.
    assert_eq!(written, expected);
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
        ("{\"llrefine_baseline\":3}\n", "known.jsonl:1: this llrefine reads versions 1 to 2, not version 3"),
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

#[test]
fn an_entry_for_a_run_line_covers_only_that_line_and_that_error() {
    let lines = "; RUN: opt %s -passes=no-such-pass\n; RUN: opt %s -passes=dce\n";
    let folder = Folder::with(&[("c/a.ll", &(lines.to_owned() + &increment("f", ""))), ("ci/known.jsonl", "")]);
    let gate = |crashing: &str| {
        let opt = format!("'{}/opt'", llrefine_llvm::TOOLS);
        folder.write_script("my opt", &format!("case $* in *{crashing}*) kill -s KILL $$ ;; esac\nexec {opt} \"$@\""));
        folder.run("gate c --baseline ci/known.jsonl --opt './my opt'")
    };
    folder.run(&format!("gate c {UPDATE}")).exits(0);
    gate("dce").exits(2).prints("known c/a.ll [no-such-pass]").prints("failed c/a.ll [dce]");
    gate("no-such-pass").exits(2).prints("failed c/a.ll [no-such-pass] (not the failure that the baseline has)");
    folder.write("c/a.ll", format!("; A comment moves the lines.\n{}", folder.read("c/a.ll")));
    gate("neither").exits(0);
    folder.write("c/a.ll", format!("{lines}define"));
    gate("neither").exits(2).prints("failed c/a.ll: unusable").prints("1 unusable");
}

#[test]
fn an_entry_covers_its_miscompile_under_other_names_but_no_other_miscompile() {
    let target = "@step = constant i8 2\ndefine i8 @tgt(i8 %x) {\n  %s = load i8, ptr @step\n  %y = add i8 %x, %s\n  ret i8 %y\n}\n";
    let pair = increment("src", "") + target;
    let folder = Folder::with(&[("c/a.srctgt.ll", &pair), ("ci/known.jsonl", "")]);
    folder.run(&format!("gate c {UPDATE}")).exits(0);
    let gate = |text: String, code| {
        folder.write("c/a.srctgt.ll", text);
        folder.run("gate c --shard 1/1 --report json=shard.json").exits(1);
        folder.run("merge shard.json --baseline ci/known.jsonl").exits(code);
        folder.run("gate c --baseline ci/known.jsonl").exits(code)
    };
    gate(pair.replace("add i8 %x, %s", "sub i8 %x, %s"), 1).prints("not the failure that the baseline has");
    gate(pair.replace("constant i8 2", "constant i8 3"), 1);
    gate(format!("; Edited.\n{}{}", increment("other", ""), pair.replace("%y", "%sum")).replace('\n', "\r\n"), 0);
}

#[test]
fn checking_each_pass_finds_the_same_known_failure() {
    let folder = Folder::with(&[("c/a.ll", &increment("f", "")), ("ci/known.jsonl", "")]);
    folder.write_script("buggy", &buggy_opt(ADD_NSW));
    folder.run(&format!("gate c --passes instcombine --opt ./buggy {UPDATE}")).exits(0);
    let gate = "gate c --passes instcombine --opt ./buggy --each-pass --baseline ci/known.jsonl";
    folder.run(gate).exits(0);
    folder.write_script("buggy", &buggy_opt("s/add i8/add nuw i8/"));
    folder.run(gate).exits(1);
}
