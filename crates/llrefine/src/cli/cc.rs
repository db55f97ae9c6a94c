//! `llrefine cc`: runs a compiler, and keeps what its optimiser received.

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use llrefine_report::printable;
use path_clean::PathClean;

use crate::files;
use crate::input::hash_part;
use crate::project::{self, Compilation, Unit};

const VARIABLE: &str = "LLREFINE_UNITS";
/// The compiler has just finished the same file, so this is only a backstop.
const TIME_LIMIT: Duration = Duration::from_secs(24 * 60 * 60);
/// A shell adds this to the number of the signal that ended a program.
const SIGNAL_BASE: i32 = 128;

#[derive(Args)]
pub struct Arguments {
    /// Leave the translation units in this folder [default: $LLREFINE_UNITS]
    #[arg(long, value_name = "DIR")]
    pub units: Option<PathBuf>,
    /// Clang or rustc, and its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

/// A name that is the same when the file is compiled again, also in another checkout.
fn file_name(compilation: &Compilation, units: &Path) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in [compilation.source.as_path(), Path::new(&compilation.output)] {
        let path = compilation.folder.join(part).clean();
        hash_part(&mut hasher, pathdiff::diff_paths(&path, units).unwrap_or(path).as_os_str().as_encoded_bytes());
    }
    let stem = compilation.source.file_stem().unwrap_or_default().to_string_lossy();
    // A gate passes over hidden files.
    let stem: String = stem.trim_start_matches('.').chars().take(50).collect();
    format!("{stem}-{}.ll", &hasher.finalize().to_hex()[..8])
}

fn keep(compilation: &Compilation, units: &Path) -> Result<()> {
    let (unit, module) = compilation.run(TIME_LIMIT).map(|(unit, it)| (unit, it.bytes)).unwrap_or_else(|error| {
        let error = format!("{error:#}");
        let _ = writeln!(io::stderr(), "warning: llrefine got no IR: {}", printable(&error));
        (Unit { error: Some(error), ..Unit::default() }, Vec::new())
    });
    std::fs::create_dir_all(units).with_context(|| format!("cannot make {}", units.display()))?;
    let text = [unit.first_line()?.as_bytes(), &module].concat();
    files::write(&units.join(file_name(compilation, units)), |out| out.write_all(&text))
}

/// Ends as the compiler does.
pub fn run(Arguments { units, command }: Arguments) -> Result<ExitCode> {
    let units = units.or_else(|| std::env::var_os(VARIABLE).map(PathBuf::from));
    let units = units.with_context(|| format!("give --units DIR, or set {VARIABLE}"))?;
    ensure!(units.is_absolute(), "the folder for the units must be an absolute path, since builds change folder");
    let (program, arguments) = (Path::new(&command[0]), &command[1..]);
    let status = Command::new(program).args(arguments).status();
    let status = status.with_context(|| format!("cannot run {}", program.display()))?;
    if status.success() {
        let compilations = project::compilations(program, arguments, &std::env::current_dir()?);
        compilations.iter().try_for_each(|compilation| keep(compilation, &units.clean()))?;
    }
    let code = status.code().or(status.signal().map(|signal| SIGNAL_BASE + signal));
    Ok(code.and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
