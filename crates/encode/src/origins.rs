//! What each pointer of a function is based on, and which of the function's own objects others can get hold of.

#![expect(missing_docs, reason = "an item is documented where its name does not say enough")]

use llrefine_ir::{
    BlockId, CastOp, Components, Constant, ConstantKind, Function, LoopNest, Module, Op, Operand, Subject, Type,
    ValueId,
};
use rustc_hash::FxHashSet;

use crate::calls::site::call_attributes;
use crate::orderings::publishes_weakly;

/// The one thing that a pointer is based on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A static `alloca`, a `byval` or `noalias` parameter, or a `noalias` result.
    Own {
        root: ValueId,
        escapes: bool,
    },
    Global {
        name: std::sync::Arc<str>,
        is_constant: bool,
    },
    /// Any other parameter.
    Argument,
    /// A load or a call, which can give only pointers that have escaped.
    Outside,
    Unknown,
}

impl Origin {
    /// Whether it is undefined behavior for a byte that is written to be accessed through both.
    pub fn excludes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Own { root, .. }, Self::Own { root: other, .. }) => root != other,
            (Self::Global { name, .. }, Self::Global { name: other, .. }) => name != other,
            (Self::Own { escapes, .. }, Self::Outside) | (Self::Outside, Self::Own { escapes, .. }) => !escapes,
            (Self::Own { .. }, Self::Global { .. } | Self::Argument)
            | (Self::Global { .. } | Self::Argument, Self::Own { .. }) => true,
            _ => false,
        }
    }
}

pub struct Origins<'a> {
    module: &'a Module,
    of_value: Vec<Option<Origin>>,
    escaped: FxHashSet<ValueId>,
    /// The `alloca`s and `byval` parameters.
    stack: FxHashSet<ValueId>,
    /// For each block, the first position from which a callee may be able to find the stack, or else none.
    exposed_from: Vec<usize>,
}

/// The `alloca`s that come before anything that could save the stack.
pub(crate) fn leading_slots(function: &Function) -> impl Iterator<Item = &llrefine_ir::Instruction> {
    let first = function.blocks[0].instructions.iter().take_while(|it| {
        !matches!(&it.op, Op::Call(call) if call.callee_name().is_none_or(|name| !name.starts_with("llvm.lifetime.")))
    });
    first.filter(|it| matches!(it.op, Op::Alloca { .. }))
}

/// Those of them that have a constant number of elements.
pub fn static_slots(function: &Function) -> impl Iterator<Item = &llrefine_ir::Instruction> {
    leading_slots(function).filter(|it| matches!(it.op, Op::Alloca { count: Operand::Constant(_), .. }))
}

/// The operands that a result is based on, if that is all that the instruction does with them.
fn bases<'o>(function: &Function, op: &'o Op) -> Option<Vec<&'o Operand>> {
    match op {
        Op::Gep { base, .. } => Some(vec![base]),
        Op::Cast { op: CastOp::BitCast, value, .. } if matches!(function.type_of(value), Type::Ptr(_)) => {
            Some(vec![value])
        }
        Op::Select { then, otherwise, .. } => Some(vec![then, otherwise]),
        Op::Phi { .. } => Some(op.operands()),
        _ => None,
    }
}

/// The operands that an instruction may keep or pass on.
fn given_away<'o>(subject: Subject<'_>, op: &'o Op, result: &Type) -> Vec<&'o Operand> {
    match op {
        Op::Load { mode, .. } if !mode.volatile => Vec::new(),
        Op::Store { value, mode, .. } if !mode.volatile => vec![value],
        Op::ICmp { .. } => Vec::new(),
        Op::Call(call) if call.bundles.is_empty() => {
            let parameters = call_attributes(subject, call, result).1.parameters;
            let captured =
                call.arguments.iter().zip(parameters).filter(|(_, it)| {
                    it.returned || [it.captures.other, it.captures.returned] != [Components::NONE; 2]
                });
            captured.map(|(argument, _)| argument).collect()
        }
        op => op.operands(),
    }
}

