//! From two functions to their sketch.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use llrefine_ir::{
    self as ir, BinaryOp, CastOp, ConstantKind, Flags, FloatKind, Operand, Subject, Type, ValueAttributes,
};

use super::sketch::{Fold, Id, Literal, Op, Side, Ty};

/// A larger function is no fold, and the searches would not end in time.
const MOST_INSTRUCTIONS: usize = 64;
const MOST_INPUTS: usize = 8;

const INTRINSICS: [&str; 18] = [
    "abs",
    "bitreverse",
    "bswap",
    "ctlz",
    "ctpop",
    "cttz",
    "fshl",
    "fshr",
    "sadd.sat",
    "scmp",
    "smax",
    "smin",
    "ssub.sat",
    "uadd.sat",
    "ucmp",
    "umax",
    "umin",
    "usub.sat",
];
const FLOAT_INTRINSICS: [&str; 7] = ["copysign", "fabs", "maximum", "maxnum", "minimum", "minnum", "sqrt"];
pub(super) const OVERFLOWS: [(&str, BinaryOp); 6] = [
    ("sadd", BinaryOp::Add),
    ("uadd", BinaryOp::Add),
    ("ssub", BinaryOp::Sub),
    ("usub", BinaryOp::Sub),
    ("smul", BinaryOp::Mul),
    ("umul", BinaryOp::Mul),
];

fn ty(ty: &Type) -> Result<Ty> {
    Ok(match *ty {
        Type::Int(width @ ..=64) => Ty::Int(width),
        Type::Float(kind) => Ty::Float(kind),
        _ => bail!("the type {ty}"),
    })
}

/// `%c`, `%C1`, `%k`, `%mask` and `%const2` stand for constants, as they do in InstCombine's comments.
fn stands_for_constant(name: &str) -> bool {
    let stem = name[1..].trim_end_matches(|it: char| it.is_ascii_digit() || it == '_' || it == '.');
    ["c", "k", "const", "constant", "cst", "imm", "mask"].contains(&&*stem.to_ascii_lowercase())
        || stem.starts_with('C')
}

impl Fold {
    /// The error names what a sketch cannot hold.
    pub fn read(source: Subject<'_>, target: Subject<'_>) -> Result<Self> {
        let (mut fold, function) = (Self::default(), source.function);
        ensure!(function.parameter_count <= MOST_INPUTS, "over {MOST_INPUTS} parameters");
        ensure!(function.signature() == target.function.signature(), "two signatures");
        let promises = |(old, new): (&ValueAttributes, &ValueAttributes)| new.noundef && !old.noundef;
        ensure!(
            !function.attributes.parameters.iter().zip(&target.function.attributes.parameters).any(promises),
            "a new `noundef`"
        );
        for (parameter, attributes) in function.parameters().iter().zip(&function.attributes.parameters) {
            let is_constant = stands_for_constant(&parameter.name) && parameter.ty != Type::Int(1);
            fold.add_input(parameter.name.clone(), ty(&parameter.ty)?, is_constant, attributes.noundef);
        }
        (fold.source, fold.target) = (fold.read_side(source)?, fold.read_side(target)?);
        let widths =
            fold.nodes.iter().filter_map(|it| if let Ty::Int(width @ 2..) = it.ty { Some(width) } else { None });
        let widths: BTreeSet<_> = widths.collect();
        fold.width = widths.first().copied().filter(|_| widths.len() == 1);
        Ok(fold)
    }

