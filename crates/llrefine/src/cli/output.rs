//! Where reports go, and in what formats.

use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice};
use llrefine_report::{Format, Palette};

use crate::files;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// What to write to standard output
    #[arg(long, default_value = "text", value_parser = formats())]
    format: Format,
    /// Also write a report to a file, such as junit=results.xml (repeatable)
    #[arg(long, value_name = "FORMAT=FILE", value_parser = destination)]
    report: Vec<(Format, PathBuf)>,
    /// When text has colour
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

fn format(name: &str) -> Result<Format, String> {
    let found = Format::ALL.into_iter().find(|format| format.name() == name);
    found.ok_or_else(|| format!("`{name}` is not one of {}", Format::ALL.map(Format::name).join(", ")))
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| format(&name))
}

fn destination(text: &str) -> Result<(Format, PathBuf), String> {
    let (name, path) = text.split_once('=').filter(|(_, path)| !path.is_empty()).ok_or("expected FORMAT=FILE")?;
    Ok((format(name)?, path.into()))
}

/// Writes to standard output. A reader that leaves early, as `head` does, is no error.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

impl OutputFlags {
    fn formats(&self) -> impl Iterator<Item = Format> {
        self.report.iter().map(|(format, _)| *format).chain([self.format])
    }

    pub fn prints_text(&self) -> bool {
        self.format == Format::Text
    }

    pub fn wants_html(&self) -> bool {
        self.formats().any(|format| format == Format::Html)
    }

    pub fn wants_markdown(&self) -> bool {
        self.formats().any(|format| format == Format::Markdown)
    }

    /// Finds out now, rather than after a long run, that a report cannot be written, or would overwrite an input.
    pub fn prepare(&self, available: &[Format], inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        for format in self.formats() {
            let names: Vec<_> = available.iter().map(|format| format.name()).collect();
            ensure!(available.contains(&format), "this command writes {}, not {}", names.join(", "), format.name());
        }
        for (_, path) in &self.report {
            ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        files::keep_apart(self.report.iter().map(|(_, path)| path.as_path()), inputs)
    }

    /// Writes every report that can be written, and returns the first error.
    pub fn write(&self, write: impl Fn(Format, Palette, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.print(&write).and(self.save(&write))
    }

    /// Writes to standard output alone.
    pub fn print(&self, write: impl Fn(Format, Palette, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        let colour = match self.color {
            ColorChoice::Auto => anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        };
        to_stdout(|out| write(self.format, if colour { Palette::Colour } else { Palette::Plain }, out))
    }

    /// Writes the files alone.
    pub fn save(&self, write: impl Fn(Format, Palette, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut outcome = Ok(());
        for (format, path) in &self.report {
            outcome = outcome.and(files::write(path, |out| write(*format, Palette::Plain, out)));
        }
        outcome
    }
}
