//! A failure that the interpreter has found, as a counterexample that a user can read.

use std::collections::VecDeque;

use llrefine_interpret::bits::low64;
use llrefine_interpret::{
    Action, Datum, Ending, Entry, Event, Extent, Key, Member, Origin, Owner, Printer, Request, Run, Scalar, Site,
    Space, Stop, Traced, World, show_number, show_offset,
};
use llrefine_ir::{Module, Op, Type};

use super::compare::{Difference, Place};
use super::trial::{Choices, Failure, Pair, Supply};
use crate::{Counterexample, Input, Note, Obligation, Step, Trace};

/// A long run is shown by this many steps at each end.
const SHOWN_STEPS: usize = 40;
/// The most inputs in memory, and the most answers of callees, that are shown.
const SHOWN_INPUTS: usize = 40;
const SHOWN_ANSWERS: usize = 12;

/// Keeps the two ends of a run.
struct Recorder<'a> {
    inner: &'a mut dyn Supply,
    steps: VecDeque<(Site, Step)>,
    left_out: u64,
    has_jumped: bool,
}

impl Supply for Recorder<'_> {
    fn input(&mut self, side: usize, request: &Request<'_>) -> Datum {
        self.inner.input(side, request)
    }
    fn extent(&mut self, object: u64) -> Extent {
        self.inner.extent(object)
    }
    fn arbitrary(&mut self, site: Site, lane: usize) -> u128 {
        self.inner.arbitrary(site, lane)
    }
    fn jumped(&mut self, _: usize, _: Site, _: usize) {
        self.has_jumped = true;
    }
    fn traced(&mut self, _: usize, step: &Traced<'_>) {
        let note = step.poison.map(|it| note(it.keyword, format!("poison begins here: {}", it.message)));
        let (label, value) = (std::mem::take(&mut self.has_jumped).then(String::new), step.value.map(str::to_owned));
        let depth = u32::try_from(step.depth).unwrap_or(u32::MAX);
        self.steps.push_back((step.site, Step { label, text: String::new(), depth, value, note }));
        if self.steps.len() > 3 * SHOWN_STEPS {
            self.steps.remove(SHOWN_STEPS);
            self.left_out += 1;
        }
    }
}

fn note(keyword: &str, message: String) -> Note {
    Note { keyword: (!keyword.is_empty()).then(|| keyword.to_owned()), message }
}

fn title(event: &Event<'_>) -> String {
    match event.action {
        Action::Call(name) => format!("a call to @{name}"),
        Action::IndirectCall(_) => "an indirect call".into(),
        Action::VolatileLoad(_) => "a volatile load".into(),
        Action::VolatileStore => "a volatile store".into(),
    }
}

struct Teller<'a, 'm> {
    pair: &'a Pair<'m>,
    world: &'a World,
    runs: &'a [Run<'m>; 2],
}

pub(super) fn report<'m>(
    pair: &Pair<'m>,
    world: &mut World,
    failure: Failure<'m>,
    supply: &mut dyn Supply,
) -> (String, Counterexample) {
    let Failure { difference, runs, choices } = failure;
    let event = match difference {
        Difference::LoneEvent(_, event) | Difference::Argument(event, _) | Difference::Memory(Some(event), ..) => {
            Some(event)
        }
        _ => None,
    };
    // The runs are made again, up to the point at which they differ.
    let recordings = [(0, Choices::default()), (1, choices)].map(|(side, mut choices)| {
        let last = event.and_then(|event| runs[side].events.get(event));
        let mut recorder = Recorder { inner: supply, steps: VecDeque::new(), left_out: 0, has_jumped: false };
        pair.run(side, world, &mut recorder, &mut choices, (last.map_or(runs[side].steps, |it| it.step), true));
        (recorder.steps, recorder.left_out, last.map(|it| it.site))
    });
    let teller = Teller { pair, world, runs: &runs };
    let (obligation, reason, blamed) = teller.complaint(&difference);
    let mut sides = (0..).zip(recordings).map(|(side, (mut steps, left_out, last))| {
        while last.is_some_and(|site| {
            steps.back().is_some_and(|it| it.0 != site) && steps.iter().rev().take(64).any(|it| it.0 == site)
        }) {
            steps.pop_back();
        }
        let blame = blamed.filter(|it| it.0 == side).map(|(_, site)| (site, reason.as_str()));
        teller.trace(side, steps, left_out, blame, last.is_some())
    });
    let [source, target] = [(); 2].map(|()| sides.next().unwrap_or_default());
    let needs_undef = world.entries().iter().any(|it| matches!(it.datum, Datum::Undef | Datum::Set(_)));
    let story = teller.answers().into_iter().chain(teller.origin(&difference)).collect();
    (reason.clone(), Counterexample { obligation, inputs: teller.inputs(), needs_undef, story, source, target })
}

