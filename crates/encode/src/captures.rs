//! Whether a function's uses of its parameters plainly keep to their `captures`.

use llrefine_ir::{CastOp, Components, Instruction, Op, Operand, Subject, Type, ValueId};
use rustc_hash::FxHashSet;

use crate::calls::site::call_attributes;

fn includes(allowed: Components, taken: Components) -> bool {
    let parts = |it: Components| [it.address_is_null, it.address, it.read_provenance, it.provenance];
    parts(allowed).into_iter().zip(parts(taken)).all(|(allowed, taken)| allowed || !taken)
}

/// Whether a pointer may be kept. Writing through it may still be forbidden, as it is through poison.
fn may_keep(allowed: Components) -> bool {
    allowed.address && allowed.read_provenance
}

/// Whether a number leads to nothing but comparisons, as in the vectoriser's test for overlap.
fn is_only_compared(users: &[Vec<&Instruction>], number: &Instruction) -> bool {
    let (mut pending, mut seen) = (Vec::from_iter(number.result), FxHashSet::default());
    while let Some(id) = pending.pop() {
        for user in users[id.0].iter().filter(|it| !matches!(it.op, Op::ICmp { .. })) {
            if !matches!(user.op, Op::Binary { .. }) {
                return false;
            }
            pending.extend(user.result.filter(|&it| seen.insert(it)));
        }
    }
    true
}

/// Whether no pointer that is based on a parameter is stored, returned, cast or passed on against its `captures`.
pub fn keeps_to_captures(subject @ Subject { function, .. }: Subject<'_>) -> bool {
    let mut users = vec![Vec::<&Instruction>::new(); function.locals.len()];
    for instruction in function.instructions() {
        for operand in instruction.op.operands() {
            if let Operand::Value(id) = operand {
                users[id.0].push(instruction);
            }
        }
    }
    let parameters = function.attributes.parameters.iter().map(|it| it.captures).enumerate();
    parameters.filter(|(_, it)| !may_keep(it.other) || !may_keep(it.returned)).all(|(index, allowed)| {
        let (mut pending, mut seen) = (vec![ValueId(index)], FxHashSet::default());
        while let Some(id) = pending.pop() {
            let pointer = Operand::Value(id);
            for user in &users[id.0] {
                let result = user.result.map_or(&Type::Void, |it| &function.locals[it.0].ty);
                let (is_allowed, passes_on) = match &user.op {
                    Op::Load { .. } | Op::ICmp { .. } => (true, false),
                    Op::Store { value, .. } | Op::AtomicRmw { value, .. } => (*value != pointer, false),
                    Op::Return(_) => (may_keep(allowed.returned), false),
                    Op::Call(call) => {
                        let attributes = call_attributes(subject, call, result).1.parameters;
                        let mut own =
                            call.arguments.iter().zip(&attributes).filter(|it| *it.0 == pointer).map(|it| it.1);
                        let is_bundled = call.bundles.iter().any(|it| it.operands.contains(&pointer));
                        let is_allowed =
                            !is_bundled && own.clone().all(|it| includes(allowed.other, it.captures.other));
                        let comes_back = own.clone().any(|it| it.returned || it.captures.returned != Components::NONE);
                        // What comes back as a number is not followed, so it must be free to go anywhere.
                        let is_free = |taken| includes(allowed.other, taken) && includes(allowed.returned, taken);
                        let is_followed = result.is_pointer() || *result == Type::Void;
                        let is_allowed = is_allowed && (is_followed || own.all(|it| is_free(it.captures.returned)));
                        (is_allowed, comes_back && result.holds_pointer())
                    }
                    Op::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr, .. } => {
                        (is_only_compared(&users, user), false)
                    }
                    Op::CmpXchg { .. } => (!user.op.operands()[1..].contains(&&pointer), false),
                    _ => (result.holds_pointer(), true),
                };
                if !is_allowed {
                    return false;
                }
                pending.extend(user.result.filter(|&it| passes_on && seen.insert(it)));
            }
        }
        true
    })
}
