//! Instructions, constants and their operands.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::{Attributes, Class, Metadata, Namespace, Size, Type, ValueAttributes};

/// A parameter or an instruction's result, numbered within its function. Parameters come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueId(pub usize);

/// A basic block, by its position in the function. The entry is block 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub usize);

/// What an instruction works on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Operand {
    Value(ValueId),
    Constant(Arc<Constant>),
}

/// A typed constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Constant {
    pub ty: Type,
    pub kind: ConstantKind,
}

/// The contents of a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum ConstantKind {
    /// An integer, or the bit pattern of a float.
    Bits(BigUint),
    /// `zeroinitializer` or `null`.
    Zero,
    Undef,
    Poison,
    /// The elements of a vector, array or structure.
    Aggregate(Vec<Arc<Constant>>),
    /// An array of `i8`.
    Bytes(Vec<u8>),
    /// A vector with this in every lane.
    Splat(Arc<Constant>),
    /// The address of a global variable, function or alias, by its name without the `@`.
    Global(Arc<str>),
    /// A constant expression. Its operands are constants.
    Expression(Box<Op>),
    /// Metadata passed to an intrinsic: a string such as a rounding mode, or `!` and a node's fingerprint. It is empty
    /// for a scope declaration, whose scopes are in [`Metadata::alias_scopes`].
    Metadata(String),
    /// `blockaddress`: the function, and the block's position in it.
    Label(Arc<str>, BlockId),
    /// `dso_local_equivalent` and the like: its text, and the constants in it.
    Unsupported(String, Vec<Arc<Constant>>),
}

/// The flags that make an integer or pointer result poison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Flags {
    pub nsw: bool,
    pub nuw: bool,
    pub exact: bool,
    pub disjoint: bool,
    pub nneg: bool,
    pub samesign: bool,
    pub inbounds: bool,
    /// Set whenever `inbounds` is.
    pub nusw: bool,
    /// On `addrspacecast`.
    pub nonnull: bool,
}

/// The fast-math flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct FastMath {
    pub nnan: bool,
    pub ninf: bool,
    pub nsz: bool,
    pub arcp: bool,
    pub contract: bool,
    pub afn: bool,
    pub reassoc: bool,
}

/// An integer operation on two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
}

/// A float operation on two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

/// The predicate of an `icmp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum IntPredicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

/// The predicate of an `fcmp`, as the outcomes that make it true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct FloatPredicate {
    pub equal: bool,
    pub greater: bool,
    pub less: bool,
    pub unordered: bool,
}

/// A conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    PtrToInt,
    PtrToAddr,
    IntToPtr,
    BitCast,
    AddrSpaceCast,
}

/// The ordering of a memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Ordering {
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// How memory is accessed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct AccessMode {
    pub align: u64,
    pub volatile: bool,
    /// Each lane is atomic on its own.
    pub elementwise: bool,
    pub ordering: Ordering,
    /// The `syncscope`, empty for the whole system.
    pub scope: Arc<str>,
}

/// The operation of an `atomicrmw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum RmwOp {
    Xchg,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
    FAdd,
    FSub,
    FMax,
    FMin,
    FMaximum,
    FMinimum,
    FMaximumNum,
    FMinimumNum,
    UIncWrap,
    UDecWrap,
    USubCond,
    USubSat,
}

/// One index of a `getelementptr`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum GepStep {
    /// A structure's field. `zero` says whether its index is 0.
    Field {
        offset: u64,
        zero: bool,
    },
    Index {
        index: Operand,
        stride: Size,
    },
}

/// What a call calls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Callee {
    /// A function. A direct call has a [`ConstantKind::Global`] here.
    Pointer(Operand),
    /// Inline assembly: its flags, text and constraints as LLVM prints them.
    Asm { text: String, side_effects: bool, unwinds: bool },
}

/// An operand bundle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Bundle {
    pub tag: String,
    pub operands: Vec<Operand>,
}

/// The marker before `call`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum TailKind {
    #[default]
    None,
    Tail,
    MustTail,
    NoTail,
}