    fn read_side(&mut self, Subject { module, function }: Subject<'_>) -> Result<Side> {
        ensure!(function.blocks.len() == 1, "branches");
        ensure!(function.instructions().count() <= MOST_INSTRUCTIONS, "over {MOST_INSTRUCTIONS} instructions");
        let is_plain = |it: &ValueAttributes| *it == ValueAttributes { noundef: it.noundef, ..Default::default() };
        let attributes = &function.attributes;
        ensure!(
            attributes.parameters.iter().all(is_plain) && attributes.result == Default::default(),
            "attributes on values"
        );
        ensure!(
            !function.header.contains("denormal") && !function.header.contains("-fp-math"),
            "a floating-point mode"
        );
        let mut values: Vec<Id> = self.inputs.iter().map(|it| it.node).collect();
        let mut side = Side::default();
        for instruction in function.instructions() {
            let result = instruction.result.map(|id| &function.locals[id.0]);
            let (mut operands, mut ty) =
                (instruction.op.operands(), result.map_or(Ok(Ty::Int(1)), |it| self::ty(&it.ty)));
            let op = match instruction.op {
                ir::Op::Return(Some(ref value)) => {
                    side.result = self.operand(value, &values)?;
                    return Ok(side);
                }
                ir::Op::Binary { op, flags, .. } => Some(Op::Binary(op, flags)),
                ir::Op::ICmp { predicate, flags, .. } => Some(Op::Compare(predicate, flags)),
                ir::Op::Cast { op: op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt), flags, .. } => {
                    Some(Op::Cast(op, flags))
                }
                ir::Op::Select { fast_math, .. } => (fast_math == Default::default()).then_some(Op::Select),
                ir::Op::Freeze(_) => Some(Op::Freeze),
                ir::Op::Float { op, fast_math, .. } => Some(Op::Float(op, fast_math)),
                ir::Op::FNeg { fast_math, .. } => Some(Op::Negate(fast_math)),
                ir::Op::FCmp { predicate, fast_math, .. } => Some(Op::FloatCompare(predicate, fast_math)),
                // The node of a `with.overflow` is its flag, and each part of its result is made from that.
                ir::Op::ExtractValue { aggregate: Operand::Value(pair), ref path } => {
                    let node = self.nodes[values[pair.0]].clone();
                    let Op::Overflows(name) = node.op else { bail!("`{}`", instruction.text) };
                    let op = OVERFLOWS
                        .iter()
                        .find(|it| it.0 == name && path[0] == 0)
                        .map_or(node.op, |it| Op::Binary(it.1, Flags::default()));
                    values.push(self.add(op, ty?, &node.operands));
                    side.instructions.extend(values.last());
                    continue;
                }
                ir::Op::Call(ref call) if call.bundles.is_empty() && call.attributes.result == Default::default() => {
                    operands.remove(0);
                    let name = call.callee_name().and_then(|name| module.function(name)?.intrinsic.as_deref());
                    let op = name.and_then(|name| intrinsic(name, call, &mut operands));
                    ty = if matches!(op, Some(Op::Overflows(_))) { Ok(Ty::Int(1)) } else { ty };
                    op
                }
                _ => None,
            };
            let op = op.with_context(|| format!("`{}`", instruction.text))?;
            let operands = operands.into_iter().map(|it| self.operand(it, &values)).collect::<Result<Vec<_>>>()?;
            let id = self.add(op, ty?, &operands);
            self.nodes[id].name = result.map(|it| it.name.clone());
            values.extend(result.map(|_| id));
            side.instructions.extend((!matches!(op, Op::Overflows(_))).then_some(id));
        }
        bail!("no result")
    }

    fn operand(&mut self, operand: &Operand, values: &[Id]) -> Result<Id> {
        let constant = match operand {
            Operand::Value(id) => return Ok(values[id.0]),
            Operand::Constant(constant) => constant,
        };
        let (ty, bits) = (ty(&constant.ty)?, number(operand));
        let literal = match (ty, bits.context("a constant that is no number")?) {
            (Ty::Int(width), bits) => Literal::of(bits, width),
            (Ty::Float(FloatKind::Double), bits) | (Ty::Float(_), bits @ 0) => Literal::Float(bits),
            (Ty::Float(FloatKind::BFloat), bits) => {
                Literal::Float(f64::from(f32::from_bits(u32::try_from(bits)? << 16)).to_bits())
            }
            (Ty::Float(FloatKind::Half), bits) => Literal::Float(half(bits).to_bits()),
            (Ty::Float(FloatKind::Float), bits) => {
                Literal::Float(f64::from(f32::from_bits(bits.try_into()?)).to_bits())
            }
            _ => bail!("a constant of the type {}", constant.ty),
        };
        Ok(self.add(Op::Literal(literal), ty, &[]))
    }
}

/// The number that a `half` stands for.
fn half(bits: u64) -> f64 {
    let fraction = (bits & 0x3ff) as f64;
    let magnitude = match bits >> 10 & 0x1f {
        0 => fraction / 2_f64.powi(24),
        0x1f if fraction == 0.0 => f64::INFINITY,
        0x1f => f64::NAN,
        exponent => (1024.0 + fraction) * (exponent as f64 - 25.0).exp2(),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

fn number(operand: &Operand) -> Option<u64> {
    let Operand::Constant(constant) = operand else { return None };
    match &constant.kind {
        ConstantKind::Bits(bits) => bits.try_into().ok(),
        ConstantKind::Zero => Some(0),
        _ => None,
    }
}

/// Takes any immediate argument out of `operands`.
fn intrinsic(name: &str, call: &ir::Call, operands: &mut Vec<&Operand>) -> Option<Op> {
    let among = |names: &[&'static str]| names.iter().copied().find(|&it| it == name);
    Some(match name {
        "assume" => Op::Assume,
        "is.fpclass" => Op::Class(number(operands.pop()?)?.try_into().ok()?),
        "abs" | "ctlz" | "cttz" => Op::Intrinsic(among(&INTRINSICS)?, number(operands.pop()?)? == 1),
        _ if name.ends_with(".with.overflow") => Op::Overflows(OVERFLOWS.iter().find(|it| name.starts_with(it.0))?.0),
        _ => among(&INTRINSICS)
            .map(|it| Op::Intrinsic(it, false))
            .or(among(&FLOAT_INTRINSICS).map(|it| Op::FloatIntrinsic(it, call.fast_math)))?,
    })
}
