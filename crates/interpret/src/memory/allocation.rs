//! How objects begin and end: `alloca`, lifetimes, the heap, symbols and the caller's objects.

use std::ops::Range;

use llrefine_ir::{Access, Instruction, Linkage, Operand, Size, Type};

use super::objects::{Backing, Kind, Object};
use crate::bits::{low64, ones};
use crate::host::{Owner, Space};
use crate::machine::Machine;
use crate::stop::{Result, cause, undefined, unmodelled};
use crate::value::{Member, Provenance, Scalar};

/// Objects are this far apart at least, so that a pointer a little past one does not look like a pointer to the next.
const GAP: u64 = 64;

impl<'m> Machine<'m, '_> {
    /// Gives an object of the run's own an address, with no more alignment than it has asked for.
    pub fn allocate(&mut self, mut object: Object<'m>) -> Result<Member> {
        let width = self.module.layout.pointer(0).width;
        let start = self.next_address.checked_next_multiple_of(2 * object.align).map(|it| it + object.align);
        let end = start.and_then(|start| start.checked_add(object.size)?.checked_add(GAP));
        let Some((start, end)) = start.zip(end).filter(|&(_, end)| u128::from(end) <= ones(width - 1)) else {
            return unmodelled("an object that does not fit in the address space");
        };
        (object.base, self.next_address) = (start, end);
        Ok(Member { bits: start.into(), provenance: self.memory.add(object) })
    }

    pub fn result_name(&self, instruction: &Instruction) -> &'m str {
        instruction.result.map_or("", |id| &self.frame.function.locals[id.0].name)
    }

    /// "The `alloca` instruction allocates memory on the stack frame of the currently executing function."
    pub fn alloca(
        &mut self,
        it: &'m Instruction,
        ty: &Type,
        size: Size,
        count: &'m Operand,
        align: u64,
    ) -> Result<Scalar> {
        if size.scalable || self.width(ty)? != self.module.layout.pointer(0).width {
            return unmodelled("an `alloca` of a scalable type, or with narrow pointers");
        }
        let count = self.scalar(count)?;
        if !count.is_plain() {
            return unmodelled("an `alloca` whose count is not one value");
        }
        let size = u64::try_from(count.bits.saturating_mul(size.bytes.into())).unwrap_or(u64::MAX);
        let mut object = Object::new(Kind::Stack, self.result_name(it), size, align, Backing::Uninitialised);
        object.is_live = !it.result.is_some_and(|id| self.program.starts_dead(self.frame.site.function, id));
        let pointer = self.allocate(object)?;
        self.frame.slots.push(pointer.provenance.object);
        Ok(pointer.into())
    }

    /// `llvm.lifetime.start` and `llvm.lifetime.end`, which do nothing to poison.
    pub fn set_lifetime(&mut self, pointer: &Scalar, is_live: bool) -> Result<()> {
        if pointer.is_poison() {
            return Ok(());
        }
        if self.memory.object(pointer.provenance).is_none_or(|it| it.kind != Kind::Stack || it.is_popped) {
            return unmodelled("a lifetime marker on something other than an `alloca`");
        }
        self.memory.reset(pointer.provenance.object, Backing::Uninitialised);
        self.memory.objects[pointer.provenance.object as usize].is_live = is_live;
        Ok(())
    }

    /// Releases the function's stack slots but for the first `kept`.
    pub fn pop_slots(&mut self, kept: usize) {
        for slot in self.frame.slots.split_off(kept) {
            self.memory.reset(slot, Backing::Uninitialised);
            let object = &mut self.memory.objects[slot as usize];
            (object.is_live, object.is_popped) = (false, true);
        }
    }

    /// Gives an object back to an allocator. A null pointer is left alone.
    pub fn free(&mut self, pointer: &Scalar, family: &str) -> Result<()> {
        let pointer = self.decisive(pointer, cause("", "the pointer to free is poison or undef"))?;
        if self.permissions.effects().inaccessible != Access::ANY {
            self.doubt("a call of an allocator under `memory(...)`")?;
        }
        if pointer.bits == 0 {
            return Ok(());
        }
        let (pointer, address) = (self.resolve(pointer)?, low64(pointer.bits));
        let Some(object) = self.memory.object(pointer.provenance) else {
            return undefined("", "the pointer to free points to no object");
        };
        match object.kind {
            _ if !object.is_live => return undefined("", "the object has been freed already"),
            Kind::Heap(own) if own != family => {
                return undefined("", "the object is from another family of allocators");
            }
            Kind::Heap(_) | Kind::Foreign => {}
            Kind::Stack | Kind::Variable | Kind::Function(_) => return undefined("", "the object is not on the heap"),
        }
        let is_foreign = object.kind == Kind::Foreign;
        if !self.reaches(pointer.provenance, address..address) || self.bounds(pointer.provenance).start != address {
            return undefined("", "the pointer to free is not the start of its object");
        }
        if let Some((world, shared)) =
            self.world.as_deref_mut().zip(self.memory.objects[pointer.provenance.object as usize].shared)
        {
            world.extent_mut(shared).room.start = address;
        }
        if is_foreign {
            self.note("the allocator of a foreign object");
        }
        self.permit_free(pointer.provenance)?;
        self.memory.reset(pointer.provenance.object, Backing::Unknown);
        self.memory.objects[pointer.provenance.object as usize].is_live = false;
        Ok(())
    }

    /// The addresses of an object.
    pub fn bounds(&self, provenance: Provenance) -> Range<u64> {
        let object = &self.memory.objects[provenance.object as usize];
        match self.world.as_deref().zip(object.shared) {
            Some((world, shared)) if object.kind == Kind::Foreign => {
                world.objects()[shared as usize].extent.bounds.clone()
            }
            _ => object.base..object.base + object.size,
        }
    }

    /// Whether addresses lie within an object or at its end. A foreign object grows to hold them if it has the room.
    #[inline]
    pub fn reaches(&mut self, provenance: Provenance, wanted: Range<u64>) -> bool {
        let object = &self.memory.objects[provenance.object as usize];
        let Some((world, shared)) =
            self.world.as_deref_mut().zip(object.shared).filter(|_| object.kind == Kind::Foreign)
        else {
            return object.base <= wanted.start && wanted.end <= object.base + object.size;
        };
        let extent = world.extent_mut(shared);
        let fits = extent.room.start <= wanted.start && wanted.end <= extent.room.end;
        if fits {
            extent.bounds = extent.bounds.start.min(wanted.start)..extent.bounds.end.max(wanted.end);
        }
        fits
    }

    /// Lets an `inttoptr` reach an object.
    pub fn expose(&mut self, provenance: Provenance) {
        if self.memory.object(provenance).is_some_and(|it| !it.is_exposed) {
            let object = &mut self.memory.objects[provenance.object as usize];
            object.is_exposed = true;
            self.memory.exposed.insert(object.base, provenance.object);
        }
    }

    /// Bases a pointer that `inttoptr` made on the exposed object at its address.
    #[inline]
    pub fn resolve(&mut self, pointer: Member) -> Result<Member> {
        if pointer.provenance != Provenance::WILD {
            return Ok(pointer);
        }
        if pointer.bits == 0 {
            return Ok(Member::default());
        }
        self.doubt("the provenance of an `inttoptr`")?;
        let address = low64(pointer.bits);
        let below = self.memory.exposed.range(..=address).next_back();
        let provenance = below.map(|(_, &object)| Provenance { object, parameter: 0 });
        match provenance.filter(|&it| address <= self.bounds(it).end) {
            Some(provenance) if self.world.is_none() => Ok(Member { provenance, ..pointer }),
            None if self.world.is_none() => Ok(pointer.bits.into()),
            // The caller may have exposed anything, through any parameter.
            _ => unmodelled("the provenance of an `inttoptr`"),
        }
    }

    /// A pointer into one of the caller's objects.
    pub fn foreign_pointer(&mut self, number: u64, address: u64) -> Result<Member> {
        let Some(world) = self.world.as_deref_mut() else { return unmodelled("a pointer as an input") };
        let owner = Owner::Foreign(number);
        let shared = world.object(&owner, (0, 1), self.host);
        let provenance = *self.shared.entry(shared).or_insert_with(|| {
            let anchor = world.objects()[shared as usize].anchor;
            let space = self.overwritten.get(&shared).copied().unwrap_or_else(|| world.space(Space::Entry(owner)));
            let backing = Backing::Input { space, anchor };
            let mut object = Object::new(Kind::Foreign, "", 0, 1, backing);
            (object.shared, object.base, object.is_visible) = (Some(shared), anchor, true);
            self.memory.add(object)
        });
        Ok(Member { bits: address.into(), provenance })
    }

    /// The address of a global variable, a function or an alias.
    pub fn symbol(&mut self, name: &str) -> Result<Member> {
        if let Some(&known) = self.symbols.get(name) {
            return Ok(known);
        }
        let module = self.module;
        let (mut object, linkage, is_unnamed) = if let Some(global) = module.globals.get(name) {
            let mut object = self.variable(global)?;
            object.is_vague |= global.unnamed_addr;
            (object, global.linkage, global.unnamed_addr)
        } else if let Some(&index) = module.function_index.get(name) {
            let function = &module.functions[index];
            let mut object =
                Object::new(Kind::Function(index), &function.name, 0, function.align.unwrap_or(1), Backing::Unknown);
            (object.is_constant, object.is_vague) = (true, true);
            (object, function.linkage, function.unnamed_addr)
        } else {
            return match module.aliases.get(name).filter(|it| it.linkage != Linkage::Interposable) {
                Some(alias) => Ok(self.scalar_constant(&alias.target)?.first()),
                None => unmodelled(format!("@{name}")),
            };
        };
        if linkage == Linkage::ExternWeak {
            return unmodelled(format!("the `extern_weak` symbol @{name}"));
        }
        let name = object.name;
        // An optimiser may reshape, merge or drop what only this module can name, so other runs do not share it.
        let is_public = linkage != Linkage::Internal && !(is_unnamed && object.is_constant);
        let pointer = match self.world.as_deref_mut().filter(|_| is_public && object.size < 1 << 26) {
            Some(world) => {
                let owner = Owner::Symbol(name.into());
                let shared = world.object(&owner, (object.size, object.align), self.host);
                let bounds = world.objects()[shared as usize].extent.bounds.clone();
                if bounds.end - bounds.start != object.size || module.layout.pointer(0).width < 32 {
                    return unmodelled(format!("the size of @{name}"));
                }
                (object.shared, object.base, object.is_visible) = (Some(shared), bounds.start, !object.is_constant);
                if !object.is_constant || matches!(object.backing, Backing::Unknown) {
                    let space =
                        self.overwritten.get(&shared).copied().unwrap_or_else(|| world.space(Space::Entry(owner)));
                    object.backing = Backing::Input { space, anchor: bounds.start };
                }
                let provenance = self.memory.add(object);
                self.shared.insert(shared, provenance);
                Member { bits: bounds.start.into(), provenance }
            }
            None => {
                if self.world.is_some() && !object.is_constant && !self.starts_as_initialised(linkage) {
                    object.backing = Backing::Unknown;
                }
                self.allocate(object)?
            }
        };
        self.symbols.insert(name, pointer);
        Ok(pointer)
    }

    /// Whether the function could be the first thing to run, so that a private variable still has its initialiser.
    fn starts_as_initialised(&mut self, linkage: Linkage) -> bool {
        self.note("the contents of an internal variable");
        let outermost = self.callers.first().unwrap_or(&self.frame).function;
        linkage == Linkage::Internal
            && outermost.linkage != Linkage::Internal
            && !self.module.globals.contains_key("llvm.global_ctors")
    }

    fn variable(&mut self, global: &'m llrefine_ir::Global) -> Result<Object<'m>> {
        let layout = &self.module.layout;
        if layout.pointer(global.address_space).width != layout.pointer(0).width {
            return unmodelled(format!("the address space of @{}", global.name));
        }
        let may_change =
            self.world.is_some() && (global.linkage == Linkage::Interposable || global.externally_initialized);
        let initialiser = global.initializer.as_deref().filter(|_| !may_change);
        let backing = initialiser.map_or(Backing::Unknown, Backing::Initialiser);
        let mut object = Object::new(Kind::Variable, &global.name, global.size.unwrap_or(0), global.align, backing);
        (object.is_constant, object.is_vague) = (global.constant, initialiser.is_none());
        Ok(object)
    }
}
