//! Known bits and a range for each bit-vector node, inferred once from its operands.

use crate::Bv;
use crate::bv::mask;

/// The values `low`, `low + 1`, ..., `low + span`, wrapping. Wrapping lets one range serve both signs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interval {
    pub width: u32,
    pub low: u128,
    pub span: u128,
}

impl Interval {
    /// A missing or excessive span means every value.
    pub fn new(width: u32, low: u128, span: Option<u128>) -> Self {
        match span {
            Some(span) if span < mask(width) => Self { width, low: low & mask(width), span },
            _ => Self { width, low: 0, span: mask(width) },
        }
    }

    pub fn between(width: u32, min: u128, max: u128) -> Self {
        Self::new(width, min, max.checked_sub(min))
    }

    fn offset_of(self, value: u128) -> u128 {
        value.wrapping_sub(self.low) & mask(self.width)
    }

    /// The span that reaches from `self.low` over both intervals.
    fn span_over(self, other: Self) -> Option<u128> {
        Some(self.offset_of(other.low).checked_add(other.span)?.max(self.span))
    }

    pub fn includes(self, other: Self) -> bool {
        self.span_over(other) == Some(self.span)
    }

    pub fn is_disjoint(self, other: Self) -> bool {
        self.offset_of(other.low) > self.span && other.offset_of(self.low) > other.span
    }

    /// The other values, if there are any.
    pub fn complement(self) -> Option<Self> {
        let span = (mask(self.width) - self.span).checked_sub(1)?;
        Some(Self::new(self.width, self.low.wrapping_add(self.span).wrapping_add(1), Some(span)))
    }

    pub fn shifted(self, offset: u128) -> Self {
        Self::new(self.width, self.low.wrapping_add(offset), Some(self.span))
    }

    fn union(self, other: Self) -> Self {
        let from = |a: Self, b| Self::new(a.width, a.low, a.span_over(b));
        from(self, other).narrower(from(other, self))
    }

    fn narrower(self, other: Self) -> Self {
        if other.span < self.span { other } else { self }
    }

    pub fn negated(self) -> Self {
        Self::new(self.width, self.low.wrapping_add(self.span).wrapping_neg(), Some(self.span))
    }

    fn scaled(self, factor: u128) -> Self {
        Self::new(self.width, self.low.wrapping_mul(factor), self.span.checked_mul(factor))
    }
}

/// What holds of a term under every assignment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    pub zeros: u128,
    pub ones: u128,
    pub range: Interval,
}

impl Facts {
    pub fn unknown(width: u32) -> Self {
        Self::from_bits(width, 0, 0)
    }

    pub fn from_bits(width: u32, zeros: u128, ones: u128) -> Self {
        Self { zeros: zeros & mask(width), ones: ones & mask(width), range: Interval::new(width, 0, None) }
    }

    pub fn with_range(self, range: Interval) -> Self {
        Self { range, ..self }
    }

    pub fn between(self, min: u128, max: u128) -> Self {
        self.with_range(Interval::between(self.width(), min, max))
    }

    pub fn of_constant(value: &Bv) -> Option<Self> {
        let bits = value.to_u128().filter(|_| value.width() <= 128)?;
        Some(Self::from_bits(value.width(), !bits, bits).between(bits, bits))
    }

    fn width(self) -> u32 {
        self.range.width
    }

    fn sign_bit(self) -> u128 {
        1 << (self.width() - 1)
    }

    pub fn known(self) -> u128 {
        self.zeros | self.ones
    }

    /// The bits that may be set.
    pub fn possible(self) -> u128 {
        !self.zeros & mask(self.width())
    }

    pub fn value(self) -> Option<u128> {
        (self.known() == mask(self.width())).then_some(self.ones)
    }

    /// The sign, if it is known.
    pub fn is_negative(self) -> Option<bool> {
        (self.known() & self.sign_bit() != 0).then_some(self.ones & self.sign_bit() != 0)
    }

    /// How many of the top bits are known.
    pub fn known_above(self) -> u32 {
        (self.known() << (128 - self.width())).leading_ones()
    }

    /// The unsigned minimum and maximum.
    pub fn bounds(self) -> (u128, u128) {
        match self.range.low.checked_add(self.range.span) {
            Some(high) if high <= mask(self.width()) => (self.range.low.max(self.ones), high.min(self.possible())),
            _ => (self.ones, self.possible()),
        }
    }

