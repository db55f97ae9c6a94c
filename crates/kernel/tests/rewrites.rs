//! The rules that go beyond one function's body accept what holds, and refuse each near miss.

use llrefine_encode::Side::{Source, Target};
use llrefine_ir::{BlockId, Module, Op};
use llrefine_kernel::simulation::{Instruction, Premises, Rewrite, Sequel, Simulation};
use llrefine_kernel::{Claim, Proof, Rejection, module};
use llrefine_semantics::{Reading, Registry};
use llrefine_smt::Terms;

const DECLARATIONS: &str = "
    @g = global ptr null
    declare void @any(ptr)
    declare void @reads(ptr captures(none)) memory(argmem: read) nounwind willreturn nosync nofree nocallback
    declare void @spins() memory(none) nounwind
    declare void @fills(ptr captures(none) initializes((0, 4))) memory(argmem: write)
    declare ptr @passes(ptr) memory(none) nounwind willreturn
    declare noalias ptr @fresh()
    declare i32 @personality(...)";

fn read(text: &str) -> Module {
    let text = format!("{DECLARATIONS}\n{}", text.replace("; ", "\n"));
    llrefine_llvm::read(text.as_bytes(), "test").unwrap_or_else(|error| panic!("{error}"))
}

fn with_reading<T>(work: impl FnOnce(&Terms, &Reading<'_>) -> T) -> T {
    work(&Terms::default(), &Reading::new(&Registry::builtin().parse("llvm-22").unwrap()))
}

/// Whether a body bears out the attributes that its result, its parameter `%p` and the function itself gain.
fn is_inferred([result, parameter, function]: [&str; 3], body: &str) -> bool {
    let modules = [["", "", ""], [result, parameter, function]].map(|[result, parameter, function]| {
        let head = format!(
            "define {result} ptr @f(ptr {parameter} %p, ptr %q, i1 %c) {function} personality ptr @personality"
        );
        read(&format!("{head} {{; entry:; {body}; ret ptr null; }}"))
    });
    let subjects = module::subjects(modules.each_ref(), ["f"; 2]).unwrap();
    with_reading(|t, reading| Simulation::new(Premises { t, reading, subjects, undef_inputs: true }, &[]).is_ok())
}

#[test]
fn an_attribute_of_the_function_needs_a_body_that_bears_it_out() {
    let catching = |clause| {
        format!(
            "invoke void @any(ptr %p) to label %ok unwind label %pad; pad:; %e = landingpad i8 {clause}; unreachable; ok:"
        )
    };
    let cases = [
        ("memory(none)", "%s = alloca i8; store i8 0, ptr %s", "%v = load i8, ptr %p"),
        ("memory(argmem: read)", "call void @reads(ptr %p)", "call void @reads(ptr @g)"),
        ("memory(argmem: read)", "%v = load ptr, ptr %p", "%v = load ptr, ptr %p; %w = load i8, ptr %v"),
        ("memory(argmem: read)", "%v = load i8, ptr %p", "%v = load volatile i8, ptr %p"),
        ("memory(argmem: write)", "store i8 0, ptr %p", "%v = load i8, ptr %p"),
        ("memory(readwrite, argmem: none)", "store ptr null, ptr @g", "call void @any(ptr null)"),
        ("memory(read)", "%v = load i8, ptr %p", "%v = load atomic i8, ptr %p acquire, align 1"),
        ("nounwind", "call void @spins()", "call void @any(ptr %p)"),
        ("nounwind", &catching("catch ptr null"), &catching("catch ptr @g")),
        ("willreturn", "call void @reads(ptr %p)", "call void @spins()"),
        ("willreturn memory(none)", "br label %l; l:", "br label %l; l:; br i1 %c, label %l, label %out; out:"),
        ("willreturn", "store i8 0, ptr %p", "%r = call ptr @f(ptr %p, ptr %q, i1 %c)"),
        ("norecurse", "call void @reads(ptr %p)", "call void @spins()"),
        ("norecurse", "store i8 0, ptr %p", "%r = call ptr @f(ptr %p, ptr %q, i1 %c)"),
        ("nosync", "call void @spins()", "fence seq_cst"),
        (
            "nosync",
            "call void @llvm.memset(ptr %p, i8 0, i8 4, i1 0)",
            "call void @llvm.memset(ptr %p, i8 0, i8 4, i1 1)",
        ),
        ("nofree", "call void @spins()", "call void @any(ptr %p)"),
    ];
    for (attribute, keeps, breaks) in cases {
        assert!(is_inferred(["", "", attribute], keeps), "{attribute}: {keeps}");
        assert!(!is_inferred(["", "", attribute], breaks), "{attribute}: {breaks}");
    }
    for attribute in ["noreturn", "mustprogress", "speculatable", "null_pointer_is_valid"] {
        assert!(!is_inferred(["", "", attribute], "store i8 0, ptr %p"), "{attribute}");
    }
}

#[test]
fn an_attribute_of_a_pointer_needs_uses_that_bear_it_out() {
    let either = |store| {
        format!(
            "br i1 %c, label %a, label %b; a:; store i32 0, ptr %p; br label %end; b:; {store}; br label %end; end:"
        )
    };
    let cases = [
        ("readonly", "store i8 0, ptr %q", "%s = select i1 %c, ptr %p, ptr %q; store i8 0, ptr %s"),
        ("readonly", "call void @reads(ptr %p)", "store ptr %p, ptr @g"),
        ("readonly", "%r = call ptr @passes(ptr %p)", "%r = call ptr @passes(ptr %p); store i8 0, ptr %r"),
        ("writeonly", "call void @fills(ptr %p)", "call void @reads(ptr %p)"),
        ("captures(none)", "%v = load i8, ptr %p", "%e = icmp eq ptr %p, null"),
        (
            "captures(address_is_null)",
            "%e = icmp eq ptr %p, null",
            "%m = getelementptr i8, ptr %p, i8 1; %e = icmp eq ptr %m, null",
        ),
        ("captures(address)", "%e = icmp eq ptr %p, %q", "call void @any(ptr %p)"),
        ("captures(none)", "call void @reads(ptr %p)", "ret ptr %p; dead:"),
        (
            "initializes((0, 4))",
            "store i32 0, ptr %p; %v = load i8, ptr %p",
            "%v = load i8, ptr %p; store i32 0, ptr %p",
        ),
        ("initializes((0, 4))", "call void @fills(ptr %p)", "store i16 0, ptr %p"),
        ("initializes((0, 4))", &either("store i64 0, ptr %p"), &either("store i32 0, ptr %q")),
        (
            "initializes((0, 4))",
            "call void @any(ptr %q); store i32 0, ptr %p",
            "call void @any(ptr %p); store i32 0, ptr %p",
        ),
        ("initializes((-1, 0))", "%m = getelementptr i8, ptr %p, i8 -1; store i8 0, ptr %m", "store i8 0, ptr %p"),
    ];
    for (attribute, keeps, breaks) in cases {
        assert!(is_inferred(["", attribute, ""], keeps), "{attribute}: {keeps}");
        assert!(!is_inferred(["", attribute, ""], breaks), "{attribute}: {breaks}");
    }
    for attribute in ["noalias", "dereferenceable(1)", "dead_on_return"] {
        assert!(!is_inferred(["", attribute, ""], "store i8 0, ptr %p"), "{attribute}");
    }
    let returns_fresh =
        |middle| is_inferred(["noalias", "", ""], &format!("%r = call ptr @fresh(); {middle}; ret ptr %r; dead:"));
    assert!(returns_fresh("store i8 0, ptr %r") && !returns_fresh("store ptr %r, ptr @g"));
    assert!(!is_inferred(["noalias", "", ""], "ret ptr %p; dead:"));
}

#[test]
fn a_call_is_inlined_only_if_its_body_is_sure_to_run_and_means_the_same() {
    let inlines = |callee: &str, site: &str| {
        let module = read(&format!("define {callee}; ret void; }}; define void @f(ptr %p) {{; {site}; ret void; }}"));
        let mut rewrite = Rewrite::new(module::subjects([&module; 2], ["f"; 2]).unwrap());
        rewrite.inline_all(&[(BlockId(0), 0)])
    };
    let site = "call void @h(ptr %p)";
    assert!(inlines("void @h(ptr %x) {; %s = alloca i8", site));
    let refused = [
        ("weak void @h(ptr %x) {", site),
        ("void @h(ptr byval(i8) %x) {", "call void @h(ptr byval(i16) %p)"),
        ("void @h(ptr %x, ...) {", "call void (ptr, ...) @h(ptr %p)"),
        ("void @h(i64 %x) {", site),
        ("void @h(ptr %x) null_pointer_is_valid {", site),
        ("void @h(ptr %x) {; call void @spins(); %s = alloca i8", site),
        ("void @h(ptr %x) {; %a = call ptr @llvm.returnaddress(i32 0)", site),
        ("void @h(ptr %x) {", "call void @h(ptr %p) [ \"deopt\"() ]"),
        ("void @h(ptr %x) {", "store i8 0, ptr %p"),
    ];
    refused.iter().for_each(|(callee, site)| assert!(!inlines(callee, site), "{callee}; {site}"));
}

#[test]
fn an_inlined_body_gains_no_promise_of_its_callers() {
    let module = read(
        "define void @h(ptr %x) {; tail call void @any(ptr %x); ret void; }
         define void @f() mustprogress {; %s = alloca i8; call void @h(ptr %s); ret void; }",
    );
    let mut rewrite = Rewrite::new(module::subjects([&module; 2], ["f"; 2]).unwrap());
    assert!(rewrite.inline_all(&[(BlockId(0), 1)]));
    let function = rewrite.subjects()[0].function;
    let tails: Vec<_> = function
        .instructions()
        .filter_map(|it| if let Op::Call(call) = &it.op { Some(call.tail) } else { None })
        .collect();
    assert_eq!((tails, function.attributes.function.mustprogress), (vec![false], false));
}

/// Proves a pair that runs straight through, with no help from a solver.
fn simulate(modules: [&Module; 2], name: &str, rewrite: Option<&Rewrite<'_>>) -> Option<Proof> {
    with_reading(|t, reading| {
        let premises = Premises { t, reading, subjects: module::subjects(modules, [name; 2])?, undef_inputs: true };
        let mut kernel =
            rewrite.map_or_else(|| Simulation::new(premises, &[]), |it| Simulation::after(premises, it, &[])).ok()?;
        let mut goal = kernel.first_goal();
        loop {
            for side in [Source, Target] {
                while !matches!(kernel.next(&goal, side), Instruction::Effect(_)) {
                    kernel.step(&mut goal, side).ok()?;
                }
            }
            if let Sequel::Ends = kernel.share_effect(&mut goal).ok()? {
                return kernel.conclude().ok();
            }
        }
    })
}

/// The modules before and after `@h` has its parameter replaced with 3, where a second caller ends like this.
fn propagated(other: &str) -> [Module; 2] {
    ["%x", "3"].map(|result| {
        read(&format!(
            "define internal i8 @h(i8 noundef %x) {{; ret i8 {result}; }}
             define i8 @one() {{; %r = call i8 @h(i8 3); ret i8 %r; }}
             define void @two() {{; {other}; ret void; }}"
        ))
    })
}

#[test]
fn a_context_is_only_what_every_use_agrees_on() {
    let is_proved = |other| {
        let modules = propagated(other);
        let rewrite = Rewrite::in_context(module::subjects(modules.each_ref(), ["h"; 2]).unwrap());
        rewrite.is_some_and(|rewrite| simulate(modules.each_ref(), "h", Some(&rewrite)).is_some())
    };
    assert!(is_proved("call i8 @h(i8 3)"));
    for other in ["call i8 @h(i8 4)", "store ptr @h, ptr @g", "call i8 @h(i16 3)", "call i8 @h(i8 undef)"] {
        assert!(!is_proved(other), "{other}");
    }
}

#[test]
fn a_proof_in_context_needs_a_simulation_of_every_caller() {
    let modules = propagated("call i8 @h(i8 3)");
    let (modules, subjects) = (modules.each_ref(), module::subjects(modules.each_ref(), ["h"; 2]).unwrap());
    let own = simulate(modules, "h", Rewrite::in_context(subjects).as_ref()).unwrap();
    let [one, two] = ["one", "two"].map(|caller| simulate(modules, caller, None).unwrap());
    with_reading(|_, reading| {
        let conclude = |proofs: &[&Proof]| {
            module::in_context(modules, "h", reading, &proofs.iter().copied().cloned().collect::<Vec<_>>())
                .map(|it| it.claim())
        };
        assert_eq!(conclude(&[&own, &one, &two]), Ok(Claim::Replacement));
        assert_eq!(conclude(&[&own, &one]), Err(Rejection::Incomplete));
        assert_eq!(conclude(&[&one, &two]), Err(Rejection::Incomplete));
        assert_eq!(
            module::replacement(subjects, reading, std::slice::from_ref(&own)).err(),
            Some(Rejection::Incomplete)
        );
    });
}

#[test]
fn a_call_may_promise_less_than_the_source_or_what_c_does() {
    let is_proved = |source: &str, target: &str| {
        let declarations = "declare ptr @malloc(i64); declare ptr @mine(i64) allockind(\"alloc\") allocsize(0)";
        let modules = [source, target]
            .map(|call| read(&format!("{declarations}; define void @f(ptr %p) {{; call {call}; ret void; }}")));
        simulate(modules.each_ref(), "f", None).is_some()
    };
    let weaker_and_stronger = [
        ("void @any(ptr %p)", "void @any(ptr %p) nofree"),
        ("void @any(ptr %p)", "void @any(ptr %p) mustprogress"),
        ("void @any(ptr %p) memory(read)", "void @any(ptr %p) memory(argmem: read)"),
        ("void @any(ptr %p)", "void @any(ptr readonly %p)"),
        ("void @any(ptr captures(address) %p)", "void @any(ptr captures(none) %p)"),
    ];
    for (weaker, stronger) in weaker_and_stronger {
        assert!(is_proved(stronger, weaker) && !is_proved(weaker, stronger), "{stronger}");
    }
    assert!(is_proved("void @any(ptr %p) memory(read)", "void @any(ptr %p) memory(read) nofree nosync"));
    assert!(is_proved("void @any(ptr %p) willreturn", "void @any(ptr %p) willreturn mustprogress"));
    let may_be_tail = |callee| {
        let modules = ["", "tail"].map(|marker| {
            read(&format!(
                "define void @f() {{; %s = alloca i8; call void @any(ptr %s); {marker} call {callee}; ret void; }}"
            ))
        });
        simulate(modules.each_ref(), "f", None).is_some()
    };
    assert!(may_be_tail("void @spins()") && !may_be_tail("void @any(ptr null)") && !may_be_tail("void @reads(ptr %s)"));
    assert!(is_proved("ptr @malloc(i64 8)", "noalias dereferenceable_or_null(8) ptr @malloc(i64 8) nounwind"));
    assert!(!is_proved("ptr @malloc(i64 8)", "dereferenceable_or_null(9) ptr @malloc(i64 8)"));
    assert!(!is_proved("ptr @malloc(i64 8) nobuiltin", "ptr @malloc(i64 8) nobuiltin nounwind"));
    assert!(!is_proved("ptr @mine(i64 8)", "ptr @mine(i64 8) nounwind"));
}

#[test]
fn only_what_works_lane_by_lane_is_split() {
    // How many instructions of the split target have a vector for their result, besides those that put one together.
    let whole = |body: &str| {
        let module = read(&format!("define void @f(ptr %p, <2 x i8> %v, i8 %n) {{; {body}; ret void; }}"));
        let rewrite = Rewrite::in_lanes(module::subjects([&module; 2], ["f"; 2]).unwrap(), &|_| true)?;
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
    assert!(is_split("store float 1.0, ptr %s; copy(ptr %p, ptr %s END"));
    let refused = [
        "copy(ptr %s, ptr %p END; %v = load i32, ptr %s; copy(ptr %q, ptr %s END",
        "copy(ptr %s, ptr %p END; %v = load i32, ptr %s; %w = load float, ptr %s",
        "copy(ptr %s, ptr %p END; call void @reads(ptr %s)",
        "store i16 1, ptr %s; copy(ptr %p, ptr %s END",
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
}

#[test]
fn a_few_values_of_vscale_stand_for_all_only_if_lanes_are_apart() {
    let decisive = |body: &str| {
        let module =
            read(&format!("define V @f(V %v, i32 %i) {{; {body}; ret V %r; }}").replace('V', "<vscale x 2 x i8>"));
        llrefine_kernel::scalable::decisive_vscale(module::subjects([&module; 2], ["f"; 2]).unwrap())
    };
    assert_eq!(decisive("%r = add V %v, splat (i8 1)"), Some(1));
    assert_eq!(decisive("%r = insertelement V %v, i8 0, i32 10"), Some(6));
    let refused = [
        "%r = insertelement V %v, i8 0, i32 %i",
        "%r = call V @llvm.vector.reverse(V %v)",
        "%n = call i8 @llvm.vscale.i8(); %r = insertelement V %v, i8 %n, i32 0",
        "%f = freeze V %v; %r = shufflevector V %f, V poison, <vscale x 2 x i32> zeroinitializer",
        "%r = add V %v, %v",
    ];
    refused.iter().for_each(|body| assert_eq!(decisive(body), None, "{body}"));
}
