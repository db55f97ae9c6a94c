//! Saves the modules behind an `incorrect` as files that `check` and `gate` take.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use llrefine_report::printable;
use llrefine_semantics::Semantics;

use super::Outcome;
use crate::files;
use crate::worker::Subject;

/// A short part of a file name that is safe anywhere.
fn slug(text: &str) -> String {
    text.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).take(60).collect()
}

pub fn save(folder: &Path, file: &str, subject: &Subject, outcome: &Outcome, semantics: &Semantics) -> Result<()> {
    let stem = crate::names::stem(file);
    let name = format!("{}-{}-{}", slug(stem), slug(&outcome.result.function), &subject.key.to_hex()[..8]);
    let after = outcome.pass.as_ref().map_or_else(String::new, |pass| format!(" after {pass}"));
    let comment = format!("; @{} of {file} is incorrect{after}, under {}.", outcome.result.function, semantics.spec());
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let sides: &[_] = if subject.target.is_some() { &["src", "tgt"] } else { &["srctgt"] };
    for (side, input) in sides.iter().zip(subject.inputs()) {
        let (extension, comment) = match input.is_bitcode() {
            true => ("bc", String::new()),
            false => ("ll", format!("{}\n", printable(&comment))),
        };
        let path = folder.join(format!("{name}.{side}.{extension}"));
        files::write(&path, |out| out.write_all(&[comment.as_bytes(), &input.bytes].concat()))?;
    }
    Ok(())
}
