//! Which allocations, and which tagged pointers, the environment can get hold of.

use std::collections::BTreeMap;
use std::rc::Rc;

use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::stop::Result;
use crate::tables::byte::Byte;
use crate::{Lane, Pointer, Provenance, mark};

/// What the environment finds by following pointers.
pub(crate) struct Found {
    /// The allocations that it has captured or can find in memory, and when.
    pub allocations: BTreeMap<usize, Term>,
    /// Those that it finds in memory, which it may then write.
    pub stored: BTreeMap<usize, Term>,
    /// The tags of the pointers that it can find in memory.
    pub tags: Term,
    /// When it gains something by reading what a `noalias` parameter keeps from it.
    pub trespasses: Term,
}

const READ_ONLY_COPY: &str = "a read-only copy of a pointer that comes back is not modelled";

impl Encoder<'_, '_> {
    /// Remembers where bytes are stored, if they may lead the environment somewhere.
    pub fn note_stored(&mut self, pointer: Pointer, bytes: &[Byte]) {
        let (size, mut pointer_start) = (self.context.layout.store_size(&llrefine_ir::Type::Ptr(0)), None);
        for (offset, byte) in (0..).zip(bytes) {
            let Provenance { object, tags } = byte.provenance;
            // The rest of a pointer is of no use without its first byte.
            if pointer_start.is_some_and(|(start, own)| own == byte.provenance && offset - start < size) {
                continue;
            }
            let leads_on = self.t.as_u64(tags) != Some(0)
                || self.context.candidates(self.side, object).allocations().next().is_some();
            pointer_start = leads_on.then_some((offset, byte.provenance));
            self.note_stored_address(pointer.at(self.t, offset), tags);
            if leads_on || !self.addresses_in(&[byte.bits]).is_empty() {
                self.remember(pointer.at(self.t, offset), Some(byte.provenance));
            }
        }
        let shared = self.is_captured(pointer.object);
        self.leak_addresses(&bytes.iter().map(|byte| byte.bits).collect::<Vec<_>>(), shared);
    }

    /// Remembers where a copy may have put the pointers stored so far.
    pub fn note_copied(&mut self, to: Pointer, from: Pointer) {
        for place in Rc::clone(&self.state.stored).iter() {
            if self.t.eq(place.object, from.object) != Term::FALSE {
                self.remember(to.plus(self.t, self.t.sub(place.address, from.address)), None);
            }
        }
    }

    fn remember(&mut self, place: Pointer, stored: Option<Provenance>) {
        self.run.stored_pointers.push((place, stored));
        if !self.state.stored.contains(&place) {
            Rc::make_mut(&mut self.state.stored).push(place);
        }
    }

    /// The allocations whose addresses some terms depend on, and when each is exposed.
    pub fn addresses_in(&self, terms: &[Term]) -> Vec<(usize, Term)> {
        let exposed = self.state.memory.each_local().map(|(index, local)| (index, local.exposed));
        let mut exposed: Vec<_> = exposed.filter(|it| it.1 != Term::FALSE).collect();
        if !exposed.is_empty() {
            let variables = self.t.variables(terms, mark::ADDRESS);
            let calls = if self.returned_addresses.is_empty() { Vec::new() } else { self.t.applications(terms) };
            exposed.retain(|&(index, _)| {
                variables.contains(&self.context.allocation(self.side, index).placement)
                    || self.returned_addresses.iter().any(|(result, own)| *own == Some(index) && calls.contains(result))
            });
        }
        exposed
    }

    /// An exposed allocation is captured once an integer that depends on its address gets out.
    pub fn leak_addresses(&mut self, terms: &[Term], when: Term) {
        let (t, exposed) = (self.t, self.state.exposed_tags);
        let is_new = t.bvor(self.state.writable_tags, exposed) != self.state.writable_tags;
        let is_address = |term| {
            self.context.role_of(term) == Some(crate::Role::Address) || self.returned_addresses.contains(&(term, None))
        };
        if is_new && t.subterms(terms).into_iter().any(is_address) {
            self.approximate(t.not(when), "the address in a parameter is taken to get out once it is stored");
            self.state.escape(self.context, exposed);
        }
        if !self.read_only_addresses.is_empty() {
            let gets_out = t.applications(terms).iter().any(|it| self.read_only_addresses.contains(it));
            self.approximate(t.bool(gets_out), READ_ONLY_COPY);
        }
        for (index, exposed) in self.addresses_in(terms) {
            self.capture(index, self.t.and(when, exposed), Term::TRUE);
            self.run.escapes.push((self.t.and(self.reach, when), index));
        }
    }

