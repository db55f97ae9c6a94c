//! `llrefine run`.

use crate::support::*;

fn run(module: &str, arguments: &str) -> Run {
    Folder::with(&[("m.ll", module)]).run(format!("run m.ll {arguments}").trim_end())
}

#[track_caller]
fn assert_says(run: Run, code: i32, texts: &[&str]) {
    let run = run.exits(code);
    texts.iter().for_each(|text| assert!(run.stderr.contains(text), "no `{text}` in\n{}", run.stderr));
}

const OVERFLOW: &str = "
define i8 @twice(i8 %x) {
  %y = shl nsw i8 %x, 1
  ret i8 %y
}
define i8 @divide(i8 %x) {
  %q = udiv i8 100, %x
  ret i8 %q
}
define i8 @f(i8 %x) {
  %y = call i8 @twice(i8 %x)
  %z = call i8 @divide(i8 %y)
  ret i8 %z
}";

#[test]
fn undefined_behavior_comes_with_its_stack_and_its_origin() {
    assert_says(run(OVERFLOW, "--function f --arg 5"), 0, &["@f returns 10"]);
    let story = [
        "undefined behavior: the divisor may be zero",
        "in @divide, block %0: %q = udiv i8 100, %x",
        "called from @f, block %0: %z = call",
        "poison began in @twice, block %0: %y = shl nsw",
    ];
    assert_says(run(OVERFLOW, "--function @f --arg 64"), 1, &story);
    assert_says(run(OVERFLOW, "--function twice --arg -128"), 0, &["returns poison", "poison began"]);
    assert_says(run(OVERFLOW, "--function f --arg 1 --trace"), 0, &["  %y = shl nsw i8 %x, 1  ; 2\n"]);
}

#[test]
fn a_c_program_prints() {
    let module = r#"
@format = constant [46 x i8] c"%d %-3s|%05.1f %#x %g %e %c%% %.2s %ld %5.3d\0A\00"
@word = constant [3 x i8] c"ab\00"
@stderr = external global ptr
declare i32 @printf(ptr, ...)
declare i32 @fputs(ptr, ptr)
declare ptr @malloc(i64)
declare ptr @strcpy(ptr, ptr)
declare i64 @strlen(ptr)
declare void @free(ptr)
declare void @exit(i32)
define i32 @main(i32 %count, ptr %words) {
  %copy = call ptr @malloc(i64 3)
  call ptr @strcpy(ptr %copy, ptr @word)
  %name = load ptr, ptr %words
  %len = call i64 @strlen(ptr %name)
  call i32 (ptr, ...) @printf(ptr @format, i32 -7, ptr %copy, double 2.25, i32 255, double 1.0e-5, double 1500.0,
                              i32 65, ptr %name, i64 %len, i32 %count)
  %log = load ptr, ptr @stderr
  call i32 @fputs(ptr %copy, ptr %log)
  call void @free(ptr %copy)
  call void @exit(i32 5)
  unreachable
}"#;
    let run = run(module, "");
    assert_eq!(run.stdout, "-7 ab |002.2 0xff 1e-05 1.500000e+03 A% m. 4   001\n");
    assert_says(run, 0, &["abthe program exits with status 5"]);
}

