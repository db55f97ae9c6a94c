//! Markdown, for a pull request or a job summary.

use std::io::{self, Write};

use crate::comparison::cell;
use crate::{Command, Comparison, Palette, Report, Status, Unusable, printable};

/// Backticks that the text cannot close.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

/// A code span, in which nothing is markup, a link or a mention.
pub(crate) fn code(text: &str) -> String {
    let fence = fence(text, 1);
    let pad = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{pad}{}{pad}{fence}", printable(text))
}

/// A fenced block, ending in a newline.
pub(crate) fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

/// A table is cut into cells before its code spans are read.
fn table_row(out: &mut dyn Write, cells: impl IntoIterator<Item = String>) -> io::Result<()> {
    let cells: Vec<_> = cells.into_iter().map(|cell| cell.replace('|', "\\|")).collect();
    writeln!(out, "| {} |", cells.join(" | "))
}

fn table(out: &mut dyn Write, headings: Vec<String>, rows: Vec<Vec<String>>) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let rule = "---|".repeat(headings.len());
    table_row(out, headings)?;
    writeln!(out, "|{rule}")?;
    rows.into_iter().try_for_each(|row| table_row(out, row))?;
    writeln!(out)
}

fn headings(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

fn unusable(out: &mut dyn Write, files: &[Unusable]) -> io::Result<()> {
    let row = |it: &Unusable| {
        vec![code(&it.file), it.status.name().to_owned(), code(it.cause.lines().next().unwrap_or_default())]
    };
    table(out, headings(&["Unusable file", "Status", "Cause"]), files.iter().map(row).collect())
}

pub fn report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let summary = &report.summary;
    let title = if report.command == Command::Gate { summary.decision() } else { "llrefine check".to_owned() };
    let caveats: String = report.settings.caveats().iter().map(|caveat| format!(" {caveat}")).collect();
    writeln!(out, "## {title}\n\n{}; semantics {}.{caveats}\n", summary.totals(), code(&report.settings.spec))?;
    let passes = summary.top_passes().into_iter().map(|(pass, tally)| vec![code(pass), tally]);
    table(out, headings(&["Pass", "Results"]), passes.collect())?;
    let reasons = summary.top_reasons().into_iter().map(|(reason, count)| vec![code(reason), count.to_string()]);
    table(out, headings(&["Reason", "Results"]), reasons.collect())?;
    unusable(out, &report.unusable)?;
    table(out, headings(&["Fixed"]), report.fixed.iter().map(|finding| vec![code(&finding.headline())]).collect())?;
    let mut others = Vec::new();
    for entry in report.results.iter() {
        let entry = entry?;
        if entry.status == Status::Failed || entry.advice.is_some() {
            let text = format!("{}\n{}", printable(&entry.headline()), entry.explain(Palette::Plain));
            let (subject, place) = (code(&entry.subject()), code(&entry.place()));
            writeln!(out, "### {subject} in {place} is {}\n\n{}", entry.result.verdict, block("text", &text))?;
        } else if entry.status != Status::Passed || report.command == Command::Check {
            others.push(vec![code(&entry.place()), code(&entry.headline()), entry.status.name().to_owned()]);
        }
    }
    table(out, headings(&["File", "Result", "Status"]), others)
}

pub fn comparison(matrix: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    let columns = matrix.semantics.iter().map(|column| code(&column.name));
    let rows = matrix.transforms.iter().map(|row| {
        let emphasis = if row.differs { "**" } else { "" };
        let cells = row.results.iter().map(|result| format!("{emphasis}{}{emphasis}", cell(result)));
        [code(&row.name)].into_iter().chain(cells).collect()
    });
    table(out, ["Transform".to_owned()].into_iter().chain(columns).collect(), rows.collect())?;
    unusable(out, &matrix.unusable)?;
    let paragraphs = matrix.paragraphs().into_iter().map(|(sentence, names)| {
        let names: Vec<_> = names.iter().map(|name| code(name)).collect();
        if names.is_empty() { sentence } else { format!("{sentence} {}.", names.join(", ")) }
    });
    writeln!(out, "{}", paragraphs.collect::<Vec<_>>().join("\n\n"))
}
