//! Runs `llvm-reduce` as a child process, with this executable as its test.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wait_timeout::ChildExt;

use super::opt::{complaint, confine};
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
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let [input, output] = ["input.ll", "output.ll"].map(|name| folder.path().join(name));
    // The output is written only once something has been removed.
    for path in [&input, &output] {
        fs::write(path, &source.bytes).context("cannot write a temporary file")?;
    }
    let mut log: File = tempfile::tempfile_in(&folder).context("cannot make a temporary file")?;

    let mut command = Command::new(program);
    command.arg("--test").arg(std::env::current_exe()?);
    command.args(test.iter().map(|word| OsString::from_iter(["--test-arg=".as_ref(), word.as_os_str()])));
    command.arg(format!("-j={jobs}")).arg("-o").args([&output, &input]).env("TMPDIR", folder.path());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log.try_clone()?);
    confine(&mut command);
    let program = program.display();
    let mut child = command.spawn().with_context(|| format!("cannot run {program} (--llvm-reduce names another)"))?;
    let status = child.wait_timeout(time_limit)?;
    match status {
        Some(status) => ensure!(status.success(), "{program} failed ({status}){}", complaint(&mut log)?),
        None => drop(child.kill().and_then(|()| child.wait())?),
    }
    Ok((Input::open(&output)?, status.is_some()))
}
