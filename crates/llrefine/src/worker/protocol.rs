//! What a worker is told and what it answers. Each message is a line of JSON.

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use llrefine_check::Pair;
use llrefine_report::Listing;
use serde::{Deserialize, Serialize};

use crate::input::{Input, hash_part};

/// Everything but the input and the semantics that can change a result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub timeout: Duration,
    pub budget: Option<u64>,
    pub unroll: Option<u32>,
    /// In megabytes.
    pub memory_limit: u64,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    pub disabled: Vec<String>,
    pub dump_smt: Option<OsString>,
    pub stats: bool,
    pub always_check_vacuity: bool,
    /// The name and definition of each attribute from `llrefine.toml`.
    pub attributes: Vec<(String, String)>,
}

/// How much of the time-out one try at a step of a pipeline gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effort {
    /// Enough for all but one in a hundred of the steps of real code that are ever proved.
    Quick,
    /// Enough for nearly all the others.
    Longer,
    Full,
}

impl Effort {
    pub fn share(self, timeout: Duration) -> Duration {
        match self {
            Self::Quick => timeout / 40,
            Self::Longer => timeout / 2,
            Self::Full => timeout,
        }
    }
}

/// Which functions to compare.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Pairing {
    /// In two modules, those with the same name. In one, `@src` with `@tgt` and the like.
    Usual,
    /// One symbol in a step of a pipeline, with no listing. A variable is a pair only if other modules can see a change.
    Step { name: String, effort: Effort },
    /// The functions that both sides define with one name, once the source's and the target's prefix are taken off.
    /// Their signatures may differ.
    Prefixed([String; 2]),
    /// These.
    Named(Vec<Pair>),
}

impl Pairing {
    /// `@src` with `@tgt` and the like, in a module that may well have none.
    pub fn src_and_tgt() -> Self {
        Self::Prefixed(["src", "tgt"].map(str::to_owned))
    }
}

/// One or two modules, and how to pair their functions.
pub struct Subject {
    pub source: Arc<Input>,
    pub target: Option<Arc<Input>>,
    pub pairing: Pairing,
    /// A digest of all of that but the names of the inputs.
    pub key: blake3::Hash,
}

impl Subject {
    pub fn new(source: Arc<Input>, target: Option<Arc<Input>>, pairing: Pairing) -> Self {
        let mut hasher = blake3::Hasher::new();
        hash_part(&mut hasher, format!("{pairing:?}").as_bytes());
        [&source].into_iter().chain(&target).for_each(|input| hash_part(&mut hasher, &input.bytes));
        Self { source, target, pairing, key: hasher.finalize() }
    }

    /// Some of its pairs, the other way round.
    pub fn reversed<'p>(&self, pairs: impl IntoIterator<Item = &'p Pair>) -> Self {
        let pairs = pairs.into_iter().map(|it| Pair { source: it.target.clone(), target: it.source.clone() });
        let source = self.target.clone().unwrap_or_else(|| self.source.clone());
        Self::new(source, self.target.as_ref().map(|_| self.source.clone()), Pairing::Named(pairs.collect()))
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Arc<Input>> {
        [&self.source].into_iter().chain(&self.target)
    }

    pub fn name(&self) -> String {
        self.inputs().map(|input| input.name.as_str()).collect::<Vec<_>>().join(" and ")
    }
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The name and length of each input. Their bytes follow. The answer is a `Result<Vec<PairInfo>, LoadError>`.
    Load { inputs: Vec<(String, usize)>, pairing: Pairing },
    /// One input, as for `Load`. The answer is a `Result<String, LoadError>`, with places in the source as comments.
    Print { inputs: Vec<(String, usize)> },
    /// About the modules last loaded. The answer is a `FunctionResult`.
    Check { pair: Pair, spec: String, limits: Limits },
}

/// A pair that a subject holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PairInfo {
    pub pair: Pair,
    pub listing: Listing,
    /// The source is `optnone`.
    pub optnone: bool,
    /// The two have different types, and are not one internal function, whose type may change.
    pub signatures_differ: bool,
}

/// Bad input.
#[derive(Debug, Serialize, Deserialize, thiserror::Error)]
pub enum LoadError {
    /// LLVM rejects a module.
    #[error("{0}")]
    Invalid(String),
    /// The modules are valid, but their functions cannot be paired.
    #[error("{0}")]
    Unpaired(String),
}

pub fn send(mut out: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    out.write_all(&line)
}
