//! The attributes and metadata that constrain one value.

use llrefine_ir::{Type, ValueAttributes, unknown_keywords};
use llrefine_semantics::Axis;
use llrefine_semantics::axes::value_attribute::ValueAttribute;
use llrefine_smt::{Bv, Term};

use crate::calls::site::Site;
use crate::encoder::{Encoder, Message};
use crate::frame::Protected;
use crate::stop::{Result, unsupported};
use crate::value::any_poison;
use crate::{Lane, Side, Value};

/// A value after its attributes have been applied.
pub(crate) struct Constrained {
    pub value: Value,
    /// For an argument, when the call does nothing and gives poison.
    pub skips_call: Term,
}

impl Encoder<'_, '_> {
    pub fn constrain(&mut self, value: Value, ty: &Type, attributes: &ValueAttributes) -> Result<Value> {
        Ok(self.constrain_argument(value, ty, attributes)?.value)
    }

    pub fn constrain_argument(&mut self, value: Value, ty: &Type, attributes: &ValueAttributes) -> Result<Constrained> {
        let (t, context) = (self.t, self.context);
        if let Some(name) = attributes.unsupported.first() {
            return unsupported(format!("the attribute `{name}`"));
        }
        if let Some(word) = unknown_keywords(&attributes.strings).next() {
            self.approximate(
                Term::TRUE,
                format!("the attribute `{word}` is not known, and might excuse the difference"),
            );
        }
        let mut it = Constrained { value, skips_call: Term::FALSE };
        // Testing this first as well leaves plain values for the other attributes.
        if attributes.noundef {
            it.value = self.defined(&it.value, "noundef", "the value is poison or undef");
        }
        for condition in &attributes.conditions {
            self.require_condition(&mut it, condition, ty)?;
        }
        if attributes.nonnull {
            let is_null = |_: &mut Self, lane| t.is_zero(context.address_of(lane, ty));
            self.require(&mut it, Axis::NONNULL, "nonnull", "the pointer is null", is_null);
        }
        if let Some(align) = attributes.align.filter(|&align| align > 1) {
            self.require(&mut it, Axis::ALIGN, "align", "the pointer is not aligned", |this, lane| {
                this.is_misaligned(lane.bits, align)
            });
        }
        if !attributes.ranges.is_empty() {
            self.require(&mut it, Axis::RANGE, "range", "the value is out of range", |_, lane| {
                let bound = |bound: &num_bigint::BigUint| t.constant(Bv::from_big(t.width(lane.bits), bound));
                let within = |range: &llrefine_ir::Range| {
                    t.ult(t.sub(lane.bits, bound(&range.low)), t.sub(bound(&range.high), bound(&range.low)))
                };
                t.not(t.any(attributes.ranges.iter().map(within)))
            });
        }
        if attributes.nofpclass != 0 {
            for (lane, scalar) in it.value.iter_mut().zip(ty.lanes()) {
                let excluded = self.float_in_class(lane.bits, scalar, attributes.nofpclass)?;
                *lane = lane.or_poison(t, self.poison(excluded, "nofpclass", "the value is in an excluded class"));
            }
        }
        let (sret, natural) = attributes.sret.unwrap_or((0, 1));
        if attributes.align.is_none() && natural > 1 {
            let why = "that an `sret` pointer has its type's alignment is not modelled";
            self.approximate(t.any(it.value.iter().map(|lane| self.is_misaligned(lane.bits, natural))), why);
        }
        for (size, or_null) in
            [(attributes.dereferenceable.max(sret), false), (attributes.dereferenceable_or_null, true)]
        {
            if size > 0 {
                let keyword = if size == sret { "sret" } else { "dereferenceable" };
                self.require(
                    &mut it,
                    Axis::DEREFERENCEABLE,
                    keyword,
                    "the bytes are not all in a live object",
                    |this, lane| {
                        let pointer = context.pointer(lane, ty);
                        let is_null = t.and(t.bool(or_null), t.is_zero(pointer.address));
                        let is_valid = t.or(is_null, this.is_present(pointer, context.size(size)));
                        // A load through a pointer that has several values is UB, wherever each of them points.
                        t.or(t.not(is_valid), context.varies(this.side, lane.bits))
                    },
                );
            }
        }
        if attributes.noundef {
            it.value = self.defined(&it.value, "noundef", "the value is poison or undef");
        } else if attributes.not_poison {
            self.ub(any_poison(t, &it.value), "not_poison", "the value is poison");
            it.value.iter_mut().for_each(|lane| lane.poison = Term::FALSE);
        }
        Ok(it)
    }

