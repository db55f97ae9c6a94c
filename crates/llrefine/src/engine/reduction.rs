//! Runs `llvm-reduce` as a child process, with this executable as its test.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::complaint::complaint;
use super::scratch::Scratch;
use crate::input::Input;

/// The smallest module for which `llrefine TEST... MODULE` succeeds, and whether `llvm-reduce` finished in time.
/// The source and the result are textual IR.
pub fn llvm_reduce(
    program: &Path,
    source: &Input,
    test: &[OsString],
    jobs: usize,
    time_limit: Duration,
) -> Result<(Input, bool)> {
    let mut scratch = Scratch::new()?;
    let [input, output] = ["input.ll", "output.ll"].map(|name| scratch.path().join(name));
    // The output is written only once something has been removed.
    for path in [&input, &output] {
        fs::write(path, &source.bytes).context("cannot write a temporary file")?;
    }
    let mut log = scratch.file()?;

    let mut command = Command::new(program);
    command.arg("--test").arg(std::env::current_exe()?);
    command.args(test.iter().map(|word| OsString::from_iter(["--test-arg=".as_ref(), word.as_os_str()])));
    command.arg(format!("-j={jobs}")).arg("-o").args([&output, &input]);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log.try_clone()?);
    let program = program.display();
    let status = scratch.run(&mut command, time_limit);
    let status = status.with_context(|| format!("cannot run {program} (--llvm-reduce names another)"))?;
    if let Some(status) = status {
        ensure!(status.success(), "{program} failed ({status}){}", complaint(&mut log)?);
    }
    Ok((Input::open(&output)?, status.is_some()))
}
