//! What a tool that failed had to say.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::sync::LazyLock;

use regex_lite::Regex;

const FIRST_LINES: usize = 3;
const MOST_LINES: usize = 8;
const LONGEST_LINE: usize = 400;

/// How LLVM's tools mark an error, and the pass that a crash is in.
const ERROR_MARKS: [&str; 5] = ["error:", "ERROR:", "Assertion ", "UNREACHABLE ", "Running pass \""];
/// What comes before a dump of IR or of the stack, which says little about the cause.
const DUMP_MARKS: [&str; 3] = ["*** IR ", "PLEASE submit ", "Stack dump"];

/// The first lines of a log and the errors after them, with a colon in front unless there are none.
pub fn complaint(log: &mut File) -> io::Result<String> {
    log.rewind()?;
    let (mut lines, mut is_past_start) = (Vec::new(), false);
    for line in BufReader::new(log).split(b'\n') {
        let line: String = String::from_utf8_lossy(&line?).chars().take(LONGEST_LINE).collect();
        is_past_start |= lines.len() >= FIRST_LINES || DUMP_MARKS.iter().any(|mark| line.starts_with(mark));
        let is_error = ERROR_MARKS.iter().any(|mark| line.contains(mark));
        if lines.len() < MOST_LINES && (is_error || !is_past_start && !line.contains("warning:")) {
            lines.push(line.replace('\t', " "));
        }
    }
    Ok(if lines.is_empty() { String::new() } else { format!(": {}", lines.join("\n")) })
}

/// An error on one line, without the folders, line numbers and addresses that differ between checkouts and runs.
pub fn portable(error: &str) -> String {
    static LOCAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"[^\s'"`(]*/|:\d+\b|\b0x[0-9a-f]{6,}|\(core dumped\)"#).expect("the pattern is valid")
    });
    LOCAL.replace_all(error, "").split_whitespace().collect::<Vec<_>>().join(" ")
}
