//! `select` and `freeze`.

use llrefine_ir::{FastMath, Operand, Type};

use crate::bits::{index, ones};
use crate::machine::Machine;
use crate::stop::{Result, cause};
use crate::value::{LISTED_BITS, Scalar, Unlisted, Value};

impl<'m> Machine<'m, '_> {
    pub(super) fn select(
        &mut self,
        ty: &'m Type,
        fast_math: FastMath,
        condition: &'m Operand,
        arms: [&'m Operand; 2],
    ) -> Result<Value> {
        let mut value = self.lanewise(ty, [condition, arms[0], arms[1]], |this, [condition, then, otherwise]| {
            Ok(this.select_lane(condition, then, otherwise))
        })?;
        self.flag_value(ty, &mut value, fast_math)?;
        Ok(value)
    }

    pub fn select_lane(&mut self, condition: &Scalar, then: &Scalar, otherwise: &Scalar) -> Scalar {
        let arm = |holds| if holds { then } else { otherwise };
        if condition.is_plain() && then.is_plain() && otherwise.is_plain() {
            return arm(condition.bits == 1).clone();
        }
        if condition.is_poison() {
            return condition.clone();
        }
        let ways: Vec<_> = condition.members().iter().map(|it| it.bits == 1).collect();
        let poison = [then, otherwise].into_iter().find(|it| it.is_poison());
        if let Some(poison) = poison.filter(|_| {
            ways.iter().any(|&way| self.rules.select_is_poison(way, then.is_poison(), otherwise.is_poison()))
        }) {
            return poison.clone();
        }
        if ways.iter().any(|&way| arm(way).is_poison()) {
            return self.poison(cause("", "the chosen arm is poison"));
        }
        let (result, unlisted) = (Scalar::union(ways.iter().map(|&way| arm(way))), condition.unlisted());
        let (x, y) = (then.unlisted(), otherwise.unlisted());
        let reaches = |way| (x.poison || y.poison) && self.rules.select_is_poison(way, x.poison, y.poison);
        if unlisted.bits == 0 && !unlisted.poison && !ways.iter().any(|&way| reaches(way)) {
            return result;
        }
        let is_same_object = then.provenance == otherwise.provenance;
        let more = Unlisted {
            bits: then.varying() | otherwise.varying() | then.bits ^ otherwise.bits | u128::from(!is_same_object),
            undef: unlisted.undef || x.undef || y.undef || then.is_undef() || otherwise.is_undef(),
            poison: unlisted.poison || x.poison || y.poison || poison.is_some(),
        };
        self.loosen(result, more, "a condition with too many members to list")
    }

    /// "If the argument is `undef` or `poison`, `freeze` returns an arbitrary, but fixed, value."
    pub(super) fn freeze(&mut self, ty: &'m Type, value: &'m Operand) -> Result<Value> {
        let mut value = self.operand(value)?;
        if value.iter().all(Scalar::is_plain) {
            return Ok(value);
        }
        self.require_untied(&value)?;
        for (lane, (scalar, (_, width))) in value.iter_mut().zip(self.lanes(ty)?).enumerate() {
            let (members, unlisted) = (scalar.members(), scalar.unlisted());
            let (picked, free) = match () {
                () if scalar.is_poison() && width <= LISTED_BITS => {
                    ((self.choose(index(ones(width)) + 1) as u128).into(), 0)
                }
                () if scalar.is_poison() => {
                    ((self.host.arbitrary(self.frame.site, lane) & ones(width)).into(), ones(width))
                }
                () if unlisted == Unlisted::NONE || !self.config.covers_all => {
                    (members[self.choose(members.len())], unlisted.bits)
                }
                () => (members[0], if unlisted.poison { ones(width) } else { unlisted.bits }),
            };
            *scalar = picked.into();
            if free != 0 {
                *scalar =
                    self.loosen(picked.into(), Unlisted::bits(free), "a `freeze` with too many alternatives to list");
            }
        }
        Ok(value)
    }
}