#[test]
fn each_kind_of_undefined_behavior_has_its_reason() {
    let prelude = r#"
@constant = constant i8 0
declare ptr @malloc(i64)
declare void @free(ptr)
define void @write(ptr %p, ptr %q) { store i8 1, ptr %p  store i8 2, ptr %q  ret void }
define ptr @slot() { %a = alloca i8  ret ptr %a }
!0 = !{!"root"}
!1 = !{!"one", !0, i64 0}
!2 = !{!"other", !0, i64 0}
!3 = distinct !{!3}
!4 = distinct !{!4, !3}
"#;
    let cases = [
        ("load i32, ptr %a, align 1", "out of bounds"),
        ("load i16, ptr %a, align 2", "misaligned"),
        ("load i8, ptr null", "the pointer is null"),
        ("store i8 1, ptr @constant", "is a constant"),
        ("%p = call ptr @slot()  load i8, ptr %p", "freed"),
        ("%p = call ptr @malloc(i64 1)  call void @free(ptr %p)  call void @free(ptr %p)", "freed already"),
        ("call void @free(ptr %a)", "not on the heap"),
        ("%c = load i1, ptr %a  br i1 %c, label %next, label %next next:", "branch is on poison or undef"),
        ("%v = load i16, ptr %a, align 1  %c = icmp eq i16 %v, 1  call void @llvm.assume(i1 %c)", "poison or undef"),
        ("load i8, ptr %a, !noundef !{}", "`noundef`"),
        ("sdiv i8 -128, -1", "overflows"),
        ("call void @write(ptr noalias %a, ptr %a)", "`noalias`"),
        ("call void @write(ptr readonly %a, ptr %a)", "`readonly`"),
        ("call void @write(ptr %a, ptr %a) memory(read)", "`memory(...)`"),
        ("call void @write(ptr dereferenceable(3) %a, ptr %a)", "not dereferenceable"),
        ("call void @write(ptr %a, ptr %a) noreturn", "`noreturn`"),
        ("call fastcc void @write(ptr %a, ptr %a)", "calling convention"),
        ("store i8 0, ptr %a, !tbaa !{!1, !1, i64 0}  load i8, ptr %a, !tbaa !{!2, !2, i64 0}", "may not alias"),
        ("store i8 0, ptr %a, !alias.scope !{!4}  load i8, ptr %a, !noalias !{!4}", "alias scopes"),
        ("%p = getelementptr inbounds i8, ptr %a, i64 3  load i8, ptr %p", "leaves its object"),
    ];
    let module =
        |body: &str| format!("{prelude}define void @main() {{ %a = alloca [2 x i8], align 1  {body}  ret void }}");
    for (body, reason) in cases {
        assert_says(run(&module(body), ""), 1, &["undefined behavior", reason]);
    }
    // Masking leaves nothing of undef, and a declared scope starts afresh.
    let defined = "%v = load i16, ptr %a, align 1  %m = and i16 %v, 0  %o = or i16 %m, 1  udiv i16 1, %o
        store i8 0, ptr %a, !alias.scope !{!4}  call void @llvm.experimental.noalias.scope.decl(metadata !{!4})
        load i8, ptr %a, !noalias !{!4}";
    assert_says(run(&module(defined), ""), 0, &["@main returns"]);
}

#[test]
fn the_semantics_and_the_seed_decide() {
    let nonnull = "define ptr @f(ptr nonnull %p) { ret ptr %p }";
    assert_says(run(nonnull, "--function f --arg null"), 0, &["returns poison"]);
    assert_says(run(nonnull, "--function f --arg null --semantics nonnull=ub"), 1, &["the pointer is null"]);
    let freeze = "define i64 @main() { %x = freeze i64 poison  ret i64 %x }";
    let results = ["", "--seed 1", "--seed 1", "--seed 2"].map(|seed| run(freeze, seed).exits(0).stderr);
    assert_eq!((results[0].as_str(), &results[1]), ("@main returns 0\n", &results[2]));
    assert_ne!(results[1], results[3]);
}

#[test]
fn arguments_of_every_kind_are_read_or_refused() {
    let module = "@g = global i8 9
define { <2 x i8>, float, i8 } @f(<2 x i8> %v, float %x, ptr %p) {
  %l = load i8, ptr %p
  %a = insertvalue { <2 x i8>, float, i8 } poison, <2 x i8> %v, 0
  %b = insertvalue { <2 x i8>, float, i8 } %a, float %x, 1
  %c = insertvalue { <2 x i8>, float, i8 } %b, i8 %l, 2
  ret { <2 x i8>, float, i8 } %c
}";
    assert_says(run(module, "--function f --arg 0xff,undef --arg -1.5 --arg @g"), 0, &["{ <-1, undef>, -1.5, 9 }"]);
    run(module, "").refuses("does not define @main");
    run(module, "--function f").refuses("takes 3 arguments");
    run(module, "--function f --arg 1 --arg 1 --arg null").refuses("has 2 values");
    run(module, "--function f --arg 1,256 --arg 1 --arg null").refuses("`256` is not a value of i8");
    run(module, "--function f --arg poison --arg 1 --arg @h").refuses("has no @h");
}

#[test]
fn limits_and_the_unknown_stop_a_run() {
    let spin = "define void @main() { br label %loop  loop: br label %loop }";
    assert_says(run(spin, "--max-steps 1000"), 3, &["--max-steps 1000"]);
    let recursion = "define void @main() { call void @main()  ret void }";
    assert_says(run(recursion, "--memory-limit 4"), 3, &["--memory-limit 4", "more calls"]);
    let huge = "define void @main() { %a = alloca i8, i64 u0x100000000
        call void @llvm.memset(ptr %a, i8 0, i64 u0x100000000, i1 false)  ret void }";
    assert_says(run(huge, ""), 3, &["--memory-limit"]);
    let unknown = "declare void @g()  define void @main() { call void @g()  ret void }";
    assert_says(run(unknown, ""), 3, &["not modelled: a call of @g"]);
}
