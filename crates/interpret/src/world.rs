//! The inputs of a function, filled in as runs touch them. Runs that share a world see the same caller and callees.

use llrefine_ir::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bits::small;
use crate::host::{Datum, Extent, Host, Key, Owner, Request, Space};
use crate::stop::Site;
use crate::value::Scalar;

/// Symbols lie from here up, each on a page of its own, so that a target may raise their alignment.
const FIRST_SYMBOL: u64 = 0x0100_0000;
const PAGE: u64 = 4096;

/// An input that has been filled in.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Entry {
    pub key: Key,
    pub ty: Type,
    pub width: u32,
    pub datum: Datum,
}

/// An object that is the same for every run in the world.
#[derive(Clone, Debug)]
pub struct Shared {
    /// Which one it is.
    pub owner: Owner,
    /// Where it lies.
    pub extent: Extent,
    /// The address from which the offsets of its inputs count.
    pub anchor: u64,
}

/// A caller, its memory and the callees.
#[derive(Default)]
pub struct World {
    entries: Vec<Entry>,
    /// What a run has met and has not allowed.
    denied: FxHashSet<Key>,
    by_key: FxHashMap<Key, usize>,
    /// For a space and an offset, the entry and the byte of it.
    bytes: FxHashMap<(u32, i32), (u32, u8)>,
    spaces: Vec<Space>,
    space_numbers: FxHashMap<Space, u32>,
    objects: Vec<Shared>,
    object_numbers: FxHashMap<Owner, u32>,
    symbol_bytes: u64,
    /// By event, the shared objects that its callee overwrites.
    pub(crate) overwritten: FxHashMap<usize, Vec<u32>>,
    /// By event, the shared objects that are freed during it.
    pub(crate) freed: FxHashMap<usize, Vec<u32>>,
    pub(crate) is_sealed: bool,
    /// The event whose callee never returns.
    pub halts_at: Option<usize>,
}

impl World {
    /// The inputs so far, in the order of their first use.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The foreign objects and the symbols so far.
    pub fn objects(&self) -> &[Shared] {
        &self.objects
    }

    /// The objects that are freed during an event.
    pub fn freed_during(&self, event: usize) -> &[u32] {
        self.freed.get(&event).map_or(&[], Vec::as_slice)
    }

    /// Fixes each foreign object at the least size that the runs so far have needed, and the callees at doing no more
    /// than they have done.
    pub fn seal(&mut self) {
        self.is_sealed = true;
        self.objects.iter_mut().for_each(|object| object.extent.room = object.extent.bounds.clone());
    }

    pub(crate) fn extent_mut(&mut self, object: u32) -> &mut Extent {
        &mut self.objects[object as usize].extent
    }

    /// The number of an object. `layout` has the size and alignment of a symbol.
    pub(crate) fn object(&mut self, owner: &Owner, layout: (u64, u64), host: &mut dyn Host) -> u32 {
        if let Some(&known) = self.object_numbers.get(owner) {
            return known;
        }
        let extent = if let Owner::Foreign(number) = owner {
            host.extent(*number)
        } else {
            let start = (FIRST_SYMBOL + self.symbol_bytes).next_multiple_of(layout.1.max(PAGE));
            self.symbol_bytes = start + layout.0 + 1 - FIRST_SYMBOL;
            Extent { bounds: start..start + layout.0, room: start..start + layout.0 }
        };
        let number = small(self.objects.len());
        self.objects.push(Shared { owner: owner.clone(), anchor: extent.bounds.start, extent });
        self.object_numbers.insert(owner.clone(), number);
        number
    }

    pub(crate) fn space(&mut self, space: Space) -> u32 {
        *self.space_numbers.entry(space).or_insert_with_key(|space| {
            self.spaces.push(space.clone());
            small(self.spaces.len() - 1)
        })
    }

    pub(crate) fn memory_key(&self, space: u32, offset: i32) -> Key {
        Key::Memory { space: self.spaces[space as usize].clone(), offset }
    }

    fn supply(&mut self, request: &Request<'_>, host: &mut dyn Host) -> usize {
        let (key, ty, width) = (request.key.clone(), request.ty.clone(), request.width);
        self.entries.push(Entry { key, ty, width, datum: host.input(request) });
        self.entries.len() - 1
    }

    /// An input that does not lie in memory.
    pub(crate) fn input(&mut self, request: &Request<'_>, host: &mut dyn Host) -> &Entry {
        let known = self.by_key.get(request.key).copied();
        let entry = known.unwrap_or_else(|| {
            let entry = self.supply(request, host);
            self.by_key.insert(request.key.clone(), entry);
            entry
        });
        &self.entries[entry]
    }

    /// Whether a callee may still do something, or has been asked.
    pub(crate) fn is_open(&mut self, key: &Key, is_allowed: bool) -> bool {
        if !is_allowed && !self.has(key) {
            self.denied.insert(key.clone());
        }
        self.has(key) || !self.is_sealed && !self.denied.contains(key)
    }

    pub(crate) fn has(&self, key: &Key) -> bool {
        self.by_key.contains_key(key)
    }

    /// A byte of memory that no run has needed to look at, unless it is part of a symbol's address.
    pub fn peek(&mut self, space: u32, offset: i32, big_endian: bool, host: &mut dyn Host) -> Option<Scalar> {
        let (key, site) = (&self.memory_key(space, offset), Site::default());
        self.fill(
            space,
            offset,
            &Request { key, ty: &Type::Int(8), width: 8, site, lane: None, is_fresh: false },
            host,
        );
        let (entry, index) = self.byte(space, offset)?;
        let Entry { width, datum, .. } = &self.entries[entry];
        let shift = 8 * if big_endian { width.div_ceil(8) - 1 - u32::from(index) } else { index.into() };
        let whole = match datum {
            Datum::Pointer(Owner::Foreign(_), address) => u128::from(*address).into(),
            other => other.number(*width)?,
        };
        Some(whole.map_bits(|bits| bits >> shift & 0xff))
    }

    /// The entry that holds a byte of memory, and which of its bytes that is.
    pub(crate) fn byte(&self, space: u32, offset: i32) -> Option<(usize, u8)> {
        self.bytes.get(&(space, offset)).map(|&(entry, index)| (entry as usize, index))
    }

    /// Fills in memory with one scalar, unless any of its bytes is taken.
    pub(crate) fn fill(&mut self, space: u32, offset: i32, request: &Request<'_>, host: &mut dyn Host) {
        let places = (0u8..).zip(offset..).take(request.width.div_ceil(8) as usize);
        if places.clone().all(|(_, offset)| self.byte(space, offset).is_none()) {
            let entry = small(self.supply(request, host));
            self.bytes.extend(places.map(|(index, offset)| ((space, offset), (entry, index))));
        }
    }
}
