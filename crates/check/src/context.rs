//! Proofs of a private function that has changed in a way which only its callers can justify.

use std::collections::BTreeSet;

use llrefine_ir::{ConstantKind, Function, Linkage, Module, Op, Operand, References, ValueId};
use llrefine_kernel::simulation::Rewrite;
use llrefine_kernel::{Claim, Proof, module};
use llrefine_semantics::Reading;

use crate::attempt::Task;
use crate::budget::Budget;
use crate::simulation::{self, Patience};

/// Whether the target takes more for granted of its arguments, or gives less, as it does after IPSCCP.
pub(crate) fn seems_to_need_it(source: &Function, target: &Function) -> bool {
    let is_used = |function: &Function, index| function.uses(ValueId(index));
    let gives_nothing = |function: &Function| {
        let is_poison = |it: &Operand| matches!(it, Operand::Constant(it) if it.kind == ConstantKind::Poison);
        function.instructions().all(|it| !matches!(&it.op, Op::Return(value) if !value.as_ref().is_some_and(is_poison)))
    };
    let mut parameters = source.attributes.parameters.iter().zip(&target.attributes.parameters).enumerate();
    target.linkage == Linkage::Internal
        && (gives_nothing(target) && !gives_nothing(source)
            || parameters.any(|(index, (old, new))| {
                (old.nonnull, &old.ranges) != (new.nonnull, &new.ranges)
                    || is_used(source, index) && !is_used(target, index)
            }))
}

/// Simulates the function in the context of its calls, then its callers, and theirs if they need a context too.
pub(crate) fn prove(
    budget: &mut Budget<'_>,
    modules: [&Module; 2],
    reading: &Reading<'_>,
    name: &str,
) -> Option<Proof> {
    let references = References::new(modules[1]);
    let (mut proofs, mut seen, mut pending) = (Vec::new(), BTreeSet::from([name]), vec![name]);
    while let Some(next) = pending.pop() {
        let subjects @ [source, target] = module::subjects(modules, [next; 2])?;
        let task = Task { source, target, reading, claim: Claim::Refinement };
        let rewrite =
            seems_to_need_it(source.function, target.function).then(|| Rewrite::in_context(subjects)).flatten();
        let attempt = match rewrite {
            Some(rewrite) => {
                pending.extend(references.users(next).flatten().filter(|&caller| seen.insert(caller)));
                simulation::prove_rewritten(budget, task, Some(&rewrite), Patience::Full)
            }
            None if next == name => return None,
            None => simulation::prove(budget, task, Patience::Full),
        };
        proofs.push(attempt.ok()?.proof()?.clone());
    }
    module::in_context(modules, name, reading, &proofs).ok()
}
