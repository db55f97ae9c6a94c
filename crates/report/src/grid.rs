//! A build at a glance: functions against passes.

use std::collections::HashMap;

use llrefine_check::Verdict;

use crate::{Entry, PassStep};

pub struct Grid<'a> {
    /// In the order in which they first change a function.
    pub passes: Vec<&'a str>,
    pub rows: Vec<GridRow<'a>>,
}

pub struct GridRow<'a> {
    pub entry: &'a Entry,
    /// For each pass, the worst verdict of its steps, and those steps.
    pub cells: Vec<Option<(Verdict, Vec<&'a PassStep>)>>,
}

impl<'a> Grid<'a> {
    pub fn new(entries: &'a [Entry]) -> Self {
        // Each step is placed by its share of the way through its function's steps, which compares across files.
        let mut earliest = HashMap::new();
        for entry in entries {
            for (index, step) in entry.steps.iter().enumerate() {
                let place = (index * 1000 / entry.steps.len(), step.number);
                let known = earliest.entry(step.pass.as_str()).or_insert(place);
                *known = place.min(*known);
            }
        }
        let mut passes: Vec<_> = earliest.keys().copied().collect();
        passes.sort_by_key(|&pass| (earliest[pass], pass));
        let row = |entry: &'a Entry| {
            let cell = |pass: &&str| {
                let steps: Vec<_> = entry.steps.iter().filter(|step| step.pass == *pass).collect();
                Some((steps.iter().map(|step| step.verdict).max()?, steps))
            };
            GridRow { entry, cells: passes.iter().map(cell).collect() }
        };
        Self { rows: entries.iter().filter(|entry| !entry.steps.is_empty()).map(row).collect(), passes }
    }
}
