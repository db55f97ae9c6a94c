//! A translation in the making: the tokens, and what replaces each.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use llrefine_ir::FloatKind;

use super::carrier::{self, StandIns};
use super::tokens::{Kind, Tokens};
use super::vocabulary;

pub struct Edits<'t> {
    pub tokens: &'t Tokens<'t>,
    pub replacements: BTreeMap<usize, String>,
    pub stand_ins: StandIns,
    /// The user's spelling of each float, by its type and LLVM 22's digits.
    pub floats: HashMap<(FloatKind, u128), String>,
    /// Declarations to add at the end, by name.
    pub declarations: BTreeMap<&'t str, String>,
    /// Whether a word that looks like a slip of the pen is taken for a new keyword.
    pub trusts_spelling: bool,
}

impl Edits<'_> {
    pub fn replace(&mut self, position: usize, text: impl Into<String>) {
        self.replacements.insert(position, text.into());
    }

    pub fn remove(&mut self, range: Range<usize>) {
        range.for_each(|position| self.replace(position, ""));
    }

    fn current(&self, position: usize) -> &str {
        self.replacements.get(&position).map_or(self.tokens.at(position), String::as_str)
    }

    pub fn prepend(&mut self, position: usize, text: &str) {
        self.replace(position, format!("{text}{}", self.current(position)));
    }

    pub fn append(&mut self, position: usize, text: &str) {
        self.replace(position, format!("{}{text}", self.current(position)));
    }

    /// A range as it has been translated so far.
    pub fn render(&self, range: Range<usize>) -> String {
        range.map(|position| self.current(position)).collect::<Vec<_>>().join(" ")
    }

    /// Whether a token is a word that LLVM 22 does not know, and that nothing has replaced yet.
    pub fn is_new(&self, position: usize) -> bool {
        let word = self.tokens.at(position);
        self.tokens.kind(position) == Kind::Word
            && vocabulary::is_new(word)
            && !self.replacements.contains_key(&position)
            && (self.trusts_spelling || !vocabulary::is_slip(word))
    }

    /// Gives each new word in a type a stand-in, and returns the first.
    pub fn unknown_types(&mut self, range: Range<usize>) -> Option<usize> {
        let found: Vec<_> = range.filter(|&position| self.is_new(position)).collect();
        for &position in &found {
            if self.is_new(position) {
                let whole = position..self.tokens.after_word(position);
                let stand_in = self.stand_ins.add(self.tokens.source(whole.clone()));
                self.remove(whole);
                self.replace(position, stand_in);
            }
        }
        found.first().copied()
    }

    /// Takes the attributes that LLVM 22 would refuse out of a list, and returns their carriers.
    pub fn attributes(&mut self, range: Range<usize>) -> String {
        let (tokens, mut carriers) = (self.tokens, String::new());
        for position in tokens.outermost(range.clone()).filter(|&it| tokens.kind(it) == Kind::Word) {
            let has_value = tokens.at(position + 1) == "=";
            let whole = position..if has_value { position + 3 } else { tokens.after_word(position) }.min(range.end);
            let arguments = whole.start + 1..whole.end;
            let is_new = match tokens.at(position) {
                "byref" | "byval" | "elementtype" | "inalloca" | "preallocated" | "sret" => {
                    self.unknown_types(arguments);
                    false
                }
                "dead_on_return" => !arguments.is_empty(),
                "memory" | "captures" | "nofpclass" | "uwtable" => self.has_new_argument(arguments),
                _ => self.is_new(position),
            };
            if is_new {
                carriers +=
                    &carrier::attribute(&tokens.source(whole.clone()).split_whitespace().collect::<Vec<_>>().join(" "));
                self.remove(whole);
            }
        }
        carriers
    }

    fn has_new_argument(&mut self, arguments: Range<usize>) -> bool {
        let (tokens, mut is_new) = (self.tokens, false);
        for position in arguments {
            match tokens.at(position).strip_suffix(':') {
                Some("target_mem") => {
                    self.replace(position, format!("target_mem0: {}, target_mem1:", tokens.at(position + 1)));
                }
                Some(location) => is_new |= vocabulary::is_new(location),
                None => is_new |= self.is_new(position),
            }
        }
        is_new
    }
}
