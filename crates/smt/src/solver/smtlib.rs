//! Queries as SMT-LIB text.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter, Write};

use crate::bv::mask;
use crate::node::Op;
use crate::{FloatOp, Format, Rounding, Sort, Term, Terms};

/// The name of a term in a script.
pub(super) struct Name(pub Term);

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "t{}", self.0.0)
    }
}

/// A sort as SMT-LIB writes it.
impl Display for Sort {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("Bool"),
            Self::Bv(width) => write!(f, "(_ BitVec {width})"),
        }
    }
}

/// A term as an operand: a constant in full, and anything else by name.
struct Operand<'a>(&'a Terms, Term);

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.0.as_bool(self.1), self.0.value(self.1)) {
            (Some(value), _) => value.fmt(f),
            (None, Some(value)) => write!(f, "(_ bv{value} {})", value.width()),
            (None, None) => Name(self.1).fmt(f),
        }
    }
}

/// The declarations and the one assertion of `query`, and the terms declared as constants.
///
/// An application is such a constant too, which gives it a value in the model.
pub(super) fn script(terms: &Terms, query: &Query<'_>, logic: Logic) -> (String, Vec<Term>) {
    let is_application = |term| matches!(terms.op(term), Op::Apply(_));
    let expanded = |term| !(query.opaque)(term) && (logic.functions || !is_application(term));
    let mut used = terms.reachable(&query.assertions, expanded);
    used.retain(|&term| !terms.is_const(term));
    let (declared, bound): (Vec<_>, Vec<_>) =
        used.into_iter().partition(|&term| terms.is_var(term) || is_application(term) || (query.opaque)(term));
    let applied: Vec<_> = declared.iter().copied().filter(|&term| is_application(term) && expanded(term)).collect();

    let mut writer = Writer { terms, out: String::new() };
    (writer.declarations(&declared, &applied))
        .and_then(|()| writer.assertion(&query.assertions, &declared, &applied, &bound))
        .expect("writing to a string cannot fail");
    (writer.out, declared)
}

struct Writer<'a> {
    terms: &'a Terms,
    out: String,
}

