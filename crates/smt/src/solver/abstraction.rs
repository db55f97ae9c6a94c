//! Expensive operators as uninterpreted functions, made exact only where a model gets them wrong.

use std::collections::BTreeMap;

use super::answer::Undecided;
use super::query::{congruence, replay};
use super::smtlib::Query;
use super::{Limit, Solver, float_lemmas};
use crate::node::{Args, Op};
use crate::{Bv, Evaluator, FloatOp, Model, Term, TermSet, Terms};

/// Narrower multipliers and dividers are cheap enough as they are.
const WIDE: u32 = 12;
/// After this many spurious models, everything is made exact.
const ROUNDS: usize = 4;
/// With more operators than this, the lemmas outweigh the formula, so it is tried without them first.
const MANY: usize = 16;
/// Congruence is stated for this many pairs at most, the nearest first.
const PAIRS: usize = 2_000;

pub(super) fn is_expensive(terms: &Terms, term: Term) -> bool {
    match terms.view(term) {
        (Op::Float(..), _) => true,
        (Op::Mul, args) => terms.width(term) >= WIDE && args.iter().filter(|&&arg| !terms.is_const(arg)).count() > 1,
        (Op::Udiv | Op::Urem | Op::Sdiv | Op::Srem | Op::MulOverflows { .. }, &[a, _]) => terms.width(a) >= WIDE,
        _ => false,
    }
}

impl Solver {
    pub(super) fn solve_by_refinement(
        &mut self,
        terms: &Terms,
        formula: Term,
        limit: Limit,
    ) -> Result<Option<Model>, Undecided> {
        let mut expensive = terms.subterms(&[formula]);
        expensive.retain(|&term| is_expensive(terms, term));
        if expensive.is_empty() {
            return self.solve_exactly(terms, formula, limit);
        }
        if expensive.len() > MANY {
            let query = Query { assertions: vec![formula], opaque: &|term| is_expensive(terms, term) };
            if let Ok(None) = self.ask(terms, query, self.share_of(limit, 0.2)) {
                return self.settled("solved by abstraction", None);
            }
        }
        let mut assertions = lemmas(terms, &expensive);
        assertions.push(formula);
        if let Some(found) = self.search_floats(terms, formula, &mut assertions, self.share_of(limit, 0.6)) {
            return self.settled("solved without float circuits", found);
        }
        let mut evaluator = Evaluator::new(terms, &[formula]);
        let mut exact = TermSet::default();
        for _ in 0..ROUNDS {
            self.count("abstraction rounds", 1);
            let opaque = |term| is_expensive(terms, term) && !exact.contains(&term);
            let query = Query { assertions: assertions.clone(), opaque: &opaque };
            let Ok(values) = self.ask(terms, query, self.share_of(limit, 0.5)) else { break };
            let Some(values) = values else { return self.settled("solved by abstraction", None) };
            let model = replay(terms, &mut evaluator, &values);
            if evaluator.holds(formula) {
                return self.settled("solved by abstraction", Some(model));
            }
            let before = exact.len();
            exact.extend(
                expensive.iter().filter(|&term| values.get(term).is_some_and(|v| *v != evaluator.value(*term))),
            );
            if exact.len() == before || exact.len() == expensive.len() {
                break;
            }
        }
        // The lemmas stay, since congruence is hard to recover from two circuits.
        let values = self.ask(terms, Query { assertions, opaque: &|_| false }, limit)?;
        Ok(values.map(|values| replay(terms, &mut evaluator, &values)))
    }
}

/// Valid formulas that say a little about each of `expensive`, which is sorted.
fn lemmas(terms: &Terms, expensive: &[Term]) -> Vec<Term> {
    let mut lemmas: Vec<_> = expensive.iter().flat_map(|&term| operator_lemmas(terms, term)).collect();
    lemmas.extend(expensive.iter().flat_map(|&term| division_lemmas(terms, term, expensive)));
    let pairs = expensive.iter().flat_map(|&narrow| expensive.iter().map(move |&wide| (narrow, wide)));
    lemmas.extend(pairs.take(PAIRS).flat_map(|(narrow, wide)| widening_lemmas(terms, narrow, wide)));
    let mut groups = BTreeMap::<_, Vec<Term>>::new();
    for &term in expensive {
        let (op, args) = terms.view(term);
        groups.entry((op, args.iter().map(|&arg| terms.sort(arg)).collect::<Vec<_>>())).or_default().push(term);
    }
    let longest = groups.values().map(Vec::len).max().unwrap_or(0);
    let pairs =
        (1..longest).flat_map(|gap| groups.values().flat_map(move |group| group.iter().zip(group.iter().skip(gap))));
    for (&a, &b) in pairs.take(PAIRS) {
        let (op, args) = terms.view(b);
        let mut args = Args::from_slice(args);
        lemmas.extend(float_lemmas::between(terms, a, b));
        lemmas.push(congruence(terms, (a, terms.args(a)), (b, &args)));
        if matches!(op, Op::Mul | Op::MulOverflows { .. } | Op::Float(FloatOp::Add | FloatOp::Mul | FloatOp::Fma, ..)) {
            args.swap(0, 1);
            lemmas.push(congruence(terms, (a, terms.args(a)), (b, &args)));
        }
    }
    lemmas.retain(|&lemma| lemma != Term::TRUE);
    lemmas
}

