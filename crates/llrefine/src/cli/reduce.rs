//! `llrefine reduce`: shrinks a module and a pipeline that miscompiles it, and writes a bug report.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use llrefine_check::{FunctionResult, Obligation, Verdict};
use llrefine_report::{Bug, count, printable};
use llrefine_semantics::{Registry, Semantics};
use llrefine_workbench::{minimise, pipeline};
use serde::{Deserialize, Serialize};

use super::Exit;
use super::options::{self, BlameFlags, CheckFlags, ConfigFlags, Session, duration};
use super::output::to_stdout;
use crate::engine::{Pipeline, Progress, Target, Transform, llvm_reduce};
use crate::files;
use crate::input::Input;

#[derive(Args)]
#[command(mut_arg("passes", |passes| passes.required(true)))]
pub struct Arguments {
    /// The module that the pipeline miscompiles: .ll, .bc, or - for standard input
    file: PathBuf,
    /// A preset, axis=variant settings, or both, separated by commas [default: llvm-22]
    #[arg(long, value_name = "SPEC")]
    semantics: Option<String>,
    /// Also save the reduced module here
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Your own llvm-reduce [default: that of the LLVM which llrefine was built with]
    #[arg(long, value_name = "PATH")]
    llvm_reduce: Option<PathBuf>,
    /// Wall time for llvm-reduce, after which the smallest module so far is reported
    #[arg(long, value_name = "SECONDS", default_value_t = 1800.0)]
    time_limit: f64,
    /// A failure and a module. llvm-reduce runs the whole command again with these, to ask if the one has the other.
    #[arg(long, hide = true, num_args = 2)]
    has_failure: Vec<OsString>,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    flags: CheckFlags,
}

/// What must stay the same, so that reduction does not drift to another bug.
#[derive(Serialize, Deserialize)]
struct Failure {
    function: String,
    obligation: Obligation,
    needs_undef: bool,
}

impl Failure {
    fn of(result: &FunctionResult) -> Option<Self> {
        let found = result.counterexample.as_ref()?;
        Some(Self { function: result.function.clone(), obligation: found.obligation, needs_undef: found.needs_undef })
    }

    fn is_in(&self, result: &FunctionResult) -> bool {
        Self::of(result).is_some_and(|it| it.obligation == self.obligation && (self.needs_undef || !it.needs_undef))
    }
}

struct Reducer {
    session: Session,
    semantics: Semantics,
}

impl Reducer {
    fn results(&self, source: &Arc<Input>, passes: &str) -> Result<Vec<FunctionResult>> {
        let transform = Transform { source: source.clone(), target: Target::Passes(Pipeline::new(passes)) };
        let run = || self.session.engine.run(&transform, std::slice::from_ref(&self.semantics), &Progress::hidden());
        Ok(self.session.threads.install(run)?.into_iter().flatten().map(|outcome| outcome.result).collect())
    }

    /// A candidate that `opt` refuses or crashes on does not have the failure.
    fn find(&self, failure: &Failure, source: &Arc<Input>, passes: &str) -> Option<FunctionResult> {
        self.results(source, passes).ok()?.into_iter().find(|result| failure.is_in(result))
    }

