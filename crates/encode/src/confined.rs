//! Internal variables whose addresses do not escape, so that only the module's own instructions access them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use llrefine_ir::{
    BinaryOp, Call, Constant, ConstantKind, Function, Linkage, Module, Op, Operand, Ordering, Subject, ValueAttributes,
    named_by,
};

use crate::calls::site::{callee_of, has_body, with_callee};
use crate::orderings::has_atomics;

/// The most constants that a variable is followed through.
const VALUE_LIMIT: usize = 8;
/// How many instructions a stored value is followed back through.
const DEPTH_LIMIT: u32 = 3;

/// What the two modules do to such a variable.
#[derive(Default)]
pub(crate) struct Confined<'a> {
    /// The functions that name it, and those that may write it.
    pub users: BTreeSet<Arc<str>>,
    pub writers: BTreeSet<Arc<str>>,
    /// The writers that do more than store a number of its own type to it.
    pub free_writers: BTreeSet<Arc<str>>,
    /// Whether one of those stores a number that no analysis can bound, and whether that may be poison too.
    pub takes_any_number: bool,
    pub takes_any_value: bool,
    /// The numbers that the others store.
    pub values: Vec<&'a Constant>,
    /// The value that it starts with, if it is known to. One file with both functions may be an excerpt.
    pub initializer: Option<&'a Constant>,
    /// Whether it always has that value.
    pub keeps_initializer: bool,
    /// Whether one of its users has atomics. Without any, LangRef allows every change that suits one thread.
    pub has_threads: bool,
}

fn is_confined(module: &Module, name: &str) -> bool {
    let is_private = |it: &llrefine_ir::Global| {
        it.linkage == Linkage::Internal
            && !it.constant
            && !it.externally_initialized
            && it.size.is_some_and(|size| size > 0)
    };
    let Some(symbol) = module.symbols.get(name) else { return true };
    module.globals.get(name).is_some_and(is_private) && !symbol.is_address_observed && symbol.section.is_empty()
}

/// Whether a value plainly comes from outside the module, or counts on from the variable itself, and nothing tests it.
fn is_unbounded(
    subject @ Subject { module, function }: Subject<'_>,
    value: &Operand,
    (variable, needs_poison): (&str, bool),
    depth: u32,
) -> bool {
    let Operand::Value(id) = value else { return false };
    let is_bounded =
        |it: &ValueAttributes| !it.ranges.is_empty() || !it.conditions.is_empty() || needs_poison && it.noundef;
    let users = function.instructions().filter(|it| it.op.operands().contains(&value));
    if users.filter(|it| !matches!(it.op, Op::Store { .. } | Op::Return(_))).count() > usize::from(depth > 0) {
        return false;
    }
    if let Some(parameter) = function.attributes.parameters.get(id.0) {
        return function.linkage != Linkage::Internal && !is_bounded(parameter);
    }
    let Some(instruction) = function.instructions().find(|it| it.result == Some(*id)) else { return false };
    let follows = |operand| depth < DEPTH_LIMIT && is_unbounded(subject, operand, (variable, needs_poison), depth + 1);
    match &instruction.op {
        _ if instruction.metadata.as_ref().is_some_and(|it| is_bounded(&it.value)) => false,
        Op::Load { pointer, .. } => {
            let is_open =
                |&it: &&str| if it == variable { depth > 0 && !needs_poison } else { !is_confined(module, it) };
            pointer.symbols().iter().all(is_open)
        }
        Op::Call(call) => {
            let callee = callee_of(module, call);
            let is_open = callee.is_none_or(|it| !has_body(it) && it.intrinsic.is_none());
            is_open && !is_bounded(&with_callee(subject, call, callee).result)
        }
        Op::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor, left, right, .. } => {
            follows(left) || follows(right)
        }
        _ => false,
    }
}

