//! The semantics of a run that names none: that of the LLVM which its IR comes from.

use anyhow::{Context, Result};
use llrefine_llvm::{MAJOR_VERSION, newer_syntax};
use llrefine_report::Choice;
use llrefine_semantics::{Registry, Semantics};

use crate::config::Config;
use crate::engine::{Opt, Target, Transform};
use crate::input::Input;

/// The last release that has a preset of its own.
const LAST_RELEASE: u32 = 23;

/// A semantics, with the spec that names it and why it was taken.
#[derive(Clone)]
pub struct Chosen {
    pub semantics: Semantics,
    pub choice: Choice,
}

pub struct Chooser<'a> {
    registry: &'a Registry,
    /// What holds unless a file or an `opt` is newer.
    pub usual: Chosen,
    is_stated: bool,
}

impl<'a> Chooser<'a> {
    /// `flag` is the value of `--semantics`, which overrides the configuration's.
    pub fn new(flag: Option<&str>, config: &Config, registry: &'a Registry) -> Result<Self> {
        let place = if flag.is_some() { "--semantics" } else { "`semantics` in llrefine.toml" };
        let stated = flag.or(config.semantics.as_deref());
        let semantics = registry.parse(stated.unwrap_or_default()).context(place)?;
        let reason = stated.map_or_else(|| "the default".to_owned(), |_| format!("from {}", place.replace('`', "")));
        // The settings of a release say less than its name.
        let spec =
            stated.filter(|it| matches!(*it, "llvm-23" | "llvm-main")).map_or_else(|| semantics.spec(), str::to_owned);
        Ok(Self { registry, usual: Chosen { semantics, choice: Choice { spec, reason } }, is_stated: stated.is_some() })
    }

    fn of_release(&self, release: u32, reason: String) -> Option<Chosen> {
        let spec = if release > LAST_RELEASE { "llvm-main".to_owned() } else { format!("llvm-{release}") };
        let semantics = self.registry.parse(&spec).ok().filter(|_| release > MAJOR_VERSION)?;
        Some(Chosen { semantics, choice: Choice { spec, reason } })
    }

    /// The semantics for what an `opt` makes, if it is not the usual one.
    pub fn for_opt(&self, opt: &Opt) -> Option<Chosen> {
        let release = (!self.is_stated).then(|| opt.release())??;
        self.of_release(release, format!("opt is that of LLVM {release}"))
    }

    /// The semantics for some modules, if it is not the usual one. `opt` is the program that runs on them, if any.
    pub fn for_modules<'m>(&self, modules: impl Iterator<Item = &'m Input>, opt: Option<&Opt>) -> Option<Chosen> {
        if self.is_stated || opt.is_some_and(|it| it.release().is_some()) {
            return self.for_opt(opt?);
        }
        let found = modules.filter(|it| !it.is_bitcode()).filter_map(|it| Some((newer_syntax(&it.text())?, &it.name)));
        let (syntax, file) = found.min_by_key(|it| std::cmp::Reverse(it.0.release))?;
        self.of_release(
            syntax.release,
            format!("`{}` at {file}:{} is newer than LLVM {MAJOR_VERSION}", syntax.word, syntax.line),
        )
    }

    pub fn for_transforms(&self, transforms: &[Transform], opt: &Opt) -> Option<Chosen> {
        let first = transforms.first()?;
        let target = if let Target::Module(target) = &first.target { Some(&**target) } else { None };
        let runs_opt =
            first.pipeline().is_some() || opt.has_made(&first.source) || target.is_some_and(|it| opt.has_made(it));
        self.for_modules([&*first.source].into_iter().chain(target), runs_opt.then_some(opt))
    }
}
