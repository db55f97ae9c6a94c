//! The command line. A crate that adds variants to a [`Registry`] gets all of it by calling [`main`].

mod alive_tv;
mod cc;
mod check;
mod collect;
mod compare;
mod cost;
mod distinguish;
mod forms;
mod gate;
mod generalize;
mod merge;
mod options;
mod output;
mod preset;
mod reduce;
mod rerun;
mod run;
mod semantics;
mod walk;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use llrefine_report::{Comparison, Report, printable};
use llrefine_semantics::Registry;

use crate::{project, worker};

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    Incorrect = 1,
    BadInput = 2,
    Undecided = 3,
}

/// Proves that optimised LLVM IR refines the original, or finds an input on which it does not.
#[derive(Parser)]
#[command(name = "llrefine", version, args_override_self = true, max_term_width = 110)]
#[command(after_help = "Exit codes: 0 all correct, 1 something is incorrect, 2 bad usage or input, 3 the rest.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check one before/after pair
    Check(check::Arguments),
    /// Make the constants of a correct fold symbolic, and find its precondition
    #[command(alias = "generalise")]
    Generalize(generalize::Arguments),
    /// Check a corpus, for CI
    Gate(gate::Arguments),
    /// Run a compiler, and keep what its optimiser received for `gate`
    Cc(cc::Arguments),
    /// Check the same transforms under several semantics
    Compare(compare::Arguments),
    /// List the axes, variants and presets, each with its rule
    Semantics(semantics::Arguments),
    /// Find a small transform that one semantics allows and another forbids
    Distinguish(distinguish::Arguments),
    /// Shrink a miscompile or an incorrect pair, and write a bug report
    Reduce(reduce::Arguments),
    /// Run a function in the interpreter, and stop at the first undefined behavior
    Run(run::Arguments),
    /// Join the JSON reports of `gate --shard`
    Merge(merge::Arguments),
    /// Behave as alive-tv does, for existing scripts
    AliveTv,
    /// Print the JSON Schema of a report
    Schema {
        #[arg(default_value = "report")]
        document: Document,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages to a folder
    Man { folder: PathBuf },
}

#[derive(Clone, Copy, ValueEnum)]
enum Document {
    /// What check, gate and merge write
    Report,
    /// What compare writes
    Comparison,
}

/// Runs the command in the process's arguments.
///
/// Workers are copies of the current executable, so its `main` must build the same registry every time and do nothing
/// else before it calls this.
pub fn main(registry: Registry) -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let words: Vec<_> = arguments.iter().map(|word| word.to_str().unwrap_or_default()).collect();
    match words[..] {
        [_, worker::ARGUMENT, limit] if limit.parse::<u32>().is_ok() => {
            worker::serve(&registry, limit.parse().unwrap_or_default())
        }
        [_, ..] if Path::new(&arguments[0]).ends_with("alive-tv") => alive_tv::main(&registry, &arguments[1..]),
        [_, "alive-tv", ..] => alive_tv::main(&registry, &arguments[2..]),
        // `RUSTC_WRAPPER` has no room for a subcommand.
        [_, _, ..] if project::is_rustc(Path::new(&arguments[1])) => {
            finish(cc::run(cc::Arguments { units: None, command: arguments[1..].to_vec() }))
        }
        _ => finish(run(Arguments::parse_from(&arguments).command, registry)),
    }
}

fn finish(outcome: Result<ExitCode>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        complain(&error);
        ExitCode::from(Exit::BadInput as u8)
    })
}

fn run(command: Command, registry: Registry) -> Result<ExitCode> {
    let print = |write: &dyn Fn(&mut dyn Write) -> io::Result<()>| output::to_stdout(write).map(|()| Exit::Success);
    let exit = match command {
        Command::Cc(arguments) => return cc::run(arguments),
        Command::Check(arguments) => check::run(arguments, registry),
        Command::Generalize(arguments) => generalize::run(arguments, registry),
        Command::Gate(arguments) => gate::run(arguments, registry),
        Command::Compare(arguments) => compare::run(arguments, registry),
        Command::Semantics(arguments) => semantics::run(&arguments, registry),
        Command::Distinguish(arguments) => distinguish::run(&arguments, registry),
        Command::Reduce(arguments) => reduce::run(&arguments, registry),
        Command::Run(arguments) => run::run(&arguments, registry),
        Command::Merge(arguments) => merge::run(&arguments, registry),
        Command::AliveTv => unreachable!("its arguments follow other rules, so `main` takes it first"),
        Command::Schema { document: Document::Report } => print(&Report::write_schema),
        Command::Schema { document: Document::Comparison } => print(&Comparison::write_schema),
        Command::Man { folder } => {
            let written =
                std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(Arguments::command(), &folder));
            written.map(|()| Exit::Success).with_context(|| format!("cannot write to {}", folder.display()))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "llrefine", &mut script);
            print(&|out| out.write_all(&script))
        }
    };
    Ok(ExitCode::from(exit? as u8))
}

fn complain(error: &anyhow::Error) {
    let message = format!("{error:#}");
    let _ = writeln!(io::stderr(), "error: {}", message.lines().map(printable).collect::<Vec<_>>().join("\n"));
}
