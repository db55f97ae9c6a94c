//! The forms that input takes, and the errors for input that is not valid.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use llrefine_llvm::read;

const PLAIN: &str = "define i8 @f(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\n";

const DEBUG_INFO: &str = r#"
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "x", scope: !3)
"#;

fn bitcode(text: &str) -> Vec<u8> {
    let mut command = Command::new(Path::new(llrefine_llvm::TOOLS).join("llvm-as"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    child.wait_with_output().unwrap().stdout
}

fn error(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref(), "in.ll").unwrap_err().to_string()
}

#[test]
fn every_form_gives_the_same_module() {
    let debug = PLAIN.replace(") {", ") !dbg !3 {\n #dbg_value(i8 %x, !5, !DIExpression(), !4)");
    let forms = [
        format!("\u{feff}{}", PLAIN.replace('\n', "\r\n")).into_bytes(),
        format!("\u{feff}{PLAIN}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"; caf\xe9\n", PLAIN.as_bytes()].concat(),
        (debug.replace(", 1\n", ", 1, !dbg !4\n") + DEBUG_INFO).into_bytes(),
        bitcode(PLAIN),
    ];
    for form in forms {
        assert_eq!(read(&form, "in.ll"), Ok(read(PLAIN.as_bytes(), "in.ll").unwrap()));
    }
}

#[test]
fn errors_give_the_place_and_the_cause() {
    assert_eq!(error("\u{feff} \r\n"), "in.ll: the file is empty");
    let syntax = error(PLAIN.replace("add", "ad"));
    assert!(syntax.starts_with("in.ll:2:8: expected instruction opcode\n    %y = ad i8 %x, 1\n"), "{syntax}");
    let cut = error(&bitcode(PLAIN)[..40]);
    assert!(cut.starts_with("in.ll: cannot read the bitcode: "), "{cut}");
}

#[test]
fn an_invalid_module_with_debug_information_does_not_abort() {
    let invalid = error(format!("\n{}{DEBUG_INFO}", PLAIN.replace("%x, 1", "%y, 1")));
    assert!(invalid.starts_with("in.ll:2: LLVM's verifier rejects @f: Only PHI nodes may reference"), "{invalid}");
}

#[test]
fn ir_from_a_newer_llvm_is_called_that() {
    let newer = error(PLAIN.replace("add", "add [") + "!0 = !{!\"clang version 24.0.1\"}");
    assert!(newer.ends_with("This IR comes from LLVM 24, which is newer than LLVM 22."), "{newer}");
}
