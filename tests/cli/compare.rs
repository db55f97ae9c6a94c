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

const INFERRED: &str = "
declare void @use(ptr)
declare void @other(i32)

define i32 @f(ptr %p, i64 %i, i32 %x) {
  %y = mul i32 %x, 8
  call void @other(i32 %y)
  %q = getelementptr inbounds nuw i8, ptr %p, i64 4
  call void @use(ptr %q)
  %z = add i32 %y, 0
  ret i32 %z
}

define i32 @g(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}
";

#[test]
fn the_cost_of_a_reading_is_counted_by_pass_with_a_reduced_example() {
    let folder = Folder::with(&[("m.ll", INFERRED)]);
    let command =
        "compare m.ll --passes instsimplify,instcombine --each-pass --axis nonnull --reduce-time 3600 --timeout 3600";
    let cost = folder.run(&format!("{command} --format json")).exits(0).json()["cost"].clone();
    assert_eq!((cost["steps"].as_u64(), cost["checked_again"].as_u64()), (Some(3), Some(1)));
    assert_eq!(cost["readings"][1]["made_incorrect"], serde_json::json!({ "InstCombinePass": 1 }));
    let [source, target] =
        ["source", "target"].map(|it| cost["readings"][1]["causes"][0]["example"][it].as_str().unwrap());
    assert!(target.contains("nonnull") && !target.contains("@other"), "{target}");
    let example = Folder::with(&[("a.ll", source), ("b.ll", target)]);
    example.run("check a.ll b.ll").exits(0);
    example.run("check a.ll b.ll --semantics nonnull=ub").exits(1);
    folder
        .run(command)
        .prints("nonnull=ub makes 1 step incorrect:\n  1 InstCombinePass")
        .prints("makes 0 steps correct.");
}

#[test]
fn undecided_rows_are_counted_with_their_reasons() {
    let text = "define void @src() novel(1) {\n ret void\n}\ndefine void @tgt() novel(2) {\n ret void\n}";
    let run = Folder::with(&[("t.srctgt.ll", text)]).run("compare t.srctgt.ll --axis nonnull").exits(3);
    run.prints("Some semantics leaves 1 transform undecided:\n  1 unknown: ");
}
