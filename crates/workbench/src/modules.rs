//! The modules of a transform, ready to be edited.

use anyhow::Result;
use llrefine_check::Pair;
use llrefine_ir::{Module, Subject};

/// A source and a target, or one module that holds both functions.
pub struct Modules {
    /// As LLVM prints them.
    pub(crate) texts: Vec<String>,
    pub(crate) lowered: Vec<Module>,
}

impl Modules {
    /// Reads textual IR or bitcode that is already known to be valid.
    pub fn read<'b>(inputs: impl IntoIterator<Item = &'b [u8]>) -> Result<Self> {
        let texts = inputs.into_iter().map(|bytes| llrefine_llvm::print(bytes, "module"));
        let texts = texts.collect::<Result<Vec<_>, _>>()?;
        let lowered = texts.iter().map(|text| llrefine_llvm::read(text.as_bytes(), "the printed module"));
        Ok(Self { lowered: lowered.collect::<Result<_, _>>()?, texts })
    }

    pub(crate) fn subjects(&self, pair: &Pair) -> Option<[Subject<'_>; 2]> {
        let (source, target) = (self.lowered.first()?, self.lowered.last()?);
        let subject = |module, function| Subject { module, function };
        Some([subject(source, source.function(&pair.source)?), subject(target, target.function(&pair.target)?)])
    }
}
