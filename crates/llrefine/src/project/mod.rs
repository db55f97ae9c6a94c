//! From source code and build commands to translation units: a module, and the pipeline that the compiler runs on it.

mod clang;
mod command;
mod database;
mod rustc;
mod unit;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

pub use clang::is_source;
pub use command::Compilation;
pub use database::{is_database, read_database};
pub use unit::Unit;

use crate::input::Input;

/// The compiler for source files that no build has compiled.
pub struct Clang {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub timeout: Duration,
}

impl Clang {
    /// Compiles a file at `-O2`, unless the arguments say otherwise.
    pub fn compile(&self, file: &Path) -> Result<(Unit, Input)> {
        let name = file.display().to_string();
        file.metadata().with_context(|| format!("cannot read {name}"))?;
        let path = Path::new(if name.starts_with(['-', '@']) { "." } else { "" }).join(file);
        let language = if file.extension().is_some_and(|it| it == "c" || it == "i") { "none" } else { "c++" };
        let last = ["-x".into(), language.into(), path.into()];
        let words = [&["-O2".into()], &self.arguments[..], &last].concat();
        let own = compilations(&self.program, &words, &std::env::current_dir()?).pop();
        let own = own.with_context(|| format!("{name}: with these arguments, Clang optimises nothing"))?;
        Compilation { source: file.to_owned(), ..own }.run(self.timeout)
    }
}

/// Whether a program is rustc, by its name.
pub fn is_rustc(program: &Path) -> bool {
    program.file_stem().is_some_and(|stem| stem == "rustc")
}

/// What a command optimises, one source file at a time.
pub fn compilations(program: &Path, arguments: &[OsString], folder: &Path) -> Vec<Compilation> {
    let parse = if is_rustc(program) { rustc::compilations } else { clang::compilations };
    parse(program, &command::expand(arguments, folder), folder)
}
