//! Whether one run of the source explains one run of the target.
//!
//! A difference is reported only if it is certain. Where a valid rewrite might be behind it, such as a copy that is
//! passed in place of another or one library call for another, the comparison is unclear instead.

use llrefine_interpret::bits::low64;
use llrefine_interpret::{
    Action, Argument, Byte, Ending, Event, Host, Kind, Member, Object, Provenance, Rules, Run, Scalar, Site, Stop,
    Unlisted, World, Write,
};
use llrefine_ir::{Function, Subject, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::callees::is_replaceable;

/// The most bytes of a heap object that are compared at the end.
const COMPARED: u64 = 4096;

/// Where in memory two runs differ.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    /// An object of the world and an address, with the target's store if it has one.
    Shared(u32, u64, Option<Site>),
    /// This far behind a pointer of the source's.
    Behind(Member, u64),
}

/// What the target does that the source cannot. Pairs are the source's and then the target's.
#[derive(Clone, Debug)]
pub(super) enum Difference {
    Undefined,
    /// One side, 0 for the source, has an event at this position that the other lacks.
    LoneEvent(usize, usize),
    /// An event's position, and an argument's.
    Argument(usize, usize),
    /// At an event, or else at the end.
    Memory(Option<usize>, Place, Box<[Scalar; 2]>),
    Freed(u32),
    /// The target's store to a byte that the source leaves alone.
    NewStore(Site),
    Ending,
    Result,
}

