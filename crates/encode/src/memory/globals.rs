//! Global variables that differ between the two modules.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use llrefine_ir::{Constant, Function, Global, Instruction, Linkage, Module, Op, Operand, Subject, Type, named_by};
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use crate::Assumption;
use crate::confined::Confined;
use crate::encoder::Encoder;
use crate::memory::bytes::as_len;
use crate::memory::object::TAG_WIDTH;
use crate::stop::Result;
use crate::tables::byte::Byte;
use crate::tables::objects::GlobalObject;
use crate::{Argument, PairContext, Pointer, Side};

const NEW_CONSTANT: &str = "it writes a variable that has become a constant";

/// Whether a module can do without a private variable's contents, since it only loads it or only stores to it.
fn is_one_way(module: &Module, name: &str) -> bool {
    let names = |operand: &Operand| operand.symbols().contains(&name);
    let mut uses = BTreeSet::new();
    for op in module.functions.iter().flat_map(|it| it.instructions()).map(|it| &it.op) {
        match op {
            _ if !op.operands().into_iter().any(names) => false,
            Op::Load { .. } => uses.insert("load"),
            Op::Store { value, .. } if !names(value) => uses.insert("store"),
            _ => return false,
        };
    }
    uses.len() < 2
}

/// Whether the source reads a part of a variable that the target does not name, as if the optimiser knew its contents.
fn is_folded(subjects: [Subject<'_>; 2], name: &str) -> bool {
    let [old, new] = subjects.map(|subject| {
        let names_it = |it: &&Instruction| it.op.operands().iter().any(|it| it.symbols().contains(&name));
        let is_live =
            |it: &&Instruction| it.result.is_some_and(|id| subject.function.uses(id)) || matches!(it.op, Op::Call(_));
        let reads = subject.function.instructions().filter(names_it).filter(is_live);
        reads.flat_map(|it| it.op.operands()).filter(|it| it.symbols().contains(&name)).collect::<HashSet<_>>()
    });
    !old.is_subset(&new)
}

/// Whether only one module has a private function, and only the other has one of the same type.
fn is_renamed(modules: [&Module; 2], name: &str) -> bool {
    let lone = |side: usize| {
        let is_lone =
            move |it: &&Function| it.linkage == Linkage::Internal && !modules[1 - side].symbols.contains_key(&it.name);
        modules[side].functions.iter().filter(is_lone)
    };
    (0..2).any(|side| {
        lone(side).any(|own| &*own.name == name && lone(1 - side).any(|it| it.signature() == own.signature()))
    })
}

fn is_virtual_table(module: &Module, name: &str) -> bool {
    module.symbols[name].metadata.iter().any(|(kind, _)| kind == "vcall_visibility")
}

fn is_copy(one: &Global, other: &Global) -> bool {
    other.constant && one.initializer.is_some() && one.initializer == other.initializer
}

/// Whether two symbols may have one address: they have the same contents, and the address of one is not significant.
fn may_be_merged(module: &Module, [one, other]: [&str; 2]) -> bool {
    let variables = module.globals.get(one).zip(module.globals.get(other));
    variables
        .is_some_and(|(one, other)| (one.unnamed_addr || other.unnamed_addr) && one.constant && is_copy(one, other))
        || are_twin_functions(module, [one, other])
}

fn are_twin_functions(module: &Module, names: [&str; 2]) -> bool {
    let [Some(one), Some(other)] = names.map(|name| module.function(name)) else { return false };
    (one.unnamed_addr || other.unnamed_addr)
        && one.is_definition()
        && one.instructions().map(|it| &it.op).eq(other.instructions().map(|it| &it.op))
}

/// Whether the target names another symbol in place of one that it may have been merged with, since the two may mean the same.
fn has_stand_in([source, target]: [Subject<'_>; 2], name: &str) -> bool {
    let module = source.module;
    let may_match = |other: &str| match (module.globals.get(name).zip(module.globals.get(other)), module.function(name))
    {
        (Some((one, other)), _) => {
            let differs = |(one, other): (&Arc<Constant>, &Arc<Constant>)| {
                one.ty == other.ty && one != other && one.symbols().is_empty()
            };
            (one.unnamed_addr || other.unnamed_addr)
                && (one.constant && other.constant && one.size == other.size)
                && !one.initializer.as_ref().zip(other.initializer.as_ref()).is_none_or(differs)
        }
        (_, one) => one.zip(module.function(other)).is_some_and(|(one, other)| {
            (one.unnamed_addr || other.unnamed_addr)
                && (one.is_definition() && other.is_definition() && one.signature() == other.signature())
        }),
    };
    let uses = |it: Subject<'_>| {
        it.function.instructions().flat_map(|it| it.op.operands()).filter(|it| it.symbols().contains(&name)).count()
    };
    module.symbols.get(name).is_some_and(|it| it.is_address_observed)
        && uses(target) < uses(source)
        && named_by(target.function).into_iter().any(|it| it != name && may_match(it))
}

impl PairContext<'_> {
    pub(crate) fn may_be_merged(&self, ids: [u64; 2]) -> bool {
        let [Some(one), Some(other)] = ids.map(|id| self.global_by_id(id)) else { return false };
        self.subjects.iter().any(|it| may_be_merged(it.module, [one.name, other.name]))
    }

    /// Whether only the target has a variable as a constant. The encoding takes it for a variable on both sides.
    fn turns_constant(&self, name: &str) -> bool {
        let [old, new] = self.subjects.map(|it| it.module.globals.get(name).map(|it| it.constant));
        (old, new) == (Some(false), Some(true))
    }

    /// When an object is a private variable that neither module reads, so that its contents are no behavior.
    pub(crate) fn is_never_read(&self, object: Term) -> Term {
        let modules = self.subjects.map(|subject| subject.module);
        // Two functions of one file are an excerpt, which says nothing of who else reads a variable.
        if std::ptr::eq(modules[0], modules[1]) {
            return Term::FALSE;
        }
        let is_unread =
            |name: &str| modules.iter().all(|it| it.unread.contains(name) || !it.symbols.contains_key(name));
        let globals = &self.objects.borrow().globals;
        self.t.any(globals.iter().filter(|it| is_unread(it.name)).map(|it| self.is_object(object, it.id)))
    }
}

