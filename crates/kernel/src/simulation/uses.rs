//! What a function plainly does with the pointers that are based on one value.

use llrefine_encode::Subject;
use llrefine_encode::classify::number;
use llrefine_encode::operation::call_attributes;
use llrefine_ir::{
    Access, AccessMode, BlockId, Call, Captures, Components, ConstantKind, GepStep, Instruction, IntPredicate, Op,
    Operand, Ordering, Type, ValueId,
};
use rustc_hash::FxHashMap;

pub(super) fn is_plain(mode: &AccessMode) -> bool {
    !mode.volatile && mode.ordering == Ordering::NotAtomic
}

/// Whether a call is a copy or a fill that is volatile, which its attributes do not show.
pub(super) fn is_volatile(call: &Call) -> bool {
    call.callee_name().is_some_and(|name| name.starts_with("llvm.mem"))
        && call.arguments.last().and_then(number) != Some(0)
}

pub(super) fn union(one: Components, other: Components) -> Components {
    Components {
        address_is_null: one.address_is_null || other.address_is_null,
        address: one.address || other.address,
        read_provenance: one.read_provenance || other.read_provenance,
        provenance: one.provenance || other.provenance,
    }
}

/// What one instruction may do with such a pointer.
#[derive(Default)]
pub(super) struct Use {
    pub place: (usize, usize),
    /// What it does through the pointer, or lets others do.
    pub access: Access,
    pub captures: Captures,
    /// The bytes, counted from the first value, that it is sure to write plainly before it reads them.
    pub fills: Vec<(i64, i64)>,
    /// The only bytes that it may read or write atomically, if they are known.
    pub consults: Option<(i64, i64)>,
    /// Its result may be based on the pointer.
    passes_on: bool,
}

impl Use {
    fn harmless() -> Self {
        let captures = Captures { returned: Components::NONE, other: Components::NONE };
        Self { access: Access::NONE, captures, consults: Some((0, 0)), ..Self::default() }
    }

    fn capturing(returned: Components, other: Components) -> Self {
        Self { captures: Captures { returned, other }, ..Self::harmless() }
    }
}

pub(super) struct Uses<'a> {
    subject: Subject<'a>,
    users: Vec<Vec<(usize, usize)>>,
}

