//! What a load is known to read.

use llrefine_encode::Side::{Source, Target};
use llrefine_ir::Type;
use llrefine_kernel::simulation::{AccessId, Clobber, Fact, Frame, Instruction, Node, NodeId, Simulation};
use rustc_hash::FxHashMap;

use super::{
    arguments, assume, effect, operand, read, run, run_source, run_stores, ways_together, with_body, with_goal_in,
};

const BYTE: Type = Type::Int(8);

/// What each of the source's stores says.
fn accesses(kernel: &Simulation<'_>) -> Vec<AccessId> {
    let access =
        |step: &(Instruction, usize)| if let Instruction::Store { access, .. } = step.0 { Some(access) } else { None };
    kernel.program(Source).blocks.iter().flatten().filter_map(access).collect()
}

fn is_known(kernel: &Simulation<'_>, value: NodeId) -> bool {
    !matches!(kernel.graph.node(value), Node::Load { .. })
}

#[test]
fn only_a_fill_of_a_known_size_gives_a_value() {
    let cases = [
        ("memset(ptr %p, i8 1, i8 2", BYTE, true),
        ("memset(ptr %p, i8 1, i8 %x", BYTE, false),
        ("memcpy(ptr %p, ptr %q, i8 8", Type::Ptr(0), false),
    ];
    for (call, ty, has_value) in cases {
        with_body(&format!("call void @llvm.{call}, i1 false)"), |kernel, mut goal| {
            run_stores(kernel, &mut goal);
            kernel.share_effect(&mut goal).unwrap();
            let value = kernel.read(&goal, goal.memory(), (arguments(&goal)[0], &ty), None, 9);
            assert_eq!(is_known(kernel, value), has_value, "{call}");
        });
    }
}

#[test]
fn an_invariant_gives_a_value_only_to_a_load_that_makes_its_promises() {
    with_body("store i8 0, ptr %p; store i8 0, ptr @a", |kernel, goal| {
        let ([pointer, _, value, ..], memory, accesses) = (arguments(&goal), goal.memory(), accesses(kernel));
        let goal = assume(kernel, &goal, &[Fact::Holds { memory, pointer, value, access: accesses[0] }]);
        let found = [0, 1].map(|it| kernel.read(&goal, memory, (pointer, &BYTE), Some(accesses[it]), 9) == value);
        assert_eq!(found, [true, false]);
    });
}

#[test]
fn a_frame_spares_only_what_it_cannot_write() {
    for (written, effects, is_spared) in
        [(1, Clobber::Nothing, true), (0, Clobber::Nothing, false), (1, Clobber::Escaped, false)]
    {
        with_body("store i8 1, ptr @a; store i8 2, ptr @b", |kernel, mut goal| {
            let (pointer, accesses) = (operand(kernel, &goal, Source), accesses(kernel));
            run_stores(kernel, &mut goal);
            let framed = kernel.graph.framed(goal.memory(), Frame { writes: vec![(accesses[written], None)], effects });
            let value = kernel.read(&goal, framed, (pointer, &BYTE), Some(accesses[0]), 9);
            assert_eq!(is_known(kernel, value), is_spared, "{written} {effects:?}");
        });
    }
}

#[test]
fn an_inner_loop_keeps_to_the_frame_of_the_outer() {
    with_body("store i8 1, ptr %p; store i8 2, ptr @b", |kernel, goal| {
        let ([p, q, ..], accesses) = (arguments(&goal), accesses(kernel));
        let frame =
            |access: usize, pointer, effects| Frame { writes: vec![(accesses[access], Some((pointer, 1)))], effects };
        let outer = kernel.graph.framed(goal.memory(), frame(0, p, Clobber::OffStack));
        let inner =
            [(0, p, Clobber::Nothing), (1, p, Clobber::Nothing), (0, q, Clobber::Nothing), (0, p, Clobber::Escaped)];
        let inner = inner.map(|it| kernel.graph.framed(outer, frame(it.0, it.1, it.2)));
        assert_eq!(inner.map(|it| kernel.keeps_frame(outer, it)), [true, false, false, false]);
    });
}

