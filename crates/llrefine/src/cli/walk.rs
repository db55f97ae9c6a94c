//! Goes through the transforms of a corpus for `gate` and `compare`, and lists what cannot be used.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use llrefine_report::{Status, Unusable};

use super::options::Session;
use super::rerun::Rerun;
use crate::config::Config;
use crate::corpus::{self, Contents, Pipelines};
use crate::engine::{BadSource, OptFailure, Pipeline, Transform, portable};
use crate::names;
use crate::project::{self, Compilation, Unit};

/// Every file that a run over a corpus reads.
pub fn inputs(files: &[PathBuf], config: &Config, session: &Session) -> impl Iterator<Item = PathBuf> {
    let others = config.path.clone().into_iter().chain([session.engine.opt.program.clone()]);
    files.iter().flat_map(|file| corpus::with_partner(file)).chain(others)
}

pub struct Walk<'a> {
    pub session: &'a Session,
    pub pipelines: Pipelines<'a>,
    pub rerun: Rerun,
    pub compiled: Compiled,
}

/// The source files of compilation databases, each with its database and its first command there.
pub type Compiled = HashMap<PathBuf, (PathBuf, Option<Compilation>)>;

/// The files of a corpus, with the source files of each compilation database in its place.
pub fn find(paths: &[PathBuf], session: &Session) -> Result<(Vec<PathBuf>, Compiled)> {
    let (mut files, mut compiled) = (Vec::new(), Compiled::new());
    for path in corpus::find(paths)? {
        if !project::is_database(&path) {
            files.push(path);
            continue;
        }
        for (source, compilation) in project::read_database(&path, &session.clang.program)? {
            let known = compiled.entry(source.clone()).or_insert_with(|| (path.clone(), None));
            known.1 = known.1.take().or(compilation);
            files.push(source);
        }
    }
    files.sort();
    files.dedup();
    Ok((files, compiled))
}

impl Walk<'_> {
    /// What to give another run, for it to come to a file.
    pub fn origin<'p>(&'p self, path: &'p Path) -> &'p Path {
        self.compiled.get(path).map_or(path, |(database, _)| database)
    }

    /// Whether a file is a translation unit that goes through its own pipeline.
    pub fn is_unit(&self, path: &Path) -> bool {
        !matches!(self.pipelines, Pipelines::Passes(_))
            && (self.compiled.contains_key(path) || project::is_source(path) || Unit::is_in(path))
    }

    /// Reads a file and gives each of its transforms to `check`. Returns what could not be used.
    pub fn each_transform<T>(
        &self,
        path: &Path,
        prepare: impl FnOnce(&Contents) -> Result<T>,
        mut check: impl FnMut(&T, &Transform) -> Result<()>,
    ) -> Vec<Unusable> {
        let Session { engine, clang, .. } = self.session;
        let read = match self.compiled.get(path) {
            Some((_, compilation)) => corpus::compile(compilation.as_ref(), self.pipelines, engine),
            None => corpus::read(path, self.pipelines, clang, engine),
        };
        let (prepared, contents) = match read.and_then(|contents| Ok((prepare(&contents)?, contents))) {
            Ok(read) => read,
            Err(error) => return vec![self.broken(path, None, &error)],
        };
        let skipped = |cause| Unusable::skipped(path.display().to_string(), cause);
        let mut unusable: Vec<_> = contents.skipped.into_iter().map(skipped).collect();
        let mut failed = HashSet::new();
        for transform in &contents.transforms {
            let pipeline = transform.pipeline();
            // An `opt` that failed gives the next in its pipe nothing to read.
            if !pipeline.and_then(|it| it.earlier.as_ref()).is_some_and(|earlier| failed.contains(&earlier.name)) {
                match check(&prepared, transform) {
                    Ok(()) => continue,
                    Err(error) if error.is::<BadSource>() && pipeline.is_none_or(|it| it.earlier.is_none()) => {
                        unusable.push(self.broken(path, None, &error));
                        break;
                    }
                    Err(error) => unusable.push(self.broken(path, pipeline, &error)),
                }
            }
            failed.extend(transform.passes());
        }
        unusable
    }

    /// A file or pipeline that is broken, with a cause that does not repeat the file's name.
    fn broken(&self, path: &Path, pipeline: Option<&Pipeline>, error: &anyhow::Error) -> Unusable {
        let (file, cause) = (path.display().to_string(), format!("{error:#}"));
        let cause = cause.strip_prefix(&format!("{file}: ")).unwrap_or(&cause).to_owned();
        let failure = error.downcast_ref().map_or_else(
            || {
                let stem = names::stem(&file);
                let line = cause.replace(&path.with_file_name(stem).display().to_string(), stem);
                portable(line.lines().next().unwrap_or_default())
            },
            OptFailure::portable,
        );
        let given = if let Pipelines::Passes(passes) = self.pipelines { Some(Pipeline::new(passes)) } else { None };
        Unusable {
            passes: pipeline.map(|pipeline| pipeline.name.clone()),
            status: Status::Failed,
            failure: Some(failure),
            rerun: Some(self.rerun.gate(self.origin(path), pipeline.or(given.as_ref()), None)),
            ..Unusable::skipped(file, cause)
        }
    }
}
