//! Frames, waiting stores and tables.

use llrefine_encode::Side::{Source, Target};
use llrefine_kernel::simulation::{Clobber, Frame, Instruction, Point};

use super::{
    ask, read, relation_of, result, results_refine, run_both, run_source, with_body, with_goal, with_goal_in,
    with_solver,
};

#[test]
fn a_frame_must_list_each_write_and_effect_of_its_loop() {
    let body = "br label %l; l:; store i8 0, ptr %p; call void @f(); br label %l";
    for (lists_write, effects) in [(true, Clobber::Escaped), (false, Clobber::Escaped), (true, Clobber::Nothing)] {
        with_goal(body, body, |kernel, mut goal| {
            run_both(kernel, &mut goal);
            let Instruction::Store { access, .. } = *kernel.next(&goal, Source) else { panic!("no store") };
            let writes = Vec::from_iter(lists_write.then_some((access, None)));
            let mut relation = relation_of(&goal);
            relation.memory = kernel.graph.framed(goal.memory(), Frame { writes, effects });
            relation.life = kernel.graph.parameter(&llrefine_ir::Type::Void, true);
            relation.parameters = vec![relation.memory, relation.life];
            let (cut, mut inner) = kernel.cut(relation).unwrap();
            kernel.close(&goal, &cut, &[goal.memory(), goal.life()]).unwrap();
            run_source(kernel, &mut inner);
            kernel.target_stores(&mut inner, 0).unwrap();
            kernel.share_effect(&mut inner).unwrap();
            run_both(kernel, &mut inner);
            let closed = kernel.close(&inner, &cut, &[inner.memory(), inner.life()]);
            assert_eq!(closed.is_ok(), lists_write && effects == Clobber::Escaped);
        });
    }
}

#[test]
fn a_store_to_a_slot_waits_only_past_calls_that_cannot_see_it() {
    for (call, may_wait) in [("@f()", true), ("@reads(ptr %p)", true), ("@reads(ptr %s)", false)] {
        let body = |store| format!("%s = alloca i8; {store}; call void {call}; ret i8 0");
        with_goal(&body("store i8 1, ptr %s"), &body(""), |kernel, mut goal| {
            kernel.share_effect(&mut goal).unwrap();
            run_source(kernel, &mut goal);
            assert!(with_solver(kernel, &mut goal, |it, goal| it.drop_store(goal, 0, 100)).is_err());
            assert_eq!(kernel.share_effect(&mut goal).is_ok(), may_wait, "{call}");
            assert_eq!(kernel.drop_store(&mut goal, 0, 100).is_ok(), may_wait, "{call}");
        });
    }
}

#[test]
fn an_index_that_cannot_wrap_leaves_the_bytes_before_its_array_alone() {
    for (flag, start, is_spared) in [("nuw", 1, true), ("nuw", 0, false), ("inbounds", 1, false)] {
        let source = format!(
            "%a = getelementptr nuw i8, ptr %p, i64 {start}; %b = getelementptr {flag} i8, ptr %a, i8 %x; \
             store i8 0, ptr %b; %v = load i8, ptr %p; ret i8 %v"
        );
        with_goal(&source, "ret i8 0", |kernel, mut goal| {
            run_source(kernel, &mut goal);
            assert_eq!(matches!(kernel.next(&goal, Source), Instruction::Effect(_)), is_spared, "{flag} from {start}");
        });
    }
}

#[test]
fn a_table_is_read_only_at_an_index_within_it() {
    let source = "%f = freeze i1 %c; br i1 %c, label %a, label %b; a:; ret i8 9; b:; ret i8 7";
    for (cast, is_within) in [("zext", true), ("sext", false)] {
        let target = format!(
            "%i = {cast} i1 %c to i64; %e = getelementptr i8, ptr @table, i64 %i; %v = load i8, ptr %e; ret i8 %v"
        );
        with_goal(source, &target, |kernel, mut goal| {
            run_both(kernel, &mut goal);
            let mut way = kernel.split(&goal, Source).unwrap().remove(0);
            kernel.jump(&mut way, Source, 0).unwrap();
            let loaded = with_solver(kernel, &mut way, |it, goal| it.target_loads(goal, None, 0));
            assert_eq!(loaded.is_ok(), is_within, "{cast}");
            if is_within {
                let claim = results_refine(kernel, &way);
                ask(kernel, &mut way, claim).unwrap();
            }
        });
    }
}

