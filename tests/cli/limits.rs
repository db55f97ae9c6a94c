//! The limits are hard: a worker that overruns or dies costs one `unknown`, and none outlives its parent.

use std::fs;
use std::process::Child;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::*;

/// The state, the parent and the clock ticks used in user mode.
fn stat(pid: i32) -> Option<(char, u32, u32)> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
    Some((fields[0].chars().next()?, fields[1].parse().ok()?, fields[11].parse().ok()?))
}

/// Starts on a hard pair and an easy one, and returns the worker once it is deep in the first.
fn start(folder: &Folder, options: &str) -> (Child, Pid) {
    folder.write("a.ll", HARD.to_owned() + &right().replace("@src", "@src_next").replace("@tgt", "@tgt_next"));
    let parent = folder.command(&format!("check a.ll --format json --jobs 1 {options}")).spawn().unwrap();
    let worker = eventually("the worker is busy", || {
        let mut pids = fs::read_dir("/proc").ok()?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        pids.find(|&pid| stat(pid).is_some_and(|(_, of, ticks)| of == parent.id() && ticks >= 10))
    });
    (parent, Pid::from_raw(worker))
}

fn loses_only_the_hard_pair(parent: Child, reason: &str) {
    let run = Run::from(parent.wait_with_output().unwrap()).exits(3);
    assert_eq!(run.column("verdict"), ["unknown", "correct"]);
    assert_eq!(run.column("reason")[0], reason);
}

#[test]
fn a_worker_that_dies_costs_one_result() {
    let folder = Folder::with(&[]);
    let (parent, worker) = start(&folder, "--timeout 100");
    kill(worker, Signal::SIGKILL).unwrap();
    loses_only_the_hard_pair(parent, "the worker died: SIGKILL");
}

#[test]
fn a_worker_that_ignores_its_timeout_is_stopped() {
    let folder = Folder::with(&[]);
    let (parent, worker) = start(&folder, "--timeout 5");
    kill(worker, Signal::SIGSTOP).unwrap();
    loses_only_the_hard_pair(parent, "timeout: the worker was stopped after 5 s");
    assert_eq!(stat(worker.as_raw()), None);
}

#[test]
fn a_worker_that_outgrows_its_memory_is_stopped() {
    let run = Folder::with(&[("a.ll", HARD)]).run("check a.ll --format json --timeout 100 --memory-limit 12").exits(3);
    assert_eq!(run.column("reason"), ["out of memory: the worker was stopped at the limit of 12 MB"]);
    assert_eq!(run.column("exhausted"), ["memory"]);
}

#[test]
fn a_busy_worker_ends_with_its_parent() {
    let folder = Folder::with(&[]);
    let (mut parent, worker) = start(&folder, "--timeout 1000");
    parent.kill().unwrap();
    assert_eq!(parent.wait().unwrap().code(), None);
    eventually("the worker has ended", || stat(worker.as_raw()).is_none_or(|(state, ..)| state == 'Z').then_some(()));
}

#[test]
fn a_budget_ends_a_search_without_the_clock() {
    let run = Folder::with(&[("a.ll", HARD)]).run("check a.ll --format json --budget 100000").exits(3);
    assert!(run.column("reason")[0].contains("budget"), "{}", run.stdout);
    assert_eq!(run.column("exhausted"), ["budget"]);
}
