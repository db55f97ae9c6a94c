//! Known failures, so that a team can adopt the gate before it has fixed them.
//!
//! The file is JSON Lines: a version, then one failure to a line, sorted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use llrefine_check::Verdict;
use llrefine_report::{Entry, Finding, Status, Unusable};
use path_clean::PathClean;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::input::read_text;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    llrefine_baseline: u32,
}

/// A finding without its verdict.
type Key = Finding;

pub struct Baseline {
    path: PathBuf,
    /// What the files' names are relative to, so that it does not matter where the gate runs from.
    folder: PathBuf,
    updating: bool,
    known: BTreeMap<Key, Option<Verdict>>,
    /// The file, pipeline and semantics of each known failure, and whether this run has checked them.
    scopes: BTreeMap<Key, bool>,
    /// The known failures that are still not as expected.
    remaining: BTreeSet<Key>,
}

fn scope(key: &Key) -> Key {
    Key { function: None, ..key.clone() }
}

impl Baseline {
    /// Reads a baseline. One that is about to be updated need not exist.
    pub fn open(path: &Path, updating: bool) -> Result<Self> {
        let mut known = BTreeMap::new();
        if !updating || path.exists() {
            ensure!(path.exists(), "there is no baseline {}; --update-baseline creates it", path.display());
            let text = read_text(path)?;
            let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
            if let Some((number, line)) = lines.next() {
                let place = format!("{}:{number}", path.display());
                let Header { llrefine_baseline: version } =
                    serde_json::from_str(line).ok().with_context(|| format!("{place}: this is not a baseline"))?;
                ensure!(version == VERSION, "{place}: this llrefine reads version {VERSION}, not version {version}");
            }
            for (number, line) in lines {
                let mut key: Key =
                    serde_json::from_str(line).with_context(|| format!("{}:{number}", path.display()))?;
                let verdict = key.verdict.take();
                known.insert(key, verdict);
            }
        }
        let folder = std::path::absolute(path)?.join("..").clean();
        ensure!(folder.is_dir(), "cannot write {}: there is no such folder", path.display());
        let scopes = known.keys().map(|key| (scope(key), false)).collect();
        Ok(Self { path: path.to_owned(), folder, updating, known, scopes, remaining: BTreeSet::new() })
    }

    /// The key under which a file is recorded as broken.
    fn file_key(&self, file: &str) -> Key {
        let relative = std::path::absolute(file).ok().and_then(|file| pathdiff::diff_paths(file.clean(), &self.folder));
        let file = relative.map_or_else(|| file.to_owned(), |path| path.display().to_string());
        Key { file, function: None, passes: None, spec: None, verdict: None }
    }

    /// Marks a failure as known, unless its verdict is worse than the recorded one.
    pub fn judge(&mut self, entry: &mut Entry) {
        let file = self.file_key(&entry.file);
        let function = Some(entry.result.function.clone());
        let key = Key { function, passes: entry.passes.clone(), spec: entry.spec.clone(), ..file.clone() };
        for checked in [scope(&key), file] {
            self.scopes.entry(checked).and_modify(|checked| *checked = true);
        }
        self.settle(key, Some(entry.result.verdict), &mut entry.status);
    }

    pub fn judge_unusable(&mut self, file: &mut Unusable) {
        self.settle(self.file_key(&file.file), None, &mut file.status);
    }

    fn settle(&mut self, key: Key, verdict: Option<Verdict>, status: &mut Status) {
        match status {
            Status::Passed | Status::Skipped => return,
            Status::Allowed => {}
            Status::Failed | Status::Known => {
                if self.updating {
                    self.known.insert(key.clone(), verdict);
                }
                let covered = self.known.get(&key).is_some_and(|&recorded| verdict <= recorded);
                *status = if covered { Status::Known } else { Status::Failed };
            }
        }
        if self.known.contains_key(&key) {
            self.remaining.insert(key);
        }
    }

    /// Returns the failures that this run shows to be fixed, and writes the file if it is being updated.
    /// Failures that the run did not look at stay, unless their file is gone.
    pub fn finish(self, functions: &[String]) -> Result<Vec<Finding>> {
        let (mut fixed, mut kept) = (Vec::new(), Vec::new());
        for (key, &verdict) in &self.known {
            let wanted = functions.is_empty() || key.function.as_ref().is_some_and(|name| functions.contains(name));
            let checked = wanted && self.scopes.get(&scope(key)) == Some(&true);
            let finding = Finding { verdict, ..key.clone() };
            if self.remaining.contains(key) || (!checked && self.folder.join(&key.file).exists()) {
                kept.push(finding);
            } else if checked {
                fixed.push(finding);
            }
        }
        if self.updating {
            self.write(&kept)?;
        }
        Ok(fixed)
    }

    fn write(&self, findings: &[Finding]) -> Result<()> {
        let mut text = serde_json::to_string(&Header { llrefine_baseline: VERSION })? + "\n";
        for finding in findings {
            text += &(serde_json::to_string(finding)? + "\n");
        }
        files::write(&self.path, |out| out.write_all(text.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_a_baseline_or_an_error_with_its_line() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let words = r#"{"llrefine_baseline":1}
`{"file":"a"`,"function":"f"`,"verdict":"incorrect"`,"verdict":1`}
`{`[`null"#;
        crate::fuzz::texts_of(words, |text| {
            std::fs::write(&file, text).unwrap();
            match Baseline::open(file.path(), false) {
                Ok(baseline) => assert!(baseline.known.len() <= text.matches("\"file\"").count()),
                Err(error) => assert!(error.to_string().starts_with(&format!("{}:", file.path().display()))),
            }
        });
    }
}
