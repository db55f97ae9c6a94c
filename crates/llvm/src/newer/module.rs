//! The translation of a whole module.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use llrefine_ir::FloatKind;

use super::carrier::{self, HIDDEN_INTRINSIC, StandIns};
use super::edits::Edits;
use super::function::Surroundings;
use super::layout;
use super::tokens::{Kind, Tokens};
use super::vocabulary::{self, byte_width};

/// What to give up so that LLVM 22 takes a module.
#[derive(Default)]
pub struct Leniency {
    /// Its debug information, whose nodes gain fields with each release.
    pub drops_debug_information: bool,
    /// The meaning of these intrinsics, by name with the `@`.
    pub hidden_intrinsics: HashSet<String>,
}

/// A module in LLVM 22's syntax, and the way back.
pub struct Translation {
    pub bytes: Vec<u8>,
    pub stand_ins: StandIns,
    /// The user's data layout.
    pub layout: String,
    pub(super) floats: HashMap<(FloatKind, u128), String>,
    /// For each replacement, its bytes in the translation and where its token is in the input.
    origins: Vec<(Range<usize>, Range<usize>)>,
}

impl Translation {
    /// There is none if nothing in the text is new.
    pub fn new(input: &[u8], leniency: &Leniency) -> Option<Self> {
        // A string may hold any bytes, so each byte becomes one character, and later that byte again.
        let text: String = input.iter().map(|&byte| char::from(byte)).collect();
        let tokens = Tokens::new(&text);
        let is_later =
            |it: &super::tokens::Token<'_>| it.text.starts_with("f0x") || vocabulary::release_of(it.text).is_some();
        let (replacements, stand_ins, floats, declarations) = Default::default();
        let trusts_spelling = tokens.all.iter().any(is_later);
        let mut edits = Edits { tokens: &tokens, replacements, stand_ins, floats, declarations, trusts_spelling };

        let stated = (0..tokens.all.len())
            .find(|&it| tokens.kind(it) == Kind::String && tokens.before(it.max(1) - 1) == "datalayout");
        let layout = stated.map_or("", |it| tokens.at(it).trim_matches('"'));
        edits.values(&layout::spaces_with_ones_for_null(layout));
        edits.give_up(leniency);
        edits.entities(layout::aligns_vectors_by_element(layout));
        let widths = edits.stand_ins.all().map(|(space, name)| (space, byte_width(name).unwrap_or(8)));
        let translated = layout::translate(layout, widths);
        match stated {
            _ if translated == layout => {}
            Some(position) => edits.replace(position, format!("\"{translated}\"")),
            None => edits.prepend(0, &format!("target datalayout = \"{translated}\" ")),
        }
        let Edits { replacements, stand_ins, floats, declarations, .. } = edits;
        if replacements.is_empty() && declarations.is_empty() {
            return None;
        }
        let (mut bytes, origins) = apply(&tokens, &replacements);
        declarations.values().for_each(|line| bytes.extend(format!("\n{line}\n").bytes()));
        Some(Self { bytes, stand_ins, layout: layout.to_owned(), floats, origins })
    }

    /// The place in the input of an offset in the translation.
    pub fn origin(&self, offset: usize) -> usize {
        match self.origins[..self.origins.partition_point(|it| it.0.start <= offset)].last() {
            Some((new, old)) if offset < new.end => old.start,
            Some((new, old)) => old.end + (offset - new.end),
            None => offset,
        }
    }

    pub fn aligns_vectors_by_element(&self) -> bool {
        layout::aligns_vectors_by_element(&self.layout)
    }

    pub fn has_ones_for_null(&self, space: u32) -> bool {
        layout::spaces_with_ones_for_null(&self.layout).contains_key(&space)
    }
}

type Origins = Vec<(Range<usize>, Range<usize>)>;

fn apply(tokens: &Tokens<'_>, replacements: &BTreeMap<usize, String>) -> (Vec<u8>, Origins) {
    let bytes_of = |text: &str| text.chars().map(|it| u8::try_from(it).unwrap_or(b'?')).collect::<Vec<_>>();
    let (mut bytes, mut origins, mut copied, mut read) = (Vec::new(), Vec::new(), 0, 0);
    for (&position, replacement) in replacements {
        let Some(token) = tokens.all.get(position) else { break };
        let gap = bytes_of(&tokens.text[copied..token.offset]);
        let old = read + gap.len()..read + gap.len() + token.text.chars().count();
        bytes.extend(gap);
        let start = bytes.len();
        bytes.extend(bytes_of(replacement));
        (copied, read) = (token.end(), old.end);
        origins.push((start..bytes.len(), old));
    }
    bytes.extend(bytes_of(&tokens.text[copied..]));
    (bytes, origins)
}

