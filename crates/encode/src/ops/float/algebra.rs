//! Exact rational functions of opaque values, to tell when two expressions are equal over the reals.

use std::collections::BTreeMap;

use llrefine_smt::{Bv, Format, Term};
use num_bigint::BigInt;

/// The most products of monomials in one multiplication.
const SIZE_LIMIT: usize = 1024;
/// The most bits in a coefficient, and the highest degree.
const COEFFICIENT_LIMIT: u64 = 1 << 16;
const DEGREE_LIMIT: usize = 64;

/// The coefficient of each sorted product of values. None is zero.
#[derive(Clone, PartialEq)]
struct Polynomial(BTreeMap<Vec<Term>, BigInt>);

impl Polynomial {
    fn sum(terms: impl IntoIterator<Item = (Vec<Term>, BigInt)>) -> Self {
        let mut sum = BTreeMap::<_, BigInt>::new();
        terms.into_iter().for_each(|(monomial, coefficient)| *sum.entry(monomial).or_default() += coefficient);
        sum.retain(|_, coefficient| *coefficient != BigInt::ZERO);
        Self(sum)
    }

    fn constant(value: BigInt) -> Self {
        Self::sum([(Vec::new(), value)])
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let is_small =
            |(monomial, k): (&Vec<Term>, &BigInt)| monomial.len() <= DEGREE_LIMIT && k.bits() <= COEFFICIENT_LIMIT;
        let product = |(x, a): (&Vec<Term>, &BigInt), (y, b): (&Vec<Term>, &BigInt)| {
            let mut monomial = [&x[..], y].concat();
            monomial.sort_unstable();
            (monomial, a * b)
        };
        (self.0.len() * other.0.len() <= SIZE_LIMIT && self.0.iter().chain(&other.0).all(is_small))
            .then(|| Self::sum(self.0.iter().flat_map(|x| other.0.iter().map(move |y| product(x, y)))))
    }
}

/// A quotient of polynomials. Each operation gives `None` if the result is too large or undefined.
#[derive(Clone)]
pub(super) struct Rational(Polynomial, Polynomial);

impl Rational {
    pub fn variable(value: Term) -> Self {
        Self(Polynomial::sum([(vec![value], 1.into())]), Polynomial::constant(1.into()))
    }

    /// A finite number.
    pub fn constant(format: Format, bits: &Bv) -> Option<Self> {
        let field = bits.extract(format.width() - 2, format.significand - 1);
        let mantissa = Bv::from_bool(!field.is_zero()).concat(&bits.trunc(format.significand - 1));
        let power = field.zext(64).to_i64()?.max(1) - format.greatest_exponent() - i64::from(format.significand - 1);
        let (mantissa, zeros) = (BigInt::from(mantissa.to_big()), i64::from(mantissa.trailing_zeros()));
        let power = if mantissa == BigInt::ZERO { 0 } else { power + zeros };
        let [above, below] = [(mantissa >> zeros) << power.max(0), BigInt::from(1) << (-power).max(0)];
        let value = Self(Polynomial::constant(above), Polynomial::constant(below));
        (!field.is_ones()).then(|| if bits.is_negative() { value.negated() } else { value })
    }

    pub fn negated(&self) -> Self {
        Self(Polynomial::sum(self.0.0.iter().map(|(monomial, k)| (monomial.clone(), -k))), self.1.clone())
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        let above = Polynomial::sum(self.0.times(&other.1)?.0.into_iter().chain(other.0.times(&self.1)?.0));
        Some(Self(above, self.1.times(&other.1)?))
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        Some(Self(self.0.times(&other.0)?, self.1.times(&other.1)?))
    }

    pub fn over(&self, other: &Self) -> Option<Self> {
        if other.0.0.is_empty() { None } else { self.times(&Self(other.1.clone(), other.0.clone())) }
    }

    /// Whether the two are known to be equal.
    pub fn equals(&self, other: &Self) -> bool {
        self.0.times(&other.1).is_some_and(|product| Some(product) == other.0.times(&self.1))
    }
}
