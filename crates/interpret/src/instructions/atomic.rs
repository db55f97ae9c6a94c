//! `fence`, `atomicrmw` and `cmpxchg`, in a run where no other thread takes a step.

use llrefine_ir::{
    Access, AccessMode, BinaryOp, FastMath, Flags, FloatOp, IntPredicate, MemoryEffects, Metadata, Operand, Ordering,
    RmwOp, Type,
};

use super::integer::holds;
use crate::bits::ones;
use crate::machine::Machine;
use crate::memory::Mode;
use crate::stop::{Result, undefined, unmodelled};
use crate::value::{Scalar, Value};

impl<'m> Machine<'m, '_> {
    /// "The contents of memory at the location specified by the `<pointer>` operand are atomically read, modified, and
    /// written back. The original value at the location is returned."
    pub(super) fn atomicrmw(
        &mut self,
        op: RmwOp,
        pointer: &'m Operand,
        value: &'m Operand,
        mode: &AccessMode,
        metadata: Option<&'m Metadata>,
    ) -> Result<Value> {
        let (ty, pointer, value) = (self.type_of(value), self.scalar(pointer)?, self.operand(value)?);
        let old = self.read_atomically(&pointer, ty, mode, metadata)?;
        let new = self.each_lane([&old, &value], |this, operands| this.modify(op, ty, operands))?;
        self.write_value(&pointer, ty, &new, Mode::of(mode, metadata))?;
        Ok(old)
    }

    /// What a fence means to `memory(...)` is an axis. It breaks `nosync` only if another thread is there.
    pub(super) fn fence(&mut self) -> Result<()> {
        self.note("other threads");
        let calls = &self.permissions.calls;
        let allows =
            |it: MemoryEffects| it.other == Access::ANY || it.inaccessible == Access::ANY && self.rules.fence_hides();
        if !calls.iter().all(|call| allows(call.effects)) {
            return undefined("memory", "`memory(...)` does not allow a fence");
        }
        if calls.iter().any(|call| call.has(|it| it.nosync)) {
            self.doubt("a fence in a `nosync` function")?;
        }
        Ok(())
    }

    fn read_atomically(
        &mut self,
        pointer: &Scalar,
        ty: &'m Type,
        mode: &AccessMode,
        metadata: Option<&'m Metadata>,
    ) -> Result<Value> {
        if mode.volatile && self.world.is_some() {
            return unmodelled("a volatile read-modify-write");
        }
        self.order(mode.ordering, mode.volatile, None)?;
        self.read_value(pointer, ty, Mode::of(mode, metadata))
    }

    fn modify(&mut self, op: RmwOp, ty: &Type, operands: [&Scalar; 2]) -> Result<Scalar> {
        let (width, none) = (self.width(ty)?, FastMath::default());
        let mut integer = |operation: &dyn Fn(u128, u128) -> u128| {
            self.apply(operands, || (ones(width), false), |[a, b]| Ok((operation(a.bits, b.bits) & ones(width)).into()))
        };
        let first_if = |predicate| move |a, b| if holds(predicate, a, b, width) { a } else { b };
        match op {
            RmwOp::Xchg => Ok(operands[1].clone()),
            RmwOp::Add => integer(&u128::wrapping_add),
            RmwOp::Sub => integer(&u128::wrapping_sub),
            RmwOp::And => self.binary(BinaryOp::And, Flags::default(), width, operands),
            RmwOp::Nand => integer(&|a, b| !(a & b)),
            RmwOp::Or => self.binary(BinaryOp::Or, Flags::default(), width, operands),
            RmwOp::Xor => integer(&|a, b| a ^ b),
            RmwOp::Max => integer(&first_if(IntPredicate::Sgt)),
            RmwOp::Min => integer(&first_if(IntPredicate::Slt)),
            RmwOp::UMax => integer(&u128::max),
            RmwOp::UMin => integer(&u128::min),
            RmwOp::UIncWrap => integer(&|a, b| if a >= b { 0 } else { a + 1 }),
            RmwOp::UDecWrap => integer(&|a, b| if a == 0 || a > b { b } else { a - 1 }),
            RmwOp::USubCond => integer(&|a, b| if a >= b { a - b } else { a }),
            RmwOp::USubSat => integer(&u128::saturating_sub),
            RmwOp::FAdd => self.float_arithmetic(ty, FloatOp::Add, none, operands),
            RmwOp::FSub => self.float_arithmetic(ty, FloatOp::Sub, none, operands),
            RmwOp::FMax => self.extremum(ty, "maxnum", none, operands),
            RmwOp::FMin => self.extremum(ty, "minnum", none, operands),
            RmwOp::FMaximum => self.extremum(ty, "maximum", none, operands),
            RmwOp::FMinimum => self.extremum(ty, "minimum", none, operands),
            RmwOp::FMaximumNum => self.extremum(ty, "maximumnum", none, operands),
            RmwOp::FMinimumNum => self.extremum(ty, "minimumnum", none, operands),
        }
    }

    /// "If the `cmpxchg` operation is marked as `weak` then a spurious failure is permitted."
    pub(super) fn cmpxchg(
        &mut self,
        [pointer, expected, new]: [&'m Operand; 3],
        (mode, failure): (&AccessMode, Ordering),
        weak: bool,
        metadata: Option<&'m Metadata>,
    ) -> Result<Value> {
        let (ty, pointer, expected, new) =
            (self.type_of(new), self.scalar(pointer)?, self.scalar(expected)?, self.operand(new)?);
        self.order(failure, false, None)?;
        let mut result = self.read_atomically(&pointer, ty, mode, metadata)?;
        if [&result[0], &expected]
            .into_iter()
            .any(|it| !it.is_plain() || self.is_placed_freely(it) && self.world.is_some())
        {
            return unmodelled("a `cmpxchg` on poison, undef or the address of an object");
        }
        self.host.compared(self.frame.site, [result[0].bits, expected.bits], self.width(ty)?);
        let succeeds = result[0].bits == expected.bits && !(weak && self.choose(2) == 1);
        if succeeds {
            self.write_value(&pointer, ty, &new, Mode::of(mode, metadata))?;
        } else if !self.allowed(pointer.provenance).0.write
            || self.memory.object(pointer.provenance).is_none_or(|it| it.is_constant)
        {
            self.doubt("a failed `cmpxchg` on memory that may not be written")?;
        }
        result.push(u128::from(succeeds).into());
        Ok(result)
    }
}
