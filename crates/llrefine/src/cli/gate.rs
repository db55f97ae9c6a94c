//! `llrefine gate`: a corpus, for CI.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, ensure};
use clap::Args;
use llrefine_report::{Command, Entry, Format, Shard, Status, Unusable};
use llrefine_semantics::Registry;
use rayon::prelude::*;

use super::Exit;
use super::collect::{BaselineFlags, Collector, ensure_found, entries};
use super::options::{BlameFlags, CheckFlags, ConfigFlags};
use super::output::OutputFlags;
use super::preset::{Chooser, Chosen};
use super::rerun::Rerun;
use super::walk::{self, Walk};
use crate::baseline::Baseline;
use crate::config::Allowance;
use crate::corpus::{self, Pipelines};
use crate::engine::{Digests, Progress, build_digest};

#[derive(Args)]
pub struct Arguments {
    /// Files and folders: *.srctgt.ll, *.src.ll with *.tgt.ll, tests with RUN lines, the units of `llrefine cc`, C
    /// and C++ files, compile_commands.json, or any module with --passes
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A preset, axis=variant settings, or both, separated by commas [default: that of the LLVM which opt or the syntax shows, or else llvm-22]
    #[arg(long, value_name = "SPEC")]
    semantics: Option<String>,
    /// Of a test's RUN lines, check only the one that starts on line N
    #[arg(long, value_name = "N", conflicts_with_all = ["passes", "shard"])]
    run_line: Option<usize>,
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

pub fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers.filter(|(index, count)| (1..=*count).contains(index)).ok_or("expected I/N, with I from 1 to N")
}

fn default_cache() -> Option<PathBuf> {
    let home = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(home.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("llrefine"))
}

pub fn run(arguments: Arguments, mut registry: Registry) -> Result<Exit> {
    let Arguments { paths, semantics, run_line, allow, deny, shard, baseline, blame, config, flags, output } =
        arguments;
    ensure!(
        shard.is_none() || !baseline.update_baseline,
        "shards would overwrite each other's baseline: give --update-baseline to merge"
    );
    let rerun = Rerun::new(&flags, &config).with("--semantics", &semantics).switch("--each-pass", blame.each_pass);
    let rerun = rerun.with("--deny", deny.iter().map(|kind| kind.name()));
    let mut config = config.load(&mut registry)?;
    config.cache = config.cache.or_else(default_cache);
    let chooser = Chooser::new(semantics.as_deref(), &config, &registry)?;
    let baseline = baseline.open(&config)?;
    let mut session = flags.start(blame, &config, &registry, &chooser.usual.semantics)?;
    let runs_opt = flags.passes.is_some() || flags.opt.is_some();
    let chosen =
        runs_opt.then(|| chooser.for_opt(&session.engine.opt)).flatten().unwrap_or_else(|| chooser.usual.clone());
    session.adopt(&chosen);
    let allowed: BTreeSet<_> = config.gate.allow.iter().chain(&allow).filter(|kind| !deny.contains(kind)).collect();
    session.settings.allow = allowed.into_iter().map(|kind| kind.name().to_owned()).collect();

    let (index, count) = shard.unwrap_or((1, 1));
    (session.engine.shard, session.engine.wants_diffs) = ((index, count), output.wants_html());

    let (files, compiled) = walk::find(&paths, &session)?;
    let inputs = walk::inputs(&files, &config, &session).chain(baseline.as_ref().map(|it| it.path.clone()));
    let inputs = inputs.chain(compiled.values().map(|(database, _)| database.clone()));
    output.prepare(&Format::ALL, inputs)?;
    let walk =
        Walk { session: &session, pipelines: Pipelines::new(flags.passes.as_deref(), run_line), rerun, compiled };
    let gate = Gate { walk, registry: &registry, chooser, chosen };
    let mut collector = Collector::new(Command::Gate, session.tool.clone(), session.settings.clone(), &output);
    collector.baseline = baseline;
    if let Some((index, count)) = shard {
        let (corpus, build, opt) = (corpus::digest(&files), build_digest()?, Some(session.engine.opt.digest()));
        collector.report.shard = Some(Shard { index, count, corpus, build, opt, missing_functions: Vec::new() });
    }
    // Every shard has a part of each translation unit.
    let owns = |file_index| file_index % count == index - 1;
    let ours: Vec<_> = files.iter().enumerate().filter(|&(at, path)| owns(at) || gate.walk.is_unit(path)).collect();
    if count > 1 && ours.iter().any(|(_, path)| gate.walk.is_unit(path)) {
        collector.baseline.iter_mut().for_each(Baseline::expect_parts_of_files);
    }
    let progress = Progress::new("files");
    progress.expect(ours.len());

    let collector = Mutex::new(collector);
    let gate_file = |(file_index, path): (usize, &PathBuf)| {
        let (entries, unusable) = gate.check_file(file_index, path);
        let mut collector = collector.lock().expect("no thread panics with this lock");
        if owns(file_index) {
            unusable.into_iter().for_each(|file| collector.add_unusable(file));
        }
        progress.advance();
        entries.into_iter().try_for_each(|entry| collector.add(entry))
    };
    session.threads.install(|| ours.into_iter().par_bridge().try_for_each(gate_file))?;
    drop(progress);
    let mut collector = collector.into_inner().expect("no thread panics with this lock");
    let report = &mut collector.report;
    report.settings = session.settings_used();
    match &mut report.shard {
        Some(shard) => shard.missing_functions = session.engine.functions.missing(),
        None => ensure_found(&session.engine.functions.missing(), &report.unusable)?,
    }
    collector.finish(&output)
}

