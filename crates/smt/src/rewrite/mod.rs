//! The normalising rewriter.
//!
//! A rule returns an equivalent term, or `None` to leave the node as it is. Its operands are usually in
//! normal form, but the limits in [`Terms::build`] may have cut that short, so no rule relies on it for
//! soundness. Commutative operands are sorted, with a constant first.

mod bitwise;
mod boolean;
mod compare;
mod divide;
mod equality;
mod float;
mod float_width;
mod ite;
mod linear;
mod slice;

use crate::node::{Args, Op};
use crate::{Sort, Term, Terms};

impl Terms {
    pub(crate) fn rewrite(&self, op: Op, sort: Sort, args: &[Term]) -> Option<Term> {
        if !matches!(op, Op::And | Op::Ite)
            && let Some(lifted) = self.lift_constant_trees(op, sort, args)
        {
            return Some(lifted);
        }
        if let (Op::Udiv | Op::Urem | Op::Sdiv | Op::Srem | Op::Shl | Op::Lshr | Op::Ashr, &[a, b]) = (op, args)
            && let Some((condition, x, y)) = self.as_constant_choice(b)
        {
            return Some(self.ite(condition, self.binary(op, a, x), self.binary(op, a, y)));
        }
        let width = sort.width();
        match (op, args) {
            (Op::And, _) => Some(self.rewrite_and(args)),
            (Op::Ite, &[condition, a, b]) => self.rewrite_ite(condition, a, b),
            (Op::Eq, &[a, b]) => Some(self.rewrite_eq(a, b)),
            (Op::Ult | Op::Slt, &[a, b]) => self.rewrite_less(op, a, b),
            (Op::MulOverflows { signed }, &[a, b]) => Some(self.rewrite_mul_overflows(signed, a, b)),
            (Op::Add, _) if width == 1 => Some(self.build(Op::BvXor, sort, args)),
            (Op::Mul, _) if width == 1 => Some(self.build(Op::BvAnd, sort, args)),
            (Op::Add, _) => Some(self.rewrite_add(width, args)),
            (Op::Mul, _) => Some(self.rewrite_mul(width, args)),
            (Op::Udiv | Op::Urem, &[a, b]) => self.rewrite_unsigned_division(op, a, b),
            (Op::Sdiv | Op::Srem, &[a, b]) => self.rewrite_signed_division(op, a, b),
            (Op::Shl | Op::Lshr | Op::Ashr, &[a, amount]) => self.rewrite_shift(op, a, amount),
            (Op::BvNot, &[a]) => self.rewrite_bvnot(a),
            (Op::BvAnd | Op::BvOr | Op::BvXor, _) => Some(self.rewrite_bitwise(op, width, args)),
            (Op::Extract { low }, &[a]) => self.rewrite_extract(a, low + width - 1, low),
            (Op::Concat, _) => Some(self.rewrite_concat(width, args)),
            (Op::Sext, &[a]) => self.rewrite_sext(a, width),
            (Op::Float(op, format, rounding), _) => self.rewrite_float(op, format, rounding, args),
            (Op::OrNan(format), &[number, nan]) => self.rewrite_or_nan(format, number, nan),
            _ => unreachable!("{op:?} with {} operands is not rewritten", args.len()),
        }
    }

    fn rank(&self, term: Term) -> (bool, Term) {
        (!self.is_const(term), term)
    }

    /// Two commutative operands in their normal order.
    pub(crate) fn ordered(&self, a: Term, b: Term) -> (Term, Term) {
        if self.rank(a) <= self.rank(b) { (a, b) } else { (b, a) }
    }

    /// The node for an associative and commutative operator, with no further rewriting.
    fn intern_sorted(&self, op: Op, width: u32, mut args: Args) -> Term {
        args.sort_unstable_by_key(|&arg| self.rank(arg));
        if let [only] = *args { only } else { self.intern(op, Sort::Bv(width), &args) }
    }

    /// The operands of `term` if it is an `op` with at most `limit` of them, and otherwise `term` itself.
    fn flattened(&self, op: Op, term: Term, limit: usize) -> Args {
        match self.view(term) {
            (found, args) if found == op && args.len() <= limit => args.into(),
            _ => Args::from_slice(&[term]),
        }
    }

    /// The operand of `term`, if it is the unary `op`.
    fn operand_of(&self, op: Op, term: Term) -> Option<Term> {
        (self.op(term) == op).then(|| self.args(term)[0])
    }

    /// The parts of an `ite` between two constants. An operation is far cheaper on each arm than on the choice.
    fn as_constant_choice(&self, term: Term) -> Option<(Term, Term, Term)> {
        self.as_ite(term).filter(|&(_, a, b)| self.is_const(a) && self.is_const(b))
    }

    /// The amount, if `term` is one shifted left.
    fn as_shifted_one(&self, term: Term) -> Option<Term> {
        let (Op::Shl, &[one, amount]) = self.view(term) else { return None };
        self.value(one)?.is_one().then_some(amount)
    }

    /// The sign of `term`, if it is known.
    fn known_sign(&self, term: Term) -> Option<bool> {
        self.facts(term)?.is_negative()
    }
}
