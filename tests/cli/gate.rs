//! What `llrefine gate` takes as a corpus, and what its policy lets through.

use crate::support::*;

#[test]
fn it_takes_every_kind_of_file_and_lists_the_rest() {
    let test = "; RUN: opt < %s -passes=instcombine -S | FileCheck %s --check-prefix=EXPECT\r\n; EXPECT: shl\r\n";
    let folder = Folder::with(&[
        ("c/a.srctgt.ll", &right()),
        ("c/deep/b.1.src.ll", &increment("f", "nsw")),
        ("c/deep/b.1.tgt.ll", &increment("f", "")),
        ("c/plain.ll", &increment("g", "")),
        ("c/test.ll", &(test.to_owned() + &increment("h", ""))),
        ("c/notes.txt", "not IR"),
        ("c/.hidden/d.srctgt.ll", &wrong()),
    ]);
    std::os::unix::fs::symlink("..", folder.path("c/deep/up")).unwrap();
    let run = folder.run("gate c ./c/a.srctgt.ll c/deep/b.1.tgt.ll --format json").exits(0);
    assert_eq!(run.column("file"), ["c/a.srctgt.ll", "c/deep/b.1.src.ll", "c/test.ll"]);
    assert_eq!(run.column("passes"), ["null", "null", "instcombine"]);
    let skipped = &run.json()["unusable"][0];
    assert_eq!([&skipped["file"], &skipped["status"]], ["c/plain.ll", "skipped"]);
    let run = folder.run("gate c --passes dce --format json").exits(0);
    assert_eq!(run.column("passes"), ["null", "null", "dce", "dce"]);
}

