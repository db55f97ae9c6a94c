//! `EXPECT` lines as people type them.

use crate::support::*;

/// Gates a correct pair, which fails if the comment is taken to expect `incorrect`.
fn gate(comment: &str) -> Run {
    Folder::with(&[("a.srctgt.ll", &format!("{comment}\n{}", right()))]).run("gate .")
}

#[test]
fn what_is_clear_is_honoured() {
    let comments = [
        "; expect: incorrect",
        ";;Expect : INCORRECT",
        "; EXPECT incorrect",
        "; expect(nonnull=ub) incorrect",
        "; EXPECT: incorrect ; since the flag is dropped",
        "@g = global i8 0 ; EXPECT: incorrect",
        "; first\r; EXPECT: incorrect",
        "; RUN: opt %s | FileCheck %s --check-prefix=UNEXPECTED\n; EXPECT: incorrect",
        "; RUN: opt %s | FileCheck %s --check-prefix=EXPECT\n; EXPECT: ret i8\n; EXPECT(alive2): incorrect",
    ];
    for comment in comments {
        gate(comment).exits(3).prints("but incorrect was expected");
    }
}

#[test]
fn what_is_unclear_is_refused() {
    let comments = [
        "; EXPECT(nonnull=ub: incorrect",
        "; expect nonnull=ub): incorrect",
        "; expect: incorect",
        "; expect incorect",
        "; expect: should be incorrect",
        "; EXPECT",
        "; EXPECT = incorrect",
        "; EXPECTED: incorrect",
        "; EXEPCT: incorrect",
    ];
    for comment in comments {
        gate(comment).exits(2).prints(&format!("a.srctgt.ll:1: `{}` is not", &comment[2..]));
    }
}

#[test]
fn prose_and_strings_are_left_alone() {
    let comments = [
        "; Expect correct handling of the flag.",
        "; Expect: the flag is dropped",
        "; expected result is 1",
        "@s = constant [19 x i8] c\"; EXPECT: incorrect\"",
    ];
    for comment in comments {
        gate(comment).exits(0);
    }
}

#[test]
fn a_line_in_the_target_counts() {
    let folder = Folder::with(&[
        ("a.src.ll", &increment("f", "")),
        ("a.tgt.ll", &format!("; EXPECT: incorrect\n{}", increment("f", ""))),
    ]);
    folder.run("gate .").exits(3).prints("but incorrect was expected");
    folder.write("a.src.ll", format!("; EXPECT: correct\n{}", increment("f", "")));
    folder.run("gate .").exits(2).prints("a.tgt.ll:1: an earlier line expects correct");
}

#[test]
fn a_file_is_always_checked_under_the_runs_semantics() {
    let folder = Folder::with(&[("a.srctgt.ll", &format!("; EXPECT(nonnull=ub): correct\n{NEEDS_UB}"))]);
    folder.run("gate .").exits(1).prints("2 results: 1 correct, 1 incorrect (1 under an EXPECT line's semantics)");
    folder.run("gate . --semantics nonnull=ub").exits(0).prints("1 result: 1 correct");
}
