//! The state that a loop changes apart from its values: replacing it, and comparing it between the sides.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use llrefine_smt::{Sort, Term};

use super::{Arrival, Cut, Part};
use crate::encoder::Encoder;
use crate::environment::{Occasion, Supplier};
use crate::memory::log::{Data, Node, NodeId, Place, Reach};
use crate::memory::object::TAG_WIDTH;
use crate::memory::state::COUNT_WIDTH;
use crate::memory::{Local, State};
use crate::world::Result;
use crate::{Access, Execution, Pointer, Provenance, Role, Side, View, World};

/// Counts start afresh at each cut, this many bits apart. A side runs fewer steps than that.
const COUNT_SPACING: u32 = 19;

impl Encoder<'_, '_> {
    /// Lets each part that changes hold anything.
    pub(super) fn forget_parts(&mut self, cut: &Cut) -> Result<()> {
        let (t, world) = (self.t, self.world);
        let (group, family) = (&world.settings.plan.groups[cut.group], format!("loop{}.{}", cut.group, cut.ordinal));
        let number = world.cut_number(cut.group, cut.ordinal);
        if group.paired {
            Rc::make_mut(&mut self.state.stage).insert(number);
        }
        let restart = t.int(COUNT_WIDTH, (number as u128 + 1) << COUNT_SPACING);
        let everything: Rc<[_]> =
            Rc::new([Reach { object: None, writes: Term::TRUE, reads: Term::TRUE, shield: t.zero(TAG_WIDTH) }]);
        let name = |shared: bool| if shared { family.clone() } else { format!("{family}.{:?}", self.side) };
        let (side, state) = (self.side, &mut self.state);
        for (&part, &shared) in &group.parts {
            let any = |aspect: &str, sort, role| {
                world.named(format!("{}.{part:?}.{aspect}", name(shared)), aspect, sort, role)
            };
            let grown = |aspect, old| t.or(old, any(aspect, Sort::Bool, Role::Rare));
            match part {
                Part::Events => state.events = restart,
                Part::Hidden => state.hidden_writes = restart,
                Part::Epoch => state.epoch = restart,
                Part::Tags => {
                    state.escaped_tags = t.bvor(state.escaped_tags, any("escaped", Sort::Bv(TAG_WIDTH), Role::Rare));
                    state.escape(world, any("writable", Sort::Bv(TAG_WIDTH), Role::Rare));
                    state.exposed_tags = t.bvor(state.exposed_tags, any("exposed", Sort::Bv(TAG_WIDTH), Role::Rare));
                }
                Part::Alive(index) => {
                    state.memory.update_local(index, |local| local.alive = t.not(any("dead", Sort::Bool, Role::Rare)))
                }
                Part::Capture(index) => state.memory.update_local(index, |local| {
                    local.captured = grown("captured", local.captured);
                    local.captured_for_writing = grown("written", local.captured_for_writing);
                    local.exposed = grown("exposed", local.exposed);
                }),
                Part::Published(index) => state.memory.update_local(index, |local| {
                    (local.captured, local.captured_for_writing) = (Term::TRUE, Term::TRUE)
                }),
                Part::PublishedTags(tags) => state.escape(world, t.int(TAG_WIDTH, tags.into())),
                Part::Holds(index, offset) if state.memory.local(index).is_some() => {
                    let start = world.allocation(side, index).address;
                    let place = Pointer {
                        address: start,
                        object: world.allocation_id(index),
                        tags: t.zero(TAG_WIDTH),
                        space: 0,
                    }
                    .at(t, offset);
                    Rc::make_mut(&mut state.stored).push(place);
                }
                Part::Memory | Part::Life | Part::Contents(_) | Part::Holds(..) => {}
            }
        }
        // Any value that is carried round may be an exposed address, which would then get out unnoticed.
        state.escape(world, state.exposed_tags);
        for (index, Local { exposed, .. }) in state.memory.each_local().collect::<Vec<_>>() {
            state.memory.update_local(index, |local| {
                local.captured = t.or(local.captured, exposed);
                local.captured_for_writing = t.or(local.captured_for_writing, exposed);
            });
        }
        for (&part, &shared) in &group.parts {
            // Memory may hold any pointer that has been stored there or that the environment knows.
            let is_here = |place: &Pointer| match part {
                Part::Contents(index) => world.is_allocation(place.object, index) != Term::FALSE,
                _ => world.is_shared(place.object) != Term::FALSE,
            };
            let has_stored = state.stored.iter().any(is_here);
            let known =
                state.memory.each_local().map(|(index, local)| (index, t.or(t.bool(has_stored), local.captured)));
            let known: Rc<[_]> = known.filter(|(_, when)| *when != Term::FALSE).collect();
            let tags = if has_stored && world.survey.has_tags { t.ones(TAG_WIDTH) } else { state.escaped_tags };
            let family = if shared { family.clone() } else { format!("{family}.{side:?}") };
            let supplier = Supplier::Loop { undef: group.undef_bytes };
            let occasion = Occasion { family: family.into(), key: None, known, tags, supplier };
            let clobbered = |previous| {
                world.add_node(Node::Clobber { previous, occasion: occasion.clone(), reaches: Rc::clone(&everything) })
            };
            match part {
                Part::Memory => state.memory.shared = clobbered(state.memory.shared),
                Part::Life => state.memory.life = clobbered(state.memory.life),
                Part::Contents(index) => state
                    .memory
                    .update_local(index, |local| local.contents = world.add_node(Node::Supplied(occasion.clone()))),
                _ => {}
            }
        }
        if group.parts.contains_key(&Part::Life) { self.check_protected() } else { Ok(()) }
    }
}

