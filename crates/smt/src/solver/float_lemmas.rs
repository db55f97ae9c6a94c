//! What holds of floating-point results without computing them: the special cases, the sign, and simple bounds.

use crate::node::Op;
use crate::{Bv, FloatOp, Format, Rounding, Term, Terms};

/// A float, taken apart.
#[derive(Clone, Copy)]
struct Parts {
    bits: Term,
    negative: Term,
    magnitude: Term,
    nan: Term,
    infinite: Term,
    zero: Term,
}

fn parts(t: &Terms, format: Format, bits: Term) -> Parts {
    let magnitude = t.float_magnitude(bits);
    Parts {
        bits,
        negative: t.is_negative(bits),
        magnitude,
        nan: t.has_nan_pattern(format, bits),
        infinite: t.eq(magnitude, t.float_magnitude(t.constant(format.infinity()))),
        zero: t.is_zero(magnitude),
    }
}

/// Lemmas about one operation.
pub(super) fn about(t: &Terms, result: Term) -> Vec<Term> {
    let (Op::Float(op, format, rounding), args) = t.view(result) else { return Vec::new() };
    let r = parts(t, op.result(format), result);
    if op.takes_integer() {
        let negative = t.and(t.bool(op == FloatOp::FromSigned), t.is_negative(args[0]));
        let is_finite = i64::from(t.width(args[0])) <= format.greatest_exponent();
        let small = t.ult(r.magnitude, t.float_magnitude(t.constant(format.one())));
        return vec![
            t.not(t.or(r.nan, t.and(t.bool(is_finite), r.infinite))),
            t.eq(r.zero, t.is_zero(args[0])),
            t.eq(r.zero, small),
            t.eq(r.negative, negative),
        ];
    }
    let operands: Vec<_> = args.iter().map(|&arg| parts(t, format, arg)).collect();
    let (invalid, facts) = numeric(t, (op, format, rounding), &operands, r);
    let is_nan = t.any(operands.iter().map(|operand| operand.nan).chain([invalid]));
    vec![t.ite(is_nan, t.eq(result, t.constant(op.result(format).nan())), t.and(t.not(r.nan), t.all(facts)))]
}

/// When numbers give a NaN, and what holds of the result otherwise.
fn numeric(t: &Terms, (op, format, rounding): (FloatOp, Format, Rounding), x: &[Parts], r: Parts) -> (Term, Vec<Term>) {
    let (a, b) = (x[0], x[x.len().min(2) - 1]);
    let one = t.float_magnitude(t.constant(format.one()));
    let signs_differ = t.xor(a.negative, b.negative);
    let zero_times_infinity = t.or(t.and(a.zero, b.infinite), t.and(a.infinite, b.zero));
    // Rounding is monotonic, so multiplying by at most one gives at most the other factor.
    let scales = |shrinks: Term, grows: Term, other: Parts| {
        let at_most = t.implies(shrinks, t.ule(r.magnitude, other.magnitude));
        t.and(at_most, t.implies(grows, t.ule(other.magnitude, r.magnitude)))
    };
    let (is_small, is_large) = (|x: Parts| t.ule(x.magnitude, one), |x: Parts| t.ule(one, x.magnitude));
    let keeps_kind =
        t.all([t.eq(r.negative, a.negative), t.implies(a.zero, r.zero), t.implies(a.infinite, r.infinite)]);
    match op {
        FloatOp::Add => {
            let a_is_larger = t.ult(b.magnitude, a.magnitude);
            let larger = t.ite(a_is_larger, a.magnitude, b.magnitude);
            let cancels = t.and(signs_differ, t.eq(a.magnitude, b.magnitude));
            let sign = t.ite(cancels, t.bool(rounding == Rounding::Down), t.ite(a_is_larger, a.negative, b.negative));
            let facts = vec![
                t.eq(r.negative, sign),
                t.eq(r.zero, t.or(cancels, t.and(a.zero, b.zero))),
                t.implies(t.any([a.zero, b.zero, a.infinite, b.infinite]), t.eq(r.magnitude, larger)),
                t.ite(signs_differ, t.ule(r.magnitude, larger), t.ule(larger, r.magnitude)),
            ];
            (t.all([a.infinite, b.infinite, signs_differ]), facts)
        }
        FloatOp::Sub => (t.all([a.infinite, b.infinite, t.not(signs_differ)]), Vec::new()),
        FloatOp::Mul => {
            let by = |x: Parts, other| scales(is_small(x), is_large(x), other);
            let special = [(t.or(a.zero, b.zero), r.zero), (t.or(a.infinite, b.infinite), r.infinite)];
            let facts = [t.eq(r.negative, signs_differ), by(a, b), by(b, a)];
            (zero_times_infinity, special.map(|(when, then)| t.implies(when, then)).into_iter().chain(facts).collect())
        }
        FloatOp::Div => {
            let facts = vec![
                t.eq(r.negative, signs_differ),
                t.implies(t.or(a.zero, b.infinite), r.zero),
                t.implies(t.or(a.infinite, b.zero), r.infinite),
                t.implies(t.ule(a.magnitude, b.magnitude), is_small(r)),
                t.implies(t.ule(b.magnitude, a.magnitude), is_large(r)),
                scales(is_large(b), is_small(b), a),
            ];
            (t.or(t.and(a.zero, b.zero), t.and(a.infinite, b.infinite)), facts)
        }
        FloatOp::Rem => {
            let unchanged = t.implies(t.ult(a.magnitude, b.magnitude), t.eq(r.bits, a.bits));
            let whole = t.implies(t.eq(a.magnitude, b.magnitude), r.zero);
            (t.or(a.infinite, b.zero), vec![keeps_kind, t.ult(r.magnitude, b.magnitude), unchanged, whole])
        }
        FloatOp::Fma => {
            let (c, infinite) = (x[2], t.or(a.infinite, b.infinite));
            let agree = t.eq(signs_differ, c.negative);
            let facts = vec![
                t.implies(t.or(agree, infinite), t.eq(r.negative, signs_differ)),
                t.implies(infinite, r.infinite),
                t.implies(
                    t.and(t.or(a.zero, b.zero), c.zero),
                    t.and(r.zero, t.or(agree, t.eq(r.negative, t.bool(rounding == Rounding::Down)))),
                ),
                t.implies(t.or(c.infinite, t.and(t.or(a.zero, b.zero), t.not(c.zero))), t.eq(r.bits, c.bits)),
            ];
            (t.or(zero_times_infinity, t.all([infinite, c.infinite, t.not(agree)])), facts)
        }
        FloatOp::Sqrt => {
            let side = t.and(t.implies(is_large(a), is_large(r)), t.implies(is_small(a), is_small(r)));
            (t.and(a.negative, t.not(a.zero)), vec![keeps_kind, side, scales(is_large(a), is_small(a), a)])
        }
        FloatOp::Round(_) => {
            let stays_finite = t.bool(format.greatest_exponent() >= i64::from(format.significand));
            let finite = t.implies(t.and(stays_finite, r.infinite), a.infinite);
            (Term::FALSE, vec![keeps_kind, finite, t.or(r.zero, is_large(r))])
        }
        FloatOp::Convert(to) => {
            let mut facts = vec![keeps_kind];
            if to.includes(format) {
                let least = Bv::power_of_two(format.width(), format.significand - 1);
                let [new, old] = [op.evaluate(format, &[&least]), least].map(|it| t.float_magnitude(t.constant(it)));
                // A normal number moves by a constant once its fraction is padded.
                let padded = |magnitude| {
                    let padding = t.int(to.width() - 1, (to.significand - format.significand).into());
                    t.shl(t.zext(magnitude, to.width() - 1), padding)
                };
                let moved = t.eq(r.magnitude, t.add(padded(a.magnitude), t.sub(new, padded(old))));
                facts.push(t.ite(t.ult(a.magnitude, old), t.ult(r.magnitude, new), t.or(a.infinite, moved)));
                facts.push(t.eq(a.zero, r.zero));
            }
            (Term::FALSE, facts)
        }
        FloatOp::FromSigned | FloatOp::FromUnsigned => (Term::FALSE, Vec::new()),
    }
}

