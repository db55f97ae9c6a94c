//! An evaluator for running terms many times.

use std::ops::Range;

use smallvec::SmallVec;

use crate::compute::compute;
use crate::model::Missing;
use crate::node::Op;
use crate::{Bv, Model, Sort, Term, TermMap, Terms};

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

impl Model {
    /// The value of `term`, taking whatever is missing as zero.
    pub fn eval(&self, terms: &Terms, term: Term) -> Bv {
        self.eval_all(terms, &[term]).remove(0)
    }

    /// The values of `roots`, taking whatever is missing as zero.
    pub fn eval_all(&self, terms: &Terms, roots: &[Term]) -> Vec<Bv> {
        let mut evaluator = Evaluator::new(terms, roots);
        evaluator.run_with(|term, input| self.lookup(input).cloned().unwrap_or_else(|| Bv::zero(terms.width(term))));
        roots.iter().map(|&root| evaluator.value(root)).collect()
    }

    /// Whether `term` is true, taking whatever is missing as zero.
    pub fn holds(&self, terms: &Terms, term: Term) -> bool {
        !self.eval(terms, term).is_zero()
    }
}
