//! The matrix of transforms by semantics, and the conclusion that follows from it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use llrefine_check::{FunctionResult, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::cost::ranked;
use crate::summary::kind_of;
use crate::{Cause, Cost, Idle, Listing, SCHEMA, Settings, Tool, Unusable, count};

/// The most semantics that one comparison can hold.
pub const MOST_COLUMNS: usize = 64;

/// The results of `llrefine compare`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Comparison {
    /// The version of this format.
    pub schema: u32,
    /// The columns.
    pub semantics: Vec<Column>,
    /// The rows, with those that differ first.
    pub transforms: Vec<Row>,
    /// What the matrix shows.
    pub conclusion: Conclusion,
    /// If passes were followed, what each semantics makes of the steps. Only a step whose verdict changes has a row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    /// The files that gave no row.
    pub unusable: Vec<Unusable>,
    /// How many cells took an earlier verdict, from the cache or because the pair consults no axis that changed.
    pub reused: usize,
    /// The transforms whose source always returns poison under some semantics.
    #[serde(default)]
    pub always_poison: Vec<String>,
    /// The rows that had nothing to prove.
    #[serde(flatten)]
    pub idle: Idle,
    /// What ran the comparison.
    pub tool: Tool,
    /// What it was asked. The semantics here is the first column's.
    pub settings: Settings,
}

/// One semantics.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Column {
    /// In the form that `--semantics` takes.
    pub name: String,
    /// The variant of every axis.
    pub settings: BTreeMap<String, String>,
}

/// One function pair.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Row {
    /// A short name that tells it from the other rows.
    pub name: String,
    /// The file that holds the source.
    pub file: String,
    /// The pipeline that made the target.
    pub passes: Option<String>,
    /// The one pass that made it, if the row is a step of that pipeline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass: Option<String>,
    /// Whether its cells are not all the same.
    pub differs: bool,
    /// One result for each column.
    pub results: Vec<FunctionResult>,
    /// The two functions.
    pub listing: Listing,
}

/// What a matrix shows. A semantics allows a transform if the verdict is `correct`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Conclusion {
    /// How many transforms some semantics allows. The next four fields are about these. Steps are left out.
    pub allowed_by_some: usize,
    /// The semantics that allow all of them.
    pub allow_all: Vec<String>,
    /// The semantics that forbid none of them but leave some undecided.
    pub undecided: Vec<String>,
    /// If every semantics forbids one of them, a smallest set of them that none allows together.
    pub conflict: Vec<String>,
    /// What each other semantics forbids that the first allows.
    pub breaks: Vec<Breakage>,
    /// How many transforms and steps some semantics leaves undecided, by the first one's reason.
    pub undecided_rows: BTreeMap<String, usize>,
}

impl Conclusion {
    /// The key in [`Self::undecided_rows`] for some results, unless all are decided.
    pub fn reason_for(results: &[FunctionResult]) -> Option<String> {
        let open = results.iter().find(|it| !matches!(it.verdict, Verdict::Correct | Verdict::Incorrect))?;
        Some(format!("{}: {}", open.verdict, kind_of(open)))
    }
}

/// The cost of moving from the first semantics to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Breakage {
    /// The other semantics.
    pub semantics: String,
    /// The transforms that become `incorrect`.
    pub transforms: Vec<String>,
}

/// The word in a cell.
pub(crate) fn cell(result: &FunctionResult) -> &'static str {
    if result.vacuous { "vacuous" } else { result.verdict.name() }
}

impl Row {
    /// A row with one result for each column.
    pub fn new(
        name: String,
        file: String,
        passes: Option<String>,
        results: Vec<FunctionResult>,
        listing: Listing,
    ) -> Self {
        let differs = results.windows(2).any(|pair| cell(&pair[0]) != cell(&pair[1]));
        Self { name, file, passes, pass: None, differs, results, listing }
    }

    /// The columns that have this verdict, one bit each.
    fn columns(&self, verdict: Verdict) -> u64 {
        self.results.iter().rev().fold(0, |bits, result| bits << 1 | u64::from(result.verdict == verdict))
    }
}

