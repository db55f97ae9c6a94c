//! Intrinsics that touch memory or control, and the way to the others.

use llrefine_ir::{Bundle, Op, Operand, Type};
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::{Result, unsupported};
use crate::tables::objects::Storage;
use crate::{Lane, Value};

/// Whether a function is an intrinsic that means more than a call with its attributes.
pub(super) fn is_approximated(name: &str) -> bool {
    name.strip_prefix("llvm.").is_some_and(|name| !matches!(name, "trap" | "ubsantrap" | "debugtrap" | "sideeffect"))
}

/// Whether a missing `align` may stand for more than 1, as it stands for the ABI alignment on `llvm.vp.load`.
pub(super) fn may_assume_alignment(intrinsic: &str) -> bool {
    !matches!(intrinsic, "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline")
}

/// Whether a call to an intrinsic need not have the convention of its declaration. On these it describes the call that
/// the intrinsic makes in turn, or the registers that survive that call.
pub(super) fn takes_any_convention(intrinsic: &str) -> bool {
    let wrappers = [
        "experimental.gc.",
        "experimental.patchpoint",
        "experimental.guard",
        "experimental.deoptimize",
        "amdgcn.cs.chain",
        "amdgcn.call.whole.wave",
    ];
    wrappers.iter().any(|wrapper| intrinsic.starts_with(wrapper))
}

