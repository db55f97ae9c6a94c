//! Named instances of the rewrite rules. Each must fire, hold according to Z3, and spare its near miss.

use llrefine_smt::{Answer, FloatOp, Format, Rounding, Sort, Term, Terms};

use crate::{ask_z3, without_rewriting};

const NARROW: Format = Format { exponent: 4, significand: 4 };
const WIDE: Format = Format { exponent: 6, significand: 10 };

/// Builds terms from text such as `(add x 4)`.
///
/// `x y z` and plain numbers have 8 bits, `a b` have 4, `p q r s` are Booleans, and `3:2` is 3 in 2 bits.
/// Floats have 4 bits of exponent, so 56 is one. The operators that start with `w` are on a wider format.
struct Reader<'a> {
    terms: &'a Terms,
    variables: Vec<(&'static str, Term)>,
}

impl<'a> Reader<'a> {
    fn new(terms: &'a Terms) -> Self {
        let groups = [("x y z", Sort::Bv(8)), ("a b", Sort::Bv(4)), ("p q r s", Sort::Bool)];
        let declare = |(names, sort): (&'static str, Sort)| names.split(' ').map(move |n| (n, terms.var(n, sort)));
        Self { terms, variables: groups.into_iter().flat_map(declare).collect() }
    }

    fn read(&self, text: &str) -> Term {
        self.term(&mut text.replace('(', "( ").replace(')', " )").split_whitespace()).unwrap()
    }

    fn term<'t>(&self, tokens: &mut impl Iterator<Item = &'t str>) -> Option<Term> {
        Some(match tokens.next()? {
            ")" => return None,
            "(" => {
                let name = tokens.next()?;
                self.operator(name, &std::iter::from_fn(|| self.term(tokens)).collect::<Vec<_>>())
            }
            truth @ ("true" | "false") => self.terms.bool(truth == "true"),
            word => self.variables.iter().find(|(name, _)| *name == word).map(|(_, var)| *var).unwrap_or_else(|| {
                let (value, width) = word.split_once(':').unwrap_or((word, "8"));
                self.terms.sint(width.parse().unwrap(), value.parse().unwrap())
            }),
        })
    }

    fn operator(&self, name: &str, args: &[Term]) -> Term {
        let t = self.terms;
        let number = |index: usize| u32::try_from(t.as_u64(args[index]).unwrap()).unwrap();
        let float = |op| t.float(op, NARROW, args);
        let binary = match name {
            "not" => return t.not(args[0]),
            "neg" => return t.neg(args[0]),
            "~" => return t.bvnot(args[0]),
            "bv" => return t.to_bv(args[0]),
            "ite" => return t.ite(args[0], args[1], args[2]),
            "bits" => return t.extract(args[0], number(1), number(2)),
            "zext" => return t.zext(args[0], number(1)),
            "sext" => return t.sext(args[0], number(1)),
            "fadd" => return float(FloatOp::Add),
            "fsub" => return float(FloatOp::Sub),
            "fmul" => return float(FloatOp::Mul),
            "fdiv" => return float(FloatOp::Div),
            "fma" => return float(FloatOp::Fma),
            "frem" => return float(FloatOp::Rem),
            "fneg" => return t.float_negate(args[0]),
            "fabs" => return t.float_abs(args[0]),
            "number" => return float(FloatOp::Convert(NARROW)),
            "ornan" => return t.float_or_nan(NARROW, args[0], args[1]),
            "widen" => return t.float(FloatOp::Convert(WIDE), NARROW, args),
            "narrow" => return t.float(FloatOp::Convert(NARROW), WIDE, args),
            "wadd" => return t.float(FloatOp::Add, WIDE, args),
            "wmul" => return t.float(FloatOp::Mul, WIDE, args),
            "wfma" => return t.float(FloatOp::Fma, WIDE, args),
            "wfloor" => return t.float(FloatOp::Round(Rounding::Down), WIDE, args),
            "wuitofp" => return t.float(FloatOp::FromUnsigned, WIDE, args),
            "floor" => return float(FloatOp::Round(Rounding::Down)),
            "ceil" => return float(FloatOp::Round(Rounding::Up)),
            "sitofp" => return float(FloatOp::FromSigned),
            "uitofp" => return float(FloatOp::FromUnsigned),
            "and" => Terms::and,
            "or" => Terms::or,
            "xor" => Terms::xor,
            "eq" => Terms::eq,
            "ne" => Terms::ne,
            "ult" => Terms::ult,
            "ule" => Terms::ule,
            "slt" => Terms::slt,
            "sle" => Terms::sle,
            "add" => Terms::add,
            "sub" => Terms::sub,
            "mul" => Terms::mul,
            "udiv" => Terms::udiv,
            "urem" => Terms::urem,
            "sdiv" => Terms::sdiv,
            "srem" => Terms::srem,
            "shl" => Terms::shl,
            "lshr" => Terms::lshr,
            "ashr" => Terms::ashr,
            "&" => Terms::bvand,
            "|" => Terms::bvor,
            "^" => Terms::bvxor,
            "cat" => Terms::concat,
            "uaddo" => Terms::uadd_overflows,
            "saddo" => Terms::sadd_overflows,
            "ssubo" => Terms::ssub_overflows,
            "umulo" => Terms::umul_overflows,
            "smulo" => Terms::smul_overflows,
            _ => panic!("no operator {name}"),
        };
        args.iter().copied().reduce(|a, b| binary(t, a, b)).unwrap()
    }
}

/// What is wrong with one line of the table, which reads `name: left = right ; near miss`.
fn fault(line: &str) -> Option<String> {
    let (name, rest) = line.split_once(": ").unwrap();
    let texts: Vec<_> = rest.split(['=', ';']).collect();
    let build = |terms| {
        let reader = Reader::new(terms);
        [0, 1, 2].map(|index| reader.read(texts[index]))
    };
    let (plain, rewritten) = (without_rewriting(), Terms::default());
    let ([left, right, miss], normal) = (build(&plain), build(&rewritten));
    let checks = [
        (ask_z3(&plain, plain.ne(left, right)) == Answer::Unsat, "does not hold"),
        (matches!(ask_z3(&plain, plain.ne(miss, right)), Answer::Sat(_)), "has a near miss that holds"),
        (normal[0] == normal[1], "does not fire"),
        (normal[2] != normal[1], "fires on its near miss"),
    ];
    checks.iter().find(|(passed, _)| !passed).map(|(_, fault)| format!("{name} {fault}"))
}

#[test]
fn rules_fire_and_hold() {
    let lines = include_str!("rules.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let faults: Vec<_> = lines.filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
