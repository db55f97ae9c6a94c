//! Making objects and ending their lifetimes, on the stack and on the heap.

use std::collections::BTreeSet;

use llrefine_ir::{self as ir, Op, Operand, Size, Type};
use llrefine_smt::{Bv, Sort, Term};

use crate::calls::library::known::known_attributes;
use crate::calls::permissions::Permissions;
use crate::calls::site::{Site, has_body};
use crate::encoder::Encoder;
use crate::frame::Effect;
use crate::memory::Local;
use crate::memory::object::{ALLOCATION_LIMIT, allocation_index};
use crate::orderings::PUBLISHED_LATE;
use crate::stop::{Result, unsupported};
use crate::tables::choices::Choice;
use crate::tables::log::{Node, NodeId};
use crate::tables::objects::{Storage, Vacated};
use crate::value::space_of;
use crate::{Allocation, AllocatorCall, ChoiceKind, Lane, Pointer, Role, Side, Stop, Value, mark};

/// A page, which is as much as an access is likely to ask for.
const GENEROUS_ALIGNMENT: u64 = 4096;

/// What to allocate.
pub(crate) struct Request {
    pub storage: Storage,
    pub name: String,
    pub size: Term,
    pub align: u64,
    pub space: u32,
    pub contents: NodeId,
    /// The variable in its address, if the environment chooses that.
    pub placement: Option<Term>,
    /// The bits that its address may have, under an alignment that is not a constant.
    pub mask: Option<Term>,
}

