//! Instructions.

use std::sync::Arc;

use inkwell::llvm_sys::LLVMOpcode::*;
use inkwell::llvm_sys::*;
use llrefine_ir::{
    AccessMode, Attributes, BlockId, Bundle, Call, Callee, Constant, ConstantKind, FUNCLET_DEPTH, FastMath, Flags,
    FloatPredicate, GepStep, Instruction, IntPredicate, Metadata, Node, NodeOperand, Op, Operand, Ordering, RmwOp,
    TailKind, Type,
};
use num_bigint::BigInt;

use crate::constants::integer;
use crate::ffi::Value;
use crate::function::Numbering;
use crate::listing::words;
use crate::lowering::Lowering;
use crate::newer::carrier::Carried;
use crate::opcodes::{binary_op, cast_op, float_op};
use crate::unmodelled::{intrinsic_call, unsupported};

fn flags(value: Value) -> Flags {
    let none = Flags::default();
    match value.opcode() {
        LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMTrunc => Flags { nsw: value.nsw(), nuw: value.nuw(), ..none },
        LLVMUDiv | LLVMSDiv | LLVMLShr | LLVMAShr => Flags { exact: value.exact(), ..none },
        LLVMOr => Flags { disjoint: value.disjoint(), ..none },
        LLVMZExt | LLVMUIToFP => Flags { nneg: value.nneg(), ..none },
        LLVMICmp => Flags { samesign: value.samesign(), ..none },
        _ => none,
    }
}

fn fast_math(value: Value) -> FastMath {
    let bits = if value.takes_fast_math() { value.fast_math() } else { 0 };
    FastMath {
        nnan: bits & LLVMFastMathNoNaNs != 0,
        ninf: bits & LLVMFastMathNoInfs != 0,
        nsz: bits & LLVMFastMathNoSignedZeros != 0,
        arcp: bits & LLVMFastMathAllowReciprocal != 0,
        contract: bits & LLVMFastMathAllowContract != 0,
        afn: bits & LLVMFastMathApproxFunc != 0,
        reassoc: bits & LLVMFastMathAllowReassoc != 0,
    }
}

fn int_predicate(value: Value) -> IntPredicate {
    use inkwell::llvm_sys::LLVMIntPredicate::*;
    match value.int_predicate() {
        LLVMIntEQ => IntPredicate::Eq,
        LLVMIntNE => IntPredicate::Ne,
        LLVMIntUGT => IntPredicate::Ugt,
        LLVMIntUGE => IntPredicate::Uge,
        LLVMIntULT => IntPredicate::Ult,
        LLVMIntULE => IntPredicate::Ule,
        LLVMIntSGT => IntPredicate::Sgt,
        LLVMIntSGE => IntPredicate::Sge,
        LLVMIntSLT => IntPredicate::Slt,
        LLVMIntSLE => IntPredicate::Sle,
    }
}

/// LLVM numbers the predicates by the outcomes that make them true.
fn float_predicate(value: Value) -> FloatPredicate {
    let bits = value.float_predicate() as u32;
    FloatPredicate { equal: bits & 1 != 0, greater: bits & 2 != 0, less: bits & 4 != 0, unordered: bits & 8 != 0 }
}

fn ordering(ordering: LLVMAtomicOrdering) -> Ordering {
    use LLVMAtomicOrdering::*;
    match ordering {
        LLVMAtomicOrderingNotAtomic => Ordering::NotAtomic,
        LLVMAtomicOrderingUnordered => Ordering::Unordered,
        LLVMAtomicOrderingMonotonic => Ordering::Monotonic,
        LLVMAtomicOrderingAcquire => Ordering::Acquire,
        LLVMAtomicOrderingRelease => Ordering::Release,
        LLVMAtomicOrderingAcquireRelease => Ordering::AcqRel,
        LLVMAtomicOrderingSequentiallyConsistent => Ordering::SeqCst,
    }
}

