//! One self-contained page for a gate or a comparison. The template escapes everything that it is given.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use askama::Template;
use llrefine_check::{FunctionResult, Step, Trace, Verdict};

use crate::comparison::cell;
use crate::counterexample::{branches, remarks, split_at_keyword};
use crate::grid::Grid;
use crate::{Command, Comparison, Entry, Listing, Report, Settings, Tool, Unusable, count};

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: String,
    totals: String,
    verdicts: &'a BTreeMap<Verdict, usize>,
    settings: &'a Settings,
    tool: &'a Tool,
    unusable: &'a [Unusable],
    gate: Option<(&'a Report, &'a [Entry])>,
    grid: Grid<'a>,
    matrix: Option<&'a Comparison>,
}

/// One side of a listing, with the lines that the other side lacks marked.
struct Side<'a> {
    name: &'static str,
    lines: Vec<(&'a str, bool)>,
}

impl Page<'_> {
    fn sides<'a>(&self, listing: &'a Listing) -> [Side<'a>; 2] {
        let side = |name, own: &'a str, other: &str| {
            let other: HashSet<_> = other.lines().collect();
            Side { name, lines: own.lines().map(|line| (line, !other.contains(line))).collect() }
        };
        [side("Source", &listing.source, &listing.target), side("Target", &listing.target, &listing.source)]
    }

    fn parts<'a>(&self, step: &'a Step) -> [&'a str; 3] {
        split_at_keyword(step)
    }

    fn line_class(&self, line: &str) -> &'static str {
        match line.as_bytes().first() {
            Some(b'-') => "gone",
            Some(b'+') => "new",
            _ => "",
        }
    }

    fn branches(&self, run: &Trace) -> bool {
        branches(run)
    }

    fn remarks(&self, result: &FunctionResult) -> Vec<String> {
        remarks(result)
    }

    fn cell(&self, result: &FunctionResult) -> &'static str {
        cell(result)
    }
}

pub fn report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut entries = report.results.iter().collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(|entry| Reverse((entry.status, entry.result.verdict)));
    let page = Page {
        title: if report.command == Command::Gate { report.summary.decision() } else { "llrefine check".to_owned() },
        totals: report.summary.totals(),
        verdicts: &report.summary.verdicts,
        settings: &report.settings,
        tool: &report.tool,
        unusable: &report.unusable,
        gate: Some((report, &entries)),
        grid: Grid::new(&entries),
        matrix: None,
    };
    page.write_into(out)
}

pub fn comparison(matrix: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    let mut verdicts = BTreeMap::new();
    for result in matrix.transforms.iter().flat_map(|row| &row.results) {
        *verdicts.entry(result.verdict).or_default() += 1;
    }
    let page = Page {
        title: format!("{} under {} semantics", count(matrix.transforms.len(), "transform"), matrix.semantics.len()),
        totals: format!("The verdict differs on {}", matrix.transforms.iter().filter(|row| row.differs).count()),
        verdicts: &verdicts,
        settings: &matrix.settings,
        tool: &matrix.tool,
        unusable: &matrix.unusable,
        gate: None,
        grid: Grid::new(&[]),
        matrix: Some(matrix),
    };
    page.write_into(out)
}
