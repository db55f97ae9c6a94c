//! LangRef's "Allocated Objects". Bytes are kept in pages, which come into being when they are first touched.

use std::collections::BTreeMap;

use llrefine_ir::Constant;
use rustc_hash::FxHashMap;

use crate::bits::{index, small};
use crate::value::{Provenance, Scalar};

const CELLS: usize = 32;
const PAGE: u64 = CELLS as u64;

/// One byte of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Byte {
    /// It is what its object's [`Backing`] says. No value is read from it before that is put in its place.
    #[default]
    Unset,
    /// Never written.
    Uninitialised,
    /// An input that has not been looked at.
    Unread {
        /// The number of its [`crate::Space`].
        space: u32,
        /// Its place there.
        offset: i32,
    },
    /// Part of a number.
    Bits(u8),
    /// Part of a pointer.
    Pointer {
        /// Those of the address.
        bits: u8,
        /// Which byte of the pointer it is, counted in memory.
        index: u8,
        /// That of the pointer.
        provenance: Provenance,
    },
    /// Part of poison or of a set.
    Special {
        /// Which byte of the scalar it is, counted in memory.
        index: u8,
        /// The scalar's number among those that the run has stored.
        scalar: u32,
    },
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Cell {
    pub byte: Byte,
    /// The `!tbaa` tags of the accesses so far, and the number of unknown calls before the last of them.
    pub tags: u32,
    pub epoch: u32,
    pub is_written: bool,
    /// Written since the last event.
    pub is_dirty: bool,
    pub is_invariant: bool,
}

type Page = Box<[Cell; CELLS]>;

/// What an object holds where it has not been written.
#[derive(Clone, Copy)]
pub(crate) enum Backing<'m> {
    Uninitialised,
    Zero,
    Initialiser(&'m Constant),
    /// An input, whose offsets count from the address `anchor`.
    Input {
        space: u32,
        anchor: u64,
    },
    /// The interpreter cannot know.
    Unknown,
}

/// Who made an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'m> {
    /// An `alloca`, or a `byval` copy.
    Stack,
    /// An allocator of this family.
    Heap(&'m str),
    /// A global variable.
    Variable,
    /// The function at this position in the module.
    Function(usize),
    /// The caller, or a callee.
    Foreign,
}

/// An allocated object.
pub struct Object<'m> {
    /// Who made it.
    pub kind: Kind<'m>,
    /// That of the symbol, or of the value that first pointed to it.
    pub name: &'m str,
    /// Its number in the world, if other runs have it too, at the same address.
    pub shared: Option<u32>,
    /// Its address. For a foreign object the world has the bounds, and this is only the anchor.
    pub base: u64,
    /// Its size in bytes, unless it is foreign.
    pub size: u64,
    /// Whether it has not been freed, and is within its lifetime.
    pub is_live: bool,
    /// Whether its contents can matter to the caller.
    pub is_visible: bool,
    pub(crate) align: u64,
    pub(crate) is_constant: bool,
    /// Its size or its address may be other than the module says: it is declared, weak, or may be merged.
    pub(crate) is_vague: bool,
    /// A stack slot whose function has returned.
    pub(crate) is_popped: bool,
    pub(crate) is_exposed: bool,
    /// A `nofreeobj` result has pointed to it.
    pub(crate) is_permanent: bool,
    pub(crate) has_invariants: bool,
    pub(crate) backing: Backing<'m>,
    pages: FxHashMap<u64, Page>,
}

impl<'m> Object<'m> {
    pub(crate) fn new(kind: Kind<'m>, name: &'m str, size: u64, align: u64, backing: Backing<'m>) -> Self {
        Self {
            kind,
            name,
            shared: None,
            base: 0,
            size,
            is_live: true,
            is_visible: false,
            align,
            is_constant: false,
            is_vague: false,
            is_popped: false,
            is_exposed: false,
            is_permanent: false,
            has_invariants: false,
            backing,
            pages: FxHashMap::default(),
        }
    }

    pub(crate) fn cell(&self, address: u64) -> Option<&Cell> {
        Some(&self.pages.get(&(address / PAGE))?[index(address % PAGE)])
    }

    /// The byte at an address, which is still [`Byte::Unset`] if it lies in an initialiser.
    pub fn byte(&self, address: u64) -> Byte {
        self.backing.under(self.cell(address).map_or(Byte::Unset, |cell| cell.byte), address)
    }
}

impl Backing<'_> {
    /// What a cell's byte stands for.
    pub fn under(self, byte: Byte, address: u64) -> Byte {
        match (byte, self) {
            (Byte::Unset, Self::Uninitialised) => Byte::Uninitialised,
            (Byte::Unset, Self::Zero) => Byte::Bits(0),
            (Byte::Unset, Self::Input { space, anchor }) => {
                let offset = i32::try_from(address.wrapping_sub(anchor).cast_signed());
                offset
                    .ok()
                    .filter(|it| it.unsigned_abs() < 1 << 30)
                    .map_or(byte, |offset| Byte::Unread { space, offset })
            }
            _ => byte,
        }
    }
}

