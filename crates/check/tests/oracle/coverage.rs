//! `docs/coverage.md` says what the encoder does.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use llrefine_encode::{LibraryModel, PairContext, Settings, Stop, Subject, library_functions};
use llrefine_semantics::{Reading, Registry};
use llrefine_smt::Terms;

use crate::read;

const PAGE: &str = include_str!("../../../../docs/coverage.md");
const PARAMETERS: &str = "i32 %i, i32 %j, float %x, float %y, ptr %p, ptr %q, <4 x i32> %v, <4 x i1> %m";

/// The heading that an instruction belongs under.
fn status(example: &str) -> &'static str {
    let module = read(format!(
        "declare i32 @g(...)\ndefine void @f({PARAMETERS}) personality ptr @g {{\n{example}\nbr label %next\nnext:\nret void\n}}"
    ));
    let (terms, semantics) = (Terms::default(), Registry::builtin().parse("llvm-22").unwrap());
    let (reading, subject) =
        (Reading::new(&semantics), Subject { module: &module, function: module.function("f").unwrap() });
    let context =
        PairContext::new(&terms, &reading, subject, subject, Settings::new(Instant::now() + Duration::from_secs(600)))
            .unwrap();
    match context.run_target().and_then(|target| Ok([context.run_source(&target, &[])?, target])) {
        Ok(runs)
            if runs
                .iter()
                .all(|run| run.approximations.is_empty() && run.annotations.iter().all(|it| it.is_enforced)) =>
        {
            "Exact"
        }
        Ok(_) => "Approximated",
        Err(Stop::Unsupported { .. }) => "Unsupported",
        Err(stop) => panic!("{example}: {stop:?}"),
    }
}

fn section(heading: &str) -> &'static str {
    PAGE.split("\n## ").find_map(|section| section.strip_prefix(heading)).unwrap()
}

#[test]
fn each_example_is_under_the_right_heading() {
    let mut faults = Vec::new();
    for heading in ["Exact", "Approximated", "Unsupported"] {
        let rows: Vec<_> = section(heading).lines().filter(|line| line.starts_with('|')).skip(2).collect();
        assert!(!rows.is_empty(), "nothing is {heading}");
        for row in rows {
            let example = row.trim_end_matches(['|', ' ', '`']).rsplit_once("| `").unwrap().1;
            faults.extend(
                Some(status(example)).filter(|found| *found != heading).map(|found| format!("{example}: {found}")),
            );
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_library_functions_are_those_of_the_table() {
    let rows = section("Library functions").lines().filter(|line| line.starts_with('|'));
    let listed: BTreeSet<_> =
        rows.filter_map(|row| row.split('|').nth(2)).flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let modelled =
        library_functions().filter(|(name, _, model)| *model == LibraryModel::Meaning && !name.starts_with("_Z"));
    let modelled: BTreeSet<_> = modelled.map(|(name, ..)| name.trim_end_matches("_unlocked")).collect();
    assert_eq!(listed, modelled);
}
