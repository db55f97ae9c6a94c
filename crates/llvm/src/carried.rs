//! The true meaning of what a [`crate::newer::Translation`] carries.

use std::sync::Arc;

use inkwell::llvm_sys::LLVMOpcode::LLVMGetElementPtr;
use llrefine_ir::{
    AccessMode, Attributes, CastOp, Constant, ConstantKind, FastMath, Flags, FunctionAttributes, Namespace, Op,
    Operand, Ordering, RmwOp, Type, UNREAD, ValueAttributes,
};

use crate::ffi::Value;
use crate::listing::{symbol_name, words};
use crate::lowering::Lowering;
use crate::newer::carrier::Carried;
use crate::newer::intrinsics;
use crate::newer::tokens::lex;
use crate::unmodelled::{intrinsic_call, unsupported};

/// `denormal_fpenv(...)` as the string attributes that it replaces.
fn denormal_modes(arguments: &str) -> Option<Vec<(String, String)>> {
    let mode = |word: &str| match word.trim() {
        "preservesign" => Some("preserve-sign"),
        "positivezero" => Some("positive-zero"),
        word => ["ieee", "dynamic"].into_iter().find(|&it| it == word),
    };
    let pair = |part: &str| {
        let (key, modes) = part.trim().strip_prefix("float:").map_or(("", part), |modes| ("-f32", modes));
        let (output, input) = modes.split_once('|').unwrap_or((modes, modes));
        Some((format!("denormal-fp-math{key}"), format!("{},{}", mode(output)?, mode(input)?)))
    };
    arguments.split(',').map(pair).collect()
}

/// A keyword, and what follows it in parentheses.
fn parts(spelling: &str) -> (&str, &str) {
    spelling
        .split_once('(')
        .map_or((spelling, ""), |(keyword, rest)| (keyword.trim(), rest.trim_end_matches(')').trim()))
}

/// Returns nothing for an attribute that is not known, which is then fixed.
pub fn function_attribute(spelling: &str, out: &mut FunctionAttributes) -> Option<()> {
    match parts(spelling) {
        ("denormal_fpenv", modes) => out.strings.extend(denormal_modes(modes)?),
        (keyword, _) => Namespace::LaterAttribute.is_hint(keyword).then_some(())?,
    }
    Some(())
}

/// [`function_attribute`], for a parameter or a result.
pub fn value_attribute(spelling: &str, out: &mut ValueAttributes) -> Option<()> {
    match parts(spelling) {
        ("dead_on_return", size) => (out.dead_bytes, out.dead_on_return) = (Some(size.parse().ok()?), true),
        ("nofreeobj", "") => out.nofreeobj = true,
        _ => return None,
    }
    Some(())
}

fn fast_math(flags: &[&str]) -> Option<FastMath> {
    let has = |flag| flags.contains(&flag) || flags.contains(&"fast");
    let names = ["nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"];
    let [nnan, ninf, nsz, arcp, contract, afn, reassoc] = names.map(has);
    let is_known = flags.iter().all(|flag| names.contains(flag) || matches!(*flag, "fast" | "nneg"));
    is_known.then_some(FastMath { nnan, ninf, nsz, arcp, contract, afn, reassoc })
}

fn integer_update(word: &str) -> Option<RmwOp> {
    use RmwOp::*;
    let names = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat".split(' ');
    let ops = [Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin, UIncWrap, UDecWrap, USubCond, USubSat];
    names.zip(ops).find(|it| it.0 == word).map(|it| it.1)
}

/// The mode of an `atomicrmw` from the words after its operands.
fn mode_of(tail: &str, size: u64) -> Option<AccessMode> {
    let tokens: Vec<_> = lex(tail).map(|it| it.text).collect();
    let (scope, rest) = match &tokens[..] {
        ["syncscope", "(", scope, ")", rest @ ..] => (scope.trim_matches('"'), rest),
        rest => ("", rest),
    };
    let align = match rest {
        [_] => size,
        [_, ",", "align", align] => align.parse().ok()?,
        _ => return None,
    };
    let orderings = [Ordering::Monotonic, Ordering::Acquire, Ordering::Release, Ordering::AcqRel, Ordering::SeqCst];
    let ordering = "monotonic acquire release acq_rel seq_cst".split(' ').zip(orderings).find(|it| it.0 == rest[0])?.1;
    align.is_power_of_two().then(|| AccessMode {
        align,
        volatile: false,
        elementwise: false,
        ordering,
        scope: scope.into(),
    })
}

