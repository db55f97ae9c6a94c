//! Constants and constant expressions.

use std::sync::Arc;

use inkwell::llvm_sys::LLVMOpcode::*;
use inkwell::llvm_sys::LLVMValueKind::*;
use llrefine_ir::{BlockId, Constant, ConstantKind, Flags, FloatKind, Op, Operand, Type};
use num_bigint::{BigInt, BigUint};

use crate::ffi::Value;
use crate::listing::{escape, words};
use crate::lowering::Lowering;
use crate::opcodes::{binary_op, cast_op};

/// The bits of a signed decimal, as LLVM prints integers.
pub fn parse_bits(text: &str, width: u32) -> BigUint {
    let value: BigInt = text.parse().expect("LLVM prints an integer in decimal");
    (value & ((BigInt::from(1) << width) - BigInt::from(1))).into_parts().1
}

/// The bits of an integer constant.
pub fn integer(value: Value) -> BigUint {
    value.as_integer().map_or_else(
        || parse_bits(value.print().rsplit(' ').next().unwrap_or_default(), value.ty().int_width()),
        BigUint::from,
    )
}

fn float_bits(value: Value, kind: FloatKind) -> BigUint {
    if kind != FloatKind::PpcFp128 {
        return integer(value.to_bits(kind.width()));
    }
    // LLVM does not fold this cast. It prints the low half first.
    let text = value.print();
    let digits = text.split_once("0xM").and_then(|(_, digits)| u128::from_str_radix(digits, 16).ok());
    digits.expect("LLVM prints a ppc_fp128 in hexadecimal").rotate_left(64).into()
}

/// The opcode and flags of a constant expression, which only its text gives.
fn keywords(expression: Value) -> Vec<String> {
    let text = expression.print();
    let rest = text.strip_prefix(&expression.ty().print()).unwrap_or(&text).trim_start();
    let keywords = words(rest).take_while(|word| !word.starts_with(['(', '@']));
    keywords.map(|word| word.split('(').next().unwrap_or(word).to_owned()).collect()
}

fn in_range(expression: Value) -> Option<(BigInt, BigInt)> {
    let text = expression.print();
    let (start, end) = text.split_once("inrange(")?.1.split_once(')')?.0.split_once(", ")?;
    Some((start.parse().ok()?, end.parse().ok()?))
}

impl<'m> Lowering<'m> {
    pub fn constant(&mut self, value: Value<'m>) -> Arc<Constant> {
        if let Some(known) = self.constants.get(&value) {
            return known.clone();
        }
        let ty = self.ty(value.ty());
        let kind = self.constant_kind(value, &ty).unwrap_or_else(|| {
            let text = value.print();
            let text = self.restore(text.strip_prefix(&value.ty().print()).unwrap_or(&text).trim_start());
            // Metadata may wrap an instruction, whose operands are no constants.
            let count = if value.is_instruction() { 0 } else { value.operand_count() };
            ConstantKind::Unsupported(text, (0..count).map(|index| self.constant(value.operand(index))).collect())
        });
        let constant = Arc::new(Constant { ty, kind });
        self.constants.insert(value, constant.clone());
        constant
    }

