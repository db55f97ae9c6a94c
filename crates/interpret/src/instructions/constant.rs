//! "Constants".

use llrefine_ir::{Constant, ConstantKind, Type};

use crate::bits::{WIDEST, index};
use crate::machine::Machine;
use crate::stop::{Result, cause, unmodelled};
use crate::value::{Scalar, Value};

impl<'m> Machine<'m, '_> {
    #[inline]
    pub fn scalar_constant(&mut self, constant: &'m Constant) -> Result<Scalar> {
        match &constant.kind {
            _ if matches!(constant.ty, Type::Int(width) if width > WIDEST) => {
                unmodelled(format!("the type {}", constant.ty))
            }
            ConstantKind::Bits(bits) => Ok(u128::try_from(bits).unwrap_or_default().into()),
            ConstantKind::Global(name) => Ok(self.symbol(name)?.into()),
            ConstantKind::Zero => Ok(Scalar::default()),
            _ => Ok(self.constant(constant)?.swap_remove(0)),
        }
    }

    pub fn constant(&mut self, constant: &'m Constant) -> Result<Value> {
        let ty = &constant.ty;
        match &constant.kind {
            ConstantKind::Bits(_) | ConstantKind::Global(_) => Ok(self.scalar_constant(constant)?.into()),
            ConstantKind::Zero if matches!(ty, Type::Ptr(_)) => Ok(Scalar::default().into()),
            ConstantKind::Zero => Ok(Value::from_elem(Scalar::default(), self.lanes(ty)?.len())),
            ConstantKind::Undef if !self.rules.undef_is_poison() => {
                Ok(self.lanes(ty)?.into_iter().map(|(_, width)| Scalar::undef(width)).collect())
            }
            ConstantKind::Undef | ConstantKind::Poison => {
                Ok(Value::from_elem(self.poison(cause("", "an operand is poison")), self.lanes(ty)?.len()))
            }
            ConstantKind::Aggregate(elements) => {
                let mut value = Value::new();
                for element in elements {
                    value.extend(self.constant(element)?);
                }
                Ok(value)
            }
            ConstantKind::Bytes(bytes) => Ok(bytes.iter().map(|&byte| u128::from(byte).into()).collect()),
            ConstantKind::Splat(element) => {
                self.width(ty)?;
                Ok(Value::from_elem(self.scalar_constant(element)?, index(ty.lane_count())))
            }
            ConstantKind::Expression(op) => self.compute(op, ty),
            ConstantKind::Metadata(_) => Ok(Value::new()),
            ConstantKind::Label(..) => unmodelled("`blockaddress`"),
            ConstantKind::Unsupported(text, _) => unmodelled(format!("the constant `{text}`")),
        }
    }
}
