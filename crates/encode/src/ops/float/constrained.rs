//! The constrained intrinsics: other rounding modes, and exceptions that can be observed.

use llrefine_ir::{CastOp, ConstantKind, FloatPredicate, Operand};
use llrefine_smt::{FloatOp, Rounding, Sort, Term};

use super::intrinsic::{Types, conversion, ieee_operation};
use super::number::{Kind, is_signalling};
use super::operation::Mode;
use super::positions;
use crate::Assumption;
use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{Lane, Role, Side, Value};

/// In the order of [`Rounding::ALL`].
const ROUNDINGS: [&str; 5] =
    ["round.tonearest", "round.tonearestaway", "round.towardzero", "round.upward", "round.downward"];

fn predicate(name: &str) -> Option<FloatPredicate> {
    let (less, equal, greater) = match name.get(1..)? {
        "eq" => (false, true, false),
        "gt" => (false, false, true),
        "ge" => (false, true, true),
        "lt" => (true, false, false),
        "le" => (true, true, false),
        "ne" => (true, false, true),
        "rd" => (true, true, true),
        "no" => (false, false, false),
        _ => return None,
    };
    Some(FloatPredicate { less, equal, greater, unordered: name.starts_with('u') })
}

impl<'a> Encoder<'a, '_> {
    pub(super) fn constrained(
        &mut self,
        name: &str,
        site: &Site<'a>,
        arguments: &[Value],
        types: Types<'a>,
    ) -> Result<Option<Value>> {
        let text = |operand: &'a Operand| match operand {
            Operand::Constant(constant) => match &constant.kind {
                ConstantKind::Metadata(text) => Some(text.as_str()),
                _ => None,
            },
            Operand::Value(_) => None,
        };
        let words: Vec<_> = site.call.arguments.iter().filter_map(text).collect();
        let values = &arguments[..arguments.len() - words.len()];
        let stated = ROUNDINGS.iter().position(|rounding| words.contains(rounding));
        let mut mode = Mode::new(site.call.fast_math);
        mode.rounding = Rounding::ALL[stated.unwrap_or(0)];
        let Some(name) = name.strip_prefix("experimental.constrained.") else {
            return self.float_operation(name, values, types, mode);
        };
        mode.dynamic = words.contains(&"round.dynamic").then(|| self.rounding_mode());
        let is_observed = !words.contains(&"fpexcept.ignore");
        mode.constrained = is_observed;
        if !is_observed {
            self.assume(Assumption::SignallingNansPass);
        }

        let value = if let ("fcmp" | "fcmps", Some(predicate)) = (name, words.first().and_then(|word| predicate(word)))
        {
            let kind = Kind::of(types.from)?;
            positions(values).map(|lanes| self.compare(predicate, kind, &lanes, mode.flags)).collect()
        } else {
            let Some(value) = self.float_operation(name, values, types, mode)? else { return Ok(None) };
            value
        };
        if let Some(stated) = stated {
            let differs = self.t.ne(self.rounding_mode(), self.t.int(3, stated as u128));
            self.ub(differs, "", "the rounding mode is not the one stated");
            if self.side == Side::Target {
                self.approximate(differs, "LLVM moves an operation to where its rounding mode may not be in force");
            }
        }
        if is_observed {
            let raises: Vec<_> =
                positions(values).map(|lanes| self.raises(name, &lanes, types)).collect::<Result<_>>()?;
            let raises = self.t.any(raises);
            let raises = self.t.or(self.context.member(raises), self.context.has_undef(&[raises]));
            // As an event it must be matched by the same operation on the same operands.
            self.when(raises, |this| this.call_environment(site, arguments.to_vec(), types.to).map(drop))?;
        }
        Ok(Some(value))
    }

    /// The position in [`Rounding::ALL`] of the mode in force. A call may change it.
    fn rounding_mode(&self) -> Term {
        let t = self.t;
        let mode = self.context.observe("rounding".into(), Role::Integer, &[self.state.hidden_writes], Sort::Bv(3));
        t.ite(t.ult(mode, t.int(3, 5)), mode, t.zero(3))
    }

    /// When an operation may raise an exception.
    fn raises(&self, name: &str, lanes: &[Lane], types: Types<'_>) -> Result<Term> {
        let t = self.t;
        let (op, kind) = match (ieee_operation(name), conversion(name)) {
            (Some(op), _) => (Some(op), Kind::of(types.from)?),
            (_, Some(CastOp::SiToFp)) => (Some(FloatOp::FromSigned), Kind::of(types.to)?),
            (_, Some(CastOp::UiToFp)) => (Some(FloatOp::FromUnsigned), Kind::of(types.to)?),
            (_, Some(CastOp::FpExt | CastOp::FpTrunc)) => {
                (Some(FloatOp::Convert(Kind::of(types.to)?.format)), Kind::of(types.from)?)
            }
            _ if name.starts_with("fcmp") => (None, Kind::of(types.from)?),
            _ => return Ok(Term::TRUE),
        };
        let (format, takes_integer) = (kind.format, matches!(op, Some(FloatOp::FromSigned | FloatOp::FromUnsigned)));
        let bits: Vec<_> =
            lanes.iter().map(|lane| if takes_integer { lane.bits } else { kind.unpack(t, lane.bits) }).collect();
        let floats = || bits.iter().copied().filter(|_| !takes_integer);
        let signals = t.any(floats().map(|bits| is_signalling(t, format, bits)));
        let has_nan = t.any(floats().map(|bits| t.float_is_nan(format, bits)));
        let Some(op) = op else { return Ok(if name == "fcmps" { has_nan } else { signals }) };
        let [up, down] = [Rounding::Up, Rounding::Down].map(|rounding| t.float_rounded(op, format, rounding, &bits));
        let result = if let FloatOp::Convert(to) = op { to } else { format };
        let is_nan = t.float_is_nan(result, up);
        let inexact = t.and(t.not(is_nan), t.ne(t.float_magnitude(up), t.float_magnitude(down)));
        let divides_by_zero = if op == FloatOp::Div { t.float_is_zero(format, bits[1]) } else { Term::FALSE };
        // Zero times infinity may signal even when the addend is a quiet NaN.
        let invalid = t.and(is_nan, t.or(t.bool(op == FloatOp::Fma), t.not(has_nan)));
        Ok(t.any([signals, invalid, inexact, divides_by_zero]))
    }
}
