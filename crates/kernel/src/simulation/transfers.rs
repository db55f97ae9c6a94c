//! The *fields* rule: the source with a load and a store for each scalar that a `memset` or `memcpy` moves in a slot.
//!
//! Nothing else may see such a slot, and each of its scalars has one type. So what comes from memory is only ever read as
//! that type, and what goes to memory was stored as that type. Bytes that would pass through, from memory to memory, might
//! lose their provenance or spread their poison, so a slot that has any stays as it is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use llrefine_encode::Subject;
use llrefine_encode::classify::number;
use llrefine_encode::origins::static_slots;
use llrefine_encode::slots::{Slots, slot_size};
use llrefine_ir::{
    AccessMode, Call, Flags, GepStep, Instruction, Layout, Local, Metadata, Op, Operand, Ordering, Type, ValueId, tbaa,
};

use super::aliasing::is_whole_bytes;
use super::ranges::filled;
use super::rewrite::Rewrite;

type Cells = BTreeMap<u64, Type>;

struct Transfer<'f> {
    call: &'f Call,
    metadata: Option<&'f Metadata>,
    size: u64,
    /// The byte that it writes, unless it copies.
    fill: Option<u8>,
    /// The slot and the offset of the destination, and of the bytes that are copied.
    ends: [Option<(ValueId, u64)>; 2],
}

fn as_transfer<'f>(subject: Subject<'f>, slots: &Slots, instruction: &'f Instruction) -> Option<Transfer<'f>> {
    let Op::Call(call) = &instruction.op else { return None };
    let intrinsic = subject.module.function(call.callee_name()?)?.intrinsic.as_deref()?;
    let is_plain = matches!(intrinsic, "memset" | "memcpy" | "memmove")
        && number(&call.arguments[3]) == Some(0)
        && (call.bundles.is_empty() && call.invoke.is_none() && call.attributes.convention == 0)
        && call.attributes.parameters.iter().all(|it| it.byval.is_none() && it.unsupported.is_empty());
    let size = number(call.arguments.get(2).filter(|_| is_plain)?).filter(|&size| size > 0)?;
    let fill = match &call.arguments[1] {
        byte if intrinsic == "memset" => Some(u8::try_from(number(byte)?).ok()?),
        _ => None,
    };
    let place = |it: &Operand| if let Operand::Value(id) = it { slots.pointers.get(id).copied() } else { None };
    let ends = [0, 1].map(|index| place(&call.arguments[index]));
    Some(Transfer { call, metadata: instruction.metadata.as_deref(), size, fill, ends })
}

/// The scalars in a range, counted from its start, unless one lies across an end.
fn within(layout: &Layout, cells: &Cells, start: u64, size: u64) -> Option<Cells> {
    let end = start.checked_add(size)?;
    let met = cells.range(..end).filter(|&(&at, ty)| at + layout.store_size(ty) > start);
    let inside = |(&at, ty): (&u64, &Type)| {
        (at >= start && at + layout.store_size(ty) <= end && is_whole_bytes(ty)).then(|| (at - start, ty.clone()))
    };
    met.map(inside).collect()
}

/// Integers for the short gaps between some scalars. The target may read those too, though nothing uses them.
fn unused(layout: &Layout, cells: &Cells, size: u64) -> Cells {
    let starts = [0].into_iter().chain(cells.iter().map(|(at, ty)| at + layout.store_size(ty)));
    let gaps = starts.zip(cells.keys().copied().chain([size])).map(|(start, end)| (start, end - start));
    gaps.filter_map(|(at, size)| Some((at, Type::Int(8 * u32::try_from(size).ok().filter(|it| (1..=8).contains(it))?))))
        .collect()
}

/// Gives the slots at the ends of a transfer the same scalars. Says whether any is new, unless they do not fit.
fn unify(layout: &Layout, transfer: &Transfer<'_>, cells: &mut BTreeMap<ValueId, Cells>) -> Option<bool> {
    let ends: Vec<_> = transfer.ends.into_iter().flatten().filter(|end| cells.contains_key(&end.0)).collect();
    let (mut all, mut is_new) = (Cells::new(), false);
    for &(slot, start) in &ends {
        for (at, ty) in within(layout, &cells[&slot], start, transfer.size)? {
            (*all.entry(at).or_insert_with(|| ty.clone()) == ty).then_some(())?;
        }
    }
    let mut end = 0;
    for (&at, ty) in &all {
        (at >= std::mem::replace(&mut end, at + layout.store_size(ty))).then_some(())?;
        let has_value = transfer.fill.is_none_or(|byte| filled(layout, byte, ty).is_some());
        has_value.then_some(())?;
        for &(slot, start) in &ends {
            is_new |= cells.get_mut(&slot)?.insert(start + at, ty.clone()).is_none();
        }
    }
    Some(is_new)
}

