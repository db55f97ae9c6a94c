//! The intrinsics on integers and their vectors.

use llrefine_ir::{BinaryOp, Flags, Type};
use llrefine_smt::{Bv, Term, Terms};

use crate::encoder::Encoder;
use crate::ops::integer::shifts_too_far;
use crate::stop::Result;
use crate::value::{any_poison, join, split};
use crate::{ChoiceKind, Lane, Value};

/// An associative operation, by the name that `llvm.vector.reduce.*` gives it.
pub(crate) fn combine(t: &Terms, name: &str, a: Term, b: Term) -> Option<Term> {
    Some(match name {
        "add" => t.add(a, b),
        "mul" => t.mul(a, b),
        "and" => t.bvand(a, b),
        "or" => t.bvor(a, b),
        "xor" => t.bvxor(a, b),
        // The operands are ordered so that the two spellings give one term.
        "smax" | "smin" | "umax" | "umin" => {
            let (a, b) = (a.min(b), a.max(b));
            let less = if name.starts_with('s') { t.slt(a, b) } else { t.ult(a, b) };
            if name.ends_with("max") { t.ite(less, b, a) } else { t.ite(less, a, b) }
        }
        _ => return None,
    })
}

/// The result of `sadd`, `umul` and the like, and when it overflows.
fn checked(t: &Terms, name: &str, a: Term, b: Term) -> Option<(Term, Term)> {
    Some(match name {
        "sadd" => (t.add(a, b), t.sadd_overflows(a, b)),
        "uadd" => (t.add(a, b), t.uadd_overflows(a, b)),
        "ssub" => (t.sub(a, b), t.ssub_overflows(a, b)),
        "usub" => (t.sub(a, b), t.usub_overflows(a, b)),
        "smul" => (t.mul(a, b), t.smul_overflows(a, b)),
        "umul" => (t.mul(a, b), t.umul_overflows(a, b)),
        "sshl" => (t.shl(a, b), t.ne(t.ashr(t.shl(a, b), b), a)),
        "ushl" => (t.shl(a, b), t.ne(t.lshr(t.shl(a, b), b), a)),
        _ => return None,
    })
}

/// The least value if `negative` holds, or else the greatest.
fn signed_limit(t: &Terms, negative: Term, width: u32) -> Term {
    t.ite(negative, t.constant(Bv::signed_min(width)), t.constant(Bv::signed_max(width)))
}

/// Narrows a value, with saturation. Also says when it does not fit.
pub(crate) fn saturate(t: &Terms, wide: Term, width: u32, signed: bool) -> (Term, Term) {
    let narrow = t.trunc(wide, width);
    let overflows = t.ne(t.resize(narrow, t.width(wide), signed), wide);
    let limit = if signed { signed_limit(t, t.is_negative(wide), width) } else { t.ones(width) };
    (t.ite(overflows, limit, narrow), overflows)
}

fn funnel_shift(t: &Terms, left: bool, high: Term, low: Term, amount: Term) -> Term {
    let width = t.width(high);
    if width == 1 {
        return if left { high } else { low };
    }
    let full = t.int(width, width.into());
    let amount = t.urem(amount, full);
    let rest = t.sub(full, amount);
    let (up, down) = if left { (amount, rest) } else { (rest, amount) };
    t.bvor(t.shl(high, up), t.lshr(low, down))
}

/// The sum of lanes that are all extended from one bit, in the form that `ctpop` has.
fn sum_of_flags(t: &Terms, lanes: &[Lane]) -> Option<Term> {
    let width = t.width(lanes[0].bits);
    let is_extended = |signed| lanes.iter().all(|lane| t.resize(t.trunc(lane.bits, 1), width, signed) == lane.bits);
    let signed = [false, true].into_iter().find(|&signed| width > 1 && is_extended(signed))?;
    let count = t.resize(t.popcount(join(t, lanes.iter().map(|lane| t.trunc(lane.bits, 1)))), width, false);
    Some(if signed { t.neg(count) } else { count })
}

