//! The three families of minimum and maximum. All of them put -0 below +0.

use llrefine_ir::FastMath;
use llrefine_smt::Term;

use super::nan::Origin;
use super::number::{Kind, is_below, is_signalling};
use super::operation::Mode;
use crate::encoder::Encoder;
use crate::{ChoiceKind, Lane, Side};

impl Encoder<'_, '_> {
    /// `name` is `minnum`, `minimum`, `minimumnum` or the same for a maximum.
    pub(super) fn extremum(&mut self, name: &str, kind: Kind, lanes: [Lane; 2], mode: Mode) -> Lane {
        let (t, format) = (self.t, kind.format);
        let signed = Mode { flags: FastMath { nsz: false, ..mode.flags }, ..mode };
        let operands = lanes.map(|lane| self.take(kind, lane, signed));
        let mut numbers = operands.map(|operand| t.float_number(format, operand.bits));
        numbers.sort_by_key(|&number| (t.float_magnitude(number), number));
        let [a, b] = numbers;
        let prefers_a = if name.starts_with("min") { is_below(t, a, b) } else { is_below(t, b, a) };
        let [a_is_nan, b_is_nan] = numbers.map(|number| t.float_is_nan(format, number));
        let number = t.ite(t.or(b_is_nan, t.and(t.not(a_is_nan), prefers_a)), a, b);
        let number = if mode.flags.nsz && !self.frees_result() {
            let are_unlike_zeros = t.all([t.float_is_zero(format, a), t.float_is_zero(format, b), t.ne(a, b)]);
            self.flipped_when(are_unlike_zeros, format, number, number)
        } else {
            number
        };
        let signals = t.any(operands.map(|operand| is_signalling(t, format, operand.bits)));
        let gives_nan = match &name[3..] {
            "imum" => t.or(a_is_nan, b_is_nan),
            "num" if mode.constrained => signals,
            // A signalling NaN gives a NaN, but any operation may take it for a quiet one.
            "num" if signals != Term::FALSE && !mode.flags.nnan => {
                let noticed = t.and(signals, self.choose(ChoiceKind::Other, t.float_magnitude(number), Term::FALSE));
                if self.side == Side::Target {
                    let why = "it needs `minnum` or `maxnum` to give a NaN for a signalling NaN, which LangRef allows \
                               and LLVM's analyses rule out";
                    self.approximate(t.and(noticed, t.xor(a_is_nan, b_is_nan)), why);
                }
                noticed
            }
            _ => Term::FALSE,
        };
        self.note_licence(mode.flags, None);
        self.give(kind, t.ite(gives_nan, t.constant(format.nan()), number), Origin::new(format, &operands), mode)
    }
}
