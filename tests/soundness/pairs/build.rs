//! Random functions.

use super::{Atom, BOOLEAN, Base, Block, Callee, Function, Op, Operand, Promise, Statement, Type};

pub const BINARY: &[&str] =
    &["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem"];
pub const PREDICATES: &[&str] = &["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
pub const CASTS: &[&str] = &["zext", "sext", "trunc"];
pub const UNARY_INTRINSICS: &[&str] = &["abs", "ctpop", "ctlz", "cttz", "bitreverse"];
pub const BINARY_INTRINSICS: &[&str] =
    &["umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "ushl.sat", "sshl.sat"];
pub const FUNNEL_SHIFTS: &[&str] = &["fshl", "fshr"];

/// The flags that an operation may have. `poison` stands for an intrinsic's last argument.
pub fn flags_of(op: Op) -> &'static [&'static str] {
    let Op::Arithmetic(name) = op else { return &[] };
    match name {
        "add" | "sub" | "mul" | "shl" | "trunc" => &["nuw", "nsw"],
        "udiv" | "sdiv" | "lshr" | "ashr" => &["exact"],
        "or" => &["disjoint"],
        "zext" => &["nneg"],
        "abs" | "ctlz" | "cttz" => &["poison"],
        _ if PREDICATES.contains(&name) => &["samesign"],
        _ => &[],
    }
}

/// The source of randomness, and what both functions of a pair have in common.
pub struct Builder {
    pub random: fastrand::Rng,
    /// The type of most values.
    pub word: Type,
    pub cell: Type,
    result: Type,
    bases: Vec<Base>,
    has_calls: bool,
    has_branches: bool,
    has_loops: bool,
    next_id: usize,
}

impl Builder {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        // A pair has few features, so that those it has interact.
        let [has_memory, has_calls, has_branches, has_loops] = [3, 6, 3, 8].map(|odds| random.u8(..odds) == 0);
        let widths: &[u8] = if has_memory || has_calls { &[1, 2, 2, 2, 3] } else { &[1, 2, 2, 3, 3, 3, 4, 4] };
        let word = Type::Integer(widths[random.usize(..widths.len())]);
        let cell = if random.u8(..3) == 0 { Type::Integer(8) } else { word };
        let mut bases = vec![Base::Global, Base::Argument(0), Base::Argument(1), Base::Alloca(0), Base::Alloca(1)];
        random.shuffle(&mut bases);
        bases.truncate(if has_memory { random.usize(1..=3) } else { 0 });
        let result = if random.u8(..4) == 0 { BOOLEAN } else { word };
        Self { random, word, cell, result, bases, has_calls, has_branches, has_loops, next_id: 3 }
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }

    pub fn function(&mut self) -> Function {
        let mut types = vec![self.word];
        for _ in 0..self.random.usize(..if self.bases.is_empty() { 3 } else { 2 }) {
            types.push(self.pick(&[self.word, self.word, BOOLEAN]));
        }
        let scope = types.iter().enumerate().map(|(id, &ty)| Operand::local(ty, id)).collect();
        let (ty, length) = (self.result, self.random.usize(1..=5));
        let body = self.block(scope, ty, length + self.bases.len(), 0);
        let mut parameters: Vec<_> = types.into_iter().map(|ty| (ty, self.promise(ty))).collect();
        if self.one_in(4) {
            parameters.iter_mut().for_each(|(_, promise)| promise.noundef = true);
        }
        let has_pointers = self.bases.iter().any(|base| matches!(base, Base::Argument(_)));
        let pointers = (0..if has_pointers { 2 } else { 0 }).map(|_| self.one_in(6)).collect();
        Function { parameters, pointers, result: (ty, self.promise(ty)), body }
    }

    pub fn promise(&mut self, ty: Type) -> Promise {
        let (low, high) = (self.random.u8(..=ty.ones()), self.random.u8(..=ty.ones()));
        Promise { noundef: self.one_in(6), range: (low != high && self.one_in(10)).then_some((low, high)) }
    }

    pub fn statement(&mut self, ty: Type, op: Op, operands: &[Operand]) -> Statement {
        let id = self.next_id;
        self.next_id += if matches!(op, Op::Loop { .. }) { 3 } else { 1 };
        let flags = flags_of(op).iter().copied().filter(|_| self.one_in(4)).collect();
        let promise = if matches!(op, Op::Load | Op::Call(_)) { self.promise(ty) } else { Promise::default() };
        Statement { id, ty, op, operands: operands.to_vec(), flags, promise, blocks: Vec::new() }
    }

    /// Ends a block with a value.
    pub fn yielding(&mut self, mut block: Block, value: Operand) -> Block {
        block.push(self.statement(Type::Void, Op::Yield, &[value]));
        block
    }

    /// Usually a recent value, so that little of the code is dead.
    pub fn operand(&mut self, scope: &[Operand], ty: Type) -> Operand {
        let values: Vec<_> = scope.iter().copied().filter(|value| value.ty == ty).collect();
        let atom = match (self.random.u8(..40), values.last()) {
            (0..18, Some(&last)) => return last,
            (18..32, Some(_)) => return self.pick(&values),
            _ if ty == Type::Pointer => Atom::Base(self.base()),
            (32 | 33, _) if self.one_in(2) => Atom::Undef,
            (34, _) if self.one_in(2) => Atom::Poison,
            _ => Atom::Constant(self.random.u8(..=ty.ones())),
        };
        Operand { ty, atom }
    }

    /// They seldom repeat a value.
    pub fn operands<const N: usize>(&mut self, scope: &[Operand], ty: Type) -> [Operand; N] {
        let mut scope = scope.to_vec();
        std::array::from_fn(|_| {
            let operand = self.operand(&scope, ty);
            if !self.one_in(8) {
                scope.retain(|value| *value != operand);
            }
            operand
        })
    }

    fn base(&mut self) -> Base {
        self.bases[self.random.usize(..self.bases.len())]
    }

    fn block(&mut self, mut scope: Vec<Operand>, ty: Type, length: usize, depth: u32) -> Block {
        let mut block = Block::new();
        for _ in 0..length {
            let more = self.statements(&scope, depth);
            scope.extend(more.iter().map(Statement::value));
            block.extend(more);
        }
        let last = block.iter().rev().map(Statement::value).find(|value| matches!(value.ty, Type::Integer(_)));
        let value = match last {
            Some(last) if ty != Type::Pointer => self.convert(&mut block, last, ty),
            _ => self.operand(&scope, ty),
        };
        self.yielding(block, value)
    }

    /// Adds whatever makes an integer of another width.
    pub fn convert(&mut self, block: &mut Block, value: Operand, ty: Type) -> Operand {
        let (name, mut operands) = match value.ty.width().cmp(&ty.width()) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Less => (self.pick(&["zext", "sext"]), vec![value]),
            _ if ty == BOOLEAN && !self.one_in(4) => (self.pick(PREDICATES), vec![value]),
            _ => ("trunc", vec![value]),
        };
        if PREDICATES.contains(&name) {
            operands.push(Operand::constant(value.ty, self.random.u8(..)));
        }
        self.push(block, ty, Op::Arithmetic(name), &operands)
    }

    pub fn push(&mut self, block: &mut Block, ty: Type, op: Op, operands: &[Operand]) -> Operand {
        let statement = self.statement(ty, op, operands);
        let value = statement.value();
        block.push(statement);
        value
    }

    fn condition(&mut self, block: &mut Block, scope: &[Operand]) -> Operand {
        if scope.iter().any(|value| value.ty == BOOLEAN) && !self.one_in(4) {
            return self.operand(scope, BOOLEAN);
        }
        let operands: [_; 2] = self.operands(scope, self.word);
        let op = Op::Arithmetic(self.pick(PREDICATES));
        self.push(block, BOOLEAN, op, &operands)
    }

    /// One statement, after any that make its operands.
    pub fn statements(&mut self, scope: &[Operand], depth: u32) -> Block {
        let mut block = Block::new();
        if self.has_calls && self.one_in(4) {
            let captures = self.bases.contains(&Base::Alloca(0)) && self.one_in(2);
            let callee = if captures { Callee::Capture } else { self.pick(&[Callee::Opaque, Callee::Note]) };
            let argument = self.operand(scope, self.word);
            self.push(&mut block, self.word, Op::Call(callee), &[argument]);
        } else if self.has_loops && depth < 2 && self.one_in(if depth == 0 { 3 } else { 10 }) {
            self.repeat(&mut block, scope, depth);
        } else if self.has_branches && depth < 2 && self.one_in(3 + 3 * depth) {
            self.branch(&mut block, scope, depth);
        } else if !self.bases.is_empty() && !self.one_in(3) {
            self.access(&mut block, scope);
        } else {
            self.compute(&mut block, scope);
        }
        block
    }

    fn compute(&mut self, block: &mut Block, scope: &[Operand]) {
        let has_booleans = scope.iter().any(|value| value.ty == BOOLEAN);
        let ty = if has_booleans && self.one_in(5) { BOOLEAN } else { self.word };
        let [a, b, c] = self.operands(scope, ty);
        let (ty, op, operands) = match self.random.u8(..32) {
            0..9 => (ty, Op::Arithmetic(self.pick(&BINARY[..6])), vec![a, b]),
            9..13 => (ty, Op::Arithmetic(self.pick(&BINARY[6..])), vec![a, b]),
            13..16 => (BOOLEAN, Op::Arithmetic(self.pick(PREDICATES)), vec![a, b]),
            16..20 => (ty, Op::Select, vec![self.condition(block, scope), a, b]),
            20..24 => (ty, Op::Freeze, vec![a]),
            24 | 25 => (ty, Op::Arithmetic(self.pick(BINARY_INTRINSICS)), vec![a, b]),
            26 | 27 => (ty, Op::Arithmetic(self.pick(UNARY_INTRINSICS)), vec![a]),
            28 => (ty, Op::Arithmetic(self.pick(FUNNEL_SHIFTS)), vec![a, b, c]),
            29 => (Type::Void, self.pick(&[Op::Assume, Op::Require]), vec![self.condition(block, scope)]),
            _ => {
                let other = Type::Integer(self.random.u8(1..=5));
                let mut value = self.convert(block, a, other);
                if self.one_in(2) {
                    let operands = [value, self.operand(&[value], other)];
                    let op = Op::Arithmetic(self.pick(BINARY));
                    value = self.push(block, other, op, &operands);
                }
                self.convert(block, value, self.word);
                return;
            }
        };
        self.push(block, ty, op, &operands);
    }

    fn access(&mut self, block: &mut Block, scope: &[Operand]) {
        let mut pointer = self.operand(scope, Type::Pointer);
        match self.random.u8(..12) {
            0 | 1 => {
                let index = if self.one_in(2) { Operand::constant(BOOLEAN, 1) } else { self.condition(block, scope) };
                let op = Op::Cell(self.base());
                pointer = self.push(block, Type::Pointer, op, &[index]);
            }
            2 => {
                let operands = [self.condition(block, scope), pointer, self.operand(scope, Type::Pointer)];
                pointer = self.push(block, Type::Pointer, Op::Select, &operands);
            }
            _ => {}
        }
        if self.one_in(2) {
            let loaded = self.push(block, self.cell, Op::Load, &[pointer]);
            self.convert(block, loaded, self.word);
        } else {
            let ty = self.pick(&[self.word, self.cell]);
            let value = self.operand(scope, ty);
            let value = self.convert(block, value, self.cell);
            self.push(block, Type::Void, Op::Store, &[value, pointer]);
        }
    }

    fn branch(&mut self, block: &mut Block, scope: &[Operand], depth: u32) {
        let test = if self.one_in(8) { self.operand(scope, self.word) } else { self.condition(block, scope) };
        if test.ty == BOOLEAN && self.one_in(5) {
            let value = self.operand(scope, self.result);
            self.push(block, Type::Void, Op::ReturnIf, &[test, value]);
            return;
        }
        let ty = if !self.bases.is_empty() && self.one_in(6) { Type::Pointer } else { self.word };
        let mut statement = self.statement(ty, Op::If, &[test]);
        for _ in 0..2 {
            let length = self.pick(&[0, 0, 1, 1, 2]);
            statement.blocks.push(self.block(scope.to_vec(), ty, length, depth + 1));
        }
        block.push(statement);
    }

    fn repeat(&mut self, block: &mut Block, scope: &[Operand], depth: u32) {
        let operands: [_; 2] = self.operands(scope, self.word);
        let op = Op::Loop { rotated: self.one_in(2) };
        let mut statement = self.statement(self.word, op, &operands);
        let (scope, length) = ([scope, &statement.loop_values()].concat(), self.random.usize(1..=2));
        statement.blocks.push(self.block(scope, self.word, length, depth + 1));
        block.push(statement);
    }
}
