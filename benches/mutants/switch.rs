//! Which mutant is on, in a build that holds them all. `weave.py` adds this to its copy of `smt`.

use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static SELECTED: LazyLock<Option<usize>> = LazyLock::new(|| std::env::var("MUTANT").ok()?.parse().ok());
static IS_REACHED: [AtomicBool; 1 << 14] = [const { AtomicBool::new(false) }; 1 << 14];

pub fn is(mutant: usize) -> bool {
    *SELECTED == Some(mutant)
}

/// Whether none of these is on. If no mutant is, it notes that this run would have met them.
pub fn none_of(mutants: &[usize]) -> bool {
    reach(mutants);
    !mutants.iter().any(|&it| is(it))
}

/// Passes on a condition, and notes the mutants that could have turned it.
pub fn observe(value: bool, if_true: &[usize], if_false: &[usize]) -> bool {
    reach(if value { if_true } else { if_false });
    value
}

/// Room for the items that a mutant gives in place of an iterator's.
pub fn room_for<I: Iterator>(_: &I) -> Vec<I::Item> {
    Vec::new()
}

fn reach(mutants: &[usize]) {
    for &mutant in mutants {
        if SELECTED.is_none()
            && !IS_REACHED[mutant].swap(true, Relaxed)
            && let Some(path) = std::env::var_os("MUTANTS_REACHED")
        {
            let mut log = std::fs::File::options().append(true).open(path).expect("the runner has made the log");
            log.write_all(format!("{mutant}\n").as_bytes()).expect("the log has room");
        }
    }
}
