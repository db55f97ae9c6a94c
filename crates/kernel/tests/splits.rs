//! The rules that take a vector, a slot or a recursion apart accept what holds, and refuse each near miss.

mod common;

use llrefine_ir::{Condition, ConstantKind, Function, Module, Op, Operand};
use llrefine_kernel::module;
use llrefine_kernel::scalable::decisive_vscale;
use llrefine_kernel::simulation::Rewrite;

const DECLARATIONS: &str = "
    @g = global ptr null
    declare void @any(ptr)
    declare void @reads(ptr captures(none)) memory(argmem: read)
    declare void @spins() memory(none) nounwind
    declare i8 @llvm.smax.i8(i8, i8)
    !0 = distinct !{!0}
    !1 = distinct !{!1, !0}
    !2 = !{!1}";

fn read(text: &str) -> Module {
    common::read(&format!("{DECLARATIONS}\n{text}"))
}

/// An operand as an expression over the parameters, where `whole` is a lane of a vector that is computed whole.
fn spell(function: &Function, operand: &Operand) -> String {
    let id = match operand {
        Operand::Value(id) => *id,
        Operand::Constant(it) => {
            return if let ConstantKind::Bits(bits) = &it.kind { bits.to_string() } else { format!("{:?}", it.kind) };
        }
    };
    let (name, op) =
        (&function.locals[id.0].name, function.instructions().find(|it| it.result == Some(id)).map(|it| &it.op));
    let (head, operands) = match op.filter(|_| !name.starts_with("%v[")) {
        None => return name.clone(),
        Some(Op::Binary { op, left, right, .. }) => (format!("{op:?}"), vec![left, right]),
        Some(Op::Cast { op, value, .. }) => (format!("{op:?}"), vec![value]),
        Some(Op::Call(call)) if call.arguments.len() == 2 => {
            (call.callee_name().unwrap().into(), call.arguments.iter().collect())
        }
        Some(_) => return "whole".into(),
    };
    format!("{head}({})", Vec::from_iter(operands.into_iter().map(|it| spell(function, it))).join(", "))
}

#[test]
fn each_lane_gets_its_own_value() {
    let lane = |vector: &str, lane| format!("%w = {vector}; %r = extractelement V %w, i32 {lane}");
    let reduced = |kind| format!("%r = call i8 @llvm.vector.reduce.{kind}(V %v)");
    let cases = [
        (lane("insertelement V %v, i8 %n, i32 1", 1), "%n"),
        (lane("insertelement V %v, i8 %n, i32 1", 0), "%v[0]"),
        (lane("insertelement V %v, i8 %n, i32 2", 0), "whole"),
        (lane("insertelement V %v, i8 %n, i32 1", 2), "whole"),
        (lane("shufflevector V %v, V <i8 7, i8 9>, <2 x i32> <i32 3, i32 0>", 0), "9"),
        (lane("xor V zeroinitializer, poison", 0), "Xor(0, Poison)"),
        (lane("add V %v, splat (i8 5)", 1), "Add(%v[1], 5)"),
        (lane("ptrtoint <2 x ptr> zeroinitializer to V", 0), "PtrToInt(Zero)"),
        (lane("bitcast V %v to V", 0), "BitCast(%v[0])"),
        (lane("call V @llvm.smax(V %v, V %v)", 0), "llvm.smax.i8(%v[0], %v[0])"),
        (lane("call V @llvm.smax(V %v, V %v) [\"x\"()]", 0), "whole"),
        (reduced("add"), "Add(%v[0], %v[1])"),
        (reduced("mul"), "Mul(%v[0], %v[1])"),
        (reduced("and"), "And(%v[0], %v[1])"),
        (reduced("or"), "Or(%v[0], %v[1])"),
        (reduced("xor"), "Xor(%v[0], %v[1])"),
        (reduced("smax"), "llvm.smax.i8(%v[0], %v[1])"),
    ];
    for (body, expected) in cases {
        let module = read(&format!("define i8 @f(V %v, i8 %n) {{; {body}; ret i8 %r; }}").replace('V', "<2 x i8>"));
        let [split, kept] = [true, false].map(|is_wanted| {
            let rewrite =
                Rewrite::new(module::subjects([&module; 2], ["f"; 2]).unwrap()).in_lanes(&|_| is_wanted).unwrap();
            let target = rewrite.subjects()[1].function;
            spell(target, target.instructions().last().unwrap().op.operands()[0])
        });
        assert_eq!([split, kept], [expected, "whole"], "{body}");
    }
}

