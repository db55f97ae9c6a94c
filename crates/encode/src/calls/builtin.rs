//! What a call site says of an intrinsic or an allocator, whose work the encoder does itself.

use llrefine_ir::{self as ir, Call, Captures, MemoryEffects, Op, Type, ValueAttributes};
use llrefine_smt::Term;

use crate::calls::library::known::known_attributes;
use crate::calls::permissions::Behaviour;
use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{Side, Value};

/// Whether an argument makes a promise that only a callee with a body or an environment is held to.
fn is_unchecked(it: &ValueAttributes) -> bool {
    it.returned || it.writable || it.dead_on_return || it.dead_on_unwind || !it.initializes.is_empty()
}

impl<'a> Encoder<'a, '_> {
    /// Holds the accesses from `first` on, which an intrinsic has just made, against the attributes of its call.
    pub(super) fn check_intrinsic_attributes(&mut self, site: &Site<'a>, first: usize, ty: &Type) {
        let (t, own, memory) = (self.t, &site.call.attributes, site.attributes.function.memory);
        let is_pointer = |&index: &usize| self.type_of(&site.call.arguments[index]).is_pointer();
        let pointers: Vec<_> = (0..site.call.arguments.len()).filter(is_pointer).collect();
        let accesses = self.run.accesses[first..].to_vec();
        for access in &accesses {
            // An intrinsic with two pointers writes through the first and reads through the second.
            let Some(&index) = (if access.writes { pointers.first() } else { pointers.last() }) else { continue };
            let is_scalar = matches!(self.type_of(&site.call.arguments[index]), Type::Ptr(_));
            let allowed = if is_scalar { memory.argument } else { memory.argument.or(memory.other) };
            let allowed = allowed.and(site.attributes.parameters[index].access);
            let matters = t.and(access.reach, t.not(self.context.is_constant(access.pointer.object)));
            if access.writes && !allowed.write || allowed == ir::Access::NONE {
                self.ub(matters, "", "it accesses memory in a way that the attributes of the call rule out");
            } else if !access.writes && !allowed.read {
                self.unchecked_obligation(matters, "a read by a call that is promised only to write is not modelled");
            }
        }
        if let [read, write] = &accesses[..]
            && pointers.len() == 2
            && own.parameters.iter().any(|it| it.noalias)
        {
            let overlap =
                t.and(write.reach, self.context.overlap((read.pointer, read.size), (write.pointer, write.size)));
            // `llvm.memcpy` is declared with `noalias`, and yet allows equal pointers.
            if site.intrinsic().is_some_and(|name| name.starts_with("memcpy")) {
                self.unchecked_new_attributes(site.call, overlap);
            } else {
                self.ub(overlap, "noalias", "memory that is modified is accessed both ways");
            }
        }
        let keeps_less = ty.is_pointer() && own.parameters.iter().any(|it| it.captures != Captures::default());
        let flags = &own.function;
        if keeps_less || own.result.noalias || flags.nocreateundeforpoison || own.parameters.iter().any(is_unchecked) {
            self.unchecked_new_attributes(site.call, Term::TRUE);
        }
    }

    /// An allocator of the program's own also does whatever else its attributes allow, unless the call is removed along with
    /// its `allocation`.
    pub fn allocator_effects(&mut self, site: &Site<'a>, arguments: &[Value], allocation: Option<usize>) -> Result<()> {
        let Some(family) = self.context.analysis.families.get(site.name) else { return Ok(()) };
        let does_more = [Behaviour::Reads, Behaviour::Writes, Behaviour::Unwinds]
            .into_iter()
            .any(|it| family.ever.allows(None, it));
        if !does_more || site.is_library(self.module) {
            return Ok(());
        }
        self.approximate(
            self.t.bool(family.has_changed_in_number()),
            "what else an allocator does is not modelled when calls to it come or go",
        );
        if self.is_removed(allocation) {
            return Ok(());
        }
        // The block and its size are modelled apart.
        let mut attributes = ir::Attributes { result: ValueAttributes::default(), ..(*site.attributes).clone() };
        attributes.function.allocsize = None;
        let plain = |(index, value): (usize, &Value)| {
            let is_block = value.iter().all(|it| it.provenance.is_none()) || attributes.parameters[index].allocptr;
            if is_block { self.zero_value(self.type_of(&site.call.arguments[index])) } else { Ok(value.clone()) }
        };
        let (arguments, step) = (arguments.iter().enumerate().map(plain).collect::<Result<_>>()?, self.step);
        self.call_environment(&Site { attributes: attributes.into(), ..*site }, arguments, &Type::Void)?;
        self.step = step;
        Ok(())
    }

    /// [`Self::check_intrinsic_attributes`] for an allocator.
    pub(super) fn check_allocator_attributes(&mut self, site: &Site<'a>) {
        let own = &site.call.attributes;
        let frees = site.attributes.parameters.iter().any(|it| it.allocptr);
        let restricts =
            |it: &ValueAttributes| is_unchecked(it) || it.nofree || it.nofreeobj || it.access != ir::Access::ANY;
        if own.function.memory != MemoryEffects::default()
            || frees && (own.function.nofree || own.parameters.iter().any(restricts))
        {
            self.unchecked_new_attributes(site.call, Term::TRUE);
        }
        // What the target says of an allocator must be what its standard or the source's declaration says.
        let nature = |it: &ir::Attributes| (it.function.allockind, it.function.allocsize);
        let source = self.context.subject(Side::Source).module;
        let declared = site.callee.and_then(|it| source.function(&it.name)).map(|it| nature(&it.attributes));
        let standard = site.callee.and_then(|it| known_attributes(self.module, it)).map(|it| nature(&it));
        let (kind, size) = nature(&site.attributes);
        let given = [declared, standard].into_iter().flatten();
        let is_given = given.clone().any(|it| it.0 == kind) && (size.is_none() || given.clone().any(|it| it.1 == size));
        if self.side == Side::Target && !is_given {
            if site.callee.map(|it| nature(&it.attributes)) == declared {
                self.unchecked_new_attributes(site.call, Term::TRUE);
            } else {
                self.unchecked_obligation(
                    Term::TRUE,
                    format!("a change to what @{} allocates is not modelled", site.name),
                );
            }
        }
    }

    /// An unchecked obligation, unless every call of the source's to that function has the same attributes.
    pub fn unchecked_new_attributes(&mut self, call: &Call, when: Term) {
        let calls = self.context.subject(Side::Source).function.instructions().filter_map(|it| match &it.op {
            Op::Call(other) if other.callee == call.callee => Some(other.attributes == call.attributes),
            _ => None,
        });
        if self.side == Side::Source || calls.reduce(|all, same| all && same) != Some(true) {
            let name = call.callee_name().unwrap_or_default();
            self.unchecked_obligation(when, format!("the attributes of the call to @{name} are not modelled"));
        }
    }
}