    /// The facts of the value with its sign bit flipped, which turns signed order into unsigned order.
    pub fn biased(self) -> Self {
        let flip = self.known() & self.sign_bit();
        Self { zeros: self.zeros ^ flip, ones: self.ones ^ flip, range: self.range.shifted(self.sign_bit()) }
    }

    pub fn is_disjoint(self, other: Self) -> bool {
        self.zeros & other.ones != 0 || self.ones & other.zeros != 0 || self.range.is_disjoint(other.range)
    }

    /// What holds of a value that is one or the other.
    pub fn union(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, range: self.range.union(other.range) }
    }

    /// Lets the bits and the range inform each other.
    pub fn tightened(self) -> Self {
        let (min, max) = self.bounds();
        let shared = !mask(128 - (min ^ max).leading_zeros());
        Self::from_bits(self.width(), self.zeros | (shared & !min), self.ones | (shared & min))
            .with_range(self.range.narrower(Interval::between(self.width(), min, max)))
    }

    pub fn add(self, other: Self) -> Self {
        // A carry is known where the least and the greatest sums agree on it.
        let greatest = self.possible().wrapping_add(other.possible());
        let least = self.ones.wrapping_add(other.ones);
        let carry_known = !(greatest ^ self.possible() ^ other.possible()) | (least ^ self.ones ^ other.ones);
        let known = self.known() & other.known() & carry_known;
        let (a, b) = (self.range, other.range);
        let range = Interval::new(a.width, a.low.wrapping_add(b.low), a.span.checked_add(b.span));
        Self::from_bits(a.width, known & !least, known & least).with_range(range)
    }

    pub fn mul(self, other: Self) -> Self {
        let width = self.width();
        let known = mask(self.known().trailing_ones().min(other.known().trailing_ones()));
        let product = self.ones.wrapping_mul(other.ones);
        let zeros = mask(self.zeros.trailing_ones() + other.zeros.trailing_ones());
        let range = match self.value() {
            Some(k) => other.range.scaled(k).narrower(other.range.negated().scaled(k.wrapping_neg() & mask(width))),
            None => {
                let ((a_min, a_max), (b_min, b_max)) = (self.bounds(), other.bounds());
                let low = a_min.wrapping_mul(b_min);
                Interval::new(width, low, a_max.checked_mul(b_max).map(|high| high - low))
                    .narrower(self.signed_product(other))
            }
        };
        Self::from_bits(width, zeros | (known & !product), known & product).with_range(range)
    }

    /// The range of a product, from its factors' least and greatest values as signed numbers.
    fn signed_product(self, other: Self) -> Interval {
        let ends =
            |it: Self| <[u128; 2]>::from(it.biased().bounds()).map(|end| end.wrapping_sub(it.sign_bit()).cast_signed());
        let corners: Option<Vec<_>> =
            ends(self).into_iter().flat_map(|a| ends(other).map(|b| a.checked_mul(b))).collect();
        let extremes = corners.and_then(|it| Some((*it.iter().min()?, *it.iter().max()?)));
        Interval::new(
            self.width(),
            extremes.map_or(0, |it| it.0.cast_unsigned()),
            extremes.map(|(low, high)| high.abs_diff(low)),
        )
    }

    pub fn concat(self, low: Self) -> Self {
        let (shift, width) = (low.width(), self.width() + low.width());
        let ((high_min, high_max), (low_min, low_max)) = (self.bounds(), low.bounds());
        let unsigned = Interval::between(width, (high_min << shift) | low_min, (high_max << shift) | low_max);
        let span = (self.range.span << shift) | (low_max - low_min);
        let wrapping = Interval::new(width, (self.range.low << shift) | low_min, Some(span));
        Self::from_bits(width, (self.zeros << shift) | low.zeros, (self.ones << shift) | low.ones)
            .with_range(unsigned.narrower(wrapping))
    }

    pub fn extract(self, low: u32, width: u32) -> Self {
        let span = (self.range.low & mask(low)).checked_add(self.range.span).map(|span| span >> low);
        Self::from_bits(width, self.zeros >> low, self.ones >> low).with_range(Interval::new(
            width,
            self.range.low >> low,
            span,
        ))
    }

    pub fn sext(self, width: u32) -> Self {
        let extend = |bits: u128| if bits & self.sign_bit() == 0 { bits } else { bits | !mask(self.width()) };
        let (min, max) = self.biased().bounds();
        Self::from_bits(width, extend(self.zeros), extend(self.ones)).with_range(Interval::new(
            width,
            min.wrapping_sub(self.sign_bit()),
            Some(max - min),
        ))
    }
}
