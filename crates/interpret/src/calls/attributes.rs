//! "Parameter Attributes" and "Function Attributes", on entering a call and on leaving it.

use llrefine_ir::{Access, Attributes, Captures, MemoryEffects, Metadata, Type, ValueAttributes, unknown_keywords};
use llrefine_semantics::Axis;
use llrefine_semantics::axes::value_attribute::ValueAttribute;

use super::site::{CallSite, parameter};
use crate::bits::{low64, small};
use crate::instructions::float::format_of;
use crate::machine::Machine;
use crate::memory::Mode;
use crate::memory::objects::{Backing, Byte, Kind, Object};
use crate::memory::permissions::{Activation, Parameter, both};
use crate::stop::{Cause, Result, Stop, cause, undefined, unmodelled};
use crate::value::{Member, Provenance, Scalar, Unlisted, Value};

/// The most bytes that `initializes` and `writable` may cover.
const MOST_PROMISED: u64 = 1 << 20;

const MAY_BE_POISON: Unlisted = Unlisted { poison: true, ..Unlisted::NONE };

fn restricts_pointer(it: &ValueAttributes) -> bool {
    it.access != Access::ANY
        || it.captures != Captures::default()
        || it.noalias
        || it.nofree
        || it.nofreeobj
        || it.writable
        || it.dead_on_unwind
        || it.dead_on_return
        || !it.initializes.is_empty()
        || it.dereferenceable + it.dereferenceable_or_null > 0
        || it.byval.is_some()
        || it.sret.is_some()
}

