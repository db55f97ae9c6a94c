//! Which NaN an operation gives.
//!
//! LangRef allows any sign, with the preferred payload or that of a NaN operand, quieted or not. The choice selects
//! among these, so that it means the same whatever the operands are. All zeros passes the first NaN on unchanged,
//! which is what folding an operation away does.

use llrefine_smt::{Bv, Format, Term, Terms};

use crate::Assumption;
use crate::encoder::Encoder;
use crate::{ChoiceKind, Lane};

/// The operands of an operation, unpacked.
#[derive(Clone, Copy)]
pub(super) struct Origin<'o> {
    pub format: Format,
    pub operands: &'o [Lane],
    /// What the choice of sign is relative to, if not the sign of the NaN passed on. It follows the negations that
    /// may move through the operation, so that corresponding operations make corresponding choices.
    pub sign: Option<Term>,
}

impl<'o> Origin<'o> {
    pub fn new(format: Format, operands: &'o [Lane]) -> Self {
        Self { format, operands, sign: None }
    }
}

/// A NaN in another format. The payload keeps its high bits, and is quieted if none of those is set.
fn converted(t: &Terms, nan: Term, from: Format, to: Format) -> Term {
    if from == to {
        return nan;
    }
    let (old, new) = (from.significand - 1, to.significand - 1);
    let fraction = if new <= old {
        let kept = t.extract(nan, old - 1, old - new);
        t.ite(t.is_zero(kept), t.constant(Bv::signed_min(new)), kept)
    } else {
        t.concat(t.trunc(nan, old), t.zero(new - old))
    };
    t.concat_all(&[t.float_sign(nan), t.ones(to.exponent), fraction])
}

impl Encoder<'_, '_> {
    /// The NaN to give if `number` is one.
    pub(super) fn choose_nan(&mut self, format: Format, number: Term, origin: Origin<'_>, quiets: bool) -> Term {
        let (t, from) = (self.t, origin.format);
        if ["wasm", "sparc"].iter().any(|architecture| self.module.triple.starts_with(architecture)) {
            self.assume(Assumption::PlainNans);
        }
        let mut operands: Vec<_> = origin.operands.iter().map(|lane| lane.bits).collect();
        operands.retain(|&bits| t.float_is_nan(from, bits) != Term::FALSE);
        // This order survives commuting, negating and widening the operands.
        operands.sort_by_cached_key(|&bits| {
            let magnitude = t.float_magnitude(t.float_number(from, bits));
            (super::guess::inputs(t, magnitude), magnitude)
        });

        let (anchor, preferred) = (t.float_magnitude(number), t.constant(format.nan()));
        let first_of = |rest, &bits: &Term| t.ite(t.float_is_nan(from, bits), converted(t, bits, from, format), rest);
        // Each operand is the first of one rotation.
        let rotation = |start| {
            let (before, after) = operands.split_at(start);
            after.iter().chain(before).rev().fold(preferred, first_of)
        };
        let mut nan = match operands[..] {
            [only] if t.float_is_nan(from, only) == t.float_is_nan(format, number) => converted(t, only, from, format),
            _ => rotation(0),
        };
        if operands.len() > 1 {
            let pick = self.choose_for_each_member(ChoiceKind::Nan, anchor, 2, None);
            nan = (0..)
                .zip(1..operands.len())
                .fold(nan, |rest, (bit, start)| t.ite(t.bit(pick, bit), rotation(start), rest));
        }
        // These are a choice of their own, since only the last operation of an expression needs to make it.
        let sign = origin.sign.unwrap_or(t.float_sign(nan));
        let changes = self.choose_for_each_member(ChoiceKind::Nan, anchor, 3, Some(sign));
        let nan = t.ite(t.bit(changes, 0), preferred, nan);
        let quieted = t.bvor(nan, t.constant(Bv::power_of_two(format.width(), format.significand - 2)));
        let nan = t.ite(t.or(t.bool(quiets), t.bit(changes, 1)), quieted, nan);
        t.float_with_sign(nan, t.bvxor(sign, t.extract(changes, 2, 2)))
    }
}
