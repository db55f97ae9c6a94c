//! The inputs of a counterexample, in the form that the interpreter replays.

use llrefine_encode::{ForeignKind, Lane, ObjectName, Runs, Side};
use llrefine_interpret::{Datum, Extent, Owner};
use llrefine_ir::{Instruction, Op};
use llrefine_kernel::region::FailureKind;
use llrefine_smt::Bv;
use rustc_hash::FxHashMap;

use super::values::Replay;
use crate::concrete::{Guide, Hint, Stakes};

/// A kind that is not listed here is not replayable.
fn stakes(runs: Runs<'_, '_>, kind: &FailureKind) -> Stakes {
    let is_local = |it: &Instruction| match &it.op {
        Op::Call(call) => call.callee_name() == Some("llvm.assume") && call.bundles.is_empty(),
        op => matches!(op, Op::Binary { .. } | Op::Branch { .. } | Op::Switch { .. } | Op::Unreachable),
    };
    let has_pointers = runs.context.subject(Side::Target).function.locals.iter().any(|it| it.ty.holds_pointer());
    match *kind {
        FailureKind::Claim(..) => Stakes::NotReplayable,
        FailureKind::NewStore(_) => Stakes::Subtle,
        // The encoder has varied the source, or the inputs, in a way that the interpreter is not told of.
        _ if runs.context.settings.variation.is_some() => Stakes::Subtle,
        // An object may be dead or read-only for the encoder, and a promise may be false only in other runs.
        FailureKind::Ub(step) if has_pointers || !runs.target.steps[step].instruction.is_some_and(is_local) => {
            Stakes::Subtle
        }
        FailureKind::Ub(_)
        | FailureKind::Poison
        | FailureKind::Value(_)
        | FailureKind::Outcome
        | FailureKind::Memory(..)
        | FailureKind::LoneEvent(..)
        | FailureKind::LoneQuery(_)
        | FailureKind::Argument(..) => Stakes::Plain,
        _ => Stakes::NotReplayable,
    }
}

fn number(bits: &Bv) -> u128 {
    u128::try_from(bits.to_big()).unwrap_or_default()
}

struct Collector<'a, 'r, 'c, 'p> {
    runs: Runs<'r, 'c>,
    replay: &'a Replay<'p>,
    objects: FxHashMap<u64, Extent>,
}

impl Collector<'_, '_, '_, '_> {
    /// `is_raw` says that no attribute or metadata can have made the value poison.
    fn hint(&mut self, side: Side, lane: &Lane, is_raw: bool) -> Hint {
        let (replay, context) = (self.replay, self.runs.context);
        let is_poison = replay.holds(lane.poison);
        if is_poison && is_raw {
            return Hint { datum: Datum::Poison, is_exact: true };
        }
        if replay.varies(lane) {
            let members = replay.members(lane).iter().map(number).collect();
            return Hint {
                datum: if replay.is_undef(lane) { Datum::Undef } else { Datum::Set(members) },
                is_exact: false,
            };
        }
        let address = |term| replay.model.eval(context.t, term).to_u64().unwrap_or(u64::MAX);
        let (bits, object) = (replay.value(lane.bits), lane.provenance.and_then(|it| replay.value(it.object).to_u64()));
        let (at, plain) = (bits.to_u64().unwrap_or(u64::MAX), Datum::Bits(number(&bits)));
        let (datum, is_exact) = match object.map(|id| (id, context.name_object(side, id))) {
            None => (plain, true),
            // To the interpreter, a byte among the inputs is never part of a pointer.
            Some((_, name)) if context.t.width(lane.bits) == 8 => (plain, matches!(name, ObjectName::None)),
            Some((id, ObjectName::Foreign(low, high, kind))) if at != 0 => {
                let bounds = address(low)..address(high);
                // The interpreter's objects are all alive, so none can overlap another.
                let is_exact = bounds.start <= bounds.end && kind != ForeignKind::Freed;
                self.objects.insert(id, Extent { room: bounds.clone(), bounds });
                (Datum::Pointer(Owner::Foreign(id), at), is_exact)
            }
            Some((_, ObjectName::Named(name, base))) if name.starts_with('@') && at != 0 => {
                (Datum::Pointer(Owner::Symbol(name[1..].into()), at.wrapping_sub(address(base))), true)
            }
            Some((_, name)) => (plain, at == 0 && matches!(name, ObjectName::None)),
        };
        Hint { datum, is_exact: is_exact && !is_poison }
    }

    fn results(&mut self, side: Side) -> FxHashMap<*const Instruction, Vec<Vec<Hint>>> {
        let (mut results, replay, t) = (FxHashMap::<_, Vec<_>>::default(), self.replay, self.runs.context.t);
        for step in self.runs.of(side).steps.iter().filter(|step| replay.holds(step.reach)) {
            let Some((instruction, (_, value))) = step.instruction.zip(step.result.as_ref()) else { continue };
            let is_raw = !step.causes.iter().any(|cause| replay.holds(cause.condition));
            if matches!(
                instruction.op,
                Op::Load { .. } | Op::Call(_) | Op::Freeze(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. }
            ) {
                // What a load gives does not tell its spare bits, nor which of its bytes are poison.
                let hides_bytes = |lane: &Lane| {
                    let width = t.width(lane.bits);
                    matches!(instruction.op, Op::Load { .. })
                        && width != 8
                        && (width % 8 != 0 || replay.holds(lane.poison))
                };
                let hint = |lane| {
                    let Hint { datum, is_exact } = self.hint(side, lane, is_raw);
                    Hint { datum, is_exact: is_exact && !hides_bytes(lane) }
                };
                let hints = value.iter().map(hint).collect();
                results.entry(std::ptr::from_ref(instruction)).or_default().push(hints);
            }
        }
        results
    }
}

pub(super) fn guide(runs: Runs<'_, '_>, replay: &Replay<'_>, kind: &FailureKind) -> Guide {
    let mut it = Collector { runs, replay, objects: FxHashMap::default() };
    let (parameters, mut arguments) = (&runs.context.subject(Side::Source).function.attributes.parameters, Vec::new());
    for ((index, value), attributes) in (1..).zip(runs.context.arguments()).zip(parameters) {
        arguments.push(match attributes.byval {
            // The encoder starts from the copy, so the original is an object of its own.
            Some((size, _)) => {
                let (object, start) = (u64::MAX - index, index << 24);
                it.objects.insert(object, Extent { bounds: start..start + size, room: start..start + size });
                vec![Hint { datum: Datum::Pointer(Owner::Foreign(object), start), is_exact: false }]
            }
            None => value.iter().map(|lane| it.hint(Side::Source, lane, true)).collect(),
        });
    }
    let results = [Side::Source, Side::Target].map(|side| it.results(side));
    Guide { stakes: stakes(runs, kind), arguments, results, objects: it.objects }
}
