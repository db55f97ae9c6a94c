//! What the tests of the rules share.

/// Reads a module in which `; ` stands for the end of a line.
pub fn read(text: &str) -> llrefine_ir::Module {
    llrefine_llvm::read(text.replace("; ", "\n").as_bytes(), "test").unwrap_or_else(|error| panic!("{error}"))
}
