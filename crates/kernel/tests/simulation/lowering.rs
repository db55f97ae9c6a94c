//! What a function comes to as a program, and which functions have none.

use llrefine_encode::Side::Source;
use llrefine_ir::{Op, ValueId};
use llrefine_kernel::simulation::{Effect, Instruction, Rewrite, Simulation};
use llrefine_semantics::axes::value_attribute::{Consequence, ValueAttribute};
use llrefine_semantics::{Axis, Registry};
use llrefine_smt::{Term, Terms};

use super::{arguments, effect, llvm_22, read, run_source, with_body, with_goal_in, with_premises};

fn lowered(prelude: &str, body: &str) -> Effect {
    let body = format!("{body}; ret i8 0");
    with_goal_in(&read(prelude, &body, &body), |kernel, mut goal| {
        run_source(kernel, &mut goal);
        effect(kernel, &goal)
    })
}

#[test]
fn an_unusual_instruction_has_no_program() {
    let refused = [
        "call void @llvm.memset(ptr %p, i8 0, i8 1, i1 false) [\"x\"()]",
        "%s = alloca i8; call void @llvm.lifetime.start(ptr %s) [\"x\"()]",
        "call void @llvm.experimental.noalias.scope.decl(metadata !2) [\"x\"()]",
    ];
    for body in refused {
        let module =
            read("!0 = distinct !{!0}; !1 = distinct !{!1, !0}; !2 = !{!1}", &format!("{body}; ret i8 0"), "ret i8 0");
        assert!(with_premises(&module, &llvm_22(), |it| Simulation::new(it, &[]).is_err()), "{body}");
    }
}

#[test]
fn an_effect_says_what_it_may_do() {
    let call = lowered("", "call void @two(ptr align 2 %p, ptr nonnull %q)");
    assert!(call.writes.iter().map(|it| it.0).eq([0, 1]));
    assert_ne!(call.operands[0], call.operands[1]);
    assert_eq!(call.attributes.parameters[0].align, None);
    assert!(lowered("", "call void @llvm.memset(ptr %p, i8 signext 0, i8 1, i1 false)").is_plain_transfer);
    assert_eq!(["fence acquire", "%s = alloca i8"].map(|it| lowered("", it).may_free), [true, false]);
    with_body("%r = call i1 @get()", |kernel, goal| assert!(kernel.next(&goal, Source).result().is_some()));
}

#[test]
fn a_callee_has_a_known_result_only_if_no_attribute_bears_on_it() {
    let is_known =
        |header| lowered(&format!("define {header} {{; ret i8 5; }}"), "%r = call i8 @five(i8 %x)").constant.is_some();
    let headers = ["i8 @five(i8 %n)", "range(i8 0, 4) i8 @five(i8 %n)", "i8 @five(i8 returned %n)"];
    assert_eq!(headers.map(is_known), [true, false, false]);
}

#[test]
fn an_instruction_that_is_not_understood_may_use_any_parameter() {
    let mut module = read(
        "define void @h(i8 %n) {; fence acquire; ret void; }",
        "call void @h(i8 %x); ret i8 0",
        "call void @h(i8 %y); ret i8 0",
    );
    let is_shared = |module: &_| with_goal_in(module, |kernel, mut goal| kernel.share_effect(&mut goal).is_ok());
    assert!(is_shared(&module));
    let (name, content, successors, operands) = Default::default();
    let index = module.function_index["h"];
    module.functions[index].blocks[0].instructions[0].op = Op::Unsupported { name, successors, operands, content };
    assert!(!is_shared(&module));
}

#[test]
fn each_flag_and_range_is_a_step() {
    let cases = [
        ("%r = call range(i8 1, 9) i8 @small()", 2),
        ("%r = call i8 @small()", 1),
        ("br label %a; a:; %r = phi nnan half [0.0, %entry]", 1),
    ];
    for (body, count) in cases {
        let module = read("declare range(i8 8, 2) i8 @small()", &format!("{body}; ret i8 0"), "ret i8 0");
        with_goal_in(&module, |kernel, _| {
            let program = kernel.program(Source);
            assert_eq!(
                program.blocks.iter().flatten().filter(|it| matches!(it.0, Instruction::Apply { .. })).count(),
                count,
                "{body}"
            );
        });
    }
}

#[test]
fn a_promoted_slot_shares_its_variable_with_nothing() {
    let module = read("", "%s = alloca i8; store i8 0, ptr %s; call void @any(ptr nonnull %p); ret i8 0", "ret i8 0");
    with_premises(&module, &llvm_22(), |premises| {
        let program = Simulation::new(premises, &[ValueId(5)]).unwrap().program(Source);
        assert!(program.blocks[0].iter().filter_map(|it| it.0.result()).map(|it| it.0).eq([6, 6, 7]));
    });
}

#[test]
fn a_noundef_argument_is_one_value() {
    let mut module = read("", "ret i8 0", "ret i8 0");
    module
        .functions
        .iter_mut()
        .filter(|it| it.is_definition())
        .for_each(|it| it.attributes.parameters[0].noundef = true);
    with_goal_in(&module, |kernel, goal| {
        assert_eq!(arguments(&goal).map(|it| kernel.graph.is_single(it)), [true, false, false, false, false]);
    });
}

/// A reading in which a violation is poison, undefined behavior or a skipped call, as these say.
struct Outside([bool; 3]);

impl ValueAttribute for Outside {
    fn consequence(&self, t: &Terms, violated: Term) -> Consequence {
        let mut consequence = Consequence::NONE;
        [consequence.poison, consequence.ub, consequence.skips_call] = self.0.map(|it| t.and(t.bool(it), violated));
        consequence
    }
}

#[test]
fn a_reading_from_another_crate_is_followed_only_if_the_rules_allow_for_it() {
    let (poison, lenient_ub, skips, nothing) =
        ([true, false, false], [false, true, false], [true, false, true], [false; 3]);
    let last_call = "%r = call i8 @src(ptr %p, ptr %q, i8 %x, i8 %y, i1 %c); ret i8 %r";
    let cases = [
        ((Axis::RANGE, "range"), skips, "%r = call i8 @pure(i8 %x); ret i8 0", true),
        ((Axis::RANGE, "range"), skips, "%r = call i8 @pure(i8 range(i8 0, 4) %x); ret i8 0", false),
        (
            (Axis::DEREFERENCEABLE, "dereferenceable"),
            poison,
            "call void @any(ptr dereferenceable(1) %p); ret i8 0",
            true,
        ),
        (
            (Axis::DEREFERENCEABLE, "dereferenceable"),
            lenient_ub,
            "call void @any(ptr noundef dereferenceable(1) %p); ret i8 0",
            false,
        ),
        ((Axis::ALIGN, "align"), poison, last_call, true),
        ((Axis::ALIGN, "align"), skips, last_call, false),
        ((Axis::ALIGN, "align"), nothing, last_call, false),
    ];
    for ((axis, name), reading, body, is_followed) in cases {
        let mut registry = Registry::builtin();
        registry.add_variant(axis, "outside", "", Box::new(Outside(reading))).unwrap();
        with_premises(&read("", body, "ret i8 0"), &registry.parse(&format!("{name}=outside")).unwrap(), |premises| {
            let rewrite = Rewrite::as_loop(premises.subjects).unwrap_or_else(|| Rewrite::new(premises.subjects));
            assert_eq!(Simulation::after(premises, &rewrite, &[]).is_ok(), is_followed, "{name} {reading:?}: {body}");
        });
    }
}
