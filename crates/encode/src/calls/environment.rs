//! A call to a function whose body is not run.
//!
//! The callee does whatever its attributes allow, as a function of the call's [`EnvironmentStep`]. A behaviour that only
//! some of the callee's call sites allow is a flag of the step, and UB at the others. So corresponding calls
//! behave alike whatever attributes each has.

use std::fmt::Write;
use std::rc::Rc;

use llrefine_ir::{self as ir, Callee, Type};
use llrefine_smt::{Sort, Term};

use crate::Assumption;
use crate::analysis::Family;
use crate::calls::library;
use crate::calls::permissions::{Behaviour, Part, Permissions};
use crate::calls::site::{Site, bundle_access, has_body, may_call};
use crate::classify::may_hide_fence;
use crate::encoder::Encoder;
use crate::execution::{Retyping, Visitor};
use crate::frame::Effect;
use crate::history::Footprint;
use crate::memory::escape::Found;
use crate::memory::object::{self, TAG_WIDTH};
use crate::stop::Result;
use crate::tables::log::{Node, Reach};
use crate::tables::symbols::EnvironmentStep;
use crate::{Argument, Interaction, Lane, Pointer, Role, Side, Value};

/// A call being made.
pub(super) struct Visit<'a, 's> {
    pub site: &'s Site<'a>,
    pub own: Permissions,
    pub family: &'a Family,
    pub environment_step: EnvironmentStep,
    /// The pointers passed, each with the position of its argument.
    pub pointers: Vec<(usize, Pointer)>,
}

/// Bytes that a callee `initializes`.
#[derive(Clone, Copy)]
pub(crate) struct Initialised {
    pub argument: usize,
    pub start: Pointer,
    pub size: Term,
}

/// An operand of type `metadata` has no lanes, so its text goes into the call's signature.
fn metadata_text(operand: &ir::Operand) -> &str {
    let ir::Operand::Constant(constant) = operand else { return "" };
    if let ir::ConstantKind::Metadata(text) = &constant.kind { text } else { "" }
}

