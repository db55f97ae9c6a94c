//! Each strategy settles the queries that it is for, and limits give the right reason.

use std::time::Instant;

use llrefine_smt::{
    Answer, Fingerprints, FloatOp, Format, MINIMUM_Z3, Solver, SolverConfig, Sort, Term, Terms, Undecided, z3_version,
};

use crate::{ask_z3, distant_deadline, without_rewriting};

fn variables<const N: usize>(t: &Terms, width: u32) -> [Term; N] {
    [(); N].map(|()| t.var("x", Sort::Bv(width)))
}

#[track_caller]
fn assert_refuted_by(strategy: &str, t: &Terms, formula: Term) {
    let mut solver = Solver::new(SolverConfig { budget: Some(20_000_000), ..SolverConfig::new(distant_deadline()) });
    assert_eq!(solver.check(t, formula), Answer::Unsat, "{:?}", solver.stats());
    assert_eq!(solver.stats().get(&format!("solved by {strategy}")), Some(&1), "{:?}", solver.stats());
}

/// `a + b` in a form that the rewriter does not recognise.
fn disguised_sum(t: &Terms, a: Term, b: Term) -> Term {
    t.add(t.bvor(a, b), t.bvand(a, b))
}

/// Unsatisfiable, and far too hard for a SAT solver.
fn hard_formula(t: &Terms) -> Term {
    let [x, y] = variables(t, 32);
    t.ne(t.mul(x, y), t.add(t.mul(t.bvand(x, y), t.bvor(x, y)), t.mul(t.bvand(x, t.bvnot(y)), t.bvand(t.bvnot(x), y))))
}

#[test]
fn z3_is_recent_enough() {
    assert!(z3_version() >= MINIMUM_Z3, "{:?}", z3_version());
}

#[test]
fn context_applies_equalities_and_splits_cases() {
    let t = Terms::default();
    let [x, y, z] = variables(&t, 64);
    let differs = t.ne(t.udiv(x, z), t.udiv(y, z));
    assert_refuted_by("context", &t, t.and(t.eq(x, y), differs));
    let other_case = t.and(t.eq(z, t.int(64, 1)), t.ne(t.udiv(x, z), x));
    assert_refuted_by("context", &t, t.or(t.and(t.eq(x, y), differs), other_case));
}

#[test]
fn few_inputs_are_enumerated() {
    let t = Terms::default();
    let [x, y] = variables(&t, 8);
    assert_refuted_by("enumeration", &t, t.ne(t.add(t.mul(t.udiv(x, y), y), t.urem(x, y)), x));
}

#[test]
fn logic_on_comparisons_needs_only_a_truth_table() {
    let t = Terms::default();
    let [x, y] = variables(&t, 64);
    let tests: Vec<_> = (0..10).map(|n| t.slt(t.add(x, t.int(64, n)), y)).collect();
    let parity = |tests: &mut dyn Iterator<Item = &Term>| tests.fold(Term::FALSE, |parity, &test| t.xor(parity, test));
    assert_refuted_by("truth table", &t, t.ne(parity(&mut tests.iter()), parity(&mut tests.iter().rev())));
}

#[test]
fn z3_multiplication_overflow_is_that_of_the_wide_product() {
    let t = without_rewriting();
    for width in 1..=6 {
        let [x, y] = variables(&t, width);
        for (signed, overflows) in [(false, t.umul_overflows(x, y)), (true, t.smul_overflows(x, y))] {
            let wide = |term| t.resize(term, 2 * width, signed);
            let inexact = t.ne(t.mul(wide(x), wide(y)), wide(t.mul(x, y)));
            assert_eq!(ask_z3(&t, t.ne(overflows, inexact)), Answer::Unsat, "{width} {signed}");
        }
    }
}

#[test]
fn abstraction_needs_no_circuit_for_equal_operands() {
    let t = Terms::default();
    let [x, y] = variables(&t, 64);
    let equal = t.and(t.ule(x, y), t.ule(y, x));
    let mut solver = Solver::new(SolverConfig { integers: false, ..SolverConfig::new(distant_deadline()) });
    assert_eq!(solver.check(&t, t.and(equal, t.ne(t.sdiv(x, y), t.sdiv(y, x)))), Answer::Unsat);
    assert_eq!(solver.stats()["solved by abstraction"], 1);
    let remainder = |a, b| t.float(FloatOp::Rem, Format::DOUBLE, &[a, b]);
    let stats = stats_of_refuting(&t, t.and(equal, t.ne(remainder(x, y), remainder(y, x))));
    assert_eq!(stats["solved without float circuits"], 1);
}

