//! Extraction, concatenation and sign extension.
//!
//! Memory holds values as bytes, so whatever extraction takes apart, concatenation must put back together.
//! That is why extraction is not pushed into arithmetic or bitwise operators.

use smallvec::SmallVec;

use crate::node::{Args, Op};
use crate::{Bv, Sort, Term, Terms};

/// A longer concatenation stays nested, which keeps chains linear in size.
const PIECES: usize = 256;

/// Bits `high..=low` of `whole`, possibly complemented.
#[derive(Clone, Copy, PartialEq)]
struct Slice {
    whole: Term,
    high: u32,
    low: u32,
    complemented: bool,
}

impl Terms {
    /// The pieces of `term` from the top, each with the position of its lowest bit.
    fn pieces(&self, term: Term) -> impl Iterator<Item = (Term, u32)> {
        self.flattened(Op::Concat, term, usize::MAX).into_iter().scan(self.width(term), |position, piece| {
            *position -= self.width(piece);
            Some((piece, *position))
        })
    }

    /// The positions at which a piece of any of `terms` starts or ends, descending.
    pub(super) fn cuts(&self, terms: &[Term]) -> SmallVec<[u32; 8]> {
        let mut cuts: SmallVec<_> = terms.iter().flat_map(|&term| self.pieces(term)).map(|(_, start)| start).collect();
        cuts.push(self.width(terms[0]));
        cuts.sort_unstable_by(|a: &u32, b| b.cmp(a));
        cuts.dedup();
        cuts
    }

    /// The bits between two successive cuts.
    pub(super) fn between(&self, term: Term, ends: &[u32]) -> Term {
        self.extract(term, ends[0] - 1, ends[1])
    }

    /// Whether the piece that spans two successive cuts is constant.
    pub(super) fn is_const_between(&self, term: Term, ends: &[u32]) -> bool {
        self.pieces(term).find(|&(_, start)| start <= ends[1]).is_some_and(|(piece, _)| self.is_const(piece))
    }

    /// Whether cutting `term` at `position` leaves every variable piece whole.
    pub(super) fn splits_at(&self, term: Term, position: u32) -> bool {
        let clean = |(piece, start)| start == position || self.is_const(piece);
        position == self.width(term) || self.pieces(term).find(|&(_, start)| start <= position).is_some_and(clean)
    }

    pub(super) fn rewrite_extract(&self, term: Term, high: u32, low: u32) -> Option<Term> {
        Some(match self.view(term) {
            (Op::Extract { low: offset }, &[whole]) => self.extract(whole, high + offset, low + offset),
            (Op::BvNot, &[inner]) => self.bvnot(self.extract(inner, high, low)),
            (Op::Concat, _) => {
                let overlap = |(piece, start): (Term, u32)| {
                    let (top, bottom) = (high.min(start + self.width(piece) - 1), low.max(start));
                    (bottom <= top).then(|| self.extract(piece, top - start, bottom - start))
                };
                self.concat_all(&self.pieces(term).filter_map(overlap).collect::<Args>())
            }
            (Op::Sext, &[inner]) => {
                let sign = self.width(inner) - 1;
                self.sext(self.extract(inner, high.min(sign), low.min(sign)), high - low + 1)
            }
            (Op::Ite, &[condition, a, b]) if self.node(term).sliceable_leaves.is_some() => {
                self.ite(condition, self.extract(a, high, low), self.extract(b, high, low))
            }
            _ => return None,
        })
    }

    pub(super) fn rewrite_sext(&self, term: Term, width: u32) -> Option<Term> {
        let extra = width - self.width(term);
        if let Some(negative) = self.known_sign(term) {
            return Some(self.concat(if negative { self.ones(extra) } else { self.zero(extra) }, term));
        }
        match self.view(term) {
            (Op::Sext, &[inner]) => Some(self.sext(inner, width)),
            (Op::Concat, &[top, ..]) => {
                let mut pieces = Args::from_slice(self.args(term));
                pieces[0] = self.sext(top, self.width(top) + extra);
                Some(self.concat_all(&pieces))
            }
            (Op::Extract { low: 0 }, &[whole]) => {
                let fits = |bound: &Bv| bound.trunc(self.width(term)).sext(bound.width()) == *bound;
                let (min, max) = self.signed_range(whole);
                (fits(&min) && fits(&max)).then(|| self.resize(whole, width, true))
            }
            _ => None,
        }
    }

    pub(super) fn rewrite_concat(&self, width: u32, args: &[Term]) -> Term {
        // Fusing from the low end lets a sign extension see the whole value beneath it.
        let mut pieces = Args::new();
        for mut piece in args.iter().flat_map(|&arg| self.flattened(Op::Concat, arg, PIECES)).rev() {
            while let Some(fused) = pieces.last().and_then(|&below| self.fuse(piece, below)) {
                pieces.pop();
                piece = fused;
            }
            pieces.push(piece);
        }
        pieces.reverse();
        if let [only] = *pieces {
            return only;
        }
        if pieces.len() <= PIECES {
            pieces = pieces.iter().flat_map(|&piece| self.flattened(Op::Concat, piece, PIECES)).collect();
        }
        (self.lift_constant_trees(Op::Concat, Sort::Bv(width), &pieces))
            .or_else(|| (0..pieces.len()).find_map(|index| self.restore_known_bits(&pieces, index)))
            .or_else(|| (0..pieces.len()).find_map(|index| self.bridge_choices(&pieces, index)))
            .or_else(|| self.shifted_sum(width, &pieces))
            .unwrap_or_else(|| self.intern(Op::Concat, Sort::Bv(width), &pieces))
    }