    /// The environment gets these values. It may write through them when `writes` holds, and `keeps` breaks `captures`.
    pub fn hand_over(&mut self, lanes: &[Lane], writes: Term, keeps: Term) {
        let (context, lanes) = (self.context, self.context.member_of(lanes));
        self.note_number_captures(&lanes);
        self.leak_addresses(&lanes.iter().map(|lane| lane.bits).collect::<Vec<_>>(), Term::TRUE);
        for provenance in lanes.iter().filter_map(|lane| lane.provenance) {
            for index in context.candidates(self.side, provenance.object).allocations() {
                self.capture(index, context.is_allocation(provenance.object, index), writes);
            }
            self.state.escape_when(context, provenance.tags, Term::TRUE, writes);
            self.check_capture_attributes(
                provenance.tags,
                "by an atomic or volatile store, or an operand bundle",
                |_| keeps,
            );
        }
    }

    /// A callee may return a pointer, or its address as a number, when `returns` holds.
    pub fn expose_through(&mut self, pointer: Pointer, returns: Term, is_read_only: bool, result: &[Lane]) {
        let (t, context, known) = (self.t, self.context, self.returned_addresses.len());
        let numbers = result.iter().filter(|it| it.provenance.is_none() && t.width(it.bits) > 1);
        let numbers: Vec<_> = numbers.filter_map(|lane| Some(context.shape_of(lane.bits)?.plain)).collect();
        if !numbers.is_empty() && returns != Term::FALSE && t.as_u64(pointer.tags) != Some(0) {
            self.observe_address(Provenance { object: pointer.object, tags: pointer.tags });
            self.state.exposed_tags = t.bvor(self.state.exposed_tags, pointer.tags);
            self.returned_addresses.extend(numbers.iter().map(|&number| (number, None)));
        }
        for index in context.candidates(self.side, pointer.object).allocations() {
            let meant = t.all([returns, t.bool(!numbers.is_empty()), context.is_allocation(pointer.object, index)]);
            if meant != Term::FALSE && self.is_captured(context.allocation_id(index)) != Term::TRUE {
                self.state.memory.update_local(index, |local| local.exposed = t.or(local.exposed, meant));
                self.returned_addresses.extend(numbers.iter().map(|&number| (number, Some(index))));
            }
        }
        if is_read_only {
            self.read_only_addresses.extend(self.returned_addresses[known..].iter().map(|it| it.0));
            let copies = result.iter().filter_map(|lane| Some(t.eq(lane.provenance?.object, pointer.object)));
            self.approximate(t.any(copies), READ_ONLY_COPY);
        }
    }

    pub fn capture(&mut self, index: usize, when: Term, for_writing: Term) {
        let t = self.t;
        self.state.memory.update_local(index, |local| {
            local.captured = t.or(local.captured, when);
            local.captured_for_writing = t.or(local.captured_for_writing, t.and(when, for_writing));
        });
    }

    /// A pointer that was captured only for reading may come back in a value, with nothing to mark it as read-only.
    pub fn note_read_only_copies(&mut self, value: &[Lane]) {
        let (t, context, state) = (self.t, self.context, &self.state);
        let read_only = t.bvand(state.escaped_tags, t.bvnot(state.writable_tags));
        let mut comes_back = Vec::new();
        // The environment's pointers are never constants.
        for Provenance { object, tags } in value.iter().filter_map(|lane| lane.provenance) {
            if state.escaped_tags != state.writable_tags && t.as_const(tags).is_none() {
                comes_back.push(t.not(t.is_zero(t.bvand(tags, read_only))));
            }
            for (index, local) in state.memory.each_local().filter(|_| t.as_const(object).is_none()) {
                if local.captured != local.captured_for_writing {
                    let meant = context.is_allocation(object, index);
                    comes_back.push(t.all([meant, local.captured, t.not(local.captured_for_writing)]));
                }
            }
        }
        self.approximate(t.any(comes_back), READ_ONLY_COPY);
    }

