//! `llrefine merge`: joins the reports of a gate's shards.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use llrefine_report::{Command, Format, Report, SCHEMA, Settings, Shard};
use llrefine_semantics::Registry;
use serde::Deserialize;

use super::Exit;
use super::collect::{BaselineFlags, Collector, ensure_found};
use super::options::ConfigFlags;
use super::output::OutputFlags;

#[derive(Args)]
pub struct Arguments {
    /// The JSON report of every shard
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    baseline: BaselineFlags,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    output: OutputFlags,
}

fn read(path: &Path) -> Result<(Report, Shard)> {
    #[derive(Deserialize)]
    struct Version {
        schema: u32,
    }

    let name = path.display();
    let open = || File::open(path).map(BufReader::new).with_context(|| format!("cannot read {name}"));
    let invalid = || format!("{name} is not a whole JSON report of llrefine gate");
    let Version { schema } = serde_json::from_reader(open()?).with_context(invalid)?;
    ensure!(schema == SCHEMA, "{name} has schema {schema}, but this llrefine reads schema {SCHEMA}");
    let mut report: Report = serde_json::from_reader(open()?).with_context(invalid)?;
    let shard = report.shard.take().filter(|shard| (1..=shard.count).contains(&shard.index));
    Ok((report, shard.with_context(|| format!("{name} is not the report of a run with --shard"))?))
}

/// What keeps two shards from being parts of one run.
fn mismatch(first: (&Report, &Shard), other: (&Report, &Shard)) -> Option<&'static str> {
    // Each shard's `opt` may be in its own checkout, or may not have had to run.
    let options = |report: &Report| Settings { opt: None, ..report.settings.clone() };
    let differences = [
        (first.1.count != other.1.count, "number of shards"),
        (first.1.corpus != other.1.corpus, "corpus"),
        (first.1.build != other.1.build || first.0.tool != other.0.tool, "build of llrefine"),
        (first.1.opt != other.1.opt, "opt"),
        (options(first.0) != options(other.0), "set of options"),
    ];
    differences.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what)
}

pub fn run(arguments: &Arguments, mut registry: Registry) -> Result<Exit> {
    let Arguments { reports, baseline, config, output } = arguments;
    let config = config.load(&mut registry)?;
    let baseline = baseline.open(&config)?;
    output.prepare(&Format::ALL, reports.iter().chain(&config.path).chain(baseline.iter().map(|it| &it.path)))?;
    let (report, first) = read(&reports[0])?;
    let mut collector = Collector::new(Command::Gate, report.tool.clone(), report.settings.clone(), output);
    collector.baseline = baseline;

    let (mut seen, mut missing_functions) = (BTreeMap::new(), first.missing_functions.clone());
    let shards = [Ok((report, first.clone()))].into_iter().chain(reports[1..].iter().map(|path| read(path)));
    for (path, read) in reports.iter().zip(shards) {
        let (report, shard) = read?;
        if let Some(what) = mismatch((&collector.report, &first), (&report, &shard)) {
            bail!("{} comes from a different {what} than {}", path.display(), reports[0].display());
        }
        if let Some(earlier) = seen.insert(shard.index, path) {
            bail!("shard {}/{} is repeated, in {} and {}", shard.index, shard.count, earlier.display(), path.display());
        }
        missing_functions.retain(|name| shard.missing_functions.contains(name));
        collector.report.settings.opt = collector.report.settings.opt.take().or(report.settings.opt);
        report.results.iter().try_for_each(|entry| collector.add(entry?))?;
        report.unusable.into_iter().for_each(|file| collector.add_unusable(file));
        collector.report.fixed.extend(report.fixed);
    }
    if let Some(missing) = (1..=first.count).find(|index| !seen.contains_key(index)) {
        bail!("shard {missing}/{} is missing: only {} of {0} reports were given", first.count, seen.len());
    }
    ensure_found(&missing_functions, &collector.report.unusable)?;
    collector.report.fixed.sort();
    collector.finish(output)
}
