//! Floating-point evaluation against the hardware and against Z3's circuits.

use llrefine_smt::{Answer, Bv, Evaluator, FloatOp, Format, Model, Rounding, Sort, Term, Terms};

use crate::random::{Random, float_ops};
use crate::{ask_z3, seeds, without_rewriting};

/// A pattern that is often special, subnormal, or close enough to one for operands to interact.
fn pattern(random: &mut Random, format: Format) -> Bv {
    let near_one =
        Bv::signed_max(format.exponent).add(&Bv::from_i128(format.exponent, i128::from(random.below(9)) - 3));
    let exponent = if random.below(2) == 0 { near_one } else { random.value(format.exponent) };
    random.bits(1).concat(&exponent).concat(&random.value(format.significand - 1))
}

#[test]
fn evaluation_agrees_with_the_hardware() {
    let format = Format::DOUBLE;
    for seed in seeds(5000) {
        let mut random = Random(seed << 20);
        let args = [(); 3].map(|()| pattern(&mut random, format));
        let [a, b, c] = args.each_ref().map(|arg| f64::from_bits(arg.to_u64().unwrap()));
        let cases = [
            (FloatOp::Add, a + b),
            (FloatOp::Sub, a - b),
            (FloatOp::Mul, a * b),
            (FloatOp::Div, a / b),
            (FloatOp::Rem, a % b),
            (FloatOp::Fma, a.mul_add(b, c)),
            (FloatOp::Sqrt, a.sqrt()),
            (FloatOp::Round(Rounding::NearestEven), a.round_ties_even()),
            (FloatOp::Round(Rounding::NearestAway), a.round()),
            (FloatOp::Round(Rounding::TowardZero), a.trunc()),
            (FloatOp::Round(Rounding::Up), a.ceil()),
            (FloatOp::Round(Rounding::Down), a.floor()),
            (FloatOp::FromSigned, a.to_bits().cast_signed() as f64),
            (FloatOp::FromUnsigned, a.to_bits() as f64),
        ];
        for (op, result) in cases {
            let expected = if result.is_nan() { format.nan() } else { Bv::new(64, result.to_bits().into()) };
            assert_eq!(op.evaluate(format, &args.each_ref()), expected, "{op:?} of {args:?}");
        }
        #[expect(clippy::cast_possible_truncation, reason = "the conversion under test")]
        let narrowed = if a.is_nan() { Format::SINGLE.nan() } else { Bv::new(32, (a as f32).to_bits().into()) };
        assert_eq!(FloatOp::Convert(Format::SINGLE).evaluate(format, &[&args[0]]), narrowed, "{a}");
    }
}

/// The inputs are fixed only under a disjunction, so that Z3 builds its circuit.
#[test]
fn evaluation_agrees_with_z3() {
    for seed in seeds(1) {
        let mut random = Random(seed << 20);
        for (format, other) in
            [(Format::HALF, Format::BFLOAT), (Format { exponent: 4, significand: 4 }, Format::SINGLE)]
        {
            for (op, arity) in float_ops(other) {
                let t = without_rewriting();
                let variables: Vec<_> = (0..arity).map(|_| t.var("x", Sort::Bv(format.width()))).collect();
                let rounding = random.pick(&Rounding::ALL);
                let result = t.float_rounded(op, format, rounding, &variables);
                let wrong_at_one_point = |_| {
                    let values: Vec<Term> = (0..arity).map(|_| t.constant(pattern(&mut random, format))).collect();
                    let at = t.all(variables.iter().zip(&values).map(|(&x, &value)| t.eq(x, value)));
                    t.and(at, t.ne(result, t.float_rounded(op, format, rounding, &values)))
                };
                assert_eq!(ask_z3(&t, t.any((0..40).map(wrong_at_one_point))), Answer::Unsat, "{op:?} {format:?}");
            }
        }
    }
}

