//! `call` and `invoke`: finding the callee, entering it and coming back.

mod attributes;
mod condition;
mod external;
mod frees;
pub(crate) mod site;

use llrefine_ir::{Call, Callee, ConstantKind, Function, Instruction, Linkage, Operand, Type};

use crate::bits::{low64, small};
use crate::host::Familiarity;
use crate::instructions::control::Flow;
use crate::machine::{Frame, Machine};
use crate::memory::objects::{Kind, Object};
use crate::stop::{Result, cause, undefined, unmodelled};
use crate::value::{Scalar, Value};
use site::CallSite;

impl<'m> Machine<'m, '_> {
    pub fn call(&mut self, instruction: &'m Instruction, call: &'m Call, ty: &'m Type) -> Result<Flow> {
        let (index, address) = self.callee(instruction, call)?;
        let callee = index.map(|index| &self.module.functions[index]);
        let arguments = call.arguments.iter().map(|it| self.operand(it)).collect::<Result<_>>()?;
        let mut site = CallSite { instruction, call, callee, ty, arguments };
        if let Some(function) = callee {
            self.check_signature(call, function, ty)?;
        }
        let intrinsic = callee.and_then(|it| it.intrinsic.as_deref());
        if !call.bundles.is_empty() && intrinsic != Some("assume") {
            return unmodelled("an operand bundle");
        }
        if self.constrain_arguments(&mut site)? {
            let poison = self.poison(cause("", "an argument breaks its attribute, so the call is skipped"));
            return self.resume_caller(call, Value::from_elem(poison, self.lanes(ty)?.len()));
        }
        if let Some(name) = intrinsic {
            // Its declaration has `noalias`, and yet allows equal ranges, which is the only overlap that it allows.
            if name.starts_with("memcpy")
                && call.attributes.parameters.iter().any(|it| it.noalias)
                && site.scalar(0).bits == site.scalar(1).bits
            {
                self.doubt("`noalias` on a copy in place")?;
                let len = self.length(site.scalar(2))?;
                self.copy_bytes(site.scalar(0), site.scalar(1), len, false)?;
                return self.resume_caller(call, Value::new());
            }
            return self.call_builtin(site, [&call.attributes; 2], |this, site| this.intrinsic(name, site));
        }
        let is_ours = |(value, attributes): (&Value, &llrefine_ir::ValueAttributes)| {
            attributes.byval.is_none()
                && value.iter().any(|it| self.frame.slots.binary_search(&it.provenance.object).is_ok())
        };
        // "The callee does not access allocas from the caller."
        if call.tail && site.arguments.iter().zip(&call.attributes.parameters).any(is_ours) {
            self.doubt("a stack slot that is passed to a tail call")?;
        }
        let Some((index, function)) = index.zip(callee) else { return self.call_external(site, address) };
        let is_replaceable = function.linkage == Linkage::Interposable && self.world.is_some();
        if !function.is_definition() || is_replaceable {
            return self.call_declared(site, function);
        }
        if self.world.is_some() {
            if self.host.familiarity(&function.name) != Familiarity::Unknown {
                return unmodelled(format!("a definition of the library function @{}", function.name));
            }
            if site.attributes().iter().any(|it| it.function.allockind.is_some() || it.result.noalias) {
                self.doubt("a defined allocator")?;
            }
        }
        self.push(small(index), Some((instruction, call)), site.arguments)?;
        Ok(Flow::Entered)
    }

    /// The callee's position in the module, unless it is foreign, and its address.
    fn callee(&mut self, instruction: &'m Instruction, call: &'m Call) -> Result<(Option<usize>, u64)> {
        let Callee::Pointer(operand) = &call.callee else { return unmodelled("inline assembly") };
        if let Some(name) = call.callee_name().filter(|name| name.starts_with("llvm.")) {
            return match self.module.function_index.get(name) {
                Some(&index) if self.module.functions[index].intrinsic.is_some() => Ok((Some(index), 0)),
                _ => unmodelled(format!("@{name}")),
            };
        }
        let pointer = self.scalar(operand)?;
        let pointer = self.decisive(&pointer, cause("", "the callee is poison or undef"))?;
        let pointer = self.resolve(pointer)?;
        let found = match self.memory.object(pointer.provenance) {
            Some(object) if object.kind == Kind::Foreign => None,
            Some(&Object { kind: Kind::Function(index), base, .. }) if u128::from(base) == pointer.bits => Some(index),
            None if pointer.bits == 0 && !self.is_null_valid(self.type_of(operand)) => {
                return undefined("", "the callee is null");
            }
            _ if self.world.is_none() => return undefined("", "the callee is not a function"),
            _ => return unmodelled("a call of something other than a function"),
        };
        let listed = instruction.metadata.as_deref().map_or(&[][..], |it| &it.callees);
        let is_found = |it: &llrefine_ir::Constant| matches!(&it.kind, ConstantKind::Global(name) if self.module.function_index.get(name).copied() == found);
        if !listed.is_empty() && !listed.iter().any(|it| is_found(it)) {
            if found.is_none() || self.world.is_some() {
                return unmodelled("whether a callee is among `!callees`");
            }
            return undefined("!callees", "the callee is not among `!callees`");
        }
        Ok((found, low64(pointer.bits)))
    }

    fn check_signature(&mut self, call: &'m Call, function: &'m Function, ty: &Type) -> Result<()> {
        let mut pairs = call.arguments.iter().zip(function.parameters());
        let is_same = call.variadic.unwrap_or(call.arguments.len()) == function.parameter_count
            && call.variadic.is_some() == function.variadic
            && *ty == function.result
            && pairs.all(|(argument, parameter): (&Operand, _)| *self.type_of(argument) == parameter.ty);
        if !is_same || call.forwards {
            return unmodelled("a call whose type is not its callee's");
        }
        if function.intrinsic.is_some() {
            return Ok(());
        }
        if call.attributes.convention != function.attributes.convention {
            return undefined("", "the calling convention is not the callee's");
        }
        let mut values = call.attributes.parameters.iter().zip(&function.attributes.parameters);
        if values.any(|(one, other)| one.abi != other.abi || one.byval != other.byval) {
            self.doubt("ABI attributes that differ between a call and its callee")?;
        }
        Ok(())
    }

    /// Starts a definition. Without a call site it is the outermost one, whose frame is there already.
    pub fn push(
        &mut self,
        index: u32,
        site: Option<(&'m Instruction, &'m Call)>,
        mut arguments: Vec<Value>,
    ) -> Result<()> {
        let function = &self.module.functions[index as usize];
        let mut frame = Frame::new(self.module, index);
        // "The function never occurs inside a cycle in the dynamic call graph."
        if let Some(depth) = self.frame.norecurse.filter(|_| site.is_some())
            && self.callers.iter().chain([&self.frame]).take(depth + 1).any(|it| it.site.function == index)
        {
            return undefined("norecurse", "a `norecurse` function lies on a cycle of calls");
        }
        let attributes = [site.map_or(&function.attributes, |it| &it.1.attributes), &function.attributes];
        let depth = self.callers.len() + usize::from(site.is_some());
        frame.norecurse = if function.attributes.function.norecurse { Some(depth) } else { self.frame.norecurse };
        frame.call = site.map(|it| it.1);
        let metadata = site.and_then(|it| it.0.metadata.as_deref());
        frame.is_restricted = self.enter(attributes, metadata, &mut arguments, &mut frame.slots)?;
        frame.values.iter_mut().zip(arguments).take(function.parameter_count).for_each(|(slot, value)| *slot = value);
        self.memory.used += frame.bytes();
        let caller = std::mem::replace(&mut self.frame, frame);
        self.callers.extend(site.map(|_| caller));
        self.spend(function.locals.len() as u64 / 64)
    }

    /// Ends the running function, with its result or else its exception. The outermost frame stays.
    pub fn pop(
        &mut self,
        mut outcome: std::result::Result<Value, Scalar>,
    ) -> Result<std::result::Result<Value, Scalar>> {
        let function = self.frame.function;
        let attributes = [self.frame.call.map_or(&function.attributes, |it| &it.attributes), &function.attributes];
        if let Ok(value) = &mut outcome {
            self.constrain_result(&function.result, value, &function.attributes.result)?;
            self.check_returned(attributes, value)?;
        }
        self.check_ending(attributes, outcome.is_ok())?;
        if self.frame.is_restricted {
            self.leave(outcome.as_mut().ok())?;
        }
        self.pop_slots(0);
        if let Some(caller) = self.callers.pop() {
            self.memory.used -= std::mem::replace(&mut self.frame, caller).bytes();
        }
        Ok(outcome)
    }

    /// Runs a callee whose meaning the interpreter knows, under its attributes.
    pub fn call_builtin(
        &mut self,
        mut site: CallSite<'m>,
        attributes: [&'m llrefine_ir::Attributes; 2],
        meaning: impl FnOnce(&mut Self, &CallSite<'m>) -> Result<Value>,
    ) -> Result<Flow> {
        let is_restricted =
            self.enter(attributes, site.instruction.metadata.as_deref(), &mut site.arguments, &mut Vec::new())?;
        let mut value = meaning(self, &site)?;
        self.check_ending(attributes, true)?;
        if is_restricted {
            self.leave(Some(&mut value))?;
        }
        if let Some(callee) = site.callee {
            self.constrain_result(site.ty, &mut value, &callee.attributes.result)?;
        }
        self.finish_call(site.instruction, site.call, value)
    }

    /// Applies what the call site says of a result.
    pub fn finish_call(&mut self, instruction: &'m Instruction, call: &'m Call, mut value: Value) -> Result<Flow> {
        let function = self.frame.function;
        let ty = instruction.result.map_or(&Type::Void, |id| &function.locals[id.0].ty);
        // An intrinsic has applied its flags already.
        if !call.callee_name().is_some_and(|name| name.starts_with("llvm.")) {
            self.flag_value(ty, &mut value, call.fast_math)?;
        }
        if let Some(metadata) = &instruction.metadata {
            self.constrain(ty, &mut value, &metadata.value)?;
        }
        self.constrain_result(ty, &mut value, &call.attributes.result)?;
        // `noundef` is about the value that the call gives, wherever it is written.
        let callee = call.callee_name().and_then(|name| self.module.function(name)).filter(|it| it.result == *ty);
        if let Some(declared) = callee.map(|it| &it.attributes.result).filter(|it| it.noundef) {
            self.constrain(ty, &mut value, declared)?;
        }
        if instruction.metadata.as_ref().is_some_and(|it| it.unmodelled.contains_key("fpmath")) {
            self.approximate(ty, &mut value, "`!fpmath`")?;
        }
        self.resume_caller(call, value)
    }

    fn resume_caller(&mut self, call: &'m Call, value: Value) -> Result<Flow> {
        let Some((normal, _)) = call.invoke else { return Ok(Flow::Next(value)) };
        let site = self.frame.site;
        self.define(site.instruction(self.module), value);
        self.frame.site = site;
        Ok(Flow::Jump(normal))
    }
}
