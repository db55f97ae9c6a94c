//! SARIF 2.1.0, for code-scanning services. It holds only what was not as expected.
//!
//! Known failures are left out, because GitHub ignores `suppressions` and would raise an alert for each.

use std::io;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{Palette, Report, Status};

const PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The id, the short description, the full one, and what to do.
const RULES: [[&str; 4]; 6] = [
    [
        "incorrect",
        "The target does not refine the source.",
        "On a concrete input, the target does something that the source cannot do.",
        "Run the command in the message to see the counterexample. `llrefine reduce` shrinks it to a bug report.",
    ],
    [
        "bounded",
        "There is no counterexample within the bound, but no proof either.",
        "A loop could not be proved for every trip count, so only its first iterations were checked.",
        "Raise --unroll to explore more iterations, or let it through with --allow bounded.",
    ],
    [
        "unknown",
        "Time, memory or an approximation got in the way of a verdict.",
        "The transform was neither proved nor refuted. The message says what got in the way.",
        "Raise --timeout, --budget or --memory-limit, try --each-pass, or let it through with --allow unknown.",
    ],
    [
        "unsupported",
        "The function uses a construct that is not modelled.",
        "The transform was not checked, because llrefine has no model of the construct that the message names.",
        "Record it with --update-baseline, or let it through with --allow unsupported.",
    ],
    [
        "correct",
        "The target refines the source, but another verdict was expected.",
        "The transform was proved, although an EXPECT line in the file states a worse verdict.",
        "Update or remove the EXPECT line.",
    ],
    [
        "unusable",
        "The file gave no result.",
        "The file or one of its RUN lines is broken, or holds nothing that llrefine can check.",
        "Mend the cause in the message, or let it through with --allow unusable.",
    ],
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
    // GitHub matches alerts between runs by the hash alone. It has no line number, so an edit above does not renew one.
    let fingerprint = format!("{file} {subject}");
    let hash = format!("{}:1", &blake3::hash(fingerprint.as_bytes()).to_hex()[..16]);
    json!({
        "ruleId": rule,
        "level": level,
        "message": { "text": message },
        "locations": [{ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": { "startLine": line } } }],
        "partialFingerprints": { "primaryLocationLineHash": hash, "subject/v1": fingerprint },
    })
}

pub fn report(report: &Report) -> io::Result<Value> {
    let mut results = Vec::new();
    for entry in report.results.iter() {
        let entry = entry?;
        if !matches!(entry.status, Status::Passed | Status::Known) {
            let message = format!("{}\n{}", entry.headline(), entry.explain(Palette::Plain));
            let (rule, (file, line)) = (entry.result.verdict.name(), entry.position());
            results.push(result(rule, entry.status, file, line.unwrap_or(1), &entry.subject(), &message));
        }
    }
    for file in report.unusable.iter().filter(|file| file.status != Status::Known) {
        let subject = file.passes.as_ref().or(file.failure.as_ref()).unwrap_or(&file.cause);
        results.push(result("unusable", file.status, &file.file, 1, subject, &file.explain()));
    }
    let rules = RULES.map(|[id, short, full, help]| {
        json!({
            "id": id,
            "shortDescription": { "text": short },
            "fullDescription": { "text": full },
            "help": { "text": help },
        })
    });
    Ok(json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "llrefine", "version": report.tool.llrefine, "rules": rules } },
            "results": results,
            "properties": { "semantics": report.settings.spec, "semanticsReason": report.settings.spec_reason, "opt": report.settings.opt_used() },
        }],
    }))
}
