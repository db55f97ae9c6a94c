//! Holds each access to what attributes and metadata have promised.

use llrefine_ir::{Access, Metadata, Node, Ordering};

use super::access::Mode;
use super::aliasing::Conflict;
use super::objects::{Backing, Byte, Kind};
use crate::bits::low64;
use crate::machine::Machine;
use crate::stop::{Cause, Result, Stop, cause, undefined};
use crate::value::{Member, Provenance, Scalar};

impl<'m> Machine<'m, '_> {
    /// `read` has the bytes of a read, of which a broken promise makes some poison. A write has none.
    pub(super) fn keep_promises(
        &mut self,
        pointer: Member,
        len: u64,
        mode: Mode<'m>,
        mut read: Option<&mut [Byte]>,
    ) -> Result<()> {
        if let Some(metadata) = mode.metadata {
            self.keep_metadata(pointer, len, read.is_none(), (metadata, self.callers.len(), self.steps))?;
        }
        if self.permissions.calls.is_empty() && pointer.provenance.parameter == 0 {
            return Ok(());
        }
        let (allowed, blamed) = self.allowed(pointer.provenance);
        if !allowed.read && self.memory.objects[pointer.provenance.object as usize].kind == Kind::Foreign {
            self.note("whether the caller's object is a constant");
        }
        match read.as_deref_mut() {
            None if !allowed.write => self.forbidden(pointer, blamed)?,
            Some(_) if allowed == Access::NONE => self.forbidden(pointer, blamed)?,
            // "Reading the location prior to writing it results in a poison value."
            Some(bytes) if !allowed.read => {
                for (byte, address) in bytes.iter_mut().zip(low64(pointer.bits)..) {
                    if self.memory.cells(pointer.provenance.object, address, 1)[0].is_written {
                        self.doubt("a read of memory that may only be written")?;
                    } else {
                        let poison = self.poison(cause(blamed.keyword, "the memory may only be written"));
                        *byte = self.memory.split(&poison, 8)(0);
                    }
                }
            }
            _ => {}
        }
        for call in 0..self.permissions.calls.len() {
            if let Some(promises) = self.permissions.calls[call].promises
                && self.memory.predates(pointer.provenance, self.permissions.calls[call].first_object)
            {
                self.keep_metadata(pointer, len, read.is_none(), promises)?;
            }
        }
        self.keep_parameters(pointer, len, mode, read)
    }

    fn forbidden(&mut self, pointer: Member, cause: Cause) -> Result<()> {
        let is_foreign = self.memory.objects[pointer.provenance.object as usize].shared.is_some();
        if is_foreign
            && cause.keyword == "memory"
            && self.permissions.calls.iter().any(|it| it.effects.errno != it.effects.other)
        {
            return self.doubt("memory that may be `errno`");
        }
        Err(Stop::Undefined(cause, None).into())
    }

    /// What may be done through a pointer, and the promise that allows no more.
    pub fn allowed(&self, provenance: Provenance) -> (Access, Cause) {
        let (mut allowed, mut blamed) = (Access::ANY, cause("", ""));
        let mut restrict = |access: Access, cause: Cause| {
            if allowed.and(access) != allowed {
                (allowed, blamed) = (allowed.and(access), cause);
            }
        };
        let permissions = &self.permissions;
        for link in permissions.chain(provenance) {
            match link.live.map(|live| permissions.live[live as usize].access()) {
                Some(Access::READ) => restrict(Access::READ, cause("readonly", "the parameter is `readonly`")),
                Some(Access::WRITE) => restrict(Access::WRITE, cause("writeonly", "the parameter is `writeonly`")),
                Some(access) => restrict(access, cause("readnone", "the parameter may be neither read nor written")),
                None => restrict(
                    link.afterwards,
                    cause("captures", "the pointer has outlived a call that may not capture it"),
                ),
            }
        }
        // "It is always valid to read and write allocas, and to read global constants."
        if !self.memory.objects[provenance.object as usize].is_constant {
            for (index, call) in
                permissions.calls.iter().enumerate().filter(|it| self.memory.predates(provenance, it.1.first_object))
            {
                let is_argument = permissions.parameters(provenance).any(|it| it.call == index);
                let access = if is_argument { call.effects.argument } else { call.effects.other };
                restrict(access, cause("memory", "`memory(...)` does not allow the access"));
            }
        }
        (allowed, blamed)
    }

    /// `noalias`, `initializes`, and what `dead_on_unwind` and `dead_on_return` will need.
    fn keep_parameters(
        &mut self,
        pointer: Member,
        len: u64,
        mode: Mode<'m>,
        mut read: Option<&mut [Byte]>,
    ) -> Result<()> {
        let addresses = low64(pointer.bits)..low64(pointer.bits) + len;
        for position in 0..self.permissions.live.len() {
            let it = &self.permissions.live[position];
            let (is_noalias, initialises) = (it.has(|it| it.noalias), it.has(|it| !it.initializes.is_empty()));
            let dies = read.is_none() && it.has(|it| it.dead_on_unwind || it.dead_on_return);
            if it.object != pointer.provenance.object || !is_noalias && !initialises && !dies {
                continue;
            }
            let is_based = self.permissions.parameters(pointer.provenance).any(|own| own.number == it.number);
            for (offset, address) in addresses.clone().enumerate() {
                let it = &mut self.permissions.live[position];
                // "This guarantee only holds for memory locations that are modified, by any means, during the execution
                // of the function."
                if is_noalias {
                    let uses = it.uses.entry(address).or_default();
                    *(if is_based { &mut uses.through_parameter } else { &mut uses.otherwise }) = true;
                    uses.is_modified |= read.is_none();
                    if uses.through_parameter && uses.otherwise && uses.is_modified {
                        let message = "modified memory is accessed both through a `noalias` parameter and not";
                        return Err(Stop::Aliasing(cause("noalias", message)).into());
                    }
                }
                it.written.extend((is_based && dies).then_some(address));
                if is_based && initialises && it.must_initialise(address) {
                    match read.as_deref_mut() {
                        None if mode.is_simple => _ = it.initialised.insert(address),
                        None => return undefined("initializes", "the first write is volatile or atomic"),
                        Some(bytes) => {
                            let poison = self.poison(cause("initializes", "the memory is read before it is written"));
                            bytes[offset] = self.memory.split(&poison, 8)(0);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// The metadata comes with the depth of the frame that holds it, and the step of its instruction.
    fn keep_metadata(
        &mut self,
        pointer: Member,
        len: u64,
        is_write: bool,
        (metadata, depth, step): (&'m Metadata, usize, u64),
    ) -> Result<()> {
        let (object, address) = (pointer.provenance.object, low64(pointer.bits));
        for (kind, node) in &metadata.unmodelled {
            match kind.as_str() {
                "tbaa" => self.keep_tag(object, address, len, node, is_write)?,
                "tbaa.struct" => {
                    for field in (0..node.operands().len()).step_by(3) {
                        if let Some(((offset, size), tag)) =
                            node.integer(field).zip(node.integer(field + 1)).zip(node.node(field + 2))
                        {
                            self.keep_tag(
                                object,
                                address + offset.min(len),
                                size.min(len - offset.min(len)),
                                tag,
                                is_write,
                            )?;
                        }
                    }
                }
                _ => self.doubt("metadata on an access that the interpreter does not model")?,
            }
        }
        if metadata.invariant_load {
            self.keep_invariant(object, address, len)?;
        }
        if !metadata.alias_scopes.is_empty() || !metadata.noalias_scopes.is_empty() {
            let scopes = &mut self.callers.get_mut(depth).unwrap_or(&mut self.frame).scopes;
            if (address..address + len).any(|address| scopes.conflicts((object, address), metadata, is_write, step)) {
                return Err(
                    Stop::Aliasing(cause("!noalias", "alias scopes say that an earlier access is elsewhere")).into()
                );
            }
        }
        Ok(())
    }

    /// "The memory location referenced by the load has to contain the same value at all points in the program where
    /// the memory location is dereferenceable."
    fn keep_invariant(&mut self, object: u32, address: u64, len: u64) -> Result<()> {
        let it = &mut self.memory.objects[object as usize];
        it.has_invariants = true;
        let mut has_changed = !it.is_constant && (it.shared.is_none() || self.epoch > 0);
        has_changed &= !matches!(it.backing, Backing::Initialiser(_));
        self.note("the value of invariant memory at other times");
        for address in address..address + len {
            let cell = &mut self.memory.cells(object, address, 1)[0];
            (cell.is_invariant, has_changed) = (true, has_changed || cell.is_written);
        }
        if has_changed { self.doubt("invariant memory that may have been written") } else { Ok(()) }
    }

    /// Two accesses to a byte, one of them a write, must have tags that may alias.
    fn keep_tag(&mut self, object: u32, address: u64, len: u64, tag: &'m Node, is_write: bool) -> Result<()> {
        if tag.operands().len() > 3 && tag.integer(3) != Some(0) {
            if is_write || tag.operands().len() > 4 {
                self.doubt("a `!tbaa` tag that is immutable, or in the new format")?;
            }
            self.keep_invariant(object, address, len)?;
        }
        let (tag, epoch, mut worst, mut done, mut last) = (self.tags.number(tag), self.epoch, Conflict::None, 0, None);
        while done < len {
            for cell in self.memory.cells(object, address + done, len - done) {
                let before = (cell.tags, cell.epoch != epoch);
                let (after, conflict) = match last {
                    Some((same, step)) if same == before => step,
                    _ => self.tags.step(before.0, tag, is_write, before.1),
                };
                (cell.tags, cell.epoch, last) = (after, epoch, Some((before, (after, conflict))));
                (worst, done) = (worst.max(conflict), done + 1);
            }
        }
        match worst {
            Conflict::None => Ok(()),
            Conflict::AcrossCall => self.doubt("memory that changes its `!tbaa` type across a call"),
            Conflict::Certain => {
                Err(Stop::Aliasing(cause("!tbaa", "an earlier access to these bytes has a tag that may not alias"))
                    .into())
            }
        }
    }

    /// What an atomic or volatile operation means to `nosync` and `memory(...)`. `loaded` is the pointer of a load.
    pub fn order(&mut self, ordering: Ordering, is_volatile: bool, loaded: Option<&Scalar>) -> Result<()> {
        self.note("other threads");
        let is_ordered = !matches!(ordering, Ordering::NotAtomic | Ordering::Unordered);
        let is_barrier = is_ordered && ordering != Ordering::Monotonic;
        if self.permissions.calls.iter().any(|call| call.has(|it| it.nosync))
            && (is_barrier || is_volatile && self.rules.volatile_synchronises())
        {
            // It is undefined only if another thread is there to synchronise with.
            self.doubt("an ordered or volatile operation in a `nosync` function")?;
        }
        if is_volatile && self.permissions.effects().inaccessible != Access::ANY
            || (is_volatile || is_barrier) && self.permissions.effects().other != Access::ANY
        {
            self.doubt("an ordered or volatile operation under `memory(...)`")?;
        }
        match loaded.filter(|it| is_ordered && self.memory.object(it.provenance).is_some()) {
            Some(pointer) if !self.allowed(pointer.provenance).0.write && self.rules.ordered_load_writes() => {
                self.doubt("an ordered load of memory that may not be written")
            }
            _ => Ok(()),
        }
    }

    /// Whether `nofreeobj` speaks of an object: "it is not possible to free [it] through a different pointer either".
    pub fn is_kept(&self, object: u32) -> bool {
        self.memory.objects[object as usize].is_permanent
            || self.permissions.live.iter().any(|it| it.object == object && it.has(|it| it.nofreeobj))
    }

    /// Holds the freeing of an object to `nofree`, `nofreeobj`, `dereferenceable`, `noalias` and `memory(...)`.
    pub(super) fn permit_free(&mut self, provenance: Provenance) -> Result<()> {
        if self.is_kept(provenance.object) {
            return undefined("nofreeobj", "the object is freed in spite of `nofreeobj`");
        }
        let permissions = &self.permissions;
        let is_nofree = permissions
            .calls
            .iter()
            .any(|call| self.memory.predates(provenance, call.first_object) && call.has(|it| it.nofree))
            || permissions.parameters(provenance).any(|parameter| parameter.has(|it| it.nofree));
        if is_nofree && self.rules.own_free_breaks_nofree() {
            return undefined("nofree", "the object is freed in spite of `nofree`");
        }
        let outer = || permissions.live.iter().filter(|it| it.object == provenance.object);
        let is_own = |parameter: &&super::permissions::Parameter<'_>| parameter.has(|it| it.allocptr);
        if outer().filter(|it| !is_own(it)).any(|it| it.has(|it| it.dereferenceable + it.dereferenceable_or_null > 0))
            && self.rules.stays_dereferenceable()
        {
            return self.doubt("the freeing of a `dereferenceable` parameter");
        }
        let is_aliased = outer()
            .any(|it| it.has(|it| it.noalias) && permissions.parameters(provenance).all(|own| own.number != it.number));
        let kind = self.memory.objects[provenance.object as usize].kind;
        if is_aliased
            || !self.allowed(provenance).0.write
            || kind == Kind::Foreign && self.memory.objects[provenance.object as usize].has_invariants
        {
            return self.doubt("the freeing of an object that may not be written");
        }
        Ok(())
    }
}
