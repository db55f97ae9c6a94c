//! `llrefine run`: one function in the interpreter.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use llrefine_interpret::{
    Caller, Config, Datum, Ending, Host, Origin, Printer, Program, Rules, Run, Site, Stop, Traced, parse_scalar,
};
use llrefine_ir::{Function, Module, Type};
use llrefine_report::printable;
use llrefine_semantics::{Reading, Registry};

use super::Exit;
use super::options::ConfigFlags;
use super::preset::Chooser;
use crate::input::Input;

/// The most frames of a call stack that are shown.
const SHOWN_FRAMES: usize = 32;

#[derive(Args)]
#[command(
    after_help = "Exit codes: 0 the run is defined, 1 it has undefined behavior, 2 bad usage or input, 3 a limit \
                        or something that is not modelled."
)]
pub struct Arguments {
    /// A module, as text or bitcode, or - for standard input
    file: PathBuf,
    /// The function to run
    #[arg(long, value_name = "NAME", default_value = "main")]
    function: String,
    /// Its next argument, such as 7, -1.5, 0xff, true, null, @global, poison, undef or 1,2,3,4 (repeatable)
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// Presets and axis=variant settings, separated by commas [default: llvm-22]
    #[arg(long, value_name = "SPEC")]
    semantics: Option<String>,
    /// Make each choice, such as that of a freeze, at random from this seed [default: take the first alternative]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write each instruction and its result to standard error
    #[arg(long)]
    trace: bool,
    /// Instructions to run at most
    #[arg(long, value_name = "N", default_value_t = 1_000_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    max_steps: u64,
    /// Memory for the program's objects and stack, at about 20 bytes for each that it touches
    #[arg(long, value_name = "MB", default_value_t = 2048, value_parser = clap::value_parser!(u64).range(1..=1 << 32))]
    memory_limit: u64,
    #[command(flatten)]
    config: ConfigFlags,
}

struct Terminal<'m> {
    module: &'m Module,
    random: Option<fastrand::Rng>,
    out: BufWriter<Stdout>,
    log: BufWriter<io::Stderr>,
    /// The first failure to write the program's output.
    written: io::Result<()>,
}

impl Host for Terminal<'_> {
    fn choose(&mut self, count: usize) -> usize {
        self.random.as_mut().map_or(0, |random| random.usize(..count))
    }

    fn arbitrary(&mut self, _: Site, _: usize) -> u128 {
        self.random.as_mut().map_or(0, |random| random.u128(..))
    }

    fn traced(&mut self, step: &Traced<'_>) {
        let value = step.value.map_or_else(String::new, |value| format!("  ; {value}"));
        let line =
            format!("{}{}{value}", "  ".repeat(step.depth.min(SHOWN_FRAMES)), step.site.instruction(self.module).text);
        let _ = writeln!(self.log, "{}", printable(&line));
    }

    fn output(&mut self, stream: u8, bytes: &[u8]) {
        if stream == 2 {
            let _ = self.log.write_all(bytes);
        } else if self.written.is_ok() {
            self.written = self.out.write_all(bytes);
        }
    }
}

/// The lanes of all arguments in order.
fn parse_arguments(module: &Module, function: &Function, texts: &[String]) -> Result<Vec<Datum>> {
    let (name, wanted) = (&function.name, function.parameter_count);
    ensure!(
        texts.len() == wanted,
        "@{name} takes {wanted} arguments, and --arg gives {}: {}",
        texts.len(),
        function.header
    );
    let mut lanes = Vec::new();
    for (text, parameter) in texts.iter().zip(function.parameters()) {
        let is_mark = |it: char| it.is_whitespace() || "<>[]{}".contains(it);
        let parts: Vec<_> =
            text.split(',').map(|part| part.trim_matches(is_mark)).filter(|it| !it.is_empty()).collect();
        let (ty, count) = (&parameter.ty, parameter.ty.lane_count());
        let is_whole = matches!(parts[..], ["poison" | "undef"]) && count <= u16::MAX.into();
        ensure!(is_whole || parts.len() as u64 == count, "--arg {text}: {ty} has {count} values");
        for (part, ty) in parts.iter().cycle().zip(ty.lanes()) {
            let datum =
                parse_scalar(ty, part).with_context(|| format!("--arg {text}: `{part}` is not a value of {ty}"))?;
            let is_missing = |name| {
                !module.globals.contains_key(name)
                    && module.function(name).is_none()
                    && !module.aliases.contains_key(name)
            };
            ensure!(!part.strip_prefix('@').is_some_and(is_missing), "--arg {text}: the module has no {part}");
            lanes.push(datum);
        }
    }
    Ok(lanes)
}

