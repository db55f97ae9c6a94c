//! The *inference* rule: each attribute that the target's header adds plainly holds of its body.
//!
//! A simulation shows that the target's body refines the source under the source's header. If no run of that body can
//! break what the header adds, the additions change nothing. Attributes of single values are steps of the simulation.
//!
//! A callee's attributes are the target's. In a circle of calls each function may lean on the others' new claims, because
//! the first claim to be broken would have to be broken by an instruction. That fails for the claims that a function
//! ends or does not recur, so for those a callee has the source's attributes.

use llrefine_encode::Subject;
use llrefine_encode::classify::{makes_choice, take_constraints};
use llrefine_encode::operation::call_attributes;
use llrefine_encode::origins::{Origin, Origins};
use llrefine_ir::{
    Access, Attributes, Components, ConstantKind, FunctionAttributes, Instruction, Linkage, LoopNest, MemoryEffects,
    Op, Operand, References, Type, ValueAttributes, ValueId,
};
use rustc_hash::FxHashSet;

use super::uses::{Uses, is_plain, is_volatile, union};

/// The attributes that this rule or the simulation's steps do not deal with.
fn remainder(attributes: &Attributes) -> Attributes {
    let mut rest = attributes.clone();
    let flags = &mut rest.function;
    (flags.memory, flags.hidden_memory) = Default::default();
    (flags.nounwind, flags.willreturn, flags.noreturn, flags.mustprogress) = Default::default();
    (flags.norecurse, flags.nosync, flags.nofree, rest.result.noalias) = Default::default();
    for value in rest.parameters.iter_mut().chain([&mut rest.result]).filter(|it| it.byval.is_none()) {
        take_constraints(value);
        (value.noundef, value.access, value.captures, value.returned, value.initializes) = Default::default();
    }
    rest
}

/// Whether an access that the old attribute lets pass is one that the new does not. To read what may only be written
/// gives poison, which is neither free nor undefined behavior.
fn breaks(access: Access, old: Access, new: Access) -> bool {
    old != new && (access.write && old.write && !new.write || access.read && old != Access::NONE && !new.read)
}

struct Body<'a> {
    /// The target's function in the source's module, and in its own.
    subjects: [Subject<'a>; 2],
    nest: LoopNest,
}

