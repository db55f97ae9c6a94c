//! One byte of memory.

use llrefine_smt::{Term, Terms};

use crate::Provenance;
use crate::value::{join, split};

/// One byte of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Byte {
    pub bits: Term,
    pub poison: Term,
    /// When the whole byte is undef.
    pub undef: Term,
    /// The axis `punning` says whether each byte of a pointer has its provenance, or only the first.
    pub provenance: Provenance,
}

impl Byte {
    pub fn select(t: &Terms, condition: Term, then: Self, otherwise: Self) -> Self {
        let pick = |field: fn(&Self) -> Term| t.ite(condition, field(&then), field(&otherwise));
        let provenance =
            Provenance { object: pick(|byte| byte.provenance.object), tags: pick(|byte| byte.provenance.tags) };
        Self {
            bits: pick(|byte| byte.bits),
            poison: pick(|byte| byte.poison),
            undef: pick(|byte| byte.undef),
            provenance,
        }
    }

    /// A word is chosen as a whole, so that loading it gives the term that a `phi` of the stored values would.
    pub fn select_each(t: &Terms, condition: Term, then: &[Self], otherwise: &[Self]) -> Vec<Self> {
        let word = |(then, otherwise): (&[Self], &[Self])| {
            let whole = |bytes: &[Self]| join(t, bytes.iter().map(|byte| byte.bits));
            let bits = split(t, t.ite(condition, whole(then), whole(otherwise)), 8);
            let rest = then.iter().zip(otherwise).map(|(&then, &otherwise)| {
                Self::select(t, condition, Self { bits: otherwise.bits, ..then }, otherwise)
            });
            rest.zip(bits).map(|(byte, bits)| Self { bits, ..byte }).collect::<Vec<_>>()
        };
        if then == otherwise { then.to_vec() } else { then.chunks(8).zip(otherwise.chunks(8)).flat_map(word).collect() }
    }
}