#[test]
fn a_short_fill_is_a_store_of_its_own_size() {
    let source = "call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false); ret i8 0";
    for (stored, holds) in [("i16 257", true), ("i16 1", false), ("i8 1", false)] {
        with_goal(source, &format!("store {stored}, ptr %p, align 1; ret i8 0"), |kernel, mut goal| {
            run_source(kernel, &mut goal);
            let ty = kernel.graph.ty(goal.value(Target, kernel.next(&goal, Target).inputs()[1]).unwrap()).clone();
            let stored = kernel.source_fills(&mut goal, &ty).and_then(|()| kernel.target_stores(&mut goal, 0));
            assert_eq!(stored.is_ok(), holds);
        });
    }
}

#[test]
fn only_the_source_reads_past_the_end_of_a_lifetime() {
    let start = "%s = alloca i8; store ptr %s, ptr %p; call void @f(); %e = load ptr, ptr %q; store i8 7, ptr %e; \
                 call void @llvm.lifetime.end.p0(ptr %s)";
    let (loads, knows) = (format!("{start}; %v = load i8, ptr %e; ret i8 %v"), format!("{start}; ret i8 7"));
    for (target, is_seven) in [(&knows, true), (&loads, false)] {
        with_goal(&loads, target, |kernel, mut goal| {
            let program = kernel.program(Source);
            let last_load = program.blocks[0].iter().rposition(|it| matches!(it.0, Instruction::Load { .. })).unwrap();
            kernel.lookups.insert(Point { step: last_load, ..goal.point(Source) });
            while goal.point(Source).step <= last_load {
                run_source(kernel, &mut goal);
                loop {
                    let covers: Vec<_> = kernel.facts().all(goal.context()).map(|it| it.0).collect();
                    if !covers.into_iter().any(|it| kernel.target_loads(&mut goal, Some(it), 100).is_ok())
                        && kernel.step(&mut goal, Target).or_else(|_| kernel.target_stores(&mut goal, 0)).is_err()
                    {
                        break;
                    }
                }
                if goal.point(Source).step <= last_load {
                    kernel.share_effect(&mut goal).unwrap();
                }
            }
            let claim = results_refine(kernel, &goal);
            assert_eq!(ask(kernel, &mut goal, claim).is_ok(), is_seven, "{target}");
        });
    }
}

#[test]
fn a_load_passes_a_waiting_store_only_if_it_reads_all_of_it_or_none() {
    let element = |name, index| format!("%{name} = getelementptr i8, ptr %p, i64 {index}");
    let neighbours =
        format!("%i = zext i8 %x to i64; %j = add i64 %i, 1; {}; {}", element("m", "%i"), element("n", "%j"));
    let past =
        |start| format!("%m = getelementptr nuw i8, ptr %p, i32 {start}; %n = getelementptr nuw i8, ptr %m, i8 %x");
    let narrow = "target datalayout = \"p:16:16\"";
    let cases = [
        ("", "store i8 0, ptr %p; %v = load i8, ptr %p".to_owned(), true),
        ("", "store i16 0, ptr %p; %v = load i8, ptr %p".to_owned(), false),
        ("", "%v = load {}, ptr %p".to_owned(), false),
        ("", format!("{neighbours}; store i8 0, ptr %m; %v = load i8, ptr %n"), true),
        ("", format!("{neighbours}; store i16 0, ptr %m; %v = load i8, ptr %n"), false),
        (narrow, format!("{}; store i8 0, ptr %n; %v = load i8, ptr %p", past(1)), true),
        (narrow, format!("{}; store i8 0, ptr %n; %v = load i8, ptr %p", past(65536)), false),
    ];
    for (prelude, source, passes) in cases {
        with_goal_in(&read(prelude, &format!("{source}; ret i8 0"), "ret i8 0"), |kernel, mut goal| {
            run_source(kernel, &mut goal);
            assert_eq!(matches!(kernel.next(&goal, Source), Instruction::Effect(_)), passes, "{source}");
        });
    }
}

#[test]
fn a_table_has_entries_only_where_an_index_counts_its_elements() {
    let cases = [
        ("i8, ptr @table, i8 %x", true),
        ("[2 x i8], ptr @table, i8 0, i8 %x", true),
        ("[2 x i8], ptr @table, i8 1, i8 %x", false),
        ("i16, ptr @table, i8 %x", false),
        ("i8, ptr @table, i1 %c", false),
        ("{ i8, [1 x i8] }, ptr @table, i8 0, i32 1, i8 %x", false),
    ];
    for (address, is_entry) in cases {
        with_body(&format!("%e = getelementptr {address}"), |kernel, mut goal| {
            run_both(kernel, &mut goal);
            assert_eq!(
                kernel.table_entry(result(&goal, 0), &llrefine_ir::Type::Int(8)).is_some(),
                is_entry,
                "{address}"
            );
        });
    }
}
