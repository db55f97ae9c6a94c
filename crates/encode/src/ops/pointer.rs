//! `getelementptr`, and conversions between pointers and integers.

use llrefine_ir::{CastOp, Flags, GepStep, Op, Operand, Type};
use llrefine_smt::{Sort, Term};
use num_bigint::BigInt;

use crate::encoder::Encoder;
use crate::stop::Result;
use crate::value::space_of;
use crate::{ChoiceKind, Lane, PairContext, Pointer, Provenance, Role, Value};

pub(crate) const UNKNOWN_BASE: &str =
    "whether a pointer that is made from a number is based on an argument is not modelled";

impl PairContext<'_> {
    /// A pointer's address: its low bits, where pointers are wider than their indices.
    pub(crate) fn address_of(&self, lane: Lane, ty: &Type) -> Term {
        self.t.resize(lane.bits, self.layout.pointer(space_of(ty)).index_width, false)
    }

    /// The same pointer at another address.
    pub(crate) fn with_address(&self, lane: Lane, address: Term) -> Lane {
        let (t, width, low) = (self.t, self.t.width(lane.bits), self.t.width(address));
        Lane {
            bits: if low == width { address } else { t.concat(t.extract(lane.bits, width - 1, low), address) },
            ..lane
        }
    }
}

impl<'a> Encoder<'a, '_> {
    pub fn gep(
        &mut self,
        flags: Flags,
        base: &'a Operand,
        steps: &'a [GepStep],
        in_range: Option<&(BigInt, BigInt)>,
        ty: &Type,
    ) -> Result<Value> {
        let indices = steps.iter().filter_map(|step| match step {
            GepStep::Index { index, .. } => Some(index),
            GepStep::Field { .. } => None,
        });
        let operands = self.operand_list(std::iter::once(base).chain(indices))?;
        let is_scalable = steps.iter().any(|step| matches!(step, GepStep::Index { stride, .. } if stride.scalable));
        let (t, width) = (self.t, self.context.layout.pointer(space_of(ty)).index_width);
        let vscale = if is_scalable { t.resize(self.vscale(), width, false) } else { t.int(width, 1) };
        let lane = |position: usize| {
            let mut lanes = operands.iter().map(|operand| operand[position.min(operand.len() - 1)]);
            let base = lanes.next().expect("the base is the first operand");
            let step = |step: &GepStep| match *step {
                GepStep::Field { offset, zero } => {
                    (Lane::defined(t.int(8, (!zero).into())), t.int(width, offset.into()))
                }
                GepStep::Index { stride, .. } => {
                    let bytes = t.int(width, stride.bytes.into());
                    let stride = if stride.scalable { t.mul(bytes, vscale) } else { bytes };
                    (lanes.next().expect("each index is an operand"), stride)
                }
            };
            let offsets: Vec<_> = steps.iter().map(step).collect();
            let lane = self.offset_pointer(flags, base, &offsets, ty);
            in_range.into_iter().for_each(|range| self.note_range(steps, lane, ty, range));
            Ok(lane)
        };
        (0..ty.lanes().len()).map(lane).collect()
    }

    /// Adds each index, times its stride, to a pointer.
    pub fn offset_pointer(&mut self, flags: Flags, base: Lane, steps: &[(Lane, Term)], ty: &Type) -> Lane {
        let t = self.t;
        let mut address = self.context.address_of(base, ty);
        let width = t.width(address);
        let (mut total, mut addresses) = (t.zero(width), vec![address]);
        let (mut poison, mut moves, mut signed, mut unsigned) = (vec![base.poison], Vec::new(), Vec::new(), Vec::new());
        for &(index, stride) in steps {
            poison.push(index.poison);
            let count = t.resize(index.bits, width, true);
            let offset = t.mul(count, stride);
            let next = t.add(address, offset);
            let is_cut = |signed| {
                if t.width(index.bits) > width {
                    t.ne(t.resize(count, t.width(index.bits), signed), index.bits)
                } else {
                    Term::FALSE
                }
            };
            if flags.nusw {
                signed.extend([is_cut(true), t.smul_overflows(count, stride), t.sadd_overflows(total, offset)]);
                signed.push(t.xor(t.is_negative(offset), t.uadd_overflows(address, offset)));
            }
            if flags.nuw {
                unsigned.extend([is_cut(false), t.umul_overflows(count, stride), t.uadd_overflows(address, offset)]);
            }
            moves.push(t.not(t.is_zero(index.bits)));
            (total, address) = (t.add(total, offset), next);
            addresses.push(address);
        }
        let moves = t.any(moves);
        if flags.inbounds && moves != Term::FALSE {
            addresses.dedup();
            let pointers: Vec<_> =
                addresses.iter().map(|&at| self.context.pointer(self.context.with_address(base, at), ty)).collect();
            let outside = t.and(moves, t.not(self.are_in_bounds(&pointers)));
            poison.push(self.poison(outside, "inbounds", "the pointer is not within its object"));
        }
        poison.push(self.poison(t.any(signed), if flags.inbounds { "inbounds" } else { "nusw" }, "the address wraps"));
        poison.push(self.poison(t.any(unsigned), "nuw", "the address wraps as an unsigned number"));
        Lane { poison: t.any(poison), ..self.context.with_address(base, address) }
    }

    /// What `icmp` compares: an integer, or a pointer's address.
    pub fn compared_bits(&mut self, lane: Lane, tests_for_null: bool, ty: &Type) -> Term {
        let Some(provenance) = lane.provenance else { return lane.bits };
        self.run.observed_addresses.insert((space_of(ty), self.context.member(lane.bits)));
        self.observe_ranges(provenance.object);
        let address = self.context.address_of(lane, ty);
        if tests_for_null {
            self.observe_nullness(provenance, self.context.pointer(self.context.member_of(&[lane])[0], ty).address);
        } else {
            self.observe_address(provenance);
        }
        address
    }

    pub fn pointer_to_integer(&mut self, lane: Lane, from: &Type, exposes: bool, width: u32) -> Lane {
        let provenance = lane.provenance.expect("the operand is a pointer");
        self.run.observed_addresses.insert((space_of(from), self.context.member(lane.bits)));
        self.observe_address(provenance);
        self.observe_ranges(provenance.object);
        let mut bits = if exposes { lane.bits } else { self.context.address_of(lane, from) };
        if self.context.layout.pointer(space_of(from)).non_integral {
            self.approximate(Term::TRUE, "the integer value of a non-integral pointer is not modelled");
            // It may be another each time.
            bits = self.t.bvxor(bits, self.choose(ChoiceKind::Other, bits, self.t.zero(self.t.width(bits))));
        }
        self.note_restricted_cast(lane, provenance, exposes);
        if exposes {
            self.expose(provenance);
            self.note_number(bits, provenance);
            for (guard, based) in self.guards_of(self.context.member(provenance.tags)) {
                if self.side == crate::Side::Source && !guard.attributes.captures.other.address {
                    let based = self.t.and(based, self.t.not(lane.poison));
                    self.approximate(based, "whether `ptrtoint` breaks `captures` is not modelled");
                }
            }
        }
        Lane::new(self.t.resize(bits, width, false), lane.poison)
    }

    pub fn integer_to_pointer(&mut self, operand: &'a Operand, value: &[Lane], ty: &Type) -> Result<Value> {
        let (t, width) = (self.t, self.context.layout.width(ty.scalar()));
        let provenance = Some(self.context.any_provenance());
        let lane = |lane: &Lane| Lane { bits: t.resize(lane.bits, width, false), poison: lane.poison, provenance };
        let mut forged: Value = value.iter().map(lane).collect();
        // LangRef bases the result on every pointer that has gone into the integer, by way of an index too.
        if let Some(Op::Cast { op: CastOp::PtrToInt, value: pointer, .. }) = self.definition(operand)
            && self.type_of(pointer) == ty
            && t.width(value[0].bits) >= width
            && self.frame().nest.loops.is_empty()
        {
            let original = self.operand(pointer)?;
            if self.has_one_origin(pointer) {
                return Ok(original);
            }
            for (lane, old) in forged.iter_mut().zip(original) {
                let own = self.context.pointer(self.context.member_of(&[old])[0], ty.scalar());
                lane.provenance = provenance.map(|it| Provenance { tags: own.tags, ..it });
                if self.side == crate::Side::Source {
                    let is_inside = self.is_dereferenceable(own, self.context.size(1));
                    let strays = t.and(t.not(old.poison), t.or(self.ill_defined(&[old]), t.not(is_inside)));
                    let why =
                        "which other pointers have gone into one that is cast to an integer and back is not modelled";
                    self.approximate(strays, why);
                }
            }
        }
        Ok(self.based_on_exposed(self.with_origins(forged, ty), ty))
    }

    /// A pointer has become this number.
    pub fn note_number(&mut self, bits: Term, provenance: Provenance) {
        self.numbered.insert(self.context.member(bits), self.context.member(provenance.object));
    }

    /// Where objects overlap, the address does not say which one a pointer that is made from a number is in.
    /// The very number that a pointer became leads back to that pointer's.
    pub fn with_origins(&self, mut value: Value, ty: &Type) -> Value {
        let (t, context) = (self.t, self.context);
        for (lane, ty) in value.iter_mut().zip(ty.lanes()).filter(|it| it.1.is_pointer() && !self.numbered.is_empty()) {
            let Some(&object) = self.numbered.get(&context.member(lane.bits)) else { continue };
            let forged = context.pointer(context.member_of(&[*lane])[0], ty);
            let leads_back = t.all([
                context.objects_may_overlap(),
                context.is_object(forged.object, crate::memory::object::ANY),
                context.is_shared(object),
                context.contains(self.side, Pointer { object, ..forged }, context.size(0), true),
            ]);
            lane.provenance =
                lane.provenance.map(|it| Provenance { object: t.ite(leads_back, object, it.object), ..it });
        }
        value
    }

    /// Whether a pointer is a fixed distance from a slot or a symbol, so that no other pointer has gone into it.
    fn has_one_origin(&self, pointer: &'a Operand) -> bool {
        match self.definition(pointer) {
            Some(Op::Alloca { .. }) => true,
            Some(op @ Op::Gep { base, .. }) => {
                op.operands()[1..].iter().all(|it| crate::classify::number(it).is_some()) && self.has_one_origin(base)
            }
            _ => matches!(pointer, Operand::Constant(it) if matches!(it.kind, llrefine_ir::ConstantKind::Global(_))),
        }
    }

    /// A pointer that is made from a number may be based on any parameter that has been exposed.
    pub fn based_on_exposed(&mut self, mut value: Value, ty: &Type) -> Value {
        let (t, context, exposed) = (self.t, self.context, self.state.exposed_tags);
        for (lane, _) in value.iter_mut().zip(ty.lanes()).filter(|it| it.1.is_pointer() && t.as_u64(exposed) != Some(0))
        {
            let Some(Provenance { object, tags }) = &mut lane.provenance else { continue };
            let name = format!("inttoptr{}.tags", t.width(lane.bits));
            let some =
                t.bvand(exposed, context.observe(name, Role::Rare, &[context.member(lane.bits)], t.sort(exposed)));
            let is_forged = context.is_object(*object, crate::memory::object::ANY);
            let is_open = t.and(is_forged, t.not(t.is_zero(t.bvand(exposed, t.bvnot(*tags)))));
            self.approximate(context.member(is_open), UNKNOWN_BASE);
            *tags = t.ite(is_forged, t.bvor(*tags, some), *tags);
        }
        value
    }

    /// The operation that computes an operand.
    pub fn definition(&self, operand: &'a Operand) -> Option<&'a Op> {
        match operand {
            Operand::Constant(constant) => match &constant.kind {
                llrefine_ir::ConstantKind::Expression(op) => Some(op),
                _ => None,
            },
            Operand::Value(id) => {
                let block = &self.function().blocks[self.frame().nest.defined_in[id.0]?.0];
                block.instructions.iter().find(|instruction| instruction.result == Some(*id)).map(|found| &found.op)
            }
        }
    }

    /// The result points to the same memory. Its numbering is the target's affair.
    pub fn change_address_space(&mut self, lane: Lane, from: &Type, to: &Type) -> Lane {
        let (t, width) = (self.t, self.context.layout.width(to.scalar()));
        self.run.casts_address_spaces = true;
        self.approximate(Term::TRUE, "the effect of `addrspacecast` on an address is not modelled");
        let Provenance { object, .. } = lane.provenance.expect("the operand is a pointer");
        let name = format!("addrspacecast.{}.{}", space_of(from), space_of(to));
        let renumbered = self.context.observe(name, Role::Address, &[self.context.member(lane.bits)], Sort::Bv(width));
        let bits = t.ite(self.context.has_no_object(object), renumbered, t.resize(lane.bits, width, false));
        Lane { bits, ..lane }
    }
}