#[test]
fn a_join_is_looked_into_arm_by_arm() {
    let body = "br i1 %c, label %l, label %r; l:; store i8 1, ptr %p; br label %j; r:; store i8 2, ptr %q; br label %j; j:; \
                %m = phi ptr [%p, %l], [%q, %r]; %e = getelementptr i8, ptr %m, i64 0; %v = load i8, ptr %e";
    with_body(body, |kernel, start| {
        let ([p, q, ..], ways) = (arguments(&start), ways_together(kernel, &start));
        let mut goal = kernel.join(&ways).unwrap();
        let phi = operand(kernel, &goal, Source);
        run(kernel, &mut goal, Source);
        let value = kernel.read(&goal, goal.memory(), (operand(kernel, &goal, Source), &BYTE), None, 9);
        let arms = kernel.graph.operands(value).into_iter().skip(1).map(|it| kernel.graph.as_integer(it));
        assert!(arms.eq([Some(1), Some(2)]));

        let writes = accesses(kernel).into_iter().map(|it| (it, None)).collect();
        let frame = kernel.graph.framed(start.memory(), Frame { writes, effects: Clobber::Nothing });
        assert!(kernel.keeps_frame(frame, goal.memory()));

        assert_eq!(kernel.graph.in_arm(phi, (p, 0), 9), phi, "another selector");
        let [before, after] = [phi, q].map(|it| kernel.graph.load(start.memory(), it, &BYTE));
        assert_eq!(kernel.graph.substitute(before, p, &mut FxHashMap::from_iter([(p, q)])), Some(after));
    });
}

#[test]
fn a_tag_is_good_for_a_later_load_only_while_the_bytes_keep_their_type_and_their_life() {
    let tags = "!0 = !{!\"root\"}; !1 = !{!\"int\", !0, i64 0}; !2 = !{!1, !1, i64 0}";
    let cases = [
        ("store i8 0, ptr %q", true),
        ("call void @any(ptr %q) memory(argmem: write) nofree nosync", false),
        ("call void @f() memory(inaccessiblemem: write)", false),
    ];
    for (between, is_covered) in cases {
        let load = "%v = load i8, ptr %p, !tbaa !2";
        let module = read(tags, &format!("{load}; {between}; ret i8 0"), &format!("{between}; {load}; ret i8 0"));
        with_goal_in(&module, |kernel, mut goal| {
            run_source(kernel, &mut goal);
            let cover = kernel.facts().all(goal.context()).find(|it| matches!(it.1, Fact::Loaded { .. })).unwrap().0;
            kernel.target_stores(&mut goal, 0).or_else(|_| kernel.share_effect(&mut goal).map(drop)).unwrap();
            assert!(matches!(kernel.next(&goal, Target), Instruction::Load { .. }));
            assert_eq!(kernel.target_loads(&mut goal, Some(cover), 9).is_ok(), is_covered, "{between}");
        });
    }
}

#[test]
fn a_call_has_a_known_result_only_if_nothing_may_have_changed_it() {
    let prelude = "@text = constant [2 x i8] c\"a\\00\"; declare i64 @strlen(ptr)";
    let peeks = |between| format!("%a = call i8 @peek(ptr %p); {between}; %b = call i8 @peek(ptr %p)");
    let measures = |bundle| format!("call void @f(); %n = call i64 @strlen(ptr @text) {bundle}");
    let cases =
        [(peeks(""), true), (peeks("store i8 0, ptr %p"), false), (measures(""), true), (measures("[\"x\"()]"), false)];
    for (body, is_known) in cases {
        let body = format!("{body}; ret i8 0");
        with_goal_in(&read(prelude, &body, &body), |kernel, mut goal| {
            kernel.share_effect(&mut goal).unwrap();
            run_source(kernel, &mut goal);
            let (effect, pointer) = (effect(kernel, &goal), operand(kernel, &goal, Source));
            assert_eq!(kernel.known_result(&goal, &effect, &[pointer]).is_some(), is_known, "{body}");
        });
    }
}
