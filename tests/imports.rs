//! Imports go one way inside each crate: no file reaches itself through `use` lines.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module's or an item's names, from the root of its crate.
type Names = Vec<String>;

/// The `use` lines of one file.
#[derive(Default)]
struct File {
    imports: Vec<Names>,
    /// What its `pub use` lines pass on. A user of one of those depends on the file that defines it.
    exports: Vec<Names>,
    /// The words that follow `struct`, `fn` and the like.
    items: BTreeSet<String>,
}

/// The paths in a tree such as `a::{b, c::{self, D}}`.
fn expand(tree: &str) -> Vec<Names> {
    let (mut found, mut prefixes, mut path) = (Vec::new(), Vec::new(), Names::new());
    for piece in format!("{tree},").split_inclusive(['{', '}', ',']) {
        let (words, mark) = piece.split_at(piece.len() - 1);
        let names = words.split("::").filter_map(|name| name.split_whitespace().next());
        path.extend(names.filter(|&name| name != "self").map(str::to_owned));
        if mark == "{" {
            prefixes.push(path.clone());
        } else if !words.trim().is_empty() {
            found.push(path);
        }
        if mark == "}" {
            prefixes.pop();
        }
        path = prefixes.last().cloned().unwrap_or_default();
    }
    found
}

fn parse(module: &[String], text: &str) -> File {
    let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or(text);
    let code: Vec<_> = text.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
    let mut file = File::default();
    for (index, line) in code.iter().enumerate() {
        let words: Vec<_> = line.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
        let is_keyword = |word| ["struct", "enum", "trait", "type", "fn", "const", "static", "mod"].contains(&word);
        file.items.extend(words.windows(2).filter(|it| is_keyword(it[0])).map(|it| it[1].to_owned()));
        let Some((visibility, _)) = line.split_once("use ") else { continue };
        if !["", "pub ", "pub(crate) ", "pub(super) "].contains(&visibility) {
            continue;
        }
        let end = index + code[index..].iter().position(|it| it.ends_with(';')).expect("a `use` line ends");
        let tree = code[index..=end].join(" ");
        for path in expand(tree[visibility.len() + "use ".len()..].trim_end_matches(';')) {
            let ups = path.iter().take_while(|&name| name == "super").count();
            let whole = if path[0] == "crate" {
                path[1..].to_vec()
            } else {
                [&module[..module.len() - ups], &path[ups..]].concat()
            };
            if visibility.is_empty() { &mut file.imports } else { &mut file.exports }.push(whole);
        }
    }
    file
}

/// The file that defines something, unless it is another crate's.
fn home<'f>(files: &'f BTreeMap<Names, File>, path: &[String]) -> Option<&'f Names> {
    let (module, file) = (0..=path.len()).rev().find_map(|length| files.get_key_value(&path[..length]))?;
    let Some(name) = path.get(module.len()).filter(|&name| name != "*") else { return Some(module) };
    let passed_on = file.exports.iter().find_map(|export| {
        let (last, from) = export.split_last()?;
        let is_possible = last == name || last == "*" && files.contains_key(from);
        is_possible.then(|| home(files, &[from, std::slice::from_ref(name)].concat()))?
    });
    passed_on.or(file.items.contains(name).then_some(module))
}

/// One circle, if there is any.
fn circle(files: &BTreeMap<Names, File>) -> Option<Vec<String>> {
    let mut uses: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (module, file) in files {
        uses.insert(module, file.imports.iter().filter_map(|it| home(files, it)).filter(|&it| it != module).collect());
    }
    while let Some(bottom) = uses.iter().find(|it| it.1.is_empty()).map(|it| *it.0) {
        uses.remove(bottom);
        uses.values_mut().for_each(|used| _ = used.remove(bottom));
    }
    // Each file that is left uses another that is left.
    let mut trail = vec![*uses.keys().next()?];
    loop {
        let next = *uses[trail[trail.len() - 1]].first()?;
        if let Some(start) = trail.iter().position(|&it| it == next) {
            return Some(trail[start..].iter().map(|it| format!("crate::{}", it.join("::"))).collect());
        }
        trail.push(next);
    }
}

fn files_of(sources: impl IntoIterator<Item = (String, String)>) -> BTreeMap<Names, File> {
    let file = |(path, text): (String, String)| {
        let names = path.trim_end_matches(".rs").split('/').filter(|&name| name != "mod" && name != "lib");
        let module: Names = names.map(str::to_owned).collect();
        (module.clone(), parse(&module, &text))
    };
    sources.into_iter().map(file).collect()
}

#[test]
fn no_crate_has_a_circle_of_imports() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut circles = Vec::new();
    for folder in std::fs::read_dir(crates).unwrap().map(Result::unwrap) {
        let root = folder.path().join("src");
        let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
        let files = files_of(paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(|path| {
            (path.strip_prefix(&root).unwrap().display().to_string(), std::fs::read_to_string(&path).unwrap())
        }));
        circles.extend(circle(&files).map(|it| format!("{}: {}", folder.file_name().display(), it.join(" uses "))));
    }
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn a_circle_is_seen_through_trees_and_exports() {
    let with = |leaf: &str| {
        let sources = [
            ("lib.rs", "mod a;\nmod b;\npub use a::*;"),
            ("a.rs", "use std::fmt;\nuse crate::b::{\n    inner::{self, Leaf},\n};\npub struct Top;"),
            ("b/mod.rs", "pub mod inner;\npub struct Middle;"),
            ("b/inner.rs", leaf),
        ];
        circle(&files_of(sources.map(|(path, text)| (path.to_owned(), text.to_owned()))))
    };
    assert_eq!(with("use super::Middle;\npub struct Leaf;"), None);
    assert_eq!(with("use crate::Top;\npub struct Leaf;").unwrap(), ["crate::a", "crate::b::inner"]);
}
