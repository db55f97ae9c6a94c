//! The functions that libm need not round correctly, such as `sin` and `pow`.
//!
//! Each is an unknown function of its operands, limited by what C's Annex F fixes: the domain, the symmetry, the range
//! and some exact cases. On constants it has the value that this machine's libm gives, as it does in LLVM's folder.

use llrefine_smt::{Bv, FloatOp, Format, Rounding, Sort, Term, Terms};

use super::convert::scaled;
use super::nan::Origin;
use super::number::{Kind, is_finite};
use super::operation::Mode;
use crate::Assumption;
use crate::encoder::Encoder;
use crate::{Lane, Role};

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    None,
    Even,
    Odd,
}

/// The numbers on which a function gives a number.
#[derive(Clone, Copy)]
enum Domain {
    All,
    Finite,
    NotNegative,
    UpToOne,
    /// It is not stated, so the result may be a NaN anywhere.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Range {
    Any,
    NotNegative,
    UpToOne,
}

/// A function of one or two operands.
#[derive(Clone, Copy)]
pub(crate) struct Function {
    pub(super) name: &'static str,
    host: fn(f64, f64) -> f64,
    symmetry: Symmetry,
    domain: Domain,
    range: Range,
}

const fn row(
    name: &'static str,
    host: fn(f64, f64) -> f64,
    symmetry: Symmetry,
    domain: Domain,
    range: Range,
) -> Function {
    Function { name, host, symmetry, domain, range }
}

const FUNCTIONS: &[Function] = &[
    row("sin", |x, _| x.sin(), Symmetry::Odd, Domain::Finite, Range::UpToOne),
    row("cos", |x, _| x.cos(), Symmetry::Even, Domain::Finite, Range::UpToOne),
    row("tan", |x, _| x.tan(), Symmetry::Odd, Domain::Finite, Range::Any),
    row("asin", |x, _| x.asin(), Symmetry::Odd, Domain::UpToOne, Range::NotNegative),
    row("acos", |x, _| x.acos(), Symmetry::None, Domain::UpToOne, Range::NotNegative),
    row("atan", |x, _| x.atan(), Symmetry::Odd, Domain::All, Range::NotNegative),
    row("sinh", |x, _| x.sinh(), Symmetry::Odd, Domain::All, Range::NotNegative),
    row("cosh", |x, _| x.cosh(), Symmetry::Even, Domain::All, Range::NotNegative),
    row("tanh", |x, _| x.tanh(), Symmetry::Odd, Domain::All, Range::UpToOne),
    row("cbrt", |x, _| x.cbrt(), Symmetry::Odd, Domain::All, Range::NotNegative),
    row("exp", |x, _| x.exp(), Symmetry::None, Domain::All, Range::NotNegative),
    row("exp2", |x, _| x.exp2(), Symmetry::None, Domain::All, Range::NotNegative),
    row("exp10", |x, _| 10f64.powf(x), Symmetry::None, Domain::All, Range::NotNegative),
    row("expm1", |x, _| x.exp_m1(), Symmetry::None, Domain::All, Range::Any),
    row("log", |x, _| x.ln(), Symmetry::None, Domain::NotNegative, Range::Any),
    row("log2", |x, _| x.log2(), Symmetry::None, Domain::NotNegative, Range::Any),
    row("log10", |x, _| x.log10(), Symmetry::None, Domain::NotNegative, Range::Any),
    row("log1p", |x, _| x.ln_1p(), Symmetry::None, Domain::Unknown, Range::Any),
    row("atan2", f64::atan2, Symmetry::Odd, Domain::All, Range::NotNegative),
    row("hypot", f64::hypot, Symmetry::Even, Domain::All, Range::NotNegative),
    row("pow", f64::powf, Symmetry::None, Domain::Unknown, Range::Any),
    row("powi", f64::powf, Symmetry::None, Domain::All, Range::Any),
];

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS.iter().find(|function| function.name == name).copied()
    }

    /// The value on constants. Formats wider than `double` have none.
    fn on_host(self, format: Format, operands: &[Bv]) -> Option<Bv> {
        let double =
            |bits: &Bv| FloatOp::Convert(Format::DOUBLE).evaluate(format, &[bits]).to_u64().map(f64::from_bits);
        let x = double(&operands[0]).filter(|_| Format::DOUBLE.includes(format) && self.name != "powi")?;
        let result = (self.host)(x, double(&operands[operands.len() - 1])?);
        Some(FloatOp::Convert(format).evaluate(Format::DOUBLE, &[&Bv::new(64, result.to_bits().into())]))
    }
}