impl Edits<'_> {
    fn give_up(&mut self, leniency: &Leniency) {
        let tokens = self.tokens;
        for (position, token) in tokens.all.iter().enumerate().filter(|(_, it)| it.kind == Kind::Name) {
            let has_fields = tokens.at(position + 1) == "(";
            if leniency.hidden_intrinsics.contains(token.text) {
                self.replace(position, token.text.replacen("@llvm.", HIDDEN_INTRINSIC, 1));
            } else if !leniency.drops_debug_information {
                // Its words are no business of the translation's.
                if has_fields && token.text.starts_with(['!', '#']) {
                    let words = tokens.inside(position + 1).filter(|&it| self.is_new(it)).collect::<Vec<_>>();
                    words.into_iter().for_each(|it| self.replace(it, tokens.at(it)));
                }
            } else if self.replacements.contains_key(&position) {
            } else if has_fields && token.text.starts_with(['!', '#']) {
                self.remove(position..tokens.after_word(position));
                self.replace(position, if token.text.starts_with('!') { "!{}" } else { "" });
            } else if matches!(token.text, "!dbg" | "!DIAssignID") {
                self.remove(position - usize::from(tokens.before(position) == ",")..tokens.after_word(position + 1));
            }
        }
    }

    fn entities(&mut self, aligns_vectors_by_element: bool) {
        let (tokens, all) = (self.tokens, 0..self.tokens.all.len());
        let mut around = Surroundings { declared: HashSet::new(), unread: HashSet::new(), aligns_vectors_by_element };
        for position in tokens.outermost(all.clone()) {
            match (tokens.at(position), tokens.at(position + 1), tokens.at(position + 2)) {
                ("attributes", _, "=") => {
                    let carriers = self.attributes(tokens.inside(position + 3));
                    if !carriers.is_empty() {
                        self.append(position + 3, &carriers);
                    }
                }
                ("module", "asm", _) => self.assembly(position),
                (_, "=", "type") => _ = self.unknown_types(position + 3..tokens.after_type(position + 3)),
                (name, "=", _) if name.starts_with('@') => {
                    around.unread.extend(self.variable(position).then_some(name))
                }
                (name, "(", _) if name.starts_with('@') => _ = around.declared.insert(name),
                _ => {}
            }
        }
        let mut next = 0;
        for position in tokens.outermost(all).filter(|&it| matches!(tokens.at(it), "define" | "declare")) {
            if position >= next {
                next = self.function(position, &around).unwrap_or(usize::MAX);
            }
        }
    }

    /// A variable with an unknown word becomes a declaration that carries its text. Returns whether it has one.
    fn variable(&mut self, name: usize) -> bool {
        let (tokens, rest) = (self.tokens, name + 2..self.tokens.after_line(name));
        let Some(kind) = tokens.outermost(rest.clone()).find(|&it| matches!(tokens.at(it), "global" | "constant"))
        else {
            return false;
        };
        // After the initialiser and a comma, an unknown word is a property that can be carried as it is.
        let properties = tokens.outermost(kind..rest.end).find(|&it| tokens.at(it) == ",").unwrap_or(rest.end);
        if !(kind..properties).any(|it| self.is_new(it)) {
            let mut carriers = self.attributes(rest.start..kind);
            for property in
                tokens.list(properties..rest.end).into_iter().filter(|it| self.is_new(it.start)).collect::<Vec<_>>()
            {
                carriers += &carrier::attribute(tokens.source(property.clone()));
                self.remove(property.start - 1..property.end);
            }
            if !carriers.is_empty() {
                self.append(rest.end - 1, &carriers);
            }
            return false;
        }
        let space = (rest.start..kind)
            .find(|&it| tokens.at(it) == "addrspace")
            .map_or("", |it| tokens.source(it..tokens.after_word(it)));
        let declaration = format!("external {space} global {{}}{}", carrier::attribute(tokens.source(rest.clone())));
        let mentioned: Vec<_> = rest.clone().filter(|&it| tokens.all[it].is_global()).collect();
        if !mentioned.is_empty() {
            // A declaration would hide that these symbols escape, so the text stays, and LLVM refuses it.
            return false;
        }
        self.remove(rest.clone());
        self.replace(rest.start, declaration);
        true
    }

    /// `module asm(properties) "one" "two"` becomes a `module asm` for each, with the properties as a comment.
    fn assembly(&mut self, start: usize) {
        let (tokens, first) = (self.tokens, self.tokens.after_word(start + 1));
        if first > start + 2 {
            let properties = crate::listing::escape(tokens.source(start + 2..first).as_bytes());
            self.remove(start + 2..first);
            self.replace(start + 2, format!(" \"# {properties}\" module asm "));
        }
        for position in (first + 1..).take_while(|&it| tokens.kind(it) == Kind::String) {
            self.prepend(position, " module asm ");
        }
    }
}
