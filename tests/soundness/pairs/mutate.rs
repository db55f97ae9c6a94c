//! Edits of the kinds that an optimiser makes, with none of the conditions that would make them right.

use super::build::{BINARY, BINARY_INTRINSICS, Builder, FUNNEL_SHIFTS, PREDICATES, UNARY_INTRINSICS, flags_of};
use super::sites::{is_well_formed, replace_uses, sites};
use super::{Atom, BOOLEAN, Block, Function, Op, Operand, Statement, Type};

/// Edits the statement at an index of a block, given the values in scope. It gives `None` if it does not apply.
type Edit = fn(&mut Builder, &mut Block, usize, &[Operand]) -> Option<()>;

const EDITS: &[Edit] = &[
    toggle_flag,
    change_operation,
    change_operand,
    commute,
    freeze_operand,
    push_freeze,
    delete,
    insert,
    recompute,
    reorder,
    reorder,
    hoist,
    sink,
    select_to_branch,
    branch_to_select,
    learn_from_branch,
    forward,
    store_back,
    rotate,
];

impl Builder {
    pub fn mutate(&mut self, function: &mut Function) {
        if self.one_in(12) {
            return self.change_signature(function);
        }
        for _ in 0..20 {
            let edit = self.pick(EDITS);
            let mut places: Vec<_> = sites(function).into_iter().map(|(site, _)| site).collect();
            self.random.shuffle(&mut places);
            for site in places {
                let mut edited = function.clone();
                let applies = edit(self, site.block(&mut edited), site.index, &site.scope).is_some();
                if applies && edited != *function && is_well_formed(&edited) {
                    *function = edited;
                    return;
                }
            }
        }
    }

    fn change_signature(&mut self, function: &mut Function) {
        if !function.pointers.is_empty() && self.one_in(2) {
            function.pointers[self.random.usize(..2)] ^= true;
            return;
        }
        let index = self.random.usize(..=function.parameters.len());
        let (ty, promise) = function.parameters.get_mut(index).unwrap_or(&mut function.result);
        if self.one_in(2) {
            promise.noundef ^= true;
        } else {
            let (low, high) = (self.random.u8(..=ty.ones()), self.random.u8(..=ty.ones()));
            promise.range = (low != high).then_some((low, high));
        }
    }
}

