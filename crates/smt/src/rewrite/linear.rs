//! Sums and products, normalised through a linear form.

use smallvec::SmallVec;

use crate::node::{Args, Op};
use crate::{Bv, Sort, Term, Terms};

/// A longer sum or product is treated as one atom, which keeps chains linear in size.
const SUMMANDS: usize = 16;
const FACTORS: usize = 8;
/// How many operators to look through when reading a term as a sum.
const READ_DEPTH: u32 = 6;

/// `constant + Σ coefficient * atom`, modulo the width.
#[derive(Clone)]
pub(super) struct Linear {
    pub constant: Bv,
    /// Sorted by atom, with no zero coefficient.
    pub summands: SmallVec<[(Term, Bv); 4]>,
}

impl Linear {
    pub fn zero(width: u32) -> Self {
        Self { constant: Bv::zero(width), summands: SmallVec::new() }
    }

    pub fn width(&self) -> u32 {
        self.constant.width()
    }

    pub fn add_atom(&mut self, atom: Term, coefficient: &Bv) {
        match self.summands.binary_search_by_key(&atom, |summand| summand.0) {
            Ok(index) => self.summands[index].1 = self.summands[index].1.add(coefficient),
            Err(index) => self.summands.insert(index, (atom, coefficient.clone())),
        }
        self.summands.retain(|summand| !summand.1.is_zero());
    }

    pub fn scaled(&self, factor: &Bv) -> Self {
        let summands = self.summands.iter().map(|(atom, coefficient)| (*atom, coefficient.mul(factor)));
        Self {
            constant: self.constant.mul(factor),
            summands: summands.filter(|summand| !summand.1.is_zero()).collect(),
        }
    }
}

impl Terms {
    pub(super) fn linear(&self, term: Term) -> Linear {
        let mut sum = Linear::zero(self.width(term));
        self.accumulate(&mut sum, term, &Bv::new(self.width(term), 1));
        sum
    }

    /// `a - b`.
    pub(super) fn difference(&self, a: Term, b: Term) -> Linear {
        let mut sum = self.linear(a);
        self.accumulate(&mut sum, b, &Bv::ones(self.width(b)));
        sum
    }

    /// Adds `scale * term` to `sum`. A wider term is truncated.
    pub(super) fn accumulate(&self, sum: &mut Linear, term: Term, scale: &Bv) {
        self.read(sum, term, scale, READ_DEPTH);
    }

    fn read(&self, sum: &mut Linear, term: Term, scale: &Bv, depth: u32) {
        let width = sum.width();
        let scaled = |term| self.value(term).map(|value| value.trunc(width).mul(scale));
        if let Some(value) = scaled(term) {
            sum.constant = sum.constant.add(&value);
            return;
        }
        let Some(depth) = depth.checked_sub(1) else { return sum.add_atom(self.trunc(term, width), scale) };
        match self.view(term) {
            // Reading a nested sum could only make this one too long, so it is left whole.
            (Op::Add, args) if args.len() <= SUMMANDS && depth + 3 >= READ_DEPTH => {
                args.iter().for_each(|&arg| self.read(sum, arg, scale, depth.min(READ_DEPTH - 3)));
            }
            (Op::Mul, &[k, x]) if self.is_const(k) => self.read(sum, x, &scaled(k).expect("a constant"), depth),
            (Op::BvNot, &[x]) => {
                sum.constant = sum.constant.sub(scale);
                self.read(sum, x, &scale.neg(), depth);
            }
            // Truncation is not pushed into arithmetic when it is built, so that stored bytes fuse again.
            (Op::Extract { low: 0 }, &[x]) if matches!(self.op(x), Op::Add | Op::Mul) => {
                self.read(sum, x, scale, depth)
            }
            (Op::Mul, factors) if self.width(term) > width => {
                let factors: Args = factors.iter().map(|&factor| self.trunc(factor, width)).collect();
                self.read(sum, self.build(Op::Mul, Sort::Bv(width), &factors), scale, depth);
            }
            _ if self.width(term) > width => match self.trunc(term, width) {
                opaque if self.op(opaque) == (Op::Extract { low: 0 }) => sum.add_atom(opaque, scale),
                narrow => self.read(sum, narrow, scale, depth),
            },
            (Op::Concat, [high @ .., low]) if self.is_const(*low) => {
                self.read(sum, self.zext(*low, width), scale, depth);
                self.read(sum, self.widen(self.concat_all(high), width), &scale.shl_by(self.width(*low)), depth);
            }
            (Op::Ite, &[condition, a, b]) if self.is_const(a) && self.is_const(b) && width > 1 => {
                let (a, b) = (scaled(a).expect("a constant"), scaled(b).expect("a constant"));
                sum.constant = sum.constant.add(&b);
                sum.add_atom(self.ite(condition, self.int(width, 1), self.zero(width)), &a.sub(&b));
            }
            _ => sum.add_atom(term, scale),
        }
    }

