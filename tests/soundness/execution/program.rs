//! Random programs that have no inputs, and no UB, poison or undef by construction.

/// The size of the global and of the alloca.
pub const BYTES: usize = 32;
pub const PRELUDE: &str = "@g = global [32 x i8] zeroinitializer\n";

/// Those that fill whole bytes, so that a load may read part of any store.
const STORED_WIDTHS: &[u32] = &[8, 16, 24, 32, 64, 128];
const WIDTHS: &[u32] = &[1, 8, 8, 13, 16, 24, 32, 32, 32, 37, 64, 64, 64, 100, 128];

/// A body that returns a hash of its values, and writes all of `@g`.
pub fn generate(seed: u64) -> String {
    let mut program =
        Program { random: fastrand::Rng::with_seed(seed), text: String::new(), values: Vec::new(), names: 0 };
    program.line(format!("%local = alloca [{BYTES} x i8]"));
    program.line("%slot = alloca ptr".into());
    for object in ["@g", "%local"] {
        let halves = [(); 2].map(|()| program.random.i128(..));
        program.line(format!("store [2 x i128] [i128 {}, i128 {}], ptr {object}, align 1", halves[0], halves[1]));
    }
    let hash = program.region(12, 0);
    format!("{{\n{}  ret i64 {hash}\n}}", program.text)
}

struct Program {
    random: fastrand::Rng,
    text: String,
    /// The integers in scope, with their widths.
    values: Vec<(String, u32)>,
    names: usize,
}

