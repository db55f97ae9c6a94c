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
    /// Comparisons of one value become a `switch` on it, with no `freeze`.
    SwitchOnUndef,
}

impl Gap {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::CopyAsInteger => "a copy made as an integer",
            Self::SwitchOnUndef => "a switch on a partly undef value",
        }
    }

    pub(crate) fn describe(self, functions: usize) -> String {
        let cause = match self {
            Self::CopyAsInteger => {
                "InstCombine turns a memcpy of 2, 4 or 8 bytes into an integer load and store, which spreads one byte's \
                 poison to the others and drops a pointer's provenance"
            }
            Self::SwitchOnUndef => {
                "SimplifyCFG turns comparisons of one value into a switch, which is undefined behavior if some of the value's \
                 bits are undef, even where the others decide every comparison"
            }
        };
        format!("A known gap in LLVM, {}, is all that fails in {}: {cause}.", self.name(), count(functions, "function"))
    }
}