impl<'m> Teller<'_, 'm> {
    fn module(&self, side: usize) -> &'m Module {
        self.pair.subjects[side].module
    }

    fn show(&self, side: usize, ty: &Type, value: &[Scalar]) -> String {
        Printer { memory: &self.runs[side].memory, world: Some(self.world) }.value(ty, value)
    }

    fn number(&self, owner: &Owner) -> Option<usize> {
        self.world.objects().iter().position(|it| it.owner == *owner)
    }

    fn datum(&self, entry: &Entry) -> String {
        match &entry.datum {
            Datum::Bits(bits) => show_number(&entry.ty, *bits),
            Datum::Pointer(Owner::Symbol(name), offset) => show_offset(&format!("@{name}"), offset.cast_signed()),
            Datum::Pointer(owner, address) => {
                self.number(owner).map_or_else(String::new, |it| self.world.show_address(it, *address))
            }
            Datum::Undef => "undef".into(),
            Datum::Set(members) => format!(
                "undef, such as {}",
                members.iter().map(|&it| show_number(&entry.ty, it)).collect::<Vec<_>>().join(" or ")
            ),
            Datum::Poison => "poison".into(),
        }
    }

    /// The name of some memory that is an input, and the event that has written it.
    fn place(&self, space: &Space, offset: i32) -> (String, Option<usize>) {
        let within = |owner| {
            let object = self.number(owner).unwrap_or(0);
            self.world.show_address(object, self.world.objects()[object].anchor.wrapping_add_signed(offset.into()))
        };
        match space {
            Space::Entry(owner) => (within(owner), None),
            Space::After(event, owner) => (within(owner), Some(*event)),
            Space::Written { event, argument } => {
                (format!("offset {offset} from its argument {}", argument + 1), Some(*event))
            }
        }
    }

    fn inputs(&self) -> Vec<Input> {
        let parameters = self.pair.subjects[0].function.parameters().iter().zip(&self.runs[0].arguments);
        let mut inputs: Vec<_> = parameters
            .map(|(it, value)| Input { name: format!("{} {}", it.ty, it.name), value: self.show(0, &it.ty, value) })
            .collect();
        let foreign = self.world.objects().iter().enumerate().filter(|it| matches!(it.1.owner, Owner::Foreign(_)));
        inputs.extend(foreign.take(SHOWN_INPUTS).map(|(number, it)| {
            let bounds = &it.extent.bounds;
            Input {
                name: self.world.name(number),
                value: format!("an object of {} bytes at {:#x}", bounds.end - bounds.start, bounds.start),
            }
        }));
        let mut memory = self.world.entries().iter().filter_map(|entry| match &entry.key {
            Key::Memory { space: space @ Space::Entry(_), offset } => Some((entry, space, *offset)),
            _ => None,
        });
        inputs.extend(memory.by_ref().take(SHOWN_INPUTS).map(|(entry, space, offset)| Input {
            name: format!("{} at {}", entry.ty, self.place(space, offset).0),
            value: self.datum(entry),
        }));
        let rest = memory.count();
        inputs.extend((rest > 0).then(|| Input { name: "other memory".into(), value: format!("{rest} more values") }));
        inputs
    }

    /// What the callees do.
    fn answers(&self) -> Vec<String> {
        let callee = |event: usize| {
            let found = self.runs.iter().find_map(|run| run.events.get(event))?;
            Some(format!("Event {}, {},", event + 1, title(found)))
        };
        let answer = |entry: &Entry| match &entry.key {
            Key::Result { event, lane: 0 } => Some(format!("{} returns {}.", callee(*event)?, self.datum(entry))),
            Key::Throws { event } if entry.datum == Datum::Bits(1) => Some(format!("{} throws.", callee(*event)?)),
            &Key::Frees { event } if !self.world.freed_during(event).is_empty() => {
                let names: Vec<_> =
                    self.world.freed_during(event).iter().map(|&it| self.world.name(it as usize)).collect();
                Some(format!("{} frees {}.", callee(event)?, names.join(" and ")))
            }
            Key::Vscale => Some(format!("`vscale` is {}.", self.datum(entry))),
            Key::Memory { space, offset } => {
                let (place, event) = self.place(space, *offset);
                Some(format!("{} leaves {} {} at {place}.", callee(event?)?, entry.ty, self.datum(entry)))
            }
            _ => None,
        };
        let halt = self.world.halts_at.and_then(callee).map(|callee| format!("{callee} never returns."));
        self.world.entries().iter().filter_map(answer).take(SHOWN_ANSWERS).chain(halt).collect()
    }

    /// Where the poison that matters began.
    fn origin(&self, difference: &Difference) -> Option<String> {
        let target = &self.runs[1];
        let Origin { site, cause } = match (difference, &target.ending) {
            (Difference::Undefined, Ending::Stops(Stop::Undefined(_, origin))) => (*origin)?,
            (Difference::Result, Ending::Returns(value)) => value.iter().find_map(Scalar::origin)?,
            (Difference::Argument(event, index), _) => {
                target.events[*event].arguments[*index].value.iter().find_map(Scalar::origin)?
            }
            (Difference::Memory(.., bytes), _) => bytes[1].origin()?,
            _ => return None,
        };
        let flag = if cause.keyword.is_empty() { String::new() } else { format!(" because of `{}`", cause.keyword) };
        Some(format!("Poison begins at `{}`{flag}: {}.", site?.instruction(self.module(1)).text, cause.message))
    }

    /// What is wrong, with the side and the instruction to point at.
    fn complaint(&self, difference: &Difference) -> (Obligation, String, Option<(usize, Site)>) {
        let [source, target] = self.runs;
        match difference {
            Difference::Undefined => {
                let cause = if let Ending::Stops(stop) = &target.ending { stop.undefined() } else { None };
                (
                    Obligation::UndefinedBehavior,
                    format!("the target has undefined behavior: {}", cause.map_or("", |it| it.message)),
                    None,
                )
            }
            &Difference::LoneEvent(side, event) => {
                let (event, [own, other]) =
                    (&self.runs[side].events[event], [side, 1 - side].map(|side| ["source", "target"][side]));
                (
                    Obligation::Events,
                    format!("the {own} makes {} where the {other} does not", title(event)),
                    Some((side, event.site)),
                )
            }
            &Difference::Argument(event, index) => {
                let [old, new] = [0, 1].map(|side| {
                    let argument = &self.runs[side].events[event].arguments[index];
                    self.show(side, argument.ty, &argument.value)
                });
                let event = &target.events[event];
                (
                    Obligation::Events,
                    format!("{} gets {new} in the target and {old} in the source", title(event)),
                    Some((1, event.site)),
                )
            }
            Difference::Memory(event, place, bytes) => {
                let event = event.map(|event| &target.events[event]);
                let when = event.map_or_else(|| "at the end".to_owned(), |event| format!("at {}", title(event)));
                let [old, new] = bytes.each_ref().map(|byte| match () {
                    () if byte.is_poison() => "poison".into(),
                    () if byte.is_undef() => "undef".into(),
                    () => format!("{:02x}", byte.bits),
                });
                let (name, store) = match *place {
                    Place::Shared(object, address, store) => (self.world.show_address(object as usize, address), store),
                    Place::Behind(pointer, offset) => {
                        let bits = low64(pointer.bits).wrapping_add(offset).into();
                        (self.show(0, &Type::Ptr(0), &[Member { bits, ..pointer }.into()]), None)
                    }
                };
                let reason = format!("{when}, {name} holds [{new}] in the target and [{old}] in the source");
                (Obligation::Memory, reason, event.map(|it| it.site).or(store).map(|site| (1, site)))
            }
            &Difference::Freed(object) => (
                Obligation::Memory,
                format!("at the end, {} is freed in the target", self.world.name(object as usize)),
                None,
            ),
            &Difference::NewStore(site) => {
                let reason = "the target writes memory that the source does not, which may race with another thread";
                (Obligation::Memory, reason.into(), Some((1, site)))
            }
            Difference::Ending => {
                (Obligation::Outcome, "the target does not end in the way that the source does".into(), None)
            }
            Difference::Result => {
                let (Ending::Returns(one), Ending::Returns(other)) = (&source.ending, &target.ending) else {
                    return (Obligation::Value, "the target throws another exception".into(), None);
                };
                let ty = &self.pair.subjects[0].function.result;
                let (old, new) = (self.show(0, ty, one), self.show(1, ty, other));
                let lanes = || one.iter().zip(other).filter(|it| !it.0.is_poison());
                if lanes().any(|it| it.1.is_poison()) {
                    (Obligation::Poison, "the target returns poison where the source does not".into(), None)
                } else if lanes().any(|it| it.1.is_undef() && !it.0.is_undef()) {
                    (Obligation::Undef, format!("the target returns undef where the source returns {old}"), None)
                } else {
                    (Obligation::Value, format!("the target returns {new} where the source returns {old}"), None)
                }
            }
        }
    }

    fn trace(
        &self,
        side: usize,
        mut steps: VecDeque<(Site, Step)>,
        left_out: u64,
        blame: Option<(Site, &str)>,
        goes_on: bool,
    ) -> Trace {
        let (module, function, run) = (self.module(side), self.pair.subjects[side].function, &self.runs[side]);
        let undefined =
            if let Ending::Stops(stop) = &run.ending { stop.undefined().filter(|_| !goes_on) } else { None };
        if let Some((cause, last)) = undefined.zip(steps.back_mut()) {
            last.1.note = Some(note(cause.keyword, format!("undefined behavior: {}", cause.message)));
        }
        if let Some((site, reason)) = blame
            && let Some(step) = steps.iter_mut().rfind(|it| it.0 == site)
        {
            step.1.note = Some(note("", reason.to_owned()));
        }
        let spell = |(site, mut step): (Site, Step)| {
            let instruction = site.instruction(module);
            step.text.clone_from(&instruction.text);
            step.label = step.label.map(|_| site.function(module).blocks[site.block as usize].name.clone());
            step.value = step.value.filter(|_| !matches!(instruction.op, Op::Alloca { .. }));
            step
        };
        let mut steps: Vec<_> = steps.into_iter().map(spell).collect();
        if left_out > 0 {
            steps.insert(
                SHOWN_STEPS.min(steps.len()),
                Step { text: format!("; {left_out} steps left out"), ..Step::default() },
            );
        }
        let outcome = match &run.ending {
            _ if goes_on => "goes on".into(),
            Ending::Returns(value) => {
                format!("returns {}", self.show(side, &function.result, value)).trim_end().to_owned()
            }
            Ending::Unwinds(_) => "unwinds".into(),
            Ending::Stops(_) if undefined.is_some() => "undefined behavior".into(),
            Ending::Stops(_) => "never returns".into(),
        };
        Trace { header: function.header.clone(), steps, outcome }
    }
}