/// How the run has ended, as lines for the user.
fn conclusion(module: &Module, function: &Function, run: &Run<'_>, arguments: &Arguments) -> (Exit, Vec<String>) {
    let place = |site: Site| {
        let function = site.function(module);
        format!(
            "@{}, block %{}: {}",
            function.name,
            function.blocks[site.block as usize].name,
            site.instruction(module).text
        )
    };
    let began = |origin: Origin| {
        let site = origin.site.map_or_else(String::new, |site| format!(" in {}", place(site)));
        [format!("  poison began{site}"), format!("    because {}", origin.cause.message)]
    };
    let (exit, heading, origin) = match &run.ending {
        Ending::Returns(value) => {
            let shown = Printer { memory: &run.memory, world: None }.value(&function.result, value);
            let heading = format!("@{} returns {shown}", function.name).trim_end().to_owned();
            return (
                Exit::Success,
                [heading]
                    .into_iter()
                    .chain(value.iter().find_map(|it| it.origin()).into_iter().flat_map(began))
                    .collect(),
            );
        }
        Ending::Unwinds(_) => return (Exit::Success, vec![format!("@{} unwinds", function.name)]),
        Ending::Stops(Stop::Exit(status)) => {
            return (Exit::Success, vec![format!("the program exits with status {status}")]);
        }
        Ending::Stops(Stop::Halt) => (Exit::Success, "the program aborts".to_owned(), None),
        Ending::Stops(Stop::Undefined(cause, origin)) => {
            (Exit::Incorrect, format!("undefined behavior: {}", cause.message), *origin)
        }
        Ending::Stops(Stop::Aliasing(cause)) => {
            (Exit::Incorrect, format!("undefined behavior: {}", cause.message), None)
        }
        Ending::Stops(Stop::Unmodelled(what)) => (Exit::Undecided, format!("not modelled: {what}"), None),
        Ending::Stops(Stop::Steps) => {
            (Exit::Undecided, format!("stopped by --max-steps {}", arguments.max_steps), None)
        }
        Ending::Stops(Stop::Memory) => {
            (Exit::Undecided, format!("stopped by --memory-limit {}", arguments.memory_limit), None)
        }
    };
    let frame = |(depth, &site)| format!("  {} {}", if depth == 0 { "in" } else { "called from" }, place(site));
    let mut lines: Vec<_> =
        [heading].into_iter().chain(run.stack.iter().take(SHOWN_FRAMES).enumerate().map(frame)).collect();
    lines.extend(run.stack.len().checked_sub(SHOWN_FRAMES + 1).map(|more| format!("  and {} more calls", more + 1)));
    lines.extend(origin.into_iter().flat_map(began));
    (exit, lines)
}

pub fn run(arguments: &Arguments, mut registry: Registry) -> Result<Exit> {
    let config = arguments.config.load(&mut registry)?;
    let chooser = Chooser::new(arguments.semantics.as_deref(), &config, &registry)?;
    let input = Input::open(&arguments.file)?;
    let module = llrefine_llvm::read(&input.bytes, &input.name)?;
    let name = arguments.function.strip_prefix('@').unwrap_or(&arguments.function);
    let Some(&index) = module.function_index.get(name).filter(|&&index| module.functions[index].is_definition()) else {
        bail!("{} does not define @{name}; choose a function with --function", input.name);
    };
    let semantics = chooser.for_modules([&input].into_iter(), None).unwrap_or(chooser.usual).semantics;
    let module = semantics.prepare(&module);
    let (function, reading) = (&module.functions[index], Reading::new(&semantics));
    let (rules, types) = (Rules::new(&reading), function.parameters().iter().map(|it| &it.ty).collect::<Vec<_>>());
    let takes_command_line =
        matches!(types[..], [Type::Int(32), Type::Ptr(0)] | [Type::Int(32), Type::Ptr(0), Type::Ptr(0)]);
    let mut lanes;
    let caller = if name == "main" && takes_command_line && arguments.arguments.is_empty() {
        Caller::Runtime(&input.name)
    } else {
        lanes = parse_arguments(&module, function, &arguments.arguments)?;
        lanes
            .iter_mut()
            .filter(|it| **it == Datum::Undef && rules.undef_is_poison())
            .for_each(|it| *it = Datum::Poison);
        Caller::Arguments(&lanes)
    };
    let (out, log) = (BufWriter::new(io::stdout()), BufWriter::new(io::stderr()));
    let mut terminal =
        Terminal { module: &module, random: arguments.seed.map(fastrand::Rng::with_seed), out, log, written: Ok(()) };
    let config = Config {
        steps: arguments.max_steps,
        memory: arguments.memory_limit << 20,
        covers_all: false,
        trace: arguments.trace,
        deadline: None,
    };
    let run = Program::new(&module).run(index, caller, &rules, config, &mut terminal);
    let (exit, lines) = conclusion(&module, function, &run, arguments);
    let written = terminal.written.and_then(|()| terminal.out.flush());
    for line in lines {
        let _ = writeln!(terminal.log, "{}", printable(&line));
    }
    let _ = terminal.log.flush();
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(exit),
    }
}
