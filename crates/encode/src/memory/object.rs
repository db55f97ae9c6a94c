//! Objects: their numbers, their extents, and which of them a pointer may mean.
//!
//! The bits of a number say what kind of object it is, so that the environment picks the kind with the number.

use std::collections::BTreeSet;

use llrefine_ir::{Linkage, Type};
use llrefine_smt::{Sort, Term, TermSet};

use crate::stop::{Result, unsupported};
use crate::tables::objects::{Allocation, GlobalObject};
use crate::value::space_of;
use crate::{Lane, PairContext, Pointer, Provenance, Role, Side, mark};

/// The bits in an object's number.
pub(crate) const WIDTH: u32 = 16;
/// The bits in a set of tags.
pub(crate) const TAG_WIDTH: u32 = 64;

/// No object: the provenance of null.
pub(crate) const NONE: u64 = 0;
/// `errno`.
pub(crate) const ERRNO: u64 = 1;
/// Some object of the caller's with nothing special about it.
pub(crate) const PLAIN: u64 = 2;
/// Set for a variable that no pointer from the environment leads to.
const CONFINED_BIT: u32 = 10;
const NAMED_BIT: u32 = 11;
const DEAD_BIT: u32 = 12;
const CONSTANT_BIT: u32 = 13;
const HEAP_BIT: u32 = 14;
/// Whichever object holds the address: the provenance of `inttoptr`. The function's allocations follow it.
pub(crate) const ANY: u64 = 1 << 15;
pub(crate) const ALLOCATION_LIMIT: usize = (1 << 15) - 1;

/// What an object's number means, for a report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ObjectName {
    /// No object, or whichever holds the address.
    None,
    /// A global or an allocation, with its first address.
    Named(String, Term),
    /// One of the caller's, with its first address and the address past its end.
    Foreign(Term, Term, ForeignKind),
}

/// What sort of object the caller has given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ForeignKind {
    Freed,
    Constant,
    Heap,
    Other,
}

/// The objects that a pointer may mean.
#[derive(Default)]
pub(crate) struct Candidates {
    /// Known numbers.
    pub known: BTreeSet<u64>,
    /// Whether it may also be any object of the caller's.
    pub foreign: bool,
}

impl Candidates {
    pub fn allocations(&self) -> impl Iterator<Item = usize> {
        self.known.iter().filter_map(|&id| allocation_index(id))
    }

    /// Whether it may be anything but an allocation.
    pub fn may_be_shared(&self) -> bool {
        self.foreign || self.known.iter().any(|&id| id <= ANY)
    }
}

pub(crate) fn allocation_index(id: u64) -> Option<usize> {
    usize::try_from(id.checked_sub(ANY + 1)?).ok()
}

impl<'a> PairContext<'a> {
    pub(crate) fn object_id(&self, id: u64) -> Term {
        self.t.int(WIDTH, id.into())
    }

    pub(crate) fn allocation_id(&self, index: usize) -> Term {
        self.object_id(ANY + 1 + index as u64)
    }

    pub(crate) fn is_object(&self, object: Term, id: u64) -> Term {
        self.t.eq(object, self.object_id(id))
    }

    pub(crate) fn is_allocation(&self, object: Term, index: usize) -> Term {
        self.t.eq(object, self.allocation_id(index))
    }

    pub(crate) fn no_provenance(&self) -> Provenance {
        Provenance { object: self.object_id(NONE), tags: self.t.zero(TAG_WIDTH) }
    }

    pub(crate) fn any_provenance(&self) -> Provenance {
        Provenance { object: self.object_id(ANY), tags: self.t.zero(TAG_WIDTH) }
    }

    /// When a pointer is not tied to one object.
    pub(crate) fn has_no_object(&self, object: Term) -> Term {
        self.t.or(self.is_object(object, NONE), self.is_object(object, ANY))
    }

    /// When an object is the caller's rather than an allocation.
    pub(crate) fn is_shared(&self, object: Term) -> Term {
        self.t.not(self.t.bit(object, WIDTH - 1))
    }

    pub(crate) fn is_constant(&self, object: Term) -> Term {
        self.t.and(self.is_shared(object), self.t.bit(object, CONSTANT_BIT))
    }

    /// When writing an object is undefined behavior.
    pub(crate) fn is_unwritable(&self, side: Side, object: Term) -> Term {
        let globals = self.candidates(side, object).known.into_iter().filter_map(|id| self.global_by_id(id));
        self.t.any(
            globals
                .map(|it| self.t.and(self.is_object(object, it.id), it.unwritable))
                .chain([self.is_constant(object)]),
        )
    }

