//! `llrefine compare`: the same transforms under several semantics.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use clap::Args;
use llrefine_report::{Column, Comparison, Format, Idle, MOST_COLUMNS, Row, Status, Unusable};
use llrefine_semantics::{Registry, Semantics};
use rayon::prelude::*;

use super::Exit;
use super::collect::{ensure_found, nothing_to_check};
use super::cost::Study;
use super::options::{BlameFlags, CheckFlags, ConfigFlags, duration};
use super::output::OutputFlags;
use super::rerun::Rerun;
use super::walk::{self, Walk};
use crate::corpus::{self, Pipelines};
use crate::engine::Progress;
use crate::names::stem;

#[derive(Args)]
pub struct Arguments {
    /// Files and folders, as for gate
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Give each variant of this axis a column (repeatable: every combination)
    #[arg(long, value_delimiter = ',')]
    axis: Vec<String>,
    /// Give this semantics a column, or with --axis, vary it (repeatable)
    #[arg(long, value_name = "SPEC")]
    semantics: Vec<String>,
    /// Check every step of each pipeline, and count by pass the steps whose verdict each semantics changes
    #[arg(long)]
    each_pass: bool,
    /// Wall time for reducing the example of each cause of such a change
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0)]
    reduce_time: f64,
    /// Of a test's RUN lines, check only the one that starts on line N
    #[arg(long, value_name = "N", conflicts_with = "passes")]
    run_line: Option<usize>,
    /// Check only part I of N, counted from 1, as for gate
    #[arg(long, value_name = "I/N", value_parser = super::gate::shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    flags: CheckFlags,
    #[command(flatten)]
    output: OutputFlags,
}

/// The name and semantics of each column: every spec with every combination of the axes' variants.
fn columns(mut specs: Vec<String>, axes: &[String], registry: &Registry) -> Result<Vec<(String, Semantics)>> {
    let known = registry.axes();
    for name in axes {
        let axis = known.iter().find(|axis| axis.name == *name).with_context(|| {
            let names: Vec<_> = known.iter().map(|axis| axis.name.as_str()).collect();
            format!("--axis: unknown axis `{name}`; expected one of {}", names.join(", "))
        })?;
        let vary = |spec: &String| {
            let start = if spec.is_empty() { String::new() } else { format!("{spec},") };
            axis.variants.iter().map(move |variant| format!("{start}{name}={}", variant.name))
        };
        specs = specs.iter().flat_map(vary).take(MOST_COLUMNS + 1).collect();
    }
    ensure!(specs.len() <= MOST_COLUMNS, "compare takes at most {MOST_COLUMNS} semantics at once");
    let mut columns: Vec<(String, Semantics)> = Vec::new();
    for spec in specs {
        let semantics = registry.parse(&spec).context("--semantics")?;
        if columns.iter().all(|(_, earlier)| earlier.settings() != semantics.settings()) {
            columns.push((if spec.is_empty() { semantics.spec() } else { spec }, semantics));
        }
    }
    ensure!(columns.len() > 1, "compare needs two different semantics: give --axis AXIS, or --semantics twice");
    Ok(columns)
}

/// What one file adds to the matrix.
#[derive(Default)]
struct Part {
    /// Each with whether its source is `optnone`.
    rows: Vec<(Row, bool)>,
    unusable: Vec<Unusable>,
    reused: usize,
}

fn compare_file(walk: &Walk<'_>, semantics: &[Semantics], study: &Mutex<Study>, path: &Path, name: &str) -> Part {
    let mut part = Part::default();
    let several = |contents: &corpus::Contents| Ok(contents.transforms.len() > 1);
    part.unusable = walk.each_transform(path, several, |&several, transform| {
        let engine = &walk.session.engine;
        if let Some(pipeline) = transform.pipeline().filter(|_| engine.follows_passes(transform)) {
            let steps = engine.compare_steps(&transform.source, pipeline, semantics)?;
            let mut study = study.lock().expect("no thread panics with this lock");
            part.rows.extend(study.add(steps, transform, name).into_iter().map(|row| (row, false)));
            return Ok(());
        }
        let (_, columns) = engine.run(transform, semantics, &Progress::hidden())?;
        part.reused += columns.iter().flatten().filter(|outcome| outcome.reused).count();
        for (index, first) in columns[0].iter().enumerate() {
            let mut name = name.to_owned();
            if first.pair.source != "src" || columns[0].len() > 1 {
                name += &format!(" @{}", first.result.function);
            }
            name.extend(transform.passes().filter(|_| several).map(|passes| format!(" [{passes}]")));
            let results = columns.iter().map(|column| column[index].result.clone()).collect();
            let row = Row::new(name, transform.source.name.clone(), transform.passes(), results, first.listing.clone());
            part.rows.push((row, first.optnone));
        }
        Ok(())
    });
    part
}

