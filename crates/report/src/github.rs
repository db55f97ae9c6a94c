//! GitHub Actions workflow commands, which become annotations on the files.

use std::io::{self, Write};

use crate::{Palette, Report, Status, Unusable, printable};

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn annotate(out: &mut dyn Write, level: &str, file: &str, line: usize, title: &str, message: &str) -> io::Result<()> {
    let [file, title] = [file, title].map(|text| data(text).replace(':', "%3A").replace(',', "%2C"));
    writeln!(out, "::{level} file={file},line={line},title={title}::{}", data(message.trim_end()))
}

fn level(status: Status) -> Option<&'static str> {
    match status {
        Status::Failed => Some("error"),
        Status::Allowed => Some("warning"),
        Status::Passed | Status::Known | Status::Skipped => None,
    }
}

pub fn report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for entry in report.results.iter() {
        let entry = entry?;
        if let Some(level) = level(entry.status) {
            let title = format!("{} is {}", entry.title(), entry.result.verdict);
            let message = format!("{}\n{}", entry.headline(), entry.explain(Palette::Plain));
            let (file, line) = entry.position();
            annotate(out, level, file, line.unwrap_or(1), &title, &message)?;
        }
    }
    for group in Unusable::grouped(&report.unusable) {
        let (first, mut message) = (group[0], group[0].explain());
        if group.len() > 1 {
            let places: Vec<_> = group.iter().map(|file| file.place()).collect();
            message += &format!("\n{} times, in {}", group.len(), places.join(", "));
        }
        annotate(out, level(first.status).unwrap_or("notice"), &first.file, 1, "Unusable file", &message)?;
    }
    for finding in &report.fixed {
        annotate(out, "notice", &finding.file, 1, "Fixed", &finding.headline())?;
    }
    let opt = report.settings.opt_used().map(|opt| format!("opt: {opt}"));
    opt.into_iter().chain(report.caveats()).try_for_each(|line| writeln!(out, "{}", printable(&line)))?;
    writeln!(out, "{}\n{}", report.summary.totals(), report.summary.decision())
}
