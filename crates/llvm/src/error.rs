//! Why an input is not a valid module.

use crate::listing::symbol;
use crate::newer::tokens::lex;

/// The release of LLVM whose parser this crate links.
pub const MAJOR_VERSION: u32 = 22;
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
        message.extend(likely_cause(name, input, line, diagnostic).map(|cause| format!("\n{cause}")));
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

/// How files that are not IR begin, and what they are.
const SIGNATURES: [(&[&[u8]], &str); 3] = [
    (&[b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\0asm"], "This is an object file, not IR. Compile with -emit-llvm."),
    (&[b"!<arch>", b"PK\x03\x04"], "This is an archive, not IR. Unpack it first."),
    (&[b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh"], "This file is compressed. Unpack it first."),
];

const C_EXTENSIONS: [&str; 8] = ["c", "h", "i", "cc", "cpp", "cxx", "hpp", "ii"];
const C_WORDS: [&str; 22] = [
    "#include",
    "#define",
    "#if",
    "#ifdef",
    "#ifndef",
    "#pragma",
    "int",
    "void",
    "char",
    "short",
    "long",
    "float",
    "double",
    "unsigned",
    "bool",
    "const",
    "static",
    "extern",
    "struct",
    "typedef",
    "template",
    "namespace",
];

/// What LLVM's parser says of syntax that it no longer takes.
const RETIRED_SYNTAX: [&str; 4] = [
    "no longer supported",
    "expected comma after load's type",
    "expected comma after getelementptr's type",
    "unexpected type in metadata definition",
];

/// Why the parser stopped at a line, where the input shows it. A plain mistake gets no guess.
fn likely_cause(name: &str, input: &[u8], line: Option<usize>, diagnostic: &str) -> Option<String> {
    if let Some((_, cause)) = SIGNATURES.iter().find(|(starts, _)| starts.iter().any(|it| input.starts_with(it))) {
        return Some((*cause).to_owned());
    }
    let text = String::from_utf8_lossy(input);
    let fault = line.and_then(|line| text.lines().nth(line.checked_sub(1)?)).unwrap_or_default();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| fault.trim_start().starts_with(prefix));
    let has_line = |prefix: &str| text.lines().any(|line| line.trim_start_matches([';', ' ']).starts_with(prefix));
    let first_word = fault.split([' ', '<', '"', '*']).next().unwrap_or_default();
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default();
    let is_c = C_EXTENSIONS.contains(&&*extension) || C_WORDS.contains(&first_word) || starts(&["//", "/*"]);

    let cause = if has_line("*** IR Dump ") {
        "This is a log of opt's -print-changed or -print-after, not one module. \
         Give llrefine opt's input, with --passes and --each-pass."
    } else if starts(&["<<<<<<<", "=======", ">>>>>>>"]) {
        "This is the marker of a merge conflict."
    } else if starts(&["diff --git", "--- a/"]) {
        "This is a patch, not IR."
    } else if line.is_some() && input.iter().take(2).any(|&byte| byte == 0) {
        "This looks like UTF-16 with no byte-order mark, or is not text. Save it as UTF-8."
    } else if is_c && !has_line("define ") {
        "This looks like C or C++ source, not IR. llrefine compiles a file whose name ends in .c or .cpp."
    } else if starts(&[".text", ".file", ".section", ".globl"]) {
        "This looks like assembly, not IR. Compile with -emit-llvm."
    } else if lex(fault).any(|token| token.text == "iN") {
        "This has the type `iN`. To check it at several widths, give `check` a flag such as --widths 1..64."
    } else if RETIRED_SYNTAX.iter().any(|words| diagnostic.contains(words)) {
        "This is the syntax of an older LLVM, which LLVM 22 no longer parses. \
         Turn it into bitcode with that LLVM's llvm-as, which llrefine can upgrade."
    } else if let Some(major) = producer(diagnostic).or_else(|| producer(&text)).filter(|&it| it != MAJOR_VERSION) {
        let age = if major > MAJOR_VERSION { "newer" } else { "older" };
        let advice = if major > MAJOR_VERSION && line.is_none() { " Give its opt as --opt." } else { "" };
        return Some(format!("This IR comes from LLVM {major}, which is {age} than LLVM {MAJOR_VERSION}.{advice}"));
    } else {
        return None;
    };
    Some(cause.to_owned())
}

/// The major version of an LLVM that names itself in the text.
fn producer(text: &str) -> Option<u32> {
    let major = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    ["clang version ", "Producer: 'LLVM"].iter().find_map(|marker| major(text.split_once(marker)?.1))
}
