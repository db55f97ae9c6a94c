//! Intrinsics whose results are the optimiser's to choose, and promises that it may use.

use llrefine_ir::{ConstantKind, Op, Operand, Type};
use llrefine_smt::Term;

use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::tables::symbols::EnvironmentStep;
use crate::{ChoiceKind, Lane, Pointer, Value};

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
            "objectsize" => vec![self.remaining_size(&site.call.arguments[0], arguments, ty)?],
            "eh.typeid.for" => vec![Lane::defined(self.selector(true, &arguments[0]))],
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
            // A guard leaves for the runtime if its condition is false, and may do so even if it is true. The runtime
            // then finishes the function, and returns to its caller.
            "experimental.guard" => {
                let holds = t.to_bool(self.defined(&arguments[0], "", "the condition is poison or undef")[0].bits);
                let leaves = t.or(t.not(holds), either_way(self, self.state.events, Term::FALSE));
                let passed = [&[vec![Lane::defined(t.zero(1))]], &arguments[1..]].concat();
                self.when(leaves, |this| {
                    let step =
                        EnvironmentStep { key: Some(this.state.events), ..this.context.entry_step("continuation") };
                    this.call_environment(site, passed, ty)?;
                    let result = &this.function().result;
                    let value = this.context.supplied(&step, &format!("result {result} "), result, false)?;
                    this.return_value(value)?;
                    this.reach = Term::FALSE;
                    Ok(())
                })?;
                Vec::new()
            }
            "invariant.start" => {
                self.start_invariant(arguments[0][0], arguments[1][0], &site.call.arguments[1])?;
                self.zero_value(ty)?
            }
            // They matter only to `!invariant.group`, which goes by the pointer's name.
            "launder.invariant.group" | "strip.invariant.group" => arguments[0].clone(),
            _ => return Ok(None),
        }))
    }

    /// The result of the call that a pointer is plainly derived from.
    fn call_behind(&mut self, pointer: &'a Operand) -> Result<Option<Pointer>> {
        match self.definition(pointer) {
            Some(Op::Gep { base, .. }) => self.call_behind(base),
            Some(Op::Call(_)) => {
                let lane = self.context.member_of(&self.operand(pointer)?)[0];
                Ok(Some(self.context.pointer(lane, self.type_of(pointer))))
            }
            _ => Ok(None),
        }
    }

    /// `llvm.objectsize`: any bound on the bytes from a pointer to the end of its object.
    fn remaining_size(&mut self, operand: &'a Operand, arguments: &[Value], ty: &Type) -> Result<Lane> {
        let (t, context, width) = (self.t, self.context, self.context.layout.width(ty));
        let [wants_least, null_is_unknown] = [1, 2].map(|index| t.to_bool(arguments[index][0].bits));
        let lane = context.member_of(&arguments[0])[0];
        let (pointer, result) =
            (self.resolve(context.pointer(lane, self.type_of(operand))), self.call_behind(operand)?);
        let sized = self.sized_results.iter().find(|it| Some(it.0) == result);
        let (inside, end) = match sized {
            // The object is what `allocsize` says, whatever it was carved out of.
            Some(&(start, size)) => {
                let size = context.member(size);
                (t.ule(t.sub(pointer.address, start.address), size), t.add(start.address, size))
            }
            None => {
                let is_sized = t.any(self.sized_results.iter().map(|it| t.eq(it.0.object, pointer.object)));
                self.approximate(is_sized, "`allocsize` is not followed to `llvm.objectsize` through memory or a phi");
                let inside = context.contains(self.side, pointer, context.size(0), self.null_is_valid(pointer.space));
                (inside, context.by_extent(self.side, pointer.object, |base, size| t.add(base, size), |_, high| high))
            }
        };
        let remaining = t.ite(inside, t.sub(end, pointer.address), context.size(0));
        let exact = t.resize(remaining, width, false);
        let (is_null, null_is_unknown) =
            (t.is_zero(pointer.address), t.or(null_is_unknown, t.bool(pointer.space != 0)));
        let is_known = t.not(t.and(null_is_unknown, is_null));
        // Null has no bytes. The optimiser need not know that a variable is null.
        let is_plainly_null = matches!(operand, Operand::Constant(it) if it.kind == ConstantKind::Zero);
        let is_empty = t.and(is_known, t.bool(is_plainly_null));
        let unknown = t.ite(t.or(wants_least, is_empty), t.zero(width), t.ones(width));
        let chosen = self.choose(ChoiceKind::Other, pointer.address, exact);
        let [claimed, real] = [chosen, remaining].map(|size| t.zext(size, width.max(t.width(remaining))));
        let is_bound =
            t.ite(is_null, t.is_zero(chosen), t.ite(wants_least, t.ule(claimed, real), t.ule(real, claimed)));
        // The size that was asked for stands even if the allocation has failed.
        let has_failed = result.map_or(Term::FALSE, |it| t.is_zero(it.address));
        Ok(Lane::new(t.ite(t.or(has_failed, t.and(is_known, is_bound)), chosen, unknown), lane.poison))
    }
}