/// A `call`, `invoke` or `callbr`. `va_arg`, `catchpad` and `catchret` are calls too, to `llvm.` and their name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Operand>,
    /// How many arguments are fixed, if the call's type is variadic.
    pub variadic: Option<usize>,
    /// Those written at the call site only.
    pub attributes: Attributes,
    pub bundles: Vec<Bundle>,
    /// `tail` or `musttail`.
    pub tail: bool,
    pub tail_kind: TailKind,
    /// A variadic `musttail` call, which passes on its caller's extra arguments.
    pub forwards: bool,
    pub fast_math: FastMath,
    /// For an `invoke`, the normal and the unwind destination.
    pub invoke: Option<(BlockId, BlockId)>,
    /// For a `callbr`, the block that it falls through to and then the others.
    pub labels: Vec<BlockId>,
}

/// What an instruction or a constant expression does. The result's type is kept beside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Op {
    Binary {
        op: BinaryOp,
        flags: Flags,
        left: Operand,
        right: Operand,
    },
    ICmp {
        predicate: IntPredicate,
        flags: Flags,
        left: Operand,
        right: Operand,
    },
    Float {
        op: FloatOp,
        fast_math: FastMath,
        left: Operand,
        right: Operand,
    },
    FNeg {
        fast_math: FastMath,
        value: Operand,
    },
    FCmp {
        predicate: FloatPredicate,
        fast_math: FastMath,
        left: Operand,
        right: Operand,
    },
    Cast {
        op: CastOp,
        flags: Flags,
        fast_math: FastMath,
        value: Operand,
    },
    Select {
        fast_math: FastMath,
        condition: Operand,
        then: Operand,
        otherwise: Operand,
    },
    Freeze(Operand),
    Phi {
        fast_math: FastMath,
        incoming: Vec<(BlockId, Operand)>,
    },
    ExtractElement {
        vector: Operand,
        index: Operand,
    },
    InsertElement {
        vector: Operand,
        element: Operand,
        index: Operand,
    },
    /// `None` in the mask is a poison lane.
    Shuffle {
        left: Operand,
        right: Operand,
        mask: Vec<Option<u32>>,
    },
    ExtractValue {
        aggregate: Operand,
        path: Vec<u32>,
    },
    InsertValue {
        aggregate: Operand,
        element: Operand,
        path: Vec<u32>,
    },
    /// `in_range` has the bounds of a constant expression's `inrange`.
    Gep {
        flags: Flags,
        base: Operand,
        steps: Vec<GepStep>,
        in_range: Option<(BigInt, BigInt)>,
    },
    /// `size` is that of one element.
    Alloca {
        size: Size,
        count: Operand,
        align: u64,
    },
    Load {
        pointer: Operand,
        mode: AccessMode,
    },
    Store {
        value: Operand,
        pointer: Operand,
        mode: AccessMode,
    },
    AtomicRmw {
        op: RmwOp,
        pointer: Operand,
        value: Operand,
        mode: AccessMode,
    },
    CmpXchg {
        pointer: Operand,
        expected: Operand,
        new: Operand,
        mode: AccessMode,
        failure: Ordering,
        weak: bool,
    },
    Fence {
        ordering: Ordering,
        scope: Arc<str>,
    },
    Call(Box<Call>),
    /// Each clause is a `catch` (true) or a `filter` (false) with its constant.
    LandingPad {
        cleanup: bool,
        clauses: Vec<(bool, Operand)>,
    },
    Return(Option<Operand>),
    Jump(BlockId),
    Branch {
        condition: Operand,
        then: BlockId,
        otherwise: BlockId,
    },
    Switch {
        value: Operand,
        default: BlockId,
        cases: Vec<(BigUint, BlockId)>,
    },
    /// `resume`, or a `cleanupret` to the caller.
    Resume(Operand),
    /// `catchswitch`, or a `cleanupret` with its token. A successor is a handler if it starts with a `catchpad`.
    Dispatch {
        token: Option<Operand>,
        successors: Vec<BlockId>,
    },
    /// `indirectbr`.
    IndirectJump {
        address: Operand,
        destinations: Vec<BlockId>,
    },
    Unreachable,
    /// Anything else, by opcode, with the blocks that it may pass control to.
    Unsupported {
        name: String,
        successors: Vec<BlockId>,
        operands: Vec<Operand>,
        /// Its keywords and types, without the names of values.
        content: String,
    },
}

