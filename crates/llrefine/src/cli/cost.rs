//! For `compare`: tallies the steps of pipelines, and reduces an example of each cause of a changed verdict.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use anyhow::Result;
use llrefine_check::{FunctionResult, Obligation, Verdict};
use llrefine_report::{Cause, Comparison, Conclusion, Cost, Listing, Row};
use llrefine_semantics::Semantics;
use llrefine_workbench::shrink::shrink;
use rayon::prelude::*;

use crate::engine::{ComparedStep, Engine, Transform};

/// A column, a pass, the column's verdict, and the kind of the failure under it or under the first.
type Key = (usize, String, Verdict, Option<(Obligation, String)>);

/// A cause, with the function and the modules of its smallest step.
struct Example {
    cause: Cause,
    function: String,
    modules: [String; 2],
}

impl Example {
    fn rank(&self) -> (usize, &str) {
        (self.cause.example.source.len() + self.cause.example.target.len(), &self.cause.row)
    }

    fn reduce(self, engine: &Engine, semantics: &[Semantics], key: &Key, time: Duration) -> Result<Cause> {
        let Self { mut cause, function, modules: [source, target] } = self;
        let reason = std::cell::RefCell::new(None);
        let holds = |results: &[FunctionResult]| {
            let found = failure(results, 1).filter(|it| results[1].verdict == key.2 && Cause::kind(it) == key.3);
            let found = found.filter(|_| !results.iter().any(|it| it.vacuous));
            found.inspect(|it| *reason.borrow_mut() = Some(it.reason.clone())).is_some()
        };
        let semantics = [0, key.0].map(|column| semantics[column].clone());
        let reduced = shrink(engine, ([&source, &target], &function), &semantics, holds, Instant::now() + time)?;
        if let Some(([source, target], reason)) = reduced.zip(reason.into_inner()) {
            (cause.example, cause.reason, cause.is_reduced) = (Listing { source, target }, reason, true);
        }
        Ok(cause)
    }
}

/// The `incorrect` result, if it is one of the first column and another, and the other of them is `correct`.
fn failure(results: &[FunctionResult], column: usize) -> Option<&FunctionResult> {
    match (results[0].verdict, results[column].verdict) {
        (Verdict::Correct, Verdict::Incorrect) => Some(&results[column]),
        (Verdict::Incorrect, Verdict::Correct) => Some(&results[0]),
        _ => None,
    }
}

pub struct Study {
    cost: Cost,
    undecided: BTreeMap<String, usize>,
    examples: HashMap<Key, Example>,
}

impl Study {
    pub fn new(columns: &[String]) -> Self {
        Self { cost: Cost::new(columns), undecided: BTreeMap::new(), examples: HashMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.cost.steps == 0
    }

    /// Counts the steps of a transform, and gives a row for each whose verdict changes.
    pub fn add(&mut self, steps: Vec<ComparedStep>, transform: &Transform, file: &str) -> Vec<Row> {
        let mut rows = Vec::new();
        for ComparedStep { number, pass, results, is_checked_again, evidence } in steps {
            self.cost.add(&pass, &results, &is_checked_again);
            let Some((listing, modules)) = evidence else {
                Conclusion::reason_for(&results).into_iter().for_each(|it| *self.undecided.entry(it).or_default() += 1);
                continue;
            };
            let function = &results[0].function;
            let row = format!("{file} @{function} [{pass}, step {number}]");
            for (column, failure) in (1..results.len()).filter_map(|column| Some((column, failure(&results, column)?)))
            {
                let (verdict, reason, example) = (results[column].verdict, failure.reason.clone(), listing.clone());
                let cause = Cause {
                    pass: pass.clone(),
                    verdict,
                    reason,
                    steps: 1,
                    row: row.clone(),
                    example,
                    is_reduced: false,
                };
                let (key, mut new) = (
                    (column, pass.clone(), verdict, Cause::kind(failure)),
                    Example { cause, function: function.clone(), modules: modules.clone() },
                );
                if let Some(old) = self.examples.remove(&key) {
                    let steps = old.cause.steps + 1;
                    new = if old.rank() < new.rank() { old } else { new };
                    new.cause.steps = steps;
                }
                self.examples.insert(key, new);
            }
            let row = Row::new(row, transform.source.name.clone(), transform.passes(), results, listing);
            rows.push(Row { pass: Some(pass), ..row });
        }
        rows
    }

    /// Adds all that it has found to a matrix. Each example is reduced for up to some time.
    pub fn conclude(
        self,
        matrix: &mut Comparison,
        engine: &Engine,
        semantics: &[Semantics],
        time: Duration,
    ) -> Result<()> {
        let Self { mut cost, undecided, examples } = self;
        for (reason, count) in undecided {
            *matrix.conclusion.undecided_rows.entry(reason).or_default() += count;
        }
        let reduce = |(key, example): (Key, Example)| Ok((key.0, example.reduce(engine, semantics, &key, time)?));
        let mut causes =
            Vec::from_iter(examples).into_par_iter().with_max_len(1).map(reduce).collect::<Result<Vec<_>>>()?;
        causes.sort_by_key(|(_, it)| (std::cmp::Reverse(it.steps), it.pass.clone(), it.row.clone()));
        causes.into_iter().for_each(|(column, cause)| cost.readings[column].causes.push(cause));
        matrix.cost = (cost.steps > 0).then_some(cost);
        Ok(())
    }
}
