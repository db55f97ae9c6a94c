//! `llrefine gate`: a corpus, for CI.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, ensure};
use clap::Args;
use llrefine_report::{Command, Entry, Format, Shard, Status, Unusable};
use llrefine_semantics::{Registry, Semantics};
use rayon::prelude::*;

use super::Exit;
use super::collect::{BaselineFlags, Collector, entries};
use super::options::{self, BlameFlags, CheckFlags, ConfigFlags, Session};
use super::output::OutputFlags;
use crate::config::Allowance;
use crate::corpus;
use crate::engine::{Progress, build_digest};

#[derive(Args)]
pub struct Arguments {
    /// Files and folders: *.srctgt.ll, *.src.ll with *.tgt.ll, tests with RUN lines, or any module with --passes
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A preset, axis=variant settings, or both, separated by commas [default: llvm-22]
    #[arg(long, value_name = "SPEC")]
    semantics: Option<String>,
    /// Let these through, although another verdict was expected
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    allow: Vec<Allowance>,
    /// Fail on these, although llrefine.toml allows them
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    deny: Vec<Allowance>,
    /// Check only part I of N, counted from 1. `llrefine merge` joins the JSON reports
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    baseline: BaselineFlags,
    #[command(flatten)]
    blame: BlameFlags,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    flags: CheckFlags,
    #[command(flatten)]
    output: OutputFlags,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers.filter(|(index, count)| (1..=*count).contains(index)).ok_or("expected I/N, with I from 1 to N")
}

fn default_cache() -> Option<PathBuf> {
    let home = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(home.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("llrefine"))
}

pub fn run(arguments: Arguments, mut registry: Registry) -> Result<Exit> {
    let Arguments { paths, semantics, allow, deny, shard, baseline, blame, config, flags, output } = arguments;
    ensure!(
        shard.is_none() || !baseline.update_baseline,
        "shards would overwrite each other's baseline: give --update-baseline to merge"
    );
    let mut config = config.load(&mut registry)?;
    config.cache = config.cache.or_else(default_cache);
    let semantics = options::semantics(semantics.as_deref(), &config, &registry)?;
    let baseline = baseline.open(&config)?;
    output.prepare(&Format::ALL)?;
    let mut session = flags.start(blame, &config, &registry, &semantics)?;
    let allowed: BTreeSet<_> = config.gate.allow.iter().chain(&allow).filter(|kind| !deny.contains(kind)).collect();
    session.settings.allow = allowed.into_iter().map(|kind| kind.name().to_owned()).collect();

    let files = corpus::find(&paths)?;
    let mut collector = Collector::new(Command::Gate, session.tool.clone(), session.settings.clone(), &output);
    collector.baseline = baseline;
    if let Some((index, count)) = shard {
        collector.report.shard = Some(Shard { index, count, corpus: corpus::digest(&files), build: build_digest()? });
    }
    let (index, count) = shard.unwrap_or((1, 1));
    let ours = files.iter().enumerate().skip(index - 1).step_by(count);
    let progress = Progress::new("files");
    progress.expect(ours.len());

    let collector = Mutex::new(collector);
    let gate_file = |(file_index, path): (usize, &PathBuf)| {
        let (entries, unusable) = check_file(&session, &registry, &semantics, file_index, path);
        let mut collector = collector.lock().expect("no thread panics with this lock");
        unusable.into_iter().for_each(|file| collector.add_unusable(file));
        progress.advance();
        entries.into_iter().try_for_each(|entry| collector.add(entry))
    };
    session.threads.install(|| ours.par_bridge().try_for_each(gate_file))?;
    drop(progress);
    collector.into_inner().expect("no thread panics with this lock").finish(&output)
}

/// A file that is broken, with a cause that does not repeat its name.
pub fn broken(path: &Path, error: &anyhow::Error) -> Unusable {
    let (file, cause) = (path.display().to_string(), format!("{error:#}"));
    let cause = cause.strip_prefix(&format!("{file}: ")).unwrap_or(&cause).to_owned();
    Unusable { file, cause, status: Status::Failed }
}

/// Reads a file of a corpus and gives each of its transforms to `check`. Returns what could not be used.
pub fn each_transform<T>(
    path: &Path,
    passes: Option<&str>,
    prepare: impl FnOnce(&corpus::Contents) -> Result<T>,
    mut check: impl FnMut(&T, &crate::engine::Transform) -> Result<()>,
) -> Vec<Unusable> {
    let read = corpus::read(path, passes).and_then(|contents| Ok((prepare(&contents)?, contents)));
    let (prepared, contents) = match read {
        Ok(read) => read,
        Err(error) => return vec![broken(path, &error)],
    };
    let skipped = |cause| Unusable { file: contents.source.name.clone(), cause, status: Status::Skipped };
    let mut unusable: Vec<_> = contents.skipped.iter().cloned().map(skipped).collect();
    let errors = contents.transforms.iter().filter_map(|transform| check(&prepared, transform).err());
    unusable.extend(errors.map(|error| broken(path, &error)));
    unusable.dedup();
    unusable
}

fn check_file(
    session: &Session,
    registry: &Registry,
    semantics: &Semantics,
    file_index: usize,
    path: &Path,
) -> (Vec<Entry>, Vec<Unusable>) {
    let mut found = Vec::new();
    let prepare = |contents: &corpus::Contents| corpus::expectations(&contents.source, registry, semantics);
    let unusable = each_transform(path, session.settings.passes.as_deref(), prepare, |expectations, transform| {
        let semantics: Vec<_> = expectations.iter().map(|expected| expected.semantics.clone()).collect();
        let outcomes = session.engine.run(transform, &semantics, &Progress::hidden())?;
        for (expected, outcomes) in expectations.iter().zip(outcomes) {
            found.extend(entries(transform, file_index, expected, outcomes));
        }
        Ok(())
    });
    (found, unusable)
}
