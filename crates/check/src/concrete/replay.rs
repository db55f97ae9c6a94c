//! Runs the encoder's counterexample in the interpreter, from the entry, on both sides.
//!
//! Only inputs cross over: the arguments, the bounds of objects, and what the encoder's runs got from a load or a call
//! where the interpreter meets memory or a callee for the first time. All else is worked out anew.

use llrefine_interpret::{Datum, Ending, Extent, Key, Request, Site, Stop, Traced};
use llrefine_ir::{Instruction, Op, Subject};
use llrefine_semantics::Reading;
use rustc_hash::FxHashMap;

use super::trial::{Judgement, Limits, Pair, Supply};

const LIMITS: Limits = Limits { steps: 100_000, runs: [512, 128], trace: true, is_pedantic: true };

/// How many of the first events are tried as ones that throw or never return.
const MOST_EVENTS: usize = 6;

/// What memory holds where the encoder's runs do not tell. Few stores write it.
const FILLER: u128 = u128::MAX / 0xff * 0xa5;

/// One lane of a value of the encoder's.
#[derive(Clone, Debug)]
pub(crate) struct Hint {
    pub datum: Datum,
    /// Whether it is sure to be the input that the encoder had.
    pub is_exact: bool,
}

/// What follows if the interpreter finds no failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stakes {
    /// One plain run would show the failure, so one of the two has a bug.
    Plain,
    /// The failure may lie in what the interpreter takes for granted of the caller's objects.
    Subtle,
    /// No single run shows a failure of this kind.
    NotReplayable,
}

/// The inputs of a counterexample.
pub(crate) struct Guide {
    pub stakes: Stakes,
    pub arguments: Vec<Vec<Hint>>,
    /// For each side, the results of each instruction in turn.
    pub results: [FxHashMap<*const Instruction, Vec<Vec<Hint>>>; 2],
    pub objects: FxHashMap<u64, Extent>,
}

pub(crate) enum Replayed {
    Confirmed,
    /// The interpreter cannot follow, for this reason.
    NotFollowed(String),
    /// It follows, and sees this instead.
    Contradicted(String),
}

/// What callees do besides returning what the encoder's runs show.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Callees {
    Nothing,
    Overwrite,
    ThrowAt(usize),
    HaltAt(usize),
    FreeAt(usize),
}

struct Follower<'a> {
    guide: &'a Guide,
    subjects: [Subject<'a>; 2],
    /// How often each instruction has run in the current run.
    visits: FxHashMap<Site, usize>,
    is_exact: bool,
    callees: Callees,
}

impl Follower<'_> {
    fn hint(&self, side: usize, site: Site, lane: usize) -> Option<&Hint> {
        let results =
            self.guide.results[side].get(&std::ptr::from_ref(site.instruction(self.subjects[side].module)))?;
        results.get(self.visits.get(&site).copied().unwrap_or(0))?.get(lane)
    }
}

impl Supply for Follower<'_> {
    fn input(&mut self, side: usize, request: &Request<'_>) -> Datum {
        let hint = match *request.key {
            Key::Argument { index, lane } => self.guide.arguments.get(index).and_then(|it| it.get(lane)),
            Key::Throws { event } => return Datum::Bits(u128::from(self.callees == Callees::ThrowAt(event))),
            Key::Frees { event } => return Datum::Bits(u128::from(self.callees == Callees::FreeAt(event))),
            Key::Overwrites { .. } => return Datum::Bits(u128::from(self.callees == Callees::Overwrite)),
            // A call that reads memory has some other result than what it reads.
            Key::Memory { .. }
                if request.lane.is_some()
                    && matches!(request.site.instruction(self.subjects[side].module).op, Op::Call(_)) =>
            {
                None
            }
            _ => request.lane.and_then(|lane| self.hint(side, request.site, lane)),
        };
        let hint = hint.filter(|it| request.ty.is_pointer() || !matches!(it.datum, Datum::Pointer(..))).cloned();
        self.is_exact &= hint.as_ref().is_some_and(|it| it.is_exact);
        hint.map_or(Datum::Bits(if request.ty.is_pointer() { 0 } else { FILLER }), |it| it.datum)
    }
    fn extent(&mut self, object: u64) -> Extent {
        self.guide.objects.get(&object).cloned().unwrap_or(Extent { bounds: 0..0, room: 0..0 })
    }
    fn arbitrary(&mut self, site: Site, lane: usize) -> u128 {
        if let Some(Hint { datum: Datum::Bits(bits), .. }) = self.hint(1, site, lane) { *bits } else { FILLER }
    }
    fn halt(&self) -> Option<usize> {
        if let Callees::HaltAt(event) = self.callees { Some(event) } else { None }
    }
    fn started(&mut self, _: usize) {
        self.visits.clear();
    }
    fn traced(&mut self, _: usize, step: &Traced<'_>) {
        *self.visits.entry(step.site).or_default() += 1;
    }
}

pub(crate) fn replay<'m>(guide: &Guide, subjects: [Subject<'m>; 2], reading: &'m Reading<'m>) -> Replayed {
    if guide.stakes == Stakes::NotReplayable {
        return Replayed::NotFollowed("no single run shows a failure of this kind".into());
    }
    let pair = Pair::new(subjects, reading);
    let follow = |callees| {
        let mut follower = Follower { guide, subjects, visits: FxHashMap::default(), is_exact: true, callees };
        (pair.try_input(&mut follower, LIMITS), follower.is_exact)
    };
    let (trial, is_exact) = follow(Callees::Nothing);
    // The encoder's runs do not say what callees write or free, or which one throws or never returns, so each way is tried.
    let events = (0..MOST_EVENTS).filter(|_| trial.has_events);
    let others = events.flat_map(|event| [Callees::ThrowAt(event), Callees::HaltAt(event), Callees::FreeAt(event)]);
    let others = trial.has_events.then_some(Callees::Overwrite).into_iter().chain(others);
    let affordable = usize::try_from(2 * LIMITS.steps / trial.steps.max(1)).unwrap_or(usize::MAX);
    let fails = |judgement: &Judgement<'_>| matches!(judgement, Judgement::Fails(_));
    if fails(&trial.judgement) || others.take(affordable.max(1)).any(|callees| fails(&follow(callees).0.judgement)) {
        return Replayed::Confirmed;
    }
    let unfollowed = |what: &str| Replayed::NotFollowed(format!("the interpreter cannot follow {what}"));
    match trial.judgement {
        Judgement::Refines(Some(what)) => unfollowed(&what),
        Judgement::SourceStops(run) => match (run.ending, run.latitude) {
            (Ending::Stops(Stop::Unmodelled(what)), _) => unfollowed(&what),
            (Ending::Stops(Stop::Steps | Stop::Memory), _) => unfollowed("so long a run"),
            (_, Some(what)) => unfollowed(what),
            (Ending::Stops(stop), None) if is_exact => {
                let (message, place) =
                    (stop.undefined().map_or("", |it| it.message), run.stack[0].instruction(subjects[0].module));
                Replayed::Contradicted(format!("the source is undefined at `{}`: {message}", place.text))
            }
            _ => unfollowed("all of its inputs"),
        },
        _ if !is_exact => unfollowed("all of its inputs"),
        _ if guide.stakes == Stakes::Subtle => unfollowed("all that may be true of the caller's memory"),
        _ => Replayed::Contradicted("the source explains the target's run".into()),
    }
}
