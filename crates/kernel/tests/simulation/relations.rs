//! What a join or a cut may state, and what closes one.

use llrefine_encode::Side::{Source, Target};
use llrefine_ir::Type;
use llrefine_kernel::simulation::{Fact, Frame, Refusal, Relation, Write};

use super::{arguments, assume, relation_of, run_both, run_source, ways_together, with_body, with_goal};

#[test]
fn goals_that_wait_for_other_stores_do_not_join() {
    for (other, joins) in [("%p", true), ("%q", false)] {
        let source = format!(
            "br i1 %c, label %a, label %b; a:; store i8 1, ptr %p; br label %j; b:; store i8 2, ptr {other}; br label %j; j:; ret i8 0"
        );
        with_goal(
            &source,
            "br i1 %c, label %a, label %b; a:; br label %j; b:; br label %j; j:; ret i8 0",
            |kernel, goal| {
                let ways = ways_together(kernel, &goal);
                assert_eq!(kernel.join(&ways).is_ok(), joins);
            },
        );
    }
}

#[test]
fn a_parameter_is_listed_once_and_is_the_place_of_no_write() {
    with_body("store i8 0, ptr %p", |kernel, mut goal| {
        run_source(kernel, &mut goal);
        let (write, goal) = (goal.pending()[0], assume(kernel, &goal, &[]));
        let pointer = kernel.graph.parameter(&Type::Ptr(0), true);
        let frame = Frame { writes: vec![(write.access, Some((pointer, 1)))], ..Frame::default() };
        let framed = kernel.graph.framed(goal.memory(), frame);
        let cases = [
            (vec![pointer], write),
            (vec![pointer; 2], write),
            (vec![pointer, framed], write),
            (vec![pointer], Write { pointer, ..write }),
        ];
        let stated = cases.map(|(parameters, write)| {
            kernel.cut(Relation { parameters, pending: vec![write], ..relation_of(&goal) }).is_ok()
        });
        assert_eq!(stated, [true, false, false, false]);
    });
}

#[test]
fn a_rank_is_an_integer_of_one_width() {
    with_body("", |kernel, goal| {
        let [p, q, x, y, c] = arguments(&goal);
        assert_eq!([(x, y), (p, q), (c, x)].map(|it| kernel.shrinks(it.0, it.1).is_some()), [true, false, false]);
    });
}

#[test]
fn a_relation_lies_between_the_two_sides() {
    with_body("", |kernel, goal| {
        let [_, _, x, y, _] = arguments(&goal);
        for (side, wanted) in [(Source, Fact::Refines(y, x)), (Target, Fact::Refines(x, y))] {
            let mut relation = relation_of(&goal);
            relation.values[side as usize].values_mut().filter(|it| **it == x).for_each(|it| *it = y);
            let (cut, _) = kernel.cut(relation).unwrap();
            assert_eq!(kernel.close(&goal, &cut, &[]), Err(Refusal::Unproved(wanted)));
        }
    });
}

#[test]
fn a_join_lends_no_arm_the_jumps_of_another() {
    let body = "br label %l; l:; br label %l";
    with_goal(body, body, |kernel, mut goal| {
        run_both(kernel, &mut goal);
        let (cut, mut inner) = kernel.cut(relation_of(&goal)).unwrap();
        kernel.jump(&mut inner, Target, 0).unwrap();
        let joined = kernel.join(&[goal, inner]).unwrap();
        kernel.close(&joined, &cut, &[]).unwrap();
        assert_eq!(kernel.conclude().err(), Some(Refusal::Inapplicable("a loop that only the target goes round")));
    });
}
