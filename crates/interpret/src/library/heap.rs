//! Allocators. They never fail, which is one of the things that they may do.

use crate::bits::low64;
use crate::calls::site::CallSite;
use crate::machine::Machine;
use crate::memory::Mode;
use crate::memory::objects::{Backing, Kind, Object};
use crate::stop::{Result, unmodelled};
use crate::value::{Scalar, Value};

/// That of `max_align_t` on the common 64-bit targets.
const ALIGNMENT: u64 = 16;

impl<'m> Machine<'m, '_> {
    fn heap(
        &mut self,
        site: &CallSite<'m>,
        family: &'m str,
        size: u128,
        align: u128,
        backing: Backing<'m>,
    ) -> Result<Value> {
        self.note("an allocator that fails");
        if !align.is_power_of_two() || align > 1 << 32 || size == 0 && self.world.is_some() {
            return unmodelled("an allocation of no size, or with a strange alignment");
        }
        if self.permissions.effects().inaccessible != llrefine_ir::Access::ANY {
            self.doubt("a call of an allocator under `memory(...)`")?;
        }
        let promised = site.attributes().iter().filter_map(|it| it.result.align).fold(low64(align), u64::max);
        let align = if self.config.covers_all || self.world.is_none() { promised } else { low64(align) };
        if promised > align {
            return unmodelled("an allocation that is said to have more alignment than it asks for");
        }
        let name = self.result_name(site.instruction);
        let object = Object::new(Kind::Heap(family), name, u64::try_from(size).unwrap_or(u64::MAX), align, backing);
        Ok(Scalar::from(self.allocate(object)?).into())
    }

    pub(super) fn malloc(&mut self, site: &CallSite<'m>, family: &'m str) -> Result<Value> {
        let size = self.number(site, 0)?;
        self.heap(site, family, size, ALIGNMENT.into(), Backing::Uninitialised)
    }

    pub(super) fn calloc(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let size = self.number(site, 0)? * self.number(site, 1)?;
        self.heap(site, "malloc", size, ALIGNMENT.into(), Backing::Zero)
    }

    pub(super) fn aligned_alloc(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let (align, size) = (self.number(site, 0)?, self.number(site, 1)?);
        self.heap(site, "malloc", size, align, Backing::Uninitialised)
    }

    /// "They create a new allocated object. Old pointers cannot be used to access this new object."
    pub(super) fn realloc(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let (old, size) = (site.scalar(0), self.number(site, 1)?);
        let kept = match self.memory.object(old.provenance) {
            Some(object) if object.kind == Kind::Foreign => return unmodelled("`realloc` of a foreign object"),
            Some(object) if object.is_live && u128::from(object.base) == old.bits => object.size.min(low64(size)),
            _ => 0,
        };
        let bytes = if kept > 0 { self.read(old, kept, Mode::PLAIN)?.1 } else { Default::default() };
        self.free(old, "malloc")?;
        let new = self.heap(site, "malloc", size, ALIGNMENT.into(), Backing::Uninitialised)?;
        self.write_bytes(new[0].provenance.object, low64(new[0].bits), &bytes)?;
        Ok(new)
    }

    pub(super) fn release(&mut self, site: &CallSite<'m>, family: &str) -> Result<Value> {
        self.free(site.scalar(0), family).map(|()| Value::new())
    }

    /// A function with `allockind`, which promises no more than its attributes say.
    pub(super) fn allocator(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let functions = site.attributes().map(|it| &it.function);
        let kind = functions.iter().find_map(|it| it.allockind).unwrap_or_default();
        let family = functions.iter().find_map(|it| it.strings.get("alloc-family")).map_or("", String::as_str);
        if let Some(pointer) = site.position(|it| it.allocptr).filter(|_| kind.free && !family.is_empty()) {
            return self.free(site.scalar(pointer), family).map(|()| Value::new());
        }
        let sizes = functions.iter().find_map(|it| it.allocsize).filter(|_| kind.alloc && site.ty.is_pointer());
        let Some((size, count)) = sizes.filter(|_| kind.zeroed || kind.uninitialized) else {
            return unmodelled(format!("the allocator @{}", site.name()));
        };
        let mut argument = |index: Option<usize>| index.map_or(Ok(1), |index| self.number(site, index));
        let size = argument(Some(size as usize))?.saturating_mul(argument(count.map(|it| it as usize))?);
        let align = argument(site.position(|it| it.allocalign))?;
        self.heap(site, family, size, align, if kind.zeroed { Backing::Zero } else { Backing::Uninitialised })
    }
}
