//! Known failures, so that a team can adopt the gate before it has fixed them.
//!
//! The file is JSON Lines: a version, then one failure to a line, sorted.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use llrefine_report::{Entry, Finding, Status, Unusable, count, printable};
use path_clean::PathClean;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::input::read_text;
use crate::selection::Selection;

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Header {
    llrefine_baseline: u32,
}

/// A finding without what failed.
type Key = Finding;

fn key(finding: &Finding) -> Key {
    Key { verdict: None, failure: None, digest: None, ..finding.clone() }
}

/// What one check decides: a file under one pipeline and semantics.
fn scope(finding: &Finding) -> Key {
    Key { function: None, ..key(finding) }
}

fn whole_file(finding: &Finding) -> Key {
    Key { file: finding.file.clone(), ..Key::default() }
}

/// What tells a failure from another in its place. An entry from version 1 has nothing.
///
/// A function's obligation is only for the reader: one miscompile may break several, and the solver finds any of them.
fn identity(finding: &Finding) -> Option<&String> {
    if finding.function.is_some() { finding.digest.as_ref() } else { finding.failure.as_ref() }
}

fn covers(recorded: &Finding, found: &Finding) -> bool {
    found.verdict <= recorded.verdict && identity(recorded).is_none_or(|recorded| Some(recorded) == identity(found))
}

pub struct Baseline {
    pub path: PathBuf,
    /// What the files' names are relative to, so that it does not matter where the gate runs from.
    folder: PathBuf,
    updating: bool,
    known: BTreeMap<Key, Finding>,
    /// The scope of each known failure, and whether this run has checked it.
    scopes: BTreeMap<Key, bool>,
    /// The known failures that are still not as expected.
    remaining: BTreeSet<Key>,
    /// If the run has only some functions of each file, the known failures whose functions it has had.
    judged: Option<BTreeSet<Key>>,
    /// What an update is to record.
    recorded: BTreeMap<Key, Finding>,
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
                ensure!(
                    (1..=VERSION).contains(&version),
                    "{place}: this llrefine reads versions 1 to {VERSION}, not version {version}"
                );
            }
            for (number, line) in lines {
                let finding = serde_json::from_str(line).with_context(|| format!("{}:{number}", path.display()))?;
                known.insert(key(&finding), finding);
            }
        }
        let folder = std::path::absolute(path)?.join("..").clean();
        ensure!(folder.is_dir(), "cannot write {}: there is no such folder", path.display());
        let scopes = known.keys().map(|key| (scope(key), false)).collect();
        let (remaining, recorded) = Default::default();
        Ok(Self { path: path.to_owned(), folder, updating, known, scopes, remaining, judged: None, recorded })
    }

    /// From now on, a function that has no result is taken to be in another shard, and not to be fixed.
    pub fn expect_parts_of_files(&mut self) {
        self.judged = Some(BTreeSet::new());
    }

    fn relative(&self, file: &str) -> String {
        let relative = std::path::absolute(file).ok().and_then(|file| pathdiff::diff_paths(file.clean(), &self.folder));
        relative.map_or_else(|| file.to_owned(), |path| path.display().to_string())
    }

    /// Marks a failure as known, unless it is another than the recorded one or has a worse verdict.
    pub fn judge(&mut self, entry: &mut Entry) {
        let obligation = entry.result.counterexample.as_ref().and_then(|it| serde_json::to_value(it.obligation).ok());
        let found = Finding {
            file: self.relative(&entry.file),
            function: Some(entry.result.function.clone()),
            passes: entry.passes.clone(),
            spec: entry.spec.clone(),
            verdict: Some(entry.result.verdict),
            failure: obligation.and_then(|name| name.as_str().map(str::to_owned)),
            digest: entry.digest.clone(),
        };
        for checked in [scope(&found), Key { spec: None, ..scope(&found) }, whole_file(&found)] {
            self.scopes.entry(checked).and_modify(|checked| *checked = true);
        }
        self.judged
            .iter_mut()
            .for_each(|judged| judged.extend(self.known.get_key_value(&key(&found)).map(|it| it.0.clone())));
        entry.differs_from_baseline = self.settle(key(&found), found, &mut entry.status);
    }

    pub fn judge_unusable(&mut self, file: &mut Unusable) {
        let (passes, failure) = (file.passes.clone(), file.failure.clone());
        let found = Finding { file: self.relative(&file.file), passes, failure, ..Finding::default() };
        // Version 1 has one entry for all of a file's pipelines.
        let is_vague = self.known.get(&whole_file(&found)).is_some_and(|recorded| identity(recorded).is_none());
        let place = if is_vague && !self.known.contains_key(&key(&found)) { whole_file(&found) } else { key(&found) };
        file.differs_from_baseline = self.settle(place, found, &mut file.status);
    }

    /// Sets the status from the entry at `place`, and says whether that is about another failure.
    fn settle(&mut self, place: Key, found: Finding, status: &mut Status) -> bool {
        if matches!(status, Status::Passed | Status::Skipped) {
            return false;
        }
        let known = self.known.get(&place);
        let covering = known.filter(|known| covers(known, &found));
        if *status != Status::Allowed {
            *status = if self.updating || covering.is_some() { Status::Known } else { Status::Failed };
        }
        let same = covering.filter(|known| known.verdict == found.verdict);
        let record = match (same, known) {
            (Some(same), _) if identity(same).is_some() => Some(same.clone()),
            (None, known) if *status == Status::Allowed => known.cloned(),
            _ => Some(found),
        };
        if self.updating {
            self.recorded.extend(record.map(|record| (key(&record), record)));
        }
        if known.is_some() {
            self.remaining.insert(place);
        }
        known.is_some() && *status == Status::Failed
    }

    /// Returns the failures that this run shows to be fixed, and writes the file if it is being updated.
    /// Failures that the run did not look at stay, unless their file is gone.
    pub fn finish(mut self, functions: &[String]) -> Result<Vec<Finding>> {
        let selection = Selection::new(functions);
        let mut fixed = Vec::new();
        for (key, finding) in self.known.iter().filter(|(key, _)| !self.remaining.contains(key)) {
            let wanted = functions.is_empty() || key.function.as_ref().is_some_and(|name| selection.select(name));
            let is_elsewhere =
                key.function.is_some() && self.judged.as_ref().is_some_and(|judged| !judged.contains(key));
            if wanted && !is_elsewhere && self.scopes.get(&scope(key)) == Some(&true) {
                fixed.push(finding.clone());
            } else if self.folder.join(&key.file).exists() {
                self.recorded.entry(key.clone()).or_insert_with(|| finding.clone());
            }
        }
        let vague = self.remaining.iter().filter(|key| identity(&self.known[key]).is_none()).count();
        if self.updating {
            self.write()?;
        } else if vague > 0 {
            let warning = format!(
                "warning: {}: version 1 does not say what failed, so {} may have changed unnoticed; \
                 --update-baseline upgrades it",
                self.path.display(),
                count(vague, "known failure")
            );
            let _ = writeln!(io::stderr(), "{}", printable(&warning));
        }
        Ok(fixed)
    }

    fn write(&self) -> Result<()> {
        let mut text = serde_json::to_string(&Header { llrefine_baseline: VERSION })? + "\n";
        for finding in self.recorded.values() {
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
