//! Results on disk, keyed on everything that can change them.
//!
//! Each subject has a file that is only ever appended to, one record to a line. A line starts with a checksum, so one
//! that a kill, a concurrent run or a bad disk has damaged is a miss. Whole files are evicted, least recently used first.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result};
use llrefine_check::{FunctionResult, Verdict};
use llrefine_report::Tool;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::worker::{Limits, PairInfo, Subject};

/// The folder that holds this version of the format.
const VERSION: &str = "v1";
/// The least that a file takes on a usual disk.
const BLOCK_BYTES: u64 = 4096;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record<'a> {
    Pairs(Cow<'a, [PairInfo]>),
    /// For the pair at this position.
    Result(usize, Box<FunctionResult>),
}

/// By the position of the pair.
pub type StoredResults = HashMap<usize, Vec<FunctionResult>>;

/// What the cache knows of one subject.
#[derive(Default)]
pub struct Stored {
    pub pairs: Option<Vec<PairInfo>>,
    pub results: StoredResults,
}

pub struct Cache {
    folder: PathBuf,
    /// A digest of the executable, the libraries' versions and the limits.
    context: [u8; 32],
    retry_unknown: bool,
    most_bytes: u64,
    /// The bytes that this run has added since it last evicted, at most.
    added: AtomicU64,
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
    pub fn new(folder: &Path, tool: &Tool, limits: &Limits, retry_unknown: bool, megabytes: u64) -> Result<Self> {
        let context = *blake3::hash(&serde_json::to_vec(&(build_digest()?, tool, limits))?).as_bytes();
        let (most_bytes, added) = (megabytes.saturating_mul(1 << 20), AtomicU64::new(0));
        Ok(Self { folder: folder.join(VERSION), context, retry_unknown, most_bytes, added, warning: Once::new() })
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
        let (mut stored, path) = (Stored::default(), self.path(subject));
        // Many disks do not keep the time of the last read.
        let _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        for line in String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).lines() {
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
        File::options().append(true).create(true).open(path)?.write_all(line.as_bytes())?;
        // A run that is long, or is killed, must not outgrow the limit by much either.
        let bytes = (line.len() as u64).next_multiple_of(BLOCK_BYTES);
        if self.added.fetch_add(bytes, Ordering::Relaxed) > self.most_bytes / 4 {
            self.evict();
        }
        Ok(())
    }

    /// Removes only files that are named as a key is, whatever else the folder holds or links to.
    fn evict(&self) {
        self.added.store(0, Ordering::Relaxed);
        let describe = |entry: walkdir::DirEntry| {
            let name = entry.path().strip_prefix(&self.folder).ok()?.to_str()?.replace('/', "");
            let file = entry.metadata().ok().filter(|file| file.is_file() && blake3::Hash::from_hex(name).is_ok())?;
            Some((file.modified().ok()?, file.len().next_multiple_of(BLOCK_BYTES), entry.into_path()))
        };
        let mut files: Vec<_> =
            WalkDir::new(&self.folder).max_depth(2).into_iter().flatten().filter_map(describe).collect();
        files.sort_unstable();
        let mut kept = 0;
        for (_, bytes, path) in files.into_iter().rev() {
            kept += bytes;
            if kept > self.most_bytes {
                // Another run may have been first.
                let _ = fs::remove_file(path);
            }
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.added.get_mut() > 0 {
            self.evict();
        }
    }
}
