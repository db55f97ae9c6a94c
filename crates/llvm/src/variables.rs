//! The source's private variables, in the form that the target seems to have given them: split into fields, constant, a
//! flag, or gone.
//!
//! Nothing but plain loads and stores at constant offsets may name such a variable, so its fields are independent, and its
//! stores show all that it can hold. Each step makes of the source something that refines it, whatever the target holds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use llrefine_ir::{
    AccessMode, Constant, ConstantKind, Function, GepStep, Global, Instruction, Linkage, Local, Module, Op, Operand,
    Ordering, References, Type, ValueId,
};

type Name = Arc<str>;
/// An instruction: the positions of its function, of its block there, and of itself in that.
type Site = [usize; 3];

#[derive(Clone)]
struct Access {
    site: Site,
    offset: u64,
    ty: Type,
    /// `None` for a load.
    stored: Option<Operand>,
}

/// Everything that a module does with a variable.
#[derive(Default)]
struct Uses {
    accesses: Vec<Access>,
    /// The `getelementptr`s that lead to them.
    addresses: Vec<Site>,
}

/// The variable and the offset that an operand is the address of, given those of some values.
fn place(operand: &Operand, known: &BTreeMap<ValueId, (Name, u64)>) -> Option<(Name, u64)> {
    match operand {
        Operand::Value(id) => known.get(id).cloned(),
        Operand::Constant(constant) => match &constant.kind {
            ConstantKind::Global(name) => Some((name.clone(), 0)),
            ConstantKind::Expression(op) => computed_place(op, known),
            _ => None,
        },
    }
}

fn computed_place(op: &Op, known: &BTreeMap<ValueId, (Name, u64)>) -> Option<(Name, u64)> {
    let Op::Gep { base, steps, .. } = op else { return None };
    let distance = |step: &GepStep| match step {
        GepStep::Field { offset, .. } => Some(*offset),
        GepStep::Index { index: Operand::Constant(index), stride } if !stride.scalable => match &**index {
            Constant { ty: Type::Int(width), kind: ConstantKind::Bits(bits) } if bits.bits() < u64::from(*width) => {
                u64::try_from(bits).ok()?.checked_mul(stride.bytes)
            }
            _ => None,
        },
        GepStep::Index { .. } => None,
    };
    let (name, start) = place(base, known)?;
    Some((name, steps.iter().try_fold(start, |sum, step| sum.checked_add(distance(step)?))?))
}

/// Adds a function's uses of some variables, and takes out those variables that it uses in any other way.
fn add_uses(all: &mut BTreeMap<Name, Uses>, index: usize, function: &Function) {
    let mut known = BTreeMap::new();
    for it in function.instructions() {
        known.extend(
            it.result.filter(|id| matches!(function.locals[id.0].ty, Type::Ptr(_))).zip(computed_place(&it.op, &known)),
        );
    }
    let is_plain = |mode: &AccessMode| !mode.volatile && mode.ordering == Ordering::NotAtomic;
    for (block, instructions) in function.blocks.iter().map(|it| &it.instructions).enumerate() {
        for (position, Instruction { result, op, .. }) in instructions.iter().enumerate() {
            let (site, mut others) = ([index, block, position], op.operands());
            let access = match (op, result) {
                (Op::Load { pointer, mode }, Some(id)) if is_plain(mode) => {
                    Some((pointer, &function.locals[id.0].ty, None))
                }
                (Op::Store { pointer, value, mode }, _) if is_plain(mode) => {
                    Some((pointer, function.type_of(value), Some(value.clone())))
                }
                _ => None,
            };
            if let Some((pointer, ty @ (Type::Int(_) | Type::Float(_) | Type::Ptr(_) | Type::Array { .. }), stored)) =
                access
                && let Some((name, offset)) = place(pointer, &known)
            {
                all.entry(name).and_modify(|it| it.accesses.push(Access { site, offset, ty: ty.clone(), stored }));
                others.pop();
            } else if let Some((name, _)) = result.and_then(|id| known.get(&id)) {
                all.entry(name.clone()).and_modify(|it| it.addresses.push(site));
                continue;
            }
            for operand in others {
                let held = place(operand, &known);
                held.iter().map(|it| &*it.0).chain(operand.symbols()).for_each(|name| _ = all.remove(name));
            }
        }
    }
}