#[test]
fn a_run_line_never_reaches_a_shell() {
    let folder = Folder::with(&[]);
    let lines =
        "; RUN: opt %s -passes=dce -o out.ll; touch ran\n; RUN: opt %s -passes=dce -pass-remarks-output=remarks\n";
    folder.write("a.ll", lines.to_owned() + &increment("f", ""));
    assert_eq!(folder.run("gate a.ll --no-cache --format json").exits(0).column("verdict"), ["correct"; 2]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn expectations_cut_both_ways() {
    let both = format!("; EXPECT: incorrect\r\n; EXPECT(nonnull=ub): correct\r\n{NEEDS_UB}");
    let folder = Folder::with(&[("a.srctgt.ll", &both), ("b.srctgt.ll", &format!("; EXPECT: incorrect\n{}", right()))]);
    let run = folder.run("gate a.srctgt.ll --format json").exits(0);
    assert_eq!(run.column("verdict"), ["incorrect", "correct"]);
    assert_eq!(run.column("spec"), ["null", "nonnull=ub"]);
    assert_eq!(
        folder.run("gate a.srctgt.ll --semantics nonnull=ub --format json").exits(0).column("verdict"),
        ["correct"]
    );
    folder.run("gate b.srctgt.ll").exits(3).prints("@src: correct, but incorrect was expected");
}

#[test]
fn an_expectation_is_about_the_worst_function() {
    let second = right().replace("@src", "@src2").replace("@tgt", "@tgt2");
    let folder = Folder::with(&[("a.srctgt.ll", &format!("; EXPECT: incorrect\n{}{second}", wrong()))]);
    assert_eq!(folder.run("gate . --format json").exits(0).column("status"), ["passed"; 2]);
}

#[test]
fn the_policy_comes_from_flags_or_the_configuration() {
    let folder = Folder::with(&[("c/odd.srctgt.ll", UNSUPPORTED), ("c/hard.srctgt.ll", HARD)]);
    let gate = |options: &str| folder.run(&format!("gate c --budget 100000 {options}"));
    gate("").exits(3).prints("The gate fails: 2 failed").prints("By reason");
    gate("--allow unknown").exits(3).prints("The gate fails: 1 failed, 1 allowed");
    gate("--allow unknown,unsupported").exits(0).prints("The gate passes: 2 allowed");
    folder.write("llrefine.toml", "[gate]\nallow = [\"unknown\", \"unsupported\"]");
    gate("").exits(0);
    gate("--deny unknown").exits(3);
    gate("--allow incorrect").refuses("invalid value 'incorrect'");
}

#[test]
fn a_broken_file_fails_the_gate_but_not_the_other_files() {
    let folder = Folder::with(&[
        ("a.srctgt.ll", &right()),
        ("b.srctgt.ll", "define"),
        ("c.src.ll", &increment("f", "")),
        ("d.tgt.ll", &increment("f", "")),
        ("e.srctgt.ll", &format!("; EXPECT: corect\n{}", right())),
        ("f.srctgt.ll", &format!("; EXPECT(nonul=ub): correct\n{}", right())),
    ]);
    let run = folder.run("gate .").exits(2).prints("1 result: 1 correct").prints("5 unusable");
    let causes = [
        "b.srctgt.ll:1:7: expected type",
        "no .tgt file",
        "no .src file",
        "e.srctgt.ll:1: `EXPECT: corect`",
        "axis `nonul`",
    ];
    causes.into_iter().fold(run, Run::prints);
    folder.run("gate . --allow unusable").exits(0);
}

#[test]
fn an_empty_corpus_is_an_error() {
    let folder = Folder::with(&[("none/notes.txt", ""), ("plain/a.ll", &increment("f", ""))]);
    folder.run("gate none").refuses("nothing to check: there is no .ll or .bc file in none");
    folder.run("gate plain").refuses("plain/a.ll: it has no `RUN: opt` line");
    folder.run("gate plain --passes dce --function g").refuses("no function is named @g");
    folder.run("gate plain absent").refuses("cannot read absent");
}

fn assemble(folder: &Folder, text: &str, name: &str) {
    folder.write("text", text);
    Run::of(folder.program(format!("{}/llvm-as", llrefine_llvm::TOOLS)).args(["text", "-o", name])).exits(0);
}

#[test]
fn a_names_letter_case_makes_no_difference() {
    let folder = Folder::with(&[
        ("a.SRC.ll", &increment("f", "")),
        ("a.Tgt.LL", &increment("f", "nsw")),
        ("b.srctgt.LL", &wrong()),
    ]);
    assert_eq!(folder.run("gate . --format json").exits(1).column("file"), ["a.SRC.ll", "b.srctgt.LL"]);
    folder.run("compare . --axis nonnull").exits(0).prints("\na @f ").prints("\nb ");
}

#[test]
fn the_parser_decides_what_a_file_holds() {
    let folder = Folder::with(&[("c/wrapped.ll", &wrong().replace("define i8 ", "define i8\n  "))]);
    assemble(&folder, &wrong(), "c/bitcode.bc");
    assert_eq!(folder.run("gate c --format json").exits(1).column("verdict"), ["incorrect"; 2]);
    folder.write("d/fine.srctgt.ll", right());
    folder.write("d/on-purpose.ll", "; RUN: not llvm-as %s\ndefine");
    folder.run("gate d").exits(0).prints("skipped d/on-purpose.ll");
    folder.write("d/broken.ll", "define");
    folder.run("gate d").exits(2).prints("failed d/broken.ll: unusable: d/broken.ll:1:7: expected type");
    folder.run("compare d --axis nonnull").exits(2);
}

#[test]
fn the_target_that_is_named_is_the_one_checked() {
    let folder = Folder::with(&[("a.src.ll", &increment("f", "")), ("a.tgt.ll", &increment("f", ""))]);
    assemble(&folder, &increment("f", "nsw"), "a.tgt.bc");
    folder.run("gate a.tgt.bc").exits(1);
    folder.run("gate a.tgt.ll").exits(0);
    assert_eq!(folder.run("gate . --format json").exits(1).column("file"), ["a.src.ll", "a.tgt.bc"]);
}

#[test]
fn an_empty_pipeline_or_a_misspelt_function_is_refused() {
    let folder = Folder::with(&[("a.ll", &increment("f", "")), ("b.ll", &increment("g", ""))]);
    for command in ["check a.ll", "gate .", "compare . --axis nonnull", "reduce a.ll"] {
        folder.run(&format!("{command} --passes ''")).refuses("the pipeline is empty");
        folder.run(&format!("{command} --passes dce --function f --function typo")).refuses("named @typo");
    }
    folder.run("gate . --passes dce --function f --function g").exits(0);
}

#[test]
fn totals_say_what_was_unchanged_and_why() {
    let dead = |name| increment(name, "").replace("ret i8 %y", "ret i8 %x");
    let module = dead("f").replace(") {", ") noinline optnone {") + &dead("g") + &increment("h", "");
    let folder = Folder::with(&[("a.ll", &module)]);
    for command in ["check", "check --each-pass", "gate", "gate --format markdown", "gate --format html"] {
        let run = folder.run(&format!("{command} a.ll --passes dce --no-cache")).exits(0);
        run.prints("3 correct (2 unchanged)").prints("optnone functions, which left 1 unchanged");
    }
    let run = folder.run("compare a.ll --passes dce --axis nonnull").exits(0);
    run.prints("unchanged in 2 transforms").prints("-disable-O0-optnone");
}

#[test]
fn a_function_is_checked_with_the_callees_that_its_proof_relies_on() {
    let call =
        |name, callee| format!("define i8 @{name}(i8 %x) {{\n  %y = call i8 @{callee}(i8 %x)\n  ret i8 %y\n}}\n");
    let module = call("outer", "inner") + &call("inner", "leaf") + &increment("leaf", "") + &increment("other", "");
    let folder = Folder::with(&[("a.ll", &module)]);
    folder.write_script("buggy", &buggy_opt(ADD_NSW));
    let options = "a.ll --passes instcombine --opt ./buggy --function outer";
    for command in ["check", "gate", "check --each-pass"] {
        let run = folder.run(&format!("{command} {options}")).exits(1).prints("@leaf [instcombine]: incorrect");
        assert!(!run.stdout.contains("@other"), "{}", run.stdout);
    }
    folder.run(&format!("compare {options} --axis nonnull")).exits(3).prints("@leaf");
}

#[test]
fn every_report_names_the_opt_that_ran() {
    let folder = Folder::with(&[("a.ll", &increment("f", "")), ("llrefine.toml", "opt = \"./from-checkout\"")]);
    folder.write_script("from-checkout", "cat");
    let gates =
        ["text", "json", "junit", "sarif", "github", "markdown", "html"].map(|it| format!("gate --format {it}"));
    let matrices = ["text", "json", "markdown", "html"].map(|it| format!("compare --axis nonnull --format {it}"));
    for command in gates.into_iter().chain(matrices).chain(["check".to_owned()]) {
        let run = folder.run(&format!("{command} a.ll --passes dce")).exits(0).prints("/from-checkout");
        assert!(run.stderr.contains("/from-checkout as opt, because llrefine.toml says so"), "{}", run.stderr);
    }
}
