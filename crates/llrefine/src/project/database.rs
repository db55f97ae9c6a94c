//! `compile_commands.json`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use path_clean::PathClean;
use serde::Deserialize;

use super::clang;
use super::command::{Compilation, expand};
use crate::input::read_text;

/// Programs that take a compiler's command as their arguments.
const LAUNCHERS: [&str; 3] = ["ccache", "sccache", "distcc"];

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

pub fn is_database(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) && !path.is_dir()
}

/// Each source file, named from the current folder if it is below that, and what `clang` is to do with it.
pub fn read_database(path: &Path, clang: &Path) -> Result<Vec<(PathBuf, Option<Compilation>)>> {
    let invalid = || format!("{} is not a compilation database", path.display());
    let entries: Vec<Entry> = serde_json::from_str(&read_text(path)?).with_context(invalid)?;
    let here = std::env::current_dir()?;
    let read = |Entry { directory, file, command, arguments }| {
        let words = arguments.or_else(|| shlex::split(&command?));
        let words = words.with_context(|| format!("{}: {} has no command", invalid(), file.display()))?;
        let is_launcher = |word: &&String| LAUNCHERS.iter().any(|name| Path::new(word).ends_with(name));
        let mut words = words.iter().skip_while(is_launcher);
        let is_cpp = words.next().and_then(|it| it.rsplit('/').next()).is_some_and(|name| name.contains("++"));
        let mode = is_cpp.then_some("--driver-mode=g++").into_iter();
        let words: Vec<OsString> = mode.chain(words.map(String::as_str)).map(Into::into).collect();

        let folder = here.join(path).with_file_name("").join(directory).clean();
        let file = folder.join(file).clean();
        let name = file.strip_prefix(&here).unwrap_or(&file).to_owned();
        let mut all = clang::compilations(clang, &expand(&words, &folder), &folder).into_iter();
        let own = all.find(|it| folder.join(&it.source).clean() == file);
        Ok((name.clone(), own.map(|own| Compilation { source: name, ..own })))
    };
    entries.into_iter().map(read).collect()
}
