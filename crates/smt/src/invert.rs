//! Solving an equation for one variable, as far as that can be done by undoing each operator.

use crate::node::Op;
use crate::{Bv, Sort, Term, TermSet, Terms};

/// The most operators that one attempt undoes.
const WORK: usize = 200;

impl Terms {
    /// Values for `variable` under which `term` may equal `wanted`. They are guesses, which the caller must test.
    pub fn solve_for(&self, variable: Term, term: Term, wanted: Term) -> Vec<Term> {
        let mut above = TermSet::from_iter([variable]);
        for node in self.reachable(&[term], |node| node > variable) {
            if self.args(node).iter().any(|arg| above.contains(arg)) {
                above.insert(node);
            }
        }
        let (mut found, mut pending) = (Vec::new(), vec![(term, wanted)]);
        for _ in 0..WORK {
            let Some((term, wanted)) = pending.pop() else { break };
            if term == variable && !found.contains(&wanted) {
                found.push(wanted);
            }
            for (index, &arg) in self.args(term).iter().enumerate().rev().filter(|(_, arg)| above.contains(arg)) {
                pending.extend(self.undo(term, index, wanted).into_iter().rev().map(|wanted| (arg, wanted)));
            }
        }
        found
    }

    /// What one operand could be, for an operator to give `wanted`.
    fn undo(&self, term: Term, index: usize, wanted: Term) -> Vec<Term> {
        let (op, args) = self.view(term);
        let (sort, width) = (self.sort(args[index]), self.width(args[index]));
        let others = || args.iter().enumerate().filter(|&(at, _)| at != index).map(|(_, &arg)| arg);
        let other = others().next().unwrap_or(args[index]);
        let either = |yes, no| self.ite(wanted, yes, no);
        match op {
            Op::Not => vec![self.not(wanted)],
            Op::Ite if index == 0 => vec![self.eq(args[1], wanted)],
            Op::Ite | Op::And | Op::BvAnd | Op::BvOr => vec![wanted],
            Op::BvNot => vec![self.bvnot(wanted)],
            Op::Add => vec![others().fold(wanted, |rest, arg| self.sub(rest, arg))],
            Op::BvXor => vec![others().fold(wanted, |rest, arg| self.bvxor(rest, arg))],
            Op::Mul => match self.value(other).filter(|_| args.len() == 2) {
                Some(factor) if !factor.is_zero() => {
                    let zeros = factor.trailing_zeros();
                    let (inverse, shift) =
                        (self.constant(inverse(&factor.lshr_by(zeros))), self.int(width, zeros.into()));
                    vec![
                        self.mul(self.lshr(wanted, shift), inverse),
                        self.sdiv(wanted, other),
                        self.udiv(wanted, other),
                    ]
                }
                _ => vec![self.udiv(wanted, other), self.sdiv(wanted, other)],
            },
            Op::Udiv | Op::Sdiv if index == 0 => vec![self.mul(wanted, other)],
            Op::Urem | Op::Srem if index == 0 => vec![wanted],
            Op::Shl if index == 0 => vec![self.lshr(wanted, other), self.ashr(wanted, other)],
            Op::Lshr | Op::Ashr if index == 0 => vec![self.shl(wanted, other)],
            Op::Sext => vec![self.trunc(wanted, width)],
            Op::Extract { low } => {
                let shift = self.int(width, low.into());
                [false, true].map(|signed| self.shl(self.resize(wanted, width, signed), shift)).to_vec()
            }
            Op::Concat => {
                let low: u32 = args[index + 1..].iter().map(|&arg| self.width(arg)).sum();
                vec![self.extract(wanted, low + width - 1, low)]
            }
            Op::Eq if sort == Sort::Bool => vec![self.eq(wanted, other)],
            Op::Eq => vec![either(other, self.bvnot(other))],
            Op::Ult | Op::Slt => {
                let least = if op == Op::Ult { Bv::zero(width) } else { Bv::signed_min(width) };
                let [least, greatest] = [least.clone(), least.not()].map(|end| self.constant(end));
                vec![if index == 0 { either(least, greatest) } else { either(greatest, least) }]
            }
            _ if sort == self.sort(wanted) => vec![wanted],
            _ => Vec::new(),
        }
    }
}

/// The inverse of an odd number. Each step of Newton's method doubles the bits that are right.
pub(crate) fn inverse(odd: &Bv) -> Bv {
    let two = Bv::new(odd.width(), 2);
    (0..=odd.width().ilog2()).fold(odd.clone(), |inverse, _| inverse.mul(&two.sub(&odd.mul(&inverse))))
}
