//! A compiler's command, changed so that it writes the IR that its optimiser would receive.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::unit::Unit;
use crate::engine::{Scratch, complaint};
use crate::input::{Input, read_text};

/// One source file of a command.
#[derive(Clone)]
pub struct Compilation {
    pub program: PathBuf,
    pub folder: PathBuf,
    pub source: PathBuf,
    /// What tells it from another compilation of the same file.
    pub output: OsString,
    /// With `-o FILE` added, these write the IR.
    pub arguments: Vec<OsString>,
    /// As `--passes` takes them.
    pub passes: String,
    /// What else the optimiser is told, as arguments for `opt`.
    pub opt_arguments: Vec<String>,
}

/// Replaces each `@FILE` with the words in the file. As in a compiler, one that cannot be read stays as it is.
pub fn expand(arguments: &[OsString], folder: &Path) -> Vec<OsString> {
    let read = |word: &OsString| shlex::split(&read_text(&folder.join(word.to_str()?.strip_prefix('@')?)).ok()?);
    let words = |word| read(word).map_or_else(|| vec![word.clone()], |all| all.into_iter().map(Into::into).collect());
    arguments.iter().flat_map(words).collect()
}

impl Compilation {
    pub fn run(&self, limit: Duration) -> Result<(Unit, Input)> {
        let mut scratch = Scratch::new()?;
        let (output, mut log) = (scratch.path().join("unit.ll"), scratch.file()?);
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).arg("-o").arg(&output).current_dir(&self.folder);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log.try_clone()?);
        let (program, source) = (self.program.display(), self.source.display());
        match scratch.run(&mut command, limit).with_context(|| format!("{source}: cannot run {program}"))? {
            Some(status) if status.success() => {}
            Some(status) => bail!("{source}: {program} failed ({status}){}", complaint(&mut log)?),
            None => bail!("{source}: {program} was stopped after {} s (see --opt-timeout)", limit.as_secs_f64()),
        }
        let unit = Unit { passes: self.passes.clone(), opt_arguments: self.opt_arguments.clone(), error: None };
        Ok((unit, Input { name: source.to_string(), ..Input::open(&output)? }))
    }
}