/// The scalars of each slot that can be split.
fn layouts(
    subject: Subject<'_>,
    transfers: &[Transfer<'_>],
    mut cells: BTreeMap<ValueId, Cells>,
) -> BTreeMap<ValueId, Cells> {
    let layout = &subject.module.layout;
    let sizes: BTreeMap<_, _> =
        static_slots(subject.function).filter_map(|it| Some((it.result?, slot_size(&it.op)?))).collect();
    // The slots that may hold bytes from memory.
    let mut tainted = BTreeSet::new();
    loop {
        let (before, mut is_new, mut unfit) = ((cells.len(), tainted.len()), false, Vec::new());
        for transfer in transfers {
            let [to, from] = transfer.ends.map(|end| end.filter(|it| cells.contains_key(&it.0)));
            let is_inside =
                [to, from].into_iter().flatten().all(|(slot, at)| at.saturating_add(transfer.size) <= sizes[&slot]);
            let is_tainted = from.map_or(transfer.fill.is_none(), |it| tainted.contains(&it.0));
            tainted.extend(to.filter(|_| is_tainted).map(|it| it.0));
            match unify(layout, transfer, &mut cells).filter(|_| is_inside && (to.is_some() || !is_tainted)) {
                Some(has_grown) => is_new |= has_grown,
                None => unfit.extend([to, from].into_iter().flatten()),
            }
        }
        // What goes to memory must all be scalars, once no more are to come.
        for transfer in transfers.iter().filter(|_| !is_new) {
            if let [None, Some((slot, start))] = transfer.ends.map(|end| end.filter(|it| cells.contains_key(&it.0))) {
                let covered = within(layout, &cells[&slot], start, transfer.size)
                    .map(|it| it.values().map(|ty| layout.store_size(ty)).sum());
                unfit.extend((covered != Some(transfer.size)).then_some((slot, start)));
            }
        }
        unfit.into_iter().for_each(|(slot, _)| drop(cells.remove(&slot)));
        if !is_new && before == (cells.len(), tainted.len()) {
            return cells;
        }
    }
}

impl Transfer<'_> {
    /// What the transfer promises of one scalar.
    fn promises(&self, at: u64, size: u64) -> Option<Box<Metadata>> {
        let mut own = self.metadata?.clone();
        let layout = own.unmodelled.remove("tbaa.struct").filter(|_| self.fill.is_none());
        let field = layout.as_ref().and_then(tbaa::fields).into_iter().flatten().find(|it| (it.0, it.1) == (at, size));
        own.unmodelled.extend(field.map(|it| ("tbaa".into(), it.2.clone())));
        // A tag that says "constant" would mean more on a load.
        own.unmodelled.retain(|kind, tag| kind == "tbaa" && tbaa::is_immutable(tag) == Some(false));
        let Metadata { alias_scopes, noalias_scopes, unmodelled, .. } = own;
        Some(Metadata { alias_scopes, noalias_scopes, unmodelled, ..Metadata::default() }.into())
    }

    /// The loads, and then the stores, that stand for it.
    fn expand(
        &self,
        subject: Subject<'_>,
        cells: Cells,
        locals: &mut Vec<Local>,
        text: &str,
    ) -> Option<Vec<Instruction>> {
        let (mut halves, layout) = ([Vec::new(), Vec::new()], &subject.module.layout);
        for (at, ty) in cells {
            let mut value =
                self.fill.and_then(|byte| filled(layout, byte, &ty)).map(|it| Operand::Constant(Arc::new(it)));
            for end in [1, 0].into_iter().skip(self.fill.is_some().into()) {
                let mut push = |ty: Option<&Type>, op, metadata| {
                    let result = ty.map(|_| ValueId(locals.len()));
                    locals.extend(ty.map(|ty| Local { name: "a field".into(), ty: ty.clone() }));
                    halves[end].push(Instruction { result, op, metadata, text: text.to_owned() });
                    result.map(Operand::Value)
                };
                let (base, steps) =
                    (self.call.arguments[end].clone(), vec![GepStep::Field { offset: at, zero: at == 0 }]);
                let (flags, space) =
                    (Flags { inbounds: true, nusw: true, ..Flags::default() }, subject.function.type_of(&base).clone());
                let pointer = push(Some(&space), Op::Gep { flags, base, steps, in_range: None }, None)?;
                let align = 1 << (self.call.attributes.parameters[end].align.unwrap_or(1) | at).trailing_zeros();
                let mode = AccessMode {
                    align,
                    volatile: false,
                    elementwise: false,
                    ordering: Ordering::NotAtomic,
                    scope: "".into(),
                };
                let promises = self.promises(at, layout.store_size(&ty));
                value = match value {
                    Some(value) => push(None, Op::Store { pointer, value, mode }, promises),
                    None => push(Some(&ty), Op::Load { pointer, mode }, promises),
                };
            }
        }
        halves.reverse();
        Some(halves.concat())
    }
}

impl<'a> Rewrite<'a> {
    /// Splits the transfers and the loads of each of the source's slots that can then be promoted, if there are any.
    pub fn in_fields(originals @ [source, _]: [Subject<'a>; 2]) -> Option<Self> {
        let (mut this, slots, layout) = (Self::new(originals), Slots::new(source), &source.module.layout);
        let transfers: Vec<_> =
            source.function.instructions().filter_map(|it| as_transfer(source, &slots, it)).collect();
        for block in &mut this.functions[0].blocks {
            block.instructions.retain(|it| as_transfer(source, &slots, it).is_none());
        }
        let cells = layouts(source, &transfers, Slots::new(this.subjects()[0]).cells);
        let (function, mut has_changed) = (&mut this.functions[0], false);
        for (block, original) in function.blocks.iter_mut().zip(&source.function.blocks) {
            block.instructions.clear();
            for instruction in &original.instructions {
                let transfer = as_transfer(source, &slots, instruction);
                let end = transfer.iter().flat_map(|it| it.ends).flatten().find(|it| cells.contains_key(&it.0));
                match transfer.zip(end) {
                    Some((transfer, (slot, start))) => {
                        let mut own = within(layout, &cells[&slot], start, transfer.size)?;
                        if transfer.fill.is_none() && transfer.ends[1].is_none_or(|it| !cells.contains_key(&it.0)) {
                            own.extend(unused(layout, &own, transfer.size));
                        }
                        block.instructions.extend(transfer.expand(
                            source,
                            own,
                            &mut function.locals,
                            &instruction.text,
                        )?);
                        has_changed = true;
                    }
                    None => block.instructions.push(instruction.clone()),
                }
            }
        }
        this.rereads_attributes = true;
        (this.load_in_pieces() || has_changed).then_some(this)
    }
}
