//! One symbol of a module, as text that does not depend on the rest of the module's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use llrefine_llvm::{is_worth_showing, words};
use llrefine_report::Location;

use super::tokens::{Token, rewrite, tokens};

/// A symbol's name as LLVM prints it, without the `@`.
pub type Name = Arc<str>;

/// Stands for what belongs to no symbol: the target, the module's assembly and its named metadata.
pub const HEADER: &str = "";

const PRIVATE: [&str; 2] = ["internal", "private"];
const DISCARDABLE: [&str; 3] = ["linkonce", "linkonce_odr", "available_externally"];
const WEAK: [&str; 2] = ["weak", "weak_odr"];

/// In the order in which LLVM numbers unnamed symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Header,
    Variable,
    /// An alias or an ifunc.
    Alias,
    Declaration,
    Definition,
}

/// How an item names a symbol.
#[derive(Clone, Copy, Default)]
pub struct Mention {
    pub count: usize,
    /// How many of those are calls with `fastcc`.
    pub fast_calls: usize,
    /// It does more than call it.
    pub takes_address: bool,
    /// It is valid only if the symbol is a definition.
    pub needs_body: bool,
}

pub struct Item {
    pub kind: Kind,
    /// With its attribute groups spelt out, and its metadata numbered from 0.
    pub text: String,
    /// The contents of those nodes.
    pub nodes: Vec<String>,
    /// The lines that define its types and its comdat.
    pub shared: BTreeSet<Arc<str>>,
    pub mentions: BTreeMap<Name, Mention>,
    /// For a definition with debug information, its own and then each instruction's.
    pub locations: Vec<Option<Location>>,
}

/// Whether a function's first line, or a call, has `fastcc`.
pub fn is_fast(line: &str) -> bool {
    words(line).any(|word| word == "fastcc")
}

/// A line without the attributes that only guide code generation.
pub fn tidy(line: &str) -> String {
    let kept = words(line).map(|word| {
        if is_worth_showing(word) {
            word
        } else if word.ends_with(',') {
            "\0,"
        } else {
            "\0"
        }
    });
    kept.collect::<Vec<_>>().join(" ").replace(" \0", "")
}

impl Item {
    /// Its text for a report.
    pub fn listing(&self) -> String {
        self.text.lines().map(tidy).collect::<Vec<_>>().join("\n")
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.text, &self.nodes, &self.shared) == (&other.text, &other.nodes, &other.shared)
    }

    /// Its first line.
    pub fn head(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
    }

    fn has_linkage(&self, linkages: &[&str]) -> bool {
        let position = if self.kind >= Kind::Declaration { 1 } else { 2 };
        self.kind != Kind::Header && words(self.head()).nth(position).is_some_and(|word| linkages.contains(&word))
    }

    pub fn is_private(&self) -> bool {
        self.has_linkage(&PRIVATE)
    }

    pub fn is_definition(&self) -> bool {
        self.kind == Kind::Definition
    }

    /// Whether it is a variable that may be written.
    pub fn is_mutable(&self) -> bool {
        self.kind == Kind::Variable && words(self.head()).any(|word| word == "global")
    }

    /// Whether it is what the inliner leaves of a function that it is about to delete.
    pub fn is_emptied(&self) -> bool {
        self.kind == Kind::Definition
            && (self.is_private() || self.has_linkage(&DISCARDABLE))
            && self.text.lines().skip(1).filter(|line| line.starts_with(' ')).eq(["  unreachable"])
    }

    /// The type of its address.
    pub fn pointer_type(&self) -> String {
        let all: Vec<_> = words(self.head()).collect();
        let own = all.windows(2).find(|pair| !pair[0].ends_with("ptr") && pair[1].starts_with("addrspace("));
        own.map_or_else(|| "ptr".to_owned(), |pair| format!("ptr {}", pair[1]))
    }

    /// A declaration that promises what this definition does, unless a declaration cannot say all that matters.
    pub fn declaration(&self) -> Option<Self> {
        let mut text = "declare".to_owned();
        let mut all = words(self.head().strip_suffix(" {")?).skip(1);
        while let Some(word) = all.next() {
            match word {
                "prefix" | "prologue" | "!callback" => return None,
                // It has a meaning only on a declaration.
                "nocallback" => {}
                _ if [&PRIVATE[..], &DISCARDABLE, &WEAK].concat().contains(&word) || word.starts_with("comdat") => {}
                _ if word == "personality" || word.starts_with('!') => {
                    if all.any(|word| word == "!callback") {
                        return None;
                    }
                }
                _ => text.extend([" ", word]),
            }
        }
        let shared = if tokens(&text).any(|token| token.sigil == b'%' && !token.name.starts_with(char::is_numeric))
            || self.shared.iter().any(|line| line[1..].starts_with(char::is_numeric))
        {
            self.shared.iter().filter(|line| line.starts_with('%')).cloned().collect()
        } else {
            BTreeSet::new()
        };
        let (nodes, mentions, locations) = Default::default();
        Some(Self { kind: Kind::Declaration, text: text + "\n", nodes, shared, mentions, locations })
    }
}

/// The text of a module that holds these items.
pub fn assemble<'a>(items: impl IntoIterator<Item = (&'a str, &'a Item)>) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    // Unnamed symbols and types must come in the order of their numbers.
    items.sort_by_key(|&(name, item)| (item.kind.min(Kind::Declaration), name.parse::<u64>().ok()));
    let mut shared: Vec<_> = BTreeSet::from_iter(items.iter().flat_map(|(_, item)| &item.shared)).into_iter().collect();
    shared.sort_by_key(|line| tokens(line).next().and_then(|token| token.name.parse::<u64>().ok()));
    let (mut text, mut nodes, mut first) = (String::new(), String::new(), 0);
    for (_, item) in items {
        if item.kind != Kind::Header {
            text.extend(shared.drain(..).flat_map(|line| [line, "\n"]));
        }
        let mut shift = |token: &Token<'_>| match token.sigil {
            b'!' => Some(format!("!{}", first + token.name.parse::<usize>().ok()?)),
            _ => None,
        };
        rewrite(&item.text, &mut text, &mut shift);
        for (number, node) in (first..).zip(&item.nodes) {
            nodes += &format!("!{number} = ");
            rewrite(node, &mut nodes, &mut shift);
            nodes.push('\n');
        }
        first += item.nodes.len();
    }
    // LLVM's reader refuses an empty file.
    text + &nodes + "; end\n"
}
