//! The modules that a worker holds, and the pairs in them.

use std::collections::{HashMap, HashSet};

use llrefine_check::{Pair, is_library_function};
use llrefine_ir::{Function, Linkage, Module, change};
use llrefine_report::Listing;
use llrefine_semantics::Semantics;

use super::protocol::{LoadError, PairInfo, Pairing};
use crate::input::Input;

/// One module, or a source and a target.
pub struct Modules {
    all: Vec<Module>,
    /// The symbols that lead to no change.
    untouched: HashSet<String>,
    /// By spec, the same with the meanings of the attributes that a user has defined.
    prepared: HashMap<String, Self>,
}

impl Modules {
    pub fn load(inputs: &[Input], pairing: Pairing) -> Result<(Self, Vec<PairInfo>), LoadError> {
        let all = match (inputs, &pairing) {
            // The steps of a pipeline are excerpts, and have the names that the chain knows them by.
            ([source, target], Pairing::Usual | Pairing::Prefixed(_) | Pairing::Named(_)) => {
                llrefine_llvm::read_pair([source, target].map(|it| (&it.bytes[..], &*it.name))).map(Vec::from)
            }
            _ => inputs.iter().map(|input| llrefine_llvm::read(&input.bytes, &input.name)).collect(),
        };
        let all = all.map_err(|error| LoadError::Invalid(error.to_string()))?;
        let untouched = match (&all[..], &pairing) {
            ([source, target], Pairing::Usual) => change::untouched([source, target], is_library_function),
            _ => Vec::new(),
        };
        let modules =
            Self { untouched: untouched.into_iter().map(str::to_owned).collect(), all, prepared: HashMap::new() };
        let is_listed = !matches!(pairing, Pairing::Step { .. });
        let names = inputs.iter().map(|input| input.name.as_str()).collect::<Vec<_>>().join(" and ");
        let (source, target) = (&modules.source().triple, &modules.target().triple);
        if matches!(pairing, Pairing::Prefixed(_)) && source != target {
            let cause = format!("Modules have different target triples: \"{source}\" and \"{target}\"");
            return Err(LoadError::Invalid(format!("{names}: {cause}")));
        }
        let pairs = modules.pairs(pairing).map_err(|cause| LoadError::Unpaired(format!("{names}: {cause}")))?;
        let describe = |pair: Pair| {
            let [source, target] = [modules.source().function(&pair.source), modules.target().function(&pair.target)]
                .map(|function| if is_listed { function.map(print).unwrap_or_default() } else { String::new() });
            // The IR keeps no hints, but the header spells every attribute out.
            let optnone = source.lines().take(1).flat_map(str::split_whitespace).any(|word| word == "optnone");
            let signatures_differ = modules.signatures_differ(&pair);
            PairInfo { pair, listing: Listing { source, target }, optnone, signatures_differ }
        };
        let pairs = pairs.into_iter().map(describe).collect();
        Ok((modules, pairs))
    }

    /// The modules as a semantics reads them, which is worked out once for all their pairs.
    pub fn under(&mut self, semantics: &Semantics) -> &Self {
        if semantics.definitions().next().is_none() {
            return self;
        }
        self.prepared.entry(semantics.spec()).or_insert_with(|| Self {
            all: self.all.iter().map(|module| semantics.prepare(module).into_owned()).collect(),
            untouched: self.untouched.clone(),
            prepared: HashMap::new(),
        })
    }

    pub fn source(&self) -> &Module {
        &self.all[0]
    }

    pub fn target(&self) -> &Module {
        &self.all[self.all.len() - 1]
    }

    /// Where a function leads to no change, the source stands for the target. The check then need not look for one, which
    /// over a chain of calls would take quadratic time.
    pub fn target_of(&self, pair: &Pair) -> &Module {
        if self.untouched.contains(&pair.source) { self.source() } else { self.target() }
    }

    fn pairs(&self, pairing: Pairing) -> Result<Vec<Pair>, String> {
        let usual = || match &self.all[..] {
            [only] => llrefine_check::pair_within(only).map_err(|error| error.to_string()),
            _ => llrefine_check::pair_modules(self.source(), self.target()).map_err(|error| error.to_string()),
        };
        match pairing {
            Pairing::Usual => usual(),
            Pairing::Step { name, .. } => {
                let is_pair = self.all.iter().any(|it| it.function(&name).is_some_and(Function::is_definition))
                    || change::exported_change([self.source(), self.target()], &name, is_library_function).is_some();
                Ok(Vec::from_iter(is_pair.then(|| Pair { source: name.clone(), target: name })))
            }
            Pairing::Prefixed([source, target]) => {
                let partner = |function: &Function| {
                    let target = format!("{target}{}", function.name.strip_prefix(&source)?);
                    let is_defined = self.target().function(&target).is_some_and(Function::is_definition);
                    is_defined.then(|| Pair { source: function.name.to_string(), target })
                };
                let definitions = self.source().functions.iter().filter(|function| function.is_definition());
                let pairs: Vec<_> = definitions.filter_map(partner).collect();
                // Two modules must still be fit to compare in every other way.
                let is_excused = self.source().layout.text == self.target().layout.text
                    && pairs.iter().any(|pair| self.signatures_differ(pair));
                if self.all.len() > 1 && !is_excused {
                    usual()?;
                }
                Ok(pairs)
            }
            Pairing::Named(pairs) => {
                let sides =
                    pairs.iter().flat_map(|pair| [(self.source(), &pair.source), (self.target(), &pair.target)]);
                for (module, name) in sides {
                    if !module.function(name).is_some_and(Function::is_definition) {
                        return Err(format!("there is no definition of @{name}"));
                    }
                }
                Ok(pairs)
            }
        }
    }

    fn signatures_differ(&self, pair: &Pair) -> bool {
        let functions = self.source().function(&pair.source).zip(self.target().function(&pair.target));
        functions.is_some_and(|(source, target)| {
            let [old, new] = [source, target].map(|function| {
                let parameters: Vec<_> = function.parameters().iter().map(|it| it.ty.to_string()).collect();
                (function.result.to_string(), parameters, function.variadic)
            });
            old != new && (source.linkage != Linkage::Internal || pair.source != pair.target)
        })
    }
}

fn print(function: &Function) -> String {
    let mut text = function.header.clone();
    if function.is_definition() {
        text += " {\n";
        for block in &function.blocks {
            if function.blocks.len() > 1 {
                text.extend([&block.name, ":\n"]);
            }
            text.extend(block.instructions.iter().flat_map(|instruction| ["  ", &instruction.text, "\n"]));
        }
        text += "}";
    }
    text
}