fn rmw_op(value: Value) -> RmwOp {
    use inkwell::llvm_sys::LLVMAtomicRMWBinOp::*;
    match value.rmw_op() {
        LLVMAtomicRMWBinOpXchg => RmwOp::Xchg,
        LLVMAtomicRMWBinOpAdd => RmwOp::Add,
        LLVMAtomicRMWBinOpSub => RmwOp::Sub,
        LLVMAtomicRMWBinOpAnd => RmwOp::And,
        LLVMAtomicRMWBinOpNand => RmwOp::Nand,
        LLVMAtomicRMWBinOpOr => RmwOp::Or,
        LLVMAtomicRMWBinOpXor => RmwOp::Xor,
        LLVMAtomicRMWBinOpMax => RmwOp::Max,
        LLVMAtomicRMWBinOpMin => RmwOp::Min,
        LLVMAtomicRMWBinOpUMax => RmwOp::UMax,
        LLVMAtomicRMWBinOpUMin => RmwOp::UMin,
        LLVMAtomicRMWBinOpFAdd => RmwOp::FAdd,
        LLVMAtomicRMWBinOpFSub => RmwOp::FSub,
        LLVMAtomicRMWBinOpFMax => RmwOp::FMax,
        LLVMAtomicRMWBinOpFMin => RmwOp::FMin,
        LLVMAtomicRMWBinOpFMaximum => RmwOp::FMaximum,
        LLVMAtomicRMWBinOpFMinimum => RmwOp::FMinimum,
        LLVMAtomicRMWBinOpUIncWrap => RmwOp::UIncWrap,
        LLVMAtomicRMWBinOpUDecWrap => RmwOp::UDecWrap,
        LLVMAtomicRMWBinOpUSubCond => RmwOp::USubCond,
        LLVMAtomicRMWBinOpUSubSat => RmwOp::USubSat,
    }
}

/// The C interface gives a scope's number but not its name.
fn scope(value: Value, text: &str) -> Arc<str> {
    if value.has_system_scope() {
        return "".into();
    }
    let name = words(text).find_map(|word| word.strip_prefix("syncscope(\"")?.strip_suffix("\")"));
    name.expect("LLVM prints any scope but the system's").into()
}

/// The C interface has 32 bits for an alignment, so the greatest comes back as zero.
fn alignment(value: Value) -> u64 {
    if value.alignment() == 0 { 1 << 32 } else { value.alignment().into() }
}

fn access_mode(value: Value, order: LLVMAtomicOrdering, text: &str) -> AccessMode {
    let volatile = value.is_volatile();
    AccessMode {
        align: alignment(value),
        volatile,
        elementwise: false,
        ordering: ordering(order),
        scope: scope(value, text),
    }
}

fn successors(value: Value, numbering: &Numbering) -> Vec<BlockId> {
    (0..value.successor_count()).map(|index| numbering.blocks[&value.successor(index)]).collect()
}

/// How many pads lie around a `catchswitch` or `cleanuppad`. With the edges into it, that says which they are.
fn funclet_depth(pad: Value) -> usize {
    let parent = |pad: &Value<'_>| match pad.opcode() {
        LLVMCatchSwitch => Some(0),
        LLVMCatchPad | LLVMCleanupPad => Some(pad.operand_count() - 1),
        _ => None,
    };
    let around = |pad: &Value<'_>| parent(pad).filter(|&index| pad.operand(index).is_instruction());
    let mut seen = std::collections::HashSet::new();
    let pads = std::iter::successors(Some(pad), |pad| around(pad).map(|index| pad.operand(index)));
    pads.take_while(|&pad| seen.insert(pad)).count() - 1
}

fn tail_kind(call: Value) -> TailKind {
    use LLVMTailCallKind::*;
    match (call.opcode() == LLVMCall).then(|| call.tail_kind()) {
        None | Some(LLVMTailCallKindNone) => TailKind::None,
        Some(LLVMTailCallKindTail) => TailKind::Tail,
        Some(LLVMTailCallKindMustTail) => TailKind::MustTail,
        Some(LLVMTailCallKindNoTail) => TailKind::NoTail,
    }
}

const SCOPE_DECLARATION: &str = "llvm.experimental.noalias.scope.decl";

/// An instruction that runs code of the target's or of the runtime's, as a call to an intrinsic that is not modelled.
fn runtime_call(opcode: &str, arguments: Vec<Operand>, labels: Vec<BlockId>) -> Op {
    let mut attributes = Attributes { parameters: vec![Default::default(); arguments.len()], ..Attributes::default() };
    let function = &mut attributes.function;
    function.nounwind = true;
    [function.willreturn, function.nofree, function.nosync, function.nocallback] = [opcode == "va_arg"; 4];
    attributes.parameters[0].returned = opcode == "catchpad";
    intrinsic_call(opcode, arguments, labels, attributes)
}

