//! Lends the workers to the workbench's searches.

use std::sync::Arc;

use anyhow::Result;
use llrefine_check::{FunctionResult, Pair};
use llrefine_semantics::Semantics;
use llrefine_workbench::Checker;

use super::Engine;
use crate::input::Input;
use crate::worker::{LoadError, Pairing, Subject};

impl Checker for Engine {
    fn check(&self, modules: &[String], pair: &Pair, semantics: &[Semantics]) -> Result<Option<Vec<FunctionResult>>> {
        let input = |text: &String| Arc::new(Input { name: "candidate".to_owned(), bytes: text.clone().into_bytes() });
        let subject = Subject::new(input(&modules[0]), modules.get(1).map(input), Pairing::Named(vec![pair.clone()]));
        match self.check(&subject, semantics, &super::Progress::hidden()) {
            Ok(outcomes) => Ok(Some(outcomes.into_iter().flatten().map(|outcome| outcome.result).collect())),
            Err(error) if error.is::<LoadError>() => Ok(None),
            Err(error) => Err(error),
        }
    }
}
