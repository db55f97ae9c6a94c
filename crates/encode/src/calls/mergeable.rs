//! Calls to a function with the proposed attribute `"mergeable"`.

use llrefine_ir::Type;
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::history::Memo;
use crate::stop::Result;
use crate::value::{self, identical, terms_of};
use crate::{Subject, Value};

impl<'a> Encoder<'a, '_> {
    /// Makes a call with `make`, unless it repeats an earlier one.
    pub(super) fn merging(
        &mut self,
        site: &Site<'a>,
        arguments: Vec<Value>,
        ty: &Type,
        make: impl FnOnce(&mut Self, Vec<Value>) -> Result<Value>,
    ) -> Result<Value> {
        let (t, context) = (self.t, self.context);
        let Some(callee) = site.callee.filter(|_| site.attributes.function.strings.contains_key("mergeable")) else {
            return make(self, arguments);
        };
        if context.reading.of(Axis::MERGEABLE).repeats(t, Term::TRUE) == Term::FALSE {
            return make(self, arguments);
        }
        let declares = |it: Subject<'_>| {
            it.module.function(&callee.name).is_some_and(|it| it.attributes.function.strings.contains_key("mergeable"))
        };
        let is_opaque = callee.variadic || site.attributes.parameters.iter().any(|parameter| parameter.byval.is_some());
        if is_opaque && !context.subjects.into_iter().all(declares) {
            self.run
                .unchecked_obligations
                .push((self.reach, "\"mergeable\" on one side only is not modelled here".into()));
        }
        if is_opaque {
            self.approximate(Term::TRUE, "merging a call with variadic or `byval` arguments is not modelled");
            return make(self, arguments);
        }
        let flat = arguments.concat();
        let (mut repeats, mut result) = (Term::FALSE, self.poison_value(ty)?);
        // Undef arguments may differ at each call, so they are never equal for certain.
        let varies = t.any(flat.iter().map(|lane| context.varies(self.side, lane.bits)));
        let flat = context.member_of(&flat);
        for memo in self
            .memos
            .iter()
            .rev()
            .filter(|memo| memo.callee == &*callee.name && terms_of(&memo.arguments).len() == terms_of(&flat).len())
        {
            let before = t.all([memo.returned, t.not(varies), identical(t, &memo.arguments, &flat)]);
            let same = context.reading.of(Axis::MERGEABLE).repeats(t, before);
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
