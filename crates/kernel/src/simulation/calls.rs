//! Calls as steps of a [`super::Program`].

use std::sync::Arc;

use llrefine_encode::Subject;
use llrefine_encode::classify::{
    bare_call, makes_choice, may_hide_fence, may_read_poison, number, numbered, promises_only_values, take_constraints,
    variable_size,
};
use llrefine_encode::operation::{Computation, Operation, call_attributes, library_name};
use llrefine_ir::{
    Access, Attributes, BlockId, Call, Callee, Constant, ConstantKind, Function, Linkage, Metadata, Op, Operand, Type,
    ValueAttributes,
};
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use super::goal::{Refusal, ensure};
use super::labels::POSITION;
use super::library::sized;
use super::lower::{Lowered, Lowering};
use super::program::{Cases, Effect, Input, Instruction, Variable};
use super::promises::{add_parsing, add_standard, are_implied};

/// The attributes that are not steps of their own.
fn without_values(attributes: &Attributes) -> Attributes {
    let mut rest = attributes.clone();
    for value in rest.parameters.iter_mut().chain([&mut rest.result]) {
        take_constraints(value);
        value.noundef = false;
    }
    rest
}

/// The number that a function returns, if it always names the same one and no attribute can make that poison.
fn only_result(function: &Function) -> Option<&Arc<Constant>> {
    let attributes = &function.attributes;
    let is_bare = take_constraints(&mut attributes.result.clone()) == ValueAttributes::default()
        && attributes.parameters.iter().all(|it| !it.returned)
        && !function.has_guards();
    let mut results = function
        .blocks
        .iter()
        .filter_map(|it| if let Op::Return(value) = &it.instructions.last()?.op { value.as_ref() } else { None });
    match results.next().filter(|&first| is_bare && number(first).is_some() && results.all(|other| other == first))? {
        Operand::Constant(constant) => Some(constant),
        Operand::Value(_) => None,
    }
}

