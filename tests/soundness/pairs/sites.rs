//! The places in a function where it can be edited.

use super::{Atom, Block, Function, Op, Operand, Statement};

/// A statement's position, and what it may use.
pub struct Site {
    /// For each enclosing statement, its index and which of its blocks to enter.
    path: Vec<(usize, usize)>,
    pub index: usize,
    pub scope: Vec<Operand>,
}

impl Site {
    pub fn block<'f>(&self, function: &'f mut Function) -> &'f mut Block {
        self.path.iter().fold(&mut function.body, |block, &(index, arm)| &mut block[index].blocks[arm])
    }
}

/// Every statement with its site.
pub fn sites(function: &Function) -> Vec<(Site, &Statement)> {
    let scope = function.parameters.iter().enumerate().map(|(id, &(ty, _))| Operand::local(ty, id)).collect();
    let mut found = Vec::new();
    collect(&function.body, &[], scope, &mut found);
    found
}

fn collect<'f>(
    block: &'f [Statement],
    path: &[(usize, usize)],
    mut scope: Vec<Operand>,
    found: &mut Vec<(Site, &'f Statement)>,
) {
    for (index, statement) in block.iter().enumerate() {
        found.push((Site { path: path.to_vec(), index, scope: scope.clone() }, statement));
        for (arm, inner) in statement.blocks.iter().enumerate() {
            let mut scope = scope.clone();
            if matches!(statement.op, Op::Loop { .. }) {
                scope.extend(statement.loop_values());
            }
            collect(inner, &[path, &[(index, arm)]].concat(), scope, found);
        }
        scope.push(statement.value());
    }
}

/// Whether each definition dominates its uses.
pub fn is_well_formed(function: &Function) -> bool {
    sites(function).iter().all(|(site, statement)| {
        statement.operands.iter().all(|it| !matches!(it.atom, Atom::Local(_)) || site.scope.contains(it))
    })
}

pub fn replace_uses(block: &mut [Statement], old: Operand, new: Operand) {
    for statement in block {
        statement.operands.iter_mut().filter(|operand| **operand == old).for_each(|operand| *operand = new);
        statement.blocks.iter_mut().for_each(|inner| replace_uses(inner, old, new));
    }
}
