//! What every operation does to its operands and its result: `nnan`, `ninf` and `nsz`, and the way to the other rules.

use llrefine_ir::FastMath;
use llrefine_semantics::Axis;
use llrefine_smt::{Bv, FloatOp, Format, Rounding, Term, TermSet, Terms};

use super::ledger::Flip;
use super::nan::Origin;
use super::number::{IRREGULAR, Kind};
use crate::Assumption;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::tables::undefs::Shape;
use crate::value::any_poison;
use crate::{ChoiceKind, Lane, Side};

/// How an operation runs.
#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub flags: FastMath,
    /// The rounding mode, unless it is `dynamic`.
    pub rounding: Rounding,
    /// A position in [`Rounding::ALL`] that is known only at run time.
    pub dynamic: Option<Term>,
    /// Whether it must notice and quiet a signalling NaN, as a constrained intrinsic does.
    pub constrained: bool,
}

impl Mode {
    pub fn new(flags: FastMath) -> Self {
        Self { flags, rounding: Rounding::NearestEven, dynamic: None, constrained: false }
    }

    /// The result of `compute` in the rounding mode.
    pub fn rounded(self, t: &Terms, compute: impl Fn(Rounding) -> Term) -> Term {
        let Some(mode) = self.dynamic else { return compute(self.rounding) };
        let case = |rest, (index, rounding)| t.ite(t.eq(mode, t.int(t.width(mode), index)), compute(rounding), rest);
        (0..).zip(Rounding::ALL).skip(1).fold(compute(Rounding::ALL[0]), case)
    }
}

impl Encoder<'_, '_> {
    /// When `nnan` or `ninf` makes poison of an unpacked value.
    pub(super) fn excluded(&mut self, kind: Kind, bits: Term, flags: FastMath) -> Term {
        let format = kind.format;
        let nan = self.flag(flags.nnan, "nnan", "an operand or the result is a NaN", |t| t.float_is_nan(format, bits));
        let infinite = self
            .flag(flags.ninf, "ninf", "an operand or the result is infinite", |t| t.float_is_infinite(format, bits));
        self.t.or(nan, infinite)
    }

    /// A choice about `anchor`, which is made afresh for each member if that is an undef set.
    ///
    /// One choice for all members covers the target, where it is arbitrary, and is enough for most proofs.
    /// If the choice's top bit flips a `sign`, that helps to guess it.
    pub(super) fn choose_for_each_member(
        &mut self,
        kind: ChoiceKind,
        anchor: Term,
        width: u32,
        sign: Option<Term>,
    ) -> Term {
        let plain = self.choose(kind, anchor, self.t.zero(width));
        let about: Vec<_> = sign.into_iter().chain([anchor]).collect();
        self.run.floats.flips.extend(sign.map(|sign| Flip { variable: plain, anchor, sign }));
        if self.side == Side::Target || !about.iter().any(|&term| self.context.is_set(term)) || self.follows_target() {
            return plain;
        }
        self.context.shaped(Shape { plain, undef: vec![self.context.has_undef(&about)] }, &mut TermSet::default())
    }

    /// `nsz`: the same value, except that a zero has any sign.
    fn with_any_zero(&mut self, kind: Kind, bits: Term) -> Term {
        let (t, unpacked) = (self.t, kind.unpack(self.t, bits));
        self.flipped_when(t.float_is_zero(kind.format, unpacked), kind.format, unpacked, bits)
    }

    pub(super) fn flipped_when(&mut self, possible: Term, format: Format, number: Term, bits: Term) -> Term {
        let t = self.t;
        if possible == Term::FALSE {
            return bits;
        }
        let anchor = t.float_magnitude(t.float_number(format, number));
        let flips = t.and(
            possible,
            t.to_bool(self.choose_for_each_member(ChoiceKind::Sign, anchor, 1, Some(t.float_sign(bits)))),
        );
        t.float_with_sign(bits, t.bvxor(t.float_sign(bits), t.to_bv(flips)))
    }

    /// Whether `nsz` frees the sign of a zero result. If so, most operations need not flip their operands too.
    pub(super) fn frees_result(&self) -> bool {
        self.context.reading.of(Axis::NSZ).result_may_flip(self.t, Term::TRUE) == Term::TRUE
    }

    /// Applies the flags to a value that is passed on unchanged.
    pub(super) fn flagged(&mut self, kind: Kind, lane: Lane, flags: FastMath) -> Lane {
        let t = self.t;
        let excluded = self.excluded(kind, kind.unpack(t, lane.bits), flags);
        let bits = if flags.nsz { self.with_any_zero(kind, lane.bits) } else { lane.bits };
        Lane::new(bits, t.or(lane.poison, excluded))
    }

    pub(super) fn negate(&mut self, kind: Kind, lane: Lane, flags: FastMath) -> Lane {
        let result = self.flagged(kind, Lane { bits: self.t.float_negate(lane.bits), ..lane }, flags);
        self.record_negation(kind, lane, flags, result);
        result
    }