/// A small integer as a float.
fn whole(t: &Terms, format: Format, value: i128) -> Term {
    t.float(FloatOp::FromSigned, format, &[t.sint(32, value)])
}

impl Encoder<'_, '_> {
    pub(super) fn math(&mut self, function: Function, kind: Kind, lanes: &[Lane], mode: Mode) -> Lane {
        let (t, format) = (self.t, kind.format);
        let count = if function.name == "powi" { 1 } else { lanes.len() };
        // The sign of a zero can reach a result other than zero only in a function of two operands.
        let take = if lanes.len() == 1 { Self::take } else { Self::take_signed };
        let operands: Vec<_> = lanes[..count].iter().map(|&lane| take(self, kind, lane, mode)).collect();
        let x: Vec<_> = operands.iter().map(|operand| t.float_number(format, operand.bits)).collect();
        self.assume(Assumption::MathLibrary);
        let number = match function.name {
            "powi" => self.integer_power(function, format, x[0], lanes[1].bits),
            "pow" => self.power(function, format, x[0], x[1]),
            "hypot" => {
                let is_infinite = t.any(x.iter().map(|&operand| t.float_is_infinite(format, operand)));
                let estimate = self.estimate(function, format, &[x[0], t.float_abs(x[1])], Term::TRUE);
                let infinity =
                    FloatOp::Convert(format).evaluate(Format::DOUBLE, &[&Bv::new(64, f64::INFINITY.to_bits().into())]);
                t.ite(is_infinite, t.constant(infinity), estimate)
            }
            _ => self.estimate(function, format, &x, Term::TRUE),
        };
        self.note_licence(mode.flags, Some(t.float_magnitude(t.float_number(format, number))));
        let sign =
            (function.symmetry == Symmetry::Even || function.name.starts_with("pow")).then(|| t.float_sign(number));
        self.give(kind, number, Origin { sign, ..Origin::new(format, &operands) }, mode)
            .or_poison(t, lanes[lanes.len() - 1].poison)
    }

    /// What is known of a function, which is used when `used` holds.
    fn estimate(&mut self, function: Function, format: Format, x: &[Term], used: Term) -> Term {
        let t = self.t;
        self.approximate(used, format!("the exact result of `{}` depends on the math library", function.name));
        let constants: Option<Vec<_>> = x.iter().map(|&operand| t.as_const(operand)).collect();
        if let Some(value) = constants.and_then(|constants| function.on_host(format, &constants)) {
            self.assume(Assumption::HostMathLibrary);
            return t.constant(value);
        }
        if let ("exp2", Some(power)) = (function.name, self.as_integer(format, x[0])) {
            return scaled(t, format, t.constant(format.one()), power, Rounding::NearestEven);
        }
        let (one, mut arguments) = (t.constant(format.one()), x.to_vec());
        if function.symmetry != Symmetry::None {
            arguments[0] = t.float_abs(x[0]);
        }
        let sizes: Vec<_> = x.iter().map(|&operand| t.width(operand)).collect();
        let name = format!("{}{sizes:?}{}", function.name, format.exponent);
        let any = self.context.observe(name, Role::Float, &arguments, Sort::Bv(format.width()));
        let exceeds_one = |number| t.ult(t.float_magnitude(one), t.float_magnitude(number));
        let mut result = match (function.range, function.domain) {
            (_, Domain::Unknown) => any,
            (Range::UpToOne, _) => t.ite(exceeds_one(any), one, any),
            (Range::NotNegative, _) => t.float_abs(t.ite(t.float_is_nan(format, any), one, any)),
            (Range::Any, _) => t.ite(t.float_is_nan(format, any), one, any),
        };
        if x.len() == 1 {
            // The results at zero, and that of a logarithm at one, are exact in every format.
            let exact = |at: f64| {
                let value = Bv::new(64, (function.host)(at, at).to_bits().into());
                t.constant(FloatOp::Convert(format).evaluate(Format::DOUBLE, &[&value]))
            };
            let at_zero = t.and(t.float_is_zero(format, x[0]), t.bool(function.name != "acos"));
            let keeps_sign = matches!(function.name, "expm1" | "log1p");
            result = t.ite(at_zero, if keeps_sign { x[0] } else { exact(0.0) }, result);
            if matches!(function.domain, Domain::NotNegative) {
                result = t.ite(t.eq(x[0], one), exact(1.0), result);
            }
        }
        if function.symmetry == Symmetry::Odd {
            result = t.float_with_sign(result, t.bvxor(t.float_sign(result), t.float_sign(x[0])));
        }
        let outside = match function.domain {
            Domain::All | Domain::Unknown => Term::FALSE,
            Domain::Finite => t.not(is_finite(t, format, x[0])),
            Domain::NotNegative => t.and(t.is_negative(x[0]), t.not(t.float_is_zero(format, x[0]))),
            Domain::UpToOne => exceeds_one(x[0]),
        };
        let floats = x.iter().take(if function.name == "powi" { 1 } else { 2 });
        let is_nan = t.any(floats.map(|&operand| t.float_is_nan(format, operand)).chain([outside]));
        t.ite(is_nan, t.constant(format.nan()), result)
    }

