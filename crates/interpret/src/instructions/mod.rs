//! LangRef's "Instruction Reference", with a file for each family. `load` and `store` are in [`crate::memory`].

mod aggregate;
mod atomic;
mod byte;
mod cast;
mod constant;
pub(crate) mod control;
pub(crate) mod float;
pub(crate) mod integer;
mod other;
mod pointer;

use llrefine_ir::{Instruction, Op, Type};

use crate::machine::Machine;
use crate::stop::{Result, unmodelled};
use crate::value::Value;
use control::Flow;

impl<'m> Machine<'m, '_> {
    /// Runs one instruction other than a `phi`.
    #[inline]
    pub fn execute(&mut self, instruction: &'m Instruction) -> Result<Flow> {
        let function = self.frame.function;
        let ty = instruction.result.map_or(&Type::Void, |id| &function.locals[id.0].ty);
        let metadata = instruction.metadata.as_deref();
        Ok(Flow::Next(match &instruction.op {
            Op::Load { pointer, mode } => self.load(ty, pointer, mode, metadata)?,
            Op::Store { value, pointer, mode } => self.store(value, pointer, mode, metadata).map(|()| Value::new())?,
            Op::Alloca { size, count, align } => self.alloca(instruction, ty, *size, count, *align)?.into(),
            Op::AtomicRmw { op, pointer, value, mode } => self.atomicrmw(*op, pointer, value, mode, metadata)?,
            Op::CmpXchg { pointer, expected, new, mode, weak, failure } => {
                self.cmpxchg([pointer, expected, new], (mode, *failure), *weak, metadata)?
            }
            Op::Fence { .. } => self.fence().map(|()| Value::new())?,
            op @ Op::Cast { .. } if instruction.promise_of_cast().is_some() => {
                let mut value = self.compute(op, ty)?;
                metadata.map(|it| self.constrain(ty, &mut value, &it.value)).transpose()?;
                value
            }
            Op::Call(call) => match self.bit_range(call, ty)? {
                Some(value) => value,
                None => return self.call(instruction, call, ty),
            },
            Op::LandingPad { cleanup, clauses } => self.landingpad(ty, *cleanup, clauses)?,
            Op::Return(value) => return self.ret(value.as_ref()),
            Op::Jump(block) => return Ok(Flow::Jump(*block)),
            Op::Branch { condition, then, otherwise } => return self.branch(condition, [*otherwise, *then]),
            Op::Switch { value, default, cases } => return self.switch(value, *default, cases),
            Op::Resume(exception) => return self.resume(exception),
            Op::Unreachable => return control::unreachable(),
            op => {
                let mut value = self.compute(op, ty)?;
                if metadata.is_some_and(|it| it.unmodelled.contains_key("fpmath")) {
                    self.approximate(ty, &mut value, "`!fpmath`")?;
                }
                if metadata.is_some_and(|it| it.unmodelled.keys().any(|kind| kind.starts_with("nofree"))) {
                    self.doubt("the object of an `inttoptr`, which may not be freed")?;
                }
                value
            }
        }))
    }

    /// An operation whose result depends on its operands alone, as that of a constant expression does.
    #[inline]
    pub(crate) fn compute(&mut self, op: &'m Op, ty: &'m Type) -> Result<Value> {
        match op {
            Op::Binary { op, flags, left, right } => {
                let width = self.width(ty)?;
                self.lanewise(ty, [left, right], |this, operands| this.binary(*op, *flags, width, operands))
            }
            Op::ICmp { predicate, flags, left, right } => self.icmp(ty, *predicate, *flags, [left, right]),
            Op::Float { op, fast_math, left, right } => self.float_binary(ty, *op, *fast_math, [left, right]),
            Op::FNeg { fast_math, value } => self.fneg(ty, *fast_math, value),
            Op::FCmp { predicate, fast_math, left, right } => self.fcmp(ty, *predicate, *fast_math, [left, right]),
            Op::Cast { op, flags, fast_math, value } => self.cast(ty, *op, *flags, *fast_math, value),
            Op::Select { fast_math, condition, then, otherwise } => {
                self.select(ty, *fast_math, condition, [then, otherwise])
            }
            Op::Freeze(value) => self.freeze(ty, value),
            Op::ExtractElement { vector, index } => self.extractelement(vector, index),
            Op::InsertElement { vector, element, index } => self.insertelement(vector, element, index),
            Op::Shuffle { left, right, mask } => self.shufflevector(ty, [left, right], mask),
            Op::ExtractValue { aggregate, path } => self.extractvalue(aggregate, path),
            Op::InsertValue { aggregate, element, path } => self.insertvalue(aggregate, element, path),
            Op::Gep { in_range: Some(_), .. } if self.config.covers_all => unmodelled("`inrange`"),
            Op::Gep { flags, base, steps, .. } => self.getelementptr(ty, *flags, base, steps),
            Op::Unsupported { name, .. } => unmodelled(format!("`{name}`")),
            Op::Dispatch { .. } => unmodelled("funclets"),
            Op::IndirectJump { .. } => unmodelled("`indirectbr`"),
            Op::Phi { .. }
            | Op::Alloca { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::AtomicRmw { .. }
            | Op::CmpXchg { .. }
            | Op::Fence { .. }
            | Op::Call(_)
            | Op::LandingPad { .. }
            | Op::Return(_)
            | Op::Jump(_)
            | Op::Branch { .. }
            | Op::Switch { .. }
            | Op::Resume(_)
            | Op::Unreachable => unreachable!("it is no constant expression, and `execute` takes it first"),
        }
    }
}
