//! Reports for a terminal or a log.

use std::io::{self, Write};

use llrefine_check::Verdict;

use crate::comparison::cell;
use crate::style::{FAINT, FAULT, Palette, STRONG, printable, style_of};
use crate::{Command, Comparison, Entry, Report, Settings, Status, Unusable};

pub fn report(report: &Report, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
    report.results.iter().try_for_each(|found| entry(&found?, report.command, palette, out))?;
    totals(report, palette, out)
}

pub fn entry(entry: &Entry, command: Command, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
    let (place, line) = (printable(&entry.place()).into_owned(), headline(entry, palette));
    match (command, entry.status) {
        (Command::Check, _) if entry.location.is_some() => write!(out, "{place}: {line}\n{}", entry.explain(palette)),
        (Command::Check, _) => write!(out, "{line}\n{}", entry.explain(palette)),
        (Command::Gate, Status::Passed) => Ok(()),
        (Command::Gate, Status::Failed) => {
            write!(out, "{} {place}: {line}\n{}", palette.paint(FAULT, "failed"), entry.explain(palette))
        }
        (Command::Gate, status) => writeln!(out, "{} {place}: {line}", palette.paint(FAINT, status.name())),
    }
}

pub fn totals(report: &Report, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
    unusable(&report.unusable, palette, out)?;
    for finding in &report.fixed {
        writeln!(out, "{} {}", palette.paint(style_of(Verdict::Correct), "fixed"), printable(&finding.headline()))?;
    }
    if report.command == Command::Gate {
        breakdown(report, palette, out)?;
    }
    opt(&report.settings, out)?;
    writeln!(
        out,
        "{}; semantics {}{}",
        palette.paint(STRONG, &report.summary.totals()),
        report.settings.spec,
        report.settings.spec_aside()
    )?;
    for caveat in report.caveats() {
        writeln!(out, "{caveat}")?;
    }
    if report.command == Command::Gate {
        let style = if report.summary.failed() == 0 { style_of(Verdict::Correct) } else { FAULT };
        writeln!(out, "{}", palette.paint(style, &report.summary.decision()))?;
    }
    Ok(())
}

fn headline(entry: &Entry, palette: Palette) -> String {
    let verdict = palette.paint(style_of(entry.result.verdict), entry.result.verdict.name());
    format!("{}: {verdict}{}", palette.paint(STRONG, &entry.title()), printable(&entry.detail()))
}

fn opt(settings: &Settings, out: &mut dyn Write) -> io::Result<()> {
    settings.opt_used().map_or(Ok(()), |opt| writeln!(out, "opt: {}", printable(&opt)))
}

fn unusable(files: &[Unusable], palette: Palette, out: &mut dyn Write) -> io::Result<()> {
    for group in Unusable::grouped(files) {
        let (first, is_repeated) = (group[0], group.len() > 1);
        let style = if first.status == Status::Failed { FAULT } else { FAINT };
        let cause: Vec<_> = first.cause.lines().map(printable).collect();
        let status = palette.paint(style, first.status.name());
        let subject = if is_repeated { format!("{} times", group.len()) } else { first.place() };
        writeln!(out, "{status} {}: unusable: {}", printable(&subject), cause.join("\n  "))?;
        for file in group {
            if is_repeated {
                writeln!(out, "  in {}", printable(&file.place()))?;
            }
            if let (Some(command), Status::Failed) = (&file.rerun, file.status) {
                writeln!(out, "  rerun: {}", printable(command))?;
            }
        }
    }
    Ok(())
}

fn breakdown(report: &Report, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
    let passes = report.summary.top_passes();
    if !passes.is_empty() {
        writeln!(out, "{}", palette.paint(STRONG, "By pass"))?;
    }
    for (pass, tally) in passes {
        writeln!(out, "  {}: {tally}", printable(pass))?;
    }
    let reasons = report.summary.top_reasons();
    if !reasons.is_empty() {
        writeln!(out, "{}", palette.paint(STRONG, "By reason"))?;
    }
    reasons.into_iter().try_for_each(|(reason, count)| writeln!(out, "{count:>7} {}", printable(reason)))
}

pub fn comparison(matrix: &Comparison, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
    const HEADING: &str = "transform";
    let width = |text: &str| printable(text).chars().count();
    let first = matrix.transforms.iter().map(|row| width(&row.name)).fold(HEADING.len(), usize::max);
    let widths = matrix.semantics.iter().map(|column| width(&column.name).max(Verdict::Unsupported.name().len()));
    let widths: Vec<_> = [first].into_iter().chain(widths).collect();
    let mut line = |cells: Vec<(&str, anstyle::Style)>| {
        let padded = |((text, style), column): ((&str, _), &usize)| {
            palette.paint(style, text) + &" ".repeat(column - width(text) + 2)
        };
        writeln!(out, "{}", cells.into_iter().zip(&widths).map(padded).collect::<String>().trim_end())
    };
    let names = matrix.semantics.iter().map(|column| column.name.as_str());
    if !matrix.transforms.is_empty() {
        line([HEADING].into_iter().chain(names).map(|name| (name, STRONG)).collect())?;
    }
    for (index, row) in matrix.transforms.iter().enumerate() {
        if index > 0 && matrix.transforms[index - 1].differs != row.differs {
            line(Vec::new())?;
        }
        let cells = row.results.iter().map(|result| (cell(result), style_of(result.verdict)));
        line([(row.name.as_str(), anstyle::Style::new())].into_iter().chain(cells).collect())?;
    }
    writeln!(out)?;
    unusable(&matrix.unusable, palette, out)?;
    opt(&matrix.settings, out)?;
    for (sentence, names) in matrix.paragraphs() {
        writeln!(out, "{}", printable(&sentence))?;
        names.iter().try_for_each(|name| writeln!(out, "  {}", printable(name)))?;
    }
    for (sentence, cause) in matrix.causes() {
        writeln!(out, "\n{}", printable(&sentence))?;
        for (side, text) in [("source", &cause.example.source), ("target", &cause.example.target)] {
            writeln!(out, "  {}", palette.paint(FAINT, &format!("; {side}")))?;
            text.lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
    }
    Ok(())
}
