//! A reduced miscompile as Markdown, ready to paste into an issue.

use std::io::{self, Write};

use llrefine_check::FunctionResult;

use crate::markdown::{block, code};
use crate::{Palette, Settings, Tool, count, explain, printable};

/// What `opt` does to a reduced module.
#[derive(Clone, Debug)]
pub struct Miscompile {
    /// The pipeline that is left.
    pub passes: String,
    /// The pass of it that breaks the function, by the name of its class.
    pub pass: Option<String>,
    /// The shell command that makes the target from the module.
    pub command: String,
    /// What `opt --version` says of its version.
    pub version: String,
    /// What it makes.
    pub target: String,
}

/// What `llrefine reduce` found.
#[derive(Clone, Debug)]
pub struct Bug {
    /// The name and text of each reduced module.
    pub modules: Vec<(String, String)>,
    /// Where the target comes from, unless the modules hold it.
    pub miscompile: Option<Miscompile>,
    /// The shell command that shows the counterexample.
    pub check_command: String,
    /// The counterexample.
    pub result: FunctionResult,
    /// The instructions in the module, before and after reduction.
    pub instructions: (usize, usize),
    /// What checked it.
    pub tool: Tool,
    /// How.
    pub settings: Settings,
}

impl Bug {
    /// Writes the report.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { result, tool, instructions: (before, after), .. } = self;
        let function = code(&format!("@{}", result.function));
        match &self.miscompile {
            Some(miscompile) => writeln!(out, "# {} miscompiles {function}\n", code(&miscompile.passes))?,
            None => writeln!(out, "# The transform of {function} is incorrect\n")?,
        }
        if let Some(pass) = self.miscompile.as_ref().and_then(|it| it.pass.as_ref()) {
            writeln!(out, "The pass that breaks it is {}.\n", code(pass))?;
        }
        for (name, text) in &self.modules {
            writeln!(out, "With this as {}:\n\n{}", code(name), block("llvm", text))?;
        }
        if let Some(Miscompile { command, target, .. }) = &self.miscompile {
            writeln!(out, "{} gives:\n\n{}", code(command), block("llvm", target))?;
        }
        let evidence = format!("{}\n{}", printable(&result.reason), explain(result, Palette::Plain));
        writeln!(out, "## Counterexample\n\n{}", block("text", &evidence))?;
        writeln!(out, "## To reproduce\n\n{}", block("sh", &self.check_command))?;
        if let Some((miscompile, opt)) = self.miscompile.as_ref().zip(self.settings.opt.as_ref()) {
            writeln!(out, "- opt: {}, {}", code(opt), code(&miscompile.version))?;
        }
        writeln!(
            out,
            "- Checked by llrefine {} with Z3 {}, under {}",
            tool.llrefine,
            tool.z3,
            code(&self.settings.spec)
        )?;
        writeln!(out, "- Reduced from {} to {after}", count(*before, "instruction"))
    }
}
