//! Attributes that are defined in `llrefine.toml`.

use crate::support::*;

const EVEN: &str = r#"
[attributes.even]
condition = """
define i1 @byte(i8 %x) {
  %low = and i8 %x, 1
  %even = icmp eq i8 %low, 0
  ret i1 %even
}
"""

[attributes.multiple_of]
violation = "ub"
on = ["argument"]
condition = """
define i1 @byte(i8 %x, i8 %n) {
entry:
  %is_zero = icmp eq i8 %x, 0
  br i1 %is_zero, label %done, label %divide
divide:
  %rest = urem i8 %x, %n
  %fits = icmp eq i8 %rest, 0
  br label %done
done:
  %r = phi i1 [ true, %entry ], [ %fits, %divide ]
  ret i1 %r
}
"""

[attributes.non_poison]
alias = "not_poison"

[attributes.pair]
alias = "even"
"#;

const NONNULL: &str = r#"
[attributes.nonnull]
condition = "define i1 @test(ptr %p) { %r = icmp ne ptr %p, null  ret i1 %r }"
"#;

/// `@src` and `@tgt`, each from its parameters and its body.
fn pair(source: [&str; 2], target: [&str; 2]) -> String {
    let define = |name, [parameters, body]: [&str; 2]| format!("define i8 @{name}({parameters}) {{\n{body}\n}}\n");
    format!("declare i8 @g(i8)\n{}{}", define("src", source), define("tgt", target))
}

fn verdict(text: &str, flags: &str) -> String {
    let folder = Folder::with(&[("llrefine.toml", EVEN), ("t.srctgt.ll", text)]);
    folder.run(format!("check t.srctgt.ll --format json {flags}").trim_end()).column("verdict").remove(0)
}

const LOW_BIT: &str = "%r = and i8 %x, 1\nret i8 %r";

#[test]
fn compare_and_distinguish_separate_the_two_readings() {
    let added = pair(["i8 %x", "ret i8 0"], ["i8 \"even\" %x", "ret i8 0"]);
    let frozen = pair(["i8 \"even\" %x", "%r = freeze i8 %x\nret i8 %r"], ["i8 \"even\" %x", "ret i8 %x"]);
    let folder =
        Folder::with(&[("llrefine.toml", EVEN), ("c/added.srctgt.ll", &added), ("c/frozen.srctgt.ll", &frozen)]);
    let matrix = folder.run("compare c --axis even --jobs 3").exits(0);
    matrix.prints("from even=poison to even=ub breaks 1 transform:\n  added").prints("together:\n  added\n  frozen");
    folder.run("distinguish even=poison even=ub --time-limit 3600 --save found").exits(0);
    assert_eq!(folder.run("gate found --format json").exits(0).column("verdict").len(), 4);
    folder.run("distinguish non_poison=on non_poison=off --first --time-limit 3600").exits(0).prints("\"non_poison\"");
}

