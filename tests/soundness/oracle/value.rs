//! A value as the set of what one use of it may see.

use crate::pairs::Type;

/// A set with poison in it allows everything that poison does, so it is just poison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Poison,
    One(u8),
    /// Two or more members, as a bitmap.
    Several([u64; 4]),
}

impl Value {
    pub fn undef(ty: Type) -> Self {
        let low = u64::MAX >> 64_u32.saturating_sub(1 << ty.width());
        let [second, high] = [7, 8].map(|width| if ty.width() >= width { u64::MAX } else { 0 });
        Self::Several([low, second, high, high])
    }

    fn bitmap(self) -> [u64; 4] {
        match self {
            Self::Poison => [0; 4],
            Self::One(member) => {
                std::array::from_fn(|word| u64::from(usize::from(member / 64) == word) << (member % 64))
            }
            Self::Several(bitmap) => bitmap,
        }
    }

    /// Poison has none.
    pub fn members(self) -> impl Iterator<Item = u8> {
        let mut bitmap = self.bitmap();
        std::iter::from_fn(move || {
            let (start, word) = (0..).zip(&mut bitmap).find(|(_, word)| **word != 0)?;
            let member = start * 64 + word.trailing_zeros();
            *word &= *word - 1;
            u8::try_from(member).ok()
        })
    }

    pub fn union(self, other: Self) -> Self {
        if self == Self::Poison || other == Self::Poison {
            return Self::Poison;
        }
        let (ours, theirs) = (self.bitmap(), other.bitmap());
        if self == other { self } else { Self::Several(std::array::from_fn(|word| ours[word] | theirs[word])) }
    }

    pub fn refines(self, source: Self) -> bool {
        source.union(self) == source
    }
}
