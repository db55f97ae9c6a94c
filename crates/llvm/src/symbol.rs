//! What the linker is told about a function, variable, alias or ifunc.

use std::collections::BTreeMap;

use inkwell::llvm_sys::LLVMLinkage::*;
use inkwell::llvm_sys::LLVMOpcode::*;
use inkwell::llvm_sys::LLVMValueKind::*;
use llrefine_ir::{Namespace, Symbol};
use rustc_hash::FxHashSet;

use crate::ffi::Value;
use crate::listing::words;
use crate::lowering::Lowering;

/// The property that a word of a symbol's line sets, given the word before it.
fn property(before: &str, word: &str) -> Option<&'static str> {
    Some(match (before, word.split('(').next()?) {
        ("partition", _) => "partition",
        ("code_model", _) => "code_model",
        (_, "available_externally" | "linkonce" | "linkonce_odr" | "weak" | "weak_odr") => "linkage",
        (_, "common" | "appending" | "extern_weak") => "linkage",
        (_, "hidden" | "protected") => "visibility",
        (_, "dllimport" | "dllexport") => "dll_storage",
        (_, "dso_local") => "dso_local",
        (_, "thread_local") => "thread_local",
        (_, "unnamed_addr") => "unnamed_addr",
        (_, "local_unnamed_addr") => "local_unnamed_addr",
        _ => return None,
    })
}

/// Whether the module may learn or give away a symbol's address, rather than only access or call it.
fn is_address_observed(symbol: Value<'_>) -> bool {
    let (mut seen, mut pending) = (FxHashSet::from_iter([symbol]), vec![symbol]);
    while let Some(address) = pending.pop() {
        for user in address.users() {
            let opcode = match user.kind() {
                LLVMConstantExprValueKind => user.constant_opcode(),
                _ if user.is_instruction() => user.opcode(),
                _ => return true,
            };
            let is_call_to = |prefix: &str| opcode == LLVMCall && user.callee().name().starts_with(prefix.as_bytes());
            let is_derived = matches!(opcode, LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMSelect | LLVMPHI);
            match opcode {
                _ if is_derived || is_call_to("llvm.threadlocal.address") => {
                    pending.extend(seen.insert(user).then_some(user));
                }
                LLVMLoad => {}
                LLVMStore if user.operand(0) != address => {}
                _ if ["llvm.memcpy", "llvm.memmove", "llvm.memset"].into_iter().any(is_call_to) => {}
                // The callee is the last operand.
                LLVMCall | LLVMInvoke if (0..user.operand_count() - 1).all(|it| user.operand(it) != address) => {}
                _ => return true,
            }
        }
    }
    false
}

impl<'m> Lowering<'m> {
    /// `line` is the symbol's text, which alone has some of its properties.
    pub fn symbol(&mut self, global: Value<'m>, line: &str) -> Symbol {
        let (linkage, kind) = (global.linkage(), global.kind());
        let is_local = matches!(linkage, LLVMInternalLinkage | LLVMPrivateLinkage);
        let is_shared =
            matches!(linkage, LLVMLinkOnceAnyLinkage | LLVMLinkOnceODRLinkage | LLVMAvailableExternallyLinkage);
        let is_object = matches!(kind, LLVMFunctionValueKind | LLVMGlobalVariableValueKind);
        let mut properties = BTreeMap::<_, String>::new();
        let mut add = |key, value: &str| properties.entry(key).or_default().push_str(value);
        let mut before = "";
        for word in words(line).map(|word| word.trim_end_matches(',')) {
            let is_variable = kind == LLVMGlobalVariableValueKind;
            match property(before, word) {
                Some(key) => add(key, word),
                None if is_variable && word.starts_with('"') && before != "section" => add("attributes", word),
                None if is_variable && word.trim_start_matches("no_").starts_with("sanitize_") => {
                    add("sanitizer", word)
                }
                None => {}
            }
            before = word;
        }
        if is_local {
            add("linkage", "internal");
        }
        add("addrspace", &global.ty().address_space().to_string());
        if let Some(selection) = is_object.then(|| global.comdat_selection()).flatten() {
            let name = words(line).find(|word| word.starts_with("comdat")).unwrap_or_default();
            add("comdat", &format!("{} {selection}", name.trim_end_matches(',')));
        }
        let mut constants = Vec::new();
        if kind == LLVMFunctionValueKind {
            for (key, data) in [("prefix", global.prefix()), ("prologue", global.prologue())] {
                if let Some(data) = data {
                    add(key, "");
                    constants.push(self.constant(data));
                }
            }
        } else if kind == LLVMGlobalIFuncValueKind {
            constants.push(self.constant(global.resolver()));
        }
        let mut metadata = Vec::new();
        // LLVM prints each attachment as `!kind !0`, in the order that it lists them.
        let kinds = words(line).filter_map(|word| word.strip_prefix('!'));
        let kinds = kinds.filter(|word| !word.starts_with(|first: char| first.is_ascii_digit()));
        let attachments = if kind == LLVMGlobalAliasValueKind { Vec::new() } else { global.global_attachments() };
        for ((_, node), kind) in attachments.into_iter().zip(kinds).filter(|it| !Namespace::Metadata.is_hint(it.1)) {
            metadata.push((kind.to_owned(), self.node(node)));
        }
        Symbol {
            discardable: is_local || is_shared || global.is_declaration(),
            section: global.section(),
            properties,
            metadata,
            constants,
            is_address_observed: is_address_observed(global),
        }
    }
}
