//! `!fpmath`, which lets a result be off by some amount.
//!
//! Each of the target's errors may be anything. The source can make the same error where it computes the same value with the
//! same accuracy, and is otherwise exact.

use llrefine_ir::{Instruction, Type};

use super::ledger::Error;
use super::number::Kind;
use crate::encoder::Encoder;
use crate::{Lane, Role, Value};

impl Encoder<'_, '_> {
    pub fn with_errors(&mut self, instruction: &Instruction, ty: &Type, exact: Value) -> Value {
        let accuracy = instruction.metadata.as_ref().and_then(|it| it.unmodelled.get("fpmath"));
        let Some((accuracy, kind)) = accuracy.zip(Kind::of(ty).ok()) else { return exact };
        let (t, context) = (self.t, self.context);
        let off = |lane: Lane| {
            let key = self.key(kind, lane);
            let is_like = |it: &&Error| it.key == key && it.accuracy == *accuracy;
            let bits = match self.target {
                Some(target) => {
                    let earlier = self.run.floats.errors.iter().filter(is_like).count();
                    let alike = target.floats.errors.iter().filter(is_like).take(earlier + 1);
                    alike.last().map_or(t.zero(t.width(lane.bits)), |it| it.bits)
                }
                None => {
                    let name = format!("fpmath.{}.{}", self.run.floats.errors.len(), t.width(lane.bits));
                    context.observe(name, Role::Rare, &[], t.sort(lane.bits))
                }
            };
            self.approximate(t.not(t.is_zero(bits)), "how far off `!fpmath` lets a result be is not modelled");
            self.run.floats.errors.push(Error { key, accuracy: accuracy.clone(), bits });
            Lane { bits: t.bvxor(lane.bits, bits), ..lane }
        };
        exact.into_iter().map(off).collect()
    }
}
