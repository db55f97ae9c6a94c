//! When the target's memory does not refine the source's, as far as an observer can see.
//!
//! Two memories with the same history of events can differ only where one of them was written, so only those places
//! are compared.

use std::collections::{BTreeMap, BTreeSet};

use llrefine_smt::{Sort, Term};
use rustc_hash::FxHashSet;

use crate::memory::bytes::as_len;
use crate::memory::object;
use crate::tables::byte::Byte;
use crate::tables::log::{Node, NodeId, Place, Snapshot};
use crate::tables::symbols::EnvironmentStep;
use crate::{Lane, Memory, PairContext, Side};

/// A memory, and the part of it that a caller, a callee or another thread can read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub(crate) memory: Memory,
    /// When it reads all of the caller's objects.
    pub(crate) everything: Term,
    /// What is accessed through these tags is hidden from it even so.
    pub(crate) noalias_mask: Term,
    /// Objects that it is handed, and when it reads them.
    pub(crate) handed: Vec<(Term, Term)>,
    /// Allocations that it finds by itself, and when.
    pub(crate) found: BTreeMap<usize, Term>,
    pub(crate) blind: Blindness,
    /// Whether the function has ended, and its stack is gone.
    pub(crate) is_final: bool,
    /// How many events there have been.
    pub events: Term,
    /// How many of them may have changed memory that the module cannot see.
    pub(crate) hidden_writes: Term,
}

/// The bytes that an observer learns nothing from, though it may read their objects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Blindness {
    /// The step that picks the only bytes that it reads.
    pub reader: Option<EnvironmentStep>,
    /// When a range is hidden, its object, its position and its size.
    pub ranges: Vec<[Term; 4]>,
}

impl View {
    /// Whether the observer may read any memory.
    pub fn reads_memory(&self) -> bool {
        self.everything != Term::FALSE || self.handed.iter().any(|&(_, when)| when != Term::FALSE)
    }
}

/// One way for two memories to differ.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// When they do.
    pub condition: Term,
    /// The object.
    pub object: Term,
    /// The address in one of the caller's objects, or the offset in an allocation.
    pub position: Term,
    /// The source's and the target's bytes there. Empty if the object's lifetime or size differs.
    pub bytes: [Vec<Lane>; 2],
}

#[derive(Default)]
struct History {
    /// Each place written, its size, and whether the source wrote it.
    writes: Vec<(Place, Term, bool)>,
    /// Where the walk back ended.
    roots: BTreeSet<NodeId>,
    freed: Vec<Term>,
}

