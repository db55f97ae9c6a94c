//! `llrefine reduce`: shrinks a miscompile or an incorrect pair, and writes a bug report.

mod failure;
mod reducer;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use llrefine_check::Verdict;
use llrefine_report::{Bug, Miscompile, count, shell_command};
use llrefine_semantics::Registry;

use self::failure::Failure;
use self::reducer::{Reducer, Role, say, tidy, with_passes};
use super::options::{BlameFlags, CheckFlags, ConfigFlags, Session, duration};
use super::output::to_stdout;
use super::preset::Chooser;
use super::{Exit, check};
use crate::corpus::{self, Contents, Pipelines};
use crate::engine::{Target, Transform};
use crate::files;
use crate::history::PASS_MANAGER;
use crate::input::Input;
use crate::selection::Selection;

#[derive(Args)]
pub struct Arguments {
    /// The module that --passes miscompiles, a test with RUN lines, or a pair: .ll, .bc, or - for standard input
    file: PathBuf,
    /// The target module, for a pair in two files
    #[arg(conflicts_with_all = ["passes", "run_line"])]
    target: Option<PathBuf>,
    /// Take the RUN line that starts on line N [default: the first that miscompiles]
    #[arg(long, value_name = "N", conflicts_with = "passes")]
    run_line: Option<usize>,
    /// A preset, axis=variant settings, or both, separated by commas [default: that of the LLVM which opt or the syntax shows, or else llvm-22]
    #[arg(long, value_name = "SPEC")]
    semantics: Option<String>,
    /// Also save the reduced module here. For two modules, NAME.ll stands for NAME.src.ll and NAME.tgt.ll
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Your own llvm-reduce [default: that of the LLVM which llrefine was built with]
    #[arg(long, value_name = "PATH")]
    llvm_reduce: Option<PathBuf>,
    /// Wall time for llvm-reduce, after which the smallest module so far is reported
    #[arg(long, value_name = "SECONDS", default_value_t = 1800.0)]
    time_limit: f64,
    /// A question and a module. llvm-reduce runs the whole command again with these, for each candidate.
    #[arg(long, hide = true, num_args = 2)]
    has_failure: Vec<OsString>,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    flags: CheckFlags,
}

fn transforms(Arguments { file, target, run_line, flags, .. }: &Arguments, session: &Session) -> Result<Contents> {
    if target.is_none() && flags.passes.is_none() {
        return corpus::read(file, Pipelines::new(None, *run_line), &session.clang, &session.engine);
    }
    let transform = check::transform(session, file, target.as_deref(), flags.passes.as_deref())?;
    Ok(Contents { transforms: vec![transform], ..Contents::default() })
}

/// The first transform that has an incorrect function, and that function's failure.
fn first_failure<'c>(
    Arguments { file, .. }: &Arguments,
    Contents { transforms, skipped, .. }: &'c Contents,
    reducer: &Reducer,
) -> Result<(&'c Transform, Failure)> {
    let (engine, mut causes) = (&reducer.session.engine, skipped.clone());
    let is_alone = transforms.len() == 1;
    for transform in transforms {
        let outcomes = match reducer.outcomes(transform) {
            Ok(outcomes) => outcomes,
            Err(error) if is_alone => return Err(error),
            Err(error) => {
                causes.push(format!("{error:#}"));
                continue;
            }
        };
        let missing = engine.functions.missing();
        ensure!(missing.is_empty(), "{}: no pair has a function named @{}", file.display(), missing.join(" or @"));
        if let Some(failure) = outcomes.iter().find_map(|it| Failure::of(it, transform.pipeline().is_none())) {
            return Ok((transform, failure));
        }
        let open = outcomes.iter().map(|it| &it.result).filter(|result| result.verdict != Verdict::Correct);
        causes.extend(open.map(|it| format!("@{} is {}: {}", it.function, it.verdict, it.reason)));
    }
    let causes: String = causes.iter().map(|cause| format!("\n  {cause}")).collect();
    bail!("{}: nothing to reduce: no function was found to be incorrect{causes}", file.display())
}

