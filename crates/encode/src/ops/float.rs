//! Floating point, which is not modelled: each operation is refused.

use llrefine_ir::{CastOp, FastMath, FloatOp, FloatPredicate, Operand, RmwOp, Type};
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::world::{Result, unsupported};
use crate::{Lane, Value};

impl<'a> Encoder<'a, '_> {
    pub fn float_binary(&mut self, _: FloatOp, _: FastMath, _: &'a Operand, _: &'a Operand) -> Result<Value> {
        unsupported("floating-point arithmetic")
    }

    pub fn float_negate(&mut self, _: FastMath, _: &'a Operand) -> Result<Value> {
        unsupported("fneg")
    }

    pub fn float_compare(&mut self, _: FloatPredicate, _: FastMath, _: &'a Operand, _: &'a Operand) -> Result<Value> {
        unsupported("fcmp")
    }

    pub fn float_cast(&mut self, _: CastOp, _: FastMath, _: &[Lane], _: &Type, _: &Type) -> Result<Value> {
        unsupported("a floating-point conversion")
    }

    /// Applies the flags of a `select`, `phi` or `call` to its result.
    pub fn fast_math_result(&mut self, fast_math: FastMath, _: &Type, value: Value) -> Result<Value> {
        if fast_math == FastMath::default() { Ok(value) } else { unsupported("fast-math flags") }
    }

    /// When a float is in one of the classes of `llvm.is.fpclass`.
    pub fn float_in_class(&mut self, _: Term, _: &Type, _: u16) -> Result<Term> {
        unsupported("nofpclass")
    }

    /// The value that a floating-point `atomicrmw` stores.
    pub fn float_update(&mut self, _: RmwOp, _: &[Lane], _: &[Lane], _: &Type) -> Result<Value> {
        unsupported("a floating-point atomicrmw")
    }
}
