//! Whoever gets a number may make a pointer of it, which works only if `ptrtoint` has exposed the object. The encoder
//! sees only the number, so it cannot tell when one from `ptrtoaddr` takes its place.

use super::code::same_code;
use crate::references::with_callees;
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

fn exposes(subject: Subject<'_>) -> bool {
    subject.function.instructions().any(|it| has_cast(&it.op, CastOp::PtrToInt))
        || can_load_cast(subject, CastOp::PtrToInt)
}

pub(super) fn exposure_change(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    let reaches = |subject: Subject<'_>, test: fn(Subject<'_>) -> bool| {
        with_callees(subject).into_iter().any(|function| test(Subject { function, ..subject }))
    };
    // Only a function that comes to call others can have another cast by way of them.
    let kept = named_by(source.function);
    let is_new = |name| !kept.contains(&name) && target.module.function(name).is_some_and(Function::is_definition);
    let may_matter = hands_out_address(target) || named_by(target.function).into_iter().any(is_new);
    let is_unchanged = || same_code(source.function, target.function) && !can_load_cast(source, CastOp::PtrToInt);
    (may_matter && !is_unchanged() && reaches(target, hands_out_address) && reaches(source, exposes))
        .then(|| "the numbers that come from `ptrtoaddr`".into())
}
