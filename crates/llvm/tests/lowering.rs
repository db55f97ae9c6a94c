//! What each construct lowers to.

use std::sync::Arc;

use llrefine_ir::*;
use num_bigint::BigUint;

fn read(text: &str) -> Module {
    llrefine_llvm::read(text.as_bytes(), "test.ll").unwrap_or_else(|error| panic!("{error}"))
}

/// The instructions of `@f`.
fn body(text: &str) -> Vec<Instruction> {
    read(text).function("f").unwrap().instructions().cloned().collect()
}

fn initializer(value: &str) -> ConstantKind {
    let module = read(&format!("@x = global [4 x ptr] zeroinitializer\n@g = global {value}"));
    module.globals["g"].initializer.as_ref().unwrap().kind.clone()
}

fn bits(value: u128) -> ConstantKind {
    ConstantKind::Bits(value.into())
}

fn range(low: u128, high: u128) -> Range {
    Range { low: low.into(), high: high.into() }
}

#[test]
fn constants_keep_every_bit() {
    assert_eq!(initializer("i8 -1"), bits(255));
    assert_eq!(initializer("i1 true"), bits(1));
    assert_eq!(initializer("i200 -1"), ConstantKind::Bits((BigUint::from(1u8) << 200) - 1u8));
    assert_eq!(initializer("float 0x7FF0000020000000"), bits(0x7f80_0001));
    assert_eq!(initializer("half -0.0"), bits(0x8000));
    assert_eq!(initializer("x86_fp80 0xK3FFF8000000000000000"), bits(0x3fff_8000_0000_0000_0000));
    assert_eq!(initializer("fp128 0xL00000000000000013FFF000000000000"), bits(0x3fff << 112 | 1));
    assert_eq!(initializer("ppc_fp128 0xM3FF00000000000000000000000000000"), bits(0x3ff0 << 48));
    assert_eq!(initializer(r#"[2 x i8] c"a\00""#), ConstantKind::Bytes(vec![b'a', 0]));
    let lanes = [bits(1), ConstantKind::Poison, ConstantKind::Undef];
    let lanes = lanes.map(|kind| Arc::new(Constant { ty: Type::Int(8), kind }));
    assert_eq!(initializer("<3 x i8> <i8 1, i8 poison, i8 undef>"), ConstantKind::Aggregate(lanes.to_vec()));
}

#[test]
fn constant_expressions_keep_their_flags() {
    let ConstantKind::Expression(op) = initializer("i64 add nuw (i64 ptrtoint (ptr @x to i64), i64 1)") else {
        panic!()
    };
    assert!(matches!(*op, Op::Binary { op: BinaryOp::Add, flags: Flags { nuw: true, nsw: false, .. }, .. }));
    let ConstantKind::Expression(op) = initializer("ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @x, i64 8)")
    else {
        panic!()
    };
    assert!(matches!(*op, Op::Gep { flags: Flags { inbounds: true, nusw: true, .. }, .. }));
    assert!(matches!(*op, Op::Gep { in_range, .. } if in_range == Some(((-8).into(), 8.into()))));
}

#[test]
fn scalable_types_do_not_abort_llvm() {
    let body = body(
        "define <vscale x 4 x i32> @f(ptr %p) {
           %a = alloca <vscale x 4 x i32>
           %b = alloca { <vscale x 1 x i8>, <vscale x 1 x i8> }
           %c = alloca target(\"aarch64.svcount\")
           ret <vscale x 4 x i32> splat (i32 7)
         }",
    );
    assert!(matches!(body[0].op, Op::Alloca { size: Size { bytes: 16, scalable: true }, .. }));
    assert!(matches!((&body[1].op, &body[2].op), (Op::Unsupported { .. }, Op::Unsupported { .. })));
    let Op::Return(Some(Operand::Constant(splat))) = &body[3].op else { panic!() };
    assert_eq!(splat.kind, ConstantKind::Splat(Arc::new(Constant { ty: Type::Int(32), kind: bits(7) })));
}

#[test]
fn instructions_keep_their_flags() {
    let body = body(
        "define void @f(i8 %x, float %y, ptr %p) {
           %a = trunc nuw i8 %x to i4
           %b = or disjoint i8 %x, 1
           %c = icmp samesign ult i8 %x, 1
           %d = uitofp nneg i8 %x to float
           %e = fcmp nnan ule float %y, %d
           %f = getelementptr nuw { i8, [2 x i32] }, ptr %p, i64 1, i32 1, i8 %x
           %g = cmpxchg weak volatile ptr %p, i8 0, i8 1 syncscope(\"a b\") acq_rel monotonic, align 4294967296
           ret void
         }",
    );
    let none = Flags::default();
    assert!(matches!(body[0].op, Op::Cast { flags, .. } if flags == Flags { nuw: true, ..none }));
    assert!(matches!(body[1].op, Op::Binary { flags, .. } if flags == Flags { disjoint: true, ..none }));
    assert!(matches!(body[2].op, Op::ICmp { flags, .. } if flags == Flags { samesign: true, ..none }));
    assert!(matches!(body[3].op, Op::Cast { flags, .. } if flags == Flags { nneg: true, ..none }));
    let Op::FCmp { predicate, fast_math, .. } = body[4].op else { panic!() };
    assert_eq!(predicate, FloatPredicate { equal: true, greater: false, less: true, unordered: true });
    assert_eq!(fast_math, FastMath { nnan: true, ..FastMath::default() });
    let Op::Gep { flags, steps, .. } = &body[5].op else { panic!() };
    assert_eq!(*flags, Flags { nuw: true, ..none });
    assert!(matches!(
        steps[..],
        [
            GepStep::Index { stride: Size { bytes: 12, .. }, .. },
            GepStep::Field { offset: 4, zero: false },
            GepStep::Index { stride: Size { bytes: 4, .. }, .. }
        ]
    ));
    let Op::CmpXchg { mode, failure: Ordering::Monotonic, weak: true, .. } = &body[6].op else { panic!() };
    assert_eq!(
        *mode,
        AccessMode {
            align: 1 << 32,
            volatile: true,
            ordering: Ordering::AcqRel,
            scope: "a b".into(),
            elementwise: false
        }
    );
}

#[test]
fn control_flow_names_its_blocks_and_fits_on_one_line() {
    let module = read(
        "declare void @g()
         define void @f(i8, i1 %\"a b\") personality ptr @g {
           switch i8 %0, label %2 [ i8 -1, label %pad.1 ]
         2: br i1 %\"a b\", label %end, label %pad.1
         pad.1: invoke void @g() #0 [ \"deopt\"(i8 %0) ] to label %end unwind label %pad
         pad: %3 = landingpad i8 cleanup catch ptr null filter [0 x ptr] zeroinitializer
           resume i8 %3
         end: ret void
         }
         attributes #0 = { cold nofree \"target-cpu\"=\"x86-64\" }",
    );
    let function = module.function("f").unwrap();
    assert_eq!(function.locals.iter().map(|local| &local.name).collect::<Vec<_>>(), ["%0", "%\"a b\"", "%3"]);
    assert_eq!(function.blocks.iter().map(|block| &block.name).collect::<Vec<_>>(), ["1", "2", "pad.1", "pad", "end"]);
    let body: Vec<_> = function.instructions().collect();
    assert_eq!(body[0].text, "switch i8 %0, label %2 [ i8 -1, label %pad.1 ]");
    assert!(
        matches!(&body[0].op, Op::Switch { default: BlockId(1), cases, .. } if *cases == [(255u8.into(), BlockId(2))])
    );
    assert!(matches!(body[1].op, Op::Branch { then: BlockId(4), otherwise: BlockId(2), .. }));
    assert_eq!(body[2].text, "invoke void @g() cold nofree [ \"deopt\"(i8 %0) ] to label %end unwind label %pad");
    let Op::Call(call) = &body[2].op else { panic!() };
    assert_eq!(call.invoke, Some((BlockId(4), BlockId(3))));
    assert_eq!(call.bundles, [Bundle { tag: "deopt".into(), operands: vec![Operand::Value(ValueId(0))] }]);
    let Op::LandingPad { cleanup: true, clauses } = &body[3].op else { panic!() };
    assert_eq!(clauses.iter().map(|clause| clause.0).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn attributes_are_lowered_or_kept_as_unsupported() {
    let module = read(
        "declare range(i128 -2, 5) i128 @f(
           ptr nonnull align 8 readonly captures(address_is_null, ret: provenance) \"not_poison\",
           ptr initializes((-4, 0), (8, 16)) byval({ i8, i32 }), float nofpclass(nan), i8 signext, ptr inalloca(i8)
         ) memory(read, argmem: write, errnomem: none) allockind(\"alloc,zeroed\") allocsize(3) vscale_range(2, 0)
           cold presplitcoroutine \"mergeable\"
         declare i8 @llvm.sadd.sat.i8(i8, i8)",
    );
    let Attributes { function, result, parameters, .. } = &module.functions[0].attributes;
    assert_eq!(result.ranges, [range(u128::MAX - 1, 5)]);
    let other = Components { address_is_null: true, ..Components::NONE };
    let returned = Components { read_provenance: true, provenance: true, ..Components::NONE };
    let first = ValueAttributes {
        nonnull: true,
        not_poison: true,
        align: Some(8),
        access: Access::READ,
        captures: Captures { returned, other },
        ..ValueAttributes::default()
    };
    assert_eq!(parameters[0], first);
    assert_eq!((&parameters[1].initializes[..], parameters[1].byval), (&[(-4, 0), (8, 16)][..], Some((8, 4))));
    assert_eq!(parameters[2].nofpclass, 3);
    assert_eq!((&parameters[3].abi, parameters[3].unsupported.len()), (&["signext".to_owned()].into(), 0));
    assert_eq!(parameters[4].unsupported, ["inalloca(i8)".to_owned()].into());
    let memory =
        MemoryEffects { argument: Access::WRITE, inaccessible: Access::READ, errno: Access::NONE, other: Access::READ };
    let expected = FunctionAttributes {
        memory,
        hidden_memory: [Access::READ; 3],
        allockind: Some(AllocKind { alloc: true, zeroed: true, ..AllocKind::default() }),
        allocsize: Some((3, None)),
        vscale_range: Some((2, None)),
        strings: [("mergeable".to_owned(), String::new())].into(),
        unsupported: ["presplitcoroutine".to_owned()].into(),
        ..FunctionAttributes::default()
    };
    assert_eq!(*function, expected);
    assert_eq!(module.functions[1].intrinsic.as_deref(), Some("sadd.sat"));
}

#[test]
fn metadata_is_lowered_or_kept_as_a_node() {
    let load = |nodes: &str| {
        let text = "define i8 @f(ptr %p) {
             %x = load i8, ptr %p, !range !{i8 -1, i8 3}, !noundef !{}, !nontemporal !{i32 1}, !mine !0, !noalias !{!1}
             ret i8 %x
           }
           !1 = distinct !{!1, !2}
           !2 = distinct !{!2}";
        *body(&format!("{text}\n{nodes}"))[0].metadata.clone().unwrap()
    };
    let metadata = load("!0 = !{!0, !\"a\"}");
    assert_eq!((&metadata.value.ranges[..], metadata.value.noundef), (&[range(255, 3)][..], true));
    assert_eq!(metadata.noalias_scopes, [Scope { domain: 0, id: 1 }]);
    assert_eq!(metadata.unmodelled.keys().collect::<Vec<_>>(), ["mine"]);
    assert_eq!(metadata, load("!named = !{!9}\n!9 = !{}\n!0 = !{!0, !\"a\"}"));
    assert_ne!(metadata, load("!0 = !{!0, !\"b\"}"));
}

#[test]
fn layout_and_globals_follow_llvm() {
    let module = read(
        "target datalayout = \"E-p:32:32-p1:64:64:64:16-pu2:16:16-ni:3\"
         @0 = weak global i32 0
         @\"0\" = external thread_local global i8, align 16
         @a = internal alias i32, ptr @0",
    );
    let pointer = |width, index_width, non_integral| PointerLayout { width, index_width, non_integral };
    let expected = [pointer(32, 32, false), pointer(64, 16, false), pointer(16, 16, true), pointer(32, 32, true)];
    assert_eq!([0, 1, 2, 3].map(|space| module.layout.pointer(space)), expected);
    assert_eq!((module.layout.pointer(9), module.layout.big_endian), (expected[0], true));
    let [unnamed, named] = [&module.globals["0"], &module.globals["\"0\""]];
    assert_eq!((unnamed.linkage, unnamed.size, unnamed.align), (Linkage::Interposable, Some(4), 4));
    assert_eq!((named.linkage, named.thread_local, named.align), (Linkage::External, true, 16));
    assert_eq!(module.aliases["a"].target.kind, ConstantKind::Global("0".into()));
}

#[test]
fn semantic_interposition_spares_only_local_definitions() {
    let module = read(
        "define void @f() { ret void }
         define dso_local void @g() { ret void }
         !llvm.module.flags = !{!0}
         !0 = !{i32 1, !\"SemanticInterposition\", i32 1}",
    );
    assert_eq!([0, 1].map(|index| module.functions[index].linkage), [Linkage::Interposable, Linkage::External]);
}
