//! The *lanes* rule: the target with a scalar in place of each lane of a vector.
//!
//! The real target refines the result. Each lane picks its own member of a set, where the vector picked one for all, and
//! the lanes of an access all have one provenance, so the whole access lies in that object if each lane does.

use std::sync::Arc;

use llrefine_encode::classify::{makes_choice, number};
use llrefine_ir::{
    AccessMode, Attributes, BinaryOp, Call, Callee, CastOp, Constant, ConstantKind, Flags, Function, GepStep,
    Instruction, Local, Module, Op, Operand, Ordering, Size, Type, ValueAttributes, ValueId,
};
use rustc_hash::FxHashMap;

use super::rewrite::Rewrite;

struct Splitter<'a> {
    module: &'a Module,
    old: &'a Function,
    is_wanted: &'a dyn Fn(&Type) -> bool,
    locals: Vec<Local>,
    /// The first lane of each value that is split. The others follow it.
    first_lanes: FxHashMap<ValueId, usize>,
    /// The values that are copies of others, and so have no instruction.
    copies: FxHashMap<ValueId, Operand>,
    done: Vec<Instruction>,
}

fn constant(ty: &Type, kind: ConstantKind) -> Operand {
    Operand::Constant(Arc::new(Constant { ty: ty.clone(), kind }))
}

fn index(lane: usize) -> Operand {
    constant(&Type::Int(64), ConstantKind::Bits(lane.into()))
}

fn callee(function: &Function) -> Callee {
    Callee::Pointer(constant(&Type::Ptr(0), ConstantKind::Global(function.name.clone())))
}

fn plain_attributes(arguments: usize) -> Attributes {
    Attributes { parameters: vec![ValueAttributes::default(); arguments], ..Attributes::default() }
}

impl Rewrite<'_> {
    /// Splits the target's vectors of these types. There is no result if a pointer may belong to several objects.
    pub fn in_lanes(mut self, is_wanted: &dyn Fn(&Type) -> bool) -> Option<Self> {
        let (module, old) = (self.originals[1].module, &self.functions[1].clone());
        let forges = |it: &Instruction| matches!(it.op, Op::Cast { op: CastOp::IntToPtr, .. });
        if old.instructions().any(forges) {
            return None;
        }
        let (first_lanes, copies, done) = Default::default();
        let mut splitter = Splitter { module, old, is_wanted, locals: old.locals.clone(), first_lanes, copies, done };
        for (id, Local { name, ty }) in old.locals.iter().enumerate() {
            let Some(count) = splitter.lane_count(ty) else { continue };
            splitter.first_lanes.insert(ValueId(id), splitter.locals.len());
            let lane = |lane| Local { name: format!("{name}[{lane}]"), ty: ty.scalar().clone() };
            splitter.locals.extend((0..count).map(lane));
        }
        (0..old.parameter_count).for_each(|id| splitter.extract(ValueId(id), ""));
        for block in &mut self.functions[1].blocks {
            block.instructions.iter().try_for_each(|it| splitter.instruction(it))?;
            block.instructions = std::mem::take(&mut splitter.done);
        }
        let all = self.functions[1].blocks.iter_mut().flat_map(|it| &mut it.instructions);
        for operand in all.flat_map(|it| it.op.operands_mut()) {
            let copied = |it: &&Operand| if let Operand::Value(id) = it { splitter.copies.get(id) } else { None };
            // Only unreachable code has copies that go round in a circle.
            let chain = std::iter::successors(Some(&*operand), copied).take(splitter.copies.len() + 1);
            *operand = chain.last()?.clone();
        }
        self.functions[1].locals = splitter.locals;
        Some(self)
    }
}

