//! Finds the files of a corpus, and the transforms in each.

mod expect;
mod run_line;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use path_clean::PathClean;
use walkdir::WalkDir;

pub use expect::{Expectation, expectations};

use crate::engine::{Pipeline, Target, Transform};
use crate::input::{Input, hash_part};

/// What one file holds.
pub struct Contents {
    pub source: Arc<Input>,
    pub transforms: Vec<Transform>,
    /// Why it, or one of its `RUN` lines, holds nothing for llrefine.
    pub skipped: Vec<String>,
}

/// A file's name without its folder and the endings that say what it holds.
pub fn stem(file: &str) -> &str {
    let name = file.rsplit('/').next().unwrap_or(file);
    let strip =
        |name, endings: &[&str]| endings.iter().find_map(|ending| str::strip_suffix(name, ending)).unwrap_or(name);
    strip(strip(name, &[".ll", ".bc"]), &[".srctgt", ".src"])
}

/// The `src` of `a.src.ll`.
fn role(path: &Path) -> Option<&str> {
    Path::new(path.file_stem()?).extension()?.to_str()
}

/// The file with the same name and another role, in text or bitcode.
fn partner(path: &Path, role: &str) -> Option<PathBuf> {
    let with_role = path.with_extension("").with_extension(role).into_os_string();
    let extensions = if path.extension()? == "bc" { [".bc", ".ll"] } else { [".ll", ".bc"] };
    let named = |extension: &str| PathBuf::from_iter([[with_role.as_os_str(), extension.as_ref()].join("".as_ref())]);
    extensions.into_iter().map(named).find(|path| path.exists())
}

/// The files under some paths, sorted. A `.tgt` file is left out if its `.src` stands for it.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = BTreeSet::new();
    let is_module = |path: &Path| path.extension().is_some_and(|extension| extension == "ll" || extension == "bc");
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
            files.insert(partner(&path, "src").filter(|_| role(&path) == Some("tgt")).unwrap_or(path));
        }
    }
    let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    ensure!(!files.is_empty(), "nothing to check: there is no .ll or .bc file in {}", names.join(", "));
    Ok(files.into_iter().collect())
}

/// A digest of the names and contents of a corpus.
pub fn digest(files: &[PathBuf]) -> String {
    let mut hasher = blake3::Hasher::new();
    for file in files {
        hash_part(&mut hasher, file.as_os_str().as_encoded_bytes());
        let target = partner(file, "tgt").filter(|_| role(file) == Some("src"));
        for input in [file].into_iter().chain(&target).filter_map(|path| Input::open(path).ok()) {
            hash_part(&mut hasher, &input.bytes);
        }
    }
    hasher.finalize().to_string()
}

/// Whether textual IR defines functions named as a source and a target are.
pub fn holds_src_and_tgt(module: &Input) -> bool {
    let names = llrefine_llvm::definition_lines(&module.bytes);
    names.keys().any(|name| name.strip_prefix("src").is_some_and(|suffix| names.contains_key(&format!("tgt{suffix}"))))
}

/// Reads a file of a corpus. `passes` is for the files that are not already a source and a target.
pub fn read(path: &Path, passes: Option<&str>) -> Result<Contents> {
    let source = Arc::new(Input::open(path)?);
    let mut skipped = Vec::new();
    let targets = match (role(path), passes) {
        (Some("srctgt"), _) => vec![Target::Within],
        (Some("src"), _) => {
            let target = partner(path, "tgt").context("there is no .tgt file beside it")?;
            vec![Target::Module(Arc::new(Input::open(&target)?))]
        }
        (Some("tgt"), _) => bail!("there is no .src file beside it"),
        (_, Some(passes)) => vec![Target::Passes(Pipeline::new(passes))],
        (_, None) => {
            let pipelines;
            (pipelines, skipped) = run_line::pipelines(&source.text());
            if pipelines.is_empty() && skipped.is_empty() && holds_src_and_tgt(&source) {
                vec![Target::Within]
            } else {
                pipelines.into_iter().map(Target::Passes).collect()
            }
        }
    };
    if targets.is_empty() && skipped.is_empty() {
        skipped.push("it has no `RUN: opt` line and no @src and @tgt, and --passes was not given".to_owned());
    }
    let transforms = targets.into_iter().map(|target| Transform { source: source.clone(), target }).collect();
    Ok(Contents { source, transforms, skipped })
}
