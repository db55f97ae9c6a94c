//! A `memset` or `memcpy` that the source makes store by store.

use llrefine_encode::Side::{Source, Target};
use llrefine_ir::Type;
use llrefine_kernel::simulation::{Fact, Goal, Refusal, Simulation};

use super::{only_value, operand, relation_of, run, run_source, run_stores, with_body, with_goal, with_solver};

fn open(kernel: &mut Simulation<'_>, goal: &mut Goal) -> Result<(), Refusal> {
    while kernel.step(goal, Target).is_ok() {}
    kernel.open_range(goal, [None; 2], false)
}

#[test]
fn a_range_must_be_covered_in_full_and_with_its_own_byte() {
    let source =
        |second: &str| format!("store i8 0, ptr %p; %n = getelementptr i8, ptr %p, i64 {second}, ptr %n; ret i8 0");
    let cases = [
        ("1; store i8 0", 2, true),
        ("1; store i8 0", 3, false),
        ("2; store i8 0", 2, false),
        ("1; store i8 1", 2, false),
    ];
    for (second, length, holds) in cases {
        let target = format!("call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 {length}, i1 false); ret i8 0");
        with_goal(&source(second), &target, |kernel, mut goal| {
            run_source(kernel, &mut goal);
            open(kernel, &mut goal).unwrap();
            assert!(kernel.share_effect(&mut goal.clone()).is_err());
            let is_covered =
                (0..2).all(|_| with_solver(kernel, &mut goal, |it, goal| it.cover(goal, 0, 0, None)).is_ok());
            let is_closed = is_covered && with_solver(kernel, &mut goal, |it, goal| it.close_ranges(goal)).is_ok();
            assert_eq!(is_closed, holds, "{second} for {length} bytes");
            assert_eq!(kernel.share_effect(&mut goal).is_ok(), holds);
        });
    }
}

#[test]
fn a_load_of_the_targets_does_not_see_past_an_open_range() {
    let target = "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2, i1 false); %v = load i8, ptr %q; ret i8 %v";
    with_goal("%v = load i8, ptr %q; store i8 0, ptr %p; ret i8 %v", target, |kernel, mut goal| {
        run_source(kernel, &mut goal);
        open(kernel, &mut goal).unwrap();
        let pointer = operand(kernel, &goal, Target);
        let covers: Vec<_> =
            kernel.facts().all(goal.context()).filter(|it| it.1.nodes().contains(&pointer)).map(|it| it.0).collect();
        assert!(!covers.is_empty());
        for cover in covers {
            assert!(matches!(kernel.target_loads(&mut goal, Some(cover), 100), Err(Refusal::Inapplicable(_))));
        }
    });
}

#[test]
fn only_a_plain_call_on_ordinary_pointers_opens_a_range() {
    let cases = [
        ("call void @llvm.memcpy(ptr @a, ptr @b, i64 1, i1 false)", true),
        ("call void @llvm.memmove(ptr @a, ptr @b, i64 1, i1 false)", false),
        ("%n = inttoptr i8 %x to ptr; call void @llvm.memset(ptr @a, i8 0, i64 1, i1 false)", false),
        ("tail call void @llvm.memset(ptr %s, i8 0, i64 1, i1 false)", false),
        (
            "%n = addrspacecast ptr @a to ptr addrspace(1); call void @llvm.memset(ptr addrspace(1) %n, i8 0, i64 1, i1 false)",
            false,
        ),
    ];
    for (call, opens) in cases {
        with_body(&format!("%s = alloca i8; {call}"), |kernel, mut goal| {
            kernel.share_effect(&mut goal).unwrap();
            while kernel.step(&mut goal, Source).is_ok() {}
            while with_solver(kernel, &mut goal, |it, goal| it.step(goal, Target)).is_ok() {}
            assert_eq!(open(kernel, &mut goal).is_ok(), opens, "{call}");
        });
    }
}

#[test]
fn a_fill_takes_no_notice_of_a_load() {
    let target = "call void @llvm.memset(ptr @a, i8 0, i64 1, i1 false); ret i8 0";
    with_goal("%v = load i8, ptr @b; store i8 0, ptr @a; ret i8 0", target, |kernel, mut goal| {
        run_source(kernel, &mut goal);
        open(kernel, &mut goal).unwrap();
        let load = kernel.facts().all(goal.context()).find(|it| matches!(it.1, Fact::Loaded { .. })).unwrap().0;
        assert_eq!(with_solver(kernel, &mut goal, |it, goal| it.cover(goal, 0, 0, Some(load))), Ok(()));
    });
}

#[test]
fn the_target_does_not_store_again_over_an_open_range() {
    let target =
        "store i8 0, ptr @a; call void @llvm.memset(ptr @a, i8 1, i64 1, i1 false); store i8 0, ptr @a; ret i8 0";
    with_goal("store i8 0, ptr @a; ret i8 0", target, |kernel, mut goal| {
        run_stores(kernel, &mut goal);
        open(kernel, &mut goal).unwrap();
        assert!(with_solver(kernel, &mut goal, |it, goal| it.target_stores_again(goal)).is_err());
    });
}

#[test]
fn the_source_goes_round_alone_only_while_it_covers_more() {
    let target = "call void @llvm.memset(ptr @a, i8 0, i64 9, i1 false); ret i8 0";
    for (store, step) in [("%e = getelementptr i8, ptr @a, i64 %i; store i8 0, ptr %e", 1), ("", 0)] {
        let source = format!(
            "br label %l; l:; %i = phi i64 [0, %entry], [%n, %l]; {store}; %n = add i64 %i, {step}; br label %l"
        );
        with_goal(&source, target, |kernel, mut goal| {
            run(kernel, &mut goal, Source);
            open(kernel, &mut goal).unwrap();
            let (mut relation, count) = (relation_of(&goal), kernel.graph.parameter(&Type::Int(64), true));
            relation.memory = kernel.graph.parameter(&Type::Void, true);
            relation.values[0].values_mut().for_each(|it| *it = count);
            relation.values[1].clear();
            (relation.parameters, relation.invariants) = (vec![count, relation.memory], vec![Fact::Defined(count)]);
            relation.ranges[0].covered = count;
            let (cut, mut inner) = kernel.cut(relation).unwrap();
            kernel.close(&goal, &cut, &[only_value(&goal, Source), goal.memory()]).unwrap();
            run_source(kernel, &mut inner);
            if step > 0 {
                with_solver(kernel, &mut inner, |it, goal| it.cover(goal, 0, 0, None)).unwrap();
            }
            run(kernel, &mut inner, Source);
            // A second cut may spell the count as a sum, though nothing has been added.
            let (mut respelled, next) = (relation_of(&inner), only_value(&inner, Source));
            respelled.ranges[0].covered = next;
            let (second, mut last) = kernel.cut(respelled).unwrap();
            with_solver(kernel, &mut inner, |it, goal| it.close(goal, &second, &[])).unwrap();
            with_solver(kernel, &mut last, |it, goal| it.close(goal, &cut, &[next, goal.memory()])).unwrap();
            assert_eq!(kernel.conclude().is_ok(), step > 0);
        });
    }
}
