//! What is known about a call before it is made: its callee and its attributes.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use llrefine_ir::{
    Access, Attributes, Call, Callee, ConstantKind, Function, FunctionAttributes, Linkage, Module, Operand, Type,
    ValueAttributes, add_function, add_value, map_effects,
};

use crate::Subject;
use crate::calls::library::known;

pub(crate) struct Site<'a> {
    pub call: &'a Call,
    /// The function called, if the call is direct and has its type.
    pub callee: Option<&'a Function>,
    /// The name that groups the call with those that it may correspond to. It is empty for an unknown callee.
    pub name: &'a str,
    /// Those of the call site and of the callee together.
    pub attributes: Rc<Attributes>,
    /// Whether a library function has its usual meaning here.
    pub is_builtin: bool,
}

impl<'a> Site<'a> {
    /// The name of the intrinsic, without `llvm.` and type suffixes.
    pub fn intrinsic(&self) -> Option<&'a str> {
        self.callee?.intrinsic.as_deref()
    }

    /// The attributes to apply to an argument, or to the result. Two ranges cannot be written as one.
    pub fn layers(&self, argument: Option<usize>) -> impl Iterator<Item = &ValueAttributes> {
        let [own, merged] = [&self.call.attributes, &*self.attributes]
            .map(|all| argument.map_or(&all.result, |index| &all.parameters[index]));
        (own.ranges != merged.ranges && !own.ranges.is_empty()).then_some(own).into_iter().chain([merged])
    }

    /// Whether a callee with a known meaning does just that: no bundle adds to it, and it gets the arguments that it expects.
    pub fn is_ordinary(&self) -> bool {
        let declared = self.callee.map_or(&[][..], |it| &it.attributes.parameters);
        let in_register = |it: &ValueAttributes| it.abi.contains("inreg");
        (!self.call.involves_runtime() || self.intrinsic() == Some("experimental.guard"))
            && self.attributes.parameters.iter().all(|it| it.byval.is_none())
            && self.attributes.parameters.iter().zip(declared).all(|(all, own)| in_register(all) == in_register(own))
    }

    /// Whether the allocator reports failure by an exception rather than by null.
    pub fn throws_on_failure(&self) -> bool {
        self.call.callee_name().is_some_and(known::throws_on_failure)
    }

    /// Whether the callee is a function of the C or C++ library.
    pub fn is_library(&self, module: &Module) -> bool {
        self.callee.is_some_and(|callee| known::known_attributes(module, callee).is_some())
    }

    /// Allocators of one family can free each other's objects.
    pub fn allocator_family(&self) -> String {
        let stated = self.attributes.function.strings.get("alloc-family").map(String::as_str);
        match self.name.get(..4) {
            Some("_Znw" | "_Zdl") => "new",
            Some("_Zna" | "_Zda") => "new[]",
            _ => stated.unwrap_or("malloc"),
        }
        .to_owned()
    }

    /// Whether the result may be a copy of an argument that is good only for reading.
    pub fn returns_read_only(&self, index: usize) -> bool {
        let returned = self.attributes.parameters[index].captures.returned;
        returned.read_provenance && !returned.provenance
    }

    /// What to call the callee in a report.
    pub fn title(&self) -> String {
        match &self.call.callee {
            _ if !self.name.is_empty() => format!("@{}", self.name),
            Callee::Asm { .. } => "inline assembly".into(),
            Callee::Pointer(_) => "a function pointer".into(),
        }
    }
}

/// The function that a call is to, if the call is direct and passes what the function takes.
pub(crate) fn callee_of<'a>(module: &'a Module, call: &Call) -> Option<&'a Function> {
    module.function(call.callee_name()?).filter(|callee| has_arity(callee, call))
}

pub(crate) fn has_arity(callee: &Function, call: &Call) -> bool {
    (callee.parameter_count, callee.variadic)
        == (call.variadic.unwrap_or(call.arguments.len()), call.variadic.is_some())
}

/// Whether a call to a function may be taken to mean its body.
pub(crate) fn has_body(function: &Function) -> bool {
    function.is_definition() && !matches!(function.linkage, Linkage::Interposable | Linkage::ExternWeak)
}

