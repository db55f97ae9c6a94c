//! A loop that runs for ever because its counter steps over the value that would end it.

use llrefine_ir::{BinaryOp, ConstantKind, Flags, Function, IntPredicate, Loop, Op, Operand};
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::frame::Edge;
use crate::stop::Result;

/// A loop of one block that only computes, and that ends just when a counter equals `end`.
struct Stride<'a> {
    /// The counter's place among the phis.
    phi: usize,
    /// How many of the counter's low bits never change.
    kept_bits: u32,
    end: &'a Operand,
}

fn stride<'a>(function: &'a Function, info: &Loop) -> Option<Stride<'a>> {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    let (last, body) = function.blocks[info.header.0].instructions.split_last()?;
    let only_computes = |op: &Op| match op {
        Op::Binary { op, .. } => !matches!(op, SDiv | SRem | UDiv | URem),
        op => matches!(op, Op::Phi { .. } | Op::ICmp { .. } | Op::Select { .. } | Op::Gep { .. }),
    };
    (info.blocks.len() == 1 && body.iter().all(|it| only_computes(&it.op))).then_some(())?;
    let place = |operand: &Operand| body.iter().position(|it| it.result.map(Operand::Value).as_ref() == Some(operand));
    let plain = Flags::default();
    let Op::Branch { condition, then, otherwise } = &last.op else { return None };
    let Op::ICmp { predicate, flags, left, right: end } = &body[place(condition)?].op else { return None };
    let on_unequal = match predicate {
        IntPredicate::Ne => then,
        IntPredicate::Eq => otherwise,
        _ => return None,
    };
    (*on_unequal == info.header && *flags == plain && place(end).is_none()).then_some(())?;
    body.iter().enumerate().find_map(|(phi, it)| {
        let Op::Phi { incoming, .. } = &it.op else { return None };
        let next = place(&incoming.iter().find(|it| it.0 == info.header)?.1)?;
        let Op::Binary { op: BinaryOp::Add, flags, left: own, right: Operand::Constant(step) } = &body[next].op else {
            return None;
        };
        let ConstantKind::Bits(step) = &step.kind else { return None };
        let kept_bits = u32::try_from(step.trailing_zeros()?).ok()?;
        let is_tested = [Some(phi), Some(next)].contains(&place(left));
        (*flags == plain && place(own) == Some(phi) && is_tested && kept_bits > 0).then_some(Stride {
            phi,
            kept_bits,
            end,
        })
    })
}

impl Encoder<'_, '_> {
    /// When a loop that is entered along an edge never ends, since the counter and its end differ in their low bits.
    pub(super) fn steps_over_its_end(&mut self, info: &Loop, entry: &Edge) -> Result<Term> {
        let Some(Stride { phi, kept_bits, end }) = stride(self.function(), info) else { return Ok(Term::FALSE) };
        let (t, lanes) = (self.t, [entry.values[phi][0], self.operand(end)?[0]]);
        if self.context.has_sets(&lanes) {
            return Ok(Term::FALSE);
        }
        let [start, end] = lanes.map(|it| t.trunc(it.bits, kept_bits));
        Ok(t.all([t.not(lanes[0].poison), t.not(lanes[1].poison), t.ne(start, end)]))
    }
}