/// What a variable, or a field of one, is to become.
enum Form {
    /// It is never loaded.
    Gone,
    /// Each load may give this, or a part of it.
    Constant(Arc<Constant>),
    /// It holds its initial value or this other one, and a bit says which.
    Flag([Arc<Constant>; 2]),
    Variable(Arc<Constant>),
}

/// `partner` is the target's variable of the same name.
fn form(module: &Module, size: u64, first: Arc<Constant>, accesses: &[Access], partner: Option<&Global>) -> Form {
    let is_number = |it: &Constant| matches!(it.kind, ConstantKind::Bits(_) | ConstantKind::Zero);
    let whole_number = |it: &Operand| match it {
        Operand::Constant(it) if is_number(it) && module.layout.store_size(&it.ty) == size => Some(it.clone()),
        _ => None,
    };
    let stored: Option<Vec<_>> = accesses.iter().filter_map(|it| it.stored.as_ref()).map(whole_number).collect();
    let mut others = stored.iter().flatten().filter(|&it| *it != first);
    let other = others.next().cloned();
    let has_two_values = stored.is_some() && others.all(|it| Some(it) == other.as_ref());
    let is_variable = partner.is_some_and(|it| !it.constant);
    let is_flag = partner.and_then(|it| it.initializer.as_ref()).is_some_and(|it| it.ty == Type::Int(1));
    match other {
        _ if partner.is_none() && accesses.iter().all(|it| it.stored.is_some()) => Form::Gone,
        None if has_two_values && !is_variable => Form::Constant(first),
        Some(only) if has_two_values && !is_variable && first.kind == ConstantKind::Undef => Form::Constant(only),
        Some(other)
            if has_two_values && is_flag && is_number(&first) && accesses.iter().all(|it| it.ty == first.ty) =>
        {
            Form::Flag([first, other])
        }
        _ => Form::Variable(first),
    }
}

/// The variables that one is to become: each with its name, its size, its form, and the accesses to it.
type Parts = Vec<(Name, u64, Form, Vec<Access>)>;

/// LLVM calls the fields `NAME.0`, `NAME.1` and so on, in the order of their offsets.
fn parts([source, target]: [&Module; 2], variable: &Global, accesses: Vec<Access>) -> Option<Parts> {
    let (size, first) = variable.size.zip(variable.initializer.as_ref())?;
    let end = |it: &Access| it.offset.checked_add(source.layout.store_size(&it.ty));
    accesses.iter().all(|it| end(it).is_some_and(|end| end <= size)).then_some(())?;
    let part = |name: Name, size, first, accesses: Vec<_>| {
        let form = form(source, size, first, &accesses, target.globals.get(&name));
        (name, size, form, accesses)
    };
    if target.globals.contains_key(&variable.name) {
        let is_whole = accesses.iter().all(|it| it.offset == 0);
        let whole = is_whole.then(|| part(variable.name.clone(), size, first.clone(), accesses))?;
        return (!matches!(whole.2, Form::Variable(_))).then(|| vec![whole]);
    }
    let mut fields = BTreeMap::<_, Vec<_>>::new();
    accesses.into_iter().for_each(|it| fields.entry(it.offset).or_default().push(it));
    let (mut found, mut covered) = (Vec::new(), 0);
    for (index, (offset, accesses)) in fields.into_iter().enumerate() {
        let (name, ty) = (Name::from(format!("{}.{index}", variable.name)), &accesses[0].ty);
        let size = source.layout.store_size(ty);
        let is_apart = offset >= covered && accesses.iter().all(|it| it.ty == *ty);
        (is_apart && !source.symbols.contains_key(&name)).then_some(())?;
        covered = offset + size;
        found.push(part(name, size, first.member(offset, ty)?, accesses));
    }
    let is_lost =
        |(name, _, form, _): &(Name, _, _, _)| matches!(form, Form::Variable(_)) && !target.globals.contains_key(name);
    (!found.iter().any(is_lost)).then_some(found)
}

fn bit(is_set: bool) -> Arc<Constant> {
    Arc::new(Constant { ty: Type::Int(1), kind: ConstantKind::Bits(u8::from(is_set).into()) })
}

