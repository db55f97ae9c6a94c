//! What a proof may take for granted: the callers, the libraries and the machine, and how a fast-math flag is read.

use std::fmt;

/// Something that a proof prints when it needs it. None stands in for a duty of the target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each has its sentence below")]
pub enum Assumption {
    NoUndefInput,
    NoPoisonInput,
    OwnTypeInVariables,
    NarrowCallee,
    SmallVscale,
    CLibrary,
    SameOutput,
    CLocale,
    MathLibrary,
    HostMathLibrary,
    RoundedPowers,
    RoundedRoot,
    PowerAsExponential,
    PlainNans,
    CanonicalX87,
    SignallingNansPass,
    Reassoc,
    Contract,
    Arcp,
    Afn,
    IntegerPowers,
    InverseFunctions,
    Tangent,
}

impl fmt::Display for Assumption {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::NoUndefInput => "No input is undef.",
            Self::NoPoisonInput => "No input is poison.",
            Self::OwnTypeInVariables => "The caller leaves a value of its own type in each variable.",
            Self::NarrowCallee => "What a defined callee returns or stores is undef only as a declared one's can be.",
            Self::SmallVscale => "`vscale` is below 2^32.",
            Self::CLibrary => "Library functions have their C meaning.",
            Self::SameOutput => {
                "Sending the same bytes to the same stream has the same effect, whichever function does it."
            }
            Self::CLocale => "Numbers are parsed as in the \"C\" locale.",
            Self::MathLibrary => {
                "The math library is a function of its arguments that gives the exact cases of C's Annex F."
            }
            Self::HostMathLibrary => "On constants, the math library agrees with the one that llrefine runs with.",
            Self::RoundedPowers => "`pow(x, 2)` and `pow(x, -1)` are correctly rounded.",
            Self::RoundedRoot => "`pow(x, 0.5)` is correctly rounded.",
            Self::PowerAsExponential => "`pow(2, x)` is `exp2(x)`, and `pow(10, x)` is `exp10(x)`.",
            Self::PlainNans => "NaN results have none of the target's extra payloads.",
            Self::CanonicalX87 => {
                "The operands of `x86_fp80` arithmetic have an integer bit that agrees with their exponent."
            }
            Self::SignallingNansPass => {
                "A constrained operation that ignores exceptions may pass a signalling NaN on, as LLVM has it."
            }
            Self::Reassoc => {
                "`reassoc` lets an expression become any other over the same values that is equal over the reals."
            }
            Self::Contract => "`contract` lets a multiplication and the addition that uses it become one `llvm.fma`.",
            Self::Arcp => {
                "`arcp` makes `a / b` and `a * (1 / b)` interchangeable, and `a / (b / c)` and `a * (c / b)`."
            }
            Self::Afn => "`afn` lets `hypot(x, y)` and `cabs` become `sqrt(x * x + y * y)`.",
            Self::IntegerPowers => "`afn` lets `pow` to an integer become `llvm.powi`.",
            Self::InverseFunctions => "`reassoc` lets an exponential and the logarithm to the same base cancel.",
            Self::Tangent => "`reassoc` lets the quotient of `sin(x)` and `cos(x)` be computed from `tan(x)`.",
        })
    }
}
