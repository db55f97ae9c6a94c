//! A call to a function whose body is not run.
//!
//! The callee does whatever its attributes allow, as a function of the call's [`Occasion`]. A behaviour that only
//! some of the callee's call sites allow is a flag of the occasion, and UB at the others. So corresponding calls
//! behave alike whatever attributes each has.

use std::fmt::Write;
use std::rc::Rc;

use llrefine_ir::{self as ir, Callee, Type, ValueAttributes};
use llrefine_semantics::Axis;
use llrefine_semantics::axes::nofree::Freeing;
use llrefine_smt::{Sort, Term};

use crate::calls::library;
use crate::calls::permissions::{Behaviour, Permissions};
use crate::calls::site::{Site, has_body};
use crate::encoder::Encoder;
use crate::environment::Occasion;
use crate::frame::{Effect, Part};
use crate::memory::allocation::Request;
use crate::memory::escape::Found;
use crate::memory::log::{Data, Node, Reach};
use crate::memory::object::{self, Storage, TAG_WIDTH};
use crate::ops::pointer::space_of;
use crate::survey::Family;
use crate::world::Result;
use crate::{Argument, Interaction, Lane, Pointer, Role, Side, Value};

/// A call being made.
struct Visit<'a, 's> {
    site: &'s Site<'a>,
    own: Permissions,
    family: &'a Family,
    occasion: Occasion,
    /// The pointers passed, each with the position of its argument.
    pointers: Vec<(usize, Pointer)>,
}

