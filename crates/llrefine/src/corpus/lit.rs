//! The directives of an LLVM regression test, and the conditions under which lit would not expect it to pass.

use std::iter::Peekable;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::Regex;

/// Far more than any real condition has. The parser recurses.
const MOST_TOKENS: usize = 500;

/// A name in a condition.
pub enum Feature<'a> {
    Named(&'a str),
    /// One with `{{regex}}` in it.
    Matching(Regex),
}

type HasFeature<'a> = &'a dyn Fn(&Feature<'_>) -> bool;

/// What follows each use of a keyword, with its first line's number. A backslash continues it on the next use.
pub fn directives(text: &str, keyword: &str) -> Vec<(usize, String)> {
    let comments = (1..).zip(text.lines()).filter_map(|(number, line)| {
        Some((number, line.trim_start().strip_prefix(';')?.trim_start_matches([';', ' ', '\t'])))
    });
    let mut found: Vec<(usize, String)> = Vec::new();
    for (number, comment) in comments.take_while(|(_, comment)| comment.trim_end() != "END.") {
        let Some(part) = comment.strip_prefix(keyword) else { continue };
        match found.last_mut() {
            Some((_, earlier)) if earlier.ends_with('\\') => {
                earlier.pop();
                earlier.extend([" ", part.trim()]);
            }
            _ => found.push((number, part.trim().to_owned())),
        }
    }
    found
}

/// Why lit would not run a test, or would expect it to fail.
pub fn excuse(name: &str, text: &str, has: HasFeature<'_>) -> Result<Option<String>> {
    for (keyword, excusing_value) in [("REQUIRES:", false), ("UNSUPPORTED:", true), ("XFAIL:", true)] {
        for (number, list) in directives(text, keyword) {
            for condition in list.split(',').map(str::trim).filter(|condition| !condition.is_empty()) {
                let value = if (keyword, condition) == ("XFAIL:", "*") { Some(true) } else { holds(condition, has) };
                let value =
                    value.with_context(|| format!("{name}:{number}: `{condition}` is not a condition of lit's"))?;
                if value == excusing_value {
                    let state = if value { "applies" } else { "is not met" };
                    return Ok(Some(format!("`{keyword} {condition}` on line {number} {state}")));
                }
            }
        }
    }
    Ok(None)
}

/// The value of features joined by `!`, `&&`, `||` and parentheses, if it is well formed.
fn holds(condition: &str, has: HasFeature<'_>) -> Option<bool> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"&&|\|\||(?:[-+=.\w]+|\{\{.+?\}\})+|\S").expect("the pattern is valid"));
    let tokens: Vec<_> = TOKEN.find_iter(condition).map(|token| token.as_str()).collect();
    if tokens.len() > MOST_TOKENS {
        return None;
    }
    let mut parser = Parser { tokens: tokens.into_iter().peekable(), has };
    let value = parser.any()?;
    parser.tokens.next().is_none().then_some(value)
}

struct Parser<'a> {
    tokens: Peekable<std::vec::IntoIter<&'a str>>,
    has: HasFeature<'a>,
}

impl Parser<'_> {
    fn any(&mut self) -> Option<bool> {
        let mut value = self.all()?;
        while self.tokens.next_if_eq(&"||").is_some() {
            value |= self.all()?;
        }
        Some(value)
    }

    fn all(&mut self) -> Option<bool> {
        let mut value = self.operand()?;
        while self.tokens.next_if_eq(&"&&").is_some() {
            value &= self.operand()?;
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<bool> {
        match self.tokens.next()? {
            "!" => Some(!self.operand()?),
            "(" => {
                let value = self.any()?;
                self.tokens.next_if_eq(&")").map(|_| value)
            }
            "true" => Some(true),
            name if name.contains("{{") => {
                let mut pattern = String::new();
                for part in name.split("{{") {
                    let (regex, literal) = part.rsplit_once("}}").unwrap_or(("", part));
                    pattern += &format!("(?:{regex}){}", regex_lite::escape(literal));
                }
                Some((self.has)(&Feature::Matching(Regex::new(&format!("^{pattern}$")).ok()?)))
            }
            name if name.contains(char::is_alphanumeric) => Some((self.has)(&Feature::Named(name))),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_have_lits_precedence_and_patterns() {
        let has = |feature: &Feature<'_>| match feature {
            Feature::Named(name) => *name == "yes",
            Feature::Matching(pattern) => pattern.is_match("target=x86_64-pc-linux"),
        };
        let cases = [
            ("yes || no && no", Some(true)),
            ("(yes || no) && no", Some(false)),
            ("!no && !!yes", Some(true)),
            ("target={{(i386|x86_64)-.*}}-linux", Some(true)),
            ("target=x86{{.}}", Some(false)),
            ("yes no", None),
            ("(yes", None),
            ("yes &&", None),
            ("{{(}}", None),
        ];
        for (condition, value) in cases {
            assert_eq!(holds(condition, &has), value, "{condition}");
        }
    }
}
