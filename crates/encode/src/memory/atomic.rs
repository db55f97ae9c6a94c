//! Volatile accesses, ordered atomics and fences. Each is an event, so another thread has the same dealings with both
//! sides: it reads captured memory at a release, and writes or frees it at an acquire.

use std::rc::Rc;

use llrefine_ir::{self as ir, AccessMode, Op, Operand, Ordering, RmwOp, Type};
use llrefine_semantics::Axis;
use llrefine_smt::{Term, Terms};

use crate::encoder::Encoder;
use crate::execution::Visitor;
use crate::frame::Effect;
use crate::memory::bytes::as_len;
use crate::memory::object::TAG_WIDTH;
use crate::ops::integer_intrinsic::combine;
use crate::orderings::{Strength, acquires, is_ordered, is_redundant_fence, releases};
use crate::stop::Result;
use crate::tables::log::Reach;
use crate::tables::symbols::EnvironmentStep;
use crate::value::any_poison;
use crate::{Argument, Barrier, ChoiceKind, Interaction, Lane, Pointer, Role, Side, Value, VolatileAccess};

/// An access or a fence that others can observe.
struct Operation<'m> {
    /// Such as `load` or `atomicrmw Add`.
    name: String,
    mode: &'m AccessMode,
    pointer: Option<Pointer>,
    operands: Vec<(Value, &'m Type)>,
    kind: ir::Access,
}

fn is_elementwise(op: &Op) -> bool {
    matches!(op, Op::Load { mode, .. } | Op::Store { mode, .. } | Op::AtomicRmw { mode, .. } if mode.elementwise)
}

/// What an `atomicrmw` on integers stores, given the old bits `a`.
fn integer_update(t: &Terms, op: RmwOp, a: Term, b: Term) -> Option<Term> {
    let (zero, one) = (t.zero(t.width(a)), t.int(t.width(a), 1));
    let named = |name| combine(t, name, a, b);
    match op {
        RmwOp::Add => named("add"),
        RmwOp::Sub => Some(t.sub(a, b)),
        RmwOp::And => named("and"),
        RmwOp::Nand => Some(t.bvnot(t.bvand(a, b))),
        RmwOp::Or => named("or"),
        RmwOp::Xor => named("xor"),
        RmwOp::Max => named("smax"),
        RmwOp::Min => named("smin"),
        RmwOp::UMax => named("umax"),
        RmwOp::UMin => named("umin"),
        RmwOp::UIncWrap => Some(t.ite(t.ule(b, a), zero, t.add(a, one))),
        RmwOp::UDecWrap => Some(t.ite(t.or(t.is_zero(a), t.ult(b, a)), b, t.sub(a, one))),
        RmwOp::USubCond => Some(t.ite(t.ule(b, a), t.sub(a, b), a)),
        RmwOp::USubSat => Some(t.ite(t.ule(b, a), t.sub(a, b), zero)),
        RmwOp::Xchg
        | RmwOp::FAdd
        | RmwOp::FSub
        | RmwOp::FMax
        | RmwOp::FMin
        | RmwOp::FMaximum
        | RmwOp::FMinimum
        | RmwOp::FMaximumNum
        | RmwOp::FMinimumNum => None,
    }
}