impl<'a> Encoder<'a, '_> {
    pub fn call_environment(&mut self, site: &Site<'a>, arguments: Vec<Value>, ty: &'a Type) -> Result<Value> {
        let (t, world, call) = (self.t, self.world, site.call);
        self.note_opaque(site);
        let name = site.name;
        let (own, family) = (Permissions::of(&site.attributes, call, self.function()), &world.survey.families[name]);
        let is_event = own.writes() || family.all_are_events() && family.ever.writes();
        if family.may_be_merged() {
            self.approximate(Term::TRUE, "dropping a call that only repeats an earlier one's writes is not modelled");
        }
        let mut pointers = Vec::new();
        for (index, (value, operand)) in arguments.iter().zip(&call.arguments).enumerate() {
            let lanes = world.member_of(value).into_iter().zip(self.type_of(operand).lanes());
            for (lane, scalar) in
                lanes.filter(|(lane, _)| lane.provenance.is_some() && site.attributes.parameters[index].byval.is_none())
            {
                pointers.push((index, self.resolve(world.pointer(lane, scalar))));
            }
        }
        self.leak_addresses(
            &arguments
                .concat()
                .iter()
                .filter(|lane| lane.provenance.is_none())
                .map(|lane| lane.bits)
                .collect::<Vec<_>>(),
            Term::TRUE,
        );
        let occasion = Occasion { key: Some(self.state.events), ..world.entry_occasion(&format!("@{name}")) };
        let mut visit = Visit { site, own, family, occasion, pointers };
        let declined = self.clear_initialised(&visit);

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
        let everything = reads(self, None, "");
        if visit.own.allows(None, Behaviour::ReadsErrno) && everything != Term::TRUE {
            handed.push((world.object_id(object::ERRNO), t.bool(!visit.own.allows(None, Behaviour::Reads))));
        }
        let (view, found) = self.view(everything, self.shield(t.zero(TAG_WIDTH)), handed)?;
        let reads_hidden_state = visit.own.allows(None, Behaviour::ReadsHidden);
        let (signature, passed) = self.passed(site, &arguments, ty)?;
        let mut interaction = Interaction {
            reach: self.reach,
            key: self.state.events,
            signature,
            title: format!("the call to {}", site.title()),
            arguments: passed,
            view,
            speculatable: site.callee.is_some_and(|callee| callee.attributes.function.speculatable),
            reads_hidden_state,
            step: self.step,
        };
        if is_event {
            self.add_event(interaction)?;
        } else {
            interaction.key = self.outcome_key(&interaction);
            visit.occasion = Occasion { key: Some(interaction.key), ..world.entry_occasion(&format!("query@{name}")) };
            self.run.queries.push(interaction);
        }
        self.charge_copies(&visit, &arguments);
        let returnable = self.take_effect(&mut visit, &found, is_event)?;
        for (pointer, size) in declined {
            self.initialised.push((self.reach, pointer, size));
        }
        self.finish_call(&visit, returnable, &arguments, ty)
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

    /// Records what is lost by not knowing the callee.
    fn note_opaque(&mut self, site: &Site<'a>) {
        let title = site.title();
        if let Some(callee) = site.callee.filter(|callee| has_body(callee)) {
            self.run.opaque_bodies.insert(&callee.name);
            self.approximate(Term::TRUE, format!("the body of {title} was not followed"));
        } else if site.call.callee_name().is_some_and(super::intrinsic::is_approximated) {
            self.approximate(Term::TRUE, format!("the intrinsic {title} is not modelled"));
        } else if site.is_builtin && site.callee.is_some_and(|callee| library::may_be_rewritten(self.world, callee)) {
            self.approximate(Term::TRUE, format!("the library function {title} is not modelled"));
        }
        if self
            .instruction()
            .and_then(|it| it.metadata.as_ref())
            .is_some_and(|it| !it.noalias_scopes.is_empty() || !it.alias_scopes.is_empty())
        {
            self.approximate(Term::TRUE, "alias scopes on a call are not modelled");
            self.assume("The alias scopes on calls hold.");
        }
    }

    /// When the callee behaves in some way, which is UB if this call site forbids it.
    ///
    /// Reading and writing are simply taken to happen where no attribute could tell, which covers the other case.
    fn behaves(&mut self, visit: &Visit<'a, '_>, argument: Option<usize>, behaviour: Behaviour, aspect: &str) -> Term {
        use Behaviour::*;
        if !visit.family.ever.allows(argument, behaviour) {
            return Term::FALSE;
        }
        let is_access = matches!(behaviour, Reads | Writes | ReadsHidden | WritesHidden | ReadsErrno | WritesErrno);
        let is_certain = aspect == "own" || is_access && !self.world.survey.restricted;
        if is_certain && visit.family.always.allows(argument, behaviour) {
            return Term::TRUE;
        }
        let role = if is_access || matches!(behaviour, Captures(_) | Returns) { Role::Common } else { Role::Rare };
        let flag = self.world.does(
            &visit.occasion,
            &format!("{behaviour:?}{}{aspect}", argument.map_or(String::new(), |index| index.to_string())),
            role,
        );
        // A call that never ends does not unwind.
        let flag = match behaviour {
            Unwinds if visit.family.ever.allows(None, Diverges) => {
                self.t.and(flag, self.t.not(self.world.does(&visit.occasion, "Diverges", Role::Rare)))
            }
            _ => flag,
        };
        if !visit.own.allows(argument, behaviour) {
            self.ub(flag, behaviour.keyword(argument.is_some()), behaviour.complaint());
        }
        flag
    }

    fn effect(&mut self, visit: &Visit<'a, '_>, argument: Option<usize>, aspect: &str) -> Effect {
        Effect {
            read: self.behaves(visit, argument, Behaviour::Reads, aspect),
            write: self.behaves(visit, argument, Behaviour::Writes, aspect),
        }
    }

    /// The `noalias` tags that keep the environment away, when it acts through a pointer with the tags `through`.
    pub fn shield(&self, through: Term) -> Term {
        let t = self.t;
        t.bvand(
            t.int(TAG_WIDTH, self.world.noalias_tags(false).into()),
            t.bvnot(t.bvor(through, self.state.escaped_tags)),
        )
    }

    /// [`Self::shield`] against writing, which a `readonly` parameter never allows.
    pub fn write_shield(&self, through: Term) -> Term {
        self.t.bvor(self.shield(through), self.t.int(TAG_WIDTH, self.world.noalias_tags(true).into()))
    }

    /// The signature of a call, and what it passes.
    fn passed(&mut self, site: &Site<'a>, arguments: &[Value], ty: &Type) -> Result<(String, Vec<Argument>)> {
        let (call, attributes) = (site.call, &site.attributes);
        let name = site.name;
        let mut signature =
            format!("{} {ty} {:?} {name} {:?}", attributes.convention, attributes.result.abi, call.variadic);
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
            if let ir::Operand::Constant(constant) = operand
                && let ir::ConstantKind::Metadata(text) = &constant.kind
            {
                signature.push_str(text);
            }
            passed.push(match parameter.byval {
                None => Argument::Value(untagged(self, value)),
                Some((size, _)) => {
                    let original = self.byval_original(value, ty, self.world.size(size));
                    let found = self.follow_pointers(&[(original.object, Term::TRUE)], false)?;
                    self.keep_found(&found, false);
                    self.state.escaped_tags = self.t.bvor(self.state.escaped_tags, found.tags);
                    Argument::Copy(self.snapshot(original, 1)?, size, self.copy_access(site, index).read)
                }
            });
        }
        for bundle in &call.bundles {
            signature.push_str(&bundle.tag);
            for (value, operand) in self.operand_list(&bundle.operands)?.into_iter().zip(&bundle.operands) {
                let _ = write!(signature, " {}", self.type_of(operand));
                passed.push(Argument::Value(untagged(self, &value)));
            }
        }
        Ok((signature, passed))
    }

    /// The attributes that describe the copy behind a `byval` argument.
    fn copy_attributes(&self, site: &Site<'a>, index: usize) -> ValueAttributes {
        if self.world.reading.of(Axis::BYVAL).call_site_describes_original() {
            site.callee.and_then(|callee| callee.attributes.parameters.get(index).cloned()).unwrap_or_default()
        } else {
            site.attributes.parameters[index].clone()
        }
    }

    /// What the callee may do to the copy.
    fn copy_access(&self, site: &Site<'a>, index: usize) -> ir::Access {
        let is_local = self.world.reading.of(Axis::BYVAL).copy_is_local();
        self.copy_attributes(site, index).access.and(if is_local {
            ir::Access::ANY
        } else {
            site.attributes.function.memory.argument
        })
    }

    /// What the callee does to its `byval` copies, and what that means for the originals.
    fn charge_copies(&mut self, visit: &Visit<'a, '_>, arguments: &[Value]) {
        let (t, world, site) = (self.t, self.world, visit.site);
        for index in (0..arguments.len()).filter(|&index| site.attributes.parameters[index].byval.is_some()) {
            let (reading, allowed) = (world.reading.of(Axis::BYVAL), self.copy_access(site, index));
            let [reads, writes, captures] = ["reads", "writes", "captures"]
                .map(|act| world.does(&visit.occasion, &format!("{act}_copy{index}"), Role::Common));
            let forbidden = |allowed: bool, act| t.and(t.bool(!allowed), act);
            self.ub(
                forbidden(allowed.read, t.or(reads, t.bool(reading.callee_reads_to_copy()))),
                "byval",
                "the copy is read, which the attributes forbid",
            );
            self.ub(
                forbidden(allowed.write, writes),
                "byval",
                "the callee writes its copy, which the attributes forbid",
            );
            let may_capture =
                !reading.may_be_captured() || self.copy_attributes(site, index).captures.other != ir::Components::NONE;
            self.ub(forbidden(may_capture, captures), "captures", "the callee captures its copy");
            self.charge_original_at_site(site, index);
            let original = self.resolve(
                world.pointer(world.member_of(&arguments[index])[0], self.type_of(&site.call.arguments[index])),
            );
            self.charge_callee(original, ir::Access::READ, reading.caller_reads_original(t, reads));
        }
    }

    /// Where a call site's attributes describe the original of a `byval` argument, they must allow reading it.
    pub fn charge_original_at_site(&mut self, site: &Site<'a>, index: usize) {
        let own = &site.call.attributes;
        let may_read = own.parameters[index].access.and(own.function.memory.argument).read;
        if !may_read && self.world.reading.of(Axis::BYVAL).call_site_describes_original() {
            self.ub(Term::TRUE, "byval", "making the copy reads the original, which the call site's attributes forbid");
        }
    }

    /// The callee cannot see what it `initializes`. Gives those ranges.
    fn clear_initialised(&mut self, visit: &Visit<'a, '_>) -> Vec<(Pointer, Term)> {
        let (t, world, attributes) = (self.t, self.world, &visit.site.attributes);
        let mut ranges = Vec::new();
        for &(index, pointer) in &visit.pointers {
            let parameter = &attributes.parameters[index];
            let others = visit
                .pointers
                .iter()
                .filter(|other| other.0 != index)
                .map(|other| t.eq(other.1.object, pointer.object));
            let known = t.and(t.bool(visit.own.allows(None, Behaviour::Reads)), self.is_captured(pointer.object));
            let is_private = t.not(t.any(others.chain([known])));
            let is_private = t.and(
                is_private,
                t.bool(
                    attributes.function.nounwind
                        || parameter.dead_on_unwind
                        || !world.survey.has_landing_pads && world.is_shared(pointer.object) == Term::FALSE,
                ),
            );
            for &(start, end) in &parameter.initializes {
                let start_at = pointer.plus(t, t.sint(world.address_width(), start.into()));
                let size = world.size(end.abs_diff(start));
                self.approximate(
                    t.not(is_private),
                    "`initializes` is not modelled where the callee has another way to the memory",
                );
                if is_private != Term::FALSE {
                    self.poke(start_at, &Data::Fill { size, byte: world.poison_byte() }, 1, is_private);
                }
                ranges.push((start_at, size));
            }
            if parameter.dead_on_return || parameter.dead_on_unwind && world.survey.has_landing_pads {
                self.approximate(Term::TRUE, "`dead_on_return` and `dead_on_unwind` on a call are not modelled");
            }
        }
        ranges
    }

    /// Reads, writes, captures and frees. Gives the pointers that the result may be based on, and when.
    fn take_effect(
        &mut self,
        visit: &mut Visit<'a, '_>,
        found: &Found,
        is_event: bool,
    ) -> Result<Vec<(Pointer, Term)>> {
        let (t, world) = (self.t, self.world);
        let no_tags = t.zero(TAG_WIDTH);
        let (mut writes, mut frees, mut returnable) = (Vec::new(), Vec::new(), Vec::new());
        let outside = self.effect(visit, None, "");
        let own_locals = self.effect(visit, None, "own");
        if is_event {
            self.keep_found(found, own_locals.read != Term::FALSE);
        }
        let before = self.state.memory.clone();
        if found.tags != no_tags {
            let kept =
                t.bvand(found.tags, world.outcome(&visit.occasion, "keeps", Role::Rare, &[], Sort::Bv(TAG_WIDTH)));
            self.charge_capture(if is_event { kept } else { no_tags }, |_| Term::TRUE);
        }
        let reachable_tags = t.bvor(self.state.escaped_tags, found.tags);
        if is_event {
            self.state.escaped_tags = reachable_tags;
        }

        self.charge_within(self.some_pointer(object::PLAIN, no_tags), outside, self.frames.len());
        let mut everywhere =
            Reach { object: None, writes: outside.write, reads: outside.read, shield: self.write_shield(no_tags) };
        if reachable_tags != no_tags && world.survey.restricted {
            let through = t
                .bvand(reachable_tags, world.outcome(&visit.occasion, "through", Role::Rare, &[], Sort::Bv(TAG_WIDTH)));
            let Effect { read, write } = self.effect(visit, None, "escaped");
            let [read, write] = [read, write].map(|flag| t.and(flag, t.not(t.is_zero(through))));
            self.charge_within(self.some_pointer(object::PLAIN, through), Effect { read, write }, self.frames.len());
            everywhere.writes = t.or(everywhere.writes, write);
        }
        writes.push(everywhere);
        let [read, write] =
            [Behaviour::ReadsHidden, Behaviour::WritesHidden].map(|behaviour| self.behaves(visit, None, behaviour, ""));
        self.charge_hidden(Effect { read, write });
        self.state.hidden_writes = self.count(self.state.hidden_writes, t.and(t.bool(is_event), write));
        if everywhere.writes != Term::TRUE {
            let [read, write] = [Behaviour::ReadsErrno, Behaviour::WritesErrno]
                .map(|behaviour| self.behaves(visit, None, behaviour, ""));
            let errno = self.some_pointer(object::ERRNO, no_tags);
            self.charge_within(errno, Effect { read, write }, self.frames.len());
            writes.push(Reach {
                object: Some(errno.object),
                writes: write,
                reads: Term::FALSE,
                shield: everywhere.shield,
            });
        }
        let frees_outside = t.and(self.behaves(visit, None, Behaviour::Frees, ""), everywhere.writes);
        frees.push((None, frees_outside));
        self.charge_free(self.some_pointer(object::PLAIN, reachable_tags), frees_outside, Term::FALSE);

        for (index, pointer) in visit.pointers.clone() {
            let effect = self.effect(visit, Some(index), "");
            self.charge_within(pointer, effect, self.frames.len());
            writes.push(Reach {
                object: Some(pointer.object),
                writes: effect.write,
                reads: effect.read,
                shield: self.write_shield(pointer.tags),
            });
            let freed = t.and(self.behaves(visit, Some(index), Behaviour::Frees, ""), effect.write);
            frees.push((Some(pointer.object), freed));
            self.charge_free(pointer, freed, Term::FALSE);
            self.capture_argument(visit, index, pointer);
            returnable.push((pointer, self.behaves(visit, Some(index), Behaviour::Returns, "own")));
            self.check_tail(visit, index, pointer);
        }
        self.doubt_new_noalias(visit, t.or(outside.read, outside.write));

        let synchronises = self.behaves(visit, None, Behaviour::Synchronises, "");
        self.charge_sync(synchronises);
        let calls_back = self.behaves(visit, None, Behaviour::CallsBack, "");
        self.charge_flag(
            calls_back,
            |it| it.norecurse,
            "the callee calls this function again, which breaks `norecurse`",
        );
        if visit.site.callee.is_some_and(|callee| self.frames.iter().any(|frame| frame.function.name == callee.name)) {
            self.charge_flag(Term::TRUE, |it| it.norecurse, "the function calls itself, which breaks `norecurse`");
        }

        let mut known: Vec<_> = self.state.memory.each_local().map(|(index, local)| (index, local.captured)).collect();
        for (index, when) in &mut known {
            *when = t.or(*when, found.allocations.get(index).copied().unwrap_or(Term::FALSE));
        }
        known.retain(|&(_, when)| when != Term::FALSE);
        (visit.occasion.known, visit.occasion.tags) = (known.into(), t.bvor(self.state.escaped_tags, reachable_tags));
        if is_event {
            self.state.epoch =
                self.count(self.state.epoch, t.bool(visit.family.ever.allows(None, Behaviour::Synchronises)));
            let locals = before.each_local().map(|(index, local)| {
                (index, Effect { write: t.and(local.captured_for_writing, own_locals.write), ..own_locals })
            });
            self.clobber(&visit.occasion, &writes, &locals.collect::<Vec<_>>());
            let by_thread = t.and(synchronises, t.bool(visit.family.ever.allows(None, Behaviour::Writes)));
            self.free_during_call(visit, frees, by_thread)?;
        }
        Ok(returnable)
    }

    fn capture_argument(&mut self, visit: &Visit<'a, '_>, index: usize, pointer: Pointer) {
        let (t, world) = (self.t, self.world);
        let [for_reading, for_writing] = [Part::ReadProvenance, Part::Provenance]
            .map(|part| self.behaves(visit, Some(index), Behaviour::Captures(part), "own"));
        for allocation in world.candidates(self.side, pointer.object).allocations() {
            self.capture(
                allocation,
                t.and(world.is_allocation(pointer.object, allocation), t.or(for_reading, for_writing)),
                for_writing,
            );
        }
        let escaped = t.ite(t.or(for_reading, for_writing), pointer.tags, t.zero(TAG_WIDTH));
        self.state.escaped_tags = t.bvor(self.state.escaped_tags, escaped);
        let captured = Part::ALL.map(|part| self.behaves(visit, Some(index), Behaviour::Captures(part), ""));
        self.charge_capture(pointer.tags, |part| captured[part as usize]);
    }

    /// A `tail` call does not access the caller's stack.
    fn check_tail(&mut self, visit: &Visit<'a, '_>, index: usize, pointer: Pointer) {
        let may_access = [Behaviour::Reads, Behaviour::Writes].into_iter().any(|it| visit.own.allows(Some(index), it));
        if visit.site.call.tail && may_access {
            let on_stack = self.for_allocation(pointer.object, |slot| self.t.bool(self.frame().stack.contains(&slot)));
            let touches = self.world.does(&visit.occasion, &format!("touches{index}"), Role::Common);
            self.ub(self.t.and(on_stack, touches), "tail", "the callee accesses the caller's stack");
            if self.side == Side::Source {
                self.approximate(
                    on_stack,
                    "a `tail` call is taken to be able to change the stack slot that it is passed",
                );
            }
        }
    }

    /// A callee may access what a `noalias` parameter points to by other means. The source's promise rules that out.
    fn doubt_new_noalias(&mut self, visit: &Visit<'a, '_>, accesses_outside: Term) {
        let guards = self.frames.iter().flat_map(|frame| &frame.guards);
        let new: Vec<_> = guards
            .filter(|guard| guard.attributes.noalias && guard.source.as_ref().is_none_or(|it| !it.noalias))
            .map(|guard| guard.tag)
            .collect();
        if (self.side == Side::Target || self.frames.len() > 1)
            && !new.is_empty()
            && (accesses_outside != Term::FALSE || !visit.pointers.is_empty())
        {
            self.doubt(Term::TRUE, "what a callee does to the memory of this `noalias` parameter is not modelled");
        }
    }

    /// The environment writes: the caller's objects and those named within `reaches`, and the given allocations.
    pub fn clobber(&mut self, occasion: &Occasion, reaches: &[Reach], locals: &[(usize, Effect)]) {
        let (t, world) = (self.t, self.world);
        let clobbered = |previous, mut reaches: Vec<Reach>| {
            reaches.retain(|reach| reach.writes != Term::FALSE);
            if reaches.is_empty() {
                previous
            } else {
                world.add_node(Node::Clobber { previous, occasion: occasion.clone(), reaches: reaches.into() })
            }
        };
        let shared =
            reaches.iter().filter(|reach| reach.object.is_none_or(|object| world.is_shared(object) != Term::FALSE));
        self.state.memory.shared = clobbered(self.state.memory.shared, shared.copied().collect());
        for &(index, effect) in locals {
            let named = reaches.iter().filter_map(|reach| {
                Some(Reach {
                    object: None,
                    writes: t.and(reach.writes, world.is_allocation(reach.object?, index)),
                    ..*reach
                })
            });
            let known = Reach { object: None, writes: effect.write, reads: effect.read, shield: t.zero(TAG_WIDTH) };
            let reaches: Vec<_> = named.chain([known]).collect();
            self.state.memory.update_local(index, |local| {
                if local.alive != Term::FALSE {
                    local.contents = clobbered(local.contents, reaches);
                }
            });
        }
    }

    fn free_during_call(
        &mut self,
        visit: &Visit<'a, '_>,
        frees: Vec<(Option<Term>, Term)>,
        synchronises: Term,
    ) -> Result<()> {
        let (t, world, site) = (self.t, self.world, visit.site);
        let mut by_thread = t.and(synchronises, world.does(&visit.occasion, "thread_frees", Role::Rare));
        let mut allowed = "";
        if site.attributes.function.nofree && by_thread != Term::FALSE {
            let broken = world.reading.of(Axis::NOFREE).is_broken(t, Freeing::new(Term::FALSE, by_thread));
            self.ub(broken, "nofree", "another thread frees an object meanwhile, which breaks strong `nofree`");
            allowed = ", which weak nofree allows";
            if broken == by_thread && !visit.family.ever.allows(None, Behaviour::Frees) {
                by_thread = Term::FALSE;
            }
        }
        let mut protected = Vec::new();
        for &(index, pointer) in &visit.pointers {
            let parameter = &site.attributes.parameters[index];
            protected.extend(self.protected_object(&[self.lane_of(pointer)], &Type::Ptr(pointer.space), parameter));
            if parameter.nofree && by_thread != Term::FALSE {
                let freed = t.and(by_thread, world.picks_to_free(&visit.occasion, pointer.object));
                self.ub(
                    world.reading.of(Axis::NOFREE).is_broken(t, Freeing::new(Term::FALSE, freed)),
                    "nofree",
                    "another thread frees the object meanwhile",
                );
            }
        }
        let own = self.behaves(visit, None, Behaviour::Frees, "own");
        self.release(&visit.occasion, &frees, own, by_thread, &format!("the call to {}{allowed}", site.title()))?;
        self.check_freed(&protected);
        Ok(())
    }

    /// The environment frees objects: the callee those in `frees` and, when `frees_captured` holds, the captured
    /// allocations; another thread any captured object.
    pub fn release(
        &mut self,
        occasion: &Occasion,
        frees: &[(Option<Term>, Term)],
        frees_captured: Term,
        by_thread: Term,
        during: &str,
    ) -> Result<()> {
        let (t, world) = (self.t, self.world);
        let no_tags = t.zero(TAG_WIDTH);
        self.charge_free(self.some_pointer(object::PLAIN, t.bvnot(no_tags)), Term::FALSE, by_thread);
        let reach =
            |&(object, writes): &(Option<Term>, Term)| Reach { object, writes, reads: Term::TRUE, shield: no_tags };
        let reaches: Rc<[_]> =
            frees.iter().chain(&[(None, by_thread)]).filter(|(_, when)| *when != Term::FALSE).map(reach).collect();
        let life = self.state.memory.life;
        if !reaches.is_empty() {
            self.state.memory.life =
                world.add_node(Node::Clobber { previous: life, occasion: occasion.clone(), reaches });
        }
        let mut victims = Vec::new();
        for (index, local) in self.state.memory.each_local().collect::<Vec<_>>() {
            let (id, allocation) = (world.allocation_id(index), world.allocation(self.side, index));
            let handed = t.any(frees.iter().filter_map(|&(object, when)| Some(t.and(when, t.eq(object?, id)))));
            let able = t.any([
                handed,
                t.and(local.captured_for_writing, frees_captured),
                t.and(local.captured_for_writing, by_thread),
            ]);
            if able == Term::FALSE || allocation.storage == Storage::Copy {
                continue;
            }
            let freed = t.all([able, local.alive, world.picks_to_free(occasion, id)]);
            if allocation.is_heap() {
                self.state.memory.update_local(index, |local| local.alive = t.and(local.alive, t.not(freed)));
                victims.push((allocation.name, freed));
            } else if self.side == Side::Target {
                self.run.stack_frees.push((t.and(self.reach, freed), index, self.step));
            }
        }
        if self.state.memory.life != life {
            for (parameter, value) in world.subject(self.side).function.parameters().iter().zip(world.arguments()) {
                if let [Lane { provenance: Some(provenance), .. }] = value[..] {
                    let [before, after] =
                        [life, self.state.memory.life].map(|node| world.is_alive(node, provenance.object));
                    victims.push((parameter.name.clone(), t.and(before, t.not(after))));
                }
            }
        }
        for (name, freed) in victims {
            self.remark(t.and(freed, by_thread), || format!("another thread frees {name} during {during}"));
            self.remark(t.and(freed, t.not(by_thread)), || format!("{name} is freed by {during}"));
        }
        self.check_protected()
    }

    /// Unwinding, never returning, and the result.
    fn finish_call(
        &mut self,
        visit: &Visit<'a, '_>,
        returnable: Vec<(Pointer, Term)>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Value> {
        let (t, world, site) = (self.t, self.world, visit.site);
        let diverges = self.behaves(visit, None, Behaviour::Diverges, "");
        let unwinds = self.behaves(visit, None, Behaviour::Unwinds, "");
        self.remark(diverges, || format!("the call to {} does not return", site.title()));
        self.remark(unwinds, || format!("the call to {} unwinds", site.title()));
        self.diverge(diverges);
        if unwinds != Term::FALSE && world.survey.has_landing_pads {
            self.state.exception = world.supplied(&visit.occasion, "exception", &world.exception_type(), true)?;
        }
        self.throw(unwinds, site.call.invoke)?;
        self.state.exception.clear();
        self.reach = t.all([self.reach, t.not(diverges), t.not(unwinds)]);

        let returned =
            site.attributes.parameters.iter().position(|parameter| parameter.returned && parameter.byval.is_none());
        if let Some(index) = returned {
            if self.side == Side::Target
                && !site
                    .callee
                    .is_some_and(|callee| callee.attributes.parameters.get(index).is_some_and(|it| it.returned))
            {
                self.assume("A `returned` on a call site holds.");
            }
            let is_cast = self.type_of(&site.call.arguments[index]) != ty && !ty.is_pointer();
            return Ok(if is_cast {
                world.regroup(&arguments[index], world.layout.width(ty.scalar()))
            } else {
                arguments[index].clone()
            });
        }
        if matches!(ty, Type::Ptr(_)) && !visit.family.ever.allows(None, Behaviour::Aliases) {
            return self.fresh_result(visit, ty);
        }
        if site.attributes.result.noalias {
            self.doubt(Term::TRUE, "a `noalias` result is not modelled unless every call to the function has one");
        }
        let mut occasion = visit.occasion.clone();
        let mut known = occasion.known.to_vec();
        for (pointer, when) in returnable {
            occasion.tags = t.bvor(occasion.tags, t.ite(when, pointer.tags, t.zero(TAG_WIDTH)));
            let allocations = world.candidates(self.side, pointer.object);
            known.extend(
                allocations.allocations().map(|index| (index, t.and(when, world.is_allocation(pointer.object, index)))),
            );
        }
        occasion.known = known.into();
        let value = world.supplied(
            &occasion,
            "result",
            ty,
            site.callee.is_some_and(|it| it.attributes.function.allocsize.is_some()),
        )?;
        if let (Some((size, count)), [lane @ Lane { provenance: Some(_), .. }]) =
            (site.attributes.function.allocsize, &value[..])
        {
            let factors: Vec<_> =
                [size].into_iter().chain(count).map(|index| arguments[index as usize][0].bits).collect();
            let (pointer, (size, _)) = (world.pointer(*lane, ty), self.object_size(&factors));
            let holds = t.or(t.is_zero(pointer.address), self.is_dereferenceable(pointer, size));
            self.ub(t.not(holds), "allocsize", "the result does not point to that many bytes");
        }
        Ok(value)
    }

    /// A `noalias` result: null, or an object that nothing else points to.
    fn fresh_result(&mut self, visit: &Visit<'a, '_>, ty: &Type) -> Result<Value> {
        let (t, world) = (self.t, self.world);
        let width = world.address_width();
        let supplied = |aspect, role, width| world.outcome(&visit.occasion, aspect, role, &[], Sort::Bv(width));
        let (size, placement) =
            (t.zext(supplied("size", Role::Size, width - 1), width), Some(supplied("address", Role::Placement, width)));
        let contents = world.add_node(Node::Supplied(visit.occasion.clone()));
        let request = Request {
            storage: Storage::Supplied,
            name: self.result_name(),
            size,
            align: 1,
            space: space_of(ty),
            contents,
            placement,
        };
        let (pointer, _) = self.allocate(request)?;
        let is_null = world.does(&visit.occasion, "null", Role::Rare);
        let poison = if world.settings.poison_inputs {
            world.does(&visit.occasion, "result0.poison", Role::Poison)
        } else {
            Term::FALSE
        };
        Ok(vec![Lane::select(t, is_null, self.zero_value(ty)?[0], self.lane_of(pointer)).or_poison(t, poison)])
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
