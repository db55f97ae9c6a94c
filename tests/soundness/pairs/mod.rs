//! Small function pairs over narrow integers, in a structured form that is easy to mutate.

mod build;
mod mutate;
mod print;
mod rules;
mod sites;

use build::Builder;
pub use print::module;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Void,
    /// Of at most 8 bits.
    Integer(u8),
    Pointer,
}

pub const BOOLEAN: Type = Type::Integer(1);

impl Type {
    pub fn width(self) -> u8 {
        if let Self::Integer(width) = self { width } else { 8 }
    }

    /// The value with every bit set.
    pub fn ones(self) -> u8 {
        u8::MAX >> (8 - self.width())
    }
}

/// A pointer to two cells of memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    Global,
    Argument(u8),
    /// Only the first can escape.
    Alloca(u8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Atom {
    /// The integer parameters come first.
    Local(usize),
    Constant(u8),
    Undef,
    Poison,
    Base(Base),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub ty: Type,
    pub atom: Atom,
}

impl Operand {
    fn local(ty: Type, id: usize) -> Self {
        Self { ty, atom: Atom::Local(id) }
    }

    fn constant(ty: Type, bits: u8) -> Self {
        Self { ty, atom: Atom::Constant(bits & ty.ones()) }
    }
}

/// What is promised of a parameter, a returned value, or the result of a load or a call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Promise {
    pub noundef: bool,
    /// Half open, and it may wrap.
    pub range: Option<(u8, u8)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    /// May do anything.
    Opaque,
    /// The same, and it is also given the first alloca.
    Capture,
    /// Returns, and touches only memory of its own.
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// An instruction, predicate or intrinsic, by its name in LLVM.
    Arithmetic(&'static str),
    Select,
    Freeze,
    /// The cell that an `i1` picks.
    Cell(Base),
    Load,
    /// Takes the value, then the pointer.
    Store,
    Call(Callee),
    Assume,
    /// Goes to `unreachable` unless its operand holds.
    Require,
    /// Returns its second operand if the first holds.
    ReturnIf,
    /// Runs its first block if the operand is 1, and otherwise its second. Wider operands print as a `switch`.
    If,
    /// Takes a trip count and a first value, which its block updates. A rotated loop runs at least once.
    Loop {
        rotated: bool,
    },
    /// Ends every block, and gives its value.
    Yield,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// The local that it defines. A loop's counter and running value are the next two.
    pub id: usize,
    pub ty: Type,
    pub op: Op,
    pub operands: Vec<Operand>,
    pub flags: Vec<&'static str>,
    pub promise: Promise,
    pub blocks: Vec<Block>,
}

impl Statement {
    fn value(&self) -> Operand {
        Operand::local(self.ty, self.id)
    }

    /// A loop's counter and running value.
    fn loop_values(&self) -> [Operand; 2] {
        [Operand::local(self.operands[0].ty, self.id + 1), Operand::local(self.ty, self.id + 2)]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub parameters: Vec<(Type, Promise)>,
    /// Whether each pointer parameter is `dereferenceable`.
    pub pointers: Vec<bool>,
    pub result: (Type, Promise),
    pub body: Block,
}

pub struct Pair {
    pub source: Function,
    pub target: Function,
}

pub fn generate(seed: u64) -> Pair {
    let mut builder = Builder::new(seed);
    let mut source = builder.function();
    let mut target = source.clone();
    let mut mutations = builder.pick(&[1, 1, 1, 2, 3]);
    if builder.one_in(3) {
        builder.apply_rule(&mut source, &mut target);
        mutations -= 1;
    }
    for _ in 0..mutations {
        builder.mutate(&mut target);
    }
    // Most mutations expand the code, so their reverses are the folds that an optimiser makes.
    if builder.one_in(2) {
        std::mem::swap(&mut source, &mut target);
    }
    Pair { source, target }
}
