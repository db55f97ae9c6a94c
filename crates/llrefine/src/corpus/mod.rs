//! Finds the files of a corpus, and the transforms in each.

mod expect;
mod features;
mod lit;
mod run_line;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use path_clean::PathClean;
use walkdir::WalkDir;

pub use expect::{Expectation, expectations};

use crate::engine::{Engine, Pipeline, Target, Transform};
use crate::input::{Input, hash_part};
use crate::names::{Role, is_module, partner};
use crate::project::{self, Clang, Compilation, Unit};
use crate::worker::{Pairing, Subject};

/// What one file holds.
#[derive(Default)]
pub struct Contents {
    /// Its source, and its target if that is a file too.
    pub modules: Vec<Arc<Input>>,
    pub transforms: Vec<Transform>,
    /// Why it, or one of its `RUN` lines, holds nothing for llrefine.
    pub skipped: Vec<String>,
}

/// Where the targets come from, for the files whose names do not say.
#[derive(Clone, Copy)]
pub enum Pipelines<'a> {
    Passes(&'a str),
    RunLines,
    /// The one on this line.
    RunLine(usize),
}

impl<'a> Pipelines<'a> {
    pub fn new(passes: Option<&'a str>, run_line: Option<usize>) -> Self {
        passes.map(Self::Passes).or(run_line.map(Self::RunLine)).unwrap_or(Self::RunLines)
    }
}

/// The files under some paths, sorted. A `.tgt` file is left out if its `.src` stands for it.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = BTreeSet::new();
    for root in paths {
        root.metadata().with_context(|| format!("cannot read {}", root.display()))?;
        let visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(visible) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) if entry.depth() == 0 || (entry.file_type().is_file() && is_module(entry.path())) => {
                    entry.into_path()
                }
                Ok(_) => continue,
                Err(error) if error.loop_ancestor().is_some() => continue,
                // Reading it fails again, and then it is listed with the cause.
                Err(error) => match error.path() {
                    Some(path) if is_module(path) || path.is_dir() => path.to_owned(),
                    _ => continue,
                },
            };
            // Cleaning `..` away could change which file a path through a link names.
            let path = if path.iter().any(|part| part == "..") { path } else { path.clean() };
            let source = if Role::of(&path) == Some(Role::Target) { partner(&path) } else { None };
            files.insert(source.filter(|source| partner(source).as_ref() == Some(&path)).unwrap_or(path));
        }
    }
    let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    ensure!(!files.is_empty(), "nothing to check: there is no .ll or .bc file in {}", names.join(", "));
    Ok(files.into_iter().collect())
}

/// The one or two files that a file of a corpus stands for.
pub fn with_partner(file: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    [Some(file.to_owned()), partner(file)].into_iter().flatten()
}

/// A digest of the names and contents of a corpus.
pub fn digest(files: &[PathBuf]) -> String {
    let mut hasher = blake3::Hasher::new();
    for file in files {
        hash_part(&mut hasher, file.as_os_str().as_encoded_bytes());
        for input in with_partner(file).filter_map(|path| Input::open(&path).ok()) {
            hash_part(&mut hasher, &input.bytes);
        }
    }
    hasher.finalize().to_string()
}

/// The pipeline of a unit that comes from a file. What could load code or write files must come from the user too.
fn vetted(mut unit: Unit, file: &str, engine: &Engine) -> Result<Pipeline> {
    unit.opt_arguments.retain(|word| !engine.opt.arguments.contains(word));
    if let Some(word) = unit.opt_arguments.iter().chain([&unit.passes]).find(|word| run_line::reaches_outside(word)) {
        bail!(
            "{file}: it is optimised with `{word}`, which could reach outside it; to allow that, give --opt-arg={word}"
        );
    }
    Ok(unit.pipeline())
}

/// Reads a module or compiles a source file. A translation unit comes with its pipeline.
pub fn open(path: &Path, clang: &Clang, engine: &Engine) -> Result<(Option<Pipeline>, Input)> {
    if project::is_source(path) {
        return clang.compile(path).map(|(unit, module)| (Some(unit.pipeline()), module));
    }
    let module = engine.opt.readable(Input::open(path)?)?;
    Ok((Unit::of(&module)?.map(|unit| vetted(unit, &module.name, engine)).transpose()?, module))
}

