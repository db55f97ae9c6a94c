//! Delta debugging.

use anyhow::Result;

/// Given that `holds` is true of `items`, finds a part of them that it is true of and from which no one item can go.
pub fn minimise<T: Clone>(mut items: Vec<T>, mut holds: impl FnMut(&[T]) -> Result<bool>) -> Result<Vec<T>> {
    let mut run = items.len();
    loop {
        run = run.div_ceil(2);
        let (before, mut start) = (items.len(), 0);
        while start < items.len() {
            let rest = [&items[..start], &items[items.len().min(start + run)..]].concat();
            if holds(&rest)? {
                items = rest;
            } else {
                start += run;
            }
        }
        if run <= 1 && items.len() == before {
            return Ok(items);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_only_what_is_needed() {
        let needs_both = |items: &[u8]| Ok(items.contains(&3) && items.contains(&77));
        assert_eq!(minimise((0..100).collect(), needs_both).unwrap(), [3, 77]);
    }

    #[test]
    fn an_item_goes_once_another_has_gone() {
        let second_needs_first = |items: &[u8]| Ok(items.contains(&2) && (items.contains(&0) || !items.contains(&1)));
        assert_eq!(minimise(vec![0, 2, 1], second_needs_first).unwrap(), [2]);
    }
}
