//! The primitive operations. Bit-vector operations have their SMT-LIB meaning.

use crate::node::{Args, Op};
use crate::{Bv, Sort, Symbol, Term, Terms};

impl Terms {
    /// A Boolean constant.
    pub fn bool(&self, value: bool) -> Term {
        if value { Term::TRUE } else { Term::FALSE }
    }

    /// The low `width` bits of `value`.
    pub fn int(&self, width: u32, value: u128) -> Term {
        self.constant(Bv::new(width, value))
    }

    /// `value` in two's complement.
    pub fn sint(&self, width: u32, value: i128) -> Term {
        self.constant(Bv::from_i128(width, value))
    }

    /// The constant with no bit set.
    pub fn zero(&self, width: u32) -> Term {
        self.int(width, 0)
    }

    /// The constant with every bit set.
    pub fn ones(&self, width: u32) -> Term {
        self.constant(Bv::ones(width))
    }

    /// An uninterpreted function applied to `args`.
    pub fn apply(&self, symbol: Symbol, args: &[Term]) -> Term {
        let function = self.signature(symbol);
        let sorts = args.iter().map(|&a| self.sort(a));
        assert!(sorts.eq(function.parameters.iter().copied()), "wrong arguments for {}", function.name);
        self.build(Op::Apply(symbol), function.result, args)
    }

    /// Conjunction.
    pub fn and(&self, a: Term, b: Term) -> Term {
        self.all([a, b])
    }

    /// Disjunction.
    pub fn or(&self, a: Term, b: Term) -> Term {
        self.any([a, b])
    }

    /// Boolean exclusive or.
    pub fn xor(&self, a: Term, b: Term) -> Term {
        self.eq(self.not(a), b)
    }

    /// Implication.
    pub fn implies(&self, a: Term, b: Term) -> Term {
        self.or(self.not(a), b)
    }

    /// The conjunction of any number of terms.
    pub fn all(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        let mut args: Args = terms.into_iter().collect();
        assert!(args.iter().all(|&a| self.sort(a) == Sort::Bool), "expected Booleans");
        args.sort_unstable();
        args.dedup();
        self.build(Op::And, Sort::Bool, &args)
    }

    /// The disjunction of any number of terms.
    pub fn any(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.not(self.all(terms.into_iter().map(|term| self.not(term))))
    }

    /// Equality, at either sort.
    pub fn eq(&self, a: Term, b: Term) -> Term {
        self.common_sort(a, b);
        self.build(Op::Eq, Sort::Bool, &[a, b])
    }

    /// Disequality, at either sort.
    pub fn ne(&self, a: Term, b: Term) -> Term {
        self.not(self.eq(a, b))
    }

    /// If-then-else, at either sort.
    pub fn ite(&self, condition: Term, then: Term, otherwise: Term) -> Term {
        assert_eq!(self.sort(condition), Sort::Bool, "expected a Boolean condition");
        self.build(Op::Ite, self.common_sort(then, otherwise), &[condition, then, otherwise])
    }

    /// A Boolean as one bit.
    pub fn to_bv(&self, condition: Term) -> Term {
        self.ite(condition, self.int(1, 1), self.zero(1))
    }

    /// One bit as a Boolean.
    pub fn to_bool(&self, bit: Term) -> Term {
        self.eq(bit, self.int(1, 1))
    }

    /// Whether bit `index` is set.
    pub fn bit(&self, term: Term, index: u32) -> Term {
        self.to_bool(self.extract(term, index, index))
    }

    /// Whether no bit is set.
    pub fn is_zero(&self, term: Term) -> Term {
        self.eq(term, self.zero(self.width(term)))
    }

    /// Whether the top bit is set.
    pub fn is_negative(&self, term: Term) -> Term {
        self.bit(term, self.width(term) - 1)
    }

