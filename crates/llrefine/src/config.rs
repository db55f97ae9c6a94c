//! `llrefine.toml`: a team's defaults, attributes and named presets. A flag overrides it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use llrefine_semantics::Registry;
use serde::Deserialize;

use crate::definitions::Attribute;
use crate::input::read_text;

const VERSION: u32 = 1;
const FILE_NAME: &str = "llrefine.toml";

/// What a gate may let through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Allowance {
    Bounded,
    Unknown,
    Unsupported,
    Unusable,
    /// A function in which only a known fault of LLVM's fails
    Gap,
}

impl Allowance {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bounded => "bounded",
            Self::Unknown => "unknown",
            Self::Unsupported => "unsupported",
            Self::Unusable => "unusable",
            Self::Gap => "gap",
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The file that it was read from.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    version: Option<u32>,
    pub semantics: Option<String>,
    pub timeout: Option<f64>,
    pub budget: Option<u64>,
    pub unroll: Option<u32>,
    pub jobs: Option<usize>,
    pub memory_limit: Option<u64>,
    pub undef_inputs: Option<bool>,
    pub poison_inputs: Option<bool>,
    pub opt: Option<PathBuf>,
    pub cache: Option<PathBuf>,
    pub cache_limit: Option<u64>,
    pub gate: Gate,
    presets: toml::Table,
    attributes: BTreeMap<String, Attribute>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gate {
    pub allow: Vec<Allowance>,
    pub baseline: Option<PathBuf>,
}

impl Config {
    /// Reads the named file, or else the one in the current folder if there is one, and registers what it defines.
    pub fn load(path: Option<&Path>, registry: &mut Registry) -> Result<Self> {
        let Some(path) = path.or(Some(Path::new(FILE_NAME)).filter(|path| path.exists())) else {
            return Ok(Self::default());
        };
        let text = read_text(path)?;
        let config = Self::parse(&text, path.parent().unwrap_or(path), registry);
        Ok(Self { path: Some(path.to_owned()), ..config.with_context(|| path.display().to_string())? })
    }

    fn parse(text: &str, folder: &Path, registry: &mut Registry) -> Result<Self> {
        let mut config: Self = toml::from_str(text)?;
        let version = config.version.unwrap_or(VERSION);
        ensure!(version == VERSION, "this llrefine reads version {VERSION} of the file, not version {version}");
        // An alias may stand for an attribute with a condition, and a preset may name either.
        let mut attributes: Vec<_> = config.attributes.iter().collect();
        attributes.sort_by_key(|it| it.1.is_alias());
        for (name, attribute) in attributes {
            attribute.register(name, registry).with_context(|| format!("the attribute `{name}`"))?;
        }
        for (name, spec) in &config.presets {
            let spec = spec.as_str().with_context(|| format!("the preset `{name}` is not a string"))?;
            registry.add_preset(name, spec, "From llrefine.toml.").with_context(|| format!("the preset `{name}`"))?;
        }
        // A bare program name is looked up on `PATH`.
        let opt = config.opt.as_mut().filter(|opt| opt.components().count() > 1);
        for path in [opt, config.cache.as_mut(), config.gate.baseline.as_mut()].into_iter().flatten() {
            *path = folder.join(&*path);
        }
        Ok(config)
    }
}