/// The symbols that the text of a body mentions.
fn symbols_in(body: &str) -> impl Iterator<Item = String> {
    lex(body).filter(|it| it.is_global()).map(|it| symbol_name(&it.text[1..]))
}

impl<'m> Lowering<'m> {
    /// The operation that `op` carries. `text` is the carrier's.
    pub fn carried(&mut self, value: Value<'m>, op: Op, Carried { head, tail }: &Carried, text: &str) -> Op {
        if let Some(what) = head.strip_prefix(Carried::BODY) {
            let address = |name: String| {
                Operand::Constant(Arc::new(Constant { ty: Type::Ptr(0), kind: ConstantKind::Global(name.into()) }))
            };
            let operands = symbols_in(tail).filter(|name| self.symbol_names.contains(&**name)).map(address).collect();
            return Op::Unsupported {
                name: what.to_owned(),
                successors: Vec::new(),
                operands,
                content: format!("{UNREAD}{tail}"),
            };
        }
        let head: Vec<_> = lex(head).map(|it| it.text).collect();
        self.known(value, op.clone(), &head, tail).unwrap_or_else(|| self.opaque(value, &op, &head, text))
    }

    fn known(&mut self, value: Value<'m>, mut op: Op, head: &[&str], tail: &str) -> Option<Op> {
        let (result, flags) = (self.ty(value.ty()), &head[1..]);
        if let Op::Call(call) = &op {
            let from = self.ty(value.operand(0).ty());
            op = match (head, &call.arguments[..]) {
                (["bitcast"], [operand]) => self.byte_cast(operand.clone(), &from, &result),
                (["atomicrmw", .., operation], [pointer, operand]) if matches!(from, Type::Ptr(_)) => {
                    let op = integer_update(operation)
                        .filter(|&it| it == RmwOp::Xchg || matches!(result.scalar(), Type::Int(_)))?;
                    let mode = mode_of(tail, self.fixed_size(value.ty())?)?;
                    Op::AtomicRmw { op, pointer: pointer.clone(), value: operand.clone(), mode }
                }
                _ => return None,
            };
        }
        match &mut op {
            Op::Cast { op: CastOp::SiToFp | CastOp::UiToFp, fast_math: own, .. } => *own = fast_math(flags)?,
            Op::Cast { op: CastOp::AddrSpaceCast, flags: own, .. } => {
                let Type::Ptr(space) = *self.ty(value.operand(0).ty()).scalar() else { return None };
                own.nonnull = (flags == ["nonnull"] && !self.translation?.has_ones_for_null(space)).then_some(true)?;
            }
            Op::Load { mode, .. } | Op::Store { mode, .. } => mode.elementwise = mode_flags(flags, mode)?,
            Op::AtomicRmw { op, mode, .. } => {
                let (&operation, flags) = flags.split_last()?;
                mode.elementwise = mode_flags(flags, mode)?;
                match operation {
                    "fmaximumnum" => *op = RmwOp::FMaximumNum,
                    "fminimumnum" => *op = RmwOp::FMinimumNum,
                    _ => (*op != RmwOp::Xchg || operation == "xchg").then_some(())?,
                }
            }
            _ => (head == ["bitcast"]).then_some(())?,
        }
        Some(op)
    }

