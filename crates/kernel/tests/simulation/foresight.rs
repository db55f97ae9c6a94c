//! Facts about what the source is certain to do.

use llrefine_encode::Side::{Source, Target};
use llrefine_ir::{ConstantKind, IntPredicate, Op};
use llrefine_kernel::simulation::Fact;

use super::{ask, operand, read, with_body, with_goal, with_goal_in};

#[test]
fn the_target_calls_early_only_what_the_source_is_sure_to() {
    let cases = [
        ("%r = call i8 @pure(i8 %x)", true),
        ("%r = call i8 @pure(i8 %y)", false),
        ("call void @f(); %r = call i8 @pure(i8 %x)", false),
        ("br i1 %c, label %a, label %b; b:; ret i8 0; a:; %r = call i8 @pure(i8 %x)", false),
    ];
    for (source, is_sure) in cases {
        with_goal(&format!("{source}; ret i8 %r"), "%r = call i8 @pure(i8 %x); ret i8 %r", |kernel, mut goal| {
            assert!(kernel.target_calls_early(&mut goal).is_err());
            kernel.foresee(&mut goal, 100, 0);
            assert_eq!(kernel.target_calls_early(&mut goal).is_ok(), is_sure, "{source}");
        });
    }
}

#[test]
fn a_bound_is_defined_only_if_the_counter_is_sure_to_tell() {
    let cases = [
        ("i8 %i, 1", "ne", "", true),
        ("i8 %i, 2", "ne", "", false),
        ("nuw i8 %i, 2", "ne", "", true),
        ("i8 %y, 1", "ne", "%u = add i8 %i, 0;", false),
        ("i8 %i, 1", "ne", "call void @f();", false),
        ("i8 %i, 1", "ult", "", false),
    ];
    for (step, test, effect, is_defined) in cases {
        let source = format!(
            "br label %l; l:; %i = phi i8 [0, %entry], [%n, %l]; {effect} %n = add {step}; \
             %t = icmp {test} i8 %n, %x; br i1 %t, label %l, label %out; out:; ret i8 0"
        );
        with_goal(&source, "ret i8 %x", |kernel, mut goal| {
            kernel.foresee(&mut goal, 100, 0);
            let bound = operand(kernel, &goal, Target);
            assert_eq!(ask(kernel, &mut goal, Fact::Defined(bound)).is_ok(), is_defined, "{step} {test} {effect}");
        });
    }
}

#[test]
fn a_loop_that_must_end_has_no_last_value_for_its_bound() {
    let metadata = "!0 = distinct !{!0, !1}; !1 = !{!\"llvm.loop.mustprogress\"}";
    let cases = [
        ("ule", 1, Some(255_u8)),
        ("sle", 1, Some(127)),
        ("uge", -1, Some(0)),
        ("sge", -1, Some(128)),
        ("ult", 1, None),
    ];
    for (test, step, last) in cases {
        let source = format!(
            "br label %l; l:; %i = phi i8 [%y, %entry], [%n, %l]; %n = add i8 %i, {step}; \
             %t = icmp {test} i8 %i, %x; br i1 %t, label %l, label %out, !llvm.loop !0; out:; ret i8 0"
        );
        with_goal_in(&read(metadata, &source, "ret i8 0"), |kernel, mut goal| {
            kernel.jump(&mut goal, Source, 0).unwrap();
            let mut within = goal.clone();
            kernel.step(&mut within, Source).unwrap();
            [&mut goal, &mut within].into_iter().for_each(|it| kernel.foresee(it, 0, 0));
            let excluded = kernel.facts().all(goal.context()).find_map(|it| {
                match kernel.graph.as_instruction(it.1.nodes()[0])? {
                    (Op::ICmp { predicate: IntPredicate::Ne, .. }, &[_, last]) => {
                        Some(kernel.graph.as_constant(last)?.kind.clone())
                    }
                    _ => None,
                }
            });
            assert_eq!(excluded, last.map(|it| ConstantKind::Bits(it.into())), "{test}");
            let counts = [goal, within].map(|it| kernel.facts().all(it.context()).count());
            assert_eq!(counts, [2 + usize::from(last.is_some()), 0], "{test}");
        });
    }
}

#[test]
fn undefined_behavior_is_foreseen_past_all_that_cannot_be_observed() {
    let divides = "%d = udiv i8 1, %x";
    let cases = [
        ("store i8 0, ptr %p", true),
        ("call void @llvm.lifetime.start(ptr %s)", true),
        ("br i1 %c, label %a, label %b; a:; unreachable; b:", true),
        ("br i1 %c, label %a, label %b; a:; ret i8 0; b:", false),
        ("call void @f()", false),
    ];
    for (between, is_foreseen) in cases {
        let [source, target] = [between, ""].map(|it| format!("%s = alloca i8; {it}; {divides}; ret i8 0"));
        with_goal(&source, &target, |kernel, mut goal| {
            kernel.share_effect(&mut goal).unwrap();
            kernel.foresee(&mut goal, 100, 0);
            assert_eq!(kernel.step(&mut goal, Target).is_ok(), is_foreseen, "{between}");
        });
    }
}

#[test]
fn a_call_that_takes_a_pointer_is_not_foreseen_past_a_store() {
    let (store, number, pointer) = ("store i8 0, ptr %q", "@pure(i8 %x)", "@peek(ptr %p) memory(none)");
    for (before, call, is_foreseen) in [("", pointer, true), (store, number, true), (store, pointer, false)] {
        with_body(&format!("{before}; %r = call i8 {call}"), |kernel, mut goal| {
            kernel.foresee(&mut goal, 100, 0);
            let is_known = kernel.facts().all(goal.context()).any(|it| matches!(it.1, Fact::Calls(..)));
            assert_eq!(is_known, is_foreseen, "{before}; {call}");
        });
    }
}