impl PairContext<'_> {
    /// Walks back until everything has been overwritten by an event that saw it first.
    fn recall(&self, node: NodeId, is_source: bool, history: &mut History) {
        let t = self.t;
        let (mut seen, mut pending) = (FxHashSet::default(), vec![(node, u64::MAX, true)]);
        // Behind an event, only what it could not touch is of interest: the places with one of these tags.
        while let Some(item @ (node, tags, recent)) = pending.pop() {
            if !seen.insert(item) {
                continue;
            }
            match &*self.node(node) {
                Node::Supplied(_) | Node::Uniform(_) | Node::Table(_) | Node::OpaqueTable(_) => {
                    history.roots.extend(recent.then_some(node))
                }
                Node::Merge { then, otherwise, .. } => {
                    pending.extend([(*then, tags, recent), (*otherwise, tags, recent)])
                }
                Node::Free { previous, object, .. } => {
                    history.freed.push(*object);
                    pending.push((*previous, tags, recent));
                }
                Node::Write { previous, place, data, .. } => {
                    if recent || t.as_u64(place.tags).is_none_or(|own| own & tags != 0) {
                        history.writes.push((*place, data.size(self), is_source));
                    }
                    pending.push((*previous, tags, recent));
                }
                Node::Clobber { previous, reaches, .. } => {
                    match reaches
                        .iter()
                        .find(|reach| (reach.object, reach.writes, reach.reads) == (None, Term::TRUE, Term::TRUE))
                    {
                        None => pending.push((*previous, tags, recent)),
                        Some(total) => {
                            history.roots.extend(recent.then_some(node));
                            let tags = tags & t.as_u64(total.noalias_mask).unwrap_or(u64::MAX);
                            pending.extend((tags != 0).then_some((*previous, tags, false)));
                        }
                    }
                }
            }
        }
    }

    fn history(&self, source: NodeId, target: NodeId) -> History {
        let mut history = History::default();
        self.recall(source, true, &mut history);
        self.recall(target, false, &mut history);
        let mut seen = FxHashSet::default();
        history.writes.retain(|&(place, size, _)| seen.insert((place.object, place.position, place.tags, size)));
        history
    }

    /// The bytes of a range to look at: all of them if they are few, or else one that the observer picks.
    /// Gives the distance, the count, and when the pick is valid.
    fn sample(&self, size: Term) -> (Term, usize, Term) {
        match self.t.as_u64(size) {
            Some(count) if count <= 64 => (self.size(0), as_len(count), Term::TRUE),
            _ => {
                let distance = self.probe("offset", Sort::Bv(self.address_width()));
                (distance, 1, self.t.ult(distance, size))
            }
        }
    }

    fn compare_range(
        &self,
        view: &View,
        nodes: [NodeId; 2],
        place: Place,
        size: Term,
        visible: impl FnOnce(Place, usize) -> Term,
    ) -> Option<Mismatch> {
        let t = self.t;
        if std::time::Instant::now() >= self.settings.deadline {
            self.overran.set(true);
            let bytes = Default::default();
            return Some(Mismatch { condition: Term::TRUE, object: place.object, position: place.position, bytes });
        }
        let (distance, count, valid) = self.sample(size);
        // The write that names the place may not have run, and then its alignment is not known.
        let aligned = self.is_aligned_place(place);
        let place = self.advance(place, distance);
        let [source, target] = nodes.map(|node| self.read(node, place, count));
        let source = if view.is_final && source != target {
            source.iter().map(|&byte| self.left_behind(byte)).collect()
        } else {
            source
        };
        let source = if view.blind == Blindness::default() || source == target {
            source
        } else {
            let hide = |(index, byte): (u64, &Byte)| {
                let is_unseen = self.is_blind(&view.blind, place.object, t.add(place.position, self.size(index)));
                Byte { poison: t.or(byte.poison, is_unseen), ..*byte }
            };
            (0..).zip(source.iter()).map(hide).collect()
        };
        let differ = self.bytes_differ(&source, &target);
        if differ == Term::FALSE {
            return None;
        }
        let condition = t.all([valid, aligned, visible(place, count), differ]);
        let lanes = |bytes: &[Byte]| bytes.iter().map(|&byte| self.byte_lane(byte)).collect();
        Some(Mismatch {
            condition,
            object: place.object,
            position: place.position,
            bytes: [lanes(&source), lanes(&target)],
        })
    }

    fn is_blind(&self, blind: &Blindness, object: Term, position: Term) -> Term {
        let t = self.t;
        let hides = |&[when, own, start, size]: &[Term; 4]| {
            t.all([when, t.eq(own, object), t.ult(t.sub(position, start), size)])
        };
        let is_unread = blind.reader.iter().map(|it| t.not(self.picks_byte(it, "reads", object, position)));
        t.any(blind.ranges.iter().map(hides).chain(is_unread))
    }

    /// A byte of the source's once its stack is gone. No offset is in bounds of an empty slot, so that leaves no trace.
    fn left_behind(&self, mut byte: Byte) -> Byte {
        let object = byte.provenance.object;
        let is_slot = |&index: &usize| {
            let allocation = self.allocation(Side::Source, index);
            !allocation.is_heap() && allocation.size == self.size(0)
        };
        let candidates = self.candidates(Side::Source, object);
        let dangles = self.t.any(candidates.allocations().filter(is_slot).map(|it| self.is_allocation(object, it)));
        byte.provenance.object = self.t.ite(dangles, self.no_provenance().object, object);
        byte
    }

    fn is_aligned_place(&self, place: Place) -> Term {
        let t = self.t;
        let local = t.as_u64(place.object).and_then(object::allocation_index);
        let base =
            local.and_then(|index| self.objects.borrow().get(Side::Target, index).map(|allocation| allocation.address));
        let address = base.map_or(place.position, |base| t.add(base, place.position));
        match place.align.trailing_zeros().min(t.width(address)) {
            0 => Term::TRUE,
            low => t.is_zero(t.trunc(address, low)),
        }
    }

    /// The ways in which what `source` shows is not refined by the memory of `target`, a view from `side`.
    /// With `anywhere`, the two need not have the same history of events.
    pub fn memory_mismatches(&self, source: &View, (side, target): (Side, &View), anywhere: bool) -> Vec<Mismatch> {
        let mut found = self.shared_mismatches(source, &target.memory, anywhere);
        for (index, _) in source.memory.each_local() {
            found.extend(self.local_mismatches(source, (side, &target.memory), index, anywhere));
        }
        found.retain(|mismatch| mismatch.condition != Term::FALSE);
        found
    }

    /// When the source frees one of the caller's objects and the target does not.
    pub fn leaks(&self, source: &View, target: &View) -> Term {
        let (t, old, new) = (self.t, source.memory.life, target.memory.life);
        let is_kept =
            |object| t.all([self.is_shared(object), t.not(self.is_alive(old, object)), self.is_alive(new, object)]);
        if old == new { Term::FALSE } else { t.any(self.history(old, new).freed.into_iter().map(is_kept)) }
    }

    pub(crate) fn is_handed(&self, view: &View, object: Term) -> Term {
        self.t.any(view.handed.iter().map(|&(handed, when)| self.t.and(when, self.t.eq(handed, object))))
    }

    fn shared_mismatches(&self, view: &View, target: &Memory, anywhere: bool) -> Vec<Mismatch> {
        let (t, source) = (self.t, &view.memory);
        let mut found = Vec::new();
        if view.everything == Term::FALSE && view.handed.is_empty() {
            return found;
        }
        let some_object = || t.zext(self.probe("object", Sort::Bv(object::WIDTH - 1)), object::WIDTH);
        if source.life != target.life {
            let mut freed = self.history(source.life, target.life).freed;
            freed.extend(anywhere.then(some_object));
            for object in freed {
                let lost = t.and(self.is_alive(source.life, object), t.not(self.is_alive(target.life, object)));
                let condition =
                    t.all([self.is_shared(object), t.or(view.everything, self.is_handed(view, object)), lost]);
                found.push(Mismatch { condition, object, position: self.size(0), bytes: Default::default() });
            }
        }
        if source.shared == target.shared {
            return found;
        }
        let mut writes = self.history(source.shared, target.shared).writes;
        if anywhere {
            let position = self.probe("address", Sort::Bv(self.address_width()));
            writes.push((
                Place { object: some_object(), position, tags: self.no_provenance().tags, align: 1 },
                self.size(1),
                false,
            ));
        }
        let hides = |place: Place| t.not(t.is_zero(t.bvand(place.tags, view.noalias_mask)));
        for &(place, size, by_source) in &writes {
            let visible = |at: Place, count: usize| {
                // Only the source's own accesses through a `noalias` pointer keep a callee away.
                let within = |&(other, size, _): &(Place, Term, bool)| {
                    let (start, count) = (t.sub(at.position, other.position), self.size(count as u64));
                    t.all([
                        hides(other),
                        t.eq(other.object, at.object),
                        t.ule(count, size),
                        t.ule(start, t.sub(size, count)),
                    ])
                };
                let hidden =
                    if by_source { hides(at) } else { t.any(writes.iter().filter(|write| write.2).map(within)) };
                let seen = t.or(t.and(view.everything, t.not(hidden)), self.is_handed(view, at.object));
                let pointer = crate::Pointer { address: at.position, object: at.object, tags: at.tags, space: 0 };
                let inside =
                    if by_source { Term::TRUE } else { self.contains(Side::Source, pointer, self.size(1), true) };
                t.all([
                    seen,
                    inside,
                    self.is_shared(at.object),
                    t.not(self.is_constant(at.object)),
                    t.not(self.is_never_read(at.object)),
                    self.is_alive(source.life, at.object),
                ])
            };
            found.extend(self.compare_range(view, [source.shared, target.shared], place, size, visible));
        }
        found
    }

    fn local_mismatches(
        &self,
        view: &View,
        (side, target): (Side, &Memory),
        index: usize,
        anywhere: bool,
    ) -> Vec<Mismatch> {
        let (t, object) = (self.t, self.allocation_id(index));
        let seen = t.or(view.found.get(&index).copied().unwrap_or(Term::FALSE), self.is_handed(view, object));
        let Some(old) = view.memory.local(index).filter(|_| seen != Term::FALSE) else { return Vec::new() };
        let visible = t.and(seen, old.alive);
        // Without a partner, the pointer that leads to it already differs, unless that is published only later.
        let Some(new) = target.local(index) else {
            let is_late = self.unpublished_slots().is_some() && self.objects.borrow().get(side, index).is_some();
            let condition = t.and(visible, t.bool(is_late));
            return vec![Mismatch { condition, object, position: self.size(0), bytes: Default::default() }];
        };
        let (size, new_size) = (self.allocation(Side::Source, index).size, self.allocation(side, index).size);
        let condition = t.and(visible, t.or(t.not(new.alive), t.ult(new_size, size)));
        let mut found = vec![Mismatch { condition, object, position: self.size(0), bytes: Default::default() }];
        if old.contents == new.contents || visible == Term::FALSE {
            return found;
        }
        let History { mut writes, roots, .. } = self.history(old.contents, new.contents);
        if anywhere || roots.len() > 1 && roots.iter().any(|&root| !matches!(*self.node(root), Node::Clobber { .. })) {
            writes.push((
                Place { object, position: self.size(0), tags: self.no_provenance().tags, align: 1 },
                size,
                true,
            ));
        }
        for (place, length, _) in writes {
            let visible = |at: Place, _| t.and(visible, t.ult(at.position, size));
            found.extend(self.compare_range(view, [old.contents, new.contents], place, length, visible));
        }
        found
    }

    /// When the target's copy of some bytes does not refine the source's.
    pub(crate) fn snapshots_differ(&self, source: &Snapshot, target: &Snapshot, size: u64) -> Term {
        if source == target {
            return Term::FALSE;
        }
        let (distance, count, valid) = self.sample(self.size(size));
        let [source, target] = [source, target].map(|snapshot| self.read_snapshot(snapshot, distance, count));
        self.t.and(valid, self.bytes_differ(&source, &target))
    }
}
