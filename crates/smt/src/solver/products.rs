//! Products and quotients of unknowns, as facts of integer arithmetic.
//!
//! A circuit for `x / a / b` is out of reach beyond a few bits, while the same claim about integers is the same at any
//! width. Each division gets its true quotient and remainder, rounded towards zero, and each product its true value. Z3
//! seldom finds the laws that relate them, so those are spelt out. Every fact here is a theorem about integers.

use std::fmt::Write;

use num_bigint::BigInt;

use crate::node::Op;
use crate::{Term, Terms};

/// The lemmas are cubic in the number of divisions.
const MOST_DIVISIONS: usize = 20;
/// Narrower arithmetic is quicker as a circuit.
const LEAST_WIDTH: u32 = 4;

fn unknown_factors(terms: &Terms, product: Term) -> Vec<Term> {
    terms.args(product).iter().copied().filter(|&it| !terms.is_const(it)).collect()
}

fn is_division(op: Op) -> bool {
    matches!(op, Op::Udiv | Op::Urem | Op::Sdiv | Op::Srem)
}

fn is_nonlinear(terms: &Terms, node: Term) -> bool {
    match terms.view(node) {
        (Op::Mul | Op::MulOverflows { .. }, _) => unknown_factors(terms, node).len() > 1,
        (op, &[_, divisor]) => is_division(op) && !terms.is_const(divisor),
        _ => false,
    }
}

/// Whether a formula has the kind of arithmetic that this is good at.
pub(super) fn is_promising(terms: &Terms, nodes: &[Term]) -> bool {
    let count = |wanted: &dyn Fn(Term) -> bool| nodes.iter().filter(|&&node| wanted(node)).count();
    let hard = count(&|node| is_nonlinear(terms, node) && terms.width(terms.args(node)[0]) >= LEAST_WIDTH);
    let exact = count(&|node| is_division(terms.op(node)) || matches!(terms.op(node), Op::MulOverflows { .. }));
    hard >= 2
        && (1..=2 * MOST_DIVISIONS).contains(&exact)
        && count(&|node| matches!(terms.op(node), Op::Float(..) | Op::OrNan(_))) == 0
}

/// `a = q * b + r`, wherever `b` is not zero.
struct Division {
    operands: [Term; 2],
    is_signed: bool,
    a: String,
    b: String,
    q: String,
    r: String,
}

/// Declarations, and facts about a formula's subterms.
pub(super) struct Facts<'a> {
    terms: &'a Terms,
    /// A term's value, as a signed number or not.
    value: &'a dyn Fn(Term, bool) -> String,
    divisions: Vec<Division>,
    pub declarations: String,
    pub constraints: String,
}

impl<'a> Facts<'a> {
    pub fn new(terms: &'a Terms, nodes: &[Term], value: &'a dyn Fn(Term, bool) -> String) -> Self {
        let mut facts =
            Self { terms, value, divisions: Vec::new(), declarations: String::new(), constraints: String::new() };
        let reading = |node: Term| match terms.op(node) {
            Op::Udiv | Op::Urem => Some(false),
            Op::Sdiv | Op::Srem => Some(true),
            Op::MulOverflows { signed } => Some(signed),
            _ => None,
        };
        let readings: Vec<_> =
            [false, true].into_iter().filter(|&it| nodes.iter().any(|&node| reading(node) == Some(it))).collect();
        for &node in nodes {
            match terms.op(node) {
                op if is_division(op) => facts.divide(node, reading(node) == Some(true)),
                Op::Mul if is_nonlinear(terms, node) => readings.iter().for_each(|&it| facts.multiply(node, it)),
                Op::MulOverflows { signed } if is_nonlinear(terms, node) => facts.overflow(node, signed),
                _ => {}
            }
        }
        if facts.divisions.len() <= MOST_DIVISIONS {
            facts.relate();
        }
        facts
    }

    fn require(&mut self, fact: &str) {
        let _ = write!(self.constraints, "\n {fact}");
    }

    /// That a term has the bits of an integer which is less than its modulus in magnitude.
    fn has_bits(&self, node: Term, integer: &str) -> String {
        let modulus = BigInt::from(1) << self.terms.width(node);
        format!("(= {} (ite (< {integer} 0) (+ {integer} {modulus}) {integer}))", (self.value)(node, false))
    }

    /// A constant factor is read as signed, so that a difference is a sum with a negative product.
    fn multiply(&mut self, node: Term, is_signed: bool) {
        let factors = self.terms.args(node).iter().map(|&it| (self.value)(it, is_signed || self.terms.is_const(it)));
        let product = format!("(* {})", factors.collect::<Vec<_>>().join(" "));
        let modulus = BigInt::from(1) << self.terms.width(node);
        self.require(&format!("(=> (< (- {modulus}) {product} {modulus}) {})", self.has_bits(node, &product)));
    }

