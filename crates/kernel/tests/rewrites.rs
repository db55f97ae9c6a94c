//! The rules that go beyond one function's body accept what holds, and refuse each near miss.

mod common;

use llrefine_encode::Side::{Source, Target};
use llrefine_ir::{BlockId, ConstantKind, Module, Op, Operand};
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
    common::read(&format!("{DECLARATIONS}\n{text}"))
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
        ("readonly", "call void @reads(ptr %p)", "call void @reads(ptr %q) [\"x\"(ptr %p)]"),
        ("readnone", "call void @any(ptr %p) memory(none) nounwind", "%v = load i8, ptr %p"),
        ("initializes((-1, 1))", "%m = getelementptr i8, ptr %p, i8 -1; store i16 0, ptr %m", "store i16 0, ptr %p"),
        ("writeonly", "call void @fills(ptr %p)", "call void @reads(ptr %p)"),
        ("captures(none)", "%v = load i8, ptr %p", "%e = icmp eq ptr %p, null"),
        (
            "captures(address_is_null)",
            "%e = icmp eq ptr %p, null",
            "%m = getelementptr i8, ptr %p, i8 1; %e = icmp eq ptr %m, null",
        ),
        (
            "captures(address_is_null)",
            "call void @any(ptr captures(address_is_null) %p)",
            "%m = getelementptr i8, ptr %p, i8 1; call void @any(ptr captures(address_is_null) %m)",
        ),
        (
            "captures(address_is_null)",
            "%m = getelementptr i8, ptr %p, i8 1; call void @any(ptr captures(none) %m)",
            "%m = getelementptr i8, ptr %p, i8 1; call void @any(ptr captures(address) %m)",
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
    assert!(is_inferred(
        ["noalias", "", ""],
        "br label %l; l:; %r = phi ptr [null, %entry], [%r, %l]; br i1 %c, label %l, label %e; e:; ret ptr %r; dead:"
    ));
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
fn a_context_gives_the_source_only_what_is_sure() {
    // The source's `@h` in its context: whether its parameter is replaced, is `nonnull`, and is no longer returned.
    let rewritten = |headers: [&str; 2], argument: &str| {
        let ty = argument.split(' ').next().unwrap();
        let modules = headers.map(|header| {
            read(&format!(
                "define {header} {{; store {ty} %x, ptr @g; ret {ty} %x; }}
                 define void @f() {{; call {ty} @h({argument}); ret void; }}"
            ))
        });
        let rewrite = Rewrite::in_context(module::subjects(modules.each_ref(), ["h"; 2]).unwrap())?;
        let source = rewrite.subjects()[0].function;
        let is_constant = |at: usize| {
            source.blocks[0].instructions[at].op.operands().iter().all(|it| matches!(it, Operand::Constant(_)))
        };
        let is_poison = matches!(&source.blocks[0].instructions[1].op, Op::Return(Some(Operand::Constant(it))) if it.kind == ConstantKind::Poison);
        Some([is_constant(0), source.attributes.parameters[0].nonnull, is_poison])
    };
    let cases = [
        ("i8 @h(i8 noundef signext %x) memory(write, argmem: none)", "i8 signext 3", true),
        ("i8 @h(i8 %x)", "i8 3", false),
        ("ptr @h(ptr noundef %x)", "ptr @g", true),
        ("ptr @h(ptr noundef %x) memory(write, argmem: none)", "ptr @g", false),
    ];
    for (header, argument, is_replaced) in cases {
        assert_eq!(
            rewritten([&format!("internal {header}"); 2], argument),
            Some([is_replaced, false, true]),
            "{header}"
        );
    }
    let [plain, nonnull, returned] = ["", "nonnull", "returned"].map(|it| format!("internal ptr @h(ptr {it} %x)"));
    assert_eq!(rewritten([&plain, &nonnull], "ptr @g"), Some([false, true, true]));
    assert_eq!(rewritten([&returned, &plain], "ptr @g"), Some([false; 3]));
    assert_eq!(rewritten(["ptr @h(ptr %x)", &plain], "ptr @g"), None);

    let twins = read(
        "define internal void @src() {; ret void; }; define internal void @tgt() {; call void @src(); ret void; }
 define void @f() {; call void @tgt(); ret void; }",
    );
    assert!(Rewrite::in_context(module::subjects([&twins; 2], ["src", "tgt"]).unwrap()).is_none());
}

#[test]
fn a_simulation_leans_on_the_definitions_that_it_calls() {
    let modules = ["", "%m = call i8 @llvm.smax(i8 1, i8 2)"]
        .map(|it| read(&format!("define void @h() {{; ret void; }}; define void @f() {{; {it}; call void @h(); call void @spins(); ret void; }}")));
    assert!(simulate(modules.each_ref(), "f", None).unwrap().opaque_bodies().iter().eq(["h"]));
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
