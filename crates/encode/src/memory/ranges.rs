//! `inrange`: a pointer that is derived from such a constant may access only its range.

use llrefine_ir::{GepStep, Op, Operand, Type};
use llrefine_smt::{Bv, Term};
use num_bigint::BigInt;

use crate::encoder::Encoder;
use crate::{Lane, Pointer, Side};

const UNFOLLOWED: &str = "`inrange` is not followed through memory, a phi or a comparison";

impl<'a> Encoder<'a, '_> {
    /// Notes the result of a constant that has `inrange`. Its steps identify it.
    pub fn note_range(&mut self, steps: &'a [GepStep], lane: Lane, ty: &Type, (start, end): &(BigInt, BigInt)) {
        let (t, width) = (self.t, self.context.address_width());
        let number = |value: &BigInt| {
            let magnitude = t.constant(Bv::from_big(width, value.magnitude()));
            if value.sign() == num_bigint::Sign::Minus { t.sub(t.zero(width), magnitude) } else { magnitude }
        };
        let range = (steps.as_ptr(), self.context.pointer(lane, ty).plus(t, number(start)), number(&(end - start)));
        if !self.promises.ranges.contains(&range) {
            self.promises.ranges.push(range);
        }
    }

    /// The constant that a pointer is plainly derived from: `Some(None)` if that has no `inrange`.
    fn range_behind(&self, pointer: &'a Operand) -> Option<Option<*const GepStep>> {
        match (self.definition(pointer), pointer) {
            (Some(Op::Gep { steps, in_range: Some(_), .. }), _) => Some(Some(steps.as_ptr())),
            (Some(Op::Gep { base, .. }), _) => self.range_behind(base),
            (None, Operand::Constant(_)) => Some(None),
            _ => None,
        }
    }

    /// Holds an access to the ranges that its pointer may have.
    pub fn check_ranges(&mut self, pointer: Pointer, size: Term) {
        let t = self.t;
        for (constant, start, length) in self.promises.ranges.clone() {
            let inside = t.and(t.ule(size, length), t.ule(t.sub(pointer.address, start.address), t.sub(length, size)));
            let outside = t.and(t.eq(pointer.object, start.object), t.not(inside));
            let behind = match self.instruction().map(|it| &it.op) {
                Some(Op::Load { pointer, .. } | Op::Store { pointer, .. }) => self.range_behind(pointer),
                _ => None,
            };
            match behind {
                Some(own) if own == Some(constant) => {
                    self.ub(outside, "", "the access is outside the pointer's `inrange`")
                }
                None if self.side == Side::Source => self.approximate(outside, UNFOLLOWED),
                _ => {}
            }
        }
    }

    /// The address of a pointer with `inrange` is not defined outside its range, nor as a number.
    pub fn observe_ranges(&mut self, object: Term) {
        let is_ranged = self.t.any(self.promises.ranges.iter().map(|it| self.t.eq(it.1.object, object)));
        self.approximate(is_ranged, UNFOLLOWED);
    }
}
