//! Floating-point instructions, with "Behavior of Floating-Point NaN values" and "Fast-Math Flags".

use std::cmp::Ordering;

use llrefine_ir::{CastOp, FastMath, Flags, FloatOp, FloatPredicate, Operand, Type};

use crate::bits::{ones, sign_bit};
use crate::ieee::Format;
use crate::machine::{Computed, Fault, Machine, poison_if};
use crate::stop::{Result, unmodelled};
use crate::value::{Member, Scalar, Unlisted, Value};

pub(crate) fn format_of(ty: &Type) -> Result<Format> {
    let format = if let Type::Float(kind) = ty.scalar() { Format::new(*kind) } else { None };
    format.map_or_else(|| unmodelled(format!("arithmetic on {ty}")), Ok)
}

/// How an operation treats its floats.
#[derive(Clone, Copy)]
pub(crate) struct Operation {
    pub operands: Format,
    /// `None` if the result is an integer of `width` bits.
    pub result: Option<Format>,
    pub width: u32,
    pub flags: FastMath,
    /// It is a "floating-point math operation", which picks the bits of a NaN. `fneg` and `fabs` are not.
    pub is_math: bool,
}

impl Operation {
    pub fn math(format: Format, flags: FastMath) -> Self {
        Self { operands: format, result: Some(format), width: format.width(), flags, is_math: true }
    }

    pub fn bitwise(format: Format, flags: FastMath) -> Self {
        Self { is_math: false, ..Self::math(format, flags) }
    }

    pub fn to_integer(format: Format, flags: FastMath, width: u32) -> Self {
        Self { result: None, width, ..Self::math(format, flags) }
    }

    /// "If an argument is a nan, or the result would be a nan, it produces a poison value instead", and so for `ninf`.
    fn check(self, format: Format, bits: u128) -> std::result::Result<(), Fault> {
        poison_if(self.flags.nnan && format.is_nan(bits), "nnan", "an operand or the result is a NaN")?;
        poison_if(self.flags.ninf && format.is_infinite(bits), "ninf", "an operand or the result is infinite")
    }

    fn checked<const N: usize>(self, operands: [u128; N], compute: impl Fn([u128; N]) -> Computed) -> Computed {
        operands.iter().try_for_each(|&bits| self.check(self.operands, bits))?;
        let bits = compute(operands)?.bits;
        let Some(format) = self.result else { return Ok(bits.into()) };
        self.check(format, bits)?;
        Ok(if self.is_math && format.is_nan(bits) { format.preferred_nan() } else { bits }.into())
    }
}

