//! What a user can set for one check.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use llrefine_semantics::Semantics;

macro_rules! shortcuts {
    ($($variant:ident $name:literal $about:literal;)*) => {
        /// A way to reach a verdict sooner. Switching one off never turns a proof into a counterexample, or the reverse.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Shortcut {
            $(#[doc = $about] $variant,)*
        }

        impl Shortcut {
            /// Every shortcut.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name for `--disable`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it does.
            pub fn about(self) -> &'static str {
                match self { $(Self::$variant => $about,)* }
            }
        }
    };
}

shortcuts! {
    Identity "identity" "Accept a function that has not changed";
    Simulation "simulation" "Follow both functions step by step, and prove only what has changed";
    Rewriting "rewriting" "Put terms in a normal form as they are built";
    Testing "testing" "Run both functions on boundary and random inputs first";
    Hunting "hunting" "Seek a counterexample in the interpreter when a proof does not come";
    CopyChoices "copy-choices" "Let the source copy the target's matching choices first";
    Cells "cells" "Overlap aligned accesses cell by cell, not byte by byte";
    Context "context" "Simplify each part of a query under the others";
    Exhaustive "exhaustive" "Enumerate the inputs of a query when there are few";
    Abstraction "abstraction" "Try wide multiplication, division and floats as unknown functions first";
    Congruence "congruence" "Try a large query by logic and equality alone, with no arithmetic";
    LocalSearch "local-search" "Seek a model of a query by changing one input at a time";
    Integers "integers" "Try sums, comparisons, products and quotients as integer arithmetic";
    Cases "cases" "Split a hard query on a condition or a shift amount that much of it depends on";
}

impl FromStr for Shortcut {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL
            .iter()
            .copied()
            .find(|shortcut| shortcut.name() == name)
            .ok_or_else(|| format!("unknown shortcut {name}"))
    }
}

/// How to check a pair.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The reading of each disputed attribute.
    pub semantics: Semantics,
    /// Wall time for one function pair.
    pub timeout: Duration,
    /// Z3 resource units for one function pair. Within the time-out, the verdict then depends on no clock.
    pub budget: Option<u64>,
    /// Iterations to explore where a loop cannot be proved. Without it, the bound is chosen automatically.
    pub unroll: Option<u32>,
    /// Whether inputs may be undef.
    pub undef_inputs: bool,
    /// Whether inputs may be poison.
    pub poison_inputs: bool,
    /// The shortcuts that are switched off.
    pub disabled: BTreeSet<Shortcut>,
    /// Where to save each query to Z3.
    pub dump_smt: Option<PathBuf>,
    /// Whether to report counters.
    pub stats: bool,
    /// Whether to spend as long as it takes on finding out if a proof is vacuous.
    pub always_check_vacuity: bool,
}

impl Options {
    /// Ten seconds a pair, with undef and poison inputs and every shortcut.
    pub fn new(semantics: Semantics) -> Self {
        Self {
            semantics,
            timeout: Duration::from_secs(10),
            budget: None,
            unroll: None,
            undef_inputs: true,
            poison_inputs: true,
            disabled: BTreeSet::new(),
            dump_smt: None,
            stats: false,
            always_check_vacuity: false,
        }
    }

    pub(crate) fn uses(&self, shortcut: Shortcut) -> bool {
        !self.disabled.contains(&shortcut)
    }
}
