//! Cuts a module, as LLVM prints it, into items.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use llrefine_llvm::{is_instruction, spell_out_group, unescape, words};
use llrefine_report::Location;

use super::item::{HEADER, Item, Kind, Mention, Name, is_fast};
use super::tokens::{Token, code, rewrite, tokens};

/// The symbols of a module or of a part of one, in order, after its header.
pub type Snapshot = Vec<(Name, Item)>;

/// What symbols refer to by a name or number that is the module's.
#[derive(Default)]
struct Tables<'a> {
    groups: HashMap<&'a str, String>,
    nodes: HashMap<&'a str, &'a str>,
    /// The lines of types and comdats, by their names with the sigil.
    shared: HashMap<&'a str, Arc<str>>,
}

struct Lines<'a> {
    kind: Kind,
    lines: Vec<&'a str>,
    locations: Vec<Option<Location>>,
}

fn location(comment: &str) -> Option<Location> {
    let (place, file) = comment.strip_prefix("; at ")?.split_once(' ')?;
    let (line, column) = place.split_once(':')?;
    let file = String::from_utf8_lossy(&unescape(file)).into_owned();
    Some(Location { file, line: line.parse().ok()?, column: column.parse().ok().filter(|&column| column > 0) })
}

fn spell_out(group: &str) -> String {
    spell_out_group(group.trim_start_matches("{ ").trim_end_matches(" }")).collect::<Vec<_>>().join(" ")
}

/// The text must have no debug information but for comments of the form `; at LINE:COLUMN FILE`.
pub fn split(text: &str) -> Snapshot {
    let start = |kind| Lines { kind, lines: Vec::new(), locations: Vec::new() };
    let (mut tables, mut symbols) = (Tables::default(), vec![start(Kind::Header)]);
    let (mut place, mut is_in_body) = (None, false);
    for line in text.lines() {
        place = location(line).or(place);
        let line = code(line);
        let defined = || tokens(line).next().and_then(|it| Some((line[it.span.end..].strip_prefix(" = ")?, it)));
        let kind = match line.as_bytes().first() {
            None => continue,
            _ if is_in_body => None,
            _ if line.starts_with("source_filename") => continue,
            _ if line.starts_with("define ") => Some(Kind::Definition),
            _ if line.starts_with("declare ") => Some(Kind::Declaration),
            Some(b'@') if words(line).any(|word| word == "alias" || word == "ifunc") => Some(Kind::Alias),
            Some(b'@') => Some(Kind::Variable),
            _ => {
                match defined() {
                    Some((group, Token { sigil: b'#', name, .. })) => _ = tables.groups.insert(name, spell_out(group)),
                    Some((node, Token { sigil: b'!', name, .. })) => _ = tables.nodes.insert(name, node),
                    Some((_, Token { span, .. })) => _ = tables.shared.insert(&line[span], line.into()),
                    None => symbols[0].lines.push(line),
                }
                continue;
            }
        };
        symbols.extend(kind.map(start));
        let symbol = symbols.last_mut().expect("the header is there");
        symbol.lines.push(line);
        is_in_body = symbol.kind == Kind::Definition && line != "}";
        if kind.is_some() || is_instruction(line) {
            symbol.locations.push(place.take());
        }
    }
    symbols.into_iter().map(|symbol| tables.item(symbol)).collect()
}

/// What an item has been found to refer to.
#[derive(Default)]
struct References<'a> {
    name: Option<&'a str>,
    nodes: Vec<&'a str>,
    numbers: HashMap<&'a str, usize>,
    shared: BTreeSet<&'a str>,
    mentions: BTreeMap<&'a str, Mention>,
}

impl<'a> Tables<'a> {
    /// Notes what a line names, and appends it to `out` in the item's own terms.
    fn line(&'a self, kind: Kind, line: &'a str, found: &mut References<'a>, out: &mut String) {
        rewrite(line, out, |token| {
            match token.sigil {
                b'#' => return self.groups.get(token.name).cloned(),
                b'!' => {
                    let number = *found.numbers.entry(token.name).or_insert(found.nodes.len());
                    if number == found.nodes.len() {
                        found.nodes.push(self.nodes.get(token.name).copied().unwrap_or_default());
                    }
                    return Some(format!("!{number}"));
                }
                b'@' if found.name.is_none() => found.name = Some(token.name),
                b'@' => {
                    let mention = found.mentions.entry(token.name).or_default();
                    mention.count += 1;
                    let is_call = line[token.span.end..].starts_with('(');
                    mention.takes_address |= !is_call;
                    mention.fast_calls += usize::from(is_call && is_fast(line));
                    mention.needs_body |= kind == Kind::Alias || line[..token.span.start].ends_with("blockaddress(");
                }
                _ => self.share(&line[token.span.clone()], found),
            }
            None
        });
    }

    /// A value may have the name of a type, which then comes along for nothing.
    fn share(&'a self, name: &str, found: &mut References<'a>) {
        let mut pending = Vec::from_iter(self.shared.get_key_value(name));
        while let Some((&name, line)) = pending.pop() {
            if found.shared.insert(name) {
                pending.extend(tokens(line).filter_map(|token| self.shared.get_key_value(&line[token.span])));
            }
        }
    }

    fn item(&'a self, Lines { kind, lines, mut locations }: Lines<'a>) -> (Name, Item) {
        let mut found = References { name: (kind == Kind::Header).then_some(HEADER), ..References::default() };
        let (mut text, mut nodes) = (String::new(), Vec::new());
        for line in &lines {
            self.line(kind, line, &mut found, &mut text);
            text.push('\n');
        }
        while let Some(&node) = found.nodes.get(nodes.len()) {
            let mut text = String::new();
            self.line(kind, node, &mut found, &mut text);
            nodes.push(text);
        }
        let name = found.name.unwrap_or_default();
        // A comdat with the symbol's own name goes without saying.
        if lines.first().is_some_and(|head| words(head).any(|word| word.trim_end_matches(',') == "comdat")) {
            self.share(&format!("${name}"), &mut found);
        }
        if locations.iter().all(Option::is_none) {
            locations = Vec::new();
        }
        let shared = found.shared.iter().map(|name| self.shared[name].clone()).collect();
        let mentions = found.mentions.into_iter().map(|(name, mention)| (name.into(), mention)).collect();
        (name.into(), Item { kind, text, nodes, shared, mentions, locations })
    }
}
