//! LLVM's regression tests as a corpus.

use crate::support::*;

/// Gates a test with an opt whose `instcombine` miscompiles it, beside a pair that is correct.
fn gate(header: &str, options: &str) -> Run {
    let test = format!("{header}\n{}", increment("f", ""));
    let folder = Folder::with(&[("c/a.ll", &test), ("c/b.srctgt.ll", &right())]);
    folder.write_script("buggy", &buggy_opt(ADD_NSW));
    folder.run(&format!("gate c --opt ./buggy {options}"))
}

#[test]
fn a_test_runs_only_where_lit_would_expect_it_to_pass() {
    let gate = |condition| gate(&format!("; {condition}\n; RUN: opt %s -passes=instcombine"), "");
    let excused = [
        "REQUIRES: no-such-feature",
        "REQUIRES: z80-registered-target",
        "UNSUPPORTED: system-windows || target={{.*}}-linux{{.*}}",
        "XFAIL: *",
        "XFAIL: !system-windows",
    ];
    for condition in excused {
        gate(condition).exits(0).prints(&format!("skipped c/a.ll: unusable: `{condition}` on line 1"));
    }
    for condition in
        ["REQUIRES: shell, x86-registered-target", "UNSUPPORTED: system-windows", "XFAIL: target=z80{{.*}}"]
    {
        gate(condition).exits(1);
    }
    gate("REQUIRES: shell &&").exits(2).prints("a.ll:1: `shell &&` is not a condition");
}

#[test]
fn each_opt_in_a_pipe_is_checked() {
    let cases = [
        ("llvm-as < %s | opt -passes=instcombine | llvm-dis | FileCheck %s", vec!["instcombine"]),
        ("llvm-as %s -o - | llvm-dis | opt -S | opt -passes=instcombine", vec!["instcombine"]),
        ("opt %s -passes=dce|opt -passes=instcombine -S", vec!["dce", "dce | instcombine"]),
        ("opt %s -passes=dce -o %t && opt %s -passes=instcombine", vec!["dce", "instcombine"]),
    ];
    for (command, mut passes) in cases {
        passes.push("null");
        for options in ["--format json", "--format json --each-pass"] {
            assert_eq!(gate(&format!("; RUN: {command}"), options).exits(1).column("passes"), passes);
        }
    }
    gate("; RUN: opt %s -passes=nothing | opt -passes=dce", "").exits(2).prints("1 unusable");
}

#[test]
fn a_run_line_cannot_open_a_viewer_or_write_outside_its_folder() {
    let options = [
        "-passes=view-cfg",
        "-passes 'function(dce,view-dom-only)'",
        "-p=dot-cfg",
        "-passes='default<O2>' -passes-ep-peephole=view-cfg",
        "-passes=dce -pgo-view-counts=graph",
        "-passes=dce -print-after-all -ir-dump-directory=..",
        "-passes=dce -print-after-all -ir-dump-directory ..",
        "-passes=insert-gcov-profiling",
    ];
    let lines: String = options.iter().map(|options| format!("; RUN: opt %s {options}\n")).collect();
    let folder = Folder::with(&[("a.ll", &(lines + &increment("f", ""))), ("b.srctgt.ll", &right())]);
    folder.write_script("recorder", "[ \"$1\" = --version ] || touch \"$HOME/ran\"; cat");
    let run = folder.run("gate . --opt ./recorder").exits(0);
    assert_eq!(run.stdout.matches("could reach outside the test").count(), options.len(), "{}", run.stdout);
    assert!(!folder.path("ran").exists());
}

#[test]
fn a_repeated_error_is_printed_once_with_its_count() {
    let test = format!("; RUN: opt %s -passes=nothing\n{}", increment("f", ""));
    let folder = Folder::with(&[("a.ll", &test), ("b.ll", &test), ("c.ll", &test)]);
    for format in ["text", "github", "markdown", "html"] {
        let run = folder.run(&format!("gate . --format {format}")).exits(2).prints("3 times").prints("c.ll");
        assert_eq!(run.stdout.matches("unknown pass name").count(), 1, "{}", run.stdout);
    }
}

#[test]
fn each_failure_prints_a_command_that_reruns_it_alone() {
    let lines = "; RUN: opt %s -passes=dce\n; RUN: opt %s -passes=instcombine\n; RUN: opt %s -passes=nothing\n";
    let test = lines.to_owned() + &increment("\"$f g\"", "") + &increment("fine", "nsw");
    let folder = Folder::with(&[("-it's $a test.ll", &test), ("new\nline.srctgt.ll", &wrong())]);
    folder.write_script("my opt", &buggy_opt(ADD_NSW));
    let run = folder.run("gate . --opt './my opt' --no-undef-inputs").exits(1);
    let rerun = |command: &str| {
        let script = format!("llrefine() {{ \"$0\" \"$@\"; }}; {command}");
        Run::of(folder.program("bash").args(["-c", &script, BINARY]))
    };
    let reruns: Vec<_> = run.stdout.lines().filter_map(|line| line.strip_prefix("  rerun: ")).map(rerun).collect();
    let [line, pair, error] = <[Run; 3]>::try_from(reruns).unwrap();
    line.exits(1).prints("@$f g [instcombine]").prints("The gate fails: 1 failed\n").prints("Undef inputs were not");
    pair.exits(1).prints("The gate fails: 1 failed\n");
    error.exits(2).prints("unknown pass name").prints("The gate fails: 1 unusable\n");
}
