//! Bringing the source back into step with the target at each value.
//!
//! One changed instruction gives everything after it other terms. Where a small proof shows that a value of the
//! target's refines one of the source's, the source goes on with the target's, and the rest is equal again.

use llrefine_ir::{Captures, Op, Operand, ValueAttributes};
use llrefine_smt::{Fingerprints, Term, TermMap, TermSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::encoder::Encoder;
use crate::induction::Stage;
use crate::value::{join, terms_of, with_terms};
use crate::{Lane, Value, World};

/// How many of the target's values are tried for one of the source's.
const CANDIDATES: usize = 2;
/// The source stops trying once this many more proofs have failed than succeeded.
const PATIENCE: i32 = 16;
/// How many instructions back a change may begin, and how many uses it may span.
const DEPTH: u32 = 8;
const USES: usize = 64;
/// Narrower values agree too often by chance.
const LEAST_WIDTH: u32 = 8;

#[derive(Default)]
pub(crate) struct Offers {
    /// Each value that the target computes, and how often the target and the source have.
    values: FxHashMap<Value, [u32; 2]>,
    /// Those values, by where they are computed and by what they come to without undef.
    /// Each comes with the number of events before it.
    alike: FxHashMap<(Stage, u64), Vec<(Value, Term)>>,
    /// The operands of each set that are sets too, and how their placeholders were renamed.
    operands: FxHashMap<Value, Vec<(Value, TermMap<Term>)>>,
    fingerprints: Fingerprints,
    failures: i32,
}

impl Offers {
    pub fn forget_source(&mut self) {
        self.values.values_mut().for_each(|[_, by_source]| *by_source = 0);
        self.failures = 0;
    }
}

impl World<'_> {
    /// The sets that `value` is computed from, as far back as those that `is_leaf` accepts. Each use comes with what the
    /// set's placeholders are called there.
    fn uses_in(&self, value: &Value, depth: u32, is_leaf: &mut dyn FnMut(&Value) -> bool) -> Vec<(Value, Vec<Term>)> {
        let offers = self.offers.borrow();
        let goes_on = !is_leaf(value) && depth > 0;
        let Some(operands) = offers.operands.get(value).filter(|_| goes_on) else {
            return vec![(value.clone(), self.placeholders(&terms_of(value)))];
        };
        let mut found = Vec::new();
        for (operand, renaming) in operands {
            if found.len() > USES {
                break;
            }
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
}

impl<'a> Encoder<'a, '_> {
    /// In the target, records the result of `op`. In the source, gives a value of the target's that refines it, if any.
    pub fn shared_value(&mut self, op: &'a Op, value: Value) -> Value {
        let (t, world) = (self.t, self.world);
        self.record_operands(op, &value);
        if let Some(counts) = world.offers.borrow_mut().values.get_mut(&value) {
            counts[usize::from(self.target.is_some())] += 1;
            return value;
        }
        let is_narrow = value.iter().map(|lane| t.width(lane.bits)).sum::<u32>() < LEAST_WIDTH;
        if !world.settings.copy_choices || is_narrow && !world.has_sets(&value) {
            return value;
        }
        let likeness = self.likeness(&value);
        if self.target.is_none() {
            let offers = &mut *world.offers.borrow_mut();
            offers.values.insert(value.clone(), [1, 0]);
            offers.alike.entry(likeness).or_default().push((value.clone(), self.state.events));
            return value;
        }
        let candidates: Vec<_> = {
            let offers = world.offers.borrow();
            let alike = offers.alike.get(&likeness).filter(|_| offers.failures < PATIENCE).into_iter().flatten();
            // The source must not come to depend on the answer to an event that is still ahead.
            let is_open = |(other, events): &&(Value, Term)| {
                offers.values[other][0] > offers.values[other][1] && t.ule(*events, self.state.events) == Term::TRUE
            };
            alike.filter(is_open).take(CANDIDATES).map(|it| it.0.clone()).collect()
        };
        for other in candidates {
            let is_within = self.is_within(&other, &value);
            world.offers.borrow_mut().failures += if is_within { -1 } else { 1 };
            if is_within {
                world.choices.borrow_mut().copied = true;
                return other;
            }
        }
        value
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
            self.world.offers.borrow_mut().operands.entry(value.clone()).or_insert(operands);
        }
    }

    fn likeness(&self, value: &[Lane]) -> (Stage, u64) {
        let bits = self.world.member(join(self.t, value.iter().map(|lane| lane.bits)));
        (self.state.stage.clone(), self.world.offers.borrow_mut().fingerprints.of(self.t, &[bits]))
    }

    /// Whether a small proof shows that each member of the target's value refines one of the source's.
    fn is_within(&mut self, target: &Value, source: &Value) -> bool {
        let (t, world) = (self.t, self.world);
        let is_alike =
            |(old, new): (&Lane, &Lane)| t.sort(old.bits) == t.sort(new.bits) && old.provenance == new.provenance;
        if source.len() != target.len() || !source.iter().zip(target).all(is_alike) {
            return false;
        }
        // Poison excuses a result from these promises, so less of it could mean more undefined behavior.
        let is_promising = |it: &ValueAttributes| it.returned || it.captures != Captures::default();
        let keeps_poison = self.frames.iter().any(|frame| frame.attributes.parameters.iter().any(is_promising));
        let Some(prover) = self.anchors.prover.as_mut() else { return false };
        let chosen = t.substitute(&terms_of(source), &world.matching_uses(source, target));
        with_terms(source, chosen).iter().zip(target).all(|(old, new)| {
            let unless_poison = |bits| t.ite(old.poison, t.zero(t.width(bits)), bits);
            (prover(old.bits, new.bits) || prover(unless_poison(old.bits), unless_poison(new.bits)))
                && prover(old.poison, if keeps_poison { new.poison } else { t.or(old.poison, new.poison) })
        })
    }
}
