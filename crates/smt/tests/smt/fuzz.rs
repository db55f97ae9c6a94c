//! Random terms: the rewriter against the evaluator, and the evaluator and each shortcut against Z3.

use std::hash::{DefaultHasher, Hash, Hasher};

use llrefine_smt::{Answer, Bv, Evaluator, Missing, Model, Solver, SolverConfig, Sort, Term, Terms};

use crate::random::{Generator, Random};
use crate::{ask_z3, distant_deadline, seeds, without_rewriting};

/// The variables, and `count` terms over them.
fn generate(terms: &Terms, seed: u64, width: u32, count: usize) -> (Vec<Term>, Vec<Term>) {
    let mut generator = Generator::new(terms, seed, width);
    let roots = (0..count).map(|_| generator.grow()).collect();
    (generator.variables, roots)
}

/// Runs on inputs that depend only on `run`, so that two tables see the same ones.
fn run(terms: &Terms, evaluator: &mut Evaluator, variables: &[Term], run: u64) -> Model {
    let (mut model, mut random) = (Model::default(), Random(run << 24));
    variables.iter().for_each(|&var| model.set(var, random.value(terms.width(var))));
    evaluator.run(&mut model, &mut |missing| {
        let Missing::Entry(_, args, sort) = missing else { panic!("every variable has a value") };
        let mut hasher = DefaultHasher::new();
        (run, args).hash(&mut hasher);
        Random(hasher.finish()).value(sort.width())
    });
    model
}

fn rewriting_preserves_values(widths: &[u32], count: u64) {
    for seed in seeds(count) {
        let width = Random(seed).pick(widths);
        let (plain, rewritten) = (without_rewriting(), Terms::default());
        let [(plain_vars, plain_roots), (vars, roots)] = [&plain, &rewritten].map(|t| generate(t, seed, width, 30));
        let (mut expected, mut actual) = (Evaluator::new(&plain, &plain_roots), Evaluator::new(&rewritten, &roots));
        for input in 0..40 {
            run(&plain, &mut expected, &plain_vars, seed ^ (input << 28));
            run(&rewritten, &mut actual, &vars, seed ^ (input << 28));
            for (index, (&before, &after)) in plain_roots.iter().zip(&roots).enumerate() {
                let value = expected.value(before);
                assert_eq!(actual.value(after), value, "seed {seed}, width {width}, term {index}");
                for (terms, term) in [(&plain, before), (&rewritten, after)] {
                    let ((min, max), (least, greatest)) = (terms.unsigned_range(term), terms.signed_range(term));
                    let inside = min.ule(&value) && value.ule(&max) && least.sle(&value) && value.sle(&greatest);
                    assert!(inside, "range: seed {seed}, width {width}, term {index}");
                }
            }
        }
    }
}

#[test]
fn rewriting_preserves_narrow_values() {
    rewriting_preserves_values(&[1, 2, 3, 3, 4, 4, 5, 6, 8], 3000);
}

#[test]
fn rewriting_preserves_wide_values() {
    rewriting_preserves_values(&[16, 32, 63, 64, 65, 127, 128, 129, 200], 300);
}

/// Long conjunctions are nested, not flattened, and have rules of their own.
#[test]
fn rewriting_preserves_long_conjunctions() {
    let generate = |t: &Terms, seed: u64| {
        let mut random = Random(seed << 20);
        let variables: Vec<_> = (0..80).map(|_| t.var("p", Sort::Bool)).collect();
        let mut pool = vec![Term::TRUE];
        for _ in 0..60 {
            let (a, b) = (random.pick(&pool), random.pick(&pool[pool.len() / 2..]));
            let (p, q) = (random.pick(&variables), random.pick(&variables));
            pool.push(match random.below(7) {
                0 | 1 => t.and(a, t.all((0..random.below(50)).map(|_| random.pick(&variables)))),
                2 => t.and(a, b),
                3 => t.and(t.or(t.not(a), p), b),
                4 => t.or(t.and(a, p), t.all([b, t.not(p), q])),
                5 => t.ite(a, b, t.not(p)),
                _ => t.and(t.not(a), t.any([b, t.not(p), q])),
            });
        }
        (variables, pool)
    };
    for seed in seeds(100) {
        let tables = [without_rewriting(), Terms::default()];
        let mut sides = tables.each_ref().map(|t| generate(t, seed)).map(|(vars, roots)| (vars, roots, None));
        let mut random = Random(seed);
        for _ in 0..60 {
            // Nearly every variable must hold for a long conjunction to.
            let cleared: Vec<_> = (0..random.below(4)).map(|_| random.below(80) as usize).collect();
            let mut results = sides.iter_mut().zip(&tables).map(|((variables, roots, evaluator), t)| {
                let evaluator = evaluator.get_or_insert_with(|| Evaluator::new(t, roots));
                let mut model = Model::default();
                cleared.iter().for_each(|&index| model.set(variables[index], Bv::zero(1)));
                evaluator.run(&mut model, &mut |_| Bv::ones(1));
                roots.iter().map(|&root| evaluator.holds(root)).collect::<Vec<_>>()
            });
            assert_eq!(results.next(), results.next(), "seed {seed}");
        }
    }
}

