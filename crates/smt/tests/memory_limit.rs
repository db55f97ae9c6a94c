//! Z3's memory limit holds for the whole process, so its test has a process of its own.

use std::time::{Duration, Instant};

use llrefine_smt::{Answer, Solver, SolverConfig, Sort, Terms, Undecided, set_memory_limit};

#[test]
fn running_out_of_memory_is_an_answer_and_a_fresh_context_recovers() {
    set_memory_limit(100);
    let t = Terms::default();
    let mut solver = Solver::new(SolverConfig {
        budget: Some(1 << 31),
        ..SolverConfig::plain(Instant::now() + Duration::from_secs(600))
    });
    let [x, y, z] = ["x", "y", "z"].map(|name| t.var(name, Sort::Bv(2048)));
    let huge = t.ne(t.udiv(t.udiv(x, y), z), t.udiv(t.udiv(x, z), y));
    assert_eq!(solver.check(&t, huge), Answer::Unknown(Undecided::Memory));
    let [a, b] = ["a", "b"].map(|name| t.var(name, Sort::Bv(8)));
    assert_eq!(solver.check(&t, t.and(t.ult(a, b), t.ult(b, a))), Answer::Unsat);
}