#[test]
fn it_counts_wherever_it_stands() {
    let call = |attribute: &str| format!("%r = call i8 @g(i8 {attribute} %x)\nret i8 %r");
    let result = |attribute: &str| format!("%x = call {attribute} i8 @g(i8 0)\n{LOW_BIT}");
    let load = |metadata: &str| format!("%x = load i8, ptr %p{metadata}\n{LOW_BIT}");
    for (text, expected) in [
        (pair(["i8 \"even\" %x", LOW_BIT], ["i8 %x", "ret i8 0"]), "correct"),
        (pair(["i8 \"pair\" %x", LOW_BIT], ["i8 %x", "ret i8 0"]), "correct"),
        (pair(["i8 %x", LOW_BIT], ["i8 \"even\" %x", LOW_BIT]), "incorrect"),
        (pair(["i8 %x", &call("\"even\"")], ["i8 %x", &call("")]), "correct"),
        (pair(["i8 %x", &call("")], ["i8 %x", &call("\"even\"")]), "incorrect"),
        (pair(["", &result("\"even\"")], ["", "%x = call i8 @g(i8 0)\nret i8 0"]), "correct"),
        (pair(["", &result("")], ["", &result("\"even\"")]), "incorrect"),
        (pair(["ptr %p", &load(", !even !{}")], ["ptr %p", "ret i8 0"]), "correct"),
        (pair(["ptr %p", &load("")], ["ptr %p", &load(", !even !{}")]), "incorrect"),
        (pair(["i8 \"multiple_of\"=\"4\" %x", LOW_BIT], ["i8 \"multiple_of\"=\"2\" %x", "ret i8 0"]), "correct"),
        (pair(["i8 \"multiple_of\"=\"3\" %x", LOW_BIT], ["i8 %x", "ret i8 0"]), "incorrect"),
        (pair(["i8 %x", "ret i8 0"], ["i8 \"non_poison\" %x", "ret i8 0"]), "incorrect"),
        (pair(["i16 %x", "ret i8 0"], ["i16 \"even\" %x", "ret i8 0"]), "unsupported"),
        (pair(["i8 \"multiple_of\"=\"four\" %x", "ret i8 0"], ["i8 %x", "ret i8 0"]), "unsupported"),
        (pair(["i8 noundef %x", "ret i8 0"], ["i8 \"multiple_of\"=\"0\" %x", "ret i8 0"]), "unsupported"),
    ] {
        assert_eq!(verdict(&text, ""), expected, "{text}");
    }
    let added = pair(["i8 %x", "ret i8 0"], ["i8 \"non_poison\" %x", "ret i8 0"]);
    assert_eq!(verdict(&added, "--semantics non_poison=off"), "correct");
}

#[test]
fn a_simulation_neither_ignores_it_nor_gives_up() {
    let looping = |attribute: &str| {
        format!(
            "entry:\nbr label %loop\nloop:\n%i = phi i8 [ 0, %entry ], [ %n, %loop ]\n%r = call i8 @g(i8 {attribute} %i)\n\
             %n = add i8 %i, 1\n%c = icmp ult i8 %n, %x\nbr i1 %c, label %loop, label %done\ndone:\nret i8 %r"
        )
    };
    let (with, without) = (looping("\"even\""), looping(""));
    assert_eq!(verdict(&pair(["i8 %x", &with], ["i8 %x", &without]), ""), "correct");
    assert_eq!(verdict(&pair(["i8 %x", &without], ["i8 %x", &with]), ""), "incorrect");
}

#[test]
fn a_declaration_speaks_for_its_calls() {
    let text = pair(["", &format!("%x = call i8 @g(i8 0)\n{LOW_BIT}")], ["", "%x = call i8 @g(i8 0)\nret i8 0"]);
    assert_eq!(verdict(&text, ""), "incorrect");
    assert_eq!(verdict(&text.replace("declare i8", "declare \"even\" i8"), ""), "correct");
}

#[test]
fn nonnull_by_a_condition_has_the_built_in_verdicts() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/../../corpus/nonnull");
    let folder = Folder::with(&[("llrefine.toml", NONNULL), ("never.toml", &NONNULL.replace(" ne ", " uge "))]);
    let matrix = |flags: &str| {
        let json = folder.run(&format!("compare {corpus} --axis nonnull --format json {flags}")).exits(0).json();
        let cells =
            |row: &serde_json::Value| [0, 1].map(|it| (row["name"].clone(), row["results"][it]["verdict"].clone()));
        json["transforms"].as_array().unwrap().iter().map(cells).collect::<Vec<_>>()
    };
    let built_in = matrix("--no-config");
    assert_eq!(matrix("--config llrefine.toml"), built_in);
    assert_ne!(matrix("--config never.toml"), built_in);
}

#[test]
fn the_cache_follows_the_definition() {
    let text = pair(["i8 \"even\" %x", LOW_BIT], ["i8 %x", "ret i8 0"]);
    let odd = format!("\u{feff}{}", EVEN.replace("icmp eq i8 %low", "icmp ne i8 %low").replace('\n', "\r\n"));
    let folder = Folder::with(&[("llrefine.toml", EVEN), ("odd.toml", &odd), ("t.srctgt.ll", &text)]);
    folder.run("gate t.srctgt.ll --cache cache").exits(0);
    folder.run("gate t.srctgt.ll --cache cache --config odd.toml").exits(1);
}

