//! Trying every input, where that is quicker than asking Z3.

use crate::node::Op;
use crate::{Bv, Evaluator, Model, Sort, Term, Terms};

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

/// Whether `formula` is false whatever its comparisons come to, by a truth table of 64 rows to a word.
pub(super) fn refutes_skeleton(terms: &Terms, formula: Term) -> bool {
    /// The first six atoms vary within a word, and the others between words.
    const COLUMNS: [u64; 6] = [
        0xaaaa_aaaa_aaaa_aaaa,
        0xcccc_cccc_cccc_cccc,
        0xf0f0_f0f0_f0f0_f0f0,
        0xff00_ff00_ff00_ff00,
        0xffff_0000_ffff_0000,
        0xffff_ffff_0000_0000,
    ];
    let is_connective = |term| match terms.view(term) {
        (Op::Not | Op::And | Op::Ite | Op::Eq, &[.., last]) => terms.sort(last) == Sort::Bool,
        _ => false,
    };
    let nodes = terms.reachable(&[formula], is_connective);
    let (gates, atoms): (Vec<_>, Vec<_>) = (0..nodes.len()).partition(|&slot| is_connective(nodes[slot]));
    let words = u32::try_from(atoms.len().saturating_sub(COLUMNS.len())).ok().and_then(|bits| 1u64.checked_shl(bits));
    let Some(words) = words.filter(|words| words.saturating_mul(nodes.len() as u64) <= WORK) else { return false };

    let slots = |term| terms.args(term).iter().map(|&arg| nodes.partition_point(|&node| node < arg)).collect();
    let gates: Vec<(_, _, Vec<_>)> =
        gates.into_iter().map(|slot| (slot, terms.op(nodes[slot]), slots(nodes[slot]))).collect();
    let mut rows = vec![0; nodes.len()];
    (0..words).all(|word| {
        for (index, &slot) in atoms.iter().enumerate() {
            rows[slot] =
                COLUMNS.get(index).copied().unwrap_or_else(|| ((word >> (index - COLUMNS.len())) & 1).wrapping_neg());
        }
        for (slot, op, args) in &gates {
            rows[*slot] = match (op, &**args) {
                (Op::Not, &[a]) => !rows[a],
                (Op::Eq, &[a, b]) => !(rows[a] ^ rows[b]),
                (Op::Ite, &[c, a, b]) => (rows[c] & rows[a]) | (!rows[c] & rows[b]),
                _ => args.iter().fold(u64::MAX, |all, &arg| all & rows[arg]),
            };
        }
        rows.last() == Some(&0)
    })
}
