//! How a call whose body is not run ends.

use llrefine_ir::Type;
use llrefine_smt::{Sort, Term};

use super::environment::Visit;
use super::permissions::Behaviour;
use crate::encoder::Encoder;
use crate::memory::allocation::Request;
use crate::memory::object::TAG_WIDTH;
use crate::stop::Result;
use crate::tables::log::Node;
use crate::tables::objects::Storage;
use crate::value::{select, space_of};
use crate::{Lane, Pointer, Role, Value};

impl<'a> Encoder<'a, '_> {
    /// Unwinding, never returning, and the result.
    pub(super) fn finish_call(
        &mut self,
        visit: &Visit<'a, '_>,
        returnable: Vec<(Pointer, Term)>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Value> {
        let (t, context, site) = (self.t, self.context, visit.site);
        let diverges = self.behaves(visit, None, Behaviour::Diverges, "");
        let unwinds = self.behaves(visit, None, Behaviour::Unwinds, "");
        self.remark(diverges, || format!("the call to {} does not return", site.title()));
        self.remark(unwinds, || format!("the call to {} unwinds", site.title()));
        self.diverge(diverges);
        if unwinds != Term::FALSE && context.analysis.has_landing_pads {
            self.state.exception =
                context.supplied(&visit.environment_step, "exception", &context.exception_type(), true)?;
        }
        self.throw(unwinds, site.call.invoke)?;
        self.state.exception.clear();
        self.reach = t.all([self.reach, t.not(diverges), t.not(unwinds)]);

        // A `returned` on any call of the callee makes it a question whether the result is that argument.
        let mut returned = Vec::new();
        for (index, operand) in site.call.arguments.iter().enumerate() {
            let is_promised = !visit.own.allows(Some(index), Behaviour::Strays);
            let own = self.type_of(operand);
            if is_promised || own == ty && !visit.family.always.allows(Some(index), Behaviour::Strays) {
                let strays = self.behaves(visit, Some(index), Behaviour::Strays, "");
                let value = match own != ty && !ty.is_pointer() {
                    true => context.regroup(&arguments[index], context.layout.width(ty.scalar())),
                    false => arguments[index].clone(),
                };
                if is_promised {
                    return Ok(value);
                }
                returned.push((strays, value));
            }
        }
        let value = self.supplied_result(visit, returnable, arguments, ty)?;
        if let Some((pointer, size)) = self.sized_result(visit, arguments, &value, ty) {
            self.sized_results.push((pointer, size));
        }
        if site.attributes.function.nocreateundeforpoison && site.intrinsic().is_none() {
            let is_open = |lanes: &[Lane]| t.any(lanes.iter().map(|it| t.or(it.poison, context.has_undef(&[it.bits]))));
            let why = "that a `nocreateundeforpoison` callee gives a defined result is not modelled";
            self.approximate(t.and(is_open(&value), t.not(is_open(&arguments.concat()))), why);
        }
        let alignment = site.attributes.parameters.iter().position(|it| it.allocalign).map(|index| arguments[index][0]);
        if let (Some(align), &[lane @ Lane { provenance: Some(_), .. }]) = (alignment, &value[..]) {
            let wanted = t.resize(align.bits, t.width(lane.bits), false);
            let low = t.sub(wanted, t.int(t.width(lane.bits), 1));
            // Only null has an alignment that is not a power of two.
            let fits = t.or(t.is_zero(lane.bits), t.is_zero(t.bvand(t.bvor(lane.bits, wanted), low)));
            let is_misaligned = t.all([t.not(lane.poison), t.not(align.poison), t.not(fits)]);
            self.ub(is_misaligned, "allocalign", "the result does not have the alignment asked for");
        }
        Ok(returned.iter().fold(value, |value, (strays, argument)| select(t, *strays, &value, argument)))
    }

    fn supplied_result(
        &mut self,
        visit: &Visit<'a, '_>,
        returnable: Vec<(Pointer, Term)>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Value> {
        let (t, context, site) = (self.t, self.context, visit.site);
        if matches!(ty, Type::Ptr(_)) && !visit.family.ever.allows(None, Behaviour::Aliases) {
            let value = self.fresh_result(visit, ty)?;
            self.check_result_size(visit, arguments, &value, ty);
            return Ok(value);
        }
        if site.attributes.result.noalias {
            self.unchecked_obligation(
                Term::TRUE,
                "a `noalias` result is not modelled unless every call to the function has one",
            );
        }
        let mut environment_step = visit.environment_step.clone();
        let mut known = environment_step.known.to_vec();
        for &(pointer, when) in &returnable {
            environment_step.tags = t.bvor(environment_step.tags, t.ite(when, pointer.tags, t.zero(TAG_WIDTH)));
            let allocations = context.candidates(self.side, pointer.object);
            known.extend(
                allocations
                    .allocations()
                    .map(|index| (index, t.and(when, context.is_allocation(pointer.object, index)))),
            );
        }
        environment_step.known = known.into();
        let value = context.supplied(
            &environment_step,
            "result",
            ty,
            site.callee.is_some_and(|it| it.attributes.function.allocsize.is_some()),
        )?;
        self.note_read_only_copies(&value);
        for (&(index, _), (pointer, when)) in visit.pointers.iter().zip(returnable) {
            self.expose_through(pointer, when, site.returns_read_only(index), &value);
        }
        self.check_result_size(visit, arguments, &value, ty);
        Ok(value)
    }

    /// A callee that writes only hidden memory or its arguments may still hand out a new object, with whatever it knows.
    pub(super) fn note_boxing(&mut self, visit: &Visit<'a, '_>, ty: &Type) {
        let (t, allows) = (self.t, |argument, behaviour| visit.own.allows(argument, behaviour));
        let hands_out = ty.holds_pointer() && allows(None, Behaviour::Aliases)
            || visit.pointers.iter().any(|it| allows(Some(it.0), Behaviour::Writes));
        let is_known = visit.site.intrinsic().is_some() || visit.site.is_library(self.module);
        if hands_out && !is_known && allows(None, Behaviour::WritesHidden) && !allows(None, Behaviour::Writes) {
            let captured = self.state.memory.each_local().map(|(_, local)| local.captured);
            let knows = t.any(captured.chain([t.not(t.is_zero(self.state.escaped_tags))]));
            self.has_boxed = t.or(self.has_boxed, t.and(self.reach, knows));
        }
    }

    /// Pointers are read from an object, which may be one that such a callee has made.
    pub fn unchecked_if_boxed(&mut self, object: Term) {
        let (t, context) = (self.t, self.context);
        if self.has_boxed != Term::FALSE && t.as_u64(object).is_none() {
            let is_boxed = t.all([self.has_boxed, context.is_shared(object), context.is_no_argument(object)]);
            self.unchecked_obligation(is_boxed, "a pointer that a callee leaves in a new object is not modelled");
        }
    }

    fn check_result_size(&mut self, visit: &Visit<'a, '_>, arguments: &[Value], value: &[Lane], ty: &Type) {
        if let Some((pointer, size)) = self.sized_result(visit, arguments, value, ty) {
            let holds = self.t.or(self.t.is_zero(pointer.address), self.is_dereferenceable(pointer, size));
            self.ub(self.t.not(holds), "allocsize", "the result does not point to that many bytes");
        }
    }

    /// The result of an `allocsize` call, and the size that its arguments give.
    fn sized_result(
        &self,
        visit: &Visit<'a, '_>,
        arguments: &[Value],
        value: &[Lane],
        ty: &Type,
    ) -> Option<(Pointer, Term)> {
        let (size, count) = visit.site.attributes.function.allocsize?;
        let &[lane @ Lane { provenance: Some(_), .. }] = value else { return None };
        let factors: Vec<_> = [size].into_iter().chain(count).map(|index| arguments[index as usize][0].bits).collect();
        Some((self.context.pointer(lane, ty), self.object_size(&factors).0))
    }

    /// A `noalias` result: null, or an object that nothing else points to.
    fn fresh_result(&mut self, visit: &Visit<'a, '_>, ty: &Type) -> Result<Value> {
        let (t, context) = (self.t, self.context);
        let width = context.address_width();
        let supplied =
            |aspect, role, width| context.outcome(&visit.environment_step, aspect, role, &[], Sort::Bv(width));
        let (size, placement) =
            (t.zext(supplied("size", Role::Size, width - 1), width), Some(supplied("address", Role::Placement, width)));
        let contents = context.add_node(Node::Supplied(visit.environment_step.clone()));
        let request = Request {
            storage: Storage::Supplied,
            name: self.result_name(),
            size,
            align: 1,
            space: space_of(ty),
            contents,
            placement,
            mask: None,
        };
        let (pointer, _) = self.allocate(request)?;
        // The object may have a header before the place that the result points to.
        let header = t.zext(supplied("header", Role::Size, width - 1), width);
        let has_header = t.and(context.does(&visit.environment_step, "has_header", Role::Rare), t.ule(header, size));
        let pointer = pointer.plus(t, t.ite(has_header, header, t.zero(width)));
        let is_null = context.does(&visit.environment_step, "null", Role::Rare);
        let poison = if context.settings.poison_inputs {
            context.does(&visit.environment_step, "result0.poison", Role::Poison)
        } else {
            Term::FALSE
        };
        Ok(vec![Lane::select(t, is_null, self.zero_value(ty)?[0], self.lane_of(pointer)).or_poison(t, poison)])
    }
}