pub(super) enum Outcome {
    /// The source's run explains the target's, or does so as far as can be told for the reason given.
    Explained(Option<&'static str>),
    Differs(Difference),
}

enum Halt {
    Differs(Difference),
    Unclear(&'static str),
}

type Step = Result<(), Halt>;

pub(super) struct Comparison<'a, 'm> {
    runs: [&'a Run<'m>; 2],
    world: &'a mut World,
    host: &'a mut dyn Host,
    rules: &'a Rules<'a>,
    /// The bytes of shared objects that may differ, each with the target's store.
    pending: FxHashMap<(u32, u64), ([Byte; 2], Option<Site>)>,
    /// The shared objects whose contents the source gives up.
    ignored: FxHashSet<u32>,
    /// The source's and the target's own objects that stand for each other, by a pointer to each.
    partners: Vec<[Member; 2]>,
    vagueness: Option<&'static str>,
}

/// A store of the target's that another thread could race with. Only runs with no events or synchronisation, and no
/// parameter that keeps memory from other threads, are plain enough to tell.
pub(super) fn new_store([source, target]: [&Run<'_>; 2], function: &Function, rules: &Rules<'_>) -> Option<Difference> {
    let is_plain = [source, target]
        .iter()
        .all(|run| run.events.is_empty() && run.latitude.is_none() && matches!(run.ending, Ending::Returns(_)));
    if !is_plain || function.attributes.parameters.iter().any(|it| it.noalias) {
        return None;
    }
    let written: FxHashSet<_> = source.writes.iter().map(|it| (it.object, it.address)).collect();
    let is_known = |object| source.memory.objects().iter().any(|it| it.shared == Some(object));
    let new = target.writes.iter().find(|it| !written.contains(&(it.object, it.address)) && is_known(it.object))?;
    rules.forbids_new_stores().then_some(Difference::NewStore(new.site))
}

impl<'a, 'm> Comparison<'a, 'm> {
    pub fn run(
        runs: [&'a Run<'m>; 2],
        source: Subject<'_>,
        world: &'a mut World,
        rules: &'a Rules<'a>,
        host: &'a mut dyn Host,
    ) -> Outcome {
        let gone = runs[0].memory.objects().iter().filter(|it| !it.is_live || !it.is_visible);
        // No caller of the source knows of a variable that only the target has.
        let is_new = |it: &&Object<'_>| it.kind == Kind::Variable && !source.module.globals.contains_key(it.name);
        let ignored = gone.chain(runs[1].memory.objects().iter().filter(is_new)).filter_map(|it| it.shared).collect();
        let vagueness = runs[0].latitude.or(runs[1].latitude);
        let mut this =
            Self { runs, world, host, rules, pending: FxHashMap::default(), ignored, partners: Vec::new(), vagueness };
        match this.events().and_then(|()| this.endings(&source.function.result)) {
            Ok(()) => Outcome::Explained(this.vagueness),
            Err(Halt::Unclear(reason)) => Outcome::Explained(Some(reason)),
            Err(Halt::Differs(difference)) => Outcome::Differs(difference),
        }
    }

    fn vague(&mut self, reason: &'static str) -> bool {
        self.vagueness.get_or_insert(reason);
        true
    }

    fn events(&mut self) -> Step {
        let [source, target] = self.runs;
        for position in 0..source.events.len().max(target.events.len()) {
            let events = self.runs.map(|run| run.events.get(position));
            if let [Some(one), Some(other)] = events
                && one.action == other.action
                && one.arguments.iter().map(|it| it.ty).eq(other.arguments.iter().map(|it| it.ty))
            {
                // A call that is an event on one side only puts the later ones to that callee out of step.
                let may_be_shifted = self.runs.iter().any(|run| run.queried.contains(&one.action));
                let unclear = |halt| if may_be_shifted { Halt::Unclear("a call that may be replaced") } else { halt };
                self.event(position, [one, other]).map_err(unclear)?;
                continue;
            }
            let is_negotiable = |(event, other): (Option<&Event<'_>>, &Run<'_>)| {
                event.is_some_and(|it| Self::is_replaceable(it) || other.queried.contains(&it.action))
            };
            return Err(match events {
                _ if events.into_iter().zip([target, source]).any(is_negotiable) => {
                    Halt::Unclear("a call that may be replaced")
                }
                [Some(one), Some(other)] if !Self::keep_their_order(one, other) => {
                    Halt::Unclear("events that may change places")
                }
                [_, Some(_)] => Halt::Differs(Difference::LoneEvent(1, position)),
                _ if matches!(target.ending, Ending::Stops(_)) => return Ok(()),
                _ => Halt::Differs(Difference::LoneEvent(0, position)),
            });
        }
        Ok(())
    }

    fn is_replaceable(event: &Event<'_>) -> bool {
        event.is_library && matches!(event.action, Action::Call(name) if is_replaceable(name))
    }

    fn keep_their_order(one: &Event<'_>, other: &Event<'_>) -> bool {
        let is_named = |event: &Event<'_>| matches!(event.action, Action::Call(_));
        let is_call = |event: &Event<'_>| is_named(event) || matches!(event.action, Action::IndirectCall(_));
        // A volatile access may change its type, and a call may become direct.
        let is_comparable = if is_call(one) && is_call(other) {
            is_named(one) == is_named(other) && one.action != other.action
        } else {
            is_call(one) || is_call(other)
        };
        is_comparable && one.channels.into_iter().zip(other.channels).any(|(a, b)| a && b)
    }

    fn event(&mut self, position: usize, events @ [source, target]: [&Event<'m>; 2]) -> Step {
        for (index, (one, other)) in source.arguments.iter().zip(&target.arguments).enumerate() {
            if one.is_copied != other.is_copied {
                return Err(Halt::Unclear("an argument that only one side copies"));
            }
            if !one.is_copied && !self.values(one.ty, [&one.value, &other.value])? {
                return Err(if !Self::is_replaceable(source) {
                    Halt::Differs(Difference::Argument(position, index))
                } else {
                    Halt::Unclear("a call that may be replaced")
                });
            }
        }
        for (one, other) in source.arguments.iter().zip(&target.arguments) {
            self.contents(position, [one, other])?;
        }
        self.record(events.map(|event| &event.writes[..]));
        self.shared_memory(Some(position), |object| source.view.contains(object))?;
        self.pending.retain(|(object, _), _| !source.overwritten.contains(object));
        Ok(())
    }

    fn contents(&mut self, position: usize, [source, target]: [&Argument<'m>; 2]) -> Step {
        for (offset, (&one, &other)) in (0..).zip(source.contents.iter().zip(&target.contents)) {
            self.bytes([one, other], Some(position), Place::Behind(source.value[0].first(), offset))?;
        }
        Ok(())
    }

    fn record(&mut self, writes: [&[Write]; 2]) {
        let is_same = |[one, other]: [&Write; 2]| {
            (one.object, one.address, one.after) == (other.object, other.address, other.after)
                && matches!(one.after, Byte::Bits(_))
        };
        if self.pending.is_empty()
            && writes[0].len() == writes[1].len()
            && writes[0].iter().zip(writes[1]).all(|it| is_same(it.into()))
        {
            return;
        }
        for (side, writes) in writes.into_iter().enumerate() {
            for write in writes.iter().filter(|write| !self.ignored.contains(&write.object)) {
                // A byte that is not pending is the same on both sides, so this one's record serves for the other.
                let mut before = [write.before; 2];
                if !matches!(write.before, Byte::Bits(_) | Byte::Unread { .. } | Byte::Uninitialised) {
                    let address = self.runs[side]
                        .memory
                        .scalar(write.before)
                        .filter(|it| it.is_plain() && !self.is_own(side, it.first()));
                    before[1 - side] = address.map_or(Byte::Unset, |it| Byte::Bits(it.bits.to_le_bytes()[0]));
                }
                let entry = self.pending.entry((write.object, write.address)).or_insert((before, None));
                (entry.0[side], entry.1) = (write.after, (side == 1).then_some(write.site).or(entry.1));
            }
        }
        let runs = self.runs;
        let shared = |side: usize, provenance| runs[side].memory.object(provenance).and_then(|it| it.shared);
        self.pending.retain(|_, (bytes, _)| match *bytes {
            [Byte::Pointer { bits, provenance, .. }, Byte::Pointer { bits: other, provenance: theirs, .. }] => {
                bits != other || shared(0, provenance).is_none() || shared(0, provenance) != shared(1, theirs)
            }
            [one, other] => one != other || matches!(one, Byte::Special { .. }),
        });
    }

    fn shared_memory(&mut self, event: Option<usize>, is_seen: impl Fn(u32) -> bool) -> Step {
        let mut pending: Vec<_> =
            self.pending.iter().filter(|it| is_seen(it.0.0)).map(|(&place, &it)| (place, it)).collect();
        pending.sort_unstable_by_key(|it| it.0);
        pending.into_iter().try_for_each(|((object, address), (bytes, site))| {
            self.bytes(bytes, event, Place::Shared(object, address, site))
        })
    }

    fn scalar(&mut self, side: usize, byte: Byte) -> Option<Scalar> {
        let memory = &self.runs[side].memory;
        match byte {
            Byte::Uninitialised => Some(self.rules.uninitialised(8)),
            Byte::Unread { space, offset } => self.world.peek(space, offset, memory.is_big_endian(), self.host),
            _ => memory.scalar(byte),
        }
    }

    fn bytes(&mut self, bytes: [Byte; 2], event: Option<usize>, place: Place) -> Step {
        if bytes[0] == bytes[1] && matches!(bytes[0], Byte::Bits(_) | Byte::Uninitialised | Byte::Unread { .. }) {
            return Ok(());
        }
        let Some((one, other)) = self.scalar(0, bytes[0]).zip(self.scalar(1, bytes[1])) else {
            self.vague("memory that the interpreter has not looked at");
            return Ok(());
        };
        if self.byte([&one, &other])? {
            Ok(())
        } else {
            Err(Halt::Differs(Difference::Memory(event, place, Box::new([one, other]))))
        }
    }

    /// [`Self::lane`], for a byte that may be part of a pointer.
    fn byte(&mut self, [one, other]: [&Scalar; 2]) -> Result<bool, Halt> {
        let starts = [one, other].map(Scalar::first);
        if one.is_poison() {
            return Ok(true);
        }
        if !other.is_poison() && (self.is_own(0, starts[0]) || self.is_own(1, starts[1])) {
            // One byte says too little of where a pointer points, but the objects can still be paired.
            if self.is_own(0, starts[0]) && self.is_own(1, starts[1]) && one.is_plain() && other.is_plain() {
                let _ = self.pair(starts);
            }
            return Ok(self.vague("a pointer in memory to an object of the function's own"));
        }
        self.lane(&Type::Int(8), [one, other])
    }

    /// Whether a lane of a byte type has lost the provenance that the caller's object gives it. Null may stand for a
    /// pointer with its address, so a zero proves nothing.
    fn loses_provenance(&self, [source, target]: [&Scalar; 2]) -> bool {
        [source, target].iter().all(|it| it.is_plain() && it.bits != 0)
            && source.provenance.is_unrestricted()
            && self.object(0, source.first()).is_some_and(|it| it.shared.is_some() && it.is_live)
            && target.provenance == Provenance::NONE
            && self.rules.needs_whole_pointer()
    }

    fn object(&self, side: usize, pointer: Member) -> Option<&'a Object<'m>> {
        self.runs[side].memory.object(pointer.provenance)
    }

    /// Whether a pointer is to an object that the other run does not share.
    fn is_own(&self, side: usize, pointer: Member) -> bool {
        self.object(side, pointer).is_some_and(|it| it.shared.is_none())
    }

    /// Makes two objects stand for each other.
    fn pair(&mut self, pointers: [Member; 2]) -> Result<[&'a Object<'m>; 2], Halt> {
        const UNCLEAR: Halt = Halt::Unclear("objects that may stand for each other");
        let (one, other) = self.object(0, pointers[0]).zip(self.object(1, pointers[1])).ok_or(UNCLEAR)?;
        let is_alike = match (one.kind, other.kind) {
            (Kind::Stack | Kind::Heap(_), kind) => one.kind == kind && one.size == other.size,
            (Kind::Variable, Kind::Variable) | (Kind::Function(_), Kind::Function(_)) => {
                one.name == other.name && one.size == other.size
            }
            _ => false,
        };
        let same =
            |known: &[Member; 2], side: usize| known[side].provenance.object() == pointers[side].provenance.object();
        match self.partners.iter().find(|known| same(known, 0) || same(known, 1)) {
            Some(known) if same(known, 0) && same(known, 1) => {}
            None if is_alike && self.partners.len() < 256 => self.partners.push(pointers),
            _ => return Err(UNCLEAR),
        }
        self.vague("the pairing of objects");
        Ok([one, other])
    }

    fn values(&mut self, ty: &Type, [source, target]: [&[Scalar]; 2]) -> Result<bool, Halt> {
        for ((one, other), ty) in source.iter().zip(target).zip(ty.lanes()) {
            let refines = if let Type::Byte { .. } = ty {
                if one.provenance != Provenance::NONE && one.bits != other.bits {
                    self.vague("the order of a pointer's bytes");
                }
                let bytes = [&one.as_byte(), &other.as_byte()];
                !self.loses_provenance(bytes) && self.byte(bytes)?
            } else {
                self.lane(ty, [one, other])?
            };
            if !refines {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the source's scalar may be all that the target's is.
    fn lane(&mut self, ty: &Type, [source, target]: [&Scalar; 2]) -> Result<bool, Halt> {
        let unlisted = source.unlisted();
        if source.is_poison() || unlisted.poison && self.vague("a value that may be poison") {
            return Ok(true);
        }
        if target.is_poison() || target.is_undef() && !source.is_undef() && !unlisted.undef {
            return Ok(false);
        }
        let (own, theirs) = (source.members(), target.members());
        if ty.is_pointer() && (own.iter().any(|&it| self.is_own(0, it)) || theirs.iter().any(|&it| self.is_own(1, it)))
        {
            if !source.is_plain() || !target.is_plain() {
                return Err(Halt::Unclear("an undef pointer to an object of the function's own"));
            }
            let [one, other] = self.pair([own[0], theirs[0]])?;
            let offset = |pointer: Member, object: &Object<'_>| low64(pointer.bits).wrapping_sub(object.base);
            let is_same = offset(own[0], one) == offset(theirs[0], other);
            // A pointer to a slot that is gone is only an address, which could have been any.
            return if is_same || one.is_live {
                Ok(is_same)
            } else {
                Err(Halt::Unclear("the address of a dead object"))
            };
        }
        if target.unlisted() != Unlisted::NONE {
            self.vague("an undef value with too many members to list");
        }
        Ok(theirs.iter().all(|&member| {
            let origin = |side, it| self.object(side, it).and_then(|object| object.shared);
            match own.iter().find(|it| it.bits == member.bits) {
                Some(&found) => {
                    origin(0, found) == origin(1, member)
                        && (origin(0, found).is_some() || found.provenance == member.provenance)
                        || self.vague("provenance")
                }
                None => {
                    (member.bits ^ source.bits) & !unlisted.bits == 0
                        && self.vague("a choice with too many alternatives to list")
                }
            }
        }))
    }

    fn endings(&mut self, result: &Type) -> Step {
        let [source, target] = self.runs;
        match (&source.ending, &target.ending) {
            (_, Ending::Stops(stop)) if stop.undefined().is_some() => return Err(Halt::Differs(Difference::Undefined)),
            (Ending::Stops(Stop::Halt), Ending::Stops(Stop::Halt)) => return Ok(()),
            (_, Ending::Stops(Stop::Steps | Stop::Memory)) => {
                return Err(Halt::Unclear("a target that runs for too long"));
            }
            // A source that runs out of steps is compared only if it is known never to end.
            (Ending::Stops(Stop::Steps), Ending::Returns(_) | Ending::Unwinds(_)) => {
                return Err(Halt::Differs(Difference::Ending));
            }
            (Ending::Stops(_), _) | (_, Ending::Stops(_)) => {
                return Err(Halt::Unclear("something in the target that it does not model"));
            }
            (Ending::Returns(one), Ending::Returns(other)) if self.values(result, [one, other])? => {}
            (Ending::Unwinds(one), Ending::Unwinds(other)) if self.values(&Type::Ptr(0), [one, other])? => {}
            (Ending::Returns(_), Ending::Returns(_)) | (Ending::Unwinds(_), Ending::Unwinds(_)) => {
                return Err(Halt::Differs(Difference::Result));
            }
            _ => return Err(Halt::Differs(Difference::Ending)),
        }
        let freed = target.memory.objects().iter().filter(|it| !it.is_live).filter_map(|it| it.shared);
        if let Some(object) = freed.into_iter().find(|object| !self.ignored.contains(object)) {
            return Err(Halt::Differs(Difference::Freed(object)));
        }
        // Only the objects that are paired from here on are sure to be within the caller's reach.
        let returned = if let Ending::Returns(value) = &source.ending { &value[..] } else { &[] };
        self.partners.retain(|it| returned.iter().any(|lane| lane.provenance.object() == it[0].provenance.object()));
        self.record(self.runs.map(|run| &run.writes[..]));
        self.shared_memory(None, |_| true)?;
        let mut done = 0;
        while let Some(&pointers) = self.partners.get(done) {
            done += 1;
            let [one, other] = self.pair(pointers)?;
            if matches!(one.kind, Kind::Heap(_)) && one.is_live && other.is_live {
                let start = Member { bits: one.base.into(), ..pointers[0] };
                for offset in 0..one.size.min(COMPARED) {
                    self.bytes(
                        [one.byte(one.base + offset), other.byte(other.base + offset)],
                        None,
                        Place::Behind(start, offset),
                    )?;
                }
            }
        }
        Ok(())
    }
}
