//! Reports. Every format renders the same [`Report`] or [`Comparison`], to a writer that the caller chooses.
//!
//! Names, paths and IR come from the user, so each format escapes them in its own way.

mod advice;
mod bug;
mod comparison;
mod cost;
mod counterexample;
mod demangle;
mod forms;
mod gap;
mod github;
mod grid;
mod html;
mod junit;
mod markdown;
mod model;
mod results;
mod run;
mod sarif;
mod style;
mod summary;
mod text;
mod unusable;

use std::io::{self, Write};

pub use advice::{Action, Advice, Change, Coverage, Precondition, Repair};
pub use bug::{Bug, Miscompile};
pub use comparison::{Breakage, Column, Comparison, Conclusion, MOST_COLUMNS, Row};
pub use cost::{Cause, Cost, ReadingCost};
pub use counterexample::explain;
pub use demangle::spellings;
pub use forms::{Form, FormOutcome};
pub use gap::Gap;
pub use model::*;
pub use results::Results;
pub use run::{Paste, Report};
pub use style::{Palette, count, printable, shell_command};
pub use summary::{Idle, Summary};
pub use unusable::Unusable;

/// A form that a [`Report`] can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    Text,
    Json,
    Junit,
    Sarif,
    Github,
    Markdown,
    Html,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 7] =
        [Self::Text, Self::Json, Self::Junit, Self::Sarif, Self::Github, Self::Markdown, Self::Html];

    /// The formats that a [`Comparison`] can take.
    pub const MATRIX: [Self; 4] = [Self::Text, Self::Json, Self::Markdown, Self::Html];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Junit => "junit",
            Self::Sarif => "sarif",
            Self::Github => "github",
            Self::Markdown => "markdown",
            Self::Html => "html",
        }
    }
}

fn json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

impl Report {
    /// Writes the report. Only text uses the palette.
    pub fn write(&self, format: Format, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::report(self, palette, out),
            Format::Json => json(self, out),
            Format::Junit => junit::report(self, out),
            Format::Sarif => json(&sarif::report(self)?, out),
            Format::Github => github::report(self, out),
            Format::Markdown => markdown::report(self, out),
            Format::Html => html::report(self, out),
        }
    }

    /// Writes what follows the entries in the text, for a run that has written each with [`Entry::write_text`].
    pub fn write_totals(&self, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
        text::totals(self, palette, out)
    }

    /// Writes the JSON Schema of the JSON form.
    pub fn write_schema(out: &mut dyn Write) -> io::Result<()> {
        json(&schemars::schema_for!(Self), out)
    }
}

impl Entry {
    /// Writes its part of a command's text.
    pub fn write_text(&self, command: Command, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
        text::entry(self, command, palette, out)
    }
}

impl Comparison {
    /// Writes the matrix in one of [`Format::MATRIX`].
    pub fn write(&self, format: Format, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::comparison(self, palette, out),
            Format::Json => json(self, out),
            Format::Markdown => markdown::comparison(self, out),
            Format::Html => html::comparison(self, out),
            Format::Junit | Format::Sarif | Format::Github => {
                Err(io::Error::new(io::ErrorKind::Unsupported, format!("a matrix has no {} form", format.name())))
            }
        }
    }

    /// Writes the JSON Schema of the JSON form.
    pub fn write_schema(out: &mut dyn Write) -> io::Result<()> {
        json(&schemars::schema_for!(Self), out)
    }
}
