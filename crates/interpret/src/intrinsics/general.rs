//! "General Intrinsics": assumptions, hints, traps and questions for the optimiser.

use llrefine_ir::{Bundle, ConstantKind, Operand, Type};

use crate::bits::{low64, ones};
use crate::calls::site::CallSite;
use crate::host::Key;
use crate::machine::Machine;
use crate::stop::{Result, Stop, cause, undefined, unmodelled};
use crate::value::{Member, Scalar, Unlisted, Value};

impl<'m> Machine<'m, '_> {
    pub(super) fn general_intrinsic(&mut self, name: &str, site: &CallSite<'m>) -> Result<Option<Value>> {
        Ok(Some(match name {
            // "If the condition is violated during execution, the behavior is undefined."
            "assume" => {
                if self.decisive(site.scalar(0), cause("", "the assumption is poison or undef"))?.bits == 0 {
                    return undefined("", "the assumption is false");
                }
                site.call.bundles.iter().try_for_each(|bundle| self.assume(bundle))?;
                Value::new()
            }
            "expect" | "expect.with.probability" | "ssa.copy" | "annotation" | "threadlocal.address" => {
                site.arguments[0].clone()
            }
            "launder.invariant.group" | "strip.invariant.group" if self.world.is_none() => site.arguments[0].clone(),
            "donothing" | "sideeffect" | "prefetch" | "pseudoprobe" | "var.annotation" => {
                self.note("an intrinsic with an effect that nothing can see");
                Value::new()
            }
            "experimental.noalias.scope.decl" => {
                let scopes = site.instruction.metadata.as_deref().map_or(&[][..], |it| &it.alias_scopes);
                self.frame.scopes.declare(scopes, self.steps);
                Value::new()
            }
            "vscale" => self.vscale(site)?.into(),
            "trap" | "ubsantrap" if self.world.is_none() => return Err(Stop::Halt.into()),
            "is.constant" => self.loosen(Scalar::default(), Unlisted::bits(1), "what the optimiser knows").into(),
            // "If it's false, llvm.objectsize reports 0 bytes available when given null."
            "objectsize" if is_null(&site.call.arguments[0]) && site.scalar(2).bits == 0 => Scalar::default().into(),
            // The answer for an object of which nothing is known is always allowed.
            "objectsize" => {
                let all = ones(self.width(site.ty)?);
                let unknown = if site.scalar(1).bits == 1 { 0 } else { all };
                let anything =
                    Unlisted { bits: all, undef: !site.scalar(0).is_plain(), poison: !site.scalar(0).is_plain() };
                self.loosen(unknown.into(), anything, "what the optimiser knows").into()
            }
            "ptrmask" => {
                let (width, kept) = (self.width(site.ty)?, !ones(self.address_width(site.ty)?));
                self.each_lane([&site.arguments[0], &site.arguments[1]], |this, operands @ [pointer, mask]| {
                    let mask_member = |[pointer, mask]: [Member; 2]| {
                        Ok(Member { bits: pointer.bits & (mask.bits | kept), ..pointer })
                    };
                    let result = this.apply(operands, || (ones(width), false), mask_member)?;
                    if !this.is_placed_freely(pointer) {
                        return Ok(result);
                    }
                    let free = this.address(pointer, width, true).unlisted().bits & !(mask.bits | kept);
                    Ok(if free == 0 {
                        result
                    } else {
                        this.loosen(result, Unlisted::bits(ones(width)), "the address of an object")
                    })
                })?
            }
            _ => return Ok(None),
        }))
    }

    /// "`vscale` is a positive value that is constant throughout program execution." A whole program gets the least.
    fn vscale(&mut self, site: &CallSite<'m>) -> Result<Scalar> {
        let range = self.frame.function.attributes.function.vscale_range;
        let (least, greatest) = range.map_or((1, u32::MAX), |it| (it.0, it.1.unwrap_or(u32::MAX)));
        let value = match self.world {
            Some(_) => self.input(&Key::Vscale, &Type::Int(32), Some(0), false)?,
            None => u128::from(least).into(),
        };
        let is_allowed = value.is_plain()
            && (least.into()..=greatest.into()).contains(&value.bits)
            && (value.bits.is_power_of_two() || range.is_none() && !self.rules.vscale_is_power_of_two());
        if !is_allowed {
            return unmodelled("a `vscale` that the function does not allow");
        }
        let fits = value.bits <= ones(self.width(site.ty)?);
        Ok(if fits { value } else { self.poison(cause("", "`vscale` does not fit in the result")) })
    }

    /// "If any of the provided guarantees are violated at runtime the behavior is undefined."
    fn assume(&mut self, bundle: &'m Bundle) -> Result<()> {
        if matches!(bundle.tag.as_str(), "ignore" | "cold") {
            return Ok(());
        }
        let mut operands = Vec::new();
        for operand in &bundle.operands {
            match &self.operand(operand)?[..] {
                [scalar] if scalar.is_plain() => operands.push(scalar.first()),
                value if bundle.tag == "noundef" => {
                    let broken = cause("noundef", "a `noundef` value is poison or undef");
                    return value.iter().try_for_each(|scalar| self.require_defined(scalar, broken));
                }
                _ => return self.doubt("an assumption about poison or undef"),
            }
        }
        let holds = match (bundle.tag.as_str(), &operands[..]) {
            ("noundef", [_]) => true,
            ("nonnull", [pointer]) => pointer.bits != 0,
            ("align", [pointer, align, offset @ ..]) if align.bits.is_power_of_two() && align.bits <= 1 << 32 => {
                let bits = low64(pointer.bits).wrapping_sub(offset.first().map_or(0, |it| low64(it.bits))).into();
                self.is_aligned(Member { bits, ..*pointer }, low64(align.bits))?
            }
            ("dereferenceable", [pointer, len]) => {
                len.bits == 0
                    || self.is_dereferenceable(self.type_of(&bundle.operands[0]), *pointer, low64(len.bits))?
            }
            ("separate_storage", [a, b])
                if a.provenance.object != b.provenance.object
                    && [a, b].iter().all(|it| self.memory.object(it.provenance).is_some()) =>
            {
                true
            }
            _ => return unmodelled(format!("the assumption \"{}\"", bundle.tag)),
        };
        if holds { Ok(()) } else { undefined("", "an assumption's operand bundle is false") }
    }
}

fn is_null(operand: &Operand) -> bool {
    matches!(operand, Operand::Constant(it) if it.kind == ConstantKind::Zero && it.ty == Type::Ptr(0))
}
