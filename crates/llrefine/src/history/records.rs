//! Finds the modules among all else that `opt` writes to standard error.

use std::collections::HashSet;

use super::item::{HEADER, Name};
use super::snapshot::split;
use super::timeline::{Change, Scope};
use super::tokens::tokens;

/// Stands for whatever changes a module between two passes.
pub const PASS_MANAGER: &str = "the pass manager";

/// The options that make any `opt` print the whole module around each pass that changes it.
pub const DUMP_OPTIONS: [&str; 3] = ["-print-changed", "-print-before-changed", "-print-module-scope"];

fn is_manager(pass: &str) -> bool {
    ["PassManager", "PassAdaptor", "DevirtSCCRepeatedPass", "InlinerWrapperPass"].iter().any(|it| pass.contains(it))
}

/// Reads the records of [`llrefine_llvm::RECORDER`], a line at a time.
#[derive(Default)]
pub struct Records {
    /// That of the record being read.
    banner: Option<String>,
    text: String,
    removed: Vec<Name>,
}

impl Records {
    pub fn push(&mut self, line: &str) -> Option<Change> {
        match line.strip_prefix("*** IR Record ").and_then(|rest| rest.strip_suffix(" ***")) {
            Some("End") => return std::mem::take(self).finish(),
            Some(banner) => *self = Self { banner: Some(banner.to_owned()), ..Self::default() },
            None if self.banner.is_none() => {}
            None => match line.strip_prefix("; removed @") {
                Some(name) => self.removed.push(name.into()),
                None => self.text.extend([line, "\n"]),
            },
        }
        None
    }

    fn finish(self) -> Option<Change> {
        let banner = self.banner?;
        let Some((pass, scope)) = banner.strip_prefix("After ").and_then(|rest| rest.rsplit_once(" on ")) else {
            return Some(whole_module(PASS_MANAGER.to_owned(), Scope::Module, &self.text));
        };
        let scope = match scope {
            "function" => Scope::Function,
            "scc" => Scope::Scc,
            _ => Scope::Module,
        };
        let mut items = split(&self.text);
        items.retain(|(name, _)| scope == Scope::Module || &**name != HEADER);
        let pass = if is_manager(pass) { PASS_MANAGER } else { pass }.to_owned();
        Some(Change { pass, scope, items, removed: Some(self.removed) })
    }
}

/// The change that leads to a module, which has been printed as [`llrefine_llvm::print_with_locations`] does it.
pub fn whole_module(pass: String, scope: Scope, text: &str) -> Change {
    Change { pass, scope, items: split(text), removed: None }
}

/// A dump has no mark at its end, so it ends at the first line that LLVM's printer would not have put there.
#[derive(Default)]
struct Dump {
    /// The pass that it follows, unless it comes before one.
    pass: Option<(String, Scope)>,
    text: String,
    section: usize,
    functions: HashSet<String>,
    is_in_body: bool,
    has_ended: bool,
}

impl Dump {
    /// How the lines of each section of a module start.
    const SECTIONS: [&[&str]; 6] = [
        &["; ModuleID", "source_filename", "target ", "module asm"],
        &["%", "$"],
        &["@"],
        &["define ", "declare "],
        &["attributes #"],
        &["!"],
    ];

    fn push(&mut self, line: &str) {
        let starts = |section: &&[&str]| section.iter().any(|start| line.starts_with(start));
        match Self::SECTIONS.iter().position(starts) {
            _ if self.has_ended => {}
            _ if self.is_in_body => self.is_in_body = line != "}",
            Some(section) if section >= self.section => {
                self.section = section;
                self.is_in_body = line.starts_with("define ");
                let name = tokens(line).find(|token| token.sigil == b'@' && line.starts_with("de"));
                self.has_ended = name.is_some_and(|name| !self.functions.insert(name.name.to_owned()));
            }
            None if line.is_empty() || line.starts_with(';') => {}
            _ => self.has_ended = true,
        }
        if !self.has_ended {
            self.text.extend([line, "\n"]);
        }
    }
}

/// Reads what [`DUMP_OPTIONS`] print, a line at a time.
#[derive(Default)]
pub struct Dumps {
    dump: Option<Dump>,
    latest: String,
    /// A pass that deletes its loop or function prints nothing. Its work shows in the next dump.
    silent: Vec<String>,
}

impl Dumps {
    /// At the end of a new form of the module, gives the pass that made it, and its text.
    pub fn push(&mut self, line: &str) -> Option<(String, Scope, String)> {
        let Some(banner) = line.strip_prefix("*** IR ") else {
            self.dump.iter_mut().for_each(|dump| dump.push(line));
            return None;
        };
        let finished = self.finish();
        if let Some(pass) = banner.strip_prefix("Pass ").and_then(|rest| rest.strip_suffix(" invalidated ***")) {
            self.silent.extend((!is_manager(pass)).then(|| pass.to_owned()));
        } else if let Some(rest) = banner.strip_prefix("Deleted After ") {
            self.silent.extend(rest.split(" on ").next().map(str::to_owned));
        } else if banner.starts_with("Dump ") && !banner.contains(" omitted because no change ") {
            let after = banner.strip_prefix("Dump After ").and_then(|rest| rest.split_once(" on "));
            let scope = |unit: &str| match unit.as_bytes().first() {
                Some(b'[') => Scope::Module,
                Some(b'(') => Scope::Scc,
                _ => Scope::Function,
            };
            let pass = after.map(|(pass, unit)| (pass.to_owned(), scope(unit)));
            self.dump = Some(Dump { pass, ..Dump::default() });
        }
        finished
    }

    /// Ends the dump that is being read.
    pub fn finish(&mut self) -> Option<(String, Scope, String)> {
        let Dump { pass, text, .. } = self.dump.take()?;
        let mut silent = std::mem::take(&mut self.silent);
        silent.dedup();
        if text.trim().is_empty() || text.trim_end() == self.latest.trim_end() {
            return None;
        }
        let unnamed = if silent.is_empty() { PASS_MANAGER.to_owned() } else { silent.join(" or ") };
        let (pass, scope) = pass.unwrap_or((unnamed, Scope::Scc));
        self.latest.clone_from(&text);
        Some((pass, scope, text))
    }
}