impl<'a> Confined<'a> {
    /// Takes in a function that names the variable.
    fn add_user(
        &mut self,
        subject @ Subject { function, .. }: Subject<'a>,
        name: &str,
        initializer: Option<&Constant>,
    ) {
        let is_derived = |derived: &HashSet<_>, operand: &Operand| match operand {
            Operand::Value(id) => derived.contains(id),
            Operand::Constant(constant) => constant.symbols().contains(&name),
        };
        let (mut derived, mut known) = (HashSet::new(), usize::MAX);
        while std::mem::replace(&mut known, derived.len()) != derived.len() {
            for instruction in function.instructions().filter(|it| !matches!(it.op, Op::Load { .. })) {
                if instruction.op.operands().into_iter().any(|it| is_derived(&derived, it)) {
                    derived.extend(instruction.result);
                }
            }
        }
        self.users.insert(Arc::clone(&function.name));
        self.has_threads |= has_atomics(function);
        for op in function.instructions().map(|it| &it.op) {
            let (pointer, value) = match op {
                Op::Store { pointer, value: Operand::Constant(value), mode } if !mode.volatile => {
                    (pointer, Some(&**value))
                }
                Op::Store { pointer, .. } => (pointer, None),
                // A volatile load may change what it reads.
                Op::Load { pointer, mode } if mode.volatile => (pointer, None),
                Op::Call(call) if call.callee_name().is_some_and(|it| it.starts_with("llvm.mem")) => {
                    (&call.arguments[0], None)
                }
                _ => continue,
            };
            if !is_derived(&derived, pointer) {
                continue;
            }
            self.writers.insert(Arc::clone(&function.name));
            let takes = |needs_poison| match op {
                Op::Store { value, .. } => is_unbounded(subject, value, (name, needs_poison), 0),
                _ => true,
            };
            self.takes_any_number = self.takes_any_number || takes(false);
            self.takes_any_value = self.takes_any_value || takes(true);
            let is_whole = matches!(pointer, Operand::Constant(it) if matches!(it.kind, ConstantKind::Global(_)));
            let is_number = |it: &&Constant| {
                matches!(it.kind, ConstantKind::Bits(_) | ConstantKind::Zero)
                    && initializer.is_some_and(|own| own.ty == it.ty)
            };
            match value.filter(is_number) {
                Some(value) if is_whole && self.values.contains(&value) => {}
                Some(value) if is_whole && self.values.len() < VALUE_LIMIT => self.values.push(value),
                _ => _ = self.free_writers.insert(Arc::clone(&function.name)),
            }
        }
    }
}

/// The confined variables that some bodies name.
pub(crate) fn variables<'a>(
    subjects: [Subject<'a>; 2],
    bodies: &[Vec<&'a Function>; 2],
) -> BTreeMap<&'a str, Confined<'a>> {
    let modules = subjects.map(|it| it.module);
    let mut found = BTreeMap::<_, Confined<'a>>::new();
    if std::ptr::eq(subjects[0].function, subjects[1].function) || modules.iter().any(|it| !it.assembly.is_empty()) {
        return found;
    }
    let named = bodies.iter().flatten().flat_map(|it| named_by(it));
    found.extend(
        named
            .filter(|name| {
                modules.iter().any(|it| it.globals.contains_key(*name))
                    && modules.iter().all(|it| is_confined(it, name))
            })
            .map(|name| (name, Confined::default())),
    );
    let initializer = |module: &'a Module, name: &str| module.globals.get(name)?.initializer.as_deref();
    let is_excerpt = std::ptr::eq(modules[0], modules[1]);
    for module in &modules[..if found.is_empty() { 0 } else { 2 - usize::from(is_excerpt) }] {
        for function in &module.functions {
            for name in named_by(function) {
                let own = initializer(modules[0], name).or(initializer(module, name));
                found.entry(name).and_modify(|it| it.add_user(Subject { module, function }, name, own));
            }
        }
    }
    for (name, variable) in found.iter_mut().filter(|_| !is_excerpt) {
        variable.initializer = initializer(modules[0], name);
        variable.keeps_initializer = variable.initializer.is_some() && variable.writers.is_empty();
    }
    found
}

/// The definitions that may run during a call, or `None` if it may call back or let another thread's work show.
pub(crate) fn definitions_run(caller: Subject<'_>, call: &Call) -> Option<BTreeSet<Arc<str>>> {
    let (module, mut found, mut pending) = (caller.module, BTreeSet::new(), vec![(caller.function, call)]);
    while let Some((function, call)) = pending.pop() {
        // The unwinder runs the personality function.
        let mut personality =
            function.personality.iter().flat_map(|it| it.symbols()).filter_map(|it| module.function(it));
        let runs_more = call.involves_runtime() || call.invoke.is_some() && personality.any(Function::is_definition);
        let callee = callee_of(module, call).filter(|_| !runs_more)?;
        if !has_body(callee) {
            let flags = with_callee(Subject { module, function }, call, Some(callee)).function;
            (flags.nocallback && flags.nosync).then_some(())?;
        } else if found.insert(Arc::clone(&callee.name)) {
            for instruction in callee.instructions() {
                match &instruction.op {
                    Op::Call(call) => pending.push((callee, call)),
                    Op::Load { mode, .. } | Op::Store { mode, .. } if mode.ordering == Ordering::NotAtomic => {}
                    Op::Load { .. }
                    | Op::Store { .. }
                    | Op::AtomicRmw { .. }
                    | Op::CmpXchg { .. }
                    | Op::Fence { .. } => return None,
                    _ => {}
                }
            }
        }
    }
    Some(found)
}
