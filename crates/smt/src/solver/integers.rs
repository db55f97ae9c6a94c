//! A query as linear arithmetic over integers.
//!
//! Sums and comparisons of addresses and counters are easy for the simplex method and hard for a SAT solver. Each
//! bit-vector becomes its unsigned value. What is not linear becomes an unknown function, so unsat is still a proof.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use num_bigint::{BigInt, Sign};

use super::products::Facts;
use super::smtlib::Name;
use crate::node::Op;
use crate::{Sort, Term, TermMap, Terms};

/// From this width on, an adder or a comparator is worth avoiding.
const WIDE: u32 = 24;
/// Up to this many ways for a sum to wrap are told apart by cases.
const CASES: u8 = 4;

/// Whether a formula has the kind of arithmetic that this is good at.
pub(super) fn is_promising(terms: &Terms, nodes: &[Term]) -> bool {
    let count = |wanted: fn(Op) -> bool| {
        let is_wide = |node: Term| terms.args(node).first().is_some_and(|&arg| terms.width(arg) >= WIDE);
        nodes.iter().filter(|&&node| wanted(terms.op(node)) && is_wide(node)).count()
    };
    // Telling the classes of floats apart takes slices, which are slow as integers.
    !nodes.iter().any(|&node| matches!(terms.op(node), Op::Float(..) | Op::OrNan(_)))
        && count(|op| matches!(op, Op::Ult | Op::Slt)) >= 2
        && count(|op| matches!(op, Op::Add | Op::Sext)) >= 1
}

/// An expression with bounds on its value.
struct Linear {
    text: String,
    low: BigInt,
    high: BigInt,
}

fn number(value: &BigInt) -> String {
    if value.sign() == Sign::Minus { format!("(- {})", value.magnitude()) } else { value.to_string() }
}

fn power(width: u32) -> BigInt {
    BigInt::from(1) << width
}

impl Linear {
    fn constant(value: BigInt) -> Self {
        Self { text: number(&value), low: value.clone(), high: value }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            text: format!("(+ {} {})", self.text, other.text),
            low: self.low + other.low,
            high: self.high + other.high,
        }
    }

    fn times(self, factor: &BigInt) -> Self {
        let (one, other) = (self.low * factor, self.high * factor);
        Self {
            text: format!("(* {} {})", number(factor), self.text),
            low: one.clone().min(other.clone()),
            high: one.max(other),
        }
    }
}

struct Writer<'a> {
    terms: &'a Terms,
    declarations: String,
    constraints: String,
    functions: BTreeSet<String>,
    /// The bits at which each term is cut by extractions.
    cuts: TermMap<BTreeSet<u32>>,
}

/// What becomes of products and quotients of unknowns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Products {
    Opaque,
    Exact,
}

/// The script for a formula, and its variables and applications.
pub(super) fn script(terms: &Terms, formula: Term, products: Products) -> (String, Vec<Term>) {
    let nodes = &terms.subterms(&[formula]);
    let mut cuts = TermMap::<BTreeSet<u32>>::default();
    for &node in nodes {
        if let (Op::Extract { low }, &[whole]) = terms.view(node) {
            cuts.entry(whole).or_default().extend([0, low, low + terms.width(node), terms.width(whole)]);
        }
    }
    let mut writer =
        Writer { terms, declarations: String::new(), constraints: String::new(), functions: BTreeSet::new(), cuts };
    let (mut bindings, mut depth, mut inputs) = (String::new(), 0, Vec::new());
    for &node in nodes.iter().filter(|&&node| !terms.is_const(node)) {
        match writer.definition(node) {
            Some(definition) => {
                let _ = writeln!(bindings, "(let (({} {definition}))", Name(node));
                depth += 1;
            }
            None => {
                writer.unknown(node);
                inputs.push(node);
            }
        }
        writer.cut(node);
    }
    if products == Products::Exact {
        let value = |term, is_signed| if is_signed { writer.signed(term).text } else { writer.operand(term) };
        let Facts { declarations, constraints, .. } = Facts::new(terms, nodes, &value);
        writer.declarations += &declarations;
        writer.constraints += &constraints;
    }
    let (goal, closing) = (writer.operand(formula), ")".repeat(depth));
    (format!("{}(assert\n{bindings}(and {goal}{}){closing})\n", writer.declarations, writer.constraints), inputs)
}