/// One line of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The value that it defines, unless its type is `void`.
    pub result: Option<ValueId>,
    /// What it does.
    pub op: Op,
    /// Its metadata, if any has a meaning.
    pub metadata: Option<Box<Metadata>>,
    /// The instruction as LLVM prints it, on one line, without indentation or a debug location.
    pub text: String,
}

macro_rules! operands {
    ($op:expr, $iter:ident $(, $mutable:tt)?) => {
        match $op {
            Op::Binary { left, right, .. }
            | Op::ICmp { left, right, .. }
            | Op::Float { left, right, .. }
            | Op::FCmp { left, right, .. }
            | Op::Shuffle { left, right, .. } => vec![left, right],
            Op::FNeg { value, .. }
            | Op::Cast { value, .. }
            | Op::Freeze(value)
            | Op::ExtractValue { aggregate: value, .. }
            | Op::Alloca { count: value, .. }
            | Op::Load { pointer: value, .. }
            | Op::Branch { condition: value, .. }
            | Op::Switch { value, .. }
            | Op::IndirectJump { address: value, .. }
            | Op::Resume(value) => vec![value],
            Op::Select { condition, then, otherwise, .. } => vec![condition, then, otherwise],
            Op::Phi { incoming, .. } => incoming.$iter().map(|(_, value)| value).collect(),
            Op::ExtractElement { vector, index } => vec![vector, index],
            Op::InsertElement { vector, element, index } => vec![vector, element, index],
            Op::InsertValue { aggregate, element, .. } => vec![aggregate, element],
            Op::Gep { base, steps, .. } => {
                let indices = steps.$iter().filter_map(|step| match step {
                    GepStep::Field { .. } => None,
                    GepStep::Index { index, .. } => Some(index),
                });
                std::iter::once(base).chain(indices).collect()
            }
            Op::Store { value, pointer, .. } => vec![value, pointer],
            Op::AtomicRmw { pointer, value, .. } => vec![pointer, value],
            Op::CmpXchg { pointer, expected, new, .. } => vec![pointer, expected, new],
            Op::Call(call) => {
                let callee = match & $($mutable)? call.callee {
                    Callee::Pointer(pointer) => Some(pointer),
                    Callee::Asm { .. } => None,
                };
                let bundled = call.bundles.$iter().flat_map(|bundle| bundle.operands.$iter());
                callee.into_iter().chain(call.arguments.$iter()).chain(bundled).collect()
            }
            Op::LandingPad { clauses, .. } => clauses.$iter().map(|(_, clause)| clause).collect(),
            Op::Return(value) | Op::Dispatch { token: value, .. } => value.$iter().collect(),
            Op::Unsupported { operands, .. } => operands.$iter().collect(),
            Op::Fence { .. } | Op::Jump(_) | Op::Unreachable => Vec::new(),
        }
    };
}

impl Op {
    /// Every operand, in the order written.
    pub fn operands(&self) -> Vec<&Operand> {
        operands!(self, iter)
    }

    /// [`Self::operands`], to change.
    pub fn operands_mut(&mut self) -> Vec<&mut Operand> {
        operands!(self, iter_mut, mut)
    }

    /// Whether one of some values is an operand.
    pub fn uses_any(&self, values: &BTreeSet<ValueId>) -> bool {
        self.operands().into_iter().any(|it| matches!(it, Operand::Value(id) if values.contains(id)))
    }

    /// The blocks that a terminator may pass control to.
    pub fn successors(&self) -> Vec<BlockId> {
        match self {
            Self::Jump(block) => vec![*block],
            Self::Branch { then, otherwise, .. } => vec![*then, *otherwise],
            Self::Switch { default, cases, .. } => cases.iter().map(|(_, block)| *block).chain([*default]).collect(),
            Self::Call(call) => {
                call.invoke.map_or_else(|| call.labels.clone(), |(normal, unwind)| vec![normal, unwind])
            }
            Self::Unsupported { successors, .. }
            | Self::Dispatch { successors, .. }
            | Self::IndirectJump { destinations: successors, .. } => successors.clone(),
            _ => Vec::new(),
        }
    }
}

impl Call {
    /// Whether it is a call to `llvm.experimental.noalias.scope.decl`.
    pub fn declares_scopes(&self) -> bool {
        self.callee_name() == Some("llvm.experimental.noalias.scope.decl")
    }

