//! Which function is checked against which.

use std::fmt;

use llrefine_encode::is_library_function;
use llrefine_ir::{Function, Linkage, Module, change};
use serde::{Deserialize, Serialize};

/// The names of a source and a target function. One of them may have no definition.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Pair {
    pub source: String,
    pub target: String,
}

impl Pair {
    /// The name under which its result is reported.
    pub fn name(&self) -> &str {
        &self.source
    }
}

/// Why functions cannot be paired.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PairingError(String);

impl fmt::Display for PairingError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for PairingError {}

fn definitions(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions.iter().filter(|function| function.is_definition())
}

fn check_signatures(source: &Function, target: &Function) -> Result<(), PairingError> {
    let (old, new) = (source.signature(), target.signature());
    if old == new {
        return Ok(());
    }
    Err(PairingError(format!(
        "the signatures differ: the source's @{} is `{old}` and the target's @{} is `{new}`",
        source.name, target.name
    )))
}

/// Pairs the definitions of two modules by name. An exported variable or alias that has changed is a pair too.
///
/// # Errors
/// The data layouts differ, a function that other modules can call changes its signature, or there is no definition.
pub fn pair_modules(source: &Module, target: &Module) -> Result<Vec<Pair>, PairingError> {
    if !source.layout.agrees_with(&target.layout) {
        let (old, new) = (&source.layout.text, &target.layout.text);
        return Err(PairingError(format!(
            "the data layouts differ: the source has \"{old}\" and the target \"{new}\""
        )));
    }
    // No other module can name a function that has only a number.
    for old in definitions(source).filter(|old| old.linkage != Linkage::Internal && old.name.parse::<usize>().is_err())
    {
        target.function(&old.name).map_or(Ok(()), |new| check_signatures(old, new))?;
    }
    let added = definitions(target).filter(|new| !source.function(&new.name).is_some_and(Function::is_definition));
    let pair = |function: &Function| Pair { source: function.name.to_string(), target: function.name.to_string() };
    let mut pairs: Vec<_> = definitions(source).chain(added).map(pair).collect();
    let changed = change::exported_changes([source, target], is_library_function).into_iter();
    pairs.extend(changed.map(|name| Pair { source: name.to_owned(), target: name.to_owned() }));
    if pairs.is_empty() {
        return Err(PairingError("there is nothing to check: no function is defined".into()));
    }
    Ok(pairs)
}

/// Pairs `@src` with `@tgt` in one module, and likewise `@src1` with `@tgt1` and `@src_x` with `@tgt_x`.
///
/// # Errors
/// Two partners differ in their signatures, or there is no such function.
pub fn pair_within(module: &Module) -> Result<Vec<Pair>, PairingError> {
    // A name such as @srcline is taken for a source only if it has a partner.
    let is_suffix = |rest: &&str| {
        rest.chars().next().is_none_or(|first| !first.is_alphabetic())
            || ["src", "tgt"].iter().all(|prefix| module.function(&format!("{prefix}{rest}")).is_some())
    };
    let mut pairs = Vec::new();
    let mut seen = std::collections::BTreeSet::new();
    for function in definitions(module) {
        let suffix = ["src", "tgt"].iter().find_map(|prefix| function.name.strip_prefix(prefix)).filter(is_suffix);
        if let Some(suffix) = suffix.filter(|&suffix| seen.insert(suffix)) {
            let pair = Pair { source: format!("src{suffix}"), target: format!("tgt{suffix}") };
            if let Some((source, target)) = module.function(&pair.source).zip(module.function(&pair.target)) {
                check_signatures(source, target)?;
            }
            pairs.push(pair);
        }
    }
    if pairs.is_empty() {
        let hint = "give a second file, use --passes, or name the two functions @src and @tgt";
        return Err(PairingError(format!("there is nothing to check: {hint}")));
    }
    Ok(pairs)
}