impl Encoder<'_, '_> {
    /// The result of an integer intrinsic, or `None` if the name is not one.
    pub fn integer_intrinsic(&mut self, name: &str, arguments: &[Value], ty: &Type) -> Result<Option<Value>> {
        let t = self.t;
        let Some(first) = arguments.first().filter(|first| !first.is_empty()) else { return Ok(None) };
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            let fold = || first[1..].iter().try_fold(first[0].bits, |sum, lane| combine(t, operation, sum, lane.bits));
            let bits = (operation == "add").then(|| sum_of_flags(t, first)).flatten().or_else(fold);
            return Ok(bits
                .filter(|_| !operation.starts_with('f'))
                .map(|bits| vec![Lane::new(bits, any_poison(t, first))]));
        }
        if let Some(operation) = name.strip_suffix(".with.overflow") {
            let (mut results, mut flags) = (Vec::new(), Vec::new());
            for (a, b) in first.iter().zip(&arguments[1]) {
                let Some((bits, overflows)) = checked(t, operation, a.bits, b.bits) else { return Ok(None) };
                results.push(Lane::new(bits, t.or(a.poison, b.poison)));
                flags.push(Lane::new(t.to_bv(overflows), t.or(a.poison, b.poison)));
            }
            return Ok(Some([results, flags].concat()));
        }
        let (Type::Int(width), false) = (ty.scalar(), arguments.iter().any(Vec::is_empty)) else { return Ok(None) };
        let lane = |index: usize| {
            // A scalar argument, such as a flag or a scale, applies to every lane.
            let lanes: Vec<_> = arguments.iter().map(|argument| argument[index.min(argument.len() - 1)]).collect();
            let result = self.integer_lane(name, &lanes, *width)?;
            Some(result.or_poison(t, any_poison(t, &lanes)))
        };
        Ok((0..first.len()).map(lane).collect())
    }

    fn integer_lane(&mut self, name: &str, lanes: &[Lane], width: u32) -> Option<Lane> {
        let (t, a) = (self.t, lanes[0].bits);
        let b = lanes.get(1).map_or(a, |lane| lane.bits);
        let flagged = |condition| t.and(t.to_bool(b), condition);
        Some(match name {
            "smax" | "smin" | "umax" | "umin" => Lane::defined(combine(t, name, a, b)?),
            "abs" => {
                let least = flagged(t.eq(a, t.constant(Bv::signed_min(width))));
                Lane::new(
                    t.ite(t.is_negative(a), t.neg(a), a),
                    self.poison(least, "true", "the operand is the least value"),
                )
            }
            "ctlz" | "cttz" => {
                let bits = if name == "ctlz" { t.leading_zeros(a) } else { t.trailing_zeros(a) };
                Lane::new(bits, self.poison(flagged(t.is_zero(a)), "true", "the operand is zero"))
            }
            "ctpop" => Lane::defined(t.popcount(a)),
            "bswap" => Lane::defined(join(t, split(t, a, 8).into_iter().rev())),
            "bitreverse" => Lane::defined(join(t, split(t, a, 1).into_iter().rev())),
            "fshl" | "fshr" => Lane::defined(funnel_shift(t, name == "fshl", a, b, lanes[2].bits)),
            "clmul" => {
                let partial = |bit: u32| t.ite(t.bit(b, bit), t.shl(a, t.int(width, bit.into())), t.zero(width));
                Lane::defined((0..width).map(partial).fold(t.zero(width), |sum, part| t.bvxor(sum, part)))
            }
            "pext" => {
                let take = |low, bit| t.ite(t.bit(b, bit), t.trunc(t.concat(low, t.extract(a, bit, bit)), width), low);
                Lane::defined((0..width).rev().fold(t.zero(width), take))
            }
            "pdep" => {
                let place = |rest: &mut Term, bit| {
                    let next = t.ite(t.bit(b, bit), t.extract(t.zext(*rest, width + 1), width, 1), *rest);
                    Some(t.bvand(t.extract(b, bit, bit), t.trunc(std::mem::replace(rest, next), 1)))
                };
                Lane::defined(join(t, (0..width).scan(a, place)))
            }
            "smulh" | "umulh" => {
                let [a, b] = [a, b].map(|bits| t.resize(bits, 2 * width, name == "smulh"));
                Lane::defined(t.extract(t.mul(a, b), 2 * width - 1, width))
            }
            "masked.sdiv" => self.masked_division(BinaryOp::SDiv, lanes),
            "masked.srem" => self.masked_division(BinaryOp::SRem, lanes),
            "masked.udiv" => self.masked_division(BinaryOp::UDiv, lanes),
            "masked.urem" => self.masked_division(BinaryOp::URem, lanes),
            "scmp" | "ucmp" => {
                let less = if name == "scmp" { t.slt(a, b) } else { t.ult(a, b) };
                Lane::defined(t.ite(t.eq(a, b), t.zero(width), t.ite(less, t.ones(width), t.int(width, 1))))
            }
            "sadd.sat" | "ssub.sat" | "sshl.sat" | "uadd.sat" | "usub.sat" | "ushl.sat" => {
                let (bits, overflows) = checked(t, &name[..4], a, b)?;
                let limit = match name {
                    "usub.sat" => t.zero(width),
                    "uadd.sat" | "ushl.sat" => t.ones(width),
                    _ => signed_limit(t, t.is_negative(a), width),
                };
                let too_far = self.flag(name.contains("shl"), "", "the shift amount is not below the width", |t| {
                    shifts_too_far(t, b)
                });
                Lane::new(t.ite(overflows, limit, bits), too_far)
            }
            "smul.fix" | "umul.fix" | "sdiv.fix" | "udiv.fix" | "smul.fix.sat" | "umul.fix.sat" | "sdiv.fix.sat"
            | "udiv.fix.sat" => self.fixed_point(name, lanes, width)?,
            _ => return None,
        })
    }

    /// A lane that is off divides by one, and gives poison. A poison mask may stand for one that is on.
    fn masked_division(&mut self, op: BinaryOp, lanes: &[Lane]) -> Lane {
        let (t, mask) = (self.t, lanes[2]);
        let is_on = t.or(mask.poison, t.to_bool(mask.bits));
        let divisor = Lane::select(t, is_on, lanes[1], Lane::defined(t.int(t.width(lanes[1].bits), 1)));
        self.binary(op, Flags::default(), lanes[0], divisor)
            .or_poison(t, self.poison(t.not(is_on), "", "the lane is off"))
    }

    /// LangRef leaves the direction of rounding open, and makes overflow without saturation UB.
    fn fixed_point(&mut self, name: &str, lanes: &[Lane], width: u32) -> Option<Lane> {
        let (t, signed, wide) = (self.t, name.starts_with('s'), 2 * width + 2);
        let scale = t.int(wide, t.as_u64(lanes[2].bits)?.into());
        let [a, b] = [lanes[0].bits, lanes[1].bits].map(|bits| t.resize(bits, wide, signed));
        let (floor, exact) = if name.contains("mul") {
            let product = t.mul(a, b);
            let floor = t.ashr(product, scale);
            (floor, t.eq(t.shl(floor, scale), product))
        } else {
            self.check_division(false, lanes[0], lanes[1]);
            let dividend = t.shl(a, scale);
            let exact = t.is_zero(t.srem(dividend, b));
            let rounded_up = t.and(t.not(exact), t.xor(t.is_negative(a), t.is_negative(b)));
            (t.sub(t.sdiv(dividend, b), t.zext(t.to_bv(rounded_up), wide)), exact)
        };
        let up = t.and(t.not(exact), self.choose(ChoiceKind::Other, floor, Term::FALSE));
        let rounded = t.add(floor, t.zext(t.to_bv(up), wide));
        let (bits, overflows) = saturate(t, rounded, width, signed);
        if name.ends_with(".sat") {
            return Some(Lane::defined(bits));
        }
        self.ub(t.and(overflows, t.not(any_poison(t, lanes))), "", "the result does not fit the fixed-point type");
        Some(Lane::defined(t.trunc(rounded, width)))
    }
}
