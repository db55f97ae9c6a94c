//! What the endings of a file's name say of it, in any letter case.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const FORMATS: [&str; 2] = ["ll", "bc"];

/// The part that a file plays in a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Both,
    Source,
    Target,
}

impl Role {
    fn ending(self) -> &'static str {
        match self {
            Self::Both => "srctgt",
            Self::Source => "src",
            Self::Target => "tgt",
        }
    }

    pub fn of(path: &Path) -> Option<Self> {
        let stem = Path::new(path.file_stem()?);
        [Self::Both, Self::Source, Self::Target].into_iter().find(|role| ends_with(stem, role.ending()))
    }
}

fn ends_with(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}

pub fn is_module(path: &Path) -> bool {
    FORMATS.iter().any(|format| ends_with(path, format))
}

/// A file's name without its folder and the endings that say what it holds.
pub fn stem(file: &str) -> &str {
    let mut name = Path::new(file.rsplit('/').next().unwrap_or(file));
    for endings in [FORMATS, [Role::Both, Role::Source].map(Role::ending)] {
        if endings.iter().any(|ending| ends_with(name, ending)) {
            name = name.file_stem().map_or(name, Path::new);
        }
    }
    name.to_str().unwrap_or(file)
}

/// A word in every mix of cases, lower case first.
fn spellings(word: &str) -> impl Iterator<Item = String> {
    (0..1 << word.len()).map(move |upper: u32| {
        word.char_indices().map(|(at, c)| if upper >> at & 1 == 1 { c.to_ascii_uppercase() } else { c }).collect()
    })
}

/// The `.tgt` file of a `.src` file, or the reverse. One in the same format is preferred.
pub fn partner(path: &Path) -> Option<PathBuf> {
    let role = match Role::of(path)? {
        Role::Source => Role::Target,
        Role::Target => Role::Source,
        Role::Both => return None,
    };
    let name = Path::new(path.file_stem()?).file_stem()?;
    let formats = if ends_with(path, "bc") { ["bc", "ll"] } else { FORMATS };
    // Trying each spelling costs less than listing a large folder for each of its files.
    let own = path.extension().and_then(OsStr::to_str).filter(|_| is_module(path)).map(str::to_owned);
    let formats = own.into_iter().chain(formats.into_iter().flat_map(spellings));
    let endings = formats.flat_map(|format| spellings(role.ending()).map(move |role| format!(".{role}.{format}")));
    endings.map(|ending| path.with_file_name([name, ending.as_ref()].join("".as_ref()))).find(|path| path.exists())
}
