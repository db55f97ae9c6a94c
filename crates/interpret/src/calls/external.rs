//! Calls of functions that have no body here. The world says what each does, within what its attributes allow.
//!
//! A callee that both reads and writes memory which this module cannot account for is an *event*, whose answer goes by
//! its position in the run. Any other is a *query*: it writes nothing, and answers by its integer arguments alone.
//! Those are only some of the things that a callee may do, which is enough for a counterexample.

use std::hash::{Hash, Hasher};

use llrefine_ir::{Access, Function, MemoryEffects, Type, ValueAttributes};
use rustc_hash::FxHasher;

use super::site::{CallSite, parameter};
use crate::bits::{low64, ones};
use crate::host::{Datum, Familiarity, Key, Owner, Request, Space};
use crate::instructions::control::Flow;
use crate::machine::Machine;
use crate::memory::Mode;
use crate::memory::objects::{Backing, Kind};
use crate::memory::permissions::both;
use crate::outcome::{Action, Argument, Event, View};
use crate::stop::{Result, Stop, undefined, unmodelled};
use crate::value::{Scalar, Unlisted, Value};

/// How many bytes of an object of the run's own an event records.
const RECORDED: u64 = 256;

const FLAG: Type = Type::Int(1);
const POINTER: Type = Type::Ptr(0);

