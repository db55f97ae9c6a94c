//! Seeded random values and terms. A seed builds the same expressions in any table.

use llrefine_smt::{Bv, FloatOp, Format, Rounding, Sort, Symbol, Term, Terms};

pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        u32::try_from(self.next() % u64::from(limit)).unwrap()
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len().try_into().unwrap()) as usize]
    }

    pub fn bits(&mut self, width: u32) -> Bv {
        (0..width.div_ceil(64)).fold(Bv::zero(width), |bits, _| bits.shl_by(64).or(&Bv::new(width, self.next().into())))
    }

    /// A value that is often a boundary, a power of two or a mask.
    pub fn value(&mut self, width: u32) -> Bv {
        let power = Bv::power_of_two(width, self.below(width));
        let small = Bv::from_i128(width, i128::from(self.below(5)) - 2);
        match self.below(9) {
            0 | 1 => small,
            2 => power,
            3 => power.neg(),
            4 => power.add(&small),
            5 => Bv::signed_min(width).add(&small),
            6 => Bv::new(width, self.below(width + 2).into()),
            _ => self.bits(width),
        }
    }
}

pub fn float_ops(other: Format) -> Vec<(FloatOp, usize)> {
    use FloatOp::*;
    use Rounding::*;
    let mut ops = vec![(Add, 2), (Sub, 2), (Mul, 2), (Div, 2), (Rem, 2), (Fma, 3), (Sqrt, 1), (Convert(other), 1)];
    ops.extend([(FromSigned, 1), (FromUnsigned, 1)]);
    ops.extend([NearestEven, NearestAway, TowardZero, Up, Down].map(|rounding| (Round(rounding), 1)));
    ops
}

/// Grows pools of terms, each new one built from recent ones so that rules find repeated operands.
pub struct Generator<'a> {
    terms: &'a Terms,
    random: Random,
    width: u32,
    function: Symbol,
    /// The operators in use. Leaving most out makes the others meet more often.
    operators: Vec<u32>,
    pub variables: Vec<Term>,
    pub vectors: Vec<Term>,
    pub booleans: Vec<Term>,
}

const OPERATORS: u32 = 48;

impl<'a> Generator<'a> {
    pub fn new(terms: &'a Terms, seed: u64, width: u32) -> Self {
        let mut random = Random(seed << 20);
        let vectors: Vec<_> = ["x", "y", "z"].map(|name| terms.var(name, Sort::Bv(width))).into();
        let booleans: Vec<_> = ["p", "q", "r"].map(|name| terms.var(name, Sort::Bool)).into();
        let operators = (0..4 + random.below(16)).map(|_| random.below(OPERATORS)).collect();
        let function = terms.function("f", &[Sort::Bv(width)], Sort::Bv(width));
        Self {
            terms,
            random,
            width,
            function,
            operators,
            variables: [&*vectors, &*booleans].concat(),
            vectors,
            booleans,
        }
    }

    fn recent(random: &mut Random, pool: &[Term]) -> Term {
        let start = if random.below(3) == 0 { 0 } else { pool.len().saturating_sub(4) };
        random.pick(&pool[start..])
    }

    fn vector(&mut self) -> Term {
        match self.random.below(4) {
            0 => self.terms.constant(self.random.value(self.width)),
            _ => Self::recent(&mut self.random, &self.vectors),
        }
    }

    fn boolean(&mut self) -> Term {
        let term = Self::recent(&mut self.random, &self.booleans);
        if self.random.below(2) == 0 { self.terms.not(term) } else { term }
    }

    /// Builds one more term.
    pub fn grow(&mut self) -> Term {
        let (t, width) = (self.terms, self.width);
        let (a, b, c) = (self.vector(), self.vector(), self.vector());
        let (p, q, r) = (self.boolean(), self.boolean(), self.boolean());
        let [k, l] = [(); 2].map(|()| t.constant(self.random.value(width)));
        let (cut, signed) = (self.random.below(width), self.random.below(2) == 0);
        let (low, amount) = (self.random.below(cut + 1), t.int(width, cut.into()));
        let term = match self.random.pick(&self.operators) {
            0 | 1 => t.add(a, b),
            2 => t.sub(a, b),
            3 => t.mul(a, b),
            4 => t.mul(a, k),
            5 => t.udiv(a, b),
            6 => t.urem(a, b),
            7 => t.sdiv(a, b),
            8 => t.srem(a, b),
            9 => self.random.pick(&[Terms::shl, Terms::lshr, Terms::ashr])(t, a, b),
            10 => t.shl(a, amount),
            11 => t.lshr(a, amount),
            12 => t.ashr(a, amount),
            13 => t.bvand(a, b),
            14 => t.bvor(a, b),
            15 => t.bvxor(a, b),
            16 => t.bvnot(a),
            17 | 18 => t.ite(p, a, b),
            19 => t.ite(p, k, l),
            20 => t.resize(t.extract(a, cut, low), width, signed),
            21 => t.resize(t.trunc(a, cut + 1), width, signed),
            22 => t.extract(t.concat(a, b), cut + width - 1, cut),
            23 => t.resize(t.concat(t.extract(a, width - 1, cut), t.extract(b, cut, low)), width, signed),
            24 => t.resize(t.to_bv(p), width, signed),
            25 => self.random.pick(&[Terms::popcount, Terms::leading_zeros, Terms::trailing_zeros])(t, a),
            26 => t.apply(self.function, &[a]),
            27 => {
                let op = self.random.pick(&[Terms::add, Terms::sub, Terms::mul, Terms::bvand, Terms::bvxor]);
                t.resize(
                    op(t, t.trunc(a, cut + 1), t.extract(b, cut + width - 1 - cut, width - 1 - cut)),
                    width,
                    signed,
                )
            }
            28 => {
                t.extract(t.mul(t.resize(a, 2 * width, signed), t.resize(b, 2 * width, signed)), cut + width - 1, cut)
            }
            29 if (6..=16).contains(&width) => {
                let format = Format { exponent: 3, significand: width - 3 };
                let (op, arity) = self.random.pick(&float_ops(format));
                let special =
                    t.constant(format.one().add(&Bv::new(width, self.random.below(16).into()).shl_by(width - 4)));
                t.float(op, format, &[a, if signed { b } else { special }, c][..arity])
            }
            29..=31 => t.eq(a, b),
            32 => t.eq(t.extract(a, cut, low), t.trunc(b, cut - low + 1)),
            33 => t.ult(a, b),
            34 => t.slt(a, b),
            35 => self.random.pick(&[Terms::ult, Terms::ule, Terms::slt, Terms::sle, Terms::eq])(t, a, k),
            36 => t.bit(a, cut),
            37 => self.random.pick(&[Terms::uadd_overflows, Terms::sadd_overflows, Terms::ssub_overflows])(t, a, b),
            38 => self.random.pick(&[Terms::umul_overflows, Terms::smul_overflows])(t, a, b),
            39..=41 => t.and(p, q),
            42 => t.or(p, q),
            43 => t.or(t.and(p, q), t.and(p, r)),
            44 => t.all((0..self.random.below(6)).map(|_| self.boolean())),
            45 => t.xor(p, q),
            46 => t.ite(p, q, r),
            _ => t.and(p, t.ule(t.add(a, k), l)),
        };
        if t.sort(term) == Sort::Bool { &mut self.booleans } else { &mut self.vectors }.push(term);
        term
    }
}
