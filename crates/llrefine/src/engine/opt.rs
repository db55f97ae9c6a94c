//! Runs `opt` as a child process, with arguments and never through a shell.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, Once, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};
use llrefine_llvm::MAJOR_VERSION;
use llrefine_report::printable;

use super::Pipeline;
use super::complaint::{complaint, portable};
use super::scratch::Scratch;
use crate::history::Records;
use crate::input::{Input, hash_part};

/// The first line of bitcode that has been turned into text.
const DISASSEMBLED: &str = "; The text of bitcode, from opt.\n";
/// How often a running `opt`'s log is looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Reads a file from an offset of its own, since the program that is writing the file shares its position.
struct Tail<'a>(&'a File, u64);

impl Read for Tail<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read_at(buffer, self.1).inspect(|&len| self.1 += len as u64)
    }
}

/// Options that change the module as `opt` reads it, before any pass runs.
const READING_OPTIONS: [&str; 4] = ["mtriple", "data-layout", "denormal-fp-math", "denormal-fp-math-f32"];

fn reading_options(arguments: &[String]) -> Vec<String> {
    let mut options = Vec::new();
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let name = argument.trim_start_matches('-').split('=').next().unwrap_or_default();
        if READING_OPTIONS.contains(&name) {
            options.push(argument.clone());
            options.extend(if argument.contains('=') { None } else { arguments.next().cloned() });
        }
    }
    options
}

/// `opt` ran, and gave no module.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {program} {what}")]
pub struct OptFailure {
    file: String,
    program: String,
    what: String,
    timed_out: bool,
}

impl OptFailure {
    /// What happened, in words that are the same wherever `opt` is.
    pub fn portable(&self) -> String {
        if self.timed_out {
            return "opt timed out".to_owned();
        }
        portable(&format!("opt {}", self.what.replace(&self.program, "opt")))
    }
}

pub struct Opt {
    /// An absolute path, unless it is a name that is not on `PATH`.
    pub program: PathBuf,
    /// Given to every run.
    pub arguments: Vec<String>,
    pub timeout: Duration,
    /// The configuration that chose the program, which may have come with a checkout.
    chosen_by: Option<PathBuf>,
    first_run: Once,
    about: OnceLock<String>,
    takes_recorder: OnceLock<bool>,
    backends: Mutex<HashMap<String, bool>>,
}

impl Opt {
    pub fn new(program: PathBuf, arguments: Vec<String>, timeout: Duration, chosen_by: Option<PathBuf>) -> Self {
        let (about, takes_recorder, backends) = Default::default();
        Self { program, arguments, timeout, chosen_by, first_run: Once::new(), about, takes_recorder, backends }
    }

    /// The program, if it has been run.
    pub fn used(&self) -> Option<String> {
        self.first_run.is_completed().then(|| self.program.display().to_string())
    }

    /// Tells it from another program, but not from a copy in another machine's checkout.
    pub fn digest(&self) -> String {
        let (mut hasher, path) = (blake3::Hasher::new(), self.program.canonicalize());
        let path = path.as_ref().unwrap_or(&self.program);
        hash_part(&mut hasher, path.file_name().unwrap_or_default().as_encoded_bytes());
        // A corpus of pairs needs no `opt`, so there may be none.
        let _ = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        hasher.finalize().to_string()
    }

    /// The module that a pipeline makes.
    pub fn run(&self, source: &Input, pipeline: &Pipeline) -> Result<Input> {
        Ok(self.invoke(source, &pipeline.arguments)?.0)
    }

    /// Every pass that a pipeline such as `default<O2>` stands for.
    pub fn expand(&self, source: &Input, passes: &str) -> Result<String> {
        let flags = ["-print-pipeline-passes", "-disable-output", "-disable-verify"].map(str::to_owned);
        Ok(self.invoke(source, &[&Pipeline::new(passes).arguments[..], &flags].concat())?.0.text().into_owned())
    }

    fn ask(&self, argument: String) -> Result<(Input, File)> {
        self.invoke(&Input { name: String::new(), bytes: Vec::new() }, &[argument])
    }

    /// What it answers to `--version`.
    pub fn about(&self) -> &str {
        self.about.get_or_init(|| self.ask("--version".into()).map(|it| it.0.text().into_owned()).unwrap_or_default())
    }

    /// The line in which it gives its version.
    pub fn version(&self) -> String {
        self.about().lines().find(|line| line.contains("version")).unwrap_or("unknown version").trim().to_owned()
    }

    /// The major version of its LLVM, if it says.
    pub fn release(&self) -> Option<u32> {
        if self.program.starts_with(llrefine_llvm::TOOLS) {
            return Some(MAJOR_VERSION);
        }
        self.about().split_once("LLVM version ")?.1.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
    }

    /// A module that llrefine can read. Bitcode becomes text, if this `opt` may know a later format than llrefine does.
    pub fn readable(&self, module: Input) -> Result<Input> {
        if !module.is_bitcode() || self.release().is_none_or(|release| release <= MAJOR_VERSION) {
            return Ok(module);
        }
        let text = self.invoke(&module, &[])?.0;
        Ok(Input { name: module.name, bytes: [DISASSEMBLED.as_bytes(), &text.bytes].concat() })
    }

    /// Whether [`Self::readable`] has changed a module.
    pub fn has_made(&self, module: &Input) -> bool {
        module.bytes.starts_with(DISASSEMBLED.as_bytes())
    }

