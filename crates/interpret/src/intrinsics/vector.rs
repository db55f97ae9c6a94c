//! "Vector Reduction Intrinsics", and those that rearrange lanes.

use llrefine_ir::{BinaryOp, FastMath, Flags, FloatOp};

use super::integer::preference;
use crate::bits::{index, ones};
use crate::calls::site::CallSite;
use crate::instructions::integer::holds;
use crate::machine::Machine;
use crate::stop::{Result, unmodelled};
use crate::value::{Scalar, Value};

impl<'m> Machine<'m, '_> {
    pub(super) fn vector_intrinsic(&mut self, name: &str, site: &CallSite<'m>) -> Result<Option<Value>> {
        let len = index(site.ty.lane_count());
        let lanes = |argument: usize| site.arguments[argument].iter().cloned();
        let start = || index(site.scalar(site.arguments.len() - 1).bits);
        Ok(Some(match name {
            "vector.reverse" => lanes(0).rev().collect(),
            "vector.extract" if start().saturating_add(len) <= lanes(0).len() => {
                lanes(0).skip(start()).take(len).collect()
            }
            "vector.insert" if start().saturating_add(lanes(1).len()) <= len => {
                lanes(0).take(start()).chain(lanes(1)).chain(lanes(0).skip(start() + lanes(1).len())).collect()
            }
            "vector.interleave2" => lanes(0).zip(lanes(1)).flat_map(<[Scalar; 2]>::from).collect(),
            "vector.deinterleave2" => lanes(0).step_by(2).chain(lanes(0).skip(1).step_by(2)).collect(),
            "stepvector" if len as u128 <= ones(self.width(site.ty)?) => (0..len as u128).map(Scalar::from).collect(),
            _ => return Ok(None),
        }))
    }

    /// Without `reassoc`, `fadd` and `fmul` go from the start value through the lanes in order.
    pub(super) fn reduce(&mut self, operation: &str, site: &CallSite<'m>) -> Result<Scalar> {
        let (ty, flags, width) = (site.ty, site.call.fast_math, self.width(site.ty)?);
        let mut lanes = site.arguments.iter().flatten();
        self.require_untied(lanes.clone())?;
        let mut total: Value = lanes.next().cloned().into_iter().collect();
        if operation.starts_with("fmin") || operation.starts_with("fmax") {
            self.flag_value(ty, &mut total, FastMath { nsz: flags.nsz && !self.keeps_signs(flags), ..flags })?;
            let (format, all) = (crate::instructions::float::format_of(ty)?, &site.arguments[0]);
            let may_spread = |lane: &Scalar| format.is_signalling(lane.bits) && !operation.ends_with("num");
            if all.iter().any(|lane| may_spread(lane) || format.is_nan(lane.bits) && all.len() == 1) {
                return unmodelled("a reduction whose order decides what becomes of a NaN");
            }
        }
        lanes.try_fold(total.swap_remove(0), |total, lane| {
            let operands = [&total, lane];
            let mut integer = |op| self.binary(op, Flags::default(), width, operands);
            match (operation, preference(operation)) {
                ("add", _) => integer(BinaryOp::Add),
                ("mul", _) => integer(BinaryOp::Mul),
                ("and", _) => integer(BinaryOp::And),
                ("or", _) => integer(BinaryOp::Or),
                ("xor", _) => integer(BinaryOp::Xor),
                ("fadd", _) => self.float_arithmetic(ty, FloatOp::Add, flags, operands),
                ("fmul", _) => self.float_arithmetic(ty, FloatOp::Mul, flags, operands),
                ("fmin" | "fmax", _) => self.extremum(ty, &format!("{}num", &operation[1..]), flags, operands),
                ("fminimum" | "fmaximum" | "fminimumnum" | "fmaximumnum", _) => {
                    self.extremum(ty, &operation[1..], flags, operands)
                }
                (_, Some(predicate)) => self.apply(
                    operands,
                    || (ones(width), false),
                    |[a, b]| Ok(if holds(predicate, a.bits, b.bits, width) { a.bits } else { b.bits }.into()),
                ),
                _ => unmodelled(format!("@llvm.vector.reduce.{operation}")),
            }
        })
    }
}