    /// `bitcast` to or from a byte type.
    pub fn byte_cast(&mut self, value: Operand, from: &Type, to: &Type) -> Op {
        let bits = |ty: &Type| ty.lane_count() * u64::from(self.layout.width(ty.scalar()));
        let is_plain = |ty: &Type| {
            bits(ty) > 0
                && self.layout.width(ty.scalar()).is_multiple_of(8)
                && !matches!(ty, Type::Vector { scalable: true, .. })
        };
        let is_unsupported = |ty: &Type| matches!(ty, Type::Unsupported(_));
        if bits(from) != bits(to) && !is_unsupported(from) && !is_unsupported(to) {
            self.refusal = Some(format!("`bitcast` cannot turn {from} into {to}, which has another size"));
        } else if is_plain(from) && is_plain(to) {
            return Op::Cast { op: CastOp::BitCast, flags: Flags::default(), fast_math: FastMath::default(), value };
        }
        let name = format!("a `bitcast` from {from} to {to}");
        Op::Unsupported { content: name.clone(), name, successors: Vec::new(), operands: vec![value] }
    }

    /// An instruction with a word that has no meaning here, as a call to an intrinsic that is not modelled. The name has
    /// all that the instruction says, so any change makes it another call.
    fn opaque(&mut self, value: Value<'m>, op: &Op, head: &[&str], text: &str) -> Op {
        let (arguments, mut name) = match op {
            Op::Call(call) => (call.arguments.clone(), head.join(".")),
            _ => {
                let rest = words(text).skip_while(|word| *word != head[0]).filter(|word| !word.starts_with(['%', '!']));
                let rest: Vec<_> = rest.map(|word| word.trim_end_matches(',')).collect();
                (op.operands().into_iter().cloned().collect(), format!("{}({})", head.join("."), rest.join(" ")))
            }
        };
        if value.opcode() == LLVMGetElementPtr {
            name += &self.spelt_out(value.gep_type());
        }
        let accesses = matches!(head[0], "atomicrmw" | "cmpxchg" | "load" | "store" | "va_arg");
        let function =
            if accesses { FunctionAttributes { nounwind: true, ..Default::default() } } else { intrinsics::pure() };
        let attributes =
            Attributes { function, parameters: vec![Default::default(); arguments.len()], ..Attributes::default() };
        intrinsic_call(&name, arguments, Vec::new(), attributes)
    }

    /// What LLVM 22 allows for a stand-in, and not for the byte type that it stands for.
    pub fn check_bytes(&mut self, value: Value<'m>, op: Op, text: &str) -> Op {
        let mut element_width = |value: Value<'m>| match *self.ty(value.ty()).scalar() {
            Type::Byte { element_width } => Some(element_width),
            _ => None,
        };
        let is_call = matches!(op, Op::Call(_));
        let widths: Vec<_> = (0..value.operand_count()).map(|index| element_width(value.operand(index))).collect();
        let (first, last) = (widths.first().copied().flatten(), widths.last().copied().flatten());
        let result = element_width(value);
        let is_invalid = match &op {
            Op::Cast { op: CastOp::BitCast, .. } => false,
            Op::Cast { .. } => first.or(result).is_some(),
            Op::ICmp { .. } | Op::Gep { .. } | Op::Load { .. } | Op::AtomicRmw { .. } | Op::IndirectJump { .. } => {
                first.is_some()
            }
            Op::CmpXchg { .. } => widths.iter().any(Option::is_some),
            Op::Store { .. } => last.is_some(),
            _ => is_call && last.is_some(),
        };
        if is_invalid {
            self.refusal = Some(format!("`{}` does not take the byte type", self.restore(text)));
        }
        let picks_elements = match &op {
            Op::ExtractElement { .. } | Op::InsertElement { .. } | Op::Shuffle { .. } => true,
            Op::Select { .. } => matches!(self.ty(value.operand(0).ty()), Type::Vector { .. }),
            _ => false,
        };
        match first.or(result).flatten() {
            Some(width) if width > 8 && picks_elements => {
                let operands = op.operands().into_iter().cloned().collect();
                unsupported(&format!("an element of a vector of b{width}"), operands, text, String::new())
            }
            _ => op,
        }
    }
}

/// Whether the flags of an access have `elementwise`, if all are known.
fn mode_flags(flags: &[&str], mode: &mut AccessMode) -> Option<bool> {
    mode.volatile = flags.contains(&"volatile");
    flags
        .iter()
        .all(|flag| matches!(*flag, "atomic" | "elementwise" | "volatile"))
        .then(|| flags.contains(&"elementwise"))
}
