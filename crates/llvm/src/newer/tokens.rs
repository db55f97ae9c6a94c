//! Textual IR as tokens, so that nothing in a string, a name or a comment is taken for a keyword.

use std::ops::Range;

use logos::Logos;

/// What sort of token it is.
#[allow(missing_docs)]
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n]+")]
#[logos(skip r";[^\r\n]*")]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub enum Kind {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    /// That of a block, or of a field such as `argmem:`.
    #[regex(r"[-a-zA-Z$._0-9]+:")]
    Label,
    /// With its sigil.
    #[regex(r"[%@$!#^][-a-zA-Z$._0-9\\]+")]
    #[regex(r#"[%@$]"[^"]*""#)]
    Name,
    #[regex(r#""[^"]*""#)]
    String,
    #[regex(r"[-+]?[0-9][0-9a-zA-Z.]*([-+][0-9]+)?")]
    #[regex(r"[-+](inf|qnan|s?nan\([0-9a-zA-Z]*\))")]
    #[regex(r"f0x[0-9a-fA-F]+", priority = 10)]
    Number,
    /// Any other character.
    Mark,
}

/// A token, and where in the text it starts.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub offset: usize,
}

impl Token<'_> {
    /// The offset that follows it.
    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }

    pub(crate) fn is_global(&self) -> bool {
        self.kind == Kind::Name && self.text.starts_with('@')
    }
}

/// The tokens of textual IR, without its comments.
pub fn lex(text: &str) -> impl Iterator<Item = Token<'_>> {
    let token = |(kind, span): (Result<Kind, ()>, Range<usize>)| Token {
        kind: kind.unwrap_or(Kind::Mark),
        offset: span.start,
        text: text.get(span).unwrap_or_default(),
    };
    Kind::lexer(text).spanned().map(token)
}

/// A module's tokens, with its brackets matched.
pub struct Tokens<'t> {
    pub text: &'t str,
    pub all: Vec<Token<'t>>,
    /// For each token, the position after it and after all that it opens.
    ends: Vec<usize>,
    newlines: Vec<usize>,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Self {
        let all: Vec<_> = lex(text).collect();
        let (mut ends, mut open): (Vec<_>, Vec<usize>) = ((1..=all.len()).collect(), Vec::new());
        for (position, token) in all.iter().enumerate() {
            match token.text {
                "(" | "[" | "{" | "<" => open.push(position),
                ")" | "]" | "}" | ">" => open.pop().into_iter().for_each(|start| ends[start] = position + 1),
                _ => {}
            }
        }
        Self { text, all, ends, newlines: text.match_indices('\n').map(|it| it.0).collect() }
    }

    /// The text at a position, which is empty past either end.
    pub fn at(&self, position: usize) -> &'t str {
        self.all.get(position).map_or("", |token| token.text)
    }

    pub fn before(&self, position: usize) -> &'t str {
        self.at(position.wrapping_sub(1))
    }

    pub fn kind(&self, position: usize) -> Kind {
        self.all.get(position).map_or(Kind::Mark, |token| token.kind)
    }

    pub fn after(&self, position: usize) -> usize {
        self.ends.get(position).copied().unwrap_or(self.all.len())
    }

    /// The position after a word and its arguments in parentheses.
    pub fn after_word(&self, position: usize) -> usize {
        if self.at(position + 1) == "(" { self.after(position + 1) } else { self.after(position) }
    }

    /// The positions in a range that lie in none of its brackets.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&it| Some(self.after(it))).take_while(move |&it| it < range.end)
    }

    /// The parts of a range between its commas.
    pub fn list(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let ends = self.outermost(range.clone()).filter(|&it| self.at(it) == ",").chain([range.end]);
        let mut start = range.start;
        ends.map(|end| std::mem::replace(&mut start, end + 1)..end).filter(|part| !part.is_empty()).collect()
    }

    /// What lies between a bracket and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..(self.after(open) - 1).max(open + 1)
    }

    /// The user's own text for a range.
    pub fn source(&self, range: Range<usize>) -> &'t str {
        match self.all.get(range) {
            Some(tokens @ [first, ..]) => &self.text[first.offset..tokens[tokens.len() - 1].end()],
            _ => "",
        }
    }

    /// Counted from 1.
    pub fn line(&self, position: usize) -> usize {
        self.newlines.partition_point(|&newline| newline < self.all[position].offset) + 1
    }

    pub fn starts_line(&self, position: usize) -> bool {
        position == 0 || self.text[self.all[position - 1].end()..self.all[position].offset].contains(['\n', '\r'])
    }

    /// The position after the line that a position is on, and after all that the line opens.
    pub fn after_line(&self, position: usize) -> usize {
        self.outermost(position..self.all.len()).skip(1).find(|&it| self.starts_line(it)).unwrap_or(self.all.len())
    }

    /// The position after the type that starts here.
    pub fn after_type(&self, position: usize) -> usize {
        match (self.at(position), self.at(position + 1)) {
            ("ptr", "addrspace") => self.after_word(position + 1),
            ("target", _) => self.after_word(position),
            _ => self.after(position),
        }
    }
}
