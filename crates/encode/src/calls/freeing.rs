//! Objects that a callee or another thread frees.

use std::rc::Rc;

use llrefine_ir::Type;
use llrefine_semantics::Axis;
use llrefine_semantics::axes::nofree::Freeing;
use llrefine_smt::Term;

use super::environment::Visit;
use super::permissions::Behaviour;
use crate::encoder::Encoder;
use crate::memory::object::{self, TAG_WIDTH};
use crate::stop::Result;
use crate::tables::log::{Node, Reach};
use crate::tables::objects::Storage;
use crate::tables::symbols::EnvironmentStep;
use crate::{Lane, Pointer, Role, Side};

impl<'a> Encoder<'a, '_> {
    pub(super) fn free_during_call(
        &mut self,
        visit: &Visit<'a, '_>,
        frees: Vec<(Option<Term>, Term)>,
        synchronises: Term,
        before: &crate::Memory,
    ) -> Result<()> {
        let (t, context, site) = (self.t, self.context, visit.site);
        let mut by_thread = t.and(synchronises, context.does(&visit.environment_step, "thread_frees", Role::Rare));
        let mut allowed = "";
        if site.attributes.function.nofree && by_thread != Term::FALSE {
            let broken = context.reading.of(Axis::NOFREE).is_broken(t, Freeing::new(Term::FALSE, by_thread));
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
                let freed = t.and(by_thread, self.is_picked_to_free(&visit.environment_step, pointer.object));
                self.ub(
                    context.reading.of(Axis::NOFREE).is_broken(t, Freeing::new(Term::FALSE, freed)),
                    "nofree",
                    "another thread frees the object meanwhile",
                );
            }
        }
        let own = self.behaves(visit, None, Behaviour::Frees, "own");
        self.environment_frees(
            &visit.environment_step,
            &frees,
            own,
            by_thread,
            &format!("the call to {}{allowed}", site.title()),
        )?;
        for &(_, pointer) in visit.pointers.iter().filter(|it| site.attributes.parameters[it.0].nofree) {
            let was_private = |index| before.local(index).map_or(Term::FALSE, |it| t.and(it.alive, t.not(it.captured)));
            let was_exclusive = t.and(context.is_exclusive(pointer), context.is_alive(before.life, pointer.object));
            let was_private = t.or(self.for_allocation(pointer.object, was_private), was_exclusive);
            let freed = t.and(was_private, t.not(self.is_alive(pointer.object)));
            self.approximate(
                t.and(freed, t.not(by_thread)),
                "a free through a copy of a `nofree` argument is not modelled",
            );
        }
        self.check_freed(&protected);
        Ok(())
    }

    /// No counterexample may need a free, through another pointer, of the object of a parameter with one of these tags.
    pub fn note_bypassing_free(&mut self, tags: Term, is_freed: impl Fn(Term) -> Term) {
        for (guard, is_shielded) in self.guards_of(tags) {
            self.approximate(
                self.t.and(is_shielded, is_freed(guard.pointer.object)),
                "whether a free through another pointer breaks `noalias` is not modelled",
            );
        }
    }

    pub fn is_heap(&self, object: Term) -> Term {
        self.t.or(self.context.is_shared_heap(object), self.has_storage(object, &[Storage::Heap, Storage::Supplied]))
    }

    /// When an object is one that the environment would free at some step, and could.
    pub(super) fn is_picked_to_free(&self, environment_step: &EnvironmentStep, object: Term) -> Term {
        self.t.and(self.is_heap(object), self.context.picks_to_free(environment_step, object))
    }

    /// A callee or another thread frees what it can find, and it can find the pointers with the tags in `escaped`.
    pub(super) fn check_outside_frees(
        &mut self,
        environment_step: &EnvironmentStep,
        escaped: Term,
        by_callee: Term,
        by_thread: Term,
    ) {
        let t = self.t;
        self.check_free_attributes(self.some_pointer(object::PLAIN, t.zero(TAG_WIDTH)), by_callee, by_thread);
        // A parameter's promise is about its own object, and the pointers to it that the function has given away.
        for (guard, has_escaped) in self.guards_of(escaped).into_iter().filter(|it| it.0.attributes.nofree) {
            let is_gone = t.and(has_escaped, self.is_picked_to_free(environment_step, guard.pointer.object));
            let pointer = Pointer { tags: t.int(TAG_WIDTH, 1 << guard.tag), ..guard.pointer };
            self.check_free_attributes(pointer, t.and(is_gone, by_callee), t.and(is_gone, by_thread));
        }
    }

    /// The environment frees objects: the callee those in `frees` and, when `frees_captured` holds, the captured
    /// allocations; another thread any captured object.
    pub fn environment_frees(
        &mut self,
        environment_step: &EnvironmentStep,
        frees: &[(Option<Term>, Term)],
        frees_captured: Term,
        by_thread: Term,
        during: &str,
    ) -> Result<()> {
        let (t, context) = (self.t, self.context);
        let no_tags = t.zero(TAG_WIDTH);
        self.check_outside_frees(environment_step, self.state.writable_tags, Term::FALSE, by_thread);
        let reach = |&(object, writes): &(Option<Term>, Term)| Reach {
            object,
            writes,
            reads: Term::TRUE,
            noalias_mask: no_tags,
        };
        let reaches: Rc<[_]> =
            frees.iter().chain(&[(None, by_thread)]).filter(|(_, when)| *when != Term::FALSE).map(reach).collect();
        let life = self.state.memory.life;
        if !reaches.is_empty() {
            self.state.memory.life =
                context.add_node(Node::Clobber { previous: life, environment_step: environment_step.clone(), reaches });
        }
        let is_handed = |id| t.any(frees.iter().filter_map(|&(object, when)| Some(t.and(when, t.eq(object?, id)))));
        let mut victims = Vec::new();
        for (index, local) in self.state.memory.each_local().collect::<Vec<_>>() {
            let (id, allocation) = (context.allocation_id(index), context.allocation(self.side, index));
            let able = t.any([
                is_handed(id),
                t.and(local.captured_for_writing, frees_captured),
                t.and(local.captured_for_writing, by_thread),
            ]);
            if able == Term::FALSE || allocation.storage == Storage::Copy {
                continue;
            }
            let freed = t.all([able, local.alive, context.picks_to_free(environment_step, id)]);
            if allocation.is_heap() {
                self.state.memory.update_local(index, |local| local.alive = t.and(local.alive, t.not(freed)));
                victims.push((allocation.name, freed));
            } else if self.side == Side::Target {
                self.run.stack_frees.push((t.and(self.reach, freed), index, self.step));
            }
        }
        if self.state.memory.life != life {
            for (parameter, value) in context.subject(self.side).function.parameters().iter().zip(context.arguments()) {
                if let [Lane { provenance: Some(provenance), .. }] = value[..] {
                    let [before, after] =
                        [life, self.state.memory.life].map(|node| context.is_alive(node, provenance.object));
                    victims.push((parameter.name.clone(), t.and(before, t.not(after))));
                }
            }
            // Under `nofree` as well, no pointer that is based on the parameter can free it either.
            let guards = self.frames.iter().flat_map(|frame| &frame.guards);
            let sealed =
                guards.filter(|it| it.attributes.noalias && it.attributes.nofree).map(|it| 1_u128 << it.tag).sum();
            let after = self.state.memory.life;
            self.note_bypassing_free(t.bvor(self.noalias_write_mask(no_tags), t.int(TAG_WIDTH, sealed)), |object| {
                t.all([
                    context.is_alive(life, object),
                    t.not(context.is_alive(after, object)),
                    t.not(is_handed(object)),
                ])
            });
        }
        for (name, freed) in victims {
            self.remark(t.and(freed, by_thread), || format!("another thread frees {name} during {during}"));
            self.remark(t.and(freed, t.not(by_thread)), || format!("{name} is freed by {during}"));
        }
        self.check_protected()
    }
}
