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
    let opt = format!("'{}/opt' \"$@\"", llrefine_llvm::TOOLS);
    let script = format!("case $* in *instcombine*) {opt} | sed 's/shl i/shl nsw i/' ;; *) {opt} ;; esac");
    folder.write_script("buggy opt", &script);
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