    /// `ptrtoint`.
    pub fn expose(&mut self, provenance: Provenance) {
        let (t, object) = (self.t, self.context.member(provenance.object));
        self.state.exposed_tags = t.bvor(self.state.exposed_tags, self.context.member(provenance.tags));
        for index in self.context.candidates(self.side, object).allocations() {
            let meant = self.context.is_allocation(object, index);
            self.state.memory.update_local(index, |local| local.exposed = t.or(local.exposed, meant));
        }
    }

    /// Follows pointers from the objects that it is `handed`, and from all captured memory if it reads `everything`.
    pub fn follow_pointers(&mut self, handed: &[(Term, Term)], everything: bool) -> Result<Found> {
        let (t, context) = (self.t, self.context);
        let captured = self
            .state
            .memory
            .each_local()
            .filter(|(_, local)| local.captured != Term::FALSE && local.alive != Term::FALSE);
        let captured: BTreeMap<_, _> = captured.map(|(index, local)| (index, local.captured)).collect();
        let at_first = || Found {
            allocations: captured.clone(),
            stored: BTreeMap::new(),
            tags: context.no_provenance().tags,
            trespasses: Term::FALSE,
        };
        let mut found = at_first();
        let places = Rc::clone(&self.state.stored);
        // Each round follows one more pointer.
        for _ in 0..=places.len().min(self.state.memory.locals.len()) {
            let mut next = at_first();
            for &place in places.iter() {
                let direct = t.any(handed.iter().map(|&(object, when)| t.and(when, t.eq(object, place.object))));
                let known = self.for_allocation(place.object, |index| {
                    found.allocations.get(&index).copied().unwrap_or(Term::FALSE)
                });
                let open = t.or(direct, t.and(t.bool(everything), t.or(context.is_shared(place.object), known)));
                if open == Term::FALSE {
                    continue;
                }
                let open = t.and(open, t.or(context.is_shared(place.object), self.is_alive(place.object)));
                let byte = self.peek(place, 1, 1)?[0];
                let (object, tags) = (context.member(byte.provenance.object), context.member(byte.provenance.tags));
                next.tags = t.bvor(next.tags, t.ite(open, tags, t.zero(t.width(tags))));
                let gains =
                    t.or(self.is_private(tags), t.not(t.or(self.is_captured(object), context.has_no_object(object))));
                let is_hidden = self.is_private(t.bvand(place.tags, t.bvnot(next.tags)));
                next.trespasses = t.or(next.trespasses, t.all([open, t.not(direct), is_hidden, gains]));
                let candidates = context.candidates(self.side, object);
                let pointed = candidates.allocations().map(|index| (index, context.is_allocation(object, index)));
                for (index, when) in pointed.chain(self.addresses_in(&[byte.bits])) {
                    for all in [&mut next.allocations, &mut next.stored] {
                        let so_far = all.entry(index).or_insert(Term::FALSE);
                        *so_far = t.or(*so_far, t.and(open, when));
                    }
                }
            }
            let is_stable = next.allocations == found.allocations;
            found = next;
            if is_stable {
                break;
            }
        }
        Ok(found)
    }

    /// The environment keeps what it has found.
    pub fn keep_found(&mut self, found: &Found, everything: bool) {
        self.state.escape(self.context, found.tags);
        for (&index, &when) in &found.stored {
            self.capture(index, when, Term::TRUE);
        }
        if everything {
            let open: Vec<_> =
                self.state.stored.iter().map(|place| self.is_captured(place.object) == Term::TRUE).collect();
            let mut open = open.into_iter();
            Rc::make_mut(&mut self.state.stored).retain(|_| open.next() == Some(false));
        }
    }
}
