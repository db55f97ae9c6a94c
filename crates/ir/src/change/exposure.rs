//! Whoever gets a number may make a pointer of it, which works only if `ptrtoint` has exposed the object. The encoder
//! sees only the number, so it cannot tell when one from `ptrtoaddr` takes its place.

use super::code::same_code;
use crate::{CastOp, Constant, ConstantKind, Function, Op, Operand, Subject, named_by};

fn holds_cast(constant: &Constant, cast: CastOp) -> bool {
    match &constant.kind {
        ConstantKind::Expression(op) => has_cast(op, cast),
        ConstantKind::Aggregate(elements) => elements.iter().any(|it| holds_cast(it, cast)),
        ConstantKind::Splat(element) => holds_cast(element, cast),
        _ => false,
    }
}

/// Whether an operation is a cast of one kind, or has one among its constants.
fn has_cast(op: &Op, cast: CastOp) -> bool {
    matches!(op, Op::Cast { op, .. } if *op == cast)
        || op.operands().into_iter().any(|it| matches!(it, Operand::Constant(it) if holds_cast(it, cast)))
}

/// Whether a variable that a function names starts with a cast in it.
fn can_load_cast(Subject { module, function }: Subject<'_>, cast: CastOp) -> bool {
    let mut contents = named_by(function).into_iter().filter_map(|it| module.globals.get(it)?.initializer.as_ref());
    contents.any(|it| holds_cast(it, cast))
}

/// Whether a number that is computed from a `ptrtoaddr` may be stored, passed or returned.
fn hands_out_address(subject @ Subject { function, .. }: Subject<'_>) -> bool {
    let computes = |op: &Op| !matches!(op, Op::ICmp { .. } | Op::Load { .. } | Op::Gep { .. } | Op::Call(_));
    let casts = function.instructions().filter(|it| computes(&it.op) && has_cast(&it.op, CastOp::PtrToAddr));
    let numbers = function.computed_from(casts.filter_map(|it| it.result).collect(), |it| computes(&it.op));
    let hands_out = |op: &Op| {
        matches!(
            op,
            Op::Store { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Call(_) | Op::Return(_) | Op::Resume(_)
        ) && (op.uses_any(&numbers) || has_cast(op, CastOp::PtrToAddr))
    };
    function.instructions().any(|it| hands_out(&it.op)) || can_load_cast(subject, CastOp::PtrToAddr)
}

/// `originals` gives the source's function, and those that may have been inlined into it.
pub(super) fn exposure_change<'m>(
    source: Subject<'m>,
    target: Subject<'_>,
    originals: impl FnOnce() -> Vec<&'m Function>,
) -> Option<String> {
    let exposes = |function: &Function| {
        function.instructions().any(|it| has_cast(&it.op, CastOp::PtrToInt))
            || can_load_cast(Subject { function, ..source }, CastOp::PtrToInt)
    };
    let is_unchanged = || same_code(source.function, target.function) && !can_load_cast(source, CastOp::PtrToInt);
    (hands_out_address(target) && !is_unchanged() && originals().into_iter().any(exposes))
        .then(|| "the numbers that come from `ptrtoaddr`".into())
}
