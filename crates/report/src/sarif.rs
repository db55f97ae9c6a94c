//! SARIF 2.1.0, for code-scanning services. It holds only what was not as expected.

use std::io;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{Palette, Report, Status};

const PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

const RULES: [(&str, &str); 6] = [
    ("incorrect", "The target does not refine the source."),
    ("bounded", "There is no counterexample within the bound, but no proof either."),
    ("unknown", "Time, memory or an approximation got in the way of a verdict."),
    ("unsupported", "The function uses a construct that is not modelled."),
    ("correct", "The target refines the source, but another verdict was expected."),
    ("unusable", "The file gave no result."),
];

fn result(rule: &str, status: Status, file: &str, line: usize, subject: &str, message: &str) -> Value {
    let uri = format!("{}{}", if file.starts_with('/') { "file://" } else { "" }, utf8_percent_encode(file, PATH));
    // Brackets would otherwise be read as links.
    let message = message.trim_end().replace('[', "\\[").replace(']', "\\]");
    let level = match status {
        Status::Failed => "error",
        Status::Allowed => "warning",
        Status::Passed | Status::Known | Status::Skipped => "note",
    };
    let mut result = json!({
        "ruleId": rule,
        "level": level,
        "message": { "text": message },
        "locations": [{ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": { "startLine": line } } }],
        "partialFingerprints": { "subject/v1": format!("{file} {subject}") },
    });
    if status == Status::Known {
        result["suppressions"] = json!([{ "kind": "external", "justification": "It is in the baseline." }]);
    }
    result
}

pub fn report(report: &Report) -> io::Result<Value> {
    let mut results = Vec::new();
    for entry in report.results.iter() {
        let entry = entry?;
        if entry.status != Status::Passed {
            let message = format!("{}\n{}", entry.headline(), entry.explain(Palette::Plain));
            let (rule, line) = (entry.result.verdict.name(), entry.line.unwrap_or(1));
            results.push(result(rule, entry.status, &entry.file, line, &entry.subject(), &message));
        }
    }
    results.extend(report.unusable.iter().map(|it| result("unusable", it.status, &it.file, 1, "", &it.cause)));
    let rules = RULES.map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } }));
    Ok(json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "llrefine", "version": report.tool.llrefine, "rules": rules } },
            "results": results,
        }],
    }))
}
