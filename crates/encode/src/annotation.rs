//! Records the promises that have no meaning here, so that the target's can be held against the source's.

use llrefine_ir::Instruction;

use crate::encoder::Encoder;
use crate::{Anchor, Annotation, Lane, Promised};

impl<'a> Encoder<'a, '_> {
    /// Records those of the instruction that has just run. Its accesses start at `first_access`.
    pub fn annotate(&mut self, instruction: &'a Instruction, first_access: usize, result: &[Lane]) {
        let Some(metadata) = instruction.metadata.as_deref() else { return };
        let own = (first_access..self.run.accesses.len()).filter(|&it| self.run.accesses[it].step == self.step);
        let mut anchors: Vec<_> = own.map(Anchor::Access).collect();
        let is_declaration = matches!(&instruction.op, llrefine_ir::Op::Call(call) if call.declares_scopes());
        if anchors.is_empty() {
            let bits = self.context.member_of(result).into_iter().map(|lane| lane.bits);
            let is_call = matches!(instruction.op, llrefine_ir::Op::Call(_));
            anchors.push(Anchor::Values(
                bits.chain((is_call && result.is_empty()).then_some(self.state.events)).collect(),
            ));
        }
        let mut promises: Vec<_> = metadata.unmodelled.iter().map(|(kind, node)| Promised::Node(kind, node)).collect();
        if !(is_declaration || metadata.alias_scopes.is_empty() && metadata.noalias_scopes.is_empty()) {
            promises.push(Promised::Scopes(metadata, self.scoped.declarations.clone()));
        }
        let reach = self.run.steps[self.step].reach;
        for promised in promises {
            let annotation = |anchor: &Anchor| Annotation { reach, promised: promised.clone(), anchor: anchor.clone() };
            self.run.annotations.extend(anchors.iter().map(annotation));
        }
    }
}
