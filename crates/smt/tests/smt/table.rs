//! The table itself: derived operations, walks, substitution, and the size of long chains.

use llrefine_smt::{Bv, Model, Sort, Term, TermMap, Terms};

use crate::random::Generator;
use crate::{seeds, without_rewriting};

#[test]
fn derived_operations_match_integer_arithmetic() {
    type Case = (fn(&Terms, Term, Term) -> Term, bool, fn(i64, i64) -> i64);
    let cases: [Case; 6] = [
        (Terms::uadd_overflows, false, |a, b| a + b),
        (Terms::usub_overflows, false, |a, b| a - b),
        (Terms::umul_overflows, false, |a, b| a * b),
        (Terms::sadd_overflows, true, |a, b| a + b),
        (Terms::ssub_overflows, true, |a, b| a - b),
        (Terms::smul_overflows, true, |a, b| a * b),
    ];
    for t in [without_rewriting(), Terms::default()] {
        for width in 1..=5 {
            let [x, y] = ["x", "y"].map(|name| t.var(name, Sort::Bv(width)));
            for (a, b) in (0..1 << (2 * width)).map(|bits| (Bv::new(width, bits), Bv::new(width, bits >> width))) {
                let mut model = Model::default();
                model.set(x, a.clone());
                model.set(y, b.clone());
                let (k, l) = (t.constant(a.clone()), t.constant(b.clone()));
                for (build, signed, exact) in cases {
                    let number = |value: &Bv| value.resize(64, signed).to_i64().unwrap();
                    let result = exact(number(&a), number(&b));
                    let overflows = number(&Bv::from_i128(width, result.into())) != result;
                    for (left, right) in [(x, y), (k, y), (x, l), (k, l)] {
                        assert_eq!(model.holds(&t, build(&t, left, right)), overflows, "{a:?} {b:?}");
                    }
                }
                let expected = [a.popcount(), a.leading_zeros(), a.trailing_zeros()].map(|n| Bv::new(width, n.into()));
                for term in [x, k] {
                    let counts = [t.popcount(term), t.leading_zeros(term), t.trailing_zeros(term)];
                    assert_eq!(model.eval_all(&t, &counts), expected);
                }
            }
        }
    }
}

#[test]
fn substitution_is_simultaneous_and_rewrites() {
    let t = Terms::default();
    let [x, y] = ["x", "y"].map(|name| t.marked_var(name, Sort::Bv(8), 1));
    let z = t.var("z", Sort::Bv(8));
    let substitute =
        |term, pairs: &[(Term, Term)]| t.substitute(&[term], &TermMap::from_iter(pairs.iter().copied()))[0];
    assert_eq!(substitute(t.udiv(x, y), &[(x, y), (y, x)]), t.udiv(y, x));
    assert_eq!(substitute(t.sub(x, z), &[(x, z)]), t.zero(8));
    assert_eq!(substitute(t.add(t.udiv(z, z), x), &[(x, y), (z, t.int(8, 3))]), t.add(y, t.int(8, 1)));
    assert_eq!(substitute(t.bvnot(t.udiv(x, z)), &[(t.udiv(x, z), y)]), t.bvnot(y));
    assert_eq!(t.variables(&[t.add(z, t.mul(y, x))], 1), [x, y]);
    assert_eq!(t.variables(&[t.add(z, y)], 0), [y, z]);
}

#[test]
fn specializing_keeps_marked_variables_and_tabulates_functions() {
    let t = Terms::default();
    let (kept, fixed) = (t.marked_var("kept", Sort::Bv(8), 2), t.var("fixed", Sort::Bv(8)));
    let f = t.function("f", &[Sort::Bv(8)], Sort::Bv(8));
    let mut model = Model::default();
    model.set(fixed, Bv::new(8, 3));
    model.set_entry(f, vec![Bv::new(8, 3)], Bv::new(8, 7));
    let table = t.ite(t.eq(kept, t.int(8, 3)), t.int(8, 7), t.zero(8));
    assert_eq!(t.specialize(&[t.apply(f, &[fixed]), t.apply(f, &[kept])], &model, 2), [t.int(8, 7), table]);
}

#[test]
fn long_paths_join_at_every_length() {
    let t = Terms::default();
    let first = t.var("first", Sort::Bool);
    let mut path = first;
    for length in 0..10_000 {
        let [c, d] = ["c", "d"].map(|name| t.var(name, Sort::Bool));
        let (taken, other) = (t.and(path, c), t.and(path, t.not(c)));
        assert_eq!(t.or(taken, other), path, "{length}");
        assert_eq!(t.any([t.and(taken, d), t.and(taken, t.not(d)), other]), path, "{length}");
        if length < 100 {
            assert_eq!(t.and(path, t.not(first)), Term::FALSE, "{length}");
        }
        path = taken;
    }
    assert_eq!(t.conjuncts(path).len(), 10_001);
}

#[test]
fn deep_chains_stay_linear_and_need_no_stack() {
    const LENGTH: usize = 20_000;
    let steps: [fn(&Terms, Term, Term) -> Term; 6] = [
        |t, chain, x| t.add(t.mul(chain, t.int(32, 31)), x),
        |t, chain, x| t.mul(chain, x),
        |t, chain, x| t.bvxor(t.bvxor(chain, t.lshr(chain, t.int(32, 5))), x),
        |t, chain, x| t.bvor(t.shl(chain, t.int(32, 1)), t.bvand(chain, x)),
        |t, chain, x| t.ite(t.is_zero(x), t.int(32, x.index() as u128), chain),
        |t, chain, x| t.sext(t.trunc(t.sub(x, chain), 16), 32),
    ];
    for (index, step) in steps.into_iter().enumerate() {
        let t = Terms::default();
        let start = t.var("start", Sort::Bv(32));
        let chain = (0..LENGTH).fold(start, |chain, _| step(&t, chain, t.var("x", Sort::Bv(32))));
        let test = t.eq(chain, t.int(32, 9));
        assert!(t.len() < 60 * LENGTH, "chain {index} has {} nodes", t.len());
        let model = Model::default();
        assert_eq!(t.specialize(&[test], &model, 0), [t.bool(model.holds(&t, test))]);
    }
}

#[test]
fn stored_bytes_nearly_always_fuse_back() {
    let (mut stored, mut lost) = (0, Vec::new());
    for seed in seeds(400) {
        let t = Terms::default();
        let mut generator = Generator::new(&t, seed, 32);
        for value in (0..12).map(|_| generator.grow()).filter(|&value| t.sort(value) != Sort::Bool) {
            let bytes = (0..4).map(|index| t.extract(value, 8 * index + 7, 8 * index));
            stored += 1;
            if bytes.reduce(|low, high| t.concat(high, low)) != Some(value) {
                lost.push(t.display(value, 3));
            }
        }
    }
    // The exceptions are trees of constants whose bytes test different conditions.
    assert!(lost.len() * 200 < stored, "{lost:#?}");
}