impl World<'_> {
    fn cut_number(&self, group: usize, ordinal: usize) -> usize {
        let numbers = &mut *self.cut_numbers.borrow_mut();
        let next = numbers.len();
        *numbers.entry((group, ordinal)).or_insert(next)
    }

    /// The parts that one step of a loop may change, leaving aside its slots in memory.
    ///
    /// # Errors
    /// It changes something that no part covers.
    pub fn changed_parts(
        &self,
        side: Side,
        run: &Execution<'_>,
        cut: &Cut,
    ) -> std::result::Result<BTreeSet<Part>, &'static str> {
        let Some(latch) = &cut.latch else { return Ok(BTreeSet::new()) };
        let (old, new) = (&cut.head.state, &latch.state);
        let mut changed = vec![
            (Part::Memory, old.memory.shared != new.memory.shared),
            (Part::Life, old.memory.life != new.memory.life),
            (Part::Events, old.events != new.events),
            (Part::Hidden, old.hidden_writes != new.hidden_writes),
            (Part::Epoch, old.epoch != new.epoch),
            (Part::Tags, old.tags() != new.tags()),
        ];
        let is_known =
            |place: &&Pointer| old.stored.iter().any(|it| (it.object, it.address) == (place.object, place.address));
        for place in new.stored.iter().filter(|place| !is_known(place)) {
            let index = self.allocation_of(*place);
            let offset =
                index.and_then(|index| self.t.as_u64(self.t.sub(place.address, self.allocation(side, index).address)));
            let Some((index, offset)) = index.zip(offset) else {
                changed.extend(self.published(side, run, *place)?.into_iter().map(|part| (part, true)));
                continue;
            };
            let is_alive = new.memory.local(index).is_some_and(|local| local.alive != Term::FALSE);
            changed.push((Part::Holds(index, offset), is_alive));
        }
        for (index, new) in new.memory.each_local() {
            let Some(old) = old.memory.local(index) else {
                if self.t.and(latch.reach, new.alive) == Term::FALSE {
                    continue;
                }
                return Err("an object outlives the iteration that makes it");
            };
            let capture = |it: Local| (it.captured, it.captured_for_writing, it.exposed);
            let is_dead = (old.alive, new.alive) == (Term::FALSE, Term::FALSE);
            changed.extend([
                (
                    Part::Contents(index),
                    !is_dead && self.is_written_outside_slots(side, cut, index, old.contents, new.contents),
                ),
                (Part::Alive(index), old.alive != new.alive),
                (Part::Capture(index), capture(old) != capture(new)),
            ]);
        }
        Ok(changed.into_iter().filter(|it| it.1).map(|it| it.0).collect())
    }

    /// What must count as captured, for the pointers that are stored at a place to be forgotten.
    fn published(
        &self,
        side: Side,
        run: &Execution<'_>,
        place: Pointer,
    ) -> std::result::Result<Vec<Part>, &'static str> {
        const LOST: &str = "the loop stores a pointer that it must keep track of";
        let [old, new] = self.subjects.map(|subject| &subject.function.attributes);
        let mut parts = Vec::new();
        for (_, stored) in run.stored_pointers.iter().filter(|it| it.0 == place) {
            let Provenance { object, tags } = stored.ok_or(LOST)?;
            parts.extend(self.candidates(side, object).allocations().map(Part::Published));
            match self.t.as_u64(tags).unwrap_or(u64::MAX) {
                0 => {}
                // Only the stores on record can be held against a new `captures`.
                _ if old != new || self.settings.inline => return Err(LOST),
                tags => parts.push(Part::PublishedTags(tags)),
            }
        }
        Ok(parts)
    }

    fn is_written_outside_slots(&self, side: Side, cut: &Cut, index: usize, old: NodeId, new: NodeId) -> bool {
        let (t, base) = (self.t, self.allocation(side, index).address);
        let own = cut.slots.iter().filter_map(|slot| Some((slot.pointer?, self.layout.store_size(&slot.ty))));
        let own = own.filter(|(pointer, _)| pointer.object == self.allocation_id(index));
        let covered: BTreeSet<_> = own
            .filter_map(|(pointer, size)| t.as_u64(t.sub(pointer.address, base)).map(|start| start..start + size))
            .flatten()
            .collect();
        let (mut seen, mut pending) = (BTreeSet::from([old]), vec![new]);
        while let Some(node) = pending.pop() {
            if !seen.insert(node) {
                continue;
            }
            match &*self.node(node) {
                Node::Merge { then, otherwise, .. } => pending.extend([then, otherwise]),
                Node::Write { previous, place, data, .. } => match t
                    .as_u64(place.position)
                    .zip(t.as_u64(data.size(self)))
                {
                    Some((start, size)) if (start..start.saturating_add(size)).all(|byte| covered.contains(&byte)) => {
                        pending.push(*previous)
                    }
                    _ => return true,
                },
                _ => return true,
            }
        }
        false
    }

    /// When a part that the two sides share differs. The source's slots in memory are compared as values instead.
    pub fn part_differs(&self, part: Part, (cut, source): (&Cut, &Arrival), target: &Arrival) -> Term {
        let (t, old, new) = (self.t, &source.state, &target.state);
        let mut memory = new.memory.clone();
        let (mut everything, mut found) = (Term::FALSE, BTreeMap::new());
        let flags = |index, pick: fn(Local) -> Vec<Term>| match old.memory.local(index).zip(new.memory.local(index)) {
            Some((old, new)) => t.any(pick(old).into_iter().zip(pick(new)).map(|(old, new)| t.ne(old, new))),
            None => Term::TRUE,
        };
        match part {
            // The events that lead up to the cut are compared one by one.
            Part::Events | Part::Hidden | Part::Epoch | Part::Holds(..) => return Term::FALSE,
            Part::Published(_) | Part::PublishedTags(_) => return Term::FALSE,
            Part::Tags => return t.any(old.tags().into_iter().zip(new.tags()).map(|(old, new)| t.ne(old, new))),
            Part::Alive(index) => return flags(index, |it| vec![it.alive]),
            Part::Capture(index) => return flags(index, |it| vec![it.captured, it.captured_for_writing, it.exposed]),
            Part::Contents(index) if old.memory.local(index).is_none() || new.memory.local(index).is_none() => {
                return Term::TRUE;
            }
            Part::Contents(index) => found.extend([(index, Term::TRUE)]),
            Part::Life => (everything, memory.shared) = (Term::TRUE, old.memory.shared),
            Part::Memory => {
                (everything, memory.life) = (Term::TRUE, old.memory.life);
                for (slot, value) in cut.slots.iter().zip(&source.values) {
                    let Some(pointer) = slot.pointer.filter(|it| self.is_shared(it.object) != Term::FALSE) else {
                        continue;
                    };
                    let place =
                        Place { object: pointer.object, position: pointer.address, tags: pointer.tags, align: 1 };
                    let data = Data::Bytes(self.bytes_of(value, &slot.ty).into());
                    memory.shared =
                        self.add_node(Node::Write { previous: memory.shared, when: Term::TRUE, place, data });
                }
            }
        }
        let view = |state: &State, memory, found| View {
            memory,
            everything,
            shield: t.zero(TAG_WIDTH),
            handed: Vec::new(),
            found,
            events: state.events,
            is_final: false,
            hidden_writes: state.hidden_writes,
            stage: state.stage.clone(),
        };
        let (source, target) = (view(old, old.memory.clone(), found), view(new, memory, BTreeMap::new()));
        t.any(self.memory_mismatches(&source, (Side::Target, &target), false).into_iter().map(|it| it.condition))
    }

    /// Everything about the bytes that an access covers, as they are at a cut.
    pub fn bytes_at(&self, side: Side, at: &Arrival, access: &Access) -> Option<Vec<Term>> {
        let (t, pointer) = (self.t, access.pointer);
        let count = usize::try_from(t.as_u64(access.size)?).ok().filter(|&count| count <= 32)?;
        let (node, position) = match t.as_u64(pointer.object).and_then(crate::memory::object::allocation_index) {
            Some(index) => (
                at.state.memory.local(index)?.contents,
                self.offset(pointer.address, self.allocation(side, index).address),
            ),
            None if self.is_shared(pointer.object) == Term::TRUE => (at.state.memory.shared, pointer.address),
            None => return None,
        };
        let bytes = self.read(node, Place { object: pointer.object, position, tags: pointer.tags, align: 1 }, count);
        Some(
            bytes
                .iter()
                .flat_map(|byte| [byte.bits, byte.poison, byte.undef, byte.provenance.object, byte.provenance.tags])
                .collect(),
        )
    }

    /// When a field of a byte has a value, as far as memory at the head of a loop can. Like the environment's, it holds
    /// pointers to particular objects only.
    pub fn holds_at_head(&self, field: Term, value: Term) -> Term {
        use crate::memory::object::{ANY, WIDTH};
        let is_loose = if self.t.sort(value) == Sort::Bv(WIDTH) { self.is_object(value, ANY) } else { Term::FALSE };
        self.t.or(is_loose, self.t.eq(field, value))
    }

    /// The value that an access of some type would read at a cut.
    pub fn value_at(&self, side: Side, at: &Arrival, access: &Access, ty: &llrefine_ir::Type) -> Option<crate::Value> {
        let byte = |terms: &[Term]| crate::memory::bytes::Byte {
            bits: terms[0],
            poison: terms[1],
            undef: terms[2],
            provenance: crate::Provenance { object: terms[3], tags: terms[4] },
        };
        Some(self.value_of(&self.bytes_at(side, at, access)?.chunks(5).map(byte).collect::<Vec<_>>(), ty))
    }

    /// When a value has more than one member.
    pub fn is_undef(&self, value: &[crate::Lane]) -> Term {
        let varies = |lane: &crate::Lane| {
            let parts = lane
                .terms()
                .filter(|&term| self.t.sort(term) != Sort::Bool)
                .map(|term| self.varies(Side::Target, term));
            self.t.and(self.t.not(self.member(lane.poison)), self.t.any(parts))
        };
        let is_sometimes_poison =
            |lane: &crate::Lane| self.t.ne(self.possibly(Side::Target, lane.poison), self.member(lane.poison));
        self.t.any(value.iter().flat_map(|lane| [varies(lane), is_sometimes_poison(lane)]))
    }
}