    fn as_slice(&self, term: Term) -> Option<Slice> {
        let inner = self.operand_of(Op::BvNot, term);
        let (Op::Extract { low }, &[whole]) = self.view(inner.unwrap_or(term)) else { return None };
        Some(Slice { whole, high: low + self.width(term) - 1, low, complemented: inner.is_some() })
    }

    fn slice(&self, slice: Slice) -> Term {
        let bits = self.extract(slice.whole, slice.high, slice.low);
        if slice.complemented { self.bvnot(bits) } else { bits }
    }

    /// One term for `high` above `low`, if there is a simpler one than their concatenation.
    fn fuse(&self, high: Term, low: Term) -> Option<Term> {
        let width = self.width(high) + self.width(low);
        if let (Some(a), Some(b)) = (self.value(high), self.value(low)) {
            return Some(self.constant(a.concat(b)));
        }
        if let (Some((condition, a, b)), Some((tested, x, y))) = (self.as_ite(high), self.as_ite(low))
            && condition == tested
        {
            return Some(self.ite(condition, self.concat(a, x), self.concat(b, y)));
        }
        let extended = self.operand_of(Op::Sext, high).unwrap_or(high);
        if let (Some(a), Some(b)) = (self.as_slice(extended), self.as_slice(low))
            && (a.whole, a.low, a.complemented) == (b.whole, b.high + 1, b.complemented)
        {
            return Some(self.sext(self.slice(Slice { low: b.low, ..a }), width));
        }
        let sign = self.width(low) - 1;
        let repeats_sign = self.width(extended) == 1
            && !self.is_const(high)
            && !matches!(self.op(low), Op::Concat | Op::Ite)
            && extended == self.extract(low, sign, sign);
        repeats_sign.then(|| self.sext(low, width))
    }

    /// Grows a slice over neighbouring constants that repeat its known bits, which extraction had folded.
    fn restore_known_bits(&self, pieces: &[Term], index: usize) -> Option<Term> {
        let slice = self.as_slice(pieces[index])?;
        let facts = self.facts(slice.whole).filter(|facts| facts.known() != 0)?;
        let agrees = |position: u32, bit: bool| {
            (if bit == slice.complemented { facts.zeros } else { facts.ones } >> position) & 1 == 1
        };
        let (mut before, mut after) = (Args::from_slice(&pieces[..index]), Args::from_slice(&pieces[index + 1..]));
        let mut grown = slice;
        if let Some(k) = before.last().and_then(|&piece| self.value(piece)) {
            let room = k.width().min(self.width(slice.whole) - 1 - slice.high);
            let taken = (0..room).find(|&bit| !agrees(slice.high + 1 + bit, k.bit(bit))).unwrap_or(room);
            grown.high += taken;
            before.pop();
            before.extend((taken < k.width()).then(|| self.constant(k.extract(k.width() - 1, taken))));
        }
        if let Some(k) = after.first().and_then(|&piece| self.value(piece)) {
            let room = k.width().min(slice.low);
            let taken = (0..room).find(|&bit| !agrees(slice.low - 1 - bit, k.bit(k.width() - 1 - bit))).unwrap_or(room);
            grown.low -= taken;
            after.remove(0);
            after.insert_many(0, (taken < k.width()).then(|| self.constant(k.trunc(k.width() - taken))));
        }
        (grown != slice).then(|| self.concat_all(&[&*before, &[self.slice(grown)], &*after].concat()))
    }

    /// Joins two choices on one condition that have only a constant between them.
    fn bridge_choices(&self, pieces: &[Term], index: usize) -> Option<Term> {
        let &[high, between, low] = pieces.get(index..index + 3)? else { return None };
        let ((condition, a, b), (tested, x, y)) = (self.as_ite(high)?, self.as_ite(low)?);
        (condition == tested && self.is_const(between)).then(|| {
            let joined = self.ite(condition, self.concat_all(&[a, between, x]), self.concat_all(&[b, between, y]));
            self.concat_all(&[&pieces[..index], &[joined], &pieces[index + 3..]].concat())
        })
    }

    /// A sum shifted left by slicing is the same sum as one shifted by multiplying.
    fn shifted_sum(&self, width: u32, pieces: &[Term]) -> Option<Term> {
        let &[high, low] = pieces else { return None };
        let sum = self.operand_of(Op::Extract { low: 0 }, high)?;
        let applies = self.op(sum) == Op::Add && self.width(sum) == width && self.is_const(low);
        (applies && self.linear(sum).summands.iter().all(|summand| summand.0 != sum)).then(|| {
            self.add(self.mul(sum, self.constant(Bv::power_of_two(width, self.width(low)))), self.zext(low, width))
        })
    }
}