impl<'a> Origins<'a> {
    pub fn new(subject @ Subject { module, function }: Subject<'a>, nest: &LoopNest) -> Self {
        let own = |root| Origin::Own { root, escapes: false };
        let mut this = Self {
            module,
            of_value: vec![None; function.locals.len()],
            escaped: FxHashSet::default(),
            stack: FxHashSet::default(),
            exposed_from: vec![usize::MAX; function.blocks.len()],
        };
        for (index, it) in function.attributes.parameters.iter().enumerate() {
            this.of_value[index] =
                Some(if it.noalias || it.byval.is_some() { own(ValueId(index)) } else { Origin::Argument });
            this.stack.extend(it.byval.map(|_| ValueId(index)));
        }
        let slots: FxHashSet<_> = static_slots(function).filter_map(|it| it.result).collect();
        let (mut users, mut pending) = (vec![Vec::new(); function.locals.len()], Vec::new());
        for (id, op) in function.instructions().filter_map(|it| Some((it.result?, &it.op))) {
            if let Some(bases) = bases(function, op).filter(|_| matches!(function.locals[id.0].ty, Type::Ptr(_))) {
                for base in bases {
                    if let Operand::Value(base) = base {
                        users[base.0].push((id, op));
                    }
                }
                pending.push((id, op));
                continue;
            }
            this.stack.extend(slots.get(&id));
            this.of_value[id.0] = Some(match op {
                _ if slots.contains(&id) => own(id),
                Op::Call(call) if call.callee_name().is_some_and(|name| name.starts_with("llvm.")) => Origin::Unknown,
                Op::Call(call) if call.attributes.result.noalias => own(id),
                Op::Load { .. } | Op::Call(_) => Origin::Outside,
                _ => Origin::Unknown,
            });
        }
        while let Some((id, op)) = pending.pop() {
            let known = bases(function, op).into_iter().flatten().filter_map(|base| this.so_far(base));
            let origin = known.reduce(|one, other| if one == other { one } else { Origin::Unknown });
            if std::mem::replace(&mut this.of_value[id.0], origin.clone()) != origin {
                pending.extend(&users[id.0]);
            }
        }
        this.find_escapes(subject, nest);
        this
    }

    fn find_escapes(&mut self, subject @ Subject { function, .. }: Subject<'a>, nest: &LoopNest) {
        let mut exposed = Vec::new();
        for (block, instructions) in function.blocks.iter().map(|block| &block.instructions).enumerate() {
            for (position, instruction) in instructions.iter().enumerate() {
                let result = instruction.result.map_or(&Type::Void, |id| &function.locals[id.0].ty);
                let keeps_origin = instruction.result.is_some_and(|id| self.of_value[id.0] != Some(Origin::Unknown));
                // A dynamic slot is not followed, and a `va_list` holds pointers into the stack.
                let mut exposes = match &instruction.op {
                    Op::Alloca { .. } => !keeps_origin,
                    Op::Call(call) => call.callee_name().is_some_and(|name| {
                        ["llvm.va_start", "llvm.stacksave", "llvm.frameaddress"].iter().any(|it| name.starts_with(it))
                    }),
                    _ => false,
                };
                let escaping = match &instruction.op {
                    op if bases(function, op).is_some() && keeps_origin && matches!(result, Type::Ptr(_)) => Vec::new(),
                    op => given_away(subject, op, result),
                };
                for operand in escaping {
                    if let Some(Origin::Own { root, .. }) = self.so_far(operand) {
                        self.escaped.insert(root);
                        exposes |= self.stack.contains(&root);
                    }
                }
                if exposes && self.exposed_from[block] == usize::MAX {
                    self.exposed_from[block] = position;
                    exposed.push(block);
                }
            }
        }
        if !exposed.is_empty() && publishes_weakly(function) {
            return self.exposed_from.fill(0);
        }
        while let Some(block) = exposed.pop() {
            for next in &nest.successors[block] {
                if std::mem::replace(&mut self.exposed_from[next.0], 0) == usize::MAX {
                    exposed.push(next.0);
                }
            }
        }
    }

    fn so_far(&self, operand: &Operand) -> Option<Origin> {
        match operand {
            Operand::Value(id) => self.of_value[id.0].clone(),
            Operand::Constant(constant) => Some(self.of_constant(constant)),
        }
    }

    fn of_constant(&self, constant: &Constant) -> Origin {
        match &constant.kind {
            // A variable that is only declared may be another's alias, and constants may be merged, but neither matters:
            // LangRef lets a pointer based on one variable access that variable alone.
            ConstantKind::Global(name) => self
                .module
                .globals
                .get(name)
                .map_or(Origin::Unknown, |global| Origin::Global { name: name.clone(), is_constant: global.constant }),
            ConstantKind::Expression(op) => match &**op {
                Op::Gep { base: Operand::Constant(base), .. } => self.of_constant(base),
                _ => Origin::Unknown,
            },
            _ => Origin::Unknown,
        }
    }

    pub fn of(&self, pointer: &Operand) -> Origin {
        match self.so_far(pointer) {
            Some(Origin::Own { root, .. }) => Origin::Own { root, escapes: self.escaped.contains(&root) },
            origin => origin.unwrap_or(Origin::Unknown),
        }
    }

    /// Whether an instruction may be a `ptrtoint` of one of the function's own objects.
    pub fn exposes(&self, op: &Op) -> bool {
        let Op::Cast { op: CastOp::PtrToInt, value, .. } = op else { return false };
        !self.escaped.is_empty() && matches!(self.of(value), Origin::Own { .. } | Origin::Unknown)
    }

    /// Whether a call with these operands, at this place, cannot reach the function's stack.
    pub fn hides_stack(&self, operands: &[&Operand], block: BlockId, position: usize) -> bool {
        position < self.exposed_from[block.0]
            && operands.iter().all(|it| !matches!(self.of(it), Origin::Own { root, .. } if self.stack.contains(&root)))
    }
}