    /// Some term of `width` bits that ends in `term`, preferring the one that it was cut from.
    fn widen(&self, term: Term, width: u32) -> Term {
        match self.view(term) {
            (Op::Extract { low }, &[whole]) if low + width <= self.width(whole) => {
                self.extract(whole, low + width - 1, low)
            }
            (Op::Sext, _) => self.sext(term, width),
            (Op::BvNot, &[inner]) if self.op(inner) != Op::BvNot => self.bvnot(self.widen(inner, width)),
            (Op::Concat, &[top, ..]) if self.op(top) == Op::Sext => self.sext(term, width),
            _ => self.zext(term, width),
        }
    }

    /// The normal term for a linear form.
    pub(super) fn sum(&self, sum: &Linear) -> Term {
        let (width, constant) = (sum.width(), &sum.constant);
        let product = |(atom, coefficient): &(Term, Bv)| match coefficient.is_one() {
            true => *atom,
            false => self.intern(Op::Mul, Sort::Bv(width), &[self.constant(coefficient.clone()), *atom]),
        };
        match &*sum.summands {
            [] => return self.constant(constant.clone()),
            [(atom, coefficient)] if self.node(*atom).constant_leaves.is_some() => {
                return self.add(self.mul(*atom, self.constant(coefficient.clone())), self.constant(constant.clone()));
            }
            [(atom, coefficient)] if coefficient.is_ones() && constant.is_ones() && self.op(*atom) != Op::Add => {
                return self.bvnot(*atom);
            }
            _ => {}
        }
        let mut args: Args = sum.summands.iter().map(product).collect();
        args.extend((!constant.is_zero()).then(|| self.constant(constant.clone())));
        if width == 1 {
            return self.build(Op::BvXor, Sort::Bv(1), &args);
        }
        self.carry_free_sum(sum, &args).unwrap_or_else(|| self.intern_sorted(Op::Add, width, args))
    }

    /// A sum of shifted atoms that share no bit is made of slices, like the `or` that LLVM turns it into.
    fn carry_free_sum(&self, sum: &Linear, args: &[Term]) -> Option<Term> {
        let width = sum.width();
        let shifts: SmallVec<[u32; 4]> =
            sum.summands.iter().map(|summand| summand.1.exact_log2()).collect::<Option<_>>()?;
        if args.len() > 1 {
            let mut used = 0;
            for &arg in args {
                let possible = self.facts(arg)?.possible();
                used = (used & possible == 0).then_some(used | possible)?;
            }
            // Only extensions are safe to slice: anything else would no longer read back as this sum.
            let reads_back = |(atom, _): &(Term, Bv)| self.op(*atom) == Op::Concat;
            let offset_below = matches!(*shifts, [shift] if sum.constant.lshr_by(shift).is_zero());
            if !offset_below && (shifts.len() == 1 || !sum.summands.iter().all(reads_back)) {
                return None;
            }
        }
        let shifted = |(&(atom, _), &shift): (&(Term, Bv), &u32)| match shift {
            0 => atom,
            _ => self.concat(self.trunc(atom, width - shift), self.zero(shift)),
        };
        let mut parts: Args = sum.summands.iter().zip(&shifts).map(shifted).collect();
        parts.extend(args.get(shifts.len()).copied());
        Some(self.build(Op::BvOr, Sort::Bv(width), &parts))
    }

    pub(super) fn rewrite_add(&self, width: u32, args: &[Term]) -> Term {
        let mut sum = Linear::zero(width);
        args.iter().for_each(|&arg| self.accumulate(&mut sum, arg, &Bv::new(width, 1)));
        self.sum(&sum)
    }

    pub(super) fn rewrite_mul(&self, width: u32, args: &[Term]) -> Term {
        let mut coefficient = args.iter().filter_map(|&arg| self.value(arg)).fold(Bv::new(width, 1), |a, b| a.mul(b));
        let variable: Args = args.iter().copied().filter(|&arg| !self.is_const(arg)).collect();
        if let [only] = *variable {
            return self.sum(&self.linear(only).scaled(&coefficient));
        }
        if let [a, b] = *variable {
            for (choice, other) in [(a, b), (b, a)] {
                if let Some((condition, x, y)) = self.as_constant_choice(choice) {
                    let chosen = self.ite(condition, self.mul(x, other), self.mul(y, other));
                    return self.mul(self.constant(coefficient), chosen);
                }
                if let Some(amount) = self.as_shifted_one(choice) {
                    return self.mul(self.constant(coefficient), self.shl(other, amount));
                }
            }
        }
        let mut factors = Args::new();
        for factor in variable {
            let sum = self.linear(factor);
            let atom = match &*sum.summands {
                [(atom, scale)] if sum.constant.is_zero() => {
                    coefficient = coefficient.mul(scale);
                    *atom
                }
                _ => factor,
            };
            factors.extend(self.flattened(Op::Mul, atom, FACTORS));
        }
        let mut sum = Linear::zero(width);
        sum.add_atom(self.intern_sorted(Op::Mul, width, factors), &coefficient);
        self.sum(&sum)
    }
}