fn modules(transform: &Transform) -> Vec<&Arc<Input>> {
    match &transform.target {
        Target::Module(target) => vec![&transform.source, target],
        Target::Within | Target::Passes(_) => vec![&transform.source],
    }
}

fn instructions(transform: &Transform) -> Result<usize> {
    let count = |module: &Arc<Input>| {
        let module = crate::on_big_stack(|| llrefine_llvm::read(&module.bytes, &module.name))??;
        Ok(module.functions.iter().map(|function| function.instructions().count()).sum::<usize>())
    };
    modules(transform).into_iter().map(count).sum()
}

fn shrink(reducer: &mut Reducer, failure: &Failure, transform: &Transform, time_limit: Duration) -> Result<Transform> {
    let as_text = |module: &Input| {
        let text = crate::on_big_stack(|| llrefine_llvm::print(&module.bytes, &module.name))??;
        anyhow::Ok(Input { name: module.name.clone(), bytes: text.into_bytes() })
    };
    let Transform { source, target } = transform;
    match target {
        Target::Within => {
            let source =
                reducer.shrink(failure, Role::Both, &as_text(source)?, "reduced.ll", Instant::now() + time_limit)?;
            Ok(Transform { source, target: Target::Within })
        }
        Target::Module(target) => {
            reducer.shrink_sides(failure, [as_text(source)?, as_text(target)?], Instant::now() + time_limit)
        }
        Target::Passes(pipeline) => {
            let source = reducer.session.engine.source_of(source, pipeline)?;
            let (passes, others) = pipeline.split();
            let passes = passes.with_context(|| format!("`{}` has no -passes to shrink", pipeline.name))?;
            reducer.session.engine.opt.arguments.extend(others);
            let (source, passes) = reducer.shrink_pipeline(failure, source, &passes)?;
            let size = count(instructions(&with_passes(&source, &passes))?, "instruction");
            say(&format!("{passes} is enough; shrinking {size}"));
            let (source, _) = reducer.session.engine.opt.invoke(&source, &[])?;
            let role = Role::Input(passes.clone());
            Ok(with_passes(
                &reducer.shrink(failure, role, &source, "reduced.ll", Instant::now() + time_limit)?,
                &passes,
            ))
        }
    }
}

fn miscompile(session: &Session, reduced: &Transform, pass: Option<String>) -> Result<Option<Miscompile>> {
    let (opt, Some(pipeline)) = (&session.engine.opt, reduced.pipeline()) else { return Ok(None) };
    let arguments = opt.arguments.iter().chain(&pipeline.arguments).map(String::as_str);
    Ok(Some(Miscompile {
        passes: pipeline.name.clone(),
        pass: pass.filter(|pass| pass != PASS_MANAGER),
        command: shell_command(["opt"].into_iter().chain(arguments).chain(["-S", &reduced.source.name])),
        version: opt.version(),
        target: tidy(&opt.run(&reduced.source, pipeline)?),
    }))
}

/// The shell command that shows the counterexample.
fn check_command(arguments: &Arguments, session: &Session, reduced: &Transform) -> String {
    let settings = &session.settings;
    let mut words = vec!["llrefine".to_owned(), "check".to_owned()];
    words.extend(modules(reduced).iter().map(|module| module.name.clone()));
    let valued = [
        ("--passes", reduced.passes()),
        ("--opt", arguments.flags.opt.as_ref().map(|path| path.display().to_string())),
        ("--semantics", Some(settings.spec.clone())),
        ("--unroll", settings.unroll.map(|bound| bound.to_string())),
    ];
    let opt_arguments = session.engine.opt.arguments.iter().map(|argument| ("--opt-arg", Some(argument.clone())));
    words.extend(
        valued.into_iter().chain(opt_arguments).filter_map(|(flag, it)| Some([flag.to_owned(), it?])).flatten(),
    );
    words.extend(session.engine.each_pass.then(|| "--each-pass".to_owned()));
    shell_command(words)
}

