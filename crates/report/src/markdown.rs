//! Markdown, for a pull request or a job summary.

use std::io::{self, Write};

use crate::comparison::cell;
use crate::{Command, Comparison, Palette, Paste, Report, Settings, Status, Unusable, count, printable};

/// GitHub drops a job summary of over 1 MiB. This leaves room for the closing note, and for the step's own lines.
const MOST_BYTES: usize = 1_000_000;
/// A matrix's conclusion may list every row, and must leave room for the matrix.
const MOST_NAMES: usize = 100;
/// A `check` with up to so many results shows each in full.
const MOST_IN_FULL: usize = 20;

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
fn table_row(cells: &[impl AsRef<str>]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| cell.as_ref().replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}

/// Text within [`MOST_BYTES`]. A row or section that does not fit is left out whole, so what matters most goes first.
#[derive(Default)]
struct Page {
    text: String,
    left_out: usize,
}

impl Page {
    fn add(&mut self, part: &str) -> bool {
        let fits = self.text.len() + part.len() <= MOST_BYTES;
        if fits {
            self.text += part;
        } else {
            self.left_out += 1;
        }
        fits
    }

    fn table(&mut self, headings: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) {
        let mut head = format!("{}|{}\n", table_row(headings), "---|".repeat(headings.len()));
        for row in rows {
            if self.add(&(head.clone() + &table_row(&row))) {
                head.clear();
            }
        }
        if head.is_empty() {
            self.text.push('\n');
        }
    }

    fn unusable<'a>(&mut self, groups: impl IntoIterator<Item = Vec<&'a Unusable>>) {
        let rows = groups.into_iter().flat_map(|group| {
            let times = if group.len() > 1 { format!(", {} times", group.len()) } else { String::new() };
            let cause = code(group[0].cause.lines().next().unwrap_or_default()) + &times;
            let causes = [cause].into_iter().chain(std::iter::repeat("The same".to_owned()));
            group.into_iter().zip(causes).map(|(file, cause)| {
                let rerun = file.rerun.as_deref().map(code).unwrap_or_default();
                vec![code(&file.place()), file.status.name().to_owned(), cause, rerun]
            })
        });
        self.table(&["Unusable file", "Status", "Cause", "Rerun"], rows);
    }

    fn write(self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.text.trim_end())?;
        if self.left_out > 0 {
            let items = count(self.left_out, "more item");
            writeln!(out, "\n**Left out to fit a job summary: {items}.** The HTML and JSON reports have them all.")?;
        }
        Ok(())
    }
}

fn opt(settings: &Settings) -> String {
    settings.opt_used().map(|opt| format!("opt: {}\n\n", code(&opt))).unwrap_or_default()
}

pub fn report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (summary, mut page) = (&report.summary, Page::default());
    let title = if report.command == Command::Gate { summary.decision() } else { "llrefine check".to_owned() };
    let caveats: String = report.caveats().iter().map(|caveat| format!(" {caveat}")).collect();
    // A reason with a quotation in it has the user's text.
    let Settings { spec, spec_reason, .. } = &report.settings;
    let reason =
        if spec_reason.contains('`') { format!(" ({})", code(spec_reason)) } else { report.settings.spec_aside() };
    page.add(&format!("## {title}\n\n{}; semantics {}{reason}.{caveats}\n\n", summary.totals(), code(spec)));
    page.add(&opt(&report.settings));
    if let Some(Paste { command, files }) = &report.paste {
        page.add(&format!("Checked by llrefine {}:\n\n{}\n", printable(&report.tool.llrefine), block("sh", command)));
        files.iter().for_each(|(name, text)| _ = page.add(&format!("{}:\n\n{}\n", code(name), block("llvm", text))));
    }
    let in_full = report.paste.as_ref().filter(|_| summary.total() <= MOST_IN_FULL);
    page.table(&["Pass", "Results"], summary.top_passes().into_iter().map(|(pass, tally)| vec![code(pass), tally]));
    let reasons = summary.top_reasons().into_iter().map(|(reason, count)| vec![code(reason), count.to_string()]);
    page.table(&["Reason", "Results"], reasons.filter(|_| in_full.is_none()));
    let groups = Unusable::grouped(&report.unusable).into_iter();
    let (broken, tolerated): (Vec<_>, Vec<_>) = groups.partition(|group| group[0].status == Status::Failed);
    page.unusable(broken);
    let mut others = Vec::new();
    for entry in report.results.iter() {
        let entry = entry?;
        if entry.status == Status::Failed || entry.advice.is_some() || in_full.is_some() {
            let text = format!("{}\n{}", printable(&entry.headline()), entry.explain(Palette::Plain));
            let (subject, place) = (code(&entry.title()), code(&entry.place()));
            let listing = entry.listing.as_ref().filter(|_| in_full.is_some_and(|it| it.files.is_empty()));
            let ir =
                listing.map(|it| block("llvm", &format!("; Source\n{}\n\n; Target\n{}", it.source, it.target)) + "\n");
            let (verdict, ir) = (entry.result.verdict, ir.unwrap_or_default());
            page.add(&format!("### {subject} in {place} is {verdict}\n\n{ir}{}\n", block("text", &text)));
        } else if entry.status != Status::Passed || report.command == Command::Check {
            others.push(vec![code(&entry.place()), code(&entry.headline()), entry.status.name().to_owned()]);
        }
    }
    page.table(&["Fixed"], report.fixed.iter().map(|finding| vec![code(&finding.headline())]));
    page.table(&["File", "Result", "Status"], others);
    page.unusable(tolerated);
    page.write(out)
}

pub fn comparison(matrix: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    // The conclusion is printed last, but has the first claim on the room.
    let mut page = Page::default();
    page.add(&opt(&matrix.settings));
    for (sentence, names) in matrix.paragraphs() {
        let mut listed: Vec<_> = names.iter().take(MOST_NAMES).map(|name| code(name)).collect();
        listed.extend((names.len() > MOST_NAMES).then(|| format!("and {} more", names.len() - MOST_NAMES)));
        let listed = if listed.is_empty() { String::new() } else { format!(" {}.", listed.join(", ")) };
        page.add(&format!("{sentence}{listed}\n\n"));
    }
    for (sentence, cause) in matrix.causes() {
        let lines = [&cause.example.source, &cause.example.target]
            .map(|it| it.lines().map(printable).collect::<Vec<_>>().join("\n"));
        let text = format!("; {}\n; source\n{}\n; target\n{}\n", printable(&sentence), lines[0], lines[1]);
        page.add(&format!("{}\n", block("llvm", &text)));
    }
    let conclusion = page.text.len();
    let columns = matrix.semantics.iter().map(|column| code(&column.name));
    let rows = matrix.transforms.iter().map(|row| {
        let emphasis = if row.differs { "**" } else { "" };
        let cells = row.results.iter().map(|result| format!("{emphasis}{}{emphasis}", cell(result)));
        [code(&row.name)].into_iter().chain(cells).collect()
    });
    page.table(&Vec::from_iter(["Transform".to_owned()].into_iter().chain(columns)), rows);
    page.unusable(Unusable::grouped(&matrix.unusable));
    page.text = [&page.text[conclusion..], &page.text[..conclusion]].concat();
    page.write(out)
}
