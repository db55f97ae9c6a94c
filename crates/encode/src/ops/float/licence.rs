//! `reassoc`, `contract`, `arcp` and `afn`, which license rewrites instead of changing what an operation gives.
//!
//! The source makes a rewrite itself if a stated rule allows it and the target computes its result. Other rewrites may
//! be allowed too, so a counterexample stands only if it holds whatever such operations give. The target must not gain one.

use llrefine_ir::{FastMath, Type};
use llrefine_smt::{FloatOp, Rounding, Term, TermMap, TermSet, Terms};

use super::guess::inputs;
use super::ledger::Node;
use super::number::Kind;
use super::operation::Mode;
use crate::Assumption;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{Execution, Lane, Side, Variation};

/// Only this many operations take part in reassociation, which compares every pair.
const NODE_LIMIT: usize = 400;

/// The licensing flags as a set.
fn licences(flags: FastMath) -> u8 {
    (0..).zip([flags.reassoc, flags.contract, flags.arcp, flags.afn]).map(|(bit, set)| u8::from(set) << bit).sum()
}

pub(super) fn shared(a: FastMath, b: FastMath) -> FastMath {
    FastMath {
        nnan: a.nnan && b.nnan,
        ninf: a.ninf && b.ninf,
        nsz: a.nsz && b.nsz,
        arcp: a.arcp && b.arcp,
        contract: a.contract && b.contract,
        afn: a.afn && b.afn,
        reassoc: a.reassoc && b.reassoc,
    }
}

/// Blocks a proof where the target may be rewritten in ways that the source may not.
pub(crate) fn unchecked_new_licences(t: &Terms, target: &Execution<'_>, source: &mut Execution<'_>) {
    let mut gains = Vec::new();
    // A new operation may have the licences of every operation on its inputs that it can have replaced.
    let inherited = |result| {
        let own = inputs(t, result);
        let is_replaced = |old: &Term| !target.floats.computed.contains_key(old) && inputs(t, *old) == own;
        let replaced = source.floats.computed.iter().filter(|(old, _)| is_replaced(old));
        replaced.fold(source.floats.anywhere, |shared, (_, licences)| shared & licences)
    };
    for &(result, licences, reach) in target.floats.uses.iter().filter(|it| it.1 != 0) {
        if licences & !source.floats.computed.get(&result).copied().unwrap_or_else(|| inherited(result)) != 0 {
            gains.push(reach);
        }
    }
    // The source may compute one value both with and without a licence, and the target's might stand for either.
    for &(result, allowed, reach) in &source.floats.uses {
        if target.floats.computed.get(&result).is_some_and(|licences| licences & !allowed != 0) {
            let looser = target.floats.uses.iter().filter(|it| it.0 == result && it.1 & !allowed != 0);
            gains.push(t.and(reach, t.any(looser.map(|it| it.2))));
        }
    }
    if target.floats.anywhere != 0 && !source.floats.fenced.is_subset(&target.floats.fenced) {
        source
            .unchecked_obligations
            .push((Term::TRUE, "the target drops an `llvm.arithmetic.fence` beside fast-math flags".into()));
    }
    source
        .unchecked_obligations
        .push((t.any(gains), "the target adds `reassoc`, `contract`, `arcp` or `afn` to an operation".into()));
}

impl Encoder<'_, '_> {
    /// Notes an instruction's licences. `result` identifies what it computes, if they let that change.
    pub(super) fn note_licence(&mut self, flags: FastMath, result: Option<Term>) {
        let (licences, ledger) = (licences(flags), &mut self.run.floats);
        ledger.anywhere |= licences;
        let Some(result) = result else { return };
        *ledger.computed.entry(result).or_default() |= licences;
        ledger.uses.push((result, licences, self.reach));
        if licences != 0 && self.side == Side::Source && !self.context.has_variation(Variation::LooseLicences) {
            self.approximate(Term::TRUE, "a fast-math flag may license the rewrite");
        }
    }

    /// Whether the target has an operation with this result, up to sign.
    pub(super) fn target_computes(&self, kind: Kind, number: Term) -> bool {
        let magnitude = self.t.float_magnitude(self.t.float_number(kind.format, number));
        self.target.is_some_and(|target| target.floats.computed.contains_key(&magnitude))
    }

    /// Whether the source may settle a choice by doing as the target does. If so, it is taken to.
    pub(super) fn follows_target(&self) -> bool {
        self.context.choices.borrow_mut().copied |= self.context.settings.copy_choices;
        self.context.settings.copy_choices
    }

    /// What identifies a value, whichever NaN or member of an undef set it is.
    pub(super) fn key(&self, kind: Kind, lane: Lane) -> Term {
        self.context.member(self.t.float_number(kind.format, kind.unpack(self.t, lane.bits)))
    }

    /// Whether a float or a vector of them is the one with these bits, whichever NaN it is.
    pub fn is_same_float(&self, ty: &Type, value: &[Lane], bits: &[Term]) -> bool {
        let is_same = |kind, (&lane, &bits): (&Lane, &Term)| {
            self.t.sort(lane.bits) == self.t.sort(bits) && self.key(kind, lane) == self.key(kind, Lane::defined(bits))
        };
        Kind::of(ty).is_ok_and(|kind| value.iter().zip(bits).any(|it| is_same(kind, it)))
    }

