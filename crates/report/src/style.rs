//! Colour and wording that the formats share.

use std::borrow::Cow;
use std::ffi::OsStr;

use anstyle::{AnsiColor, Style};
use llrefine_check::Verdict;

/// Whether text has colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Palette {
    Plain,
    Colour,
}

pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const VALUE: Style = AnsiColor::Cyan.on_default();
pub(crate) const FAULT: Style = AnsiColor::Red.on_default().bold();

pub(crate) fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Correct => AnsiColor::Green.on_default().bold(),
        Verdict::Bounded | Verdict::Unknown | Verdict::Unsupported => AnsiColor::Yellow.on_default().bold(),
        Verdict::Incorrect => FAULT,
    }
}

impl Palette {
    pub(crate) fn paint(self, style: Style, text: &str) -> String {
        match self {
            Self::Plain => printable(text).into_owned(),
            Self::Colour => format!("{style}{}{style:#}", printable(text)),
        }
    }
}

/// Spells out control characters, so that a name can neither end its line nor drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Words as one line for a shell.
pub fn shell_command(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let quote = |word: &OsStr| {
        let printable = word.to_str().filter(|word| !word.contains(char::is_control));
        match printable.and_then(|word| shlex::try_quote(word).ok()) {
            Some(quoted) => quoted.into_owned(),
            None => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
        }
    };
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// Such as `1 file` or `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
