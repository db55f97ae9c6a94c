//! A function with all that it names, as LLVM prints them.
//!
//! Baselines keep digests of this, so it reads LLVM's text and not llrefine's IR, whose form changes between releases.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::LazyLock;

use anyhow::Result;
use llrefine_check::Pair;
use regex_lite::{Captures, Regex};

use crate::input::Input;
use crate::worker::Subject;

/// A comment, a label, a name, or a string, which may look like any of those.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"(?:[-\w$.]+|"[^"]*")"#;
    Regex::new(&format!(r#"(?m) *;.*|^(?<label>{name}):|(?<name>[%@]{name}|!\d+)|"[^"]*""#))
        .expect("the pattern is valid")
});

/// A function, variable, type or metadata node.
struct Item {
    /// Of its text, whatever its values and blocks are called.
    digest: blake3::Hash,
    names: Vec<String>,
}

struct Symbols {
    /// By name, with the sigil and without quotes.
    texts: HashMap<String, String>,
    items: HashMap<String, Rc<Item>>,
}

impl Symbols {
    /// Only for a module that a worker has read: LLVM may abort on others.
    fn of(module: &Input) -> Result<Self> {
        let printed = crate::on_big_stack(|| llrefine_llvm::print(&module.bytes, &module.name))??;
        let (mut texts, mut lines) = (HashMap::new(), printed.lines());
        while let Some(line) = lines.next() {
            let is_function = line.starts_with("define ") || line.starts_with("declare ");
            let mut names = TOKEN.captures_iter(line).filter_map(|token| token.name("name"));
            let Some(name) = names.find(|it| if is_function { it.as_str().starts_with('@') } else { it.start() == 0 })
            else {
                continue;
            };
            let mut text = line.to_owned();
            if line.starts_with("define ") {
                text.extend(lines.by_ref().take_while(|&line| line != "}").flat_map(|line| ["\n", line]));
            }
            texts.insert(name.as_str().replace('"', ""), text);
        }
        Ok(Self { texts, items: HashMap::new() })
    }

    fn item(&mut self, name: &str) -> Option<Rc<Item>> {
        if let Some(item) = self.items.get(name) {
            return Some(item.clone());
        }
        let (mut numbers, mut names) = (HashMap::new(), Vec::new());
        let renamed = TOKEN.replace_all(self.texts.get(name)?, |token: &Captures<'_>| {
            let name = match (token.name("label"), token.name("name")) {
                (Some(label), _) => format!("%{}", label.as_str()).replace('"', ""),
                (_, Some(name)) => name.as_str().replace('"', ""),
                _ => return if token[0].starts_with('"') { token[0].to_owned() } else { String::new() },
            };
            let next = numbers.len();
            let number = *numbers.entry(name.clone()).or_insert(next);
            if number == next && self.texts.contains_key(&name) {
                names.push(name.clone());
            }
            if name.starts_with('@') { name } else { format!("%{number}") }
        });
        let item = Rc::new(Item { digest: blake3::hash(renamed.as_bytes()), names });
        self.items.insert(name.to_owned(), item.clone());
        Some(item)
    }

    /// A function and everything that it leads to, in a fixed order.
    fn reach(&mut self, function: &str) -> Vec<(String, Rc<Item>)> {
        let (mut found, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![format!("@{function}")]);
        while let Some(name) = pending.pop() {
            if let Some(item) = self.item(&name)
                && seen.insert(name.clone())
            {
                pending.extend(item.names.iter().cloned());
                found.push((name, item));
            }
        }
        found
    }
}

/// Digests of the pairs of one subject.
pub struct Digests(Vec<Symbols>);

impl Digests {
    pub fn of(subject: &Subject) -> Result<Self> {
        subject.inputs().map(|input| Symbols::of(input)).collect::<Result<_>>().map(Self)
    }

    /// It stays the same under comments, other names for values, and edits to what neither function leads to.
    pub fn pair(&mut self, pair: &Pair) -> String {
        let mut hasher = blake3::Hasher::new();
        for (side, function) in [(0, &pair.source), (self.0.len() - 1, &pair.target)] {
            let items = self.0[side].reach(function);
            hasher.update(&(items.len() as u64).to_le_bytes());
            items.iter().for_each(|(_, item)| _ = hasher.update(item.digest.as_bytes()));
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }
}
