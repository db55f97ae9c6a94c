//! Which variables are live on entry to each block. Variables may be assigned more than once.

use std::collections::BTreeSet;

/// What one block does with variables, which are numbered from zero.
#[derive(Clone, Debug, Default)]
pub struct BlockUses {
    /// The variables that it reads before it assigns them.
    pub reads: Vec<usize>,
    /// The variables that it assigns.
    pub assigns: BTreeSet<usize>,
    /// The blocks that it may pass control to.
    pub successors: Vec<usize>,
}

/// The variables that are live on entry to each block, in ascending order. The work is the size of the answer.
pub fn live_variables(blocks: &[BlockUses]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); blocks.len()];
    let mut reads = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        block.successors.iter().for_each(|&successor| predecessors[successor].push(index));
        reads.extend(block.reads.iter().map(|&variable| (variable, index)));
    }
    reads.sort_unstable();
    let mut live = vec![Vec::new(); blocks.len()];
    for (variable, reader) in reads {
        let mut pending = vec![reader];
        while let Some(block) = pending.pop() {
            if live[block].last() != Some(&variable) {
                live[block].push(variable);
                pending.extend(predecessors[block].iter().filter(|&&it| !blocks[it].assigns.contains(&variable)));
            }
        }
    }
    live
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_live_from_its_assignment_to_its_last_read() {
        let block = |reads: &[usize], assigns: &[usize], successors: &[usize]| BlockUses {
            reads: reads.to_vec(),
            assigns: assigns.iter().copied().collect(),
            successors: successors.to_vec(),
        };
        let blocks = [block(&[], &[0, 1], &[1]), block(&[1], &[1, 2], &[1, 2]), block(&[0, 2], &[], &[])];
        assert_eq!(live_variables(&blocks), [vec![], vec![0, 1], vec![0, 2]]);
    }
}
