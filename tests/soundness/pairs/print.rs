//! A pair as LLVM IR.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::build::{BINARY, CASTS, PREDICATES, flags_of};
use super::{Atom, BOOLEAN, Base, Callee, Function, Op, Operand, Pair, Promise, Statement, Type};

impl Display for Type {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => write!(out, "void"),
            Self::Integer(width) => write!(out, "i{width}"),
            Self::Pointer => write!(out, "ptr"),
        }
    }
}

impl Display for Atom {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(id) => write!(out, "%v{id}"),
            Self::Constant(bits) => write!(out, "{bits}"),
            Self::Undef => write!(out, "undef"),
            Self::Poison => write!(out, "poison"),
            Self::Base(Base::Global) => write!(out, "@g"),
            Self::Base(Base::Argument(index)) => write!(out, "%p{index}"),
            Self::Base(Base::Alloca(index)) => write!(out, "%a{index}"),
        }
    }
}

impl Display for Operand {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.atom)
    }
}

/// A module with `@src0` and `@tgt0`, `@src1` and `@tgt1`, and so on.
pub fn module<'p>(pairs: impl IntoIterator<Item = &'p Pair>) -> String {
    let (mut declarations, mut definitions) = (BTreeSet::new(), String::new());
    for (index, pair) in pairs.into_iter().enumerate() {
        let both = define(&format!("src{index}"), &pair.source) + &define(&format!("tgt{index}"), &pair.target);
        let word = pair.source.parameters[0].0;
        let own_memory = "nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)";
        let known = [
            ("@g", "@g = global [2 x i8] zeroinitializer\n".to_owned()),
            ("@opaque", format!("declare {word} @opaque.{word}({word})\n")),
            ("@capture", format!("declare {word} @capture.{word}({word}, ptr)\n")),
            ("@note", format!("declare {word} @note.{word}({word}) {own_memory}\n")),
        ];
        declarations.extend(known.into_iter().filter(|it| both.contains(it.0)).map(|it| it.1));
        definitions += &both;
    }
    declarations.into_iter().chain([definitions]).collect()
}

/// Each is followed by a space.
fn attributes(ty: Type, promise: Promise) -> String {
    let range = promise.range.map(|(low, high)| format!("range({ty} {low}, {high}) ")).unwrap_or_default();
    if promise.noundef { range + "noundef " } else { range }
}

fn define(name: &str, function: &Function) -> String {
    let integers = function.parameters.iter().enumerate();
    let integers = integers.map(|(id, &(ty, promise))| format!("{ty} {}%v{id}", attributes(ty, promise)));
    let pointers = function.pointers.iter().enumerate();
    let pointers = pointers.map(|(id, &known)| format!("ptr {}%p{id}", if known { "dereferenceable(2) " } else { "" }));
    let parameters = integers.chain(pointers).collect::<Vec<_>>().join(", ");
    let mut printer = Printer { text: String::new(), label: "entry".into() };
    let value = printer.block(&function.body);
    printer.line(format!("ret {value}"));
    let allocas = ["%a0", "%a1"].into_iter().filter(|name| printer.text.contains(name));
    let allocas = allocas.map(|name| format!("  {name} = alloca [2 x i8]\n")).collect::<Vec<_>>().concat();
    let result = attributes(function.result.0, function.result.1);
    format!("define {result}{} @{name}({parameters}) {{\nentry:\n{allocas}{}}}\n", value.ty, printer.text)
}

struct Printer {
    text: String,
    /// That of the basic block being printed.
    label: String,
}

impl Printer {
    fn line(&mut self, line: String) {
        self.text.extend(["  ", &line, "\n"]);
    }

    fn start(&mut self, label: String) {
        self.text.extend([&label, ":\n"]);
        self.label = label;
    }

    fn block(&mut self, block: &[Statement]) -> Operand {
        block.iter().for_each(|statement| self.statement(statement));
        block[block.len() - 1].operands[0]
    }