/// The parameters that neither a function's body nor the attributes of a call make anything of.
fn ignored_parameters(function: &Function, attributes: &Attributes) -> Vec<usize> {
    let is_bare = |it: &ValueAttributes| {
        *it == ValueAttributes { access: it.access, captures: it.captures, ..Default::default() }
    };
    let is_free = |&index: &usize| {
        is_bare(&function.attributes.parameters[index]) && attributes.parameters.get(index).is_some_and(is_bare)
    };
    let mut ignored: Vec<_> = (0..function.parameter_count)
        .filter(|_| !function.attributes.function.naked && attributes.function.allocsize.is_none())
        .filter(is_free)
        .collect();
    for instruction in function.instructions() {
        if ignored.is_empty() || matches!(instruction.op, Op::Unsupported { .. }) {
            return Vec::new();
        }
        let operands = instruction.op.operands();
        ignored.retain(|&index| !operands.contains(&&Operand::Value(llrefine_ir::ValueId(index))));
    }
    ignored
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn call(
        &mut self,
        op: &Op,
        call: &'a Call,
        result: Option<(Variable, &Type)>,
        mut promises: Metadata,
        mut constraints: ValueAttributes,
    ) -> Lowered<()> {
        let (function, ty) = (self.subject.function, result.map_or(&Type::Void, |result| result.1));
        let (callee, mut attributes) = call_attributes(self.subject, call, ty);
        add_standard(self.subject, call, callee, &mut attributes);
        add_parsing(callee.and_then(|it| library_name(self.subject, call, it)), call, &mut attributes);
        let (intrinsic, flags) = (callee.and_then(|it| it.intrinsic.as_deref()), attributes.function.clone());
        let has_labels = !call.labels.is_empty();
        let has_token = flags.convergent && !call.bundles.is_empty();
        if flags.returns_twice || has_token || !flags.unsupported.is_empty() || has_labels && result.is_some() {
            return Err(Refusal::Inapplicable("an unusual call"));
        }
        let is_unusual = call.involves_runtime() || attributes.parameters.iter().any(|it| it.byval.is_some());
        let is_local =
            |name: &str| name.starts_with("lifetime.") || name.starts_with("mem") || name.ends_with("scope.decl");
        ensure(!is_unusual || !intrinsic.is_some_and(is_local), "an unusual call")?;
        let is_transfer =
            matches!(intrinsic, Some("memcpy" | "memmove" | "memset")) && number(&call.arguments[3]) == Some(0);
        let library =
            callee.filter(|_| !is_unusual && intrinsic.is_none()).and_then(|it| library_name(self.subject, call, it));
        let sized = if is_transfer { intrinsic } else { library }.and_then(sized);
        let length = sized.and_then(|it| number(&call.arguments[it.position])).filter(|&length| length > 0);
        let accessed = |index| match sized.filter(|it| it.pointers.contains(&index)).zip(length) {
            Some((sized, length)) => {
                if sized.is_whole {
                    length
                } else {
                    1
                }
            }
            None => 0,
        };
        let arguments = self.arguments(call, &mut attributes, accessed, intrinsic.is_some() && !is_transfer)?;
        if let (Some(sized), None) = (sized, length) {
            sized
                .pointers
                .iter()
                .for_each(|&it| self.push(Instruction::TouchSome(arguments[it], arguments[sized.position])));
        }

        let is_simple =
            call.bundles.is_empty() && promises == Metadata::default() && promises_only_values(&call.attributes);
        let is_direct = call.callee_name().is_some() || matches!(call.callee, Callee::Asm { .. });
        let bare = Call { labels: vec![BlockId(0); call.labels.len()], ..bare_call(call, &attributes) };
        let bare = numbered(&Op::Call(Box::new(bare)), usize::from(call.callee_name().is_some()));
        let position = has_labels.then(|| self.new_variable());
        let exact =
            callee.filter(|it| it.is_definition() && matches!(it.linkage, Linkage::External | Linkage::Internal));
        match (result, makes_choice(op, intrinsic)) {
            (Some((to, _)), Some(makes_choice)) if is_simple => {
                let operands = call.arguments.iter().map(|it| function.type_of(it).clone()).collect();
                self.apply(
                    to,
                    Operation { computation: Computation::Instruction(bare), operands, result: ty.clone() },
                    arguments,
                    makes_choice,
                );
            }
            _ if intrinsic == Some("assume") && is_simple => {
                self.push(Instruction::Require(arguments[0], Some(Cases::boolean(true))))
            }
            _ => {
                let all = op.operands();
                let mut operands = Vec::new();
                for operand in all.iter().take(usize::from(!is_direct)) {
                    operands.push(self.input(operand)?);
                }
                let first = operands.len();
                operands.extend(arguments);
                for operand in call.bundles.iter().flat_map(|bundle| &bundle.operands) {
                    operands.push(self.input(operand)?);
                }
                let is_declaration = intrinsic == Some("experimental.noalias.scope.decl");
                let (memory, marks_lifetime) = (flags.memory, intrinsic.is_some_and(|it| it.starts_with("lifetime.")));
                let beyond_arguments = memory.inaccessible.or(memory.errno).or(memory.other);
                let touches = memory.argument.or(beyond_arguments);
                let writes_anything = touches.write;
                let is_guard = intrinsic == Some("experimental.guard");
                let is_local = is_transfer || marks_lifetime || is_declaration || is_guard;
                let mut writes = Vec::new();
                for (index, (argument, own)) in call.arguments.iter().zip(&attributes.parameters).enumerate() {
                    if function.type_of(argument).is_pointer()
                        && !is_guard
                        && (marks_lifetime || own.access.and(memory.argument).write)
                    {
                        let access = self.access(argument, is_transfer.then_some(&promises));
                        writes.push((first + index, length.filter(|_| is_transfer), access));
                    }
                }
                let is_isolated = is_local || call.bundles.is_empty() && (!writes_anything || flags.nosync);
                // A lock that a call can reach through an argument may let another thread's stores through.
                let hides_pointer = |it| matches!(function.type_of(it), ty if ty.holds_pointer() && !ty.is_pointer());
                let writes_further = !call.bundles.is_empty()
                    || memory.argument.write && (!flags.nosync || call.arguments.iter().any(hides_pointer));
                let mut kept = attributes.clone();
                take_constraints(&mut kept.result);
                kept.result.noundef = false;
                let is_mergeable = kept.function.strings.remove("mergeable").is_some();
                let repeats = || self.reading.of(Axis::MERGEABLE).repeats(self.t, Term::TRUE) != Term::FALSE;
                ensure(!is_mergeable || !repeats(), "a call that may be merged")?;
                let hides_fence = may_hide_fence(self.subject.module, call, &kept.function, self.reading);
                ensure(!hides_fence, "a call that may hide a fence")?;
                // A call with the wrong convention is undefined behavior, so that of the site must not change.
                kept.convention = call.attributes.convention;
                promises.value.dereferenceable = constraints.dereferenceable;
                promises.value.dereferenceable_or_null = constraints.dereferenceable_or_null;
                let unwinds_to =
                    call.invoke.filter(|_| !flags.nounwind).map(|(_, pad)| self.edge(pad, Cases::boolean(true)));
                let ensured = exact.map(|it| take_constraints(&mut it.attributes.result.clone()));
                let guarantee = ensured.filter(|it| *it != ValueAttributes::default()).map(|it| {
                    let (computation, operands) = (Computation::Attributes(it), vec![ty.clone()]);
                    self.graph.intern(Operation { computation, operands, result: ty.clone() }, false)
                });
                let is_movable = !flags.convergent && !has_labels;
                let only_computes = flags.nounwind
                    && (is_movable && call.bundles.is_empty())
                    && (!writes_anything && !attributes.result.noalias);
                let pointers = call.arguments.iter().filter(|it| function.type_of(it).holds_pointer());
                let is_confined = beyond_arguments == Access::NONE
                    && pointers.clone().all(|it| matches!(function.type_of(it), Type::Ptr(_)))
                    && !is_unusual;
                let reads = (only_computes && is_confined).then(|| pointers.map(|it| self.access(it, None)).collect());
                let condition = operands.first().copied().filter(|_| is_guard);
                let is_bare =
                    |it: &ValueAttributes| *it == ValueAttributes { abi: it.abi.clone(), ..Default::default() };
                let mut own = without_values(&call.attributes);
                own.function.nounwind = false;
                own.parameters
                    .iter_mut()
                    .zip(&attributes.parameters)
                    .for_each(|(own, left)| own.dereferenceable = left.dereferenceable);
                // Anything else at the site, such as `nobuiltin`, may make the same call give another result.
                let site = Attributes { function: own.function.clone(), ..Attributes::default() };
                let is_ordinary = are_implied(&site, &Attributes::default()) && !may_read_poison(&attributes);
                let effect = Effect {
                    sized,
                    library: library.map(str::to_owned),
                    ignored: exact.map(|it| ignored_parameters(it, &attributes)).unwrap_or_default(),
                    is_plain_transfer: is_transfer
                        && intrinsic != Some("memmove")
                        && (&own.function, &own.convention) == (&Default::default(), &Attributes::default().convention)
                        && own.parameters.iter().all(is_bare)
                        && call.invoke.is_none()
                        && call.bundles.is_empty()
                        // That lets a copy leave out the padding.
                        && !promises.unmodelled.contains_key("tbaa.struct"),
                    repeats: (only_computes && intrinsic.is_none() && call.callee_name().is_some() && is_ordinary)
                        .then_some(touches.read),
                    reads,
                    copies: (intrinsic == Some("memcpy")).then(|| self.access(&call.arguments[1], Some(&promises))),
                    is_guard,
                    is_blind: touches == Access::NONE && flags.nounwind && is_movable && !is_unusual,
                    site: (exact.is_some() && attributes.parameters.iter().all(|it| it.byval.is_none()))
                        .then(|| without_values(&call.attributes)),
                    guarantee,
                    constant: exact.and_then(only_result).map(|it| self.graph.constant(it.clone())),
                    result: result.map(|(to, ty)| (to, ty.clone())).or(position.map(|it| (it, POSITION))),
                    op: bare,
                    operands,
                    attributes: kept,
                    promises,
                    is_tail: call.tail,
                    hides_stack: memory.argument.or(memory.other) == Access::NONE
                        && call.bundles.is_empty()
                        && attributes.parameters.iter().all(|it| it.byval.is_none())
                        || self.origins.hides_stack(&all, self.place.0, self.place.1),
                    given_slots: all.iter().filter_map(|it| self.slot_of(it)).collect(),
                    unwinds_to: unwinds_to.transpose()?,
                    slot_size: None,
                    starts_dead: false,
                    writes_escaped: !is_local && (memory.other.or(memory.errno).write || writes_further),
                    writes,
                    may_free: !is_local && (!is_isolated || writes_anything && !flags.nofree)
                        || intrinsic == Some("stackrestore"),
                    is_dispensable: intrinsic == Some("lifetime.end") || only_computes && flags.willreturn,
                };
                self.push(Instruction::Effect(Box::new(effect)));
                condition.into_iter().for_each(|it| self.push(Instruction::Require(it, Some(Cases::boolean(true)))));
            }
        }
        if flags.noreturn {
            self.push(Instruction::Unreachable);
        }
        if let Some((to, _)) = result {
            self.constrain_variable(to, &mut constraints)?;
            if call.attributes.result.ranges != attributes.result.ranges {
                self.constrain_variable(to, &mut call.attributes.result.clone())?;
            }
            self.constrain_variable(to, &mut attributes.result)?;
        }
        match (call.invoke, position) {
            (Some((normal, _)), _) => self.jump(normal),
            (_, Some(position)) => self.jump_to_position(position, &call.labels),
            _ => Ok(()),
        }
    }

    /// Whether an operand is the address of a slot, a variable or a function that is sure to exist.
    fn is_never_null(&self, operand: &Operand) -> bool {
        let Subject { module, function } = self.subject;
        let exists = match operand {
            Operand::Value(id) => self.static_slots.contains(id),
            Operand::Constant(constant) => {
                let name = if let ConstantKind::Global(name) = &constant.kind { &**name } else { return false };
                let linkage = module.linkage(name);
                linkage.is_some_and(|it| it != Linkage::ExternWeak) && module.symbols[name].metadata.is_empty()
            }
        };
        exists && *function.type_of(operand) == Type::Ptr(0) && !function.attributes.function.null_pointer_is_valid
    }

    /// The arguments after their attributes. The call is sure to access some bytes through the one at each position.
    /// To some intrinsics no `align` means the type's, so it must stay as it is.
    fn arguments(
        &mut self,
        call: &Call,
        attributes: &mut Attributes,
        accessed: impl Fn(usize) -> u64,
        keeps_align: bool,
    ) -> Lowered<Vec<Input>> {
        let mut arguments = Vec::new();
        for ((operand, merged), own) in
            call.arguments.iter().zip(&mut attributes.parameters).zip(&call.attributes.parameters)
        {
            let (ty, mut value) = (self.subject.function.type_of(operand), self.input(operand)?);
            if own.ranges != merged.ranges {
                value = self.constrain(value, ty, &mut own.clone())?;
            }
            let accessed = accessed(arguments.len());
            let (align, is_real) =
                (merged.align, accessed > 0 || merged.dereferenceable > 0 && self.must_be_defined(merged));
            if merged.dereferenceable <= accessed.max(variable_size(self.subject.module, operand)) && !merged.writable {
                merged.dereferenceable = 0;
            }
            merged.noundef |= is_real;
            // The object then keeps its node, by which it is known.
            merged.nonnull &= merged.byval.is_some() || !self.is_never_null(operand);
            value = self.constrain(value, ty, merged)?;
            if keeps_align {
                merged.align = align;
            }
            if is_real && matches!(ty, Type::Ptr(_)) {
                self.push(Instruction::Touch(value, accessed));
            }
            arguments.push(value);
        }
        Ok(arguments)
    }
}