impl<'m> Lowering<'m> {
    pub fn instruction(&mut self, value: Value<'m>, mut text: String, numbering: &Numbering<'m>) -> Instruction {
        let mut op = self.control(value, numbering).unwrap_or_else(|| self.operation(value, &text, numbering));
        let mut metadata = self.metadata(value, &text);
        if let Some(translation) = self.translation {
            op = match Carried::split(&text) {
                Some((carried, carrier)) => self.carried(value, op, &carried, &carrier),
                None => op,
            };
            op = self.check_bytes(value, op, &text);
            text = translation.restore(&text).trim().to_owned();
        }
        if matches!(&op, Op::Call(call) if call.declares_scopes()) {
            metadata.alias_scopes = self.scopes(value.operand(0)).unwrap_or_default();
        }
        if matches!(value.opcode(), LLVMCatchSwitch | LLVMCleanupPad) && funclet_depth(value) > 0 {
            let depth = NodeOperand::String(funclet_depth(value).to_string().into());
            metadata.unmodelled.insert(FUNCLET_DEPTH.to_owned(), Node::new(None, vec![depth]));
        }
        let metadata = (metadata != Metadata::default()).then(|| Box::new(metadata));
        Instruction { result: numbering.values.get(&value).copied(), op, metadata, text }
    }

    fn operand(&mut self, value: Value<'m>, numbering: &Numbering<'m>) -> Operand {
        numbering.values.get(&value).map_or_else(|| Operand::Constant(self.constant(value)), |&id| Operand::Value(id))
    }

    /// The instructions whose operands include blocks or callees.
    fn control(&mut self, value: Value<'m>, numbering: &Numbering<'m>) -> Option<Op> {
        Some(match value.opcode() {
            LLVMBr => match successors(value, numbering)[..] {
                [then, otherwise] => {
                    Op::Branch { condition: self.operand(value.condition(), numbering), then, otherwise }
                }
                ref only => Op::Jump(only[0]),
            },
            LLVMSwitch => {
                let blocks = successors(value, numbering);
                let cases = (1..).zip(&blocks[1..]).map(|(index, &block)| (integer(value.case_value(index)), block));
                let cases = cases.collect();
                Op::Switch { value: self.operand(value.operand(0), numbering), default: blocks[0], cases }
            }
            LLVMCall | LLVMInvoke | LLVMCallBr => Op::Call(Box::new(self.call(value, numbering))),
            LLVMIndirectBr => Op::IndirectJump {
                address: self.operand(value.operand(0), numbering),
                destinations: successors(value, numbering),
            },
            LLVMCatchSwitch => Op::Dispatch { token: None, successors: successors(value, numbering) },
            LLVMCatchRet => {
                runtime_call("catchret", vec![self.operand(value.operand(0), numbering)], successors(value, numbering))
            }
            LLVMCleanupRet => match (self.operand(value.operand(0), numbering), successors(value, numbering)) {
                (token, successors) if successors.is_empty() => Op::Resume(token),
                (token, successors) => Op::Dispatch { token: Some(token), successors },
            },
            // A pad's last operand is its parent.
            LLVMCatchPad => {
                let mut operands: Vec<_> =
                    (0..value.operand_count()).map(|index| self.operand(value.operand(index), numbering)).collect();
                operands.rotate_right(1);
                runtime_call("catchpad", operands, Vec::new())
            }
            LLVMCleanupPad if value.operand_count() == 1 => Op::LandingPad { cleanup: true, clauses: Vec::new() },
            _ => return None,
        })
    }

