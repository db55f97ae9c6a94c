//! The floating-point intrinsics, by name.

use llrefine_ir::{CastOp, FastMath, Type};
use llrefine_smt::{FloatOp, Rounding, Term};

use super::math::Function;
use super::nan::Origin;
use super::number::{Kind, is_signalling};
use super::operation::Mode;
use super::positions;
use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{ChoiceKind, Lane, Value};

/// The types of an intrinsic's first argument and of its result.
#[derive(Clone, Copy)]
pub(super) struct Types<'t> {
    pub from: &'t Type,
    pub to: &'t Type,
}

/// The operation behind an intrinsic, or behind the constrained form of an instruction.
pub(super) fn ieee_operation(name: &str) -> Option<FloatOp> {
    Some(match name {
        "fadd" => FloatOp::Add,
        "fsub" => FloatOp::Sub,
        "fmul" => FloatOp::Mul,
        "fdiv" => FloatOp::Div,
        "frem" => FloatOp::Rem,
        "fma" => FloatOp::Fma,
        "sqrt" => FloatOp::Sqrt,
        "floor" => FloatOp::Round(Rounding::Down),
        "ceil" => FloatOp::Round(Rounding::Up),
        "trunc" => FloatOp::Round(Rounding::TowardZero),
        "round" => FloatOp::Round(Rounding::NearestAway),
        "roundeven" => FloatOp::Round(Rounding::NearestEven),
        _ => return None,
    })
}

pub(super) fn conversion(name: &str) -> Option<CastOp> {
    Some(match name {
        "fptrunc" | "fptrunc.round" => CastOp::FpTrunc,
        "fpext" => CastOp::FpExt,
        "fptoui" => CastOp::FpToUi,
        "fptosi" => CastOp::FpToSi,
        "uitofp" => CastOp::UiToFp,
        "sitofp" => CastOp::SiToFp,
        _ => return None,
    })
}