impl<'a> Encoder<'a, '_> {
    /// Whether an access is an event. An atomic is not if no other thread can have the object, or if it is constant.
    pub fn is_observable(&self, pointer: Pointer, mode: &AccessMode) -> bool {
        let is_private = self.state.stored.is_empty()
            && self.is_captured(pointer.object) == Term::FALSE
            && self.context.has_no_object(pointer.object) == Term::FALSE;
        mode.volatile
            || is_ordered(mode.ordering) && !is_private && self.context.is_constant(pointer.object) != Term::TRUE
    }

    /// The weaker strength that the current instruction is encoded with, if it has one.
    fn weakened(&self) -> Option<&'a Strength> {
        let op = std::ptr::from_ref(&self.instruction().filter(|_| self.side == Side::Target)?.op);
        self.context.analysis.orderings.weakened.get(&op)
    }

    /// The mode that the current instruction is encoded with. The function's attributes bind its real one.
    pub fn modelled_mode(&mut self, pointer: Option<Pointer>, mode: &AccessMode, kind: ir::Access) -> AccessMode {
        let Some(weaker) = self.weakened() else { return mode.clone() };
        if pointer.is_none_or(|pointer| self.is_observable(pointer, mode)) {
            let failure = if let Some(Op::CmpXchg { failure, .. }) = self.instruction().map(|it| &it.op) {
                *failure
            } else {
                mode.ordering
            };
            let synchronises =
                (acquires(mode.ordering) || acquires(failure)) && kind.read || releases(mode.ordering) && kind.write;
            self.check_sync_attributes(self.t.bool(synchronises && &*mode.scope != "singlethread"));
            if let Some(pointer) = pointer.filter(|_| kind == ir::Access::READ) {
                self.check_ordered_load(pointer, mode);
            }
        }
        AccessMode { ordering: weaker.orderings[0], scope: weaker.scope.clone(), ..mode.clone() }
    }

    fn check_ordered_load(&mut self, pointer: Pointer, mode: &AccessMode) {
        if is_ordered(mode.ordering) && self.context.analysis.restricted {
            let writes = self.context.reading.of(Axis::ORDERED_LOAD).writes(self.t, Term::TRUE);
            self.check_memory_attributes(pointer, Effect { read: Term::FALSE, write: writes });
        }
    }

    /// How many bytes at a time the current instruction accesses atomically, in an access of `size` bytes.
    pub fn atomic_size(&self, size: Term) -> u64 {
        match self.instruction().map(|it| &it.op) {
            Some(Op::Load { mode, .. } | Op::Store { mode, .. }) if mode.ordering == Ordering::NotAtomic => 0,
            Some(Op::Load { mode, .. } | Op::Store { mode, .. } | Op::AtomicRmw { mode, .. }) if mode.elementwise => {
                let (instruction, function) = (self.instruction().expect("it has an operation"), self.function());
                let ty = instruction
                    .result
                    .map_or(function.type_of(instruction.op.operands()[0]), |id| &function.locals[id.0].ty);
                self.context.layout.store_size(ty.scalar())
            }
            Some(Op::Load { .. } | Op::Store { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. }) => {
                self.t.as_u64(size).unwrap_or(0)
            }
            Some(Op::Call(call)) if call.callee_name().is_some_and(|it| it.contains(".element.unordered.atomic")) => {
                let Some(Operand::Constant(element)) = call.arguments.last() else { return 0 };
                if let ir::ConstantKind::Bits(bits) = &element.kind { bits.try_into().unwrap_or(0) } else { 0 }
            }
            _ => 0,
        }
    }

    /// Makes the event, and lets other threads act.
    fn announce(&mut self, operation: Operation<'_>) -> Result<EnvironmentStep> {
        let (t, context) = (self.t, self.context);
        let Operation { name, mode, pointer, operands, kind } = operation;
        let (acquires, releases) = (acquires(mode.ordering) && kind.read, releases(mode.ordering) && kind.write);
        if is_ordered(mode.ordering) {
            self.approximate(
                t.bool(context.analysis.orderings.are_rewritten),
                "rewriting or merging atomic operations is not modelled",
            );
        }
        if mode.elementwise && self.side == Side::Source {
            let count =
                |side| context.subject(side).function.instructions().filter(|it| is_elementwise(&it.op)).count();
            let why = "replacing an element-wise atomic operation is not modelled";
            self.approximate(t.bool(count(Side::Source) > count(Side::Target)), why);
        }
        if let Some(pointer) = pointer.filter(|_| !mode.volatile && context.analysis.orderings.differ) {
            let is_own = t.not(t.or(self.is_captured(pointer.object), context.has_no_object(pointer.object)));
            let why = "an atomic operation on an object that no other thread has is taken to be observable";
            self.approximate(t.or(is_own, self.is_private(pointer.tags)), why);
        }
        let name = if mode.elementwise { format!("elementwise {name}") } else { name };
        let name = format!(
            "{}{}{name}",
            if mode.volatile { "volatile " } else { "" },
            if is_ordered(mode.ordering) { "atomic " } else { "" }
        );
        // Only a volatile access must keep its type.
        let spelling = |ty: &Type| match ty {
            Type::Float(kind) if !mode.volatile => Type::Int(kind.width()).to_string(),
            _ => ty.to_string(),
        };
        let types: Vec<_> = operands.iter().map(|(_, ty)| spelling(ty)).collect();
        // If nobody else writes there, a read gives what the location holds.
        let mut contents = None;
        if let Some((pointer, (_, ty))) = pointer.zip(operands.first()).filter(|_| kind.read) {
            let pointer = self.resolve(pointer);
            contents = Some(Argument::Copy(self.snapshot(pointer, mode.align)?, context.layout.store_size(ty), true));
        }
        let signature = format!("{name} {:?} {} {types:?} {:?}", mode.ordering, mode.scope, pointer.map(|it| it.space));
        // Nobody can tell where a stack slot is until it is captured.
        let place = |it: Pointer| {
            let otherwise = [(self.volatile_captures(), Term::FALSE)].into_iter().collect();
            let is_captured = t.substitute(&[self.is_captured(it.object)], &otherwise)[0];
            t.ite(t.or(is_captured, context.has_no_object(it.object)), it.address, context.size(0))
        };
        let address = pointer.map(|pointer| vec![Lane::defined(place(pointer))]);
        // What is stored can be seen at once, whatever the ordering.
        if let Some(((stored, _), compared)) = operands.split_last() {
            self.hand_over(stored, Term::TRUE, t.bool(is_ordered(mode.ordering)));
            compared.iter().flat_map(|it| &it.0).filter_map(|it| it.provenance).for_each(|it| self.observe_address(it));
        }
        let arguments = address
            .into_iter()
            .chain(operands.into_iter().map(|(value, _)| value))
            .map(Argument::Value)
            .chain(contents)
            .collect();
        let handed = pointer.map(|pointer| (pointer.object, Term::FALSE)).into_iter().collect();
        let (view, found) = self.view(t.bool(releases), self.noalias_mask(t.zero(TAG_WIDTH)), handed)?;
        let (reach, key, step) = (self.reach, self.state.events, self.step);
        let title = format!("the {name}");
        let may_stop =
            mode.volatile && (kind == ir::Access::WRITE || context.reading.of(Axis::VOLATILE).any_may_trap());
        if let Some(pointer) = pointer.filter(|_| may_stop && kind.read) {
            // A read that traps has been tried all the same.
            let pointer = self.resolve(pointer);
            self.ub(self.is_misaligned(pointer.address, mode.align), "align", "the address is not aligned");
            self.check_callee_attributes(pointer, kind, Term::TRUE);
        }
        self.add_event(Interaction {
            reach,
            key,
            signature,
            title,
            arguments,
            view,
            speculatable: false,
            may_stop,
            promises: Vec::new(),
            reads_hidden_state: false,
            earlier_faults: self.run.faults.len(),
            step,
        })?;
        if mode.volatile {
            self.check_volatile_attributes();
            self.state.hidden_writes = self.count(self.state.hidden_writes, Term::TRUE);
        }
        let synchronises = acquires || releases;
        self.check_sync_attributes(t.bool(synchronises && &*mode.scope != "singlethread"));
        let epoch = self.state.epoch;
        self.state.epoch = self.count(epoch, t.bool(synchronises));
        if synchronises {
            let (epoch, event) = (self.state.epoch, self.run.events.len() - 1);
            self.run.barriers.push(Barrier { reach, key, epoch, event, acquires, releases });
        }
        if releases {
            self.keep_found(&found, true);
            self.check_capture_attributes(found.tags, &format!("through memory that the {name} releases"), |_| {
                Term::TRUE
            });
            let [old, new] = context.subjects.map(|it| &it.function.attributes.parameters);
            let is_new =
                self.side == Side::Target && old.iter().zip(new).any(|(old, new)| new.nofreeobj && !old.nofreeobj);
            self.unchecked_obligation(
                t.bool(is_new),
                "after a release, another thread may free a `nofreeobj` argument",
            );
        }

        let environment_step = self.thread_step(key);
        let recalled = match pointer.filter(|_| kind.read && !mode.volatile) {
            Some(pointer) => self.recall(pointer, kind, epoch)?,
            None => None,
        };
        if acquires {
            let sunk = if releases { Vec::new() } else { self.stores_to_sink(key)? };
            self.acquire(&environment_step, &format!("the {name}"))?;
            self.note_racing_accesses(&environment_step, epoch, releases)?;
            self.store_again(sunk);
        } else if let Some(pointer) = pointer.filter(|_| is_ordered(mode.ordering) && kind.read) {
            // Without an acquire, only the bytes that are read may have been written by another thread.
            self.refresh(&environment_step, pointer)?;
        }
        if let Some(recalled) = recalled {
            self.note_missed_store(&recalled)?;
        }
        if may_stop {
            self.may_trap(&environment_step, &name);
        }
        Ok(environment_step)
    }

    /// Holds a volatile access against `nosync` and `memory(...)`.
    pub fn check_volatile_attributes(&mut self) {
        self.check_hidden_memory_attributes(Effect { read: Term::FALSE, write: Term::TRUE });
        if self.frames.iter().any(|frame| frame.attributes.function.nosync) {
            self.check_sync_attributes(self.t.bool(self.context.reading.of(Axis::VOLATILE).synchronises()));
        }
    }

    /// Execution may stop at a volatile access.
    pub fn may_trap(&mut self, environment_step: &EnvironmentStep, name: &str) {
        let stops = self.context.does(environment_step, "stops", Role::Rare);
        self.remark(stops, || format!("execution stops at the {name}"));
        self.diverge(stops);
        self.reach = self.t.and(self.reach, self.t.not(stops));
    }

    /// What other threads do at the event with this key.
    pub fn thread_step(&self, key: Term) -> EnvironmentStep {
        let captured = self.state.memory.each_local().map(|(index, local)| (index, local.captured));
        let known = captured.filter(|(_, when)| *when != Term::FALSE).collect();
        EnvironmentStep { key: Some(key), known, tags: self.state.escaped_tags, ..self.context.entry_step("atomic") }
    }

    /// What other threads have written and freed comes to show.
    pub fn acquire(&mut self, environment_step: &EnvironmentStep, during: &str) -> Result<()> {
        self.state.hidden_writes = self.count(self.state.hidden_writes, Term::TRUE);
        let noalias_mask = self.noalias_write_mask(self.t.zero(TAG_WIDTH));
        let reaches = vec![Reach { object: None, writes: Term::TRUE, reads: Term::FALSE, noalias_mask }];
        let locals = self.state.memory.each_local().filter(|(_, local)| local.alive != Term::FALSE);
        let locals = locals
            .map(|(index, local)| (index, Effect { read: Term::FALSE, write: local.captured_for_writing }))
            .collect();
        let visitor = Visitor { reach: self.reach, environment_step: environment_step.clone(), reaches, locals };
        self.clobber(Rc::new(visitor), Term::FALSE, None)?;
        self.note_callee_write(environment_step, None, self.state.writable_tags, Term::TRUE);
        let frees = self.context.does(environment_step, "thread_frees", Role::Rare);
        self.environment_frees(environment_step, &[], Term::FALSE, frees, during)?;
        self.note_arrival(Term::FALSE, Term::TRUE);
        Ok(())
    }

    /// When a read gives what the environment supplies. That could be any number which is there already, but not a pointer
    /// that the environment has never seen.
    fn is_replaced(&self, environment_step: &EnvironmentStep) -> Term {
        if !self.context.analysis.moves_pointers {
            return Term::TRUE;
        }
        self.t.not(self.context.does(environment_step, "is_unchanged", Role::Rare))
    }

    /// Another thread may have stored to what the current instruction reads.
    fn refresh(&mut self, environment_step: &EnvironmentStep, pointer: Pointer) -> Result<()> {
        let context = self.context;
        let pointer = self.resolve(pointer);
        let bytes = (0..self.size_read())
            .map(|offset| context.supplied_byte(environment_step, pointer.object, pointer.at(self.t, offset).address))
            .collect();
        let is_open = self.t.is_zero(self.t.bvand(pointer.tags, self.noalias_write_mask(self.t.zero(TAG_WIDTH))));
        let is_variable = self.t.not(context.is_constant(pointer.object));
        let when =
            self.t.all([is_open, self.is_captured(pointer.object), is_variable, self.is_replaced(environment_step)]);
        self.change_unordered(pointer, bytes, 1, when)
    }

    /// A volatile access may be to something that is not memory, so it need not be in an object. `key` is its event's.
    /// Gives the pointer with its object, and when it is in one.
    pub fn note_volatile(&mut self, pointer: Pointer, size: Term, key: Term) -> (Pointer, Term) {
        let pointer = self.resolve(pointer);
        let is_valid = self.is_dereferenceable(pointer, size);
        self.run.volatile_accesses.push(VolatileAccess { reach: self.reach, key, is_valid });
        self.capture_by_volatile(crate::Provenance { object: pointer.object, tags: pointer.tags });
        // Only a plain store counts for `initializes`.
        self.unchecked_if_unrecorded(pointer, Effect { read: Term::TRUE, write: Term::FALSE }, &[]);
        (pointer, is_valid)
    }

    /// Whether the environment keeps the pointers of volatile accesses.
    fn volatile_captures(&self) -> Term {
        self.context.observe("volatile.captures".into(), Role::Rare, &[], llrefine_smt::Sort::Bool)
    }

    /// LangRef 22 has a volatile access capture its pointer, and yet SROA splits a slot that has one. So a proof allows for the
    /// capture, and no counterexample rests on it.
    pub fn capture_by_volatile(&mut self, pointer: crate::Provenance) {
        self.observe_address(pointer);
        let (t, context, keeps) = (self.t, self.context, self.volatile_captures());
        let slots: Vec<_> = context.candidates(self.side, pointer.object).allocations().collect();
        if slots.is_empty() && t.as_u64(pointer.tags) == Some(0)
            || !context.reading.of(Axis::VOLATILE).captures_provenance()
        {
            return;
        }
        self.approximate(keeps, "a volatile access may capture its pointer");
        for index in slots {
            self.capture(index, t.and(keeps, context.is_allocation(pointer.object, index)), Term::TRUE);
        }
        self.state.escape_when(context, pointer.tags, keeps, keeps);
        self.check_capture_attributes(pointer.tags, "by a volatile access", |_| keeps);
    }

    fn touch_volatile(&mut self, pointer: Pointer, ty: &Type, mode: &AccessMode, kind: ir::Access) -> Pointer {
        self.ub(self.is_misaligned(pointer.address, mode.align), "align", "the address is not aligned");
        let size = self.context.size(self.context.layout.store_size(ty));
        // A store comes before its event, and anything else after it.
        let (pointer, _) = self.note_volatile(pointer, size, self.count(self.state.events, self.t.bool(!kind.read)));
        let unreadable = self.record_access(pointer, size, kind);
        self.unchecked_if_new(
            unreadable,
            "what a volatile or atomic load reads from write-only memory is not modelled",
        );
        pointer
    }

    /// What an update finds in memory.
    fn read_for_update(&mut self, pointer: Pointer, ty: &Type, mode: &AccessMode) -> Result<Value> {
        if !mode.volatile {
            return self.read_value(pointer, ty, mode.align);
        }
        let pointer = self.touch_volatile(pointer, ty, mode, ir::Access::ANY);
        let bytes = self.peek(pointer, as_len(self.context.layout.store_size(ty)), mode.align)?;
        Ok(self.context.value_of(&bytes, ty))
    }

    fn write_update(&mut self, pointer: Pointer, value: Value, ty: &Type, mode: &AccessMode) -> Result<()> {
        if !mode.volatile {
            return self.write_value(pointer, value, ty, mode.align);
        }
        let pointer = self.resolve(pointer);
        self.write_bytes(pointer, self.context.bytes_of(&value, ty), mode.align);
        Ok(())
    }

    pub fn observable_load(&mut self, pointer: Pointer, mode: &AccessMode, ty: &'a Type) -> Result<Value> {
        let operands = vec![(Vec::new(), ty)];
        let environment_step = self.announce(Operation {
            name: "load".into(),
            mode,
            pointer: Some(pointer),
            operands,
            kind: ir::Access::READ,
        })?;
        self.check_ordered_load(pointer, mode);
        if !mode.volatile {
            return self.read_value(pointer, ty, mode.align);
        }
        // The bytes change to whatever is read.
        let pointer = self.touch_volatile(pointer, ty, mode, ir::Access::READ);
        let value = self.context.supplied(&environment_step, &format!("loaded {ty} "), ty, false)?;
        let (t, bytes, is_replaced) = (self.t, self.context.bytes_of(&value, ty), self.is_replaced(&environment_step));
        if bytes.is_empty() {
            return Ok(value);
        }
        let held = (is_replaced != Term::TRUE).then(|| self.peek(pointer, bytes.len(), mode.align)).transpose()?;
        let changes = t.and(is_replaced, t.not(self.context.is_constant(pointer.object)));
        self.change_unordered(pointer, bytes.into(), mode.align, changes)?;
        let Some(held) = held else { return Ok(value) };
        self.when(t.not(is_replaced), |this| {
            this.note_punning(&held, ty);
            Ok(())
        })?;
        Ok(crate::select(t, is_replaced, &value, &self.context.value_of(&held, ty)))
    }

    pub fn observable_store(&mut self, pointer: Pointer, value: Value, ty: &Type, mode: &AccessMode) -> Result<()> {
        // The store comes first, so that a release publishes what it points to.
        if mode.volatile {
            let pointer = self.touch_volatile(pointer, ty, mode, ir::Access::WRITE);
            let bytes = self.context.bytes_of(&value, ty);
            if !bytes.is_empty() {
                self.write_bytes(pointer, bytes, mode.align);
            }
        } else {
            self.write_value(pointer, value.clone(), ty, mode.align)?;
        }
        let operands = vec![(value, ty)];
        self.announce(Operation {
            name: "store".into(),
            mode,
            pointer: Some(pointer),
            operands,
            kind: ir::Access::WRITE,
        })
        .map(drop)
    }

    pub fn fence(&mut self, ordering: Ordering, scope: &std::sync::Arc<str>) -> Result<()> {
        let block = &self.function().blocks[self.frame().block.0].instructions;
        let own = block.iter().position(|it| self.instruction().is_some_and(|own| std::ptr::eq(it, own)));
        if own.is_some_and(|index| is_redundant_fence(block, index)) {
            return Ok(());
        }
        let has_twin =
            own.and_then(|index| block.get(index + 1)).is_some_and(|it| matches!(it.op, llrefine_ir::Op::Fence { .. }));
        self.approximate(self.t.bool(has_twin), "two fences in a row are not modelled as one");
        let mode = AccessMode { align: 1, volatile: false, elementwise: false, ordering, scope: scope.clone() };
        let mode = self.modelled_mode(None, &mode, ir::Access::ANY);
        let hides = || self.context.reading.of(Axis::FENCE).hides_in_inaccessible_memory();
        let allows =
            |it: ir::MemoryEffects| it.other == ir::Access::ANY || it.inaccessible == ir::Access::ANY && hides();
        if !self.frames.iter().all(|frame| allows(frame.attributes.function.memory)) {
            self.ub(Term::TRUE, "fence", "`memory(...)` does not allow a fence");
        }
        self.announce(Operation {
            name: "fence".into(),
            mode: &mode,
            pointer: None,
            operands: Vec::new(),
            kind: ir::Access::ANY,
        })
        .map(drop)
    }

    pub fn read_modify_write(
        &mut self,
        op: RmwOp,
        pointer: &'a Operand,
        operand: &'a Operand,
        mode: &AccessMode,
    ) -> Result<Value> {
        let (t, ty, pointer) = (self.t, self.type_of(operand), self.accessed_operand(pointer)?);
        let (value, mode) = (self.operand(operand)?, &self.modelled_mode(Some(pointer), mode, ir::Access::ANY));
        let (event, is_observable) = (self.run.events.len(), self.is_observable(pointer, mode));
        if is_observable {
            // Other threads see only what it stores, but a device may see how.
            let name = if mode.volatile { format!("{op:?}").to_lowercase() } else { "update".into() };
            let operands = vec![(value.clone(), ty)];
            self.announce(Operation { name, mode, pointer: Some(pointer), operands, kind: ir::Access::ANY })?;
        }
        let mut taken = Default::default();
        let old = self.read_for_update(pointer, ty, mode)?;
        let (old, value) =
            (self.context.freshen_undef(old, &mut taken)?, self.context.freshen_undef(value, &mut taken)?);
        let update = |(old, value): (&Lane, &Lane)| {
            Some(Lane::new(integer_update(t, op, old.bits, value.bits)?, t.or(old.poison, value.poison)))
        };
        let new = match old.iter().zip(&value).map(update).collect() {
            Some(new) => new,
            None if op == RmwOp::Xchg => value,
            None => self.float_update(op, &old, &value, ty)?,
        };
        if is_observable && !mode.volatile {
            self.run.events[event].arguments[1] = Argument::Value(new.clone());
        }
        self.write_update(pointer, new, ty, mode)?;
        Ok(old)
    }

    pub fn compare_exchange(
        &mut self,
        pointer: &'a Operand,
        operands: [&'a Operand; 2],
        mode: &AccessMode,
        failure: Ordering,
        weak: bool,
    ) -> Result<Value> {
        let (t, ty, pointer) = (self.t, self.type_of(operands[0]), self.accessed_operand(pointer)?);
        let [expected, new] = self.operands(operands)?;
        let mode = &self.modelled_mode(Some(pointer), mode, ir::Access::ANY);
        let failure = self.weakened().map_or(failure, |it| it.orderings[1]);
        if self.is_observable(pointer, mode) {
            let ordering = if acquires(failure) && !acquires(mode.ordering) { Ordering::AcqRel } else { mode.ordering };
            let (name, operands) = (
                format!("cmpxchg {:?} {failure:?}", mode.ordering).to_lowercase(),
                vec![(expected.clone(), ty), (new.clone(), ty)],
            );
            self.announce(Operation {
                name,
                mode: &AccessMode { ordering, ..mode.clone() },
                pointer: Some(pointer),
                operands,
                kind: ir::Access::ANY,
            })?;
        }
        let old = self.read_for_update(pointer, ty, mode)?;
        if self.side == Side::Source && !self.context.placeholders(&[old[0].bits]).is_empty() {
            let why = "LangRef does not say if a `cmpxchg` that succeeds on undef may still give undef";
            self.approximate(self.context.has_undef(&[old[0].bits]), why);
        }
        // The comparison is made once, whatever undef or poison goes into it.
        let expected = self
            .context
            .freshen_undef(expected, &mut self.context.placeholders(&[old[0].bits]).into_iter().collect())?;
        let poison = self.context.member(t.or(any_poison(t, &old), any_poison(t, &expected)));
        let equal = Lane::new(t.to_bv(t.eq(old[0].bits, expected[0].bits)), poison);
        let equal = t.to_bool(self.context.freeze(self.side, &[equal])[0].bits);
        let succeeds = if weak { t.and(equal, self.choose(ChoiceKind::Other, equal, Term::TRUE)) } else { equal };
        self.ub(self.context.is_constant(pointer.object), "", "the object is constant");
        self.when(succeeds, |this| this.write_update(pointer, new, ty, mode))?;
        Ok(vec![old[0], Lane::new(t.to_bv(succeeds), poison)])
    }
}