#[test]
fn abstraction_knows_how_division_undoes_multiplication() {
    let t = Terms::default();
    let [x, y] = variables(&t, 64);
    assert_refuted_by("abstraction", &t, t.ne(t.sub(x, t.mul(t.sdiv(x, y), y)), t.srem(x, y)));
    let exact = t.not(t.or(t.umul_overflows(x, y), t.is_zero(y)));
    let config =
        SolverConfig { abstraction: true, budget: Some(20_000_000), ..SolverConfig::plain(distant_deadline()) };
    let mut solver = Solver::new(config);
    assert_eq!(solver.check(&t, t.and(exact, t.ne(t.udiv(t.mul(x, y), y), x))), Answer::Unsat);
}

#[test]
fn a_spurious_model_is_refined() {
    let t = Terms::default();
    let [x, y] = variables(&t, 12);
    let factors = |n| t.all([t.eq(t.mul(x, y), t.int(12, n)), t.ult(x, t.int(12, 63)), t.ult(y, t.int(12, 63))]);
    let mut solver = Solver::new(SolverConfig { abstraction: true, ..SolverConfig::plain(distant_deadline()) });
    assert!(matches!(solver.check(&t, factors(59 * 61)), Answer::Sat(_)));
    assert_eq!(solver.check(&t, factors(1009)), Answer::Unsat);
}

#[test]
fn functions_are_congruent_however_many_applications() {
    for count in [3, 400] {
        let t = Terms::default();
        let [x, y] = variables(&t, 16);
        let f = t.function("f", &[Sort::Bv(16)], Sort::Bv(16));
        let identity = t.all((0..count).map(|n| t.eq(t.apply(f, &[t.int(16, n)]), t.int(16, n))));
        let formula = |bound| t.all([identity, t.ult(x, t.int(16, bound)), t.eq(t.apply(f, &[x]), y), t.ult(x, y)]);
        assert_eq!(ask_z3(&t, formula(count)), Answer::Unsat);
        assert!(matches!(ask_z3(&t, formula(count + 1)), Answer::Sat(_)));
    }
}

#[test]
fn a_budget_is_shared_and_reproducible() {
    let run = || {
        let t = Terms::default();
        let mut solver = Solver::new(SolverConfig { budget: Some(400_000), ..SolverConfig::new(distant_deadline()) });
        let used_up = Answer::Unknown(Undecided::Budget);
        let [x, y] = variables(&t, 10);
        let easy = t.ne(disguised_sum(&t, x, y), t.add(x, y));
        assert_eq!(solver.check_within(&t, hard_formula(&t), 0.25), used_up);
        assert_eq!(solver.check(&t, easy), Answer::Unsat);
        assert_eq!(solver.check(&t, hard_formula(&t)), used_up);
        assert_eq!(solver.check(&t, easy), used_up);
        solver.stats()
    };
    assert_eq!(run(), run());
}

#[test]
fn a_passed_deadline_is_a_timeout() {
    let t = Terms::default();
    let mut solver = Solver::new(SolverConfig::new(Instant::now()));
    assert_eq!(solver.check(&t, hard_formula(&t)), Answer::Unknown(Undecided::Timeout));
    assert_eq!(solver.check(&t, Term::FALSE), Answer::Unsat);
}

#[test]
fn z3_stops_at_the_deadline() {
    let t = Terms::default();
    let answer = Solver::new(SolverConfig::plain(distant_deadline())).check_within(&t, hard_formula(&t), 0.0003);
    assert_eq!(answer, Answer::Unknown(Undecided::Timeout));
}

#[test]
fn deep_terms_reach_z3() {
    let t = Terms::default();
    let parity =
        (0..20_000).fold(Term::FALSE, |parity, _| t.ite(t.var("p", Sort::Bool), parity, t.var("q", Sort::Bool)));
    assert!(matches!(ask_z3(&t, parity), Answer::Sat(_)));
}

#[test]
fn queries_are_dumped() {
    let directory = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("dump-{}", std::process::id()));
    let t = Terms::default();
    let config =
        SolverConfig { dump: Some((directory.clone(), "a/b".into())), ..SolverConfig::plain(distant_deadline()) };
    assert!(matches!(Solver::new(config).check(&t, t.var("odd\nname", Sort::Bool)), Answer::Sat(_)));
    let text = std::fs::read_to_string(directory.join("a_b-001.smt2")).unwrap();
    assert!(text.contains("; odd\\nname\n") && text.contains("(check-sat)\n; sat after "), "{text}");
    std::fs::remove_dir_all(directory).unwrap();
}

