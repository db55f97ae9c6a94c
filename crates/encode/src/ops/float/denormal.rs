//! `"denormal-fp-math"`: subnormal inputs must be read as zero, and subnormal results may be flushed.

use llrefine_smt::{Format, Sort, Term};

use super::number::is_subnormal;
use crate::encoder::Encoder;
use crate::{ChoiceKind, Role};

/// When subnormals become zero, and when that zero keeps their sign.
struct Flushing {
    applies: Term,
    keeps_sign: Term,
}

impl Encoder<'_, '_> {
    fn flushing(&self, format: Format, is_input: bool) -> Flushing {
        let function = self.frames.last().map_or(self.context.subject(self.side).function, |frame| frame.function);
        let strings = &function.attributes.function.strings;
        let specific = strings.get("denormal-fp-math-f32").filter(|_| format == Format::SINGLE);
        let setting = specific.or(strings.get("denormal-fp-math")).map_or("ieee", String::as_str);
        let (output, input) = setting.split_once(',').unwrap_or((setting, setting));
        match if is_input { input } else { output } {
            "preserve-sign" => Flushing { applies: Term::TRUE, keeps_sign: Term::TRUE },
            "positive-zero" => Flushing { applies: Term::TRUE, keeps_sign: Term::FALSE },
            "dynamic" => {
                // In a `strictfp` function a call may change the mode.
                let is_strict = self.context.subjects.iter().any(|it| it.function.attributes.function.strictfp);
                let moment = if is_strict { vec![self.state.hidden_writes] } else { Vec::new() };
                let [applies, keeps_sign] = ["flushes", "keeps_sign"].map(|part| {
                    let (direction, size) = (if is_input { "input" } else { "output" }, format.width());
                    self.context.observe(
                        format!("denormal.{direction}{size}.{part}"),
                        Role::Common,
                        &moment,
                        Sort::Bool,
                    )
                });
                Flushing { applies, keeps_sign }
            }
            _ => Flushing { applies: Term::FALSE, keeps_sign: Term::FALSE },
        }
    }

    fn flushed(&self, format: Format, bits: Term, flushing: &Flushing) -> Term {
        let t = self.t;
        if flushing.applies == Term::FALSE {
            return bits;
        }
        let sign = t.to_bv(t.and(flushing.keeps_sign, t.is_negative(t.float_number(format, bits))));
        t.ite(t.and(flushing.applies, is_subnormal(t, format, bits)), t.concat(sign, t.zero(format.width() - 1)), bits)
    }

    pub(super) fn flush_input(&self, format: Format, bits: Term) -> Term {
        self.flushed(format, bits, &self.flushing(format, true))
    }

    pub(super) fn flush_output(&self, format: Format, number: Term) -> Term {
        let (t, mut flushing) = (self.t, self.flushing(format, false));
        if flushing.applies != Term::FALSE {
            let chosen = self.choose(ChoiceKind::Other, t.float_magnitude(number), Term::FALSE);
            flushing.applies = t.and(flushing.applies, chosen);
        }
        self.flushed(format, number, &flushing)
    }

    /// For `llvm.canonicalize`, to which flushing a result is not optional.
    pub(super) fn flush_always(&self, format: Format, bits: Term) -> Term {
        self.flushed(format, bits, &self.flushing(format, false))
    }
}
