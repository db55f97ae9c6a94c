//! Modules and their global variables and aliases.

use std::sync::Arc;

use inkwell::context::Context;
use inkwell::llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic;
use inkwell::llvm_sys::LLVMLinkage::*;
use inkwell::llvm_sys::LLVMOpcode::{LLVMAddrSpaceCast, LLVMCall, LLVMGetElementPtr, LLVMLoad, LLVMStore};
use inkwell::llvm_sys::LLVMUnnamedAddr::LLVMGlobalUnnamedAddr;
use inkwell::llvm_sys::LLVMValueKind::LLVMConstantExprValueKind;
use inkwell::llvm_sys::LLVMVisibility::LLVMDefaultVisibility;
use llrefine_ir::{Access, Alias, Global, Linkage, Module, Namespace};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ffi::{self, DataLayout, Value};
use crate::listing::{Listing, escape, symbol, words};
use crate::lowering::Lowering;
use crate::newer::Translation;
use crate::partners::Adjustments;
use crate::types;

/// Lowers a verified module, or says which limit it is past.
pub fn lower<'m>(
    context: &'m Context,
    module: &'m inkwell::module::Module,
    translation: Option<&'m Translation>,
    adjustments: &Adjustments,
) -> Result<Module, String> {
    let printed = module.print_to_string();
    let text = printed.to_string_lossy();
    let listing = Listing::new(&text);
    let mut out = Module {
        layout: types::layout(&module.get_data_layout().as_str().to_string_lossy()),
        triple: module.get_triple().as_str().to_string_lossy().into_owned(),
        ..Module::default()
    };
    if let Some(translation) = translation {
        out.layout.text.clone_from(&translation.layout);
        out.layout.pointers.retain(|&space, _| translation.stand_ins.name(space).is_none());
    }
    let written = names(module);
    let adjusted = |name| adjustments.renamed.get(name).or(adjustments.merged.get(name)).unwrap_or(name).clone();
    let names: FxHashMap<_, _> = written.iter().map(|(&global, name)| (global, adjusted(name))).collect();
    let is_merged = |global: &Value<'m>| adjustments.merged.contains_key(&written[global]);
    let mut absorbed = Vec::new();
    let mut lowering = Lowering {
        layout: out.layout.clone(),
        translation,
        symbol_names: translation.into_iter().flat_map(|_| names.values().cloned()).collect(),
        context,
        scratch: context.create_module("scratch"),
        data_layout: DataLayout::of(module),
        function_alignment: types::function_alignment(&out.layout.text),
        mentions_inrange: text.contains("inrange("),
        semantic_interposition: ffi::module_flag(module, "SemanticInterposition").is_some_and(|flag| flag != 0),
        names,
        types: FxHashMap::default(),
        extents: FxHashMap::default(),
        sizes: FxHashMap::default(),
        refusal: None,
        constants: FxHashMap::default(),
        spellings: FxHashMap::default(),
        scope_numbers: FxHashMap::default(),
        nodes: FxHashMap::default(),
        distinct_numbers: FxHashMap::default(),
        repeated_nodes: 0,
    };
    lowering.named_metadata(module, &mut out);
    let all = ffi::variables(module).chain(ffi::aliases(module)).chain(ffi::ifuncs(module));
    let headers = listing.functions.iter().map(|text| &text.header);
    for (global, line) in all.chain(ffi::functions(module)).zip(listing.globals.iter().chain(headers)) {
        if !is_merged(&global) {
            out.symbols.insert(lowering.names[&global].clone(), lowering.symbol(global, line));
        }
    }
    let mut lines = listing.globals.iter();
    for (variable, line) in ffi::variables(module).zip(&mut lines) {
        let mut global = lowering.variable(variable, line);
        global.constant |=
            adjustments.constant.contains(&global.name) && accesses(variable).is_some_and(|it| !it.write);
        if is_merged(&variable) {
            absorbed.push((global, lowering.symbol(variable, line).is_address_observed));
        } else {
            out.globals.insert(global.name.clone(), global);
        }
    }
    for (gone, is_observed) in absorbed {
        if let Some((global, symbol)) = out.globals.get_mut(&gone.name).zip(out.symbols.get_mut(&gone.name)) {
            (global.align, global.unnamed_addr) =
                (global.align.max(gone.align), global.unnamed_addr && gone.unnamed_addr);
            symbol.is_address_observed |= is_observed;
            symbol.properties.retain(|&key, _| gone.unnamed_addr || !key.ends_with("unnamed_addr"));
        }
    }
    for (alias, line) in ffi::aliases(module).zip(lines) {
        let lowered = Alias { linkage: lowering.linkage(alias, line), target: lowering.constant(alias.aliasee()) };
        out.aliases.insert(lowering.names[&alias].clone(), lowered);
    }
    assert_eq!(ffi::functions(module).count(), listing.functions.len(), "LLVM prints every function");
    for (function, text) in ffi::functions(module).zip(listing.functions) {
        if is_merged(&function) {
            let is_observed = lowering.symbol(function, &text.header).is_address_observed;
            out.symbols.entry(lowering.names[&function].clone()).and_modify(|it| it.is_address_observed |= is_observed);
            continue;
        }
        let function = lowering.function(function, text);
        out.function_index.insert(function.name.clone(), out.functions.len());
        out.functions.push(function);
    }
    out.assembly = listing.assembly;
    let is_hidden = |name: &Arc<str>| {
        out.globals[name].linkage == Linkage::Internal
            && out.symbols[name].section.is_empty()
            && out.assembly.is_empty()
    };
    let unread = ffi::variables(module)
        .filter(|variable| !is_merged(variable) && accesses(*variable).is_some_and(|it| !it.read));
    out.unread = unread.map(|variable| lowering.names[&variable].clone()).filter(is_hidden).collect();
    // LLVM has not seen what the bodies that were not read do with the symbols that they mention.
    let unread_bodies = out.functions.iter().filter(|it| it.unread_syntax().is_some());
    for name in unread_bodies.flat_map(llrefine_ir::named_by) {
        out.unread.remove(name);
        out.symbols.get_mut(name).into_iter().for_each(|symbol| symbol.is_address_observed = true);
    }
    lowering.refusal.map_or(Ok(out), Err)
}

