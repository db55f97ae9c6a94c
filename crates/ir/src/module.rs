//! Modules, functions and global variables.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::{Attributes, Constant, FastMath, Instruction, Layout, Node, Op, Operand, Type, ValueId};

/// How the content starts of the one [`Op::Unsupported`] that stands for a whole body. The text of the body follows, and
/// the operands are the symbols in it.
pub const UNREAD: &str = "unread:";

/// How far a definition can be relied on, and who can see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Linkage {
    /// Visible outside the module, with exactly this definition if it has one.
    External,
    /// `internal` or `private`.
    Internal,
    /// `linkonce_odr`, `weak_odr` or `available_externally`: it can be replaced only by an equivalent.
    Equivalent,
    /// `weak`, `linkonce`, `common`, `appending` or preemptible: it can be replaced by anything.
    Interposable,
    /// `extern_weak`: its address may be null.
    ExternWeak,
}

/// A parameter or an instruction's result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Local {
    /// As LLVM prints it: `%x`, `%3` or `%"a b"`.
    pub name: String,
    /// Its type.
    pub ty: Type,
}

/// A basic block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its label as LLVM prints it, without the `%`.
    pub name: String,
    /// Phis come first and the terminator last.
    pub instructions: Vec<Instruction>,
}

/// A definition or a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Function {
    /// Without the `@` or quotes. An unnamed one has its number.
    pub name: Arc<str>,
    /// For an intrinsic that LLVM knows, its name without `llvm.` and the type suffixes, such as `sadd.sat`.
    pub intrinsic: Option<String>,
    pub linkage: Linkage,
    /// `unnamed_addr`: its address is not significant.
    pub unnamed_addr: bool,
    pub align: Option<u64>,
    pub result: Type,
    /// The first `parameter_count` locals are the parameters.
    pub parameter_count: usize,
    pub variadic: bool,
    pub attributes: Attributes,
    pub personality: Option<Arc<Constant>>,
    /// Indexed by [`crate::ValueId`].
    pub locals: Vec<Local>,
    /// Empty for a declaration.
    pub blocks: Vec<Block>,
    /// The `define` or `declare` line as LLVM prints it, with function attributes spelt out and no brace.
    pub header: String,
}

impl Function {
    /// Whether a hardware fault may reach one of its handlers, as under Windows' structured exception handling.
    pub fn catches_faults(&self) -> bool {
        let Some(personality) = &self.personality else { return false };
        let is_structured =
            personality.symbols().iter().any(|it| *it == "__C_specific_handler" || it.starts_with("_except_handler"));
        self.instructions().any(|it| match &it.op {
            Op::Call(call) if call.invoke.is_some() => {
                is_structured || call.callee_name().is_some_and(|it| it.starts_with("llvm.seh."))
            }
            _ => false,
        })
    }

    /// Whether it may return from `llvm.experimental.guard`, with a result that it does not compute.
    pub fn has_guards(&self) -> bool {
        self.instructions()
            .any(|it| matches!(&it.op, Op::Call(it) if it.callee_name() == Some("llvm.experimental.guard")))
    }

    /// The function's type, as LLVM prints it.
    pub fn signature(&self) -> String {
        let types = self.parameters().iter().map(|parameter| parameter.ty.to_string());
        let types: Vec<_> = types.chain(self.variadic.then(|| "...".to_owned())).collect();
        format!("{} ({})", self.result, types.join(", "))
    }

    /// Its parameters.
    pub fn parameters(&self) -> &[Local] {
        &self.locals[..self.parameter_count]
    }

    /// The flags that count on a phi. Under `"no-signed-zeros-fp-math"` the optimiser may put `nsz` on any.
    pub fn flags_of_phi(&self, flags: FastMath) -> FastMath {
        let is_implied = self.attributes.function.strings.get("no-signed-zeros-fp-math").is_some_and(|it| it == "true");
        FastMath { nsz: flags.nsz && !is_implied, ..flags }
    }

    /// The unknown instruction or type that kept its body from being read.
    pub fn unread_syntax(&self) -> Option<&str> {
        match &self.instructions().next()?.op {
            Op::Unsupported { name, content, .. } if content.starts_with(UNREAD) => Some(name),
            _ => None,
        }
    }

