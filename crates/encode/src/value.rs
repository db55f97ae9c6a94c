//! Values: bits and a poison condition for each lane, and provenance for pointers.

use llrefine_ir::Type;
use llrefine_smt::{Term, Terms};

/// What a pointer may access, and which parameters it is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Provenance {
    /// The object's number.
    pub object: Term,
    /// One bit for each restricted parameter that the pointer is based on.
    pub tags: Term,
}

/// One scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    /// The integer, the float's bit pattern, or the pointer's address.
    pub bits: Term,
    /// When it is poison.
    pub poison: Term,
    /// Present exactly for pointers.
    pub provenance: Option<Provenance>,
}

/// The lanes of a scalar, a vector or a flattened aggregate.
pub type Value = Vec<Lane>;

/// A well-defined pointer, about to be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    /// Its address, in the context's address width.
    pub address: Term,
    /// The object's number.
    pub object: Term,
    /// See [`Provenance::tags`].
    pub tags: Term,
    /// Its address space.
    pub space: u32,
}

impl Lane {
    /// An integer or a float.
    pub fn new(bits: Term, poison: Term) -> Self {
        Self { bits, poison, provenance: None }
    }

    /// An integer or a float that is not poison.
    pub fn defined(bits: Term) -> Self {
        Self::new(bits, Term::FALSE)
    }

    /// The same, but also poison when `condition` holds.
    #[must_use]
    pub fn or_poison(self, t: &Terms, condition: Term) -> Self {
        Self { poison: t.or(self.poison, condition), ..self }
    }

    pub(crate) fn select(t: &Terms, condition: Term, then: Self, otherwise: Self) -> Self {
        let provenance = then.provenance.zip(otherwise.provenance).map(|(then, otherwise)| Provenance {
            object: t.ite(condition, then.object, otherwise.object),
            tags: t.ite(condition, then.tags, otherwise.tags),
        });
        let bits = t.ite(condition, then.bits, otherwise.bits);
        Self { bits, poison: t.ite(condition, then.poison, otherwise.poison), provenance }
    }

    /// Its terms, in a fixed order.
    pub fn terms(self) -> impl Iterator<Item = Term> {
        [self.bits, self.poison].into_iter().chain(self.provenance.into_iter().flat_map(|it| [it.object, it.tags]))
    }
}

impl Pointer {
    pub(crate) fn plus(self, t: &Terms, bytes: Term) -> Self {
        Self { address: t.add(self.address, bytes), ..self }
    }

    pub(crate) fn at(self, t: &Terms, bytes: u64) -> Self {
        self.plus(t, t.int(t.width(self.address), bytes.into()))
    }
}

/// One of two values.
pub fn select(t: &Terms, condition: Term, then: &[Lane], otherwise: &[Lane]) -> Value {
    then.iter().zip(otherwise).map(|(&then, &otherwise)| Lane::select(t, condition, then, otherwise)).collect()
}

pub(crate) fn any_poison(t: &Terms, value: &[Lane]) -> Term {
    t.any(value.iter().map(|lane| lane.poison))
}

pub(crate) fn terms_of(value: &[Lane]) -> Vec<Term> {
    value.iter().flat_map(|lane| lane.terms()).collect()
}

/// The inverse of [`terms_of`]: a value of the same shape, made of other terms.
pub(crate) fn with_terms(value: &[Lane], terms: Vec<Term>) -> Value {
    let mut terms = terms.into_iter();
    let mut next = || terms.next().expect("there is one term for each term of the value");
    let lane = |lane: &Lane| Lane {
        bits: next(),
        poison: next(),
        provenance: lane.provenance.map(|_| Provenance { object: next(), tags: next() }),
    };
    value.iter().map(lane).collect()
}

/// When two values are the same in every respect.
pub(crate) fn identical(t: &Terms, left: &[Lane], right: &[Lane]) -> Term {
    t.all(terms_of(left).into_iter().zip(terms_of(right)).map(|(left, right)| t.eq(left, right)))
}

/// Joins pieces, the first becoming the least significant.
pub(crate) fn join(t: &Terms, pieces: impl IntoIterator<Item = Term>) -> Term {
    pieces.into_iter().reduce(|low, high| t.concat(high, low)).expect("there is at least one piece")
}

/// Splits bits into pieces of one width, the least significant first.
pub(crate) fn split(t: &Terms, bits: Term, width: u32) -> Vec<Term> {
    (0..t.width(bits) / width).map(|index| t.extract(bits, index * width + width - 1, index * width)).collect()
}

/// The most scalars in one value.
pub(crate) const LANE_LIMIT: u64 = 4096;

/// The scalars and vectors in a type, each with its offset.
pub(crate) fn members(ty: &Type, offset: u64) -> Vec<(&Type, u64)> {
    match ty {
        Type::Struct { fields, .. } => {
            fields.iter().flat_map(|field| members(&field.ty, offset + field.offset)).collect()
        }
        Type::Array { element, .. } if element.lane_count() == 0 => Vec::new(),
        Type::Array { element, len, stride } => {
            (0..*len).flat_map(|index| members(element, offset + index * stride)).collect()
        }
        _ => vec![(ty, offset)],
    }
}

pub(crate) fn space_of(ty: &Type) -> u32 {
    if let Type::Ptr(space) = ty.scalar() { *space } else { 0 }
}