    pub(super) fn record_operation(&mut self, op: FloatOp, kind: Kind, lanes: &[Lane], flags: FastMath, result: Lane) {
        self.record(kind, Node { op: Some(op), operands: lanes.to_vec(), flags }, result);
    }

    pub(super) fn record_negation(&mut self, kind: Kind, lane: Lane, flags: FastMath, result: Lane) {
        self.note_licence(flags, None);
        if flags.nsz {
            self.record(kind, Node { op: None, operands: vec![lane], flags }, result);
        }
    }

    /// `llvm.arithmetic.fence`: no rewrite looks into the value.
    pub(super) fn arithmetic_fence(&mut self, kind: Kind, lane: Lane, flags: FastMath) -> Lane {
        let (key, result) = (self.key(kind, lane), self.instruction().and_then(|it| it.result));
        if !self.t.is_const(key) && result.is_some_and(|it| self.function().uses(it)) {
            self.run.floats.fenced.insert(key);
        }
        self.run.floats.calls.insert(key, None);
        self.record(kind, Node { op: None, operands: Vec::new(), flags: FastMath::default() }, lane);
        self.flagged(kind, lane, flags)
    }

    fn record(&mut self, kind: Kind, node: Node, result: Lane) {
        // Equal values are not told apart, so the source's has only the flags of every instruction that computes it.
        if self.side == Side::Source && self.context.analysis.source_has_licences {
            let key = self.key(kind, result);
            if let Some(known) = self.run.floats.nodes.get_mut(&key) {
                known.flags = shared(known.flags, node.flags);
            } else if licences(node.flags) == 0 && !self.t.is_const(key) {
                self.run.floats.nodes.insert(key, node);
                return;
            }
        }
        if licences(node.flags) == 0 || self.run.floats.order.len() >= NODE_LIMIT {
            return;
        }
        let key = self.key(kind, result);
        if !self.t.is_const(key) && !self.run.floats.nodes.contains_key(&key) {
            self.run.floats.nodes.insert(key, node);
            self.run.floats.order.push((kind, key));
        }
    }

    pub(super) fn negated(&self, lane: Lane) -> Lane {
        Lane { bits: self.t.float_negate(lane.bits), ..lane }
    }

