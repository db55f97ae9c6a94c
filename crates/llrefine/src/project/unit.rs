//! A translation unit in a file: textual IR, whose first line says what the optimiser does with it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::engine::Pipeline;
use crate::input::Input;

const MARK: &str = "; llrefine unit: ";

#[derive(Default, Serialize, Deserialize)]
pub struct Unit {
    pub passes: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opt_arguments: Vec<String>,
    /// Why there is no IR. A gate must not pass for want of a unit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Unit {
    /// Whether a file starts as a unit does. A pipe is not read.
    pub fn is_in(path: &Path) -> bool {
        let mut start = Vec::new();
        // There is room for a byte-order mark and two bytes a character.
        let read = || File::open(path)?.take(4 * MARK.len() as u64).read_to_end(&mut start);
        path.is_file().then(read).is_some_and(|read: io::Result<_>| read.is_ok())
            && llrefine_llvm::decode(&start).starts_with(MARK.as_bytes())
    }

    /// What a file's first line says, if it is a unit.
    pub fn of(file: &Input) -> Result<Option<Self>> {
        let Some(rest) = file.bytes.strip_prefix(MARK.as_bytes()) else { return Ok(None) };
        let line = rest.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        let unit: Self =
            serde_json::from_slice(line).with_context(|| format!("{}: its first line is damaged", file.name))?;
        if let Some(error) = unit.error {
            bail!("{}: the compiler gave no IR: {error}", file.name);
        }
        Ok(Some(unit))
    }

    pub fn first_line(&self) -> Result<String> {
        Ok(format!("{MARK}{}\n", serde_json::to_string(self)?))
    }

    pub fn pipeline(self) -> Pipeline {
        let mut pipeline = Pipeline { is_of_unit: true, ..Pipeline::new(&self.passes) };
        pipeline.arguments.extend(self.opt_arguments);
        pipeline
    }
}