    /// Whether it has a body.
    pub fn is_definition(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// Every instruction, block by block.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    /// Whether any instruction has a value as an operand.
    pub fn uses(&self, value: ValueId) -> bool {
        self.instructions().any(|it| it.op.operands().contains(&&Operand::Value(value)))
    }

    /// Some values, and those that are computed from them by instructions of one kind.
    pub fn computed_from(
        &self,
        mut found: BTreeSet<ValueId>,
        follows: impl Fn(&Instruction) -> bool,
    ) -> BTreeSet<ValueId> {
        let mut known = 0;
        while std::mem::replace(&mut known, found.len()) < found.len() {
            for it in self.instructions().filter(|it| follows(it)) {
                found.extend(it.result.filter(|_| it.op.uses_any(&found)));
            }
        }
        found
    }

    /// Some pointers, and those that are computed from them without a load or a call.
    pub fn pointers_from(&self, roots: BTreeSet<ValueId>) -> BTreeSet<ValueId> {
        self.computed_from(roots, |it| {
            it.result.is_some_and(|id| self.locals[id.0].ty.holds_pointer())
                && !matches!(it.op, Op::Load { .. } | Op::Call(_))
        })
    }

    /// The type of one of its operands.
    pub fn type_of<'a>(&'a self, operand: &'a Operand) -> &'a Type {
        match operand {
            Operand::Value(id) => &self.locals[id.0].ty,
            Operand::Constant(constant) => &constant.ty,
        }
    }
}

/// A global variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Global {
    /// Without the `@` or quotes. An unnamed one has its number.
    pub name: Arc<str>,
    pub linkage: Linkage,
    pub address_space: u32,
    /// Its allocation size in bytes, if its type has one.
    pub size: Option<u64>,
    /// The alignment that LLVM assumes: as written, or else what the data layout gives it.
    pub align: u64,
    pub constant: bool,
    /// `unnamed_addr`: its address is not significant.
    pub unnamed_addr: bool,
    pub thread_local: bool,
    pub externally_initialized: bool,
    pub initializer: Option<Arc<Constant>>,
}

/// Another name for an address.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Alias {
    pub linkage: Linkage,
    pub target: Arc<Constant>,
}

/// What the linker is told about a function, variable, alias or ifunc.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Whether a module that does not use it may leave it out.
    pub discardable: bool,
    /// Its section, or nothing.
    pub section: Vec<u8>,
    /// Its exact linkage, its visibility and the like, as LLVM spells them. [`crate::Namespace::SymbolProperty`] has the
    /// keys.
    pub properties: BTreeMap<&'static str, String>,
    /// Its attachments that are not hints, each with its kind.
    pub metadata: Vec<(String, Node)>,
    /// A function's prefix and prologue data, or an ifunc's resolver.
    pub constants: Vec<Arc<Constant>>,
    /// Whether the module does more with its address than access it or call it.
    pub is_address_observed: bool,
}

/// A module that LLVM has parsed and verified.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Module {
    pub layout: Layout,
    pub triple: String,
    /// In the order written.
    pub functions: Vec<Function>,
    /// The position of each function in `functions`.
    pub function_index: BTreeMap<Arc<str>, usize>,
    pub globals: BTreeMap<Arc<str>, Global>,
    pub aliases: BTreeMap<Arc<str>, Alias>,
    pub symbols: BTreeMap<Arc<str>, Symbol>,
    /// The private variables that are only ever the destination of plain stores, fills and copies.
    pub unread: BTreeSet<Arc<str>>,
    /// Its `module asm` lines.
    pub assembly: String,
    /// Its unnamed symbols have been given the numbers of their partners in a source.
    pub has_partners: bool,
    /// A source's functions that have been replaced by ones that refine them, on a guess at what the target has done to a
    /// symbol. Each has the name of that symbol.
    pub refined: BTreeMap<Arc<str>, Arc<str>>,
    /// The module flags that are not hints, by key.
    pub flags: BTreeMap<String, Vec<Node>>,
    /// The other named metadata that is not a hint.
    pub named_metadata: BTreeMap<String, Vec<Node>>,
    /// Once [`Module::define`] has been applied, the attributes that it has found a use of.
    pub defined: Option<BTreeSet<Arc<str>>>,
}

impl Module {
    /// The linkage of a function or a variable.
    pub fn linkage(&self, name: &str) -> Option<Linkage> {
        self.function(name).map(|it| it.linkage).or(self.globals.get(name).map(|it| it.linkage))
    }

    /// The function with this name.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.function_index.get(name).map(|&index| &self.functions[index])
    }
}

/// A function with its module.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Subject<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}