#[test]
fn a_transfer_becomes_an_access_for_each_field() {
    let split = |body: &str| {
        let body = body.replace("copy(", "call void @llvm.memcpy(").replace("fill(", "call void @llvm.memset(");
        let slots = "%s = alloca i32; %t = alloca i32; %u = alloca i32";
        let module = read(&format!(
            "define void @f(ptr %p) {{; {slots}; {}; ret void; }}",
            body.replace("END", ", i64 4, i1 false)")
        ));
        Rewrite::in_fields(module::subjects([&module; 2], ["f"; 2]).unwrap()).unwrap().subjects()[0].function.clone()
    };
    let stores = |body| split(body).instructions().filter(|it| matches!(it.op, Op::Store { .. })).count();
    assert_eq!(
        stores("fill(ptr %s, i8 0 END; copy(ptr %t, ptr %s END; copy(ptr %u, ptr %t END; %v = load i16, ptr %u"),
        3
    );
    // The target may read the half that nothing uses.
    assert_eq!(stores("copy(ptr %s, ptr %p END; %v = load i16, ptr %s"), 2);

    let scoped = split("copy(ptr %s, ptr %p END, !alias.scope !2, !noalias !2; %v = load i32, ptr %s");
    let promises = scoped.instructions().find_map(|it| it.metadata.clone()).unwrap();
    assert_eq!([promises.alias_scopes.len(), promises.noalias_scopes.len()], [1, 1]);

    let pieces =
        split("%e = getelementptr i8, ptr %s, i64 2; store i16 1, ptr %s; store i16 2, ptr %e; %v = load i32, ptr %s");
    let aligns =
        pieces.instructions().filter_map(|it| if let Op::Load { mode, .. } = &it.op { Some(mode.align) } else { None });
    assert!(aligns.eq([1, 1]));
}

#[test]
fn only_what_works_lane_by_lane_is_split() {
    // How many instructions of the split target have a vector for their result, besides those that put one together.
    let whole = |body: &str| {
        let module =
            read(&format!("define void @f(ptr %p, <2 x i8> %v, i8 %n) personality ptr @any {{; {body}; ret void; }}"));
        let rewrite = Rewrite::new(module::subjects([&module; 2], ["f"; 2]).unwrap()).in_lanes(&|_| true)?;
        let target = rewrite.subjects()[1].function;
        let is_vector =
            |it: &&llrefine_ir::Instruction| it.result.is_some_and(|id| target.locals[id.0].ty.lane_count() > 1);
        Some(target.instructions().filter(is_vector).filter(|it| !matches!(it.op, Op::InsertElement { .. })).count())
    };
    let cases = [
        ("%r = load <2 x i8>, ptr %p", "%r = load volatile <2 x i8>, ptr %p"),
        ("%r = load <2 x i16>, ptr %p", "%r = load <2 x i4>, ptr %p"),
        ("%r = zext <2 x i8> %v to <2 x i16>", "%r = bitcast <2 x i8> %v to <4 x i4>"),
        ("%r = add <2 x i8> %v, %v", "%r = call <2 x i8> @llvm.vector.reverse(<2 x i8> %v)"),
        ("%r = select i1 true, <2 x i8> %v, <2 x i8> %v", "%r = bitcast i8 %n to <2 x i4>"),
    ];
    for (split, kept) in cases {
        assert_eq!([whole(split), whole(kept)], [Some(0), Some(1)], "{kept}");
    }
    assert_eq!(
        whole("%r = invoke <2 x i8> %p() to label %a unwind label %b; b:; %e = landingpad i8 cleanup; unreachable; a:"),
        None
    );
    assert_eq!(whole("%q = inttoptr i8 %n to ptr; %r = load <2 x i8>, ptr %q"), None);
}

#[test]
fn a_slot_is_split_only_if_no_bytes_pass_through_it() {
    let is_split = |body: &str| {
        let body = body.replace("copy(", "call void @llvm.memcpy.p0.p0.i64(").replace("END", ", i64 4, i1 false)");
        let module = read(&format!("define void @f(ptr %p, ptr %q) {{; %s = alloca i32; {body}; ret void; }}"));
        Rewrite::in_fields(module::subjects([&module; 2], ["f"; 2]).unwrap()).is_some()
    };
    assert!(is_split("copy(ptr %s, ptr %p END; %v = load i32, ptr %s"));
    assert!(is_split(
        "%e = getelementptr i8, ptr %s, i64 2; store i16 0, ptr %s; copy(ptr %e, ptr %p, i64 2, i1 false)"
    ));
    assert!(is_split("store float 1.0, ptr %s; copy(ptr %p, ptr %s END"));
    let refused = [
        "copy(ptr %s, ptr %p END; %v = load i32, ptr %s; copy(ptr %q, ptr %s END",
        "copy(ptr %s, ptr %p END; %v = load i32, ptr %s; %w = load float, ptr %s",
        "copy(ptr %s, ptr %p END; call void @reads(ptr %s)",
        "store i16 1, ptr %s; copy(ptr %p, ptr %s END",
        "copy(ptr %s, ptr byval(i32) %p END; %v = load i32, ptr %s",
        "copy(ptr %s, ptr %p, i64 0, i1 false)",
        "%t = alloca i32; %e = getelementptr i8, ptr %t, i64 2; store i32 0, ptr %s; copy(ptr %t, ptr %s END; %v = load i16, ptr %e",
        "call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %p, i64 4, i1 true); %v = load i32, ptr %s",
        "call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %p, i64 2, i1 false); %v = load i32, ptr %s",
    ];
    refused.iter().for_each(|body| assert!(!is_split(body), "{body}"));
}

