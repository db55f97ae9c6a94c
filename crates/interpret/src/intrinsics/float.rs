//! The floating-point intrinsics.

use std::cmp::Ordering;

use llrefine_ir::{FastMath, FloatOp, Type};
use rustc_apfloat::Round;

use crate::bits::{ones, signed};
use crate::calls::site::CallSite;
use crate::ieee::Format;
use crate::instructions::float::{Operation, format_of};
use crate::machine::Machine;
use crate::stop::{Result, unmodelled};
use crate::value::{Scalar, Unlisted, Value};

/// The functions whose results need only be near, as this machine's library gives them.
fn transcendental(name: &str) -> Option<fn(f64, f64) -> f64> {
    Some(match name {
        "sin" => |x, _| x.sin(),
        "cos" => |x, _| x.cos(),
        "tan" => |x, _| x.tan(),
        "asin" => |x, _| x.asin(),
        "acos" => |x, _| x.acos(),
        "atan" => |x, _| x.atan(),
        "atan2" => f64::atan2,
        "sinh" => |x, _| x.sinh(),
        "cosh" => |x, _| x.cosh(),
        "tanh" => |x, _| x.tanh(),
        "exp" => |x, _| x.exp(),
        "exp2" => |x, _| x.exp2(),
        "log" => |x, _| x.ln(),
        "log2" => |x, _| x.log2(),
        "log10" => |x, _| x.log10(),
        "pow" => f64::powf,
        _ => return None,
    })
}

fn rounding(name: &str) -> Option<Round> {
    Some(match name {
        "floor" => Round::TowardNegative,
        "ceil" => Round::TowardPositive,
        "trunc" => Round::TowardZero,
        "round" | "lround" | "llround" => Round::NearestTiesToAway,
        "rint" | "nearbyint" | "roundeven" | "lrint" | "llrint" => Round::NearestTiesToEven,
        _ => return None,
    })
}

