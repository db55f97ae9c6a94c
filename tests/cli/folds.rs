//! Preconditions, flags on the source, `generalize`, `--widths`, `--lanes`, `--bidirectional` and the proof to paste.

use serde_json::Value;

use crate::support::*;

/// A pair with one signature. Each `;` in a body starts a line.
fn fold(result: &str, parameters: &str, source: &str, target: &str) -> String {
    let function = |name, body: &str| {
        format!("define {result} @{name}({parameters}) {{\n  {}\n  ret {result} %r\n}}\n", body.replace("; ", "\n  "))
    };
    function("src", source) + &function("tgt", target)
}

fn run(text: &str, command: &str) -> Run {
    Folder::with(&[("a.ll", text)]).run(&format!("{command} a.ll --timeout 100"))
}

fn repairs(text: &str, action: &str) -> Vec<Value> {
    let report = run(text, "check --suggest --format json").exits(1).json();
    let all = report["results"][0]["advice"]["repairs"].as_array().unwrap().iter();
    all.filter(|it| it["changes"][0]["action"] == action).cloned().collect()
}

#[test]
fn a_precondition_is_the_weakest_and_its_code_makes_the_fold_correct() {
    let text = fold("i8", "i8 %x, i8 %C", "%r = urem i8 %x, %C", "%m = add i8 %C, -1; %r = and i8 %x, %m");
    let [repair] = &repairs(&text, "precondition")[..] else { panic!() };
    let Value::String(code) = &repair["changes"][0]["line"] else { panic!() };
    assert_eq!(repair["precondition"]["condition"], "%C is a power of two");
    assert_eq!(repair["precondition"]["coverage"]["covered"], 8);
    assert_eq!(repair["precondition"]["coverage"]["valid"], 8);
    assert_eq!(repair["precondition"]["widths"], serde_json::json!([4, 8, 16, 32]));
    run(&text.replacen("%r = urem", &format!("{code}\n%r = urem"), 1), "check").exits(0);
}

#[test]
fn nothing_is_offered_that_leaves_the_source_no_result() {
    let text = fold(
        "i8",
        "i8 %x, i8 %c",
        "%a = or i8 %x, -128; %b = or i8 %c, -128; %s = add i8 %a, %b; %r = shl i8 %s, 1",
        "%r = add i8 0, 1",
    );
    assert!(repairs(&text, "precondition").is_empty());
    assert!(repairs(&text, "flag").is_empty());
}

#[test]
fn flags_on_the_source_are_tried_alone_and_together() {
    let text = fold("float", "float %x", "%r = fmul float %x, 0.0", "%r = fadd float 0.0, 0.0");
    run(&text, "check --suggest")
        .prints("apply it only when the source has `nnan` on %r")
        .prints("and the source has `nsz` on %r");
    let text = fold("i1", "i8 %x, i8 %y", "%a = sub i8 %x, %y; %r = icmp slt i8 %a, 0", "%r = icmp slt i8 %x, %y");
    assert_eq!(repairs(&text, "flag")[0]["changes"][0]["line"], "%a = sub nsw i8 %x, %y");
}

#[test]
fn the_general_form_is_a_correct_pair_without_needless_flags() {
    let text = fold("i8", "i8 %x", "%r = mul nsw i8 %x, 8", "%r = shl i8 %x, 3");
    let general =
        run(&text, "generalize").exits(0).prints("%c1 is a power of two").prints("does not need `nsw`").stdout;
    run(&general, "check").exits(0);
    assert!(run(&text.replace(", 3", ", 2"), "generalize").exits(1).stderr.contains("@src: incorrect"));
    let plain = fold("i8", "i8 noundef %x", "%r = and i8 %x, %x", "%r = or i8 %x, %x");
    assert!(run(&plain, "generalize").exits(3).stderr.contains("no integer literal"));
}

#[test]
fn widths_give_the_smallest_that_fails() {
    let sign = fold("i1", "iN %x", "%s = lshr iN %x, N-1; %r = icmp ne iN %s, 0", "%r = icmp slt iN %x, 0");
    run(&sign, "check --widths 1..64").exits(0).prints("@src: correct: proved for i1 to i64\n");
    run(&format!("\u{feff}{}", sign.replace('\n', "\r\n")), "check --widths 8,16")
        .exits(0)
        .prints("proved for i8, i16");
    run(&sign.replace("N-1", "N+1"), "check --widths 1..2").prints("it cannot be written for i1");
    run(&sign, "check").refuses("--widths");
    run(&sign, "check --widths 0..4").refuses("from 1 to");
    let narrow = fold("i8", "i8 %x", "%r = and i8 %x, 15", "%r = or i8 %x, 0");
    let found = run(&narrow, "check --widths 3..7")
        .exits(1)
        .prints("fails for i5 to i7; proved for i4; it cannot be written for i3");
    found.prints("At i5").prints("define i5 @src");
    run(&fold("i16", "i8 %x", "%r = zext i8 %x to i16", "%r = zext i8 %x to i16"), "check --widths 4")
        .refuses("i16, i8");
}

#[test]
fn a_fold_goes_through_vectors_and_float_types() {
    let text = fold("i8", "i8 %x", "%r = mul i8 %x, 2", "%r = shl i8 %x, 1");
    run(&text, "check --lanes 2,4").exits(0).prints("proved for i8, <2 x i8>, <4 x i8>");
    run(&text.replace(", 1", ", 2"), "check --widths 8 --lanes 2").exits(1).prints("fails for i8, <2 x i8>");
    let text = fold("float", "float noundef %x", "%r = fmul float %x, 0x4000000000000000", "%r = fadd float %x, %x");
    run(&text, "check --widths 1..64").exits(0).prints("proved for half, bfloat, float, double, x86_fp80, fp128");
}

#[test]
fn bidirectional_fails_if_the_way_back_does() {
    let text = fold("i8", "i8 %x", "%r = add nsw i8 %x, 1", "%r = add i8 %x, 1");
    for command in ["check --bidirectional", "check --bidirectional --widths 4..8"] {
        run(&text, command).exits(1).prints("@src: correct").prints("@tgt (reversed): incorrect");
        run(&text.replace("nsw ", ""), command).exits(0);
    }
    let folder = Folder::with(&[("a.ll", &increment("f", "nsw")), ("b.ll", &increment("f", ""))]);
    assert_eq!(folder.run("check a.ll b.ll --bidirectional --format json").column("verdict"), ["correct", "incorrect"]);
}

#[test]
fn division_by_symbolic_constants_is_proved_at_any_width() {
    for name in ["two-digits", "mul-sdiv"] {
        let text = std::fs::read_to_string(project().join(format!("benches/folds/{name}.ll"))).unwrap();
        run(&text, "check --widths 32,64").exits(0);
        run(&text.replace("call void @llvm.assume", "; "), "check --widths 32").exits(1);
    }
}

#[test]
fn markdown_has_all_that_a_reader_needs_and_keeps_text_as_text() {
    let text = format!("; ``` <b>\n{}", right());
    let page =
        run(&text, "check --format markdown").exits(0).prints("````llvm\n; ``` <b>\n").prints("semantics `llvm-22`");
    page.prints(concat!("llrefine ", env!("CARGO_PKG_VERSION"))).prints("llrefine check --format markdown a.ll");
    run(&increment("f", ""), "check --passes dce --format markdown").prints("; Source\ndefine i8 @f");
}
