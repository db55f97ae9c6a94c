//! The values of a sketch. Any NaN stands for all of them, and a frozen poison is zero.

use llrefine_ir::{BinaryOp, CastOp, FastMath, Flags, FloatKind, FloatOp, IntPredicate};

use super::sketch::{Fold, Id, Op, Ty, ones, signed};

/// Nothing is poison.
pub type Value = Option<u64>;

/// Undefined behavior.
pub struct Fault;

pub fn holds(predicate: IntPredicate, a: u64, b: u64, width: u32) -> bool {
    use IntPredicate::*;
    let order =
        if matches!(predicate, Sgt | Sge | Slt | Sle) { signed(a, width).cmp(&signed(b, width)) } else { a.cmp(&b) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

/// The result of `sadd`, `umul` and the like with no bound on its size, and the bounds of its type.
fn exactly(name: &str, a: u64, b: u64, width: u32) -> (i128, i128, i128) {
    let is_signed = name.starts_with('s');
    let [a, b] = [a, b].map(|bits| if is_signed { signed(bits, width).into() } else { i128::from(bits) });
    let least = if is_signed { -(1 << (width - 1)) } else { 0 };
    let exact = match &name[1..4] {
        "add" => a + b,
        "sub" => a - b,
        _ => a.saturating_mul(b),
    };
    (exact, least, least + i128::from(ones(width)))
}

pub fn overflows(name: &str, a: u64, b: u64, width: u32) -> bool {
    let (exact, least, greatest) = exactly(name, a, b, width);
    exact < least || exact > greatest
}

fn binary(op: BinaryOp, flags: Flags, a: Value, b: Value, width: u32) -> Result<Value, Fault> {
    use BinaryOp::*;
    if matches!(op, UDiv | URem | SDiv | SRem) {
        let may_overflow = matches!(op, SDiv | SRem) && a.is_none_or(|it| it == 1 << (width - 1));
        if b.is_none_or(|it| it == 0 || may_overflow && it == ones(width)) {
            return Err(Fault);
        }
    }
    let Some((a, b)) = a.zip(b).filter(|&(_, b)| !matches!(op, Shl | LShr | AShr) || b < width.into()) else {
        return Ok(None);
    };
    let (x, y) = (signed(a, width), signed(b, width));
    let wraps = |names: [&str; 2]| {
        flags.nsw && overflows(names[0], a, b, width) || flags.nuw && overflows(names[1], a, b, width)
    };
    let (bits, is_poison) = match op {
        Add => (a.wrapping_add(b), wraps(["sadd", "uadd"])),
        Sub => (a.wrapping_sub(b), wraps(["ssub", "usub"])),
        Mul => (a.wrapping_mul(b), wraps(["smul", "umul"])),
        UDiv => (a / b, flags.exact && a % b != 0),
        SDiv => ((x / y).cast_unsigned(), flags.exact && x % y != 0),
        URem => (a % b, false),
        SRem => ((x % y).cast_unsigned(), false),
        Shl => (a << b, flags.nuw && (a << b & ones(width)) >> b != a || flags.nsw && signed(a << b, width) >> b != x),
        LShr => (a >> b, flags.exact && a >> b << b != a),
        AShr => ((x >> b).cast_unsigned(), flags.exact && a >> b << b != a),
        And => (a & b, false),
        Or => (a | b, flags.disjoint && a & b != 0),
        Xor => (a ^ b, false),
    };
    Ok((!is_poison).then_some(bits))
}

fn intrinsic(name: &str, is_strict: bool, [a, b, c]: [u64; 3], width: u32) -> Value {
    let (spare, funnel) = (64 - width, u128::from(a) << width | u128::from(b));
    let first_if = |predicate| if holds(predicate, a, b, width) { a } else { b };
    Some(match name {
        "abs" if is_strict && a == 1 << (width - 1) => return None,
        "ctlz" | "cttz" if is_strict && a == 0 => return None,
        "abs" => signed(a, width).unsigned_abs(),
        "ctlz" => (a.leading_zeros() - spare).into(),
        "cttz" => a.trailing_zeros().min(width).into(),
        "ctpop" => a.count_ones().into(),
        "bswap" => a.swap_bytes() >> spare,
        "bitreverse" => a.reverse_bits() >> spare,
        "fshl" => u64::try_from(funnel << (c % u64::from(width)) >> width & u128::from(u64::MAX)).ok()?,
        "fshr" => u64::try_from(funnel >> (c % u64::from(width)) & u128::from(u64::MAX)).ok()?,
        "smax" => first_if(IntPredicate::Sgt),
        "smin" => first_if(IntPredicate::Slt),
        "umax" => a.max(b),
        "umin" => a.min(b),
        "scmp" => (signed(a, width).cmp(&signed(b, width)) as i64).cast_unsigned(),
        "ucmp" => (a.cmp(&b) as i64).cast_unsigned(),
        _ => {
            let (exact, least, greatest) = exactly(name, a, b, width);
            u64::try_from(exact.clamp(least, greatest) & i128::from(u64::MAX)).ok()?
        }
    })
}

/// The bit of `llvm.is.fpclass` for a number. Any type but `double` is taken for `float`.
pub fn class(number: f64, ty: Ty) -> u16 {
    let least = if ty == Ty::Float(FloatKind::Double) { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() };
    let step = [f64::from_bits(1), least, f64::INFINITY].iter().filter(|&&bound| number.abs() >= bound).count();
    match number {
        _ if number.is_nan() => 2,
        _ if number.is_sign_negative() => 1 << (5 - step),
        _ => 1 << (6 + step),
    }
}

#[expect(clippy::cast_possible_truncation, reason = "it rounds to the type")]
pub fn rounded(number: f64, ty: Ty) -> f64 {
    if ty == Ty::Float(FloatKind::Double) { number } else { f64::from(number as f32) }
}

fn float(op: Op, [a, b]: [f64; 2]) -> f64 {
    match op {
        Op::Float(FloatOp::Add, _) => a + b,
        Op::Float(FloatOp::Sub, _) => a - b,
        Op::Float(FloatOp::Mul, _) => a * b,
        Op::Float(FloatOp::Div, _) => a / b,
        Op::Float(FloatOp::Rem, _) => a % b,
        Op::FloatIntrinsic("fabs", _) => a.abs(),
        Op::FloatIntrinsic("copysign", _) => a.copysign(b),
        Op::FloatIntrinsic("sqrt", _) => a.sqrt(),
        Op::FloatIntrinsic("maximum" | "minimum", _) if a.is_nan() || b.is_nan() => f64::NAN,
        Op::FloatIntrinsic(..) if a.is_nan() || b.is_nan() => a.max(b),
        Op::FloatIntrinsic(name, _) if name.starts_with("max") == a.total_cmp(&b).is_gt() => a,
        Op::FloatIntrinsic(..) => b,
        _ => -a,
    }
}

impl Fold {
    /// The value of any node but an input, given those of its operands.
    pub fn apply(&self, id: Id, operands: [Value; 3], width: u32) -> Result<Value, Fault> {
        let (node, own) = (&self.nodes[id], self.bits(id, width));
        let first = node.operands.first().map_or(own, |&it| self.bits(it, width));
        let value = match (node.op, operands) {
            (Op::Binary(op, flags), [a, b, _]) => binary(op, flags, a, b, own)?,
            (Op::Select, [condition, then, otherwise]) => {
                condition.and_then(|it| if it == 1 { then } else { otherwise })
            }
            (Op::Freeze, [a, ..]) => a.or(Some(0)),
            (Op::Assume, [a, ..]) => Some(a.filter(|&it| it == 1).ok_or(Fault)?),
            (_, [Some(a), Some(b), Some(c)]) => self.strictly(id, [a, b, c], first, own),
            _ => None,
        };
        Ok(value.map(|bits| bits & ones(own)))
    }

    /// An operation that poison in any operand makes poison.
    fn strictly(&self, id: Id, operands @ [a, b, _]: [u64; 3], width: u32, own: u32) -> Value {
        let (node, numbers @ [x, y]) = (&self.nodes[id], [a, b].map(f64::from_bits));
        let allows = |flags: FastMath, it: &f64| !(flags.nnan && it.is_nan() || flags.ninf && it.is_infinite());
        match node.op {
            Op::Literal(literal) => Some(literal.bits(own)),
            Op::Compare(_, flags) if flags.samesign && (a ^ b) >> (width - 1) == 1 => None,
            Op::Compare(predicate, _) => Some(holds(predicate, a, b, width).into()),
            Op::Cast(CastOp::SExt, _) => Some(signed(a, width).cast_unsigned()),
            Op::Cast(_, flags) => {
                let is_changed = flags.nuw && a > ones(own) || flags.nsw && signed(a, own) != signed(a, width);
                (!(is_changed || flags.nneg && signed(a, width) < 0)).then_some(a)
            }
            Op::Intrinsic(name, is_strict) => intrinsic(name, is_strict, operands, width),
            Op::Overflows(name) => Some(overflows(name, a, b, width).into()),
            Op::Class(mask) => Some((class(x, self.nodes[node.operands[0]].ty) & mask != 0).into()),
            Op::FloatCompare(it, flags) => {
                let holds = x.partial_cmp(&y).map_or(it.unordered, |order| {
                    [it.less, it.equal, it.greater][usize::from(order.is_ge()) + usize::from(order.is_gt())]
                });
                numbers.iter().all(|it| allows(flags, it)).then_some(holds.into())
            }
            Op::Float(_, flags) | Op::FloatIntrinsic(_, flags) | Op::Negate(flags) => {
                let result = rounded(float(node.op, numbers), node.ty);
                [x, y, result].iter().all(|it| allows(flags, it)).then_some(result.to_bits())
            }
            Op::Input(_) | Op::Binary(..) | Op::Select | Op::Freeze | Op::Assume => None,
        }
    }
}

/// What becomes of a fold on some inputs, from the least to the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The source is poison or has undefined behavior.
    Moot,
    Valid,
    Invalid,
}

/// Runs a fold many times.
pub struct Machine<'f> {
    fold: &'f Fold,
    /// The nodes of the source and of the target, each with the places in `values` of its operands.
    steps: [Vec<(Id, [usize; 3])>; 2],
    /// A zero for a missing operand, and then the value of each step.
    values: Vec<Value>,
    results: [usize; 2],
    ignores_sign_of_zero: bool,
}

