//! A function in a module as LLVM prints it, and edits to that text.
//!
//! An edit is only a guess. One that LLVM rejects or the checker cannot prove is never shown.

use std::ops::Range;

use llrefine_ir::Function;
use llrefine_report::{Action, Change};

/// A line, and where in which module it is.
#[derive(Clone, Copy)]
pub struct Line<'t> {
    pub module: usize,
    pub offset: usize,
    pub text: &'t str,
}

/// New text for a part of a module.
#[derive(Clone)]
pub struct Splice {
    module: usize,
    range: Range<usize>,
    text: String,
}

#[derive(Clone)]
pub struct Edit {
    pub change: Change,
    pub splices: Vec<Splice>,
    /// Edits that share this are alternatives, the better one first.
    pub choice: Option<(usize, &'static str)>,
}

impl Edit {
    pub fn is_of_target(&self) -> bool {
        matches!(self.change.action, Action::Drop | Action::Freeze | Action::Add)
    }
}

impl<'t> Line<'t> {
    pub fn all(module: usize, text: &'t str) -> impl Iterator<Item = Self> {
        text.split_inclusive('\n').scan(0, move |next, line| {
            let offset = std::mem::replace(next, *next + line.len());
            Some(Self { module, offset, text: line.trim_end() })
        })
    }

    pub fn splice(&self, range: Range<usize>, text: &str) -> Splice {
        Splice { module: self.module, range: self.offset + range.start..self.offset + range.end, text: text.to_owned() }
    }

    /// An edit within this line. It shows the line as it becomes.
    pub fn edit(&self, action: Action, description: String, range: Range<usize>, text: &str) -> Edit {
        let line = [&self.text[..range.start], text, &self.text[range.end..]].concat();
        let line = line.trim_start().trim_end_matches(" {").to_owned();
        Edit {
            change: Change { action, description, line: Some(line) },
            splices: vec![self.splice(range, text)],
            choice: None,
        }
    }

    /// Each bare word, quoted string, name and `!kind`, with any brackets that are attached to a bare word.
    pub fn words(&self) -> Vec<(Range<usize>, &'t str)> {
        let (mut words, mut start, mut quoted) = (Vec::new(), 0, false);
        for (at, byte) in self.text.bytes().enumerate().chain([(self.text.len(), b' ')]) {
            quoted ^= byte == b'"';
            if !quoted && b" ,()[]<>{}".contains(&byte) {
                let word = &self.text[start..at];
                let has_brackets = byte == b'(' && word.starts_with(|c: char| c.is_ascii_lowercase());
                if !word.is_empty() {
                    words.push((start..if has_brackets { self.after_brackets(at) } else { at }, word));
                }
                start = at + 1;
            }
        }
        words
    }

    /// The position after the bracket that closes the one at `open`.
    pub fn after_brackets(&self, open: usize) -> usize {
        let (mut depth, mut quoted) = (0, false);
        let closes = |byte: u8| {
            quoted ^= byte == b'"';
            depth += i32::from(!quoted && byte == b'(') - i32::from(!quoted && byte == b')');
            depth == 0
        };
        self.text.bytes().skip(open).position(closes).map_or(self.text.len(), |len| open + len + 1)
    }

    /// The name of the value that it defines.
    pub fn defines(&self) -> Option<&'t str> {
        self.words().first().map(|(_, word)| *word).filter(|word| word.starts_with('%'))
    }

    /// The opcode, and where it ends.
    pub fn opcode(&self) -> Option<(&'t str, usize)> {
        let is_opcode = |word: &str| !word.starts_with(['%', '=']) && !word.ends_with("tail");
        self.words().into_iter().find(|(_, word)| is_opcode(word)).map(|(range, word)| (word, range.end))
    }

    pub fn is(&self, opcodes: &[&str]) -> bool {
        self.opcode().is_some_and(|(opcode, _)| opcodes.contains(&opcode))
    }

    /// Where it uses a value.
    pub fn uses(&self, name: &str) -> Vec<Range<usize>> {
        let words = self.words().into_iter().skip(self.defines().iter().len());
        words.filter(|(_, word)| *word == name).map(|(range, _)| range).collect()
    }
}

/// A definition.
pub struct Body<'t> {
    pub function: &'t Function,
    pub header: Line<'t>,
    pub instructions: Vec<Line<'t>>,
}

impl<'t> Body<'t> {
    pub fn find(module: usize, text: &'t str, function: &'t Function) -> Option<Self> {
        let number = *llrefine_llvm::definition_lines(text.as_bytes()).get(&*function.name)?;
        let mut lines = Line::all(module, text).skip(number - 1).take_while(|line| line.text != "}");
        let header = lines.next()?;
        Some(Self { function, header, instructions: lines.filter(|line| line.text.starts_with("  ")).collect() })
    }
}

/// The modules after some edits that do not overlap.
pub fn apply<'e>(modules: &[String], edits: impl IntoIterator<Item = &'e Edit>) -> Vec<String> {
    let mut splices: Vec<_> = edits.into_iter().flat_map(|edit| &edit.splices).collect();
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let edited = |(module, text): (usize, &String)| {
        let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
        for splice in splices.iter().filter(|splice| splice.module == module) {
            out.extend([&text[copied..splice.range.start.max(copied)], &splice.text]);
            copied = copied.max(splice.range.end);
        }
        out + &text[copied..]
    };
    modules.iter().enumerate().map(edited).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_never_taken_for_a_keyword_or_another_name() {
        let text = r#"  %nsw = tail call range(i8 0, 2) i8 @"a nsw"(i8 %x.1, i8 %x, i8 %"a %x")"#;
        let line = Line { module: 0, offset: 0, text };
        assert_eq!((line.defines(), line.opcode().unwrap().0), (Some("%nsw"), "call"));
        assert!(line.words().iter().all(|(_, word)| *word != "nsw"));
        assert!(line.words().iter().any(|(range, _)| &text[range.clone()] == "range(i8 0, 2)"));
        assert_eq!(Vec::from_iter(line.uses("%x").into_iter().map(|range| range.start)), [text.find("%x,").unwrap()]);
    }
}