impl Writer<'_> {
    fn declarations(&mut self, declared: &[Term], applied: &[Term]) -> fmt::Result {
        let terms = self.terms;
        for symbol in applied.iter().filter_map(|&term| Some(terms.as_apply(term)?.0)).collect::<BTreeSet<_>>() {
            let function = terms.signature(symbol);
            let parameters: Vec<_> = function.parameters.iter().map(Sort::to_string).collect();
            writeln!(self.out, "(declare-fun f{} ({}) {})", symbol.0, parameters.join(" "), function.result)?;
        }
        for &term in declared {
            let label = match terms.op(term) {
                Op::Var => terms.name(term),
                Op::Apply(symbol) => format!("{}(...)", terms.signature(symbol).name),
                op => format!("any value in place of {op:?}"),
            };
            writeln!(self.out, "(declare-const {} {}) ; {}", Name(term), terms.sort(term), label.escape_default())?;
        }
        Ok(())
    }

    fn assertion(&mut self, assertions: &[Term], declared: &[Term], applied: &[Term], bound: &[Term]) -> fmt::Result {
        self.out.push_str("(assert\n");
        for &term in bound {
            write!(self.out, "(let (({} ", Name(term))?;
            self.definition(term)?;
            self.out.push_str("))\n");
        }
        self.out.push_str("(and true");
        for &term in assertions {
            write!(self.out, "\n {}", Operand(self.terms, term))?;
        }
        for &term in applied {
            write!(self.out, "\n (= {} ", Name(term))?;
            self.definition(term)?;
            self.out.push(')');
        }
        declared.iter().try_for_each(|&term| self.facts(term))?;
        writeln!(self.out, "){})", ")".repeat(bound.len()))
    }

    /// What is known of a term that has lost its definition.
    fn facts(&mut self, term: Term) -> fmt::Result {
        let Some(facts) = self.terms.facts(term) else { return Ok(()) };
        let (name, range) = (Name(term), facts.range);
        let number = |value: u128| format!("(_ bv{value} {})", range.width);
        if facts.known() != 0 {
            write!(self.out, "\n (= (bvand {name} {}) {})", number(facts.known()), number(facts.ones))?;
        }
        if range.span != mask(range.width) {
            write!(self.out, "\n (bvule (bvsub {name} {}) {})", number(range.low), number(range.span))?;
        }
        Ok(())
    }

    fn definition(&mut self, term: Term) -> fmt::Result {
        let terms = self.terms;
        let (op, args) = terms.view(term);
        let arg = |index: usize| Operand(terms, args[index]);
        let width = terms.width(term);
        let head = match op {
            Op::Const | Op::Var => unreachable!("a leaf has no definition"),
            Op::Apply(symbol) if args.is_empty() => return write!(self.out, "f{}", symbol.0),
            Op::Apply(symbol) => &format!("f{}", symbol.0),
            Op::Float(op, format, rounding) => return self.float(op, format, rounding, args),
            Op::OrNan(format) => {
                let infinity = format!("(_ bv{} {})", format.infinity(), width - 1);
                let is_nan = |index| format!("(bvult {infinity} ((_ extract {} 0) {}))", width - 2, arg(index));
                let nan = format!("(ite {} {} (_ bv{} {width}))", is_nan(1), arg(1), format.nan());
                return write!(self.out, "(ite {} {nan} {})", is_nan(0), arg(0));
            }
            Op::MulOverflows { signed: false } => return write!(self.out, "(bvumulo {} {})", arg(0), arg(1)),
            Op::MulOverflows { signed: true } => return write!(self.out, "(bvsmulo {} {})", arg(0), arg(1)),
            Op::Extract { low } => &format!("(_ extract {} {low})", low + width - 1),
            Op::Sext => &format!("(_ sign_extend {})", width - terms.width(args[0])),
            Op::Not => "not",
            Op::And => "and",
            Op::Eq => "=",
            Op::Ult => "bvult",
            Op::Slt => "bvslt",
            Op::Ite => "ite",
            Op::Add => "bvadd",
            Op::Mul => "bvmul",
            Op::Udiv => "bvudiv",
            Op::Urem => "bvurem",
            Op::Sdiv => "bvsdiv",
            Op::Srem => "bvsrem",
            Op::Shl => "bvshl",
            Op::Lshr => "bvlshr",
            Op::Ashr => "bvashr",
            Op::BvNot => "bvnot",
            Op::BvAnd => "bvand",
            Op::BvOr => "bvor",
            Op::BvXor => "bvxor",
            Op::Concat => "concat",
        };
        write!(self.out, "({head}")?;
        (0..args.len()).try_for_each(|index| write!(self.out, " {}", arg(index)))?;
        self.out.write_char(')')
    }

    fn float(&mut self, op: FloatOp, format: Format, rounding: Rounding, args: &[Term]) -> fmt::Result {
        let rounding = mode(rounding);
        let to_fp = |format: Format| format!("(_ to_fp {} {})", format.exponent, format.significand);
        let bits = |index: usize| Operand(self.terms, args[index]);
        let arg = |index: usize| format!("({} {})", to_fp(format), bits(index));
        let value = match op {
            FloatOp::Add => format!("(fp.add {rounding} {} {})", arg(0), arg(1)),
            FloatOp::Sub => format!("(fp.sub {rounding} {} {})", arg(0), arg(1)),
            FloatOp::Mul => format!("(fp.mul {rounding} {} {})", arg(0), arg(1)),
            FloatOp::Div => format!("(fp.div {rounding} {} {})", arg(0), arg(1)),
            FloatOp::Fma => format!("(fp.fma {rounding} {} {} {})", arg(0), arg(1), arg(2)),
            FloatOp::Sqrt => format!("(fp.sqrt {rounding} {})", arg(0)),
            FloatOp::Round(rounding) => format!("(fp.roundToIntegral {} {})", mode(rounding), arg(0)),
            FloatOp::Convert(to) => format!("({} {rounding} {})", to_fp(to), arg(0)),
            FloatOp::FromSigned => format!("({} {rounding} {})", to_fp(format), bits(0)),
            FloatOp::FromUnsigned => {
                format!("((_ to_fp_unsigned {} {}) {rounding} {})", format.exponent, format.significand, bits(0))
            }
            // `fp.rem` rounds the quotient to nearest. Where that went up, adding the divisor back is exact.
            FloatOp::Rem => format!(
                "(let ((a {}) (b (fp.abs {}))) (let ((n (fp.rem (fp.abs a) b))) \
                 (let ((m (fp.abs (ite (and (fp.isNegative n) (not (fp.isZero n))) (fp.add RNE n b) n)))) \
                 (ite (fp.isNegative a) (fp.neg m) m))))",
                arg(0),
                arg(1)
            ),
        };
        let nan = op.result(format).nan();
        write!(self.out, "(let ((r {value})) (ite (fp.isNaN r) (_ bv{nan} {}) (fp.to_ieee_bv r)))", nan.width())
    }
}

fn mode(rounding: Rounding) -> &'static str {
    match rounding {
        Rounding::NearestEven => "RNE",
        Rounding::NearestAway => "RNA",
        Rounding::TowardZero => "RTZ",
        Rounding::Up => "RTP",
        Rounding::Down => "RTN",
    }
}

/// What a query uses besides bit-vectors.
#[derive(Clone, Copy)]
pub(crate) struct Logic {
    pub functions: bool,
    pub floats: bool,
    /// Whether its numbers are integers instead.
    pub integers: bool,
}

pub(crate) struct Query<'a> {
    pub assertions: Vec<Term>,
    /// Terms that may take any value their facts allow. This only adds models, so unsat is still a proof.
    pub opaque: &'a dyn Fn(Term) -> bool,
}
