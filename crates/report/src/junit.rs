//! JUnit XML, with a test case for each result and each unusable file.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::{Palette, Report, Status, printable};

fn case(file: &str, name: &str, status: Status, failure: NonSuccessKind, message: &str, details: &str) -> TestCase {
    let mut outcome = match status {
        Status::Passed => TestCaseStatus::success(),
        Status::Failed => TestCaseStatus::non_success(failure),
        Status::Allowed | Status::Known | Status::Skipped => TestCaseStatus::skipped(),
    };
    outcome.set_type(status.name()).set_message(&*printable(message)).set_description(details);
    let mut case = TestCase::new(&*printable(name), outcome);
    case.set_classname(&*printable(file));
    case
}

pub fn report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut suite = TestSuite::new("llrefine");
    suite.add_property(("semantics", report.settings.spec.as_str()));
    suite.add_property(("semantics.reason", report.settings.spec_reason.as_str()));
    if let Some(opt) = report.settings.opt_used() {
        suite.add_property(("opt", opt.as_str()));
    }
    for entry in report.results.iter() {
        let entry = entry?;
        let details = entry.explain(Palette::Plain);
        let mut case =
            case(&entry.file, &entry.subject(), entry.status, NonSuccessKind::Failure, &entry.headline(), &details);
        case.set_time(Duration::try_from_secs_f64(entry.result.seconds).unwrap_or_default());
        suite.add_test_case(case);
    }
    for file in &report.unusable {
        let message = file.cause.lines().next().unwrap_or_default();
        let name = file.passes.as_ref().map_or_else(|| "unusable".to_owned(), |passes| format!("unusable [{passes}]"));
        suite.add_test_case(case(&file.file, &name, file.status, NonSuccessKind::Error, message, &file.explain()));
    }
    let mut document = quick_junit::Report::new("llrefine");
    document.add_test_suite(suite).serialize(out).map_err(io::Error::other)
}