    fn operation(&mut self, value: Value<'m>, text: &str, numbering: &Numbering<'m>) -> Op {
        let operands: Vec<_> =
            (0..value.operand_count()).map(|index| self.operand(value.operand(index), numbering)).collect();
        let at = |index: usize| operands[index].clone();
        let (opcode, flags, fast_math) = (value.opcode(), flags(value), fast_math(value));
        if let Some(op) = binary_op(opcode) {
            return Op::Binary { op, flags, left: at(0), right: at(1) };
        }
        if let Some(op) = float_op(opcode) {
            return Op::Float { op, fast_math, left: at(0), right: at(1) };
        }
        if let Some(op) = cast_op(opcode) {
            return Op::Cast { op, flags, fast_math, value: at(0) };
        }
        let mode = || access_mode(value, value.ordering(), text);
        match opcode {
            LLVMICmp => Op::ICmp { predicate: int_predicate(value), flags, left: at(0), right: at(1) },
            LLVMFCmp => Op::FCmp { predicate: float_predicate(value), fast_math, left: at(0), right: at(1) },
            LLVMFNeg => Op::FNeg { fast_math, value: at(0) },
            LLVMSelect => Op::Select { fast_math, condition: at(0), then: at(1), otherwise: at(2) },
            LLVMFreeze => Op::Freeze(at(0)),
            LLVMPHI => {
                let blocks = (0..value.operand_count()).map(|index| numbering.blocks[&value.incoming_block(index)]);
                Op::Phi { fast_math, incoming: blocks.zip(operands).collect() }
            }
            LLVMExtractElement => Op::ExtractElement { vector: at(0), index: lane_index(at(1)) },
            LLVMInsertElement => Op::InsertElement { vector: at(0), element: at(1), index: lane_index(at(2)) },
            LLVMShuffleVector => {
                let mask = (0..value.mask_len()).map(|lane| value.mask_value(lane).try_into().ok()).collect();
                Op::Shuffle { left: at(0), right: at(1), mask }
            }
            LLVMExtractValue => Op::ExtractValue { aggregate: at(0), path: value.indices() },
            LLVMInsertValue => Op::InsertValue { aggregate: at(0), element: at(1), path: value.indices() },
            LLVMGetElementPtr => self.gep(value, &operands, None).unwrap_or_else(|| {
                let ty = self.spelt_out(value.gep_type());
                unsupported(&format!("getelementptr over {ty}"), operands, text, ty)
            }),
            LLVMAlloca => {
                let marker = words(text).nth(3).filter(|word| matches!(*word, "inalloca" | "swifterror"));
                match self.size(value.allocated_type()) {
                    Some(size) if marker.is_none() => Op::Alloca { size, count: at(0), align: alignment(value) },
                    _ => {
                        let ty = self.spelt_out(value.allocated_type());
                        let name = marker.map_or_else(|| format!("alloca of {ty}"), |it| format!("alloca {it}"));
                        unsupported(&name, operands, text, ty)
                    }
                }
            }
            LLVMCleanupPad => unsupported("a cleanuppad with arguments", operands, text, String::new()),
            LLVMLoad => Op::Load { pointer: at(0), mode: mode() },
            LLVMStore => Op::Store { value: at(0), pointer: at(1), mode: mode() },
            LLVMAtomicRMW => Op::AtomicRmw { op: rmw_op(value), pointer: at(0), value: at(1), mode: mode() },
            LLVMAtomicCmpXchg => Op::CmpXchg {
                pointer: at(0),
                expected: at(1),
                new: at(2),
                mode: access_mode(value, value.success_ordering(), text),
                failure: ordering(value.failure_ordering()),
                weak: value.is_weak(),
            },
            LLVMFence => Op::Fence { ordering: ordering(value.ordering()), scope: scope(value, text) },
            LLVMVAArg => runtime_call("va_arg", operands, Vec::new()),
            LLVMLandingPad => {
                // A filter is told from a catch by being an array.
                let catches = (0..value.operand_count())
                    .map(|index| value.operand(index).ty().kind() != LLVMTypeKind::LLVMArrayTypeKind);
                Op::LandingPad { cleanup: value.is_cleanup(), clauses: catches.zip(operands).collect() }
            }
            LLVMRet => Op::Return(operands.into_iter().next()),
            LLVMResume => Op::Resume(at(0)),
            LLVMUnreachable => Op::Unreachable,
            other => unsupported(&format!("{other:?}"), operands, text, String::new()),
        }
    }