impl Writer<'_> {
    fn operand(&self, term: Term) -> String {
        match (self.terms.as_bool(term), self.terms.value(term)) {
            (Some(value), _) => value.to_string(),
            (None, Some(value)) => value.to_big().to_string(),
            (None, None) => Name(term).to_string(),
        }
    }

    fn unsigned(&self, term: Term) -> Linear {
        let (low, high) = self.terms.unsigned_range(term);
        Linear { text: self.operand(term), low: low.to_big().into(), high: high.to_big().into() }
    }

    fn signed(&self, term: Term) -> Linear {
        let ((low, high), width, value) = (self.terms.signed_range(term), self.terms.width(term), self.operand(term));
        let text = match self.terms.view(term) {
            _ if !low.is_negative() => value,
            (Op::Const, _) => number(&low.to_signed_big()),
            (Op::Sext, &[inner]) => self.signed(inner).text,
            _ => format!("(ite (< {value} {}) {value} (- {value} {}))", power(width - 1), power(width)),
        };
        Linear { text, low: low.to_signed_big(), high: high.to_signed_big() }
    }

    /// A small expression that equals a term modulo two to its width.
    fn congruent(&self, term: Term, depth: u8) -> Linear {
        let (terms, (op, args)) = (self.terms, self.terms.view(term));
        let inner = |term| self.congruent(term, depth + 1);
        match (op, args) {
            (Op::Const | Op::Sext, _) => self.signed(term),
            _ if depth > 3 => self.unsigned(term),
            (Op::Add, _) => args.iter().map(|&arg| inner(arg)).reduce(Linear::plus).expect("a sum has operands"),
            (Op::Mul, &[a, b]) if terms.is_const(a) => inner(b).times(&self.signed(a).low),
            (Op::Mul, &[a, b]) if terms.is_const(b) => inner(a).times(&self.signed(b).low),
            (Op::BvNot, &[a]) => inner(a).times(&(-1).into()).plus(Linear::constant((-1).into())),
            (Op::Concat, &[high, low]) if terms.is_const(low) => {
                let high = match terms.view(high) {
                    (Op::Extract { low: 0 }, &[whole]) if terms.width(whole) <= terms.width(term) => inner(whole),
                    _ => inner(high),
                };
                high.times(&power(terms.width(low))).plus(self.unsigned(low))
            }
            _ => self.unsigned(term),
        }
    }

    fn declare(&mut self, name: &str, range: Option<(&BigInt, &BigInt)>) {
        let _ = writeln!(self.declarations, "(declare-const {name} {})", if range.is_some() { "Int" } else { "Bool" });
        if let Some((low, high)) = range {
            self.require(&format!("(<= {} {name}) (<= {name} {})", number(low), number(high)));
        }
    }

    fn require(&mut self, constraint: &str) {
        let _ = write!(self.constraints, "\n {constraint}");
    }

    /// An expression, brought into the range of a term.
    fn wrapped(&mut self, term: Term, Linear { text, low, high }: Linear) -> String {
        let width = self.terms.width(term);
        let (least, most) = (low >> width, high >> width);
        let minus = |turns: &BigInt| format!("(- s {})", number(&(turns << width)));
        match u8::try_from(&most - &least) {
            Ok(extra) if extra < CASES => {
                let cases = (0..extra).rev().map(|step| &least + step).fold(minus(&most), |rest, turns| {
                    format!("(ite (< s {}) {} {rest})", number(&((&turns + 1) << width)), minus(&turns))
                });
                format!("(let ((s {text})) {cases})")
            }
            _ => {
                let turns = format!("k{}", term.index());
                self.declare(&turns, Some((&least, &most)));
                self.require(&format!("(<= 0 {0}) (< {0} {1})", Name(term), power(width)));
                format!("(- {text} (* {} {turns}))", power(width))
            }
        }
    }

    /// Splits a term into the pieces that are extracted from it.
    fn cut(&mut self, term: Term) {
        let Some(cuts) = self.cuts.get(&term).cloned() else { return };
        let mut sum = String::new();
        for (low, high) in cuts.iter().zip(cuts.iter().skip(1)) {
            let piece = format!("p{}.{low}", term.index());
            self.declare(&piece, Some((&0.into(), &(power(high - low) - 1))));
            if high - low == 1 {
                self.require(&format!("(or (<= {piece} 0) (>= {piece} 1))"));
            }
            let _ = write!(sum, " (* {} {piece})", power(*low));
        }
        self.require(&format!("(= {} (+ 0{sum}))", Name(term)));
    }

    /// The exact meaning of a term, if it is linear.
    fn definition(&mut self, term: Term) -> Option<String> {
        let (terms, (op, args)) = (self.terms, self.terms.view(term));
        let listed = |head: &str| {
            format!("({head} {})", args.iter().map(|&arg| self.operand(arg)).collect::<Vec<_>>().join(" "))
        };
        let constant = args.iter().position(|&arg| terms.is_const(arg)).filter(|_| args.len() == 2);
        Some(match (op, args) {
            (Op::Not, _) => listed("not"),
            (Op::And, _) => listed("and"),
            (Op::Eq, _) => listed("="),
            (Op::Ite, _) => listed("ite"),
            (Op::Ult, _) => listed("<"),
            (Op::Slt, &[a, b]) => format!("(< {} {})", self.signed(a).text, self.signed(b).text),
            (Op::BvNot, &[a]) => format!("(- {} {})", power(terms.width(term)) - 1, self.operand(a)),
            (Op::Add | Op::Sext, _) => self.wrapped(term, self.congruent(term, 0)),
            (Op::Mul, _) if constant.is_some() => self.wrapped(term, self.congruent(term, 0)),
            (Op::Concat, _) => {
                let shifted = |high: Linear, &low: &Term| high.times(&power(terms.width(low))).plus(self.unsigned(low));
                args[1..].iter().fold(self.unsigned(args[0]), shifted).text
            }
            (Op::Extract { low }, &[whole]) => {
                let starts = self.cuts[&whole].range(low..low + terms.width(term));
                format!(
                    "(+ 0{})",
                    starts.map(|at| format!(" (* {} p{}.{at})", power(at - low), whole.index())).collect::<String>()
                )
            }
            (Op::MulOverflows { signed }, _) => {
                let (factor, width) = (constant?, terms.width(args[0]));
                let value = |term| if signed { self.signed(term) } else { self.unsigned(term) };
                let product = value(args[1 - factor]).times(&value(args[factor]).low).text;
                let (least, limit) =
                    if signed { (-power(width - 1), power(width - 1)) } else { (0.into(), power(width)) };
                format!("(or (< {product} {}) (>= {product} {limit}))", number(&least))
            }
            (Op::Udiv | Op::Urem, &[a, b]) if terms.value(b).is_some_and(|divisor| !divisor.is_zero()) => {
                format!("({} {} {})", if op == Op::Udiv { "div" } else { "mod" }, self.operand(a), self.operand(b))
            }
            _ => return None,
        })
    }

    /// A variable, or an unknown function of the operands.
    fn unknown(&mut self, term: Term) {
        let (terms, (op, args), name) = (self.terms, self.terms.view(term), Name(term).to_string());
        let (Linear { low, high, .. }, is_number) = (self.unsigned(term), terms.sort(term) != Sort::Bool);
        self.declare(&name, is_number.then_some((&low, &high)));
        if args.is_empty() {
            return;
        }
        let sort = |term: &Term| if terms.sort(*term) == Sort::Bool { "Bool" } else { "Int" };
        let widths: BTreeMap<_, _> = args.iter().map(|&arg| terms.width(arg)).enumerate().collect();
        let function = format!("|{op:?} {widths:?} {}|", terms.width(term));
        if self.functions.insert(function.clone()) {
            let parameters: Vec<_> = args.iter().map(sort).collect();
            let _ = writeln!(self.declarations, "(declare-fun {function} ({}) {})", parameters.join(" "), sort(&term));
        }
        let operands: Vec<_> = args.iter().map(|&arg| self.operand(arg)).collect();
        self.require(&format!("(= {name} ({function} {}))", operands.join(" ")));
        let (each, sum) = (
            |relation: &str| operands.iter().map(|arg| format!("({relation} {name} {arg})")).collect::<String>(),
            operands.join(" "),
        );
        self.require(&match op {
            Op::BvAnd => each("<="),
            Op::BvOr => format!("{} (<= {name} (+ {sum}))", each(">=")),
            Op::BvXor => format!("(<= {name} (+ {sum}))"),
            Op::Lshr => format!("(<= {name} {})", operands[0]),
            Op::Udiv => format!("(or (= {} 0) (<= {name} {}))", operands[1], operands[0]),
            Op::Urem => format!("(<= {name} {}) (or (= {1} 0) (< {name} {1}))", operands[0], operands[1]),
            _ => String::new(),
        });
    }
}
