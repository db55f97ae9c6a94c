//! The *memo* rule applies only to a function that keeps to its argument's slot of each table.

mod common;

use llrefine_ir::{Access, Module, Op, Subject};
use llrefine_kernel::Claim;
use llrefine_kernel::memo::Memoised;

const MEMOISED: &str = "
@table = internal global [256 x i8] zeroinitializer
declare void @other()
define i8 @f(i8 %n) {
  %i = zext i8 %n to i64
  %a = getelementptr inbounds [256 x i8], ptr @table, i64 0, i64 %i
  %v = load i8, ptr %a
  %w = call i8 @f(i8 %v)
  %s = call i8 @llvm.umax(i8 %w, i8 1)
  store i8 %s, ptr %a
  ret i8 %s
}";

fn read(edits: &[(&str, &str)]) -> Module {
    let text = edits.iter().fold(MEMOISED.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "no {old}");
        text.replace(old, new)
    });
    common::read(&text)
}

fn ways(module: &Module) -> Vec<Memoised<'_>> {
    Memoised::ways(Subject { module, function: module.function("f").unwrap() }, "f")
}

#[test]
fn each_condition_of_the_rule_is_needed() {
    let (address, wraps) = ("inbounds [256 x i8], ptr @table, i64 0,", ("inbounds ", ""));
    let wide =
        [("i8 %n) {", "i64 %n) {"), ("%i = zext i8 %n to i64", ""), ("i64 %i", "i64 %n"), ("@f(i8 %v", "@f(i64 0")];
    let cases: [(&[_], _); 27] = [
        (&[], 2),
        (&[wraps], 2),
        (&wide, 2),
        (&[(address, "[1073741823 x i8], ptr @table,")], 2),
        (&[("zeroinitializer", "undef")], 1),
        (&[("internal global", "internal externally_initialized global")], 1),
        (&[&wide[..], &[wraps]].concat(), 0),
        (&[(address, "[1073741824 x i8], ptr @table,")], 0),
        (&[wraps, ("@table =", "target datalayout = \"p:32:32\"; @table =")], 0),
        (&[("i64 0, i64 %i", "i64 %i, i64 %i")], 0),
        (&[("store i8 %s", "store i16 0")], 0),
        (&[("load i8, ptr %a", "load i8, ptr @table")], 0),
        (&[("%s, ptr %a", "%s, ptr @table")], 0),
        (&[("store i8", "store volatile i8")], 0),
        (&[("store i8 %s, ptr %a", "store atomic i8 %s, ptr %a unordered, align 1")], 0),
        (&[("ret i8", "fence acquire; ret i8")], 0),
        (&[("ret i8", "call void @other(); ret i8")], 0),
        (&[("%w = call", "store i8 0, ptr %a; %w = call")], 0),
        (&[("%w = call", "store i8 0, ptr %a; br label %b; b:; %w = call")], 0),
        (&[("ret i8", "%z = freeze i8 %s; ret i8")], 0),
        (&[("ret i8", "%z = alloca i8; ret i8")], 0),
        (&[("i8 1)", "i8 undef)")], 0),
        (&[("call i8 @f(i8 %v)", "add i8 %v, 1")], 0),
        (&[("define", "define weak")], 0),
        (&[("i8 %n) {", "i8 %n, ...) {"), ("i8 @f(i8 %v", "i8 (i8, ...) @f(i8 %v")], 0),
        (&[("@other", "@\"f again\"")], 0),
        (&[("internal global", "global")], 0),
    ];
    for (edits, count) in cases {
        assert_eq!(ways(&read(edits)).len(), count, "{edits:?}");
    }
}

#[test]
fn what_is_taken_to_be_defined_must_be_shown_to_stay_so() {
    let module = read(&[]);
    let ways = ways(&module);
    let [(Claim::Refinement, [_, checked]), (Claim::Repeatable, _)] = ways[0].premises()[..] else {
        panic!("other premises")
    };
    let demands = checked.function.instructions().filter_map(|it| match &it.op {
        Op::Call(call) => Some(call.attributes.parameters[0].noundef),
        Op::Load { .. } => Some(it.metadata.as_ref()?.value.noundef),
        _ => None,
    });
    // The load, the recursive call, the maximum, and a load of what is stored.
    assert!(demands.eq([true, true, false, true]) && checked.function.attributes.result.noundef);

    let stand_in = &checked.module.function("f again").unwrap().attributes.function;
    assert!(stand_in.nounwind && stand_in.nosync && stand_in.nofree && stand_in.nocallback);
    assert_eq!(stand_in.memory.other, Access::NONE);
}
