//! Trying every input, where that is quicker than asking Z3.

use crate::node::Op;
use crate::{Bv, Evaluator, Model, Term, Terms};

/// The most node evaluations to spend. An operator that is hard for Z3 raises the allowance.
const WORK: u64 = 1 << 17;
const WORK_IF_NONLINEAR: u64 = 1 << 22;
/// Roughly what one floating-point operation costs in node evaluations.
const FLOAT_COST: u64 = 20;

/// A model or the certainty that there is none, unless the inputs are too many.
pub(super) fn search(terms: &Terms, formula: Term) -> Option<Option<Model>> {
    let (mut bits, mut cost, mut allowance, mut has_functions) = (0u32, 0, WORK, false);
    for term in terms.subterms(&[formula]) {
        cost += 1;
        match terms.view(term) {
            (op @ (Op::Var | Op::Apply(_)), _) => {
                bits = bits.saturating_add(terms.width(term));
                has_functions |= op != Op::Var;
            }
            (Op::Float(..), _) => (cost, allowance) = (cost + FLOAT_COST, WORK_IF_NONLINEAR),
            (Op::Mul, &[k, _]) if terms.is_const(k) => {}
            (Op::Mul | Op::Udiv | Op::Urem | Op::Sdiv | Op::Srem, _) => allowance = WORK_IF_NONLINEAR,
            _ => {}
        }
    }
    let assignments = 1u64.checked_shl(bits).filter(|count| count.saturating_mul(cost) <= allowance)?;

    let mut evaluator = Evaluator::new(terms, &[formula]);
    let mut holds = |mut assignment: u64, mut model: Option<&mut Model>| {
        evaluator.run_with(|term, input| {
            let value = Bv::new(terms.width(term), assignment.into());
            assignment >>= value.width();
            match &mut model {
                Some(model) => model.get_or_choose(input, || value),
                None => value,
            }
        });
        evaluator.holds(formula)
    };
    // Recording a model makes applications to equal arguments agree. Without any, it can wait for a hit.
    Some((0..assignments).find_map(|assignment| {
        let mut model = Model::default();
        ((has_functions || holds(assignment, None)) && holds(assignment, Some(&mut model))).then_some(model)
    }))
}