    /// Lowers a `getelementptr` instruction or expression, unless it steps over a type with no size here.
    pub fn gep(&mut self, value: Value<'m>, operands: &[Operand], in_range: Option<(BigInt, BigInt)>) -> Option<Op> {
        let mut steps = Vec::new();
        let mut ty = value.gep_type();
        for (position, operand) in (1..).zip(&operands[1..]) {
            if position > 1 && ty.kind() == LLVMTypeKind::LLVMStructTypeKind {
                // A vector of field indices is a splat.
                let index = value.operand(position);
                let field = index.as_integer().or_else(|| index.element(0)?.as_integer())?.try_into().ok()?;
                steps.push(GepStep::Field { offset: self.data_layout.offset(ty, field), zero: field == 0 });
                ty = ty.field(field);
            } else {
                let is_lane = position > 1 && ty.kind() != LLVMTypeKind::LLVMArrayTypeKind;
                ty = if position > 1 { ty.element() } else { ty };
                let mut stride = self.size(ty)?;
                // The elements of a vector are packed, whatever their own alignment.
                if is_lane {
                    stride.bytes = self.data_layout.store_size(ty);
                }
                steps.push(GepStep::Index { index: operand.clone(), stride });
            }
        }
        let has = |flag| value.gep_flags() & flag != 0;
        let flags = Flags {
            inbounds: has(LLVMGEPFlagInBounds),
            nusw: has(LLVMGEPFlagInBounds | LLVMGEPFlagNUSW),
            nuw: has(LLVMGEPFlagNUW),
            ..Flags::default()
        };
        Some(Op::Gep { flags, base: operands[0].clone(), steps, in_range })
    }

    fn call(&mut self, value: Value<'m>, numbering: &Numbering<'m>) -> Call {
        let callee = value.callee();
        let declares_scopes = callee.name() == SCOPE_DECLARATION.as_bytes();
        let mut attributes = self.attributes(value, value.call_convention(), value.argument_count());
        // As on a `load`, a missing alignment is that of the type.
        for (name, pointer) in [("llvm.matrix.column.major.load.", 0), ("llvm.matrix.column.major.store.", 1)] {
            if callee.name().starts_with(name.as_bytes()) && value.argument_count() == pointer + 5 {
                let matrix = if pointer == 0 { value } else { value.operand(0) };
                let natural = self.data_layout.alignment(matrix.ty().element());
                attributes.parameters[pointer as usize].align.get_or_insert(natural);
            }
        }
        let callee = if callee.kind() == LLVMValueKind::LLVMInlineAsmValueKind {
            let printed = callee.print();
            let text = printed[printed.find("asm ").unwrap_or(0)..].to_owned();
            Callee::Asm { text, side_effects: callee.asm_has_side_effects(), unwinds: callee.asm_unwinds() }
        } else {
            Callee::Pointer(self.operand(callee, numbering))
        };
        let bundle = |(tag, operands): (String, Vec<_>)| Bundle {
            tag,
            operands: operands.into_iter().map(|operand| self.operand(operand, numbering)).collect(),
        };
        let bundles = value.bundles().into_iter().map(bundle).collect();
        let invoke = (value.opcode() == LLVMInvoke).then(|| successors(value, numbering));
        let ty = value.callee_type();
        let argument = |index| match value.operand(index) {
            scopes if declares_scopes => {
                let kind = ConstantKind::Metadata(String::new());
                Operand::Constant(Arc::new(Constant { ty: self.ty(scopes.ty()), kind }))
            }
            argument => self.operand(argument, numbering),
        };
        Call {
            callee,
            arguments: (0..value.argument_count()).map(argument).collect(),
            variadic: ty.is_variadic().then(|| ty.parameter_count() as usize),
            attributes,
            bundles,
            tail: value.opcode() == LLVMCall && value.is_tail(),
            tail_kind: tail_kind(value),
            forwards: ty.is_variadic() && tail_kind(value) == TailKind::MustTail,
            fast_math: fast_math(value),
            invoke: invoke.map(|blocks| (blocks[0], blocks[1])),
            labels: if value.opcode() == LLVMCallBr { successors(value, numbering) } else { Vec::new() },
        }
    }
}

/// A lane's index is unsigned, so the type of a constant one means nothing.
fn lane_index(mut index: Operand) -> Operand {
    if let Operand::Constant(constant) = &mut index
        && matches!(&constant.kind, ConstantKind::Bits(bits) if bits.bits() <= 64)
    {
        Arc::make_mut(constant).ty = Type::Int(64);
    }
    index
}