impl<'m> Machine<'m, '_> {
    pub(super) fn call_declared(&mut self, site: CallSite<'m>, function: &'m Function) -> Result<Flow> {
        if let Some(meaning) = self.library_function(&site, function) {
            let attributes = site.attributes();
            return self.call_builtin(site, attributes, meaning);
        }
        if self.world.is_none() || self.host.familiarity(&function.name) == Familiarity::Known {
            return unmodelled(format!("a call of @{}", function.name));
        }
        self.call_external(site, 0)
    }

    /// `address` is that of a callee which is not in the module.
    pub(super) fn call_external(&mut self, mut site: CallSite<'m>, address: u64) -> Result<Flow> {
        self.note("what a callee may do");
        let attributes = site.attributes();
        let is_mergeable = site.has(|it| it.strings.contains_key("mergeable")) && self.rules.calls_merge();
        let allocates = site.has(|it| it.allockind.is_some() || it.allocsize.is_some());
        if is_mergeable || allocates || site.position(|it| it.allocalign).is_some() {
            return unmodelled("a call of an allocator, or of a `mergeable` function");
        }
        // Another run, without these at its call site, would not know that the callee keeps to them.
        let is_own_word = |[own, declared]: [&ValueAttributes; 2]| {
            let is_alone =
                site.callee.is_none() || own.returned != declared.returned || own.initializes != declared.initializes;
            (own.returned || !own.initializes.is_empty()) && is_alone
        };
        if (0..site.arguments.len()).any(|index| is_own_word(parameter(attributes, index))) {
            self.doubt("`returned` or `initializes` at a call site alone")?;
        }
        let action = site.callee.map_or(Action::IndirectCall(address), |it| Action::Call(&it.name));
        let own = both(attributes[0].function.memory, attributes[1].function.memory);
        let effects = both(own, MemoryEffects { argument: Access::ANY, ..self.permissions.effects() });
        let channels = [effects.inaccessible, effects.other].map(|access| access == Access::ANY);
        let (mut slots, metadata) = (Vec::new(), site.instruction.metadata.as_deref());
        let is_restricted = self.enter(attributes, metadata, &mut site.arguments, &mut slots)?;
        self.frame.slots.extend(slots);
        let will_return = self.permissions.calls.iter().any(|call| call.has(|it| it.willreturn));
        let position = self.events.len();
        let is_event = channels.contains(&true) || site.has(|it| it.noreturn);
        if own.argument.write || own.other.write {
            self.epoch += 1;
        }
        if is_event {
            let is_library = site.callee.is_some_and(|it| self.host.familiarity(&it.name) == Familiarity::Stream);
            let event = Event { is_library, may_halt: !will_return && !is_library, channels, ..self.event(action) };
            let event = self.observe(&site, effects, event)?;
            self.events.push(event);
            let Some(world) = self.world.as_deref_mut() else { return unmodelled("a call outside the module") };
            if site.has(|it| it.noreturn) && !world.is_sealed {
                world.halts_at = Some(position);
            }
            if world.halts_at == Some(position) && (!is_library || site.has(|it| it.noreturn)) {
                return if will_return {
                    undefined("willreturn", "a callee never returns")
                } else {
                    Err(Stop::Halt.into())
                };
            }
            let throws = self.decides(&Key::Throws { event: position }, !is_library && !site.has(|it| it.nounwind))?;
            self.check_ending(attributes, !throws)?;
            self.overwrite(&site, position, effects, !is_library && site.instruction.metadata.is_none())?;
            self.free_during(position, !is_library && site.instruction.metadata.is_none())?;
            if throws {
                let exception = self.input(&Key::Result { event: position, lane: usize::MAX }, &POINTER, None, true)?;
                if is_restricted {
                    self.leave(None)?;
                }
                return Ok(Flow::Throw(exception));
            }
            self.initialise_arguments(&site, position)?;
        } else if !self.queried.contains(&action) {
            self.queried.push(action);
        }
        let mut value = self.answer(&site, action, is_event.then_some(position))?;
        if is_restricted {
            self.leave(Some(&mut value))?;
        }
        if let Some(callee) = site.callee {
            self.constrain_result(site.ty, &mut value, &callee.attributes.result)?;
        }
        self.finish_call(site.instruction, site.call, value)
    }

    /// An event that sees nothing.
    fn event(&mut self, action: Action<'m>) -> Event<'m> {
        self.memory.used += 2 * size_of::<Event<'_>>() as u64;
        Event {
            site: self.frame.site,
            step: self.steps,
            action,
            arguments: Vec::new(),
            channels: [true, false],
            is_library: false,
            may_halt: false,
            writes: self.take_writes(),
            view: View::Only(Vec::new()),
            overwritten: Vec::new(),
        }
    }

    /// "The optimizers must not change the number of volatile operations or change their order." Nor may they assume
    /// that the program goes on after one that may trap.
    pub fn volatile<const N: usize>(&mut self, action: Action<'m>, arguments: [(&'m Type, Value); N]) -> Result<()> {
        let Some(halts_at) = self.world.as_deref().map(|world| world.halts_at) else { return Ok(()) };
        let may_trap = action == Action::VolatileStore || self.rules.any_volatile_may_trap();
        let will_return = self.permissions.calls.iter().any(|call| call.has(|it| it.willreturn));
        let argument = |(ty, value)| Argument { ty, value, contents: Vec::new(), is_copied: false };
        let arguments = arguments.map(argument).into();
        let event = Event { arguments, may_halt: may_trap && !will_return, ..self.event(action) };
        self.events.push(event);
        match may_trap && halts_at == Some(self.events.len() - 1) {
            true if will_return => undefined("willreturn", "a volatile access traps"),
            true => Err(Stop::Halt.into()),
            false => Ok(()),
        }
    }

    /// Records what a callee is given, and which memory it is sure to be able to read.
    fn observe(&mut self, site: &CallSite<'m>, effects: MemoryEffects, mut event: Event<'m>) -> Result<Event<'m>> {
        let sees = !event.is_library && site.instruction.metadata.is_none();
        let is_special = |it: &ValueAttributes| it.noalias || !it.initializes.is_empty() || it.dead_on_return;
        let shared = |object: u32| self.memory.objects[object as usize].shared;
        let guarded = self.permissions.live.iter().filter(|it| it.has(is_special) || !it.access().read);
        let (mut hidden, mut seen): (Vec<_>, _) = (guarded.filter_map(|it| shared(it.object)).collect(), Vec::new());
        for (index, (operand, value)) in site.call.arguments.iter().zip(&site.arguments).enumerate() {
            let own = parameter(site.attributes(), index);
            let is_copied = own[1].byval.is_some();
            let mut argument =
                Argument { ty: self.type_of(operand), value: value.clone(), contents: Vec::new(), is_copied };
            if let [pointer] = &value[..]
                && let Some(object) =
                    self.memory.object(pointer.provenance).filter(|it| it.is_live && pointer.is_plain())
                && sees
                && argument.ty.is_pointer()
                && self.allowed(pointer.provenance).0.read
                && self.permissions.parameters(pointer.provenance).all(|it| !it.has(|it| !it.initializes.is_empty()))
            {
                let (address, end) = (low64(pointer.bits), object.base + object.size);
                if let Some(shared) = object.shared {
                    seen.push(shared);
                } else if matches!(object.kind, Kind::Stack | Kind::Heap(_)) && (object.base..end).contains(&address) {
                    argument.contents = (address..end.min(address + RECORDED)).map(|at| object.byte(at)).collect();
                    self.memory.used += size_of_val(argument.contents.as_slice()) as u64;
                    self.steps += argument.contents.len() as u64 / 8;
                }
            }
            event.arguments.push(argument);
        }
        // Of an object that is passed twice, a `noalias` argument may keep part from the other.
        seen.retain(|object| hidden.iter().filter(|it| *it == object).count() < 2);
        hidden.retain(|object| !seen.contains(object));
        event.view =
            if sees && effects.other.read && effects.argument.read { View::AllBut(hidden) } else { View::Only(seen) };
        Ok(event)
    }

    /// Whether a callee does something. The first run to meet it asks the host if it allows it, and binds all others.
    pub(super) fn decides(&mut self, key: &Key, is_allowed: bool) -> Result<bool> {
        let is_open = self.world.as_deref_mut().is_some_and(|world| world.is_open(key, is_allowed));
        Ok(is_open && self.input(key, &FLAG, None, false)?.bits == 1)
    }

    /// Whether no promise keeps a callee from writing the whole of an object.
    pub(super) fn is_unguarded(&self, number: u32) -> bool {
        let is_promised =
            |it: &ValueAttributes| it.noalias || !it.initializes.is_empty() || it.dead_on_return || it.dead_on_unwind;
        let object = &self.memory.objects[number as usize];
        object.is_live
            && !object.is_constant
            && !object.has_invariants
            && (object.kind != Kind::Variable || object.shared.is_some())
            && self.permissions.live.iter().all(|it| it.object != number || !it.has(is_promised))
            && self.permissions.calls.iter().all(|call| call.promises.is_none())
    }

    /// Lets the callee fill whole objects with new inputs.
    fn overwrite(&mut self, site: &CallSite<'m>, event: usize, effects: MemoryEffects, may_write: bool) -> Result<()> {
        let mut chosen = Vec::new();
        for (argument, value) in site.arguments.iter().enumerate() {
            let Some(pointer) = self.pointer_in(self.type_of(&site.call.arguments[argument]), value)? else { continue };
            let Some(object) = self.memory.object(pointer.provenance) else { continue };
            let (number, shared) = (pointer.provenance.object, object.shared);
            let is_allowed = may_write && self.is_unguarded(number) && self.allowed(pointer.provenance).0.write;
            if !self.decides(&Key::Overwrites { event, argument: Some(argument) }, is_allowed)? {
                continue;
            }
            match self.world.as_deref_mut() {
                _ if shared.is_some() => chosen.extend(shared.filter(|_| is_allowed)),
                Some(world) if is_allowed => {
                    let space = world.space(Space::Written { event, argument });
                    self.memory.reset(number, Backing::Input { space, anchor: low64(pointer.bits) });
                }
                _ => return unmodelled("a write by a callee that its attributes forbid"),
            }
        }
        let is_allowed = may_write && effects.other.write && effects.errno.write;
        if self.decides(&Key::Overwrites { event, argument: None }, is_allowed)? && is_allowed {
            let is_open = |number: u32| self.memory.objects[number as usize].is_visible && self.is_unguarded(number);
            chosen.extend(self.shared.iter().filter(|it| is_open(it.1.object)).map(|it| *it.0));
        }
        let Some(world) = self.world.as_deref_mut() else { return Ok(()) };
        if !world.is_sealed && !chosen.is_empty() {
            world.overwritten.entry(event).or_insert(chosen);
        }
        self.events[event].overwritten = world.overwritten.get(&event).cloned().unwrap_or_default();
        for &shared in &self.events[event].overwritten {
            let (owner, anchor) =
                (world.objects()[shared as usize].owner.clone(), world.objects()[shared as usize].anchor);
            let space = world.space(Space::After(event, owner));
            self.overwritten.insert(shared, space);
            if let Some(own) = self.shared.get(&shared) {
                self.memory.reset(own.object, Backing::Input { space, anchor });
            }
        }
        Ok(())
    }

    /// A callee that promises to initialise memory does so with inputs.
    fn initialise_arguments(&mut self, site: &CallSite<'m>, event: usize) -> Result<()> {
        for (argument, value) in site.arguments.iter().enumerate() {
            let ranges = parameter(site.attributes(), argument).into_iter().flat_map(|it| &it.initializes);
            for &(start, end) in ranges.filter(|_| value[0].is_plain()) {
                let Some(world) = self.world.as_deref_mut() else { continue };
                let backing = Backing::Input { space: world.space(Space::Written { event, argument }), anchor: 0 };
                let bytes: Vec<_> =
                    (start..end).map(|offset| backing.under(crate::Byte::Unset, offset.cast_unsigned())).collect();
                let mut pointer = value[0].clone();
                pointer.bits = low64(pointer.bits).wrapping_add_signed(start).into();
                self.write(&pointer, &bytes, Mode::PLAIN)?;
            }
        }
        Ok(())
    }

    /// The callee's result.
    fn answer(&mut self, site: &CallSite<'m>, action: Action<'m>, event: Option<usize>) -> Result<Value> {
        if let Some(index) = site.position(|it| it.returned) {
            let is_same_type = self.type_of(&site.call.arguments[index]) == site.ty;
            return if is_same_type {
                Ok(site.arguments[index].clone())
            } else {
                unmodelled("`returned` at another type")
            };
        }
        let (mut hasher, mut is_loose) = (FxHasher::default(), false);
        action.hash(&mut hasher);
        for (operand, value) in site.call.arguments.iter().zip(&site.arguments) {
            if !self.type_of(operand).holds_pointer() {
                value.iter().for_each(|lane| lane.bits.hash(&mut hasher));
                is_loose |= value.iter().any(|lane| !lane.is_plain());
            }
        }
        let (hash, is_fresh) = (hasher.finish(), site.attributes().iter().any(|it| it.result.noalias));
        if is_fresh && event.is_none() {
            return unmodelled("a `noalias` result of a callee with no effects");
        }
        let mut value = Value::new();
        for (lane, (ty, width)) in self.lanes(site.ty)?.into_iter().enumerate() {
            let key = event.map_or(Key::Query { hash, lane }, |event| Key::Result { event, lane });
            let mut scalar = self.input(&key, ty, Some(lane), is_fresh)?;
            if event.is_none() && is_loose {
                let anything = Unlisted { bits: ones(width), undef: true, poison: true };
                scalar = self.loosen(scalar, anything, "a query about poison or undef");
            }
            value.push(scalar);
        }
        Ok(value)
    }

    /// An input that is not in memory.
    pub fn input(&mut self, key: &Key, ty: &Type, lane: Option<usize>, is_fresh: bool) -> Result<Scalar> {
        let (width, site) = (self.width(ty)?, self.frame.site);
        let Some(world) = self.world.as_deref_mut() else { return unmodelled("an input") };
        let entry = world.input(&Request { key, ty, width, site, lane, is_fresh }, self.host);
        if entry.ty != *ty {
            return unmodelled("an input that another run has had at another type");
        }
        let datum = entry.datum.clone();
        let scalar = self.datum(&datum, width)?;
        if is_fresh && matches!(datum, Datum::Pointer(Owner::Foreign(_), _)) {
            // Nothing else can reach it, so an optimiser may drop stores to it.
            let object = &mut self.memory.objects[scalar.provenance.object as usize];
            object.is_visible = false;
        }
        Ok(scalar)
    }
}
