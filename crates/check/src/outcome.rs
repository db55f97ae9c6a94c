//! The result of checking one function pair. Every report format renders these types.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What is known about a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The target refines the source for every input and every trip count.
    Correct,
    /// No counterexample within the stated bound. Not a proof.
    Bounded,
    /// The pair uses a construct that is not modelled.
    Unsupported,
    /// Time, memory or an approximation got in the way.
    Unknown,
    /// A concrete counterexample was replayed, and no source choice explains it.
    Incorrect,
}

impl Verdict {
    /// Every verdict, from best to worst.
    pub const ALL: [Self; 5] = [Self::Correct, Self::Bounded, Self::Unsupported, Self::Unknown, Self::Incorrect];

    /// The word used in reports and `EXPECT` lines.
    pub fn name(self) -> &'static str {
        match self {
            Self::Correct => "correct",
            Self::Bounded => "bounded",
            Self::Unsupported => "unsupported",
            Self::Unknown => "unknown",
            Self::Incorrect => "incorrect",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// What a check can run out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Resource {
    /// Wall time.
    Time,
    /// The solver's resource units.
    Budget,
    /// Memory.
    Memory,
}

/// The verdict on one function pair, with its evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FunctionResult {
    /// The source function's name.
    pub function: String,
    /// The verdict.
    pub verdict: Verdict,
    /// Why, in one line. Empty for a plain proof.
    pub reason: String,
    /// Wall time.
    pub seconds: f64,
    /// The source is UB on every input, so the proof says nothing.
    #[serde(default)]
    pub vacuous: bool,
    /// Wherever the source is defined it returns poison, so the proof says nothing about the result.
    #[serde(default)]
    pub always_poison: bool,
    /// The two functions differ in nothing but names.
    #[serde(default)]
    pub unchanged: bool,
    /// For `bounded`, the iterations explored in each loop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<u32>,
    /// For `unknown`, what ran out, if that is the reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exhausted: Option<Resource>,
    /// What the verdict takes for granted, one sentence each.
    #[serde(default)]
    pub assumptions: Vec<String>,
    /// The loop invariants of an inductive proof.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invariants: Vec<String>,
    /// The defined functions whose calls were taken as equal on both sides. The proof rests on their verdicts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub relies_on: Vec<String>,
    /// What may be amiss in the input, such as a string attribute that has no meaning.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// The variant of each axis that the check consulted. Changing any other axis leaves the verdict as it is.
    #[serde(default)]
    pub semantics: BTreeMap<String, String>,
    /// For `incorrect`, the evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    /// Counters of the work done and the shortcuts taken.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub stats: BTreeMap<String, u64>,
}

impl FunctionResult {
    /// A result with no evidence attached.
    pub fn new(function: impl Into<String>, verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            function: function.into(),
            verdict,
            reason: reason.into(),
            seconds: 0.0,
            vacuous: false,
            always_poison: false,
            unchanged: false,
            bound: None,
            exhausted: None,
            assumptions: Vec::new(),
            invariants: Vec::new(),
            relies_on: Vec::new(),
            hints: Vec::new(),
            semantics: BTreeMap::new(),
            counterexample: None,
            stats: BTreeMap::new(),
        }
    }
}

/// The part of refinement that a counterexample breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Obligation {
    /// The two functions have different calling conventions or ABI attributes.
    Abi,
    /// The target is UB where the source is not.
    UndefinedBehavior,
    /// The two make different calls, volatile accesses or ordered atomics.
    Events,
    /// One side returns, unwinds or runs for ever, and the other does not.
    Outcome,
    /// The target returns poison where the source does not.
    Poison,
    /// The target's result is undef where the source's is one value.
    Undef,
    /// The target returns another value.
    Value,
    /// The target leaves other contents in memory.
    Memory,
    /// The target's body breaks a claim such as `speculatable`.
    Claim,
}

/// Inputs on which the target does something that the source cannot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Counterexample {
    /// What fails.
    pub obligation: Obligation,
    /// The arguments, then the objects and memory contents that matter.
    pub inputs: Vec<Input>,
    /// The failure needs an undef input.
    pub needs_undef: bool,
    /// What happens, in sentences: the environment's part, and where poison or UB began.
    pub story: Vec<String>,
    /// The source's run.
    pub source: Trace,
    /// The target's run.
    pub target: Trace,
}

/// One input of a counterexample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Input {
    /// Such as `i32 %x`.
    pub name: String,
    /// Such as `-1`, `poison` or `&object1 + 4`.
    pub value: String,
}

/// One side's concrete run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Trace {
    /// The function's `define` line.
    pub header: String,
    /// The instructions run, in order.
    pub steps: Vec<Step>,
    /// How it ends, such as `returns poison` or `undefined behavior`.
    pub outcome: String,
}

/// One instruction of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Step {
    /// The label of its block, on the first step after entering the block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The instruction. A line that starts with `;` stands for steps left out of a long run.
    pub text: String,
    /// How many calls deep it is.
    #[serde(default)]
    pub depth: u32,
    /// Its result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// What went wrong here, if this is where poison, UB or the difference began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
}

/// A remark on one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Note {
    /// The word in the step's text to point at, such as `nsw`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keyword: Option<String>,
    /// Such as `poison begins here: the signed sum overflows`.
    pub message: String,
}
