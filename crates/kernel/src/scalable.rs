//! When a few values of `vscale` stand for all.
//!
//! If each lane of a scalable vector is computed on its own, a counterexample needs the lanes that have a constant index
//! and one more, in which the target goes wrong. Dropping the others only takes undefined behavior from the source. That
//! fails if one choice of the source's reaches many lanes, since each way to make it might go wrong in another lane.

use std::collections::BTreeSet;

use llrefine_encode::Subject;
use llrefine_encode::classify::{makes_choice, may_be_set, number};
use llrefine_ir::{Attributes, Constant, ConstantKind, Function, GepStep, Op, Operand, Type};

/// The intrinsics that compute each lane on its own.
const LANEWISE: [&str; 22] = [
    "abs",
    "smax",
    "smin",
    "umax",
    "umin",
    "ctpop",
    "ctlz",
    "cttz",
    "bswap",
    "bitreverse",
    "fshl",
    "fshr",
    "sadd.sat",
    "uadd.sat",
    "ssub.sat",
    "usub.sat",
    "fabs",
    "copysign",
    "sqrt",
    "fma",
    "minimum",
    "maximum",
];

fn lanes(ty: &Type) -> Option<u32> {
    if let Type::Vector { len, scalable: true, .. } = *ty { Some(len) } else { None }
}

fn puts_number_first(op: &Op) -> bool {
    matches!(op, Op::InsertElement { element: Operand::Constant(it), index, .. }
        if matches!(it.kind, ConstantKind::Bits(_)) && number(index) == Some(0))
}

/// Whether the first lane of a vector is a number. A scalable shuffle reads no other.
fn starts_with_number(function: &Function, vector: &Operand) -> bool {
    match vector {
        Operand::Constant(it) => matches!(&it.kind, ConstantKind::Expression(op) if puts_number_first(op)),
        Operand::Value(id) => function.instructions().any(|it| it.result == Some(*id) && puts_number_first(&it.op)),
    }
}

fn is_plain(constant: &Constant) -> bool {
    match &constant.kind {
        ConstantKind::Splat(element) => is_plain(element),
        ConstantKind::Expression(op) => {
            puts_number_first(op) && op.operands().iter().all(|it| matches!(it, Operand::Constant(it) if is_plain(it)))
        }
        ConstantKind::Bits(_) | ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => true,
        _ => false,
    }
}

/// The operands that an instruction computes with, unless it does more than that.
fn inputs<'f>(Subject { module, function }: Subject<'f>, op: &'f Op) -> Option<Vec<&'f Operand>> {
    let has_conditions = |it: &Attributes| it.parameters.iter().chain([&it.result]).any(|it| !it.conditions.is_empty());
    match op {
        _ if has_conditions(&function.attributes) => None,
        Op::Call(call) => {
            let callee = module.function(call.callee_name()?)?;
            let is_bare =
                call.bundles.is_empty() && !has_conditions(&call.attributes) && !has_conditions(&callee.attributes);
            (is_bare && LANEWISE.contains(&callee.intrinsic.as_deref()?)).then(|| call.arguments.iter().collect())
        }
        Op::Gep { steps, .. }
            if steps.iter().any(|it| matches!(it, GepStep::Index { stride, .. } if stride.scalable)) =>
        {
            None
        }
        Op::Return(_) => Some(op.operands()),
        _ => makes_choice(op, None).map(|_| op.operands()),
    }
}

/// Whether an instruction gives one value that is not a number to many lanes.
fn spreads(function: &Function, op: &Op) -> bool {
    let is_shared = |it: &&Operand| lanes(function.type_of(it)).is_none() && number(it).is_none();
    let has_lanes = op.operands().iter().any(|it| lanes(function.type_of(it)).is_some());
    matches!(op, Op::Shuffle { left, .. } if !starts_with_number(function, left))
        || has_lanes && matches!(op, Op::Select { .. } | Op::Gep { .. }) && op.operands().iter().any(is_shared)
}

fn chooses(op: &Op) -> bool {
    let is_open = |it: &&Operand| matches!(it, Operand::Constant(it) if may_be_set(it));
    !matches!(op, Op::Return(_)) && makes_choice(op, None) != Some(false) || op.operands().iter().any(is_open)
}

/// Whether an input that is a set can be cut down to one member, the target's only pick.
fn has_single_inputs([source, target]: [&Function; 2]) -> bool {
    let (mut operands, mut used) = (target.instructions().flat_map(|it| it.op.operands()), BTreeSet::new());
    source.attributes.parameters.iter().all(|it| it.noundef)
        || operands.all(|it| !matches!(it, Operand::Value(id) if !used.insert(*id)))
}

/// A value of `vscale` such that a refinement which holds for it, or for a greater one, holds for all that are greater.
pub fn decisive_vscale(subjects: [Subject<'_>; 2]) -> Option<u64> {
    let functions @ [source, target] = subjects.map(|it| it.function);
    let (mut types, mut named) = (vec![&source.result], 1);
    for subject @ Subject { function, .. } in subjects {
        (function.blocks.len() == 1).then_some(())?;
        types.extend(function.locals.iter().map(|it| &it.ty));
        for instruction in function.instructions() {
            let operands = inputs(subject, &instruction.op).filter(|_| instruction.metadata.is_none())?;
            operands.iter().all(|it| !matches!(it, Operand::Constant(it) if !is_plain(it))).then_some(())?;
            types.extend(operands.into_iter().map(|it| function.type_of(it)));
            if let Op::ExtractElement { index, .. } | Op::InsertElement { index, .. } = &instruction.op {
                named = number(index)?.checked_add(1)?.max(named);
            }
        }
    }
    let count = types.iter().find_map(|ty| lanes(ty))?;
    let is_uniform = types
        .iter()
        .all(|ty| matches!(ty, Type::Void | Type::Int(_) | Type::Float(_) | Type::Ptr(_)) || lanes(ty) == Some(count));
    let has = |test: &dyn Fn(&Op) -> bool| source.instructions().any(|it| test(&it.op));
    let is_apart = has_single_inputs(functions) && !(has(&|op| spreads(source, op)) && has(&chooses));
    let has_one_range = source.attributes.function.vscale_range == target.attributes.function.vscale_range;
    (is_uniform && is_apart && has_one_range).then(|| named.saturating_add(1).div_ceil(count.into()))
}
