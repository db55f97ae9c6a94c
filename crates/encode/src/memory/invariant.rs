//! Promises that memory does not change: `!invariant.load`, `llvm.invariant.start` and `!invariant.group`.

use llrefine_ir::{CastOp, ConstantKind, GepStep, Op, Operand, ValueId};
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::history::{GroupMember, Invariant};
use crate::memory::bytes::as_len;
use crate::stop::Result;
use crate::tables::byte::Byte;
use crate::tables::log::NodeId;
use crate::{Access, Anchor, Annotation, GroupRoot, Lane, Memory, Pointer, Promised, Side};

/// The most bytes that `llvm.invariant.start` is held to.
const SIZE_LIMIT: u64 = 256;

fn is_zero(step: &GepStep) -> bool {
    match step {
        GepStep::Field { zero, .. } => *zero,
        GepStep::Index { index: Operand::Constant(index), .. } => match &index.kind {
            ConstantKind::Bits(bits) => bits.bits() == 0,
            kind => *kind == ConstantKind::Zero,
        },
        GepStep::Index { .. } => false,
    }
}

impl<'a> Encoder<'a, '_> {
    /// `!invariant.load`: the bytes are the same whenever they can be read.
    pub fn promise_invariant(&mut self, pointer: Pointer, count: usize, align: u64) -> Result<()> {
        let pointer = self.resolve(pointer);
        let bytes = self.peek(pointer, count, align)?;
        for (when, earlier) in [(Term::TRUE, self.run.entry.shared)].into_iter().chain(self.promises.written.clone()) {
            let held = self.peek_in(earlier, pointer, count, align)?;
            self.ub(self.t.and(when, self.bytes_changed(&held, &bytes)), "!invariant.load", "the memory has changed");
        }
        let is_variable = self.t.not(self.context.is_constant(pointer.object));
        let load = self.run.accesses.last().filter(|it| it.step == self.step);
        self.run
            .invariant_loads
            .extend(load.map(|load| Access { reach: self.t.and(self.reach, is_variable), ..*load }));
        self.promises.invariants.push(Invariant { when: self.reach, pointer, align, bytes });
        Ok(())
    }

    /// [`Self::peek`], with the caller's objects as they were on entry.
    pub fn peek_on_entry(&mut self, pointer: Pointer, count: usize, align: u64) -> Result<Vec<Byte>> {
        self.peek_in(self.run.entry.shared, pointer, count, align)
    }

    fn peek_in(&mut self, shared: NodeId, pointer: Pointer, count: usize, align: u64) -> Result<Vec<Byte>> {
        let current = std::mem::replace(&mut self.state.memory.shared, shared);
        let bytes = self.peek(pointer, count, align);
        self.state.memory.shared = current;
        bytes
    }

    /// `llvm.invariant.start`. The function is held to it if nothing can end it.
    pub fn start_invariant(&mut self, size: Lane, lane: Lane, operand: &'a Operand) -> Result<()> {
        let lane = self.context.member_of(&[lane])[0];
        let pointer = self.resolve(self.context.pointer(lane, self.type_of(operand)));
        let is_used = self.instruction().and_then(|it| it.result).is_some_and(|token| self.function().uses(token));
        let count = self.t.as_u64(size.bits).filter(|&count| !is_used && count <= SIZE_LIMIT);
        if let Some(count) = count.filter(|&count| count > 0) {
            let is_valid =
                self.t.and(self.t.not(lane.poison), self.is_dereferenceable(pointer, self.context.size(count)));
            let (when, bytes) = (self.t.and(self.reach, is_valid), self.peek(pointer, as_len(count), 1)?);
            self.promises.invariants.push(Invariant { when, pointer, align: 1, bytes });
        }
        let anchor = Anchor::Values(vec![pointer.address, size.bits, self.state.events, self.t.bool(is_used)]);
        let is_enforced = count.is_some();
        self.run.unenforced_invariants.extend((!is_enforced).then_some((self.reach, pointer.object, self.step)));
        self.run.annotations.push(Annotation { reach: self.reach, promised: Promised::Invariant, anchor, is_enforced });
        Ok(())
    }

    /// What was promised of a slot holds for one lifetime.
    pub fn end_invariants(&mut self, object: Term) {
        let (t, reach) = (self.t, self.reach);
        let starts = self.promises.invariants.iter_mut().map(|it| (&mut it.when, it.pointer.object));
        for (when, own) in starts.chain(self.promises.group_members.iter_mut().map(|it| (&mut it.reach, it.object))) {
            *when = t.and(*when, t.not(t.and(reach, t.eq(own, object))));
        }
    }

    /// The memory before an instruction, if a change to it must be checked.
    pub fn watched_memory(&self) -> Option<Memory> {
        (!self.promises.invariants.is_empty()).then(|| self.state.memory.clone())
    }

    /// Keeps the memory for later invariant loads, if the accesses from `first` on have a write of this instruction's.
    pub fn note_written(&mut self, first: usize) {
        if self.run.accesses[first..].iter().any(|it| it.writes && it.step == self.step) {
            self.promises.written.push((self.reach, self.state.memory.shared));
        }
    }

    /// Checks that what was promised to stay is still there.
    pub fn check_invariants(&mut self) -> Result<()> {
        for Invariant { when, pointer, align, bytes } in self.promises.invariants.clone() {
            let now = self.peek(pointer, bytes.len(), align)?;
            let changed = self.t.all([when, self.is_alive(pointer.object), self.bytes_changed(&bytes, &now)]);
            self.ub(changed, "", "memory that is promised to be invariant has changed");
        }
        Ok(())
    }

    /// `!invariant.group`: the access that has just been made sees the same value as the others through its pointer.
    pub fn join_group(&mut self, operand: &'a Operand, align: u64) -> Result<()> {
        let is_member = self.instruction().and_then(|it| it.metadata.as_ref());
        let is_member = is_member.is_some_and(|it| it.unmodelled.contains_key("invariant.group"));
        let Some(&access) = self.run.accesses.last().filter(|it| is_member && it.step == self.step) else {
            return Ok(());
        };
        let (t, root) = (self.t, self.group_root(operand));
        let bytes = self.peek(access.pointer, t.as_u64(access.size).map_or(0, as_len), align)?;
        let defined_at = |id: ValueId| {
            let is_definition = |step: &crate::Step<'_>| {
                step.depth as usize + 1 == self.frames.len() && step.instruction.is_none_or(|it| it.result == Some(id))
            };
            self.run.steps.iter().rposition(is_definition)
        };
        let step = if let &Operand::Value(id) = root { defined_at(id).unwrap_or(0) } else { 0 };
        let others = self.promises.group_members.iter().filter(|it| it.root == (root, step));
        let differs = t.any(others.map(|it| t.and(it.reach, self.bytes_changed(&it.bytes, &bytes))));
        // LLVM merges equal computations of a pointer, and keeps the metadata.
        if self.side == Side::Target
            && matches!(
                self.definition(root),
                Some(Op::Gep { .. } | Op::Cast { .. } | Op::Select { .. } | Op::Phi { .. })
            )
        {
            let is_old = self
                .context
                .subject(Side::Source)
                .function
                .instructions()
                .any(|it| it.metadata.as_ref().is_some_and(|it| it.unmodelled.contains_key("invariant.group")));
            self.approximate(
                t.and(t.bool(is_old), differs),
                "whether two equal computations of a pointer share an invariant group is not modelled",
            );
        }
        self.ub(differs, "!invariant.group", "an earlier access through this pointer had another value");
        self.promises.group_members.push(GroupMember {
            root: (root, step),
            object: access.pointer.object,
            reach: self.reach,
            bytes,
        });
        let kind = match (root, self.definition(root)) {
            (Operand::Value(id), None) if self.frames.len() == 1 => GroupRoot::Parameter(id.0),
            (_, Some(Op::Call(call))) if call.callee_name().is_some_and(|it| it.starts_with("llvm.launder.")) => {
                GroupRoot::Barrier
            }
            _ => GroupRoot::Other,
        };
        self.annotate_access(Promised::Group(kind));
        Ok(())
    }

    fn group_root(&self, pointer: &'a Operand) -> &'a Operand {
        match self.definition(pointer) {
            Some(Op::Gep { base, steps, .. }) if steps.iter().all(is_zero) => self.group_root(base),
            Some(Op::Cast { op: CastOp::BitCast, value, .. }) => self.group_root(value),
            _ => pointer,
        }
    }

    fn bytes_changed(&self, old: &[Byte], new: &[Byte]) -> Term {
        let (t, context) = (self.t, self.context);
        let differs = |(old, new): (&Byte, &Byte)| {
            let [before, after] = [old, new].map(|byte| byte.provenance.object);
            let are_numbers = t.and(context.has_no_object(before), context.has_no_object(after));
            let points_elsewhere = t.and(t.ne(before, after), t.not(are_numbers));
            let changed = t.any([t.ne(old.bits, new.bits), t.ne(old.undef, new.undef), points_elsewhere]);
            t.or(t.ne(old.poison, new.poison), t.and(t.not(old.poison), changed))
        };
        context.member(t.any(old.iter().zip(new).map(differs)))
    }
}