impl Comparison {
    /// Sorts the rows and draws the conclusion. There are between one and [`MOST_COLUMNS`] columns.
    pub fn new(semantics: Vec<Column>, mut transforms: Vec<Row>, tool: Tool, settings: Settings) -> Self {
        transforms.sort_by_key(|row| !row.differs);
        let mut conclusion = conclude(&semantics, &transforms);
        for reason in transforms.iter().filter_map(|row| Conclusion::reason_for(&row.results)) {
            *conclusion.undecided_rows.entry(reason).or_default() += 1;
        }
        let poisoned = transforms.iter().filter(|row| row.results.iter().any(|result| result.always_poison));
        let always_poison = poisoned.map(|row| row.name.clone()).collect();
        let (unusable, reused, idle) = Default::default();
        Self {
            schema: SCHEMA,
            semantics,
            transforms,
            conclusion,
            cost: None,
            unusable,
            reused,
            always_poison,
            idle,
            tool,
            settings,
        }
    }

    /// The conclusion in sentences, each with the names that it introduces.
    pub(crate) fn paragraphs(&self) -> Vec<(String, Vec<String>)> {
        let (about_rows, reasons) = (self.about_rows().into_iter(), &self.conclusion.undecided_rows);
        let mut paragraphs: Vec<_> = about_rows.map(|(sentence, names)| (sentence, names.to_vec())).collect();
        paragraphs.extend(self.cost.iter().flat_map(Cost::paragraphs));
        let open = count(reasons.values().sum(), if self.cost.is_some() { "step" } else { "transform" });
        paragraphs.extend(
            (!reasons.is_empty()).then(|| (format!("Some semantics leaves {open} undecided:"), ranked(reasons))),
        );
        let hints: BTreeSet<_> = self.transforms.iter().flat_map(|row| &row.results).flat_map(|it| &it.hints).collect();
        paragraphs.extend((!hints.is_empty()).then(|| ("Hints:".to_owned(), hints.into_iter().cloned().collect())));
        paragraphs.extend(self.settings.caveats().into_iter().map(|caveat| (caveat.to_owned(), Vec::new())));
        paragraphs
    }

    /// Each cause of a change to steps, under a sentence about it.
    pub(crate) fn causes(&self) -> Vec<(String, &Cause)> {
        let readings = self.cost.iter().flat_map(|cost| &cost.readings);
        readings.flat_map(|it| it.causes.iter().map(|cause| (cause.headline(&it.semantics), cause))).collect()
    }

    fn about_rows(&self) -> Vec<(String, &[String])> {
        let rows = self.transforms.iter().filter(|row| row.pass.is_none()).count();
        if rows == 0 {
            return Vec::new();
        }
        let Conclusion { allowed_by_some, allow_all, undecided, conflict, breaks, .. } = &self.conclusion;
        let mut all = match allowed_by_some {
            1 => "the one transform".to_owned(),
            number => format!("all {number} transforms"),
        };
        if *allowed_by_some < rows {
            all += " that some semantics allows";
        }
        let mut paragraphs: Vec<(String, &[String])> = Vec::new();
        if *allowed_by_some == 0 {
            paragraphs.push(("No semantics allows any of these transforms.".to_owned(), &[]));
        } else if !conflict.is_empty() {
            paragraphs
                .push((format!("No semantics allows {all}. A smallest set that none allows together:"), conflict));
        } else if !allow_all.is_empty() {
            let subject = if allow_all.len() == 1 { "This semantics allows" } else { "These semantics allow" };
            paragraphs.push((format!("{subject} {all}:"), allow_all));
        }
        if !undecided.is_empty() {
            paragraphs.push((format!("It is undecided whether these semantics allow {all}:"), undecided));
        }
        for Breakage { semantics, transforms } in breaks {
            let (first, broken) = (&self.semantics[0].name, count(transforms.len(), "transform"));
            paragraphs.push((format!("Moving from {first} to {semantics} breaks {broken}:"), transforms));
        }
        if self.transforms.iter().flat_map(|row| &row.results).any(|result| result.vacuous) {
            paragraphs.push(("A vacuous proof allows the transform only because the source is always UB.".into(), &[]));
        }
        if !self.always_poison.is_empty() {
            let sentence = "The source always returns poison under some semantics, which then allows any result:";
            paragraphs.push((sentence.to_owned(), &self.always_poison));
        }
        if self.idle.unchanged > 0 {
            paragraphs
                .push((format!("The function is unchanged in {}.", count(self.idle.unchanged, "transform")), &[]));
        }
        paragraphs.extend(self.idle.advice().map(|advice| (advice, &[][..])));
        paragraphs
    }
}

