//! Runs `opt` as a child process, with arguments and never through a shell.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::scratch::Scratch;
use crate::input::Input;

/// Options that change the module as `opt` reads it, before any pass runs.
const READING_OPTIONS: [&str; 4] = ["mtriple", "data-layout", "denormal-fp-math", "denormal-fp-math-f32"];

/// What `opt` is to do to a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    /// Stands for it in reports and baselines.
    pub name: String,
    pub arguments: Vec<String>,
}

impl Pipeline {
    /// From the value of `--passes`.
    pub fn new(passes: &str) -> Self {
        Self { name: passes.to_owned(), arguments: vec![format!("-passes={passes}")] }
    }

    fn reading_options(&self) -> Vec<String> {
        let mut options = Vec::new();
        let mut arguments = self.arguments.iter();
        while let Some(argument) = arguments.next() {
            let name = argument.trim_start_matches('-').split('=').next().unwrap_or_default();
            if READING_OPTIONS.contains(&name) {
                options.push(argument.clone());
                options.extend(if argument.contains('=') { None } else { arguments.next().cloned() });
            }
        }
        options
    }
}

pub struct Opt {
    /// An absolute path, or a name to look up on `PATH`.
    pub program: PathBuf,
    /// Given to every run.
    pub arguments: Vec<String>,
    pub timeout: Duration,
}

impl Opt {
    /// The module that a pipeline makes.
    pub fn run(&self, source: &Input, pipeline: &Pipeline) -> Result<Input> {
        Ok(self.invoke(source, &pipeline.arguments)?.0)
    }

    /// Every pass that a pipeline such as `default<O2>` stands for.
    pub fn expand(&self, source: &Input, passes: &str) -> Result<String> {
        let flags = ["-print-pipeline-passes", "-disable-output", "-disable-verify"].map(str::to_owned);
        Ok(self.invoke(source, &[&Pipeline::new(passes).arguments[..], &flags].concat())?.0.text().into_owned())
    }

    /// The line in which it gives its version.
    pub fn version(&self) -> String {
        let said = self.invoke(&Input { name: String::new(), bytes: Vec::new() }, &["--version".to_owned()]);
        let said = said.map(|(output, _)| output.text().into_owned()).unwrap_or_default();
        said.lines().find(|line| line.contains("version")).unwrap_or("unknown version").trim().to_owned()
    }

    /// The source as `opt` read it. `opt` gives a module that has a triple but no data layout the triple's layout.
    pub fn as_read(&self, source: Arc<Input>, pipeline: &Pipeline, output: &Input) -> Result<Arc<Input>> {
        let options = pipeline.reading_options();
        let (before, after) = (source.text(), output.text());
        let mut target_lines = after.lines().filter(|line| line.starts_with("target "));
        if options.is_empty() && target_lines.all(|line| before.lines().any(|own| own.trim() == line)) {
            return Ok(source);
        }
        Ok(Arc::new(Input { name: source.name.clone(), ..self.invoke(&source, &options)?.0 }))
    }

    /// Returns the module that `opt` writes and a file of what it says on standard error.
    pub fn invoke(&self, source: &Input, arguments: &[String]) -> Result<(Input, File)> {
        // Some options write files of their own, and they must not land among the user's.
        let mut scratch = Scratch::new()?;
        let (mut input, mut output, mut log) = (scratch.file()?, scratch.file()?, scratch.file()?);
        input.write_all(&source.bytes).and_then(|()| input.rewind()).context("cannot write a temporary file")?;

        let mut command = Command::new(&self.program);
        command.args(&self.arguments).args(arguments).arg("-S").current_dir(scratch.path());
        command.stdin(input).stdout(output.try_clone()?).stderr(log.try_clone()?);
        let program = self.program.display();
        let status = scratch.run(&mut command, self.timeout);
        let Some(status) = status.with_context(|| format!("cannot run {program} (--opt names another opt)"))? else {
            bail!("{}: opt was stopped after {} s (see --opt-timeout)", source.name, self.timeout.as_secs_f64());
        };
        if !status.success() {
            bail!("{}: {program} failed ({status}){}", source.name, complaint(&mut log)?);
        }
        output.rewind().and_then(|()| log.rewind())?;
        let len = output.metadata()?.len();
        Ok((Input::read(format!("opt's output for {}", source.name), output, len)?, log))
    }
}

/// The first lines of the log, unless it is a dump of IR.
pub fn complaint(log: &mut File) -> Result<String> {
    let mut start = Vec::new();
    log.rewind().and_then(|()| log.take(1 << 11).read_to_end(&mut start))?;
    let start = String::from_utf8_lossy(&start);
    let lines: Vec<_> = start.lines().take_while(|line| !line.starts_with("*** IR ")).take(5).collect();
    Ok(if lines.is_empty() { String::new() } else { format!(": {}", lines.join("\n")) })
}
