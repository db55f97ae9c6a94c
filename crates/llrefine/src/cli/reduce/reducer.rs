//! Shrinks a pipeline and modules while they keep a failure.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use llrefine_check::FunctionResult;
use llrefine_report::printable;
use llrefine_semantics::Semantics;
use llrefine_workbench::{minimise, pipeline};
use serde::{Deserialize, Serialize};

use super::failure::Failure;
use crate::cli::options::Session;
use crate::engine::{Outcome, Pipeline, Progress, Scratch, Target, Transform, llvm_reduce};
use crate::input::Input;
use crate::selection::Selection;

/// The part that the module being shrunk plays.
#[derive(Serialize, Deserialize)]
pub enum Role {
    /// It goes through these passes.
    Input(String),
    Both,
    SourceOf(PathBuf),
    TargetOf(PathBuf),
}

/// What `llvm-reduce` asks of each candidate, by running llrefine again.
#[derive(Serialize, Deserialize)]
pub struct Question {
    failure: Failure,
    role: Role,
    /// With those of a `RUN` line, which the command line lacks.
    opt_arguments: Vec<String>,
    each_pass: bool,
}

pub struct Reducer {
    pub session: Session,
    pub semantics: Semantics,
    pub llvm_reduce: PathBuf,
}

pub fn say(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

pub fn with_passes(source: &Arc<Input>, passes: &str) -> Transform {
    Transform { source: source.clone(), target: Target::Passes(Pipeline::new(passes)) }
}

/// A module without the lines that name temporary files.
pub fn tidy(module: &Input) -> String {
    let text = module.text();
    let lines = text.lines().filter(|line| !line.starts_with("; ModuleID") && !line.starts_with("source_filename"));
    format!("{}\n", lines.collect::<Vec<_>>().join("\n").trim())
}

impl Reducer {
    pub fn outcomes(&self, transform: &Transform) -> Result<Vec<Outcome>> {
        let run = || self.session.engine.run(transform, std::slice::from_ref(&self.semantics), &Progress::hidden());
        Ok(self.session.threads.install(run)?.1.remove(0))
    }

    /// A candidate that `opt` refuses or crashes on does not have the failure.
    pub fn find(&self, failure: &Failure, transform: &Transform) -> Option<FunctionResult> {
        self.outcomes(transform).ok()?.into_iter().map(|outcome| outcome.result).find(|result| failure.is_in(result))
    }

    pub fn answer(
        &mut self,
        Question { failure, role, opt_arguments, each_pass }: Question,
        candidate: &Path,
    ) -> Result<bool> {
        self.session.engine.functions = Selection::only(&failure.function);
        self.session.engine.each_pass = each_pass;
        self.session.engine.opt.arguments = opt_arguments;
        let open = |path: &Path| Input::open(path).map(Arc::new);
        let transform = match role {
            Role::Input(passes) => with_passes(&open(candidate)?, &passes),
            Role::Both => Transform { source: open(candidate)?, target: Target::Within },
            Role::SourceOf(target) => Transform { source: open(candidate)?, target: Target::Module(open(&target)?) },
            Role::TargetOf(source) => Transform { source: open(&source)?, target: Target::Module(open(candidate)?) },
        };
        Ok(self.find(&failure, &transform).is_some())
    }

    /// Has `llvm-reduce` shrink textual IR, and gives the result a name.
    pub fn shrink(
        &self,
        failure: &Failure,
        role: Role,
        module: &Input,
        name: &str,
        deadline: Instant,
    ) -> Result<Arc<Input>> {
        let (opt_arguments, each_pass) = (self.session.engine.opt.arguments.clone(), self.session.engine.each_pass);
        let question = serde_json::to_string(&Question { failure: failure.clone(), role, opt_arguments, each_pass })?;
        let mut test: Vec<_> = std::env::args_os().skip(1).collect();
        // The files are not read again, and after `--` nothing more could be added.
        if let Some(end) = test.iter().position(|word| word == "--") {
            test.splice(end.., ["-".into()]);
        }
        test.extend(["--jobs=1", "--no-cache", "--has-failure", &question].map(OsString::from));
        let (jobs, time) = (self.session.threads.current_num_threads(), deadline - Instant::now());
        let (smallest, finished) = llvm_reduce(&self.llvm_reduce, module, &test, jobs, time)?;
        if !finished {
            say("warning: llvm-reduce was stopped at --time-limit, so the module may not be minimal");
        }
        Ok(Arc::new(Input { name: name.to_owned(), bytes: tidy(&smallest).into_bytes() }))
    }

    /// Shrinks the source of two modules and then the target, each against the other.
    pub fn shrink_sides(
        &self,
        failure: &Failure,
        [source, target]: [Input; 2],
        deadline: Instant,
    ) -> Result<Transform> {
        let scratch = Scratch::new()?;
        let keep = |module: &Input| {
            let path = scratch.path().join("other.ll");
            std::fs::write(&path, &module.bytes).map(|()| path).context("cannot write a temporary file")
        };
        let source = self.shrink(failure, Role::SourceOf(keep(&target)?), &source, "reduced.src.ll", deadline)?;
        let target = self.shrink(failure, Role::TargetOf(keep(&source)?), &target, "reduced.tgt.ll", deadline)?;
        Ok(Transform { source, target: Target::Module(target) })
    }

    /// Leaves out the passes that are not needed, and runs on the module those that only prepare it.
    pub fn shrink_pipeline(
        &self,
        failure: &Failure,
        mut source: Arc<Input>,
        passes: &str,
    ) -> Result<(Arc<Input>, String)> {
        let opt = &self.session.engine.opt;
        let fails = |source: &Arc<Input>, passes: &[pipeline::Pass]| {
            !passes.is_empty() && self.find(failure, &with_passes(source, &pipeline::print(passes))).is_some()
        };
        let written = pipeline::parse(passes);
        // LLVM's spelling of a pipeline does not always run as the pipeline does.
        let expanded = opt.expand(&source, passes).ok().map(|text| pipeline::parse(&text));
        let expanded = expanded.filter(|expanded| expanded.len() > written.len());
        let mut passes =
            minimise(expanded.filter(|it| fails(&source, it)).unwrap_or(written), |it| Ok(fails(&source, it)))?;
        while let [first, rest @ ..] = &passes[..] {
            let prepared = opt.run(&source, &Pipeline::new(&pipeline::print(std::slice::from_ref(first))));
            match prepared.map(|it| Arc::new(Input { name: source.name.clone(), ..it })) {
                Ok(prepared) if fails(&prepared, rest) => (source, passes) = (prepared, rest.to_vec()),
                _ => break,
            }
        }
        Ok((source, pipeline::print(&passes)))
    }
}
