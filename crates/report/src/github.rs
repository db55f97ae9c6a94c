//! GitHub Actions workflow commands, which become annotations on the files.

use std::io::{self, Write};

use crate::{Palette, Report, Status};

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
            let title = format!("{} is {}", entry.subject(), entry.result.verdict);
            let message = format!("{}\n{}", entry.headline(), entry.explain(Palette::Plain));
            annotate(out, level, &entry.file, entry.line.unwrap_or(1), &title, &message)?;
        }
    }
    for file in &report.unusable {
        annotate(out, level(file.status).unwrap_or("notice"), &file.file, 1, "Unusable file", &file.cause)?;
    }
    for finding in &report.fixed {
        annotate(out, "notice", &finding.file, 1, "Fixed", &finding.headline())?;
    }
    writeln!(out, "{}\n{}", report.summary.totals(), report.summary.decision())
}