impl<'a> Encoder<'a, '_> {
    /// The result of an intrinsic, or `None` if it is not modelled.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        site: &Site<'a>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Option<Value>> {
        if let Some(value) = self.integer_intrinsic(name, arguments, ty)? {
            return Ok(Some(value));
        }
        if let Some(value) = self.float_intrinsic(name, site, arguments, ty)? {
            return Ok(Some(value));
        }
        // The rest may move floats, and their flags then apply to each lane of the result.
        let value = self.other_intrinsic(name, site, arguments, ty)?;
        value.map(|value| self.fast_math_result(site.call.fast_math, ty, value)).transpose()
    }

    fn other_intrinsic(
        &mut self,
        name: &str,
        site: &Site<'a>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Option<Value>> {
        let t = self.t;
        for family in [Self::masked_access, Self::matrix_intrinsic, Self::hint] {
            if let Some(value) = family(self, name, site, arguments, ty)? {
                return Ok(Some(value));
            }
        }
        if let Some(value) =
            self.vector_intrinsic(name, arguments, ty)?.or_else(|| self.x86_intrinsic(name, arguments, ty))
        {
            return Ok(Some(value));
        }
        // These differ from the plain ones in what a racing thread may see, and in needing whole elements.
        let (name, is_atomic) = name.strip_suffix(".element.unordered.atomic").map_or((name, false), |it| (it, true));
        if is_atomic {
            let length = self.context.member(arguments[2][0].bits);
            let rest = t.urem(length, t.resize(arguments[3][0].bits, t.width(length), false));
            self.ub(t.not(t.is_zero(rest)), "", "the length is not a multiple of the element size");
        }
        let pointer = |this: &Self, index: usize| (arguments[index][0], this.type_of(&site.call.arguments[index]));
        let align = |index: usize| site.attributes.parameters[index].align.unwrap_or(1);
        let is_volatile = || !is_atomic && t.as_u64(arguments[3][0].bits) != Some(0);
        match name {
            "assume" => {
                let holds = t.to_bool(self.defined(&arguments[0], "", "the assumption is poison or undef")[0].bits);
                self.ub(t.not(holds), "", "the assumption is false");
                site.call.bundles.iter().try_for_each(|bundle| self.assume_bundle(bundle))?;
            }
            "expect" | "expect.with.probability" | "ssa.copy" | "annotation" => return Ok(Some(arguments[0].clone())),
            "donothing" | "prefetch" | "var.annotation" | "pseudoprobe" | "fake.use" | "dbg.declare" | "dbg.value"
            | "dbg.label" | "dbg.assign" => {}
            "experimental.noalias.scope.decl" => self.declare_scopes(),
            "lifetime.start" | "lifetime.end" => {
                self.set_lifetime(arguments[arguments.len() - 1][0], name == "lifetime.start")?
            }
            "memcpy" | "memcpy.inline" | "memmove" if !is_volatile() => {
                self.with_length(arguments[2][0], [pointer(self, 0), pointer(self, 1)], |this, size, [to, from]| {
                    this.copy((to, align(0)), (from, align(1)), size, name == "memmove")
                })?;
            }
            "memset" | "memset.inline" if !is_volatile() => {
                self.with_length(arguments[2][0], [pointer(self, 0)], |this, size, [to]| {
                    this.fill((to, align(0)), arguments[1][0], size);
                    Ok(())
                })?
            }
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => {
                self.check_volatile_attributes();
                if self.context.reading.of(Axis::VOLATILE).any_may_trap() {
                    self.may_trap(&self.thread_step(self.state.events), &format!("volatile {name}"));
                }
                if !name.starts_with("memset") {
                    arguments[..2].iter().filter_map(|it| it[0].provenance).for_each(|it| self.capture_by_volatile(it));
                    return Ok(None);
                }
                let memory = self.state.memory.clone();
                self.call_environment(site, arguments.to_vec(), ty)?;
                self.state.memory = memory;
                self.with_length(arguments[2][0], [pointer(self, 0)], |this, size, [to]| {
                    let (to, is_valid) = this.note_volatile(to, size, this.state.events);
                    this.when(is_valid, |this| {
                        this.fill((to, align(0)), arguments[1][0], size);
                        Ok(())
                    })
                })?;
            }
            "ptrmask" => {
                let mask = |(pointer, mask): (&Lane, &Lane)| {
                    self.context
                        .with_address(*pointer, t.bvand(self.context.address_of(*pointer, ty), mask.bits))
                        .or_poison(t, mask.poison)
                };
                return Ok(Some(arguments[0].iter().zip(&arguments[1]).map(mask).collect()));
            }
            "load.relative" => {
                let (base, context) =
                    (self.defined(&arguments[0], "", "the pointer is poison or undef")[0], self.context);
                let offset = self.defined(&arguments[1], "", "the offset is poison or undef")[0].bits;
                let at = context.pointer(base, ty).plus(t, t.resize(offset, context.address_width(), true));
                let relative = self.read_value(at, &Type::Int(32), 1)?[0];
                self.approximate(Term::TRUE, "a relative pointer is taken to reach its target and any other object");
                let bits = t.add(base.bits, t.resize(relative.bits, t.width(base.bits), true));
                return Ok(Some(vec![Lane {
                    bits,
                    poison: relative.poison,
                    provenance: Some(context.any_provenance()),
                }]));
            }
            "returnaddress" | "addressofreturnaddress" | "frameaddress" | "sponentry" if self.frames.len() > 1 => {
                self.run.unchecked_obligations.push((self.reach, format!("`llvm.{name}` in a callee is not modelled")));
                return Ok(None);
            }
            "threadlocal.address" => return Ok(Some(arguments[0].clone())),
            "stacksave" => {
                let slots = self.frame().stack.len();
                self.note_saved_stack();
                return Ok(Some(vec![Lane {
                    bits: t.add(
                        self.stack_base(self.context.layout.width(ty)),
                        t.int(self.context.layout.width(ty), slots as u128),
                    ),
                    ..self.zero_value(ty)?[0]
                }]));
            }
            "stackrestore" => self.restore_stack(arguments[0][0])?,
            _ => return Ok(None),
        }
        Ok(Some(Vec::new()))
    }

    fn stack_base(&self, width: u32) -> Term {
        self.context.observe("entry.stack".into(), crate::Role::Integer, &[], llrefine_smt::Sort::Bv(width))
    }

    /// The value of a saved stack pointer is the target machine's affair, so no counterexample may rest on it.
    fn note_saved_stack(&mut self) {
        let Some(saved) = self.instruction().and_then(|it| it.result).map(Operand::Value) else { return };
        let looks_at_it = |op: &Op| match op {
            Op::Call(call) if call.callee_name().is_some_and(|name| name.starts_with("llvm.stackrestore")) => false,
            op => op.operands().contains(&&saved),
        };
        if self.function().instructions().any(|it| looks_at_it(&it.op)) {
            self.approximate(Term::TRUE, "the value of `llvm.stacksave` is not modelled");
        }
    }

    /// `llvm.stacksave` gives an unknown base plus the number of slots so far, and restoring it releases the later ones.
    fn restore_stack(&mut self, saved: Lane) -> Result<()> {
        let t = self.t;
        let saved = self.defined(&[saved], "", "the saved stack pointer is poison or undef")[0];
        let count = t.sub(saved.bits, self.stack_base(t.width(saved.bits)));
        for (position, slot) in self.frame().stack.clone().into_iter().enumerate() {
            if self.context.allocation(self.side, slot).storage == Storage::Stack {
                let kept = t.ult(t.int(t.width(saved.bits), position as u128), count);
                self.state.memory.update_local(slot, |local| {
                    local.alive = t.and(local.alive, kept);
                    local.released = t.or(local.released, t.not(kept));
                });
            }
        }
        Ok(())
    }

    fn assume_bundle(&mut self, bundle: &'a Bundle) -> Result<()> {
        let (t, context) = (self.t, self.context);
        if matches!(&*bundle.tag, "ignore" | "cold") {
            return Ok(());
        }
        let operands = self.operand_list(&bundle.operands)?;
        let operands: Vec<_> = operands
            .iter()
            .map(|value| self.defined(value, "", "an operand of the assumption is poison or undef"))
            .collect();
        let pointer = |index: usize| context.pointer(operands[index][0], self.type_of(&bundle.operands[index]));
        let is_pointer = operands.first().is_some_and(|value| matches!(value[..], [Lane { provenance: Some(_), .. }]));
        let number = |index: usize| {
            operands.get(index).map_or(context.size(0), |value| t.resize(value[0].bits, context.address_width(), false))
        };
        let holds = match &*bundle.tag {
            "noundef" => Term::TRUE,
            "nonnull" if is_pointer => t.not(t.is_zero(pointer(0).address)),
            "align" if is_pointer => {
                let (address, mask) = (t.sub(pointer(0).address, number(2)), t.sub(number(1), context.size(1)));
                let is_power = t.and(t.not(t.is_zero(number(1))), t.is_zero(t.bvand(number(1), mask)));
                t.is_zero(t.ite(is_power, t.bvand(address, mask), address))
            }
            "dereferenceable" | "dereferenceable_or_null" if is_pointer => {
                let (pointer, or_null) = (pointer(0), t.bool(bundle.tag.ends_with("null")));
                t.any([
                    t.is_zero(number(1)),
                    t.and(or_null, t.is_zero(pointer.address)),
                    self.is_present(pointer, number(1)),
                ])
            }
            "separate_storage" if is_pointer => {
                t.or(t.ne(pointer(0).object, pointer(1).object), context.has_no_object(pointer(0).object))
            }
            tag => return unsupported(format!("the assume bundle \"{tag}\"")),
        };
        self.ub(t.not(holds), "", "the assumption is false");
        Ok(())
    }
}
