//! llrefine proves that optimised LLVM IR refines the original, or finds an input on which it does not.
//!
//! ```
//! use llrefine::{Options, Registry, Verdict};
//!
//! let before = "define i8 @f(i8 %x) { %y = add i8 %x, 1  ret i8 %y }";
//! let after = "define i8 @f(i8 %x) { %y = add nsw i8 %x, 1  ret i8 %y }";
//! let options = Options::new(Registry::builtin().parse("llvm-22")?);
//!
//! let results = llrefine::check_modules(before.as_bytes(), after.as_bytes(), &options)?;
//! assert_eq!(results[0].verdict, Verdict::Incorrect);
//! assert_eq!(results[0].counterexample.as_ref().unwrap().inputs[0].value, "127");
//!
//! let results = llrefine::check_modules(after.as_bytes(), before.as_bytes(), &options)?;
//! assert_eq!(results[0].verdict, Verdict::Correct);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! These functions run in the calling process, so their time limit is soft and they have no memory limit. The command
//! line, [`cli::main`], makes both hard by using worker processes.

mod baseline;
pub mod cli;
mod config;
mod corpus;
mod definitions;
mod engine;
mod files;
#[cfg(test)]
mod fuzz;
mod history;
mod input;
mod names;
mod project;
mod selection;
mod worker;

use llrefine_check::Pair;
use llrefine_ir::Module;

pub use llrefine_check::{
    Counterexample, FunctionResult, Input, Note, Obligation, Options, PairingError, Resource, Shortcut, Step, Trace,
    Verdict,
};
pub use llrefine_llvm::Error as ReadError;
pub use llrefine_semantics::{self as semantics, Registry, Semantics};

/// Reading and checking recurse over constants, types and calls.
const STACK_BYTES: usize = 256 << 20;

/// Why there are no verdicts.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input is not a valid module.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The functions cannot be paired.
    #[error("{0}")]
    Pairing(PairingError),
    /// The Z3 library that was loaded is too old.
    #[error("llrefine needs Z3 {minimum} or later, but it has loaded Z3 {found}; build it with ./dev")]
    #[non_exhaustive]
    OldSolver {
        /// The version that was loaded.
        found: String,
        /// The oldest that will do.
        minimum: String,
    },
    /// The thread that does the work could not be started.
    #[error("cannot start a thread: {0}")]
    Thread(std::io::Error),
}

/// Checks each function of `target` against the function of `source` with its name. Each is textual IR or bitcode.
pub fn check_modules(source: &[u8], target: &[u8], options: &Options) -> Result<Vec<FunctionResult>, Error> {
    on_big_stack(|| {
        let [source, target] = llrefine_llvm::read_pair([(source, "source"), (target, "target")])?;
        let pairs = llrefine_check::pair_modules(&source, &target).map_err(Error::Pairing)?;
        check_all(&source, &target, &pairs, options)
    })
    .map_err(Error::Thread)?
}

/// Checks `@tgt` against `@src` in one module, and likewise `@tgt1` against `@src1` or `@tgt_x` against `@src_x`.
pub fn check_within(module: &[u8], options: &Options) -> Result<Vec<FunctionResult>, Error> {
    on_big_stack(|| {
        let module = llrefine_llvm::read(module, "module")?;
        let pairs = llrefine_check::pair_within(&module).map_err(Error::Pairing)?;
        check_all(&module, &module, &pairs, options)
    })
    .map_err(Error::Thread)?
}

fn check_all(
    source: &Module,
    target: &Module,
    pairs: &[Pair],
    options: &Options,
) -> Result<Vec<FunctionResult>, Error> {
    solver_version()?;
    let own = (!std::ptr::eq(source, target)).then(|| options.semantics.prepare(target));
    let source = &*options.semantics.prepare(source);
    let target = own.as_deref().unwrap_or(source);
    let mut results: Vec<_> = pairs.iter().map(|pair| llrefine_check::check(source, target, pair, options)).collect();
    llrefine_check::weaken_dependents(&mut results);
    Ok(results)
}

fn on_big_stack<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// The version of the Z3 that was loaded, which need not be the one that the build saw.
fn solver_version() -> Result<String, Error> {
    let dotted = |(major, minor, patch)| format!("{major}.{minor}.{patch}");
    match llrefine_smt::z3_version() {
        found if found >= llrefine_smt::MINIMUM_Z3 => Ok(dotted(found)),
        found => Err(Error::OldSolver { found: dotted(found), minimum: dotted(llrefine_smt::MINIMUM_Z3) }),
    }
}
