//! The meaning of each operator on constants, and an evaluator for running terms many times.

use std::ops::Range;

use smallvec::SmallVec;

use crate::node::Op;
use crate::{Bv, Model, Sort, Symbol, Term, TermMap, Terms};

/// The value of an interpreted operator. Constant folding and the evaluator share it.
#[inline]
pub(crate) fn compute<'a>(op: Op, width: u32, mut operands: impl Iterator<Item = &'a Bv>) -> Bv {
    let a = operands.next().expect("an operator has an operand");
    let mut next = || operands.next().expect("too few operands");
    match op {
        Op::Not | Op::BvNot => a.not(),
        Op::And => Bv::from_bool(!a.is_zero() && operands.all(|b| !b.is_zero())),
        Op::Eq => Bv::from_bool(a == next()),
        Op::Ult => Bv::from_bool(a.ult(next())),
        Op::Slt => Bv::from_bool(a.slt(next())),
        Op::MulOverflows { signed } => Bv::from_bool(a.mul_overflows(next(), signed)),
        Op::Ite => [next(), next()][usize::from(a.is_zero())].clone(),
        Op::Add => operands.fold(a.clone(), |a, b| a.add(b)),
        Op::Mul => operands.fold(a.clone(), |a, b| a.mul(b)),
        Op::BvAnd => operands.fold(a.clone(), |a, b| a.and(b)),
        Op::BvOr => operands.fold(a.clone(), |a, b| a.or(b)),
        Op::BvXor => operands.fold(a.clone(), |a, b| a.xor(b)),
        Op::Concat => operands.fold(a.clone(), |a, b| a.concat(b)),
        Op::Udiv => a.udiv(next()),
        Op::Urem => a.urem(next()),
        Op::Sdiv => a.sdiv(next()),
        Op::Srem => a.srem(next()),
        Op::Shl => a.shl(next()),
        Op::Lshr => a.lshr(next()),
        Op::Ashr => a.ashr(next()),
        Op::Extract { low } => a.extract(low + width - 1, low),
        Op::Sext => a.sext(width),
        Op::Float(op, format, rounding) => {
            op.evaluate_rounded(format, rounding, &std::iter::once(a).chain(operands).collect::<SmallVec<[_; 3]>>())
        }
        Op::OrNan(format) if !format.is_nan(a) => a.clone(),
        Op::OrNan(format) => Some(next()).filter(|nan| format.is_nan(nan)).cloned().unwrap_or_else(|| format.nan()),
        Op::Const | Op::Var | Op::Apply(_) => unreachable!("{op:?} is not an interpreted operator"),
    }
}

/// A value that evaluation needs and the model lacks.
#[derive(Clone, Copy, Debug)]
pub enum Missing<'a> {
    /// A variable.
    Var(Term),
    /// A function at these arguments, with the sort of its result.
    Entry(Symbol, &'a [Bv], Sort),
}

struct Step {
    term: Term,
    op: Op,
    sort: Sort,
    slot: usize,
    operands: Range<usize>,
}

/// Some terms compiled to straight-line code.
pub struct Evaluator {
    steps: Vec<Step>,
    operands: Vec<usize>,
    slots: TermMap<usize>,
    values: Vec<Bv>,
}

impl Evaluator {
    /// Compiles `roots` and everything beneath them.
    pub fn new(terms: &Terms, roots: &[Term]) -> Self {
        let mut this = Self { steps: Vec::new(), operands: Vec::new(), slots: TermMap::default(), values: Vec::new() };
        for (slot, term) in terms.subterms(roots).into_iter().enumerate() {
            this.slots.insert(term, slot);
            this.values.push(terms.as_const(term).unwrap_or_else(|| Bv::zero(terms.width(term))));
            let (op, args) = terms.view(term);
            if op != Op::Const {
                let start = this.operands.len();
                this.operands.extend(args.iter().map(|arg| this.slots[arg]));
                this.steps.push(Step { term, op, sort: terms.sort(term), slot, operands: start..this.operands.len() });
            }
        }
        this
    }

    /// Evaluates everything under `model`. What it lacks is asked of `missing` and recorded in it.
    pub fn run(&mut self, model: &mut Model, missing: &mut dyn FnMut(Missing<'_>) -> Bv) {
        self.run_with(|_, input| model.get_or_choose(input, || missing(input)));
    }

    /// Evaluates everything, asking `input` for each variable and application in turn.
    pub(crate) fn run_with(&mut self, mut input: impl FnMut(Term, Missing<'_>) -> Bv) {
        for step in &self.steps {
            let operands = self.operands[step.operands.clone()].iter().map(|&slot| &self.values[slot]);
            let value = match step.op {
                Op::Var => input(step.term, Missing::Var(step.term)),
                Op::Apply(symbol) => {
                    let args: SmallVec<[Bv; 4]> = operands.cloned().collect();
                    input(step.term, Missing::Entry(symbol, &args, step.sort))
                }
                op => compute(op, step.sort.width(), operands),
            };
            assert_eq!(value.width(), step.sort.width(), "the model has a value of the wrong width");
            self.values[step.slot] = value;
        }
    }

    /// The value in the last run of any subterm of the roots. Panics on other terms.
    pub fn value(&self, term: Term) -> Bv {
        self.values[*self.slots.get(&term).expect("the term is not beneath the roots")].clone()
    }

    /// Whether a Boolean subterm of the roots was true in the last run.
    pub fn holds(&self, term: Term) -> bool {
        !self.value(term).is_zero()
    }

    /// The values in the last run, in the order of [`Terms::subterms`].
    pub(crate) fn values(&self) -> &[Bv] {
        &self.values
    }
}
