//! The files and `RUN` lines that gave no result.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Status;
use crate::model::DIFFERS_FROM_BASELINE;

/// A file, or one of its `RUN` lines, that gave no result.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Unusable {
    /// Its path.
    pub file: String,
    /// The pipeline that failed, unless the whole file did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passes: Option<String>,
    /// Why.
    pub cause: String,
    /// `skipped` if it holds nothing for llrefine. A file that is broken has `failed`, `allowed` or `known`.
    pub status: Status,
    /// For one that is broken, the cause without the paths and line numbers that differ from one checkout to another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// The baseline has another failure in its place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub differs_from_baseline: bool,
    /// For one that is broken, the shell command that tries it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
}

impl Unusable {
    /// One that holds nothing for llrefine.
    pub fn skipped(file: String, cause: String) -> Self {
        let (passes, failure, rerun) = Default::default();
        Self { file, passes, cause, status: Status::Skipped, failure, differs_from_baseline: false, rerun }
    }

    /// Such as `a.ll [gvn]`.
    pub fn place(&self) -> String {
        let passes = self.passes.as_ref().map(|passes| format!(" [{passes}]")).unwrap_or_default();
        format!("{}{passes}{}", self.file, if self.differs_from_baseline { DIFFERS_FROM_BASELINE } else { "" })
    }

    /// The cause, and the command that reruns it.
    pub(crate) fn explain(&self) -> String {
        self.rerun.as_ref().map_or_else(|| self.cause.clone(), |command| format!("{}\nrerun: {command}", self.cause))
    }

    /// Gathers the broken ones that have one error and status, so that the error is told once.
    pub fn grouped(all: &[Self]) -> Vec<Vec<&Self>> {
        let (mut groups, mut positions) = (Vec::new(), BTreeMap::new());
        for it in all {
            let position = match it.status {
                Status::Skipped => groups.len(),
                status => *positions.entry((status, &it.cause)).or_insert(groups.len()),
            };
            match groups.get_mut(position) {
                Some(group) => Vec::push(group, it),
                None => groups.push(vec![it]),
            }
        }
        groups
    }
}