/// Compiles a file of a compilation database.
pub fn compile(compilation: Option<&Compilation>, pipelines: Pipelines<'_>, engine: &Engine) -> Result<Contents> {
    let Some(compilation) = compilation else {
        return Ok(Contents { skipped: vec!["its command optimises no C or C++".to_owned()], ..Contents::default() });
    };
    let (unit, module) = compilation.run(engine.opt.timeout)?;
    let pipeline = match pipelines {
        Pipelines::Passes(passes) => Pipeline::new(passes),
        _ => vetted(unit, &module.name, engine)?,
    };
    let source = Arc::new(module);
    let transforms = vec![Transform { source: source.clone(), target: Target::Passes(pipeline) }];
    Ok(Contents { modules: vec![source], transforms, skipped: Vec::new() })
}

/// Reads a file of a corpus.
pub fn read(path: &Path, pipelines: Pipelines<'_>, clang: &Clang, engine: &Engine) -> Result<Contents> {
    let (unit, module) = open(path, clang, engine)?;
    let open = |path: &Path| engine.opt.readable(Input::open(path)?).map(Arc::new);
    let (mut modules, mut skipped) = (vec![Arc::new(module)], Vec::new());
    let targets = match (if unit.is_some() { None } else { Role::of(path) }, pipelines) {
        (Some(Role::Both), _) => vec![Target::Within],
        (Some(Role::Source), _) => {
            modules.push(open(&partner(path).context("there is no .tgt file beside it")?)?);
            vec![Target::Module(modules[1].clone())]
        }
        (Some(Role::Target), _) => {
            modules.insert(0, open(&partner(path).context("there is no .src file beside it")?)?);
            vec![Target::Module(modules[1].clone())]
        }
        (None, Pipelines::Passes(passes)) => vec![Target::Passes(Pipeline::new(passes))],
        (None, _) if unit.is_some() => unit.into_iter().map(Target::Passes).collect(),
        (None, Pipelines::RunLines) => targets_of_test(&modules[0], None, engine, &mut skipped)?,
        (None, Pipelines::RunLine(line)) => targets_of_test(&modules[0], Some(line), engine, &mut skipped)?,
    };
    let transforms = targets.into_iter().map(|target| Transform { source: modules[0].clone(), target }).collect();
    Ok(Contents { modules, transforms, skipped })
}

/// The pipelines of a file's `RUN` lines, or failing those, the `@src` and `@tgt` that LLVM's parser finds in it.
fn targets_of_test(
    file: &Arc<Input>,
    only_line: Option<usize>,
    engine: &Engine,
    skipped: &mut Vec<String>,
) -> Result<Vec<Target>> {
    let text = file.comments();
    let mut commands = lit::directives(&text, "RUN:");
    if let Some(line) = only_line {
        commands.retain(|&(number, _)| number == line);
        ensure!(!commands.is_empty(), "no RUN line starts on line {line}");
    }
    if !commands.is_empty()
        && let Some(cause) = lit::excuse(&file.name, &text, &|feature| features::has(&engine.opt, feature))?
    {
        skipped.push(cause);
        return Ok(Vec::new());
    }
    let pipelines;
    (pipelines, *skipped) = run_line::pipelines(&commands);
    if !pipelines.is_empty() {
        return Ok(pipelines.into_iter().map(Target::Passes).collect());
    }
    let cause = match engine.pairs(&Subject::new(file.clone(), None, Pairing::src_and_tgt())) {
        Ok(pairs) if !pairs.is_empty() => return Ok(vec![Target::Within]),
        Ok(_) => "it has no `RUN: opt` line and no @src and @tgt, and --passes was not given".to_owned(),
        Err(error) if run_line::expects_invalid_ir(&commands) => format!("its RUN lines expect no valid IR: {error}"),
        Err(error) => return Err(error),
    };
    if skipped.is_empty() {
        skipped.push(cause);
    }
    Ok(Vec::new())
}
