//! The intrinsics that copy, fill and mask memory, and those for lifetimes and the stack.

use crate::bits::{index, low64, small};
use crate::calls::site::{CallSite, parameter};
use crate::machine::Machine;
use crate::memory::Mode;
use crate::memory::objects::{Backing, Kind, Object};
use crate::stop::{Result, cause, undefined, unmodelled};
use crate::value::{Scalar, Unlisted, Value};

impl<'m> Machine<'m, '_> {
    pub(super) fn memory_intrinsic(&mut self, name: &str, site: &CallSite<'m>) -> Result<Option<Value>> {
        match name {
            "lifetime.start" | "lifetime.end" => {
                self.set_lifetime(site.scalar(site.arguments.len() - 1), name == "lifetime.start")?
            }
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => {
                if site.scalar(3).bits == 1 && self.world.is_some() {
                    return unmodelled("a volatile copy or fill");
                }
                let len = self.length(site.scalar(2))?;
                if name.starts_with("memset") {
                    self.set_bytes(site.scalar(0), site.scalar(1), len)?;
                } else {
                    self.copy_bytes(site.scalar(0), site.scalar(1), len, name == "memmove")?;
                    self.forget_padding(site, len)?;
                }
            }
            "masked.load" | "masked.gather" | "masked.store" | "masked.scatter" => {
                return self.masked(name, site).map(Some);
            }
            // A slot of no size marks the place on the stack.
            "stacksave" => {
                let mark = self.allocate(Object::new(Kind::Stack, "the stack", 0, 1, Backing::Uninitialised))?;
                self.frame.slots.push(mark.provenance.object);
                return Ok(Some(Scalar::from(mark).into()));
            }
            "stackrestore" => match self.frame.slots.binary_search(&site.scalar(0).provenance.object) {
                Ok(mark) => self.pop_slots(mark + 1),
                Err(_) => return unmodelled("a `stackrestore` to something that is not on the stack"),
            },
            _ => return Ok(None),
        }
        Ok(Some(Value::new()))
    }

    /// "If `<len>` is not a well-defined value, the behavior is undefined."
    pub fn length(&mut self, len: &Scalar) -> Result<u64> {
        Ok(u64::try_from(self.decisive(len, cause("", "the length is poison or undef"))?.bits).unwrap_or(u64::MAX))
    }

    /// The two ranges of a `memcpy` "must either be equal or non-overlapping". "If `<len>` is 0, it is no-op."
    pub fn copy_bytes(&mut self, to: &Scalar, from: &Scalar, len: u64, may_overlap: bool) -> Result<()> {
        if len == 0 {
            return Ok(());
        }
        let (from, bytes) = self.read(from, len, Mode::PLAIN)?;
        let to = self.writable(to, len, Mode::PLAIN)?;
        let is_same_object = from.provenance.object == to.provenance.object;
        if !may_overlap && is_same_object && (1..u128::from(len)).contains(&from.bits.abs_diff(to.bits)) {
            return undefined("", "the ranges of a copy overlap");
        }
        self.write_bytes(to.provenance.object, low64(to.bits), &bytes)
    }

    /// A gap in a copy's `!tbaa.struct` "does not carry useful data and need not be preserved".
    fn forget_padding(&mut self, site: &CallSite<'m>, len: u64) -> Result<()> {
        let layout = site.instruction.metadata.as_ref().and_then(|it| it.unmodelled.get("tbaa.struct"));
        let Some(fields) = layout.and_then(llrefine_ir::tbaa::fields).filter(|_| len > 0) else { return Ok(()) };
        let to = self.writable(site.scalar(0), len, Mode::PLAIN)?;
        for gap in
            (0..len).filter(|at| fields.iter().all(|it| at.checked_sub(it.0).is_none_or(|inside| inside >= it.1)))
        {
            let left = Unlisted { poison: true, ..Unlisted::default() };
            let value = self.loosen(self.rules.uninitialised(8), left, "what a copy leaves in padding");
            let byte = self.memory.split(&value, 8)(0);
            self.write_bytes(to.provenance.object, low64(to.bits) + gap, &[byte])?;
        }
        Ok(())
    }

    pub fn set_bytes(&mut self, to: &Scalar, value: &Scalar, len: u64) -> Result<()> {
        if len == 0 {
            return Ok(());
        }
        let to = self.writable(to, len, Mode::PLAIN)?;
        self.tie(value);
        let byte = self.memory.split(&value.map_bits(|bits| bits & 0xff), 8)(0);
        self.write_bytes(to.provenance.object, low64(to.bits), &vec![byte; index(len)])
    }

    /// A lane that the mask switches off is not accessed, and a load takes it from the last argument.
    fn masked(&mut self, name: &str, site: &CallSite<'m>) -> Result<Value> {
        let is_load = matches!(name, "masked.load" | "masked.gather");
        let (data, pointers, mask) = if is_load { (2, 0, 1) } else { (0, 1, 2) };
        let (ty, mut value) = (self.type_of(&site.call.arguments[data]).scalar(), site.arguments[data].clone());
        let width = self.width(ty)?;
        // The `align` of these speaks of the accesses, so poison from it is not the usual kind.
        let has_alignment = parameter(site.attributes(), pointers)[0].align.is_some_and(|align| align > 1);
        let is_unclear = has_alignment && site.arguments[pointers].iter().any(Scalar::is_poison);
        if !width.is_multiple_of(8) || is_unclear || !site.arguments[mask].iter().all(Scalar::is_plain) {
            return unmodelled("a masked access to parts of bytes, or with poison or undef");
        }
        for (lane, scalar) in value.iter_mut().enumerate().filter(|(lane, _)| site.arguments[mask][*lane].bits == 1) {
            let mut pointer = site.arguments[pointers].get(lane).unwrap_or(site.scalar(pointers)).clone();
            if matches!(name, "masked.load" | "masked.store") && pointer.is_plain() {
                pointer.bits = low64(pointer.bits).wrapping_add((small(lane) * width / 8).into()).into();
            }
            if is_load {
                *scalar = self.read_value(&pointer, ty, Mode::PLAIN)?.swap_remove(0);
            } else {
                self.write_value(&pointer, ty, std::slice::from_ref(scalar), Mode::PLAIN)?;
            }
        }
        Ok(if is_load { value } else { Value::new() })
    }
}
