//! A scratch folder to run llrefine in, and the functions that the tests check.

// Each test program uses its own part of this.
#![allow(dead_code)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_llrefine");

/// The root of the project.
pub fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A function that adds one. Adding the flag `nsw` is a miscompile, and dropping it is not.
pub fn increment(name: &str, flag: &str) -> String {
    format!("define i8 @{name}(i8 %x) {{\n  %y = add {flag} i8 %x, 1\n  ret i8 %y\n}}\n")
}

pub fn right() -> String {
    increment("src", "nsw") + &increment("tgt", "")
}

pub fn wrong() -> String {
    increment("src", "") + &increment("tgt", "nsw")
}

/// `@src_hard` and `@tgt_hard`, which differ only on the factors of a product of two 63-bit primes.
pub const HARD: &str = "
define i1 @src_hard(i64 noundef %a, i64 noundef %b) {
  ret i1 false
}
define i1 @tgt_hard(i64 noundef %a, i64 noundef %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %found = icmp eq i128 %product, 41977256918670620172845793787019168513
  ret i1 %found
}
";

/// A loop that differs from its target only after a million iterations.
pub const LATE_DIFFERENCE: &str = "
    define i32 @src(i32 noundef %n) {
    entry: br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %h = phi i32 [ 1, %entry ], [ %mixed, %loop ]
      %mixed = mul i32 %h, 3
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, %n
      br i1 %more, label %loop, label %end
    end:
      %late = icmp eq i32 %h, 3901177523
      %far = icmp ugt i32 %i, 1000000
      %both = and i1 %late, %far
      %r = zext i1 %both to i32
      ret i32 %r
    }
    define i32 @tgt(i32 noundef %n) { ret i32 0 }";

/// A construct that has no model.
pub const UNSUPPORTED: &str = "
define void @src(ptr %p) {
  %wide = sitofp i8 1 to ppc_fp128
  store ppc_fp128 %wide, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  ret void
}
";

/// Correct only if a null `nonnull` argument is UB.
pub const NEEDS_UB: &str = "
declare void @f(ptr)
define ptr @src(ptr %p) {
  call void @f(ptr nonnull %p)
  ret ptr %p
}
define ptr @tgt(ptr nonnull %p) {
  call void @f(ptr nonnull %p)
  ret ptr %p
}
";

/// What a command did.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Self::from(command.output().unwrap())
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}{}", self.stdout, self.stderr);
        self
    }

    /// It refuses its input, with this on standard error and nothing on standard output.
    #[track_caller]
    pub fn refuses(self, text: &str) {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}{}", self.stderr, self.stdout);
        assert_eq!(self.exits(2).stdout, "");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }

    /// One field of every result, with strings unquoted.
    #[track_caller]
    pub fn column(&self, field: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.json()["results"].as_array().unwrap().iter().map(|result| text(&result[field])).collect()
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Another process makes the copy that is run: a file that any thread's fork still has open for writing cannot be.
    pub fn write_script(&self, name: &str, body: &str) {
        self.write("script", format!("#!/bin/sh\n{body}\n"));
        Run::of(self.program("cp").args(["script", name])).exits(0);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A program that runs here, with this folder as its home and next to nothing else in its environment.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", self.0.path()).env("PATH", std::env::var_os("PATH").unwrap());
        command.current_dir(self.0.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// llrefine with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

/// Waits for something that another process does.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A script for the real opt, except that a pipeline with `instcombine` in it then goes through a `sed` command.
pub fn buggy_opt(edit: &str) -> String {
    let opt = format!("'{}/opt' \"$@\"", llrefine_llvm::TOOLS);
    format!("case $* in *instcombine*) {opt} | sed '{edit}' ;; *) exec {opt} ;; esac")
}

/// Gives `increment` its wrong flag.
pub const ADD_NSW: &str = "s/add i8/add nsw i8/";
