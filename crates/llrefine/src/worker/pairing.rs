//! The modules that a worker holds, and the pairs in them.

use llrefine_check::Pair;
use llrefine_ir::{Constant, ConstantKind, Function, Module, Operand};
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

    fn changed(&self, pair: &Pair) -> bool {
        let (Some(source), Some(target)) = (self.source().function(&pair.source), self.target().function(&pair.target))
        else {
            return true;
        };
        let mut operands = source.instructions().flat_map(|instruction| instruction.op.operands());
        source != target || operands.any(|operand| self.operand_changed(operand))
    }

    fn operand_changed(&self, operand: &Operand) -> bool {
        matches!(operand, Operand::Constant(constant) if self.constant_changed(constant))
    }

    /// Whether a constant names something that changed. A change to a callee's body is that callee's own pair.
    fn constant_changed(&self, constant: &Constant) -> bool {
        match &constant.kind {
            ConstantKind::Global(name) => {
                let [source, target] = [self.source(), self.target()].map(|module| {
                    let function = module.function(name).map(|function| (&function.attributes, function.linkage));
                    (function, module.globals.get(name), module.aliases.get(name))
                });
                source != target
            }
            ConstantKind::Aggregate(elements) => elements.iter().any(|element| self.constant_changed(element)),
            ConstantKind::Splat(element) => self.constant_changed(element),
            ConstantKind::Expression(op) => op.operands().into_iter().any(|operand| self.operand_changed(operand)),
            ConstantKind::Bits(_)
            | ConstantKind::Zero
            | ConstantKind::Undef
            | ConstantKind::Poison
            | ConstantKind::Bytes(_)
            | ConstantKind::Metadata(_)
            | ConstantKind::Unsupported(_) => false,
        }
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
