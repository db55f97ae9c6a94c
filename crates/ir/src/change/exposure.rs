//! A pointer that is made from a number depends on where the number has come from. The provers see only its value.

use std::collections::BTreeSet;

use super::code::same_code;
use crate::references::with_callees;
use crate::{Access, CastOp, Constant, ConstantKind, Function, Op, Operand, Subject, ValueId, named_by};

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

/// Whoever gets a number may make a pointer of it, which works only if `ptrtoint` has exposed the object.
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

/// For each `inttoptr`, those of some parameters that go into it.
fn bases_of_casts(function: &Function, parameters: &[usize]) -> Vec<Vec<usize>> {
    let computes = |op: &Op| !matches!(op, Op::ICmp { .. } | Op::Load { .. });
    let flows: Vec<_> = parameters
        .iter()
        .map(|&it| (it, function.computed_from([ValueId(it)].into(), |it| computes(&it.op))))
        .collect();
    let casts = function.instructions().filter(|it| matches!(it.op, Op::Cast { op: CastOp::IntToPtr, .. }));
    casts.map(|cast| flows.iter().filter(|it| cast.op.uses_any(&it.1)).map(|it| it.0).collect()).collect()
}

/// LangRef bases an `inttoptr` on the pointers that go into it, so an equal number may bring it under other promises.
pub(super) fn base_change(source: &Function, target: &Function) -> Option<String> {
    target.instructions().find(|it| matches!(it.op, Op::Cast { op: CastOp::IntToPtr, .. }))?;
    let (memory, count) = (target.attributes.function.memory, source.parameter_count.min(target.parameter_count));
    let is_restricted = |&index: &usize| {
        let own = &target.attributes.parameters[index];
        let is_bound = own.noalias || own.nofree || own.access != Access::ANY || !own.initializes.is_empty();
        is_bound || own.dead_on_return || own.dead_on_unwind || memory.argument != memory.other
    };
    let pointers: Vec<_> = (0..count).filter(|&it| target.locals[it].ty.holds_pointer()).collect();
    let restricted: Vec<_> = pointers.iter().copied().filter(is_restricted).collect();
    let [old, new] = [source, target].map(|it| bases_of_casts(it, &restricted));
    // Casts may go, or be copied, if they all have the same bases. Otherwise they must keep their order.
    let keeps_order = old == new || old.iter().chain(&new).collect::<BTreeSet<_>>().len() == 1;
    // A caller may have restricted any other parameter, so no cast has a new set of those.
    let [old, new] = [source, target].map(|it| BTreeSet::from_iter(bases_of_casts(it, &pointers)));
    // The provers tell a pointer that is made from a number from one that is not.
    let is_kept = old.is_empty() || keeps_order && new.is_subset(&old);
    (!is_kept).then(|| "the parameters that an `inttoptr` is based on".into())
}