    pub(crate) fn is_confined(&self, object: Term) -> Term {
        let has_any = self.t.bool(!self.analysis.confined.is_empty());
        self.t.all([has_any, self.is_shared(object), self.t.bit(object, CONFINED_BIT)])
    }

    /// The object that the environment means by some bits.
    pub(crate) fn foreign_object(&self, bits: Term) -> Term {
        let t = self.t;
        if self.analysis.confined.is_empty() {
            return t.zext(bits, WIDTH);
        }
        let low = t.zext(t.trunc(bits, CONFINED_BIT), CONFINED_BIT + 1);
        t.zext(t.concat(t.extract(bits, WIDTH - 2, CONFINED_BIT + 1), low), WIDTH)
    }

    pub(crate) fn is_named_constant(&self, object: Term) -> Term {
        self.t.and(self.is_constant(object), self.t.bit(object, NAMED_BIT))
    }

    pub(crate) fn is_shared_heap(&self, object: Term) -> Term {
        self.t.all([self.is_shared(object), self.t.bit(object, HEAP_BIT), self.t.not(self.t.bit(object, CONSTANT_BIT))])
    }

    pub(crate) fn is_alive_on_entry(&self, object: Term) -> Term {
        self.t.not(self.t.bit(object, DEAD_BIT))
    }

    /// The number of the `n`th ordinary object of the caller's, for testing.
    pub fn ordinary_object(n: u64, heap: bool) -> u64 {
        (PLAIN + n) | u64::from(heap) << HEAP_BIT
    }

    /// The allocation that a pointer certainly means.
    pub fn allocation_of(&self, pointer: Pointer) -> Option<usize> {
        allocation_index(self.t.as_u64(pointer.object)?)
    }

    /// A side's allocations, in the order made.
    pub fn allocations(&self, side: Side) -> Vec<Allocation> {
        self.objects.borrow().allocations[side as usize].clone()
    }

    pub(crate) fn allocation(&self, side: Side, index: usize) -> Allocation {
        self.objects.borrow().get(side, index).expect("a pointer means only allocations that were made").clone()
    }

    /// The bits that number the globals.
    fn position_width(&self) -> u32 {
        if self.analysis.confined.is_empty() { NAMED_BIT } else { CONFINED_BIT }
    }