#[test]
fn a_call_becomes_a_jump_only_if_nothing_but_a_total_follows() {
    let is_loop = |linkage: &str, before: &str, after: &str| {
        let body = format!("{before}; %v = call i8 @f(i8 %x); {after}; ret i8 %r");
        let module = read(&format!("define {linkage} i8 @f(i8 %x) {{; {body}; }}"));
        Rewrite::as_loop(module::subjects([&module; 2], ["f"; 2]).unwrap()).is_some()
    };
    let total = "%r = mul nsw i8 %x, %v";
    assert!(is_loop("", "", total));
    assert!(!is_loop("weak", "", total) && !is_loop("", "%s = alloca i8", total));
    let refused = [
        "%r = sub i8 %x, %v",
        "%r = add i8 %v, %v",
        "%d = udiv i8 1, %x; %r = add i8 %v, %d",
        "call void @spins(); %r = add i8 %v, %x",
        "%r = add i8 %x, 1",
    ];
    refused.iter().for_each(|after| assert!(!is_loop("", "", after), "{after}"));
    let spins = read("define void @f() {; call void @f(); br label %l; l:; br label %l; }");
    assert!(Rewrite::as_loop(module::subjects([&spins; 2], ["f"; 2]).unwrap()).is_none());
}

#[test]
fn a_few_values_of_vscale_stand_for_all_only_if_lanes_are_apart() {
    let decisive = |body: &str| {
        let module =
            read(&format!("define V @f(V %v, i32 %i) {{; {body}; ret V %r; }}").replace('V', "<vscale x 2 x i8>"));
        decisive_vscale(module::subjects([&module; 2], ["f"; 2]).unwrap())
    };
    assert_eq!(decisive("%r = add V %v, splat (i8 1)"), Some(1));
    assert_eq!(decisive("%r = insertelement V %v, i8 0, i32 10"), Some(6));
    assert_eq!(decisive("%e = getelementptr i8, ptr null, i32 %i; %r = freeze V %v"), Some(1));
    assert_eq!(decisive("%f = freeze V %v; %r = select i1 true, V %f, V zeroinitializer"), Some(1));
    let refused = [
        "%r = insertelement V %v, i8 0, i32 %i",
        "%r = call V @llvm.vector.reverse(V %v)",
        "%n = call i8 @llvm.vscale.i8(); %r = insertelement V %v, i8 %n, i32 0",
        "%f = freeze V %v; %r = shufflevector V %f, V poison, <vscale x 2 x i32> zeroinitializer",
        "%r = add V %v, %v",
        "%r = insertelement V %v, i8 ptrtoint (ptr @g to i8), i32 0",
        "%r = call V @llvm.smax(V %v, V zeroinitializer) [\"x\"()]",
        "%e = getelementptr V, ptr null, i32 %i; %r = freeze V %v",
    ];
    refused.iter().for_each(|body| assert_eq!(decisive(body), None, "{body}"));

    let mut module = read("define void @f(<vscale x 2 x i8> %v) {; ret void; }");
    let (condition, last) = (
        Condition { attribute: "even".into(), number: None, tests: module.clone().into() },
        module.function_index["f"],
    );
    module.functions[last].attributes.parameters[0].conditions.push(condition);
    assert_eq!(decisive_vscale(module::subjects([&module; 2], ["f"; 2]).unwrap()), None);
}

#[test]
fn a_scope_is_bounded_only_by_pointers_that_have_one_value_there() {
    let is_bounded = |body: &str| {
        let module = read(&format!("define void @f(ptr %p, i1 %c) {{; {body}; ret void; }}"));
        let subjects = module::subjects([&module; 2], ["f"; 2]).unwrap();
        let function = subjects[1].function;
        let scope = function.instructions().find_map(|it| it.metadata.as_ref()?.alias_scopes.first().copied()).unwrap();
        let end = function.locals.iter().position(|it| it.name == "%end").unwrap();
        let range = [0, end].map(|it| Operand::Value(llrefine_ir::ValueId(it)));
        Rewrite::new(subjects).within_bounds(&[(scope, range)].into()).is_some()
    };
    let (end, store) = ("%end = getelementptr i8, ptr %p, i64 4", "store i8 0, ptr %p, !alias.scope !2");
    assert!(is_bounded(&format!("{end}; br label %a; a:; {store}; br i1 %c, label %a, label %b; b:")));
    let refused = [
        format!("br label %a; a:; {end}; br label %b; b:; {store}; br i1 %c, label %a, label %e; e:"),
        format!("br i1 %c, label %a, label %b; a:; {end}; br label %b; b:; {store}"),
        format!("br label %a; a:; {store}; {end}"),
        format!("{end}; br label %a; a:; {store}; call void @any(ptr %p), !noalias !2"),
        format!("{end}; br label %a; a:; store volatile i8 0, ptr %p, !alias.scope !2"),
    ];
    for body in refused {
        assert!(!is_bounded(&body), "{body}");
    }
}
