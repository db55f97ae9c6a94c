//! An attribute whose meaning a user has given as a function.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;

use crate::{
    Attributes, BinaryOp, CastOp, ConstantKind, FastMath, Flags, Function, LoopNest, Metadata, Module, Op, Operand,
    Type, ValueAttributes,
};

/// One use of such an attribute. The axis with its name says what follows when it is false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The attribute's name, without quotes.
    pub attribute: Arc<str>,
    /// The number that the attribute has here, as in `"multiple_of"="4"`.
    pub number: Option<i128>,
    /// A definition for each type of scalar. It takes the scalar and any number, has no loop, and always gives one `i1`.
    pub tests: Arc<Module>,
}

impl Hash for Condition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.attribute, self.number).hash(state);
    }
}

impl Condition {
    /// The function that tests a scalar of some type, if there is one that takes the number too.
    pub fn test(&self, scalar: &Type) -> Option<&Function> {
        let scalar = if scalar.is_pointer() { &Type::Ptr(0) } else { scalar };
        let fits = |function: &&Function| match (function.parameters(), self.number) {
            ([value], None) => value.ty == *scalar,
            ([value, crate::Local { ty: Type::Int(width), .. }], Some(number)) => {
                value.ty == *scalar && (-(1 << (width - 1))..1 << width).contains(&number)
            }
            _ => false,
        };
        self.tests.functions.iter().filter(|it| it.is_definition()).find(fits)
    }

    /// Says that [`Self::test`] has found none.
    pub fn lacks(&self, scalar: &Type) -> String {
        let number = self.number.map_or_else(String::new, |number| format!(" with {number}"));
        format!("`{}`{number} on {scalar}, for which it has no condition", self.attribute)
    }
}

/// The intrinsics that give one value for any operands, provided that a flag among them is `false`.
const TOTAL: &str = "abs bitreverse bswap ctlz ctpop cttz fabs fshl fshr is.fpclass pdep pext sadd.sat scmp smax smin \
                     smulh ssub.sat uadd.sat ucmp umax umin umulh usub.sat";

/// Why an instruction may not stand in a condition. What depends on the attribute's number is left to each use.
fn objection(module: &Module, test: &Function, op: &Op) -> Option<&'static str> {
    use BinaryOp::*;
    let is_plain = |operand: &&Operand| match operand {
        Operand::Constant(it) => matches!(it.kind, ConstantKind::Bits(_) | ConstantKind::Zero),
        Operand::Value(_) => true,
    };
    let is_scalar = |operand: &&Operand| is_testable(test.type_of(operand));
    let operands = if let Op::Call(call) = op { call.arguments.iter().collect() } else { op.operands() };
    let within = |operand: &Operand, bounds: std::ops::Range<BigUint>| match operand {
        Operand::Constant(it) => matches!(&it.kind, ConstantKind::Bits(bits) if bounds.contains(bits)),
        Operand::Value(id) => id.0 == 1 && test.parameter_count == 2,
    };
    let flagged = |is_flagged: bool| is_flagged.then_some("has a flag, which may make poison");
    let own = match op {
        Op::Binary { op, flags, right, .. } => {
            let width = module.layout.width(test.type_of(right));
            let end = BigUint::from(1u8) << width;
            let (is_safe, fault) = match op {
                UDiv | URem => (within(right, 1u8.into()..end), "may divide by zero"),
                SDiv | SRem => (within(right, 1u8.into()..end - 1u8), "may divide by zero or overflow"),
                Shl | LShr | AShr => (within(right, BigUint::ZERO..width.into()), "may shift too far, which is poison"),
                Add | Sub | Mul | And | Or | Xor => (true, ""),
            };
            flagged(*flags != Flags::default()).or((!is_safe).then_some(fault))
        }
        Op::ICmp { flags, .. } => flagged(*flags != Flags::default()),
        Op::Cast {
            op: CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::BitCast | CastOp::PtrToInt | CastOp::PtrToAddr,
            flags,
            ..
        } => flagged(*flags != Flags::default()),
        Op::FCmp { fast_math, .. }
        | Op::FNeg { fast_math, .. }
        | Op::Select { fast_math, .. }
        | Op::Phi { fast_math, .. } => flagged(*fast_math != FastMath::default()),
        Op::Jump(_) | Op::Branch { .. } | Op::Switch { .. } | Op::Return(_) => None,
        Op::Call(call) => {
            let name = call.callee_name().and_then(|name| module.function(name)?.intrinsic.as_deref());
            let is_set =
                |it: &Operand| within(it, 1u8.into()..2u8.into()) && matches!(name, Some("abs" | "ctlz" | "cttz"));
            let mut values = call.attributes.parameters.iter().chain([&call.attributes.result]);
            match name.filter(|name| TOTAL.split_whitespace().any(|it| it == *name)) {
                None => Some("calls something other than a simple intrinsic"),
                Some(_) => flagged(
                    call.fast_math != FastMath::default()
                        || call.arguments.last().is_some_and(is_set)
                        || values.any(|it| *it != ValueAttributes::default()),
                ),
            }
        }
        Op::Alloca { .. }
        | Op::Load { .. }
        | Op::Store { .. }
        | Op::AtomicRmw { .. }
        | Op::CmpXchg { .. }
        | Op::Fence { .. } => Some("uses memory"),
        Op::Unreachable => Some("is undefined behavior"),
        _ => Some("is not an instruction that a condition may have"),
    };
    own.or((!operands.iter().all(is_plain)).then_some("has an operand that is undef, poison or a symbol"))
        .or((!operands.iter().all(is_scalar)).then_some("has an operand that is not a scalar"))
}

fn is_testable(ty: &Type) -> bool {
    matches!(ty, Type::Int(..=128) | Type::Float(_) | Type::Ptr(0))
}

/// Makes a module fit to be the [`Condition::tests`] of an attribute, or says why it is not.
pub fn into_tests(mut module: Module) -> Result<Arc<Module>, String> {
    let mut signatures = Vec::new();
    for test in module.functions.iter().filter(|it| it.is_definition()) {
        let (name, types) = (&test.name, Vec::from_iter(test.parameters().iter().map(|it| &it.ty)));
        let takes_value = matches!(types[..], [value] | [value, Type::Int(2..=64)] if is_testable(value));
        if !takes_value || test.variadic || test.result != Type::Int(1) {
            return Err(format!(
                "@{name} is {}, and must return i1 from an integer, a float or a ptr, and perhaps an i2 to i64",
                test.signature()
            ));
        }
        if signatures.contains(&(types[0], types.len())) {
            return Err(format!("@{name} is a second condition for {}", types[0]));
        }
        signatures.push((types[0], types.len()));
        if !LoopNest::new(test).loops.is_empty() {
            return Err(format!("@{name} has a loop"));
        }
        for instruction in test.instructions() {
            let has_metadata = instruction.metadata.as_deref().is_some_and(|it| *it != Metadata::default());
            if let Some(fault) = objection(&module, test, &instruction.op).or(has_metadata.then_some("has metadata")) {
                return Err(format!("`{}` in @{name} {fault}", instruction.text));
            }
        }
    }
    if signatures.is_empty() {
        return Err("it defines no function".to_owned());
    }
    if !module.layout.text.is_empty() {
        return Err("it has a data layout, and is to serve for every target".to_owned());
    }
    for test in module.functions.iter_mut().filter(|it| it.is_definition()) {
        let parameters = vec![ValueAttributes::default(); test.parameter_count];
        test.attributes = Attributes { parameters, ..Attributes::default() };
    }
    Ok(Arc::new(module))
}