    /// Wrapping addition.
    pub fn add(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Add, a, b)
    }

    /// Wrapping subtraction.
    pub fn sub(&self, a: Term, b: Term) -> Term {
        self.add(a, self.neg(b))
    }

    /// Wrapping negation.
    pub fn neg(&self, a: Term) -> Term {
        self.mul(self.ones(self.width(a)), a)
    }

    /// Wrapping multiplication.
    pub fn mul(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Mul, a, b)
    }

    /// Unsigned division; all ones for a zero divisor.
    pub fn udiv(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Udiv, a, b)
    }

    /// Signed division, rounding toward zero.
    pub fn sdiv(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Sdiv, a, b)
    }

    /// Unsigned remainder; the dividend for a zero divisor.
    pub fn urem(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Urem, a, b)
    }

    /// Signed remainder, with the sign of the dividend.
    pub fn srem(&self, a: Term, b: Term) -> Term {
        self.binary(Op::Srem, a, b)
    }

    /// Left shift; zero once `amount` reaches the width.
    pub fn shl(&self, a: Term, amount: Term) -> Term {
        self.binary(Op::Shl, a, amount)
    }

    /// Logical right shift; zero once `amount` reaches the width.
    pub fn lshr(&self, a: Term, amount: Term) -> Term {
        self.binary(Op::Lshr, a, amount)
    }

    /// Arithmetic right shift; copies of the sign once `amount` reaches the width.
    pub fn ashr(&self, a: Term, amount: Term) -> Term {
        self.binary(Op::Ashr, a, amount)
    }

    /// Bitwise and.
    pub fn bvand(&self, a: Term, b: Term) -> Term {
        self.binary(Op::BvAnd, a, b)
    }

    /// Bitwise or.
    pub fn bvor(&self, a: Term, b: Term) -> Term {
        self.binary(Op::BvOr, a, b)
    }

    /// Bitwise exclusive or.
    pub fn bvxor(&self, a: Term, b: Term) -> Term {
        self.binary(Op::BvXor, a, b)
    }

    /// Bitwise complement.
    pub fn bvnot(&self, a: Term) -> Term {
        self.build(Op::BvNot, Sort::Bv(self.bv_width(a)), &[a])
    }

    /// Unsigned less than.
    pub fn ult(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::Ult, a, b)
    }

    /// Unsigned less than or equal.
    pub fn ule(&self, a: Term, b: Term) -> Term {
        self.not(self.ult(b, a))
    }

    /// Signed less than.
    pub fn slt(&self, a: Term, b: Term) -> Term {
        self.predicate(Op::Slt, a, b)
    }

    /// Signed less than or equal.
    pub fn sle(&self, a: Term, b: Term) -> Term {
        self.not(self.slt(b, a))
    }

    /// Bits `high` down to `low`, both included.
    pub fn extract(&self, term: Term, high: u32, low: u32) -> Term {
        let width = self.bv_width(term);
        assert!(low <= high && high < width, "no bits {high}..{low} in {width}");
        self.build(Op::Extract { low }, Sort::Bv(high - low + 1), &[term])
    }

    /// `high` above `low`.
    pub fn concat(&self, high: Term, low: Term) -> Term {
        self.concat_all(&[high, low])
    }

    /// One or more pieces joined, the most significant first.
    pub fn concat_all(&self, pieces: &[Term]) -> Term {
        assert!(!pieces.is_empty(), "nothing to concatenate");
        self.build(Op::Concat, Sort::Bv(pieces.iter().map(|&piece| self.bv_width(piece)).sum()), pieces)
    }

    /// Zero extension to `width`.
    pub fn zext(&self, term: Term, width: u32) -> Term {
        match width.checked_sub(self.bv_width(term)).expect("an extension cannot narrow") {
            0 => term,
            extra => self.concat(self.zero(extra), term),
        }
    }

    /// Sign extension to `width`.
    pub fn sext(&self, term: Term, width: u32) -> Term {
        assert!(width >= self.bv_width(term), "an extension cannot narrow");
        self.build(Op::Sext, Sort::Bv(width), &[term])
    }

    /// The low `width` bits.
    pub fn trunc(&self, term: Term, width: u32) -> Term {
        self.extract(term, width - 1, 0)
    }

    /// Truncation or extension, whichever reaches `width`.
    pub fn resize(&self, term: Term, width: u32, signed: bool) -> Term {
        if width <= self.width(term) {
            self.trunc(term, width)
        } else if signed {
            self.sext(term, width)
        } else {
            self.zext(term, width)
        }
    }

    pub(crate) fn binary(&self, op: Op, a: Term, b: Term) -> Term {
        self.build(op, Sort::Bv(self.common_width(a, b)), &[a, b])
    }

    pub(crate) fn predicate(&self, op: Op, a: Term, b: Term) -> Term {
        self.common_width(a, b);
        self.build(op, Sort::Bool, &[a, b])
    }

    fn common_sort(&self, a: Term, b: Term) -> Sort {
        assert_eq!(self.sort(a), self.sort(b), "operands differ in sort");
        self.sort(a)
    }

    pub(crate) fn common_width(&self, a: Term, b: Term) -> u32 {
        self.common_sort(a, b);
        self.bv_width(a)
    }

    fn bv_width(&self, term: Term) -> u32 {
        assert_ne!(self.sort(term), Sort::Bool, "expected a bit-vector");
        self.width(term)
    }
}
