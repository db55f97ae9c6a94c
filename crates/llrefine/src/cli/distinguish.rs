//! `llrefine distinguish`: a small transform that tells two semantics apart.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Args;
use llrefine_check::Pair;
use llrefine_report::{SCHEMA, count, printable};
use llrefine_semantics::{Registry, Semantics};
use llrefine_workbench::Checker;
use llrefine_workbench::distinguish::{Bounds, Search, Witness, search};

use super::Exit;
use super::options::{BlameFlags, CheckFlags, ConfigFlags, duration};
use super::output::to_stdout;
use crate::config::Config;
use crate::engine::{Engine, Progress};
use crate::files;

/// A function of three instructions that takes longer than this will make no good witness.
const SECONDS_FOR_ONE: f64 = 2.0;

#[derive(Args)]
pub struct Arguments {
    /// A preset, axis=variant settings, or both, separated by commas
    #[arg(value_name = "SPEC")]
    one: String,
    /// The other semantics
    #[arg(value_name = "SPEC")]
    other: String,
    /// Stop at the first witness, whichever semantics allows it
    #[arg(long)]
    first: bool,
    /// The most instructions, attributes and chosen operands in a function
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=4))]
    max_size: u8,
    /// Wall time for the whole search
    #[arg(long, value_name = "SECONDS", default_value_t = 30.0)]
    time_limit: f64,
    /// Transforms to check at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
    /// Also save the witnesses in this folder, as only-first.srctgt.ll and only-second.srctgt.ll
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// What to write to standard output
    #[arg(long, default_value = "text", value_parser = ["text", "json"])]
    format: String,
    #[command(flatten)]
    config: ConfigFlags,
}

/// A witness as a file that `gate` takes.
/// `gate` also checks it under its own semantics, which is `usual` unless that is one of the two.
fn file(engine: &Engine, witness: &Witness, [allows, forbids]: [&str; 2], usual: Option<&Semantics>) -> Result<String> {
    let Witness { module, reason } = witness;
    let mut lines = format!(
        "; Under {forbids}, {}.\n; EXPECT({allows}): correct\n; EXPECT({forbids}): incorrect\n",
        printable(reason)
    );
    if let Some(usual) = usual {
        let pair = Pair { source: "src".to_owned(), target: "tgt".to_owned() };
        let results = Checker::check(engine, std::slice::from_ref(module), &pair, std::slice::from_ref(usual))?;
        lines.extend(results.iter().flatten().map(|it| format!("; EXPECT({}): {}\n", usual.spec(), it.verdict)));
    }
    Ok(format!("{lines}\n{module}"))
}

fn extent(found: &Search) -> String {
    let undecided = match found.undecided.values().sum::<usize>() {
        0 => String::new(),
        number => format!(", {number} of them undecided"),
    };
    format!("{}{undecided}, including all up to size {}", count(found.transforms, "transform"), found.complete_size)
}

fn text(found: &Search, files: &[Option<String>], specs: &[String; 2], out: &mut dyn Write) -> io::Result<()> {
    let parts = files.iter().enumerate().map(|(side, file)| match file {
        Some(file) => file.clone(),
        None => {
            let (allows, forbids) = (&specs[side], &specs[1 - side]);
            format!("; Nothing was found that {allows} allows and {forbids} forbids\n; among {}.\n", extent(found))
        }
    });
    // This is the marker that LLVM's split-file looks for.
    let parts = parts.zip(NAMES).map(|(part, name)| format!(";--- {name}\n{part}"));
    write!(out, "{}", parts.collect::<Vec<_>>().join("\n"))
}

const NAMES: [&str; 2] = ["only-first.srctgt.ll", "only-second.srctgt.ll"];

pub fn run(arguments: &Arguments, mut registry: Registry) -> Result<Exit> {
    let portable = registry.clone();
    let config = arguments.config.load(&mut registry)?;
    let semantics = [registry.parse(&arguments.one)?, registry.parse(&arguments.other)?];
    ensure!(
        semantics[0].spec() != semantics[1].spec(),
        "the two semantics are the same: both are {}",
        semantics[0].spec()
    );
    // A preset from llrefine.toml is spelt out, so that a witness means the same anywhere.
    let specs = [(&arguments.one, &semantics[0]), (&arguments.other, &semantics[1])].map(|(spec, semantics)| {
        let is_portable = !spec.is_empty() && !spec.contains(char::is_whitespace) && portable.parse(spec).is_ok();
        if is_portable { spec.clone() } else { semantics.spec() }
    });
    let deadline = Instant::now() + duration("--time-limit", arguments.time_limit)?;
    let flags = CheckFlags {
        jobs: arguments.jobs.or(config.jobs),
        timeout: Some(SECONDS_FOR_ONE),
        always_check_vacuity: true,
        ..CheckFlags::default()
    };
    let session = flags.start(BlameFlags::default(), &Config::default(), &registry, &semantics[0])?;

    let bounds = Bounds { size: arguments.max_size.into(), deadline, first: arguments.first };
    let progress = Progress::new("functions");
    let found =
        session.threads.install(|| search(&session.engine, &semantics, bounds, |done, all| progress.set(done, all)))?;
    drop(progress);

    let usual = super::preset::Chooser::new(None, &config, &registry)?.usual.semantics;
    let usual = semantics.iter().all(|it| it.settings() != usual.settings()).then_some(&usual);
    let [first, second] = [0, 1].map(|side| {
        let witness = found.witnesses[side].as_ref();
        witness.map(|it| file(&session.engine, it, [&specs[side], &specs[1 - side]], usual)).transpose()
    });
    let files = [first?, second?];
    to_stdout(|out| match arguments.format.as_str() {
        "json" => {
            let Search { complete_size, transforms, undecided, .. } = &found;
            let document = serde_json::json!({
                "schema": SCHEMA, "semantics": specs, "witnesses": files,
                "complete_size": complete_size, "transforms": transforms, "undecided": undecided,
            });
            writeln!(out, "{document:#}")
        }
        _ => text(&found, &files, &specs, out),
    })?;
    for (folder, (name, file)) in
        arguments.save.iter().flat_map(|it| std::iter::repeat(it).zip(NAMES.iter().zip(&files)))
    {
        if let Some(file) = file {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
            files::write(&folder.join(name), |out| out.write_all(file.as_bytes()))?;
        }
    }
    Ok(if files.iter().any(Option::is_some) { Exit::Success } else { Exit::Undecided })
}
