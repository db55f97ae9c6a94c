//! Makes a pair of functions small, while something stays true of its verdicts.
//!
//! The two are cut alike: what they share has one name, and goes from both at once. A value whose instruction has gone
//! becomes a parameter.

mod listing;
mod render;

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use anyhow::Result;
use llrefine_check::{FunctionResult, Pair};
use llrefine_semantics::Semantics;

use crate::{Checker, minimise};
use listing::Listing;
use render::{Part, parts, render};

/// The source and the target module, with all else cut away from a function's pair, until the deadline.
///
/// `holds` is given a result for each semantics. There is no answer if it is false of the function on its own.
pub fn shrink(
    checker: &dyn Checker,
    (modules, name): ([&str; 2], &str),
    semantics: &[Semantics],
    holds: impl Fn(&[FunctionResult]) -> bool,
    deadline: Instant,
) -> Result<Option<[String; 2]>> {
    let Some(listings) = Listing::aligned(modules, name) else { return Ok(None) };
    let (pair, mut known) = (Pair { source: name.to_owned(), target: name.to_owned() }, HashMap::new());
    let mut is_kept = |gone: &HashSet<Part>| -> Result<bool> {
        let texts = render(&listings, gone);
        if !known.contains_key(&texts) && (known.is_empty() || Instant::now() < deadline) {
            let results = checker.check(&texts, &pair, semantics)?;
            known.insert(texts.clone(), results.is_some_and(|it| it.len() == semantics.len() && holds(&it)));
        }
        Ok(known.get(&texts) == Some(&true))
    };
    let mut gone = HashSet::new();
    if !is_kept(&gone)? {
        return Ok(None);
    }
    loop {
        let before = gone.len();
        for mut stage in parts(&listings) {
            stage.retain(|part| !gone.contains(part));
            let without = |kept: &[Part]| {
                let kept: HashSet<_> = kept.iter().collect();
                gone.iter().chain(stage.iter().filter(|it| !kept.contains(it))).cloned().collect::<HashSet<_>>()
            };
            let kept = minimise(stage.clone(), |kept| Ok(Instant::now() < deadline && is_kept(&without(kept))?))?;
            gone = without(&kept);
        }
        if gone.len() == before {
            return Ok(Some(render(&listings, &gone)));
        }
    }
}
