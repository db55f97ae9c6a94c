//! Undef sets that are too large to spell out.
//!
//! A set of `n`-bit values is the image of some function of `n` bits. So the target gives a large set one placeholder
//! and an unknown function, and a proof for every function holds for the real one. The source can use such a summary
//! only for the same set, so it first takes over each of the target's values that is proved to be within its own.

use llrefine_ir::{BinaryOp, Flags, Op, Operand};
use llrefine_smt::{Fingerprints, Sort, Term, TermMap, TermSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::encoder::Encoder;
use crate::induction::Stage;
use crate::undef::{Shape, TOO_MANY_USES};
use crate::value::{join, terms_of, with_terms};
use crate::{Lane, Role, Value, World};

/// The most placeholders in a value of the target's, and in one that only the source has.
const TARGET_USES: usize = 12;
const SOURCE_USES: usize = 64;
/// How many of the target's values are tried for one of the source's.
const CANDIDATES: usize = 2;
/// The source stops trying once this many more proofs have failed than succeeded.
const PATIENCE: i32 = 16;
/// How many instructions back a change may begin.
const DEPTH: u32 = 8;

#[derive(Default)]
pub(crate) struct Summaries {
    /// Each set that the target computes, and what it goes on with.
    known: FxHashMap<Value, Value>,
    /// Those sets, by where they are computed and by what they come to without undef.
    alike: FxHashMap<(Stage, u64), Vec<Value>>,
    /// The operands of each set that are sets too, and how their placeholders were renamed.
    operands: FxHashMap<Value, Vec<(Value, TermMap<Term>)>>,
    /// The sets that the source has computed too, which need no other partner.
    matched: FxHashSet<Value>,
    fingerprints: Fingerprints,
    failures: i32,
}

impl Summaries {
    pub fn forget_source(&mut self) {
        self.matched.clear();
        self.failures = 0;
    }
}

impl World<'_> {
    /// A set that some function makes equal to `value`.
    fn summary(&self, value: &[Lane], number: usize) -> Value {
        let (t, terms) = (self.t, terms_of(value));
        let width = terms.iter().filter(|&&term| self.is_set(term)).map(|&term| t.width(term)).sum();
        let plain = self.named(format!("summary{number}"), "member", Sort::Bv(width), Role::Integer);
        let any = self.shaped(Shape { plain, undef: vec![Term::TRUE] }, &mut TermSet::default());
        let varies = self.has_undef(&terms);
        let summarise = |(index, term): (usize, Term)| {
            if !self.is_set(term) {
                return term;
            }
            let member = self.observe(format!("summary{number}.{index}"), Role::Integer, &[any], t.sort(term));
            t.ite(varies, member, self.member(term))
        };
        with_terms(value, terms.into_iter().enumerate().map(summarise).collect())
    }

    /// The sets that `value` is computed from, as far back as those that `is_leaf` accepts. Each use comes with what the
    /// set's placeholders are called there.
    fn uses_in(&self, value: &Value, depth: u32, is_leaf: &mut dyn FnMut(&Value) -> bool) -> Vec<(Value, Vec<Term>)> {
        let summaries = self.summaries.borrow();
        let goes_on = !is_leaf(value) && depth > 0;
        let Some(operands) = summaries.operands.get(value).filter(|_| goes_on) else {
            return vec![(value.clone(), self.placeholders(&terms_of(value)))];
        };
        let mut found = Vec::new();
        for (operand, renaming) in operands {
            let renamed = |any: Term| renaming.get(&any).copied().unwrap_or(any);
            let uses = self.uses_in(operand, depth - 1, is_leaf).into_iter();
            found.extend(uses.map(|(set, names)| (set, names.into_iter().map(renamed).collect())));
        }
        found
    }

    /// Lets each of the source's uses of a set pick what the target's next use does, or else its last.
    fn matching_uses(&self, source: &Value, target: &Value) -> TermMap<Term> {
        let (mut beneath, mut found) = (FxHashSet::default(), TermMap::default());
        self.uses_in(target, DEPTH, &mut |set| !beneath.insert(set.clone()));
        let own = self.uses_in(source, DEPTH, &mut |set| beneath.contains(set));
        let mut theirs = self.uses_in(target, DEPTH, &mut |set| own.iter().any(|it| it.0 == *set));
        for (set, names) in own {
            let Some(place) = theirs.iter().position(|other| other.0 == set) else { continue };
            found.extend(names.into_iter().zip(theirs[place].1.iter().copied()));
            if theirs[place + 1..].iter().any(|other| other.0 == set) {
                theirs.remove(place);
            }
        }
        found
    }

    /// When bits are wholly undef, if they are one value otherwise.
    fn whole_shape(&self, lane: Lane) -> Option<(Term, Term)> {
        let Shape { plain, undef } = self.shape_of(lane.bits).filter(|_| !self.is_set(lane.poison))?;
        undef.iter().all(|&piece| piece == undef[0]).then_some((plain, undef[0]))
    }
}