#[test]
fn specializing_agrees_with_evaluating() {
    for seed in seeds(300) {
        for terms in [without_rewriting(), Terms::default()] {
            let (variables, roots) = generate(&terms, seed, Random(seed).pick(&[3, 8, 130]), 20);
            let model = run(&terms, &mut Evaluator::new(&terms, &roots), &variables, seed);
            let folded: Vec<_> =
                terms.specialize(&roots, &model, 0).iter().map(|&t| terms.as_const(t).unwrap()).collect();
            assert_eq!(folded, model.eval_all(&terms, &roots), "seed {seed}");
        }
    }
}

fn equals(terms: &Terms, term: Term, value: Bv) -> Term {
    terms.eq(term, if terms.sort(term) == Sort::Bool { terms.bool(!value.is_zero()) } else { terms.constant(value) })
}

#[test]
fn z3_agrees_with_the_evaluator() {
    for seed in seeds(120) {
        let terms = if seed % 2 == 0 { without_rewriting() } else { Terms::default() };
        let (variables, roots) = generate(&terms, seed, Random(seed).pick(&[1, 2, 4, 5, 17, 65]), 12);
        let model = run(&terms, &mut Evaluator::new(&terms, &roots), &variables, seed);
        let as_evaluated = |list: &[Term]| terms.all(list.iter().map(|&t| equals(&terms, t, model.eval(&terms, t))));
        let inputs = terms.and(as_evaluated(&variables), as_evaluated(&terms.applications(&roots)));
        assert_eq!(ask_z3(&terms, terms.and(inputs, terms.not(as_evaluated(&roots)))), Answer::Unsat, "seed {seed}");
        assert!(matches!(ask_z3(&terms, terms.and(inputs, as_evaluated(&roots))), Answer::Sat(_)), "seed {seed}");
    }
}

#[test]
fn shortcuts_agree_with_z3() {
    let plain = || SolverConfig::plain(distant_deadline());
    for seed in seeds(270) {
        let (config, width, count) = match seed % 9 {
            8 => (SolverConfig { congruence: true, ..plain() }, 3, 600),
            5 | 6 => (SolverConfig { integers: true, ..plain() }, 24, 14),
            7 => (SolverConfig { cases: true, ..plain() }, 13, 14),
            0 | 1 => (SolverConfig { context: true, ..plain() }, 3, 25),
            2 => (SolverConfig { exhaustive: true, ..plain() }, 2, 25),
            _ => (SolverConfig { abstraction: true, ..plain() }, 12, 10),
        };
        let terms = if seed % 4 == 0 { without_rewriting() } else { Terms::default() };
        let (variables, roots) = generate(&terms, seed, width, count);
        let model = run(&terms, &mut Evaluator::new(&terms, &roots), &variables, seed);
        // Most terms are pinned to values that they can take together, so both answers are common.
        let mut random = Random(seed);
        let pin = |&root: &Term| match (equals(&terms, root, model.eval(&terms, root)), random.below(12)) {
            (pinned, 0) => terms.not(pinned),
            (pinned, 1..=5) => pinned,
            _ => Term::TRUE,
        };
        let formula = terms.all(roots.iter().map(pin));
        let answers = (Solver::new(config).check(&terms, formula), ask_z3(&terms, formula));
        assert!(
            matches!(answers, (Answer::Sat(_), Answer::Sat(_)) | (Answer::Unsat, Answer::Unsat)),
            "seed {seed}: {answers:?}"
        );
    }
}