    fn statement(&mut self, statement: &Statement) {
        let &Statement { id, ty, op, ref operands, promise, .. } = statement;
        let (first, all) = (operands[0], operands.iter().map(Operand::to_string).collect::<Vec<_>>().join(", "));
        let text = match op {
            Op::Arithmetic(name) => arithmetic(name, statement, &all),
            Op::Select => format!("select {all}"),
            Op::Freeze => format!("freeze {all}"),
            Op::Cell(base) => {
                self.line(format!("%index{id} = zext {first} to i64"));
                format!("getelementptr i8, ptr {}, i64 %index{id}", Atom::Base(base))
            }
            Op::Load => {
                let range = promise.range.map(|(low, high)| format!(", !range !{{{ty} {low}, {ty} {high}}}"));
                let noundef = if promise.noundef { ", !noundef !{}" } else { "" };
                format!("load {ty}, {all}{}{noundef}", range.unwrap_or_default())
            }
            Op::Store => format!("store {all}"),
            Op::Call(Callee::Opaque) => format!("call {}{ty} @opaque.{ty}({all})", attributes(ty, promise)),
            Op::Call(Callee::Capture) => format!("call {}{ty} @capture.{ty}({all}, ptr %a0)", attributes(ty, promise)),
            Op::Call(Callee::Note) => format!("call {}{ty} @note.{ty}({all})", attributes(ty, promise)),
            Op::Assume => format!("call void @llvm.assume({all})"),
            Op::Require => return self.exit(id, format!("{first}, label %stay{id}, label %exit{id}"), "unreachable"),
            Op::ReturnIf => {
                let branch = format!("{first}, label %exit{id}, label %stay{id}");
                return self.exit(id, branch, &format!("ret {}", operands[1]));
            }
            Op::If => self.branch(statement),
            Op::Loop { rotated } => self.repeat(statement, rotated),
            Op::Yield => return,
        };
        self.line(if ty == Type::Void { text } else { format!("%v{id} = {text}") });
    }

    fn exit(&mut self, id: usize, branch: String, terminator: &str) {
        self.line(format!("br {branch}"));
        self.start(format!("exit{id}"));
        self.line(terminator.into());
        self.start(format!("stay{id}"));
    }

    /// Gives the `phi` for the result.
    fn branch(&mut self, statement: &Statement) -> String {
        let (id, test) = (statement.id, statement.operands[0]);
        self.line(match test.ty {
            BOOLEAN => format!("br {test}, label %then{id}, label %else{id}"),
            ty => format!("switch {test}, label %else{id} [{ty} 1, label %then{id}]"),
        });
        let [then, otherwise] = [("then", 0), ("else", 1)].map(|(name, arm)| {
            self.start(format!("{name}{id}"));
            let value = self.block(&statement.blocks[arm]);
            self.line(format!("br label %join{id}"));
            format!("[{}, %{}]", value.atom, self.label)
        });
        self.start(format!("join{id}"));
        format!("phi {} {then}, {otherwise}", statement.ty)
    }

    /// Gives the `phi` for the result.
    fn repeat(&mut self, statement: &Statement, rotated: bool) -> String {
        let (id, ty, body) = (statement.id, statement.ty, &statement.blocks[0]);
        let ([count, first], last) = ([0, 1].map(|at| statement.operands[at].atom), body[body.len() - 1].operands[0]);
        let ([counter, running], before) = (statement.loop_values(), self.label.clone());
        self.line(format!("br label %head{id}"));
        self.start(format!("head{id}"));
        self.line(format!("{} = phi {} [0, %{before}], [%next{id}, %latch{id}]", counter.atom, counter.ty));
        self.line(format!("{} = phi {ty} [{first}, %{before}], [{}, %latch{id}]", running.atom, last.atom));
        if !rotated {
            self.line(format!("%more{id} = icmp ult {counter}, {count}"));
            self.line(format!("br i1 %more{id}, label %body{id}, label %done{id}"));
            self.start(format!("body{id}"));
        }
        self.block(body);
        self.line(format!("br label %latch{id}"));
        self.start(format!("latch{id}"));
        self.line(format!("%next{id} = add {counter}, 1"));
        let incoming = if rotated {
            self.line(format!("%more{id} = icmp ult {} %next{id}, {count}", counter.ty));
            self.line(format!("br i1 %more{id}, label %head{id}, label %done{id}"));
            format!("{}, %latch{id}", last.atom)
        } else {
            self.line(format!("br label %head{id}"));
            format!("{}, %head{id}", running.atom)
        };
        self.start(format!("done{id}"));
        format!("phi {ty} [{incoming}]")
    }
}

fn arithmetic(name: &'static str, statement: &Statement, all: &str) -> String {
    let Statement { ty, operands, .. } = statement;
    let flags: String = statement.flags.iter().flat_map(|flag| [flag, " "]).collect();
    if BINARY.contains(&name) {
        format!("{name} {flags}{}, {}", operands[0], operands[1].atom)
    } else if PREDICATES.contains(&name) {
        format!("icmp {flags}{name} {}, {}", operands[0], operands[1].atom)
    } else if CASTS.contains(&name) {
        format!("{name} {flags}{all} to {ty}")
    } else if flags_of(statement.op).is_empty() {
        format!("call {ty} @llvm.{name}.{ty}({all})")
    } else {
        format!("call {ty} @llvm.{name}.{ty}({all}, i1 {})", !flags.is_empty())
    }
}
