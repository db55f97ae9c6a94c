//! Whatever `opt` starts or writes ends with it.

use std::fs;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::*;

/// A wrapper whose child hangs in a process group of its own, and leaves its id in `child`.
fn with_stuck_wrapper() -> Folder {
    let folder = Folder::with(&[("a.ll", &increment("f", ""))]);
    fs::create_dir(folder.path("tmp")).unwrap();
    folder.write_script(
        "wrapper",
        "timeout 300 sleep 200 &\necho $! >\"$HOME/id\"\nmv \"$HOME/id\" \"$HOME/child\"\nwait",
    );
    folder
}

#[track_caller]
fn leaves_nothing(folder: &Folder) {
    let stat = format!("/proc/{}/stat", folder.read("child").trim());
    eventually("the child has ended", || {
        fs::read_to_string(&stat).ok().is_none_or(|it| it.contains(") Z")).then_some(())
    });
    eventually("the scratch folder is gone", || folder.path("tmp").read_dir().unwrap().next().is_none().then_some(()));
}

#[test]
fn a_wrappers_children_end_at_the_timeout() {
    let folder = with_stuck_wrapper();
    let mut command = folder.command("check a.ll --passes dce --opt ./wrapper --opt-timeout 3");
    Run::of(command.env("TMPDIR", folder.path("tmp"))).refuses("was stopped after 3 s");
    leaves_nothing(&folder);
}

#[test]
fn a_signal_leaves_no_child_and_no_scratch_folder() {
    for signal in [Signal::SIGTERM, Signal::SIGKILL] {
        let folder = with_stuck_wrapper();
        let mut command = folder.command("gate a.ll --passes dce --opt ./wrapper");
        let mut run = command.env("TMPDIR", folder.path("tmp")).spawn().unwrap();
        eventually("the child has started", || folder.path("child").exists().then_some(()));
        kill(Pid::from_raw(run.id().cast_signed()), signal).unwrap();
        assert_eq!(run.wait().unwrap().code(), None);
        leaves_nothing(&folder);
    }
}