    fn overflow(&mut self, node: Term, is_signed: bool) {
        let (operands, value) = (self.terms.args(node), self.value);
        let product = format!("(* {} {})", value(operands[0], is_signed), value(operands[1], is_signed));
        let limit = BigInt::from(1) << (self.terms.width(operands[0]) - u32::from(is_signed));
        self.require(&format!("(= {} (or (< {product} (- {limit})) (>= {product} {limit})))", value(node, false)));
    }

    fn divide(&mut self, node: Term, is_signed: bool) {
        let operands = [0, 1].map(|it| self.terms.args(node)[it]);
        let known = self.divisions.iter().position(|it| (it.operands, it.is_signed) == (operands, is_signed));
        if known.is_none() {
            let ([a, b], [q, r]) =
                (operands.map(|it| (self.value)(it, is_signed)), ["q", "r"].map(|it| format!("{it}{}", node.index())));
            let _ = writeln!(self.declarations, "(declare-const {q} Int)\n(declare-const {r} Int)");
            let bounds = if is_signed {
                format!(
                    "(< (- (abs {b})) {r} (abs {b})) (ite (< {a} 0) (and (<= {r} 0) (<= {a} {q} (- {a}))) (and (>= {r} 0) (<= (- {a}) {q} {a})))"
                )
            } else {
                format!("(< {r} {b}) (<= 0 {r} {a}) (<= 0 {q} {a})")
            };
            self.require(&format!("(or (= {b} 0) (and (= {a} (+ (* {q} {b}) {r})) {bounds}))"));
            self.divisions.push(Division { operands, is_signed, a, b, q, r });
        }
        let Division { b, q, r, .. } = &self.divisions[known.unwrap_or(self.divisions.len() - 1)];
        let result = if matches!(self.terms.op(node), Op::Udiv | Op::Sdiv) { q } else { r };
        self.require(&format!("(or (= {b} 0) {})", self.has_bits(node, result)));
    }

    /// Each lemma states all that it needs, so the tests on terms only keep out those that are unlikely to help.
    fn relate(&mut self) {
        let (terms, all, mut lemmas) = (self.terms, &self.divisions, Vec::new());
        let mut lemma = |used: &[&Division], premises: String, conclusions: String| {
            let defined: String = used.iter().map(|it| format!("(not (= {} 0)) ", it.b)).collect();
            lemmas.push(format!("(=> (and {defined}{premises}) (and {conclusions}))"));
        };
        let divides_result = |outer: &Division, inner: &Division, ops: [Op; 2]| {
            let is_inner = |&it: &Term| ops.contains(&terms.op(it)) && terms.args(it) == inner.operands;
            terms.subterms(&outer.operands[..1]).iter().any(is_inner)
        };
        for (first, second) in all.iter().flat_map(|first| all.iter().map(move |second| (first, second))) {
            let (Division { a, b, q, r, .. }, Division { a: a2, b: b2, q: q2, r: r2, .. }) = (first, second);
            let (is_of_quotient, is_of_remainder) = (
                divides_result(second, first, [Op::Udiv, Op::Sdiv]),
                divides_result(second, first, [Op::Urem, Op::Srem]),
            );
            for third in all.iter().filter(|it| it.operands[0] == first.operands[0] && it.operands != first.operands) {
                let Division { a: a3, b: b3, q: q3, r: r3, .. } = third;
                if is_of_quotient {
                    // a / b / c = a / (b * c)
                    let premises = format!("(= {a2} {q}) (= {a3} {a}) (= {b3} (* {b} {b2}))");
                    lemma(&[first, second], premises, format!("(= {q3} {q2}) (= {r3} (+ {r} (* {r2} {b})))"));
                }
                for fourth in
                    all.iter().filter(|it| is_of_remainder && it.operands == [first.operands[1], second.operands[1]])
                {
                    // a % b % c = a % c, if c divides b
                    let Division { a: a4, b: b4, r: r4, .. } = fourth;
                    let premises =
                        format!("(= {a2} {r}) (= {a3} {a}) (= {b3} {b2}) (= {a4} {b}) (= {b4} {b2}) (= {r4} 0)");
                    lemma(&[first, second], premises, format!("(= {r2} {r3})"));
                }
            }
            let products = terms.subterms(&first.operands[..1]).into_iter().filter(|&it| terms.op(it) == Op::Mul);
            for product in products {
                let &[one, other] = terms.args(product) else { continue };
                for (_, factor) in [(one, other), (other, one)].into_iter().filter(|it| it.0 == second.operands[0]) {
                    let y = (self.value)(factor, first.is_signed);
                    // (a * y) / b = (a / b) * y if b divides a, and (a * y) / (b * y) = a / b
                    let premises = format!("(= {a} (* {a2} {y})) (= {b} {b2}) (= {r2} 0)");
                    lemma(&[first, second], premises, format!("(= {q} (* {q2} {y})) (= {r} 0)"));
                    let premises = format!("(= {a} (* {a2} {y})) (= {b} (* {b2} {y}))");
                    lemma(&[first, second], premises, format!("(= {q} {q2}) (= {r} (* {r2} {y}))"));
                }
            }
        }
        lemmas.iter().for_each(|it| self.require(it));
    }
}
