//! Finds the arguments at which the target may have elided a copy.

use std::collections::{BTreeMap, HashMap};

use llrefine_ir::{Call, Captures, Components, ConstantKind, Function, Op, Operand, Subject};

use crate::calls::site::{callee_of, with_callee};

/// The stack slot that the source passes as an argument.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Slot {
    pub argument: usize,
    pub size: u64,
    pub align: u64,
}

/// The slot that an argument is, with its name.
fn slot<'a>(function: &'a Function, call: &Call, argument: usize) -> Option<(Slot, &'a str)> {
    let &Operand::Value(id) = call.arguments.get(argument)? else { return None };
    let definition = function.blocks[0].instructions.iter().find(|it| it.result == Some(id))?;
    let Op::Alloca { size, count: Operand::Constant(count), align } = &definition.op else { return None };
    let ConstantKind::Bits(count) = &count.kind else { return None };
    let bytes = size.bytes.checked_mul(count.try_into().ok()?).filter(|&bytes| bytes > 0 && !size.scalable)?;
    Some((Slot { argument, size: bytes, align: *align }, &function.locals[id.0].name))
}

/// For the calls of both sides, where the source passes a slot that is not captured and the target something else. Calls of
/// one callee correspond by their order.
pub(crate) fn lent_arguments(subjects: [Subject<'_>; 2]) -> HashMap<*const Call, Vec<Slot>> {
    let (mut sites, mut found) = (BTreeMap::<_, [Vec<&Call>; 2]>::new(), HashMap::<_, Vec<_>>::new());
    if !subjects[0].function.blocks[0].instructions.iter().any(|it| matches!(it.op, Op::Alloca { .. })) {
        return found;
    }
    for (side, subject) in subjects.iter().enumerate() {
        for instruction in subject.function.instructions() {
            if let Op::Call(call) = &instruction.op
                && call.callee_name().is_none_or(|name| !name.starts_with("llvm."))
            {
                sites.entry(call.callee_name()).or_default()[side].push(call);
            }
        }
    }
    for [olds, news] in sites.values().filter(|[olds, news]| olds.len() == news.len()) {
        for calls in olds.iter().zip(news).map(|(&old, &new)| [old, new]) {
            let is_blind = |argument: usize| {
                subjects.into_iter().zip(calls).all(|(subject, call)| {
                    let attributes = with_callee(subject, call, callee_of(subject.module, call));
                    let nothing = Captures { returned: Components::NONE, other: Components::NONE };
                    attributes.parameters.get(argument).is_some_and(|it| it.captures == nothing && it.byval.is_none())
                        && subject.function.type_of(&call.arguments[argument])
                            == subjects[0].function.type_of(&calls[0].arguments[argument])
                })
            };
            for argument in 0..calls[0].arguments.len() {
                let [old, new] = [0, 1].map(|side| slot(subjects[side].function, calls[side], argument));
                if let Some((slot, _)) = old.filter(|_| old != new && is_blind(argument)) {
                    calls.into_iter().for_each(|call| found.entry(std::ptr::from_ref(call)).or_default().push(slot));
                }
            }
        }
    }
    found
}
