//! Undef sets that are too large to spell out.
//!
//! A set of `n`-bit values is the image of some function of `n` bits. So the target gives a large set one placeholder
//! and an unknown function, and a proof for every function holds for the real one. The source can use such a summary
//! only for the same set, so it first takes over the target's values where it can.

use llrefine_ir::{BinaryOp, Flags, Op};
use llrefine_smt::{Sort, Term, TermSet};
use rustc_hash::FxHashMap;

use crate::encoder::Encoder;
use crate::undef::{Shape, TOO_MANY_USES};
use crate::value::{terms_of, with_terms};
use crate::{Lane, Role, Value, World};

/// The most placeholders in a lane of the target's, and in one that only the source has.
const TARGET_USES: usize = 12;
const SOURCE_USES: usize = 64;

/// The summary of each large set of the target's.
pub(crate) type Summaries = FxHashMap<Value, Value>;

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
            let member = self.observe(format!("entry.summary{number}.{index}"), Role::Integer, &[any], t.sort(term));
            t.ite(varies, member, self.member(term))
        };
        with_terms(value, terms.into_iter().enumerate().map(summarise).collect())
    }

    /// When bits are wholly undef, if they are one value otherwise.
    fn whole_shape(&self, lane: Lane) -> Option<(Term, Term)> {
        let Shape { plain, undef } = self.shape_of(lane.bits).filter(|_| !self.is_set(lane.poison))?;
        undef.iter().all(|&piece| piece == undef[0] && self.wholly(piece) == piece).then_some((plain, undef[0]))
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
        if !has_plain_provenance || value.is_empty() {
            return value;
        }
        let value = self.absorbed(op).unwrap_or(value);
        let value = self.shared_value(op, value);
        let (uses, summaries) = (world.placeholders(&terms_of(&value)).len(), &mut *world.summaries.borrow_mut());
        let summary = match summaries.get(&value) {
            Some(summary) => summary.clone(),
            None if self.target.is_none() && uses > TARGET_USES * value.len() => {
                let summary = world.summary(&value, summaries.len());
                summaries.entry(value.clone()).or_insert(summary).clone()
            }
            // Fewer members only leave the source less to choose from.
            None if uses > SOURCE_USES * value.len() => world.member_of(&value),
            None => return value,
        };
        self.approximate(world.has_undef(&terms_of(&value)), TOO_MANY_USES);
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
        if *flags != Flags::default()
            || !world.has_sets(&left) && !world.has_sets(&right)
            || !is_apart(&left)
            || !is_apart(&right)
        {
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
}
