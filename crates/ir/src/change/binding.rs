//! Promises that a caller makes about a callee which has changed.
//!
//! A callee's own verdict answers for its own header. It may still capture, write, initialise or synchronise in ways that
//! its source did not and that no run shows, so a caller that promises more of it cannot lean on that verdict.

use std::collections::BTreeSet;

use super::code::reached;
use crate::{
    Attributes, Call, Function, Instruction, Module, Op, Operand, Subject, ValueAttributes, ValueId, add_value,
    named_by,
};

/// Whether some attributes of a pointer rule out a capture or a write that a parameter's own allow.
fn says_more(outer: &ValueAttributes, own: &ValueAttributes) -> bool {
    let mut both = own.clone();
    add_value(&mut both, outer);
    (both.captures.other, both.access.write) != (own.captures.other, own.access.write)
        || !outer.initializes.is_empty() && own.initializes.is_empty()
}

/// Whether a call or its function promises more than the callee's header.
fn binds(
    caller: &Function,
    restricted: &[(&ValueAttributes, BTreeSet<ValueId>)],
    call: &Call,
    own: &Attributes,
) -> bool {
    let is_stricter = |outer: &Attributes| {
        outer.function.nosync && !own.function.nosync
            || !outer.function.memory.other.write && own.function.memory.other.write
    };
    let plain = ValueAttributes::default();
    let is_bound = |(index, argument): (usize, &Operand)| {
        let mut parameter = own.parameters.get(index).unwrap_or(&plain).clone();
        parameter.access.write &= own.function.memory.argument.write;
        let is_based = |values: &BTreeSet<_>| matches!(argument, Operand::Value(id) if values.contains(id));
        // What the callee does to a copy is nothing to the original.
        let outer = restricted.iter().filter(|it| is_based(&it.1) && parameter.byval.is_none()).map(|it| it.0);
        outer.chain(call.attributes.parameters.get(index)).any(|it| says_more(it, &parameter))
            || parameter.access.write && !call.attributes.function.memory.argument.write
    };
    let mut pointers = call.arguments.iter().enumerate().filter(|it| caller.type_of(it.1).holds_pointer());
    is_stricter(&caller.attributes) || is_stricter(&call.attributes) || pointers.any(is_bound)
}

/// Whether two bodies do the same, whatever they promise.
fn do_the_same(old: &Function, new: &Function) -> bool {
    let is_same = |(old, new): (&Instruction, &Instruction)| match (&old.op, &new.op) {
        (Op::Call(_), Op::Call(_)) => {
            old.op.operands() == new.op.operands() && old.op.successors() == new.op.successors()
        }
        (old, new) => old == new,
    };
    old.instructions().count() == new.instructions().count() && old.instructions().zip(new.instructions()).all(is_same)
}

/// A definition with a changed body that the target may come to call under such a promise.
pub fn bound_callee<'m>(source: &Module, Subject { module, function }: Subject<'m>) -> Option<&'m str> {
    let (plain, unknown) = (ValueAttributes::default(), Attributes::default());
    let parameters = function.attributes.parameters.iter().enumerate().filter(|it| says_more(it.1, &plain));
    let restricted: Vec<_> =
        parameters.map(|(index, it)| (it, function.pointers_from([ValueId(index)].into()))).collect();
    let (mut bound, mut is_indirect) = (BTreeSet::new(), false);
    for it in function.instructions().filter(|_| !std::ptr::eq(source, module)) {
        let Op::Call(call) = &it.op else { continue };
        match call.callee_name().and_then(|name| module.function(name)) {
            Some(callee) if callee.is_definition() && binds(function, &restricted, call, &callee.attributes) => {
                bound.insert(&*callee.name);
            }
            Some(_) => {}
            None => is_indirect |= binds(function, &restricted, call, &unknown),
        }
    }
    if is_indirect {
        bound.extend(named_by(function));
    }
    let has_changed = |name: &&str| {
        let versions = source.function(name).zip(module.function(name));
        versions.is_some_and(|(old, new)| !do_the_same(old, new))
    };
    reached(module, bound).find(has_changed)
}