fn stats_of_refuting(t: &Terms, formula: Term) -> std::collections::BTreeMap<String, u64> {
    let mut solver = Solver::new(SolverConfig { budget: Some(20_000_000), ..SolverConfig::new(distant_deadline()) });
    assert_eq!(solver.check(t, formula), Answer::Unsat, "{:?}", solver.stats());
    solver.stats()
}

#[test]
fn sums_and_comparisons_are_solved_as_integers() {
    let t = Terms::default();
    let [x, y, z] = variables(&t, 64);
    let ordered = t.and(t.ult(x, y), t.ule(t.add(y, z), t.add(x, z)));
    assert_eq!(stats_of_refuting(&t, t.and(ordered, t.not(t.uadd_overflows(y, z))))["solved as integers"], 1);
    let wraps = Solver::new(SolverConfig::new(distant_deadline())).check(&t, ordered);
    assert!(matches!(wraps, Answer::Sat(_)), "{wraps:?}");
}

#[test]
fn a_shift_amount_is_split_into_its_values() {
    let t = Terms::default();
    let [x, y, amount] = variables(&t, 64);
    let differs = t.ne(t.add(t.shl(x, amount), t.shl(y, amount)), t.shl(t.add(x, y), amount));
    assert_eq!(stats_of_refuting(&t, differs)["case splits"], 1);
}

#[test]
fn lanes_are_solved_apart() {
    let t = Terms::default();
    let differs = |_| {
        let [x, y, amount] = variables(&t, 32);
        t.ne(t.add(t.shl(x, amount), t.shl(y, amount)), t.shl(t.add(x, y), amount))
    };
    let splits = stats_of_refuting(&t, t.any((0..4).map(differs)))["case splits"];
    assert_eq!(splits, 1 + 4, "once into lanes, and each lane on its shift amount");
}

/// A long computation, twice: choosing an operand before each step, and choosing the result after it.
fn two_shapes(t: &Terms) -> Term {
    let [mut early, x, y] = variables(t, 64);
    let mut late = early;
    for step in 1..20 {
        let test = (0..30).fold(x, |hash, round| t.bvxor(t.udiv(hash, t.int(64, 200 * step + 2 * round + 1)), y));
        let test = t.ult(test, y);
        early = t.bvxor(t.udiv(early, t.ite(test, y, t.int(64, 1))), x);
        late = t.bvxor(t.ite(test, t.udiv(late, y), late), x);
    }
    t.ne(early, late)
}

#[test]
fn equal_arithmetic_on_differently_shaped_paths_needs_no_circuit() {
    let t = Terms::default();
    let config = SolverConfig { congruence: true, budget: Some(20_000_000), ..SolverConfig::plain(distant_deadline()) };
    let mut solver = Solver::new(config);
    assert_eq!(solver.check(&t, two_shapes(&t)), Answer::Unsat);
    assert_eq!(solver.stats()["solved by congruence"], 1);
}

#[test]
fn fingerprints_follow_values() {
    let (t, mut fingerprints) = (Terms::default(), Fingerprints::default());
    let [x, y] = variables(&t, 100);
    let [sum, disguised, difference] =
        [t.add(x, y), disguised_sum(&t, x, y), t.sub(x, y)].map(|it| fingerprints.of(&t, &[it]));
    assert_eq!(sum, disguised);
    assert_ne!(sum, difference);
}

#[test]
fn a_wide_product_agrees_with_the_narrow_one() {
    let t = Terms::default();
    let [x, y] = variables(&t, 32);
    let differs = t.ne(t.sext(t.mul(x, y), 64), t.mul(t.sext(x, 64), t.sext(y, 64)));
    assert_refuted_by("abstraction", &t, t.and(t.not(t.smul_overflows(x, y)), differs));
}

#[test]
fn a_narrowed_budget_leaves_the_rest_for_later() {
    let t = Terms::default();
    let mut solver = Solver::new(SolverConfig { budget: Some(2_000_000), ..SolverConfig::plain(distant_deadline()) });
    let whole = solver.narrow(0.1);
    assert!(matches!(solver.check(&t, hard_formula(&t)), Answer::Unknown(_)));
    assert!(solver.exhausted().is_some());
    solver.restore(whole);
    assert_eq!(solver.exhausted(), None);
}

#[test]
fn an_equation_is_solved_by_undoing_each_operator() {
    let t = Terms::default();
    let [x, y, wanted] = variables(&t, 16);
    let term = t.bvxor(t.add(t.mul(x, t.int(16, 3)), y), t.int(16, 5));
    let solution = t.solve_for(x, term, wanted)[0];
    let solved = t.substitute(&[term], &[(x, solution)].into_iter().collect())[0];
    assert_eq!(ask_z3(&t, t.ne(solved, wanted)), Answer::Unsat);
}