#[test]
fn wide_formats_agree_with_z3_on_fixed_inputs() {
    for seed in seeds(3) {
        let mut random = Random(seed << 20);
        for format in [Format::BFLOAT, Format::X87, Format::QUAD] {
            for (op, arity) in float_ops(Format::DOUBLE).into_iter().filter(|&(op, _)| op != FloatOp::Rem) {
                let t = without_rewriting();
                let variables: Vec<_> = (0..arity).map(|_| t.var("x", Sort::Bv(format.width()))).collect();
                let values: Vec<_> = (0..arity).map(|_| t.constant(pattern(&mut random, format))).collect();
                let at = t.all(variables.iter().zip(&values).map(|(&x, &value)| t.eq(x, value)));
                let wrong = t.ne(t.float(op, format, &variables), t.float(op, format, &values));
                assert_eq!(ask_z3(&t, t.and(at, wrong)), Answer::Unsat, "seed {seed}: {op:?} {format:?}");
            }
        }
    }
}

/// Formats so small that every rule about widths applies between some two of them.
const TINY: [Format; 4] = [
    Format { exponent: 3, significand: 2 },
    Format { exponent: 3, significand: 3 },
    Format { exponent: 5, significand: 6 },
    Format { exponent: 6, significand: 8 },
];

/// A random expression over the bytes `inputs`. The same seed gives the same one in any table.
fn expression(t: &Terms, random: &mut Random, format: Format, inputs: &[Term], depth: u32) -> Term {
    let rounding = if random.below(4) == 0 { random.pick(&Rounding::ALL) } else { Rounding::NearestEven };
    let operand = |random: &mut Random, format| expression(t, random, format, inputs, depth - 1);
    let widened = |random: &mut Random| {
        let from = random.pick(&TINY[..2]);
        t.float(FloatOp::Convert(format), from, &[t.trunc(random.pick(inputs), from.width())])
    };
    match random.below(if depth == 0 { 5 } else { 16 }) {
        0 => t.constant(pattern(random, format)),
        1 => t.resize(random.pick(inputs), format.width(), true),
        2 | 3 => widened(random),
        4 => {
            let op = random.pick(&[FloatOp::FromSigned, FloatOp::FromUnsigned]);
            t.float_rounded(op, format, rounding, &[t.trunc(random.pick(inputs), 1 + random.below(6))])
        }
        5 => t.float_negate(operand(random, format)),
        6 => t.float_with_sign(operand(random, format), t.float_sign(operand(random, format))),
        7 => t.float_or_nan(format, operand(random, format), operand(random, format)),
        8 => t.ite(t.float_is_nan(format, operand(random, format)), operand(random, format), operand(random, format)),
        9..=11 => {
            let from = random.pick(&TINY);
            t.float_rounded(FloatOp::Convert(format), from, rounding, &[operand(random, from)])
        }
        _ => {
            let (op, arity) = random.pick(&float_ops(format));
            let operands: Vec<_> = (0..arity).map(|_| operand(random, format)).collect();
            t.float_rounded(op, format, rounding, &operands)
        }
    }
}

#[test]
fn rewriting_keeps_the_value_of_an_expression() {
    for seed in seeds(4000) {
        let tables = [without_rewriting(), Terms::default()];
        let values = tables.each_ref().map(|t| {
            let (mut random, inputs) = (Random(seed << 20), ["x", "y"].map(|name| t.var(name, Sort::Bv(8))));
            let format = random.pick(&TINY);
            let root = expression(t, &mut random, format, &inputs, 2 + u32::from(seed % 2 == 0));
            let mut evaluator = Evaluator::new(t, &[root]);
            let run = |_| {
                let mut model = Model::default();
                inputs.iter().for_each(|&input| model.set(input, random.bits(8)));
                evaluator.run(&mut model, &mut |_| unreachable!("both inputs are set"));
                evaluator.value(root)
            };
            (0..48).map(run).collect::<Vec<_>>()
        });
        assert_eq!(values[0], values[1], "seed {seed}");
    }
}
