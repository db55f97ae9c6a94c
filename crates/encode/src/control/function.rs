//! Entering and leaving a function: the one being checked, or a callee whose body is run.

use std::rc::Rc;

use llrefine_ir::{
    self as ir, Attributes, BlockId, Function, LoopNest, Operand, Type, ValueAttributes, unknown_keywords,
};
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use crate::analysis::restricts;
use crate::calls::permissions::Part;
use crate::encoder::Encoder;
use crate::frame::{ARGUMENT_TAG, Edge, Effect, Frame, Guard, Round};
use crate::memory::Blindness;
use crate::memory::allocation::{Request, slots_with_lifetimes};
use crate::memory::object::TAG_WIDTH;
use crate::orderings::PUBLISHED_LATE;
use crate::stop::{Result, unsupported};
use crate::tables::log::{Data, Node};
use crate::tables::objects::Storage;
use crate::value::{identical, space_of};
use crate::{Execution, Exit, Lane, Pointer, Side, Value, View};

/// How a body ends.
pub(crate) struct Ending {
    pub returns: Option<Edge>,
    pub unwinds: Option<Edge>,
}

impl<'a> Encoder<'a, '_> {
    /// Runs the function being checked.
    pub fn run(mut self) -> Result<Execution<'a>> {
        let function = self.context.subject(self.side).function;
        let attributes = Rc::new(function.attributes.clone());
        let words =
            self.context.subjects.map(|it| Vec::from_iter(unknown_keywords(&it.function.attributes.function.strings)));
        if let Some(word) = words.concat().into_iter().find(|word| !words.iter().all(|side| side.contains(word))) {
            self.approximate(Term::TRUE, format!("a change to the attribute `{word}` is not modelled"));
        }
        self.enter_confined()?;
        let mut ending = self.run_body(function, Rc::clone(&attributes), self.context.arguments.clone(), false)?;
        if self.side == Side::Target
            && self.context.settings.repeat_target
            && self.follow(ending.returns.take()).is_some()
        {
            let again = self.run_body(function, attributes, self.context.arguments.clone(), false)?;
            ending = Ending {
                returns: again.returns,
                unwinds: self.merge(ending.unwinds.into_iter().chain(again.unwinds).collect()),
            };
        }
        self.run.returns = self.exit(ending.returns, false)?;
        self.run.unwinds = self.exit(ending.unwinds, true)?;
        self.check_types()?;
        self.check_stored_addresses();
        self.hide_racing_writes();
        self.check_globals()?;
        Ok(self.run)
    }

    fn exit(&mut self, edge: Option<Edge>, unwinds: bool) -> Result<Option<Exit>> {
        let t = self.t;
        let Some(values) = self.follow(edge) else { return Ok(None) };
        let mut value = if unwinds { self.state.exception.clone() } else { values.concat() };
        // The next landing pad works out its own selector.
        value.truncate(if unwinds { 1 } else { value.len() });
        let mut handed = Vec::new();
        for provenance in value.iter_mut().filter_map(|lane| lane.provenance.as_mut()) {
            // A pointer to a stack slot is now only an address.
            let dangles = self.has_storage(provenance.object, &[Storage::Stack, Storage::Copy]);
            provenance.object = t.ite(dangles, self.context.no_provenance().object, provenance.object);
            provenance.tags = t.zero(TAG_WIDTH);
            handed.push((self.context.member(provenance.object), Term::TRUE));
        }
        self.note_number_captures(&value);
        self.leak_addresses(&value.iter().map(|lane| lane.bits).collect::<Vec<_>>(), Term::TRUE);
        let view = self.view(Term::TRUE, t.zero(TAG_WIDTH), handed)?.0;
        Ok(Some(Exit { reach: self.reach, value, view }))
    }

    /// What an observer sees who reads the objects that it is handed, and perhaps everything that it knows.
    pub fn view(
        &mut self,
        everything: Term,
        noalias_mask: Term,
        handed: Vec<(Term, Term)>,
    ) -> Result<(View, crate::memory::escape::Found)> {
        let (t, context) = (self.t, self.context);
        let follows = everything != Term::FALSE;
        let found = self.follow_pointers(&handed, follows)?;
        for &(object, _) in &handed {
            let escapes = context.candidates(self.side, object);
            self.run.escapes.extend(
                escapes.allocations().map(|index| (t.and(self.reach, context.is_allocation(object, index)), index)),
            );
        }
        self.run.escapes.extend(found.stored.iter().map(|(&index, &when)| (t.and(self.reach, when), index)));
        let why = "that a pointer stays hidden in `noalias` memory is not modelled";
        self.approximate(t.and(found.trespasses, t.bool(!self.frames.is_empty())), why);
        let published = t.bvand(noalias_mask, t.int(t.width(noalias_mask), context.weakly_published_tags().into()));
        self.approximate(t.and(everything, t.not(t.is_zero(published))), PUBLISHED_LATE);
        let state = &self.state;
        let visible = if follows { found.allocations.clone() } else { Default::default() };
        let view = View {
            memory: state.memory.clone(),
            everything,
            noalias_mask: t.bvand(noalias_mask, t.bvnot(t.bvor(found.tags, published))),
            handed,
            found: visible,
            blind: Blindness::default(),
            is_final: self.frames.is_empty(),
            events: state.events,
            hidden_writes: state.hidden_writes,
        };
        Ok((view, found))
    }

    pub fn run_body(
        &mut self,
        function: &'a Function,
        attributes: Rc<Attributes>,
        arguments: Vec<Value>,
        tail: bool,
    ) -> Result<Ending> {
        let flags = &attributes.function;
        if let Some(name) = flags.unsupported.first().map(String::as_str).or(flags.naked.then_some("naked")) {
            return unsupported(format!("the attribute `{name}` of @{}", function.name));
        }
        if function.catches_faults() {
            return unsupported(format!("structured exception handling in @{}", function.name));
        }
        let nest = Rc::clone(self.nests.entry(&function.name).or_insert_with(|| Rc::new(LoopNest::new(function))));
        let values = vec![None; function.locals.len()];
        let frame = Frame {
            function,
            attributes,
            latest: if nest.loops.is_empty() { Vec::new() } else { values.clone() },
            values,
            pending: vec![Vec::new(); function.blocks.len()],
            block: BlockId(0),
            loop_exits: vec![0; nest.loops.len()],
            rounds: vec![Round::default(); nest.loops.len()],
            step: self.run.steps.len(),
            nest: Rc::clone(&nest),
            returns: Vec::new(),
            unwinds: Vec::new(),
            guards: Vec::new(),
            argument_tag: None,
            first_allocation: usize::MAX,
            first_access: self.run.accesses.len(),
            first_step: self.run.steps.len(),
            stack: Vec::new(),
            starts_dead: slots_with_lifetimes(function),
            protected: Vec::new(),
            tail,
        };
        self.frames.push(frame);
        self.begin_step(&function.header, None)?;
        self.note_float_promises();
        self.bind_parameters(arguments)?;
        self.tell_entry();
        let entry = self.edge(Term::TRUE, Vec::new());
        self.frame_mut().pending[0].extend(entry);
        self.run_regions(&nest.body)?;
        let frame = self.frames.pop().expect("the frame was pushed above");
        Ok(Ending { returns: self.merge(frame.returns), unwinds: self.merge(frame.unwinds) })
    }

    fn new_tag(&mut self) -> Result<u32> {
        self.next_tag += 1;
        if self.next_tag <= ARGUMENT_TAG {
            Ok(self.next_tag - 1)
        } else {
            unsupported("over 63 pointer parameters with attributes")
        }
    }

    fn bind_parameters(&mut self, arguments: Vec<Value>) -> Result<()> {
        let (t, context) = (self.t, self.context);
        let (function, attributes, is_outermost) =
            (self.function(), Rc::clone(&self.frame().attributes), self.frames.len() == 1);
        // The function being checked gets the same tags on both sides, so that equal code has equal terms.
        let both = context.subjects.map(|subject| &subject.function.attributes);
        let deciding = if is_outermost { both.to_vec() } else { vec![&*attributes] };
        if deciding.iter().any(|it| it.function.memory.argument != it.function.memory.other) {
            self.frame_mut().argument_tag = Some(if is_outermost { ARGUMENT_TAG } else { self.new_tag()? });
        }
        if is_outermost {
            self.next_tag = 0;
        }
        let before_copies = context.objects.borrow().allocations[self.side as usize].len();
        for (index, (mut value, parameter)) in arguments.into_iter().zip(function.parameters()).enumerate() {
            let own = &attributes.parameters[index];
            if let Some((size, align)) = own.byval {
                value = vec![self.copy_argument(index, &value, size, own.align.unwrap_or(align))?];
            }
            value = self.constrain(value, &parameter.ty, own)?;
            if parameter.ty.is_pointer() {
                let is_restricted = deciding.iter().any(|it| restricts(&it.parameters[index]));
                let tag = if is_restricted || is_outermost && self.next_tag < ARGUMENT_TAG {
                    Some(self.new_tag()?)
                } else {
                    None
                };
                let tags = tag
                    .filter(|_| is_restricted)
                    .into_iter()
                    .chain(self.frame().argument_tag)
                    .map(|tag| 1 << tag)
                    .sum();
                for provenance in value.iter_mut().filter_map(|lane| lane.provenance.as_mut()) {
                    provenance.tags = t.bvor(provenance.tags, t.int(TAG_WIDTH, tags));
                }
                let pointer = context.pointer(context.member_of(&value)[0], &parameter.ty);
                let source = (is_outermost && self.side == Side::Target).then(|| both[0].parameters[index].clone());
                let protected = self.protected_object(&value, &parameter.ty, own);
                let frame = self.frame_mut();
                frame.protected.extend(protected);
                frame.guards.extend(tag.filter(|_| restricts(own)).map(|tag| Guard {
                    tag,
                    name: parameter.name.as_str().into(),
                    attributes: own.clone(),
                    source,
                    pointer,
                }));
                self.promise_writable(pointer, own);
                if !own.initializes.is_empty() && self.side == Side::Source {
                    let why = "whether `initializes` needs a defined pointer is not modelled";
                    self.approximate(self.ill_defined(&value), why);
                }
            }
            self.frame_mut().values[index] = Some(value);
        }
        for access in self.stored_back(self.frame()).copied().collect::<Vec<_>>() {
            self.check_noalias(&access);
        }
        let after_copies = context.objects.borrow().allocations[self.side as usize].len();
        let copy_is_local = before_copies != after_copies && context.reading.of(Axis::BYVAL).copy_is_local();
        self.frame_mut().first_allocation = if copy_is_local { before_copies } else { after_copies };
        for index in (0..function.parameter_count).filter(|&index| attributes.parameters[index].byval.is_some()) {
            if context.reading.of(Axis::BYVAL).callee_reads_to_copy() {
                let copy = self.frame().values[index].as_ref().expect("the parameter is bound")[0];
                self.check_callee_attributes(
                    context.pointer(copy, &function.locals[index].ty),
                    ir::Access::READ,
                    Term::TRUE,
                );
            }
        }
        Ok(())
    }

    /// `writable`: as if the dereferenceable bytes were loaded and stored back on entry.
    fn promise_writable(&mut self, pointer: Pointer, attributes: &ValueAttributes) {
        if attributes.writable || attributes.sret.is_some() {
            let size = attributes
                .dereferenceable
                .max(attributes.dereferenceable_or_null)
                .max(attributes.sret.map_or(0, |it| it.0));
            if size > 0 {
                self.ub(
                    self.t.and(self.t.not(self.t.is_zero(pointer.address)), self.context.is_constant(pointer.object)),
                    "writable",
                    "the object is constant",
                );
                self.run.writable.push((pointer, self.context.size(size)));
            }
            if size > 0 && attributes.writable {
                let mut access = self.access_here(pointer, self.context.size(size), true);
                access.reach = self.t.and(access.reach, self.t.not(self.t.is_zero(pointer.address)));
                self.run.stored_back.push(access);
            }
        }
    }

    /// Makes the hidden copy behind a `byval` parameter.
    fn copy_argument(&mut self, index: usize, argument: &[Lane], size: u64, align: u64) -> Result<Lane> {
        let (context, parameter, depth) = (self.context, &self.function().locals[index], self.frames.len() - 1);
        let environment_step = context.entry_step(&format!("byval{index}"));
        let (size, contents) = (context.size(size), context.add_node(Node::Supplied(environment_step)));
        let request = Request {
            storage: Storage::Copy,
            name: parameter.name.clone(),
            size,
            align,
            space: space_of(&parameter.ty),
            contents,
            placement: None,
            mask: None,
        };
        let (copy, _) = self.allocate(request)?;
        let slot = self.context.allocation_of(copy).expect("the pointer is to the new allocation");
        self.frame_mut().stack.push(slot);
        if depth > 0 {
            let original = self.byval_original(argument, &parameter.ty, size);
            self.transfer((copy, 1), (original, 1), size)?;
            let always = context.reading.of(Axis::BYVAL).caller_reads_original(self.t, Term::FALSE);
            self.check_outer_attributes(original, Effect { read: always, write: Term::FALSE }, depth);
            context.objects.borrow_mut().allocations[self.side as usize]
                .last_mut()
                .expect("the copy was made")
                .original = Some((original, depth));
        }
        Ok(self.lane_of(copy))
    }

    /// The pointer passed for a `byval` parameter, which must lead to that many bytes.
    pub fn byval_original(&mut self, argument: &[Lane], ty: &Type, size: Term) -> Pointer {
        self.ub(self.object_varies(argument[0]), "byval", "the pointer's object is undef");
        let original = self.defined(argument, "byval", "the pointer is poison or undef")[0];
        let original = self.resolve(self.context.pointer(original, ty));
        let readable = self.t.or(self.t.is_zero(size), self.is_dereferenceable(original, size));
        let is_inside = self.context.contains(self.side, original, size, self.null_is_valid(original.space));
        let is_dead_slot = self.t.all([self.t.not(readable), is_inside, self.is_on_stack(original.object)]);
        self.leave_open(is_dead_slot, "a `byval` copy of a slot outside its lifetime is not modelled");
        self.ub(
            self.t.not(self.t.or(readable, is_dead_slot)),
            "byval",
            "the bytes to copy are not all in a live object",
        );
        self.touch(original, size, false);
        original
    }

    pub fn ret(&mut self, operand: Option<&'a Operand>) -> Result<()> {
        let value = operand.map_or(Ok(Vec::new()), |operand| self.operand(operand))?;
        self.return_value(value)
    }

    pub fn return_value(&mut self, mut value: Value) -> Result<()> {
        let (t, function, attributes) = (self.t, self.function(), Rc::clone(&self.frame().attributes));
        if attributes.function.noreturn {
            self.ub(Term::TRUE, "ret", "the function returns, which breaks `noreturn`");
        }
        if attributes.function.nocreateundeforpoison {
            let arguments: Vec<_> =
                self.frame().values[..function.parameter_count].iter().flatten().flatten().copied().collect();
            let terms: Vec<_> = arguments.iter().flat_map(|lane| lane.terms()).collect();
            let may_be_undef = self.context.has_undef(&terms);
            let is_poison = self.context.member(t.any(arguments.iter().map(|lane| lane.poison)));
            let is_created = t.and(self.ill_defined(&value), t.not(is_poison));
            self.ub(t.and(is_created, t.not(may_be_undef)), "ret", "the function creates poison or undef");
        }
        let returned =
            attributes.parameters.iter().take(function.parameter_count).position(|parameter| parameter.returned);
        if let Some(argument) = returned
            .and_then(|index| self.frame().values[index].clone())
            .filter(|argument| argument.len() == value.len())
        {
            let bare = |value: &[Lane]| {
                self.context.member_of(value).iter().map(|lane| Lane::defined(lane.bits)).collect::<Vec<_>>()
            };
            if argument.iter().zip(&value).all(|(one, other)| t.sort(one.bits) == t.sort(other.bits)) {
                let lenient = self.context.member(t.any(argument.iter().chain(&value).map(|lane| lane.poison)));
                self.ub(
                    t.not(t.or(lenient, identical(t, &bare(&argument), &bare(&value)))),
                    "ret",
                    "the result is not the `returned` argument",
                );
                let [own, given] = [&value, &argument].map(|it| self.context.member_of(it));
                let strays = own.iter().zip(given).filter_map(|(own, given)| own.provenance.zip(given.provenance));
                let strays = t.any(strays.map(|(own, given)| t.ne(own.object, given.object)));
                let old = &self.context.subject(Side::Source).function.attributes.parameters;
                if self.side == Side::Source || self.frames.len() > 1 || returned.is_some_and(|it| !old[it].returned) {
                    let why = "the result may have the address of the `returned` argument without its provenance";
                    self.unchecked_obligation(t.and(strays, t.not(lenient)), why);
                }
                // The caller may use the argument in its place.
                for (lane, argument) in value.iter_mut().zip(self.context.member_of(&argument)) {
                    *lane = lane.or_poison(t, argument.poison);
                }
            }
        }
        // The result's attributes hold in the caller, where the stack slots are gone.
        let memory = self.state.memory.clone();
        for slot in self.frame().stack.clone().into_iter().filter(|_| function.result.is_pointer()) {
            self.state.memory.update_local(slot, |local| local.alive = Term::FALSE);
        }
        let value = self.constrain(value, &function.result, &attributes.result)?;
        self.state.memory = memory;
        for lane in self.context.member_of(&value) {
            let Some(provenance) = lane.provenance else { continue };
            for guard in self.frame().guards.clone() {
                let may_return = Part::ALL.into_iter().all(|part| {
                    part.is_in(guard.attributes.captures.returned)
                        || part == Part::Provenance && !guard.attributes.access.write
                });
                let based = t.and(t.not(lane.poison), self.context.has_tag(provenance.tags, guard.tag));
                if guard.attributes.captures.returned == ir::Components::NONE {
                    self.ub(based, "ret", guard.complaint(Part::Provenance, "by being returned"));
                } else if !may_return && guard.source.is_none_or(|source| source.captures != guard.attributes.captures)
                {
                    self.unchecked_obligation(based, "the result may capture more of a parameter than is promised");
                }
            }
            let is_new =
                self.frames.len() > 1 || !self.context.subject(Side::Source).function.attributes.result.noalias;
            if attributes.result.noalias && self.side == Side::Target && is_new {
                let known = self.follow_pointers(&[], true)?.allocations;
                let is_known = |index| known.get(&index).copied().unwrap_or(Term::FALSE);
                let fresh = t.and(
                    self.has_storage(provenance.object, &[Storage::Heap, Storage::Supplied]),
                    t.not(self.for_allocation(provenance.object, is_known)),
                );
                self.unchecked_obligation(
                    t.not(t.any([lane.poison, t.is_zero(lane.bits), fresh])),
                    "the target's `noalias` result may not be a fresh object",
                );
            }
        }
        self.leave(Term::TRUE, Some(value))
    }

    /// Leaves the function when `condition` holds, with a result or else by unwinding.
    pub fn leave(&mut self, condition: Term, result: Option<Value>) -> Result<()> {
        let (reach, state) = (self.reach, self.state.clone());
        self.reach = self.t.and(reach, condition);
        if self.reach != Term::FALSE {
            if result.is_none() && self.frame().attributes.function.nounwind {
                self.ub(Term::TRUE, "", "the function unwinds, which breaks `nounwind`");
            } else {
                self.tell_return(result.as_deref());
                self.settle_parameters(result.as_deref())?;
                for slot in self.frame().stack.clone() {
                    let fresh = self.uninitialised();
                    self.state.memory.update_local(slot, |local| (local.alive, local.contents) = (Term::FALSE, fresh));
                }
                let edge = self.edge(Term::TRUE, result.iter().cloned().collect());
                let frame = self.frame_mut();
                if result.is_some() { frame.returns.extend(edge) } else { frame.unwinds.extend(edge) }
            }
        }
        (self.reach, self.state) = (reach, state);
        Ok(())
    }

    /// Leaves poison in what was written through the parameters that are dead at this way out.
    fn kill_dead_bytes(&mut self, returns: bool) {
        let (t, context, since) = (self.t, self.context, self.frame().first_access);
        for guard in self.frame().guards.clone() {
            let attributes = &guard.attributes;
            if attributes.dead_on_return || attributes.dead_on_unwind && !returns {
                let mut written: Vec<_> = self.run.accesses[since..]
                    .iter()
                    .filter(|it| it.writes)
                    .map(|it| (it.reach, it.pointer, it.size))
                    .collect();
                written.extend(self.run.writable.iter().map(|&(pointer, size)| (Term::TRUE, pointer, size)));
                for (reach, pointer, size) in written {
                    let when = t.and(reach, context.has_tag(pointer.tags, guard.tag));
                    let (pointer, size) = match attributes.dead_bytes.filter(|_| returns || !attributes.dead_on_unwind)
                    {
                        Some(count) => {
                            context.intersection((pointer, size), guard.pointer.address, context.size(count))
                        }
                        None => (pointer, size),
                    };
                    if when != Term::FALSE {
                        self.poke(pointer, &Data::Fill { size, byte: context.poison_byte() }, 1, when);
                    }
                }
            }
        }
    }

    /// What the attributes of the parameters say about the moment of leaving.
    fn settle_parameters(&mut self, result: Option<&[Lane]>) -> Result<()> {
        let (t, context, returns) = (self.t, self.context, result.is_some());
        self.check_invariants()?;
        // A pointer in dead memory is not captured.
        self.kill_dead_bytes(returns);
        for guard in self.frame().guards.clone() {
            let attributes = &guard.attributes;
            self.check_noalias_against_threads(&guard);
            if let Some(thrown) = self.state.exception.first().filter(|_| !returns) {
                let thrown = context.member_of(&[*thrown])[0];
                let based = thrown.provenance.map_or(Term::FALSE, |it| context.has_tag(it.tags, guard.tag));
                let (based, kept) = (t.and(based, t.not(thrown.poison)), attributes.captures.other);
                if kept == ir::Components::NONE {
                    self.ub(based, "", guard.complaint(Part::Provenance, "by being thrown"));
                } else if kept != ir::Components::default()
                    && guard.source.as_ref().is_none_or(|source| source.captures != attributes.captures)
                {
                    self.unchecked_obligation(
                        based,
                        "a thrown pointer may capture more of a parameter than is promised",
                    );
                }
            }
            if !attributes.captures.other.provenance && !self.state.stored.is_empty() {
                // A pointer left in the caller's memory outlives the call.
                let outside = self.state.memory.each_local().map(|(index, local)| (index, local.alive));
                let outside = outside.filter(|&(index, _)| {
                    context.objects.borrow().place(self.side, index) < Some(self.frame().first_allocation)
                });
                let mut outside: Vec<_> = outside
                    .filter(|(index, _)| !self.frame().stack.contains(index))
                    .map(|(index, alive)| (context.allocation_id(index), alive))
                    .collect();
                // So does one in a block that is returned or thrown.
                let given = context.member_of(result.unwrap_or(&self.state.exception));
                let numbers = self.addresses_in(&given.iter().map(|it| it.bits).collect::<Vec<_>>());
                let blocks = given.iter().filter_map(|it| Some((it.provenance?.object, t.not(it.poison))));
                let blocks =
                    blocks.chain(numbers.into_iter().map(|(index, when)| (context.allocation_id(index), when)));
                outside
                    .extend(blocks.map(|(it, when)| {
                        (it, t.and(when, self.has_storage(it, &[Storage::Heap, Storage::Supplied])))
                    }));
                let left = context.has_tag(self.follow_pointers(&outside, true)?.tags, guard.tag);
                if !attributes.captures.other.read_provenance {
                    self.ub(left, "", guard.complaint(Part::Provenance, "by a store to memory that outlives the call"));
                } else if attributes.access.write
                    && guard.source.as_ref().is_none_or(|source| source.captures != attributes.captures)
                {
                    self.unchecked_obligation(left, "a pointer left in memory may be used for more than reading");
                }
            }
            for &(start, end) in if returns { &attributes.initializes[..] } else { &[] } {
                if end.saturating_sub(start) > 256 {
                    self.unchecked_if_new(Term::TRUE, "`initializes` is not modelled for over 256 bytes");
                    continue;
                }
                for offset in start..end {
                    let byte = guard.pointer.plus(t, t.sint(context.address_width(), offset.into()));
                    let missed = self.is_unwritten(byte, self.frame().first_step, Some(guard.tag), Term::TRUE);
                    if missed != Term::FALSE {
                        let is_absent = t.not(self.is_dereferenceable(byte, context.size(1)));
                        let why = "whether `initializes` needs the bytes that it leaves unwritten is not modelled";
                        self.approximate(t.all([missed, is_absent, t.bool(self.side == Side::Source)]), why);
                        let writes = self.target.iter().flat_map(|it| &it.accesses).filter(|it| it.writes);
                        let hits = writes
                            .map(|it| t.and(it.reach, context.overlap((it.pointer, it.size), (byte, context.size(1)))));
                        let why = "whether the target may write the bytes that `initializes` leaves unwritten is not modelled";
                        self.approximate(t.and(missed, t.any(hits)), why);
                        // LangRef lets the attribute be dropped, so the source may as well leave poison there.
                        let stays =
                            if self.side == Side::Source { self.peek(byte, 1, 1)?[0].poison } else { Term::FALSE };
                        let when = t.and(missed, t.not(context.member(stays)));
                        self.poke(byte, &Data::Bytes(Rc::new([context.undef_byte()])), 1, when);
                    }
                }
            }
        }
        Ok(())
    }
}
