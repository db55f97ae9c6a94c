//! The attributes that a user has defined by a function.

use llrefine_ir::{Condition, Type};
use llrefine_smt::Term;

use crate::attributes::Constrained;
use crate::encoder::Encoder;
use crate::operation::Meaning;
use crate::stop::{Result, unsupported};
use crate::{Lane, Subject};

impl Encoder<'_, '_> {
    pub fn require_condition(&mut self, it: &mut Constrained, condition: &Condition, ty: &Type) -> Result<()> {
        let (t, context, name) = (self.t, self.context, &condition.attribute);
        let Some(function) = condition.test(ty.scalar()) else { return unsupported(condition.lacks(ty)) };
        let Some(meaning) = Meaning::of(t, context.reading, Subject { module: &condition.tests, function }) else {
            return unsupported(format!("the condition of `{name}`"));
        };
        let width = |index: usize| condition.tests.layout.width(&function.locals[index].ty);
        let number = condition.number.map(|number| vec![Lane::defined(t.sint(width(1), number))]);
        let message = format!("the value breaks the condition of `{name}`");
        let mut is_total = true;
        self.require(it, context.reading.axis_of(name), "", message, |_, lane| {
            // A condition sees a pointer's address, and nothing else of it.
            let bits =
                if ty.is_pointer() { t.resize(context.address_of(lane, ty), width(0), false) } else { lane.bits };
            let value =
                Lane { bits, poison: Term::FALSE, provenance: lane.provenance.map(|_| context.no_provenance()) };
            let (result, ub) = meaning.apply(t, &Vec::from_iter([vec![value]].into_iter().chain(number.clone())));
            is_total &= t.or(ub, result[0].poison) == Term::FALSE;
            t.is_zero(result[0].bits)
        });
        if is_total {
            Ok(())
        } else {
            unsupported(format!("a number that makes the condition of `{name}` poison or UB"))
        }
    }
}
