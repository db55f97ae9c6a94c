//! The functions that `--function` asks for.

use std::sync::atomic::{AtomicBool, Ordering};

use llrefine_report::spellings;
use wildmatch::WildMatch;

struct Pattern {
    text: String,
    /// None for a name that is to be taken as it stands.
    glob: Option<WildMatch>,
    is_found: AtomicBool,
}

/// Names, demangled names and globs. With none, every function is selected.
pub struct Selection(Vec<Pattern>);

impl Selection {
    pub fn new(patterns: &[String]) -> Self {
        let pattern =
            |text: &String| Pattern { text: text.clone(), glob: Some(WildMatch::new(text)), is_found: false.into() };
        Self(patterns.iter().map(pattern).collect())
    }

    /// The function with just this name.
    pub fn only(name: &str) -> Self {
        Self(vec![Pattern { text: name.to_owned(), glob: None, is_found: false.into() }])
    }

    pub fn is_all(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a function is asked for. The patterns that it matches count as found.
    pub fn select(&self, name: &str) -> bool {
        if self.is_all() {
            return true;
        }
        let demangled = spellings(name);
        let names = || demangled.iter().map(String::as_str).chain([name]);
        let matches =
            |it: &&Pattern| it.glob.as_ref().map_or(it.text == name, |glob| names().any(|name| glob.matches(name)));
        self.0.iter().filter(matches).inspect(|it| it.is_found.store(true, Ordering::Relaxed)).count() > 0
    }

    /// The patterns that nothing has matched so far.
    pub fn missing(&self) -> Vec<String> {
        self.0.iter().filter(|it| !it.is_found.load(Ordering::Relaxed)).map(|it| it.text.clone()).collect()
    }
}