impl<'a> Encoder<'a, '_> {
    /// The result of a floating-point intrinsic, or `None` if the name is not one.
    pub fn float_intrinsic(
        &mut self,
        name: &str,
        site: &Site<'a>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Option<Value>> {
        let Some(first) = site.call.arguments.first() else { return Ok(None) };
        let types = Types { from: self.type_of(first), to: ty };
        if name == "fptrunc.round" || name.starts_with("experimental.constrained.") {
            return self.constrained(name, site, arguments, types);
        }
        if !matches!(types.from.scalar(), Type::Float(_)) || arguments.iter().any(Vec::is_empty) {
            return Ok(None);
        }
        self.float_operation(name, arguments, types, Mode::new(site.call.fast_math))
    }

    /// What the intrinsic `name` gives, for the library function with the same meaning. `last` is the result's last
    /// scalar type.
    pub fn float_function(
        &mut self,
        name: &str,
        arguments: &[Value],
        from: &Type,
        last: &Type,
        flags: FastMath,
    ) -> Result<Option<Value>> {
        self.float_operation(name, arguments, Types { from, to: last }, Mode::new(flags))
    }

    pub(super) fn float_operation(
        &mut self,
        name: &str,
        arguments: &[Value],
        types: Types<'_>,
        mode: Mode,
    ) -> Result<Option<Value>> {
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            return self.reduce(operation, arguments, types, mode);
        }
        let mut members: [Value; 2] = Default::default();
        for lanes in positions(arguments) {
            let Some(results) = self.float_lane(name, &lanes, types, mode)? else { return Ok(None) };
            members.iter_mut().zip(results).for_each(|(member, result)| member.push(result));
        }
        Ok(Some(members.concat()))
    }

    /// One position's lane for each member of the result.
    fn float_lane(&mut self, name: &str, lanes: &[Lane], types: Types<'_>, mode: Mode) -> Result<Option<Value>> {
        let (t, a) = (self.t, lanes[0]);
        if let Some(op) = conversion(name) {
            return Ok(Some(vec![self.convert(op, a, types.from, types.to, mode)?]));
        }
        let kind = Kind::of(types.from)?;
        let width = types.to.lanes().last().map_or(0, |scalar| self.context.layout.width(scalar));
        if let Some(op) = ieee_operation(name) {
            return Ok(Some(vec![self.arithmetic(op, kind, lanes, mode)?]));
        }
        if name == "hypot"
            && let Some(root) = self.by_pythagoras(kind, lanes, mode)?
        {
            return Ok(Some(vec![root]));
        }
        Ok(Some(vec![match name {
            "fabs" | "copysign" => self.copy_sign(kind, a, lanes.get(1).copied(), mode.flags),
            "arithmetic.fence" => self.arithmetic_fence(kind, a, mode.flags),
            "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" => {
                self.extremum(name, kind, [a, lanes[1]], mode)
            }
            "rint" | "nearbyint" => {
                let operand = self.take(kind, a, mode);
                let number =
                    mode.rounded(t, |rounding| t.float(FloatOp::Round(rounding), kind.format, &[operand.bits]));
                self.give(kind, number, Origin::new(kind.format, &[operand]), mode)
            }
            "lrint" | "llrint" => self.nearest_integer(kind, a, width, mode),
            "lround" | "llround" => {
                self.nearest_integer(kind, a, width, Mode { rounding: Rounding::NearestAway, dynamic: None, ..mode })
            }
            "fptosi.sat" | "fptoui.sat" => self.saturating(kind, a, width, name == "fptosi.sat"),
            "is.fpclass" => {
                let Some(classes) = t.as_u64(lanes[1].bits) else { return Ok(None) };
                Lane::new(t.to_bv(self.float_in_class(a.bits, types.from, (classes & 0x3ff) as u16)?), a.poison)
            }
            "canonicalize" => {
                let operand = self.take(kind, a, mode);
                let why = "`llvm.canonicalize` may be left out where a signalling NaN only meets other operations";
                self.approximate(is_signalling(t, kind.format, operand.bits), why);
                let number = self.flush_always(kind.format, operand.bits);
                self.give(kind, number, Origin::new(kind.format, &[operand]), Mode { constrained: true, ..mode })
            }
            "fmuladd" => self.multiply_add(kind, lanes, mode)?,
            "ldexp" => self.scale(kind, a, lanes[1], mode),
            "frexp" => return Ok(Some(self.decompose(kind, a, width, mode).into())),
            "modf" => return Ok(Some(self.split_integral(kind, a, mode).into())),
            "sincos" if !mode.constrained => {
                let both = ["sin", "cos"].into_iter().filter_map(Function::named);
                return Ok(Some(both.map(|function| self.math(function, kind, lanes, mode)).collect()));
            }
            _ => match Function::named(name)
                .filter(|_| mode.dynamic.is_none() && mode.rounding == Rounding::NearestEven)
            {
                Some(function) => self.math_or_identity(function, kind, lanes, mode),
                None => return Ok(None),
            },
        }]))
    }

    /// `llvm.fmuladd`, which may or may not round the product.
    fn multiply_add(&mut self, kind: Kind, lanes: &[Lane], mode: Mode) -> Result<Lane> {
        let t = self.t;
        let fused = |this: &mut Self| this.arithmetic(FloatOp::Fma, kind, lanes, mode);
        let separate = |this: &mut Self| {
            let product = this.arithmetic(FloatOp::Mul, kind, &lanes[..2], mode)?;
            this.arithmetic(FloatOp::Add, kind, &[product, lanes[2]], mode)
        };
        let bits: Vec<_> = lanes.iter().map(|lane| kind.unpack(t, lane.bits)).collect();
        let sum = t.float(FloatOp::Add, kind.format, &[t.float(FloatOp::Mul, kind.format, &bits[..2]), bits[2]]);
        let whole = t.float(FloatOp::Fma, kind.format, &bits);
        let is_fused = match [whole, sum].map(|number| self.target_computes(kind, number)) {
            _ if whole == sum => Term::TRUE,
            [true, false] if self.follows_target() => Term::TRUE,
            [false, true] if self.follows_target() => Term::FALSE,
            _ => self.choose(ChoiceKind::Other, whole, Term::TRUE),
        };
        Ok(match is_fused {
            Term::TRUE => fused(self)?,
            Term::FALSE => separate(self)?,
            _ => Lane::select(t, is_fused, fused(self)?, separate(self)?),
        })
    }

    /// The lanes in order. `reassoc` licenses any other order.
    fn reduce(&mut self, name: &str, arguments: &[Value], types: Types<'_>, mode: Mode) -> Result<Option<Value>> {
        let (kind, lanes) = (Kind::of(types.to)?, arguments.concat());
        let mut result =
            self.flagged(kind, lanes[0], FastMath { nsz: mode.flags.nsz && lanes.len() == 1, ..mode.flags });
        for &lane in &lanes[1..] {
            result = match name {
                "fadd" => self.arithmetic(FloatOp::Add, kind, &[result, lane], mode)?,
                "fmul" => self.arithmetic(FloatOp::Mul, kind, &[result, lane], mode)?,
                "fmin" | "fmax" => self.extremum(&format!("{}num", &name[1..]), kind, [result, lane], mode),
                "fminimum" | "fmaximum" | "fminimumnum" | "fmaximumnum" => {
                    self.extremum(&name[1..], kind, [result, lane], mode)
                }
                _ => return Ok(None),
            };
        }
        Ok(Some(vec![result]))
    }
}
