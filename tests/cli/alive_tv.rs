//! The drop-in for alive-tv.

use crate::support::*;

const CORRECT: &str = "Transformation seems to be correct!";
const INCORRECT: &str = "Transformation doesn't verify!";

fn summary([correct, incorrect, unproved, errors]: [u8; 4]) -> String {
    format!(
        "Summary:\n  {correct} correct transformations\n  {incorrect} incorrect transformations\n  \
         {unproved} failed-to-prove transformations\n  {errors} Alive2 errors\n"
    )
}

#[test]
fn it_keeps_the_lines_and_exit_codes_that_scripts_rely_on() {
    let folder = Folder::with(&[
        ("right.ll", &right()),
        ("wrong.ll", &wrong()),
        ("odd.ll", UNSUPPORTED),
        ("hard.ll", HARD),
        ("bad.ll", "define"),
    ]);
    folder.run("alive-tv right.ll").exits(0).prints("\n=>\n").prints(CORRECT).prints(&summary([1, 0, 0, 0]));
    let wrong = folder.run("alive-tv wrong.ll").exits(0).prints(INCORRECT);
    wrong.prints("ERROR: Target is more poisonous than source").prints(&summary([0, 1, 0, 0]));
    folder.run("alive-tv hard.ll -smt-to=100").exits(0).prints("ERROR: Timeout").prints(&summary([0, 0, 1, 0]));
    folder.run("alive-tv odd.ll").exits(1).prints("ERROR: Unsupported").prints(&summary([0, 0, 0, 1]));
    folder.run("alive-tv bad.ll").exits(255);
    folder.run("alive-tv absent.ll").exits(255);
    folder.run("alive-tv right.ll -no-such-flag").exits(1);
    folder.run("alive-tv -version").exits(0).prints("llrefine");
}

#[test]
fn the_binary_answers_to_that_name() {
    let folder = Folder::with(&[("a.ll", &wrong())]);
    std::os::unix::fs::symlink(BINARY, folder.path("alive-tv")).unwrap();
    assert_eq!(
        Run::of(folder.program(folder.path("alive-tv")).args(["-o", "out", "a.ll", "--quiet"])).exits(0).stdout,
        ""
    );
    assert!(folder.read("out").contains(INCORRECT) && !folder.read("out").contains("\n=>\n"));
}

#[test]
fn flags_take_any_spelling_and_the_last_one_wins() {
    let text = "define i8 @a(i8 %x) { %y = freeze i8 %x  ret i8 %y }\ndefine i8 @b(i8 %x) { ret i8 %x }";
    let folder = Folder::with(&[("a.ll", text)]);
    let run = |options: &str| {
        folder.run(&format!("alive-tv -src-fn b --src-fn=a -disable-undef-input a.ll --tgt-fn b {options}"))
    };
    run("").prints(INCORRECT);
    run("--disable-poison-input -smt-to 5000 -smt-max-mem=900 -src-unroll=2 -tgt-unroll 3").prints(CORRECT);
    run("-disable-poison-input -disable-poison-input=false").prints(INCORRECT);
    run("-tgt-fn=c").exits(1).prints("there is no definition of @c");
}

#[test]
fn one_plain_module_is_optimised() {
    let folder = Folder::with(&[("a.ll", &(increment("f", "").replace("add", "mul") + &increment("g", "")))]);
    folder.run("alive-tv a.ll").exits(0).prints("ret i8 %x").prints(&summary([2, 0, 0, 0]));
    folder.run("alive-tv a.ll -passes=dce -func g").prints("(syntactically equal)").prints(&summary([1, 0, 0, 0]));
    folder.run("alive-tv a.ll -passes=dce -always-verify").prints(&format!("{CORRECT}\n"));
}

#[test]
fn the_other_switches_do_what_they_say() {
    let always_ub = "define i8 @src() { unreachable }\ndefine i8 @tgt() { ret i8 0 }";
    let two = wrong() + &wrong().replace("@src", "@src2").replace("@tgt", "@tgt2");
    let folder =
        Folder::with(&[("right.ll", &right()), ("ub.ll", always_ub), ("two.ll", &two), ("f.ll", &increment("f", ""))]);
    folder.run("alive-tv right.ll -bidirectional").prints(CORRECT).prints("Reverse transformation doesn't verify!");
    folder.run("alive-tv f.ll f.ll -bidirectional").prints("These functions seem to be equivalent!");
    folder
        .run("alive-tv ub.ll -fail-src-ub")
        .prints("ERROR: Source function is always UB")
        .prints(&summary([0, 0, 1, 0]));
    folder.run("alive-tv two.ll").prints(&summary([0, 2, 0, 0]));
    folder.run("alive-tv two.ll -exit-on-error").prints(&summary([0, 1, 0, 0]));
}

#[test]
fn a_bounded_result_carries_a_warning() {
    let run = Folder::with(&[("a.ll", LATE_DIFFERENCE)]).run("alive-tv a.ll -src-unroll=2 -smt-to=60000");
    run.exits(0).prints("WARNING: This result is only bounded").prints(CORRECT);
}

#[test]
fn the_names_of_the_two_functions_are_prefixes() {
    let module = [("old1", ""), ("new1", "nsw"), ("old_x", "nsw"), ("new_x", ""), ("old_alone", "")];
    let folder = Folder::with(&[("a.ll", &module.map(|(name, flag)| increment(name, flag)).concat())]);
    folder.run("alive-tv a.ll -src-fn=old -tgt-fn=new").exits(0).prints(&summary([1, 1, 0, 0]));
}

#[test]
fn a_signature_mismatch_costs_one_pair_and_an_unpaired_function_none() {
    let wide = |name| increment(name, "").replace("i8", "i16");
    let folder = Folder::with(&[
        ("one.ll", &(increment("src1", "") + &wide("tgt1") + &wrong() + &increment("src2", ""))),
        ("a.ll", &(increment("f", "") + &increment("g", "") + &increment("gone", ""))),
        ("b.ll", &(wide("f") + &increment("g", "nsw") + &increment("added", ""))),
    ]);
    for files in ["one.ll", "a.ll b.ll", "a.ll b.ll -bidirectional"] {
        folder.run(&format!("alive-tv {files}")).exits(1).prints("signatures differ").prints(&summary([0, 1, 0, 1]));
    }
}

#[test]
fn different_triples_are_an_error() {
    let module = |triple| format!("target triple = \"{triple}\"\ntarget datalayout = \"e\"\n{}", increment("f", ""));
    let folder = Folder::with(&[("a.ll", &module("wasm64")), ("b.ll", &module("riscv64"))]);
    let run = folder.run("alive-tv a.ll b.ll").exits(255);
    assert!(run.stderr.contains("Modules have different target triples"), "{}", run.stderr);
}