    /// Leaves out the passes that are not needed, and runs on the module those that only prepare it.
    fn shrink_pipeline(&self, failure: &Failure, mut source: Arc<Input>, passes: &str) -> Result<(Arc<Input>, String)> {
        let opt = &self.session.engine.opt;
        let fails = |source: &Arc<Input>, passes: &[pipeline::Pass]| {
            !passes.is_empty() && self.find(failure, source, &pipeline::print(passes)).is_some()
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

fn instructions(module: &Input) -> Result<usize> {
    let read = || llrefine_llvm::read(&module.bytes, &module.name);
    Ok(crate::on_big_stack(read)??.functions.iter().map(|function| function.instructions().count()).sum())
}

fn say(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

/// A module without the lines that name temporary files.
fn tidy(module: &Input) -> String {
    let text = module.text();
    let lines = text.lines().filter(|line| !line.starts_with("; ModuleID") && !line.starts_with("source_filename"));
    format!("{}\n", lines.collect::<Vec<_>>().join("\n").trim())
}

/// The shell commands that run `opt` on the reduced module, and that check what it does.
fn commands(arguments: &Arguments, session: &Session, passes: &str) -> Result<[String; 2]> {
    let (opt, settings) = (&session.engine.opt, &session.settings);
    let mut run = vec!["opt".to_owned()];
    run.extend(opt.arguments.iter().cloned().chain([format!("-passes={passes}"), "-S".into(), "reduced.ll".into()]));
    let mut check = Vec::from(["llrefine", "check", "reduced.ll", "--passes", passes].map(str::to_owned));
    let valued = [
        ("--opt", arguments.flags.opt.as_ref().map(|path| path.display().to_string())),
        ("--semantics", Some(settings.spec.clone())),
        ("--unroll", settings.unroll.map(|bound| bound.to_string())),
    ];
    let valued = valued.into_iter().chain(opt.arguments.iter().map(|argument| ("--opt-arg", Some(argument.clone()))));
    check.extend(valued.filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten());
    let join = |words: &[String]| shlex::try_join(words.iter().map(String::as_str));
    Ok([join(&run)?, join(&check)?])
}

/// The command that llvm-reduce is to run, less the module's name. The last `--passes` wins.
fn test_arguments(failure: &Failure, passes: &str) -> Result<Vec<OsString>> {
    let mut words: Vec<_> = std::env::args_os().skip(1).collect();
    // The file is not read again, and after `--` nothing more could be added.
    if let Some(end) = words.iter().position(|word| word == "--") {
        words.splice(end.., ["-".into()]);
    }
    let more =
        [&format!("--passes={passes}"), "--jobs=1", "--no-cache", "--has-failure", &serde_json::to_string(failure)?];
    words.extend(more.map(OsString::from));
    Ok(words)
}

pub fn run(arguments: &Arguments, mut registry: Registry) -> Result<Exit> {
    let config = arguments.config.load(&mut registry)?;
    let semantics = options::semantics(arguments.semantics.as_deref(), &config, &registry)?;
    let time_limit = duration("--time-limit", arguments.time_limit)?;
    let session = arguments.flags.start(BlameFlags::default(), &config, &registry, &semantics)?;
    let mut reducer = Reducer { session, semantics };
    let passes = arguments.flags.passes.as_deref().unwrap_or_default();

    if let [failure, module] = &arguments.has_failure[..] {
        let failure: Failure = serde_json::from_slice(failure.as_encoded_bytes())?;
        reducer.session.engine.functions = vec![failure.function.clone()];
        let found = reducer.find(&failure, &Arc::new(Input::open(Path::new(module))?), passes);
        return Ok(if found.is_some() { Exit::Success } else { Exit::Undecided });
    }

    let original = Arc::new(Input::open(&arguments.file)?);
    let results = reducer.results(&original, passes)?;
    let failure = results.iter().find_map(Failure::of).with_context(|| {
        let open = results.iter().filter(|result| result.verdict != Verdict::Correct);
        let open: String = open.map(|it| format!("\n  @{} is {}: {}", it.function, it.verdict, it.reason)).collect();
        format!("{}: nothing to reduce: no function was found to be incorrect{open}", original.name)
    })?;
    reducer.session.engine.functions = vec![failure.function.clone()];
    let before = instructions(&original)?;
    say(&format!("@{} is incorrect; shrinking the pipeline", failure.function));
    let (source, passes) = reducer.shrink_pipeline(&failure, original, passes)?;

    say(&format!("{passes} is enough; shrinking {}", count(instructions(&source)?, "instruction")));
    let program = arguments.llvm_reduce.clone().unwrap_or_else(|| Path::new(llrefine_llvm::TOOLS).join("llvm-reduce"));
    let (source, _) = reducer.session.engine.opt.invoke(&source, &[])?;
    let jobs = reducer.session.threads.current_num_threads();
    let (smallest, finished) = llvm_reduce(&program, &source, &test_arguments(&failure, &passes)?, jobs, time_limit)?;
    if !finished {
        say("warning: llvm-reduce was stopped at --time-limit, so the module may not be minimal");
    }
    let source = Arc::new(Input { name: "reduced.ll".to_owned(), bytes: tidy(&smallest).into_bytes() });
    let result = reducer.find(&failure, &source, &passes);
    let result =
        result.context("the reduced module no longer fails: opt is not deterministic, or --timeout is too short")?;

    let Reducer { session, .. } = reducer;
    let [opt_command, check_command] = commands(arguments, &session, &passes)?;
    let bug = Bug {
        target: tidy(&session.engine.opt.run(&source, &Pipeline::new(&passes))?),
        opt_version: session.engine.opt.version(),
        instructions: (before, instructions(&source)?),
        source: source.text().into_owned(),
        result,
        tool: session.tool,
        settings: session.settings,
        passes,
        opt_command,
        check_command,
    };
    to_stdout(|out| bug.write(out))?;
    arguments.output.iter().try_for_each(|path| files::write(path, |out| out.write_all(&source.bytes)))?;
    Ok(Exit::Success)
}
