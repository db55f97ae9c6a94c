//! The intrinsics that rearrange or number the lanes of vectors, and `llvm.vscale`.

use llrefine_ir::Type;
use llrefine_semantics::Axis;
use llrefine_smt::{Sort, Term};

use crate::Assumption;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::value::any_poison;
use crate::{Lane, Role, Value};

impl Encoder<'_, '_> {
    /// `vscale`, in functions that have no scalable values. In the others it has been replaced by a constant.
    pub fn vscale(&mut self) -> Term {
        let t = self.t;
        self.assume(Assumption::SmallVscale);
        let any = self.context.observe("vscale".into(), Role::Integer, &[], Sort::Bv(32));
        let vscale = match self.context.reading.of(Axis::VSCALE).is_power_of_two() {
            true => t.shl(t.int(32, 1), t.zext(t.trunc(any, 5), 32)),
            false => t.ite(t.is_zero(any), t.int(32, 1), any),
        };
        if let Some((least, greatest)) = self.function().attributes.function.vscale_range {
            let is_power = t.is_zero(t.bvand(vscale, t.sub(vscale, t.int(32, 1))));
            let [least, greatest] = [least, greatest.unwrap_or(u32::MAX)].map(|bound| t.int(32, bound.into()));
            let within = t.all([is_power, t.ule(least, vscale), t.ule(vscale, greatest)]);
            self.ub(t.not(within), "", "`vscale` is outside the function's `vscale_range`");
        }
        vscale
    }

    /// The result of a vector intrinsic, or `None` if the name is not one.
    pub fn vector_intrinsic(&mut self, name: &str, arguments: &[Value], ty: &Type) -> Result<Option<Value>> {
        let (t, width, count) = (self.t, self.context.layout.width(ty.scalar()), self.context.lanes(ty)?.len());
        let position = || usize::try_from(t.as_u64(arguments.last()?.first()?.bits)?).ok();
        let range = |len: usize| position().map(|start| start..start.saturating_add(len));
        let numbers = |width| (0..).take(count).map(move |index| t.int(width, index));
        let factor = |prefix: &str| name.strip_prefix(prefix)?.parse::<usize>().ok();
        if let Some(factor) = factor("vector.interleave") {
            return Ok(Some((0..count).map(|index| arguments[index % factor][index / factor]).collect()));
        }
        if let Some(factor) = factor("vector.deinterleave") {
            let part = |start| arguments[0].iter().copied().skip(start).step_by(factor);
            return Ok(Some((0..factor).flat_map(part).collect()));
        }
        Ok(Some(match name {
            "vscale" => {
                let vscale = self.vscale();
                let bits = t.resize(vscale, width, false);
                vec![Lane::new(bits, self.poison(t.ne(t.resize(bits, 32, false), vscale), "", "`vscale` does not fit"))]
            }
            "stepvector" => numbers(width).map(Lane::defined).collect(),
            "vector.reverse" => arguments[0].iter().rev().copied().collect(),
            "vector.extract" | "vector.splice.left" => {
                let lanes = arguments[..arguments.len() - 1].concat();
                range(count).and_then(|range| lanes.get(range)).map_or(self.poison_value(ty)?, <[Lane]>::to_vec)
            }
            "vector.splice.right" => match position().and_then(|shift| count.checked_sub(shift)) {
                Some(start) => arguments[..2].concat()[start..][..count].to_vec(),
                None => self.poison_value(ty)?,
            },
            "vector.insert" => match range(arguments[1].len()).filter(|range| range.end <= count) {
                Some(range) => [&arguments[0][..range.start], &arguments[1], &arguments[0][range.end..]].concat(),
                None => self.poison_value(ty)?,
            },
            "get.active.lane.mask" => {
                let (base, limit) = (arguments[0][0], arguments[1][0]);
                let wide = t.width(base.bits) + 16;
                let is_active = |index| t.ult(t.add(t.zext(base.bits, wide), index), t.zext(limit.bits, wide));
                numbers(wide)
                    .map(|index| Lane::new(t.to_bv(is_active(index)), t.or(base.poison, limit.poison)))
                    .collect()
            }
            "experimental.cttz.elts" if arguments[0].len().ilog2() < width => {
                let (lanes, number) = (&arguments[0], |index: usize| t.int(width, index as u128));
                let first = |rest, (index, lane): (usize, &Lane)| t.ite(t.is_zero(lane.bits), rest, number(index));
                let bits = lanes.iter().enumerate().rev().fold(number(lanes.len()), first);
                let empty = t.and(t.to_bool(arguments[1][0].bits), t.eq(bits, number(lanes.len())));
                vec![Lane::new(bits, t.or(any_poison(t, lanes), self.poison(empty, "true", "every lane is zero")))]
            }
            _ => return Ok(None),
        }))
    }
}
