//! What the solver is asked, and what it may take for granted.

use std::rc::Rc;

use llrefine_encode::Side::Source;
use llrefine_kernel::simulation::{Cases, Fact, Focus, Refusal};

use super::{arguments, ask, assume, operand, result, run_both, solver, ways_together, with_body, with_goal};

#[test]
fn a_fact_about_the_wrong_type_is_not_asked() {
    with_body("", |kernel, mut goal| {
        let [p, _, x, y, _] = arguments(&goal);
        let facts = [Fact::Refines(x, p), Fact::NotFalse(x), Fact::Aligned(p, 3), Fact::Apart([x, y], [1; 2], 0)];
        for fact in facts {
            assert!(matches!(ask(kernel, &mut goal, fact.clone()), Err(Refusal::Inapplicable(_))), "{fact:?}");
        }
    });
}

#[test]
fn a_set_is_among_no_cases() {
    with_body("%odd = or i8 undef, 1; %small = and i8 undef, 1; %none = and i8 undef, 0", |kernel, mut goal| {
        run_both(kernel, &mut goal);
        let either = Cases { listed: Rc::new([0_u8.into(), 1_u8.into()]), is_complement: false };
        let claims =
            [(0, Cases::not_zero()), (1, either.clone()), (2, either)].map(|it| Fact::Among(result(&goal, it.0), it.1));
        assert_eq!(claims.map(|it| ask(kernel, &mut goal, it).is_ok()), [false, false, true]);
    });
}

#[test]
fn a_refinement_is_a_premise_only_if_its_source_is_one_value() {
    with_goal("ret i8 undef", "ret i8 0", |kernel, goal| {
        let ([_, _, x, y, _], undef) = (arguments(&goal), operand(kernel, &goal, Source));
        let is_zero = |it| Fact::Among(it, Cases::boolean(false));
        let premises =
            [&[Fact::Refines(y, undef)][..], &[Fact::Defined(x), is_zero(x), Fact::Refines(y, x)], &[Fact::Absurd]];
        let follows = premises.map(|facts| {
            let mut goal = assume(kernel, &goal, facts);
            ask(kernel, &mut goal, is_zero(y)).is_ok()
        });
        assert_eq!(follows, [false, true, true]);
    });
}

#[test]
fn a_bare_query_leaves_out_that_a_node_is_defined() {
    with_body("%a = add nsw i8 %x, 1; %b = add i8 %x, 1", |kernel, mut goal| {
        run_both(kernel, &mut goal);
        let (flagged, plain) = (result(&goal, 0), result(&goal, 1));
        let goal = assume(kernel, &goal, &[Fact::Defined(flagged), Fact::Defined(arguments(&goal)[2])]);
        for is_bare in [true, false] {
            let focus = Focus { expanded: [flagged, plain].into_iter().collect(), is_bare, ..Focus::default() };
            let asked = kernel.by_query(&mut goal.clone(), Fact::Refines(flagged, plain), &focus, &mut solver());
            assert_eq!(asked.is_ok(), !is_bare);
        }
    });
}

#[test]
fn a_join_is_one_of_its_arms_if_it_is_expanded() {
    let body =
        "br i1 %c, label %a, label %b; a:; br label %j; b:; br label %j; j:; %r = phi i8 [1, %a], [2, %b]; ret i8 %r";
    with_goal(body, body, |kernel, goal| {
        let ways = ways_together(kernel, &goal);
        let mut goal = kernel.join(&ways).unwrap();
        let claim = Fact::Among(operand(kernel, &goal, Source), Cases::not_zero());
        assert!(kernel.by_query(&mut goal, claim.clone(), &Focus::default(), &mut solver()).is_err());
        assert_eq!(ask(kernel, &mut goal, claim), Ok(()));
    });
}