    /// Whether it was built for an architecture. If not, it takes the triple with a warning at best.
    pub fn has_backend(&self, architecture: &str) -> bool {
        let is_silent = |(_, log): (Input, File)| log.metadata().is_ok_and(|log| log.len() == 0);
        let mut backends = self.backends.lock().expect("no thread panics with this lock");
        let probe = || self.ask(format!("-mtriple={architecture}")).is_ok_and(is_silent);
        *backends.entry(architecture.to_owned()).or_insert_with(probe)
    }

    /// The source as `opt` read it. `opt` gives a module that has a triple but no data layout the triple's layout.
    pub fn as_read(&self, source: Arc<Input>, pipeline: &Pipeline, output: &Input) -> Result<Arc<Input>> {
        let options = reading_options(&pipeline.arguments);
        let (before, after) = (source.text(), output.text());
        let mut target_lines = after.lines().filter(|line| line.starts_with("target "));
        let has_options = !options.is_empty() || !reading_options(&self.arguments).is_empty();
        if !has_options && target_lines.all(|line| before.lines().any(|own| own.trim() == line)) {
            return Ok(source);
        }
        Ok(Arc::new(Input { name: source.name.clone(), ..self.invoke(&source, &options)?.0 }))
    }

    /// Whether it can load the recorder, which only an `opt` of the same release as llrefine's LLVM can.
    pub fn takes_recorder(&self) -> bool {
        let probe = || {
            let (empty, mut records) = (Input { name: String::new(), bytes: Vec::new() }, Records::default());
            let mut has_record = false;
            let hear = |line: Option<&str>| {
                has_record |= line.and_then(|line| records.push(line)).is_some();
                Ok(false)
            };
            self.follow(&empty, &["-passes=no-op-module".to_owned()], true, hear).is_ok() && has_record
        };
        *self.takes_recorder.get_or_init(probe)
    }

    /// Returns the module that `opt` writes. Meanwhile `hear` takes each line of its standard error, and `None` whenever
    /// it has caught up, to which it answers whether it has found something else to do.
    pub fn follow(
        &self,
        source: &Input,
        arguments: &[String],
        with_recorder: bool,
        mut hear: impl FnMut(Option<&str>) -> Result<bool>,
    ) -> Result<Input> {
        let scratch = Scratch::new()?;
        let (log, mut arguments) = (scratch.file()?, arguments.to_vec());
        if with_recorder {
            let path = scratch.path().join("recorder.so");
            std::fs::write(&path, llrefine_llvm::RECORDER).context("cannot write a temporary file")?;
            arguments.push(format!("-load-pass-plugin={}", path.display()));
        }
        std::thread::scope(|scope| {
            let own = log.try_clone()?;
            let run = scope.spawn(|| self.invoke_in(scratch, source, &arguments, own));
            let (mut tail, mut line) = (BufReader::new(Tail(&log, 0)), Vec::new());
            loop {
                let has_ended = run.is_finished();
                while tail.read_until(b'\n', &mut line)? > 0 && line.pop_if(|last| *last == b'\n').is_some() {
                    hear(Some(&String::from_utf8_lossy(&line)))?;
                    line.clear();
                }
                if has_ended {
                    return Ok(run.join().expect("running a program does not panic")?.0);
                } else if !hear(None)? {
                    std::thread::sleep(POLL_INTERVAL);
                }
            }
        })
    }

    /// Returns the module that `opt` writes and a file of what it says on standard error.
    pub fn invoke(&self, source: &Input, arguments: &[String]) -> Result<(Input, File)> {
        let scratch = Scratch::new()?;
        let log = scratch.file()?;
        self.invoke_in(scratch, source, arguments, log)
    }

    /// Some options write files of their own, which land in the scratch folder and not among the user's.
    fn invoke_in(
        &self,
        mut scratch: Scratch,
        source: &Input,
        arguments: &[String],
        mut log: File,
    ) -> Result<(Input, File)> {
        let (mut input, mut output) = (scratch.file()?, scratch.file()?);
        input.write_all(&source.bytes).and_then(|()| input.rewind()).context("cannot write a temporary file")?;

        let mut command = Command::new(&self.program);
        command.args(&self.arguments).args(arguments).arg("-S").current_dir(scratch.path());
        command.stdin(input).stdout(output.try_clone()?).stderr(log.try_clone()?);
        let program = self.program.display().to_string();
        self.first_run.call_once(|| {
            if let Some(config) = &self.chosen_by {
                let note = format!("note: running {program} as opt, because {} says so", config.display());
                let _ = writeln!(io::stderr(), "{}", printable(&note));
            }
        });
        let status = scratch.run(&mut command, self.timeout);
        let status = status.with_context(|| format!("cannot run {program} (--opt names another opt)"))?;
        let what = match status {
            Some(status) if status.success() => {
                output.rewind().and_then(|()| log.rewind())?;
                let len = output.metadata()?.len();
                return Ok((Input::read(format!("opt's output for {}", source.name), output, len)?, log));
            }
            Some(status) => format!("failed ({status}){}", complaint(&mut log)?),
            None => format!("timed out: opt was stopped after {} s (see --opt-timeout)", self.timeout.as_secs_f64()),
        };
        Err(OptFailure { file: source.name.clone(), program, what, timed_out: status.is_none() }.into())
    }
}
