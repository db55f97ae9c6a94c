//! Which instructions only compute a value, and which constants are plain.

use std::sync::Arc;

use llrefine_ir::{
    Access, Attributes, Call, Constant, ConstantKind, FastMath, FunctionAttributes, Global, Linkage, Module, Op,
    Operand, TailKind, Type, ValueAttributes, ValueId,
};
use llrefine_semantics::{Axis, Reading};

/// The intrinsics that are functions of their operands.
const DETERMINISTIC: &[&str] = &[
    "abs",
    "bitreverse",
    "bswap",
    "ctlz",
    "ctpop",
    "cttz",
    "expect",
    "fshl",
    "fshr",
    "pdep",
    "pext",
    "sadd.sat",
    "sadd.with.overflow",
    "scmp",
    "smax",
    "smin",
    "smul.with.overflow",
    "smulh",
    "ssub.sat",
    "ssub.with.overflow",
    "uadd.sat",
    "uadd.with.overflow",
    "ucmp",
    "umax",
    "umin",
    "umul.with.overflow",
    "umulh",
    "usub.sat",
    "usub.with.overflow",
    "vector.extract",
    "vector.insert",
    "vector.reduce.add",
    "vector.reduce.and",
    "vector.reduce.mul",
    "vector.reduce.or",
    "vector.reduce.smax",
    "vector.reduce.smin",
    "vector.reduce.umax",
    "vector.reduce.umin",
    "vector.reduce.xor",
    "vector.reverse",
];
/// Those that only compute a value, but may choose a NaN, a zero's sign or a rounding.
const CHOOSING: &[&str] = &[
    "ceil",
    "copysign",
    "fabs",
    "floor",
    "fma",
    "fmuladd",
    "maximum",
    "maxnum",
    "minimum",
    "minnum",
    "nearbyint",
    "rint",
    "round",
    "roundeven",
    "sqrt",
    "trunc",
];

/// Whether an operation makes a choice, or `None` if it does more than compute a value.
pub fn makes_choice(op: &Op, intrinsic: Option<&str>) -> Option<bool> {
    use llrefine_ir::CastOp::{FpExt, FpTrunc};
    match op {
        Op::Freeze(_) | Op::Float { .. } | Op::Cast { op: FpExt | FpTrunc, .. } => Some(true),
        Op::FNeg { fast_math, .. }
        | Op::FCmp { fast_math, .. }
        | Op::Cast { fast_math, .. }
        | Op::Select { fast_math, .. } => Some(*fast_math != FastMath::default()),
        Op::Binary { .. }
        | Op::ICmp { .. }
        | Op::ExtractElement { .. }
        | Op::InsertElement { .. }
        | Op::Shuffle { .. }
        | Op::ExtractValue { .. }
        | Op::InsertValue { .. }
        | Op::Gep { .. } => Some(false),
        Op::Call(_) => {
            intrinsic.filter(|it| DETERMINISTIC.contains(it) || CHOOSING.contains(it)).map(|it| CHOOSING.contains(&it))
        }
        _ => None,
    }
}

/// An instruction with its operands numbered from zero, apart from the first few.
pub fn numbered(op: &Op, kept: usize) -> Op {
    let mut op = op.clone();
    op.operands_mut()
        .into_iter()
        .skip(kept)
        .zip(0..)
        .for_each(|(operand, index)| *operand = Operand::Value(ValueId(index)));
    op
}

/// Whether a constant may have several values.
pub fn may_be_set(constant: &Constant) -> bool {
    match &constant.kind {
        ConstantKind::Bits(_)
        | ConstantKind::Zero
        | ConstantKind::Poison
        | ConstantKind::Bytes(_)
        | ConstantKind::Global(_) => false,
        ConstantKind::Aggregate(elements) => elements.iter().any(|element| may_be_set(element)),
        ConstantKind::Splat(element) => may_be_set(element),
        ConstantKind::Expression(op) => {
            op.operands().into_iter().any(|it| !matches!(it, Operand::Constant(it) if !may_be_set(it)))
        }
        _ => true,
    }
}

/// Whether a constant means the same in two modules whose symbols do.
pub fn is_portable(constant: &Constant) -> bool {
    match &constant.kind {
        ConstantKind::Label(..) | ConstantKind::Unsupported(..) => false,
        ConstantKind::Aggregate(elements) => elements.iter().all(|element| is_portable(element)),
        ConstantKind::Splat(element) => is_portable(element),
        ConstantKind::Expression(op) => {
            op.operands().into_iter().all(|it| matches!(it, Operand::Constant(it) if is_portable(it)))
        }
        _ => true,
    }
}

/// Whether a call may read through an argument whose attributes make that poison, which another call's need not.
pub fn may_read_poison(attributes: &Attributes) -> bool {
    let is_unwritten = |it: &ValueAttributes| it.access == llrefine_ir::Access::WRITE || !it.initializes.is_empty();
    attributes.function.memory.argument.read && attributes.parameters.iter().any(is_unwritten)
}