fn when(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn toggle_flag(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let statement = &mut block[index];
    if matches!(statement.op, Op::Load | Op::Call(_)) {
        statement.promise = builder.promise(statement.ty);
        return Some(());
    }
    let allowed = flags_of(statement.op);
    let toggled = builder.random.choice(allowed)?;
    statement.flags =
        allowed.iter().copied().filter(|flag| statement.flags.contains(flag) != (flag == toggled)).collect();
    Some(())
}

fn change_operation(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let statement = &mut block[index];
    statement.op = match statement.op {
        Op::Assume => Op::Require,
        Op::Arithmetic(name) => {
            let families = [BINARY, PREDICATES, &["zext", "sext"], UNARY_INTRINSICS, BINARY_INTRINSICS, FUNNEL_SHIFTS];
            Op::Arithmetic(builder.pick(families.into_iter().find(|family| family.contains(&name))?))
        }
        _ => return None,
    };
    statement.flags.retain(|flag| flags_of(statement.op).contains(flag));
    Some(())
}

fn change_operand(builder: &mut Builder, block: &mut Block, index: usize, scope: &[Operand]) -> Option<()> {
    let operand = builder.random.choice(&mut block[index].operands)?;
    *operand = builder.operand(scope, operand.ty);
    Some(())
}

fn commute(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let statement = &mut block[index];
    match statement.op {
        Op::Arithmetic(_) if statement.operands.len() > 1 => {
            statement.operands.swap(0, 1);
            return Some(());
        }
        Op::Select => statement.operands.swap(1, 2),
        Op::If if statement.operands[0].ty == BOOLEAN => statement.blocks.swap(0, 1),
        _ => return None,
    }
    let operands = [statement.operands[0], Operand::constant(BOOLEAN, 1)];
    let negation = builder.statement(BOOLEAN, Op::Arithmetic("xor"), &operands);
    statement.operands[0] = negation.value();
    block.insert(index, negation);
    Some(())
}

/// For one use, or for all that follow.
fn freeze_operand(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let operand = builder.random.choice(&mut block[index].operands).filter(|it| it.ty != Type::Pointer)?;
    let (old, frozen) = (*operand, builder.statement(operand.ty, Op::Freeze, &[*operand]));
    *operand = frozen.value();
    if builder.one_in(2) {
        replace_uses(&mut block[index..], old, frozen.value());
    }
    block.insert(index, frozen);
    Some(())
}

/// Freezes an operation's operands in place of its result.
fn push_freeze(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    when(block[index].op == Op::Freeze)?;
    let frozen = block.remove(index);
    let definition = block.iter().find(|it| it.value() == frozen.operands[0])?;
    when(matches!(definition.op, Op::Arithmetic(_) | Op::Select))?;
    let (mut copy, mut added) = (Statement { id: frozen.id, ..definition.clone() }, Block::new());
    for operand in copy.operands.iter_mut().filter(|it| !matches!(it.atom, Atom::Constant(_))) {
        *operand = builder.push(&mut added, operand.ty, Op::Freeze, &[*operand]);
    }
    copy.flags.retain(|_| builder.one_in(2));
    block.splice(index..index, added.into_iter().chain([copy]));
    Some(())
}

fn delete(builder: &mut Builder, block: &mut Block, index: usize, scope: &[Operand]) -> Option<()> {
    when(block[index].op != Op::Yield)?;
    let old = block.remove(index);
    if old.ty != Type::Void {
        let own = builder.random.choice(&old.operands).filter(|it| it.ty == old.ty);
        replace_uses(block, old.value(), own.copied().unwrap_or_else(|| builder.operand(scope, old.ty)));
    }
    Some(())
}

fn insert(builder: &mut Builder, block: &mut Block, index: usize, scope: &[Operand]) -> Option<()> {
    block.splice(index..index, builder.statements(scope, 1));
    Some(())
}

/// Gives one use a copy of its definition.
fn recompute(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let which = builder.random.usize(..block[index].operands.len());
    let definition = block.iter().find(|it| it.value() == block[index].operands[which] && it.blocks.is_empty())?;
    let id = builder.statement(definition.ty, definition.op, &[]).id;
    let copy = Statement { id, ..definition.clone() };
    block[index].operands[which] = copy.value();
    block.insert(index, copy);
    Some(())
}

fn reorder(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    when(block[index].op != Op::Yield)?;
    let statement = block.remove(index);
    block.insert(builder.random.usize(..block.len()), statement);
    Some(())
}

fn hoist(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let inner = builder.random.choice(&mut block[index].blocks).filter(|inner| inner.len() > 1)?;
    let statement = inner.remove(builder.random.usize(..inner.len() - 1));
    block.insert(index, statement);
    Some(())
}

/// Moves a statement into a branch or a loop that follows it, or out of one that it ends.
fn sink(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    when(!block[index].blocks.is_empty())?;
    if index > 0 && builder.one_in(2) {
        let statement = block.remove(index - 1);
        builder.random.choice(&mut block[index - 1].blocks)?.insert(0, statement);
    } else {
        let inner = builder.random.choice(&mut block[index].blocks)?;
        let statement = inner.remove(inner.len().checked_sub(2)?);
        block.insert(index + 1, statement);
    }
    Some(())
}

fn select_to_branch(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let statement = &mut block[index];
    when(statement.op == Op::Select)?;
    statement.op = Op::If;
    statement.blocks = statement.operands.drain(1..).map(|arm| builder.yielding(Block::new(), arm)).collect();
    Some(())
}

fn branch_to_select(_: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let statement = &mut block[index];
    when(statement.op == Op::If && statement.operands[0].ty == BOOLEAN)?;
    let mut arms = std::mem::take(&mut statement.blocks);
    statement.op = Op::Select;
    statement.operands.extend(arms.iter_mut().filter_map(Vec::pop).map(|end| end.operands[0]));
    block.splice(index..index, arms.concat());
    Some(())
}

/// Uses what a condition says where it is known: its own value, or that what it compares is equal.
fn learn_from_branch(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let test = block[index].operands[0];
    let comparison = block.iter().find(|it| it.value() == test && it.operands.len() == 2);
    let (old, new) = match comparison.filter(|it| it.operands[0].ty == it.operands[1].ty) {
        Some(comparison) => (comparison.operands[0], comparison.operands[1]),
        None => (test, Operand::constant(test.ty, 1)),
    };
    match block[index].op {
        Op::If => replace_uses(builder.random.choice(&mut block[index].blocks)?, old, new),
        Op::Select => replace_uses(&mut block[index..=index], old, new),
        Op::Assume | Op::Require | Op::ReturnIf => replace_uses(&mut block[index + 1..], old, new),
        _ => return None,
    }
    Some(())
}

/// Replaces a load by what an earlier access saw or stored.
fn forward(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    when(block[index].op == Op::Load)?;
    let load = block.remove(index);
    let mut accesses = block[..index].iter().filter(|it| matches!(it.op, Op::Load | Op::Store));
    let earlier = accesses.rfind(|it| it.operands.last() == load.operands.last() || builder.one_in(4))?;
    let value = if earlier.op == Op::Load { earlier.value() } else { earlier.operands[0] };
    replace_uses(block, load.value(), value);
    Some(())
}

/// Writes a loaded or stored value again, later.
fn store_back(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let operands = match block[index].op {
        Op::Load => vec![block[index].value(), block[index].operands[0]],
        Op::Store => block[index].operands.clone(),
        _ => return None,
    };
    block.insert(builder.random.usize(index + 1..block.len()), builder.statement(Type::Void, Op::Store, &operands));
    Some(())
}

/// Moves a loop's test to its other end, usually behind a guard.
fn rotate(builder: &mut Builder, block: &mut Block, index: usize, _: &[Operand]) -> Option<()> {
    let Op::Loop { rotated } = block[index].op else { return None };
    block[index].op = Op::Loop { rotated: !rotated };
    if builder.one_in(4) {
        return Some(());
    }
    let inner = block.remove(index);
    let (value, count, first) = (inner.value(), inner.operands[0], inner.operands[1]);
    let test = builder.statement(BOOLEAN, Op::Arithmetic("ne"), &[count, Operand::constant(count.ty, 0)]);
    let mut guard = builder.statement(value.ty, Op::If, &[test.value()]);
    guard.blocks = vec![builder.yielding(vec![inner], value), builder.yielding(Block::new(), first)];
    replace_uses(block, value, guard.value());
    block.splice(index..index, [test, guard]);
    Some(())
}
