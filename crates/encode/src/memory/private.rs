//! What a counterexample may take for granted about a private variable.
//!
//! The encoding lets one hold anything on entry, and compares what is left in it. Only its own module can give it a value
//! or tell what it holds, so a counterexample needs evidence of either.

use llrefine_ir::{
    Access, Captures, Constant, ConstantKind, Function, Global, Linkage, Module, Op, Operand, Subject, change,
};
use llrefine_smt::Term;

use crate::PairContext;
use crate::calls::site::{callee_of, has_body, with_callee};
use crate::confined::Confined;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::tables::byte::Byte;

fn is_address(operand: &Operand, name: &str) -> bool {
    matches!(operand, Operand::Constant(it) if matches!(&it.kind, ConstantKind::Global(own) if &**own == name))
}

/// Whether a module plainly lets other modules read and write a variable, by giving its address away.
fn is_given_away(module: &Module, name: &str) -> bool {
    let names = |operand: &Operand| operand.symbols().contains(&name);
    let gives = |function: &Function, op: &Op| match op {
        Op::Store { value, .. } => names(value),
        Op::Return(value) => function.linkage != Linkage::Internal && value.as_ref().is_some_and(names),
        Op::Call(call) if call.arguments.iter().any(names) => {
            let callee = callee_of(module, call);
            let attributes = with_callee(Subject { module, function }, call, callee);
            let mut given = call.arguments.iter().zip(&attributes.parameters).filter(|it| names(it.0));
            callee.is_none_or(|it| !has_body(it) && it.intrinsic.is_none())
                && attributes.function.memory.argument == Access::ANY
                && given.any(|(_, it)| (it.access, it.captures, it.byval) == (Access::ANY, Captures::default(), None))
        }
        _ => false,
    };
    let holds =
        |it: &Global| it.linkage != Linkage::Internal && it.initializer.iter().any(|it| it.symbols().contains(&name));
    module.globals.values().any(holds)
        || module.functions.iter().any(|it| it.instructions().any(|own| gives(it, &own.op)))
}

/// Whether a public function starts by loading a whole variable, and hands the value straight out.
fn shows(function: &Function, variable: &Global) -> bool {
    let entry = function.blocks.first().map_or(&[][..], |it| &it.instructions);
    let first = entry.iter().take_while(|it| !matches!(it.op, Op::Store { .. } | Op::Call(_)));
    let loads = first.filter(|it| matches!(&it.op, Op::Load { pointer, .. } if is_address(pointer, &variable.name)));
    let is_whole =
        |id: &llrefine_ir::ValueId| variable.initializer.as_ref().is_some_and(|it| it.ty == function.locals[id.0].ty);
    let hands_out = |value: Operand| {
        entry.iter().any(|it| matches!(it.op, Op::Return(_) | Op::Call(_)) && it.op.operands().contains(&&value))
    };
    function.linkage != Linkage::Internal
        && loads.filter_map(|it| it.result).filter(is_whole).map(Operand::Value).any(hands_out)
}

impl<'a> PairContext<'a> {
    /// The private variables in use that are not given away, each with its number. Two functions of one file are an
    /// excerpt, which says nothing of who else uses a variable.
    fn kept_variables(&self) -> Vec<(&'a Global, Term)> {
        let [source, target] = self.subjects.map(|it| it.module);
        let is_kept = |it: &&Global| {
            (it.linkage, it.constant, it.externally_initialized) == (Linkage::Internal, false, false)
                && !std::ptr::eq(source, target)
                && !is_given_away(source, &it.name)
        };
        let globals = &self.objects.borrow().globals;
        globals
            .iter()
            .filter_map(|it| Some((source.globals.get(it.name).filter(is_kept)?, self.object_id(it.id))))
            .collect()
    }

    /// The numbers of the private variables whose contents another module cannot plainly learn.
    pub fn unshown_variables(&self) -> Vec<Term> {
        let [source, target] = self.subjects.map(|it| it.module);
        let is_shown = |variable| {
            let both =
                |it: &Function| shows(it, variable) && target.function(&it.name).is_some_and(|it| shows(it, variable));
            source.functions.iter().any(both)
        };
        self.kept_variables().into_iter().filter(|it| !is_shown(it.0)).map(|it| it.1).collect()
    }

    /// Whether both modules can bring a variable to each number that the encoding lets it have.
    fn reaches_its_numbers(&self, variable: &Confined<'_>) -> bool {
        let [source, target] = self.subjects.map(|it| it.module);
        let is_unchanged = |name: &str| {
            source.function(name).zip(target.function(name)).is_some_and(|(old, new)| change::same_code(old, new))
        };
        (variable.takes_any_number || variable.free_writers.is_empty())
            && variable.writers.iter().all(|it| is_unchanged(it))
    }
}

impl<'a> Encoder<'a, '_> {
    /// When a variable may have other contents than its first at some time in the run, or than a number if any will do.
    fn has_changed(&mut self, name: &'a str, initializer: Option<&'a Constant>, takes_numbers: bool) -> Result<Term> {
        let (t, context) = (self.t, self.context);
        let Some(initializer) = initializer.filter(|it| it.ty.lane_count() == 1 && it.symbols().is_empty()) else {
            return Ok(Term::TRUE);
        };
        let (pointer, _) = self.whole_variable(name)?;
        let first = context.bytes_of(&self.constant(initializer)?, &initializer.ty);
        let held = self.peek_on_entry(pointer, first.len(), 1)?;
        let differs = |(held, first): (&Byte, &Byte)| {
            t.any([t.and(t.bool(!takes_numbers), t.ne(held.bits, first.bits)), held.poison, held.undef])
        };
        Ok(t.or(t.bool(!self.run.events.is_empty()), t.any(held.iter().zip(&first).map(differs))))
    }

    /// A counterexample may read a value other than a variable's first only if both modules can store it.
    pub(super) fn note_private_contents(&mut self) -> Result<()> {
        let (t, context) = (self.t, self.context);
        for (variable, id) in context.kept_variables() {
            let name = &*variable.name;
            let confined = context.analysis.confined.get(name);
            let new = context.subjects[1].module.globals.get(name).and_then(|it| it.initializer.as_deref());
            let first = variable.initializer.as_deref().filter(|&old| new.is_none_or(|new| new == old));
            let takes_numbers = first.is_some() && confined.is_some_and(|it| context.reaches_its_numbers(it));
            let takes_all = |it: &Confined<'_>| takes_numbers && (it.takes_any_value || it.free_writers.is_empty());
            if confined.is_some_and(|it| it.keeps_initializer || takes_all(it)) {
                continue;
            }
            let reads = self.run.accesses.iter().filter(|it| !it.writes);
            let is_read = t.any(reads.map(|it| t.and(it.reach, t.eq(it.pointer.object, id))));
            if is_read != Term::FALSE {
                let is_doubtful = context.member(t.and(is_read, self.has_changed(name, first, takes_numbers)?));
                self.run
                    .approximations
                    .push((is_doubtful, format!("@{name} is private, and which values it can hold is not modelled")));
            }
        }
        Ok(())
    }
}
