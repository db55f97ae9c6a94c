//! The flags that the checking commands share, and the session that they and `llrefine.toml` set up.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};
use llrefine_check::Shortcut;
use llrefine_report::{Settings, Tool};
use llrefine_semantics::{Registry, Semantics};

use super::preset::Chosen;
use crate::config::Config;
use crate::engine::{Cache, Engine, Opt, Pipeline};
use crate::project::Clang;
use crate::selection::Selection;
use crate::worker::{Limits, Pool};

const DEFAULT_TIMEOUT: f64 = 10.0;
/// With a budget the clock is only a backstop, and must not be what decides on a slow machine.
const DEFAULT_TIMEOUT_WITH_BUDGET: f64 = 300.0;
const DEFAULT_OPT_TIMEOUT: f64 = 120.0;
const DEFAULT_MEMORY_LIMIT: u64 = 4096;
const DEFAULT_CACHE_LIMIT: u64 = 512;
/// The time to seek repairs or a general form, as a multiple of the time for one check.
const TIMEOUTS_FOR_SEARCH: u32 = 6;
const MOST_SECONDS: f64 = 1e7;
const MOST_JOBS: usize = 1024;

#[derive(Args, Default)]
pub struct ConfigFlags {
    /// Read this file instead of ./llrefine.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Ignore ./llrefine.toml
    #[arg(long, conflicts_with = "config")]
    pub no_config: bool,
}

