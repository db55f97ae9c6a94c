//! The command that checks one failure again.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use llrefine_report::shell_command;

use super::options::{CheckFlags, ConfigFlags};
use crate::engine::Pipeline;

/// Flags for another run of llrefine.
#[derive(Clone, Default)]
pub struct Rerun(Vec<OsString>);

impl Rerun {
    /// The flags of this run that bear on a result, but for those that say what to check.
    pub fn new(flags: &CheckFlags, config: &ConfigFlags) -> Self {
        fn number(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        Self::default()
            .with("--config", &config.config)
            .switch("--no-config", config.no_config)
            .with("--opt", &flags.opt)
            .with("--opt-arg", &flags.opt_arg)
            .with("--clang", &flags.clang)
            .with("--clang-arg", &flags.clang_arg)
            .with("--opt-timeout", number(flags.opt_timeout))
            .with("--timeout", number(flags.timeout))
            .with("--budget", number(flags.budget))
            .with("--unroll", number(flags.unroll))
            .with("--memory-limit", number(flags.memory_limit))
            .switch("--no-undef-inputs", flags.no_undef_inputs)
            .switch("--no-poison-inputs", flags.no_poison_inputs)
            .with("--disable", &flags.disable)
    }

    /// Adds a flag once for each value.
    pub fn with(mut self, flag: &str, values: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        for value in values {
            let value = value.as_ref();
            if value.as_encoded_bytes().starts_with(b"-") {
                self.0.push([flag.as_ref(), value].join("=".as_ref()));
            } else {
                self.0.extend([flag.into(), value.into()]);
            }
        }
        self
    }

    pub fn switch(mut self, flag: &str, is_on: bool) -> Self {
        self.0.extend(is_on.then(|| flag.into()));
        self
    }

    /// The command that gates one file, or one pipeline or function of it.
    pub fn gate(&self, file: &Path, pipeline: Option<&Pipeline>, function: Option<&str>) -> String {
        let narrowing = match pipeline {
            Some(Pipeline { line: Some(line), .. }) => Self::default().with("--run-line", [line.to_string()]),
            Some(Pipeline { is_of_unit: true, .. }) => Self::default(),
            _ => Self::default().with("--passes", pipeline.map(|pipeline| &pipeline.name)),
        };
        // The flag takes one `@` off.
        let function = function.map(|name| if name.starts_with('@') { format!("@{name}") } else { name.to_owned() });
        let is_like_a_flag = file.as_os_str().as_encoded_bytes().starts_with(b"-");
        let file = if is_like_a_flag { Path::new(".").join(file) } else { file.to_owned() };
        let start = ["llrefine".into(), "gate".into(), file.into_os_string()];
        shell_command(start.iter().chain(&narrowing.with("--function", function).0).chain(&self.0))
    }
}
