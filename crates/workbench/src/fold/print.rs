//! From a sketch back to IR.

use std::collections::{HashMap, HashSet};

use llrefine_ir::{CastOp, FastMath, Flags};

use super::sketch::{Fold, Id, Literal, Op, Side, Ty, signed};

const BINARY: [&str; 13] =
    ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"];
const FLOAT: [&str; 5] = ["fadd", "fsub", "fmul", "fdiv", "frem"];
const COMPARISONS: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
const FLOAT_COMPARISONS: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];

fn words<const N: usize>(all: [(bool, &str); N]) -> String {
    all.into_iter().filter(|it| it.0).flat_map(|it| [" ", it.1]).collect()
}

fn flags(it: Flags) -> String {
    words([
        (it.nuw, "nuw"),
        (it.nsw, "nsw"),
        (it.exact, "exact"),
        (it.disjoint, "disjoint"),
        (it.nneg, "nneg"),
        (it.samesign, "samesign"),
    ])
}

fn fast_math(it: FastMath) -> String {
    words([
        (it.reassoc, "reassoc"),
        (it.nnan, "nnan"),
        (it.ninf, "ninf"),
        (it.nsz, "nsz"),
        (it.arcp, "arcp"),
        (it.contract, "contract"),
        (it.afn, "afn"),
    ])
}

/// Writes the instructions of one function.
pub struct Printer<'f> {
    fold: &'f Fold,
    width: u32,
    lanes: Option<u32>,
    names: HashMap<Id, String>,
    taken: HashSet<String>,
    pub lines: Vec<String>,
}

impl<'f> Printer<'f> {
    /// For code to put in the fold's own source, which has these names.
    pub fn within(fold: &'f Fold, taken: HashSet<String>) -> Self {
        let names = fold.inputs.iter().filter_map(|it| Some((it.node, fold.nodes[it.node].name.clone()?))).collect();
        Self { fold, width: fold.own_width(), lanes: None, names, taken, lines: Vec::new() }
    }

    fn fresh(&mut self, wanted: Option<&str>) -> String {
        let is_plain = |name: &&str| name[1..].starts_with(|it: char| it.is_ascii_alphabetic());
        let stem = wanted.filter(is_plain).unwrap_or("%t");
        let mut names = [stem.to_owned()].into_iter().chain((1..).map(|number| format!("{stem}{number}")));
        names.find(|name| self.taken.insert(name.clone())).expect("there is no end to the names")
    }

    fn scalar(&self, id: Id) -> String {
        match self.fold.nodes[id].ty {
            Ty::Int(_) => format!("i{}", self.fold.bits(id, self.width)),
            Ty::Float(kind) => kind.name().to_owned(),
        }
    }

    fn ty(&self, id: Id) -> String {
        self.lanes.map_or_else(|| self.scalar(id), |lanes| format!("<{lanes} x {}>", self.scalar(id)))
    }

    fn literal(&self, id: Id, literal: Literal) -> String {
        let text = match (literal, self.fold.bits(id, self.width)) {
            (Literal::Float(bits), _) => format!("{bits:#018X}"),
            (_, 1) => (literal.bits(1) == 1).to_string(),
            (_, width) => signed(literal.bits(width), width).to_string(),
        };
        if self.lanes.is_some() { format!("splat ({} {text})", self.scalar(id)) } else { text }
    }

