//! The names in a line of IR as LLVM prints it.

use std::ops::Range;

/// A name with its sigil: `@global`, `%type`, `$comdat`, `!0` or `#0`.
pub struct Token<'a> {
    pub sigil: u8,
    /// Without the sigil, and with any quotes.
    pub name: &'a str,
    /// With the sigil.
    pub span: Range<usize>,
}

fn end_of_string(bytes: &[u8], quote: usize) -> usize {
    // LLVM prints a quote inside a string as `\22`.
    bytes[quote + 1..].iter().position(|&byte| byte == b'"').map_or(bytes.len(), |len| quote + len + 2)
}

/// A line without its comment.
pub fn code(line: &str) -> &str {
    if !line.contains(';') {
        return line;
    }
    let mut quoted = false;
    let is_comment = |c| {
        quoted ^= c == '"';
        c == ';' && !quoted
    };
    line.find(is_comment).map_or(line, |start| line[..start].trim_end())
}

/// The names in text that has no comments.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-$._".contains(byte);
    std::iter::from_fn(move || {
        loop {
            let start = at + bytes[at..].iter().position(|byte| matches!(byte, b'"'..=b'%' | b'!' | b'@'))?;
            let (sigil, rest) = (bytes[start], &bytes[start + 1..]);
            at = match (sigil, rest.first()) {
                (b'"', _) => end_of_string(bytes, start),
                (b'!' | b'#', _) => start + 1 + rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
                (_, Some(b'"')) => end_of_string(bytes, start + 1),
                _ => start + 1 + rest.iter().take_while(|byte| in_name(byte)).count(),
            };
            if sigil != b'"' && at > start + 1 {
                return Some(Token { sigil, name: &text[start + 1..at], span: start..at });
            }
        }
    })
}

/// Appends text to `out`, with each name that `replace` gives other text for replaced.
pub fn rewrite<'a>(text: &'a str, out: &mut String, mut replace: impl FnMut(&Token<'a>) -> Option<String>) {
    let mut copied = 0;
    for token in tokens(text) {
        if let Some(replacement) = replace(&token) {
            out.extend([&text[copied..token.span.start], &replacement]);
            copied = token.span.end;
        }
    }
    *out += &text[copied..];
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_and_comments_hold_no_names() {
        let line = r#"  %"a;b" = call @f(ptr @"g h", c"@no;", metadata !"!1") #2, !tbaa !10 ; preds = %no"#;
        let names: Vec<_> = tokens(code(line)).map(|token| &line[token.span]).collect();
        assert_eq!(names, [r#"%"a;b""#, "@f", r#"@"g h""#, "#2", "!10"]);
    }
}
