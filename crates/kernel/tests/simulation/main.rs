//! The rules of a simulation accept honest steps, and refuse corrupted ones.

mod contents;
mod foresight;
mod lemmas;
mod lowering;
mod memory;
mod queries;
mod ranges;
mod relations;
mod steps;

use std::time::{Duration, Instant};

use llrefine_encode::Side::{self, Source, Target};
use llrefine_ir::Module;
use llrefine_kernel::module;
use llrefine_kernel::simulation::{
    Effect, Fact, Focus, Goal, Input, Instruction, NodeId, Premises, Refusal, Relation, Sequel, Simulation, Variable,
};
use llrefine_semantics::{Reading, Registry, Semantics};
use llrefine_smt::{Solver, SolverConfig, Terms};

const DECLARATIONS: &str = "
    @table = constant [2 x i8] [i8 7, i8 9]
    declare void @f()
    @a = global i8 0
    @b = global i8 0
    declare void @g()
    declare void @any(ptr)
    declare void @two(ptr, ptr)
    declare i1 @get()
    declare i8 @peek(ptr) memory(argmem: read) nounwind willreturn
    declare void @reads(ptr captures(none)) memory(argmem: read) nounwind willreturn
    declare i8 @pure(i8) memory(none) nounwind willreturn";

/// A module with two bodies that take `%p`, `%q`, `%x`, `%y` and `%c`, and return an `i8`.
fn read(prelude: &str, source: &str, target: &str) -> Module {
    let header = "(ptr %p, ptr %q, i8 %x, i8 %y, i1 %c) personality ptr @f";
    let define = |name, body: &str| format!("define i8 @{name}{header} {{; entry:; {body}; }}; ");
    let text = format!("{prelude}; {DECLARATIONS}; {}{}", define("src", source), define("tgt", target));
    llrefine_llvm::read(text.replace("; ", "\n").as_bytes(), "test").unwrap_or_else(|error| panic!("{error}"))
}

