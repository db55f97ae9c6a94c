//! One worker as its parent sees it: starting it, asking it, and enforcing its limits.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use llrefine_check::{FunctionResult, Pair};
use llrefine_semantics::{Registry, Semantics};
use nix::errno::Errno;
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{self, ForkResult, Pid};
use serde::de::DeserializeOwned;

use super::protocol::{Limits, LoadError, PairInfo, Request, Subject, send};
use super::serve::{ARGUMENT, serve};
use crate::input::Input;

/// How often a busy worker's time and memory are looked at.
const WATCH_INTERVAL: Duration = Duration::from_millis(20);
/// How long after its time-out a worker has to answer for itself.
const GRACE: Duration = Duration::from_millis(500);

/// Why a worker gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Death {
    #[error("timeout: the worker was stopped after {} s", .0.as_secs_f64())]
    Timeout(Duration),
    #[error("out of memory: the worker was stopped at the limit of {0} MB")]
    Memory(u64),
    #[error("the worker died: {0}")]
    Crash(String),
}

impl Death {
    pub fn exhausted(&self) -> Option<llrefine_check::Resource> {
        match self {
            Self::Timeout(_) => Some(llrefine_check::Resource::Time),
            Self::Memory(_) => Some(llrefine_check::Resource::Memory),
            Self::Crash(_) => None,
        }
    }
}

pub struct Worker {
    /// `None` once the process has been waited for, after which its id may be another's.
    pid: Option<Pid>,
    socket: BufReader<UnixStream>,
    /// Whatever the worker prints, such as a panic or LLVM's last words.
    log: File,
    memory_limit: u64,
    /// The memory in use at the last look.
    megabytes: u64,
    loaded: Option<blake3::Hash>,
}

/// A numeric field of `/proc/PROCESS/status`.
fn status_field(process: &str, field: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?.parse().ok()
}

/// The parent's end of the socket, the worker's end, and the log.
fn channels() -> io::Result<(UnixStream, UnixStream, File)> {
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_read_timeout(Some(WATCH_INTERVAL))?;
    ours.set_write_timeout(Some(super::READING_TIME))?;
    Ok((ours, theirs, memfd_create(c"llrefine-worker", MFdFlags::MFD_CLOEXEC)?.into()))
}

impl Worker {
    fn new(pid: Pid, socket: UnixStream, log: File, memory_limit: u64) -> Self {
        Self { pid: Some(pid), socket: BufReader::new(socket), log, memory_limit, megabytes: 0, loaded: None }
    }

    /// Starts a worker by forking, unless this process has other threads.
    #[allow(unsafe_code)]
    pub fn fork(registry: &Registry, memory_limit: u64) -> io::Result<Option<Self>> {
        if status_field("self", "Threads:") != Some(1) {
            return Ok(None);
        }
        let (ours, theirs, log) = channels()?;
        // SAFETY: there is one thread, so no lock is held and the child may do anything.
        match unsafe { unistd::fork() }? {
            ForkResult::Parent { child } => Ok(Some(Self::new(child, ours, log, memory_limit))),
            ForkResult::Child => {
                drop(ours);
                if unistd::dup2_stdin(theirs).and(unistd::dup2_stdout(&log)).and(unistd::dup2_stderr(&log)).is_err() {
                    std::process::abort();
                }
                serve(registry, memory_limit)
            }
        }
    }

