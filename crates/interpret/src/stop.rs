//! Places in a module, and the reasons for which a run stops early.

use llrefine_ir::{Function, Instruction, Module};

/// An instruction, by the positions of its function, its block and itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Site {
    pub function: u32,
    pub block: u32,
    pub index: u32,
}

impl Site {
    /// The function that holds it.
    pub fn function(self, module: &Module) -> &Function {
        &module.functions[self.function as usize]
    }

    /// The instruction itself.
    pub fn instruction(self, module: &Module) -> &Instruction {
        &self.function(module).blocks[self.block as usize].instructions[self.index as usize]
    }
}

/// Why a value is poison, or a run undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The flag, attribute or metadata to blame, if there is one.
    pub keyword: &'static str,
    /// What went wrong.
    pub message: &'static str,
}

pub(crate) const fn cause(keyword: &'static str, message: &'static str) -> Cause {
    Cause { keyword, message }
}

/// Where and why poison began. Poison that is an input has no site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Origin {
    pub site: Option<Site>,
    pub cause: Cause,
}

/// Why a run cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Undefined behavior, with the origin of the poison that led to it.
    Undefined(Cause, Option<Origin>),
    /// Undefined behavior that lies in two accesses together, by `noalias`, `!tbaa` or alias scopes.
    Aliasing(Cause),
    /// The construct has no meaning here, or the interpreter cannot list all that it may do.
    Unmodelled(String),
    /// The limit on steps.
    Steps,
    /// The limit on memory.
    Memory,
    /// The program calls `exit` with this status.
    Exit(u8),
    /// A callee never returns, or the program aborts.
    Halt,
}

impl Stop {
    /// The cause, if this is undefined behavior.
    pub fn undefined(&self) -> Option<Cause> {
        if let Self::Undefined(cause, _) | Self::Aliasing(cause) = self { Some(*cause) } else { None }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Box<Stop>>;

#[cold]
pub(crate) fn undefined<T>(keyword: &'static str, message: &'static str) -> Result<T> {
    Err(Stop::Undefined(cause(keyword, message), None).into())
}

#[cold]
pub(crate) fn unmodelled<T>(what: impl Into<String>) -> Result<T> {
    Err(Stop::Unmodelled(what.into()).into())
}
