//! Facts by cases and by congruence.

use llrefine_encode::Side::{Source, Target};
use llrefine_ir::{Flags, Op, Type};
use llrefine_kernel::simulation::{Fact, Goal, Simulation};

use super::{arguments, ask, operand, result, results_refine, run, run_both, ways_together, with_body, with_goal};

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
fn a_case_takes_no_step_and_closes_no_goal() {
    let source = "br i1 true, label %a, label %b; a:; br label %j; b:; br label %j; j:; br label %j";
    with_goal(source, "ret i8 %x", |kernel, goal| {
        let mut goal = joined(kernel, goal);
        let (claim, join) = (Fact::Defined(operand(kernel, &goal, Target)), goal.context());
        let (mut impossible, _) = kernel.arm(&goal, &claim, join, 1).unwrap();
        ask(kernel, &mut impossible.goal, Fact::Absurd).unwrap();
        kernel.discharge(&impossible.goal).unwrap();
        assert!(kernel.conclude().is_err());

        // The goal itself may have moved on.
        kernel.jump(&mut goal, Source, 0).unwrap();
        let claim = Fact::Refines(operand(kernel, &goal, Target), operand(kernel, &goal, Target));
        let mut arms = [0, 1].map(|position| kernel.arm(&goal, &claim, join, position).unwrap().0);
        kernel.by_arms(&mut goal.clone(), claim.clone(), &arms).unwrap();
        kernel.jump(&mut arms[0].goal, Source, 0).unwrap();
        assert!(kernel.by_arms(&mut goal, claim, &arms).is_err());
    });
    let source = source.replace("j:; br label %j", "j:; %d = udiv i8 1, 0; ret i8 0");
    with_goal(&source, "ret i8 %x", |kernel, goal| {
        let mut goal = joined(kernel, goal);
        let mut arms = [0, 1].map(|position| kernel.arm(&goal, &Fact::Absurd, goal.context(), position).unwrap().0);
        for arm in &mut arms {
            kernel.step(&mut arm.goal, Source).unwrap();
            ask(kernel, &mut arm.goal, Fact::Absurd).unwrap();
        }
        assert!(kernel.by_arms(&mut goal, Fact::Absurd, &arms).is_err());
    });
}

#[test]
fn congruence_needs_one_operation_or_one_selector() {
    with_body("%a = sub i8 %x, %y; %b = sub i8 %y, %x", |kernel, mut goal| {
        run_both(kernel, &mut goal);
        let ([_, _, x, y, _], a, b) = (arguments(&goal), result(&goal, 0), result(&goal, 1));
        assert_eq!(kernel.congruent_operands(a, b, false), Some(vec![(x, y), (y, x)]));
        assert_eq!(kernel.congruent_operands(a, b, true), None);
    });
    let body = "br i1 %c, label %a, label %b; a:; br label %j; b:; br label %j; j:; \
                %r = phi i8 [%x, %a], [%y, %b]; ret i8 %r";
    with_goal(body, &body.replace("[%y, %b]", "[0, %b]"), |kernel, goal| {
        let ways = ways_together(kernel, &goal);
        let [one, other] = [(); 2].map(|()| kernel.join(&ways).unwrap());
        let [own, alike, unrelated] =
            [(&one, Source), (&one, Target), (&other, Target)].map(|it| operand(kernel, it.0, it.1));
        assert_eq!(kernel.congruent_operands(own, alike, false).map(|it| it.len()), Some(2));
        assert_eq!(kernel.congruent_operands(own, unrelated, false), None);
    });
}

#[test]
fn congruence_does_not_lead_away_from_a_null_that_has_lost_its_provenance() {
    for (flag, is_congruent) in [("inbounds", false), ("", true)] {
        with_body(&format!("%a = getelementptr {flag} i8, ptr %p, i8 %x"), |kernel, mut goal| {
            run_both(kernel, &mut goal);
            let ([p, q, x, ..], mut op) =
                (arguments(&goal), kernel.graph.as_instruction(result(&goal, 0)).unwrap().0.clone());
            let Op::Gep { flags, .. } = &mut op else { panic!("no address") };
            *flags = Flags::default();
            let [one, other] = [p, q].map(|base| kernel.graph.compute(op.clone(), &[base, x], Type::Ptr(0)).unwrap());
            assert_eq!(kernel.congruent_operands(one, other, false).is_some(), is_congruent, "{flag}");
        });
    }
}
