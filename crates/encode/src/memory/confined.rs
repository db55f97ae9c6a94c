//! What the environment can do to an internal variable whose address does not escape: only what the module's code does.

use std::collections::BTreeSet;
use std::sync::Arc;

use llrefine_ir::Constant;
use llrefine_smt::{Sort, Term};

use crate::analysis::Family;
use crate::encoder::Encoder;
use crate::execution::Visitor;
use crate::stop::Result;
use crate::tables::log::{Data, NodeId};
use crate::tables::symbols::EnvironmentStep;
use crate::{Pointer, Role};

/// Whether one of some functions may run during a call. Without a callee, another thread may run any.
fn may_run(family: Option<&Family>, functions: &BTreeSet<Arc<str>>) -> bool {
    family.and_then(|it| it.runs.as_ref()).map_or(!functions.is_empty(), |runs| !runs.is_disjoint(functions))
}

impl<'a> Encoder<'a, '_> {
    /// The start of a variable, and its size.
    pub(super) fn whole_variable(&self, name: &'a str) -> Result<(Pointer, Term)> {
        let global = self.context.global(self.side, name)?;
        let start = self.some_pointer(global.id, self.context.no_provenance().tags);
        Ok((Pointer { address: global.address, ..start }, global.size))
    }

    /// The environment may store one of some constants.
    fn store_any_of(
        &mut self,
        environment_step: &EnvironmentStep,
        pointer: Pointer,
        values: &[&'a Constant],
        when: Term,
    ) -> Result<()> {
        for (index, &value) in values.iter().enumerate() {
            let stores = self.context.outcome(
                environment_step,
                &format!("stores{index}"),
                Role::Rare,
                &[pointer.object],
                Sort::Bool,
            );
            let bytes = self.context.bytes_of(&self.constant(value)?, &value.ty);
            self.poke(pointer, &Data::Bytes(bytes.into()), 1, self.t.and(when, stores));
        }
        Ok(())
    }

    /// A variable that is only ever given constants holds one of them on entry.
    pub fn enter_confined(&mut self) -> Result<()> {
        let context = self.context;
        for (&name, variable) in context.analysis.confined.iter().filter(|(_, it)| it.free_writers.is_empty()) {
            let is_number = |it: &&Constant| !variable.values.is_empty() && it.symbols().is_empty();
            let Some(initializer) = variable.initializer.filter(is_number) else { continue };
            let (pointer, _) = self.whole_variable(name)?;
            let bytes = context.bytes_of(&self.constant(initializer)?, &initializer.ty);
            self.poke(pointer, &Data::Bytes(bytes.into()), 1, Term::TRUE);
            self.store_any_of(&context.entry_step("entry"), pointer, &variable.values, Term::TRUE)?;
        }
        self.run.entry = self.state.memory.clone();
        Ok(())
    }

    /// When an object is a variable that another thread may be writing, by running the module's own code.
    pub(super) fn has_racing_writer(&self, object: Term) -> Term {
        let written = self.context.analysis.confined.iter().filter(|(_, it)| it.has_threads && !it.writers.is_empty());
        self.t.any(written.filter_map(|(name, _)| Some(self.t.eq(self.whole_variable(name).ok()?.0.object, object))))
    }

    /// The variables that a callee cannot read, as ranges for [`super::Blindness`].
    pub fn unreachable_variables(&self, family: &Family) -> Result<Vec<[Term; 4]>> {
        let unread = self.context.analysis.confined.iter().filter(|(_, it)| !may_run(Some(family), &it.users));
        unread
            .map(|(name, _)| {
                self.whole_variable(name).map(|(start, size)| [Term::TRUE, start.object, start.address, size])
            })
            .collect()
    }

    /// Puts back what a visitor cannot have changed, from the memory `before` it.
    pub fn keep_confined(&mut self, visitor: &Visitor, before: NodeId, family: Option<&Family>) -> Result<()> {
        let context = self.context;
        for (&name, variable) in context.analysis.confined.iter().filter(|(_, it)| !it.keeps_initializer) {
            let (pointer, size) = self.whole_variable(name)?;
            let may_write = context.effect_on(visitor, pointer).write;
            if may_write == Term::FALSE || may_run(family, &variable.free_writers) {
                continue;
            }
            let current = std::mem::replace(&mut self.state.memory.shared, before);
            let from = self.snapshot(pointer, 1);
            self.state.memory.shared = current;
            self.poke(pointer, &Data::Copy { size, from: from? }, 1, Term::TRUE);
            if may_run(family, &variable.writers) {
                self.store_any_of(&visitor.environment_step, pointer, &variable.values, may_write)?;
            }
        }
        Ok(())
    }
}
