//! A temporary folder, and a program that runs with it. Neither outlives llrefine.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use nix::sys::resource::{Resource, setrlimit};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::{Pid, getsid, setsid};
use tempfile::TempDir;
use wait_timeout::ChildExt;

const MOST_OUTPUT_GIGABYTES: u64 = 4;

/// Reads the id of a session, and waits for its input to close. That happens however llrefine dies, even by `SIGKILL`,
/// which no handler in llrefine itself could see. The session is the fourth field after the name in a `stat` file.
const UNDERTAKER: &str = r#"
folder=$1
if read -r session; then
    read -r _
    kill -s KILL -- "-$session"
    for process in /proc/[0-9]*; do
        read -r stat <"$process/stat" && set -- ${stat##*) } && [ "$4" = "$session" ] && kill -s KILL "${process#/proc/}"
    done
fi
command -p rm -rf -- "$folder"
"#;

pub struct Scratch {
    // The fields are dropped in this order, so the folder is never unguarded.
    folder: TempDir,
    undertaker: Undertaker,
}

struct Undertaker(Child);

impl Drop for Undertaker {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", UNDERTAKER, "llrefine"]).arg(folder.path()).process_group(0);
        let undertaker = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().context("cannot run /bin/sh")?;
        Ok(Self { folder, undertaker: Undertaker(undertaker) })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A file with no name.
    pub fn file(&self) -> Result<File> {
        tempfile::tempfile_in(self.path()).context("cannot make a temporary file")
    }

    /// Runs the folder's one program, then ends whatever that has started. There is no status if time ran out.
    pub fn run(&mut self, command: &mut Command, limit: Duration) -> io::Result<Option<ExitStatus>> {
        let pipe = self.undertaker.0.stdin.as_ref().expect("the undertaker's input is piped");
        confine(command, pipe.as_fd().try_clone_to_owned()?.into());
        let mut child = command.env("TMPDIR", self.path()).spawn()?;
        let status = child.wait_timeout(limit);
        let session = Pid::from_raw(child.id().cast_signed());
        // This fails only if the group is already empty.
        let _ = killpg(session, Signal::SIGKILL);
        if !matches!(status, Ok(Some(_))) {
            kill_session(session);
        }
        child.kill().and_then(|()| child.wait())?;
        status
    }
}

/// Ends what has left the first process group, as `timeout` and a shell with job control do.
fn kill_session(session: Pid) {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).map(Pid::from_raw);
    for process in processes.filter(|&process| getsid(Some(process)) == Ok(session)) {
        let _ = kill(process, Signal::SIGKILL);
    }
}

/// Gives a child a session of its own, and ends it before it fills the disk. The child itself tells the undertaker, since
/// this process may die at any moment after it has started.
#[allow(unsafe_code)]
fn confine(command: &mut Command, mut undertaker: File) {
    let most = MOST_OUTPUT_GIGABYTES << 30;
    let confine = move || {
        let _ = setrlimit(Resource::RLIMIT_FSIZE, most, most);
        let session = setsid()?;
        writeln!(undertaker, "{session}")
    };
    // SAFETY: the closure only makes system calls and formats a number, and none of that allocates or locks.
    unsafe { command.pre_exec(confine) };
}