impl<'m> Machine<'m, '_> {
    /// Runs one lane of an operation on floats.
    pub fn float<const N: usize>(
        &mut self,
        it: Operation,
        operands: [&Scalar; N],
        compute: impl Fn([u128; N]) -> Computed,
    ) -> Result<Scalar> {
        let (flags, mode) = (it.flags, self.program.float_mode(self.frame.site.function));
        let is_flushing = it.is_math && mode.flushes;
        // "A floating-point operation must treat any input denormal value as zero." LLVM drops an operation that could
        // only flush, so this is certain only where the result is no float. There the zero's sign does not matter.
        if is_flushing
            && it.result.is_none()
            && mode.flushes_operands[usize::from(it.operands.width() == 32)]
            && let Some(position) = operands.iter().position(|own| own.is_plain() && it.operands.is_subnormal(own.bits))
        {
            let (zero, mut flushed) = (Scalar::default(), operands);
            flushed[position] = &zero;
            return self.float(it, flushed, compute);
        }
        let is_odd = |bits| is_flushing && it.operands.is_subnormal(bits) || !it.operands.is_canonical(bits);
        if operands.iter().any(|operand| operand.members().iter().any(|member| is_odd(member.bits))) {
            return unmodelled("a subnormal under `denormal-fp-math`, or a non-canonical `x86_fp80`");
        }
        let mut result = if operands.iter().all(|it| it.is_plain()) {
            let mut bits = operands.map(|it| it.bits);
            for operand in bits.iter_mut().filter(|bits| flags.nsz && it.operands.is_zero(**bits)) {
                *operand ^= it.operands.sign() * self.choose(2) as u128;
            }
            let result = self.apply([], || (0, false), |[]| it.checked(bits, &compute))?;
            match it.result.filter(|_| result.is_plain()) {
                Some(format) => self.settle(it, format, result.bits, &bits).into(),
                None => result,
            }
        } else {
            let may_be_poison = flags.nnan || flags.ninf;
            let members = |members: [Member; N]| it.checked(members.map(|it| it.bits), &compute);
            let result = self.apply(operands, || (ones(it.width), may_be_poison), members)?;
            let undef = operands.iter().any(|it| it.is_undef());
            self.loosen(result, Unlisted { bits: ones(it.width), undef, poison: false }, "floats with many members")
        };
        let may_flush = is_flushing && it.result.is_some_and(|format| format.is_subnormal(result.bits));
        let rewrites = flags.reassoc || flags.arcp || flags.contract || flags.afn;
        if may_flush || rewrites || mode.is_lax {
            let anything =
                Unlisted { bits: ones(it.width), undef: false, poison: flags.nnan || flags.ninf || !rewrites };
            result = self.loosen(result, anything, "a licence to rewrite floats");
        }
        Ok(result)
    }

    /// Picks the sign of a zero under `nsz`, and the bits of a NaN.
    fn settle(&mut self, it: Operation, format: Format, bits: u128, operands: &[u128]) -> u128 {
        if it.flags.nsz && format.is_zero(bits) && self.rules.zero_result_may_flip() {
            return bits ^ (format.sign() * self.choose(2) as u128);
        }
        if !it.is_math || !format.is_nan(bits) {
            return bits;
        }
        let (from, to, quiet) = (it.operands.fraction(), format.fraction(), 1 << (format.fraction() - 1));
        let mut candidates = vec![bits];
        for operand in operands.iter().filter(|&&bits| it.operands.is_nan(bits)) {
            // A conversion keeps the high bits of a payload.
            let payload = (operand & ones(from)) << to.saturating_sub(from) >> from.saturating_sub(to);
            candidates.push(bits | payload);
            candidates.extend((payload != 0).then_some(bits & !quiet | payload));
        }
        candidates.sort_unstable_by_key(|&candidate| candidate ^ quiet);
        candidates.dedup();
        let way = self.choose(2 * candidates.len());
        candidates[way / 2] | (format.sign() * (way % 2) as u128)
    }

    /// Applies the fast-math flags of a `phi`, a `select` or a call to its result.
    #[inline]
    pub fn flag_value(&mut self, ty: &'m Type, value: &mut Value, flags: FastMath) -> Result<()> {
        if flags == FastMath::default() {
            return Ok(());
        }
        for (scalar, (ty, _)) in value.iter_mut().zip(self.lanes(ty)?) {
            *scalar = self.float(Operation::bitwise(format_of(ty)?, flags), [scalar], |[bits]| Ok(bits.into()))?;
        }
        Ok(())
    }

    /// Lets a result be any other, as one that need only be near would be.
    pub fn approximate(&mut self, ty: &'m Type, value: &mut Value, latitude: &'static str) -> Result<()> {
        for (scalar, (_, width)) in value.iter_mut().zip(self.lanes(ty)?) {
            *scalar = self.loosen(scalar.clone(), Unlisted::bits(ones(width)), latitude);
        }
        Ok(())
    }

    pub fn float_arithmetic(
        &mut self,
        ty: &Type,
        op: FloatOp,
        flags: FastMath,
        operands: [&Scalar; 2],
    ) -> Result<Scalar> {
        let format = format_of(ty)?;
        self.float(Operation::math(format, flags), operands, |[a, b]| Ok(format.arithmetic(op, a, b).into()))
    }

    pub(super) fn float_binary(
        &mut self,
        ty: &Type,
        op: FloatOp,
        flags: FastMath,
        operands: [&'m Operand; 2],
    ) -> Result<Value> {
        self.lanewise(ty, operands, |this, operands| this.float_arithmetic(ty, op, flags, operands))
    }

    /// "The value produced is a copy of the operand with its sign bit flipped."
    pub(super) fn fneg(&mut self, ty: &Type, flags: FastMath, value: &'m Operand) -> Result<Value> {
        let format = format_of(ty)?;
        self.lanewise(ty, [value], |this, operand| {
            this.float(Operation::bitwise(format, flags), operand, |[bits]| Ok((bits ^ format.sign()).into()))
        })
    }

    pub(super) fn fcmp(
        &mut self,
        ty: &Type,
        predicate: FloatPredicate,
        flags: FastMath,
        operands: [&'m Operand; 2],
    ) -> Result<Value> {
        let format = format_of(self.type_of(operands[0]))?;
        let holds = |[a, b]: [u128; 2]| match format.compare(a, b) {
            Some(Ordering::Less) => predicate.less,
            Some(Ordering::Equal) => predicate.equal,
            Some(Ordering::Greater) => predicate.greater,
            None => predicate.unordered,
        };
        // The sign of a zero makes no difference to a comparison.
        let operation = Operation::to_integer(format, FastMath { nsz: false, ..flags }, 1);
        self.lanewise(ty, operands, |this, operands| {
            this.float(operation, operands, |bits| Ok(u128::from(holds(bits)).into()))
        })
    }

    pub(super) fn float_cast(
        &mut self,
        ty: &Type,
        op: CastOp,
        flags: Flags,
        fast_math: FastMath,
        value: &'m Operand,
    ) -> Result<Value> {
        let source = self.type_of(value);
        let (from, to) = (self.width(source)?, self.width(ty)?);
        self.lanewise(ty, [value], |this, operand| match op {
            CastOp::UiToFp | CastOp::SiToFp => {
                let format = format_of(ty)?;
                let converted = this.apply(
                    operand,
                    || (ones(to), flags.nneg),
                    |[Member { bits, .. }]| {
                        poison_if(flags.nneg && bits >= sign_bit(from), "nneg", "the operand is negative")?;
                        Ok(format.of_integer(bits, from, op == CastOp::SiToFp).into())
                    },
                )?;
                if fast_math == FastMath::default() {
                    return Ok(converted);
                }
                // "If the `nsz` flag is set and the input value is 0, the sign bit of the result is non-deterministic."
                this.float(Operation::bitwise(format, fast_math), [&converted], |[bits]| Ok(bits.into()))
            }
            // "If the value cannot fit in `ty2`, the result is a poison value."
            CastOp::FpToUi | CastOp::FpToSi => {
                let format = format_of(source)?;
                let result = this.float(Operation::to_integer(format, fast_math, to), operand, |[bits]| {
                    let (number, fits) = format.to_integer(bits, to, op == CastOp::FpToSi);
                    poison_if(!fits, "", "the number does not fit in the integer")?;
                    Ok(number.into())
                })?;
                let is_loose = operand[0].unlisted() != Unlisted::NONE;
                Ok(if is_loose {
                    this.loosen(result, Unlisted { poison: true, ..Unlisted::NONE }, "floats with many members")
                } else {
                    result
                })
            }
            _ => {
                let (format, result) = (format_of(source)?, format_of(ty)?);
                let operation = Operation { operands: format, ..Operation::math(result, fast_math) };
                this.float(operation, operand, |[bits]| Ok(format.convert(bits, result).into()))
            }
        })
    }
}
