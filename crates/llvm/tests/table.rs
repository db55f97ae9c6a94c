//! The closed table against LLVM's own lists, and what lowering must keep apart.

use std::collections::BTreeSet;

use inkwell::attributes::Attribute;
use inkwell::context::Context;
use llrefine_ir::{Module, Namespace};

#[test]
fn the_table_lists_each_attribute_once() {
    let kind = |(name, _)| Attribute::get_named_enum_kind_id(name);
    let mut listed: Vec<_> = Namespace::Attribute.entries().map(kind).collect();
    listed.sort_unstable();
    // The last number is that of LLVM's end marker.
    assert_eq!(listed, Vec::from_iter(1..Attribute::get_last_enum_kind_id()));
}

#[test]
fn the_table_lists_each_metadata_kind() {
    let context = Context::create();
    let count = context.get_kind_id("the first kind that LLVM does not know");
    let listed: BTreeSet<_> = Namespace::Metadata.entries().map(|(name, _)| context.get_kind_id(name)).collect();
    assert_eq!(Vec::from_iter((0..count).filter(|kind| !listed.contains(kind))), []);
}

/// A module without the text that is kept for reports.
fn lowered(text: &str) -> Module {
    let mut module = llrefine_llvm::read(text.as_bytes(), "test.ll").unwrap_or_else(|error| panic!("{text}: {error}"));
    for function in &mut module.functions {
        function.header.clear();
        function.blocks.iter_mut().flat_map(|block| &mut block.instructions).for_each(|it| it.text.clear());
    }
    module
}

#[test]
fn lowering_keeps_differences() {
    let call = "declare void @g(ptr)\ndeclare void @h(ptr)\ndefine void @f(ptr %p) {\n?\nret void\n}";
    let nodes = "\n!0 = distinct !{}\n!1 = distinct !{}\n!2 = !{!3, i8 0}\n!3 = !{!2}\n!4 = !{!5, i8 1}\n!5 = !{!4}";
    let cases: &[(&str, &[&str])] = &[
        (call, &["call void dso_local_equivalent @g(ptr %p)", "call void dso_local_equivalent @h(ptr %p)"]),
        (call, &["call void @g(ptr no_cfi @g)", "call void @g(ptr no_cfi @h)"]),
        (call, &["call void @g(ptr ptrauth (ptr @g, i32 0))", "call void @g(ptr ptrauth (ptr @g, i32 1))"]),
        (call, &["call void @g(ptr %p)", "tail call void @g(ptr %p)", "musttail call void @g(ptr %p)"]),
        (call, &["call void @g(ptr %p)", "notail call void @g(ptr %p)", "call void @g(ptr \"a\" %p)"]),
        (call, &["call void @g(ptr byref(i8) %p)", "call void @g(ptr byref(i16) %p)"]),
        (call, &["alloca inalloca i8", "alloca inalloca i8, i32 2", "alloca inalloca i8, align 8"]),
        (call, &["alloca ptr", "alloca swifterror ptr"]),
        (call, &["load i8, ptr %p, !a !0, !b !0", "load i8, ptr %p, !a !0, !b !1", "load i8, ptr %p, !a !{}, !b !{}"]),
        (call, &["load i8, ptr %p, !a !2, !b !4, !c !3", "load i8, ptr %p, !a !2, !b !4, !c !5"]),
        ("declare void @f() memory(?)", &["target_mem0: read", "target_mem1: read", "inaccessiblemem: read"]),
        ("define void @f() ? { ret void }", &["", "prefix i8 0", "prefix i8 1", "prologue i8 0", "!a !0", "!b !0"]),
        ("@g = external ? global i8", &["", "thread_local", "thread_local(localexec)", "dso_local", "hidden"]),
        ("@g = internal ? global i8 0", &["", "unnamed_addr", "local_unnamed_addr"]),
        ("$g = comdat any\n$h = comdat any\n@g = global i8 0?", &["", ", comdat", ", comdat($h)", ", !a !0"]),
        ("@g = global i8 0?", &["", ", partition \"a\"", ", code_model \"large\"", ", no_sanitize_address", " \"a\""]),
        ("$g = comdat ?\n@g = global i8 0, comdat", &["any", "largest"]),
        ("!llvm.module.flags = !{!9}\n!9 = !{i32 1, !\"a\", i32 ?}", &["0", "1"]),
        ("!a = !{?}", &["!2", "!4"]),
    ];
    for (frame, fillings) in cases {
        let modules: Vec<_> = fillings.iter().map(|it| lowered(&(frame.replace('?', it) + nodes))).collect();
        for (index, module) in modules.iter().enumerate() {
            assert!(!modules[..index].contains(module), "{}", fillings[index]);
        }
    }
}
