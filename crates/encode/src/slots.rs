//! Stack slots whose address is never used but to load and store whole scalars. Each such scalar is a variable.

#![expect(missing_docs, reason = "an item is documented where its name does not say enough")]

use std::collections::BTreeMap;

use llrefine_ir::{
    CastOp, ConstantKind, GepStep, Instruction, Layout, Op, Operand, Ordering, Size, Subject, Type, ValueId,
};
use rustc_hash::FxHashMap;

use crate::origins::{leading_slots, static_slots};

/// The scalars of the slots that can be promoted.
pub struct Slots {
    /// Each slot's scalars, by offset.
    pub cells: BTreeMap<ValueId, BTreeMap<u64, Type>>,
    /// The slot and the offset of each pointer into a slot.
    pub pointers: FxHashMap<ValueId, (ValueId, u64)>,
}

/// Whether storing a value of this type and loading it back gives the same value.
pub fn survives_memory(layout: &Layout, ty: &Type) -> bool {
    layout.width(ty) > 0
        || matches!(ty, Type::Vector { element, scalable: false, .. } if layout.width(element).is_multiple_of(8))
}

fn number(operand: &Operand) -> Option<u64> {
    let Operand::Constant(constant) = operand else { return None };
    let (ConstantKind::Bits(bits), Type::Int(width)) = (&constant.kind, &constant.ty) else { return None };
    u64::try_from(bits).ok().filter(|_| bits.bits() < u64::from(*width))
}

/// The size in bytes of a static `alloca`.
pub fn slot_size(op: &Op) -> Option<u64> {
    let Op::Alloca { size, count, .. } = op else { return None };
    size.bytes.checked_mul(number(count)?).filter(|_| !size.scalable)
}

pub fn lifetime_marker(op: &Op) -> Option<(bool, &Operand)> {
    let Op::Call(call) = op else { return None };
    let name = call.callee_name()?.strip_prefix("llvm.lifetime.")?;
    Some((name.starts_with("start"), call.arguments.last()?))
}

impl Slots {
    pub fn new(subject: Subject<'_>) -> Self {
        let size = |it: &Instruction| Some((it.result?, Size { bytes: slot_size(&it.op)?, scalable: false }));
        Self::within(subject, static_slots(subject.function).filter_map(size).collect())
    }

    /// Also takes the first element of a slot whose size is not fixed. If it has none, an access is undefined behavior.
    pub fn of_any_size(subject: Subject<'_>) -> Self {
        let size = |it: &Instruction| {
            let Op::Alloca { size, .. } = it.op else { return None };
            Some((it.result?, slot_size(&it.op).map_or(size, |bytes| Size { bytes, scalable: false })))
        };
        Self::within(subject, leading_slots(subject.function).filter_map(size).collect())
    }

    fn within(Subject { module, function }: Subject<'_>, sizes: BTreeMap<ValueId, Size>) -> Self {
        let mut cells: BTreeMap<_, BTreeMap<u64, Type>> = sizes.keys().map(|&slot| (slot, BTreeMap::new())).collect();
        let mut pointers: FxHashMap<_, _> = sizes.keys().map(|&slot| (slot, (slot, 0_u64))).collect();
        for instruction in function.instructions() {
            let (base, steps, result) = match (&instruction.op, instruction.result) {
                (Op::Gep { base: Operand::Value(base), steps, .. }, Some(result)) => (base, &steps[..], result),
                (Op::Cast { op: CastOp::BitCast, value: Operand::Value(base), .. }, Some(result)) => {
                    (base, &[][..], result)
                }
                _ => continue,
            };
            let Some(&(slot, start)) = pointers.get(base) else { continue };
            let offset = steps.iter().try_fold(start, |sum, step| match step {
                GepStep::Field { offset, .. } => sum.checked_add(*offset),
                GepStep::Index { index, stride } => {
                    sum.checked_add(stride.bytes.checked_mul(number(index)?)?).filter(|_| !stride.scalable)
                }
            });
            pointers.extend(
                offset.filter(|_| matches!(function.locals[result.0].ty, Type::Ptr(_))).map(|it| (result, (slot, it))),
            );
        }
        for instruction in function.instructions() {
            let place =
                |operand: &Operand| if let Operand::Value(id) = operand { pointers.get(id).copied() } else { None };
            let is_plain = |mode: &llrefine_ir::AccessMode| !mode.volatile && mode.ordering == Ordering::NotAtomic;
            let (accessed, others) = match (&instruction.op, instruction.result) {
                (Op::Load { pointer, mode }, Some(id)) if is_plain(mode) => {
                    (Some((pointer, &function.locals[id.0].ty)), Vec::new())
                }
                (Op::Store { pointer, value, mode }, _) if is_plain(mode) => {
                    (Some((pointer, function.type_of(value))), vec![value])
                }
                (Op::Gep { .. } | Op::Cast { .. }, Some(id)) if pointers.contains_key(&id) => continue,
                (op, _) if lifetime_marker(op).is_some() => continue,
                (op, _) => (None, op.operands()),
            };
            for (slot, _) in others.into_iter().filter_map(place) {
                cells.remove(&slot);
            }
            let Some(((slot, offset), ty)) = accessed.and_then(|(pointer, ty)| Some((place(pointer)?, ty))) else {
                continue;
            };
            let Some(own) = cells.get_mut(&slot) else { continue };
            let end = offset.saturating_add(module.layout.store_size(ty));
            let clashes = own.range(..end).next_back().is_some_and(|(&start, other)| {
                start + module.layout.store_size(other) > offset && (start, other) != (offset, ty)
            });
            // A scalable vector fills its slot, so that it clashes with every other access.
            let fits = if ty.is_scalable() {
                (offset, Size { bytes: end, scalable: true }) == (0, sizes[&slot])
                    && module.layout.width(ty.scalar()).is_multiple_of(8)
            } else {
                end <= sizes[&slot].bytes && survives_memory(&module.layout, ty)
            };
            if clashes || !fits {
                cells.remove(&slot);
            } else {
                own.insert(offset, ty.clone());
            }
        }
        Self { cells, pointers }
    }

    pub fn retain(&mut self, wanted: &[ValueId]) {
        let wanted: std::collections::BTreeSet<_> = wanted.iter().collect();
        self.cells.retain(|slot, _| wanted.contains(slot));
        self.pointers.retain(|_, (slot, _)| self.cells.contains_key(slot));
    }
}

/// The `alloca`s of a function that [`super::Simulation::new`] can turn into variables.
pub fn promotable_slots(subject: Subject<'_>) -> Vec<ValueId> {
    Slots::of_any_size(subject).cells.into_keys().collect()
}