impl<'a> Encoder<'a, '_> {
    /// The target's allocation that the source's next one stands for.
    fn partner(&self, request: &Request) -> Option<Allocation> {
        let objects = self.context.objects.borrow();
        let [own, others] = &objects.allocations;
        if self.side == Side::Target {
            return None;
        }
        if let Some(partner) = self.partners.get(own.len()) {
            return partner.and_then(|index| objects.get(Side::Target, index)).cloned();
        }
        let free = || {
            others.iter().filter(|other| {
                objects.place(Side::Source, other.index).is_none() && !self.partners.contains(&Some(other.index))
            })
        };
        let alike = |other: &&Allocation| other.storage == request.storage && other.size == request.size;
        let on_heap = |other: &&Allocation| other.storage == request.storage && other.is_heap();
        let is_numbered = |name: &str| name[1..].starts_with(|first: char| first.is_ascii_digit());
        (free().filter(alike).find(|other| other.name == request.name))
            .or_else(|| {
                free()
                    .filter(alike)
                    .find(|other| other.is_heap() || is_numbered(&other.name) && is_numbered(&request.name))
            })
            .or_else(|| free().find(on_heap))
            .cloned()
    }

    /// Makes an object that is alive. Gives a pointer to it, and when an allocator fails to.
    pub fn allocate(&mut self, request: Request) -> Result<(Pointer, Term)> {
        self.reallocate(request, None, 1)
    }

    /// [`Self::allocate`], for an object that may lie where the one that it replaces does, and whose address an
    /// `align` attribute makes a claim about.
    fn reallocate(&mut self, mut request: Request, replaced: Option<Term>, claimed: u64) -> Result<(Pointer, Term)> {
        let (t, context) = (self.t, self.context);
        let partner = self.partner(&request);
        let vacated = matches!(request.storage, Storage::Heap | Storage::Supplied).then(|| {
            let locals = self.state.memory.each_local().filter(|(_, local)| local.alive != Term::TRUE);
            let blocks = locals.filter(|&(index, _)| context.allocation(self.side, index).is_heap());
            let allocations = blocks.map(|(index, local)| (index, t.not(local.alive))).collect();
            Vacated { life: self.state.memory.life, allocations, replaced }
        });
        let made = context.objects.borrow().allocations.iter().map(Vec::len).sum();
        if made >= ALLOCATION_LIMIT {
            return Err(Stop::Limit(format!("there are over {ALLOCATION_LIMIT} allocations")));
        }
        let index = partner.as_ref().map_or(made, |partner| partner.index);
        // An allocator that promises too little alignment is the environment: the source cannot pick an address that is UB.
        let is_given = self.side == Side::Source && request.storage == Storage::Heap && request.align < claimed.max(2);
        let fits = |it: &&Allocation| it.align >= request.align && t.ule(request.size, it.size) != Term::FALSE;
        let (address, placement) = match partner.as_ref().filter(fits).filter(|_| is_given) {
            Some(partner) => (partner.address, partner.placement),
            None => {
                if is_given {
                    request.align = claimed.max(if partner.is_none() { GENEROUS_ALIGNMENT } else { 1 });
                }
                self.place(&request, partner.as_ref(), vacated.as_ref())
            }
        };
        let is_masked = partner.as_ref().is_some_and(|it| it.address == address && it.mask == request.mask);
        let address = request.mask.filter(|_| !is_masked).map_or(address, |mask| t.bvand(address, mask));
        if request.mask.is_some() && self.side == Side::Source {
            self.approximate(
                t.is_zero(address),
                "an alignment that is larger than the addresses in use is not modelled",
            );
        }
        let fails = match &partner {
            _ if request.storage != Storage::Heap => Term::FALSE,
            None if self.side == Side::Target => {
                context.variable("allocation.fails", Sort::Bool, Role::Rare, mark::INPUT)
            }
            None => Term::FALSE,
            Some(partner) if partner.reach == self.reach => partner.fails,
            Some(partner) => t.and(partner.fails, partner.reach),
        };
        let Request { storage, name, size, align, space, contents, mask, .. } = request;
        let reuses = self.dead_allocations();
        let allocation = Allocation {
            index,
            name,
            address,
            placement,
            size,
            reach: self.reach,
            align,
            mask,
            storage,
            fails,
            reuses,
            vacated,
            original: None,
        };
        context.objects.borrow_mut().add(self.side, allocation);
        let (none, captured) = (Term::FALSE, t.bool(self.may_be_published_weakly(storage)));
        self.approximate(captured, PUBLISHED_LATE);
        self.state.memory.set_local(
            index,
            Local { contents, alive: Term::TRUE, released: none, captured, captured_for_writing: none, exposed: none },
        );
        Ok((
            Pointer { address, object: context.allocation_id(index), tags: context.no_provenance().tags, space },
            fails,
        ))
    }

    /// Whether the object that is being made may reach another thread that has synchronised only with an earlier release.
    fn may_be_published_weakly(&self, storage: Storage) -> bool {
        let Some(unpublished) = self.context.unpublished_slots() else { return false };
        let may_escape = |op: &Op| matches!(op, Op::Alloca { .. }) && !unpublished.contains(&std::ptr::from_ref(op));
        storage != Storage::Stack || self.instruction().is_some_and(|it| may_escape(&it.op))
    }

    fn dead_allocations(&self) -> BTreeSet<usize> {
        self.state.memory.each_local().filter(|(_, local)| local.alive == Term::FALSE).map(|(index, _)| index).collect()
    }

    /// Chooses an address. The source's best guess is its partner's.
    fn place(&mut self, request: &Request, partner: Option<&Allocation>, vacated: Option<&Vacated>) -> (Term, Term) {
        let (t, context) = (self.t, self.context);
        if let Some(placement) = request.placement {
            return context.aligned(request.align, |_| placement);
        }
        let name = format!("&{}", request.name);
        if self.side == Side::Target {
            return context.aligned(request.align, |sort| {
                context.variable(&name, sort, Role::Placement, mark::TARGET | mark::ADDRESS)
            });
        }
        let suitable = partner
            .filter(|partner| partner.align >= request.align && t.ule(request.size, partner.size) != Term::FALSE);
        // The partner may lie in a block that only the target has freed by now.
        let is_open = |partner: &&Allocation| partner.vacated.as_ref() == vacated || !context.analysis.source_compares;
        if let Some(partner) = suitable.filter(is_open).filter(|_| context.settings.copy_choices) {
            context.choices.borrow_mut().copied = true;
            return (partner.address, partner.placement);
        }
        let (address, placement) = context.aligned(request.align, |sort| {
            context.variable(&name, sort, Role::Placement, mark::SOURCE | mark::ADDRESS)
        });
        let top = context.address_width() - 1;
        let like = |other: &Allocation| t.extract(other.address, top, top + 1 - t.width(placement));
        let guess = suitable.map_or(placement, like);
        // An empty object takes no room, so it may lie wherever another begins.
        let is_host = |other: &&Allocation| t.as_u64(request.size) == Some(0) && other.align >= request.align;
        let hosts: Vec<_> =
            context.objects.borrow().allocations[Side::Target as usize].iter().filter(is_host).map(like).collect();
        context.choices.borrow_mut().source.push(Choice::new(
            placement,
            ChoiceKind::Address,
            [vec![guess], hosts].concat(),
        ));
        (address, placement)
    }

    pub fn uninitialised(&self) -> NodeId {
        self.context.add_node(Node::Uniform(self.context.uninitialised_byte()))
    }

    /// The name of the current instruction's result.
    pub fn result_name(&self) -> String {
        let result = self.instruction().and_then(|instruction| instruction.result);
        result.map_or_else(|| "%?".to_owned(), |result| self.function().locals[result.0].name.clone())
    }

    /// The product of some counts, in the address width, and when that is larger than an object may be.
    pub fn object_size(&self, factors: &[Term]) -> (Term, Term) {
        let (t, width) = (self.t, self.context.address_width());
        let (mut size, mut excess) = (self.context.size(1), Vec::new());
        for &factor in factors {
            let narrow = t.resize(factor, width, false);
            excess.extend([t.ne(t.resize(narrow, t.width(factor), false), factor), t.umul_overflows(size, narrow)]);
            size = t.mul(size, narrow);
        }
        (size, t.or(t.any(excess), t.ult(t.constant(Bv::signed_max(width)), size)))
    }

    pub fn alloca(&mut self, element: Size, count: &'a Operand, align: u64, ty: &Type) -> Result<Value> {
        if element.scalable {
            return unsupported("an alloca of a scalable type");
        }
        let count = self.operand(count)?;
        let count = self.defined(&count, "", "the count is poison or undef")[0].bits;
        let (size, too_large) = self.object_size(&[self.t.int(64, element.bytes.into()), count]);
        self.ub(too_large, "", "the size is larger than an object can be");
        let (name, contents) = (self.result_name(), self.uninitialised());
        let (pointer, _) = self.allocate(Request {
            storage: Storage::Stack,
            name,
            size,
            align,
            space: space_of(ty),
            contents,
            placement: None,
            mask: None,
        })?;
        let index = self.context.allocation_of(pointer).expect("the pointer is to the new allocation");
        self.frame_mut().stack.push(index);
        if self
            .instruction()
            .and_then(|alloca| alloca.result)
            .is_some_and(|slot| self.frame().starts_dead.contains(&slot))
        {
            self.state.memory.update_local(index, |local| local.alive = Term::FALSE);
        }
        Ok(vec![self.lane_of(pointer)])
    }

    /// `llvm.lifetime.start` and `llvm.lifetime.end`.
    pub fn set_lifetime(&mut self, slot: Lane, alive: bool) -> Result<()> {
        let Some(provenance) = slot.provenance.filter(|_| slot.poison != Term::TRUE) else { return Ok(()) };
        let (t, context) = (self.t, self.context);
        let (fresh, dead) = (self.uninitialised(), self.dead_allocations());
        self.end_invariants(context.member(provenance.object));
        if alive {
            self.note_restart(context.member(provenance.object));
        } else {
            self.note_ending(context.member(provenance.object));
        }
        for index in context.candidates(self.side, provenance.object).allocations() {
            let meant = context.is_allocation(provenance.object, index);
            self.state.memory.update_local(index, |local| {
                local.alive = t.ite(meant, t.and(t.bool(alive), t.not(local.released)), local.alive);
                local.contents = context.merge_nodes(meant, fresh, local.contents);
            });
            if alive {
                // Two slots share an address only if neither ever comes to life beside the other.
                for other in &mut context.objects.borrow_mut().allocations[self.side as usize] {
                    let is_own = other.index == index;
                    other.reuses.retain(|&earlier| {
                        if is_own { dead.contains(&earlier) } else { earlier != index || dead.contains(&other.index) }
                    });
                }
            }
        }
        if alive { Ok(()) } else { self.check_protected() }
    }

    /// A call to an `allockind` function, or `None` if the call is not one.
    pub fn allocator_call(&mut self, site: &Site<'a>, arguments: &[Value], ty: &Type) -> Result<Option<Value>> {
        let (t, context, attributes) = (self.t, self.context, &site.attributes);
        let Some(kind) = attributes.function.allockind.filter(|_| site.is_builtin) else { return Ok(None) };
        let marked = |is: fn(&ir::ValueAttributes) -> bool| attributes.parameters.iter().position(is);
        let old = marked(|parameter| parameter.allocptr).filter(|_| kind.free || kind.realloc);
        // `allocsize` gives only the least size, so the library's own rule comes first.
        let standard = site.callee.and_then(|it| known_attributes(self.module, it)).map(|it| it.function.allocsize);
        let allocsize = standard.flatten().or(attributes.function.allocsize);
        if allocsize != attributes.function.allocsize {
            self.unchecked_new_attributes(site.call, Term::TRUE);
        }
        let factors = allocsize.map(|(size, count)| [size].into_iter().chain(count));
        if (kind.free || kind.realloc) != old.is_some()
            || kind.free && factors.is_some()
            || !kind.free && !matches!(ty, Type::Ptr(_))
        {
            return Ok(None);
        }
        self.run.opaque_bodies.extend(site.callee.filter(|callee| has_body(callee)).map(|callee| &*callee.name));
        // An argument with no stated role, such as an arena, may select the allocator.
        let has_role = |index: usize| {
            let is_factor = |(size, count): (u32, Option<u32>)| [Some(size), count].contains(&index.try_into().ok());
            let parameter = &attributes.parameters[index];
            parameter.allocptr || parameter.allocalign || allocsize.is_some_and(is_factor)
        };
        let selectors = (0..arguments.len()).filter(|&index| !has_role(index) && !site.name.starts_with("_Z"));
        let selectors = selectors.flat_map(|index| &arguments[index]).filter(|lane| lane.provenance.is_some());
        let allocator = (site.allocator_family(), selectors.map(|lane| lane.bits).collect::<Vec<_>>());
        let does_nothing =
            old.filter(|_| kind.free).map_or(Term::FALSE, |index| t.is_zero(context.member(arguments[index][0].bits)));
        self.check_hidden_memory_attributes(Effect::when(
            t,
            attributes.function.memory.inaccessible,
            t.not(does_nothing),
        ));
        let mut defined =
            |index: usize| self.defined(&arguments[index], "", "an argument of the allocator is poison or undef")[0];
        let old = old.map(|index| (defined(index), &site.call.arguments[index]));
        let factors: Vec<_> = factors.into_iter().flatten().map(|index| defined(index as usize).bits).collect();
        let align = marked(|parameter| parameter.allocalign).map(|index| defined(index).bits);
        let old = old.map(|(lane, operand)| context.pointer(lane, self.type_of(operand)));
        if let Some(old) = old.filter(|_| !Permissions::of(attributes, site.call, self.function()).writes()) {
            self.ub(t.not(t.is_zero(old.address)), "memory", "freeing is a write, which the attributes rule out");
        }
        let others = (0..arguments.len()).filter(|&index| !has_role(index));
        let others = others.flat_map(|index| &arguments[index]).map(|lane| Lane::new(lane.bits, lane.poison)).collect();
        let freed = old.filter(|_| kind.free).map(|old| old.object);
        self.run.allocator_calls.push(AllocatorCall { reach: self.reach, name: site.name, freed, others });
        let released = old.map(|old| (t.and(self.reach, t.not(t.is_zero(old.address))), old.object));
        self.run.allocators.entry(allocator.clone()).or_default().extend(released);
        if kind.free {
            let object = old.map(|it| it.object).and_then(|it| t.as_u64(it)).and_then(allocation_index);
            self.change_allocator_state(object, t.not(does_nothing));
            self.allocator_effects(site, arguments, object)?;
            self.free(old.expect("a function that frees has an `allocptr`"))?;
            return self.poison_value(ty).map(Some);
        }

        // The C library aligns to two pointers. `allockind` alone promises nothing.
        let natural = if site.is_library(self.module) { u64::from(context.layout.width(ty)) / 4 } else { 1 };
        // LangRef allows an alignment that is no power of two, so long as the result is null.
        let is_invalid = align.map_or(Term::FALSE, |it| {
            t.or(t.is_zero(it), t.not(t.is_zero(t.bvand(it, t.sub(it, t.int(t.width(it), 1))))))
        });
        let (align, mask) = match align.map(|it| (t.as_u64(it).filter(|it| it.is_power_of_two()), it)) {
            None => (natural, None),
            Some((Some(align), _)) => (align, None),
            Some((None, align)) => (1, Some(t.sub(context.size(0), t.resize(align, context.address_width(), false)))),
        };
        if site.is_library(self.module) {
            self.approximate(
                is_invalid,
                "what the library makes of an alignment that is no power of two is not modelled",
            );
        }
        let (mut size, too_large) = self.object_size(&factors);
        // An allocator of the program's own may give more than was asked for. Rust's may not be relied on to.
        if factors.is_empty() || standard.is_none() && allocator.0 != "__rust_alloc" {
            self.approximate(t.bool(factors.is_empty()), "the allocator does not say how much it allocates");
            let given: Vec<_> = if factors.is_empty() {
                arguments.iter().flatten().map(|lane| context.member(lane.bits)).collect()
            } else {
                vec![size]
            };
            let name =
                format!("{}.size{:?}", site.title(), given.iter().map(|&bits| t.width(bits)).collect::<Vec<_>>());
            let width = context.address_width();
            let more = t.zext(context.observe(name, Role::Size, &given, Sort::Bv(width - 1)), width);
            let is_more = t.or(t.bool(factors.is_empty()), t.ult(size, more));
            self.approximate(is_more, "the allocator gives more than was asked for");
            size = t.ite(is_more, more, size);
        }
        let contents = match () {
            () if kind.zeroed => context.add_node(Node::Uniform(context.plain_byte(t.zero(8)))),
            () if kind.uninitialized || kind.realloc => self.uninitialised(),
            () => {
                self.approximate(Term::TRUE, "the allocator does not say what its memory holds");
                context.add_node(Node::Supplied(context.entry_step("allocator")))
            }
        };
        let request = Request {
            storage: Storage::Heap,
            name: self.result_name(),
            size,
            align,
            space: space_of(ty),
            contents,
            placement: None,
            mask,
        };
        let replaced = old.map(|old| self.resolve(old).object);
        let (pointer, fails) = self.reallocate(request, replaced, attributes.result.align.unwrap_or(1))?;
        let index = self.context.allocation_of(pointer).expect("the pointer is to the new allocation");
        self.change_allocator_state(Some(index), Term::TRUE);
        self.allocator_effects(site, arguments, Some(index))?;
        let mut fails = t.any([fails, too_large, is_invalid]);
        self.run.allocators.entry(allocator).or_default().push((self.reach, pointer.object));
        self.remark(fails, || "the allocation fails".into());
        self.state.memory.update_local(index, |local| local.alive = t.not(fails));
        if site.throws_on_failure() {
            self.ub(t.and(fails, t.bool(attributes.function.nounwind)), "nounwind", "the allocator fails, and throws");
            if context.analysis.has_landing_pads {
                let environment_step = context.entry_step("new");
                self.state.exception =
                    context.supplied(&environment_step, "exception", &context.exception_type(), true)?;
            }
            self.throw(t.and(fails, t.bool(!attributes.function.nounwind)), site.call.invoke)?;
            self.state.exception.clear();
            self.reach = t.and(self.reach, t.not(fails));
            self.state.memory.update_local(index, |local| local.alive = Term::TRUE);
            fails = Term::FALSE;
        }
        if kind.zeroed || kind.realloc {
            self.touch(pointer, t.ite(fails, context.size(0), size), true);
        }
        if let Some(old) = old {
            self.approximate(
                t.and(t.is_zero(size), t.not(t.is_zero(old.address))),
                "`realloc` to a size of zero is not modelled",
            );
            self.when(t.and(t.not(fails), t.not(t.is_zero(old.address))), |this| {
                let old = this.resolve(old);
                let held = context.by_extent(this.side, old.object, |_, size| size, |low, high| t.sub(high, low));
                this.check_callee_attributes(old, ir::Access::READ, Term::TRUE);
                this.transfer((pointer, 1), (old, 1), t.ite(t.ult(held, size), held, size))?;
                this.free(old)
            })?;
        }
        Ok(Some(vec![Lane::select(t, fails, self.zero_value(ty)?[0], self.lane_of(pointer))]))
    }

    /// An allocator writes memory that the module cannot see, unless the call is removed along with its `allocation`.
    fn change_allocator_state(&mut self, allocation: Option<usize>, when: Term) {
        if !self.is_removed(allocation) {
            self.state.hidden_writes = self.count(self.state.hidden_writes, when);
        }
    }

    /// Whether a call is about an allocation that the target does not make.
    pub(crate) fn is_removed(&self, allocation: Option<usize>) -> bool {
        allocation.is_some_and(|index| self.context.objects.borrow().place(Side::Target, index).is_none())
    }

    /// Frees a heap object, unless the pointer is null.
    fn free(&mut self, pointer: Pointer) -> Result<()> {
        let (t, context) = (self.t, self.context);
        self.when(t.not(t.is_zero(pointer.address)), |this| {
            let pointer = this.resolve(pointer);
            let object = pointer.object;
            this.ub(t.not(this.is_heap(object)), "", "the object is not on the heap");
            this.ub(t.not(this.is_alive(object)), "", "the object is already freed");
            let base = context.by_extent(this.side, object, |base, _| base, |low, _| low);
            this.ub(t.ne(base, pointer.address), "", "the pointer is not to the start of its object");
            this.touch(
                pointer,
                context.by_extent(this.side, object, |_, size| size, |low, high| t.sub(high, low)),
                true,
            );
            this.note_bypassing_free(this.noalias_write_mask(pointer.tags), |other| t.eq(other, object));
            this.note_ending(object);
            this.check_free_attributes(pointer, Term::TRUE, Term::FALSE);
            this.tell_free(object);
            this.check_callee_attributes(pointer, ir::Access::WRITE, Term::TRUE);
            let candidates = context.candidates(this.side, object);
            for index in candidates.allocations() {
                this.state.memory.update_local(index, |local| {
                    local.alive = t.and(local.alive, t.not(context.is_allocation(object, index)))
                });
            }
            if candidates.may_be_shared() {
                this.state.memory.life =
                    context.add_node(Node::Free { previous: this.state.memory.life, when: Term::TRUE, object });
            }
            this.check_protected()
        })
    }
}

/// The allocas of a function that start dead, because `llvm.lifetime.start` names them.
pub(crate) fn slots_with_lifetimes(function: &ir::Function) -> BTreeSet<ir::ValueId> {
    let slot = |instruction: &ir::Instruction| match &instruction.op {
        Op::Call(call) if call.callee_name().is_some_and(|name| name.starts_with("llvm.lifetime.start")) => {
            match call.arguments.last() {
                Some(Operand::Value(slot)) => Some(*slot),
                _ => None,
            }
        }
        _ => None,
    };
    function.instructions().filter_map(slot).collect()
}
