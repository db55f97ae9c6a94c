//! Sends each instruction to the code that gives its meaning.

use llrefine_ir::{Instruction, Op, Type};
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::stop::{Result, unsupported};
use crate::{Stop, Value};

impl<'a> Encoder<'a, '_> {
    /// Runs one instruction other than a phi.
    pub fn execute(&mut self, instruction: &'a Instruction) -> Result<()> {
        self.begin_step(&instruction.text, Some(instruction))?;
        let (step, function, accesses) = (self.step, self.function(), self.run.accesses.len());
        let memory = self.watched_memory();
        self.frame_mut().step = step;
        let ty = instruction.result.map_or(&Type::Void, |result| &function.locals[result.0].ty);
        let value = self.dispatch(&instruction.op, ty).map_err(|stop| match stop {
            Stop::Unsupported { what, place: None } => {
                Stop::Unsupported { what, place: Some(format!("`{}` of @{}", instruction.text, function.name)) }
            }
            stop => stop,
        })?;
        self.step = step;
        self.note_written(accesses);
        if memory.is_some_and(|before| before != self.state.memory) {
            self.check_invariants()?;
        }
        let value = self.loosen(&instruction.op, ty, value);
        self.annotate(instruction, accesses, &value);
        let value = self.with_errors(instruction, ty, value);
        if let Some(result) = instruction.result {
            self.run.steps[step].result = Some((ty, value.clone()));
            self.define(result, value);
        }
        match &instruction.op {
            Op::Call(call) if !call.labels.is_empty() => self.leave_assembly(call),
            Op::Call(call) => call.invoke.map_or(Ok(()), |(normal, _)| self.jump(Term::TRUE, normal)),
            _ => Ok(()),
        }
    }

    fn dispatch(&mut self, op: &'a Op, ty: &'a Type) -> Result<Value> {
        let nothing = |done: Result<()>| done.map(|()| Vec::new());
        match op {
            Op::Alloca { size, count, align } => self.alloca(*size, count, *align, ty),
            Op::Load { pointer, mode } => self.load(pointer, mode, ty),
            Op::Store { value, pointer, mode } => nothing(self.store(value, pointer, mode)),
            Op::AtomicRmw { op, pointer, value, mode } => self.read_modify_write(*op, pointer, value, mode),
            Op::CmpXchg { pointer, expected, new, mode, failure, weak } => {
                self.compare_exchange(pointer, [expected, new], mode, *failure, *weak)
            }
            Op::Fence { ordering, scope } => nothing(self.fence(*ordering, scope)),
            Op::Call(call) => self.call(call, ty),
            Op::LandingPad { clauses, .. } => self.landing_pad(clauses, ty),
            Op::Return(value) => nothing(self.ret(value.as_ref())),
            Op::Jump(block) => nothing(self.jump(Term::TRUE, *block)),
            Op::Branch { condition, then, otherwise } => nothing(self.branch(condition, *then, *otherwise)),
            Op::Switch { value, default, cases } => nothing(self.switch(value, *default, cases)),
            Op::Resume(exception) => nothing(self.resume(exception)),
            Op::Dispatch { token, successors } => self.dispatch_exception(token.as_ref(), successors, ty),
            Op::IndirectJump { address, destinations } => nothing(self.jump_indirectly(address, destinations)),
            Op::Unreachable => {
                self.ub(Term::TRUE, "unreachable", "control reaches it");
                Ok(Vec::new())
            }
            op => self.pure(op, ty),
        }
    }

    /// An instruction or constant expression that only computes a value.
    pub fn pure(&mut self, op: &'a Op, ty: &'a Type) -> Result<Value> {
        self.context.lanes(ty)?;
        match op {
            Op::Binary { op, flags, left, right } => {
                let [left, right] = self.operands([left, right])?;
                Ok(left.iter().zip(&right).map(|(&left, &right)| self.binary(*op, *flags, left, right)).collect())
            }
            Op::ICmp { predicate, flags, left, right } => self.icmp(*predicate, *flags, left, right),
            Op::Float { op, fast_math, left, right } => self.float_binary(*op, *fast_math, left, right),
            Op::FNeg { fast_math, value } => self.float_negate(*fast_math, value),
            Op::FCmp { predicate, fast_math, left, right } => self.float_compare(*predicate, *fast_math, left, right),
            Op::Cast { op, flags, fast_math, value } => {
                let value = self.cast(*op, *flags, *fast_math, value, ty)?;
                match self.instruction().and_then(Instruction::promise_of_cast) {
                    Some(promise) => self.constrain(value, ty, promise),
                    None => Ok(value),
                }
            }
            Op::Select { fast_math, condition, then, otherwise } => {
                let value = self.select([condition, then, otherwise])?;
                self.fast_math_result(*fast_math, ty, value)
            }
            Op::Freeze(value) => {
                let value = self.operand(value)?;
                self.note_frozen_bytes(&value, ty);
                Ok(self.context.freeze(self.side, &value))
            }
            Op::ExtractElement { vector, index } => self.extract_element(vector, index),
            Op::InsertElement { vector, element, index } => self.insert_element(vector, element, index),
            Op::Shuffle { left, right, mask } => self.shuffle(left, right, mask),
            Op::ExtractValue { aggregate, path } => self.extract_value(aggregate, path),
            Op::InsertValue { aggregate, element, path } => self.insert_value(aggregate, element, path),
            Op::Gep { flags, base, steps, in_range } => self.gep(*flags, base, steps, in_range.as_ref(), ty),
            Op::Unsupported { name, .. } => unsupported(name.as_str()),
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
            | Op::Dispatch { .. }
            | Op::IndirectJump { .. }
            | Op::Unreachable => unsupported("a constant expression with an effect"),
        }
    }
}