    /// `llvm.copysign`, or `llvm.fabs` if there is no sign operand. Neither changes a NaN's payload.
    pub(super) fn copy_sign(&mut self, kind: Kind, lane: Lane, sign: Option<Lane>, flags: FastMath) -> Lane {
        let t = self.t;
        let sign = sign.map_or(Lane::defined(t.zero(1)), |sign| self.flagged(kind, sign, flags));
        let result = Lane::new(t.float_with_sign(lane.bits, t.float_sign(sign.bits)), t.or(lane.poison, sign.poison));
        self.note_licence(flags, None);
        self.flagged(kind, result, FastMath { nsz: flags.nsz && self.frees_result(), ..flags })
    }

    /// An operand, unpacked, whose zeros' signs can reach the result only as the sign of a zero.
    pub(super) fn take(&mut self, kind: Kind, lane: Lane, mode: Mode) -> Lane {
        let nsz = mode.flags.nsz && !self.frees_result();
        self.take_signed(kind, lane, Mode { flags: FastMath { nsz, ..mode.flags }, ..mode })
    }

    /// Any operand, unpacked.
    pub(super) fn take_signed(&mut self, kind: Kind, lane: Lane, mode: Mode) -> Lane {
        let t = self.t;
        let irregular = kind.is_irregular(t, lane.bits);
        if irregular != Term::FALSE {
            self.assume(Assumption::CanonicalX87);
            self.approximate(irregular, IRREGULAR);
        }
        let bits = self.flush_input(kind.format, kind.unpack(t, lane.bits));
        let excluded = self.excluded(kind, bits, mode.flags);
        let may_flip = t.and(t.bool(mode.flags.nsz), t.float_is_zero(kind.format, bits));
        Lane::new(self.flipped_when(may_flip, kind.format, bits, bits), t.any([lane.poison, irregular, excluded]))
    }

    /// The result of a math operation whose IEEE result is `number`.
    pub(super) fn give(&mut self, kind: Kind, number: Term, origin: Origin<'_>, mode: Mode) -> Lane {
        let (t, format) = (self.t, kind.format);
        let number = t.float_number(format, number);
        let excluded = self.excluded(kind, number, mode.flags);
        let mut bits = self.flush_output(format, number);
        if mode.flags.nsz {
            let may_flip = self.context.reading.of(Axis::NSZ).result_may_flip(t, t.float_is_zero(format, bits));
            bits = self.flipped_when(may_flip, format, number, bits);
        }
        if !mode.flags.nnan && t.float_is_nan(format, number) != Term::FALSE {
            bits = t.float_or_nan(format, bits, self.choose_nan(format, number, origin, mode.constrained));
        }
        Lane::new(kind.pack(t, bits), t.or(any_poison(t, origin.operands), excluded))
    }

    /// One of IEEE's operations on operands of one type, or a rewrite of it that its flags license.
    pub(super) fn arithmetic(&mut self, op: FloatOp, kind: Kind, lanes: &[Lane], mode: Mode) -> Result<Lane> {
        if op == FloatOp::Sub {
            let negated = Lane { bits: self.t.float_negate(lanes[1].bits), ..lanes[1] };
            return self.arithmetic(FloatOp::Add, kind, &[lanes[0], negated], mode);
        }
        let result = match self.licensed_rewrite(op, kind, lanes, mode)? {
            Some(rewritten) => rewritten,
            None => self.exactly(op, kind, lanes, mode),
        };
        self.record_operation(op, kind, lanes, mode.flags, result);
        Ok(result)
    }

    /// One of IEEE's operations, as written.
    pub(super) fn exactly(&mut self, op: FloatOp, kind: Kind, lanes: &[Lane], mode: Mode) -> Lane {
        let (t, format) = (self.t, kind.format);
        let take = |(index, &lane): (usize, &Lane)| match (op, index) {
            (FloatOp::Div, 1) => self.take_signed(kind, lane, mode),
            _ => self.take(kind, lane, mode),
        };
        let mut operands: Vec<_> = lanes.iter().enumerate().map(take).collect();
        if mode.flags.nsz && self.frees_result() && matches!(op, FloatOp::Add | FloatOp::Fma) {
            // The result's sign is free anyway, so a zero addend may as well be the one that changes nothing.
            let neutral = t.constant(Bv::signed_min(format.width()));
            let neutral = if mode.rounding == Rounding::Down { t.float_negate(neutral) } else { neutral };
            for addend in operands.iter_mut().skip(if op == FloatOp::Fma { 2 } else { 0 }) {
                addend.bits = if addend.bits == t.float_negate(neutral) { neutral } else { addend.bits };
            }
        }
        let bits: Vec<_> = operands.iter().map(|operand| operand.bits).collect();
        let number = mode.rounded(t, |rounding| t.float_rounded(op, format, rounding, &bits));
        if !matches!(op, FloatOp::Round(_)) {
            self.note_licence(mode.flags, Some(t.float_magnitude(t.float_number(format, number))));
        }
        let is_product = matches!(op, FloatOp::Mul | FloatOp::Div);
        let sign = is_product.then(|| t.bvxor(t.float_sign(bits[0]), t.float_sign(bits[1])));
        self.give(kind, number, Origin { sign, ..Origin::new(format, &operands) }, mode)
    }
}
