//! Telling terms apart by their values on a few fixed inputs, while the terms are still being built.

use std::hash::Hash;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::compute::compute;
use crate::node::Op;
use crate::{Bv, Term, TermMap, Terms};

const RUNS: usize = 3;

/// The values of the terms seen so far. Each term is evaluated once.
#[derive(Default)]
pub struct Fingerprints(TermMap<[Bv; RUNS]>);

/// A value that looks random, and depends on nothing but `key`.
fn arbitrary(width: u32, key: impl Hash) -> Bv {
    let seed = FxBuildHasher.hash_one(key);
    let digit = |value: Bv, index| value.shl_by(64).or(&Bv::new(width, FxBuildHasher.hash_one((seed, index)).into()));
    (0..width.div_ceil(64)).fold(Bv::zero(width), digit)
}

impl Fingerprints {
    /// A number that equivalent lists of terms share, and others seldom do.
    pub fn of(&mut self, terms: &Terms, roots: &[Term]) -> u64 {
        for term in terms.reachable(roots, |term| !self.0.contains_key(&term)) {
            if self.0.contains_key(&term) {
                continue;
            }
            let ((op, args), width) = (terms.view(term), terms.width(term));
            let values = std::array::from_fn(|run| {
                let operands = args.iter().map(|arg| &self.0[arg][run]);
                match (terms.as_const(term), op) {
                    (Some(value), _) => value,
                    (None, Op::Var) => arbitrary(width, (term, run)),
                    (None, Op::Apply(symbol)) => arbitrary(width, (symbol, run, operands.collect::<Vec<_>>())),
                    (None, op) => compute(op, width, operands),
                }
            });
            self.0.insert(term, values);
        }
        FxBuildHasher.hash_one(roots.iter().map(|root| &self.0[root]).collect::<Vec<_>>())
    }
}