    pub(crate) fn global_by_id(&self, id: u64) -> Option<GlobalObject<'a>> {
        let position = usize::try_from(id & ((1 << self.position_width()) - 1)).ok()?;
        self.objects.borrow().globals.get(position).copied().filter(|global| global.id == id)
    }

    /// What to call an object.
    pub fn name_object(&self, side: Side, id: u64) -> ObjectName {
        let objects = self.objects.borrow();
        if let Some(allocation) = allocation_index(id).and_then(|index| objects.get(side, index)) {
            return ObjectName::Named(allocation.name.clone(), allocation.address);
        }
        if let Some(global) = self.global_by_id(id) {
            return ObjectName::Named(format!("@{}", global.name), global.address);
        }
        let has = |bit: u32| id >> bit & 1 == 1;
        let kind = match () {
            () if id == NONE || id >= ANY => return ObjectName::None,
            () if has(DEAD_BIT) => ForeignKind::Freed,
            () if has(CONSTANT_BIT) => ForeignKind::Constant,
            () if has(HEAP_BIT) => ForeignKind::Heap,
            () => ForeignKind::Other,
        };
        let (low, high) = self.extent(self.object_id(id));
        ObjectName::Foreign(low, high, kind)
    }

    /// An address with the given alignment, and the variable in it.
    pub(crate) fn aligned(&self, align: u64, variable: impl FnOnce(Sort) -> Term) -> (Term, Term) {
        let low = align.trailing_zeros().min(self.address_width() - 1);
        let placement = variable(Sort::Bv(self.address_width() - low));
        (if low == 0 { placement } else { self.t.concat(placement, self.t.zero(low)) }, placement)
    }

    /// The address of a global variable or a function.
    pub(crate) fn global_pointer(&self, side: Side, name: &'a str, ty: &Type) -> Result<Lane> {
        let t = self.t;
        let global = self.global(side, name)?;
        let bits = t.resize(global.address, self.layout.width(ty), false);
        let object = t.ite(global.missing, self.object_id(NONE), self.object_id(global.id));
        let provenance = Some(Provenance { object, tags: t.zero(TAG_WIDTH) });
        Ok(Lane { bits: t.ite(global.missing, t.zero(t.width(bits)), bits), poison: Term::FALSE, provenance })
    }

    pub(crate) fn global(&self, side: Side, name: &'a str) -> Result<GlobalObject<'a>> {
        let known = self.objects.borrow().by_name.get(name).copied();
        let position = known.map_or_else(|| self.add_global(side, name), Ok)?;
        Ok(self.objects.borrow().globals[position])
    }

    fn add_global(&self, side: Side, name: &'a str) -> Result<usize> {
        let t = self.t;
        let [source, target] = self.subjects.map(|subject| subject.module.globals.get(name));
        let function = self.subject(side).module.function(name);
        let position = self.objects.borrow().globals.len();
        if position >> self.position_width() != 0 {
            return unsupported(format!("over {position} globals in one function"));
        }
        if source.zip(target).is_some_and(|(old, new)| old.size != new.size || old.constant && !new.constant) {
            return unsupported(format!("a change to the size or constness of @{name}"));
        }
        let (constant, size, mut align, linkage) = match (source.or(target), function) {
            (Some(global), _) => (global.constant, global.size, global.align, global.linkage),
            (None, Some(function)) => (true, Some(1), function.align.unwrap_or(1), function.linkage),
            (None, None) => return unsupported(format!("the symbol @{name}")),
        };
        // Whoever defines a variable chooses where it goes.
        if let Some(target) =
            target.filter(|target| target.initializer.is_some() && target.linkage != Linkage::Interposable)
        {
            align = target.align;
        }
        let input =
            |part: &str, sort, role, marks| self.variable(&format!("@{name}{part}"), sort, role, mark::INPUT | marks);
        let (address, placement) = self.aligned(align, |sort| input("", sort, Role::Placement, mark::ADDRESS));
        let is_defined = source.or(target).is_some_and(|global| global.initializer.is_some());
        // The definition that the linker picks may be larger.
        let is_exact = function.is_some() || is_defined && linkage != Linkage::Interposable;
        let size = match size {
            Some(size) if is_exact => self.size(size),
            Some(size @ 1..) if size >> (self.address_width() - 2).min(62) == 0 => {
                let more = input(".excess", Sort::Bv(self.address_width() - 2), Role::Rare, 0);
                t.add(self.size(size), t.zext(more, self.address_width()))
            }
            Some(size @ 1..) => self.size(size),
            _ => t.zext(input(".size", Sort::Bv(self.address_width() - 1), Role::Size, 0), self.address_width()),
        };
        let missing =
            if linkage == Linkage::ExternWeak { input(".missing", Sort::Bool, Role::Rare, 0) } else { Term::FALSE };
        let unwritable =
            if is_defined || constant { Term::FALSE } else { input(".constant", Sort::Bool, Role::Rare, 0) };
        let confined = u64::from(self.analysis.confined.contains_key(name)) << CONFINED_BIT;
        let id = 1 << NAMED_BIT | u64::from(constant) << CONSTANT_BIT | confined | position as u64;
        let objects = &mut *self.objects.borrow_mut();
        objects.globals.push(GlobalObject { name, id, address, placement, size, missing, unwritable });
        objects.by_name.insert(name, position);
        Ok(position)
    }

    /// A lane as a pointer, whatever its poison.
    pub(crate) fn pointer(&self, lane: Lane, ty: &Type) -> Pointer {
        let Provenance { object, tags } = lane.provenance.expect("the lane is a pointer");
        Pointer {
            address: self.t.resize(self.address_of(lane, ty), self.address_width(), false),
            object,
            tags,
            space: space_of(ty),
        }
    }

    pub(crate) fn candidates(&self, side: Side, object: Term) -> Candidates {
        let t = self.t;
        let (mut found, mut seen, mut pending) = (Candidates::default(), TermSet::default(), vec![object]);
        while let Some(next) = pending.pop() {
            if !seen.insert(next) {
                continue;
            }
            if let Some(id) = t.as_u64(next) {
                found.known.insert(id);
            } else if let Some((_, then, otherwise)) = t.as_ite(next) {
                pending.extend([then, otherwise]);
            } else {
                found.foreign = true;
                if self.is_shared(next) != Term::TRUE {
                    let objects = self.objects.borrow();
                    let ids =
                        objects.allocations[side as usize].iter().map(|allocation| ANY + 1 + allocation.index as u64);
                    found.known.extend(ids.chain([ANY]).filter(|&id| self.is_object(next, id) != Term::FALSE));
                }
            }
        }
        let objects = self.objects.borrow();
        found.known.retain(|&id| allocation_index(id).is_none_or(|index| objects.get(side, index).is_some()));
        found
    }

    /// The first address of one of the caller's objects, and the address past its end.
    pub(crate) fn extent(&self, object: Term) -> (Term, Term) {
        let bound = |name: &str, role| self.observe(name.into(), role, &[object], Sort::Bv(self.address_width()));
        (bound("object.low", Role::Low), bound("object.high", Role::High))
    }

    /// The first address and the size of an object whose number is known.
    pub(crate) fn known_extent(&self, side: Side, id: u64) -> Option<(Term, Term)> {
        match allocation_index(id) {
            Some(index) => {
                self.objects.borrow().get(side, index).map(|allocation| (allocation.address, allocation.size))
            }
            None if id == NONE || id == ANY => Some((self.size(0), self.size(0))),
            None => self.global_by_id(id).map(|global| (global.address, global.size)),
        }
    }

    /// Combines, over the objects that a pointer may mean, what `known` makes of a first address and a size, or else
    /// what `foreign` makes of the object's two ends.
    pub(crate) fn by_extent(
        &self,
        side: Side,
        object: Term,
        known: impl Fn(Term, Term) -> Term,
        foreign: impl Fn(Term, Term) -> Term,
    ) -> Term {
        let candidates = self.candidates(side, object);
        let cases: Vec<_> = (candidates.known.iter())
            .filter_map(|&id| {
                self.known_extent(side, id).map(|(address, size)| (self.is_object(object, id), known(address, size)))
            })
            .collect();
        let rest = (candidates.foreign || cases.len() < candidates.known.len() || cases.is_empty()).then(|| {
            let (low, high) = self.extent(object);
            foreign(low, high)
        });
        let pick = |rest: Option<Term>, (meant, value)| Some(rest.map_or(value, |rest| self.t.ite(meant, value, rest)));
        cases.into_iter().fold(rest, pick).expect("there is at least one case")
    }

    /// The distance from an object's first address. The address cancels even where the pointer came through a phi.
    pub(crate) fn offset(&self, address: Term, base: Term) -> Term {
        fn through(context: &PairContext<'_>, address: Term, base: Term, depth: u32) -> Term {
            match context.t.as_ite(address) {
                Some((condition, then, otherwise)) if depth < 5 => context.t.ite(
                    condition,
                    through(context, then, base, depth + 1),
                    through(context, otherwise, base, depth + 1),
                ),
                _ => context.t.sub(address, base),
            }
        }
        through(self, address, base, 0)
    }

    /// The part of a range that lies in the `count` bytes from `start`, which are in the same object.
    pub(crate) fn intersection(&self, (pointer, size): (Pointer, Term), start: Term, count: Term) -> (Pointer, Term) {
        let (t, low) = (self.t, self.offset(pointer.address, start));
        let clamp = |offset| t.ite(t.is_negative(offset), self.size(0), t.ite(t.ult(count, offset), count, offset));
        (Pointer { address: t.add(start, clamp(low)), ..pointer }, t.sub(clamp(t.add(low, size)), clamp(low)))
    }

    /// When `size` bytes at a pointer lie within its object, dead or alive.
    pub(crate) fn contains(&self, side: Side, pointer: Pointer, size: Term, null_is_valid: bool) -> Term {
        let t = self.t;
        let known =
            |base, whole| t.and(t.ule(size, whole), t.ule(self.offset(pointer.address, base), t.sub(whole, size)));
        let foreign = |low, high| {
            let width = self.layout.pointer(pointer.space).index_width;
            let fits = t.ule(high, t.resize(t.ones(width), self.address_width(), false));
            let clear_of_null =
                if self.analysis.null_is_valid && !null_is_valid { t.not(t.is_zero(low)) } else { Term::TRUE };
            let ends = t.and(t.not(t.uadd_overflows(pointer.address, size)), t.ule(t.add(pointer.address, size), high));
            t.all([t.ule(low, pointer.address), ends, fits, clear_of_null])
        };
        self.by_extent(side, pointer.object, known, foreign)
    }
}
