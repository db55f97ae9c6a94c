//! `llrefine reduce`.

use crate::support::*;

/// A function of 200 instructions, of which one is a doubling that InstCombine turns into a shift.
fn large_function() -> String {
    let mut text = "declare void @use(i32)\ndefine i32 @large(i32 noundef %v0, i32 noundef %y) {\n".to_owned();
    for index in 1..=189 {
        let (opcode, operand) =
            if index == 120 { ("mul", "2") } else { [("add", "%y"), ("xor", "77"), ("sub", "%v0")][index % 3] };
        text += &format!("  %v{index} = {opcode} i32 %v{}, {operand}\n", index - 1);
        if index % 20 == 0 || index == 119 {
            text += &format!("  call void @use(i32 %v{index})\n");
        }
    }
    text + "  ret i32 %v189\n}\n"
}

/// The real opt, except that every shift which it makes gets a wrong flag.
fn with_buggy_opt(module: &str) -> Folder {
    let folder = Folder::with(&[("it's a module.ll", module)]);
    folder.write_script("buggy opt", &buggy_opt("s/shl i/shl nsw i/"));
    folder
}

#[test]
fn a_miscompile_in_200_instructions_comes_down_to_a_few_and_one_pass() {
    let module = large_function();
    assert_eq!(module.lines().filter(|line| line.starts_with("  ")).count(), 200);
    let folder = with_buggy_opt(&module);
    let options = "--passes 'sroa,early-cse,instcombine<no-verify-fixpoint>,adce' --opt './buggy opt' --timeout 100";
    let run = folder.run(&format!("reduce {options} -o reduced.ll -- \"it's a module.ll\"")).exits(0);
    let reduced = folder.read("reduced.ll");
    assert!(reduced.lines().filter(|line| line.starts_with("  ")).count() <= 15, "{reduced}");
    let run = run.prints("# `instcombine<no-verify-fixpoint>` miscompiles `@large`").prints(&reduced).prints("shl nsw");
    let command = run.stdout.lines().find_map(|line| line.strip_prefix("llrefine ")).unwrap();
    folder.run(command).exits(1);
}

#[test]
fn there_must_be_a_miscompile_to_reduce() {
    let folder = Folder::with(&[("a.ll", &increment("f", ""))]);
    folder.run("reduce a.ll --passes instcombine").refuses("a.ll: nothing to reduce");
    folder.run("reduce a.ll").refuses("--passes");
}

/// Runs the report's command, which must show the failure.
#[track_caller]
fn reproduces(folder: &Folder, report: &Run) {
    folder.run(report.stdout.lines().find_map(|line| line.strip_prefix("llrefine ")).unwrap()).exits(1);
}

#[test]
fn it_takes_a_run_line() {
    let lines = "; RUN: opt %s -passes=dce\n; RUN: opt %s -passes=dce | opt -passes=sroa,instcombine -mtriple=i686\n";
    let folder = with_buggy_opt(&(lines.to_owned() + &increment("f", "").replace("add  i8 %x, 1", "mul i8 %x, 2")));
    let reduce = |options| folder.run(&format!("reduce \"it's a module.ll\" --opt './buggy opt' {options}"));
    let report = reduce("--run-line 2 -o reduced.ll").exits(0).prints("miscompiles `@f`").prints("-mtriple=i686");
    reproduces(&folder, &report);
    reduce("--run-line 1").refuses("nothing to reduce");
    reduce("--run-line 3").refuses("no RUN line starts on line 3");
}

#[test]
fn it_takes_a_plain_pair_and_keeps_the_instruction_at_fault() {
    let padded =
        |name, flag| increment(name, flag).replace("  ret", "  %a = mul i8 %y, %x\n  %b = xor i8 %a, 5\n  ret");
    let folder = Folder::with(&[
        ("one.ll", &(padded("src", "") + &padded("tgt", "nsw"))),
        ("a.ll", &padded("f", "")),
        ("b.ll", &padded("f", "nsw")),
    ]);
    for (files, target) in [("one.ll", "reduced.ll"), ("a.ll b.ll", "reduced.tgt.ll")] {
        reproduces(&folder, &folder.run(&format!("reduce {files} -o reduced.ll")).exits(0));
        let reduced = folder.read(target);
        assert!(reduced.contains("add nsw i8") && !reduced.contains("xor"), "{reduced}");
    }
}

#[test]
fn a_pair_keeps_both_sides_of_its_rewrite() {
    let function = |name, halve| {
        format!(
            "define i8 @{name}(i8 noundef %x, i8 noundef %z) {{
               %a = xor i8 %x, %z
               %y = {halve}
               %r = add i8 %y, %z
               ret i8 %r
             }}\n"
        )
    };
    let folder = Folder::with(&[("a.ll", &(function("src", "sdiv i8 %a, 2") + &function("tgt", "ashr i8 %a, 1")))]);
    let report = folder.run("reduce a.ll -o reduced.ll").exits(0);
    let reduced = folder.read("reduced.ll");
    assert!(reduced.contains("sdiv") && reduced.contains("ashr") && !reduced.contains("xor"), "{reduced}");
    reproduces(&folder, &report);
}