/// How an address and the offsets from it are used, if that is only in accesses that are not volatile. An atomic store
/// may synchronise, so it is no plain write.
fn accesses(address: Value<'_>) -> Option<Access> {
    let (mut found, mut seen, mut pending) = (Access::NONE, FxHashSet::from_iter([address]), vec![address]);
    while let Some(address) = pending.pop() {
        for user in address.users() {
            let opcode = match user.kind() {
                LLVMConstantExprValueKind => user.constant_opcode(),
                _ if user.is_instruction() => user.opcode(),
                _ => return None,
            };
            let is_transfer = || {
                let is_named = |prefix: &str| user.callee().name().starts_with(prefix.as_bytes());
                // With a bundle there would be more operands than the four arguments and the callee.
                ["llvm.memcpy.p", "llvm.memmove.p", "llvm.memset.p"].into_iter().any(is_named)
                    && user.operand_count() == 5
                    && user.operand(3).as_integer() == Some(0)
            };
            match opcode {
                LLVMGetElementPtr | LLVMAddrSpaceCast => pending.extend(seen.insert(user).then_some(user)),
                LLVMLoad if !user.is_volatile() => found.read = true,
                LLVMStore if user.operand(0) == address || user.is_volatile() => return None,
                LLVMStore if user.ordering() == LLVMAtomicOrderingNotAtomic => found.write = true,
                LLVMCall if is_transfer() => {
                    found = found.or(Access { read: user.operand(1) == address, write: user.operand(0) == address });
                }
                _ => return None,
            }
        }
    }
    Some(found)
}

/// Names every global, numbering the unnamed ones as LLVM's printer does.
fn names<'m>(module: &'m inkwell::module::Module) -> FxHashMap<Value<'m>, Arc<str>> {
    let mut unnamed = 0;
    let all = ffi::variables(module).chain(ffi::aliases(module)).chain(ffi::ifuncs(module));
    let name = |global: Value<'m>| match global.name() {
        [] => {
            unnamed += 1;
            (global, (unnamed - 1).to_string().into())
        }
        name => (global, symbol(name).into()),
    };
    all.chain(ffi::functions(module)).map(name).collect()
}

impl<'m> Lowering<'m> {
    /// `line` is the global's text, which alone tells whether it is `dso_local`.
    pub fn linkage(&self, global: Value<'m>, line: &str) -> Linkage {
        let preemptible = || {
            self.semantic_interposition
                && global.visibility() == LLVMDefaultVisibility
                && !words(line).any(|word| word == "dso_local")
        };
        match global.linkage() {
            LLVMInternalLinkage | LLVMPrivateLinkage => Linkage::Internal,
            LLVMExternalWeakLinkage => Linkage::ExternWeak,
            _ if preemptible() => Linkage::Interposable,
            LLVMExternalLinkage => Linkage::External,
            LLVMLinkOnceODRLinkage | LLVMWeakODRLinkage | LLVMAvailableExternallyLinkage => Linkage::Equivalent,
            _ => Linkage::Interposable,
        }
    }

    fn named_metadata(&mut self, module: &'m inkwell::module::Module, out: &mut Module) {
        for (name, nodes) in ffi::named_metadata(module) {
            let name = escape(name);
            if name == "llvm.module.flags" {
                for flag in nodes {
                    let key = flag.node_operands().get(1).and_then(|&key| key?.node_string()).map(escape);
                    if let Some(key) = key.filter(|key| !Namespace::ModuleFlag.is_hint(key)) {
                        out.flags.entry(key).or_default().push(self.node(flag));
                    }
                }
            } else if !Namespace::NamedMetadata.is_hint(&name) {
                out.named_metadata.insert(name, nodes.into_iter().map(|node| self.node(node)).collect());
            }
        }
    }

    fn variable(&mut self, variable: Value<'m>, line: &str) -> Global {
        let size = self.fixed_size(variable.value_type());
        let initializer = variable.initializer().map(|value| self.constant(value));
        let strong = matches!(variable.linkage(), LLVMExternalLinkage | LLVMInternalLinkage | LLVMPrivateLinkage);
        // This follows LLVM's `Value::getPointerAlignment`.
        let align = match variable.alignment() {
            0 if size.is_none() => 1,
            0 if strong && initializer.is_some() => self.data_layout.preferred_alignment(variable),
            0 => self.data_layout.alignment(variable.value_type()),
            written => written.into(),
        };
        Global {
            name: self.names[&variable].clone(),
            linkage: self.linkage(variable, line),
            address_space: variable.ty().address_space(),
            size,
            align,
            constant: variable.is_constant_variable(),
            unnamed_addr: variable.unnamed_address() == LLVMGlobalUnnamedAddr,
            thread_local: variable.is_thread_local(),
            externally_initialized: variable.is_externally_initialized(),
            initializer,
        }
    }
}
