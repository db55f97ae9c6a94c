//! Why an input is not a valid module.

use crate::listing::symbol;

const MAJOR_VERSION: u32 = 22;
const LONGEST_EXCERPT: usize = 400;
const MOST_LINES: usize = 12;

/// An input that LLVM cannot parse, that its verifier rejects, or that is past a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", self.place())]
#[non_exhaustive]
pub struct Error {
    /// The name that the input was given.
    pub name: String,
    /// The line, counted from 1, if it is known.
    pub line: Option<usize>,
    /// The column, counted from 1, if it is known.
    pub column: Option<usize>,
    /// The cause on the first line, then any excerpt and advice.
    pub message: String,
}

impl Error {
    fn place(&self) -> String {
        [self.line, self.column].iter().flatten().fold(self.name.clone(), |place, number| format!("{place}:{number}"))
    }

    /// A fault that has no one place.
    pub(crate) fn whole(name: &str, message: String) -> Self {
        Self { name: name.to_owned(), line: None, column: None, message }
    }

    /// Takes apart the parser's `:LINE:COLUMN: error: CAUSE`, which an excerpt follows.
    pub(crate) fn syntax(name: &str, input: &[u8], diagnostic: &str) -> Self {
        let (place, cause) = diagnostic.split_once("error: ").unwrap_or(("", diagnostic));
        let mut numbers = place.split(':').filter_map(|part| part.parse().ok());
        let mut lines = cause.lines();
        let mut message = lines.next().unwrap_or_default().to_owned();
        let excerpt: Vec<_> = lines.collect();
        if excerpt.iter().all(|line| line.len() <= LONGEST_EXCERPT && !line.contains(char::is_control)) {
            message.extend(excerpt.iter().map(|line| format!("\n  {line}")));
        }
        let line = numbers.next();
        if line.is_none() {
            message.insert_str(0, "cannot read the bitcode: ");
        }
        match newer_producer(diagnostic).or_else(|| newer_producer(&String::from_utf8_lossy(input))) {
            Some(major) => message += &format!("\nThis IR comes from LLVM {major}, which is newer than LLVM 22."),
            None => message += "\nllrefine reads the IR of LLVM 22. A newer LLVM may write syntax that 22 lacks.",
        }
        Self { name: name.to_owned(), line, column: numbers.next(), message }
    }

    pub(crate) fn invalid(name: &str, input: &[u8], function: Option<&[u8]>, complaints: &str) -> Self {
        let function = function.filter(|name| !name.is_empty()).map(symbol);
        let line = function.as_ref().and_then(|function| crate::definition_lines(input).remove(function));
        let subject = function.map_or_else(|| "the module".to_owned(), |function| format!("@{function}"));
        let complaints: Vec<_> = complaints.lines().take(MOST_LINES).collect();
        let message = format!("LLVM's verifier rejects {subject}: {}", complaints.join("\n"));
        Self { name: name.to_owned(), line, column: None, message }
    }
}

/// The major version of a newer LLVM that names itself in the text.
fn newer_producer(text: &str) -> Option<u32> {
    let major = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    ["clang version ", "Producer: 'LLVM"]
        .iter()
        .filter_map(|marker| major(text.split_once(marker)?.1))
        .find(|&major| major > MAJOR_VERSION)
}
