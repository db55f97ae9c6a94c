//! The modules that a worker holds, and the pairs in them.

use std::collections::HashSet;

use llrefine_check::Pair;
use llrefine_ir::{Function, Linkage, Module, Operand};
use llrefine_report::Listing;

use super::protocol::{LoadError, PairInfo, Pairing};
use crate::input::Input;

/// One module, or a source and a target.
pub struct Modules(Vec<Module>);

impl Modules {
    pub fn load(inputs: &[Input], pairing: Pairing) -> Result<(Self, Vec<PairInfo>), LoadError> {
        let modules = inputs.iter().map(|input| llrefine_llvm::read(&input.bytes, &input.name));
        let modules = Self(modules.collect::<Result<_, _>>().map_err(|error| LoadError::Invalid(error.to_string()))?);
        let names = inputs.iter().map(|input| input.name.as_str()).collect::<Vec<_>>().join(" and ");
        let (source, target) = (&modules.source().triple, &modules.target().triple);
        if matches!(pairing, Pairing::Prefixed(_)) && source != target {
            let cause = format!("Modules have different target triples: \"{source}\" and \"{target}\"");
            return Err(LoadError::Invalid(format!("{names}: {cause}")));
        }
        let pairs = modules.pairs(pairing).map_err(|cause| LoadError::Unpaired(format!("{names}: {cause}")))?;
        let describe = |pair: Pair| {
            let source = modules.source().function(&pair.source).map(print).unwrap_or_default();
            let target = modules.target().function(&pair.target).map(print).unwrap_or_default();
            // The IR keeps no hints, but the header spells every attribute out.
            let optnone = source.lines().take(1).flat_map(str::split_whitespace).any(|word| word == "optnone");
            let signatures_differ = modules.signatures_differ(&pair);
            PairInfo { pair, listing: Listing { source, target }, optnone, signatures_differ }
        };
        let pairs = pairs.into_iter().map(describe).collect();
        Ok((modules, pairs))
    }

    pub fn source(&self) -> &Module {
        &self.0[0]
    }

    pub fn target(&self) -> &Module {
        &self.0[self.0.len() - 1]
    }

    fn pairs(&self, pairing: Pairing) -> Result<Vec<Pair>, String> {
        let usual = || match &self.0[..] {
            [only] => llrefine_check::pair_within(only).map_err(|error| error.to_string()),
            _ => llrefine_check::pair_modules(self.source(), self.target()).map_err(|error| error.to_string()),
        };
        match pairing {
            Pairing::Usual => usual(),
            // An earlier step of the pipeline may have deleted every function.
            Pairing::Changed if !self.0.iter().flat_map(|module| &module.functions).any(Function::is_definition) => {
                Ok(Vec::new())
            }
            Pairing::Changed => Ok(usual()?.into_iter().filter(|pair| self.changed(pair)).collect()),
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
                if self.0.len() > 1 && !is_excused {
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

    /// Whether a function has changed, or anything that it can name. A change to a callee's body is that callee's pair.
    fn changed(&self, pair: &Pair) -> bool {
        let (source, target) = (self.source().function(&pair.source), self.target().function(&pair.target));
        let Some(function) = source.filter(|_| source == target) else { return true };
        let operands = function.instructions().flat_map(|instruction| instruction.op.operands());
        let mut pending: Vec<_> = operands.flat_map(Operand::symbols).collect();
        pending.extend(function.personality.iter().flat_map(|personality| personality.symbols()));
        pending.push(&function.name);
        let mut seen = HashSet::new();
        while let Some(name) = pending.pop() {
            if !seen.insert(name) {
                continue;
            }
            let [before, after] = [self.source(), self.target()].map(|module| {
                let function = module.function(name).map(|it| (&it.attributes, it.linkage, it.unnamed_addr, it.align));
                (function, module.globals.get(name), module.aliases.get(name), module.symbols.get(name))
            });
            if before != after {
                return true;
            }
            let (_, global, alias, _) = before;
            let contents = global.and_then(|global| global.initializer.as_ref()).or(alias.map(|alias| &alias.target));
            pending.extend(contents.into_iter().flat_map(|constant| constant.symbols()));
        }
        false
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
