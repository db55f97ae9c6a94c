//! Counterexamples beside fast-math licences. Whatever a licence lets the optimiser do, it changes only the results of
//! the instructions that it covers. So a failure is real if it holds whatever those give.

use llrefine_ir::{FastMath, FloatOp, Op, Operand, Type};
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::{ChoiceKind, Lane, Side, Value, Variation};

fn is_float(ty: &Type) -> bool {
    ty.lanes().iter().any(|it| matches!(it, Type::Float(_)))
}

impl<'a> Encoder<'a, '_> {
    /// An attribute such as `"no-nans-fp-math"` covers all of the running function's floats.
    pub fn note_float_promises(&mut self) {
        let function = self.function();
        if let Some(promise) = function.attributes.promises().first()
            && self.side == Side::Source
            && !self.context.has_variation(Variation::LooseLicences)
            && function.locals.iter().any(|it| matches!(it.ty.scalar(), Type::Float(_)))
        {
            self.approximate(Term::TRUE, format!("\"{promise}\" may license the rewrite"));
        }
    }

    /// Whether its flags may let an instruction give another result.
    fn is_licensed(&self, op: &Op) -> bool {
        let has_licence = |it: &FastMath| it.reassoc || it.contract || it.arcp || it.afn;
        let is_input = |operand: &Operand| match operand {
            Operand::Value(id) => self.frames.len() == 1 && id.0 < self.function().parameter_count,
            Operand::Constant(_) => true,
        };
        match op {
            // There is nothing to regroup or to fuse.
            Op::Float { op: FloatOp::Add | FloatOp::Sub | FloatOp::Mul, left, right, .. }
                if is_input(left) && is_input(right) =>
            {
                false
            }
            Op::Float { fast_math, .. }
            | Op::FNeg { fast_math, .. }
            | Op::FCmp { fast_math, .. }
            | Op::Cast { fast_math, .. } => has_licence(fast_math),
            Op::Call(call) => has_licence(&call.fast_math),
            _ => false,
        }
    }

    /// The result of an instruction, as the source may choose it.
    pub fn loosen(&mut self, op: &'a Op, ty: &Type, value: Value) -> Value {
        if self.side == Side::Target || !self.context.has_variation(Variation::LooseLicences) {
            return value;
        }
        let has_floats = || is_float(ty) || op.operands().into_iter().any(|it| is_float(self.type_of(it)));
        if !self.is_licensed(op) && (self.function().attributes.promises().is_empty() || !has_floats()) {
            return value;
        }
        let t = self.t;
        let any = |lane: Lane| {
            let bits = t.bvxor(lane.bits, self.choose(ChoiceKind::Other, lane.bits, t.zero(t.width(lane.bits))));
            Lane { bits, ..lane.or_poison(t, self.choose(ChoiceKind::Other, lane.bits, Term::FALSE)) }
        };
        value.into_iter().map(any).collect()
    }
}
