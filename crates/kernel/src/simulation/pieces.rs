//! The *pieces* rule: the source loads an integer from a slot as parts of the integers that are stored there.
//!
//! Nothing else may write the slot, and no two stores overlap in part. So the bytes of a piece all come from one store, and
//! are all poison or none.

use std::collections::BTreeMap;
use std::sync::Arc;

use llrefine_encode::Subject;
use llrefine_encode::slots::Slots;
use llrefine_ir::{
    AccessMode, BinaryOp, CastOp, Constant, ConstantKind, Flags, GepStep, Instruction, Layout, Local, Op, Operand,
    Type, ValueId,
};

use super::inline::line;
use super::rewrite::Rewrite;
use super::uses::is_plain;

/// A plain load of whole bytes from a slot.
struct Load<'f> {
    result: ValueId,
    slot: ValueId,
    bytes: std::ops::Range<u64>,
    mode: &'f AccessMode,
}

fn as_load<'f>(locals: &[Local], slots: &Slots, instruction: &'f Instruction) -> Option<Load<'f>> {
    let (Op::Load { pointer: Operand::Value(pointer), mode }, Some(result)) = (&instruction.op, instruction.result)
    else {
        return None;
    };
    let (&(slot, start), &Type::Int(width)) = (slots.pointers.get(pointer)?, &locals[result.0].ty) else { return None };
    let bytes = start..start.checked_add((width / 8).into())?;
    (is_plain(mode) && width % 8 == 0).then_some(Load { result, slot, bytes, mode })
}

/// The stored integers that some bytes overlap, and the gaps between them.
fn pieces(
    layout: &Layout,
    cells: &BTreeMap<u64, Type>,
    bytes: &std::ops::Range<u64>,
) -> Option<Vec<std::ops::Range<u64>>> {
    let (mut found, mut next) = (Vec::new(), bytes.start);
    for (&start, ty) in cells.range(..bytes.end).filter(|&(&start, ty)| start + layout.store_size(ty) > bytes.start) {
        matches!(ty, Type::Int(width) if width % 8 == 0).then_some(())?;
        found.extend((next < start).then_some(next..start));
        next = start + layout.store_size(ty);
        found.push(start..next);
    }
    found.extend((next < bytes.end).then_some(next..bytes.end));
    Some(found)
}

/// The instructions that put a load together from pieces, on a little-endian machine.
fn compose(load: &Load<'_>, pieces: Vec<std::ops::Range<u64>>, locals: &mut Vec<Local>) -> Option<Vec<Instruction>> {
    let integer = |bytes: u64| u32::try_from(8 * bytes).ok().map(Type::Int);
    let (ty, space, mut done) = (locals[load.result.0].ty.clone(), locals[load.slot.0].ty.clone(), Vec::new());
    let mut define = |ty: &Type, op| {
        done.push(line(Some(ValueId(locals.len())), op));
        locals.push(Local { name: "a piece".into(), ty: ty.clone() });
        Operand::Value(ValueId(locals.len() - 1))
    };
    let number = |ty: &Type, value: u64| {
        Operand::Constant(Arc::new(Constant { ty: ty.clone(), kind: ConstantKind::Bits(value.into()) }))
    };
    let binary = |op, left, right| Op::Binary { op, flags: Flags::default(), left, right };
    let mut whole = number(&ty, 0);
    for piece in pieces {
        let (start, end, own) =
            (piece.start.max(load.bytes.start), piece.end.min(load.bytes.end), integer(piece.end - piece.start)?);
        let (steps, flags) = (
            vec![GepStep::Field { offset: piece.start, zero: piece.start == 0 }],
            Flags { inbounds: true, nusw: true, ..Flags::default() },
        );
        let pointer = define(&space, Op::Gep { flags, base: Operand::Value(load.slot), steps, in_range: None });
        let loaded = define(&own, Op::Load { pointer, mode: AccessMode { align: 1, ..load.mode.clone() } });
        let mut value = define(&own, binary(BinaryOp::LShr, loaded, number(&own, 8 * (start - piece.start))));
        let part = integer(end - start)?;
        for (op, from, to) in [(CastOp::Trunc, &own, &part), (CastOp::ZExt, &part, &ty)] {
            if from != to {
                value = define(to, Op::Cast { op, flags: Flags::default(), fast_math: Default::default(), value });
            }
        }
        let placed = define(&ty, binary(BinaryOp::Shl, value, number(&ty, 8 * (start - load.bytes.start))));
        whole = define(&ty, binary(BinaryOp::Or, whole, placed));
    }
    done.last_mut()?.result = Some(load.result);
    Some(done)
}

impl Rewrite<'_> {
    /// Says whether the source had any such load.
    pub(super) fn load_in_pieces(&mut self) -> bool {
        let (source, slots) = (self.subjects()[0], Slots::new(self.subjects()[0]));
        let mut stores = source.function.clone();
        stores
            .blocks
            .iter_mut()
            .for_each(|it| it.instructions.retain(|it| as_load(&source.function.locals, &slots, it).is_none()));
        let (cells, layout) =
            (Slots::new(Subject { function: &stores, ..source }).cells, &self.originals[0].module.layout);
        let (function, known) = (&mut self.functions[0], stores.locals.len());
        for block in function.blocks.iter_mut().filter(|_| !layout.big_endian) {
            for instruction in std::mem::take(&mut block.instructions) {
                let composed = as_load(&function.locals, &slots, &instruction).and_then(|load| {
                    let pieces =
                        pieces(layout, cells.get(&load.slot)?, &load.bytes).filter(|it| *it != [load.bytes.clone()])?;
                    compose(&load, pieces, &mut function.locals)
                });
                block.instructions.extend(composed.unwrap_or_else(|| vec![instruction]));
            }
        }
        function.locals.len() > known
    }
}