impl<'a> Encoder<'a, '_> {
    /// What to go on with in place of the result of `op`.
    pub fn summarised(&mut self, op: &'a Op, value: Value) -> Value {
        let world = self.world;
        let has_plain_provenance = value
            .iter()
            .filter_map(|lane| lane.provenance)
            .all(|it| !world.is_set(it.object) && !world.is_set(it.tags));
        if !has_plain_provenance || !world.has_sets(&value) {
            return value;
        }
        let value = self.absorbed(op).unwrap_or(value);
        self.record_operands(op, &value);
        let summary = if self.target.is_none() { self.offer(&value) } else { self.follow_target(&value) };
        if summary != value {
            self.approximate(world.has_undef(&terms_of(&value)), TOO_MANY_USES);
        }
        summary
    }

    /// A sum or an `xor` with a wholly undef operand is wholly undef, and needs no placeholder of its operands'.
    fn absorbed(&mut self, op: &'a Op) -> Option<Value> {
        let Op::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor), flags, left, right } = op else {
            return None;
        };
        let (t, world, mut taken) = (self.t, self.world, TermSet::default());
        let [left, right] = [self.operand(left).ok()?, self.operand(right).ok()?];
        // Lanes that share a choice vary together.
        let is_apart = |value: &Value| {
            let mut seen = TermSet::default();
            value.iter().all(|lane| world.placeholders(&[lane.bits]).into_iter().all(|any| seen.insert(any)))
        };
        if *flags != Flags::default() || !is_apart(&left) || !is_apart(&right) {
            return None;
        }
        let lane = |(left, right): (Lane, Lane)| {
            let ((a, a_is_undef), (b, b_is_undef)) = (world.whole_shape(left)?, world.whole_shape(right)?);
            let plain = self.binary(*op, *flags, Lane { bits: a, ..left }, Lane { bits: b, ..right });
            let shape = Shape { plain: plain.bits, undef: vec![t.or(a_is_undef, b_is_undef)] };
            Some(Lane { bits: world.shaped(shape, &mut taken), ..plain })
        };
        left.into_iter().zip(right).map(lane).collect()
    }

    fn record_operands(&mut self, op: &'a Op, value: &Value) {
        let (mut taken, mut operands) = (TermSet::default(), Vec::new());
        for operand in op.operands().into_iter().filter(|operand| matches!(operand, Operand::Value(_))) {
            let Ok(set) = self.operand(operand) else { continue };
            if self.world.has_sets(&set)
                && set != *value
                && let Ok(renaming) = self.world.renaming(&set, &mut taken)
            {
                operands.push((set, renaming));
            }
        }
        if !operands.is_empty() {
            self.world.summaries.borrow_mut().operands.entry(value.clone()).or_insert(operands);
        }
    }

    fn likeness(&self, value: &[Lane]) -> (Stage, u64) {
        let bits = self.world.member(join(self.t, value.iter().map(|lane| lane.bits)));
        (self.state.stage.clone(), self.world.summaries.borrow_mut().fingerprints.of(self.t, &[bits]))
    }

    /// Records a set of the target's, and summarises it if it is large.
    fn offer(&self, value: &Value) -> Value {
        let (world, likeness) = (self.world, self.likeness(value));
        let Summaries { known, alike, .. } = &mut *world.summaries.borrow_mut();
        if let Some(summary) = known.get(value) {
            return summary.clone();
        }
        let is_large = world.placeholders(&terms_of(value)).len() > TARGET_USES * value.len();
        let summary = if is_large { world.summary(value, known.len()) } else { value.clone() };
        alike.entry(likeness).or_default().push(value.clone());
        known.extend([(value.clone(), summary.clone()), (summary.clone(), summary.clone())]);
        summary
    }

    /// The target's summary of a subset of one of the source's sets. Failing that, a large set is cut to one member.
    fn follow_target(&mut self, value: &Value) -> Value {
        let world = self.world;
        let known = world.summaries.borrow().known.get(value).cloned();
        if let Some(summary) = known {
            world.summaries.borrow_mut().matched.insert(value.clone());
            return summary;
        }
        if world.settings.copy_choices && world.summaries.borrow().failures < PATIENCE {
            let likeness = self.likeness(value);
            let mut alike = world.summaries.borrow().alike.get(&likeness).cloned().unwrap_or_default();
            alike.retain(|other| !world.summaries.borrow().matched.contains(other));
            for other in alike.iter().take(CANDIDATES) {
                let is_within = self.is_within(other, value);
                let summaries = &mut *world.summaries.borrow_mut();
                summaries.failures += if is_within { -1 } else { 1 };
                if is_within {
                    world.choices.borrow_mut().copied = true;
                    return summaries.known[other].clone();
                }
            }
        }
        let is_large = world.placeholders(&terms_of(value)).len() > SOURCE_USES * value.len();
        if is_large { world.member_of(value) } else { value.clone() }
    }

    /// Whether a small proof shows that each member of the target's value refines one of the source's.
    fn is_within(&mut self, target: &Value, source: &Value) -> bool {
        let (t, world) = (self.t, self.world);
        let is_alike =
            |(old, new): (&Lane, &Lane)| t.sort(old.bits) == t.sort(new.bits) && old.provenance == new.provenance;
        if source.len() != target.len() || !source.iter().zip(target).all(is_alike) {
            return false;
        }
        let Some(prover) = self.anchors.prover.as_mut() else { return false };
        let chosen = t.substitute(&terms_of(source), &world.matching_uses(source, target));
        with_terms(source, chosen).iter().zip(target).all(|(old, new)| {
            let unless_poison = |bits| t.ite(old.poison, t.zero(t.width(bits)), bits);
            (prover(old.bits, new.bits) || prover(unless_poison(old.bits), unless_poison(new.bits)))
                && prover(old.poison, t.or(old.poison, new.poison))
        })
    }
}
