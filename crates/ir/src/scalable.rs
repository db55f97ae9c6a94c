//! Replacing `vscale` by a constant, which leaves only vectors of fixed length.

use std::sync::Arc;

use crate::{CastOp, Constant, ConstantKind, Function, GepStep, Module, Op, Operand, Size, Type};

impl Function {
    /// Whether it has a scalable vector as a value or on its stack.
    pub fn has_scalable_values(&self) -> bool {
        let is_scalable_op = |op: &Op| {
            matches!(op, Op::Alloca { size, .. } if size.scalable)
                || op.operands().into_iter().any(|operand| self.type_of(operand).is_scalable())
        };
        self.locals.iter().map(|local| &local.ty).chain([&self.result]).any(Type::is_scalable)
            || self.instructions().any(|instruction| is_scalable_op(&instruction.op))
    }

    /// Whether its `vscale_range` allows a value.
    pub fn allows_vscale(&self, vscale: u32) -> bool {
        self.attributes.function.vscale_range.is_none_or(|(least, greatest)| {
            vscale.is_power_of_two() && (least..=greatest.unwrap_or(u32::MAX)).contains(&vscale)
        })
    }
}

impl Module {
    /// The module on a machine with this `vscale`. A function that rules the value out becomes `unreachable`.
    #[must_use]
    pub fn with_vscale(&self, vscale: u32) -> Self {
        let mut module = self.clone();
        for (function, original) in module.functions.iter_mut().zip(&self.functions) {
            let fixing = Fixing { module: self, function: original, vscale };
            function
                .locals
                .iter_mut()
                .map(|local| &mut local.ty)
                .chain([&mut function.result])
                .for_each(|ty| fixing.ty(ty));
            for instruction in function.blocks.iter_mut().flat_map(|block| &mut block.instructions) {
                fixing.op(&mut instruction.op, instruction.result.map_or(&Type::Void, |id| &original.locals[id.0].ty));
            }
            if let Some(entry) = function.blocks.first_mut().filter(|_| !original.allows_vscale(vscale)) {
                let text = "; `vscale` is outside the function's `vscale_range`".to_owned();
                entry
                    .instructions
                    .insert(0, crate::Instruction { result: None, op: Op::Unreachable, metadata: None, text });
            }
        }
        module
    }
}

struct Fixing<'a> {
    module: &'a Module,
    function: &'a Function,
    vscale: u32,
}

impl Fixing<'_> {
    fn ty(&self, ty: &mut Type) {
        if let Type::Vector { len, scalable: scalable @ true, .. } = ty {
            (*len, *scalable) = (len.saturating_mul(self.vscale), false);
        }
    }

    fn size(&self, size: &mut Size) {
        if size.scalable {
            *size = Size { bytes: size.bytes.saturating_mul(self.vscale.into()), scalable: false };
        }
    }

    fn constant(&self, constant: &mut Arc<Constant>) {
        if constant.ty.is_scalable() || matches!(constant.kind, ConstantKind::Expression(_)) {
            let Constant { ty, kind } = Arc::make_mut(constant);
            if let ConstantKind::Expression(op) = kind {
                self.op(op, ty);
            }
            self.ty(ty);
        }
    }

    /// `result` is the type as written.
    fn op(&self, op: &mut Op, result: &Type) {
        match op {
            Op::Alloca { size, .. } => self.size(size),
            // The mask of a scalable shuffle is a splat.
            Op::Shuffle { mask, .. } if result.is_scalable() => *mask = mask.repeat(self.vscale as usize),
            Op::Gep { steps, .. } => steps.iter_mut().for_each(|step| match step {
                GepStep::Index { stride, .. } => self.size(stride),
                GepStep::Field { .. } => {}
            }),
            Op::Call(call) => {
                let name = call.callee_name().and_then(|name| self.module.function(name)?.intrinsic.as_deref());
                let scales_index = match name {
                    Some("vector.insert") => self.function.type_of(&call.arguments[1]).is_scalable(),
                    _ => name == Some("vector.extract") && result.is_scalable(),
                };
                if let Some(Operand::Constant(index)) = call.arguments.last_mut().filter(|_| scales_index)
                    && let ConstantKind::Bits(index) = &mut Arc::make_mut(index).kind
                {
                    *index *= self.vscale;
                }
                if name == Some("vscale") {
                    let fits = self.vscale.ilog2() < self.module.layout.width(result);
                    let kind = if fits { ConstantKind::Bits(self.vscale.into()) } else { ConstantKind::Poison };
                    let value = Operand::Constant(Arc::new(Constant { ty: result.clone(), kind }));
                    *op = Op::Cast {
                        op: CastOp::BitCast,
                        flags: Default::default(),
                        fast_math: Default::default(),
                        value,
                    };
                }
            }
            _ => {}
        }
        for operand in op.operands_mut() {
            if let Operand::Constant(constant) = operand {
                self.constant(constant);
            }
        }
    }
}
