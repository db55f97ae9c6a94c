//! The nodes near to where two terms differ.

use std::collections::BTreeMap;

use crate::node::Op;
use crate::solver::abstraction::is_expensive;
use crate::{Term, TermSet, Terms};

/// The nodes beneath `a` and `b` that keep their definitions, and the cut points below those.
pub(crate) fn window(terms: &Terms, a: Term, b: Term, mut separate: usize, mut shared: usize) -> (TermSet, TermSet) {
    const BOTH: u8 = 0b11;
    let (mut inside, mut cuts) = (TermSet::default(), TermSet::default());
    // Taking the newest node first means that all of its users in the window have been seen.
    let mut frontier = BTreeMap::from([(a, 0b01), (b, 0b10)]);
    while let Some((term, users)) = frontier.pop_last() {
        let allowance = match terms.op(term) {
            // No window can afford a float circuit.
            Op::Const | Op::Var | Op::Float(..) => &mut 0,
            _ if users == BOTH && is_expensive(terms, term) => &mut 0,
            // Wiring costs nothing, and a cut through it would hide which bits are the same.
            Op::Not | Op::BvNot | Op::Extract { .. } | Op::Sext if users != BOTH => &mut 1,
            _ if users == BOTH => &mut shared,
            _ => &mut separate,
        };
        if *allowance == 0 {
            cuts.insert(term);
            continue;
        }
        *allowance -= 1;
        inside.insert(term);
        terms.args(term).iter().for_each(|&arg| *frontier.entry(arg).or_default() |= users);
    }
    (inside, cuts)
}
