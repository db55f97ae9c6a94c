//! A small pair is settled before a simulation is tried, so verdicts alone would hide a wrong one and a lost one.
//!
//! `ONLY_CASES` names the cases to run, one to a line.

mod twins;

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

use llrefine_ir::Module;
use llrefine_kernel::module;
use llrefine_semantics::{Reading, Registry};

use crate::attempt::Task;
use crate::budget::Budget;
use crate::{Options, Pair, Verdict, pair_modules, pair_within};

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn only_cases() -> Option<Vec<String>> {
    Some(std::env::var("ONLY_CASES").ok()?.lines().map(str::to_owned).collect())
}

/// One module with `@src` and `@tgt`, or two.
struct Case {
    modules: Vec<Module>,
    pairs: Vec<Pair>,
    options: Options,
}

impl Case {
    fn new(texts: &[&str], spec: &str) -> Result<Self, Box<dyn Error>> {
        let modules: Vec<_> =
            texts.iter().map(|it| llrefine_llvm::read(it.as_bytes(), "case")).collect::<Result<_, _>>()?;
        let pairs =
            if let [source, target] = &modules[..] { pair_modules(source, target) } else { pair_within(&modules[0]) }?;
        let options = Options { budget: Some(200_000), ..Options::new(Registry::builtin().parse(spec)?) };
        Ok(Self { modules, pairs, options })
    }

    fn sides(&self) -> [&Module; 2] {
        [&self.modules[0], &self.modules[self.modules.len() - 1]]
    }

    fn simulates(&self, pair: &Pair) -> Result<(), String> {
        let [source, target] = module::subjects(self.sides(), [&pair.source, &pair.target]).ok_or("no pair")?;
        module::forbidden_change(source, target).map_or(Ok(()), Err)?;
        let (reading, claim) = (&Reading::new(&self.options.semantics), llrefine_kernel::Claim::Refinement);
        let budget = &mut Budget::new(&self.options, pair.name(), Instant::now());
        match super::prove(budget, Task { source, target, reading, claim }, super::Patience::Full) {
            Ok(_) => Ok(()),
            Err(super::Obstacle::Region(why) | super::Obstacle::Call(why, _)) => Err(why),
            Err(_) => Err("it is declined".into()),
        }
    }

    fn simulates_all(&self) -> Result<(), String> {
        self.pairs.iter().try_for_each(|pair| self.simulates(pair))
    }

    fn verdict(&self) -> Verdict {
        let [source, target] = self.sides();
        let mut results: Vec<_> = self.pairs.iter().map(|it| crate::check(source, target, it, &self.options)).collect();
        crate::weaken_dependents(&mut results);
        results.iter().map(|it| it.verdict).max().unwrap()
    }
}

fn corpus() -> Vec<String> {
    let paths = walkdir::WalkDir::new(project().join("corpus")).into_iter().map(|entry| entry.unwrap().into_path());
    let names = paths.map(|path| path.strip_prefix(project()).unwrap().to_str().unwrap().to_owned());
    names.filter(|name| name.ends_with(".src.ll") || name.ends_with(".srctgt.ll")).collect()
}

/// `BLESS=1` rewrites the list of the cases that have one.
#[test]
fn the_corpus_keeps_its_simulations_and_has_no_wrong_one() {
    let (list, mut simulated) = (project().join("crates/check/tests/simulated.txt"), BTreeSet::new());
    let (is_blessed, listed) = (std::env::var_os("BLESS").is_some(), std::fs::read_to_string(&list).unwrap());
    for name in only_cases().unwrap_or_else(corpus) {
        let names = [name.clone()].into_iter().chain(name.strip_suffix(".src.ll").map(|it| format!("{it}.tgt.ll")));
        let texts: Vec<_> = names.map(|it| std::fs::read_to_string(project().join(it)).unwrap()).collect();
        for (spec, verdict) in texts[0].lines().filter_map(|it| it.strip_prefix("; EXPECT")?.split_once(": ")) {
            let line = format!("{name}{spec}");
            let case = Case::new(&Vec::from_iter(texts.iter().map(String::as_str)), spec.trim_matches(['(', ')']));
            let simulate = || case.unwrap().simulates_all();
            match verdict {
                "incorrect" => assert!(simulate().is_err(), "{line} has a simulation"),
                "correct" if is_blessed => simulated.extend(simulate().is_ok().then_some(line + "\n")),
                _ if listed.lines().any(|it| it == line) => assert_eq!(simulate(), Ok(()), "{line}"),
                _ => {}
            }
        }
    }
    if is_blessed {
        std::fs::write(list, String::from_iter(simulated)).unwrap();
    }
}