impl<'m> Machine<'m, '_> {
    /// Applies the attributes of each argument, and says whether the semantics then skips the call.
    pub(super) fn constrain_arguments(&mut self, site: &mut CallSite<'m>) -> Result<bool> {
        let (attributes, mut skips) = (site.attributes(), false);
        for (index, (operand, value)) in site.call.arguments.iter().zip(&mut site.arguments).enumerate() {
            let both = parameter(attributes, index);
            // `noundef` on either side speaks of the value after the other side's attributes too.
            for it in [both[0], both[1], both[0]].into_iter().take(if both[0] == both[1] { 1 } else { 3 }) {
                skips |= self.constrain(self.type_of(operand), value, it)?;
            }
        }
        Ok(skips)
    }

    /// Applies the attributes that speak of a value, and says whether the semantics then skips its call.
    #[inline]
    pub fn constrain(&mut self, ty: &'m Type, value: &mut Value, it: &'m ValueAttributes) -> Result<bool> {
        let mut skips = false;
        if !it.unsupported.is_empty() {
            return unmodelled("an attribute that changes how a value is passed");
        }
        if let Some(keyword) = unknown_keywords(&it.strings).next() {
            return unmodelled(format!("the attribute `{keyword}`"));
        }
        for condition in &it.conditions {
            skips |= self.constrain_by(condition, ty, value)?;
        }
        if it.nonnull || it.align.is_some() || it.dereferenceable + it.dereferenceable_or_null > 0 || it.sret.is_some()
        {
            for scalar in value.iter_mut() {
                skips |= self.constrain_pointer(ty, scalar, it)?;
            }
        }
        if !it.ranges.is_empty() {
            let bounds = |range: &llrefine_ir::Range| {
                [&range.low, &range.high].map(|end| u128::try_from(end).unwrap_or_default())
            };
            let is_outside = |_: &mut Self, Member { bits, .. }| {
                Ok(!it.ranges.iter().map(bounds).any(|[low, high]| {
                    if low <= high { low <= bits && bits < high } else { low <= bits || bits < high }
                }))
            };
            for scalar in value.iter_mut() {
                skips |=
                    self.promise(Axis::RANGE, cause("range", "the value is outside its range"), scalar, is_outside)?;
            }
        }
        if it.nofpclass != 0 {
            for (scalar, (ty, _)) in value.iter_mut().zip(self.lanes(ty)?) {
                let format = format_of(ty)?;
                if !scalar.is_poison()
                    && scalar.members().iter().any(|member| format.class(member.bits) & it.nofpclass != 0)
                {
                    *scalar = self.poison(cause("nofpclass", "the value is of an excluded class"));
                } else if scalar.unlisted().bits != 0 {
                    *scalar = self.loosen(scalar.clone(), MAY_BE_POISON, "floats with many members");
                }
            }
        }
        for scalar in value.iter().filter(|scalar| !scalar.is_plain()) {
            if it.noundef {
                self.require_defined(scalar, cause("noundef", "a `noundef` value is poison or undef"))?;
            } else if it.not_poison && (scalar.is_poison() || scalar.unlisted().poison) {
                self.require_defined(&scalar.map_bits(|_| 0), cause("not_poison", "a `not_poison` value is poison"))?;
            }
        }
        Ok(skips)
    }

    /// Applies the attributes of a result. With `nofreeobj`, its object "cannot be freed from this point forward".
    pub(super) fn constrain_result(&mut self, ty: &'m Type, value: &mut Value, it: &'m ValueAttributes) -> Result<()> {
        self.constrain(ty, value, it)?;
        for scalar in value.iter().filter(|scalar| it.nofreeobj && !scalar.is_poison()) {
            match self.memory.object(scalar.provenance).map(|it| it.kind) {
                None if scalar.is_plain() && scalar.provenance == Provenance::NONE => {}
                Some(kind) if scalar.is_plain() && kind != Kind::Stack => {
                    self.memory.objects[scalar.provenance.object as usize].is_permanent = true;
                }
                _ => self.doubt("the object of a `nofreeobj` result")?,
            }
        }
        Ok(())
    }

    fn constrain_pointer(&mut self, ty: &Type, scalar: &mut Scalar, it: &ValueAttributes) -> Result<bool> {
        let mut skips = false;
        if it.nonnull {
            skips |= self.promise(Axis::NONNULL, cause("nonnull", "the pointer is null"), scalar, |this, member| {
                let pointer = Scalar::from(member);
                if this.is_placed_freely(&pointer) && !this.is_inside(&pointer, true) {
                    this.doubt("whether a pointer outside its object is null")?;
                }
                Ok(member.bits == 0)
            })?;
        }
        if let Some(align) = it.align {
            if it.byval.is_none() {
                let is_misaligned = |this: &mut Self, member| Ok(!this.is_aligned(member, align)?);
                skips |=
                    self.promise(Axis::ALIGN, cause("align", "the pointer is misaligned"), scalar, is_misaligned)?;
            } else if scalar.is_plain() && !self.is_aligned(scalar.first(), align)? {
                self.doubt("a misaligned `byval` argument")?;
            }
        }
        for (len, may_be_null) in [(it.dereferenceable, false), (it.dereferenceable_or_null, true)] {
            if len > 0 {
                let broken = cause("dereferenceable", "the pointer is not dereferenceable");
                skips |= self.promise(Axis::DEREFERENCEABLE, broken, scalar, |this, member| {
                    Ok(!(may_be_null && member.bits == 0 || this.is_dereferenceable(ty, member, len)?))
                })?;
            }
        }
        // "Loads and stores to the structure may be assumed by the callee not to trap and to be properly aligned."
        if let Some((len, align)) = it.sret
            && !(scalar.is_plain()
                && self.is_dereferenceable(ty, scalar.first(), len)?
                && self.is_aligned(scalar.first(), align)?)
        {
            self.doubt("an `sret` pointer that is not valid")?;
        }
        Ok(skips)
    }

    pub fn is_dereferenceable(&mut self, ty: &Type, pointer: Member, len: u64) -> Result<bool> {
        let (pointer, address) = (self.resolve(pointer)?, low64(pointer.bits));
        let Some(object) = self.memory.object(pointer.provenance) else {
            return if self.is_null_valid(ty) { unmodelled("an address outside every object") } else { Ok(false) };
        };
        let (is_live, is_vague) = (object.is_live, object.is_vague);
        if !is_live && object.kind == Kind::Stack && !object.is_popped {
            return unmodelled("whether a slot outside its lifetime is dereferenceable");
        }
        let fits = address.checked_add(len).is_some_and(|end| self.reaches(pointer.provenance, address..end));
        if !fits && is_vague { unmodelled("the size of a symbol") } else { Ok(fits && is_live) }
    }

    /// Applies an attribute whose breach has an axis.
    pub(super) fn promise(
        &mut self,
        axis: Axis<dyn ValueAttribute>,
        cause: Cause,
        scalar: &mut Scalar,
        is_broken_by: impl Fn(&mut Self, Member) -> Result<bool>,
    ) -> Result<bool> {
        let mut is_broken = false;
        for member in scalar.members().into_iter().filter(|_| !scalar.is_poison()) {
            is_broken |= is_broken_by(self, member)?;
        }
        if !is_broken && scalar.is_plain() {
            return Ok(false);
        }
        let breach = self.rules.breach(axis);
        if is_broken && breach.undefined {
            return Err(Stop::Undefined(cause, None).into());
        }
        if breach.must_be_defined {
            self.require_defined(scalar, Cause { message: "the value is poison or undef", ..cause })?;
        }
        if breach.skips_call && !scalar.is_plain() {
            return unmodelled("a call that poison or undef may skip");
        }
        if is_broken && breach.poison {
            *scalar = self.poison(cause);
        } else if scalar.unlisted().bits != 0 && breach.undefined {
            self.doubt("whether an unlisted member breaks an attribute")?;
        } else if scalar.unlisted().bits != 0 {
            *scalar = self.loosen(scalar.clone(), MAY_BE_POISON, "whether an unlisted member breaks an attribute");
        }
        Ok(is_broken && breach.skips_call)
    }

    /// Puts a call's promises about memory in force, and says whether it has any. `slots` gets the `byval` copies.
    pub fn enter(
        &mut self,
        attributes: [&'m Attributes; 2],
        metadata: Option<&'m Metadata>,
        arguments: &mut [Value],
        slots: &mut Vec<u32>,
    ) -> Result<bool> {
        if attributes.iter().any(|it| it.has_unknown_keywords()) {
            return unmodelled("an attribute that is not known");
        }
        let effects = both(attributes[0].function.memory, attributes[1].function.memory);
        let metadata = metadata.filter(|it| {
            it.unmodelled.keys().any(|kind| kind != "fpmath")
                || !it.alias_scopes.is_empty()
                || !it.noalias_scopes.is_empty()
        });
        let restricts = |it: &&Attributes| {
            if it.function.returns_twice || it.function.naked || it.function.strictfp {
                return None;
            }
            let function = &it.function;
            Some(
                function.nofree
                    || function.nosync
                    || function.willreturn
                    || it.parameters.iter().any(restricts_pointer),
            )
        };
        let Some((one, other)) = restricts(&attributes[0]).zip(restricts(&attributes[1])) else {
            return unmodelled("`returns_twice`, `naked` or `strictfp`");
        };
        if !one && !other && effects == MemoryEffects::default() && metadata.is_none() {
            return Ok(false);
        }
        let mut first_object = small(self.memory.objects.len());
        for (index, value) in arguments.iter_mut().enumerate() {
            if let Some((size, align)) = parameter(attributes, index)[1].byval {
                let copy = self.copy_argument(&value[0], size, align, parameter(attributes, index), effects)?;
                slots.push(copy.provenance.object);
                *value = Scalar::from(copy).into();
                // "The copy is considered to belong to the caller not the callee."
                if effects == MemoryEffects::default() || !self.rules.by_value().copy_is_local {
                    first_object = small(self.memory.objects.len());
                }
            }
        }
        let (first_parameter, promises) =
            (self.permissions.live.len(), metadata.map(|it| (it, self.callers.len(), self.steps)));
        self.permissions.calls.push(Activation { attributes, effects, first_object, first_parameter, promises });
        for (index, value) in arguments.iter_mut().enumerate() {
            let mut own = parameter(attributes, index);
            if own[1].byval.is_some() && own[0] != own[1] && self.rules.by_value().call_site_describes_original {
                own[0] = own[1];
            }
            if effects.argument != effects.other || own.into_iter().any(restricts_pointer) {
                value.iter_mut().try_for_each(|scalar| self.derive(scalar, own))?;
            }
        }
        Ok(true)
    }

    /// Bases a pointer on a parameter of the call that is being entered.
    fn derive(&mut self, scalar: &mut Scalar, attributes: [&'m ValueAttributes; 2]) -> Result<()> {
        // A pointer in the bytes of an argument is no pointer argument.
        if scalar.position().is_some() {
            return Ok(());
        }
        if scalar.is_poison() || scalar.members().iter().all(|it| self.memory.object(it.provenance).is_none()) {
            if scalar.provenance == Provenance::WILD && attributes.iter().any(|it| it.nofreeobj) {
                self.doubt("the object of an `inttoptr`, which may not be freed")?;
            }
            let writes = attributes.iter().any(|it| !it.initializes.is_empty());
            return if writes { self.doubt("`initializes` on a pointer to no object") } else { Ok(()) };
        }
        if !scalar.is_plain() {
            return self.doubt("a pointer argument with several members");
        }
        let address = low64(scalar.bits);
        scalar.provenance = self.permissions.add(attributes, scalar.provenance, address);
        self.memory.used += size_of::<crate::memory::permissions::Link>() as u64;
        let promised =
            |it: &ValueAttributes| it.dereferenceable.max(it.dereferenceable_or_null).max(it.sret.map_or(0, |it| it.0));
        let len = attributes.into_iter().map(|it| if it.writable { promised(it) } else { 0 }).max().unwrap_or(0);
        let mut ranges = attributes.into_iter().flat_map(|it| &it.initializes);
        if len > MOST_PROMISED || ranges.any(|(start, end)| start.abs_diff(*end) > MOST_PROMISED) {
            return unmodelled("`writable` or `initializes` over so many bytes");
        }
        if len > 0 {
            // "The first N bytes will be (non-atomically) loaded and stored back on entry to the function."
            let pointer = self.writable(scalar, len, Mode::PLAIN)?;
            let bytes = self.read_bytes(pointer.provenance.object, address, len)?;
            self.write_bytes(pointer.provenance.object, address, &bytes)?;
            self.permissions.live.last_mut().into_iter().for_each(|it| it.initialised.clear());
        }
        Ok(())
    }

    /// "A hidden copy of the pointee is made between the caller and the callee."
    fn copy_argument(
        &mut self,
        pointer: &Scalar,
        size: u64,
        align: u64,
        own: [&ValueAttributes; 2],
        effects: MemoryEffects,
    ) -> Result<Member> {
        let mut is_forbidden = false;
        if pointer.is_plain()
            && self.memory.object(pointer.provenance).is_some()
            && !self.allowed(pointer.provenance).0.read
        {
            is_forbidden = self.rules.by_value().caller_always_reads;
            if !is_forbidden {
                return unmodelled("a `byval` copy of memory that the caller may not read");
            }
        }
        if !effects.argument.read || own.iter().any(|it| !it.access.read) {
            let rule = self.rules.by_value();
            is_forbidden |= rule.callee_reads_to_copy
                || rule.call_site_describes_original && own[0] != own[1] && !own[0].access.read;
        }
        if is_forbidden {
            return unmodelled("a `byval` copy that the attributes do not allow to be read");
        }
        let (_, bytes) = self.read(pointer, size, Mode::PLAIN)?;
        let object =
            Object::new(Kind::Stack, "a byval copy", size, own[1].align.unwrap_or(align), Backing::Uninitialised);
        let copy = self.allocate(object)?;
        self.write_bytes(copy.provenance.object, low64(copy.bits), &bytes)?;
        Ok(copy)
    }

    /// Lifts the innermost call's promises. `result` is `None` if it unwinds.
    pub(super) fn leave(&mut self, mut result: Option<&mut Value>) -> Result<()> {
        let Some(call) = self.permissions.calls.pop() else { return Ok(()) };
        for it in self.permissions.live.split_off(call.first_parameter) {
            let link = &mut self.permissions.links[it.number as usize - 1];
            link.live = None;
            let parent = link.parent;
            // A result that `captures(ret: ...)` allows is based on the argument as it was before.
            let is_returnable = it.attributes.iter().all(|it| it.captures.returned.provenance);
            for scalar in result
                .iter_mut()
                .flat_map(|value| value.iter_mut())
                .filter(|lane| lane.provenance.parameter == it.number)
            {
                if is_returnable {
                    *scalar = scalar.map_provenance(|member| Provenance { parameter: parent, ..member.provenance });
                } else {
                    self.doubt("a result that its parameter may not capture")?;
                }
            }
            if it.has(|it| !it.captures.other.address) {
                self.check_stored(&it)?;
            }
            self.settle_memory(&it, result.is_some())?;
        }
        Ok(())
    }

    /// The caller could look at an address that the outermost function leaves in its memory.
    fn check_stored(&mut self, parameter: &Parameter<'m>) -> Result<()> {
        let is_stored = |&(object, write): &(u32, crate::Write)| matches!(self.memory.objects[object as usize].byte(write.address), Byte::Pointer { provenance, .. } if provenance.parameter == parameter.number);
        if self.callers.is_empty() && self.permissions.calls.is_empty() && self.writes.iter().any(is_stored) {
            self.doubt("a parameter that is stored in spite of `captures`")?;
        }
        Ok(())
    }

    /// What `initializes`, `dead_on_return` and `dead_on_unwind` do to memory at the end of a call.
    fn settle_memory(&mut self, it: &Parameter<'m>, returns: bool) -> Result<()> {
        if !self.memory.objects[it.object as usize].is_live {
            return Ok(());
        }
        // "If the function returns normally, write an undef value to all bytes that are part of the range and have not
        // been marked as initialized."
        let ranges = it.attributes.into_iter().flat_map(|it| &it.initializes).filter(|_| returns);
        for address in ranges.flat_map(|&(start, end)| start..end).map(|offset| it.address.wrapping_add_signed(offset))
        {
            if it.must_initialise(address) {
                // The attribute may be "freely dropped", which would leave poison where there was poison.
                let unwritten =
                    self.loosen(self.rules.uninitialised(8), MAY_BE_POISON, "the write that `initializes` implies");
                let byte = self.memory.split(&unwritten, 8)(0);
                let provenance =
                    Provenance { object: it.object, parameter: self.permissions.links[it.number as usize - 1].parent };
                self.write(&Member { bits: address.into(), provenance }.into(), &[byte], Mode::PLAIN)?;
            }
        }
        if it.has(|it| it.dead_on_return || it.dead_on_unwind && !returns) && !it.written.is_empty() {
            let poison =
                self.poison(cause(if returns { "dead_on_return" } else { "dead_on_unwind" }, "the memory is dead"));
            let byte = self.memory.split(&poison, 8)(0);
            // "If a byte count is specified, only writes within the specified range are overwritten with poison."
            let is_dead = |address: &&u64| {
                let is_within =
                    |own: &ValueAttributes| own.dead_bytes.is_none_or(|len| address.wrapping_sub(it.address) < len);
                it.has(|own| own.dead_on_return && is_within(own) || own.dead_on_unwind && !returns)
            };
            it.written.iter().filter(is_dead).try_for_each(|&address| self.write_bytes(it.object, address, &[byte]))?;
        }
        Ok(())
    }

    /// `noreturn` and `nounwind`.
    pub(super) fn check_ending(&self, attributes: [&Attributes; 2], returns: bool) -> Result<()> {
        match returns {
            true if attributes.iter().any(|it| it.function.noreturn) => {
                undefined("noreturn", "a `noreturn` function returns")
            }
            false if attributes.iter().any(|it| it.function.nounwind) => {
                undefined("nounwind", "a `nounwind` function unwinds")
            }
            _ => Ok(()),
        }
    }

    /// `returned` and `nocreateundeforpoison`, as the running function returns.
    pub(super) fn check_returned(&mut self, attributes: [&'m Attributes; 2], result: &Value) -> Result<()> {
        let count = self.frame.function.parameter_count;
        for index in (0..count).filter(|&index| parameter(attributes, index).iter().any(|it| it.returned)) {
            let argument = &self.frame.values[index];
            let is_plain = argument.len() == result.len() && argument.iter().chain(result).all(Scalar::is_plain);
            if is_plain
                && argument.iter().zip(result).any(|(a, b)| a.bits != b.bits && a.position() == b.position())
                && !result.iter().any(|it| self.is_placed_freely(it))
            {
                return undefined("returned", "the result is not the `returned` argument");
            }
            if argument != result || argument.iter().any(Scalar::is_undef) {
                self.doubt("whether the result is the `returned` argument")?;
            }
        }
        if attributes.iter().any(|it| it.function.nocreateundeforpoison)
            && self.frame.values[..count].iter().flatten().all(Scalar::is_plain)
        {
            let created = cause("nocreateundeforpoison", "the function creates poison or undef");
            result.iter().try_for_each(|scalar| self.require_defined(scalar, created))?;
        }
        Ok(())
    }
}
