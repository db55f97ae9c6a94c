//! Results on disk, keyed on everything that can change them.
//!
//! Each subject has a file that is only ever appended to, one record to a line. A line starts with a checksum, so one
//! that a kill, a concurrent run or a bad disk has damaged is a miss.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Context, Result};
use llrefine_check::{FunctionResult, Verdict};
use llrefine_report::Tool;
use serde::{Deserialize, Serialize};

use crate::worker::{Limits, PairInfo, Subject};

/// The folder that holds this version of the format.
const VERSION: &str = "v1";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record<'a> {
    Pairs(Cow<'a, [PairInfo]>),
    /// For the pair at this position.
    Result(usize, Box<FunctionResult>),
}

/// What the cache knows of one subject.
#[derive(Default)]
pub struct Stored {
    pub pairs: Option<Vec<PairInfo>>,
    /// By the position of the pair.
    pub results: HashMap<usize, Vec<FunctionResult>>,
}

pub struct Cache {
    folder: PathBuf,
    /// A digest of the executable, the libraries' versions and the limits.
    context: [u8; 32],
    retry_unknown: bool,
    warning: Once,
}

/// A digest of the running executable. A version number would miss a local change or another crate's variant.
pub fn build_digest() -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    let executable = File::open("/proc/self/exe").and_then(|file| hasher.update_reader(file).map(drop));
    executable.context("cannot read the llrefine executable")?;
    Ok(hasher.finalize().to_string())
}

impl Cache {
    pub fn new(folder: &Path, tool: &Tool, limits: &Limits, retry_unknown: bool) -> Result<Self> {
        let context = *blake3::hash(&serde_json::to_vec(&(build_digest()?, tool, limits))?).as_bytes();
        Ok(Self { folder: folder.join(VERSION), context, retry_unknown, warning: Once::new() })
    }

    fn key(&self, subject: &Subject) -> blake3::Hash {
        blake3::keyed_hash(&self.context, subject.key.as_bytes())
    }

    fn path(&self, subject: &Subject) -> PathBuf {
        let name = self.key(subject).to_hex();
        self.folder.join(&name[..2]).join(&name[2..])
    }

    /// It depends on the key, so a record in the wrong file is a miss too.
    fn checksum(&self, subject: &Subject, json: &str) -> String {
        blake3::keyed_hash(self.key(subject).as_bytes(), json.as_bytes()).to_string()
    }

    pub fn read(&self, subject: &Subject) -> Stored {
        let mut stored = Stored::default();
        for line in String::from_utf8_lossy(&fs::read(self.path(subject)).unwrap_or_default()).lines() {
            let intact = line.split_once(' ').filter(|(checksum, json)| *checksum == self.checksum(subject, json));
            match intact.and_then(|(_, json)| serde_json::from_str(json).ok()) {
                Some(Record::Pairs(pairs)) => stored.pairs = Some(pairs.into_owned()),
                Some(Record::Result(_, result)) if self.retry_unknown && result.verdict == Verdict::Unknown => {}
                Some(Record::Result(index, result)) => stored.results.entry(index).or_default().push(*result),
                None => {}
            }
        }
        stored
    }

    pub fn add_pairs(&self, subject: &Subject, pairs: &[PairInfo]) {
        self.add(subject, &Record::Pairs(pairs.into()));
    }

    pub fn add_result(&self, subject: &Subject, index: usize, result: &FunctionResult) {
        self.add(subject, &Record::Result(index, Box::new(result.clone())));
    }

    /// A cache that cannot be written costs time, not verdicts, so the run goes on.
    fn add(&self, subject: &Subject, record: &Record) {
        if let Err(error) = self.append(subject, record) {
            self.warning.call_once(|| {
                let _ = writeln!(io::stderr(), "warning: cannot write the cache in {}: {error}", self.folder.display());
            });
        }
    }

    fn append(&self, subject: &Subject, record: &Record) -> io::Result<()> {
        let (path, json) = (self.path(subject), serde_json::to_string(record)?);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
        // The newline comes first, to end any line that a kill has cut short.
        let line = format!("\n{} {json}", self.checksum(subject, &json));
        File::options().append(true).create(true).open(path)?.write_all(line.as_bytes())
    }
}