fn conclude(columns: &[Column], rows: &[Row]) -> Conclusion {
    let rows: Vec<_> = rows.iter().filter(|row| row.pass.is_none() && row.columns(Verdict::Correct) != 0).collect();
    if rows.is_empty() {
        return Conclusion::default();
    }
    let every = u64::MAX >> (MOST_COLUMNS - columns.len());
    let allow_all = rows.iter().fold(every, |bits, row| bits & row.columns(Verdict::Correct));
    let forbid_some = rows.iter().fold(0, |bits, row| bits | row.columns(Verdict::Incorrect));
    let names = |bits: u64| {
        let chosen = columns.iter().enumerate().filter(|(index, _)| bits >> index & 1 == 1);
        chosen.map(|(_, column)| column.name.clone()).collect()
    };
    let forbidding: Vec<_> = rows.iter().map(|row| row.columns(Verdict::Incorrect)).collect();
    let conflict = if forbid_some == every { smallest_cover(&forbidding, every) } else { Vec::new() };
    let breakage = |(index, column): (usize, &Column)| {
        let broken = |row: &&&Row| {
            row.results[0].verdict == Verdict::Correct && row.results[index].verdict == Verdict::Incorrect
        };
        let transforms: Vec<_> = rows.iter().filter(broken).map(|row| row.name.clone()).collect();
        (!transforms.is_empty()).then(|| Breakage { semantics: column.name.clone(), transforms })
    };
    Conclusion {
        allowed_by_some: rows.len(),
        allow_all: names(allow_all),
        undecided: names(every & !allow_all & !forbid_some),
        conflict: conflict.into_iter().map(|index| rows[index].name.clone()).collect(),
        breaks: columns.iter().enumerate().filter_map(breakage).collect(),
        undecided_rows: BTreeMap::new(),
    }
}

/// The positions of the fewest sets whose union is `every`, by breadth-first search. The union of all of them is.
fn smallest_cover(sets: &[u64], every: u64) -> Vec<usize> {
    let mut seen = HashSet::new();
    let distinct: Vec<_> = sets.iter().copied().enumerate().filter(|&(_, set)| seen.insert(set)).collect();
    seen.clear();
    let mut frontier = vec![(0u64, Vec::new())];
    loop {
        for (covered, chosen) in std::mem::take(&mut frontier) {
            // Some set must hold the first column that is not yet covered.
            let needed = 1 << covered.trailing_ones();
            for &(index, set) in distinct.iter().filter(|&&(_, set)| set & needed != 0 && seen.insert(covered | set)) {
                let mut chosen = [&chosen[..], &[index]].concat();
                if covered | set == every {
                    chosen.sort_unstable();
                    return chosen;
                }
                frontier.push((covered | set, chosen));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is a word with one letter for each column: correct, incorrect or unknown.
    fn conclusion(rows: &[&str]) -> Conclusion {
        let column = |name: char| Column { name: name.into(), settings: BTreeMap::new() };
        let result = |letter| {
            let verdict = [('c', Verdict::Correct), ('i', Verdict::Incorrect)].into_iter().find(|it| it.0 == letter);
            FunctionResult::new("f", verdict.map_or(Verdict::Unknown, |it| it.1), "")
        };
        let row = |&row: &&str| {
            Row::new(row.into(), String::new(), None, row.chars().map(result).collect(), Listing::default())
        };
        conclude(
            &('A'..).take(rows[0].len()).map(column).collect::<Vec<_>>(),
            &rows.iter().map(row).collect::<Vec<_>>(),
        )
    }

    #[test]
    fn a_transform_that_nothing_allows_is_left_out() {
        let found = conclusion(&["ci", "ii", "cc"]);
        assert_eq!((found.allowed_by_some, found.allow_all), (2, vec!["A".to_owned()]));
        assert_eq!(found.breaks, [Breakage { semantics: "B".into(), transforms: vec!["ci".into()] }]);
    }

    #[test]
    fn an_unknown_neither_allows_nor_forbids() {
        let found = conclusion(&["ci", "uc"]);
        assert_eq!((found.allow_all.len(), found.conflict.len(), found.undecided), (0, 0, vec!["A".to_owned()]));
    }

    #[test]
    fn the_conflict_is_smallest_where_a_greedy_choice_is_not() {
        assert_eq!(conclusion(&["iiciic", "iiiccc", "ccciii"]).conflict, ["iiiccc", "ccciii"]);
    }
}
