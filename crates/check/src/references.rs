//! Who names whom in a module.

use std::collections::{BTreeMap, BTreeSet};

use llrefine_ir::{ConstantKind, Function, Module, Op, Operand};

/// The symbols in a function's body.
pub(crate) fn named_by(function: &Function) -> BTreeSet<&str> {
    function.instructions().flat_map(|instruction| instruction.op.operands()).flat_map(Operand::symbols).collect()
}

/// The uses of each symbol of a module.
#[derive(Default)]
pub(crate) struct References<'m> {
    /// The function that holds each use, unless it is in an initialiser or an alias.
    users: BTreeMap<&'m str, BTreeSet<Option<&'m str>>>,
    /// The symbols that are used other than by being called.
    taken: BTreeSet<&'m str>,
}

impl<'m> References<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut all = Self::default();
        let mut add = |name, user, is_call: bool| {
            all.users.entry(name).or_default().insert(user);
            all.taken.extend((!is_call).then_some(name));
        };
        for function in &module.functions {
            for op in function.instructions().map(|instruction| &instruction.op) {
                let is_direct = matches!(op, Op::Call(call) if call.callee_name().is_some());
                for (position, operand) in op.operands().into_iter().enumerate() {
                    // The address of a block gives no way to call its function.
                    if matches!(operand, Operand::Constant(it) if matches!(it.kind, ConstantKind::Label(..))) {
                        continue;
                    }
                    operand
                        .symbols()
                        .into_iter()
                        .for_each(|name| add(name, Some(&*function.name), is_direct && position == 0));
                }
            }
        }
        let initialisers = module.globals.values().filter_map(|global| global.initializer.as_ref());
        let personalities = module.functions.iter().filter_map(|function| function.personality.as_ref());
        let data = module.symbols.values().flat_map(|symbol| &symbol.constants);
        for constant in
            initialisers.chain(personalities).chain(data).chain(module.aliases.values().map(|alias| &alias.target))
        {
            constant.symbols().into_iter().for_each(|name| add(name, None, false));
        }
        all
    }

    pub fn users(&self, name: &str) -> impl Iterator<Item = Option<&'m str>> + use<'_, 'm> {
        self.users.get(name).into_iter().flatten().copied()
    }

    /// Whether a function may be on the stack twice.
    pub fn may_recur(&self, name: &str) -> bool {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![name]);
        while let Some(callee) = pending.pop() {
            if self.is_address_taken(callee) {
                return true;
            }
            pending.extend(self.users(callee).flatten().filter(|&caller| seen.insert(caller)));
        }
        seen.contains(name)
    }

    pub fn is_address_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
    }
}