impl<'a> Body<'a> {
    fn instructions(&self) -> impl Iterator<Item = &'a Instruction> {
        self.subjects[1].function.instructions()
    }

    /// The attributes of a call, with those that its callee has on one side.
    fn attributes(&self, side: usize, instruction: &Instruction) -> Option<Attributes> {
        let Op::Call(call) = &instruction.op else { return None };
        let result = instruction.result.map_or(&Type::Void, |id| &self.subjects[1].function.locals[id.0].ty);
        let is_new = |name| {
            let [old, new] = self.subjects.map(|it| it.module.function(name));
            old.is_none() && new.is_some_and(|it| it.intrinsic.is_some())
        };
        let side = if call.callee_name().is_some_and(is_new) { 1 } else { side };
        (call.bundles.is_empty() && !is_volatile(call)).then(|| call_attributes(self.subjects[side], call, result).1)
    }

    /// Whether it is anything but a call, a volatile or atomic access, or something that is not modelled.
    fn is_ordinary(op: &Op) -> bool {
        match op {
            Op::Load { mode, .. } | Op::Store { mode, .. } => is_plain(mode),
            Op::Phi { .. } | Op::Alloca { .. } | Op::LandingPad { .. } | Op::Resume(_) | Op::Return(_) => true,
            Op::Jump(_) | Op::Branch { .. } | Op::Switch { .. } | Op::Unreachable => true,
            _ => makes_choice(op, None).is_some(),
        }
    }

    /// Whether the body has only ordinary instructions, and calls that pass a test.
    fn only_calls(&self, side: usize, test: impl Fn(&FunctionAttributes) -> bool) -> bool {
        self.instructions()
            .all(|it| Self::is_ordinary(&it.op) || self.attributes(side, it).is_some_and(|it| test(&it.function)))
    }

    /// What it may do to memory that is not its own stack.
    fn memory(&self) -> MemoryEffects {
        let (function, origins) = (self.subjects[1].function, Origins::new(self.subjects[1], &self.nest));
        let slots: FxHashSet<_> =
            self.instructions().filter(|it| matches!(it.op, Op::Alloca { .. })).filter_map(|it| it.result).collect();
        let none = Access::NONE;
        // Under some readings of `byval`, to make the copy is to read the argument.
        let copies = function.attributes.parameters.iter().any(|it| it.byval.is_some());
        let mut all = MemoryEffects {
            argument: Access { read: copies, write: false },
            inaccessible: none,
            errno: none,
            other: none,
        };
        let mut add = |pointer: Option<&Operand>, mut access: Access| {
            let is_pointer = |it: &&Operand| matches!(function.type_of(it), Type::Ptr(_));
            let (is_argument, is_other) = match pointer.filter(is_pointer).map_or(Origin::Unknown, |it| origins.of(it))
            {
                Origin::Own { root, .. } if slots.contains(&root) => (false, false),
                Origin::Own { root, .. } => (root.0 < function.parameter_count, root.0 >= function.parameter_count),
                Origin::Argument => (true, false),
                Origin::Global { is_constant, .. } => {
                    access.read &= !is_constant;
                    (false, true)
                }
                Origin::Outside | Origin::Unknown => (true, true),
            };
            let parts = [(&mut all.argument, is_argument), (&mut all.errno, is_other), (&mut all.other, is_other)];
            parts.into_iter().filter(|it| it.1).for_each(|(part, _)| *part = part.or(access));
        };
        let (mut hidden, mut errno) = (none, none);
        for instruction in self.instructions() {
            match (&instruction.op, self.attributes(1, instruction)) {
                (Op::Load { pointer, mode }, _) if is_plain(mode) => add(Some(pointer), Access::READ),
                (Op::Store { pointer, mode, .. }, _) if is_plain(mode) => add(Some(pointer), Access::WRITE),
                (Op::Call(call), Some(Attributes { function: FunctionAttributes { memory, .. }, parameters, .. })) => {
                    for (argument, own) in call.arguments.iter().zip(parameters) {
                        let access =
                            own.access.and(memory.argument).or(Access { read: own.byval.is_some(), write: false });
                        add(Some(argument), if function.type_of(argument).holds_pointer() { access } else { none });
                    }
                    // The callee may come by an argument that has been captured.
                    add(None, memory.other);
                    (hidden, errno) = (hidden.or(memory.inaccessible), errno.or(memory.errno));
                }
                (op, _) if Self::is_ordinary(op) => {}
                _ => return MemoryEffects::default(),
            }
        }
        MemoryEffects { inaccessible: hidden, errno: all.errno.or(errno), ..all }
    }

    fn may_unwind(&self) -> bool {
        let blocks = &self.subjects[1].function.blocks;
        let stops_all = |it: &Instruction| match &it.op {
            Op::LandingPad { cleanup, clauses } => {
                let is_null = |it: &Operand| matches!(it, Operand::Constant(it) if it.kind == ConstantKind::Zero);
                *cleanup || clauses.iter().any(|(is_catch, it)| *is_catch && is_null(it))
            }
            _ => false,
        };
        self.instructions().any(|it| match &it.op {
            Op::Call(call) => {
                !call.invoke.is_some_and(|(_, pad)| blocks[pad.0].instructions.iter().any(stops_all))
                    && !self.attributes(1, it).is_some_and(|it| it.function.nounwind)
            }
            op => matches!(op, Op::Resume(_) | Op::Dispatch { .. } | Op::Unsupported { .. }),
        })
    }

    /// Whether it can be in no circle of calls, since its callees or its callers cannot.
    fn is_not_recursive(&self) -> bool {
        let [old, new] = self.subjects.map(|it| it.module);
        let stays_out = |it: &Instruction| {
            !matches!(it.op, Op::Call(_) | Op::Unsupported { .. })
                || self.attributes(0, it).is_some_and(|it| it.function.norecurse || it.function.nocallback)
        };
        if self.instructions().all(stays_out) {
            return true;
        }
        let (name, references) = (&*self.subjects[1].function.name, References::new(new));
        let is_marked =
            |name| [old, new].iter().all(|it| it.function(name).is_some_and(|it| it.attributes.function.norecurse));
        let (mut seen, mut pending) = (FxHashSet::default(), vec![name]);
        while let Some(callee) = pending.pop() {
            if references.is_address_taken(callee)
                || new.function(callee).is_none_or(|it| it.linkage != Linkage::Internal)
            {
                return false;
            }
            pending.extend(references.users(callee).flatten().filter(|&it| !is_marked(it) && seen.insert(it)));
        }
        !seen.contains(name)
    }

    fn keeps_flags(&self, old: &FunctionAttributes, new: &FunctionAttributes) -> bool {
        let writes = |it: &FunctionAttributes| {
            let MemoryEffects { argument, inaccessible, errno, other } = it.memory;
            argument.or(inaccessible).or(errno).or(other).write
        };
        let keeps_memory = || {
            let parts = |it: MemoryEffects| [it.argument, it.inaccessible, it.errno, it.other];
            let (done, old, new) = (parts(self.memory()), parts(old.memory), parts(new.memory));
            !(0..done.len()).any(|part| breaks(done[part], old[part], new[part]))
        };
        // A loop that does nothing to observe breaks `mustprogress`, unless it ends.
        let ends = || {
            let is_idle = || old.mustprogress && !writes(new);
            (self.nest.loops.is_empty() || is_idle()) && self.only_calls(0, |it| it.willreturn)
        };
        let is_transfer = |it: &Instruction| {
            let name = if let Op::Call(call) = &it.op { call.callee_name().unwrap_or_default() } else { "" };
            ["llvm.memcpy.p", "llvm.memmove.p", "llvm.memset.p"].iter().any(|start| name.starts_with(start))
        };
        let is_lonely = |it: &Instruction| {
            let is_quiet = |own: Attributes| {
                own.function.nosync || !writes(&own.function) && !own.function.convergent || is_transfer(it)
            };
            Self::is_ordinary(&it.op) || self.attributes(1, it).is_some_and(is_quiet)
        };
        let returns = || self.instructions().any(|it| matches!(it.op, Op::Return(_) | Op::Unsupported { .. }));
        let claims: [(bool, bool, &dyn Fn() -> bool); 7] = [
            (old.nounwind, new.nounwind, &|| !self.may_unwind()),
            (old.noreturn, new.noreturn, &|| !returns()),
            (old.willreturn, new.willreturn, &ends),
            (old.mustprogress, new.mustprogress, &|| new.willreturn),
            (old.norecurse, new.norecurse, &|| self.is_not_recursive()),
            (old.nosync, new.nosync, &|| self.instructions().all(is_lonely)),
            (old.nofree, new.nofree, &|| self.only_calls(1, |it| it.nofree || !writes(it))),
        ];
        (old.memory == new.memory || keeps_memory()) && claims.iter().all(|(was, is, holds)| *was || !is || holds())
    }

    /// Whether each result is null, or a fresh object that is given to nobody else.
    fn returns_fresh(&self, uses: &Uses<'_>) -> bool {
        let function = self.subjects[1].function;
        let mut definitions = vec![None; function.locals.len()];
        self.instructions().for_each(|it| it.result.into_iter().for_each(|id| definitions[id.0] = Some(it)));
        let results =
            self.instructions().filter_map(|it| if let Op::Return(value) = &it.op { value.as_ref() } else { None });
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(results));
        while let Some(operand) = pending.pop() {
            match operand {
                Operand::Constant(it) if matches!(it.kind, ConstantKind::Zero | ConstantKind::Poison) => {}
                Operand::Constant(_) => return false,
                Operand::Value(id) if !seen.insert(id) => {}
                Operand::Value(id) => match definitions[id.0] {
                    Some(Instruction { op: op @ Op::Phi { .. }, .. }) => pending.extend(op.operands()),
                    Some(Instruction { op: Op::Select { then, otherwise, .. }, .. }) => {
                        pending.extend([then, otherwise])
                    }
                    Some(call)
                        if self.attributes(1, call).is_some_and(|it| it.result.noalias)
                            && uses.of(*id).iter().all(|it| !it.captures.other.read_provenance) => {}
                    _ => return false,
                },
            }
        }
        true
    }
}