/// When the lemmas about an operation leave its result one value, so that a model in which it holds is a real one.
pub(super) fn is_settled(t: &Terms, result: Term) -> Term {
    let (Op::Float(op, format, _), args) = t.view(result) else { return Term::TRUE };
    if op.takes_integer() {
        return t.is_zero(args[0]);
    }
    let one = t.float_magnitude(t.constant(format.one()));
    let settles = |(index, &arg): (usize, &Term)| {
        let x = parts(t, format, arg);
        let is_neutral = matches!((op, index), (FloatOp::Mul | FloatOp::Sqrt, _) | (FloatOp::Div, 1));
        let is_normal = t.not(t.is_zero(t.extract(arg, format.width() - 2, format.significand - 1)));
        t.any([
            x.nan,
            x.infinite,
            t.and(x.zero, t.bool(op != FloatOp::Fma || index < 2)),
            t.and(t.bool(is_neutral), t.eq(x.magnitude, one)),
            t.and(t.bool(matches!(op, FloatOp::Convert(to) if to.includes(format))), is_normal),
        ])
    };
    t.any(args.iter().enumerate().map(settles))
}

/// Lemmas about two results of the same operation, beyond congruence.
pub(super) fn between(t: &Terms, first: Term, second: Term) -> Vec<Term> {
    let (Op::Float(op, format, rounding), one) = t.view(first) else { return Vec::new() };
    let other = t.args(second);
    match op {
        FloatOp::Add | FloatOp::Fma if rounding.is_symmetric() => {
            let (a, b, last) = (other[0], other[1], other[other.len() - 1]);
            let negate = |term| t.float_negate(term);
            let mirrors = match op {
                FloatOp::Add => [vec![negate(a), negate(b)], vec![negate(b), negate(a)]],
                _ => [vec![a, negate(b), negate(last)], vec![negate(a), b, negate(last)]],
            };
            let is_mirror = |args: Vec<Term>| t.all(one.iter().zip(args).map(|(&x, y)| t.eq(x, y)));
            let same_magnitude = t.eq(t.float_magnitude(first), t.float_magnitude(second));
            vec![t.implies(t.any(mirrors.map(is_mirror)), same_magnitude)]
        }
        FloatOp::Convert(to) if to.includes(format) => {
            let [a, b] = [one[0], other[0]].map(|bits| parts(t, format, bits));
            let [r, s] = [first, second].map(|bits| t.float_magnitude(bits));
            let ordered = |x, y, u, v| t.eq(t.ult(x, y), t.ult(u, v));
            let same_order = t.and(ordered(a.magnitude, b.magnitude, r, s), ordered(b.magnitude, a.magnitude, s, r));
            vec![t.any([a.nan, b.nan, same_order])]
        }
        _ => Vec::new(),
    }
}