    pub fn require(
        &mut self,
        it: &mut Constrained,
        axis: Axis<dyn ValueAttribute>,
        keyword: &'static str,
        message: impl Into<Message> + Clone,
        mut violated: impl FnMut(&mut Self, Lane) -> Term,
    ) {
        let (t, reading) = (self.t, self.context.reading.of(axis));
        if reading.consequence(t, Term::FALSE).must_be_defined {
            it.value = self.defined(&it.value, keyword, "the value is poison or undef");
        }
        for lane in &mut it.value {
            let consequence = reading.consequence(t, violated(self, *lane));
            self.ub(consequence.ub, keyword, message.clone());
            *lane = lane.or_poison(t, self.poison(consequence.poison, keyword, message.clone()));
            it.skips_call = t.or(it.skips_call, self.context.possibly(self.side, consequence.skips_call));
        }
    }

    /// The object that `dereferenceable` or `nofreeobj` on an argument keeps alive for the call.
    pub fn protected_object(&mut self, value: &[Lane], ty: &Type, attributes: &ValueAttributes) -> Option<Protected> {
        let (t, is_certain) = (self.t, attributes.nofreeobj);
        let is_dereferenceable =
            attributes.dereferenceable.max(attributes.dereferenceable_or_null) > 0 || attributes.sret.is_some();
        if !is_dereferenceable && !is_certain || attributes.byval.is_some() || !ty.is_pointer() {
            return None;
        }
        let lane = self.context.member_of(value)[0];
        let pointer = self.resolve(self.context.pointer(lane, ty));
        let promised = if is_certain {
            t.and(t.not(lane.poison), self.is_alive(pointer.object))
        } else {
            // A reading that tolerates a dangling pointer promises nothing for later.
            self.context.reading.of(Axis::DEREFERENCEABLE).consequence(t, Term::TRUE).ub
        };
        Some(Protected { object: pointer.object, when: t.and(promised, t.not(t.is_zero(pointer.address))), is_certain })
    }

    /// `nofreeobj` on the result of a call, which holds for ever. The target may keep it and not add it.
    pub fn protect_result(&mut self, site: &Site<'_>, value: &[Lane], ty: &Type) {
        let attributes = ValueAttributes { nofreeobj: site.attributes.result.nofreeobj, ..ValueAttributes::default() };
        let Some(protected) = self.protected_object(value, ty, &attributes) else { return };
        let when = self.t.and(self.reach, protected.when);
        self.frames[0].protected.push(Protected { when, ..protected });
        if self.side == Side::Target && site.call.attributes.result.nofreeobj {
            self.unchecked_new_attributes(site.call, Term::TRUE);
        }
    }

    /// Something may have been freed, which a protected object must not be.
    pub fn check_freed(&mut self, protected: &[Protected]) {
        for &Protected { object, when, is_certain } in protected {
            let freed = self.t.and(when, self.t.not(self.is_alive(object)));
            if is_certain {
                self.ub(freed, "", "an object is freed, which breaks `nofreeobj`");
            } else {
                let ub = self.context.reading.of(Axis::DEREF_SCOPE).ub_when_freed(self.t, freed);
                self.ub(ub, "", "the object of a `dereferenceable` parameter is freed before the call returns");
            }
        }
    }

    /// [`Self::check_freed`] for the parameters of the running functions.
    pub fn check_protected(&mut self) -> Result<()> {
        let protected: Vec<_> = self.frames.iter().flat_map(|frame| frame.protected.iter().copied()).collect();
        self.check_freed(&protected);
        Ok(())
    }
}