    /// The operand for a node, whose instructions are added if they are new.
    pub fn value(&mut self, id: Id) -> String {
        let node = &self.fold.nodes[id];
        if let Some(name) = self.names.get(&id) {
            return name.clone();
        } else if let Op::Literal(literal) = node.op {
            return self.literal(id, literal);
        }
        let bare: Vec<_> = node.operands.iter().map(|&it| self.value(it)).collect();
        let typed: Vec<_> =
            node.operands.iter().zip(&bare).map(|(&it, name)| format!("{} {name}", self.ty(it))).collect();
        let (ty, all, alike) = (self.ty(id), typed.join(", "), [&typed[..1], &bare[1..]].concat().join(", "));
        let text = match node.op {
            Op::Binary(op, own) => format!("{}{} {alike}", BINARY[op as usize], flags(own)),
            Op::Compare(predicate, own) => format!("icmp{} {} {alike}", flags(own), COMPARISONS[predicate as usize]),
            Op::Cast(op, own) => {
                let name = [(CastOp::ZExt, "zext"), (CastOp::SExt, "sext")]
                    .iter()
                    .find(|it| it.0 == op)
                    .map_or("trunc", |it| it.1);
                format!("{name}{} {all} to {ty}", flags(own))
            }
            Op::Select => format!("select {all}"),
            Op::Freeze => format!("freeze {all}"),
            Op::Assume => return self.assume(&all),
            Op::Intrinsic(name @ ("abs" | "ctlz" | "cttz"), is_strict) => {
                format!("call {ty} @llvm.{name}({all}, i1 {is_strict})")
            }
            Op::Intrinsic(name, _) => format!("call {ty} @llvm.{name}({all})"),
            Op::Overflows(name) => {
                let (pair, both) = (self.fresh(None), format!("{{ {}, {ty} }}", self.ty(node.operands[0])));
                self.lines.push(format!("{pair} = call {both} @llvm.{name}.with.overflow({all})"));
                format!("extractvalue {both} {pair}, 1")
            }
            Op::Float(op, own) => format!("{}{} {alike}", FLOAT[op as usize], fast_math(own)),
            Op::FloatIntrinsic(name, own) => format!("call{} {ty} @llvm.{name}({all})", fast_math(own)),
            Op::Negate(own) => format!("fneg{} {all}", fast_math(own)),
            Op::FloatCompare(it, own) => {
                let number = [it.unordered, it.less, it.greater, it.equal]
                    .iter()
                    .fold(0, |high, &bit| 2 * high + usize::from(bit));
                format!("fcmp{} {} {alike}", fast_math(own), FLOAT_COMPARISONS[number])
            }
            Op::Class(mask) => format!("call {ty} @llvm.is.fpclass({all}, i32 {mask})"),
            Op::Input(_) | Op::Literal(_) => unreachable!("it has a name or a spelling"),
        };
        let name = self.fresh(node.name.as_deref());
        self.lines.push(format!("{name} = {text}"));
        self.names.insert(id, name.clone());
        name
    }

    fn assume(&mut self, operand: &str) -> String {
        let mut operand = operand.to_owned();
        if self.lanes.is_some() {
            let every = self.fresh(None);
            self.lines.push(format!("{every} = call i1 @llvm.vector.reduce.and({operand})"));
            operand = format!("i1 {every}");
        }
        self.lines.push(format!("call void @llvm.assume({operand})"));
        String::new()
    }
}

fn function(fold: &Fold, name: &str, side: &Side, width: u32, lanes: Option<u32>) -> String {
    let mut printer = Printer { fold, width, lanes, names: HashMap::new(), taken: HashSet::new(), lines: Vec::new() };
    let mut parameters = Vec::new();
    for input in &fold.inputs {
        let own = printer.fresh(fold.nodes[input.node].name.as_deref());
        parameters.push(format!("{}{} {own}", printer.ty(input.node), words([(input.noundef, "noundef")])));
        printer.names.insert(input.node, own);
    }
    side.instructions.iter().for_each(|&id| _ = printer.value(id));
    let (result, ty) = (printer.value(side.result), printer.ty(side.result));
    let body: String = printer.lines.iter().map(|line| format!("  {line}\n")).collect();
    format!("define {ty} @{name}({}) {{\n{body}  ret {ty} {result}\n}}\n", parameters.join(", "))
}

impl Fold {
    /// A module with `@src` and `@tgt`, on vectors if it has `lanes`.
    pub fn print(&self, width: u32, lanes: Option<u32>) -> String {
        [("src", &self.source), ("tgt", &self.target)]
            .map(|(name, side)| function(self, name, side, width, lanes))
            .join("\n")
    }
}