/// The objects of one run.
pub struct Memory<'m> {
    /// The first stands for no object.
    pub(crate) objects: Vec<Object<'m>>,
    /// What [`Byte::Special`] refers to, each with its width.
    pub(crate) specials: Vec<(Scalar, u32)>,
    /// The objects that an `inttoptr` may reach, by address.
    pub(crate) exposed: BTreeMap<u64, u32>,
    pub(crate) big_endian: bool,
    /// The interpreter's own memory for all this, in bytes.
    pub(crate) used: u64,
}

impl<'m> Memory<'m> {
    pub(crate) fn new(big_endian: bool) -> Self {
        let objects = vec![Object::new(Kind::Foreign, "", 0, 1, Backing::Unknown)];
        Self { objects, specials: Vec::new(), exposed: BTreeMap::new(), big_endian, used: 0 }
    }

    /// The object that a pointer is based on.
    pub fn object(&self, provenance: Provenance) -> Option<&Object<'m>> {
        self.objects.get(provenance.object as usize).filter(|_| provenance.object != 0)
    }

    /// Whether the most significant byte of a scalar comes first.
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// Every object that the run has met.
    pub fn objects(&self) -> &[Object<'m>] {
        &self.objects[1..]
    }

    /// Whether an object was there before the one numbered `first`. Symbols and the caller's objects get their numbers
    /// only when they are met, but have been there all along.
    pub(crate) fn predates(&self, provenance: Provenance, first: u32) -> bool {
        let object = &self.objects[provenance.object as usize];
        provenance.object < first || object.is_visible || matches!(object.kind, Kind::Variable | Kind::Function(_))
    }

    pub(crate) fn add(&mut self, object: Object<'m>) -> Provenance {
        self.used += size_of::<Object<'_>>() as u64;
        self.objects.push(object);
        Provenance { object: small(self.objects.len() - 1), parameter: 0 }
    }

    /// The cells from an address up to `len` bytes on, or to the end of its page.
    pub(crate) fn cells(&mut self, object: u32, address: u64, len: u64) -> &mut [Cell] {
        let page = self.objects[object as usize].pages.entry(address / PAGE).or_insert_with(|| {
            self.used += size_of::<[Cell; CELLS]>() as u64;
            Page::default()
        });
        &mut page[index(address % PAGE)..index((address % PAGE).saturating_add(len).min(PAGE))]
    }

    /// Forgets all that an object holds.
    pub(crate) fn reset(&mut self, object: u32, backing: Backing<'m>) {
        let object = &mut self.objects[object as usize];
        self.used -= (std::mem::take(&mut object.pages).len() * size_of::<[Cell; CELLS]>()) as u64;
        object.backing = backing;
    }

    /// How far to shift a scalar of `len` bytes to reach the byte at a position in memory.
    pub(crate) fn shift(&self, position: u32, len: u32) -> u32 {
        8 * if self.big_endian { len - 1 - position } else { position }
    }

    /// Makes a scalar ready to be cut into bytes, and gives the byte at each position.
    pub(crate) fn split(&mut self, scalar: &Scalar, width: u32) -> impl Fn(u8) -> Byte + use<> {
        let is_repeat = || scalar.is_poison() && self.specials.last() == Some(&(scalar.clone(), width));
        if !scalar.is_plain() && !is_repeat() {
            // The entry and the set behind it.
            self.used += 4 * size_of::<(Scalar, u32)>() as u64;
            self.specials.push((scalar.clone(), width));
        }
        let special = (!scalar.is_plain()).then(|| small(self.specials.len() - 1));
        let (bytes, provenance) = (scalar.bits.to_le_bytes(), scalar.provenance);
        let position = scalar.position();
        let last = self.big_endian.then(|| width.div_ceil(8) as usize - 1);
        move |index| {
            let bits = bytes[last.map_or(index.into(), |last| last - usize::from(index))];
            match special {
                Some(scalar) => Byte::Special { index, scalar },
                None if provenance == Provenance::NONE => Byte::Bits(bits),
                None => Byte::Pointer { bits, index: position.unwrap_or(index), provenance },
            }
        }
    }

    /// A byte of a number, a pointer, a set or poison, as a scalar of 8 bits with its provenance.
    pub fn scalar(&self, byte: Byte) -> Option<Scalar> {
        match byte {
            Byte::Bits(bits) => Some(u128::from(bits).into()),
            Byte::Pointer { bits, provenance, .. } => {
                Some(Scalar::from(u128::from(bits)).map_provenance(|_| provenance))
            }
            Byte::Special { index, scalar } => {
                let (whole, width) = &self.specials[scalar as usize];
                let shift = self.shift(index.into(), width.div_ceil(8));
                let based = whole.members().iter().map(|it| it.provenance).max().unwrap_or_default();
                Some(whole.map_bits(|bits| bits >> shift & 0xff).map_provenance(|_| based))
            }
            Byte::Unset | Byte::Uninitialised | Byte::Unread { .. } => None,
        }
    }
}