#[test]
fn run_and_suggest_know_it() {
    let text = pair(["i8 %x", LOW_BIT], ["i8 \"even\" %x", LOW_BIT]);
    let kept = pair(["i8 %x", "%r = shl i8 %x, 1\nret i8 %r"], ["i8 %x", "%r = mul i8 %x, 2\nret i8 %r"]);
    let config = include_str!("../../examples/even/llrefine.toml");
    let folder = Folder::with(&[("llrefine.toml", config), ("t.srctgt.ll", &text), ("kept.srctgt.ll", &kept)]);
    folder.run("run t.srctgt.ll --function tgt --arg 2 --semantics even=ub").exits(0);
    folder.run("run t.srctgt.ll --function tgt --arg 3 --semantics even=ub").exits(1);
    let advice = folder.run("check t.srctgt.ll --suggest --stats").exits(1);
    advice.prints("drop `\"even\"` from the target").prints("require `\"even\"`").prints("counterexamples replayed=1");
    folder.run("check kept.srctgt.ll --suggest").exits(0).prints("add `\"even\"` to the result");
}

#[test]
fn a_string_with_no_meaning_gets_a_hint() {
    let text = pair(
        ["i8 \"non_poison\" %x, i8 \"used\" %y, i8 \"noundef\" %z", "ret i8 0"],
        ["i8 %x, i8 %y, i8 %z", "ret i8 0"],
    );
    let run = Folder::with(&[("t.srctgt.ll", &text)]).run("check t.srctgt.ll");
    run.prints("\"non_poison\" has no meaning; did you mean \"not_poison\"?")
        .prints("\"noundef\" has no meaning; did you mean noundef?")
        .prints("\"used\" has no meaning; llrefine.toml can give it one");
}

#[test]
fn a_bad_definition_is_refused() {
    let body = |text: &str| format!("condition = \"\"\"define i1 @t(i8 %x) {{\n{text}\n}}\"\"\"");
    let good = body("ret i1 true");
    for (name, definition, complaint) in [
        ("a", body("%r = add nsw i8 %x, 1\nret i1 true"), "has a flag"),
        ("a", body("%r = udiv i8 1, %x\nret i1 true"), "may divide by zero"),
        ("a", body("%r = shl i8 %x, 8\nret i1 true"), "may shift too far"),
        ("a", body("ret i1 poison"), "undef, poison or a symbol"),
        ("a", body("unreachable"), "is undefined behavior"),
        ("a", body("%r = alloca i8\nret i1 true"), "uses memory"),
        ("a", body("%r = call i1 @t(i8 %x)\nret i1 %r"), "calls something other"),
        ("a", body("br label %l\nl:\nbr label %l"), "has a loop"),
        ("a", body("ret i8 0"), "condition:2"),
        ("a", "condition = 'define i8 @t(i8 %x) { ret i8 0 }'".into(), "must return i1"),
        ("a", "condition = 'declare i1 @t(i8)'".into(), "defines no function"),
        ("a", format!("{good}\nviolation = 'trap'"), "expected one of poison, ub"),
        ("a", format!("{good}\non = ['store']"), "unknown variant `store`"),
        ("a", format!("{good}\nalias = 'noundef'"), "either a `condition` or an `alias`"),
        ("a", "alias = 'byval(i8)'".into(), "cannot be an alias"),
        ("a", "alias = 'nonnull noundef'".into(), "one attribute"),
        ("nonnull", good.clone(), "must be i1 (ptr)"),
        ("nonnull", "alias = 'noundef'".into(), "has a meaning already"),
        ("tbaa", good.clone(), "has a meaning already"),
        ("select", good.clone(), "already taken"),
        ("'a b'", good.clone(), "must start with a letter"),
    ] {
        let folder = Folder::with(&[("llrefine.toml", &format!("[attributes.{name}]\n{definition}"))]);
        folder.run("semantics").refuses(complaint);
    }
}
