//! The modules that a worker holds, and the pairs in them.

use std::collections::HashSet;

use llrefine_check::Pair;
use llrefine_ir::{Function, Module, Operand};
use llrefine_report::Listing;

use super::protocol::{LoadError, PairInfo, Pairing};
use crate::input::Input;

/// One module, or a source and a target.
pub struct Modules(Vec<Module>);

impl Modules {
    pub fn load(inputs: &[Input], pairing: Pairing) -> Result<(Self, Vec<PairInfo>), LoadError> {
        let modules = inputs.iter().map(|input| llrefine_llvm::read(&input.bytes, &input.name));
        let modules = Self(modules.collect::<Result<_, _>>().map_err(|error| LoadError::Invalid(error.to_string()))?);
        let pairs = modules.pairs(pairing).map_err(|cause| {
            let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
            LoadError::Unpaired(format!("{}: {cause}", names.join(" and ")))
        })?;
        let describe = |pair: Pair| {
            let source = modules.source().function(&pair.source).map(print).unwrap_or_default();
            let target = modules.target().function(&pair.target).map(print).unwrap_or_default();
            PairInfo { pair, listing: Listing { source, target } }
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
