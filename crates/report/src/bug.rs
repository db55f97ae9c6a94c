//! A reduced miscompile as Markdown, ready to paste into an issue.

use std::io::{self, Write};

use llrefine_check::FunctionResult;

use crate::markdown::{block, code};
use crate::{Palette, Settings, Tool, count, explain, printable};

/// What `llrefine reduce` found.
#[derive(Clone, Debug)]
pub struct Bug {
    /// The pipeline that is left.
    pub passes: String,
    /// The shell command that makes the target from `reduced.ll`.
    pub opt_command: String,
    /// The shell command that shows the counterexample.
    pub check_command: String,
    /// What `opt --version` says of its version.
    pub opt_version: String,
    /// The reduced module.
    pub source: String,
    /// What `opt` makes of it.
    pub target: String,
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
        writeln!(out, "# {} miscompiles {}\n", code(&self.passes), code(&format!("@{}", result.function)))?;
        writeln!(out, "With this as `reduced.ll`:\n\n{}", block("llvm", &self.source))?;
        writeln!(out, "{} gives:\n\n{}", code(&self.opt_command), block("llvm", &self.target))?;
        let evidence = format!("{}\n{}", printable(&result.reason), explain(result, Palette::Plain));
        writeln!(out, "## Counterexample\n\n{}", block("text", &evidence))?;
        writeln!(out, "## To reproduce\n\n{}", block("sh", &self.check_command))?;
        writeln!(out, "- opt: {}", code(&self.opt_version))?;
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
