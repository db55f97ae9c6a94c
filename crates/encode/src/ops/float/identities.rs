//! The identities of the math library that fast-math flags license. As with the other rewrites, every call that takes part
//! has the flag, and the source makes the rewrite only if the target has.

use llrefine_ir::FastMath;
use llrefine_smt::FloatOp;

use super::ledger::MathCall;
use super::licence::shared;
use super::math::Function;
use super::number::Kind;
use super::operation::Mode;
use crate::encoder::Encoder;
use crate::{Assumption, Lane};

const INVERSES: [[&str; 2]; 3] = [["exp", "log"], ["exp2", "log2"], ["exp10", "log10"]];

impl Encoder<'_, '_> {
    /// A call to the math library, or what the target has made of it.
    pub(super) fn math_or_identity(&mut self, function: Function, kind: Kind, lanes: &[Lane], mode: Mode) -> Lane {
        let may_rewrite = self.target.is_some() && self.context.settings.copy_choices && !mode.constrained;
        if let Some(power) = may_rewrite.then(|| self.by_multiplying(function, kind, lanes, mode)).flatten() {
            return power;
        }
        let result = self.math(function, kind, lanes, mode);
        if !may_rewrite || !self.context.analysis.source_has_licences {
            return result;
        }
        let ten = self.t.float(FloatOp::FromSigned, kind.format, &[self.t.sint(32, 10)]);
        let call = match (function.name, lanes) {
            ("pow", &[base, operand]) if self.key(kind, base) == ten => Some(("exp10", operand)),
            (name, &[operand]) => Some((name, operand)),
            _ => None,
        };
        let call =
            call.filter(|_| mode.flags.reassoc).map(|(name, operand)| MathCall { name, operand, flags: mode.flags });
        if let Some((outer, inner)) = call.and_then(|it| Some((it, self.call_behind_value(kind, it.operand)?)))
            && (INVERSES.contains(&[outer.name, inner.name]) || INVERSES.contains(&[inner.name, outer.name]))
            && !self.target_computes(kind, kind.unpack(self.t, result.bits))
        {
            self.follows_target();
            self.assume(Assumption::InverseFunctions);
            return inner.operand;
        }
        let key = self.key(kind, result);
        self.run.floats.calls.entry(key).and_modify(|it| *it = it.and(call)).or_insert(call);
        result
    }

    fn call_behind_value(&self, kind: Kind, value: Lane) -> Option<MathCall> {
        *self.run.floats.calls.get(&self.key(kind, value))?
    }

    /// A function's result, if the target computes that too. To look leaves no trace in the source's run.
    fn if_target_has(&mut self, name: &str, kind: Kind, lanes: &[Lane], flags: FastMath) -> Option<Lane> {
        let uses = self.run.floats.uses.len();
        let computed = self.run.floats.computed.clone();
        let result = self.math(Function::named(name)?, kind, lanes, Mode::new(flags));
        if self.target_computes(kind, kind.unpack(self.t, result.bits)) {
            return Some(result);
        }
        self.run.floats.uses.truncate(uses);
        self.run.floats.computed = computed;
        None
    }

    /// `pow` to a power that is converted from an integer, as `powi`.
    fn by_multiplying(&mut self, function: Function, kind: Kind, lanes: &[Lane], mode: Mode) -> Option<Lane> {
        let t = self.t;
        let (("pow", true), &[base, power]) = ((function.name, mode.flags.afn), lanes) else { return None };
        let (op, integer) =
            t.as_float_of_integer(kind.format, t.float_number(kind.format, kind.unpack(t, power.bits)))?;
        let is_signed = op == FloatOp::FromSigned;
        (t.width(integer) + u32::from(!is_signed) <= 32).then_some(())?;
        let power = Lane::new(t.resize(integer, 32, is_signed), power.poison);
        let result = self.if_target_has("powi", kind, &[base, power], mode.flags)?;
        self.follows_target();
        self.assume(Assumption::IntegerPowers);
        Some(result)
    }

    /// The quotient of a sine and a cosine, by way of the tangent.
    pub(super) fn by_tangent(&mut self, op: FloatOp, kind: Kind, lanes: &[Lane], mode: Mode) -> Option<Lane> {
        let (FloatOp::Div, true, &[above, below]) = (op, mode.flags.reassoc, lanes) else { return None };
        let (above, below) = (self.call_behind_value(kind, above)?, self.call_behind_value(kind, below)?);
        let is_quotient = matches!((above.name, below.name), ("sin", "cos") | ("cos", "sin"))
            && self.key(kind, above.operand) == self.key(kind, below.operand);
        is_quotient.then_some(())?;
        let flags = shared(mode.flags, shared(above.flags, below.flags));
        let tangent = self.if_target_has("tan", kind, &[above.operand], flags)?;
        let one = Lane::defined(kind.pack(self.t, self.t.constant(kind.format.one())));
        Some(if above.name == "sin" {
            tangent
        } else {
            self.exactly(FloatOp::Div, kind, &[one, tangent], Mode::new(flags))
        })
    }
}
