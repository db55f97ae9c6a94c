//! The *bounds* rule: the target with a test of addresses in place of some alias scopes.
//!
//! Each such scope is given a range of addresses that is the same all through a call. It is undefined behavior if an access in
//! the scope strays from the range, or if one that lists the scope as `!noalias` reaches into it. A run without that keeps
//! the scope's promise, so the real target refines the result.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use llrefine_ir::{
    BinaryOp, BlockId, Constant, ConstantKind, Flags, Function, GepStep, Instruction, IntPredicate, Local, LoopNest,
    Module, Op, Operand, Ordering, Scope, Size, Type, ValueId,
};

use super::rewrite::Rewrite;

/// The first address of each scope's range, and the one after its last.
pub type Bounds = BTreeMap<Scope, [Operand; 2]>;

/// The name of each value that the rule adds.
pub const BOUNDS_TEST: &str = "a test of bounds";

/// The blocks in which a pointer has its one value, if it is computed once at most.
pub fn blocks_with(function: &Function, nest: &LoopNest, pointer: &Operand) -> Option<BTreeSet<BlockId>> {
    let mut blocks: BTreeSet<_> = (0..function.blocks.len()).map(BlockId).collect();
    (*function.type_of(pointer) == Type::Ptr(0)).then_some(())?;
    let &Operand::Value(id) = pointer else { return Some(blocks) };
    if id.0 < function.parameter_count {
        return Some(blocks);
    }
    let home = nest.defined_in[id.0].filter(|it| nest.loop_of[it.0].is_none())?;
    // The result of an `invoke` is there on one edge only.
    (function.blocks[home.0].instructions.last()?.result != Some(id)).then_some(())?;
    let mut pending = vec![BlockId(0)];
    while let Some(block) = pending.pop() {
        if blocks.remove(&block) && block != home {
            pending.extend(&nest.successors[block.0]);
        }
    }
    blocks.remove(&home);
    Some(blocks)
}

struct Tests<'f> {
    module: &'f Module,
    locals: &'f mut Vec<Local>,
    done: Vec<Instruction>,
}

impl Tests<'_> {
    fn define(&mut self, ty: Type, op: Op) -> Operand {
        let (id, text) = (ValueId(self.locals.len()), self.done.last().map(|it| it.text.clone()).unwrap_or_default());
        self.locals.push(Local { name: BOUNDS_TEST.into(), ty });
        self.done.push(Instruction { result: Some(id), op, metadata: None, text });
        Operand::Value(id)
    }

    fn combine(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.define(Type::Int(1), Op::Binary { op, flags: Flags::default(), left, right })
    }

    fn at_most(&mut self, left: &Operand, right: &Operand) -> Operand {
        let (predicate, left, right) = (IntPredicate::Ule, left.clone(), right.clone());
        self.define(Type::Int(1), Op::ICmp { predicate, flags: Flags::default(), left, right })
    }

    /// Tests an access that has just been made. It lies in an object, so its end does not wrap round.
    fn add(&mut self, start: &Operand, ty: &Type, ranges: &[(&[Operand; 2], bool)]) -> Option<()> {
        let number = |width, bits: u64| {
            Operand::Constant(Arc::new(Constant { ty: Type::Int(width), kind: ConstantKind::Bits(bits.into()) }))
        };
        let bytes = (!ty.is_scalable()).then(|| self.module.layout.store_size(ty))?;
        let steps = vec![GepStep::Index { index: number(8, 1), stride: Size { bytes, scalable: false } }];
        let end =
            self.define(Type::Ptr(0), Op::Gep { flags: Flags::default(), base: start.clone(), steps, in_range: None });
        for &([low, high], is_inside) in ranges {
            let tests = if is_inside {
                vec![self.at_most(low, start), self.at_most(&end, high)]
            } else {
                let (before, after) = (self.at_most(&end, low), self.at_most(high, start));
                vec![self.combine(BinaryOp::Or, before, after)]
            };
            // A division is undefined if any member of its divisor is zero or poison.
            for holds in tests {
                self.combine(BinaryOp::UDiv, number(1, 1), holds);
            }
        }
        Some(())
    }
}

impl Rewrite<'_> {
    /// Puts tests in place of these scopes. There is no result if anything but a plain load or store names one.
    pub fn within_bounds(mut self, bounds: &Bounds) -> Option<Self> {
        let (module, old) = (self.originals[1].module, self.functions[1].clone());
        let nest = LoopNest::new(&old);
        let homes = bounds.values().flatten().map(|it| Some((it, blocks_with(&old, &nest, it)?)));
        let homes: rustc_hash::FxHashMap<_, _> = homes.collect::<Option<_>>()?;
        let Function { blocks, locals, .. } = &mut self.functions[1];
        for (index, block) in blocks.iter_mut().enumerate() {
            let mut tests = Tests { module, locals, done: Vec::new() };
            for mut instruction in std::mem::take(&mut block.instructions) {
                let mut ranges = Vec::new();
                for it in instruction.metadata.iter_mut() {
                    for (scopes, is_inside) in [(&mut it.alias_scopes, true), (&mut it.noalias_scopes, false)] {
                        ranges.extend(scopes.iter().filter_map(|scope| Some((bounds.get(scope)?, is_inside))));
                        scopes.retain(|scope| !bounds.contains_key(scope));
                    }
                }
                tests.done.push(instruction.clone());
                let (pointer, ty, mode) = match &instruction.op {
                    _ if ranges.is_empty() => continue,
                    Op::Load { pointer, mode } => (pointer, &old.locals[instruction.result?.0].ty, mode),
                    Op::Store { pointer, value, mode } => (pointer, old.type_of(value), mode),
                    _ => return None,
                };
                let is_plain =
                    !mode.volatile && mode.ordering == Ordering::NotAtomic && *old.type_of(pointer) == Type::Ptr(0);
                let are_known = ranges.iter().flat_map(|it| it.0).all(|it| homes[it].contains(&BlockId(index)));
                (is_plain && are_known).then_some(())?;
                tests.add(pointer, ty, &ranges)?;
            }
            block.instructions = tests.done;
        }
        Some(self)
    }
}
