//! Whether a function runs for ever on some arguments, as when a counter steps over its bound.
//!
//! No run can show that, so this follows what is known of each value's low bits until nothing changes. It takes only
//! operations that cannot give poison or undefined behavior, so a run that reaches nothing else is defined and has no end.

use llrefine_interpret::Value;
use llrefine_interpret::bits::ones;
use llrefine_ir::{
    BinaryOp, BlockId, CastOp, ConstantKind, Flags, Function, Instruction, IntPredicate, Op, Operand, Type,
    ValueAttributes,
};
use rustc_hash::FxHashSet;

/// A larger function seldom holds nothing but arithmetic, and each of its many runs would pay for finding that out.
const MOST_VALUES: usize = 256;

/// The numbers whose lowest `known` bits are these.
#[derive(Clone, Copy, PartialEq)]
struct Residue {
    bits: u128,
    known: u32,
}

impl Residue {
    const ANY: Self = Self { bits: 0, known: 0 };

    fn new(bits: u128, known: u32) -> Self {
        if known == 0 { Self::ANY } else { Self { bits: bits & ones(known), known } }
    }

    fn join(self, other: Self) -> Self {
        Self::new(self.bits, self.known.min(other.known).min((self.bits ^ other.bits).trailing_zeros()))
    }
}

struct Flow<'f> {
    function: &'f Function,
    /// None for a value that has not been computed.
    values: Vec<Option<Residue>>,
    edges: FxHashSet<(BlockId, BlockId)>,
}

fn width(ty: &Type) -> Option<u32> {
    if let Type::Int(width @ ..=128) = *ty { Some(width) } else { None }
}

/// The outcome of a comparison, if it is the same for all members.
fn compare(predicate: IntPredicate, [a, b]: [Residue; 2], width: u32) -> Option<bool> {
    use IntPredicate::*;
    let flip = if matches!(predicate, Sgt | Sge | Slt | Sle) { 1 << (width - 1) } else { 0 };
    let bounds = |it: Residue| if it.known == width { [it.bits ^ flip; 2] } else { [0, ones(width)] };
    let [[least, most], [other_least, other_most]] =
        if matches!(predicate, Ugt | Sgt | Ule | Sle) { [b, a] } else { [a, b] }.map(bounds);
    let decided = |yes: bool, no: bool| (yes || no).then_some(yes);
    let is_equal = decided(a == b && a.known == width, a.join(b).known < a.known.min(b.known));
    let is_less = decided(most < other_least, least >= other_most);
    match predicate {
        Eq => is_equal,
        Ne => is_equal.map(|it| !it),
        Ult | Slt | Ugt | Sgt => is_less,
        Uge | Sge | Ule | Sle => is_less.map(|it| !it),
    }
}

impl Flow<'_> {
    fn operand(&self, operand: &Operand) -> Option<Residue> {
        let width = width(self.function.type_of(operand))?;
        match operand {
            Operand::Value(id) => self.values[id.0],
            Operand::Constant(constant) => match &constant.kind {
                ConstantKind::Bits(bits) => Some(Residue::new(bits.try_into().ok()?, width)),
                ConstantKind::Zero => Some(Residue::new(0, width)),
                _ => None,
            },
        }
    }

    /// Takes in one instruction, or gives nothing if it might end the run.
    fn step(&mut self, block: BlockId, instruction: &Instruction) -> Option<()> {
        let own = instruction.result.map_or(Some(0), |id| width(&self.function.locals[id.0].ty))?;
        let value = match &instruction.op {
            _ if instruction.metadata.as_ref().is_some_and(|it| it.mustprogress) => return None,
            Op::Binary { op, flags, left, right } if *flags == Flags::default() => {
                let (a, b) = (self.operand(left)?, self.operand(right)?);
                let bits = match op {
                    BinaryOp::Add => a.bits.wrapping_add(b.bits),
                    BinaryOp::Sub => a.bits.wrapping_sub(b.bits),
                    BinaryOp::Mul => a.bits.wrapping_mul(b.bits),
                    BinaryOp::And => a.bits & b.bits,
                    BinaryOp::Or => a.bits | b.bits,
                    BinaryOp::Xor => a.bits ^ b.bits,
                    BinaryOp::Shl if b.known == own && b.bits < own.into() => a.bits << b.bits,
                    _ => return None,
                };
                Residue::new(bits, a.known.min(b.known))
            }
            Op::Cast { op: CastOp::Trunc | CastOp::ZExt | CastOp::SExt, flags, value, .. }
                if *flags == Flags::default() =>
            {
                let value = self.operand(value)?;
                Residue::new(value.bits, value.known.min(own))
            }
            Op::ICmp { predicate, flags, left, right } if *flags == Flags::default() => {
                let holds = compare(
                    *predicate,
                    [self.operand(left)?, self.operand(right)?],
                    width(self.function.type_of(left))?,
                );
                holds.map_or(Residue::ANY, |it| Residue::new(it.into(), 1))
            }
            Op::Select { condition, then, otherwise, .. } => {
                let [condition, then, otherwise] =
                    [self.operand(condition)?, self.operand(then)?, self.operand(otherwise)?];
                if condition.known == 0 {
                    then.join(otherwise)
                } else if condition.bits == 1 {
                    then
                } else {
                    otherwise
                }
            }
            Op::Phi { incoming, .. } => {
                let taken =
                    incoming.iter().filter(|it| self.edges.contains(&(it.0, block))).map(|it| self.operand(&it.1));
                taken.collect::<Option<Vec<_>>>()?.into_iter().reduce(Residue::join)?
            }
            &Op::Jump(to) => {
                self.edges.insert((block, to));
                Residue::ANY
            }
            Op::Branch { condition, then, otherwise } => {
                let condition = self.operand(condition)?;
                let open =
                    [(1, then), (0, otherwise)].into_iter().filter(|it| condition.known == 0 || condition.bits == it.0);
                self.edges.extend(open.map(|it| (block, *it.1)));
                Residue::ANY
            }
            _ => return None,
        };
        if let Some(id) = instruction.result {
            self.values[id.0] = Some(self.values[id.0].map_or(value, |old| old.join(value)));
        }
        Some(())
    }
}

pub(super) fn never_ends(function: &Function, arguments: &[Value]) -> bool {
    let flags = &function.attributes.function;
    if flags.mustprogress || flags.willreturn || flags.speculatable || function.locals.len() > MOST_VALUES {
        return false;
    }
    let mut flow = Flow { function, values: vec![None; function.locals.len()], edges: FxHashSet::default() };
    for (index, (value, attributes)) in arguments.iter().zip(&function.attributes.parameters).enumerate() {
        let is_free = *attributes == ValueAttributes { noundef: attributes.noundef, ..ValueAttributes::default() };
        if let ([scalar], Some(width), true) = (&value[..], width(&function.locals[index].ty), is_free) {
            flow.values[index] = scalar.is_plain().then(|| Residue::new(scalar.bits, width));
        }
    }
    loop {
        let before = (flow.values.clone(), flow.edges.len());
        let reached: FxHashSet<_> = flow.edges.iter().map(|it| it.1).chain([BlockId(0)]).collect();
        for (block, code) in (0..).map(BlockId).zip(&function.blocks).filter(|it| reached.contains(&it.0)) {
            if code.instructions.iter().any(|it| flow.step(block, it).is_none()) {
                return false;
            }
        }
        if before == (flow.values.clone(), flow.edges.len()) {
            return true;
        }
    }
}
