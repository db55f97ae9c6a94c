//! Bitwise operators. Masks and operands that do not overlap become slices.

use crate::compute::compute;
use crate::node::{Args, Op};
use crate::{Bv, Sort, Term, Terms};

/// A longer operator stays nested, which keeps chains linear in size.
const OPERANDS: usize = 16;
/// A mask with more runs of equal bits stays a mask.
const MASK_RUNS: u32 = 5;
const SEGMENTS: usize = 64;

impl Terms {
    pub(super) fn rewrite_bvnot(&self, a: Term) -> Option<Term> {
        match self.view(a) {
            (Op::BvNot, &[x]) => Some(x),
            (Op::Concat, pieces) => {
                Some(self.concat_all(&pieces.iter().map(|&piece| self.bvnot(piece)).collect::<Args>()))
            }
            (Op::Sext, &[x]) => Some(self.sext(self.bvnot(x), self.width(a))),
            (Op::BvXor, &[k, ..]) if self.is_const(k) => Some(self.bvxor(a, self.ones(self.width(a)))),
            (Op::Add, _) => Some(self.sub(self.ones(self.width(a)), a)),
            (Op::Mul, &[k, _]) if self.is_const(k) => Some(self.sub(self.ones(self.width(a)), a)),
            _ => None,
        }
    }

    pub(super) fn rewrite_bitwise(&self, op: Op, width: u32, args: &[Term]) -> Term {
        if width == 1 {
            let bits = args.iter().map(|&arg| self.to_bool(arg));
            return self.to_bv(match op {
                Op::BvAnd => self.all(bits),
                Op::BvOr => self.any(bits),
                _ => bits.fold(Term::FALSE, |a, b| self.xor(a, b)),
            });
        }
        let identity = if op == Op::BvAnd { Bv::ones(width) } else { Bv::zero(width) };
        let (mut constant, mut operands) = (identity.clone(), Args::new());
        for mut arg in args.iter().copied() {
            if let Some(inner) = self.operand_of(Op::BvNot, arg).filter(|_| op == Op::BvXor) {
                (constant, arg) = (constant.not(), inner);
            }
            for operand in self.flattened(op, arg, OPERANDS) {
                match self.value(operand) {
                    Some(value) => constant = compute(op, width, [&constant, value].into_iter()),
                    None => operands.push(operand),
                }
            }
        }
        operands.sort_unstable();
        if op == Op::BvXor {
            operands = operands.chunk_by(|a, b| a == b).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect();
            if constant.is_ones() && !operands.is_empty() {
                return self.bvnot(self.build(op, Sort::Bv(width), &operands));
            }
        } else {
            operands.dedup();
            if constant == identity.not() || self.has_complement(op, &operands) {
                return self.constant(identity.not());
            }
            self.absorb(op, &mut operands);
            if self.mask_is_idle(op, &constant, &operands) {
                constant = identity.clone();
            }
        }
        if constant != identity || operands.is_empty() {
            operands.insert(0, self.constant(constant));
        }
        if let [only] = *operands {
            return only;
        }
        (self.split_bitwise(op, &operands))
            .or_else(|| self.hoist_common_operator(op, width, &operands))
            .unwrap_or_else(|| self.intern_sorted(op, width, operands))
    }

    /// Whether one operand is the complement of another, or of several joined by `op`.
    fn has_complement(&self, op: Op, operands: &[Term]) -> bool {
        let present = |inner| self.flattened(op, inner, OPERANDS).iter().all(|part| operands.contains(part));
        operands.iter().filter_map(|&operand| self.operand_of(Op::BvNot, operand)).any(present)
    }

    /// Drops `x | y` beside `x` in an `and`, and the reverse in an `or`.
    fn absorb(&self, op: Op, operands: &mut Args) {
        let all = operands.clone();
        operands
            .retain(|operand| self.op(*operand) != dual(op) || !self.args(*operand).iter().any(|x| all.contains(x)));
    }

    /// Whether the bits that `mask` forces already have that value.
    fn mask_is_idle(&self, op: Op, mask: &Bv, operands: &[Term]) -> bool {
        let forced = |facts: crate::facts::Facts| if op == Op::BvAnd { facts.zeros } else { facts.ones };
        let already = operands.iter().filter_map(|&operand| self.facts(operand)).fold(0, |bits, f| bits | forced(f));
        let wanted = if op == Op::BvAnd { mask.not() } else { mask.clone() };
        wanted.to_u128().is_some_and(|wanted| wanted & !already == 0)
    }

    /// Applies `op` segment by segment, when constant pieces leave at most one segment with work to do.
    fn split_bitwise(&self, op: Op, operands: &[Term]) -> Option<Term> {
        let is_concat = |&operand: &Term| self.op(operand) == Op::Concat;
        let mut cuts = self.cuts(operands);
        if let Some(mask) = self.value(operands[0]).filter(|_| op != Op::BvXor) {
            let edges = mask.xor(&mask.shl_by(1));
            if edges.lshr_by(1).popcount() < MASK_RUNS {
                cuts.extend((1..mask.width()).filter(|&bit| edges.bit(bit)));
                cuts.sort_unstable_by(|a, b| b.cmp(a));
                cuts.dedup();
            }
        }
        if cuts.len() <= 2 || cuts.len() > SEGMENTS {
            return None;
        }
        // Operands that are not concatenations count as one, since their slices are hoisted together again.
        let whole = operands.iter().any(|operand| !is_concat(operand) && !self.is_const(*operand));
        let is_busy = |ends: &&[u32]| {
            let varying =
                operands.iter().filter(|&operand| is_concat(operand) && !self.is_const_between(*operand, ends));
            usize::from(whole) + varying.count() > 1
        };
        // Splitting `x ^ (y >> 1)` would save nothing and hide the operands from cancellation.
        if cuts.windows(2).filter(is_busy).count() > usize::from(op != Op::BvXor || !whole) {
            return None;
        }
        let segment = |ends: &[u32]| {
            let parts: Args = operands.iter().map(|&operand| self.between(operand, ends)).collect();
            self.build(op, Sort::Bv(ends[0] - ends[1]), &parts)
        };
        Some(self.concat_all(&cuts.windows(2).map(segment).collect::<Args>()))
    }

    /// Moves out a complement, an extraction or a sign extension that every operand has.
    fn hoist_common_operator(&self, op: Op, width: u32, operands: &[Term]) -> Option<Term> {
        let outer = self.op(operands[0]);
        let inner_op = match outer {
            Op::BvNot if op != Op::BvXor => dual(op),
            Op::Extract { .. } | Op::Sext => op,
            _ => return None,
        };
        let inner: Args = operands.iter().map(|&operand| self.operand_of(outer, operand)).collect::<Option<_>>()?;
        let sort = self.sort(inner[0]);
        let alike = inner.iter().all(|&operand| self.sort(operand) == sort);
        alike.then(|| self.build(outer, Sort::Bv(width), &[self.build(inner_op, sort, &inner)]))
    }
}

fn dual(op: Op) -> Op {
    if op == Op::BvAnd { Op::BvOr } else { Op::BvAnd }
}