impl Encoder<'_, '_> {
    /// Where a variable may be stored back, the caller is taken to leave a number in it: no pointer, and poison in all
    /// of its bytes or in none. Otherwise no such store would ever be valid.
    pub fn assume_own_type(&mut self, pointer: Pointer, ty: &Type, align: u64) -> Result<()> {
        let (t, context) = (self.t, self.context);
        let Some(global) = t.as_u64(pointer.object).and_then(|id| context.global_by_id(id)) else { return Ok(()) };
        let variable = self.module.globals.get(global.name).filter(|it| !it.constant);
        if self.side == Side::Source
            || !matches!(ty, Type::Int(_) | Type::Float(_))
            || pointer.address != global.address
            || variable.and_then(|it| it.initializer.as_ref()).is_none_or(|it| it.ty != *ty)
            || !self
                .function()
                .instructions()
                .any(|it| matches!(&it.op, Op::Store { pointer, .. } if pointer.symbols() == [global.name]))
            || context.reading.of(Axis::NEW_STORES).is_forbidden(t, Term::TRUE) != Term::FALSE
        {
            return Ok(());
        }
        let bytes = self.peek_on_entry(pointer, as_len(context.layout.store_size(ty)), align)?;
        let is_odd = |byte: &Byte| {
            t.or(t.ne(byte.poison, bytes[0].poison), t.not(context.has_no_object(byte.provenance.object)))
        };
        self.run.excluded_inputs.push(t.any(bytes.iter().map(is_odd)));
        self.assume(Assumption::OwnTypeInVariables);
        Ok(())
    }

    /// The target may not write what it has made constant.
    pub fn check_new_constants(&mut self, object: Term, writes: Term) {
        let (t, context) = (self.t, self.context);
        if self.side == Side::Target {
            let globals = context.objects.borrow().globals.clone();
            let turned = globals.iter().filter(|it| context.turns_constant(it.name));
            self.ub(t.and(writes, t.any(turned.map(|it| context.is_object(object, it.id)))), "", NEW_CONSTANT);
        }
    }

    /// Whether two symbols are merged is the compiler's choice, and not the environment's.
    fn note_mergeable(&mut self) {
        let context = self.context;
        let is_compared = |it: &&GlobalObject<'_>| self.run.observed_addresses.contains(&(0, it.address));
        let compared: Vec<_> = context.objects.borrow().globals.iter().filter(is_compared).copied().collect();
        for (position, one) in compared.iter().enumerate() {
            if let Some(other) = compared[..position].iter().find(|other| context.may_be_merged([one.id, other.id])) {
                let why = format!("@{} and @{} may be merged, which is not modelled", other.name, one.name);
                self.run.approximations.push((Term::TRUE, why));
            }
        }
    }