    fn constant_kind(&mut self, value: Value<'m>, ty: &Type) -> Option<ConstantKind> {
        if matches!(ty.scalar(), Type::Byte { .. })
            && !matches!(value.kind(), LLVMUndefValueValueKind | LLVMPoisonValueKind)
        {
            return self.bytes(value, ty);
        }
        Some(match (value.kind(), ty) {
            (LLVMConstantIntValueKind, Type::Int(_)) => ConstantKind::Bits(integer(value)),
            (LLVMConstantFPValueKind, Type::Float(kind)) => ConstantKind::Bits(float_bits(value, *kind)),
            (
                LLVMConstantAggregateZeroValueKind | LLVMConstantPointerNullValueKind | LLVMConstantTokenNoneValueKind,
                _,
            ) => ConstantKind::Zero,
            (LLVMUndefValueValueKind, _) => ConstantKind::Undef,
            (LLVMPoisonValueKind, _) => ConstantKind::Poison,
            (LLVMConstantDataArrayValueKind, _) if value.is_string() => ConstantKind::Bytes(value.string().to_vec()),
            (
                LLVMConstantDataArrayValueKind
                | LLVMConstantDataVectorValueKind
                | LLVMConstantArrayValueKind
                | LLVMConstantVectorValueKind
                | LLVMConstantStructValueKind,
                _,
            ) => {
                let elements = (0..).map_while(|index| value.element(index));
                ConstantKind::Aggregate(elements.map(|element| self.constant(element)).collect())
            }
            (LLVMGlobalVariableValueKind | LLVMFunctionValueKind, _)
                if value.has_global_metadata(self.context.get_kind_id("absolute_symbol")) =>
            {
                self.unsupported_symbol("!absolute_symbol", value, ty)
            }
            (LLVMGlobalVariableValueKind | LLVMFunctionValueKind | LLVMGlobalAliasValueKind, _) => {
                ConstantKind::Global(self.names[&value].clone())
            }
            (LLVMBlockAddressValueKind, _) => {
                let (function, block) = (value.block_function(), value.addressed_block());
                let position = function.blocks().into_iter().position(|it| it == block)?;
                ConstantKind::Label(self.names[&function].clone(), BlockId(position))
            }
            (LLVMGlobalIFuncValueKind, _) => self.unsupported_symbol("ifunc", value, ty),
            (LLVMMetadataAsValueValueKind, _) => ConstantKind::Metadata(match value.node_string() {
                Some(text) => escape(text).replace('!', "\\21"),
                None => format!("!{}", self.node(value).fingerprint()),
            }),
            (LLVMConstantExprValueKind, _) => return self.expression(value),
            _ => return None,
        })
    }

    /// A constant of a byte type, or of a vector of one. Its stand-in is a cast from an integer or from a pointer.
    fn bytes(&mut self, value: Value<'m>, ty: &Type) -> Option<ConstantKind> {
        let number = match value.kind() {
            LLVMConstantAggregateZeroValueKind | LLVMConstantPointerNullValueKind => return Some(ConstantKind::Zero),
            LLVMConstantExprValueKind if matches!(value.constant_opcode(), LLVMIntToPtr | LLVMAddrSpaceCast) => {
                self.constant(value.operand(0))
            }
            LLVMConstantVectorValueKind => {
                let elements = (0..).map_while(|index| value.element(index));
                return Some(ConstantKind::Aggregate(elements.map(|element| self.constant(element)).collect()));
            }
            _ => return None,
        };
        Some(ConstantKind::Expression(Box::new(self.byte_cast(Operand::Constant(number.clone()), &number.ty, ty))))
    }

    fn unsupported_symbol(&self, what: &str, symbol: Value<'m>, ty: &Type) -> ConstantKind {
        let name = &self.names[&symbol];
        let address = Constant { ty: ty.clone(), kind: ConstantKind::Global(name.clone()) };
        ConstantKind::Unsupported(format!("{what} @{name}"), vec![Arc::new(address)])
    }

    fn expression(&mut self, value: Value<'m>) -> Option<ConstantKind> {
        let opcode = value.constant_opcode();
        if opcode == LLVMShuffleVector {
            // LLVM folds every constant shuffle but the one that spells a scalable splat.
            let first = value.operand(0);
            let inserts = first.kind() == LLVMConstantExprValueKind && first.constant_opcode() == LLVMInsertElement;
            let splat = inserts && first.operand(2).as_integer() == Some(0);
            return splat.then(|| ConstantKind::Splat(self.constant(first.operand(1))));
        }
        let operands: Vec<_> =
            (0..value.operand_count()).map(|index| Operand::Constant(self.constant(value.operand(index)))).collect();
        let operand = |index: usize| operands[index].clone();
        let has = |flag: &str| keywords(value).iter().any(|keyword| keyword == flag);
        let op = if let Some(op) = binary_op(opcode) {
            let flags = Flags { nsw: has("nsw"), nuw: has("nuw"), ..Flags::default() };
            Op::Binary { op, flags, left: operand(0), right: operand(1) }
        } else if let Some(op) = cast_op(opcode) {
            Op::Cast { op, flags: Flags::default(), fast_math: Default::default(), value: operand(0) }
        } else {
            match opcode {
                LLVMGetElementPtr if self.mentions_inrange && has("inrange") => {
                    self.gep(value, &operands, Some(in_range(value)?))?
                }
                LLVMGetElementPtr => self.gep(value, &operands, None)?,
                LLVMExtractElement => Op::ExtractElement { vector: operand(0), index: operand(1) },
                LLVMInsertElement => Op::InsertElement { vector: operand(0), element: operand(1), index: operand(2) },
                _ => return None,
            }
        };
        Some(ConstantKind::Expression(Box::new(op)))
    }
}