fn with_premises<T>(module: &Module, semantics: &Semantics, work: impl FnOnce(Premises<'_>) -> T) -> T {
    let subjects = module::subjects([module; 2], ["src", "tgt"]).unwrap();
    work(Premises { t: &Terms::default(), reading: &Reading::new(semantics), subjects, undef_inputs: true })
}

fn llvm_22() -> Semantics {
    Registry::builtin().parse("llvm-22").unwrap()
}

fn with_goal_in<T>(module: &Module, work: impl FnOnce(&mut Simulation<'_>, Goal) -> T) -> T {
    with_premises(module, &llvm_22(), |premises| {
        let mut kernel = Simulation::new(premises, &[]).unwrap();
        let goal = kernel.first_goal();
        work(&mut kernel, goal)
    })
}

fn with_goal<T>(source: &str, target: &str, work: impl FnOnce(&mut Simulation<'_>, Goal) -> T) -> T {
    with_goal_in(&read("", source, target), work)
}

/// Starts a proof about one body on both sides, which goes on to return zero.
fn with_body<T>(body: &str, work: impl FnOnce(&mut Simulation<'_>, Goal) -> T) -> T {
    let body = format!("{body}; ret i8 0");
    with_goal(&body, &body, work)
}

/// `%p`, `%q`, `%x`, `%y` and `%c`, in a goal that has not jumped.
fn arguments(goal: &Goal) -> [NodeId; 5] {
    std::array::from_fn(|index| goal.values(Source)[&Variable(index)])
}

/// The source's value of the instruction with this position among those that have a result.
fn result(goal: &Goal, position: usize) -> NodeId {
    goal.values(Source)[&Variable(5 + position)]
}

/// The goal with more facts, as a cut that is never closed.
fn assume(kernel: &mut Simulation<'_>, goal: &Goal, invariants: &[Fact]) -> Goal {
    kernel.cut(Relation { invariants: invariants.to_vec(), ..relation_of(goal) }).unwrap().1
}

/// Takes both sides through their steps and stores, up to anything else.
fn run_stores(kernel: &mut Simulation<'_>, goal: &mut Goal) {
    run_source(kernel, goal);
    while kernel.step(goal, Target).or_else(|_| kernel.target_stores(goal, 0)).is_ok() {}
}

/// Both ways of a branch that the two sides share, each through its stores and its jump.
fn ways_together(kernel: &mut Simulation<'_>, goal: &Goal) -> Vec<Goal> {
    let mut ways = kernel.split(goal, Source).unwrap();
    for (edge, way) in ways.iter_mut().enumerate() {
        [Source, Target].into_iter().for_each(|side| kernel.jump(way, side, edge).unwrap());
        run_stores(kernel, way);
        run_both(kernel, way);
    }
    ways
}

/// Takes a side's computations and jumps, up to anything else or the start of a block.
fn run(kernel: &mut Simulation<'_>, goal: &mut Goal, side: Side) {
    while matches!(kernel.next(goal, side), Instruction::Apply { .. }) {
        kernel.step(goal, side).unwrap();
    }
    if matches!(kernel.next(goal, side), Instruction::Jump(_)) {
        kernel.jump(goal, side, 0).unwrap();
    }
}

fn run_both(kernel: &mut Simulation<'_>, goal: &mut Goal) {
    run(kernel, goal, Source);
    run(kernel, goal, Target);
}

/// Asks the solver, with every node below the fact and every fact of the goal.
fn ask(kernel: &mut Simulation<'_>, goal: &mut Goal, fact: Fact) -> Result<(), Refusal> {
    let mut focus = Focus { facts: kernel.facts().all(goal.context()).map(|it| it.0).collect(), ..Focus::default() };
    let mut pending = fact.nodes();
    while let Some(node) = pending.pop() {
        focus.expanded.insert(node);
        pending.extend(kernel.graph.operands(node));
    }
    kernel.by_query(goal, fact, &focus, &mut solver())
}

fn solver() -> Solver {
    Solver::new(SolverConfig::new(Instant::now() + Duration::from_secs(3600)))
}

/// The source's next step.
fn effect(kernel: &Simulation<'_>, goal: &Goal) -> Effect {
    let Instruction::Effect(effect) = kernel.next(goal, Source) else { panic!("no effect") };
    (**effect).clone()
}

/// Applies a rule, asking the solver for each fact that it wants.
fn with_solver<T>(
    kernel: &mut Simulation<'_>,
    goal: &mut Goal,
    rule: impl Fn(&mut Simulation<'_>, &mut Goal) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    loop {
        match rule(kernel, goal) {
            Err(Refusal::Unproved(fact)) => ask(kernel, goal, fact)?,
            outcome => return outcome,
        }
    }
}

/// Takes the source up to its next effect or branch, by way of its loads and stores.
fn run_source(kernel: &mut Simulation<'_>, goal: &mut Goal) {
    while kernel.step(goal, Source).or_else(|_| kernel.source_accesses(goal, 100)).is_ok() {}
}

/// The first value that a side's next step takes.
fn operand(kernel: &Simulation<'_>, goal: &Goal, side: Side) -> NodeId {
    goal.value(side, kernel.next(goal, side).inputs()[0]).unwrap()
}

fn results_refine(kernel: &Simulation<'_>, goal: &Goal) -> Fact {
    Fact::Refines(operand(kernel, goal, Target), operand(kernel, goal, Source))
}

/// The relation that holds just a goal's own state.
fn relation_of(goal: &Goal) -> Relation {
    Relation {
        points: [Source, Target].map(|side| goal.point(side)),
        parameters: Vec::new(),
        values: [Source, Target].map(|side| goal.values(side).clone()),
        memory: goal.memory(),
        life: goal.life(),
        pending: Vec::new(),
        ranges: goal.ranges().to_vec(),
        inherited: goal.context(),
        invariants: Vec::new(),
        rank: None,
    }
}

/// That relation, with one parameter for the only variable of each side.
fn general_relation(kernel: &mut Simulation<'_>, goal: &Goal) -> (Relation, NodeId) {
    let (mut relation, parameter) = (relation_of(goal), kernel.graph.parameter(&llrefine_ir::Type::Int(8), true));
    relation.values.iter_mut().flat_map(|side| side.values_mut()).for_each(|value| *value = parameter);
    relation.parameters.push(parameter);
    (relation, parameter)
}

fn only_value(goal: &Goal, side: Side) -> NodeId {
    *goal.values(side).values().next().unwrap()
}

fn counting(step: u8) -> String {
    format!("br label %l; l:; %i = phi i8 [0, %entry], [%n, %l]; %n = add i8 %i, {step}; br label %l")
}

#[test]
fn a_result_needs_a_proved_refinement() {
    with_goal("%r = mul i8 %x, 2; ret i8 %r", "%r = shl i8 %x, 1; ret i8 %r", |kernel, mut goal| {
        run_both(kernel, &mut goal);
        let claim = results_refine(kernel, &goal);
        assert!(matches!(kernel.share_effect(&mut goal), Err(Refusal::Unproved(wanted)) if wanted == claim));
        assert!(kernel.conclude().is_err());
        ask(kernel, &mut goal, claim).unwrap();
        assert!(matches!(kernel.share_effect(&mut goal), Ok(Sequel::Ends)));
        assert!(kernel.conclude().is_ok());
    });
}

#[test]
fn a_false_claim_is_refused_by_each_rule() {
    for target in ["shl i8 %x, 2", "shl nsw i8 %x, 1", "add i8 %x, %x", "mul i8 %y, 2"] {
        with_goal("%r = mul i8 %x, 2; ret i8 %r", &format!("%r = {target}; ret i8 %r"), |kernel, mut goal| {
            run_both(kernel, &mut goal);
            let [old, new] = [Source, Target].map(|side| operand(kernel, &goal, side));
            let Input::Variable(result) = kernel.next(&goal, Target).inputs()[0] else { panic!("a constant") };
            assert!(ask(kernel, &mut goal, Fact::Refines(new, old)).is_err(), "{target}");
            assert!(kernel.by_congruence(&mut goal, new, old, false).is_err());
            assert!(kernel.by_congruence(&mut goal, new, old, true).is_err());
            assert!(kernel.by_refinement(&mut goal, Fact::Refines(new, old), old).is_err());
            assert!(kernel.replace(&mut goal, Target, result, old).is_err());
            assert!(kernel.discharge(&goal).is_err());
        });
    }
}

#[test]
fn a_replacement_goes_one_way() {
    with_goal("%r = add i8 %x, 1; ret i8 %r", "%r = add nsw i8 %x, 1; ret i8 %r", |kernel, mut goal| {
        run_both(kernel, &mut goal);
        let [old, new] = [Source, Target].map(|side| operand(kernel, &goal, side));
        let Input::Variable(result) = kernel.next(&goal, Source).inputs()[0] else { panic!("a constant") };
        ask(kernel, &mut goal, Fact::Refines(old, new)).unwrap();
        assert!(kernel.replace(&mut goal, Source, result, new).is_err());
        assert!(kernel.replace(&mut goal, Target, result, old).is_err());
    });
}

#[test]
fn a_branch_needs_both_ways_and_keeps_their_facts_apart() {
    let body = "br i1 %c, label %a, label %b; a:; ret i8 0; b:; ret i8 1";
    with_goal(body, body, |kernel, mut goal| {
        assert!(kernel.jump(&mut goal, Source, 0).is_err());
        assert!(kernel.split(&goal, Target).is_err(), "the condition may be poison");
        let mut ways = kernel.split(&goal, Source).unwrap();
        let (taken, fact) = kernel.facts().all(ways[0].context()).map(|it| (it.0, it.1.clone())).next().unwrap();
        let mut solver = Solver::new(SolverConfig::new(Instant::now() + Duration::from_secs(3600)));
        let borrowed = Focus { facts: [taken].into(), ..Focus::default() };
        assert!(kernel.by_query(&mut ways[1], fact, &borrowed, &mut solver).is_err());
        for (edge, way) in ways.iter_mut().enumerate() {
            assert!(kernel.conclude().is_err());
            assert!(kernel.jump(way, Target, 1 - edge).is_err());
            kernel.jump(way, Source, edge).unwrap();
            kernel.jump(way, Target, edge).unwrap();
            kernel.share_effect(way).unwrap();
        }
        assert!(kernel.join(&ways).is_err(), "they are at other points");
        assert!(kernel.conclude().is_ok());
    });
}

#[test]
fn the_target_cannot_take_a_step_that_may_be_undefined() {
    with_goal("ret i8 0", "%r = udiv i8 1, %x; ret i8 0", |kernel, mut goal| {
        let Err(Refusal::Unproved(safe)) = kernel.step(&mut goal, Target) else { panic!("it divides") };
        assert!(ask(kernel, &mut goal, safe).is_err());
    });
    with_goal("ret i8 0", "unreachable", |kernel, goal| assert!(kernel.discharge(&goal).is_err()));
}

#[test]
fn a_call_is_neither_left_out_nor_taken_for_another() {
    for target in ["call void @g()", "call void @f() nounwind", "call fastcc void @f()"] {
        with_goal("call void @f(); ret i8 0", &format!("{target}; ret i8 0"), |kernel, mut goal| {
            assert!(kernel.share_effect(&mut goal).is_err(), "{target}");
            assert!(kernel.skip_effect(&mut goal).is_err());
        });
    }
}

#[test]
fn stores_are_made_in_order_and_none_is_lost() {
    let (first, second) = ("store i8 %x, ptr %p", "store i8 %y, ptr %q");
    with_goal(&format!("{first}; {second}; ret i8 0"), &format!("{second}; ret i8 0"), |kernel, mut goal| {
        assert!(kernel.target_stores(&mut goal, 0).is_err());
        kernel.source_accesses(&mut goal, 0).unwrap();
        kernel.source_accesses(&mut goal, 0).unwrap();
        for position in 0..3 {
            assert!(kernel.target_stores(&mut goal, position).is_err());
            assert!(kernel.drop_store(&mut goal, position, 100).is_err());
        }
        let (cut, _) = kernel.cut(relation_of(&goal)).unwrap();
        assert!(kernel.close(&goal, &cut, &[]).is_err());
    });
    with_goal(&format!("{first}; ret i8 0"), "ret i8 0", |kernel, mut goal| {
        kernel.source_accesses(&mut goal, 0).unwrap();
        assert!(kernel.share_effect(&mut goal).is_err());
    });
}

#[test]
fn a_load_needs_an_access_of_the_sources_to_the_same_bytes() {
    let source = "%v = load i8, ptr %p; ret i8 0";
    for (load, is_covered) in [("i8, ptr %p", true), ("i8, ptr %q", false), ("i16, ptr %p, align 1", false)] {
        with_goal(source, &format!("%v = load {load}; ret i8 0"), |kernel, mut goal| {
            let mut before = goal.clone();
            kernel.source_accesses(&mut goal, 0).unwrap();
            let covers: Vec<_> = kernel.facts().all(goal.context()).map(|it| Some(it.0)).chain([None]).collect();
            assert!(covers.iter().all(|&cover| kernel.target_loads(&mut before, cover, 100).is_err()));
            let accepts = |&cover: &_| kernel.target_loads(&mut goal.clone(), cover, 100).is_ok();
            assert_eq!(covers.iter().any(accepts), is_covered, "{load}");
        });
    }
}

#[test]
fn an_outcome_is_chosen_once() {
    let target = "%a = freeze i8 %x; %b = freeze i8 %x; %r = sub i8 %a, %b; ret i8 %r";
    with_goal("%a = freeze i8 %x; ret i8 %a", target, |kernel, mut goal| {
        run_both(kernel, &mut goal);
        let (open, theirs) = (operand(kernel, &goal, Source), kernel.graph.operands(operand(kernel, &goal, Target)));
        assert!(kernel.choose_outcome(&mut goal, theirs[0], theirs[1]).is_err());
        kernel.choose_outcome(&mut goal, open, theirs[0]).unwrap();
        assert!(kernel.choose_outcome(&mut goal, open, theirs[1]).is_err());
    });
}

#[test]
fn a_relation_must_hold_each_time_round() {
    for (step, holds) in [(1, true), (2, false)] {
        with_goal(&counting(1), &counting(step), |kernel, mut goal| {
            run_both(kernel, &mut goal);
            let (relation, parameter) = general_relation(kernel, &goal);
            let (cut, mut inner) = kernel.cut(relation).unwrap();
            assert!(kernel.close(&goal, &cut, &[]).is_err());
            assert!(kernel.close(&goal, &cut, &[parameter]).is_err());
            kernel.close(&goal, &cut, &[only_value(&goal, Source)]).unwrap();
            assert!(kernel.conclude().is_err());
            run_both(kernel, &mut inner);
            assert_eq!(kernel.close(&inner, &cut, &[only_value(&inner, Source)]).is_ok(), holds);
            assert_eq!(kernel.conclude().is_ok(), holds);
        });
    }
}

#[test]
fn a_relation_cannot_assume_what_is_not_proved() {
    with_goal(&counting(1), &counting(1), |kernel, mut goal| {
        run_both(kernel, &mut goal);
        let (cut, inner) = kernel.cut(Relation { invariants: vec![Fact::Absurd], ..relation_of(&goal) }).unwrap();
        kernel.discharge(&inner).unwrap();
        assert!(kernel.close(&goal, &cut, &[]).is_err());
        let (cut, _) = kernel.cut(Relation { inherited: inner.context(), ..relation_of(&goal) }).unwrap();
        assert!(kernel.close(&goal, &cut, &[]).is_err());
        let parameters = vec![goal.memory()];
        assert!(kernel.cut(Relation { parameters, ..relation_of(&goal) }).is_err());
        assert!(kernel.conclude().is_err());
    });
}

#[test]
fn a_circle_in_which_a_side_stands_still_is_no_proof() {
    let (spins, returns) = ("br label %l; l:; br label %l", "ret i8 0");
    for (source, target, movers) in
        [(returns, "ret i8 1", &[][..]), (returns, spins, &[Target]), (spins, returns, &[Source])]
    {
        with_goal(source, target, |kernel, mut goal| {
            run_both(kernel, &mut goal);
            let constant = kernel.graph.parameter(&llrefine_ir::Type::Int(8), true);
            let (cut, mut inner) = kernel.cut(Relation { rank: Some(constant), ..relation_of(&goal) }).unwrap();
            kernel.close(&goal, &cut, &[]).unwrap();
            for &side in movers {
                run(kernel, &mut inner, side);
            }
            kernel.close(&inner, &cut, &[]).unwrap();
            assert!(kernel.conclude().is_err(), "{source} and {target}");
        });
    }
}

#[test]
fn the_target_may_store_again_only_what_it_has_just_stored() {
    let is_accepted = |between: &str, again: &str| {
        let (start, mut is_accepted) = (format!("store i8 %x, ptr %p; {between}"), false);
        with_goal(&format!("{start}ret i8 0"), &format!("{start}{again}; ret i8 0"), |kernel, mut goal| {
            kernel.source_accesses(&mut goal, 0).and_then(|()| kernel.target_stores(&mut goal, 0)).unwrap();
            if !between.is_empty() {
                kernel.share_effect(&mut goal).unwrap();
            }
            while let Err(Refusal::Unproved(fact)) = kernel.target_stores_again(&mut goal) {
                if ask(kernel, &mut goal, fact).is_err() {
                    return;
                }
            }
            is_accepted = matches!(kernel.next(&goal, Target), Instruction::Effect(_));
        });
        is_accepted
    };
    assert!(is_accepted("", "store i8 %x, ptr %p"));
    assert!(!is_accepted("call void @f(); ", "store i8 %x, ptr %p"));
    for again in ["store i8 %y, ptr %p", "store i8 %x, ptr %q", "store i8 %x, ptr %p, align 2", "store i16 0, ptr %p"] {
        assert!(!is_accepted("", again), "{again}");
    }
}

#[test]
fn a_store_waits_only_past_the_lifetime_of_another_slot() {
    let waits = |stored: &str, effect: &str| {
        let (start, mut is_accepted) = ("%s = alloca i8", false);
        let source = format!("{start}; store i8 %x, ptr {stored}; {effect}; ret i8 0");
        with_goal(&source, &format!("{start}; {effect}; ret i8 0"), |kernel, mut goal| {
            kernel.share_effect(&mut goal).and_then(|_| kernel.source_accesses(&mut goal, 0)).unwrap();
            is_accepted = kernel.share_effect(&mut goal).is_ok();
        });
        is_accepted
    };
    let marker = "call void @llvm.lifetime.start.p0(ptr %s)";
    assert!(waits("%p", marker) && !waits("%s", marker) && !waits("%p", "call void @f()"));
}

#[test]
fn accesses_change_places_only_if_their_bytes_are_apart() {
    for (offset, is_apart) in [(2, true), (1, false), (0, false), (-1, true)] {
        let body = format!(
            "%i = sext i8 %x to i64; %j = add i64 {offset}, %i; %a = getelementptr i8, ptr %p, i64 %i; \
             %b = getelementptr i8, ptr %p, i64 %j; store i16 0, ptr %a; %v = load i8, ptr %b; ret i8 %v"
        );
        with_goal(&body, "ret i8 0", |kernel, mut goal| {
            run(kernel, &mut goal, Source);
            kernel.source_accesses(&mut goal, 0).unwrap();
            let Err(Refusal::Unproved(claim @ Fact::Apart(..))) = kernel.source_accesses(&mut goal, 0) else {
                panic!("the load has passed the store")
            };
            assert_eq!(ask(kernel, &mut goal, claim).is_ok(), is_apart, "{offset}");
            assert_eq!(kernel.source_accesses(&mut goal, 0).is_ok(), is_apart, "{offset}");
        });
    }
}

#[test]
fn a_reassociation_keeps_its_operands_and_gains_no_flag() {
    let tree = |op: &str, [a, b, c]: [&str; 3]| match op {
        "smax" | "umax" => {
            format!("%t = call i8 @llvm.{op}(i8 {a}, i8 {b}); %r = call i8 @llvm.{op}(i8 %t, i8 {c}); ret i8 %r")
        }
        _ => format!("%t = {op} i8 {a}, {b}; %r = {op} i8 %t, {c}; ret i8 %r"),
    };
    let (first, turned) = (["%x", "%y", "3"], ["3", "%y", "%x"]);
    let cases = [
        (tree("add nsw", first), tree("add", turned), true),
        (tree("smax", first), tree("smax", turned), true),
        (tree("smax", ["%x", "%y", "%y"]), tree("smax", ["%x", "%x", "%y"]), true),
        (tree("add nsw", first), tree("add nsw", turned), false),
        (tree("add", first), tree("add", ["3", "%y", "%y"]), false),
        (tree("add", first), tree("xor", turned), false),
        (tree("sub", first), tree("sub", turned), false),
        (tree("smax", first), tree("umax", turned), false),
        (tree("or", ["%x", "%y", "%y"]), tree("or", ["%x", "%x", "%y"]), false),
    ];
    for (source, target, holds) in cases {
        with_goal(&source, &target, |kernel, mut goal| {
            run_both(kernel, &mut goal);
            let [old, new] = [Source, Target].map(|side| operand(kernel, &goal, side));
            assert_eq!(kernel.by_reassociation(&mut goal, new, old).is_ok(), holds, "{target}");
        });
    }
}