impl Splitter<'_> {
    /// The number of lanes, if a type is split.
    fn lane_count(&self, ty: &Type) -> Option<usize> {
        let Type::Vector { len, scalable: false, .. } = *ty else { return None };
        (!ty.holds_bytes() && (self.is_wanted)(ty)).then_some(len as usize)
    }

    /// One lane of a vector that is split. A scalar stands for itself in every lane.
    fn lane(&self, operand: &Operand, lane: usize) -> Option<Operand> {
        let ty = self.old.type_of(operand);
        match operand {
            _ if !matches!(ty, Type::Vector { .. }) => Some(operand.clone()),
            _ if lane >= self.lane_count(ty)? => None,
            Operand::Value(id) => Some(Operand::Value(ValueId(self.first_lanes[id] + lane))),
            Operand::Constant(whole) => Some(match &whole.kind {
                ConstantKind::Aggregate(elements) => Operand::Constant(elements[lane].clone()),
                ConstantKind::Splat(element) => Operand::Constant(element.clone()),
                ConstantKind::Bytes(bytes) => constant(ty.scalar(), ConstantKind::Bits(bytes[lane].into())),
                ConstantKind::Zero if !ty.holds_pointer() => constant(ty.scalar(), ConstantKind::Bits(0_u8.into())),
                ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {
                    constant(ty.scalar(), whole.kind.clone())
                }
                _ => return None,
            }),
        }
    }

    fn define(&mut self, ty: &Type, op: Op, text: &str) -> Operand {
        let id = ValueId(self.locals.len());
        self.locals.push(Local { name: "a lane".into(), ty: ty.clone() });
        self.done.push(Instruction { result: Some(id), op, metadata: None, text: text.to_owned() });
        Operand::Value(id)
    }

    /// Gives the lanes of a vector that is computed whole their values.
    fn extract(&mut self, id: ValueId, text: &str) {
        for lane in 0..self.lane_count(&self.old.locals[id.0].ty).unwrap_or(0) {
            let (result, vector) = (Some(ValueId(self.first_lanes[&id] + lane)), Operand::Value(id));
            let op = Op::ExtractElement { vector, index: index(lane) };
            self.done.push(Instruction { result, op, metadata: None, text: text.to_owned() });
        }
    }

    fn instruction(&mut self, whole: &Instruction) -> Option<()> {
        let (old, length) = (self.old, self.done.len());
        if self.copy(whole).or_else(|| self.reduce(whole)).or_else(|| self.split(whole)).is_some() {
            return Some(());
        }
        self.done.truncate(length);
        let is_split = whole.result.is_some_and(|id| self.first_lanes.contains_key(&id));
        // Nothing can stand before a phi or after a terminator.
        if is_split && (matches!(whole.op, Op::Phi { .. }) || !whole.op.successors().is_empty()) {
            return None;
        }
        let mut kept = whole.clone();
        for operand in kept.op.operands_mut().into_iter().filter(|it| matches!(it, Operand::Value(_))) {
            let ty = old.type_of(operand);
            let Some(count) = self.lane_count(ty) else { continue };
            let mut vector = constant(ty, ConstantKind::Poison);
            for lane in 0..count {
                let op = Op::InsertElement { vector, element: self.lane(operand, lane)?, index: index(lane) };
                vector = self.define(ty, op, &whole.text);
            }
            *operand = vector;
        }
        self.done.push(kept);
        whole.result.into_iter().for_each(|id| self.extract(id, &whole.text));
        Some(())
    }

    /// Deals with an instruction that only moves lanes.
    fn copy(&mut self, whole: &Instruction) -> Option<()> {
        let result = whole.result.filter(|_| whole.metadata.is_none())?;
        let (ty, position) = (&self.old.locals[result.0].ty, |it| usize::try_from(number(it)?).ok());
        if let Op::ExtractElement { vector, index } = &whole.op {
            self.copies.insert(result, self.lane(vector, position(index)?)?);
            return Some(());
        }
        let count = self.lane_count(ty)?;
        let origin = |lane| match &whole.op {
            Op::InsertElement { vector, element, index } => {
                self.lane(if lane == position(index).filter(|&it| it < count)? { element } else { vector }, lane)
            }
            Op::Shuffle { left, right, mask } => {
                let half = self.lane_count(self.old.type_of(left))?;
                mask[lane].map_or(Some(constant(ty.scalar(), ConstantKind::Poison)), |it| {
                    self.lane(if (it as usize) < half { left } else { right }, it as usize % half)
                })
            }
            _ => None,
        };
        let lanes: Vec<_> = (0..count).map(origin).collect::<Option<_>>()?;
        self.copies.extend((self.first_lanes[&result]..).map(ValueId).zip(lanes));
        Some(())
    }

    /// Deals with a reduction of integers.
    fn reduce(&mut self, whole: &Instruction) -> Option<()> {
        let (Op::Call(call), Some(result), None) = (&whole.op, whole.result, &whole.metadata) else { return None };
        let kind = self.module.function(call.callee_name()?)?.intrinsic.as_deref()?.strip_prefix("vector.reduce.")?;
        (call.bundles.is_empty() && call.invoke.is_none() && call.attributes == plain_attributes(1)).then_some(())?;
        let (ty, vector) = (&self.old.locals[result.0].ty, &call.arguments[0]);
        let mut total = self.lane(vector, 0)?;
        for lane in 1..self.lane_count(self.old.type_of(vector))? {
            let (left, right) = (total, self.lane(vector, lane)?);
            let binary = |op| Op::Binary { op, flags: Flags::default(), left: left.clone(), right: right.clone() };
            let op = match kind {
                "add" => binary(BinaryOp::Add),
                "mul" => binary(BinaryOp::Mul),
                "and" => binary(BinaryOp::And),
                "or" => binary(BinaryOp::Or),
                "xor" => binary(BinaryOp::Xor),
                "smax" | "smin" | "umax" | "umin" => Op::Call(Box::new(Call {
                    callee: callee(self.module.function(&format!("llvm.{kind}.{ty}"))?),
                    arguments: vec![left, right],
                    attributes: plain_attributes(2),
                    ..(**call).clone()
                })),
                _ => return None,
            };
            total = self.define(ty, op, &whole.text);
        }
        self.copies.insert(result, total);
        Some(())
    }

    /// Deals with an instruction that does the same to each lane.
    fn split(&mut self, whole: &Instruction) -> Option<()> {
        let old = self.old;
        let ty =
            if let Op::Store { value, .. } = &whole.op { old.type_of(value) } else { &old.locals[whole.result?.0].ty };
        for lane in 0..self.lane_count(ty)? {
            let mut op = whole.op.clone();
            for operand in op.operands_mut() {
                *operand = self.lane(operand, lane)?;
            }
            match &mut op {
                Op::Load { pointer, mode } | Op::Store { pointer, mode, .. } => {
                    self.address((pointer, mode), ty.scalar(), lane, &whole.text)?;
                }
                Op::Call(call) if call.bundles.is_empty() && call.invoke.is_none() => {
                    let wide = self.module.function(call.callee_name()?)?;
                    let intrinsic = wide.intrinsic.as_deref().filter(|it| !it.starts_with("vector."));
                    makes_choice(&whole.op, intrinsic)?;
                    let name = wide.name.replace(&format!(".v{}", ty.lane_count()), ".");
                    let narrow = self.module.function(&name).filter(|it| it.intrinsic == wide.intrinsic)?;
                    call.callee = callee(narrow);
                }
                Op::Cast { op: CastOp::BitCast, .. }
                    if old.type_of(whole.op.operands()[0]).lane_count() != ty.lane_count() =>
                {
                    return None;
                }
                Op::Binary { .. }
                | Op::ICmp { .. }
                | Op::Float { .. }
                | Op::FNeg { .. }
                | Op::FCmp { .. }
                | Op::Cast { .. }
                | Op::Select { .. }
                | Op::Freeze(_)
                | Op::Phi { .. }
                | Op::Gep { .. } => {}
                _ => return None,
            }
            let result = whole.result.map(|id| ValueId(self.first_lanes[&id] + lane));
            self.done.push(Instruction { result, op, metadata: whole.metadata.clone(), text: whole.text.clone() });
        }
        Some(())
    }

    /// Moves a plain access on to a lane of whole bytes. The first lane answers for the alignment.
    fn address(
        &mut self,
        (pointer, mode): (&mut Operand, &mut AccessMode),
        scalar: &Type,
        lane: usize,
        text: &str,
    ) -> Option<()> {
        let (width, ty) = (self.module.layout.width(scalar), self.old.type_of(pointer).clone());
        (!mode.volatile && mode.ordering == Ordering::NotAtomic && width > 0 && width.is_multiple_of(8))
            .then_some(())?;
        if lane > 0 {
            let stride = Size { bytes: (width / 8).into(), scalable: false };
            let flags = Flags::default();
            let steps = vec![GepStep::Index { index: index(lane), stride }];
            *pointer = self.define(&ty, Op::Gep { flags, base: pointer.clone(), steps, in_range: None }, text);
            mode.align = 1;
        }
        Some(())
    }
}