/// Each file's stem, or its whole path where two share a stem.
fn short_names(files: &[PathBuf]) -> Vec<String> {
    let paths: Vec<_> = files.iter().map(|path| path.display().to_string()).collect();
    let mut uses = HashMap::<_, usize>::new();
    paths.iter().for_each(|path| *uses.entry(stem(path)).or_default() += 1);
    paths.iter().map(|path| if uses[stem(path)] == 1 { stem(path) } else { path }.to_owned()).collect()
}

pub fn run(arguments: Arguments, mut registry: Registry) -> Result<Exit> {
    let Arguments {
        paths,
        axis,
        semantics: mut specs,
        each_pass,
        reduce_time,
        run_line,
        shard,
        config,
        mut flags,
        output,
    } = arguments;
    let reduce_time = duration("--reduce-time", reduce_time)?;
    let rerun = Rerun::new(&flags, &config).switch("--each-pass", each_pass);
    let config = config.load(&mut registry)?;
    if specs.is_empty() {
        specs.push(config.semantics.clone().unwrap_or_default());
    }
    let (names, semantics): (Vec<_>, Vec<_>) = columns(specs, &axis, &registry)?.into_iter().unzip();
    flags.always_check_vacuity = true;
    let mut session =
        flags.start(BlameFlags { each_pass, save_reproducers: None }, &config, &registry, &semantics[0])?;
    let (index, count) = shard.unwrap_or((1, 1));
    session.engine.shard = (index, count);

    let (files, compiled) = walk::find(&paths, &session)?;
    output.prepare(&Format::MATRIX, walk::inputs(&files, &config, &session))?;
    let walk =
        Walk { session: &session, pipelines: Pipelines::new(flags.passes.as_deref(), run_line), rerun, compiled };
    let is_ours = |(at, path): &(usize, PathBuf)| at % count == index - 1 || walk.is_unit(path);
    let files: Vec<_> = files.into_iter().enumerate().filter(is_ours).map(|it| it.1).collect();
    let (progress, study) = (Progress::new("files"), Mutex::new(Study::new(&names)));
    progress.expect(files.len());
    let compare = |(path, name): (&PathBuf, String)| {
        let part = compare_file(&walk, &semantics, &study, path, &name);
        progress.advance();
        part
    };
    let parts: Vec<_> =
        session.threads.install(|| files.par_iter().zip(short_names(&files)).with_max_len(1).map(compare).collect());
    drop(progress);
    let mut all = Part::default();
    for part in parts {
        all.rows.extend(part.rows);
        all.unusable.extend(part.unusable);
        all.reused += part.reused;
    }
    ensure_found(&session.engine.functions.missing(), &all.unusable)?;
    let study = study.into_inner().expect("no thread panics with this lock");
    if all.rows.is_empty() && study.is_empty() {
        return Err(nothing_to_check(&all.unusable));
    }
    let mut idle = Idle::default();
    all.rows.iter().for_each(|(row, optnone)| idle.add(&row.results[0], *optnone));
    let rows = all.rows.into_iter().map(|(row, _)| row).collect();

    let columns =
        names.into_iter().zip(&semantics).map(|(name, semantics)| Column { name, settings: semantics.settings() });
    let matrix = Comparison::new(columns.collect(), rows, session.tool.clone(), session.settings_used());
    let mut matrix = Comparison { unusable: all.unusable, reused: all.reused, idle, ..matrix };
    session.threads.install(|| study.conclude(&mut matrix, &session.engine, &semantics, reduce_time))?;
    output.write(|format, palette, out| matrix.write(format, palette, out))?;

    // An incorrect cell is an answer to the question asked, not a failure.
    Ok(if matrix.unusable.iter().any(|file| file.status == Status::Failed) {
        Exit::BadInput
    } else if matrix.conclusion.undecided_rows.is_empty() {
        Exit::Success
    } else {
        Exit::Undecided
    })
}