    /// A constant that both modules define must hold the same on both sides, since a callee may read it.
    pub fn check_globals(&mut self) -> Result<()> {
        let (context, modules) = (self.context, self.context.subjects.map(|subject| subject.module));
        let subjects = context.subjects.map(|subject| &*subject.function.name);
        if !self.run.events.is_empty() {
            let is_followed = |it: &Confined<'_>| it.free_writers.iter().all(|name| subjects.contains(&&**name));
            for (name, _) in
                context.analysis.confined.iter().filter(|(_, it)| is_followed(it) && !it.writers.is_empty())
            {
                let why = format!("whether a callee can get the module to change @{name} is not modelled");
                self.run.approximations.push((Term::TRUE, why));
            }
        }
        if self.side == Side::Source {
            self.note_mergeable();
            self.note_private_contents()?;
        }
        if std::ptr::eq(modules[0], modules[1]) {
            return Ok(());
        }
        let mut pending: Vec<_> = context.objects.borrow().globals.iter().map(|global| global.name).collect();
        let mut seen = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let variables = modules.map(|module| module.globals.get(name));
            if self.side == Side::Target && context.turns_constant(name) {
                let causes = self.run.steps.iter().flat_map(|it| &it.causes).filter(|it| it.message == NEW_CONSTANT);
                let is_unwritten = self.t.not(self.t.any(causes.map(|it| it.condition)));
                self.run.approximations.push((is_unwritten, format!("that @{name} is never written is not modelled")));
            }
            let has_twin = || seen.iter().any(|&other| other != name && are_twin_functions(modules[0], [name, other]));
            let why = match variables {
                _ if seen.contains(name) => continue,
                [None, None] if has_twin() => {
                    Some("may have been merged with a function like it, which is not modelled")
                }
                _ if has_stand_in(context.subjects, name) => {
                    Some("may have been merged with another, which is not modelled")
                }
                [None, None] if is_renamed(modules, name) => Some("may have been renamed, which is not modelled"),
                [Some(old), Some(new)] if old.initializer != new.initializer && is_virtual_table(modules[0], name) => {
                    Some("is a virtual table, and which of its entries are called is not modelled")
                }
                [Some(old), Some(new)]
                    if context.turns_constant(name)
                        && old.linkage == Linkage::Internal
                        && old.initializer != new.initializer =>
                {
                    Some("becomes a constant, and which values it could hold is not modelled")
                }
                [None, Some(only)] | [Some(only), None] if !only.constant => Some("exists on one side only"),
                [None, Some(only)] | [Some(only), None]
                    if modules[usize::from(variables[1].is_none())].globals.values().any(|it| is_copy(only, it)) =>
                {
                    Some("may have been renamed or merged, which is not modelled")
                }
                [_, Some(it)] if it.linkage == Linkage::Internal && !it.constant && is_one_way(modules[1], name) => {
                    Some("is private, and that it is never read or never written is not modelled")
                }
                [_, Some(it)]
                    if it.linkage == Linkage::Internal && !it.constant && is_folded(context.subjects, name) =>
                {
                    Some("is private, and which values it can hold is not modelled")
                }
                _ => None,
            };
            seen.insert(name);
            self.run.approximations.extend(why.map(|why| (Term::TRUE, format!("@{name} {why}"))));
            let [source, target] = variables.map(|it| it.and_then(|it| it.initializer.as_ref()));
            // Whoever can read a variable can follow the pointers in it.
            pending.extend(source.into_iter().chain(target).flat_map(|initializer| initializer.symbols()));
            pending.extend(modules[0].aliases.get(name).into_iter().flat_map(|alias| alias.target.symbols()));
            if source.zip(target).is_none_or(|(source, target)| source == target) {
                continue;
            }
            // Each function that reads it has a verdict of its own.
            let is_hidden = |it: &&Module| {
                let (variable, symbol) = (&it.globals[name], &it.symbols[name]);
                variable.constant
                    && variable.linkage == Linkage::Internal
                    && it.assembly.is_empty()
                    && symbol.section.is_empty()
                    && !symbol.is_address_observed
            };
            if modules.iter().all(is_hidden) {
                continue;
            }
            let global = context.global(self.side, name)?;
            match self.table(global.id)?.and(self.t.as_u64(global.size)) {
                Some(size) => {
                    let start =
                        Pointer { address: global.address, ..self.some_pointer(global.id, self.t.zero(TAG_WIDTH)) };
                    let contents = self.snapshot(start, 1)?;
                    self.run.changed_constants.insert(name, Argument::Copy(contents, size, true));
                }
                None if self.side == Side::Target => {
                    self.run
                        .unchecked_obligations
                        .push((Term::TRUE, format!("a change to the initial value of @{name} is not modelled")));
                }
                None => {}
            }
        }
        Ok(())
    }
}