    /// The entry for a value or for its negation, and which.
    pub(super) fn signed_entry<'m, V>(&self, map: &'m TermMap<V>, key: Term) -> Option<(&'m V, bool)> {
        map.get(&key).map(|entry| (entry, false)).or_else(|| Some((map.get(&self.t.float_negate(key))?, true)))
    }

    /// The operands of the source's operation `op` that gave `lane`. A negation moves to the first.
    fn made_by(
        &self,
        op: FloatOp,
        kind: Kind,
        lane: Lane,
        allows: fn(FastMath) -> bool,
    ) -> Option<(Lane, Lane, FastMath)> {
        let (node, negated) = self.signed_entry(&self.run.floats.nodes, self.key(kind, lane))?;
        let &[a, b] = &node.operands[..] else { return None };
        let a = if negated { self.negated(a) } else { a };
        (node.op == Some(op) && allows(node.flags)).then_some((a, b, node.flags))
    }

    /// The source's operation in the form that the target has it, if a rule leads there.
    pub(super) fn licensed_rewrite(
        &mut self,
        op: FloatOp,
        kind: Kind,
        lanes: &[Lane],
        mode: Mode,
    ) -> Result<Option<Lane>> {
        let is_free = licences(mode.flags) != 0
            && !mode.constrained
            && mode.dynamic.is_none()
            && mode.rounding == Rounding::NearestEven;
        if !is_free || self.target.is_none() || !self.context.settings.copy_choices {
            return Ok(None);
        }
        if self.target_computes(kind, self.plain(op, kind, lanes)) {
            return Ok(None);
        }
        let mut steps = Vec::new();
        let mut found = self.contracted(op, kind, lanes, mode)?.map(|lane| (lane, Assumption::Contract));
        if found.is_none() {
            found = self.by_tangent(op, kind, lanes, mode).map(|lane| (lane, Assumption::Tangent));
        }
        if found.is_none() {
            found = self.reciprocal(op, kind, lanes, mode, &mut steps)?.map(|lane| (lane, Assumption::Arcp));
        }
        if found.is_none() {
            found = self.reassociated(op, kind, lanes, mode, &mut steps)?.map(|lane| (lane, Assumption::Reassoc));
        }
        Ok(found.map(|(lane, rule)| {
            self.follows_target();
            self.assume(rule);
            steps.extend(steps.first().map(|_| (lane, mode.flags)));
            let result = Lane::defined(kind.pack(self.t, self.plain(op, kind, lanes)));
            self.check_new_steps(kind, &steps, &[lanes, &[result]].concat(), mode.flags);
            lane.or_poison(self.t, crate::value::any_poison(self.t, lanes))
        }))
    }

    /// LangRef lets `nnan` and `ninf` stand on a new intermediate value only where they follow from the `old` values' flags.
    fn check_new_steps(&mut self, kind: Kind, steps: &[(Lane, FastMath)], old: &[Lane], flags: FastMath) {
        let t = self.t;
        let mut is_poison =
            |lane: Lane, flags| t.or(lane.poison, self.excluded(kind, kind.unpack(t, lane.bits), flags));
        let flagged = steps.iter().filter(|(_, flags)| flags.nnan || flags.ninf);
        let is_new = t.any(flagged.map(|&(lane, flags)| is_poison(lane, flags)).collect::<Vec<_>>());
        if is_new != Term::FALSE {
            let was_poison = t.any(old.iter().map(|&lane| is_poison(lane, flags)).collect::<Vec<_>>());
            let why = "the target keeps `nnan` or `ninf` on a new intermediate value, which may break them";
            self.bar_proof(t.and(is_new, t.not(was_poison)), why);
        }
    }

    /// The IEEE result of an operation, to look for in the target.
    fn plain(&self, op: FloatOp, kind: Kind, lanes: &[Lane]) -> Term {
        self.t.float(op, kind.format, &lanes.iter().map(|lane| kind.unpack(self.t, lane.bits)).collect::<Vec<_>>())
    }

    /// The lanes as separate uses.
    pub(super) fn uses(&self, lanes: &[Lane]) -> Result<Vec<Lane>> {
        let mut taken = TermSet::default();
        lanes.iter().map(|&lane| Ok(self.context.freshen_undef(vec![lane], &mut taken)?[0])).collect()
    }

    /// `hypot` by its definition, if the target has that.
    pub(super) fn by_pythagoras(&mut self, kind: Kind, lanes: &[Lane], mode: Mode) -> Result<Option<Lane>> {
        if !mode.flags.afn || self.target.is_none() || !self.context.settings.copy_choices {
            return Ok(None);
        }
        let uses = self.uses(&[lanes[0], lanes[0], lanes[1], lanes[1]])?;
        let squares = [&uses[..2], &uses[2..]].map(|factors| self.exactly(FloatOp::Mul, kind, factors, mode));
        let sum = self.exactly(FloatOp::Add, kind, &squares, mode);
        if !self.target_computes(kind, self.plain(FloatOp::Sqrt, kind, &[sum])) {
            return Ok(None);
        }
        self.follows_target();
        self.assume(Assumption::Afn);
        self.check_new_steps(kind, &[(sum, mode.flags)], lanes, mode.flags);
        let why = "the target uses a value that may be undef more often than the source";
        self.bar_proof(self.context.has_undef(&[lanes[0].bits, lanes[1].bits]), why);
        Ok(Some(self.exactly(FloatOp::Sqrt, kind, &[sum], mode)))
    }

    fn contracted(&mut self, op: FloatOp, kind: Kind, lanes: &[Lane], mode: Mode) -> Result<Option<Lane>> {
        for index in (0..2).filter(|_| op == FloatOp::Add && mode.flags.contract) {
            let Some((a, b, flags)) = self.made_by(FloatOp::Mul, kind, lanes[index], |it| it.contract) else {
                continue;
            };
            let operands = self.uses(&[a, b, lanes[1 - index]])?;
            if self.target_computes(kind, self.plain(FloatOp::Fma, kind, &operands)) {
                return Ok(Some(self.exactly(FloatOp::Fma, kind, &operands, Mode::new(shared(flags, mode.flags)))));
            }
        }
        Ok(None)
    }

    fn reciprocal(
        &mut self,
        op: FloatOp,
        kind: Kind,
        lanes: &[Lane],
        mode: Mode,
        steps: &mut Vec<(Lane, FastMath)>,
    ) -> Result<Option<Lane>> {
        let one = Lane::defined(kind.pack(self.t, self.t.constant(kind.format.one())));
        let (other, places) = match op {
            FloatOp::Div if mode.flags.arcp => (FloatOp::Mul, 1..2),
            FloatOp::Mul if mode.flags.arcp => (FloatOp::Div, 0..2),
            _ => return Ok(None),
        };
        for index in places {
            let quotient = self.made_by(FloatOp::Div, kind, lanes[index], |flags| flags.arcp);
            for (above, below, flags) in quotient.into_iter().chain([(lanes[index], one, mode.flags)]) {
                let (mode, parts) =
                    (Mode::new(shared(flags, mode.flags)), self.uses(&[lanes[1 - index], below, above])?);
                let inverse = Lane::defined(kind.pack(self.t, self.plain(FloatOp::Div, kind, &parts[1..])));
                if self.target_computes(kind, self.plain(other, kind, &[parts[0], inverse])) {
                    let inverse =
                        if above == one { parts[1] } else { self.exactly(FloatOp::Div, kind, &parts[1..], mode) };
                    steps.push((inverse, mode.flags));
                    return Ok(Some(self.exactly(other, kind, &[parts[0], inverse], mode)));
                }
            }
        }
        Ok(None)
    }
}
