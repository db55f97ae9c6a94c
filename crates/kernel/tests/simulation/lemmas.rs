//! Facts by cases, and facts about what the source is certain to do.

use llrefine_encode::Side::{Source, Target};
use llrefine_kernel::simulation::{Fact, Goal, Simulation};

use super::{ask, operand, results_refine, run, run_both, with_goal};

/// The source's two ways to its join, with the target at its result.
fn joined(kernel: &mut Simulation<'_>, mut goal: Goal) -> Goal {
    run_both(kernel, &mut goal);
    let mut ways = kernel.split(&goal, Source).unwrap();
    for (edge, way) in ways.iter_mut().enumerate() {
        kernel.jump(way, Source, edge).unwrap();
        run(kernel, way, Source);
    }
    kernel.join(&ways).unwrap()
}

#[test]
fn a_fact_by_cases_needs_each_arm_in_its_own_place() {
    let source =
        "br i1 %c, label %a, label %b; a:; br label %j; b:; br label %j; j:; %r = phi i8 [%x, %a], [%y, %b]; ret i8 %r";
    for (otherwise, holds) in [("%y", true), ("%x", false)] {
        with_goal(source, &format!("%r = select i1 %c, i8 %x, i8 {otherwise}; ret i8 %r"), |kernel, goal| {
            let mut goal = joined(kernel, goal);
            let (claim, join) = (results_refine(kernel, &goal), goal.context());
            let mut cases = |positions: &[usize]| {
                let arm = |&position: &usize| {
                    let (mut arm, own) = kernel.arm(&goal, &claim, join, position).unwrap();
                    drop(ask(kernel, &mut arm.goal, own));
                    arm
                };
                let arms: Vec<_> = positions.iter().map(arm).collect();
                kernel.by_arms(&mut goal.clone(), claim.clone(), &arms).is_ok()
            };
            assert!(!cases(&[0]) && !cases(&[0, 0]) && !cases(&[1, 0]));
            assert_eq!(cases(&[0, 1]), holds);
            assert!(kernel.share_effect(&mut goal).is_err());
        });
    }
}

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
    let cases =
        [("1", "ne", "", true), ("2", "ne", "", false), ("1", "ne", "call void @f();", false), ("1", "ult", "", false)];
    for (step, test, effect, is_defined) in cases {
        let source = format!(
            "br label %l; l:; %i = phi i8 [0, %entry], [%n, %l]; {effect} %n = add i8 %i, {step}; \
             %t = icmp {test} i8 %n, %x; br i1 %t, label %l, label %out; out:; ret i8 0"
        );
        with_goal(&source, "ret i8 %x", |kernel, mut goal| {
            kernel.foresee(&mut goal, 100, 0);
            let bound = operand(kernel, &goal, Target);
            assert_eq!(ask(kernel, &mut goal, Fact::Defined(bound)).is_ok(), is_defined, "{step} {test} {effect}");
        });
    }
}
