//! Intrinsics whose results are the optimiser's to choose, and promises that it may use.

use llrefine_ir::{Op, Operand, Type};
use llrefine_smt::Term;

use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{Anchor, Annotation, ChoiceKind, Lane, Promised, Value};

impl<'a> Encoder<'a, '_> {
    /// The result of such an intrinsic, or `None` if the name is not one.
    pub(super) fn hint(
        &mut self,
        name: &str,
        site: &Site<'a>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Option<Value>> {
        let t = self.t;
        let either_way = |this: &Self, anchor, usual| this.choose(ChoiceKind::Other, anchor, usual);
        Ok(Some(match name {
            "objectsize" => vec![self.remaining_size(&site.call.arguments[0], arguments, ty)],
            "is.constant" => {
                let is_manifest = matches!(&site.call.arguments[0], Operand::Constant(_))
                    && arguments[0].iter().all(|lane| lane.provenance.is_none() && t.is_const(lane.bits));
                let anchor = arguments[0].first().map_or(Term::TRUE, |lane| lane.bits);
                vec![Lane::defined(t.to_bv(if is_manifest {
                    Term::TRUE
                } else {
                    either_way(self, anchor, Term::FALSE)
                }))]
            }
            "experimental.widenable.condition" | "allow.ubsan.check" | "allow.runtime.check" => {
                vec![Lane::defined(t.to_bv(either_way(self, self.state.events, Term::TRUE)))]
            }
            // A guard leaves for the runtime if its condition is false, and may do so even if it is true.
            "experimental.guard" => {
                let holds = t.to_bool(self.defined(&arguments[0], "", "the condition is poison or undef")[0].bits);
                let leaves = t.or(t.not(holds), either_way(self, self.state.events, Term::FALSE));
                let passed = [&[vec![Lane::defined(t.zero(1))]], &arguments[1..]].concat();
                self.when(leaves, |this| {
                    this.call_environment(site, passed, ty)?;
                    this.diverge(Term::TRUE);
                    this.reach = Term::FALSE;
                    Ok(())
                })?;
                Vec::new()
            }
            "invariant.start" => {
                let address = self
                    .context
                    .member(self.context.pointer(arguments[1][0], self.type_of(&site.call.arguments[1])).address);
                let anchor = Anchor::Values(vec![address, arguments[0][0].bits, self.state.events]);
                self.run.annotations.push(Annotation { reach: self.reach, promised: Promised::Invariant, anchor });
                self.zero_value(ty)?
            }
            // They matter only to `!invariant.group`, which is an annotation that is not modelled.
            "launder.invariant.group" | "strip.invariant.group" => arguments[0].clone(),
            _ => return Ok(None),
        }))
    }

    /// Whether a pointer is written as a constant distance from one object.
    fn has_one_path(&self, pointer: &'a Operand) -> bool {
        match self.definition(pointer) {
            Some(op @ (Op::Gep { .. } | Op::Cast { .. } | Op::Alloca { .. })) => {
                op.operands().into_iter().all(|operand| self.has_one_path(operand))
            }
            Some(Op::Call(call)) => call.arguments.iter().all(|it| matches!(it, Operand::Constant(_))),
            definition => definition.is_none(),
        }
    }

    /// `llvm.objectsize`: the bytes from a pointer to the end of its object, or the value for "unknown".
    fn remaining_size(&mut self, operand: &'a Operand, arguments: &[Value], ty: &Type) -> Lane {
        let (t, context, width) = (self.t, self.context, self.context.layout.width(ty));
        let [wants_least, null_is_unknown] = [1, 2].map(|index| t.to_bool(arguments[index][0].bits));
        let lane = context.member_of(&arguments[0])[0];
        let pointer = self.resolve(context.pointer(lane, self.type_of(operand)));
        let is_sized = t.any(self.sized_results.iter().map(|&object| t.eq(object, pointer.object)));
        self.approximate(is_sized, "what `allocsize` tells `llvm.objectsize` is not modelled");
        let inside = context.contains(self.side, pointer, context.size(0), self.null_is_valid(pointer.space));
        let end = context.by_extent(self.side, pointer.object, |base, size| t.add(base, size), |_, high| high);
        let remaining = t.ite(inside, t.sub(end, pointer.address), context.size(0));
        let exact = t.resize(remaining, width, false);
        let null_is_unknown = t.or(null_is_unknown, t.bool(pointer.space != 0));
        let is_known = t.and(
            t.eq(t.resize(exact, t.width(remaining), false), remaining),
            t.not(t.and(null_is_unknown, t.is_zero(pointer.address))),
        );
        let unknown = t.ite(wants_least, t.zero(width), t.ones(width));
        let chosen = self.choose(ChoiceKind::Other, pointer.address, exact);
        // Where the size depends on the path, LLVM gives the least or the greatest that it can be.
        let is_bound = t.ite(wants_least, t.ule(chosen, exact), t.ule(exact, chosen));
        let is_allowed = if self.has_one_path(operand) { t.eq(chosen, exact) } else { is_bound };
        Lane::new(t.ite(t.and(is_known, is_allowed), chosen, unknown), lane.poison)
    }
}
