//! Inferring a node's known bits and range from those of its operands.

use crate::bv::mask;
use crate::facts::Facts;
use crate::node::{Op, Shape};
use crate::{Sort, Term, Terms};

fn transfer(terms: &Terms, op: Op, width: u32, args: &[Term]) -> Option<Facts> {
    let arg = |index: usize| terms.facts(args[index]);
    let reduce =
        |step: &dyn Fn(Facts, Facts) -> Facts| (1..args.len()).try_fold(arg(0)?, |a, i| Some(step(a, arg(i)?)));
    let bits = |zeros, ones| Facts::from_bits(width, zeros, ones);
    let unknown = Facts::unknown(width);
    match op {
        Op::Ite => Some(arg(1)?.union(arg(2)?)),
        Op::Add => reduce(&Facts::add),
        Op::Mul => reduce(&Facts::mul),
        Op::Concat => reduce(&Facts::concat),
        Op::BvAnd => {
            reduce(&|a, b| bits(a.zeros | b.zeros, a.ones & b.ones).between(0, a.bounds().1.min(b.bounds().1)))
        }
        Op::BvOr => reduce(&|a, b| bits(a.zeros & b.zeros, a.ones | b.ones)),
        Op::BvXor => {
            reduce(&|a, b| bits((a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)))
        }
        Op::BvNot => arg(0).map(|a| bits(a.ones, a.zeros).with_range(a.range.negated().shifted(u128::MAX))),
        Op::Extract { low } => Some(arg(0)?.extract(low, width)),
        Op::Sext => Some(arg(0)?.sext(width)),
        Op::Udiv => {
            let ((a_min, a_max), (b_min, b_max)) = (arg(0)?.bounds(), arg(1)?.bounds());
            (b_min > 0).then(|| unknown.between(a_min / b_max, a_max / b_min))
        }
        Op::Urem => {
            let (a_max, (b_min, b_max)) = (arg(0)?.bounds().1, arg(1)?.bounds());
            Some(unknown.between(0, if b_min > 0 { a_max.min(b_max - 1) } else { a_max }))
        }
        Op::Shl => Some(bits(mask(arg(0)?.zeros.trailing_ones()), 0)),
        Op::Lshr => Some(unknown.between(0, arg(0)?.bounds().1)),
        Op::Const | Op::Var | Op::Apply(_) | Op::Sdiv | Op::Srem | Op::Ashr | Op::Float(..) | Op::OrNan(_) => None,
        Op::Not | Op::And | Op::Eq | Op::Ult | Op::Slt | Op::MulOverflows { .. } => None,
    }
}

impl Terms {
    /// The facts of a new node, if its sort has any.
    pub(crate) fn infer_facts(&self, shape: &Shape) -> Option<Facts> {
        let Sort::Bv(width @ ..=128) = shape.sort else { return None };
        Some(transfer(self, shape.op, width, &shape.args).map_or(Facts::unknown(width), Facts::tightened))
    }
}
