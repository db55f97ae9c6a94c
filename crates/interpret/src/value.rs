//! Values. A scalar is one member, poison, or a set from which each use picks afresh.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::bits::{low8, ones, sign_bit};
use crate::stop::Origin;

/// A set is listed in full up to this many bits, and by samples beyond.
pub(crate) const LISTED_BITS: u32 = 4;
pub(crate) const MOST_MEMBERS: usize = 1 << LISTED_BITS;

/// What a pointer is based on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Provenance {
    /// The object's number in its run.
    pub(crate) object: u32,
    /// The innermost parameter that it came through, or zero.
    pub(crate) parameter: u32,
}

impl Provenance {
    /// Tells its object from the others of its run.
    pub fn object(self) -> u32 {
        self.object
    }

    /// Whether no parameter's attributes limit what may be done with it.
    pub fn is_unrestricted(self) -> bool {
        self.parameter == 0
    }

    /// That of `null`, and of a number.
    pub const NONE: Self = Self { object: 0, parameter: 0 };
    /// That of an `inttoptr`, which may reach any object whose address has been exposed.
    pub const WILD: Self = Self { object: u32::MAX, parameter: 0 };
}

/// A well-defined scalar. A float is its bits, and a pointer its address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Member {
    pub bits: u128,
    pub provenance: Provenance,
}

impl From<u128> for Member {
    fn from(bits: u128) -> Self {
        Self { bits, provenance: Provenance::NONE }
    }
}

/// What a value may be besides its listed members, in this run or after other choices that are too many to try.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unlisted {
    /// Every member, listed or not, agrees with the first outside these bits.
    pub bits: u128,
    /// Two uses may differ.
    pub undef: bool,
    /// It may be poison.
    pub poison: bool,
}

impl Unlisted {
    /// The listed members are all that there is.
    pub const NONE: Self = Self { bits: 0, undef: false, poison: false };

    /// One value, of which these bits are not known.
    pub(crate) fn bits(bits: u128) -> Self {
        Self { bits, ..Self::NONE }
    }
}

#[derive(Debug, PartialEq, Eq)]
enum Special {
    Poison(Origin),
    Set(Vec<Member>, Unlisted),
}

/// One lane of a value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scalar {
    /// Those of the first member.
    pub bits: u128,
    /// That of the first member.
    pub provenance: Provenance,
    special: Option<Rc<Special>>,
}

/// The scalars of a value, with vectors and aggregates flattened.
pub type Value = SmallVec<[Scalar; 1]>;

impl From<Member> for Scalar {
    fn from(Member { bits, provenance }: Member) -> Self {
        Self { bits, provenance, special: None }
    }
}

impl From<u128> for Scalar {
    fn from(bits: u128) -> Self {
        Member::from(bits).into()
    }
}

impl From<Scalar> for Value {
    fn from(scalar: Scalar) -> Self {
        Self::from_buf([scalar])
    }
}

impl Scalar {
    /// Poison.
    pub fn poison(origin: Origin) -> Self {
        Self { special: Some(Rc::new(Special::Poison(origin))), ..Self::default() }
    }

    /// Every value of a width.
    pub fn undef(width: u32) -> Self {
        if width <= LISTED_BITS {
            return Self::set((0..=ones(width)).map(Member::from).collect(), Unlisted::NONE);
        }
        let samples = [0, 1, ones(width), sign_bit(width), ones(width - 1)];
        Self::set(samples.map(Member::from).into(), Unlisted { bits: ones(width), undef: true, poison: false })
    }

    /// A set, of which at least one member is listed.
    pub(crate) fn set(mut members: Vec<Member>, mut unlisted: Unlisted) -> Self {
        members.sort_unstable();
        members.dedup();
        let first = members[0];
        if members.len() > MOST_MEMBERS || unlisted != Unlisted::NONE {
            unlisted.bits |= members.iter().fold(0, |bits, member| bits | member.bits ^ first.bits);
            unlisted.undef = (unlisted.undef || members.len() > 1) && unlisted.bits != 0;
            let stride = members.len().div_ceil(MOST_MEMBERS);
            members = members.into_iter().step_by(stride).collect();
        }
        let is_plain = members.len() == 1 && unlisted == Unlisted::NONE;
        Self { special: (!is_plain).then(|| Rc::new(Special::Set(members, unlisted))), ..first.into() }
    }