pub(crate) fn same_signature(one: &Function, other: &Function) -> bool {
    let types =
        |function: &'_ Function| function.parameters().iter().map(|parameter| parameter.ty.clone()).collect::<Vec<_>>();
    (&one.result, one.variadic, types(one)) == (&other.result, other.variadic, types(other))
}

pub(crate) fn is_builtin(caller: &Function, call: &Call, callee: Option<&Function>) -> bool {
    let (own, strings) = (&call.attributes.function, &caller.attributes.function.strings);
    let is_barred = |callee: &Function| {
        callee.attributes.function.nobuiltin
            || strings.contains_key("no-builtins")
            || strings.contains_key(&format!("no-builtin-{}", callee.name))
    };
    own.builtin || !own.nobuiltin && callee.is_some_and(|callee| !is_barred(callee))
}

/// The attributes of a call in `module`, when its callee's body is not run.
///
/// What the target newly claims about a definition is checked with that definition, so both sides may use it. A
/// recursive call may not use a new claim that it ends, since that would prove itself.
pub(crate) fn attributes_at(
    subjects: [Subject<'_>; 2],
    caller: Subject<'_>,
    call: &Call,
    own: Option<&Function>,
) -> Attributes {
    let [old, new] = subjects.map(|subject| {
        let other = subject.module.function(&own?.name)?;
        (has_body(other) && same_signature(own?, other)).then_some(other)
    });
    let (Some(old), Some(new)) = (old, new) else { return with_callee(caller, call, own) };
    let mut merged = with_callee(caller, call, Some(old));
    if old.attributes != new.attributes && old.attributes.convention == new.attributes.convention {
        let mut claimed = with_callee(caller, call, Some(new));
        if may_call(subjects[1].module, new, subjects[1].function) {
            let flags = &mut claimed.function;
            (flags.willreturn, flags.mustprogress, flags.speculatable, flags.norecurse) = (false, false, false, false);
        }
        add_function(&mut merged.function, &claimed.function);
        add_value(&mut merged.result, &claimed.result);
        for (merged, mut claimed) in merged.parameters.iter_mut().zip(claimed.parameters) {
            // The definition's verdict covers the poison that these make, but not a call that forbids poison.
            let forbids_poison = claimed.noundef
                || claimed.not_poison
                || claimed.dereferenceable > 0
                || claimed.dereferenceable_or_null > 0;
            if !forbids_poison || !std::ptr::eq(caller.module, subjects[1].module) {
                (claimed.nonnull, claimed.align, claimed.nofpclass) = (false, None, 0);
                claimed.ranges.clear();
                claimed.conditions.clear();
            }
            add_value(merged, &claimed);
        }
    }
    merged
}

/// Whether one function is another, or may come to call it by way of definitions or pointers.
pub(crate) fn may_call(module: &Module, from: &Function, to: &Function) -> bool {
    let (mut seen, mut pending) = (BTreeSet::from([&from.name]), vec![from]);
    while let Some(caller) = pending.pop() {
        for instruction in caller.instructions() {
            let llrefine_ir::Op::Call(call) = &instruction.op else { continue };
            match call.callee_name().and_then(|name| module.function(name)) {
                Some(callee) => pending.extend(seen.insert(&callee.name).then_some(callee)),
                None => return true,
            }
        }
    }
    seen.contains(&to.name)
}

/// The attributes that describe an allocator, each with its parameter's position or zero.
pub(crate) fn allocator_attributes(attributes: &Attributes) -> BTreeSet<(&'static str, usize)> {
    let flags = &attributes.function;
    let own = [("allockind", 0, flags.allockind.is_some()), ("allocsize", 0, flags.allocsize.is_some())];
    let roles = attributes.parameters.iter().enumerate();
    let roles = roles.flat_map(|(index, it)| [("allocalign", index, it.allocalign), ("allocptr", index, it.allocptr)]);
    own.into_iter().chain(roles).filter(|it| it.2).map(|it| (it.0, it.1)).collect()
}

/// A callee that the target describes less fully as an allocator than the source does. An allocator and a plain call never
/// match in a run, though the target may drop what tells them apart.
pub fn lost_allocator(subjects: [Subject<'_>; 2]) -> Option<&str> {
    let [old, new] = subjects.map(|subject| {
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        for it in subject.function.instructions() {
            if let llrefine_ir::Op::Call(call) = &it.op {
                let attributes = with_callee(subject, call, callee_of(subject.module, call));
                found
                    .entry(call.callee_name().unwrap_or_default())
                    .or_default()
                    .insert(allocator_attributes(&attributes));
            }
        }
        found
    });
    let is_lost = |name: &&str| {
        let mut changed = new.get(name).into_iter().flatten().filter(|own| !old[name].contains(own));
        changed.any(|own| old[name].iter().any(|it| !it.is_subset(own)))
    };
    old.keys().copied().find(is_lost)
}

/// The attributes of a call site together with a callee's.
pub(crate) fn with_callee(caller: Subject<'_>, call: &Call, callee: Option<&Function>) -> Attributes {
    let mut merged = call.attributes.clone();
    merged.parameters.resize(call.arguments.len(), ValueAttributes::default());
    if let Callee::Asm { unwinds: false, .. } = call.callee {
        merged.function.nounwind = true;
    }
    let Some(callee) = callee else { return merged };
    let known =
        known::known_attributes(caller.module, callee).filter(|_| is_builtin(caller.function, call, Some(callee)));
    for declared in [&callee.attributes].into_iter().chain(&known) {
        let mut function = declared.function.clone();
        // LangRef gives it no meaning on a definition.
        function.nocallback &= !callee.is_definition();
        if is_volatile_matrix_access(callee, call) {
            function.memory = map_effects(function.memory, function.memory, |_, _| Access::ANY);
        }
        for bundle in call.bundles.iter().filter(|_| callee.intrinsic.as_deref() != Some("assume")) {
            let extra = bundle_access(&bundle.tag);
            function.memory = map_effects(function.memory, function.memory, |own, _| own.or(extra));
        }
        add_function(&mut merged.function, &function);
        add_value(&mut merged.result, &declared.result);
        merged
            .parameters
            .iter_mut()
            .zip(&declared.parameters)
            .for_each(|(merged, declared)| add_value(merged, declared));
    }
    merged
}

/// The declaration describes the plain access. The third argument from the end says whether it is volatile.
fn is_volatile_matrix_access(callee: &Function, call: &Call) -> bool {
    let is_false = |it: &Operand| match it {
        Operand::Constant(it) => it.kind == ConstantKind::Zero || it.kind == ConstantKind::Bits(0u8.into()),
        Operand::Value(_) => false,
    };
    callee.intrinsic.as_deref().is_some_and(|name| name.starts_with("matrix.column.major."))
        && !call.arguments.iter().nth_back(2).is_some_and(is_false)
}

/// A bundle hands state to the runtime, which may read it, or do anything if the bundle is not one that we know.
pub(crate) fn bundle_access(tag: &str) -> Access {
    match tag {
        "ptrauth" | "kcfi" | "convergencectrl" => Access::NONE,
        "deopt" | "funclet" => Access::READ,
        _ => Access::ANY,
    }
}

/// Whether some attributes promise anything of a body that the old ones do not.
pub fn promises_more(old: &Attributes, new: &Attributes) -> bool {
    let mut merged = old.clone();
    add_function(&mut merged.function, &FunctionAttributes { strings: Default::default(), ..new.function.clone() });
    add_value(&mut merged.result, &new.result);
    merged.parameters.iter_mut().zip(&new.parameters).for_each(|(merged, new)| add_value(merged, new));
    merged != *old
}

/// The function that a call is to, if the call has its type, and the attributes of the two together.
pub fn call_attributes<'a>(caller: Subject<'a>, call: &Call, result: &Type) -> (Option<&'a Function>, Attributes) {
    let passed = || call.arguments.iter().map(|argument| caller.function.type_of(argument));
    let callee = callee_of(caller.module, call).filter(|callee| {
        callee.result == *result && callee.parameters().iter().zip(passed()).all(|(own, passed)| own.ty == *passed)
    });
    (callee, with_callee(caller, call, callee))
}
