//! The entries of a data layout that LLVM 22 does not take.

use std::collections::BTreeMap;

/// The ABI alignments of integers where the layout gives none, in bits.
const INTEGER_ALIGNMENTS: [(u32, u32); 5] = [(1, 8), (8, 8), (16, 16), (32, 32), (64, 32)];

/// A pointer entry's flags, and the rest of it.
fn pointer_flags(entry: &str) -> Option<(&str, &str)> {
    let entry = entry.strip_prefix('p')?;
    Some(entry.split_at(entry.find(|it: char| !it.is_ascii_lowercase())?))
}

pub fn is_new(layout: &str) -> bool {
    layout.split('-').any(|entry| entry == "ve" || pointer_flags(entry).is_some_and(|it| it.0.contains(['o', 'z'])))
}

pub fn aligns_vectors_by_element(layout: &str) -> bool {
    layout.split('-').any(|entry| entry == "ve")
}

/// The address spaces whose null is all ones, with the bits in their pointers.
pub fn spaces_with_ones_for_null(layout: &str) -> BTreeMap<u32, u32> {
    let space = |entry| {
        let mut fields = pointer_flags(entry).filter(|it| it.0.contains('o'))?.1.split(':');
        Some((fields.next()?.split('(').next()?.parse().unwrap_or(0), fields.next()?.parse().ok()?))
    };
    layout.split('-').filter_map(space).collect()
}

/// The layout for LLVM 22. Each of `stand_ins` is an address space whose pointers lie in memory as an integer would.
pub fn translate(layout: &str, stand_ins: impl Iterator<Item = (u32, u32)>) -> String {
    let integer = |entry: &str| {
        let mut fields = entry.strip_prefix('i')?.split(':').map(str::parse);
        Some((fields.next()?.ok()?, fields.next()?.ok()?))
    };
    let alignments: BTreeMap<u32, u32> =
        INTEGER_ALIGNMENTS.into_iter().chain(layout.split('-').filter_map(integer)).collect();
    let own = layout.split('-').filter(|entry| !matches!(*entry, "" | "ve")).map(|entry| match pointer_flags(entry) {
        Some((flags, rest)) => format!("p{}{rest}", flags.replace(['o', 'z'], "")),
        None => entry.to_owned(),
    });
    let added = stand_ins.filter_map(|(space, width)| {
        let (_, align) = alignments.range(width..).next().or(alignments.last_key_value())?;
        Some(format!("p{space}:{width}:{align}"))
    });
    own.chain(added).collect::<Vec<_>>().join("-")
}
