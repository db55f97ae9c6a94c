//! `check --suggest`.

use serde_json::Value;

use crate::support::*;

fn advice(files: &[&str]) -> Value {
    let folder = Folder::with(&Vec::from_iter(["a.ll", "b.ll"].into_iter().zip(files.iter().copied())));
    let names = ["a.ll", "b.ll"][..files.len()].join(" ");
    let run = folder.run(&format!("check {names} --suggest --timeout 100 --format json"));
    run.json()["results"][0]["advice"].take()
}

fn descriptions(changes: &Value) -> Vec<&str> {
    changes.as_array().unwrap().iter().map(|change| change["description"].as_str().unwrap()).collect()
}

/// Each repair on one line, but for those that only narrow the transform.
fn repairs(files: &[&str]) -> Vec<String> {
    let repairs = advice(files)["repairs"].take();
    let edits = |repair: &&Value| !["precondition", "flag"].contains(&repair["changes"][0]["action"].as_str().unwrap());
    repairs
        .as_array()
        .unwrap()
        .iter()
        .filter(edits)
        .map(|repair| descriptions(&repair["changes"]).join(" and "))
        .collect()
}

#[test]
fn it_drops_the_flag_that_is_at_fault_and_no_other() {
    let [source, target] = [increment("f", "nuw"), increment("f", "nuw nsw")];
    assert_eq!(repairs(&[&source, &target]), ["drop `nsw` from the target"]);
    Folder::with(&[("a.ll", &wrong())]).run("check a.ll --suggest").exits(1).prints("1. drop `nsw` from the target");
}

#[test]
fn it_joins_changes_when_no_one_is_enough() {
    let source = "define i8 @f(i8 %0) {\r\n  %2 = add i8 %0, 1\r\n  %3 = lshr exact i8 %2, 1\r\n  ret i8 %3\r\n}";
    let target = source.replace("add", "add nuw nsw");
    assert_eq!(repairs(&[source, &target]), ["drop `nuw` from the target and drop `nsw` from the target"]);
    let target = source.replace("add", "add nuw").replace("%0)", "noundef %0)");
    assert_eq!(repairs(&[source, &target]), ["drop `noundef` from the target and drop `nuw` from the target"]);
}

#[test]
fn it_reaches_metadata_alignment_and_attribute_groups() {
    let source =
        "define i8 @f(ptr %p) #0 {\n  %v = load i8, ptr %p, align 1\n  ret i8 %v\n}\nattributes #0 = { nounwind }";
    let edits = [
        ("align 1", "align 1, !noundef !{}", "drop `!noundef !0` from the target"),
        ("align 1", "align 4", "weaken `align 4` to `align 1` in the target"),
        ("nounwind", "nounwind memory(none)", "drop `memory(none)` from the target"),
    ];
    for (old, new, repair) in edits {
        assert_eq!(repairs(&[source, &source.replace(old, new)])[0], repair);
    }
}

#[test]
fn it_offers_a_freeze_a_precondition_and_a_semantics() {
    let text = "define i8 @src(i8 %\"a b\") { %r = mul i8 %\"a b\", 2  ret i8 %r }
        define i8 @tgt(i8 %0) { %r = add i8 %0, %0  ret i8 %r }";
    let expected = [
        "freeze %0 in the target",
        "require `noundef` of the source's parameter %\"a b\"",
        "adopt the semantics undef=off",
    ];
    assert_eq!(repairs(&[text]), expected);
}

#[test]
fn an_assume_needs_not_poison() {
    let case = std::fs::read_to_string(project().join("corpus/nonnull/insert-assume.srctgt.ll")).unwrap();
    let found = advice(&[&case]);
    let lines: Vec<_> =
        found["repairs"].as_array().unwrap().iter().map(|repair| &repair["changes"][0]["line"]).collect();
    assert!(lines.contains(&&"call void @f(ptr nonnull \"not_poison\" %p)".into()), "{found:#}");
}

#[test]
fn a_wrong_constant_has_no_repair() {
    assert_eq!(repairs(&[&increment("f", ""), &increment("f", "").replace(", 1", ", 2")]), [""; 0]);
}

#[test]
fn a_correct_target_is_told_what_else_it_could_carry() {
    let found = advice(&[&right()]);
    let additions = descriptions(&found["additions"]);
    assert!(additions.contains(&"add `nsw` to %y") && additions.contains(&"add `memory(none)` to the function"));
    assert!(!additions.iter().any(|it| it.contains("nuw") || it.contains("noundef")), "{additions:?}");
}

#[test]
fn additions_that_are_wrong_together_are_not_both_listed() {
    // Any value will do where the source is poison: `nsw` makes it poison again, and `noundef` says that it is not.
    let text = "define i8 @src(i8 noundef %x) { %y = add nsw i8 %x, 1  ret i8 %y }
        define i8 @tgt(i8 noundef %x) { %y = add i8 %x, 1  ret i8 %y }";
    let found = advice(&[text]);
    let additions = descriptions(&found["additions"]);
    assert!(additions.contains(&"add `nsw` to %y") && !additions.contains(&"add `noundef` to the result"));
    let found = advice(&[&text.replace("add nsw", "add")]);
    assert!(descriptions(&found["additions"]).contains(&"add `noundef` to the result"));
}
