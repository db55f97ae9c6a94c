//! What a loop of the source's may write.

use llrefine_kernel::simulation::{Frame, Goal, Instruction};

use super::plan::Key;
use super::relation::{POINTER_DEPTH, State};
use super::walker::Walker;

impl Walker<'_, '_, '_> {
    /// The writes of a loop, and those that are pending on entry. A pointer counts if it is the same each time round.
    pub fn frame(&mut self, goal: &Goal, entry: &State, region: usize) -> Frame {
        let (program, assigned) = (self.shapes[0].program.clone(), &self.shapes[0].loops[region].assigned);
        let mut fixed = entry.clone();
        fixed.retain(|key, _| matches!(key, Key::Source(it) if !assigned.contains(it)));
        let mut frame = Frame::default();
        frame.writes.extend(goal.pending().iter().map(|it| (it.access, Some((it.pointer, it.size)))));
        for (step, _) in program.nest.loops[region].blocks.iter().flat_map(|block| &program.blocks[block.0]) {
            let writes = match step {
                &Instruction::Store { pointer, value, access, .. } => {
                    vec![(pointer, self.size_of(value), access)]
                }
                Instruction::Effect(effect) => {
                    frame.effects = frame.effects.max(effect.clobber());
                    effect
                        .writes
                        .iter()
                        .map(|&(position, size, access)| (effect.operands[position], size, access))
                        .collect()
                }
                _ => continue,
            };
            for (pointer, size, access) in writes {
                let write = (access, self.recompute(&fixed, pointer, POINTER_DEPTH).zip(size));
                if !frame.writes.contains(&write) {
                    frame.writes.push(write);
                }
            }
        }
        frame
    }
}
