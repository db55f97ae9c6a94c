//! A precondition, as nodes of a fold and as a sentence.

use llrefine_ir::{BinaryOp, CastOp, Flags, IntPredicate};

use super::sketch::{Fold, Id, Literal, Op, Ty};

const NORMAL: u16 = 0x108;

/// The sets of float classes that have a name, as masks of `llvm.is.fpclass`.
pub const CLASSES: [(u16, &str); 15] = [
    (0x3fc, "is not a NaN"),
    (0x1fb, "is not infinite"),
    (0x1f8, "is finite"),
    (0x39f, "is not zero"),
    (0x3df, "is not -0.0"),
    (0x3bf, "is not +0.0"),
    (0x3c3, "is not negative, and not -0.0"),
    (0x3e3, "is not below zero"),
    (0x03f, "is not positive, and not +0.0"),
    (NORMAL, "is a normal number"),
    (0x36f, "is not subnormal"),
    (0x060, "is zero"),
    (0x040, "is +0.0"),
    (0x020, "is -0.0"),
    (0x003, "is a NaN"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atom {
    Compare(IntPredicate, Id, Id),
    /// `sadd`, `umul` and the like do not overflow.
    Fits(&'static str, Id, Id),
    Class(u16, Id),
}

/// It holds if all the atoms of some case do.
#[derive(Clone, Debug, Default)]
pub struct Condition {
    pub cases: Vec<Vec<Atom>>,
}

impl Condition {
    /// Adds the node that is true where it holds.
    pub fn add_to(&self, fold: &mut Fold) -> Option<Id> {
        let join = |fold: &mut Fold, op, ids: Vec<Id>| {
            ids.into_iter().reduce(|a, b| fold.add(Op::Binary(op, Flags::default()), Ty::Int(1), &[a, b]))
        };
        let case = |atoms: &Vec<Atom>| {
            let ids = atoms.iter().map(|atom| atom.add_to(fold)).collect();
            join(fold, BinaryOp::And, ids)
        };
        let cases = self.cases.iter().map(case).collect::<Option<_>>()?;
        join(fold, BinaryOp::Or, cases)
    }

    pub fn sentence(&self, fold: &Fold) -> String {
        let case = |atoms: &Vec<Atom>| atoms.iter().map(|it| it.sentence(fold)).collect::<Vec<_>>().join(" and ");
        self.cases.iter().map(case).collect::<Vec<_>>().join(", or when ")
    }

    /// Whether it only ties some input to a literal, to NaN or to another input.
    pub fn pins_an_input(&self, fold: &Fold) -> bool {
        let is_leaf = |id: Id| fold.nodes[id].operands.is_empty();
        self.cases.iter().flatten().any(|&it| match it {
            Atom::Compare(IntPredicate::Eq, a, b) => is_leaf(a) && is_leaf(b),
            Atom::Class(mask, _) => mask.count_ones() <= 2 && mask != NORMAL,
            _ => false,
        })
    }
}

impl Atom {
    fn add_to(self, fold: &mut Fold) -> Id {
        let bit = Ty::Int(1);
        match self {
            Self::Compare(predicate, a, b) => fold.add(Op::Compare(predicate, Flags::default()), bit, &[a, b]),
            Self::Class(mask, a) => fold.add(Op::Class(mask), bit, &[a]),
            Self::Fits(name, a, b) => {
                let operands =
                    [fold.add(Op::Overflows(name), bit, &[a, b]), fold.add(Op::Literal(Literal::Signed(-1)), bit, &[])];
                fold.add(Op::Binary(BinaryOp::Xor, Flags::default()), bit, &operands)
            }
        }
    }

    fn sentence(self, fold: &Fold) -> String {
        let say = |id| expression(fold, id, false);
        match self {
            Self::Class(mask, a) => {
                format!("{} {}", say(a), CLASSES.iter().find(|it| it.0 == mask).map_or("", |it| it.1))
            }
            Self::Fits(name, a, b) => {
                let sign = [("add", '+'), ("sub", '-')].iter().find(|it| name.ends_with(it.0)).map_or('*', |it| it.1);
                let reading = if name.starts_with('s') { "a signed" } else { "an unsigned" };
                format!("{} {sign} {} does not overflow as {reading} number", say(a), say(b))
            }
            Self::Compare(predicate, a, b) => idiom(fold, predicate, a, b).unwrap_or_else(|| {
                use IntPredicate::*;
                let relation = match predicate {
                    Eq => "is",
                    Ne => "is not",
                    Ugt | Sgt => "is greater than",
                    Uge | Sge => "is at least",
                    Ult | Slt => "is less than",
                    Ule | Sle => "is at most",
                };
                let reading = match predicate {
                    Eq | Ne => "",
                    Ugt | Uge | Ult | Ule => " as an unsigned number",
                    Sgt | Sge | Slt | Sle => " as a signed number",
                };
                format!("{} {relation} {}{reading}", say(a), say(b))
            }),
        }
    }
}

/// A comparison in the words of InstCombine's helpers, if they have one for it.
fn idiom(fold: &Fold, predicate: IntPredicate, a: Id, b: Id) -> Option<String> {
    use {BinaryOp::*, IntPredicate::*};
    let (say, node) = (|id| expression(fold, id, false), &fold.nodes[a]);
    let number = |id: Id| if let Op::Literal(Literal::Signed(it)) = fold.nodes[id].op { Some(it) } else { None };
    let is = |id: Id, op| matches!(fold.nodes[id].op, Op::Binary(own, _) if own == op);
    let is_next = |id: Id, of: Id| {
        is(id, Add) && fold.nodes[id].operands[0] == of && number(fold.nodes[id].operands[1]) == Some(1)
    };
    Some(match (predicate, node.op, &node.operands[..], number(b)) {
        (Eq, Op::Intrinsic("ctpop", _), &[x], Some(1)) => format!("{} is a power of two", say(x)),
        (Ule, Op::Intrinsic("ctpop", _), &[x], Some(1)) => format!("{} is a power of two or zero", say(x)),
        (Eq, Op::Binary(And, _), &[x, y], Some(0)) if is_next(x, y) => format!("{} is a mask of low bits", say(y)),
        (Eq, Op::Binary(And, _), &[x, _], Some(0)) | (Ne, Op::Binary(And, _), &[x, _], Some(0))
            if number(node.operands[1]) == Some(1) =>
        {
            format!("{} is {}", say(x), if predicate == Eq { "even" } else { "odd" })
        }
        (Eq, Op::Binary(And, _), &[x, y], Some(0)) => format!("{} and {} have no common bits", say(x), say(y)),
        (Eq, Op::Binary(And, _), &[x, y], _) if x == b || y == b => {
            format!("every bit of {} is set in {}", say(b), say(if x == b { y } else { x }))
        }
        (Eq, Op::Binary(op @ (URem | SRem), _), &[x, y], Some(0)) => {
            format!(
                "{} is a multiple of {} as {} number",
                say(x),
                say(y),
                if op == URem { "an unsigned" } else { "a signed" }
            )
        }
        (Eq, Op::Binary(op @ (LShr | AShr), _), &[x, y], _) if is(x, Shl) && fold.nodes[x].operands == [b, y] => {
            format!("{} does not overflow as {} number", say(x), if op == LShr { "an unsigned" } else { "a signed" })
        }
        (Eq | Ne | Slt | Sge | Sgt | Sle, .., Some(0)) => {
            let words = [
                (Eq, "zero"),
                (Ne, "not zero"),
                (Slt, "negative"),
                (Sge, "not negative"),
                (Sgt, "positive"),
                (Sle, "not positive"),
            ];
            format!("{} is {}", say(a), words.iter().find(|it| it.0 == predicate)?.1)
        }
        _ => return None,
    })
}

/// A term in the notation of InstCombine's comments.
pub fn expression(fold: &Fold, id: Id, is_inner: bool) -> String {
    use BinaryOp::*;
    let (node, inner) = (&fold.nodes[id], |id| expression(fold, id, true));
    let number = |id: Id| if let Op::Literal(Literal::Signed(it)) = fold.nodes[id].op { Some(it) } else { None };
    let call = |name: &str| {
        format!(
            "{name}({})",
            node.operands.iter().map(|&it| expression(fold, it, false)).collect::<Vec<_>>().join(", ")
        )
    };
    let text = match (node.op, &node.operands[..]) {
        (Op::Literal(Literal::Signed(value)), _) => return value.to_string(),
        (Op::Literal(Literal::Width), _) => return "the width".to_owned(),
        (Op::Literal(Literal::Least), _) => return "INT_MIN".to_owned(),
        (Op::Literal(Literal::Greatest), _) => return "INT_MAX".to_owned(),
        (Op::Literal(_), _) => "the width - 1".to_owned(),
        (Op::Binary(Sub, _), &[zero, x]) if number(zero) == Some(0) => return format!("-{}", inner(x)),
        (Op::Binary(Xor, _), &[x, ones]) if number(ones) == Some(-1) => return format!("~{}", inner(x)),
        (Op::Binary(Add, _), &[x, ones]) if number(ones) == Some(-1) => format!("{} - 1", inner(x)),
        (Op::Binary(op, _), &[x, y]) => {
            let signs = ["+", "-", "*", "/u", "/s", "%u", "%s", "<<", ">>u", ">>s", "&", "|", "^"];
            format!("{} {} {}", inner(x), signs[op as usize], inner(y))
        }
        (Op::Intrinsic(name, _), _) => return call(name),
        (Op::Cast(op, _), _) => {
            return call(
                [(CastOp::ZExt, "zext"), (CastOp::SExt, "sext")]
                    .iter()
                    .find(|it| it.0 == op)
                    .map_or("trunc", |it| it.1),
            );
        }
        _ => return node.name.clone().unwrap_or_default(),
    };
    if is_inner { format!("({text})") } else { text }
}
