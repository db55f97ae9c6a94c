//! Jumps whose way is not a number: `indirectbr` and `callbr`. Each is an effect that both sides have, and a branch on the
//! position that it gives.

use std::sync::Arc;

use llrefine_encode::Subject;
use llrefine_ir::{BlockId, Constant, ConstantKind, Op, Operand, References, Type, ValueId};

use super::goal::{Refusal, ensure};
use super::lower::{Lowered, Lowering};
use super::program::{Cases, Effect, Input, Instruction, Variable};

/// The type of a position in a list of destinations.
pub(super) const POSITION: Type = Type::Int(32);

fn labels<'m>(constant: &'m Constant, found: &mut Vec<(&'m str, BlockId)>) {
    let operands = match &constant.kind {
        ConstantKind::Label(function, block) => return found.push((function, *block)),
        ConstantKind::Aggregate(parts) | ConstantKind::Unsupported(_, parts) => {
            return parts.iter().for_each(|it| labels(it, found));
        }
        ConstantKind::Splat(element) => return labels(element, found),
        ConstantKind::Expression(op) => op.operands(),
        _ => return,
    };
    labels_of(operands, found);
}

fn labels_of<'m>(operands: impl IntoIterator<Item = &'m Operand>, found: &mut Vec<(&'m str, BlockId)>) {
    for operand in operands {
        if let Operand::Constant(constant) = operand {
            labels(constant, found);
        }
    }
}

/// The blocks whose addresses a function takes, in the order in which it names them. The two sides' correspond in that
/// order, so there is no list if anything else names one.
pub(super) fn taken_blocks(Subject { module, function }: Subject<'_>) -> Option<Vec<BlockId>> {
    let (mut own, mut others) = (Vec::new(), Vec::new());
    labels_of(function.instructions().flat_map(|it| it.op.operands()), &mut own);
    let code = module.functions.iter().filter(|it| it.name != function.name).flat_map(|it| it.instructions());
    labels_of(code.flat_map(|it| it.op.operands()), &mut others);
    let is_held = References::new(module).users(&function.name).any(|user| user.is_none());
    let mut blocks = Vec::new();
    for (_, block) in own.into_iter().filter(|it| *it.0 == *function.name) {
        blocks.extend((!blocks.contains(&block)).then_some(block));
    }
    (!is_held && others.iter().all(|it| *it.0 != *function.name)).then_some(blocks)
}

impl Lowering<'_, '_> {
    fn rank_of(&self, block: BlockId) -> Lowered<Option<usize>> {
        let taken = self.taken_blocks.get_or_init(|| taken_blocks(self.subject));
        let taken = taken.as_ref().ok_or(Refusal::Inapplicable("the address of a block that other code has"))?;
        Ok(taken.iter().position(|&it| it == block))
    }

    pub(super) fn label(&mut self, function: &str, block: BlockId, ty: &Type) -> Lowered<Input> {
        ensure(*function == *self.subject.function.name, "the address of another function's block")?;
        let rank = self.rank_of(block)?.ok_or(Refusal::Inapplicable("an unusual constant"))?;
        let kind = ConstantKind::Label("".into(), BlockId(rank));
        Ok(Input::Constant(self.graph.constant(Arc::new(Constant { ty: ty.clone(), kind }))))
    }

    pub(super) fn jump_indirectly(&mut self, address: &Operand, destinations: &[BlockId]) -> Lowered<()> {
        let ranks = destinations.iter().map(|&it| Ok(BlockId(self.rank_of(it)?.unwrap_or(usize::MAX))));
        let op = Op::IndirectJump { address: Operand::Value(ValueId(0)), destinations: ranks.collect::<Lowered<_>>()? };
        let (position, operands) = (self.new_variable(), vec![self.input(address)?]);
        self.push(Instruction::Effect(Box::new(Effect::new(op, operands, Some((position, POSITION))))));
        self.jump_to_position(position, destinations)
    }

    pub(super) fn jump_to_position(&mut self, position: Variable, destinations: &[BlockId]) -> Lowered<()> {
        let Some((&last, others)) = destinations.split_last() else {
            self.push(Instruction::Unreachable);
            return Ok(());
        };
        let way = |(index, &to): (usize, _)| (to, Cases { listed: [index.into()].into(), is_complement: false });
        let rest = Cases { listed: (0..others.len()).map(Into::into).collect(), is_complement: true };
        self.branch(Input::Variable(position), others.iter().enumerate().map(way).chain([(last, rest)]).collect())
    }
}
