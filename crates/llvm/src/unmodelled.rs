//! The forms that an instruction takes when it has no operation of its own.

use std::sync::Arc;

use llrefine_ir::{Attributes, BlockId, Call, Callee, Constant, ConstantKind, FastMath, Op, Operand, TailKind, Type};

use crate::listing::words;

/// `content` has what the text says only by name.
pub fn unsupported(name: &str, operands: Vec<Operand>, text: &str, mut content: String) -> Op {
    let is_kept = |word: &&str| !word.starts_with(['%', '!']);
    content.extend(words(text).filter(is_kept).flat_map(|word| [" ", word.trim_end_matches(',')]));
    Op::Unsupported { name: name.to_owned(), successors: Vec::new(), operands, content }
}

/// A call to `llvm.` and a name.
pub fn intrinsic_call(name: &str, arguments: Vec<Operand>, labels: Vec<BlockId>, attributes: Attributes) -> Op {
    let callee = Constant { ty: Type::Ptr(0), kind: ConstantKind::Global(format!("llvm.{name}").into()) };
    Op::Call(Box::new(Call {
        callee: Callee::Pointer(Operand::Constant(Arc::new(callee))),
        arguments,
        variadic: None,
        attributes,
        bundles: Vec::new(),
        tail: false,
        tail_kind: TailKind::None,
        forwards: false,
        fast_math: FastMath::default(),
        invoke: None,
        labels,
    }))
}