    /// The signed integer that a float was converted from. Where that rounded, two to its power is zero or infinite.
    fn as_integer(&self, format: Format, number: Term) -> Option<Term> {
        let (op, integer) = self.t.as_float_of_integer(format, number)?;
        let is_exact = i64::from(format.significand) > i64::from(format.exponent) + 1;
        is_exact.then(|| self.t.resize(integer, self.t.width(integer) + 1, op == FloatOp::FromSigned))
    }

    /// When a power needs at most one correctly rounded operation, and its result then.
    fn small_power(&mut self, format: Format, x: Term, is: impl Fn(i128) -> Term) -> (Term, Term) {
        let (t, one) = (self.t, self.t.constant(format.one()));
        let mut cases = vec![(t.or(is(0), t.eq(x, one)), one), (is(1), x)];
        for (power, op, left) in [(2, FloatOp::Mul, x), (-1, FloatOp::Div, one)] {
            if is(power) == Term::TRUE {
                self.assume(Assumption::RoundedPowers);
                cases.push((Term::TRUE, t.float(op, format, &[left, x])));
            }
        }
        let result = cases.iter().rev().fold(x, |rest, &(when, result)| t.ite(when, result, rest));
        (t.any(cases.iter().map(|case| case.0)), result)
    }

    fn power(&mut self, function: Function, format: Format, x: Term, y: Term) -> Term {
        let t = self.t;
        let is = |power| if power == 0 { t.float_is_zero(format, y) } else { t.eq(y, whole(t, format, power)) };
        let (is_small, small) = self.small_power(format, x, is);
        let by_base = [(2, "exp2"), (10, "exp10")].into_iter().find(|&(base, _)| x == whole(t, format, base));
        let general = match by_base.and_then(|(_, name)| Function::named(name)) {
            _ if is_small == Term::TRUE => small,
            Some(exponential) => {
                self.assume(Assumption::PowerAsExponential);
                return self.estimate(exponential, format, &[y], Term::TRUE);
            }
            None if y == t.constant(format.power_of_two(-1)) => {
                self.assume(Assumption::RoundedRoot);
                let root = t.float(FloatOp::Sqrt, format, &[x]);
                return t.float_abs(t.ite(t.float_is_infinite(format, x), x, root));
            }
            None => self.estimate(function, format, &[x, y], t.not(is_small)),
        };
        t.ite(is_small, small, general)
    }

    /// `llvm.powi` multiplies in an unspecified order, so only the sign and the small powers are fixed.
    fn integer_power(&mut self, function: Function, format: Format, x: Term, power: Term) -> Term {
        let t = self.t;
        let power = t.sext(power, t.width(power).max(64));
        let base = t.float_abs(x);
        let (is_small, mut magnitude) =
            self.small_power(format, base, |value| t.eq(power, t.sint(t.width(power), value)));
        if is_small != Term::TRUE {
            magnitude = t.ite(is_small, magnitude, self.estimate(function, format, &[base, power], t.not(is_small)));
        }
        t.float_with_sign(t.float_number(format, magnitude), t.to_bv(t.and(t.is_negative(x), t.bit(power, 0))))
    }
}