pub fn run(arguments: &Arguments, mut registry: Registry) -> Result<Exit> {
    let config = arguments.config.load(&mut registry)?;
    let chooser = Chooser::new(arguments.semantics.as_deref(), &config, &registry)?;
    let semantics = chooser.usual.semantics.clone();
    let time_limit = duration("--time-limit", arguments.time_limit)?;
    let session = arguments.flags.start(BlameFlags::default(), &config, &registry, &semantics)?;
    let llvm_reduce =
        arguments.llvm_reduce.clone().unwrap_or_else(|| Path::new(llrefine_llvm::TOOLS).join("llvm-reduce"));
    let mut reducer = Reducer { session, semantics, llvm_reduce };
    if let [question, module] = &arguments.has_failure[..] {
        let found = reducer.answer(serde_json::from_slice(question.as_encoded_bytes())?, Path::new(module))?;
        return Ok(if found { Exit::Success } else { Exit::Undecided });
    }

    let transforms = transforms(arguments, &reducer.session)?;
    let chosen = chooser.for_transforms(&transforms.transforms, &reducer.session.engine.opt).unwrap_or(chooser.usual);
    reducer.session.adopt(&chosen);
    reducer.semantics = chosen.semantics;
    // A fault that is lost in a whole pipeline may show in one step.
    let (original, failure) = first_failure(arguments, &transforms, &reducer).or_else(|error| {
        let has_more_to_try = |it: &Transform| it.pipeline().is_some_and(|pipeline| !pipeline.is_of_unit);
        reducer.session.engine.each_pass = transforms.transforms.iter().any(has_more_to_try);
        let again = reducer.session.engine.each_pass.then(|| first_failure(arguments, &transforms, &reducer));
        again.and_then(Result::ok).ok_or(error)
    })?;
    reducer.session.engine.each_pass = reducer.session.engine.follows_passes(original);
    let outputs: Vec<_> = match (&arguments.output, &original.target) {
        (Some(path), Target::Module(_)) => ["src.ll", "tgt.ll"].map(|ending| path.with_extension(ending)).into(),
        (path, _) => path.iter().cloned().collect(),
    };
    let inputs = corpus::with_partner(&arguments.file).chain(arguments.target.clone()).chain(config.path);
    files::keep_apart(outputs.iter().map(PathBuf::as_path), inputs)?;
    reducer.session.engine.functions = Selection::only(&failure.function);
    say(&format!("@{} is incorrect; shrinking it", failure.function));
    let reduced = shrink(&mut reducer, &failure, original, time_limit)?;
    let result = reducer.find(&failure, &reduced);
    let result =
        result.context("the reduced module no longer fails: opt is not deterministic, or --timeout is too short")?;

    let check_command = check_command(arguments, &reducer.session, &reduced);
    reducer.session.engine.each_pass = true;
    let blamed = reducer.outcomes(&reduced).unwrap_or_default().into_iter().find(|it| failure.is_in(&it.result));
    let session = &reducer.session;
    let bug = Bug {
        modules: modules(&reduced).iter().map(|module| (module.name.clone(), module.text().into_owned())).collect(),
        miscompile: miscompile(session, &reduced, blamed.and_then(|outcome| outcome.pass))?,
        check_command,
        result,
        instructions: (instructions(original)?, instructions(&reduced)?),
        tool: session.tool.clone(),
        settings: session.settings_used(),
    };
    to_stdout(|out| bug.write(out))?;
    for (path, module) in outputs.iter().zip(modules(&reduced)) {
        files::write(path, |out| out.write_all(&module.bytes))?;
    }
    Ok(Exit::Success)
}