    /// What any of some scalars may be, at each use. There is at least one.
    pub(crate) fn union<'s>(all: impl IntoIterator<Item = &'s Self>) -> Self {
        let (mut members, mut unlisted) = (Vec::new(), Unlisted::NONE);
        for scalar in all {
            if scalar.is_poison() {
                return scalar.clone();
            }
            let own = scalar.unlisted();
            members.extend(scalar.members());
            unlisted = Unlisted {
                bits: unlisted.bits | own.bits,
                undef: unlisted.undef || own.undef,
                poison: unlisted.poison || own.poison,
            };
        }
        Self::set(members, unlisted)
    }

    /// Whether it is exactly one member.
    pub fn is_plain(&self) -> bool {
        self.special.is_none()
    }

    /// Where its poison began, if it is poison.
    pub fn origin(&self) -> Option<Origin> {
        if let Special::Poison(origin) = self.special.as_deref()? { Some(*origin) } else { None }
    }

    /// Whether it is poison.
    pub fn is_poison(&self) -> bool {
        self.origin().is_some()
    }

    /// Whether two uses are sure to be able to differ.
    pub fn is_undef(&self) -> bool {
        matches!(self.special.as_deref(), Some(Special::Set(members, _)) if members.iter().any(|it| it.bits != self.bits))
    }

    /// A lane of a byte type that is the byte at some position in a pointer. It keeps that above any pointer's bits.
    pub(crate) fn pointer_part(bits: u8, position: u8, provenance: Provenance) -> Self {
        Member { bits: (u128::from(position) + 1) << u64::BITS | u128::from(bits), provenance }.into()
    }

    /// Its position, if it is a [`Self::pointer_part`].
    pub(crate) fn position(&self) -> Option<u8> {
        if self.provenance == Provenance::NONE { None } else { low8(self.bits >> u64::BITS).checked_sub(1) }
    }

    /// A lane of a byte type, with its provenance and without its position in a pointer.
    #[must_use]
    pub fn as_byte(&self) -> Self {
        let based = self.members().iter().map(|it| it.provenance).max().unwrap_or_default();
        self.map_bits(|bits| bits & 0xff).map_provenance(|_| based)
    }

    /// The first member.
    pub fn first(&self) -> Member {
        Member { bits: self.bits, provenance: self.provenance }
    }

    /// Members that a use can really see in this run.
    pub fn members(&self) -> SmallVec<[Member; 1]> {
        match self.special.as_deref() {
            Some(Special::Set(members, _)) => members.as_slice().into(),
            Some(Special::Poison(_)) | None => [self.first()].into(),
        }
    }

    /// What else it may be.
    pub fn unlisted(&self) -> Unlisted {
        if let Some(Special::Set(_, unlisted)) = self.special.as_deref() { *unlisted } else { Unlisted::NONE }
    }

    /// The bits in which a member may differ from the first.
    pub fn varying(&self) -> u128 {
        self.members().iter().fold(self.unlisted().bits, |bits, member| bits | member.bits ^ self.bits)
    }

    /// Applies to each member a function that moves, drops or copies bits.
    #[must_use]
    pub(crate) fn map_bits(&self, change: impl Fn(u128) -> u128) -> Self {
        match self.special.as_deref() {
            None => change(self.bits).into(),
            Some(Special::Poison(_)) => self.clone(),
            Some(Special::Set(members, unlisted)) => Self::set(
                members.iter().map(|member| change(member.bits).into()).collect(),
                Unlisted { bits: change(unlisted.bits), ..*unlisted },
            ),
        }
    }

    /// The same addresses, based on something else.
    #[must_use]
    pub(crate) fn map_provenance(&self, change: impl Fn(Member) -> Provenance) -> Self {
        let rebased = |member: Member| Member { provenance: change(member), ..member };
        match self.special.as_deref() {
            None => rebased(self.first()).into(),
            Some(Special::Poison(_)) => self.clone(),
            Some(Special::Set(members, unlisted)) => {
                Self::set(members.iter().copied().map(rebased).collect(), *unlisted)
            }
        }
    }

    /// The bits of both, which lie in different places.
    pub(crate) fn join(&self, other: &Self) -> Self {
        if self.is_plain() && other.is_plain() {
            return (self.bits | other.bits).into();
        }
        if let Some(poison) = [self, other].into_iter().find(|it| it.is_poison()) {
            return poison.clone();
        }
        let (own, theirs, others) = (self.unlisted(), other.unlisted(), other.members());
        let pairs = self.members().into_iter().flat_map(|a| others.iter().map(move |b| (a.bits | b.bits).into()));
        let (undef, poison) = (own.undef || theirs.undef, own.poison || theirs.poison);
        Self::set(pairs.collect(), Unlisted { bits: own.bits | theirs.bits, undef, poison })
    }
}
