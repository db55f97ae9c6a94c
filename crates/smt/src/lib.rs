//! Hash-consed Boolean and bit-vector terms, with a normalising rewriter, an evaluator and a solver.
//!
//! Both sides of a transform are built in one [`Terms`] table, so that code with the same normal form is
//! one node and most queries fold to a constant. The rest go to [`Solver`], the only user of Z3.
//!
//! ```
//! use llrefine_smt::{Config, Sort, Term, Terms};
//!
//! let terms = Terms::new(Config::default());
//! let x = terms.var("x", Sort::Bv(32));
//! assert_eq!(terms.eq(terms.add(x, x), terms.shl(x, terms.int(32, 1))), Term::TRUE);
//! ```

mod builders;
mod bv;
mod compute;
mod derived;
mod display;
mod eval;
mod facts;
mod fingerprint;
mod float;
mod float_terms;
mod infer;
mod inspect;
mod invert;
mod model;
mod node;
mod rewrite;
mod solver;
mod substitute;
mod terms;

pub use bv::Bv;
pub use eval::Evaluator;
pub use fingerprint::Fingerprints;
pub use float::{FloatOp, Format, Rounding};
pub use model::{Missing, Model};
pub use node::{Sort, Symbol, Term, TermMap, TermSet};
pub use solver::{Allowance, Answer, MINIMUM_Z3, Solver, SolverConfig, Undecided, set_memory_limit, z3_version};
pub use terms::{Config, Terms};