impl<'f> Machine<'f> {
    pub fn new(fold: &'f Fold) -> Self {
        Self::of(fold, [&fold.source, &fold.target].map(|side| (fold.nodes_of(side), side.result)))
    }

    /// One whose source is some node.
    pub fn of_node(fold: &'f Fold, id: Id) -> Self {
        Self::of(fold, [(); 2].map(|()| (fold.ordered([id]), id)))
    }

    fn of(fold: &'f Fold, sides: [(Vec<Id>, Id); 2]) -> Self {
        let place = |order: &[Id], id: Option<&Id>| order.iter().position(|it| Some(it) == id).map_or(0, |it| it + 1);
        let steps = sides.each_ref().map(|(order, _)| {
            order.iter().map(|&id| (id, [0, 1, 2].map(|it| place(order, fold.nodes[id].operands.get(it))))).collect()
        });
        let has_nsz = |&id: &Id| matches!(fold.nodes[id].op, Op::Float(_, it) | Op::FloatIntrinsic(_, it) | Op::Negate(it) if it.nsz);
        Self {
            fold,
            steps,
            values: vec![Some(0); 1 + sides[0].0.len().max(sides[1].0.len())],
            results: sides.each_ref().map(|(order, result)| place(order, Some(result))),
            ignores_sign_of_zero: sides[0].0.iter().any(has_nsz),
        }
    }

    /// The result of the source, which is side 0, or of the target.
    pub fn run(&mut self, side: usize, inputs: &[u64], width: u32) -> Result<Value, Fault> {
        for (place, &(id, operands)) in self.steps[side].iter().enumerate() {
            self.values[place + 1] = match self.fold.nodes[id].op {
                Op::Input(index) => Some(inputs[index]),
                _ => self.fold.apply(id, operands.map(|it| self.values[it]), width)?,
            };
        }
        Ok(self.values[self.results[side]])
    }

    pub fn outcome(&mut self, inputs: &[u64], width: u32) -> Outcome {
        let Ok(old) = self.run(0, inputs, width) else { return Outcome::Moot };
        let Ok(new) = self.run(1, inputs, width) else { return Outcome::Invalid };
        let Some(old) = old else { return Outcome::Moot };
        let are_alike = |new: u64| {
            let [old, new] = [old, new].map(f64::from_bits);
            matches!(self.fold.nodes[self.fold.source.result].ty, Ty::Float(_))
                && (old.is_nan() && new.is_nan() || self.ignores_sign_of_zero && old == new)
        };
        if new.is_some_and(|new| new == old || are_alike(new)) { Outcome::Valid } else { Outcome::Invalid }
    }
}
