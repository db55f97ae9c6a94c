//! The ranges of addresses that a run-time test has shown to be apart, and the new alias scopes that stand for them.

use std::collections::BTreeSet;

use llrefine_encode::Subject;
use llrefine_ir::{BinaryOp, BlockId, Function, Instruction, IntPredicate, LoopNest, Op, Operand, Scope, ValueId};
use llrefine_kernel::simulation::{Bounds, blocks_with};
use rustc_hash::FxHashMap;

/// How many steps a pointer is followed back.
const ROOT_DISTANCE: usize = 32;

type Definitions<'f> = FxHashMap<ValueId, &'f Op>;

fn definition<'f>(definitions: &Definitions<'f>, operand: &Operand) -> Option<&'f Op> {
    if let Operand::Value(id) = operand { definitions.get(id).copied() } else { None }
}

/// The pointer that another is an offset from.
fn root<'f>(definitions: &Definitions<'f>, pointer: &'f Operand) -> &'f Operand {
    let base = |&it: &&'f Operand| match (it, definition(definitions, it)) {
        (_, Some(Op::Gep { base, .. })) => Some(base),
        (Operand::Constant(constant), _) => match &constant.kind {
            llrefine_ir::ConstantKind::Expression(op) if matches!(**op, Op::Gep { .. }) => Some(op.operands()[0]),
            _ => None,
        },
        _ => None,
    };
    std::iter::successors(Some(pointer), base).take(ROOT_DISTANCE).last().unwrap_or(pointer)
}

/// The ranges in tests for overlap, where each starts before the other ends. The newest is first.
fn tested<'f>(function: &'f Function, definitions: &Definitions<'f>) -> Vec<[&'f Operand; 2]> {
    let below = |operand| match definition(definitions, operand)? {
        Op::ICmp { predicate: IntPredicate::Ult, left, right, .. } if function.type_of(left).is_pointer() => {
            Some([left, right])
        }
        _ => None,
    };
    let ranges = function.instructions().filter_map(|it| {
        let Op::Binary { op: BinaryOp::And, left, right, .. } = &it.op else { return None };
        let ([one, other_end], [other, end]) = (below(left)?, below(right)?);
        Some([[one, end], [other, other_end]])
    });
    let mut ranges: Vec<_> = ranges.flatten().collect();
    ranges.reverse();
    ranges
}

fn scopes(instruction: &Instruction) -> &[Scope] {
    instruction.metadata.as_ref().map_or(&[], |it| &it.alias_scopes)
}

/// A range for each scope in the domains that the target seems to have added.
pub(super) fn of_new_scopes([source, target]: [Subject<'_>; 2]) -> Bounds {
    let domains =
        |it: Subject<'_>| BTreeSet::from_iter(it.function.instructions().flat_map(scopes).map(|it| it.domain));
    let (function, mut bounds) = (target.function, Bounds::new());
    if domains(target).len() <= domains(source).len() {
        return bounds;
    }
    let definitions = function.instructions().filter_map(|it| Some((it.result?, &it.op))).collect();
    let (nest, ranges) = (LoopNest::new(function), tested(function, &definitions));
    let old: BTreeSet<_> =
        source.function.instructions().filter(|it| !scopes(it).is_empty()).map(|it| &it.text).collect();
    let kept: BTreeSet<_> = function.instructions().filter(|it| old.contains(&it.text)).flat_map(scopes).collect();
    for (index, block) in function.blocks.iter().enumerate() {
        for instruction in &block.instructions {
            let (Op::Load { pointer, .. } | Op::Store { pointer, .. }) = &instruction.op else { continue };
            // A pass adds its scope after those that the access had.
            let Some(scope) = scopes(instruction).last().filter(|it| !kept.contains(it) && !bounds.contains_key(it))
            else {
                continue;
            };
            let is_known =
                |end: &Operand| blocks_with(function, &nest, end).is_some_and(|it| it.contains(&BlockId(index)));
            let fits = |range: &&[&Operand; 2]| {
                root(&definitions, range[0]) == root(&definitions, pointer) && range.iter().all(|it| is_known(it))
            };
            bounds.extend(ranges.iter().find(fits).map(|range| (*scope, range.map(Operand::clone))));
        }
    }
    bounds
}
