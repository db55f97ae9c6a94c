//! Faults of LLVM's that every build meets, and that are therefore described once.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::count;

/// A rewrite that LLVM makes although LangRef does not allow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    /// A small `memcpy` becomes a load and a store of an integer.
    CopyAsInteger,
}

impl Gap {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::CopyAsInteger => "a copy made as an integer",
        }
    }

    pub(crate) fn describe(self, functions: usize) -> String {
        let cause = match self {
            Self::CopyAsInteger => {
                "InstCombine turns a memcpy of 2, 4 or 8 bytes into an integer load and store, which spreads one byte's \
                 poison to the others and drops a pointer's provenance"
            }
        };
        format!("A known gap in LLVM, {}, is all that fails in {}: {cause}.", self.name(), count(functions, "function"))
    }
}