impl<'m> Machine<'m, '_> {
    fn floats<const N: usize>(
        &mut self,
        site: &CallSite<'m>,
        operation: Operation,
        compute: impl Fn([u128; N]) -> u128,
    ) -> Result<Value> {
        self.each_lane(std::array::from_fn(|index| &site.arguments[index]), |this, operands: [&Scalar; N]| {
            this.float(operation, operands, |bits| Ok(compute(bits).into()))
        })
    }

    /// "With one +0.0 and one -0.0 operand [it] may non-deterministically return either operand. Contrary to normal `nsz`
    /// semantics, if both operands have the same sign, the result must also have the same sign."
    pub(super) fn keeps_signs(&self, flags: FastMath) -> bool {
        flags.nsz && !self.rules.zero_result_may_flip()
    }

    /// `minnum`, `minimum`, `minimumnum` and their maxima. All of them put -0.0 below +0.0.
    pub fn extremum(&mut self, ty: &Type, name: &str, flags: FastMath, operands: [&Scalar; 2]) -> Result<Scalar> {
        let format = format_of(ty)?;
        let wanted = if name.starts_with("min") { Ordering::Less } else { Ordering::Greater };
        let is_lone = |[a, b]: [&Scalar; 2]| format.is_signalling(a.bits) && !format.is_nan(b.bits);
        // "Floating-point math operations are allowed to treat all NaNs as if they were quiet NaNs."
        let spreads_nan = match &name[3..] {
            "num" => {
                (is_lone(operands) || is_lone([operands[1], operands[0]]))
                    && operands.iter().all(|it| it.is_plain())
                    && self.choose(2) == 0
            }
            kind => kind == "imum",
        };
        let keeps_signs = self.keeps_signs(flags);
        let flags = FastMath { nsz: flags.nsz && !keeps_signs, ..flags };
        let result = self.float(Operation::math(format, flags), operands, |[a, b]| {
            let order = format.compare(a, b).map(|order| order.then((b & format.sign()).cmp(&(a & format.sign()))));
            let is_first = order.map_or(format.is_nan(a) == spreads_nan, |order| order == wanted);
            Ok(if is_first { a } else { b }.into())
        })?;
        let [a, b] = operands.map(|it| it.bits);
        if keeps_signs && result.is_plain() && format.is_zero(result.bits) {
            return Ok(match () {
                () if format.is_zero(a) && format.is_zero(b) && a != b => [a, b][self.choose(2)].into(),
                () if (a ^ b) & format.sign() == 0 && !format.is_nan(a) && !format.is_nan(b) => result,
                () => self.loosen(result, Unlisted::bits(format.sign()), "the sign of a zero under `nsz`"),
            });
        }
        // LangRef also says that `minnum` "may return either one if we compare +0.0 vs -0.0".
        if &name[3..] == "num" && operands.iter().all(|it| format.is_zero(it.bits)) && operands[0] != operands[1] {
            return Ok(self.loosen(result, Unlisted::bits(format.sign()), "the sign of a minimum of zeros"));
        }
        Ok(result)
    }

    pub fn float_intrinsic(&mut self, name: &str, site: &CallSite<'m>) -> Result<Option<Value>> {
        let Some(ty) = site.call.arguments.first().map(|it| self.type_of(it)) else { return Ok(None) };
        let (Ok(format), flags) = (format_of(ty), site.call.fast_math) else { return Ok(None) };
        let (math, bitwise, sign) = (Operation::math(format, flags), Operation::bitwise(format, flags), format.sign());
        // A `double` has more than twice the digits of the narrower formats, so rounding a root twice does no harm.
        let fits_host = format.width() <= Format::DOUBLE.width();
        Ok(Some(match name {
            "fabs" => self.floats(site, bitwise, |[a]| a & !sign)?,
            "copysign" => self.floats(site, bitwise, |[a, b]| a & !sign | b & sign)?,
            "arithmetic.fence" => self.floats(site, bitwise, |[a]| a)?,
            "canonicalize" => self.floats(site, math, |[a]| a)?,
            "sqrt" if fits_host => self.floats(site, math, |[a]| format.of_host(format.to_host(a).sqrt()))?,
            "fmod" => self.floats(site, math, |[a, b]| format.arithmetic(FloatOp::Rem, a, b))?,
            "fma" => self.floats(site, math, |[a, b, c]| format.fma(a, b, c))?,
            // "It is unspecified whether rounding will be performed between the multiplication and addition steps."
            "fmuladd" => self.each_lane([0, 1, 2].map(|index| &site.arguments[index]), |this, operands| {
                let [a, b, c] = operands.map(|it| it.bits);
                let unfused = |a, b, c| format.arithmetic(FloatOp::Add, format.arithmetic(FloatOp::Mul, a, b), c);
                let is_fused = format.fma(a, b, c) != unfused(a, b, c) && this.choose(2) == 1;
                this.float(math, operands, |[a, b, c]| {
                    Ok(if is_fused { format.fma(a, b, c) } else { unfused(a, b, c) }.into())
                })
            })?,
            "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" => self
                .each_lane([&site.arguments[0], &site.arguments[1]], |this, operands| {
                    this.extremum(ty, name, flags, operands)
                })?,
            "is.fpclass" => {
                let test = Operation { is_math: false, ..Operation::to_integer(format, FastMath::default(), 1) };
                self.floats(site, test, |[a]| u128::from(u128::from(format.class(a)) & site.scalar(1).bits != 0))?
            }
            "fptosi.sat" | "fptoui.sat" => {
                let width = self.width(site.ty)?;
                self.floats(site, Operation::to_integer(format, flags, width), |[a]| {
                    format.to_integer(a, width, name == "fptosi.sat").0
                })?
            }
            "ldexp" => {
                let width = self.width(self.type_of(&site.call.arguments[1]))?;
                self.each_lane([&site.arguments[0], &site.arguments[1]], |this, [value, exponent]| match () {
                    () if exponent.is_poison() => Ok(exponent.clone()),
                    () if !exponent.is_plain() => unmodelled("an undef exponent"),
                    () => {
                        // No format has exponents beyond these.
                        let exponent =
                            i32::try_from(signed(exponent.bits, width).clamp(-99_999, 99_999)).unwrap_or_default();
                        this.float(math, [value], |[a]| Ok(format.scale(a, exponent).into()))
                    }
                })?
            }
            _ => match (rounding(name), transcendental(name)) {
                (Some(round), _) if name.starts_with('l') => self.round_to_integer(site, format, round)?,
                (Some(round), _) => self.floats(site, math, |[a]| format.round(a, round))?,
                (_, Some(function)) if fits_host && self.world.is_none() => {
                    let last = &site.arguments[site.arguments.len() - 1];
                    self.each_lane([&site.arguments[0], last], |this, operands| {
                        this.float(math, operands, |[a, b]| {
                            Ok(format.of_host(function(format.to_host(a), format.to_host(b))).into())
                        })
                    })?
                }
                _ => return Ok(None),
            },
        }))
    }

    /// "If the rounded value is too large to be stored as the return type, the return value is a non-deterministic value."
    fn round_to_integer(&mut self, site: &CallSite<'m>, format: Format, round: Round) -> Result<Value> {
        let width = self.width(site.ty)?;
        let convert = |bits| format.to_integer(format.round(bits, round), width, true);
        self.each_lane([&site.arguments[0]], |this, operand| {
            let result = this.float(Operation::to_integer(format, site.call.fast_math, width), operand, |[a]| {
                Ok(convert(a).0.into())
            })?;
            Ok(if convert(operand[0].bits).1 {
                result
            } else {
                this.loosen(result, Unlisted::bits(ones(width)), "a rounding that overflows")
            })
        })
    }
}