/// The value of a constant integer operand.
pub fn number(operand: &Operand) -> Option<u64> {
    let Operand::Constant(constant) = operand else { return None };
    if let ConstantKind::Bits(bits) = &constant.kind { bits.try_into().ok() } else { None }
}

/// The number of this type that a constant variable is sure to hold at an offset.
pub fn number_in(variable: &Global, offset: u64, ty: &Type) -> Option<Arc<Constant>> {
    let is_settled = variable.constant
        && !variable.externally_initialized
        && matches!(variable.linkage, Linkage::External | Linkage::Internal | Linkage::Equivalent);
    let part = variable.initializer.as_ref().filter(|_| is_settled)?.member(offset, ty)?;
    let is_plain = match ty {
        Type::Int(_) | Type::Float(_) => matches!(part.kind, ConstantKind::Bits(_) | ConstantKind::Poison),
        _ => *ty == Type::Ptr(0) && matches!(part.kind, ConstantKind::Zero | ConstantKind::Poison),
    };
    is_plain.then_some(part)
}

/// Whether a call site promises no more than that its values are in range.
pub fn promises_only_values(attributes: &Attributes) -> bool {
    let is_plain = |it: &ValueAttributes| {
        let values = ValueAttributes {
            noundef: it.noundef,
            ranges: it.ranges.clone(),
            nofpclass: it.nofpclass,
            ..ValueAttributes::default()
        };
        *it == values
    };
    attributes.convention == Attributes::default().convention
        && attributes.function
            == FunctionAttributes { nounwind: attributes.function.nounwind, ..FunctionAttributes::default() }
        && attributes.parameters.iter().chain([&attributes.result]).all(is_plain)
}

/// The size of the variable that an operand is the address of. That many bytes can always be dereferenced.
pub fn variable_size(module: &Module, operand: &Operand) -> u64 {
    let Operand::Constant(constant) = operand else { return 0 };
    let ConstantKind::Global(name) = &constant.kind else { return 0 };
    module.globals.get(name).filter(|it| it.linkage != Linkage::ExternWeak).and_then(|it| it.size).unwrap_or(0)
}

/// Takes out the attributes that make a value poison by what it is, whatever memory holds.
pub fn take_constraints(attributes: &mut ValueAttributes) -> ValueAttributes {
    use std::mem::take;
    ValueAttributes {
        nonnull: take(&mut attributes.nonnull),
        not_poison: take(&mut attributes.not_poison),
        align: take(&mut attributes.align).filter(|&align| align > 1),
        ranges: take(&mut attributes.ranges),
        nofpclass: take(&mut attributes.nofpclass),
        conditions: take(&mut attributes.conditions),
        ..ValueAttributes::default()
    }
}

/// Whether memory that a function may write it may also read, and find there what was written.
pub fn may_read_what_it_writes(attributes: &Attributes) -> bool {
    let memory = attributes.function.memory;
    let own = attributes.parameters.iter().map(|it| it.access);
    own.chain([memory.argument, memory.other, memory.errno]).all(|it| it.read || !it.write)
}

/// A call without `tail`, successors, or the attributes that mean the same on the site as on the callee. `merged` has
/// those of both. Under some readings of `byval` it matters where any attribute stands.
pub fn bare_call(call: &Call, merged: &Attributes) -> Call {
    let tail_kind = if call.tail_kind == TailKind::Tail { TailKind::None } else { call.tail_kind };
    let mut bare = Call { tail: false, tail_kind, invoke: None, ..call.clone() };
    if merged.parameters.iter().all(|it| it.byval.is_none()) {
        let abi = |it: &ValueAttributes| ValueAttributes { abi: it.abi.clone(), ..ValueAttributes::default() };
        let (result, parameters) = (abi(&call.attributes.result), call.attributes.parameters.iter().map(abi).collect());
        bare.attributes = Attributes { result, parameters, ..Attributes::default() };
    }
    bare.attributes.parameters.resize(call.arguments.len(), ValueAttributes::default());
    bare
}

/// Whether a call may acquire or release, though it may not read and write all of its caller's memory. The semantics may
/// let it have a fence, and an atomic access of the module's own needs only the memory that it is to.
pub fn may_hide_fence(module: &Module, call: &Call, attributes: &FunctionAttributes, reading: &Reading<'_>) -> bool {
    let memory = attributes.memory;
    let has_fence = || memory.inaccessible == Access::ANY && reading.of(Axis::FENCE).hides_in_inaccessible_memory();
    let has_atomic =
        || memory.argument.or(memory.other).write && crate::orderings::leads_to_synchronisation(module, call);
    memory.other != Access::ANY && !attributes.nosync && (has_fence() || has_atomic())
}