impl ConfigFlags {
    pub fn load(&self, registry: &mut Registry) -> Result<Config> {
        if self.no_config { Ok(Config::default()) } else { Config::load(self.config.as_deref(), registry) }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Checking")]
pub struct CheckFlags {
    /// Make each target by running opt with this pipeline
    #[arg(long, value_name = "PIPELINE", value_parser = Pipeline::parse_flag)]
    pub passes: Option<String>,
    /// Your own opt [default: that of the LLVM which llrefine was built with]
    #[arg(long, value_name = "PATH")]
    pub opt: Option<PathBuf>,
    /// Another argument for opt, with any path in it absolute (repeatable)
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub opt_arg: Vec<String>,
    /// Wall time for one run of opt [default: 120]
    #[arg(long, value_name = "SECONDS")]
    pub opt_timeout: Option<f64>,
    /// Your own Clang, for C, C++ and compile_commands.json [default: that of the LLVM which llrefine was built with]
    #[arg(long, value_name = "PATH")]
    pub clang: Option<PathBuf>,
    /// Another argument for Clang, after -O2, for a C or C++ file (repeatable)
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub clang_arg: Vec<OsString>,
    /// Check only this function: a name, a demangled name, or a glob (repeatable)
    #[arg(long, value_name = "NAME")]
    pub function: Vec<String>,
    /// Wall time for one function pair, all queries together [default: 10, or 300 with --budget]
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<f64>,
    /// Solver work for one function pair, in Z3's resource units. Unlike time, it is the same on every machine
    #[arg(long, value_name = "UNITS")]
    pub budget: Option<u64>,
    /// Iterations to explore where a loop cannot be proved
    #[arg(long, value_name = "N")]
    pub unroll: Option<u32>,
    /// Function pairs to check at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<usize>,
    /// Memory for one worker [default: 4096]
    #[arg(long, value_name = "MB")]
    pub memory_limit: Option<u64>,
    /// Assume that no input is undef
    #[arg(long)]
    pub no_undef_inputs: bool,
    /// Assume that no input is poison
    #[arg(long)]
    pub no_poison_inputs: bool,
    /// Keep results in this folder [default: ~/.cache/llrefine for gate, and none otherwise]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// Evict the least recently used results from a cache larger than this [default: 512]
    #[arg(long, value_name = "MB")]
    pub cache_limit: Option<u64>,
    /// Neither read nor write the cache
    #[arg(long, overrides_with = "cache")]
    pub no_cache: bool,
    /// Check again what the cache has as unknown
    #[arg(long)]
    pub retry_unknown: bool,
    /// Write every solver query to this folder as SMT-LIB
    #[arg(long, value_name = "DIR", help_heading = "Looking inside")]
    pub dump_smt: Option<PathBuf>,
    /// Report counters of the work done and the shortcuts taken
    #[arg(long, help_heading = "Looking inside")]
    pub stats: bool,
    /// Switch a shortcut off (repeatable)
    #[arg(long, value_name = "SHORTCUT", value_delimiter = ',', value_parser = shortcuts(), help_heading = "Looking inside")]
    pub disable: Vec<String>,
    /// Ask the solver, if need be, whether a proof is vacuous.
    #[arg(skip)]
    pub always_check_vacuity: bool,
}

#[derive(Args, Default)]
pub struct BlameFlags {
    /// Check every step of the pipeline, and name the first pass that breaks a function
    #[arg(long)]
    pub each_pass: bool,
    /// Save the source and target of each incorrect function in this folder
    #[arg(long, value_name = "DIR")]
    pub save_reproducers: Option<PathBuf>,
}

fn shortcuts() -> PossibleValuesParser {
    Shortcut::ALL.iter().map(|shortcut| PossibleValue::new(shortcut.name()).help(shortcut.about())).into()
}

pub fn duration(name: &str, seconds: f64) -> Result<Duration> {
    ensure!(
        seconds > 0.0 && seconds <= MOST_SECONDS,
        "{name} must be above 0 and at most {MOST_SECONDS} seconds, not {seconds}"
    );
    Ok(Duration::from_secs_f64(seconds))
}

/// The program that the user has chosen, or else the one that came with llrefine's LLVM.
fn llvm_tool(name: &str, chosen: Option<&PathBuf>) -> Result<PathBuf> {
    Ok(match chosen {
        Some(word) if word.components().count() == 1 => which::which(word).unwrap_or_else(|_| word.clone()),
        Some(path) => std::path::absolute(path).with_context(|| format!("--{name}"))?,
        None => Path::new(llrefine_llvm::TOOLS).join(name),
    })
}

/// What a command checks with.
pub struct Session {
    pub engine: Engine,
    pub clang: Clang,
    pub threads: rayon::ThreadPool,
    pub tool: Tool,
    pub settings: Settings,
}

impl Session {
    /// Makes a semantics the one that the report names.
    pub fn adopt(&mut self, Chosen { semantics, choice }: &Chosen) {
        let settings = &mut self.settings;
        (settings.spec, settings.spec_reason) = (choice.spec.clone(), choice.reason.clone());
        settings.semantics = semantics.settings();
    }

    /// When a search over one pair that starts now must end.
    pub fn deadline_for_search(&self) -> Instant {
        Instant::now() + Duration::from_secs_f64(self.settings.timeout) * TIMEOUTS_FOR_SEARCH
    }

    /// The settings for a report, which name `opt` once it has run.
    pub fn settings_used(&self) -> Settings {
        Settings { opt: self.engine.opt.used(), ..self.settings.clone() }
    }
}

impl CheckFlags {
    fn limits(&self, config: &Config, registry: &Registry) -> Result<Limits> {
        let budget = self.budget.or(config.budget);
        ensure!(budget != Some(0), "the budget must be above 0");
        let default_timeout = if budget.is_some() { DEFAULT_TIMEOUT_WITH_BUDGET } else { DEFAULT_TIMEOUT };
        let memory_limit = self.memory_limit.or(config.memory_limit).unwrap_or(DEFAULT_MEMORY_LIMIT);
        ensure!((1..=u32::MAX.into()).contains(&memory_limit), "the memory limit must be 1 to {} MB", u32::MAX);
        let mut disabled = self.disable.clone();
        disabled.sort();
        disabled.dedup();
        if let Some(folder) = &self.dump_smt {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        }
        Ok(Limits {
            timeout: duration("the timeout", self.timeout.or(config.timeout).unwrap_or(default_timeout))?,
            budget,
            unroll: self.unroll.or(config.unroll),
            memory_limit,
            undef_inputs: !self.no_undef_inputs && config.undef_inputs != Some(false),
            poison_inputs: !self.no_poison_inputs && config.poison_inputs != Some(false),
            disabled,
            dump_smt: self.dump_smt.clone().map(Into::into),
            stats: self.stats,
            always_check_vacuity: self.always_check_vacuity,
            attributes: registry.origins(),
        })
    }

    fn opt(&self, config: &Config) -> Result<Opt> {
        let program = llvm_tool("opt", self.opt.as_ref().or(config.opt.as_ref()))?;
        let timeout = duration("--opt-timeout", self.opt_timeout.unwrap_or(DEFAULT_OPT_TIMEOUT))?;
        let chosen_by = if self.opt.is_none() && config.opt.is_some() { config.path.clone() } else { None };
        Ok(Opt::new(program, self.opt_arg.clone(), timeout, chosen_by))
    }

    /// Starts the workers and threads. `semantics` is the one that the report names.
    pub fn start(
        &self,
        blame: BlameFlags,
        config: &Config,
        registry: &Registry,
        semantics: &Semantics,
    ) -> Result<Session> {
        let tool = Tool {
            llrefine: env!("CARGO_PKG_VERSION").to_owned(),
            llvm: llrefine_llvm::version(),
            z3: crate::solver_version()?,
        };
        let limits = self.limits(config, registry)?;
        let jobs = self.jobs.or(config.jobs);
        ensure!(jobs.is_none_or(|jobs| (1..=MOST_JOBS).contains(&jobs)), "the number of jobs must be 1 to {MOST_JOBS}");
        let functions: Vec<_> =
            self.function.iter().map(|name| name.strip_prefix('@').unwrap_or(name).to_owned()).collect();
        let opt = self.opt(config)?;
        let settings = Settings {
            spec: semantics.spec(),
            spec_reason: String::new(),
            semantics: semantics.settings(),
            timeout: limits.timeout.as_secs_f64(),
            budget: limits.budget,
            unroll: limits.unroll,
            memory_limit: limits.memory_limit,
            undef_inputs: limits.undef_inputs,
            poison_inputs: limits.poison_inputs,
            disabled: limits.disabled.clone(),
            functions: functions.clone(),
            passes: self.passes.clone(),
            opt: None,
            opt_arguments: opt.arguments.clone(),
            opt_timeout: Some(opt.timeout.as_secs_f64()),
            each_pass: blame.each_pass,
            allow: Vec::new(),
        };
        // A result from the cache would write no queries.
        let folder =
            self.cache.as_ref().or(config.cache.as_ref()).filter(|_| !self.no_cache && self.dump_smt.is_none());
        let cache_limit = self.cache_limit.or(config.cache_limit).unwrap_or(DEFAULT_CACHE_LIMIT);
        ensure!(cache_limit > 0, "the cache limit must be above 0; --no-cache switches the cache off");
        let engine = Engine {
            opt,
            cache: folder
                .map(|folder| Cache::new(folder, &tool, &limits, self.retry_unknown, cache_limit))
                .transpose()?,
            pool: Pool::new(registry, limits)?,
            functions: Selection::new(&functions),
            shard: (1, 1),
            wants_diffs: false,
            each_pass: blame.each_pass,
            reproducers: blame.save_reproducers,
        };
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).build()?;
        let (program, arguments) = (llvm_tool("clang", self.clang.as_ref())?, self.clang_arg.clone());
        let clang = Clang { program, arguments, timeout: engine.opt.timeout };
        Ok(Session { engine, clang, threads, tool, settings })
    }
}