    /// Its markers, attributes and bundles that are neither modelled nor hints, as LLVM spells them.
    pub fn fixed_parts(&self) -> Vec<String> {
        let mut parts = self.attributes.fixed_parts();
        parts.extend(self.attributes.promises().into_iter().map(str::to_owned));
        match self.tail_kind {
            TailKind::MustTail => parts.push("musttail".into()),
            TailKind::NoTail => parts.push("notail".into()),
            TailKind::None | TailKind::Tail => {}
        }
        if self.callee_name() != Some("llvm.assume") {
            let tags = self.bundles.iter().map(|bundle| &bundle.tag);
            parts.extend(tags.filter(|tag| Namespace::Bundle.class(tag) == Class::Fixed).cloned());
        }
        parts
    }

    /// Whether a bundle hands something to the runtime, which may then act around the call.
    pub fn involves_runtime(&self) -> bool {
        self.callee_name() != Some("llvm.assume") && self.bundles.iter().any(|bundle| bundle.tag != "funclet")
    }

    /// The name of the function, if the call is direct.
    pub fn callee_name(&self) -> Option<&str> {
        match &self.callee {
            Callee::Pointer(Operand::Constant(constant)) => match &constant.kind {
                ConstantKind::Global(name) => Some(name),
                _ => None,
            },
            Callee::Pointer(Operand::Value(_)) | Callee::Asm { .. } => None,
        }
    }
}

impl Constant {
    /// The member, or the member's member and so on, that has this type and starts at this byte.
    pub fn member(self: &Arc<Self>, offset: u64, ty: &Type) -> Option<Arc<Self>> {
        if self.ty == *ty && offset == 0 {
            return Some(Arc::clone(self));
        }
        let (index, start, element) = match &self.ty {
            Type::Array { element, len, stride } => {
                let index = offset.checked_div(*stride).filter(|index| index < len)?;
                (usize::try_from(index).ok()?, index * stride, &**element)
            }
            Type::Struct { fields, .. } => {
                let index = fields.iter().rposition(|it| it.offset <= offset)?;
                (index, fields[index].offset, &fields[index].ty)
            }
            _ => return None,
        };
        let kind = match &self.kind {
            ConstantKind::Aggregate(elements) => return elements.get(index)?.member(offset - start, ty),
            ConstantKind::Bytes(bytes) => ConstantKind::Bits((*bytes.get(index)?).into()),
            ConstantKind::Zero if matches!(element, Type::Int(_) | Type::Float(_)) => ConstantKind::Bits(BigUint::ZERO),
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => self.kind.clone(),
            _ => return None,
        };
        Arc::new(Self { ty: element.clone(), kind }).member(offset - start, ty)
    }

    /// The names of the globals that it mentions.
    pub fn symbols(&self) -> Vec<&str> {
        match &self.kind {
            ConstantKind::Global(name) | ConstantKind::Label(name, _) => vec![name],
            ConstantKind::Aggregate(elements) | ConstantKind::Unsupported(_, elements) => {
                elements.iter().flat_map(|element| element.symbols()).collect()
            }
            ConstantKind::Splat(element) => element.symbols(),
            ConstantKind::Expression(op) => op.operands().into_iter().flat_map(Operand::symbols).collect(),
            ConstantKind::Bits(_)
            | ConstantKind::Zero
            | ConstantKind::Undef
            | ConstantKind::Poison
            | ConstantKind::Bytes(_)
            | ConstantKind::Metadata(_) => Vec::new(),
        }
    }
}

impl Operand {
    /// The names of the globals that it mentions.
    pub fn symbols(&self) -> Vec<&str> {
        match self {
            Self::Value(_) => Vec::new(),
            Self::Constant(constant) => constant.symbols(),
        }
    }
}

impl Instruction {
    /// The `!dereferenceable` or `!dereferenceable_or_null` of an `inttoptr`.
    pub fn promise_of_cast(&self) -> Option<&ValueAttributes> {
        let promise = &self.metadata.as_ref()?.value;
        let is_made = promise.dereferenceable.max(promise.dereferenceable_or_null) > 0;
        (is_made && matches!(self.op, Op::Cast { .. })).then_some(promise)
    }
}
