//! Records the promises that are not modelled in full, so that the target's can be held against the source's.

use llrefine_ir::{Instruction, Op};

use crate::encoder::Encoder;
use crate::memory::typed::{layout_of, tag_of};
use crate::{Anchor, Annotation, Lane, Promised, Step};

impl<'a> Encoder<'a, '_> {
    /// Records those of the instruction that has just run. Its accesses start at `first_access`.
    pub fn annotate(&mut self, instruction: &'a Instruction, first_access: usize, result: &[Lane]) {
        self.check_exact_twin(instruction, result);
        let Some(metadata) = instruction.metadata.as_deref() else { return };
        let own = (first_access..self.run.accesses.len()).filter(|&it| self.run.accesses[it].step == self.step);
        let mut anchors: Vec<_> = own.map(Anchor::Access).collect();
        let has_accesses = !anchors.is_empty();
        if anchors.is_empty() {
            let bits = self.context.member_of(result).into_iter().map(|lane| lane.bits);
            let is_call = matches!(instruction.op, Op::Call(_));
            anchors.push(Anchor::Values(
                bits.chain((is_call && result.is_empty()).then_some(self.state.events)).collect(),
            ));
        }
        let Step { reach, .. } = self.run.steps[self.step];
        let interactions = [&self.run.events, &self.run.queries].map(|all| all.last().map(|it| it.step));
        let runs_callee = matches!(instruction.op, Op::Call(_))
            && (interactions.contains(&Some(self.step)) || self.step + 1 < self.run.steps.len());
        let size = self.run.accesses.last().filter(|_| has_accesses).map(|it| it.size);
        for (kind, node) in &metadata.unmodelled {
            let is_enforced = match &**kind {
                "invariant.group" | "llvm.access.group" | "llvm.loop.parallel_accesses" => continue,
                "tbaa" if has_accesses && !runs_callee && tag_of(instruction).is_some() => continue,
                "tbaa" => !has_accesses && !runs_callee,
                "tbaa.struct" if layout_of(instruction).is_none() => continue,
                "tbaa.struct" if size.and_then(|size| self.copied_fields(size)).is_some() => continue,
                _ => false,
            };
            let promised = || Promised::Node(kind, node);
            let annotation =
                |anchor: &Anchor| Annotation { reach, promised: promised(), anchor: anchor.clone(), is_enforced };
            self.run.annotations.extend(anchors.iter().map(annotation));
        }
    }

    /// The source may compute one value with and without `!fpmath`, and the target's might stand for either.
    fn check_exact_twin(&mut self, instruction: &Instruction, result: &[Lane]) {
        let computes = matches!(instruction.op, Op::Float { .. } | Op::Cast { .. } | Op::Call(_));
        let Some(target) = self.target.filter(|it| computes && !it.annotations.is_empty()) else { return };
        let own = instruction.metadata.as_ref().and_then(|it| it.unmodelled.get("fpmath"));
        let Some(ty) = instruction.result.map(|it| &self.function().locals[it.0].ty) else { return };
        let is_looser = |it: &&Annotation<'_>| matches!((&it.promised, &it.anchor), (Promised::Node("fpmath", node), Anchor::Values(values)) if own != Some(*node) && self.is_same_float(ty, result, values));
        let when = self.t.any(target.annotations.iter().filter(is_looser).map(|it| it.reach));
        self.bar_proof(when, "the target adds `!fpmath`, which is not modelled");
    }

    /// Records a promise of the access that has just been made, which binds whoever else uses those bytes.
    pub fn annotate_access(&mut self, promised: Promised<'a>) {
        let anchor = Anchor::Access(self.run.accesses.len() - 1);
        self.run.annotations.push(Annotation { reach: self.reach, promised, anchor, is_enforced: true });
    }
}