fn keeps_parameter(uses: &Uses<'_>, index: usize, old: &ValueAttributes, new: &ValueAttributes) -> bool {
    if (old.access, old.captures, &old.initializes) == (new.access, new.captures, &new.initializes) {
        return true;
    }
    let found = uses.of(ValueId(index));
    let covers = |wide: Components, narrow: Components| union(wide, narrow) == wide;
    let keeps = |old, new, part: fn(&super::uses::Use) -> Components| {
        covers(new, old) || found.iter().all(|it| covers(new, part(it)))
    };
    // Between two of these offsets, every use treats all bytes alike.
    let ranges =
        found.iter().flat_map(|it| it.fills.iter().chain(&it.consults)).chain(&old.initializes).chain(&new.initializes);
    let mut cuts: Vec<_> = ranges.flat_map(|&(start, end)| [start, end]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let has = |it: &ValueAttributes, byte| it.initializes.iter().any(|&(start, end)| (start..end).contains(&byte));
    let mut added = cuts.windows(2).filter(|piece| has(new, piece[0]) && !has(old, piece[0]));
    !found.iter().any(|it| breaks(it.access, old.access, new.access))
        && keeps(old.captures.other, new.captures.other, |it| it.captures.other)
        && keeps(old.captures.returned, new.captures.returned, |it| union(it.captures.returned, it.captures.other))
        && added.all(|piece| uses.fills_first(&found, (piece[0], piece[1])))
}

/// Whether the target's header differs from the source's only in what its body bears out, or a simulation checks.
pub(super) fn holds([source, target]: [Subject<'_>; 2]) -> bool {
    let (old, new) = (&source.function.attributes, &target.function.attributes);
    if old == new {
        return true;
    }
    // Another body may take the place of this one.
    if target.function.linkage == Linkage::Interposable || remainder(old) != remainder(new) {
        return false;
    }
    let subjects = [Subject { module: source.module, ..target }, target];
    let (body, uses) = (Body { subjects, nest: LoopNest::new(target.function) }, Uses::new(target));
    let mut parameters = old.parameters.iter().zip(&new.parameters).enumerate();
    body.keeps_flags(&old.function, &new.function)
        && (old.result.noalias || !new.result.noalias || body.returns_fresh(&uses))
        && parameters.all(|(index, (old, new))| keeps_parameter(&uses, index, old, new))
}