impl<'a> Encoder<'a, '_> {
    pub fn call_environment(&mut self, site: &Site<'a>, arguments: Vec<Value>, ty: &'a Type) -> Result<Value> {
        let (t, context, call) = (self.t, self.context, site.call);
        self.note_opaque(site);
        let (name, earlier_faults) = (site.name, self.run.faults.len());
        let (own, family) =
            (Permissions::of(&site.attributes, call, self.function()), &context.analysis.families[name]);
        let is_event = own.writes() || family.all_are_events() && family.ever.writes();
        let title = format!("the call to {}", site.title());
        if family.may_be_merged() {
            self.approximate(Term::TRUE, "dropping a call that repeats an earlier one's writes is not modelled");
        }
        let why = "a call that writes nothing may read what it is only to write, which is not modelled";
        self.unchecked_obligation(t.bool(!is_event && crate::classify::may_read_poison(&site.attributes)), why);
        let (arguments, loans) = self.lend_copies(site, family, arguments)?;
        let mut pointers = Vec::new();
        for (index, (value, operand)) in arguments.iter().zip(&call.arguments).enumerate() {
            let lanes = context.member_of(value).into_iter().zip(self.type_of(operand).lanes());
            for (lane, scalar) in
                lanes.filter(|(lane, _)| lane.provenance.is_some() && site.attributes.parameters[index].byval.is_none())
            {
                pointers.push((index, self.resolve(context.pointer(lane, scalar))));
            }
        }
        self.note_number_captures(&arguments.concat());
        self.leak_addresses(
            &arguments
                .concat()
                .iter()
                .filter(|lane| lane.provenance.is_none() || context.analysis.has_bytes && t.width(lane.bits) == 8)
                .map(|lane| lane.bits)
                .collect::<Vec<_>>(),
            Term::TRUE,
        );
        let environment_step =
            EnvironmentStep { key: Some(self.state.events), ..context.entry_step(&format!("@{name}")) };
        let mut visit = Visit { site, own, family, environment_step, pointers };
        let discerns = |&(index, pointer): &(usize, Pointer)| {
            // An empty object may lie anywhere.
            let takes_room = |it| !t.unsigned_range(context.allocation(self.side, it).size).0.is_zero();
            let parameter = &site.attributes.parameters[index];
            context.candidates(self.side, pointer.object).allocations().all(takes_room)
                && visit.own.allows(Some(index), Behaviour::Captures(Part::Address))
                && !parameter.noalias
                && parameter.sret.is_none()
        };
        if !self.is_under_scopes() && visit.pointers.iter().all(discerns) {
            self.run.discerning_calls.insert(self.step);
        }
        self.note_private_call(&visit);
        self.hand_over_bundles(call)?;
        self.read_originals(site, &arguments);
        self.hand_over_copies(&visit, &arguments, is_event)?;
        let initialised = self.clear_initialised(&visit, &arguments)?;

        // What a call that writes nothing does depends on what it sees, so it is taken to read all that it may.
        let reads = |this: &mut Self, argument, aspect| {
            if is_event {
                this.behaves(&visit, argument, Behaviour::Reads, aspect)
            } else {
                t.bool(visit.own.allows(argument, Behaviour::Reads))
            }
        };
        let mut handed: Vec<_> =
            visit.pointers.iter().map(|&(index, pointer)| (pointer.object, reads(self, Some(index), ""))).collect();
        let mut everything = reads(self, None, "");
        if is_event && self.may_hide_fence(&visit) {
            everything = t.or(everything, self.behaves(&visit, None, Behaviour::Synchronises, ""));
        }
        if visit.own.allows(None, Behaviour::ReadsErrno) && everything != Term::TRUE {
            handed.push((context.object_id(object::ERRNO), t.bool(!visit.own.allows(None, Behaviour::Reads))));
        }
        let (mut view, found) = self.view(everything, self.noalias_mask(t.zero(TAG_WIDTH)), handed)?;
        view.blind.ranges = self.unreachable_variables(family)?;
        let reader =
            (self.side == Side::Source && context.settings.exact_aliasing && self.is_under_scopes()).then(|| {
                let own = EnvironmentStep { key: Some(context.size(self.step as u64)), ..context.entry_step("query") };
                if is_event { visit.environment_step.clone() } else { own }
            });
        view.blind.reader.clone_from(&reader);
        let reads_hidden_state = visit.own.allows(None, Behaviour::ReadsHidden);
        let (signature, passed) = self.passed(site, &arguments, ty)?;
        // A function that calls itself cannot lean on its own claim to end.
        let is_safe = |callee: &ir::Function| {
            // Nothing checks what the target newly says of a declaration.
            let old = context.subjects[0].module.function(&callee.name).filter(|it| !has_body(it));
            old.into_iter().chain([callee]).all(|it| it.attributes.function.speculatable)
                && !(has_body(callee) && may_call(self.module, callee, context.subject(self.side).function))
        };
        let mut interaction = Interaction {
            reach: self.reach,
            key: self.state.events,
            signature,
            title,
            arguments: passed,
            view,
            speculatable: site.callee.is_some_and(is_safe),
            may_stop: visit.own.allows(None, Behaviour::Diverges) || visit.own.allows(None, Behaviour::Unwinds),
            promises: self.promises(&visit, &found, !matches!(ty, Type::Void)),
            reads_hidden_state,
            earlier_faults,
            step: self.step,
        };
        if is_event {
            self.add_event(interaction)?;
        } else {
            interaction.key = self.outcome_key(&interaction);
            visit.environment_step =
                EnvironmentStep { key: Some(interaction.key), ..context.entry_step(&format!("query@{name}")) };
            let repeats = self.repeats_query(&interaction);
            self.run.queries.push(interaction);
            if repeats != Term::FALSE {
                let stops = [Behaviour::Diverges, Behaviour::Unwinds].map(|it| self.behaves(&visit, None, it, ""));
                let why = "whether a call that has returned once may fail to return again is not modelled";
                self.approximate(t.and(repeats, t.any(stops)), why);
            }
        }
        if self.side == Side::Source {
            let is_found = t.any(self.barred_slots(&visit, &found).into_iter().map(|it| it.1));
            self.approximate(is_found, "a `tail` call is taken to be able to access a captured stack slot");
        }
        self.check_byval_attributes(&visit, &arguments);
        for &(index, pointer) in &visit.pointers {
            let own: Vec<_> = initialised.iter().copied().filter(|it| it.argument == index).collect();
            let effect = self.effect(&visit, Some(index), "");
            self.unchecked_if_unrecorded(pointer, effect, &own);
            self.observe_argument(&visit, index, pointer, ty);
        }
        let returnable = self.take_effect(&mut visit, &found, is_event, reader)?;
        self.note_boxing(&visit, ty);
        for Initialised { start, size, .. } in initialised {
            let returns = t.not(self.behaves(&visit, None, Behaviour::Unwinds, ""));
            self.note_initialised(start, size, returns);
        }
        self.return_copies(&visit, &found, loans)?;
        self.finish_call(&visit, returnable, &arguments, ty)
    }

    /// Whether other threads may see and change memory during a call whose attributes say that it leaves that alone.
    fn may_hide_fence(&self, visit: &Visit<'a, '_>) -> bool {
        may_hide_fence(self.module, visit.site.call, &visit.site.attributes.function, self.context.reading)
    }

    pub fn add_event(&mut self, event: Interaction) -> Result<()> {
        self.run.events.push(event);
        self.state.events = self.count(self.state.events, Term::TRUE);
        self.check_invariants()
    }

    /// One more, when a condition holds.
    pub fn count(&self, counter: Term, when: Term) -> Term {
        self.t.ite(when, self.t.add(counter, self.t.int(self.t.width(counter), 1)), counter)
    }

    /// The runtime may read through the pointers in a bundle, and do anything with them if we do not know the bundle.
    fn hand_over_bundles(&mut self, call: &'a ir::Call) -> Result<()> {
        for bundle in call.bundles.iter().filter(|it| bundle_access(&it.tag).read && it.tag != "funclet") {
            let lanes = self.operand_list(&bundle.operands)?.concat();
            let writes = self.t.bool(bundle_access(&bundle.tag).write);
            self.hand_over(&lanes, writes, writes);
        }
        Ok(())
    }

    /// A callee that can write only what nobody else knows shows nothing to others, though its call is an event.
    fn note_private_call(&mut self, visit: &Visit<'a, '_>) {
        use Behaviour::*;
        let (t, allows) = (self.t, |behaviour| visit.own.allows(None, behaviour));
        if ![Reads, Writes, Diverges, Unwinds].into_iter().any(allows) {
            let is_hidden = [ReadsHidden, WritesHidden, ReadsErrno, WritesErrno].into_iter().any(allows);
            self.run.quiet_calls.insert(self.step, is_hidden);
        }
        let memory = self.function().attributes.function.memory;
        let outside = [(Writes, memory.other), (WritesHidden, memory.inaccessible), (WritesErrno, memory.errno)];
        if !visit.own.writes() || outside.into_iter().any(|(behaviour, own)| allows(behaviour) && own.write) {
            return;
        }
        let written = visit.pointers.iter().filter(|it| visit.own.allows(Some(it.0), Writes));
        let written = written.filter(|_| memory.argument.or(memory.other).write);
        let is_private = t.not(t.any(written.map(|it| self.is_captured(it.1.object))));
        if self.side == Side::Source && visit.family.has_changed_in_number() && !allows(Diverges) && !allows(Unwinds) {
            self.approximate(is_private, "dropping a call that writes only the caller's own objects is not modelled");
        }
        if allows(Synchronises) && !visit.site.attributes.function.convergent {
            let synchronises = self.context.does(&visit.environment_step, "Synchronises", Role::Rare);
            let why = "whether a callee can synchronise through the caller's own objects is not modelled";
            self.approximate(t.and(is_private, synchronises), why);
        }
    }

    /// Records what is lost by not knowing the callee.
    fn note_opaque(&mut self, site: &Site<'a>) {
        let (title, ir::FunctionAttributes { memory, hidden_memory, .. }) = (site.title(), &site.attributes.function);
        let [one, rest @ ..] = hidden_memory.map(|it| it.and(memory.inaccessible));
        let is_fine = rest != [one; 2]
            || memory.other.write
                && !memory.errno.write
                && site.call.callee_name().is_none_or(|it| !it.starts_with("llvm."));
        let why = "the parts of memory that the call's `target_mem` or `errnomem` tell apart are not modelled";
        self.approximate(self.t.bool(is_fine && self.side == Side::Source), why);
        if let Some(callee) = site.callee.filter(|callee| has_body(callee)) {
            self.run.opaque_bodies.insert(&callee.name);
            self.note_unhooked_body(&title);
            self.approximate(Term::TRUE, format!("the body of {title} was not followed"));
            if self.context.narrows_supplied_undef() {
                self.assume(Assumption::NarrowCallee);
            }
        } else if self.module.aliases.contains_key(site.name) {
            self.run.opaque_bodies.insert(site.name);
            self.note_unhooked_body(&title);
            self.approximate(Term::TRUE, format!("the call through the alias {title} was not followed"));
        } else if site.call.callee_name().is_some_and(super::intrinsic::is_approximated) {
            self.approximate(Term::TRUE, format!("the intrinsic {title} is not modelled"));
        } else if site.is_builtin && site.callee.is_some_and(|callee| library::may_be_rewritten(self.context, callee)) {
            self.approximate(Term::TRUE, format!("the library function {title} is not modelled"));
        }
    }

    /// When the callee behaves in some way, which is UB if this call site forbids it.
    ///
    /// Reading and writing are simply taken to happen where no attribute could tell, which covers the other case.
    pub(super) fn behaves(
        &mut self,
        visit: &Visit<'a, '_>,
        argument: Option<usize>,
        behaviour: Behaviour,
        aspect: &str,
    ) -> Term {
        use Behaviour::*;
        if !visit.family.ever.allows(argument, behaviour) {
            return Term::FALSE;
        }
        let is_access = matches!(behaviour, Reads | Writes | ReadsHidden | WritesHidden | ReadsErrno | WritesErrno);
        let is_certain = aspect == "own" || is_access && !self.context.analysis.restricted;
        if is_certain && visit.family.always.allows(argument, behaviour) {
            return Term::TRUE;
        }
        let role = if is_access || matches!(behaviour, Captures(_) | Returns) { Role::Common } else { Role::Rare };
        let flag = self.context.does(
            &visit.environment_step,
            &format!("{behaviour:?}{}{aspect}", argument.map_or(String::new(), |index| index.to_string())),
            role,
        );
        // A call that never ends does not unwind.
        let flag = match behaviour {
            Unwinds if visit.family.ever.allows(None, Diverges) => {
                self.t.and(flag, self.t.not(self.context.does(&visit.environment_step, "Diverges", Role::Rare)))
            }
            _ => flag,
        };
        let has_no_result = || self.instruction().is_some_and(|it| it.result.is_none());
        if !(visit.own.allows(argument, behaviour) || behaviour == Returns && has_no_result()) {
            // Only a heap object can be freed, and it is then gone for the other side too.
            let given = visit.pointers.iter().find(|it| Some(it.0) == argument && behaviour == Frees);
            let matters = given.map_or(Term::TRUE, |it| self.is_picked_to_free(&visit.environment_step, it.1.object));
            self.ub(self.t.and(flag, matters), behaviour.keyword(argument.is_some()), behaviour.complaint());
            if self.side == Side::Target {
                let is_idle = self.t.or(
                    self.t.bool((is_access || matches!(behaviour, Frees | Captures(_))) && !aspect.is_empty()),
                    self.is_futile(visit, argument, behaviour),
                );
                self.approximate(
                    self.t.and(flag, is_idle),
                    "whether the callee can do what the call forbids is not modelled",
                );
            }
        }
        flag
    }

    /// When a callee cannot really behave in some way: it has only null or a constant to do it to, or frees without writing.
    fn is_futile(&self, visit: &Visit<'a, '_>, argument: Option<usize>, behaviour: Behaviour) -> Term {
        let (t, context) = (self.t, self.context);
        let is_useless = |&(_, pointer): &(usize, Pointer)| {
            let is_null = t.and(t.is_zero(pointer.address), t.bool(!self.null_is_valid(pointer.space)));
            t.or(
                is_null,
                t.and(t.bool(behaviour == Behaviour::Writes), context.is_unwritable(self.side, pointer.object)),
            )
        };
        let given: Vec<_> = visit.pointers.iter().filter(|it| Some(it.0) == argument).map(is_useless).collect();
        let place = argument.map_or(String::new(), |index| index.to_string());
        let writes = context.does(&visit.environment_step, &format!("Writes{place}"), Role::Common);
        let is_useless = t.and(t.bool(!given.is_empty() && behaviour != Behaviour::Strays), t.all(given));
        t.or(is_useless, t.and(t.bool(behaviour == Behaviour::Frees && context.analysis.restricted), t.not(writes)))
    }

    fn effect(&mut self, visit: &Visit<'a, '_>, argument: Option<usize>, aspect: &str) -> Effect {
        Effect {
            read: self.behaves(visit, argument, Behaviour::Reads, aspect),
            write: self.behaves(visit, argument, Behaviour::Writes, aspect),
        }
    }

    /// The `noalias` tags that keep the environment away, when it acts through a pointer with the tags `through`.
    pub fn noalias_mask(&self, through: Term) -> Term {
        self.noalias_tags_except(self.t.bvor(through, self.state.escaped_tags))
    }

    fn noalias_tags_except(&self, held: Term) -> Term {
        self.t.bvand(self.t.int(TAG_WIDTH, self.context.noalias_tags(false).into()), self.t.bvnot(held))
    }

    /// [`Self::noalias_mask`] against writing, which neither a `readonly` parameter nor a read-only capture allows.
    pub fn noalias_write_mask(&self, through: Term) -> Term {
        let unheld = self.noalias_tags_except(self.t.bvor(through, self.state.writable_tags));
        self.t.bvor(unheld, self.t.int(TAG_WIDTH, self.context.noalias_tags(true).into()))
    }

    /// The signature of a call, and what it passes.
    fn passed(&mut self, site: &Site<'a>, arguments: &[Value], ty: &Type) -> Result<(String, Vec<Argument>)> {
        let (call, attributes) = (site.call, &site.attributes);
        let name = site.name;
        let mut signature = format!(
            "{} {ty} {:?} {name} {:?}",
            attributes.convention,
            attributes.result.abi,
            (call.variadic, call.forwards)
        );
        signature.extend(call.fixed_parts());
        let mut passed = Vec::new();
        match &call.callee {
            Callee::Asm { text, .. } => signature.push_str(text),
            Callee::Pointer(operand) if name.is_empty() => {
                let pointer = self.pointer_operand(operand)?;
                self.ub(
                    self.t.and(self.t.bool(!self.null_is_valid(pointer.space)), self.t.is_zero(pointer.address)),
                    "",
                    "the callee is null",
                );
                passed.push(Argument::Value(vec![Lane::defined(pointer.address)]));
            }
            Callee::Pointer(_) => {}
        }
        for (index, (value, operand)) in arguments.iter().zip(&call.arguments).enumerate() {
            let (ty, parameter) = (self.type_of(operand), &attributes.parameters[index]);
            let _ = write!(signature, ", {ty} {:?} {:?}", parameter.abi, parameter.byval.map(|(size, _)| size));
            if site.intrinsic().is_some_and(super::intrinsic::may_assume_alignment) {
                let _ = write!(signature, " {:?}", parameter.align);
            }
            signature.push_str(metadata_text(operand));
            passed.push(match parameter.byval {
                None => Argument::Value(untagged(self, value)),
                Some((size, _)) => {
                    let original = self.byval_original(value, ty, self.context.size(size));
                    Argument::Copy(self.snapshot(original, 1)?, size, self.copy_access(site, index).read)
                }
            });
        }
        for bundle in &call.bundles {
            signature.push_str(&bundle.tag);
            for (value, operand) in self.operand_list(&bundle.operands)?.into_iter().zip(&bundle.operands) {
                let _ = write!(signature, " {} {:?}", self.type_of(operand), metadata_text(operand));
                passed.push(Argument::Value(untagged(self, &value)));
            }
        }
        Ok((signature, passed))
    }

    /// Reads, writes, captures and frees. Gives the pointers that the result may be based on, and when.
    fn take_effect(
        &mut self,
        visit: &mut Visit<'a, '_>,
        found: &Found,
        is_event: bool,
        reader: Option<EnvironmentStep>,
    ) -> Result<Vec<(Pointer, Term)>> {
        let (t, context) = (self.t, self.context);
        let no_tags = t.zero(TAG_WIDTH);
        let (mut writes, mut frees, mut returnable) = (Vec::new(), Vec::new(), Vec::new());
        let outside = self.effect(visit, None, "");
        let own_locals = self.effect(visit, None, "own");
        if is_event {
            self.keep_found(found, own_locals.read != Term::FALSE);
            self.check_kept_pointer_attributes(&visit.environment_step, found);
        }
        let before = self.state.memory.clone();
        let reachable_tags = t.bvor(self.state.escaped_tags, found.tags);
        let writable_tags = t.bvor(self.state.writable_tags, found.tags);

        self.check_outer_attributes(self.some_pointer(object::PLAIN, no_tags), outside, self.frames.len());
        self.unchecked_if_unrecorded(self.some_pointer(object::PLAIN, reachable_tags), outside, &[]);
        let mut everywhere = Reach {
            object: None,
            writes: outside.write,
            reads: outside.read,
            noalias_mask: self.noalias_write_mask(no_tags),
        };
        if reachable_tags != no_tags && context.analysis.restricted {
            let effect = self.effect(visit, None, "escaped");
            let writes = self.check_escaped_pointer_attributes(&visit.environment_step, found, effect);
            everywhere.writes = t.or(everywhere.writes, writes);
        }
        writes.push(everywhere);
        self.note_callee_write(&visit.environment_step, None, writable_tags, t.or(everywhere.writes, own_locals.write));
        let [read, write] =
            [Behaviour::ReadsHidden, Behaviour::WritesHidden].map(|behaviour| self.behaves(visit, None, behaviour, ""));
        self.check_hidden_memory_attributes(Effect { read, write });
        self.state.hidden_writes = self.count(self.state.hidden_writes, t.and(t.bool(is_event), write));
        if everywhere.writes != Term::TRUE
            || !visit.own.allows(None, Behaviour::WritesErrno)
            || !visit.own.allows(None, Behaviour::ReadsErrno)
        {
            let [read, write] = [Behaviour::ReadsErrno, Behaviour::WritesErrno]
                .map(|behaviour| self.behaves(visit, None, behaviour, ""));
            let errno = self.some_pointer(object::ERRNO, no_tags);
            self.check_outer_attributes(errno, Effect { read, write }, self.frames.len());
            self.note_callee_write(&visit.environment_step, Some(errno.object), no_tags, write);
            writes.push(Reach {
                object: Some(errno.object),
                writes: write,
                reads: Term::FALSE,
                noalias_mask: everywhere.noalias_mask,
            });
        }
        let frees_outside = t.and(self.behaves(visit, None, Behaviour::Frees, ""), everywhere.writes);
        frees.push((None, frees_outside));
        self.check_outside_frees(&visit.environment_step, writable_tags, frees_outside, Term::FALSE);

        for (index, pointer) in visit.pointers.clone() {
            let effect = self.effect(visit, Some(index), "");
            self.check_outer_attributes(pointer, effect, self.frames.len());
            self.note_callee_write(&visit.environment_step, Some(pointer.object), pointer.tags, effect.write);
            if context.analysis.aliasing.source_has_noalias {
                // What a call that writes nothing gives depends on all that it may read.
                let reads =
                    if is_event { effect.read } else { t.bool(visit.own.allows(Some(index), Behaviour::Reads)) };
                self.run.lent.push((pointer, t.and(self.reach, t.or(reads, effect.write)), effect.write));
            }
            writes.push(Reach {
                object: Some(pointer.object),
                writes: effect.write,
                reads: effect.read,
                noalias_mask: self.noalias_write_mask(pointer.tags),
            });
            let freed = t.and(self.behaves(visit, Some(index), Behaviour::Frees, ""), effect.write);
            frees.push((Some(pointer.object), freed));
            let is_gone = t.and(freed, self.is_picked_to_free(&visit.environment_step, pointer.object));
            self.check_free_attributes(pointer, is_gone, Term::FALSE);
            self.capture_argument(visit, index, pointer);
            returnable.push((pointer, self.behaves(visit, Some(index), Behaviour::Returns, "own")));
            self.check_tail(visit, index, pointer);
        }
        let uses_errno =
            [Behaviour::ReadsErrno, Behaviour::WritesErrno].into_iter().any(|it| visit.own.allows(None, it));
        let is_blind = t.or(outside.read, outside.write) == Term::FALSE && visit.pointers.is_empty() && !uses_errno;
        self.unchecked_new_noalias(t.bool(!is_blind));

        let synchronises = self.behaves(visit, None, Behaviour::Synchronises, "");
        self.check_sync_attributes(synchronises);
        self.check_recursion(visit);

        let mut known: Vec<_> = self.state.memory.each_local().map(|(index, local)| (index, local.captured)).collect();
        for (index, when) in &mut known {
            *when = t.or(*when, found.allocations.get(index).copied().unwrap_or(Term::FALSE));
        }
        known.retain(|&(_, when)| when != Term::FALSE);
        (visit.environment_step.known, visit.environment_step.tags) =
            (known.into(), t.bvor(self.state.escaped_tags, reachable_tags));
        let captured = before.each_local().filter(|(_, local)| local.alive != Term::FALSE).map(|(index, local)| {
            let is_found = t.or(local.captured, found.allocations.get(&index).copied().unwrap_or(Term::FALSE));
            let write = t.and(local.captured_for_writing, own_locals.write);
            (index, Effect { read: t.and(is_found, own_locals.read), write })
        });
        let (reach, environment_step) = (self.reach, visit.environment_step.clone());
        let visitor = Rc::new(Visitor { reach, environment_step, reaches: writes, locals: captured.collect() });
        let readers = [visit.environment_step.clone()].into_iter().chain(reader.filter(|_| !is_event)).collect();
        self.check_scopes(&Footprint::Callee(Rc::clone(&visitor), readers));
        if is_event {
            self.state.epoch =
                self.count(self.state.epoch, t.bool(visit.family.ever.allows(None, Behaviour::Synchronises)));
            self.clobber(visitor, own_locals.read, Some(visit.family))?;
            let by_thread = t.and(synchronises, t.bool(visit.family.ever.allows(None, Behaviour::Writes)));
            self.free_during_call(visit, frees, by_thread, &before)?;
            if self.may_hide_fence(visit) {
                let (step, title) = (&visit.environment_step, format!("the call to {}", visit.site.title()));
                let step = EnvironmentStep { family: format!("{}.fence", step.family).into(), ..step.clone() };
                self.when(synchronises, |this| this.acquire(&step, &title))?;
            }
            self.note_arrival(Term::TRUE, synchronises);
        }
        Ok(returnable)
    }

    /// The environment may keep any of the pointers that it finds in memory.
    pub(super) fn check_kept_pointer_attributes(&mut self, environment_step: &EnvironmentStep, found: &Found) {
        if found.tags != self.t.zero(TAG_WIDTH) {
            let kept = self.context.outcome(environment_step, "keeps", Role::Rare, &[], Sort::Bv(TAG_WIDTH));
            let route = "by a callee or another thread that finds it in memory";
            self.check_capture_attributes(self.t.bvand(found.tags, kept), route, |_| Term::TRUE);
        }
    }

    /// The environment may have an effect through any of the pointers that it holds or finds. Gives when it writes.
    pub(super) fn check_escaped_pointer_attributes(
        &mut self,
        environment_step: &EnvironmentStep,
        found: &Found,
        effect: Effect,
    ) -> Term {
        let (t, none) = (self.t, Term::FALSE);
        let used = self.context.outcome(environment_step, "through", Role::Rare, &[], Sort::Bv(TAG_WIDTH));
        let (escaped, writable) = (self.state.escaped_tags, self.state.writable_tags);
        let mut check = |held, read, write| {
            let through = t.bvand(t.bvor(held, found.tags), used);
            let [read, write] = [read, write].map(|flag| t.and(flag, t.not(t.is_zero(through))));
            self.check_outer_attributes(
                self.some_pointer(object::PLAIN, through),
                Effect { read, write },
                self.frames.len(),
            );
            write
        };
        check(escaped, effect.read, none);
        check(writable, none, effect.write)
    }

    fn capture_argument(&mut self, visit: &Visit<'a, '_>, index: usize, pointer: Pointer) {
        let (t, context) = (self.t, self.context);
        let [for_reading, for_writing] = [Part::ReadProvenance, Part::Provenance]
            .map(|part| self.behaves(visit, Some(index), Behaviour::Captures(part), "own"));
        for allocation in context.candidates(self.side, pointer.object).allocations() {
            self.capture(
                allocation,
                t.and(context.is_allocation(pointer.object, allocation), t.or(for_reading, for_writing)),
                for_writing,
            );
        }
        self.state.escape_when(context, pointer.tags, for_reading, for_writing);
        let captured = Part::ALL.map(|part| self.behaves(visit, Some(index), Behaviour::Captures(part), ""));
        let route = format!("as argument {} of the call to {}", index + 1, visit.site.title());
        self.check_capture_attributes(pointer.tags, &route, |part| captured[part as usize]);
    }

    /// The environment writes. It has seen the allocations that it knows if `reads_locals` holds. `family` is the callee's.
    pub fn clobber(&mut self, visitor: Rc<Visitor>, reads_locals: Term, family: Option<&Family>) -> Result<()> {
        let (t, context, before) = (self.t, self.context, self.state.memory.shared);
        // A callee under alias scopes leaves alone bytes that it may not even read.
        let is_selective = context.settings.exact_aliasing && context.analysis.aliasing.has_scoped_calls;
        let clobbered = |previous, mut reaches: Vec<Reach>| {
            reaches.retain(|reach| reach.writes != Term::FALSE);
            reaches.iter_mut().for_each(|reach| reach.reads = t.and(reach.reads, t.bool(!is_selective)));
            if reaches.is_empty() {
                previous
            } else {
                let environment_step = visitor.environment_step.clone();
                context.add_node(Node::Clobber { previous, environment_step, reaches: reaches.into() })
            }
        };
        let may_be_shared = |reach: &&Reach| reach.object.is_none_or(|object| context.is_shared(object) != Term::FALSE);
        self.state.memory.shared = clobbered(before, visitor.reaches.iter().filter(may_be_shared).copied().collect());
        for &(index, effect) in &visitor.locals {
            let named = visitor.reaches.iter().filter_map(|reach| {
                Some(Reach {
                    object: None,
                    writes: t.and(reach.writes, context.is_allocation(reach.object?, index)),
                    ..*reach
                })
            });
            let known =
                Reach { object: None, writes: effect.write, reads: reads_locals, noalias_mask: t.zero(TAG_WIDTH) };
            let reaches: Vec<_> = named.chain([known]).collect();
            self.state.memory.update_local(index, |local| local.contents = clobbered(local.contents, reaches));
        }
        self.keep_confined(&visitor, before, family)?;
        self.run.retypings.push(Retyping::Written(visitor));
        Ok(())
    }
}

/// Tags belong to the caller's promises, and are no part of what a callee receives.
fn untagged(encoder: &Encoder<'_, '_>, value: &[Lane]) -> Value {
    let strip = |lane: &Lane| Lane {
        provenance: lane.provenance.map(|it| crate::Provenance { tags: encoder.t.zero(TAG_WIDTH), ..it }),
        ..*lane
    };
    value.iter().map(strip).collect()
}