/// An operator gives the same on extended operands, unless it overflows.
fn widening_lemmas(t: &Terms, narrow: Term, wide: Term) -> Vec<Term> {
    let ((op, &[a, b]), (wide_op, &[x, y])) = (t.view(narrow), t.view(wide)) else { return Vec::new() };
    let (width, wider) = (t.width(a), t.width(x));
    let are = |signed, (x, y)| t.and(t.eq(x, t.resize(a, wider, signed)), t.eq(y, t.resize(b, wider, signed)));
    let agrees = |signed| t.eq(wide, t.resize(narrow, wider, signed));
    let fits = |signed| t.not(t.predicate(Op::MulOverflows { signed }, a, b));
    let are_factors = |signed| t.all([t.or(are(signed, (x, y)), are(signed, (y, x))), fits(signed)]);
    match (op, wide_op) {
        _ if width >= wider => Vec::new(),
        (Op::Mul, Op::Mul) => {
            let low = |x, y| t.and(t.eq(t.trunc(x, width), a), t.eq(t.trunc(y, width), b));
            let truncated = t.implies(t.or(low(x, y), low(y, x)), t.eq(t.trunc(wide, width), narrow));
            let extended = |signed| t.implies(are_factors(signed), agrees(signed));
            vec![truncated, extended(true), extended(false)]
        }
        (Op::Mul, Op::MulOverflows { signed }) => vec![t.implies(are_factors(signed), t.not(wide))],
        (Op::Udiv, Op::Udiv) | (Op::Urem, Op::Urem) => {
            vec![t.implies(t.and(are(false, (x, y)), t.not(t.is_zero(b))), agrees(false))]
        }
        (Op::Sdiv, Op::Sdiv) | (Op::Srem, Op::Srem) => {
            let overflows = t.and(t.eq(a, t.constant(Bv::signed_min(width))), t.eq(b, t.ones(width)));
            vec![t.implies(t.all([are(true, (x, y)), t.not(t.is_zero(b)), t.not(overflows)]), agrees(true))]
        }
        _ => Vec::new(),
    }
}

/// How a division relates to other operators of the formula. SAT cannot find these from the circuits.
fn division_lemmas(t: &Terms, result: Term, expensive: &[Term]) -> Vec<Term> {
    let (op @ (Op::Udiv | Op::Urem | Op::Sdiv | Op::Srem), &[a, b]) = t.view(result) else { return Vec::new() };
    let (signed, is_quotient) = (matches!(op, Op::Sdiv | Op::Srem), matches!(op, Op::Udiv | Op::Sdiv));
    let occurs = |term: &Term| expensive.binary_search(term).is_ok();
    let mut lemmas = Vec::new();
    if is_quotient && let Some(remainder) = Some(if signed { t.srem(a, b) } else { t.urem(a, b) }).filter(occurs) {
        lemmas.push(t.eq(a, t.add(t.mul(result, b), remainder)));
    }
    if let (Op::Shl, &[x, amount], false) = (t.op(a), t.args(a), is_quotient) {
        let is_multiple = t.eq(x, if signed { t.ashr(a, amount) } else { t.lshr(a, amount) });
        lemmas.push(t.implies(t.and(is_multiple, t.eq(b, x)), t.is_zero(result)));
    }
    if let (Op::Mul, &[x, y]) = t.view(a) {
        let overflows = t.predicate(Op::MulOverflows { signed }, x, y);
        if occurs(&overflows) || t.is_const(x) {
            for (factor, other) in [(x, y), (y, x)] {
                let cancels = t.all([t.not(overflows), t.eq(b, factor), t.not(t.is_zero(b))]);
                lemmas.push(t.implies(cancels, if is_quotient { t.eq(result, other) } else { t.is_zero(result) }));
            }
        }
    }
    lemmas
}

