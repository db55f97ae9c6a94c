//! The source's list of constructors, without those that do nothing and that the target has dropped.

use std::sync::Arc;

use llrefine_ir::{Constant, ConstantKind, Linkage, Module, Op, Type};

const LIST: &str = "llvm.global_ctors";

fn entries(module: &Module) -> Option<&[Arc<Constant>]> {
    let list = module.globals.get(LIST)?.initializer.as_ref()?;
    if let ConstantKind::Aggregate(entries) = &list.kind { Some(entries) } else { None }
}

/// Whether an entry's function is sure to return at once.
fn does_nothing(module: &Module, entry: &Constant) -> bool {
    let ConstantKind::Aggregate(fields) = &entry.kind else { return false };
    let ConstantKind::Global(name) = &fields[1].kind else { return false };
    module.function(name).is_some_and(|it| {
        matches!(it.linkage, Linkage::Internal | Linkage::External)
            && !it.attributes.function.naked
            && module.symbols[name].constants.is_empty()
            && it.instructions().next().is_some_and(|first| first.op == Op::Return(None))
    })
}

pub fn follow(source: &mut Module, target: &Module) {
    let (Some(old), new) = (entries(source), entries(target).unwrap_or_default()) else { return };
    let kept: Vec<_> = old.iter().filter(|it| !does_nothing(source, it) || new.contains(it)).cloned().collect();
    let Some(list) = source.globals.get_mut(LIST) else { return };
    let Some(Constant { ty: Type::Array { len, stride, .. }, kind }) = list.initializer.as_mut().map(Arc::make_mut)
    else {
        return;
    };
    *len = kept.len() as u64;
    list.size = Some(*len * *stride);
    *kind = if kept.is_empty() { ConstantKind::Zero } else { ConstantKind::Aggregate(kept) };
}
