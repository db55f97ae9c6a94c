//! Who names whom in a module.

use std::collections::{BTreeMap, BTreeSet};

use crate::{ConstantKind, Function, Linkage, Module, Op, Operand, Subject, Type};

/// The symbols in a function's body.
pub fn named_by(function: &Function) -> BTreeSet<&str> {
    function.instructions().flat_map(|instruction| instruction.op.operands()).flat_map(Operand::symbols).collect()
}

/// The uses of each symbol of a module.
#[derive(Default)]
pub struct References<'m> {
    /// The function that holds each use, unless it is in an initialiser or an alias.
    users: BTreeMap<&'m str, BTreeSet<Option<&'m str>>>,
    /// The symbols that are used other than by being called.
    taken: BTreeSet<&'m str>,
}

impl<'m> References<'m> {
    /// Walks the whole module.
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

    /// The functions that name a symbol. `None` stands for an initialiser or an alias.
    pub fn users(&self, name: &str) -> impl Iterator<Item = Option<&'m str>> + use<'_, 'm> {
        self.users.get(name).into_iter().flatten().copied()
    }

    /// The functions that name a function, those that name them, and so on.
    pub fn callers(&self, name: &str) -> BTreeSet<&'m str> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![name]);
        while let Some(callee) = pending.pop() {
            for caller in self.users(callee).flatten().filter(|&caller| seen.insert(caller)) {
                pending.push(caller);
            }
        }
        seen
    }

    /// Whether a function may be on the stack twice.
    pub fn may_recur(&self, name: &str) -> bool {
        self.is_address_taken(name) || self.callers(name).into_iter().any(|it| it == name || self.is_address_taken(it))
    }

    /// Whether a symbol is used other than by being called.
    pub fn is_address_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
    }
}

/// The functions through which alone a function can be reached, or `None` if anything may call it.
pub fn entry_points<'m>(modules: [&'m Module; 2], name: &'m str) -> Option<BTreeSet<&'m str>> {
    let references = modules.map(References::new);
    let is_private = |name: &str| {
        (modules.iter().zip(&references)).all(|(module, references)| {
            let function = module.function(name);
            function.is_none_or(|it| it.linkage == Linkage::Internal && !references.is_address_taken(name))
        })
    };
    if !is_private(name) {
        return None;
    }
    let (mut seen, mut roots, mut pending) = (BTreeSet::from([name]), BTreeSet::new(), vec![name]);
    while let Some(callee) = pending.pop() {
        let callers: Vec<_> =
            references.iter().flat_map(|it| it.users(callee)).flatten().filter(|&it| it != callee).collect();
        let survives = modules.iter().all(|module| module.function(callee).is_some());
        // A private function that nobody calls is checked alone, so it answers for its callees too.
        if !is_private(callee) || callers.is_empty() && callee != name && survives {
            roots.insert(callee);
        } else {
            pending.extend(callers.into_iter().filter(|&caller| seen.insert(caller)));
        }
    }
    Some(roots)
}

/// Whether a function depends on nothing but its arguments and variables that only it and its `twin` can reach.
pub fn keeps_to_itself(Subject { module, function }: Subject<'_>, twin: &str) -> bool {
    let references = References::new(module);
    let is_private = |name: &str| {
        let mut users = references.users(name);
        module.globals.get(name).is_some_and(|global| {
            global.constant
                || global.linkage == Linkage::Internal
                    && users.all(|user| user.is_some_and(|it| it == twin || it == &*function.name))
        })
    };
    let has_pointer = Type::holds_pointer;
    let stays_inside = function.instructions().all(|instruction| match &instruction.op {
        Op::Store { value, .. } | Op::Return(Some(value)) | Op::Cast { value, .. }
            if has_pointer(function.type_of(value)) =>
        {
            false
        }
        Op::Load { .. } | Op::Cast { .. } => {
            instruction.result.is_none_or(|id| !has_pointer(&function.locals[id.0].ty))
        }
        Op::Call(call) => call.callee_name().is_some_and(|name| name.starts_with("llvm.") || *name == *function.name),
        _ => true,
    });
    stays_inside
        && !function.parameters().iter().any(|parameter| has_pointer(&parameter.ty))
        && named_by(function)
            .iter()
            .all(|name| name.starts_with("llvm.") || **name == *function.name || is_private(name))
}

/// Whether the attributes of a function's callers or of its callees show that it is never on the stack twice.
pub fn is_plainly_not_recursive(module: &Module, function: &Function) -> bool {
    let attributes = |name: Option<&str>| Some(&module.function(name?)?.attributes.function);
    let stays_out = |op: &Op| match op {
        Op::Call(call) => attributes(call.callee_name()).is_some_and(|it| it.norecurse || it.nocallback),
        _ => true,
    };
    References::new(module).users(&function.name).all(|user| attributes(user).is_some_and(|it| it.norecurse))
        || function.instructions().all(|it| stays_out(&it.op))
}

/// A function, and the definitions that may have been inlined into it.
pub(crate) fn with_callees<'m>(Subject { module, function }: Subject<'m>) -> Vec<&'m Function> {
    let (mut found, mut seen, mut next) = (vec![function], BTreeSet::from([&function.name]), 0);
    while let Some(&caller) = found.get(next) {
        let named = named_by(caller).into_iter().filter_map(|name| module.function(name));
        found.extend(named.filter(|it| it.is_definition() && seen.insert(&it.name)));
        next += 1;
    }
    found
}