    /// Starts a worker by running this executable again.
    pub fn spawn(memory_limit: u64) -> io::Result<Self> {
        let (ours, theirs, log) = channels()?;
        // This path names the running executable even after a rebuild has replaced the file.
        let child = Command::new("/proc/self/exe")
            .arg0("llrefine")
            .args([ARGUMENT, &memory_limit.to_string()])
            .stdin(OwnedFd::from(theirs))
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?)
            .spawn()?;
        Ok(Self::new(Pid::from_raw(child.id().cast_signed()), ours, log, memory_limit))
    }

    pub fn holds(&self, subject: &Subject) -> bool {
        self.loaded == Some(subject.key)
    }

    pub fn is_alive(&mut self) -> bool {
        self.pid = self.pid.filter(|&pid| waitpid(pid, Some(WaitPidFlag::WNOHANG)) == Ok(WaitStatus::StillAlive));
        self.pid.is_some()
    }

    /// Memory that one pair leaves behind must not count against the next.
    pub fn is_reusable(&self) -> bool {
        self.megabytes <= self.memory_limit / 4
    }

    pub fn load(&mut self, subject: &Subject, limit: Duration) -> Result<Result<Vec<PairInfo>, LoadError>, Death> {
        let inputs = subject.inputs().map(|input| (input.name.clone(), input.bytes.len())).collect();
        let contents: Vec<_> = subject.inputs().map(|input| &input.bytes[..]).collect();
        let reply: Result<_, _> =
            self.ask(&Request::Load { inputs, pairing: subject.pairing.clone() }, &contents, limit)?;
        self.loaded = reply.is_ok().then_some(subject.key);
        Ok(reply)
    }

    pub fn print(&mut self, input: &Input, limit: Duration) -> Result<Result<String, LoadError>, Death> {
        self.ask(&Request::Print { inputs: vec![(input.name.clone(), input.bytes.len())] }, &[&input.bytes], limit)
    }

    pub fn check(&mut self, pair: &Pair, semantics: &Semantics, limits: &Limits) -> Result<FunctionResult, Death> {
        let request = Request::Check { pair: pair.clone(), spec: semantics.spec(), limits: limits.clone() };
        self.ask(&request, &[], limits.timeout)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Request, contents: &[&[u8]], limit: Duration) -> Result<T, Death> {
        let start = Instant::now();
        let _ = self.log.set_len(0).and_then(|()| self.log.rewind());
        let mut socket = self.socket.get_ref();
        if send(socket, request).and_then(|()| contents.iter().try_for_each(|bytes| socket.write_all(bytes))).is_err() {
            return Err(self.post_mortem());
        }
        let mut line = Vec::new();
        loop {
            match self.socket.read_until(b'\n', &mut line) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Ok(_) if line.ends_with(b"\n") => {
                    return serde_json::from_slice(&line).map_err(|error| Death::Crash(error.to_string()));
                }
                Ok(_) | Err(_) => return Err(self.post_mortem()),
            }
            self.megabytes = self.pid.and_then(|pid| status_field(&pid.to_string(), "RssAnon:")).unwrap_or(0) >> 10;
            if self.megabytes >= self.memory_limit {
                return Err(Death::Memory(self.memory_limit));
            }
            if start.elapsed() > limit + GRACE {
                return Err(Death::Timeout(limit));
            }
        }
    }

    fn stop(&mut self) -> Option<WaitStatus> {
        let pid = self.pid.take()?;
        let _ = kill(pid, Signal::SIGKILL);
        std::iter::repeat_with(|| waitpid(pid, None)).find(|status| *status != Err(Errno::EINTR))?.ok()
    }

    fn post_mortem(&mut self) -> Death {
        let status = self.stop();
        let mut log = Vec::new();
        let _ = self.log.rewind().and_then(|()| (&self.log).take(1 << 12).read_to_end(&mut log));
        let log = String::from_utf8_lossy(&log);
        if ["memory allocation of", "out of memory", "bad_alloc"].iter().any(|sign| log.contains(sign)) {
            return Death::Memory(self.memory_limit);
        }
        if log.contains("overflowed its stack") {
            return Death::Crash("it ran out of stack, so something is nested too deeply".to_owned());
        }
        // A panic starts by naming its thread, whose id differs from run to run.
        let log = log.find("panicked at").map_or(&log[..], |at| &log[at..]);
        let mut words: Vec<_> = log.lines().filter(|line| !line.is_empty()).take(2).collect();
        match status {
            Some(WaitStatus::Signaled(_, signal, _)) => words.insert(0, signal.as_str()),
            _ if words.is_empty() => words.push("it exited without an answer"),
            _ => {}
        }
        Death::Crash(words.join(" "))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}
