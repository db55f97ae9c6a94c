//! The attributes that a user has defined by a function.

use llrefine_ir::{Condition, Function, Op, Type};

use super::site::CallSite;
use crate::bits::wrap;
use crate::machine::Machine;
use crate::stop::{Result, cause, unmodelled};
use crate::value::{Member, Scalar, Value};

impl<'m> Machine<'m, '_> {
    /// Tests each lane of a value, and says whether the semantics then skips its call.
    pub(super) fn constrain_by(&mut self, condition: &'m Condition, ty: &'m Type, value: &mut Value) -> Result<bool> {
        let Some(test) = condition.test(ty.scalar()) else { return unmodelled(condition.lacks(ty)) };
        let mode = self.program.float_mode(self.frame.site.function);
        if matches!(ty.scalar(), Type::Float(_)) && (mode.flushes || mode.is_lax) {
            return unmodelled("a condition on floats in a function that changes their arithmetic");
        }
        let (axis, mut skips) = (self.rules.axis_of(&condition.attribute), false);
        let broken = cause("", "the value breaks the condition of its attribute");
        for scalar in value {
            skips |= self.promise(axis, broken, scalar, |this, member| Ok(!this.holds(condition, test, member)?))?;
        }
        Ok(skips)
    }

    /// Runs a test in the place of the running function, which knows what an object's address may be.
    fn holds(&mut self, condition: &'m Condition, test: &'m Function, member: Member) -> Result<bool> {
        let mut values = vec![Value::new(); test.locals.len()];
        values[0] = Scalar::from(member).into();
        if let Some(number) = condition.number {
            values[1] = Scalar::from(wrap(number, self.width(&test.locals[1].ty)?)).into();
        }
        let function = std::mem::replace(&mut self.frame.function, test);
        let values = std::mem::replace(&mut self.frame.values, values);
        let result = self.run_test(condition);
        (self.frame.function, self.frame.values) = (function, values);
        match result {
            Err(stop) if stop.undefined().is_some() => {
                unmodelled(format!("the condition of `{}`, which is poison or undefined here", condition.attribute))
            }
            result => result,
        }
    }

    fn run_test(&mut self, condition: &'m Condition) -> Result<bool> {
        let (test, mut from, mut block) = (self.frame.function, 0, 0);
        loop {
            // With no loop, no phi reads another of its block.
            for instruction in &test.blocks[block].instructions {
                let ty = instruction.result.map_or(&Type::Void, |id| &test.locals[id.0].ty);
                let mut decide = |operand| {
                    let scalar = self.scalar(operand)?;
                    Result::Ok(self.decisive(&scalar, cause("", "a condition is poison or undef"))?.bits)
                };
                let next = match &instruction.op {
                    Op::Return(Some(result)) => return Ok(decide(result)? == 1),
                    Op::Jump(next) => next,
                    Op::Branch { condition, then, otherwise } => {
                        if decide(condition)? == 1 {
                            then
                        } else {
                            otherwise
                        }
                    }
                    Op::Switch { value, default, cases } => {
                        let bits = decide(value)?.into();
                        cases.iter().find(|case| case.0 == bits).map_or(default, |case| &case.1)
                    }
                    op => {
                        let value = match op {
                            Op::Phi { incoming, .. } => {
                                let entry = incoming.iter().find(|it| it.0.0 == from);
                                self.operand(&entry.expect("the verifier wants an entry for each predecessor").1)?
                            }
                            Op::Call(call) => {
                                let callee = call.callee_name().and_then(|name| condition.tests.function(name));
                                let arguments =
                                    call.arguments.iter().map(|it| self.operand(it)).collect::<Result<_>>()?;
                                let name = callee.and_then(|it| it.intrinsic.as_deref()).unwrap_or_default();
                                self.intrinsic(name, &CallSite { instruction, call, callee, ty, arguments })?
                            }
                            _ => self.compute(op, ty)?,
                        };
                        instruction
                            .result
                            .into_iter()
                            .zip([value])
                            .for_each(|(id, value)| self.frame.values[id.0] = value);
                        continue;
                    }
                };
                (from, block) = (block, next.0);
            }
        }
    }
}