/// The instructions that take the place of an access, which is now to the whole of `variable`.
fn rewritten(function: &mut Function, [_, block, position]: Site, form: &Form, variable: &Global) -> Vec<Instruction> {
    let mut own = function.blocks[block].instructions[position].clone();
    if let Op::Load { pointer, mode } | Op::Store { pointer, mode, .. } = &mut own.op {
        let kind = ConstantKind::Global(variable.name.clone());
        *pointer = Operand::Constant(Arc::new(Constant { ty: Type::Ptr(variable.address_space), kind }));
        mode.align = mode.align.min(variable.align);
    }
    match (form, &mut own.op) {
        (Form::Gone | Form::Constant(_), Op::Store { .. }) => Vec::new(),
        (Form::Flag([_, other]), Op::Store { value, .. }) => {
            *value = Operand::Constant(bit(*value == Operand::Constant(other.clone())));
            vec![Instruction { metadata: None, ..own }]
        }
        (Form::Flag(values), _) => {
            let flag = ValueId(function.locals.len());
            function.locals.push(Local { name: format!("%{}.flag", variable.name), ty: Type::Int(1) });
            let [otherwise, then] = values.clone().map(Operand::Constant);
            let op = Op::Select { fast_math: Default::default(), condition: Operand::Value(flag), then, otherwise };
            let choice = Instruction { result: own.result, op, metadata: None, text: own.text.clone() };
            vec![Instruction { result: Some(flag), metadata: None, ..own }, choice]
        }
        _ => vec![own],
    }
}

/// The private variables that the target does not have as they are, and that only instructions name.
fn candidates(source: &Module, target: &Module) -> BTreeMap<Name, Uses> {
    let references = References::new(source);
    let has_changed = |old: &&Global| {
        let (symbol, new) = (&source.symbols[&old.name], target.globals.get(&old.name));
        let shape = |it: &Global| (it.constant, it.initializer.as_ref().map(|it| it.ty.clone()));
        (old.linkage, old.constant, old.externally_initialized) == (Linkage::Internal, false, false)
            && new.is_none_or(|new| shape(old) != shape(new))
            && (symbol.section.is_empty() && symbol.metadata.is_empty() && source.assembly.is_empty())
            && references.users(&old.name).all(|user| user.is_some())
    };
    source.globals.values().filter(has_changed).map(|it| (it.name.clone(), Uses::default())).collect()
}

pub fn follow(source: &mut Module, target: &Module) {
    let (mut all, mut edits) = (candidates(source, target), BTreeMap::new());
    for (index, function) in source.functions.iter().enumerate() {
        add_uses(&mut all, index, function);
    }
    for (name, Uses { accesses, addresses }) in all {
        let users = BTreeSet::from_iter(accesses.iter().map(|it| it.site[0]));
        let Some(parts) = parts([source, target], &source.globals[&name], accesses) else { continue };
        let Some((whole, symbol)) = source.globals.remove(&name).zip(source.symbols.remove(&name)) else { continue };
        source.unread.remove(&name);
        source.refined.extend(users.into_iter().map(|user| (source.functions[user].name.clone(), name.clone())));
        edits.extend(addresses.into_iter().map(|site| (site, Vec::new())));
        for (name, size, form, accesses) in parts {
            let (size, initializer) = match &form {
                Form::Gone => (size, None),
                Form::Constant(value) | Form::Variable(value) => (size, Some(value.clone())),
                Form::Flag(_) => (1, Some(bit(false))),
            };
            // Nothing sees the address or reaches past the value, so any alignment and any padding will do.
            let partner = target.globals.get(&name);
            let (size, align) = partner.map_or((size, 1), |it| (size.max(it.size.unwrap_or(0)), it.align));
            let constant = matches!(form, Form::Constant(_));
            let variable =
                Global { name: name.clone(), size: Some(size), align, constant, initializer, ..whole.clone() };
            for Access { site, .. } in accesses {
                edits.insert(site, rewritten(&mut source.functions[site[0]], site, &form, &variable));
            }
            if variable.initializer.is_some() {
                source.symbols.insert(name.clone(), symbol.clone());
                source.globals.insert(name, variable);
            }
        }
    }
    for (index, function) in source.functions.iter_mut().enumerate() {
        for (block, instructions) in function.blocks.iter_mut().map(|it| &mut it.instructions).enumerate() {
            if edits.range([index, block, 0]..[index, block + 1, 0]).next().is_some() {
                let edit = |(position, it)| edits.remove(&[index, block, position]).unwrap_or_else(|| vec![it]);
                *instructions = std::mem::take(instructions).into_iter().enumerate().flat_map(edit).collect();
            }
        }
    }
}
