//! The syntax of later releases of LLVM.

use llrefine_llvm::{newer_syntax, print, read};

fn error(text: &str) -> String {
    read(text.as_bytes(), "in.ll").unwrap_err().to_string()
}

#[test]
fn instructions_keep_the_users_words() {
    let lines = [
        "%a = fadd float %x, 3.140000e+00",
        "%b = select i1 true, float -inf, float f0x7F7FFFFF",
        "%c = sitofp nsz i8 1 to float",
        "%d = bitcast ptr %p to b64",
        "store b16 258, ptr %p, align 2",
        "store <2 x b8> <b8 0, b8 7>, ptr %p, align 2",
        "%e = atomicrmw elementwise add ptr %p, <2 x i8> zeroinitializer monotonic, align 2",
        "%f = bitextract i8, b64 %d, i32 8",
        "%g = add nsw novel i8 1, 2",
        "ret void",
    ];
    let header = "define void @f(float %x, ptr nofreeobj %p) denormal_fpenv(dynamic, float: ieee)";
    let text = format!("{header} {{\n  {}\n}}", lines.join("\n  "));
    let module = read(text.as_bytes(), "in.ll").unwrap();
    assert_eq!(module.functions[0].header, header);
    assert_eq!(Vec::from_iter(module.functions[0].instructions().map(|it| &it.text)), lines);
    assert_eq!(read(print(text.as_bytes(), "in.ll").unwrap().as_bytes(), "in.ll").unwrap(), module);
}

#[test]
fn strings_names_and_comments_are_left_alone() {
    let old = "@b8 = global [7 x i8] c\"b8 +inf\" ; noipa f0x00\ndefine void @noipa(i8 %b16) {\nb8:\n  ret void\n}\n";
    assert_eq!(newer_syntax(old), None);
    let [before, after] = [old.to_owned(), format!("{old}@x = global half +inf\r\n")];
    let [before, after] = [before, after].map(|text| read(text.as_bytes(), "in.ll").unwrap());
    assert_eq!((&before.functions, &before.globals["b8"]), (&after.functions, &after.globals["b8"]));
}

#[test]
fn an_error_shows_the_users_line_and_column() {
    let message = error("define b8 @f(b8 %x) noipa {\n  %y = select i1 true, b8 1, b8 %z\n  ret b8 %y\n}");
    assert!(
        message.starts_with("in.ll:2:33: use of undefined value '%z'\n    %y = select i1 true, b8 1, b8 %z\n"),
        "{message}"
    );
    assert!(error("define i8 @f(b8 %x) {\n  ret i8 %x\n}").contains("with type 'b8' but expected 'i8'"));
}

#[test]
fn what_a_later_release_refuses_is_refused() {
    for (literal, cause) in [("float 1.0e+39", "invalid"), ("half 1.0e-30", "invalid"), ("float f0x00", "expected")] {
        assert!(error(&format!("@g = global {literal}")).contains(cause), "{literal}");
    }
    let body = |line: &str| error(&format!("define void @f(b64 %x) {{\n  {line}\n  ret void\n}}"));
    assert!(body("%y = icmp eq b64 %x, %x").contains("does not take the byte type"));
    assert!(body("%y = bitcast b64 %x to i32").contains("another size"));
}

#[test]
fn the_newest_word_gives_the_release() {
    let release = |text: &str| newer_syntax(text).map(|it| (it.release, it.line));
    assert_eq!(release("@g = global float 0.5\n@h = global double 0.1"), None);
    assert_eq!(release("@g = global float 0.5\n@h = global float 0.1"), Some((23, 2)));
    assert_eq!(release("declare void @f() noipa\ndeclare void @g(ptr nofreeobj)"), Some((24, 2)));
}

#[test]
fn an_intrinsic_with_a_new_signature_is_one_that_is_not_known() {
    let text = "declare <2 x i1> @llvm.loop.dependence.war.mask.v2i1(i64, i64, i64) noipa
        define void @f() {\n  %m = call <2 x i1> @llvm.loop.dependence.war.mask.v2i1(i64 0, i64 1, i64 1)\n  ret void\n}";
    let module = read(text.as_bytes(), "in.ll").unwrap();
    assert!(module.functions.iter().all(|it| it.intrinsic.is_none()));
    assert!(module.function("f").unwrap().blocks[0].instructions[0].text.contains("@llvm.loop.dependence.war"));
}
