//! `llrefine compare`.

use serde_json::json;

use crate::support::*;

fn nonnull_cases(names: [&str; 4], options: &str) -> Run {
    let mut command = Folder::with(&[]).command(&format!("compare --axis nonnull {options}"));
    Run::of(command.current_dir(project().join("corpus/nonnull")).args(names.map(|name| format!("{name}.srctgt.ll"))))
}

#[test]
fn neither_reading_of_nonnull_allows_all_four_transforms() {
    let names = ["propagate-other-use", "infer-from-inbounds", "insert-assume", "dead-argument"];
    nonnull_cases(names, "").exits(0).prints("No semantics allows all 4 transforms.");
    let conclusion = &nonnull_cases(names, "--format json").json()["conclusion"];
    assert_eq!((&conclusion["allow_all"], conclusion["conflict"].as_array().unwrap().len()), (&json!([]), 2));
}

#[test]
fn with_not_poison_the_poison_reading_allows_all_four() {
    let names = ["propagate-not-poison", "infer-from-inbounds", "insert-assume-not-poison", "dead-argument"];
    nonnull_cases(names, "").exits(0).prints("This semantics allows all 4 transforms:\n  nonnull=poison\n");
}

#[test]
fn rows_that_differ_come_first_and_only_they_are_checked_again() {
    let folder = Folder::with(&[("a.srctgt.ll", &right()), ("b.srctgt.ll", NEEDS_UB)]);
    let matrix = folder.run("compare . --axis nonnull --axis select --format json").exits(0).json();
    assert_eq!(matrix["semantics"][1]["name"], "nonnull=poison,select=either-arm");
    assert_eq!([&matrix["transforms"][0]["name"], &matrix["transforms"][1]["name"]], ["b", "a"]);
    assert_eq!(
        matrix["conclusion"]["allow_all"],
        json!(["nonnull=ub,select=chosen-arm", "nonnull=ub,select=either-arm"])
    );
    assert_eq!(matrix["reused"], 3 + 2);
}

#[test]
fn a_vacuous_proof_is_marked() {
    let text = "declare void @f(ptr)
        define i8 @src() { call void @f(ptr nonnull null)  ret i8 0 }
        define i8 @tgt() { call void @f(ptr nonnull null)  ret i8 1 }";
    let folder = Folder::with(&[("a.srctgt.ll", text)]);
    folder
        .run("compare . --semantics llvm-22 --semantics ub-attributes --format markdown")
        .exits(0)
        .prints("| Transform | `llvm-22` | `ub-attributes` |")
        .prints("| `a` | **incorrect** | **vacuous** |");
}

#[test]
fn with_passes_it_shows_what_a_proposal_would_break() {
    let text = "define i8 @pick(i8 %x, i8 %y) { %r = select i1 true, i8 %x, i8 %y  ret i8 %r }
        define i8 @flatten(i1 %c, i8 %x, i8 %y) {
        entry: br i1 %c, label %then, label %end
        then: br label %end
        end: %r = phi i8 [ %x, %then ], [ %y, %entry ]
          ret i8 %r
        }";
    Folder::with(&[("a.ll", text)])
        .run("compare a.ll --passes simplifycfg --axis select")
        .exits(0)
        .prints("Moving from select=chosen-arm to select=either-arm breaks 1 transform:\n  a @flatten\n");
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::with(&[("a.srctgt.ll", &right())]);
    folder.run("compare .").refuses("two different semantics");
    folder.run("compare . --axis nonul").refuses("unknown axis `nonul`");
    folder.run("compare . --axis nonnull --format junit").refuses("not junit");
    folder.run("compare . --axis nonnull,align,range,undef,select,nofree,byval").refuses("at most 64");
}