struct Gate<'a> {
    walk: Walk<'a>,
    registry: &'a Registry,
    chooser: Chooser<'a>,
    /// The semantics that the report names.
    chosen: Chosen,
}

impl Gate<'_> {
    fn check_file(&self, file_index: usize, path: &Path) -> (Vec<Entry>, Vec<Unusable>) {
        let (mut found, file) = (Vec::new(), path.display().to_string());
        let prepare = |it: &corpus::Contents| {
            let own = self.chooser.for_transforms(&it.transforms, &self.walk.session.engine.opt);
            let own = own.filter(|it| it.choice.spec != self.chosen.choice.spec);
            let expectations =
                corpus::expectations(&it.modules, self.registry, &own.as_ref().unwrap_or(&self.chosen).semantics)?;
            Ok((expectations, own.map(|it| it.choice)))
        };
        let unusable = self.walk.each_transform(path, prepare, |(expectations, preset), transform| {
            let semantics: Vec<_> = expectations.iter().map(|expected| expected.semantics.clone()).collect();
            let (subject, outcomes) = self.walk.session.engine.run(transform, &semantics, &Progress::hidden())?;
            let mut digests = None;
            for (expected, outcomes) in expectations.iter().zip(outcomes) {
                let pairs: Vec<_> = outcomes.iter().map(|outcome| outcome.pair.clone()).collect();
                for (mut entry, pair) in entries(transform, file_index, expected, outcomes).into_iter().zip(pairs) {
                    entry.preset = preset.clone().filter(|_| expected.spec.is_none());
                    if entry.file != file {
                        (entry.file, entry.line) = (file.clone(), None);
                    }
                    if entry.status == Status::Failed {
                        entry.rerun =
                            Some(self.walk.rerun.gate(self.walk.origin(path), transform.pipeline(), Some(pair.name())));
                        if digests.is_none() {
                            digests = Some(Digests::of(&subject)?);
                        }
                        entry.digest = digests.as_mut().map(|digests| digests.pair(&pair));
                    }
                    found.push(entry);
                }
            }
            Ok(())
        });
        (found, unusable)
    }
}
