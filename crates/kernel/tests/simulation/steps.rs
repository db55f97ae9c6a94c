//! What single steps need, and what they leave known.

use llrefine_encode::Side::{Source, Target};
use llrefine_kernel::simulation::{Fact, Goal, Simulation};

use super::{arguments, assume, read, result, run_both, run_source, with_body, with_goal, with_goal_in};

fn has_access(kernel: &Simulation<'_>, goal: &Goal) -> bool {
    kernel.facts().all(goal.context()).any(|it| matches!(it.1, Fact::Accessed { .. }))
}

#[test]
fn a_branch_on_constants_takes_its_one_way() {
    for (test, way) in [("true", 0), ("%less", 0), ("%more", 1)] {
        let body = format!(
            "%less = icmp ult i8 1, 2; %more = icmp ugt i8 1, 2; br i1 {test}, label %a, label %b; a:; ret i8 0; b:"
        );
        with_body(&body, |kernel, mut goal| {
            run_both(kernel, &mut goal);
            assert!((0..3).filter(|&it| kernel.jump(&mut goal.clone(), Source, it).is_ok()).eq([way]), "{test}");
        });
    }
}

#[test]
fn a_branch_settles_the_outcomes_that_may_bear_on_it() {
    let cases = [
        "%e = freeze i8 %x; %l = freeze i8 %y; %t = icmp eq i8 %e, 0",
        "%e = freeze i8 %x; %t = call i1 @get(); %l = freeze i8 %y",
    ];
    for (start, later) in cases.into_iter().zip([1, 2]) {
        with_body(&format!("{start}; br i1 %t, label %a, label %a; a:"), |kernel, mut goal| {
            run_both(kernel, &mut goal);
            if kernel.share_effect(&mut goal).is_ok() {
                run_both(kernel, &mut goal);
            }
            assert_eq!(kernel.split(&goal, Source).unwrap()[0].open_outcomes(), [result(&goal, later)], "{start}");
        });
    }
}

#[test]
fn an_access_shows_that_the_base_of_its_pointer_is_defined() {
    let cases = [("getelementptr i8, ptr %p, i8 %x", true), ("select i1 %c, ptr %p, ptr %q", false)];
    for (pointer, is_defined) in cases {
        with_body(&format!("%e = {pointer}; store i8 0, ptr %e"), |kernel, mut goal| {
            run_source(kernel, &mut goal);
            assert_eq!(kernel.knows(goal.context(), &Fact::Defined(arguments(&goal)[0])), is_defined);
        });
    }
}

#[test]
fn only_a_call_of_the_sources_that_is_sure_to_access_its_argument_counts() {
    let cases = [
        ("void @any(ptr dereferenceable(1) %p)", true),
        ("void @any(ptr dereferenceable_or_null(1) %p)", false),
        ("i64 @strnlen(ptr %p, i64 1)", true),
        ("i64 @strnlen(ptr %p, i64 0)", false),
    ];
    for (call, is_sure) in cases {
        let body = format!("call {call}; ret i8 0");
        with_goal_in(&read("declare i64 @strnlen(ptr, i64)", &body, &body), |kernel, goal| {
            let mut goal = assume(kernel, &goal, &[Fact::Defined(arguments(&goal)[0])]);
            while kernel.step(&mut goal, Target).is_ok() {}
            assert!(!has_access(kernel, &goal), "{call}");
            run_source(kernel, &mut goal);
            assert_eq!(has_access(kernel, &goal), is_sure, "{call}");
        });
    }
}

#[test]
fn an_invoke_needs_the_same_clauses_on_both_sides() {
    let body = |clause| {
        format!(
            "invoke void @f() to label %a unwind label %b; a:; ret i8 0; b:; %e = landingpad i8 {clause}; unreachable"
        )
    };
    for (clause, is_alike) in [("cleanup", true), ("catch ptr @a", false)] {
        with_goal(&body("cleanup"), &body(clause), |kernel, mut goal| {
            assert_eq!(kernel.share_effect(&mut goal).is_ok(), is_alike);
        });
    }
}

#[test]
fn each_try_starts_from_a_memory_of_its_own() {
    with_body("", |kernel, goal| assert_ne!(kernel.first_goal().memory(), goal.memory()));
}