impl<'a> Uses<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        let mut users = vec![Vec::new(); subject.function.locals.len()];
        for (block, instructions) in subject.function.blocks.iter().map(|it| &it.instructions).enumerate() {
            for (position, instruction) in instructions.iter().enumerate() {
                for operand in instruction.op.operands() {
                    if let Operand::Value(id) = operand {
                        users[id.0].push((block, position));
                    }
                }
            }
        }
        Self { subject, users }
    }

    /// Every use of a pointer that may be based on `root`. Past a use that captures provenance, nothing is known.
    pub fn of(&self, root: ValueId) -> Vec<Use> {
        let (mut found, mut offsets, mut pending) = (Vec::new(), FxHashMap::from_iter([(root, Some(0))]), vec![root]);
        while let Some(id) = pending.pop() {
            for &place in &self.users[id.0] {
                let (user, offset) = (&self.subject.function.blocks[place.0].instructions[place.1], offsets[&id]);
                let own = Use { place, ..self.classify(user, &Operand::Value(id), offset) };
                if let Some(result) = user.result.filter(|it| own.passes_on && !offsets.contains_key(it)) {
                    offsets.insert(result, offset.and_then(|start| moved(&user.op, start)));
                    pending.push(result);
                }
                found.push(own);
            }
        }
        found
    }

    /// The default is that it may do anything.
    fn classify(&self, user: &Instruction, pointer: &Operand, offset: Option<i64>) -> Use {
        let Subject { module, function } = self.subject;
        let result = user.result.map_or(&Type::Void, |id| &function.locals[id.0].ty);
        let bytes = |ty| Some((offset?, offset?.checked_add_unsigned(module.layout.store_size(ty))?));
        let is_null = |it: &Operand| matches!(it, Operand::Constant(it) if it.kind == ConstantKind::Zero);
        let is_fixed = |ty: &Type| !matches!(ty, Type::Vector { scalable: true, .. });
        match &user.op {
            Op::Load { mode, .. } if is_plain(mode) && is_fixed(result) => {
                Use { access: Access::READ, consults: bytes(result), ..Use::harmless() }
            }
            Op::Store { value, mode, .. } if is_plain(mode) && value != pointer => {
                Use { access: Access::WRITE, fills: Vec::from_iter(bytes(function.type_of(value))), ..Use::harmless() }
            }
            Op::Gep { .. } | Op::Phi { .. } | Op::Select { .. } if matches!(result, Type::Ptr(_)) => {
                Use { passes_on: true, ..Use::harmless() }
            }
            Op::ICmp { predicate: IntPredicate::Eq | IntPredicate::Ne, right, .. }
                if is_null(right) && offset == Some(0) =>
            {
                Use::capturing(Components::NONE, Components { address_is_null: true, ..Components::NONE })
            }
            Op::ICmp { .. } => Use::capturing(
                Components::NONE,
                Components { address_is_null: true, address: true, ..Components::NONE },
            ),
            Op::Return(_) => Use::capturing(Components::default(), Components::NONE),
            Op::Call(call) if call.bundles.is_empty() && !is_volatile(call) => {
                self.passed(call, result, pointer, offset)
            }
            _ => Use::default(),
        }
    }

    fn passed(&self, call: &Call, result: &Type, pointer: &Operand, offset: Option<i64>) -> Use {
        let (callee, attributes) = call_attributes(self.subject, call, result);
        let (flags, mut found) = (&attributes.function, Use::harmless());
        let memory = flags.memory;
        let writes = memory.argument.or(memory.inaccessible).or(memory.errno).or(memory.other).write;
        let is_transfer =
            callee.is_some_and(|it| matches!(it.intrinsic.as_deref(), Some("memcpy" | "memmove" | "memset")));
        // To call a pointer reads the code there.
        found.access.read = matches!(&call.callee, llrefine_ir::Callee::Pointer(it) if it == pointer);
        for (index, own) in attributes.parameters.iter().enumerate().filter(|it| call.arguments[it.0] == *pointer) {
            if own.byval.is_some() {
                (found.access.read, found.consults) = (true, None);
                continue;
            }
            // A callee that cannot write or throw has only its result, and whether it returns, to tell of a pointer.
            let kept = match (writes || !flags.nounwind, flags.willreturn) {
                (true, _) => own.captures.other,
                (false, false) => Components { read_provenance: false, provenance: false, ..own.captures.other },
                (false, true) => Components::NONE,
            };
            let comes_back = if *result == Type::Void { Components::NONE } else { own.captures.returned };
            let is_followed = matches!(result, Type::Ptr(_));
            let numeric = Components { read_provenance: false, provenance: false, ..comes_back };
            // A part of the address may come back in a pointer that is not based on this one.
            let lost = if is_followed { numeric } else { comes_back };
            let lost = if is_followed && own.returned { Components::NONE } else { lost };
            let mut kept = union(kept, lost);
            // Whether a pointer at an offset is null tells more than whether the root is.
            kept.address |= kept.address_is_null && offset != Some(0);
            let through = own.access.and(memory.argument);
            found.access = found.access.or(through).or(Access { read: kept.read_provenance, write: kept.provenance });
            found.captures.other = union(found.captures.other, kept);
            found.passes_on |= is_followed && (own.returned || comes_back.read_provenance);
            let length = if is_transfer && index == 0 { number(&call.arguments[2]) } else { None };
            let ranges =
                own.initializes.iter().copied().chain(length.and_then(|it| Some((0, i64::try_from(it).ok()?))));
            let shift = |(start, end): (i64, i64)| Some((offset?.checked_add(start)?, offset?.checked_add(end)?));
            // Another argument could read the bytes first, and a call that unwinds need not write them.
            let is_alone = call.arguments.iter().filter(|it| *it == pointer).count() == 1 && call.invoke.is_none();
            found.fills.extend(ranges.filter_map(shift).filter(|_| is_alone));
            if kept.read_provenance || through != Access::NONE && !(is_transfer && index == 0) {
                found.consults = None;
            }
        }
        found
    }

    /// Whether every path from the entry fills these bytes before it returns, or may consult one of them.
    pub fn fills_first(&self, uses: &[Use], (start, end): (i64, i64)) -> bool {
        let mut decisive = FxHashMap::default();
        for it in uses {
            let is_filled = it.fills.iter().any(|&(from, to)| from <= start && end <= to);
            if is_filled || it.consults.is_none_or(|(from, to)| from < to && from < end && start < to) {
                *decisive.entry(it.place).or_insert(true) &= is_filled;
            }
        }
        let blocks = &self.subject.function.blocks;
        let (mut seen, mut pending) = (vec![false; blocks.len()], vec![BlockId(0)]);
        while let Some(BlockId(block)) = pending.pop() {
            if std::mem::replace(&mut seen[block], true) {
                continue;
            }
            let instructions = &blocks[block].instructions;
            match (
                (0..instructions.len()).find_map(|it| decisive.get(&(block, it))),
                instructions.last().map(|it| &it.op),
            ) {
                (Some(true), _) => {}
                (Some(false), _) | (None, None | Some(Op::Return(_))) => return false,
                (None, Some(last)) => pending.extend(last.successors()),
            }
        }
        true
    }
}

/// The offset of an instruction's result, if it is a `getelementptr` with constant indices.
fn moved(op: &Op, start: i64) -> Option<i64> {
    let Op::Gep { steps, .. } = op else { return None };
    steps.iter().try_fold(start, |sum, step| match step {
        GepStep::Field { offset, .. } => sum.checked_add_unsigned(*offset),
        GepStep::Index { index: Operand::Constant(index), stride } if !stride.scalable => {
            let (ConstantKind::Bits(bits), &Type::Int(width @ 1..=64)) = (&index.kind, &index.ty) else { return None };
            let signed = (u64::try_from(bits).ok()? << (64 - width)).cast_signed() >> (64 - width);
            sum.checked_add(signed.checked_mul(stride.bytes.try_into().ok()?)?)
        }
        GepStep::Index { .. } => None,
    })
}
