//! The source's variables that differ from the target's only in how they are written.

use std::collections::BTreeSet;
use std::sync::Arc;

use llrefine_ir::{Constant, ConstantKind, Linkage, Module};

/// The lists of symbols to keep. Their order means nothing, and the first implies the second.
const KEPT: [&str; 2] = ["llvm.used", "llvm.compiler.used"];

fn kept(module: &Module) -> [BTreeSet<&str>; 2] {
    let [linked, compiled] = KEPT.map(|name| {
        let list = module.globals.get(name).and_then(|it| it.initializer.as_ref());
        BTreeSet::from_iter(list.into_iter().flat_map(|it| it.symbols()))
    });
    let rest = &compiled - &linked;
    [linked, rest]
}

/// A constant with each private alias replaced by the definition that it names.
fn without_aliases(module: &Module, constant: &Arc<Constant>) -> Arc<Constant> {
    let is_exact = |name: &str| matches!(module.linkage(name), Some(Linkage::Internal | Linkage::External));
    match &constant.kind {
        ConstantKind::Global(name) => {
            let target = module.aliases.get(name).filter(|it| it.linkage == Linkage::Internal).map(|it| &it.target);
            target
                .filter(|it| matches!(&it.kind, ConstantKind::Global(name) if is_exact(name)))
                .unwrap_or(constant)
                .clone()
        }
        ConstantKind::Aggregate(parts) => {
            let kind = ConstantKind::Aggregate(parts.iter().map(|it| without_aliases(module, it)).collect());
            Arc::new(Constant { ty: constant.ty.clone(), kind })
        }
        _ => constant.clone(),
    }
}

pub fn follow(source: &mut Module, target: &Module) {
    let keeps_same = kept(source) == kept(target);
    for (name, new) in &target.globals {
        let Some(old) = source.globals.get(name) else { continue };
        let is_list = KEPT.contains(&&**name);
        let is_same = if is_list {
            keeps_same
        } else {
            let contents = old.initializer.as_ref().filter(|_| !source.aliases.is_empty());
            contents.is_some_and(|it| Some(without_aliases(source, it)) == new.initializer)
        };
        if let Some((variable, symbol)) = source.globals.get_mut(name).zip(source.symbols.get_mut(name))
            && is_same
        {
            (variable.initializer, variable.size) = (new.initializer.clone(), new.size);
            if is_list {
                (variable.align, symbol.section) = (new.align, target.symbols[name].section.clone());
            }
        }
    }
}
