//! Calls to a function with the proposed attribute `"mergeable"`.

use llrefine_ir::Type;
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use crate::Value;
use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::value::{self, identical, terms_of};
use crate::world::Result;

/// A call that has returned.
pub(crate) struct Memo<'a> {
    callee: &'a str,
    returned: Term,
    arguments: Value,
    result: Value,
}

impl<'a> Encoder<'a, '_> {
    /// Makes a call with `make`, unless it repeats an earlier one.
    pub(super) fn merging(
        &mut self,
        site: &Site<'a>,
        arguments: Vec<Value>,
        ty: &Type,
        make: impl FnOnce(&mut Self, Vec<Value>) -> Result<Value>,
    ) -> Result<Value> {
        let (t, world) = (self.t, self.world);
        let Some(callee) = site.callee.filter(|_| site.attributes.function.strings.contains_key("mergeable")) else {
            return make(self, arguments);
        };
        let flat = arguments.concat();
        let (mut repeats, mut result) = (Term::FALSE, self.poison_value(ty)?);
        // Undef arguments may differ at each call, so they are never equal for certain.
        let varies = t.any(flat.iter().map(|lane| world.varies(self.side, lane.bits)));
        let flat = world.member_of(&flat);
        for memo in self
            .memos
            .iter()
            .rev()
            .filter(|memo| memo.callee == &*callee.name && terms_of(&memo.arguments).len() == terms_of(&flat).len())
        {
            let before = t.all([memo.returned, t.not(varies), identical(t, &memo.arguments, &flat)]);
            let same = world.reading.of(Axis::MERGEABLE).repeats(t, before);
            (repeats, result) = (t.or(repeats, same), value::select(t, same, &memo.result, &result));
        }
        let result = self.either(t.not(repeats), |this| make(this, arguments), result)?;
        self.memos.push(Memo {
            callee: &callee.name,
            returned: t.and(self.reach, t.not(varies)),
            arguments: flat,
            result: result.clone(),
        });
        Ok(result)
    }
}