impl Program {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }

    fn line(&mut self, line: String) {
        self.text.extend(["  ", &line, "\n"]);
    }

    fn fresh(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    fn define(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.fresh());
        self.line(format!("{name} = {instruction}"));
        name
    }

    /// Ends the basic block and starts another.
    fn go(&mut self, terminator: String, label: String) {
        self.line(terminator);
        self.text.extend([&label, ":\n"]);
    }

    fn resize(&mut self, (value, from): (String, u32), width: u32) -> String {
        let cast = if from > width { "trunc" } else { self.pick(&["zext", "sext"]) };
        if from == width { value } else { self.define(format!("{cast} i{from} {value} to i{width}")) }
    }

    fn operand(&mut self, width: u32) -> String {
        if !self.values.is_empty() && self.random.u8(..4) > 0 {
            let value = self.values[self.random.usize(..self.values.len())].clone();
            return self.resize(value, width);
        }
        let (min, any) = (i128::MIN >> (128 - width), self.random.i128(..) >> (128 - width));
        self.pick(&[0, -1, min, !min, any, any, any, any]).to_string()
    }

    fn below(&mut self, limit: u32, width: u32) -> String {
        let value = self.operand(width);
        self.define(format!("urem i{width} {value}, {limit}"))
    }

    /// Gives a hash of the values that it defines, which then go out of scope.
    fn region(&mut self, length: u32, depth: u32) -> String {
        let outer = self.values.len();
        for _ in 0..length {
            match self.random.u8(..if depth < 2 { 16 } else { 14 }) {
                0..7 => self.compute(),
                7 => self.float(),
                8 => self.vector(),
                9..14 => self.access(),
                14 => self.branch(depth),
                _ => self.repeat(depth),
            }
        }
        let mut hash = "0".to_owned();
        for (mut value, width) in self.values.split_off(outer) {
            if width > 64 {
                value = self.define(format!("urem i{width} {value}, {}", u64::MAX - 58));
            }
            let (value, scaled) = (self.resize((value, width), 64), self.define(format!("mul i64 {hash}, 1000003")));
            hash = self.define(format!("add i64 {scaled}, {value}"));
        }
        hash
    }

    fn compute(&mut self) {
        let width = self.pick(WIDTHS);
        let (ty, a, b) = (format!("i{width}"), self.operand(width), self.operand(width));
        let instruction = match self.random.u8(..12) {
            0 => format!("{} {ty} {a}, {}", self.pick(&["shl", "lshr", "ashr"]), self.below(width, width)),
            1 if width > 1 => {
                // Neither 0 nor -1.
                let odd = self.define(format!("or {ty} {b}, 1"));
                let divisor = self.define(format!("and {ty} {odd}, -3"));
                format!("{} {ty} {a}, {divisor}", self.pick(&["udiv", "sdiv", "urem", "srem"]))
            }
            2 => format!("select i1 {}, {ty} {a}, {ty} {b}", self.condition()),
            3 | 4 => {
                let name = self.pick(&["umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"]);
                format!("call {ty} @llvm.{name}.{ty}({ty} {a}, {ty} {b})")
            }
            5 => format!("call {ty} @llvm.{}.{ty}({ty} {a}, i1 false)", self.pick(&["abs", "ctlz", "cttz"])),
            6 => {
                let names = &["ctpop", "bitreverse", "bswap"][..if width.is_multiple_of(16) { 3 } else { 2 }];
                format!("call {ty} @llvm.{}.{ty}({ty} {a})", self.pick(names))
            }
            7 => {
                let (name, amount) = (self.pick(&["fshl", "fshr"]), self.operand(width));
                format!("call {ty} @llvm.{name}.{ty}({ty} {a}, {ty} {b}, {ty} {amount})")
            }
            8 => {
                let name = self.pick(&["uadd", "sadd", "usub", "ssub", "umul", "smul"]);
                let both =
                    self.define(format!("call {{{ty}, i1}} @llvm.{name}.with.overflow.{ty}({ty} {a}, {ty} {b})"));
                let overflows = self.define(format!("extractvalue {{{ty}, i1}} {both}, 1"));
                self.values.push((overflows, 1));
                format!("extractvalue {{{ty}, i1}} {both}, 0")
            }
            _ => format!("{} {ty} {a}, {b}", self.pick(&["add", "sub", "mul", "and", "or", "xor"])),
        };
        let value = self.define(instruction);
        self.values.push((value, width));
    }

    /// The result is saturated, so that the bits of a NaN do not show.
    fn float(&mut self) {
        let (ty, other) = self.pick(&[("float", "double"), ("double", "float")]);
        let [a, b] = [(); 2].map(|()| {
            let (number, cast) = (self.operand(24), self.pick(&["sitofp", "uitofp"]));
            let whole = self.define(format!("{cast} i24 {number} to {ty}"));
            self.define(format!("fdiv {ty} {whole}, 768.0"))
        });
        let instruction = match self.random.u8(..4) {
            0 => format!(
                "call {ty} @llvm.{}({ty} {a})",
                self.pick(&["sqrt", "fabs", "floor", "ceil", "trunc", "round", "rint"])
            ),
            1 => format!("call {ty} @llvm.{}({ty} {a}, {ty} {b})", self.pick(&["copysign", "minimum", "maximum"])),
            _ => format!("{} {ty} {a}, {b}", self.pick(&["fadd", "fsub", "fmul", "fdiv"])),
        };
        let (result, cast) = (self.define(instruction), if ty == "float" { "fpext" } else { "fptrunc" });
        let converted = self.define(format!("{cast} {ty} {result} to {other}"));
        let scaled = self.define(format!("fmul {other} {converted}, 1048576.0"));
        let (predicate, cast) = (self.pick(&["olt", "uge", "oeq", "one"]), self.pick(&["fptosi", "fptoui"]));
        let test = self.define(format!("fcmp {predicate} {ty} {result}, {b}"));
        let number = self.define(format!("call i64 @llvm.{cast}.sat({other} {scaled})"));
        self.values.extend([(test, 1), (number, 64)]);
    }

    fn vector(&mut self) {
        let lanes = self.pick(&[2, 4, 8]);
        let ty = format!("<{lanes} x i{}>", 64 / lanes);
        let [a, b] = [(); 2].map(|()| {
            let bits = self.operand(64);
            self.define(format!("bitcast i64 {bits} to {ty}"))
        });
        let instruction = if self.random.bool() {
            let mask: Vec<_> = (0..lanes).map(|_| format!("i32 {}", self.random.u32(..2 * lanes))).collect();
            format!("shufflevector {ty} {a}, {ty} {b}, <{lanes} x i32> <{}>", mask.join(", "))
        } else {
            format!("{} {ty} {a}, {b}", self.pick(&["add", "sub", "mul"]))
        };
        let vector = self.define(instruction);
        let value = self.define(format!("bitcast {ty} {vector} to i64"));
        self.values.push((value, 64));
    }

    fn condition(&mut self) -> String {
        let predicate = self.pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
        let width = self.pick(WIDTHS);
        let (a, b) = (self.operand(width), self.operand(width));
        self.define(format!("icmp {predicate} i{width} {a}, {b}"))
    }

    /// It has 16 bytes after it.
    fn pointer(&mut self) -> String {
        let mut object = self.pick(&["@g", "%local"]).to_owned();
        if self.random.u8(..4) == 0 {
            let test = self.condition();
            object = self.define(format!("select i1 {test}, ptr @g, ptr %local"));
        }
        let (element, size) = self.pick(&[("i8", 1), ("i8", 1), ("i16", 2), ("[3 x i8]", 3), ("{i8, i32}", 8)]);
        let index = self.below(16 / size + 1, 32);
        let pointer = self.define(format!("getelementptr inbounds {element}, ptr {object}, i32 {index}"));
        if self.random.u8(..4) > 0 {
            return pointer;
        }
        self.line(format!("store ptr {pointer}, ptr %slot"));
        self.define("load ptr, ptr %slot".into())
    }

    fn access(&mut self) {
        let (width, pointer) = (self.pick(STORED_WIDTHS), self.pointer());
        let line = match self.random.u8(..8) {
            0 => {
                let (from, size) = (self.pointer(), self.below(17, 64));
                format!("call void @llvm.memmove.p0.p0.i64(ptr {pointer}, ptr {from}, i64 {size}, i1 false)")
            }
            1 => {
                let (byte, size) = (self.operand(8), self.below(17, 64));
                format!("call void @llvm.memset.p0.i64(ptr {pointer}, i8 {byte}, i64 {size}, i1 false)")
            }
            2..5 => format!("store i{width} {}, ptr {pointer}, align 1", self.operand(width)),
            _ => {
                let value = self.define(format!("load i{width}, ptr {pointer}, align 1"));
                return self.values.push((value, width));
            }
        };
        self.line(line);
    }

    fn branch(&mut self, depth: u32) {
        let (id, test) = (self.fresh(), self.condition());
        self.go(format!("br i1 {test}, label %then{id}, label %else{id}"), format!("then{id}"));
        let [then, otherwise] = [("then", "else"), ("else", "join")].map(|(arm, next)| {
            let hash = self.region(2, depth + 1);
            self.go(format!("br label %{arm}{id}.end"), format!("{arm}{id}.end"));
            self.go(format!("br label %join{id}"), format!("{next}{id}"));
            format!("[{hash}, %{arm}{id}.end]")
        });
        let value = self.define(format!("phi i64 {then}, {otherwise}"));
        self.values.push((value, 64));
    }

    fn repeat(&mut self, depth: u32) {
        let (id, first, last) = (self.fresh(), self.operand(64), self.below(4, 32));
        self.go(format!("br label %before{id}"), format!("before{id}"));
        self.go(format!("br label %head{id}"), format!("head{id}"));
        let counter = self.define(format!("phi i32 [0, %before{id}], [%next{id}, %latch{id}]"));
        let running = self.define(format!("phi i64 [{first}, %before{id}], [%sum{id}, %latch{id}]"));
        self.values.extend([(counter.clone(), 32), (running.clone(), 64)]);
        let hash = self.region(3, depth + 1);
        self.go(format!("br label %latch{id}"), format!("latch{id}"));
        self.line(format!("%sum{id} = add i64 {running}, {hash}"));
        self.line(format!("%next{id} = add nuw nsw i32 {counter}, 1"));
        let more = self.define(format!("icmp ult i32 {counter}, {last}"));
        self.go(format!("br i1 {more}, label %head{id}, label %done{id}"), format!("done{id}"));
        self.values.push((format!("%sum{id}"), 64));
    }
}