fn operator_lemmas(t: &Terms, result: Term) -> Vec<Term> {
    let is = |term, value| t.eq(term, t.sint(t.width(term), value));
    let gives = |condition, value| t.implies(condition, t.eq(result, value));
    let magnitude = |term| t.ite(t.is_negative(term), t.neg(term), term);
    match t.view(result) {
        (Op::Mul, &[a, b]) => vec![
            t.implies(t.or(is(a, 0), is(b, 0)), is(result, 0)),
            gives(is(a, 1), b),
            gives(is(b, 1), a),
            t.eq(t.bit(result, 0), t.and(t.bit(a, 0), t.bit(b, 0))),
        ],
        (Op::Mul, factors) => vec![t.implies(t.any(factors.iter().map(|&factor| is(factor, 0))), is(result, 0))],
        (Op::MulOverflows { .. }, &[a, b]) => {
            vec![t.implies(t.any([is(a, 0), is(a, 1), is(b, 0), is(b, 1)]), t.not(result))]
        }
        (Op::Udiv, &[a, b]) => {
            vec![
                t.ite(is(b, 0), is(result, -1), t.ule(result, a)),
                gives(is(b, 1), a),
                t.eq(t.ult(a, b), is(result, 0)),
            ]
        }
        (Op::Urem, &[a, b]) => {
            vec![t.ite(is(b, 0), t.eq(result, a), t.ult(result, b)), t.ule(result, a), gives(t.ult(a, b), a)]
        }
        (Op::Sdiv, &[a, b]) => vec![gives(is(b, 1), a), t.or(is(b, 0), t.ule(magnitude(result), magnitude(a)))],
        (Op::Srem, &[a, b]) => vec![
            t.or(is(result, 0), t.eq(t.is_negative(result), t.is_negative(a))),
            t.or(is(b, 0), t.ult(magnitude(result), magnitude(b))),
        ],
        (Op::Float(..), _) => float_lemmas::about(t, result),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Config, Format, Rounding, Sort};

    /// A false lemma would be a false proof, so each is checked on every input at a small width.
    #[test]
    fn lemmas_are_valid() {
        let t = Terms::new(Config { rewrite: false });
        let [x, y, z] = ["x", "y", "z"].map(|name| t.var(name, Sort::Bv(5)));
        let format = Format { exponent: 2, significand: 3 };
        let mut nodes = vec![t.build(Op::Mul, Sort::Bv(5), &[x, y, z])];
        for (a, b) in [
            (x, y),
            (z, x),
            (t.trunc(x, 3), t.trunc(z, 3)),
            (t.shl(x, y), z),
            (t.mul(x, y), z),
            (t.mul(t.int(5, 3), y), z),
        ] {
            let integer = [Terms::mul, Terms::udiv, Terms::urem, Terms::sdiv, Terms::srem];
            nodes.extend(integer.map(|op| op(&t, a, b)));
            nodes.extend([t.umul_overflows(a, b), t.smul_overflows(a, b)]);
        }
        let narrower = Format { exponent: 2, significand: 2 };
        let unary = [FloatOp::Sqrt, FloatOp::Round(Rounding::Up), FloatOp::Convert(narrower), FloatOp::FromSigned];
        for op in [FloatOp::Add, FloatOp::Mul, FloatOp::Div, FloatOp::Rem, FloatOp::Fma].into_iter().chain(unary) {
            for rounding in [Rounding::NearestEven, Rounding::Down] {
                nodes.extend(
                    [[x, y, z], [z, x, y]].map(|args| t.float_rounded(op, format, rounding, &args[..op.arity()])),
                );
            }
        }
        for wider in [Format { exponent: 2, significand: 4 }, Format { exponent: 4, significand: 4 }] {
            nodes.extend([x, y].map(|arg| t.float(FloatOp::Convert(wider), format, &[arg])));
        }
        nodes.sort_unstable();
        let all = t.all(lemmas(&t, &nodes));
        let mut evaluator = Evaluator::new(&t, &[all]);
        for bits in 0..1 << 15 {
            evaluator.run_with(|var, _| Bv::new(5, bits >> (5 * (var.index() - x.index()))));
            assert!(evaluator.holds(all), "{bits:015b}");
        }
    }
}
